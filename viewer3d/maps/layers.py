"""The track and the lineside at a scale, as dashes and marks. Detail comes in as the map is zoomed.

They are gathered for a window somewhat larger than the view, and kept until the view leaves it, the scale changes by a
step, or the railway has news.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I64
from msts.signal_config import DISTANCE, Aspect
from simulator.snapshot import Snapshot
from simulator.tower.views import TowerState, TrainState
from viewer3d.maps import colours
from viewer3d.maps.atlas import LEG_M, Atlas, Thing
from viewer3d.maps.rails import Points, columns, ends, signs
from viewer3d.ui import theme
from viewer3d.ui.map import MapView, Marks, Stroke
from viewer3d.ui.map_lines import Dashes, Window, crossing
from viewer3d.ui.theme import Colour, packed

PLATFORMS_FROM, SIGNALS_FROM, CLOSE_FROM, POINTS_FROM, SIDINGS_FROM, NUMBERS_FROM = (
    2**power for power in (-4.75, -3.75, -1.75, -0.75, 0.25, 0.75)
)
"""The points to the metre at which each comes in. They lie half way between two steps of the scale."""
_STEPS_PER_DOUBLING = 2
_FURTHEST_PT_PER_M = 2e-4
_MARGIN_PT = 160.0
_CHORD_PT, _SHORTEST_CHORD_M = 7.0, 12.0
_MOST_LAMPS = 400
_NUMBERS_AT = 0.5, 0.35, 0.65
_BALLAST_M, _LIFE_SIZE_FROM = 4.2, 0.8
_POST_PT, _ASIDE_M, _MOST_ASIDE_PT = 9.0, 2.0, 12.0
"""A lamp lies ahead of its signal's foot, and to the right by less than half the way to the next track."""
_LAMP_COLOURS = np.array([packed(colours.LAMPS[colours.aspect_name(each)]) for each in Aspect], np.uint32)
_NOTHING = Dashes.joined(())


class _Sheet(NamedTuple):
    """What does not depend on the railway's state."""

    step: int
    window: Window
    under: Dashes
    track: Dashes

    def covers(self, step: int, window: Window) -> bool:
        (west, south, east, north), own = window, self.window
        return step == self.step and west >= own[0] and south >= own[1] and east <= own[2] and north <= own[3]


