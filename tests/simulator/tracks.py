"""Small layouts for tests, laid piece by piece and surveyed as a real route's track database is."""

import math
from pathlib import Path

import numpy as np

from msts.path import PathNode, TrainPath
from msts.track_database import NODE, SECTION, NodeKind, TrackDatabase
from msts.track_items import ITEM, ItemKind, SpeedPost, TrackItems
from msts.track_sections import SECTION_KIND, SHAPE, TrackSections
from simulator.track.graph import Place
from simulator.track.itinerary import match_path
from simulator.track.layout import survey

TUNNEL_SHAPE = 1


def forward(node):
    return 2 * node


def backward(node):
    return 2 * node + 1


class Plan:
    """Pieces are a length, or a length and a curvature."""

    def __init__(self):
        self.nodes = np.zeros(40, NODE)
        self.last_node = 0
        self.sections, self.kinds, self.items, self.posts = [], [], [], {}
        self.ends = {}

    def track(self, *pieces, after=None, rise=0.0, tunnel=False):
        """Starts at the origin heading north, or where the node `after` ends."""
        node = self._node(NodeKind.VECTOR)
        x, y, z, heading = self.ends.get(after, (0.0, 0.0, 0.0, 0.0))
        for piece in pieces:
            length, curvature = piece if isinstance(piece, tuple) else (piece, 0.0)
            number = len(self.sections)
            angles = (-math.asin(rise), heading, 0)
            self.sections.append((node, number, (x, y, z), angles, (0, 0), number, TUNNEL_SHAPE * tunnel))
            self.kinds.append((number, length, curvature))
            turned = heading + curvature * length
            if curvature:
                x += (math.cos(heading) - math.cos(turned)) / curvature
                z += (math.sin(turned) - math.sin(heading)) / curvature
            else:
                level = length * math.sqrt(1 - rise**2)
                x, y, z = x + level * math.sin(heading), y + length * rise, z + level * math.cos(heading)
            heading = turned
        self.ends[node] = x, y, z, heading
        return node

    def junction(self, trunk, exit_0, exit_1):
        """Each is the way that leaves the junction."""
        node = self._node(NodeKind.JUNCTION)
        for pin, way in enumerate((trunk, exit_0, exit_1)):
            self._pin(node, pin, way)
            self.nodes["pins"][way // 2, way % 2], self.nodes["directions"][way // 2, way % 2] = node, pin == 0
        first = next(section for section in self.sections if section[0] == trunk // 2)
        self.nodes["position_m"][node] = self.ends[trunk // 2][:3] if trunk % 2 else first[2]

    def join(self, first, second):
        self._pin(first, 1, forward(second))
        self._pin(second, 0, backward(first))

    def post(self, node, offset_m, km_per_h, *, flags=130, heading_r=0.0):
        self.posts[len(self.items)] = SpeedPost(flags, km_per_h, math.pi / 2 - heading_r)
        self.items.append((ItemKind.SPEED_POST, node, offset_m, (math.nan,) * 3))

    def database(self):
        """Loose ends get their end nodes."""
        for node, pin in np.argwhere(
            (self.nodes["kind"] == NodeKind.VECTOR)[:, None] & (self.nodes["pins"][:, :2] == 0)
        ):
            end = self._node(NodeKind.END)
            self._pin(end, 0, 2 * node + pin)
            self.nodes["pins"][node, pin], self.nodes["directions"][node, pin] = end, 1
        items = TrackItems(np.array(self.items, ITEM), speed_posts=self.posts)
        return TrackDatabase(self.nodes[: self.last_node + 1], np.array(self.sections, SECTION), items)

    def layout(self):
        shapes = np.zeros(1, SHAPE)
        shapes["id"], shapes["is_tunnel"] = TUNNEL_SHAPE, True
        known = TrackSections(np.array(self.kinds, SECTION_KIND), shapes, [""], np.zeros(0), np.zeros(0))
        return survey(self.database(), known, Path("test.tdb"))

    def _node(self, kind):
        self.last_node += 1
        self.nodes["kind"][self.last_node] = kind
        return self.last_node

    def _pin(self, node, pin, way):
        self.nodes["pins"][node, pin], self.nodes["directions"][node, pin] = way // 2, way % 2 == 0


def line(*pieces, **options):
    """One track, which is node 1."""
    plan = Plan()
    plan.track(*pieces, **options)
    return plan.layout()


APPROACH, MAIN, LOOP, BEYOND = 1, 2, 3, 4


def station():
    """Northwards: 1000 m of approach, 600 m of main line with a loop 8 m to its right, and 1000 m beyond."""
    plan = Plan()
    curve_m, radius_m = 40.0, 200.0
    right, left = (curve_m, 1 / radius_m), (curve_m, -1 / radius_m)
    plan.track(1000)
    plan.track(600, after=APPROACH)
    plan.track(right, left, 600 - 4 * radius_m * math.sin(curve_m / radius_m), left, right, after=APPROACH)
    plan.track(1000, after=MAIN)
    plan.junction(backward(APPROACH), forward(MAIN), forward(LOOP))
    plan.junction(forward(BEYOND), backward(MAIN), backward(LOOP))
    return plan


def on(layout, node, offset_m, **flags):
    return PathNode(tuple(layout.pose_at(Place(forward(node), offset_m))[0]), **flags)


def at_junction(layout, junction, **flags):
    return PathNode(tuple(layout.junctions.position_m[junction]), is_junction=True, **flags)


def path_of(*nodes):
    linked = [
        PathNode(
            node.position_m, node.is_junction, index + 1 if index + 1 < len(nodes) else None, None, node.is_reversal
        )
        for index, node in enumerate(nodes)
    ]
    return TrainPath("Test", "", "", tuple(linked))


def legs_through(layout, *nodes):
    return match_path(layout, path_of(*nodes), Path("test.pat"))
