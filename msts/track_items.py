"""The item table of a track database: platforms, sidings, signals, speed posts and the like, each at a place on a node.

    TrItemTable ( n  KindItem* ( TrItemId ( id ) TrItemSData ( metres hex ) [TrItemRData ( x y z tileX tileZ )] ... ) )

`TrackItems.places` has what all kinds share, and the dictionaries have the rest, both by item id.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import msgspec
import numpy as np

from common.arrays import I64, Records
from common.units import KMH, MPH
from msts.block_columns import Blocks, as_integers, grouped
from msts.block_writer import Written, block, hex32
from msts.document import Document
from msts.positions import in_world, tile_and_local, world_positions

MAX_ID = 1_000_000


class ItemKind(IntEnum):
    EMPTY = 0
    PLATFORM = 1
    SIDING = 2
    SIGNAL = 3
    SPEED_POST = 4
    CROSSOVER = 5
    PICKUP = 6
    LEVEL_CROSSING = 7
    SOUND_REGION = 8
    HAZARD = 9
    CAR_SPAWNER = 10


_NAMES = ("Empty", "Platform", "Siding", "Signal", "SpeedPost", "Crossover", "Pickup", "LevelCr", "SoundRegion")
_BLOCK_NAMES = tuple(f"{name}Item" for name in (*_NAMES, "Hazzard", "CarSpawner"))

ITEM = np.dtype([("kind", "u1"), ("node", "i4"), ("offset_m", "f8"), ("position_m", "f8", 3)])
"""`node` is the vector node that lists the item, or 0. `offset_m` is from that node's start as the file has it, which
can be metres out; `position_m` is to be preferred, and is NaN where the file has none."""


class Platform(msgspec.Struct, frozen=True):
    other_end: int
    name: str
    station: str
    min_wait_s: float = 0.0
    passengers: int = 0
    flags: int = 0

    @property
    def place_name(self) -> str:
        return " ".join((self.station.strip() or self.name).split()) or "Unnamed platform"


class Siding(msgspec.Struct, frozen=True):
    other_end: int
    name: str
    flags: int = 0

    @property
    def place_name(self) -> str:
        return " ".join(self.name.split()) or "Unnamed siding"


class SignalHead(msgspec.Struct, frozen=True):
    signal_type: str
    faces_forward: bool
    """Applies to trains that go from the node's start to its end."""
    angle_r: float = 0.0
    flags: int = 0
    links: tuple[tuple[int, int], ...] = ()
    """The junction nodes and exits that the head is linked to."""


class PostKind(IntEnum):
    MILEPOST = 0
    WARNING = 1
    LIMIT = 2
    RESUME = 3


class SpeedPost(msgspec.Struct, frozen=True):
    flags: int
    """The `PostKind`, plus 0x10 own number, 0x20 passenger, 0x40 freight, 0x80 both, 0x100 mph, 0x200 decimals."""
    value: float
    """A speed in km/h or mph, or a milepost's distance."""
    angle_r: float
    number: float = 0.0
    """What the sign shows instead of the value, if flag 0x10 is set."""

    @property
    def kind(self) -> PostKind:
        return PostKind(self.flags & 3)

    @property
    def speed_mps(self) -> float:
        return self.value * (MPH if self.flags & 0x100 else KMH)

    @property
    def heading_r(self) -> float:
        """That of the trains to which the post applies."""
        return math.pi / 2 - self.angle_r

    def applies_to(self, *, freight: bool) -> bool:
        return bool(self.flags & (0xC0 if freight else 0xA0))


class TrackItems(msgspec.Struct, frozen=True):
    places: Records = msgspec.field(default_factory=lambda: np.zeros(0, ITEM))
    platforms: dict[int, Platform] = {}
    sidings: dict[int, Siding] = {}
    signals: dict[int, SignalHead] = {}
    speed_posts: dict[int, SpeedPost] = {}
    crossovers: dict[int, int] = {}
    """The partner item on the other track of a diamond."""


def read_items(document: Document, listed_ids: I64, listing_nodes: I64) -> TrackItems:
    """Each of `listing_nodes` has the item of `listed_ids` in its `TrItemRefs`."""
    items = Blocks.anywhere(document, *_BLOCK_NAMES)
    ids = items["TrItemId"].integer(-1)
    usable = (ids >= 0) & (ids <= MAX_ID)
    if not usable.all():
        items.block(int(usable.argmin())).warn(f"an item has no id from 0 to {MAX_ID:,}; leaving it out")
        items, ids = items.take(usable), ids[usable]
    if len(np.unique(ids)) < len(ids):
        last = len(ids) - 1 - np.unique(ids[::-1], return_index=True)[1]
        items.block(np.setdiff1d(np.arange(len(ids)), last)[0]).warn("two items have one id; using the later")
        items, ids = items.take(last), ids[last]
    places = np.zeros(ids.max(initial=-1) + 1, ITEM)
    places["position_m"] = np.nan
    located = items["TrItemRData"].numbers(5, np.nan)
    places["position_m"][ids] = world_positions(located[:, 3:], located[:, :3])
    places["position_m"][~in_world(places["position_m"])] = np.nan
    places["offset_m"][ids] = items["TrItemSData"].number()
    known = (listed_ids >= 0) & (listed_ids < len(places))
    places["node"][listed_ids[known]] = listing_nodes[known]
    places["kind"][ids] = items.which(_BLOCK_NAMES)
    details = []
    for kind, read in _READERS.items():
        rows = places["kind"][ids] == kind
        details.append(dict(zip(ids[rows].tolist(), read(items.take(rows)), strict=True)))
    return TrackItems(places, *details)


