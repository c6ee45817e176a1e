"""An 18xx board as a picture: its hexes, curved track, stops with their tokens and values, and each run in a colour.

Hexes have a flat top, and their corners are 1 from the centre. Side 0 is at the bottom, and the rest follow clockwise.
"""

import math
from collections.abc import Sequence

import numpy as np

from common.arrays import F64
from run.chart import BACKGROUND, COLOURS, DIM, TEXT, Chart, Colour
from simulator.planner.boards.board import NEUTRAL, Board, Hex, Stop, Track
from simulator.planner.boards.wording import stop_names, summary, train_name
from simulator.planner.core.company import Plan

_EMPTY, _PLAIN, _SETTLED, _OFFBOARD = (20, 25, 33), (31, 41, 50), (38, 56, 60), (70, 39, 46)
_TRACK, _RIVAL, _OWN = (112, 124, 140), (98, 108, 126), (255, 236, 160)
_CITY_RADIUS = 0.235
_ALONG = np.linspace(0, 1, 17)[:, None]


def _towards(angle_deg: float) -> F64:
    return np.array([math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))])


def _centre(at: tuple[int, int]) -> F64:
    return np.array([1.5 * at[0], -math.sqrt(3) * (at[1] + at[0] / 2)])


_STEPS = (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)
_SIDES = np.array([_towards(-90 - 60 * side) for side in range(6)]) * math.sqrt(3) / 2
_CORNERS = np.array([_towards(60 * corner) for corner in range(6)])
_STOP_PLACES = np.array([0.48 * _towards(angle) for angle in range(0, 360, 30)])
_LABEL_PLACES = np.array(
    [radius * _towards(angle) for radius in (0.45, 0.58, 0.7, 0.85, 1.05) for angle in range(0, 360, 15)]
)


def draw_board(title: str, board: Board, plan: Plan, paths: Sequence[Sequence[tuple[str, int]]]) -> Chart:
    """`paths` are those of each of the plan's runs."""
    tiles = {tile.id: _Tile(tile) for tile in board.hexes}
    points = np.vstack([tile.centre + _CORNERS for tile in tiles.values()] or [_CORNERS])
    extent = np.ptp(points, axis=0)
    chart = Chart(title, points, map_px=int(np.clip(64 * extent.max(), 900, 2400)))
    colours = {run.train: COLOURS[index % len(COLOURS)] for index, run in enumerate(plan.runs)}
    empty = {(x + dx, y + dy) for x, y in (tile.at for tile in board.hexes) for dx, dy in _STEPS}
    for at in sorted(empty):
        if (np.abs(_centre(at) - points.min(axis=0) - extent / 2) < extent / 2 - 0.5).all():
            chart.area(_centre(at) + 0.98 * _CORNERS, _EMPTY)
    for tile in tiles.values():
        tile.draw_ground(chart)
    for tile in tiles.values():
        for path in tile.hex.paths:
            chart.line(tile.curve(path), _TRACK, 0.07 * chart.scale)
    for run, steps in zip(plan.runs, paths, strict=True):
        curves = [tiles[name].curve(tiles[name].hex.paths[index]) for name, index in steps]
        for curve in curves:
            chart.line(curve[1:-1], BACKGROUND, 0.22 * chart.scale)
        for curve in curves:
            chart.line(curve, colours[run.train], 0.15 * chart.scale)
    for tile in tiles.values():
        for stop in tile.hex.stops:
            visitors = [colours[run.train] for run in plan.runs if stop.id in run.stops]
            tile.draw_stop(chart, stop, board.company, visitors)
    for tile in tiles.values():
        tile.draw_labels(chart)
    _write_legend(chart, board, plan, colours)
    return chart


def _write_legend(chart: Chart, board: Board, plan: Plan, colours: dict[int, Colour]) -> None:
    chart.legend(summary(board, plan), size_px=17)
    for run in plan.runs:
        chart.legend("", size_px=8)
        chart.legend(f"Train {train_name(board.trains[run.train])} earns {run.revenue:,}", colours[run.train], 18)
        chart.legend(" - ".join(stop_names(board, run.stops)), DIM)
    chart.legend("")
    for bonus in board.bonuses[:6]:
        chart.legend(
            f"A run earns {bonus.revenue:,} more with {' and '.join(stop_names(board, bonus.stops))}.", _TRACK, 13
        )
    chart.legend(f"Yellow tokens are {board.company}'s, grey ones are rivals', and white places are free.", _TRACK, 13)
    chart.legend("Red hexes are off the board. Small dots are towns. A second value is for diesels.", _TRACK, 13)


