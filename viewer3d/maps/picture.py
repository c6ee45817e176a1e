"""One frame of the map, and how it is painted: the map itself, then the card, buttons, legend and scale over it."""

import functools
import math
import textwrap
from typing import NamedTuple

from imgui_bundle import imgui

from common.arrays import F64
from common.units import FOOT, MILE
from viewer3d.flat.search import SearchPicture
from viewer3d.maps import colours
from viewer3d.maps.describing import Account
from viewer3d.panels.drawing import Canvas
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.map import MapView, Marks
from viewer3d.ui.map_lines import Dashes
from viewer3d.ui.theme import icons, packed

_CARD_PT, _ROW_PT, _LINE_PT, _LETTERS = 290.0, 22.0, 18.0, 42
_LONGEST_BAR_PT = 170.0
_TOOLS = {
    "map.legend": icons.ICON_FA_LIST_UL,
    "map.train.your_own": icons.ICON_FA_TRAIN,
    "flat.fit": icons.ICON_FA_EXPAND,
    "flat.zoom.closer": icons.ICON_FA_PLUS,
    "flat.zoom.further": icons.ICON_FA_MINUS,
}


class Button(NamedTuple):
    id: str
    """Of the key that does the same."""
    box: Box
    sign: str
    is_on: bool = False


class Card(NamedTuple):
    box: Box
    account: Account
    prose: tuple[str, ...]
    buttons: tuple[Button, ...]


class Tip(NamedTuple):
    at: Point
    title: str
    text: str


def scale_step(pt_per_m: float, metric: bool) -> tuple[float, str]:
    """The round length, in metres and in words, of the scale bar and the grid."""
    longest_m = _LONGEST_BAR_PT / pt_per_m
    small, large = ((1.0, "m"), (1000.0, "km")) if metric else ((FOOT, "ft"), (MILE, "mi"))
    unit_m, unit = large if longest_m >= large[0] else small
    power = 10 ** math.floor(math.log10(longest_m / unit_m))
    count = power * max(each for each in (1, 2, 5) if each == 1 or each * power * unit_m <= longest_m)
    return count * unit_m, f"{count:,g} {unit}"


@functools.lru_cache(4)
def tools(box: Box) -> tuple[Button, ...]:
    x, top = box.right - 46, box.bottom - 10 - 36 * len(_TOOLS)
    return tuple(Button(id_, Box(x, top + 36 * n, 32, 32), sign) for n, (id_, sign) in enumerate(_TOOLS.items()))


@functools.lru_cache(4)
def card(box: Box, account: Account, actions: tuple[tuple[str, str, bool], ...]) -> Card:
    """`actions` are each button's id, its words, and whether it is on."""
    prose = tuple(textwrap.wrap(account.prose, _LETTERS, max_lines=8))
    height = 70 + len(account.rows) * _ROW_PT + (len(prose) * _LINE_PT + 8) * bool(prose) + 46
    whole = Box(box.right - _CARD_PT - 14, box.y + 14, _CARD_PT, height)
    places = Box(whole.x + 12, whole.bottom - 42, whole.width - 24, 30).columns(len(actions), 6)
    buttons = (Button(id_, at, sign, is_on) for (id_, sign, is_on), at in zip(actions, places, strict=True))
    return Card(whole, account, prose, tuple(buttons))


def _legend_box(box: Box) -> Box:
    height = 20 + 21 * (len(colours.LINES) + len(colours.TRAINS) + len(colours.LAMPS))
    return Box(box.x + 14, box.bottom - 58 - height, 206, height)


