"""What is on the map and never changes: stations, platforms, sidings, signals, points, buffer stops and roads."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I64
from msts.names import plain
from msts.signal_config import DISTANCE
from simulator.activity.places import Berth, Places
from simulator.scenario import Scenario
from simulator.track.graph import NONE
from simulator.track.layout import Layout
from viewer3d.flat.platform_side import room_beside_m
from viewer3d.maps.rails import Points, Rails
from viewer3d.ui.map_lines import Lines

LEG_M = 32.0
"""How much of each exit of a set of points shows how they lie."""
_EDGE_M, _PLATFORM_WIDTHS_M = 1.7, (1.2, 6.0)
"""From the middle of the track to a platform's edge; and the least and most that it is wide."""
_ONE_STATION_M = 2500.0
"""Platforms of one name that are further apart than this are of two stations."""


class Kind(StrEnum):
    TRAIN = "Train"
    STATION = "Station"
    PLATFORM = "Platform"
    SIDING = "Siding"
    SIGNAL = "Signal"
    POINTS = "Points"


class Thing(NamedTuple):
    kind: Kind
    number: int
    """A train's working, a signal's or junction's own number, or the index in its list here."""


class Berths(NamedTuple):
    names: list[str]
    runs_m: F64
    middles: Points
    length_m: F64


class Station(NamedTuple):
    name: str
    platforms: list[int]


class Atlas:
    def __init__(self, scenario: Scenario, places: Places, roads: Layout | None) -> None:
        self.layout, self.plan = layout, plan = scenario.layout, scenario.signals
        self.rails = rails = Rails(layout)
        self.roads = Rails(roads).lines if roads and len(roads.sections.length_m) else Lines([])
        berths = [each for each in dict.fromkeys(places.berths.values()) if layout.graph.length_m[each.ends[0].way]]
        self.platforms = self._berths([each for each in berths if each.is_platform])
        self.sidings = self._berths([each for each in berths if not each.is_platform])
        self.platform_labels = [each.label for each in berths if each.is_platform]
        self.platform_aside_m, self.platform_width_m = self._beside(self.platforms)
        """The middle of each is that far to the right of its run."""
        self.stations = _stations(self.platforms)
        self.station_names = [station.name for station in self.stations]
        self.station_points: Points = np.array([self._middle(each) for each in self.stations], complex)

        self.signals = [n for n, each in enumerate(plan.signals) if each.stops or DISTANCE in each.heads]
        """Those that show a driver an aspect. The arrays here are in this order."""
        shown = [plan.signals[number] for number in self.signals]
        self.signal_points, self.signal_facing = rails.facing([s.way for s in shown], [s.offset_m for s in shown])
        self.signal_labels = [each.name.removeprefix("signal ") for each in shown]

        self.junction_points: Points = layout.junctions.position_m[:, 0] + 1j * layout.junctions.position_m[:, 2]
        self.exits = self._exits()
        """(junctions, 2): the way that leaves each by exit 0 and by exit 1."""
        self.buffer_points: Points = layout.ends.position_m[:, 0] + 1j * layout.ends.position_m[:, 2]
        self.buffer_facing: Points = 1j * np.exp(-1j * layout.ends.heading_r)
        bored, sections = layout.sections.tunnel, layout.sections
        from_m = sections.offset_m[bored]
        self.tunnels_m = rails.chainage_m(2 * sections.node[bored], [from_m, from_m + sections.length_m[bored]])

    def point_of(self, thing: Thing) -> complex:
        """Not for a train."""
        if thing.kind == Kind.SIGNAL:
            return complex(self.signal_points[self.signals.index(thing.number)])
        points = {
            Kind.STATION: self.station_points,
            Kind.PLATFORM: self.platforms.middles,
            Kind.SIDING: self.sidings.middles,
            Kind.POINTS: self.junction_points,
        }
        return complex(points[thing.kind][thing.number])

    def runs_of(self, thing: Thing) -> F64:
        """The track that it takes up, if any."""
        if thing.kind == Kind.STATION:
            return self.platforms.runs_m[:, self.stations[thing.number].platforms]
        berths = {Kind.PLATFORM: self.platforms, Kind.SIDING: self.sidings}.get(thing.kind)
        return berths.runs_m[:, [thing.number]] if berths else np.empty((2, 0))

    def near_station(self, point: complex) -> str:
        """The name of the nearest, if there is any."""
        return self.station_names[int(np.abs(self.station_points - point).argmin())] if self.stations else ""

    def _berths(self, berths: list[Berth]) -> Berths:
        """One whose ends are on two nodes is shown by its first end."""
        ends = (berth.ends for berth in berths)
        runs_m = self.rails.runs((a.way, a.offset_m, b.offset_m if b.way == a.way else a.offset_m) for a, b in ends)
        middles = self.rails.at(runs_m.mean(axis=0))
        return Berths([each.name for each in berths], runs_m, middles, np.ptp(runs_m, axis=0))

    def _beside(self, platforms: Berths) -> tuple[F64, F64]:
        track_m, facing = self.rails.segments(), self.rails.along(platforms.runs_m)
        room_m = np.array([room_beside_m(track_m, *each) for each in zip(platforms.middles, facing, strict=True)])
        width_m = np.clip(np.abs(room_m) - 2 * _EDGE_M, *_PLATFORM_WIDTHS_M)
        return np.sign(room_m) * (_EDGE_M + width_m / 2), width_m

    def _middle(self, station: Station) -> complex:
        """Of the platform that is most in the middle, so that the station's dot lies on the track."""
        middles = self.platforms.middles[station.platforms]
        return complex(middles[np.abs(middles - middles.mean()).argmin()])

    def _exits(self) -> I64:
        graph, exits = self.layout.graph, np.full((len(self.junction_points), 2), NONE, np.int64)
        facing = np.flatnonzero((graph.junction != NONE) & (graph.trailing_exit == NONE))
        exits[graph.junction[facing]] = graph.onward[facing]
        return exits


def _stations(platforms: Berths) -> list[Station]:
    """The largest first."""
    named: dict[str, list[Station]] = {}
    middles = platforms.middles.tolist()
    for number, name in enumerate(platforms.names):
        alike = named.setdefault(plain(name), [])
        if station := next((s for s in alike if abs(middles[s.platforms[0]] - middles[number]) < _ONE_STATION_M), None):
            station.platforms.append(number)
        else:
            alike.append(Station(name, [number]))
    stations = (station for alike in named.values() for station in alike)
    return sorted(stations, key=lambda station: -platforms.length_m[station.platforms].sum())
