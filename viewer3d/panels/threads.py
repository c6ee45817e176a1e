"""The threads overlay: each thread's recent time per frame, as a figure and a graph."""

from collections.abc import Mapping, Sequence

from viewer3d.panels.drawing import MARGIN, PADDING, Canvas
from viewer3d.ui import theme

FRAMES_SHOWN = 120
_WIDTH, _ROW = 300.0, 52.0


def draw_threads(canvas: Canvas, times_ms: Mapping[str, Sequence[float]], footer: str) -> None:
    left, right = MARGIN + PADDING, MARGIN + _WIDTH - PADDING
    canvas.panel(MARGIN, MARGIN, _WIDTH, len(times_ms) * _ROW + 2 * PADDING + 12)
    y = MARGIN + PADDING - 3
    for name, times in times_ms.items():
        canvas.text(left, y, name, theme.DIM, 14)
        if times:
            worst_ms = max(times)
            canvas.text(right, y, f"mean {sum(times) / len(times):.2f}   worst {worst_ms:.2f} ms", size_pt=14, align=1)
            step, rise = (right - left) / (FRAMES_SHOWN - 1), 26 / max(worst_ms, 1.0)
            canvas.box(left, y + 45, right - left, 1, theme.HOVERED)
            canvas.curve([(left + step * i, y + 45 - rise * ms) for i, ms in enumerate(times)], theme.ACCENT)
        y += _ROW
    canvas.text(left, y, footer, theme.DIM, 14)
