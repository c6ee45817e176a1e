"""Paths, `.pat`: the places that a train passes, in order. They hold positions only, and name no track nodes.

TrackPDPs ( TrackPDP* ( tileX tileZ x y z kind state ) )
TrackPath ( TrPathName ( id ) [TrPathFlags ( hex )] Name ( text ) TrPathStart ( text ) TrPathEnd ( text )
            TrPathNodes ( n TrPathNode* ( hex  next main  next siding  point ) ) )
"""

from pathlib import Path

import msgspec

from common.coordinates import TILE_M
from msts.block_writer import block, hex32, write_blocks
from msts.blocks import Block, read_blocks, root_of
from msts.numerals import NONE
from msts.positions import tile_and_local

MAX_NODES = 20_000

_NOT_FOR_PLAYER = 0x20
_REVERSAL, _WAIT = 0x1, 0x2
_PLAIN_POINT, _JUNCTION_POINT = 1, 2


class PathNode(msgspec.Struct, frozen=True):
    """Links are places in `TrainPath.nodes`. A node with both starts a passing loop."""

    position_m: tuple[float, float, float]
    is_junction: bool = False
    next_main: int | None = None
    next_siding: int | None = None
    is_reversal: bool = False
    wait: int | None = None
    """A waiting point's value: seconds, or from 30000 up one of Open Rails's codes."""


class TrainPath(msgspec.Struct, frozen=True):
    name: str
    start_name: str
    end_name: str
    nodes: tuple[PathNode, ...]
    """Never empty. The rear of the train stands on the first."""
    for_player: bool = True

    def main_line(self) -> list[PathNode]:
        """The nodes from the first to the last, leaving out passing loops. A loop in the links ends it."""
        seen: dict[int, PathNode] = {}
        index: int | None = 0
        while index is not None and index not in seen:
            seen[index] = self.nodes[index]
            index = self.nodes[index].next_main
        return list(seen.values())


def read_path(file: Path) -> TrainPath:
    top = read_blocks(file)
    root = root_of(top, "TrackPath")
    points, entries = top["TrackPDPs"].all("TrackPDP"), root["TrPathNodes"].all("TrPathNode")
    if not entries:
        raise root.error("the path has no nodes")
    if len(entries) > MAX_NODES:
        raise root.error(f"the path has more than the limit of {MAX_NODES:,} nodes")
    return TrainPath(
        name=root["Name"].phrase() or root["TrPathName"].phrase() or file.stem,
        start_name=root["TrPathStart"].phrase(),
        end_name=root["TrPathEnd"].phrase(),
        nodes=tuple(_read_node(entry, points, len(entries)) for entry in entries),
        for_player=not root["TrPathFlags"].hex() & _NOT_FOR_PLAYER,
    )


def write_path(file: Path, path: TrainPath) -> None:
    points, entries = [], []
    for index, node in enumerate(path.nodes):
        kind = _JUNCTION_POINT if node.is_junction else _PLAIN_POINT
        points.append(block("TrackPDP", tile_and_local(node.position_m), kind, not node.is_junction))
        flags = _REVERSAL * node.is_reversal | (0 if node.wait is None else _WAIT | node.wait << 16)
        links = [NONE if link is None else link for link in (node.next_main, node.next_siding)]
        entries.append(block("TrPathNode", hex32(flags), links, index))
    fields = [
        block("TrPathName", file.stem),
        None if path.for_player else block("TrPathFlags", hex32(_NOT_FOR_PLAYER)),
        block("Name", path.name),
        block("TrPathStart", path.start_name),
        block("TrPathEnd", path.end_name),
        block("TrPathNodes", len(entries), entries),
    ]
    write_blocks(file, "P0", block("Serial", 1), block("TrackPDPs", points), block("TrackPath", fields))


def _read_node(entry: Block, points: list[Block], node_count: int) -> PathNode:
    flags, index = entry.hex(0), entry.integer(3, -1)
    if not 0 <= index < len(points):
        raise entry.error("a path node names a point that the file does not have")
    tile_x, tile_z, x_m, y_m, z_m, kind = (points[index].number(value) for value in range(6))
    return PathNode(
        position_m=(tile_x * TILE_M + x_m, y_m, tile_z * TILE_M + z_m),
        is_junction=kind == _JUNCTION_POINT,
        next_main=_link(entry, 1, node_count),
        next_siding=_link(entry, 2, node_count),
        is_reversal=bool(flags & _REVERSAL),
        wait=flags >> 16 if flags & (_REVERSAL | _WAIT) == _WAIT else None,
    )


def _link(entry: Block, value: int, node_count: int) -> int | None:
    link = entry.integer(value, NONE)
    if 0 <= link < node_count:
        return link
    if link not in (NONE, -1):
        entry.warn("a path node leads to one that the file does not have; ending the path there")
    return None
