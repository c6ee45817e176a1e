"""A small plot of some figures by month."""

from collections.abc import Callable, Sequence

import numpy as np
from imgui_bundle import imgui

from common.arrays import F64
from menu.drawing import caption, fill, line
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map_lines import add_segments
from viewer3d.ui.theme import Colour, packed

_WELL, _RULE = (1.0, 1.0, 1.0, 0.04), (1.0, 1.0, 1.0, 0.1)
_MOST_YEARS_MARKED = 6
_ROUND_TOPS = np.outer(10.0 ** np.arange(-3, 16), (1, 2, 4, 6, 8)).ravel()


def plot(
    box: Box, title: str, series: Sequence[tuple[F64, Colour]], last_month: int, worded: Callable[[float], str]
) -> None:
    """Each of the series ends at `last_month`, and its axis starts at 0."""
    heading, box = box.cut_top(20, 4)
    caption(heading, title)
    (years, box), most = box.cut_bottom(16, 2), max((float(values.max(initial=0)) for values, _ in series), default=0)
    scale, box = box.cut_left(42, 6)
    top = float(_ROUND_TOPS[np.searchsorted(_ROUND_TOPS[:-1], most)])
    span = max(max((len(values) for values, _ in series), default=0) - 1, 1)
    fill(box, _WELL, 4)
    for share in (0, 0.5, 1):
        y = box.bottom - share * box.height
        fill(Box(box.x, y, box.width, 1), _RULE, 0)
        line(Box(scale.x, y - 8 + 6 * (2 * share - 1), scale.width, 16), worded(share * top), theme.DIM, 13, align=1)
    step = 12 * (1 + span // 12 // _MOST_YEARS_MARKED)
    for month in range(-(span + 1 - last_month) // step * step, last_month, step):
        x = box.right - box.width * (last_month - 1 - month) / span
        if box.x - 1 <= x < box.right - 44:
            fill(Box(x, box.y, 1, box.height + 16), _RULE, 0)
            line(Box(x + 4, years.y, 60, 16), f"Year {month // 12 + 1}", theme.DIM, 13)
    for values, colour in series:
        ages = np.arange(len(values))[::-1]
        places = np.array([box.right - box.width * ages / span, box.bottom - box.height * np.clip(values / top, 0, 1)])
        segments = np.vstack([places[:, :-1], places[:, 1:]])
        add_segments(imgui.get_window_draw_list(), segments, np.array([packed(colour)], np.uint32), np.array(2.2))