class _Tile:
    def __init__(self, tile: Hex) -> None:
        self.hex = tile
        self.centre = _centre(tile.at)
        self._places = self._place_stops()
        self._taken = [point for path in tile.paths for point in self._points_along(path)]
        sides = {end for path in tile.paths for end in (path.a, path.b) if isinstance(end, int)}
        self._taken += [_SIDES[side] * beyond for side in sides for beyond in (1.15, 1.3, 1.45, 1.6)]
        for stop in tile.stops:
            self._taken += [slot + 0.27 * corner for slot in self._slots(stop) for corner in (*_CORNERS, *_SIDES, 0)]

    def curve(self, path: Track) -> F64:
        """It meets each side square on."""
        start, end = (self._places[each] if isinstance(each, str) else _SIDES[each] for each in (path.a, path.b))
        reach = 0.42 * math.dist(start, end)
        near_start, near_end = (
            point * (1 - reach * isinstance(each, int)) for point, each in ((start, path.a), (end, path.b))
        )
        (x, y), (end_x, end_y) = start, end
        t = _ALONG if abs(x * end_y - y * end_x) > 1e-9 else _ALONG[[0, 2, -3, -1]]  # Straight lines come out cleaner.
        u = 1 - t
        return self.centre + u**3 * start + 3 * u * u * t * near_start + 3 * u * t * t * near_end + t**3 * end

    def _points_along(self, path: Track) -> F64:
        curve: F64 = self.curve(path) - self.centre
        return curve if len(curve) == len(_ALONG) else curve[0] + _ALONG * (curve[-1] - curve[0])

    def draw_ground(self, chart: Chart) -> None:
        kinds = {stop.kind for stop in self.hex.stops}
        colour = _OFFBOARD if "offboard" in kinds else _SETTLED if "city" in kinds else _PLAIN
        chart.area(self.centre + 0.98 * _CORNERS, colour)

    def draw_stop(self, chart: Chart, stop: Stop, company: str, visitors: Sequence[Colour]) -> None:
        slots = [self.centre + slot for slot in self._slots(stop)]
        radius = {"city": _CITY_RADIUS if stop.slots else 0.16, "town": 0.12, "offboard": 0.16, "junction": 0}[
            stop.kind
        ]
        for ring, colour in reversed(list(enumerate(visitors[:4], 1))):
            for slot in slots:
                chart.disc(slot, colour, (radius + 0.02 + 0.05 * ring) * chart.scale)
        for index, slot in enumerate(slots if radius else ()):
            token = stop.tokens[index] if index < len(stop.tokens) else ""
            colour = _OWN if token == company else _RIVAL if token not in ("", NEUTRAL) else TEXT
            chart.disc(slot, BACKGROUND, (radius + 0.025) * chart.scale)
            chart.disc(slot, colour, radius * chart.scale)
            letters = "N" if token == NEUTRAL else token[:4]
            size_px = chart.scale * (0.2 if len(letters) < 3 else 0.56 / len(letters))
            chart.text(slot, letters, TEXT if colour == _RIVAL else BACKGROUND, size_px)

    def draw_labels(self, chart: Chart) -> None:
        paying = [stop for stop in self.hex.stops if stop.kind != "junction"]
        for stop in paying:
            value = f"{stop.revenue}/{stop.diesel_revenue}" if stop.diesel_revenue else str(stop.revenue)
            self._label(chart, self._places[stop.id], value, TEXT, 0.25)
        if paying:
            name = paying[0].name if len(paying) == 1 else ""
            self._label(chart, np.array([0, 0.7]), (name or self.hex.id)[:14], DIM, 0.18)

    def _label(self, chart: Chart, near: F64, text: str, colour: Colour, size: float) -> None:
        """Away from track, stops and other labels."""
        span = np.linspace(-1, 1, 5)[:, None] * (0.27 * size * max(len(text) - 1, 0), 0)
        room = np.linalg.norm((_LABEL_PLACES[:, None] + span)[:, :, None] - np.array(self._taken), axis=3).min(
            axis=(1, 2)
        )
        best = _LABEL_PLACES[
            np.argmax(np.minimum(room, size + 0.03) - 0.12 * np.linalg.norm(_LABEL_PLACES - near, axis=1))
        ]
        self._taken += [best + along + (0, 0.3 * size * up) for along in span for up in (-1, 1)]
        chart.text(self.centre + best, text, colour, size * chart.scale)

    def _place_stops(self) -> dict[str, F64]:
        """A lone stop is central. Others lean towards their own track, and keep clear of the rest."""
        places: dict[str, F64] = {}
        plain = [path for path in self.hex.paths if isinstance(path.a, int) and isinstance(path.b, int)]
        others = [point for path in plain for point in self._points_along(path)]
        if len(self.hex.stops) == 1 and not plain:
            return {self.hex.stops[0].id: np.zeros(2)}
        for stop in self.hex.stops:
            ends = [end for path in self.hex.paths if stop.id in (path.a, path.b) for end in (path.a, path.b)]
            sides = _SIDES[[end for end in ends if isinstance(end, int)]]
            room = np.linalg.norm(_STOP_PLACES[:, None] - np.reshape(others, (-1, 2)), axis=2).min(axis=1, initial=0.4)
            way = np.linalg.norm(_STOP_PLACES[:, None] - sides, axis=2).sum(axis=1)
            places[stop.id] = _STOP_PLACES[np.argmax(np.round(10 * room - way, 6))]
            others += list(places[stop.id] + 0.25 * _CORNERS)
        return places

    def _slots(self, stop: Stop) -> list[F64]:
        count = max(stop.slots, len(stop.tokens), 1) if stop.kind == "city" else 1
        spread = min(_CITY_RADIUS / math.sin(math.pi / count), 0.5) if count > 1 else 0
        first_deg = 90 + 180 / count * (count % 2 == 0)
        return [self._places[stop.id] + spread * _towards(first_deg + 360 * index / count) for index in range(count)]
