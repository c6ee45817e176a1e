"""The planner's page: the order on the left, and beside it the plan, on the map and on a time-distance graph."""

from collections.abc import Iterator
from pathlib import Path

from imgui_bundle import imgui

from common.service_plans import MOST_TRAINS, USUAL_SLOTS_MIN, DayPlan, Service, money_text, verdict_of
from common.wording import counted
from menu.children import Notice
from menu.desk import Desk
from menu.drawing import PALE, caption, centred, fill, line, width_of
from menu.plan_charts import PlanCharts, tint, working_text
from menu.planning import Planning
from menu.rows import dotted
from menu.widgets import button, button_width, drop_down, next_box, one_of, paragraph, pressed, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map import MapView
from viewer3d.ui.theme import icons

_FIELD_PT, _TRAIN_PT, _CHIP_PT = 31.0, 44.0, 26.0
_SIDE_BY_SIDE_PT = 600
_WAITING = "Planning the day… The very first plan takes longer, while the search is tuned to this computer."
_HINT = "Click a line to close it, a station to make it a home, or a train on the graph to drive it."


class PlannerPage:
    def __init__(self) -> None:
        self.view = MapView()
        self._charts: PlanCharts | None = None
        self._shows_graph = self._is_exporting = False

    def draw(self, desk: Desk, planning: Planning, listed: Box, details: Box) -> None:
        if not (plan := planning.plan):
            words = planning.error or _WAITING
            with scrolling("about", listed.inset(6)):
                paragraph(desk.choices.start.description, PALE, 18)
            centred(details.inset(0, details.height / 2 - 40), words, theme.CAUTION if planning.error else PALE, 18)
            return
        if not self._charts or self._charts.plan is not plan:
            self.view = self.view if self._charts and self._charts.plan.lines == plan.lines else MapView()
            self._charts = PlanCharts(plan)
        adders, listed = listed.cut_top(_FIELD_PT, 8)
        _adders(desk, planning, plan, adders)
        with scrolling("order", listed, has_controls=True):
            _order(desk, planning, plan)
        top, details = details.cut_top(58, 8)
        self._heading(desk, planning, plan, top)
        foot, details = details.cut_bottom(_FIELD_PT, 8)
        _working(planning, plan, foot)
        self._pictures(planning, self._charts, details)

    def _heading(self, desk: Desk, planning: Planning, plan: DayPlan, box: Box) -> None:
        top, facts = box.cut_top(36, 0)
        for label, action in (("Export", self._export), ("Start again", Planning.begin_afresh))[: 1 + desk.is_wide]:
            place, top = top.cut_right(button_width(label), 8)
            if button(label, place.inset(0, 2)):
                action(planning)
        colour = theme.DIM if planning.is_busy else theme.TEXT
        line(top, f"{money_text(plan.earnings)} in fares", colour, 34 if desk.is_wide else 26, bold=True)
        status = dotted(f"A day of {counted(len(plan.services), 'service')}", verdict_of(plan))
        status = "Planning…" if planning.is_busy else planning.error or status
        line(facts, status, theme.CAUTION if planning.error else theme.ACCENT_BRIGHT)
        if self._is_exporting and not planning.is_busy:
            self._is_exporting = False
            if planning.timetable:
                name, folder = Path(planning.timetable).stem, Path(planning.timetable).parents[2]
                words = f"{name} is in {folder}. For Open Rails, copy its two folders into the route's."
                desk.choices.notice = Notice(words, file=folder)

    def _export(self, planning: Planning) -> None:
        planning.export()
        self._is_exporting = True

    def _pictures(self, planning: Planning, charts: PlanCharts, box: Box) -> None:
        if box.width >= _SIDE_BY_SIDE_PT:
            hint, box = box.cut_bottom(18, 4)
            line(hint, _HINT, theme.DIM, theme.SMALL_PT)
            chart, graph = box.cut_left(box.width * 0.46, 8)
            charts.draw_map(self.view, chart, planning)
            return charts.draw_graph(graph, planning)
        tabs, box = box.cut_top(_CHIP_PT, 4)
        self._shows_graph = one_of("pictures", tabs, self._shows_graph, {False: "Map", True: "Graph"})
        return charts.draw_graph(box, planning) if self._shows_graph else charts.draw_map(self.view, box, planning)


def _consists(desk: Desk) -> dict[str, str]:
    """Each train's shown name, by its file's. Namesakes are told apart."""
    rows, names = desk.choices.trains.rows, dict[str, str]()
    for row in rows:
        names[f"{row.title} ({row.key})" if row.title in names else row.title] = row.item.stem
    return {stem: title for title, stem in names.items()}


