"""The page of careers: beginning one or going on with one, and its airlines' fortunes, news, routes and sites."""

from enum import StrEnum
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from common.careers import MOST_AIRLINES, Carrier, Outlook, Standing, date_text
from menu import lists
from menu.careers import route_of
from menu.children import Notice
from menu.desk import Desk, Page
from menu.drawing import PALE, caption, centred, fill, glass, line, width_of, wrapped
from menu.latest import Latest
from menu.plots import plot
from menu.route_map import route_map
from menu.rows import dotted
from menu.widgets import BUTTON_PT, button, buttons, one_of, paragraph, scrolling
from viewer3d.airline.air_map import AirMap, colour_of
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map import Stroke
from viewer3d.ui.theme import Colour, icons

_PITCH = (
    "In a career, rival airlines build airports along your line and fly to the cities beyond it. Three months pass "
    "after each drive. Run late or leave people behind, and the airlines grow. Begin one on the left."
)
_OTHERS = theme.ACCENT, theme.DIM
_CONTINUE, _LEAVE = f"{icons.ICON_FA_PLAY}  Continue", "Drive without it"


class _View(StrEnum):
    COMPANIES = "Rivals"
    ROUTES = "Routes"
    SITES = "Sites"


class CareerPage:
    def __init__(self) -> None:
        self._view, self._track = _View.COMPANIES, Latest(route_map)
        self._drawn: tuple[Outlook, AirMap] | None = None

    def __call__(self, desk: Desk, box: Box) -> None:
        listed, details = box.cut_left(min(box.width * 0.36, 320))
        glass(listed)
        glass(details)
        picker, (form, listed) = desk.choices.careers.picker, listed.inset(12).cut_bottom(196)
        is_entered = lists.searchable(desk, Page.CAREER, listed, picker, "Search careers", "You have no career yet.")
        desk.wants_focus |= is_entered
        _new_career(desk, form)
        if picker.chosen:
            self._career(desk, details.inset(18, 14), picker.chosen.item, is_entered=is_entered)
        else:
            _invitation(details.inset(30))

    def _career(self, desk: Desk, box: Box, career: Standing, *, is_entered: bool) -> None:
        (title, box), choices = box.cut_top(34, 0), desk.choices
        line(title, career.name, size_pt=30, bold=True)
        facts, box = box.cut_top(22, 8)
        line(facts, dotted(date_text(career.outlook.month), career.route_name), theme.ACCENT_BRIGHT)
        actions, box = box.cut_bottom(BUTTON_PT)
        views, actions = actions.cut_right(min(actions.width * 0.52, 330))
        is_played = career is choices.careers.playing(choices.routes.chosen)
        action = buttons(actions, _CONTINUE, *[_LEAVE] * is_played, lead=True) or _CONTINUE * is_entered
        self._view = one_of("view", views, self._view, {view: view.value for view in _View})
        if self._view == _View.COMPANIES:
            _companies(box, career.outlook)
        else:
            self._map(desk, box, career)
        if action == _LEAVE:
            choices.careers.played = ""
            desk.go(Page.HOME)
        elif action:
            _play(desk, career)

    def _map(self, desk: Desk, box: Box, career: Standing) -> None:
        outlook, route = career.outlook, route_of(career, desk.choices.routes.rows)
        routes_view, sites_view = (desk.previews.view(view) for view in (_View.ROUTES, _View.SITES))
        if not self._drawn or self._drawn[0] is not outlook:
            self._drawn = outlook, AirMap(outlook)
            routes_view.fit(self._drawn[1].whole_m)
            sites_view.fit(self._drawn[1].largest_m)
        layers, drawn = self._drawn[1], self._track.get(Path(route.key), route.item) if route else None
        strokes = [Stroke(drawn.track, theme.DIM, 1.5)] if drawn else []
        if self._view == _View.SITES:
            view, entries = sites_view, [(each.words, each.colour) for each in layers.verdicts]
            marks = [*layers.airports, *layers.places, *(layer for each in layers.verdicts for layer in each.layers)]
        else:
            view, entries = routes_view, [(each.name, colour_of(owner)) for owner, each in enumerate(outlook.airlines)]
            strokes, marks = [*strokes, *layers.routes], layers.dots
        keys, box = box.cut_right(min(box.width * 0.36, 250))
        fill(box, theme.PANEL)
        view.steer("career map", box)
        is_hovered, keys = imgui.is_item_hovered(), _key(keys, entries)
        view.draw(box, strokes, marks)
        told = layers.told(view.pick(*imgui.get_mouse_pos())) if is_hovered else ""
        with scrolling("told", keys.cut_top(8, 0)[1]):
            paragraph(
                told or "Point at anything to learn of it. The wheel zooms, and a drag pans.",
                PALE if told else theme.DIM,
            )


