"""The fields of the special kinds of world object, each kind's reader beside its writer.

A reader takes all the objects of its kind on a tile and gives a record for each; a writer gives one record's blocks.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from common.units import POUND
from msts.block_columns import Blocks, as_integers, grouped
from msts.block_writer import Written, block, hex32
from msts.numerals import NONE
from msts.track_sections import MAX_SECTION_M, Arc, dynamic_section_block, read_dynamic_sections
from msts.world_records import (
    CarSpawner,
    DynamicTrack,
    Forest,
    Kind,
    LevelCrossing,
    Pickup,
    Signal,
    SpeedSign,
    Transfer,
)

MAX_TREES = 100_000
"""In one forest."""

_DYNAMIC_SLOTS = 5
_UNUSED_STRAIGHT, _UNUSED_CURVE = (block("TrackSection", block("SectionCurve", n), NONE, 0, 0) for n in (0, 1))


def _tuples(field: Blocks, count: int, default: float = 0.0) -> list[Any]:
    return list(map(tuple, field.numbers(count, default).tolist()))


def _read_dynamic_tracks(objects: Blocks) -> list[DynamicTrack]:
    slots = objects["TrackSections"].all("TrackSection")
    sections = read_dynamic_sections(slots)
    used = (sections["id"] & NONE != NONE) & (sections["length_m"] > 0)
    if (too_long := used & (sections["length_m"] > MAX_SECTION_M)).any():
        slots.block(int(too_long.argmax())).warn(f"dynamic track is over {MAX_SECTION_M:,.0f} m long; leaving it out")
        used &= ~too_long
    sections, owners = sections[used], slots.owners[used]
    arcs = grouped(owners, len(objects), map(Arc, sections["length_m"].tolist(), sections["curvature_pm"].tolist()))
    return list(map(DynamicTrack, arcs, grouped(owners, len(objects), sections["id"].tolist())))


def _dynamic_track_blocks(track: DynamicTrack) -> list[Written]:
    """The slots are straight, curve, straight, curve, straight."""
    slots: list[Written] = []
    for section_id, arc in zip(track.section_ids, track.arcs, strict=True):
        if bool(arc.curvature_pm) != len(slots) % 2:
            slots.append(_UNUSED_CURVE if len(slots) % 2 else _UNUSED_STRAIGHT)
        slots.append(dynamic_section_block(section_id, arc))
    slots += [_UNUSED_CURVE if slot % 2 else _UNUSED_STRAIGHT for slot in range(len(slots), _DYNAMIC_SLOTS)]
    return [block("TrackSections", slots)]


def _read_forests(objects: Blocks) -> list[Forest]:
    populations = objects["Population"].integer()
    if populations.max() > MAX_TREES:
        objects.block(int(populations.argmax())).warn(f"a forest has over {MAX_TREES:,} trees; planting that many")
    sizes_m, scales = _tuples(objects["TreeSize"], 2), _tuples(objects["ScaleRange"], 2, 1.0)
    textures, areas_m = objects["TreeTexture"].phrases(), _tuples(objects["Area"], 2)
    return list(map(Forest, textures, areas_m, populations.clip(0, MAX_TREES).tolist(), sizes_m, scales))


def _forest_blocks(forest: Forest) -> list[Written]:
    return [
        block("TreeTexture", forest.texture),
        block("ScaleRange", forest.scale_range),
        block("Area", forest.area_m),
        block("TreeSize", forest.tree_size_m),
        block("Population", forest.population),
    ]


def _read_transfers(objects: Blocks) -> list[Transfer]:
    return list(map(Transfer, objects["Width"].number().tolist(), objects["Height"].number().tolist()))


def _transfer_blocks(transfer: Transfer) -> list[Written]:
    return [block("Width", transfer.width_m), block("Height", transfer.length_m)]


def _read_signals(objects: Blocks) -> list[Signal]:
    units = objects["SignalUnits"].all("SignalUnit")
    heads = zip(units.integer().tolist(), as_integers(units["TrItemId"].numbers(2)[:, 1]).tolist(), strict=True)
    return list(map(Signal, objects["SignalSubObj"].hexes().tolist(), grouped(units.owners, len(objects), heads)))


def _signal_blocks(signal: Signal) -> list[Written]:
    units = [block("SignalUnit", sub_object, block("TrItemId", 0, item)) for sub_object, item in signal.heads]
    return [block("SignalSubObj", hex32(signal.fitted)), block("SignalUnits", len(units), units)]


def _read_speed_signs(objects: Blocks) -> list[SpeedSign]:
    numbers, lengths = objects["Speed_Sign_Shape"].lists()
    numbers = np.nan_to_num(numbers)
    faces = [
        tuple(tuple(numbers[at : at + 4].tolist()) for at in range(end - length + 1, end - 3, 4))
        for end, length in zip(lengths.cumsum().tolist(), lengths.tolist(), strict=True)
    ]
    return list(map(SpeedSign, objects["Speed_Digit_Tex"].phrases(), _tuples(objects["Speed_Text_Size"], 3), faces))


def _speed_sign_blocks(sign: SpeedSign) -> list[Written]:
    return [
        block("Speed_Digit_Tex", sign.digit_texture),
        block("Speed_Sign_Shape", len(sign.faces), sign.faces),
        block("Speed_Text_Size", sign.text_size_m),
    ]


def _read_level_crossings(objects: Blocks) -> list[LevelCrossing]:
    warnings_s, minimums_m = objects["LevelCrParameters"].numbers(2).T.tolist()
    flags, animations_s = objects["LevelCrData"].hexes().tolist(), objects["LevelCrTiming"].numbers(3)[:, 2].tolist()
    return list(map(LevelCrossing, warnings_s, minimums_m, flags, animations_s, objects["ORTSSoundFileName"].phrases()))


def _level_crossing_blocks(crossing: LevelCrossing) -> list[Written]:
    return [
        block("LevelCrParameters", crossing.warning_s, crossing.minimum_m),
        block("LevelCrData", hex32(crossing.flags), 1),
        block("LevelCrTiming", 60, 60, crossing.animation_s),
        *([block("ORTSSoundFileName", crossing.sound)] if crossing.sound else []),
    ]


def _read_pickups(objects: Blocks) -> list[Pickup]:
    capacities_kg, rates_kgps = (objects["PickupCapacity"].numbers(2).T * POUND).tolist()
    speeds_mps, animations_s = _tuples(objects["SpeedRange"], 2), objects["PickupAnimData"].numbers(2)[:, 1].tolist()
    return list(
        map(Pickup, objects["PickupType"].integer().tolist(), capacities_kg, rates_kgps, speeds_mps, animations_s)
    )


def _pickup_blocks(pickup: Pickup) -> list[Written]:
    return [
        block("SpeedRange", pickup.speed_range_mps),
        block("PickupType", pickup.supply, 0),
        block("PickupAnimData", 3, pickup.animation_s),
        block("PickupCapacity", pickup.capacity_kg / POUND, pickup.rate_kgps / POUND),
    ]


def _read_car_spawners(objects: Blocks) -> list[CarSpawner]:
    intervals_s, speeds_mps = objects["CarFrequency"].number(5.0).tolist(), objects["CarAvSpeed"].number(20.0).tolist()
    return list(map(CarSpawner, intervals_s, speeds_mps, objects["ORTSListName"].phrases()))


def _car_spawner_blocks(spawner: CarSpawner) -> list[Written]:
    named = [block("ORTSListName", spawner.car_list)] if spawner.car_list else []
    return [block("CarFrequency", spawner.interval_s), block("CarAvSpeed", spawner.speed_mps), *named]


class Detail(NamedTuple):
    field: str
    """Of `World`."""
    read: Callable[[Blocks], list[Any]]
    blocks: Callable[[Any], list[Written]]


DETAILS = {
    Kind.DYNAMIC_TRACK: Detail("dynamic_tracks", _read_dynamic_tracks, _dynamic_track_blocks),
    Kind.FOREST: Detail("forests", _read_forests, _forest_blocks),
    Kind.TRANSFER: Detail("transfers", _read_transfers, _transfer_blocks),
    Kind.SIGNAL: Detail("signals", _read_signals, _signal_blocks),
    Kind.SPEED_POST: Detail("speed_signs", _read_speed_signs, _speed_sign_blocks),
    Kind.LEVEL_CROSSING: Detail("level_crossings", _read_level_crossings, _level_crossing_blocks),
    Kind.PICKUP: Detail("pickups", _read_pickups, _pickup_blocks),
    Kind.CAR_SPAWNER: Detail("car_spawners", _read_car_spawners, _car_spawner_blocks),
    Kind.PLATFORM: Detail(
        "platform_sides",
        lambda objects: objects["PlatformData"].hexes().tolist(),
        lambda sides: [block("PlatformData", hex32(sides))],
    ),
}
