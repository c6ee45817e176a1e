"""How the signaller has done: so far, or at the end of the day."""

from simulator.tower.views import SignallerResult
from viewer3d.tower.sketch import shortened
from viewer3d.tower.widgets import LINE_PT, Form
from viewer3d.ui import theme
from viewer3d.ui.box import Box

_WIDTH_PT, _HEIGHT_PT = 760.0, 330.0


def _duration(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes} min" if minutes >= 10 else f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def sketch_result(form: Form, box: Box, result: SignallerResult) -> None:
    box = box.inset(max((box.width - _WIDTH_PT) / 2, 12), max((box.height - _HEIGHT_PT) / 2, 12))
    form.text(
        (box.x, box.y + 8), "THE SHIFT IS OVER" if result.is_over else "THE SHIFT SO FAR", theme.ACCENT, 14, bold=True
    )
    form.text((box.x, box.y + 38), shortened(result.verdict, box.width, 24), theme.TEXT, 24, bold=True)
    figures = {
        "trains finished": f"{result.finished} of {result.trains}",
        "on time": f"{result.on_time} of {result.timed}",
        "delay from waiting for you": _duration(result.delay_s),
        f"routes set, {result.refusals} refused": str(result.routes_set),
    }
    for tile, (name, figure) in zip(Box(box.x, box.y + 70, box.width, 86).columns(4), figures.items(), strict=True):
        form.fill(tile, theme.PANEL, 8)
        form.text((tile.middle[0], tile.y + 32), figure, theme.TEXT, 28, align=0.5, bold=True)
        form.text((tile.middle[0], tile.y + 65), name, theme.DIM, 14, align=0.5)
    if result.worst:
        form.text((box.x, box.y + 184), "Kept waiting longest", theme.DIM, 14)
    for row, (name, delay_s) in enumerate(result.worst[: int((box.height - 196) // LINE_PT)]):
        y, bar = box.y + 210 + row * LINE_PT, (box.width - 320) * delay_s / max(result.worst[0][1], 1)
        form.text((box.x, y), shortened(name, 200, 15), theme.TEXT, 15)
        form.fill(Box(box.x + 210, y - 5, max(bar, 2), 10), theme.CAUTION, 2)
        form.text((box.x + 220 + bar, y), _duration(delay_s), theme.DIM, 15)
