"""The two pictures of a planned day in the menu, both of which take clicks: the map and the time-distance graph."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from common.service_plans import DayPlan, Service, Station, Train, colour_of, is_overlaid, money_text, span_of
from common.wording import legible
from menu.drawing import WELL, fill, line
from menu.planning import Planning, title_of
from menu.rows import dotted
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map import Lines, MapView, Marks, Stroke
from viewer3d.ui.map_lines import add_segments, nearest_segment
from viewer3d.ui.theme import Colour, packed

_TRACK = (0.4, 0.46, 0.54, 1.0)
_GRID = (1.0, 1.0, 1.0, 0.09)
_NAMES_PT, _HOURS_PT, _ROW_PT, _REACH_PT = 104.0, 22.0, 14.0, 8.0
_HOUR_LABEL_PT, _DOT_PT, _ROOMY_PT = 26.0, 4.0, 30.0


def tint(service: Service) -> Colour:
    red, green, blue = colour_of(service)
    return red / 255, green / 255, blue / 255, 1.0


class _Workings(NamedTuple):
    segments: np.ndarray
    """(4, n): a time and a distance at each end."""
    owners: np.ndarray
    trains: list[tuple[Service, int]]


class PlanCharts:
    """Of one plan."""

    def __init__(self, plan: DayPlan) -> None:
        self.plan = plan
        self._lines = Lines([np.array(each.points_m) for each in plan.lines])
        self._services = Lines([np.array(each.points_m) for each in plan.services])
        self._stations = sorted(plan.stations, key=lambda station: -station.demand)
        self._spacing_m = float(np.median([math.dist(each.points_m[0], each.points_m[-1]) for each in plan.lines]))
        trains = [(service, slot) for service in plan.services for slot in range(len(service.trains))]
        rows = [
            (*start, *end, number)
            for number, (service, slot) in enumerate(trains)
            for piece in service.trains[slot].graph
            for start, end in pairwise(piece)
        ]
        table = np.array(rows, float).reshape(-1, 5).T
        self._workings = _Workings(table[:4], table[4].astype(int), trains)

    def draw_map(self, view: MapView, box: Box, planning: Planning) -> None:
        """A click on a line closes or opens it, and one on a station makes it a home or not."""
        plan, order = self.plan, planning.order
        fill(box, WELL)
        clicked = view.steer("plan map", box)
        field, name = self._pointed(view) if imgui.is_item_hovered() else ("", "")
        is_closed, is_pointed = (np.array([e.name in names for e in plan.lines]) for names in (order.closed, [name]))
        colours = np.where(is_closed, packed(theme.DANGER), np.where(is_pointed, packed(theme.TEXT), 0))
        widths_pt = np.array([10.0 if is_overlaid(plan, service) else 5.0 for service in plan.services])
        strokes = [
            Stroke(self._lines, _TRACK, 1.5),
            Stroke(self._services, np.array([packed(tint(each)) for each in plan.services], np.uint32), widths_pt),
            Stroke(self._lines, colours.astype(np.uint32), np.where(is_pointed, 6.0, 4.0)),
        ]
        view.draw(box, strokes, self._marks(view, order.homes))
        for each in (each for each in plan.lines if each.name in order.closed):
            x, y = view.to_screen(np.array(each.points_m[len(each.points_m) // 2])).tolist()
            if box.x < x < box.right and box.y < y < box.bottom:
                line(Box(x - 10, y - 10, 20, 20), theme.icons.ICON_FA_TIMES, theme.DANGER, 18, align=0.5)
        if field:
            is_set = name in getattr(order, field)
            verbs = {"closed": ("Close {}", "Open {}"), "homes": ("Make {} a home", "Give up {} as a home")}
            _tip(verbs[field][is_set].format(name))
        if clicked and field:
            planning.toggle(field, name)

    def draw_graph(self, box: Box, planning: Planning) -> None:
        """A click chooses the nearest train."""
        fill(box, WELL)
        if not self.plan.services:
            return line(box, "No train has anything to earn", theme.DIM, align=0.5)
        plot = Box(box.x + _NAMES_PT, box.y + _HOURS_PT + 6, box.width - _NAMES_PT - 12, box.height - _HOURS_PT - 18)
        (first_s, last_s), (segments, owners, trains) = span_of(self.plan), self._workings
        scales = plot.width / (last_s - first_s), plot.height / max(self.plan.axis[-1][1], 1e-3)
        origin, scale, corner = (np.tile(pair, 2)[:, None] for pair in ((first_s, 0), scales, plot[:2]))
        places = (segments - origin) * scale + corner
        self._grid(box, plot, scales)
        imgui.set_cursor_screen_pos(box[:2])
        is_clicked, pointed = imgui.invisible_button("plan graph", (max(box.width, 1), max(box.height, 1))), -1
        if imgui.is_item_hovered():
            index, _, away_pt = nearest_segment(places, *imgui.get_mouse_pos())
            pointed = int(owners[index]) if away_pt < _REACH_PT else -1
        chosen = planning.chosen[1] if planning.chosen else None
        is_chosen = np.array([service.trains[slot] is chosen for service, slot in trains])[owners]
        colours = np.array([packed(tint(service)) for service, _ in trains], np.uint32)[owners]
        colours[is_chosen] = packed(theme.TEXT)
        add_segments(imgui.get_window_draw_list(), places, colours, np.where(is_chosen | (owners == pointed), 4, 1.6))
        if pointed >= 0:
            service, slot = trains[pointed]
            _tip(working_text(service.trains[slot]))
            if is_clicked:
                planning.choose(service.number, slot)
        return None

    def _grid(self, box: Box, plot: Box, scales: tuple[float, float]) -> None:
        (first_s, last_s), hour_pt = span_of(self.plan), 3600 * scales[0]
        for hour, time_s in enumerate(range(first_s, last_s, 3600)):
            x = plot.x + hour * hour_pt
            fill(Box(x, plot.y, 1, plot.height), _GRID, 0)
            if hour % (1 + int(_HOUR_LABEL_PT / max(hour_pt, 1))) == 0:
                line(Box(x - 20, box.y + 3, 40, _HOURS_PT), f"{time_s // 3600:02}", theme.DIM, 13, align=0.5)
        ends, named = {service.stops[end] for service in self.plan.services for end in (0, -1)}, list[float]()
        for name, at_km in sorted(self.plan.axis, key=lambda row: row[0] not in ends):
            y = plot.y + at_km * scales[1]
            if all(abs(y - other) > _ROW_PT for other in named):
                named.append(y)
                fill(Box(plot.x, y, plot.width, 1), _GRID, 0)
                line(
                    Box(box.x + 6, y - 8, _NAMES_PT - 12, 16),
                    name,
                    theme.TEXT if name in ends else theme.DIM,
                    13,
                    align=1,
                )

    def _marks(self, view: MapView, homes: tuple[str, ...]) -> list[Marks]:
        """Homes, the ends of services, and the rest, which are named only where they are far enough apart."""
        ends = {service.stops[end] for service in self.plan.services for end in (0, -1)}
        layers: tuple[list[Station], ...] = [], [], []
        for station in self._stations:
            layers[0 if station.name in homes else 1 if station.name in ends else 2].append(station)
        points_m = [np.array([station.position_m for station in layer]).reshape(-1, 2) for layer in layers]
        names = [[station.name for station in layer] for layer in layers]
        is_roomy = self._spacing_m * view.pt_per_m > _ROOMY_PT
        return [
            Marks(points_m[0], names[0], radius_pt=6, bold=True),
            Marks(points_m[1], names[1], radius_pt=3.5),
            Marks(points_m[2], names[2] * is_roomy, theme.TEXT, 3 if is_roomy else 0.8, theme.DIM),
        ]

    def _pointed(self, view: MapView) -> tuple[str, str]:
        """The order's field and a name. A station must be hit closely, so that the line beside it can be hit too."""
        mouse_m = view.to_world(*imgui.get_mouse_pos())
        station = min(self._stations, key=lambda station: math.dist(station.position_m, mouse_m))
        if math.dist(station.position_m, mouse_m) * view.pt_per_m < _DOT_PT:
            return "homes", station.name
        segments, owners = self._lines.segments(view.pt_per_m)
        index, _, away_m = nearest_segment(segments, *mouse_m)
        return ("closed", self.plan.lines[owners[index]].name) if away_m * view.pt_per_m < _REACH_PT else ("", "")


def working_text(train: Train) -> str:
    return dotted(title_of(train), f"fares {money_text(train.earnings)}")


def _tip(text: str) -> None:
    if imgui.begin_tooltip():
        imgui.text_unformatted(legible(text))
        imgui.end_tooltip()
