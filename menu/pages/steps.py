"""The cards along the bottom, one for each step of choosing a drive. Each shows its choice and opens its page."""

from typing import Any

from menu.desk import Desk, Page
from menu.drawing import caption, fill, glass, line, outline
from menu.make_up import draw_train
from menu.pages.choosing import own_train
from menu.pages.conditions import draw_sky
from menu.picker import Picker
from menu.widgets import pressed
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

WORDS_PT = 58.0
"""The height of a card with no picture."""
_WELL = (1.0, 1.0, 1.0, 0.05)
_CARS_SHOWN = 3


def draw_steps(desk: Desk, box: Box) -> None:
    choices = desk.choices
    train = own_train(desk)[0] if choices.is_ready and not choices.trains.chosen else _title(choices.trains)
    start = choices.start_title if choices.starts.listing else "…"
    steps = {
        Page.FOLDER: ("Content", _title(choices.folders)),
        Page.ROUTE: ("Route", _title(choices.routes)),
        Page.START: (choices.starts.chosen.group if choices.starts.chosen else "Start", start),
        Page.TRAIN: ("Train", train),
        Page.CONDITIONS: ("When", f"{choices.time_text}, {choices.season}, {choices.weather}"),
    }
    places = box.columns(len(steps), 12 if desk.is_wide else 6)
    for (page, (step, chosen)), place in zip(steps.items(), places, strict=True):
        glass(place)
        words, picture = place.cut_bottom(WORDS_PT, 0)
        if picture.height > 30:
            _picture(desk, page, Box(picture.x + 6, picture.y + 6, picture.width - 12, picture.height - 6))
        above, below = words.inset(13 if desk.is_wide else 8, 9).cut_top(17, 0)
        caption(above, step, theme.ACCENT if page == desk.page else theme.DIM)
        line(below, chosen, size_pt=18 if desk.is_wide else 15, bold=True)
        if page == desk.page:
            outline(place, theme.ACCENT, 2)
        if pressed(page.name, place):
            desk.go(page)


def _title(picker: Picker[Any]) -> str:
    return picker.chosen.title if picker.chosen else "…"


def _picture(desk: Desk, page: Page, box: Box) -> None:
    previews = desk.previews
    fill(box, _WELL, 6)
    match page:
        case Page.FOLDER:
            line(box._replace(height=box.height - 20), icons.ICON_FA_FOLDER_OPEN, theme.DIM, 38, align=0.5)
            folder, has_own = desk.choices.folders.chosen, desk.choices.settings.content_folders
            remark = folder.subtitle if folder and has_own else "Add your own routes"
            line(box.cut_bottom(28)[0].inset(6, 0), remark, theme.DIM, theme.SMALL_PT, align=0.5)
        case Page.ROUTE:
            desk.gallery.cover(box, previews.picture.sharp if previews.picture else None, 6)
        case Page.START:
            previews.draw_map("small map", box, shows_way=True, is_small=True)
        case Page.TRAIN:
            draw_train(box.inset(8, box.height / 2 - 22), previews.cars[:_CARS_SHOWN])
        case _:
            draw_sky(box, desk.choices)
            outline(box.inset(-2), theme.BACKGROUND, 4, 8)  # Rounds its corners.