def _play(desk: Desk, career: Standing) -> None:
    choices = desk.choices
    if route := route_of(career, choices.routes.rows):
        choices.careers.played = career.name
        choices.show_route(route.key)
        desk.go(Page.HOME)
    else:
        choices.notice = Notice(f"{career.route_name} is not among your routes. Add its folder first.", is_trouble=True)


def _new_career(desk: Desk, box: Box) -> None:
    careers, route = desk.choices.careers, desk.choices.routes.chosen
    above, box = box.cut_top(20, 4)
    caption(above, f"New, on {route.title}" if route else "New")
    field, box = box.cut_top(34, 8)
    imgui.set_cursor_screen_pos(field[:2])
    imgui.set_next_item_width(field.width)
    careers.name = imgui.input_text_with_hint("##career name", "Its name", careers.name)[1]
    is_entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, repeat=False)
    above, box = box.cut_top(20, 4)
    caption(above, "Rival airlines")
    counts, box = box.cut_top(36, 14)
    careers.airlines = one_of("airlines", counts, careers.airlines, {n: str(n) for n in range(1, MOST_AIRLINES + 1)})
    label = "Surveying the route…" if careers.is_beginning else f"{icons.ICON_FA_PLANE}  Begin a career"
    if (
        button(label, box, theme.HOVERED if careers.picker.chosen else theme.ACCENT, name="begin") or is_entered
    ) and route:
        careers.begin(route)


def _invitation(box: Box) -> None:
    sign, box = box.inset(0, max(box.height / 2 - 130, 0)).cut_top(70)
    line(sign, icons.ICON_FA_PLANE_DEPARTURE, theme.ACCENT, 64, align=0.5)
    centred(box, _PITCH, PALE, 20, widest_pt=520)


def _companies(box: Box, outlook: Outlook) -> None:
    carriers = [
        *((each, colour_of(n)) for n, each in enumerate(outlook.airlines)),
        *zip(outlook.others, _OTHERS, strict=False),
    ]
    months = min((len(each.per_day) for each, _ in carriers), default=0)
    carried = np.array([each.per_day[len(each.per_day) - months :] for each, _ in carriers]).reshape(
        len(carriers), months
    )
    shares = carried / np.maximum(carried.sum(axis=0), 1)
    plots, box = box.cut_top(box.height * 0.44)
    left, right = plots.columns(2, 20)
    plot(
        left,
        "Share of journeys",
        [(shares[n], ink) for n, (_, ink) in enumerate(carriers)],
        outlook.month,
        "{:.0%}".format,
    )
    plot(right, "Company value", [(np.array(each.value), ink) for each, ink in carriers], outlook.month, _money)
    table, news = box.cut_left(box.width * 0.44, 20)
    row_pt = min(table.height / max(len(carriers), 1), 46)
    for number, (carrier, colour) in enumerate(carriers):
        row, table = table.cut_top(row_pt, 0)
        _standing(row, carrier, colour, float(shares[number, -1:].sum()))
    with scrolling("news", news):
        for story in outlook.news[:60]:
            paragraph(date_text(story.month).upper(), colour_of(story.owner), 13, bold=True)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 6)
            paragraph(story.text, PALE, theme.SMALL_PT)


def _standing(box: Box, carrier: Carrier, colour: Colour, share: float) -> None:
    top, below = box.cut_top(min(box.height, 22), 0)
    fill(Box(top.x, top.y + top.height / 2 - 5, 10, 10), colour, 5)
    figures = dotted(_money(carrier.value[-1]) if carrier.value else "", f"{share:.1%}")
    line(top.cut_left(18, 0)[1].cut_right(width_of(figures), 6)[1], carrier.name, bold=True)
    line(top, figures, align=1)
    if below.height > 14:
        remark = dotted(carrier.remark, f"{sum(carrier.per_day[-1:]):,.0f} a day")
        line(below.cut_left(18, 0)[1]._replace(height=16), remark, theme.DIM, 14)


def _key(box: Box, entries: list[tuple[str, Colour]]) -> Box:
    """Gives the rest of the box."""
    for words, colour in entries:
        fill(Box(box.x, box.y + 4, 10, 10), colour, 5)
        for text in wrapped(words, box.width - 18, theme.SMALL_PT, 3):
            place, box = box.cut_top(18, 0)
            line(place.cut_left(18, 0)[1], text, size_pt=theme.SMALL_PT)
        box = box.cut_top(6, 0)[1]
    return box


def _money(amount: float) -> str:
    return f"{amount / 1e9:.1f}B" if amount >= 1e9 else f"{amount / 1e6:.0f}M"
