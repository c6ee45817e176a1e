"""Buttons, tables and notes, drawn on a sketch. A `Form` keeps where each can be clicked until it is drawn again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from viewer3d.tower.sketch import Sketch, shortened, width_pt, wrapped
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.theme import Colour

TEXT_PT, LINE_PT = 16.0, 23.0
_NOTE_WIDTH_PT, _NOTE_LINE_PT, _NOTE_OFF_PT = 360.0, 19.0, 30.0

_GLOW: Colour = (0.6, 0.7, 0.8, 0.14)

Cell = tuple[str, Colour]


class Button(NamedTuple):
    box: Box
    work: Callable[[], object]
    help: str = ""


class Form(Sketch):
    def __init__(self, box: Box, pointer: Point | None) -> None:
        super().__init__(box)
        self._pointer = pointer
        self._buttons: list[Button] = []

    def overlay(self) -> "Form":
        """Another layer, whose buttons count as this one's."""
        layer = Form(self.box, self._pointer)
        layer._buttons = self._buttons
        return layer

    def button_at(self, point: Point | None) -> Button | None:
        return next((button for button in reversed(self._buttons) if button.box.holds(point)), None)

    def button(
        self, box: Box, label: str, work: Callable[[], object], help_: str = "", colour: Colour = theme.CONTROL
    ) -> None:
        self._buttons.append(Button(box, work, help_))
        is_bright = colour == theme.ACCENT
        hovered = theme.ACCENT_BRIGHT if is_bright else theme.HOVERED
        self.fill(box, hovered if box.holds(self._pointer) else colour, 5)
        ink = theme.BACKGROUND if is_bright else theme.TEXT
        self.text(box.middle, shortened(label, box.width - 4, TEXT_PT), ink, TEXT_PT, align=0.5, bold=is_bright)

    def spot(self, box: Box, work: Callable[[], object]) -> None:
        """A button that shows only while it is pointed at."""
        self._buttons.append(Button(box, work))
        if box.holds(self._pointer):
            self.fill(box, _GLOW, 4)

    def row(
        self,
        box: Box,
        cells: Sequence[Cell],
        shares: Sequence[float],
        work: Callable[[], object] | None = None,
        *,
        is_chosen: bool = False,
        size_pt: float = TEXT_PT,
    ) -> None:
        if is_chosen:
            self.fill(box, theme.LIT, 4)
        if work:
            self.spot(box, work)
        x, per_share = box.x + 8, (box.width - 8) / sum(shares)
        for (text, colour), share in zip(cells, shares, strict=True):
            if text:
                self.text((x, box.middle[1]), shortened(text, share * per_share - 8, size_pt), colour, size_pt)
            x += share * per_share

    def note(self, beside: Point, title: str, text: str, colour: Colour, edge: Colour = theme.HOVERED) -> None:
        """Under a point if there is room, and otherwise over it."""
        lines = [(title, True)] * bool(title) + [(line, False) for line in wrapped(text, _NOTE_WIDTH_PT, TEXT_PT)]
        width, height = max(width_pt(line, TEXT_PT) for line, _ in lines) + 26, len(lines) * _NOTE_LINE_PT + 12
        x = max(min(beside[0] - 24, self.box.right - width - 4), self.box.x + 4)
        y = (
            beside[1] + _NOTE_OFF_PT
            if beside[1] + _NOTE_OFF_PT + height < self.box.bottom
            else beside[1] - _NOTE_OFF_PT - height
        )
        self.framed(Box(x, y, width, height), theme.PANEL, edge, 6)
        for row, (line, is_title) in enumerate(lines):
            at = x + 10, y + 6 + (row + 0.5) * _NOTE_LINE_PT
            self.text(at, line, theme.TEXT if is_title else colour, TEXT_PT, bold=is_title)


def button_width(label: str) -> float:
    return width_pt(label, TEXT_PT) + 24