class Layers:
    def __init__(self, atlas: Atlas, grid_m: Callable[[float], float]) -> None:
        """`grid_m` gives the grid's spacing at a scale."""
        self._atlas, self._grid_m, plan = atlas, grid_m, atlas.plan
        self._sheet: _Sheet | None = None
        self._drawn: tuple[tuple[Thing, ...], Dashes, list[Marks]] | None = None
        self._distants = [
            (index, head, {each.draw_state: aspect for aspect, each in sorted(plan.type_of(head).aspects.items())})
            for index, number in enumerate(atlas.signals)
            if not plan.signals[number].stops
            for head in plan.signals[number].heads[DISTANCE][:1]
        ]
        self._platform_numbers = _platform_numbers(atlas)
        atlas.rails.lines.thin_ahead(_FURTHEST_PT_PER_M)
        atlas.roads.thin_ahead(PLATFORMS_FROM)
        self._signal_index = {number: index for index, number in enumerate(atlas.signals)}
        self.aspects = np.zeros(len(atlas.signals), np.int64)
        """In the order of the atlas's signals."""
        self._reserved_m, self.points = np.empty((2, 0)), atlas.layout.junctions.default_exit
        self.are_new = False
        """The last call of `drawn` had to gather them again."""

    def lamp_offsets(self, pt_per_m: float) -> Points:
        """In points, from each signal's place."""
        return self._atlas.signal_facing * (_POST_PT + _foot_pt(pt_per_m) if pt_per_m >= CLOSE_FROM else -4.5j)

    def hear(self, state: TowerState, trains: Iterable[TrainState], snapshot: Snapshot) -> None:
        aspects, draw_states = [0] * len(self.aspects), snapshot.signals.draw_states.tolist()
        for signal, aspect in state.aspects.items():
            aspects[self._signal_index[signal]] = aspect
        for index, head, by_draw_state in self._distants:  # At its most restrictive it still lets a train by.
            aspects[index] = max(by_draw_state.get(draw_states[head], 0), Aspect.APPROACH_1)
        held = [span for train in trains for span in train.reserved]
        held += [span for route in state.routes for span in route.track]
        self.aspects = np.array(aspects, np.int64).clip(Aspect.STOP, Aspect.CLEAR_2)
        self._reserved_m, self.points, self._drawn = self._atlas.rails.runs(held), snapshot.points, None

    def drawn(self, view: MapView, lit: tuple[Thing, ...]) -> tuple[Dashes, list[Marks]]:
        step = round(_STEPS_PER_DOUBLING * math.log2(view.pt_per_m))
        scale = 2 ** (step / _STEPS_PER_DOUBLING)
        if not (self._sheet and self._sheet.covers(step, view.window(12))):
            self._sheet, self._drawn = self._new_sheet(step, scale, view.window(_MARGIN_PT)), None
        self.are_new = not self._drawn or self._drawn[0] != lit
        if not self._drawn or self.are_new:
            self._drawn = lit, self._dashes(self._sheet, scale, lit), self._marks(self._sheet.window, scale)
        return self._drawn[1:]

    def _new_sheet(self, step: int, scale: float, window: Window) -> _Sheet:
        atlas, width_pt = self._atlas, _track_width_pt(scale)
        under = [_grid(window, self._grid_m(scale))]
        track = [Stroke(atlas.rails.lines, colours.TRACK, width_pt).dashes(window, scale)]
        if scale >= PLATFORMS_FROM:
            under.append(Stroke(atlas.roads, colours.ROAD, max(1.6, 4.5 * scale)).dashes(window, scale))
            if scale >= POINTS_FROM:
                under.append(Dashes.of(track[0].ends_m, packed(colours.BALLAST), _BALLAST_M * scale))
            under.append(self._platforms(window, scale))
            track.append(self._along(atlas.tunnels_m, window, scale, colours.TUNNEL, width_pt + 0.5))
        if scale >= POINTS_FROM:
            seen = _within(atlas.buffer_points, window)
            across = atlas.buffer_facing[seen] * 1j * (2 + width_pt)
            track.append(signs(atlas.buffer_points[seen], -across, across, packed(colours.TRACK), width_pt + 0.5))
        if scale >= CLOSE_FROM:
            seen = _within(atlas.signal_points, window)
            at, foot, post = atlas.signal_points[seen], atlas.signal_facing[seen] * _foot_pt(scale), packed(colours.SET)
            across = atlas.signal_facing[seen] * 3.5j
            track += [
                signs(at, foot + across, foot - across, post, 1.2),
                signs(at, foot, self.lamp_offsets(scale)[seen], post, 1.2),
            ]
        return _Sheet(step, window, Dashes.joined(under), Dashes.joined(track))

    def _platforms(self, window: Window, scale: float) -> Dashes:
        """From afar they are larger than life, so that they show."""
        atlas, size = self._atlas, max(_LIFE_SIZE_FROM / scale, 1.0)
        seen = atlas.rails.in_view(atlas.platforms.runs_m, window)
        segments, own = atlas.rails.trace_beside(
            atlas.platforms.runs_m[:, seen], _chord_m(scale), size * atlas.platform_aside_m[seen]
        )
        return Dashes.of(segments, packed(colours.PLATFORM), size * scale * atlas.platform_width_m[seen][own])

    def _dashes(self, sheet: _Sheet, scale: float, lit: tuple[Thing, ...]) -> Dashes:
        atlas, window, width_pt, parts = self._atlas, sheet.window, _track_width_pt(scale), [sheet.under]
        for thing in lit if scale >= PLATFORMS_FROM else ():
            parts.append(self._along(atlas.runs_of(thing), window, scale, colours.CHOSEN_TRACK, _band_pt(scale)))
        parts.append(sheet.track)
        if scale >= POINTS_FROM:
            seen = _within(atlas.junction_points, window)
            exits, lie = atlas.exits[seen].T, self.points[seen]
            for ways, colour in (
                (np.where(lie, exits[0], exits[1]), colours.NOT_SET),
                (np.where(lie, exits[1], exits[0]), colours.SET),
            ):
                runs_m = atlas.rails.chainage_m(ways[ways >= 0], [[0.0], [LEG_M]])
                parts.append(self._along(runs_m, window, scale, colour, width_pt + 0.4))
        return Dashes.joined([*parts, self._along(self._reserved_m, window, scale, colours.RESERVED, width_pt + 0.8)])

    def _marks(self, window: Window, scale: float) -> list[Marks]:
        atlas, is_close, is_near = self._atlas, scale >= CLOSE_FROM, scale >= PLATFORMS_FROM
        stations = Marks(
            columns(atlas.station_points), atlas.station_names, radius_pt=3, bold=is_near, label_pt=14 + 2 * is_near
        )
        marks = [stations._replace(radius_pt=0, gap_pt=46, label_pt=19) if is_close else stations]
        if scale >= SIGNALS_FROM:
            seen = _within(atlas.signal_points, window)
            labels = [atlas.signal_labels[index] for index in seen.tolist()] if scale >= NUMBERS_FROM else ()
            lamps = Marks(
                columns(atlas.signal_points[seen]),
                labels,
                _LAMP_COLOURS[self.aspects[seen]],
                min(2.6 + 0.8 * scale, 5) if is_close else 2.2,
                theme.DIM,
            )
            marks.append(
                lamps._replace(label_pt=12, nudge_pt=columns(self.lamp_offsets(scale)[seen].conj()), most=_MOST_LAMPS)
            )
        if scale >= SIDINGS_FROM:
            marks.append(self._platform_numbers)
            sidings = Marks(columns(atlas.sidings.middles), atlas.sidings.names, label_colour=colours.SIDING_NAME)
            marks.append(sidings._replace(radius_pt=1.6, colour=colours.SIDING_NAME, label_pt=13))
        return marks

    def _along(self, runs_m: F64, window: Window, scale: float, colour: Colour, width_pt: float) -> Dashes:
        rails = self._atlas.rails
        if runs_m.size and (runs_m := runs_m[:, rails.in_view(runs_m, window)]).size:
            segments = rails.trace(runs_m, _chord_m(scale))[0]
            return Dashes.of(segments.take(crossing(segments, window), axis=1), packed(colour), width_pt)
        return _NOTHING


