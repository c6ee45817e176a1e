"""The named places of a route: the platforms of its stations, and its sidings.

Each is a *berth*, a length of track between two items of the track database. Activities name a berth by either item,
and timetables and players by its station.
"""

from pathlib import Path

import msgspec
import numpy as np

from common.cache import cached
from msts.activity_events import Point
from msts.content import Content
from msts.names import plain
from msts.route import Route, database_file
from msts.track_database import read_track_database
from msts.track_items import Platform, Siding, TrackItems
from simulator.track.graph import Place
from simulator.track.layout import Layout

_NEAR_TRACK_M = 25.0


class Berth(msgspec.Struct, frozen=True):
    name: str
    """Of a platform's station, or of a siding."""
    is_platform: bool
    ends: tuple[Place, Place]
    least_dwell_s: float = 0.0
    passengers: int = 0
    label: str = ""
    """A platform's own name."""


class Places(msgspec.Struct, frozen=True):
    berths: dict[int, Berth] = {}
    """By the track item at either end."""
    wrong_ways: frozenset[int] = frozenset()
    """The ways whose signals all face trains coming the other way, as on the wrong line of double track."""

    def by_name(self) -> dict[str, list[Berth]]:
        """Keyed by the `plain` name. A station hides a siding of the same name."""
        found: dict[bool, dict[str, list[Berth]]] = {True: {}, False: {}}
        for berth in dict.fromkeys(self.berths.values()):
            found[berth.is_platform].setdefault(plain(berth.name), []).append(berth)
        return found[False] | found[True]


def load_places(content: Content, route: Route) -> Places:
    file = database_file(content.route, route, ".tdb")
    return read_places(file) if file else Places()


@cached
def read_places(file: Path) -> Places:
    return places_of(read_track_database(file).items)


def places_of(items: TrackItems) -> Places:
    nodes, offsets_m = items.places["node"].tolist(), items.places["offset_m"].tolist()
    named: dict[int, Platform | Siding] = {**items.platforms, **items.sidings}
    berths = {}
    for item, entry in named.items():
        pair = sorted(end for end in {item, entry.other_end} if end in named and nodes[end])
        if pair:
            first, last = (Place(2 * nodes[end], max(offsets_m[end], 0.0)) for end in (pair[0], pair[-1]))
            berths[item] = _berth(named[pair[0]], (first, last))
    signalled = {2 * nodes[item] + (not head.faces_forward) for item, head in items.signals.items()}
    return Places(berths, frozenset(way ^ 1 for way in signalled) - signalled)


def locate(layout: Layout, point_m: Point) -> Place | None:
    """The nearest place on the track to a point that has no height."""
    starts_m = layout.sections.start_m
    beside = np.hypot(starts_m[:, 0] - point_m[0], starts_m[:, 2] - point_m[1]).argmin()
    return layout.locate(np.array([point_m[0], starts_m[beside, 1], point_m[1]]), _NEAR_TRACK_M)


def _berth(entry: Platform | Siding, ends: tuple[Place, Place]) -> Berth:
    if isinstance(entry, Siding):
        return Berth(entry.place_name, False, ends)
    label = " ".join(entry.name.split())
    return Berth(entry.place_name, True, ends, max(entry.min_wait_s, 0.0), max(entry.passengers, 0), label)
