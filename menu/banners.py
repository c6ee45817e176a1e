"""What runs along the top of the menu: its name and buttons, a notice, the offer of a shortcut, and progress."""

from imgui_bundle import imgui

from menu import folders_dialog
from menu.children import show_file
from menu.desk import Desk, Page
from menu.drawing import GLASS, fill, glass, line, meter, width_of, wrapped
from menu.pages.settings import make_shortcut
from menu.widgets import button, button_width, buttons, pressed
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_OFFER = "Put Footplate on your desktop?"
_BUTTONS = (  # From the right.
    (icons.ICON_FA_COG, "Settings", Page.SETTINGS, "Graphics, sound, units and keys (Ctrl+,)"),
    (icons.ICON_FA_FOLDER_PLUS, "Add content", None, "Your Train Simulator and Open Rails folders (Ctrl+O)"),
    (icons.ICON_FA_HISTORY, "Saves", Page.SAVES, "Your saved games (Ctrl+R)"),
    (icons.ICON_FA_PLANE, "Career", Page.CAREER, "Take on rival airlines, month by month (Ctrl+K)"),
    (icons.ICON_FA_USERS, "Host or join", Page.TOGETHER, "Share a railway with other players (Ctrl+J)"),
    (icons.ICON_FA_SEARCH, "Search", Page.ROUTE, "Or just start typing"),
)


def top_bar(desk: Desk, box: Box) -> None:
    name = box._replace(width=box.height + width_of("Footplate", 32, bold=True) + 20)
    plate, words = name.cut_left(box.height, 10)
    fill(plate, theme.ACCENT, 9)
    is_home = desk.page == Page.HOME
    line(plate, icons.ICON_FA_TRAIN if is_home else icons.ICON_FA_ARROW_LEFT, theme.BACKGROUND, 27, align=0.5)
    line(words, "Footplate", size_pt=32, bold=True)
    if not is_home and pressed("home", name):
        desk.go(Page.HOME)
    labels = [f"{icon}  {word}" for icon, word, *_ in _BUTTONS]
    if sum(button_width(label) + 8 for label in labels) > box.width - name.width:
        labels = [icon for icon, *_ in _BUTTONS]
    rest = box.cut_right(sum(button_width(label) + 8 for label in labels) - 8)[0]
    for label, (_, word, page, tip) in reversed(list(zip(labels, _BUTTONS, strict=True))):
        place, rest = rest.cut_left(button_width(label), 8)
        is_open = page == desk.page != Page.ROUTE
        if button(label, place, theme.LIT if is_open else (*GLASS[:3], 0.6), name=word):
            desk.go(page or desk.page)
            desk.dialog_to_open = "" if page else folders_dialog.TITLE
        if imgui.is_item_hovered(imgui.HoveredFlags_.delay_normal | imgui.HoveredFlags_.no_nav_override):
            imgui.set_tooltip(tip)


def notice_height(desk: Desk, width_pt: float) -> float:
    return 30 + 22 * len(_notice_lines(desk, width_pt)) if desk.choices.notice else 0


def draw_notice(desk: Desk, box: Box) -> None:
    if not (notice := desk.choices.notice):
        return
    glass(box)
    for index, text in enumerate(_notice_lines(desk, box.width)):
        place = Box(box.x + 16, box.y + 15 + 22 * index, _notice_width(desk, box.width), 22)
        line(place, text, theme.DANGER if notice.is_trouble else theme.TEXT)
    actions = Box(place.right + 16, box.y + 9, box.right - place.right - 25, 34)
    action = buttons(actions, *_notice_actions(desk))
    if action == "Dismiss":
        desk.choices.notice = None
        desk.go(desk.page)
    elif action and notice.file:
        show_file(notice.file)


def draw_offer(desk: Desk, box: Box) -> None:
    """In the top right-hand corner of the box, until it is answered."""
    labels = "Add a shortcut", "No thanks"
    buttons_pt = sum(map(button_width, labels)) + 8
    card = box.cut_right(width_of(_OFFER) + buttons_pt + 38)[0]._replace(height=48)
    glass(card)
    actions, words = card.inset(8).cut_right(buttons_pt)
    line(words, _OFFER, align=1)
    if action := buttons(actions, *labels):
        desk.choices.change(shortcut_offered=True)
        desk.go(Page.HOME)
    if action == labels[0]:
        make_shortcut(desk.choices)


def draw_progress(box: Box, fraction: float, step: str) -> None:
    glass(box)
    words, bar = box.inset(16, 9).cut_top(22, 4)
    line(words, f"{fraction:.0%}", theme.ACCENT_BRIGHT, bold=True, align=1)
    line(words.cut_right(40)[1], step)
    meter(bar._replace(height=6), fraction)


def _notice_actions(desk: Desk) -> list[str]:
    return ["Open the file", "Dismiss"] if desk.choices.notice and desk.choices.notice.file else ["Dismiss"]


def _notice_width(desk: Desk, width_pt: float) -> float:
    return width_pt - 33 - sum(button_width(label) + 8 for label in _notice_actions(desk))


def _notice_lines(desk: Desk, width_pt: float) -> list[str]:
    text = desk.choices.notice.text if desk.choices.notice else ""
    return wrapped(text, _notice_width(desk, width_pt), theme.TEXT_PT, 3) or [""]
