"""The pages that choose a content folder, a route, a start and a train: a list, and beside it what is chosen."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from common.units import FOOT, HORSEPOWER, TONNE
from common.wording import counted
from menu import folders_dialog, lists
from menu.desk import Desk, Page
from menu.drawing import GLASS, PALE, WELL, centred, fill, glass, line, outline
from menu.kinds import KINDS
from menu.make_up import draw_train
from menu.pages.planner import PlannerPage
from menu.picker import Picker
from menu.rows import Row, dotted
from menu.widgets import BUTTON_PT, buttons, colours, drop_down, one_of, paragraph, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_LONGEST_PROSE = 4000
_ADD, _FORGET = f"{icons.ICON_FA_PLUS}  Add a folder", "Forget this folder"
_INVITATION = (
    "Have Train Simulator or Open Rails routes? Drop their folder on this window, or add it here. "
    "Nothing in it is converted or changed."
)


def halves(box: Box) -> tuple[Box, Box]:
    """The insides of a page's two cards: the list's, and the details'."""
    listed, detailed = box.cut_left(min(box.width * 0.48, 440))
    glass(listed)
    glass(detailed)
    return listed.inset(12), detailed.inset(18, 16)


def heading(box: Box, title: str, facts: str) -> Box:
    """Gives the rest of the box."""
    top, rest = box.cut_top(38, 0)
    line(top, title, size_pt=34 if box.width > 420 else 26, bold=True)
    top, rest = rest.cut_top(22)
    line(top, facts, theme.ACCENT_BRIGHT)
    return rest


def folder_page(desk: Desk, box: Box) -> None:
    choices, (listed, details) = desk.choices, halves(box)
    _list(desk, Page.FOLDER, listed, choices.folders, "Search content folders", "")
    if not (row := choices.folders.chosen):
        return
    actions, details = heading(details, row.title, row.subtitle).cut_bottom(BUTTON_PT)
    routes = (each.title for each in choices.routes.rows if row.key in ("", each.group))
    words, zone = details.cut_top(details.height * 0.25)
    _prose(words, row, dotted(*routes), "")
    outline(zone, theme.HOVERED, 2)
    sign, zone = zone.inset(16, max(zone.height / 2 - 80, 12)).cut_top(64 * desk.is_wide, 4)
    line(sign, icons.ICON_FA_FOLDER_PLUS * desk.is_wide, theme.ACCENT, 60, align=0.5)
    centred(zone, _INVITATION, PALE, 18, widest_pt=440)
    action = buttons(actions, _ADD, *([_FORGET] if row.item else []), lead=True)
    if action == _ADD:
        desk.dialog_to_open = folders_dialog.TITLE
    elif action and row.item:
        choices.remove_folder(row.item)


def route_page(desk: Desk, box: Box) -> None:
    choices, drawn, (listed, details) = desk.choices, desk.previews.map, halves(box)
    _list(desk, Page.ROUTE, listed, choices.routes, "Search routes", "This folder has no routes.")
    if not (row := choices.routes.chosen):
        return
    facts = [f"{choices.journey_text(drawn.length_m)} of track", counted(len(drawn.places), "station")] if drawn else []
    details = heading(details, row.title, dotted(*facts, "Electrified" * row.item.electrified))
    words, chart = _words_and_map(desk, details, 0.38)
    if desk.is_wide:
        frame, words = words.cut_top(words.width * 0.6) if words.height > words.width else words.cut_left(250, 16)
        desk.gallery.cover(frame, desk.previews.picture.sharp if desk.previews.picture else None)
    fill(chart, WELL)
    desk.previews.draw_map("route map", chart, shows_way=False)
    _prose(words, row, row.item.description, "" if row.tag == row.group else row.key)


def start_page(desk: Desk, box: Box, planner: PlannerPage) -> None:
    choices, picker = desk.choices, desk.choices.starts
    if desk.is_wide:
        listed, details = halves(box)
        tabs, listed = listed.cut_top(BUTTON_PT - 4, 8)
    else:
        tabs, box = box.cut_top(BUTTON_PT - 4, 6)
        fill(tabs, GLASS, 7)
        listed, details = halves(box)
    when_empty = next((kind.when_empty for kind in KINDS if kind.title == picker.group), choices.start.description)
    planning = None if picker.query else choices.planning
    if planning:
        takes_arrows = _holds_arrows(desk, tabs)
        planner.draw(desk, planning, listed, details)
    else:
        _list(desk, Page.START, listed, picker, "Search all the starts", when_empty)
        takes_arrows = imgui.get_io().want_text_input
    titles = [kind.title for kind in KINDS]
    group = one_of("kinds", tabs, picker.group, dict(zip(titles, titles, strict=True)))
    if group in titles and not picker.query and takes_arrows:
        way = imgui.is_key_pressed(imgui.Key.right_arrow) - imgui.is_key_pressed(imgui.Key.left_arrow)
        group = titles[(titles.index(group) + way) % len(titles)]
    before = picker.group
    picker.show_group(group)
    if group != before and (planning or choices.start.is_planned):
        desk.go(Page.START)
    if picker.chosen and not planning:
        _start(desk, details, picker.chosen)


