"""What is round the diagram: the area's name and buttons above, and the next step and the key to the colours below."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from viewer3d.roles.keys import KeyNames
from viewer3d.tower.board_sketch import FREE, OCCUPIED, SET
from viewer3d.tower.post import Post
from viewer3d.tower.signaller import Signaller
from viewer3d.tower.sketch import shortened, width_pt
from viewer3d.tower.widgets import LINE_PT, Form, button_width
from viewer3d.tower.wording import next_step
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_TOP_PT, _STRIP_PT, _GUIDE_PT, _NAME_PT = 62.0, 56.0, 36.0, 300.0
_LEGEND = {"Free": FREE, "Route set": SET, "Occupied": OCCUPIED}


class Page(StrEnum):
    PANEL = "Panel"
    GRAPH = "Graph"
    RESULT = "Result"


class Parts(NamedTuple):
    top: Box
    page: Box
    strip: Box
    """The top of the page, if there is room, and the diagram below it."""
    main: Box
    guide: Box
    trains: Box


def parts_of(box: Box) -> Parts:
    top, rest = box.cut_top(_TOP_PT, 0)
    trains, rest = rest.cut_bottom(LINE_PT * min(max(rest.height // 110, 3), 8) + 10, 0)
    guide, page = rest.cut_bottom(_GUIDE_PT, 0)
    strip, main = page.cut_top(_STRIP_PT if page.height > 6 * _STRIP_PT else 0, 0)
    return Parts(top, page, strip, main, guide, trains)


def sketch_top(form: Form, box: Box, post: Post, page: Page, turn_to: Callable[[Page], None], keys: KeyNames) -> None:
    """The name lies where the search box opens, so that a click on it opens that."""
    assert post.signaller
    name, rest = Box(box.x + 14, box.y + 14, box.width - 28, 36).cut_left(_NAME_PT, 6)
    form.button(name, "", lambda: None, f"Choose a station or junction  ({keys.of('flat.search')})", theme.PANEL)
    title = shortened(post.signaller.board.area.name, name.width - 56, 19)
    form.text((name.x + 12, name.middle[1]), title, theme.TEXT, 19, bold=True)
    form.text((name.right - 12, name.middle[1]), icons.ICON_FA_CARET_DOWN, theme.DIM, 17, align=1)
    for by, way, sign in ((-1, "previous", icons.ICON_FA_CHEVRON_LEFT), (1, "next", icons.ICON_FA_CHEVRON_RIGHT)):
        own, rest = rest.cut_left(32, 4 if by < 0 else 14)
        form.button(own, sign, partial(post.step_area, by), f"The {way} area  ({keys.of(f'tower.area.{way}')})")
    for each, does in reversed(_PAGES.items()):
        own, rest = rest.cut_right(min(78, box.width / 13), 4)
        help_ = does if each is Page.PANEL else f"{does}  ({keys.of(f'tower.{each.lower()}')})"
        form.button(own, each, partial(turn_to, each), help_, theme.LIT if each is page else theme.CONTROL)
    is_mine = post.signaller.is_in_control
    controls = (
        ("Hand back" if is_mine else "Take control", post.change_control, "control", _CONTROL[is_mine], not is_mine),
        ("Hand back all" if post.has_all else "Take all", post.change_all, "everywhere", _ALL[post.has_all], False),
    )
    for label, work, id_, does, is_bright in controls:
        if rest.width > button_width(label):
            own, rest = rest.cut_left(button_width(label) + 6, 4)
            form.button(
                own, label, work, f"{does}  ({keys.of(f'tower.{id_}')})", theme.ACCENT if is_bright else theme.CONTROL
            )
    state = "You are in control" if is_mine else "Automatic"
    if rest.width > width_pt(state, 15) + 36:
        form.disc((rest.x + 16, rest.middle[1]), 4.5, theme.GOOD if is_mine else FREE)
        form.text((rest.x + 28, rest.middle[1]), state, theme.GOOD if is_mine else theme.DIM, 15)


_PAGES = {
    Page.PANEL: "The track diagram",
    Page.GRAPH: "The plan against what happened",
    Page.RESULT: "How you are doing",
}
_CONTROL = {False: "Trains will wait here for the routes that you set", True: "The dispatcher will set the routes here"}
_ALL = {False: "Work every station and junction yourself", True: "The dispatcher will work everywhere"}


def sketch_alerts(form: Form, box: Box, post: Post, is_lit: bool, keys: KeyNames) -> None:
    """A button for each other area at which a train needs a route, as far as there is room."""
    rest, calling = Box(box.x + 14, box.y + 2, box.width - 110, 28), post.calling()
    for shown, row in enumerate(calling):
        label = f"{icons.ICON_FA_BELL}  {shortened(row.name, 190, 15)}"
        if rest.width < button_width(label) + 12:
            form.text((rest.x + 4, rest.middle[1]), f"and {len(calling) - shown} more", theme.ACCENT, 15)
            break
        own, rest = rest.cut_left(button_width(label) + 12, 6)
        does = f"A train needs a route there  ({keys.of('tower.train')})"
        form.button(own, label, partial(post.show, row.number), does, theme.ACCENT if is_lit else theme.LIT)


def sketch_guide(form: Form, box: Box, signaller: Signaller, post: Post, is_over: bool, keys: KeyNames) -> None:
    text, colour = next_step(signaller, [row.name for row in post.calling()], keys)
    if is_over and not signaller.state.trains:
        text, colour = f"No train is left to run. {keys.of('quit')} ends the shift.", theme.TEXT
    x, y = box.right - 14, box.middle[1]
    form.fill(box, theme.PANEL)
    for name, ink in reversed(_LEGEND.items()) if box.width - width_pt(text, 17) > 320 else ():
        x -= width_pt(name, 13) + 44
        form.line((x + 16, y), (x + 36, y), ink, 4)
        form.text((x + 42, y), name, theme.DIM, 13)
    form.text((box.x + 16, y), shortened(text, box.width - 24, 17), colour, 17)
