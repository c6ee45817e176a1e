"""Finds what is at a point of the map, among the things that are drawn at its scale."""

from collections.abc import Iterator

import numpy as np

from viewer3d.maps import layers, trains
from viewer3d.maps.atlas import Atlas, Kind, Thing
from viewer3d.maps.rails import Points, ends
from viewer3d.maps.traffic import Traffic
from viewer3d.ui.map_lines import crossing, nearest_segment

_REACH_PT = 9.0
_BERTH_CHORD_M = 40.0

_Found = Iterator[tuple[float, Thing]]
"""Each with how far off it is, in metres."""


class Picker:
    def __init__(self, atlas: Atlas, drawn: layers.Layers) -> None:
        self._atlas, self._layers = atlas, drawn
        beside = atlas.rails.trace_beside(atlas.platforms.runs_m, _BERTH_CHORD_M, atlas.platform_aside_m)
        self._berths = [
            (Kind.PLATFORM, layers.PLATFORMS_FROM, *atlas.rails.trace(atlas.platforms.runs_m, _BERTH_CHORD_M)),
            (Kind.PLATFORM, layers.CLOSE_FROM, *beside),
            (Kind.SIDING, layers.CLOSE_FROM, *atlas.rails.trace(atlas.sidings.runs_m, _BERTH_CHORD_M)),
        ]

    def pick(self, point: complex, pt_per_m: float, traffic: Traffic) -> Thing | None:
        """Of trains, lamps, dots and points, the nearest within reach; or else a platform or siding."""
        for found in (self._signs(point, pt_per_m, traffic), self._track(point, pt_per_m)):
            away_m, thing = min(found, default=(np.inf, None))
            if away_m * pt_per_m <= _REACH_PT:
                return thing
        return None

    def _signs(self, point: complex, pt_per_m: float, traffic: Traffic) -> _Found:
        atlas, half_width_m = self._atlas, trains.width_pt(pt_per_m) / 2 / pt_per_m
        if (is_near := np.abs(traffic.fronts - point) < traffic.length_m + _REACH_PT / pt_per_m + half_width_m).any():
            fronts, rears, owners = traffic.cars(is_near)
            index, _, away_m = nearest_segment(ends(fronts, rears), point.real, point.imag)
            yield away_m - half_width_m, Thing(Kind.TRAIN, traffic.trains[owners[index]].train)
        if pt_per_m < layers.CLOSE_FROM:
            yield from _nearest(Kind.STATION, atlas.station_points, point)
        if pt_per_m >= layers.SIGNALS_FROM:
            lamps = atlas.signal_points + self._layers.lamp_offsets(pt_per_m) / pt_per_m
            for away_m, (kind, index) in _nearest(Kind.SIGNAL, lamps, point):
                yield away_m, Thing(kind, atlas.signals[index])
        if pt_per_m >= layers.POINTS_FROM:
            yield from _nearest(Kind.POINTS, atlas.junction_points, point)

    def _track(self, point: complex, pt_per_m: float) -> _Found:
        x, y, reach_m = point.real, point.imag, _REACH_PT / pt_per_m
        for kind, from_scale, segments, owners in self._berths:
            if pt_per_m >= from_scale and len(
                near := crossing(segments, (x - reach_m, y - reach_m, x + reach_m, y + reach_m))
            ):
                index, _, away_m = nearest_segment(segments[:, near], x, y)
                yield away_m, Thing(kind, int(owners[near[index]]))


def _nearest(kind: Kind, points: Points, point: complex) -> _Found:
    if len(away_m := np.abs(points - point)):
        yield float(away_m.min()), Thing(kind, int(away_m.argmin()))