def _adders(desk: Desk, planning: Planning, plan: DayPlan, box: Box) -> None:
    """Whatever the map can do, these can from the keyboard."""
    order, (train, home, closing) = planning.order, box.columns(3, 6)
    labels = ("Add train", "Add home", "Close line") if desk.is_wide else ("Train", "Home", "Close")
    consists = {title: stem for stem, title in _consists(desk).items()}
    if (title := drop_down("train", train, labels[0], list(consists))) in consists and len(order.trains) < MOST_TRAINS:
        planning.change(trains=(*order.trains, consists[title]))
    for field, place, label, names in (
        ("homes", home, labels[1], [station.name for station in plan.stations]),
        ("closed", closing, labels[2], [each.name for each in plan.lines]),
    ):
        if (name := drop_down(field, place, label, sorted({*names} - {*getattr(order, field)}))) in names:
            planning.toggle(field, name)


def _order(desk: Desk, planning: Planning, plan: DayPlan) -> None:
    order, titles = planning.order, _consists(desk)
    services = {service.number: service for service in plan.services if plan.order.trains == order.trains}
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 2))
    for number, stem in enumerate(order.trains, 1):
        _train(planning, number, titles.get(stem, stem), services.get(number))
    for field, title, colour in (("homes", "Homes", theme.TEXT), ("closed", "Closed", theme.DANGER)):
        for name, place in _chips(title, getattr(order, field)):
            fill(place, colour, _CHIP_PT / 2, 0.14)
            line(place.inset(10, 0), f"{name}  {icons.ICON_FA_TIMES}", colour, theme.SMALL_PT)
            if pressed(f"{field} {name}", place, _CHIP_PT / 2):
                planning.toggle(field, name)
    next_box(1)
    imgui.pop_style_var()


def _train(planning: Planning, number: int, title: str, service: Service | None) -> None:
    trains, whole = planning.order.trains, next_box(_TRAIN_PT)
    remove, box = whole.cut_right(26, 2)
    if service and planning.chosen and planning.chosen[0] is service:
        fill(box, theme.LIT, 7)
    fill(Box(box.x + 5, box.y + 5, 5, box.height - 10), tint(service) if service else theme.HOVERED, 2)
    money, words = box.cut_left(14, 4)[1].inset(0, 4).cut_right(62, 4)
    above, below = words.cut_top(19, 0)
    steep = planning.plan.too_steep.get(trains[number - 1], ()) if planning.plan else ()
    idle = "…" if planning.is_busy else "Idle: no free line from a home"
    ends = f"{service.stops[0]} \N{EN DASH} {service.stops[-1]}" if service else idle
    line(above, ends, theme.TEXT if service else theme.DIM, 16, bold=True)
    too_heavy = f"Too heavy for {counted(len(steep), 'line')}" * bool(steep)
    line(below, dotted(too_heavy, title), theme.CAUTION if steep else theme.DIM, 14)
    line(money.inset(6, 0), money_text(service.earnings) if service else "", theme.TEXT, 16, bold=True, align=1)
    if pressed(f"service {number}", box, 7) and service:
        planning.choose(number)
    if len(trains) > 1 and button(icons.ICON_FA_TIMES, remove.inset(0, 9), theme.CLEAR, 14, f"remove {number}"):
        planning.change(trains=trains[: number - 1] + trains[number:])
    imgui.set_cursor_screen_pos((whole.x, whole.bottom + 2))


def _chips(title: str, names: tuple[str, ...]) -> Iterator[tuple[str, Box]]:
    """After the title, in as many rows as they need."""
    if not names:
        return
    row = next_box(_CHIP_PT + 4)
    label, rest = row.cut_left(62, 0)
    caption(label, title)
    for name in names:
        width_pt = min(width_of(f"{name}  {icons.ICON_FA_TIMES}", theme.SMALL_PT) + 22, row.width - label.width)
        if width_pt > rest.width:
            imgui.set_cursor_screen_pos((row.x, row.bottom))
            rest = (row := next_box(_CHIP_PT + 4)).cut_left(label.width, 0)[1]
        place, rest = rest.cut_left(width_pt, 4)
        yield name, place.inset(0, 2)
    imgui.set_cursor_screen_pos((row.x, row.bottom + 2))


def _working(planning: Planning, plan: DayPlan, box: Box) -> None:
    slot_box, box = box.cut_right(min(190, box.width * 0.35), 8)
    if planning.chosen:
        label, box = box.cut_left(76 * (box.width > 300), 0)
        caption(label, "You drive" * bool(label.width))
        service, train = planning.chosen
        texts = list(map(working_text, service.trains))
        if (text := drop_down("working", box, working_text(train), texts)) != working_text(train):
            planning.choose(service.number, texts.index(text))
    slots = {"Choose for me": None} | {f"{minutes} min slots": minutes for minutes in USUAL_SLOTS_MIN}
    shown = f"{plan.order.slot_min} min slots"
    if (text := drop_down("slot", slot_box, shown, list(slots))) != shown:
        planning.change(slot_min=slots[text])
