"""What the pages show of the present choices: the route's picture, its map with the chosen way, and the train.

All of it is read in the background. `update` asks for it before each frame.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from menu.choices import Choices
from menu.latest import Latest
from menu.listings import BUILT_IN
from menu.make_up import CarPreview, train_preview
from menu.pictures import Backdrop, own_backdrop, route_backdrop
from menu.route_map import RouteMap, route_map
from msts.path import TrainPath
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map import Lines, MapView, Marks, Stroke

_MANY_PLACES = 15
_TRACK = (0.47, 0.54, 0.62, 1.0)


class Way(NamedTuple):
    lines: Lines
    length_m: float


class Previews:
    def __init__(self, choices: Choices) -> None:
        self.picture: Backdrop | None = own_backdrop()
        """The last route's stays until the next has been read."""
        self.map: RouteMap | None = None
        self.way: Way | None = None
        self.cars: list[CarPreview] = []
        self._choices = choices
        self._picture, self._map = Latest(lambda *route: [route_backdrop(*route)]), Latest(route_map)
        self._way, self._train = Latest(_way), Latest(train_preview)
        self._views: dict[str, MapView] = {}
        self._fitted: dict[str, object] = {}

    @property
    def is_reading(self) -> bool:
        return any(each.is_busy for each in (self._picture, self._map, self._way, self._train))

    def update(self) -> None:
        choices, route, train = self._choices, self._choices.routes.chosen, self._choices.trains.chosen
        if route and route.group == BUILT_IN and route is choices.routes.rows[0]:
            self.picture = own_backdrop()
        elif route and (read := self._picture.get(Path(route.key), route.item)):
            self.picture = read[0]
        self.map = self._map.get(Path(route.key), route.item) if route else None
        ends = (choices.origin, choices.destination) if choices.start.places else ()
        self.way = self._way.get(self.map, choices.start.path, ends) if self.map else None
        wired = bool(route and route.item.electrified)
        self.cars = (self._train.get(choices.content, train.item, wired) if train and choices.content else None) or []

    @property
    def is_map_wide(self) -> bool:
        if not self.map or not len(points_m := self.map.track.points_m):
            return False
        east_m, north_m = np.ptp(points_m, axis=0)
        return bool(east_m > 1.3 * north_m)

    def view(self, name: str) -> MapView:
        return self._views.get(name) or self._views.setdefault(name, MapView())

    def draw_map(self, name: str, box: Box, *, shows_way: bool, is_small: bool = False) -> str:
        """Gives the name of a station that is clicked. A small map has no stations, and takes no input."""
        if not self.map:
            return ""
        way, names = self.way if shows_way else None, list(self.map.places)
        view = self.view(name)
        if self._fitted.get(name) is not (way or self.map):
            view.fit((way.lines if way else self.map.track).points_m)
            self._fitted[name] = way or self.map
        points_m = np.array(list(self.map.places.values())).reshape(-1, 2)
        stations = Marks(
            points_m[:0] if is_small else points_m, names, radius_pt=2.5 if len(names) > _MANY_PLACES else 4
        )
        strokes, marks = (
            [Stroke(self.map.track, _TRACK if shows_way else theme.ACCENT, 1.5 if shows_way else 2)],
            [stations],
        )
        if way:
            strokes.append(Stroke(way.lines, theme.ACCENT, 2 if is_small else 3.5))
            for end, label, colour in ((-1, "End", theme.DANGER), (0, "Start", theme.GOOD)):
                labels, radius_pt = (() if is_small else [label]), 3 if is_small else 6
                marks.insert(0, Marks(way.lines.points_m[[end]], labels, colour, radius_pt, colour, bold=True))
        picked = None if is_small else view.steer(name, box)
        view.draw(box, strokes, marks)
        return names[picked.item] if picked and isinstance(picked.layer, Marks) and picked.layer.labels == names else ""


def _way(drawn: RouteMap, path: TrainPath | None, ends: tuple[str, ...]) -> Way | None:
    points_m: F64 = np.array([drawn.places[name] for name in ends if name in drawn.places])
    if path:
        points_m = np.array([node.position_m[::2] for node in path.main_line()])
    if not len(points_m):
        return None
    points_m = drawn.way(points_m)
    return Way(Lines([points_m]), float(np.hypot(*np.diff(points_m, axis=0).T).sum()))
