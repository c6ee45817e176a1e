"""Draws a frame's `Window`, on the render thread."""

from imgui_bundle import imgui

from viewer3d.frame import Line
from viewer3d.panels.drawing import BODY_PT, TONES, Canvas
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map import MapView
from viewer3d.ui.theme import Colour, icons
from viewer3d.windows import layout
from viewer3d.windows.layout import INSET
from viewer3d.windows.tab import Chart, Table, Window

_ARROWS = {-1: icons.ICON_FA_CHEVRON_LEFT, 1: icons.ICON_FA_CHEVRON_RIGHT}
_CELL_GAP = 14.0


class _Pen:
    """A canvas in the window's own points."""

    def __init__(self, canvas: Canvas, pointer: tuple[float, float] | None) -> None:
        height, self._left, self._top = layout.on_screen(canvas.width / canvas.height)
        self._canvas, self.scale, self.pointer = canvas, canvas.height / height, pointer

    def on_canvas(self, box: Box) -> Box:
        return Box(*(self.scale * each for each in (self._left + box.x, self._top + box.y, box.width, box.height)))

    def fill(self, box: Box, colour: Colour, opacity: float = 1.0, rounding: float = 4) -> None:
        self._canvas.box(*self.on_canvas(box), colour, opacity, rounding)

    def text(
        self, box: Box, text: str, colour: Colour, size_pt: float = BODY_PT, *, align: float = 0, bold: bool = False
    ) -> None:
        """On one line, in the middle of the box's height, and cut short if it would not fit."""
        (x, y, width, height), size_pt = self.on_canvas(box), round(size_pt * self.scale)
        if (needed := self._canvas.measure(text, size_pt, bold=bold)[0]) > width:
            text = text[: max(int(len(text) * width / needed) - 2, 0)].rstrip() + "..."
        self._canvas.text(x + align * width, y + (height - size_pt) / 2, text, colour, size_pt, align=align, bold=bold)

    def prose(self, box: Box, text: str) -> None:
        x, y, width, _ = self.on_canvas(box)
        self._canvas.text(x, y, text, theme.TEXT, round(BODY_PT * self.scale), wrap=width)

    def button(self, box: Box, sign: str, colour: Colour = theme.DIM) -> None:
        if is_hovered := box.holds(self.pointer):
            self.fill(box, theme.HOVERED)
        self.text(box, sign, theme.TEXT if is_hovered else colour, align=0.5)


def draw_window(canvas: Canvas, window: Window) -> None:
    pen, page, width = _Pen(canvas, window.pointer), window.page, layout.WIDTH - 2 * INSET
    pen.fill(layout.WHOLE, theme.BACKGROUND, 0.985, 9)
    pen.text(Box(INSET, 18, width, 16), window.kind.upper(), theme.ACCENT, 14, bold=True)
    pen.text(Box(INSET, 37, width - 130, 30), page.title, theme.TEXT, 26, bold=True)
    pen.button(layout.CLOSE, icons.ICON_FA_TIMES)
    for by, box in layout.TITLE_STEPPERS.items() if page.has_steppers else ():
        pen.button(box, _ARROWS[by])
    pen.fill(Box(INSET - 8, 110, width + 16, 1), theme.HOVERED, rounding=0)
    for index, name in enumerate(window.tabs):
        box = layout.tab_box(index)
        pen.button(box, name, theme.TEXT if index == window.tab else theme.DIM)
        if index == window.tab:
            pen.fill(Box(box.x, 108, box.width, 3), theme.ACCENT, rounding=0)
    for table, box, first in zip(page.tables, layout.table_boxes(page), window.firsts, strict=False):
        _table(pen, table, box, first)
    if page.chart:
        _chart(pen, page.chart, layout.chart_box(page), window)
    if page.note:
        pen.fill(Box(INSET - 8, layout.NOTE.y - 8, width + 16, layout.NOTE.height + 10), theme.PANEL)
        pen.prose(layout.NOTE, page.note)
    keys = "      ".join(filter(None, (page.keys, "Tab  next tab", "Esc  close")))
    foot = pen.on_canvas(Box(INSET, layout.HEIGHT - 30, width, 20))
    canvas.key_hints(foot.x + foot.width, foot.y, keys, round(15 * pen.scale))


def _table(pen: _Pen, table: Table, box: Box, first: int) -> None:
    room, count = layout.lines_in(box), len(table.lines)
    _cells(pen, table, layout.line_box(box, -1), Line(tuple(column.heading for column in table.columns)), 14)
    if not count:
        pen.text(layout.line_box(box, 0)._replace(x=box.x), table.empty, theme.DIM)
    if count > room:
        length = room * layout.LINE
        bar = Box(box.x + box.width + 10, box.y + layout.LINE + length * first / count, 4, length * room / count)
        pen.fill(bar, theme.DIM, rounding=2)
    for shown, line in enumerate(table.lines[first : first + room]):
        own = layout.line_box(box, shown)
        if line.is_chosen or (table.keys and own.holds(pen.pointer)):
            pen.fill(own, theme.LIT if line.is_chosen else theme.CONTROL)
        _cells(pen, table, own, line, BODY_PT)
        for by, arrow in layout.line_steppers(own).items() if table.has_steppers else ():
            pen.button(arrow, _ARROWS[by], theme.ACCENT if line.is_chosen else theme.SELECTED)


def _cells(pen: _Pen, table: Table, box: Box, line: Line, size_pt: float) -> None:
    colour = TONES[line.tone] if size_pt == BODY_PT else theme.DIM
    x, per_share = box.x + 8, (box.width - 14 + _CELL_GAP) / sum(column.width for column in table.columns)
    for index, (column, text) in enumerate(zip(table.columns, line.cells, strict=False)):
        if table.has_steppers and index == len(table.columns) - 1:
            left, right = layout.line_steppers(box).values()
            between = Box(left.x + left.width, box.y, right.x - left.x - left.width, box.height)
            pen.text(between, text, colour, size_pt, align=0.5)
        else:
            cell = Box(x, box.y, column.width * per_share - _CELL_GAP, box.height)
            pen.text(cell, text, colour, size_pt, align=column.is_number)
        x += column.width * per_share


def _chart(pen: _Pen, chart: Chart, box: Box, window: Window) -> None:
    view, (centre_m, pt_per_m) = MapView(), window.map_view
    pen.fill(box, theme.PANEL, rounding=6)
    view.look_at(centre_m, pt_per_m * pen.scale)
    view.draw(pen.on_canvas(box), chart.strokes, chart.marks, imgui.get_background_draw_list())
