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

_PLAIN, _SETTLED, _OFFBOARD = (29, 38, 46), (38, 52, 58), (66, 38, 44)
_TRACK, _RIVAL, _LABEL, _OWN = (104, 116, 132), (98, 108, 126), (84, 98, 114), (255, 236, 160)
_CITY_RADIUS, _VALUE_RADIUS = 0.235, 0.19
_ALONG = np.linspace(0, 1, 17)[:, None]


def _towards(angle_deg: float) -> F64:
    return np.array([math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))])


_SIDES = np.array([_towards(-90 - 60 * side) for side in range(6)]) * math.sqrt(3) / 2
_CORNERS = np.array([_towards(60 * corner) for corner in range(6)])


def draw_board(title: str, board: Board, plan: Plan, paths: Sequence[Sequence[tuple[str, int]]]) -> Chart:
    """`paths` are those of each of the plan's runs."""
    tiles = {tile.id: _Tile(tile) for tile in board.hexes}
    corners = [tile.centre + _CORNERS for tile in tiles.values()] or [_CORNERS]
    chart = Chart(
        title, np.vstack(corners), map_px=int(np.clip(np.ptp(np.vstack(corners), axis=0).max() * 64, 900, 2400))
    )
    colours = {run.train: COLOURS[index % len(COLOURS)] for index, run in enumerate(plan.runs)}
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
        tile.draw_labels(chart)
    _write_legend(chart, board, plan, colours)
    return chart


def _write_legend(chart: Chart, board: Board, plan: Plan, colours: dict[int, Colour]) -> None:
    chart.legend(summary(board, plan), size_px=17)
    for run in plan.runs:
        chart.legend("", size_px=8)
        chart.legend(f"Train {train_name(board.trains[run.train])} earns {run.revenue:,}", colours[run.train], 18)
        chart.legend(" - ".join(stop_names(board, run)), DIM)
    chart.legend("")
    chart.legend(f"Yellow tokens are {board.company}'s, grey ones are rivals', and white places are free.", _TRACK, 13)
    chart.legend("Red hexes are off the board. Small dots are towns.", _TRACK, 13)


class _Tile:
    def __init__(self, tile: Hex) -> None:
        self.hex = tile
        self.centre = np.array([1.5 * tile.at[0], -math.sqrt(3) * (tile.at[1] + tile.at[0] / 2)])
        self._places = self._place_stops()
        self._taken = [point for path in tile.paths for point in self.curve(path) - self.centre]
        for stop in tile.stops:
            self._taken += [slot + 0.2 * corner for slot in self._slots(stop) for corner in _CORNERS]

    def curve(self, path: Track) -> F64:
        """It meets each side square on."""
        start, end = (self._places[each] if isinstance(each, str) else _SIDES[each] for each in (path.a, path.b))
        reach = 0.42 * math.dist(start, end)
        near_start, near_end = (
            point * (1 - reach * isinstance(each, int)) for point, each in ((start, path.a), (end, path.b))
        )
        t, u = _ALONG, 1 - _ALONG
        return self.centre + u**3 * start + 3 * u * u * t * near_start + 3 * u * t * t * near_end + t**3 * end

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
        for stop in self.hex.stops:
            if stop.revenue and stop.kind != "junction":
                value = f"{stop.revenue}/{stop.diesel_revenue}" if stop.diesel_revenue else str(stop.revenue)
                chart.text(self._clear_place(self._places[stop.id]), value, TEXT, 0.25 * chart.scale)
        names = [stop.name for stop in self.hex.stops if stop.name]
        if self.hex.stops and any(stop.kind != "junction" for stop in self.hex.stops):
            label = names[0] if len(names) == 1 else self.hex.id
            chart.text(self._clear_place(np.array([0, 0.7])), label[:14], DIM, 0.17 * chart.scale)

    def _place_stops(self) -> dict[str, F64]:
        """A lone stop is central, unless plain track is in its way. Others lean towards their own track."""
        places: dict[str, F64] = {}
        plain = any(isinstance(path.a, int) and isinstance(path.b, int) for path in self.hex.paths)
        for stop in self.hex.stops:
            ends = [end for path in self.hex.paths if stop.id in (path.a, path.b) for end in (path.a, path.b)]
            sides = _SIDES[[end for end in ends if isinstance(end, int)]]
            if len(self.hex.stops) == 1 and not plain:
                places[stop.id] = np.zeros(2)
                continue
            options = [0.48 * _towards(angle) for angle in range(0, 360, 30)]
            clear = [at for at in options if all(math.dist(at, other) > 0.65 for other in places.values())] or options
            places[stop.id] = min(clear, key=lambda at: round(float(np.linalg.norm(sides - at, axis=1).sum()), 6))
        return places

    def _slots(self, stop: Stop) -> list[F64]:
        count = max(stop.slots, len(stop.tokens), 1) if stop.kind == "city" else 1
        spread = min(_CITY_RADIUS / math.sin(math.pi / count), 0.5) if count > 1 else 0
        first_deg = 90 + 180 / count * (count % 2 == 0)
        return [self._places[stop.id] + spread * _towards(first_deg + 360 * index / count) for index in range(count)]

    def _clear_place(self, near: F64) -> F64:
        """For a label, away from track, stops and other labels."""
        options = [0.69 * _towards(angle) for angle in range(0, 360, 60)]
        options += [radius * _towards(angle) for radius in (0.64, 0.45) for angle in range(30, 360, 60)]
        taken = np.array(self._taken)

        def merit(at: F64) -> float:
            return min(float(np.linalg.norm(taken - at, axis=1).min()), 0.32) - 0.1 * math.dist(at, near)

        best = max(options, key=merit)
        self._taken += [best + np.array([across, 0]) for across in (-_VALUE_RADIUS, 0, _VALUE_RADIUS)]
        return self.centre + best