def _platform_numbers(atlas: Atlas) -> Marks:
    """Written on the platforms, without the station's name. Neighbours are staggered, so that each has room."""
    platforms, shares = atlas.platforms, np.zeros(len(atlas.platform_labels))
    for station in atlas.stations:
        shares[station.platforms] = np.resize(_NUMBERS_AT, len(station.platforms))
    on_track = atlas.rails.at(platforms.runs_m.min(axis=0) + shares * platforms.length_m)
    points = on_track - 1j * atlas.platform_aside_m * atlas.rails.along(platforms.runs_m)
    labels = [each.strip() for each in map(str.removeprefix, atlas.platform_labels, platforms.names)]
    plate = (*colours.PLATFORM[:3], 0.5)
    return Marks(columns(points), labels, radius_pt=0, bold=True, label_pt=13, plate=plate, gap_pt=-math.inf)


def _within(points: Points, window: Window) -> I64:
    return crossing(ends(points, points), window)


def _grid(window: Window, step_m: float) -> Dashes:
    west, south, east, north = window
    xs, ys = (
        step_m * np.arange(math.ceil(low / step_m), high / step_m) for low, high in ((west, east), (south, north))
    )
    starts, stops = np.append(xs + 1j * south, west + 1j * ys), np.append(xs + 1j * north, east + 1j * ys)
    return Dashes.of(ends(starts, stops), packed(colours.GRID), 1.0)


def _chord_m(scale: float) -> float:
    return max(_CHORD_PT / scale, _SHORTEST_CHORD_M)


def _track_width_pt(scale: float) -> float:
    return float(np.interp(math.log10(scale), (-2, -0.6, 0.2, 1.3), (2.4, 1.4, 2.0, 7.0)))


def _foot_pt(scale: float) -> complex:
    return -1j * min(_ASIDE_M * scale, _MOST_ASIDE_PT)


def _band_pt(scale: float) -> float:
    return max(7.0, _BALLAST_M * scale)