class MapPicture(NamedTuple):
    painter: MapView
    """The render thread's own, which remembers where labels were."""
    box: Box
    centre_m: F64
    pt_per_m: float
    dashes: list[Dashes]
    marks: list[Marks]
    rings: tuple[tuple[Point, bool], ...]
    """Round what is chosen, and more faintly round what is under the pointer."""
    camera: tuple[Point, float] | None
    """Where the 3D camera is, and its heading."""
    has_crosshair: bool
    scale: tuple[float, str]
    search: SearchPicture
    card: Card | None
    buttons: tuple[Button, ...]
    has_legend: bool
    pointer: Point | None
    tip: Tip | None

    def paint(self, canvas: Canvas) -> None:
        pen, box = imgui.get_background_draw_list(), self.box
        covered = [self.search.field, Box(box.x, box.bottom - 50, _LONGEST_BAR_PT + 30, 50)]
        covered += [Box(box.right - 50, self.buttons[0].box.y, 50, 200), *(self.card[:1] if self.card else ())]
        covered += [_legend_box(box)] * self.has_legend
        if self.camera:
            _camera(pen, *self.camera)
        self.painter.look_at(self.centre_m, self.pt_per_m)
        self.painter.draw(box, self.dashes, self.marks, pen, covered)
        for at, is_chosen in self.rings:
            pen.add_circle(at, 13, packed(theme.TEXT, 0.95 if is_chosen else 0.4), thickness=1.6)
        if self.has_crosshair:
            _crosshair(canvas, *box.middle)
        self._scale_bar(canvas)
        if self.card:
            _card(canvas, self.card)
        for button in self.buttons:
            _button(canvas, button, self.pointer)
        if self.has_legend:
            _legend(canvas, _legend_box(box))
        self.search.paint(canvas)
        if self.tip:
            _tip(canvas, self.tip, box)

    def _scale_bar(self, canvas: Canvas) -> None:
        x, y, length_pt = self.box.x + 18, self.box.bottom - 20, self.scale[0] * self.pt_per_m
        canvas.text(x + 6, y - 19, self.scale[1], theme.DIM, 14)
        canvas.box(x, y, length_pt, 1.5, theme.DIM)
        for end in (x, x + length_pt - 1.5):
            canvas.box(end, y - 6, 1.5, 6, theme.DIM)


def _camera(pen: imgui.ImDrawList, at: Point, heading_r: float) -> None:
    sides_r = heading_r - 0.5, heading_r + 0.5
    left, right = ((at[0] + 34 * math.sin(side_r), at[1] - 34 * math.cos(side_r)) for side_r in sides_r)
    pen.add_triangle_filled(at, left, right, packed(theme.TEXT, 0.13))


def _crosshair(canvas: Canvas, x: float, y: float) -> None:
    for arm in ((x - 14, y - 0.5, 9, 1), (x + 5, y - 0.5, 9, 1), (x - 0.5, y - 14, 1, 9), (x - 0.5, y + 5, 1, 9)):
        canvas.box(*arm, theme.TEXT, 0.8)


def _panel(canvas: Canvas, box: Box) -> None:
    canvas.box(*box.inset(-1), theme.HOVERED, rounding=8)
    canvas.box(*box, theme.PANEL, rounding=7)


def _button(canvas: Canvas, button: Button, pointer: Point | None) -> None:
    box, (x, y) = button.box, button.box.middle
    canvas.box(*box, theme.LIT if button.is_on else theme.HOVERED if box.holds(pointer) else theme.CONTROL, rounding=6)
    canvas.text(x, y - 7, button.sign, theme.ACCENT if button.is_on else theme.TEXT, 15, align=0.5)


def _card(canvas: Canvas, card: Card) -> None:
    account, (left, y, width, _) = card.account, card.box.inset(14)
    _panel(canvas, card.box)
    canvas.text(left, y, account.kind.upper(), theme.ACCENT, 13, bold=True)
    canvas.fitted(left, y + 17, account.title, width, theme.TEXT, 22, bold=True)
    y += 52
    for row in account.rows:
        canvas.text(left, y, row.label, theme.DIM, 15)
        canvas.text(left + width, y, row.text if len(row.text) < 24 else row.text[:21] + "...", size_pt=15, align=1)
        y += _ROW_PT
    for number, line in enumerate(card.prose):
        canvas.text(left, y + 6 + number * _LINE_PT, line, theme.ACCENT_BRIGHT, 14)


def _legend(canvas: Canvas, box: Box) -> None:
    _panel(canvas, box)
    for number, (name, colour) in enumerate((colours.TRAINS | colours.LINES | colours.LAMPS).items()):
        y, height = box.y + 20 + 21 * number, 3 if name in colours.LINES and colour != colours.PLATFORM else 7
        if name in colours.LAMPS:
            canvas.disc(box.x + 26, y, 4, colour)
        else:
            canvas.box(box.x + 14, y - height / 2, 24, height, colour)
        canvas.text(box.x + 50, y - 7, name, theme.TEXT, 14)


def _tip(canvas: Canvas, tip: Tip, box: Box) -> None:
    text_width, text_height = canvas.measure(tip.text, 14, wrap=300)
    width, height = max(canvas.measure(tip.title, 15, bold=True)[0], text_width) + 20, 32 + text_height
    x, y = tip.at[0] + 18, min(tip.at[1] + 16, box.bottom - height - 4)
    x = x if x + width < box.right - 4 else tip.at[0] - width - 18
    _panel(canvas, Box(x, y, width, height))
    canvas.text(x + 10, y + 7, tip.title, size_pt=15, bold=True)
    canvas.text(x + 10, y + 25, tip.text, theme.DIM, 14, wrap=300)
