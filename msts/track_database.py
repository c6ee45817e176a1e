"""The track database, `.tdb`, and the road database, `.rdb`: a graph of nodes, and the items along it.

    TrackDB ( TrackNodes ( n TrackNode* ) [TrItemTable ( ... )] )
    TrackNode ( id  TrEndNode ( 0 ) UiD ( 12 values ) | TrJunctionNode ( 0 shape 0 ) UiD ( 12 values )
                  | TrVectorNode ( TrVectorSections ( n  16 values x n ) [TrItemRefs ( n TrItemRef* ( item ) )] )
                TrPins ( inputs outputs TrPin* ( node direction ) ) )

Vector nodes are the edges. The file has where each section starts; `msts.track_geometry` adds lengths and curvatures.
"""

from enum import IntEnum
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import I64, Bools, Records, ranges
from common.warnings_log import warn
from msts.block_columns import Blocks, as_integers
from msts.block_writer import Written, block, write_blocks
from msts.blocks import read_root
from msts.positions import in_world, tile_and_local, world_positions
from msts.track_items import MAX_ID, TrackItems, items_block, read_items

MAX_PINS = 4


class NodeKind(IntEnum):
    ABSENT = 0
    END = 1
    JUNCTION = 2
    VECTOR = 3


_PLACED = [("position_m", "f8", 3), ("angles_r", "f8", 3), ("tile", "i4", 2), ("uid", "u4"), ("shape_id", "u4")]
"""A world position; pitch (positive down), heading and roll; and the tile and UiD of the object in the world files."""

NODE = np.dtype([("kind", "u1"), ("pins", "i4", MAX_PINS), ("directions", "u1", MAX_PINS), *_PLACED])
"""`pins` are the linked nodes, 0 for none: a vector node's start and end, or a junction's trunk and then its exits. A
direction of 1 enters the linked node at its pin 0. Vector nodes have no place of their own. A junction's heading points
away from its exits."""

SECTION = np.dtype([("node", "i4"), ("section_id", "u4"), *_PLACED])
"""The place is that of the section's start."""

_KIND_NAMES = {NodeKind.END: "TrEndNode", NodeKind.JUNCTION: "TrJunctionNode", NodeKind.VECTOR: "TrVectorNode"}
_SECTION_VALUES = 16


class TrackDatabase(msgspec.Struct, frozen=True):
    nodes: Records
    """`NODE` rows by id, so row 0 is always absent. Every pin names a node that is there, or 0."""
    sections: Records
    """`SECTION` rows, sorted by node and from each node's pin 0 to its pin 1. A vector node has at least one."""
    items: TrackItems = msgspec.field(default_factory=TrackItems)

    def section_bounds(self) -> I64:
        """Node n has the sections from `bounds[n]` up to `bounds[n + 1]`."""
        return np.searchsorted(self.sections["node"], np.arange(len(self.nodes) + 1))


def read_track_database(file: Path) -> TrackDatabase:
    document = read_root(file, "TrackDB").document
    entries, ids = _entries_by_id(Blocks.anywhere(document, "TrackNode"))
    vectors = entries["TrVectorNode"]
    sections = _read_sections(vectors["TrVectorSections"], ids)
    nodes = np.zeros(ids.max(initial=0) + 1, NODE)
    nodes[ids] = _read_nodes(entries)
    bare = (nodes["kind"] == NodeKind.VECTOR) & (np.bincount(sections["node"], minlength=len(nodes)) == 0)
    if bare.any():
        entries.block(int(bare[ids].argmax())).warn("a vector node has no sections; leaving it out")
    nodes[bare | (nodes["kind"] == NodeKind.ABSENT)] = 0
    _read_pins(entries["TrPins"].all("TrPin"), ids, nodes)
    _place_lost_nodes(nodes, sections, file)
    listed = vectors["TrItemRefs"].all("TrItemRef")
    listing = np.where(bare, 0, np.arange(len(nodes)))[ids[listed.owners]]
    return TrackDatabase(nodes, sections, read_items(document, listed.integer(-1), listing))


def write_track_database(file: Path, database: TrackDatabase) -> None:
    bounds, listing = database.section_bounds(), database.items.places["node"]
    entries = [
        _node_block(node_id, node, database.sections[bounds[node_id] : bounds[node_id + 1]], listing == node_id)
        for node_id, node in enumerate(database.nodes)
        if node["kind"]
    ]
    nodes = block("TrackNodes", len(database.nodes) - 1, entries)
    write_blocks(file, "T0", block("TrackDB", block("Serial", 1), nodes, items_block(database.items)))


def _entries_by_id(entries: Blocks) -> tuple[Blocks, I64]:
    ids = entries.integer()
    unique_ids, rows = np.unique(ids, return_index=True)
    rows = rows[(unique_ids > 0) & (unique_ids <= MAX_ID)]
    if len(rows) < len(ids):
        first_bad = np.setdiff1d(np.arange(len(ids)), rows)[0]
        entries.block(first_bad).warn(f"a node's id is repeated or not from 1 to {MAX_ID:,}; leaving it out")
    return entries.take(rows), ids[rows]


