"""The loading screen: the route's name, what is being done, and how much of it is."""

from typing import NamedTuple

from viewer3d.panels.drawing import Canvas
from viewer3d.ui import theme


class Progress(NamedTuple):
    fraction: float
    step: str
    title: str = "Footplate"
    subtitle: str = ""


def draw_loading(canvas: Canvas, progress: Progress) -> None:
    """The bar is a length of track being laid."""
    middle, y, width = canvas.width / 2, canvas.height * 0.36, min(canvas.width * 0.8, 560)
    canvas.text(middle, y, progress.title, size_pt=44, align=0.5, bold=True)
    canvas.text(middle, y + 54, progress.subtitle, theme.DIM, 18, align=0.5)
    left, laid = middle - width / 2, width * progress.fraction
    for x in range(3, int(width) - 3, 14):
        canvas.box(left + x, y + 108, 5, 24, theme.DIM if x < laid else theme.CONTROL)
    for rail in (y + 112, y + 125):
        canvas.box(left, rail, width, 3, theme.CONTROL)
        canvas.box(left, rail, laid, 3, theme.ACCENT)
    canvas.text(middle, y + 146, progress.step, theme.DIM, align=0.5)
