"""A route's track as plain arrays that never change: sections, junctions, buffer stops, speed posts, and their graph.

Viewers and the simulator share one `Layout`, from `load_layout`. Nothing here needs numba or the physics.
"""

from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import F64, I32, U8, Bools, Records
from common.cache import cached
from common.coordinates import rotation_from_angles
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.content import Content
from msts.route import Route, database_file
from msts.track_database import NODE, SECTION, NodeKind, TrackDatabase, read_track_database
from msts.track_geometry import section_arcs
from msts.track_items import ItemKind, PostKind
from msts.track_sections import TrackSections, load_track_sections, track_section_files
from simulator.track.graph import NONE, Graph, Place, link
from simulator.track.nearby import Nearby
from simulator.track.sections import Sections, nearest, points_along

_SHORTEST_SECTION_M = 1e-4
_ITEM_ASIDE_M = 10.0
"""An item whose position is further than this from its track is placed by its stored distance."""
_LOWEST_LIMIT_MPS = 1.0
"""A post that says less than this would stop every train for good, so it is taken to be blank."""


class Junctions(msgspec.Struct, frozen=True):
    position_m: F64
    heading_r: F64
    """From the toe towards the exits."""
    world_object: I32
    """(junctions, 3): tile x, tile z and UiD."""
    default_exit: U8


class Ends(msgspec.Struct, frozen=True):
    """Buffer stops. Headings point off the end of the track."""

    position_m: F64
    heading_r: F64


class SpeedLimit(msgspec.Struct, frozen=True, array_like=True):
    """Infinite at the end of a restriction."""

    offset_m: float
    limit_mps: float
    for_passenger: bool
    for_freight: bool


class Layout(msgspec.Struct, frozen=True, dict=True):
    sections: Sections
    first_section: I32
    """Node n has the sections from `first_section[n]` up to `first_section[n + 1]`."""
    junctions: Junctions
    ends: Ends
    graph: Graph
    posts: dict[int, list[SpeedLimit]]
    """By the way whose trains they face, in order along it."""
    pickups: dict[int, Place]
    """Fuel, water and freight points, by track item id."""
    diamonds: list[tuple[Place, Place]] = []
    """Where two tracks cross on the level."""

    def limits_on(self, way: int, *, freight: bool) -> list[SpeedLimit]:
        return [post for post in self.posts.get(way, ()) if (post.for_freight if freight else post.for_passenger)]

    def locate(self, point_m: F64, within_m: float) -> Place | None:
        """The nearest place on any track, facing the way that its node is stored."""
        return _place_among(self.sections, self.sections_near(point_m, within_m), point_m, within_m)

    def sections_near(self, point_m: F64, within_m: float) -> I32:
        """All that come that close in plan, and a few more."""
        sections, (starts, longest_m) = self.sections, self._section_starts
        among = starts.candidates(point_m, longest_m + within_m)
        away_m = np.hypot(sections.start_m[among, 0] - point_m[0], sections.start_m[among, 2] - point_m[2])
        return among.compress(away_m <= sections.length_m[among] + within_m)

    def junction_near(self, point_m: F64, within_m: float) -> int | None:
        """The nearest."""
        among = self._junction_places.candidates(point_m, within_m)
        away_m = np.linalg.norm(self.junctions.position_m[among] - point_m, axis=1)
        return int(among[away_m.argmin()]) if (away_m < within_m).any() else None

    @cached_property
    def _section_starts(self) -> tuple[Nearby, float]:
        """With the greatest length of any."""
        return Nearby(self.sections.start_m), float(self.sections.length_m.max(initial=0.0))

    @cached_property
    def _junction_places(self) -> Nearby:
        return Nearby(self.junctions.position_m)

    def pose_at(self, place: Place) -> tuple[F64, F64]:
        """The world position of a place on a way that has some length, and the tangent that it faces along."""
        return self.poses_along(*place)

    def poses_along(self, way: int, offsets_m: F64 | float) -> tuple[F64, F64]:
        """As `pose_at`, with a row for each of many places on one way."""
        backward = way & 1
        offset_m = self.graph.turned(Place(way, 0.0)).offset_m - offsets_m if backward else offsets_m
        first, end = self.first_section[way >> 1 : (way >> 1) + 2]
        section = first + np.searchsorted(self.sections.offset_m[first + 1 : end], offset_m, "right")
        point_m, tangent = points_along(self.sections, section, offset_m - self.sections.offset_m[section])
        return point_m, -tangent if backward else tangent


def load_layout(content: Content, route: Route, roads: bool = False) -> Layout:
    """The railway, or with `roads` the roads, which are empty if their database is absent or unusable."""
    file = database_file(content.route, route, ".rdb" if roads else ".tdb")
    try:
        if file:
            return read_layout(file, track_section_files(content))
        if not roads:
            raise ContentError(content.route / f"{route.database_name}.tdb", "the route's track database is missing")
    except ContentError as error:
        if not roads:
            raise
        warn_unusable(error, "leaving out the roads")
    return survey(TrackDatabase(np.zeros(1, NODE), np.zeros(0, SECTION)), load_track_sections(()), content.route)


@cached
def read_layout(file: Path, section_files: tuple[Path, ...]) -> Layout:
    database = read_track_database(file)
    return survey(database, load_track_sections(section_files if len(database.sections) else ()), file)