def train_page(desk: Desk, box: Box) -> None:
    choices, cars, (listed, details) = desk.choices, desk.previews.cars, halves(box)
    _list(desk, Page.TRAIN, listed, choices.trains, "Search trains", "There are no trains.")
    if row := choices.trains.chosen:
        words, picture = heading(details, row.title, dotted(row.subtitle, *_train_facts(desk))).cut_bottom(64)
        fill(picture, WELL)
        draw_train(picture.inset(16), cars)
        with scrolling("stand-ins", words):
            _stand_ins(desk, row, [car.name for car in cars if car.is_stood_in])
    elif choices.trains.listing:
        line(heading(details, *own_train(desk)), "Or choose another from the list.", theme.DIM, align=0.5)


def own_train(desk: Desk) -> tuple[str, str]:
    """A title and a remark, when no train in the list is chosen."""
    if missing := desk.choices.trains.key:
        return "A stand-in", f"{missing} is not installed"
    return desk.choices.start.own_train or "A stand-in", "The timetable makes up the train"


def _list(desk: Desk, page: Page, box: Box, picker: Picker[Any], hint: str, when_empty: str) -> None:
    if lists.searchable(desk, page, box, picker, hint, when_empty):
        desk.go(Page.HOME if page == Page.TRAIN else Page(page + 1))


def _holds_arrows(desk: Desk, tabs: Box) -> bool:
    """On a page with no search box the keyboard starts at the tabs, so that Left and Right still go through them."""
    imgui.set_cursor_screen_pos(tabs[:2])
    desk.take_focus(Page.START, shows_ring=True)
    with colours(nav_cursor=theme.CLEAR):
        imgui.invisible_button("tabs", (1, 1), imgui.ButtonFlags_.enable_nav)
    for key in (imgui.Key.left_arrow, imgui.Key.right_arrow) if imgui.is_item_focused() else ():
        imgui.internal.set_key_owner(key, imgui.get_item_id())
    return imgui.is_item_focused()


def _start(desk: Desk, box: Box, row: Row[Any]) -> None:
    choices, start, way = desk.choices, desk.choices.start, desk.previews.way
    facts = dotted(choices.journey_text(way.length_m) if way else "", "" if start.places else row.subtitle)
    box = heading(box, row.title, facts)
    if start.places:
        ends, box = box.cut_top(31)
        origin, destination = ends.columns(2, 36)
        choices.origin = drop_down("from", origin, choices.origin, start.places)
        line(ends, icons.ICON_FA_ARROW_RIGHT, theme.DIM, align=0.5)
        choices.destination = drop_down("to", destination, choices.destination, start.places)
    words, chart = _words_and_map(desk, box, 0.3)
    fill(chart, WELL)
    if (clicked := desk.previews.draw_map("start map", chart, shows_way=True)) in start.places:
        choices.destination = clicked
    hint = "Click a station on the map to go there." if start.places else ""
    _prose(words, row, "\n\n".join(dict.fromkeys(filter(None, [start.description, start.briefing]))), hint, desk)


def _words_and_map(desk: Desk, box: Box, share: float) -> tuple[Box, Box]:
    """The map gets the shape that suits the route. Above it, the words get that `share` of the height."""
    if desk.is_wide and not desk.previews.is_map_wide:
        return box.cut_left(box.width * 0.44, 16)
    return box.cut_top(box.height * share)


def _prose(box: Box, row: Row[Any], text: str, footnote: str, desk: Desk | None = None) -> None:
    """Shift with the arrow keys scrolls it. With a `desk`, it opens with whether the row is ready."""
    with scrolling(f"prose {id(row)}", box):
        if imgui.get_io().key_shift:
            imgui.set_scroll_y(imgui.get_scroll_y() + lists.rows_stepped() * theme.TEXT_PT)
        if desk:
            _stand_ins(desk, row, [])
        if text.strip():
            paragraph(text.strip()[:_LONGEST_PROSE], PALE, 18)
        paragraph(footnote, theme.DIM, theme.SMALL_PT)


def _stand_ins(desk: Desk, row: Row[Any], more: list[str]) -> None:
    lacking = desk.choices.verdicts.of(row)
    if names := ", ".join(lacking or dict.fromkeys(more))[:_LONGEST_PROSE]:
        paragraph(f"{icons.ICON_FA_EXCHANGE_ALT}  Playable, with stand-ins for {names}.", theme.CAUTION, 16)
    elif lacking is not None:
        paragraph(f"{icons.ICON_FA_CHECK}  Ready: every vehicle is installed.", theme.GOOD, 16)


def _train_facts(desk: Desk) -> list[str]:
    cars = desk.previews.cars
    if not cars or not all(car.mass_kg for car in cars):
        return []
    length_m, mass_kg, power_w = np.sum([(car.length_m, car.mass_kg, car.power_w) for car in cars], axis=0)
    metric = f"{length_m:,.0f} m", f"{power_w / 1000:,.0f} kW"
    length, power = (
        metric if desk.choices.is_metric else (f"{length_m / FOOT:,.0f} ft", f"{power_w / HORSEPOWER:,.0f} hp")
    )
    return [length, f"{mass_kg / TONNE:,.0f} t", power * bool(power_w)]
