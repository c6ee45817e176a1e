"""The strip above the diagram: the stations up and down the line from here, and the trains between them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from simulator.tower.views import ReadTimeDistance, TimeDistance
from simulator.track.graph import NONE
from viewer3d.tower.board_sketch import FREE, OCCUPIED
from viewer3d.tower.link import Link
from viewer3d.tower.post import Post
from viewer3d.tower.signaller import Signaller
from viewer3d.tower.sketch import shortened
from viewer3d.tower.widgets import Form
from viewer3d.ui import theme
from viewer3d.ui.box import Box

_PLACE_PT, _WIDEST_PT = 125.0, 190.0
_ROUND_S, _FRESH_S = 600, 1.0


def runs_up(line: Sequence[tuple[int, int]], length_m: float) -> bool:
    """Towards greater distances. A train that has not moved yet is taken to face the further end."""
    at_m = line[-1][1]
    came_m = next((before_m for _, before_m in reversed(line) if before_m != at_m), None)
    return 2 * at_m < length_m if came_m is None else at_m > came_m


class LineStrip:
    def __init__(self, link: Link, post: Post) -> None:
        self._link, self._post = link, post
        self._answer: TimeDistance | None = None

    def sketch(self, form: Form, box: Box, signaller: Signaller, is_lit: bool) -> None:
        """Places are evenly spaced, and run the same way as the diagram."""
        state, here = signaller.state, signaller.board.area.number
        now_s = state.clock_s // _ROUND_S * _ROUND_S
        request = ReadTimeDistance(now_s - _ROUND_S, now_s + _ROUND_S, None, here, self._link.is_hurried)
        self._answer = answer = self._link.ask(request, _FRESH_S) or self._answer
        index = next((at for at, place in enumerate(answer.places) if place[2] == here), None) if answer else None
        if not answer or index is None or len(answer.places) < 2:
            return
        count = max(int(box.width // _PLACE_PT), 2)
        first = max(min(index - count // 2, len(answer.places) - count), 0)
        places = answer.places[first : first + count]
        step_pt = min(box.width / len(places), _WIDEST_PT) * self._sense(answer, index, signaller)
        across, y = box.middle[0] + step_pt * (np.arange(len(places)) - (len(places) - 1) / 2), box.y + 34
        form.line((across[0], y), (across[-1], y), FREE, 2)
        for x, (_, name, area) in zip(across.tolist(), places, strict=True):
            is_calling, own = area in state.calling, Box(x - abs(step_pt) / 2, box.y + 4, abs(step_pt), box.height - 8)
            if area not in (here, NONE):
                form.spot(own, partial(self._post.show, area))
            ink = theme.TEXT if area == here else theme.ACCENT if is_calling else theme.DIM
            form.text((x, y - 17), shortened(name, own.width - 8, 14), ink, 14, align=0.5, bold=area == here)
            colour = theme.ACCENT if is_calling and is_lit else theme.GOOD if area in state.manual else FREE
            form.disc((x, y), 3 if area == NONE else 5, colour)
            if area == here:
                form.ring((x, y), 8, theme.TEXT, 1.5)
        distances_m = [place[0] for place in places]
        for thread in answer.threads:
            line = thread.actual[-1] if thread.is_running and thread.actual else ()
            if line and line[-1][0] > state.clock_s - 60 and distances_m[0] <= (at_m := line[-1][1]) <= distances_m[-1]:
                facing = 1 if runs_up(line, answer.length_m) == (step_pt > 0) else -1
                form.arrow((float(np.interp(at_m, distances_m, across)), y + 12), 5.5, facing, OCCUPIED)

    def _sense(self, answer: TimeDistance, index: int, signaller: Signaller) -> int:
        """+1 if the line's distances grow towards the diagram's right."""
        rows = self._post.areas or ()
        before, after = (
            [rows[area].middle_m[::2] for _, _, area in part if area != NONE]
            for part in (answer.places[: index + 1], answer.places[index:])
        )
        onward_m = np.subtract(after[:2][-1], before[-2:][0])
        return 1 if onward_m @ signaller.board.diagram.rightwards >= 0 else -1