def survey(database: TrackDatabase, known: TrackSections, file: Path) -> Layout:
    """Warnings cite `file`."""
    nodes = database.nodes
    sections, first_section = _sections(database, known, file)
    is_junction = nodes["kind"] == NodeKind.JUNCTION
    graph = _graph(nodes, is_junction, np.bincount(sections.node, sections.length_m, len(nodes)).astype(np.float64))
    layout = Layout(
        sections,
        first_section,
        _junctions(nodes[is_junction], known),
        _ends(sections, first_section, graph),
        graph,
        {},
        {},
    )
    _add_items(layout, database)
    return layout


def _sections(database: TrackDatabase, known: TrackSections, file: Path) -> tuple[Sections, I32]:
    length_m, curvature_pm = section_arcs(database, known, file)
    kept = length_m >= _SHORTEST_SECTION_M
    rows, length_m = database.sections[kept], length_m[kept]
    node = np.ascontiguousarray(rows["node"])
    first_section = np.searchsorted(node, np.arange(len(database.nodes) + 1)).astype(np.int32)
    before_m = np.cumsum(length_m) - length_m
    sections = Sections(
        start_m=np.ascontiguousarray(rows["position_m"]),
        rotation=rotation_from_angles(rows["angles_r"]),
        length_m=length_m,
        curvature_pm=curvature_pm[kept],
        node=node,
        offset_m=before_m - before_m[first_section[node]],
        world_object=_world_objects(rows),
        tunnel=np.ascontiguousarray(known.shapes_of(rows["shape_id"])["is_tunnel"]),
    )
    return sections, first_section


def _world_objects(rows: Records) -> I32:
    return np.column_stack((rows["tile"], rows["uid"])).astype(np.int32)


def _graph(nodes: Records, is_junction: Bools, length_m: F64) -> Graph:
    is_vector = nodes["kind"] == NodeKind.VECTOR
    leaving = np.where(is_vector[nodes["pins"]], 2 * nodes["pins"] + 1 - nodes["directions"], NONE)
    joins = [
        (2 * node + 1 - pin, int(leaving[node, pin]))
        for node, pin in np.argwhere(is_vector[:, None] & (leaving[:, :2] != NONE)).tolist()
    ]
    return link(length_m, leaving[is_junction, :3], joins)


def _junctions(nodes: Records, known: TrackSections) -> Junctions:
    default_exit = (known.shapes_of(nodes["shape_id"])["main_route"] == 1).astype(np.uint8)
    heading_r = nodes["angles_r"][:, 1] + np.pi
    return Junctions(np.ascontiguousarray(nodes["position_m"]), heading_r, _world_objects(nodes), default_exit)


def _ends(sections: Sections, first_section: I32, graph: Graph) -> Ends:
    ways = np.flatnonzero((graph.onward[:, 0] == NONE) & (graph.length_m > 0))
    forward = ways % 2 == 0
    section = np.where(forward, first_section[ways // 2 + 1] - 1, first_section[ways // 2])
    position_m, tangent = points_along(sections, section, sections.length_m[section] * forward)
    return Ends(position_m, np.arctan2(tangent[:, 0], tangent[:, 2]) + np.pi * ~forward)


def _add_items(layout: Layout, database: TrackDatabase) -> None:
    items = database.items
    for item, post in items.speed_posts.items():
        limit_mps = {PostKind.LIMIT: post.speed_mps, PostKind.RESUME: np.inf}.get(post.kind, 0.0)
        if limit_mps >= _LOWEST_LIMIT_MPS and (place := item_place(layout, items.places[item])):
            tangent = layout.pose_at(place)[1]
            if tangent[0] * np.sin(post.heading_r) + tangent[2] * np.cos(post.heading_r) < 0:
                place = layout.graph.turned(place)
            limit = SpeedLimit(place.offset_m, limit_mps, post.applies_to(freight=False), post.applies_to(freight=True))
            layout.posts.setdefault(place.way, []).append(limit)
    for limits in layout.posts.values():
        limits.sort(key=lambda limit: limit.offset_m)
    for item in np.flatnonzero(items.places["kind"] == ItemKind.PICKUP).tolist():
        if place := item_place(layout, items.places[item]):
            layout.pickups[item] = place
    for item, partner in items.crossovers.items():
        if partner in items.crossovers and (item < partner or items.crossovers[partner] != item):
            first, second = item_place(layout, items.places[item]), item_place(layout, items.places[partner])
            if first and second:
                layout.diamonds.append((first, second))


def item_place(layout: Layout, item: np.void) -> Place | None:
    node = int(item["node"])
    among = np.arange(*layout.first_section[node : node + 2], dtype=np.int32)
    if not len(among):
        return None
    stored = Place(2 * node, float(np.clip(item["offset_m"], 0.0, layout.graph.length_m[2 * node])))
    return _place_among(layout.sections, among, item["position_m"], _ITEM_ASIDE_M) or stored


def _place_among(sections: Sections, among: I32, point_m: F64, within_m: float) -> Place | None:
    if not len(among):
        return None
    section, along_m, aside_m = nearest(sections, among, point_m)
    found = Place(2 * int(sections.node[section]), float(sections.offset_m[section]) + along_m)
    return found if aside_m <= within_m else None