def _read_nodes(entries: Blocks) -> Records:
    nodes = np.zeros(len(entries), NODE)
    for kind, name in _KIND_NAMES.items():
        nodes["kind"][entries[name].present] = kind
    place = entries["UiD"].numbers(12, [0] * 4 + [np.nan] * 5 + [0] * 3)
    nodes["tile"], nodes["uid"] = as_integers(place[:, :2]), as_integers(place[:, 2])
    nodes["position_m"], nodes["angles_r"] = world_positions(place[:, 4:6], place[:, 6:9]), place[:, 9:]
    nodes["shape_id"] = as_integers(entries["TrJunctionNode"].numbers(2)[:, 1])
    return nodes


def _read_sections(lists: Blocks, node_ids: I64) -> Records:
    """The leading count is not trusted: a list has as many sections as it has values for."""
    numbers, lengths = lists.lists()
    counts, spare = np.divmod(np.maximum(lengths - 1, 0), _SECTION_VALUES)
    if spare.any():
        lists.block(int(spare.argmax())).warn("a list of sections is cut short; leaving out its last section")
    values = numbers[ranges(lengths.cumsum() - lengths + 1, counts * _SECTION_VALUES)].reshape(-1, _SECTION_VALUES)
    positions_m = world_positions(values[:, 8:10], values[:, 10:13])
    usable, values = in_world(positions_m), np.nan_to_num(values)
    if not usable.all():
        first_bad = np.arange(len(lists)).repeat(counts)[usable.argmin()]
        lists.block(first_bad).warn("a section has no usable position; leaving it out")
    whole = as_integers(values[:, :5])
    sections = np.zeros(len(values), SECTION)
    sections["node"], sections["section_id"], sections["shape_id"] = node_ids.repeat(counts), whole[:, 0], whole[:, 1]
    sections["tile"], sections["uid"] = whole[:, 2:4], whole[:, 4]
    sections["position_m"], sections["angles_r"] = positions_m, values[:, 13:]
    return sections[usable]


def _read_pins(pins: Blocks, ids: I64, nodes: Records) -> None:
    """A pin that names no node is a buffer stop."""
    slots = np.arange(len(pins)) - np.searchsorted(pins.owners, pins.owners)
    linked, directions = as_integers(pins.numbers(2)).T
    linked = np.where((linked > 0) & (linked < len(nodes)), linked, 0)
    owners = ids[pins.owners]
    kept = (slots < MAX_PINS) & (nodes["kind"][linked] != NodeKind.ABSENT) & (nodes["kind"][owners] != NodeKind.ABSENT)
    if not kept.all():
        pins.block(int(kept.argmin())).warn("a pin leads to no node; ending the track there")
    nodes["pins"][owners[kept], slots[kept]] = linked[kept]
    nodes["directions"][owners[kept], slots[kept]] = directions[kept] != 0


def _place_lost_nodes(nodes: Records, sections: Records, file: Path) -> None:
    """An end or junction with no usable position is put at the nearest section start of the track on its first pin."""
    unplaced = ~in_world(nodes["position_m"])
    nodes["position_m"][unplaced] = 0
    lost = np.flatnonzero(unplaced & (nodes["kind"] != NodeKind.VECTOR))
    if len(lost) and len(sections):
        warn(file, f"node {lost[0]} has no usable position; placing it by its track")
        track, enters_start = nodes["pins"][lost, 0], nodes["directions"][lost, 0]
        first, end = np.searchsorted(sections["node"], track), np.searchsorted(sections["node"], track, "right")
        nodes["position_m"][lost] = sections["position_m"].take(np.where(enters_start, first, end - 1), 0, mode="clip")


def _node_block(node_id: int, node: np.void, sections: Records, lists_item: Bools) -> Written:
    kind = NodeKind(node["kind"])
    count = max(
        {NodeKind.END: 1, NodeKind.VECTOR: 2}.get(kind, 3), int(np.flatnonzero(node["pins"]).max(initial=0)) + 1
    )
    links = [block("TrPin", node["pins"][pin], node["directions"][pin]) for pin in range(count)]
    if kind == NodeKind.VECTOR:
        refs = [block("TrItemRef", item_id) for item_id in np.flatnonzero(lists_item)]
        rows = [_section_values(section) for section in sections]
        inside = [block("TrVectorSections", len(rows), rows), block("TrItemRefs", len(refs), refs) if refs else None]
        body = [block(_KIND_NAMES[kind], inside)]
    else:
        place = block("UiD", node["tile"], node["uid"], 0, tile_and_local(node["position_m"]), node["angles_r"])
        body = [block(_KIND_NAMES[kind], 0, (node["shape_id"], 0) if kind == NodeKind.JUNCTION else None), place]
    return block("TrackNode", node_id, body, block("TrPins", 1, count - 1, links))


def _section_values(section: np.void) -> list[object]:
    identity = [section[field] for field in ("section_id", "shape_id", "tile", "uid")]
    return [identity, 0, 1, "00", tile_and_local(section["position_m"]), section["angles_r"]]