def items_block(items: TrackItems) -> Written | None:
    rows = [_item_block(item_id, items) for item_id in range(len(items.places))]
    return block("TrItemTable", len(rows), rows) if rows else None


def _second(field: Blocks) -> list[int]:
    ids: list[int] = as_integers(field.numbers(1, skip=1)[:, 0]).tolist()
    return ids


def _read_platforms(items: Blocks) -> list[Platform]:
    data = items["PlatformTrItemData"]
    names, stations = items["PlatformName"].phrases(), items["Station"].phrases()
    waits_s, passengers = items["PlatformMinWaitingTime"].number(), items["PlatformNumPassengersWaiting"].integer()
    return list(
        map(Platform, _second(data), names, stations, waits_s.tolist(), passengers.tolist(), data.hexes().tolist())
    )


def _read_sidings(items: Blocks) -> list[Siding]:
    data = items["SidingTrItemData"]
    return list(map(Siding, _second(data), items["SidingName"].phrases(), data.hexes().tolist()))


def _read_signals(items: Blocks) -> list[SignalHead]:
    data, links = items["TrSignalType"], items["TrSignalDirs"].all("TrSignalDir")
    directions, angles_r = data.numbers(2, skip=1).T
    pairs = [(node, way) for node, _, way in as_integers(links.numbers(3)).tolist()]
    columns = data.texts(3), (directions == 0).tolist(), angles_r.tolist(), data.hexes().tolist()
    return list(map(SignalHead, *columns, grouped(links.owners, len(items), pairs)))


def _read_speed_posts(items: Blocks) -> list[SpeedPost]:
    """The angle is always last, and the value and the number before it are there or not."""
    posts = []
    for row in items["SpeedpostTrItemData"].numbers(4, np.nan).tolist():
        flags, *rest = [number for number in row if not math.isnan(number)] or [0.0]
        value, number = [*rest[:-1], 0.0, 0.0][:2]
        posts.append(SpeedPost(int(flags) & 0xFFFFFFFF, value, rest[-1] if rest else 0.0, number))
    return posts


_READERS: dict[ItemKind, Callable[[Blocks], list[Any]]] = {
    ItemKind.PLATFORM: _read_platforms,
    ItemKind.SIDING: _read_sidings,
    ItemKind.SIGNAL: _read_signals,
    ItemKind.SPEED_POST: _read_speed_posts,
    ItemKind.CROSSOVER: lambda items: items["CrossoverTrItemData"].integer().tolist(),
}
"""In the order of the fields of `TrackItems`."""


def _item_block(item_id: int, items: TrackItems) -> Written:
    kind, _, offset_m, position_m = items.places[item_id]
    fields = [block("TrItemId", item_id)]
    if kind != ItemKind.EMPTY:
        fields.append(block("TrItemSData", offset_m, hex32(2)))
        if np.isfinite(position_m).all():
            fields.append(block("TrItemRData", *reversed(tile_and_local(position_m))))
    return block(_BLOCK_NAMES[kind], fields, _detail_blocks(item_id, items))


def _detail_blocks(item_id: int, items: TrackItems) -> list[Written | None]:
    if platform := items.platforms.get(item_id):
        return [
            block("PlatformTrItemData", hex32(platform.flags), platform.other_end),
            block("PlatformName", platform.name),
            block("Station", platform.station),
            block("PlatformMinWaitingTime", platform.min_wait_s),
            block("PlatformNumPassengersWaiting", platform.passengers),
        ]
    if siding := items.sidings.get(item_id):
        return [block("SidingTrItemData", hex32(siding.flags), siding.other_end), block("SidingName", siding.name)]
    if head := items.signals.get(item_id):
        links = [block("TrSignalDir", node, 1, way, 0) for node, way in head.links]
        data = block("TrSignalType", hex32(head.flags), not head.faces_forward, head.angle_r, head.signal_type)
        return [data, block("TrSignalDirs", len(links), links) if links else None]
    if post := items.speed_posts.get(item_id):
        return [block("SpeedpostTrItemData", post.flags, post.value, post.number or None, post.angle_r)]
    return [block("CrossoverTrItemData", items.crossovers[item_id], 0)] if item_id in items.crossovers else []
