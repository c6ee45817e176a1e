"""World files, `.w`, text or binary: everything that stands on one tile. The records are in `msts.world_records`.

    Tr_Worldfile ( Tr_Watermark ( detail level of what follows ) | Kind ( UiD FileName Position QDirection ... ) ... )

A file of the same name in `WORLD/OpenRails` patches objects: its fields replace those of the object with its UiD.
"""

import re
from pathlib import Path

import numpy as np

from common.arrays import F64, I64, Records
from common.coordinates import Tile, rotation_from_quaternion
from common.errors import ContentError
from msts.block_columns import Blocks, as_integers
from msts.block_writer import Written, block, hex32, quote, write_blocks
from msts.container import decode, is_binary, read_body
from msts.document import Document
from msts.lookup import files_in, find_file
from msts.numerals import NONE
from msts.positions import in_world, local_position, world_positions
from msts.world_binary import world_text
from msts.world_details import DETAILS
from msts.world_records import OBJECT, Kind, World

_BLOCK_NAMES = {
    Kind.STATIC: "Static",
    Kind.COLLIDE: "CollideObject",
    Kind.GANTRY: "Gantry",
    Kind.TRACK: "TrackObj",
    Kind.SIGNAL: "Signal",
    Kind.SPEED_POST: "Speedpost",
    Kind.LEVEL_CROSSING: "LevelCr",
    Kind.PICKUP: "Pickup",
    Kind.DYNAMIC_TRACK: "Dyntrack",
    Kind.FOREST: "Forest",
    Kind.TRANSFER: "Transfer",
    Kind.HAZARD: "Hazard",
    Kind.PLATFORM: "Platform",
    Kind.SIDING: "Siding",
    Kind.CAR_SPAWNER: "CarSpawner",
}
_KIND_NAMES = tuple(_BLOCK_NAMES[kind] for kind in Kind)
_NO_VIEW_SPHERE = block("VDbId", NONE)
_FILE_NAME = re.compile(r"w([-+]\d{6})([-+]\d{6})\.w", re.I | re.ASCII)


def world_name(tile: Tile) -> str:
    return f"w{tile[0]:+07d}{tile[1]:+07d}.w"


def world_files(route: Path) -> dict[Tile, Path]:
    return {tile: file for file in files_in(route, "WORLD", ".w") if (tile := _tile_of(file))}


def read_world(file: Path) -> World:
    """A file that is not named after a tile is placed on tile 0, 0."""
    tile = _tile_of(file) or (0, 0)
    entries, patches = _read_entries(file)
    kinds = entries.which(_KIND_NAMES)
    levels = _detail_levels(entries)
    objects, kinds, levels = entries.take(kinds >= 0), kinds[kinds >= 0], levels[kinds >= 0]
    if not len(objects):
        return World(tile, np.zeros(0, OBJECT), [])
    if len(patches):
        objects = _patched(objects, kinds, patches)
    positions_m = world_positions(tile, objects["Position"].numbers(3, np.nan))
    placed = in_world(positions_m)
    if not placed.all():
        objects.block(int(placed.argmin())).warn("an object has no usable Position; leaving it out")
        objects, kinds, levels, positions_m = objects.take(placed), kinds[placed], levels[placed], positions_m[placed]
    rows = np.zeros(len(objects), OBJECT)
    rows["kind"], rows["detail_level"], rows["position_m"] = kinds, levels, positions_m
    names = _fill_columns(rows, objects)
    details = {}
    for kind in sorted(DETAILS.keys() & set(kinds.tolist())):
        of_kind = np.flatnonzero(kinds == kind)
        records = DETAILS[kind].read(objects.take(of_kind))
        details[DETAILS[kind].field] = dict(zip(of_kind.tolist(), records, strict=True))
    track_items, road_items = _item_links(objects)
    return World(tile, rows, names, **details, track_items=track_items, road_items=road_items)


def write_world(file: Path, world: World) -> None:
    """`file` should have the `world_name` of the tile."""
    entries, level = [], 0
    for row, placement in enumerate(_placements(world)):
        if world.objects["detail_level"][row] != level:
            level = world.objects["detail_level"][row]
            entries.append(block("Tr_Watermark", level))
        entries.append(_object_block(world, row, placement))
    write_blocks(file, "w0", block("Tr_Worldfile", entries))


def _tile_of(file: Path) -> Tile | None:
    name = _FILE_NAME.fullmatch(file.name)
    return (int(name[1]), int(name[2])) if name else None


def _read_entries(file: Path) -> tuple[Blocks, Blocks]:
    """The file's objects and watermarks, and the objects of its patch file.

    The patch is included ahead of the text, so that one document holds both and each keeps its own lines.
    """
    body = read_body(file)
    text = world_text(body, file) if is_binary(body) else decode(body)
    reference = f"OpenRails/{file.name}"
    patch = find_file(file.absolute().parent, reference)
    if patch:
        text = f"include ( {quote(reference)} ) {text}"
    blocks = Blocks.anywhere(Document(text, file), *_KIND_NAMES, "Tr_Watermark", "Tr_Worldfile")
    roots = blocks.are("Tr_Worldfile").nonzero()[0].tolist()
    own_root = next((row for row in roots if not patch or blocks.block(row).file == file), None)
    if own_root is None:
        raise ContentError(file, "the file has no Tr_Worldfile block")
    return blocks.take(np.arange(own_root, len(blocks))), blocks.take(np.arange(own_root))


def _detail_levels(entries: Blocks) -> I64:
    is_mark = entries.are("Tr_Watermark")
    levels: I64 = np.concatenate(([0], entries.take(is_mark).integer()))[is_mark.cumsum()]
    return levels


def _patched(objects: Blocks, kinds: I64, patches: Blocks) -> Blocks:
    patches = patches.take(patches.which(_KIND_NAMES) >= 0)
    rows = {key: row for row, key in enumerate(zip(kinds.tolist(), objects["UiD"].integer().tolist(), strict=True))}
    keys = zip(patches.which(_KIND_NAMES).tolist(), patches["UiD"].integer(-1).tolist(), strict=True)
    targets = np.array([rows.get(key, -1) for key in keys], np.int64)
    if (targets < 0).any():
        patches.block(int(targets.argmin())).warn("a patch matches no object's kind and UiD; ignoring it")
    return objects.amended(targets[targets >= 0], patches.take(targets >= 0))


def _fill_columns(rows: Records, objects: Blocks) -> list[str]:
    """Returns the names that the `name` column indexes."""
    rows["uid"], rows["shape_id"] = objects["UiD"].integer(), objects["SectionIdx"].integer()
    rows["flags"], rows["line"] = objects["StaticFlags"].hexes(), objects.lines()
    rows["rotation"] = rotation_from_quaternion(objects["QDirection"].numbers(4))
    matrices = objects["Matrix3x3"]
    if matrices.present.any():
        columns = matrices.take(matrices.present).numbers(9, np.eye(3).ravel()).reshape(-1, 3, 3)
        rows["rotation"][matrices.present] = columns.transpose(0, 2, 1)
    spelt = objects["FileName"].phrases()
    places = {name: place for place, name in enumerate(dict.fromkeys(spelt))}
    rows["name"] = list(map(places.__getitem__, spelt))
    return list(places)


def _item_links(objects: Blocks) -> tuple[dict[int, tuple[int, ...]], dict[int, tuple[int, ...]]]:
    links = objects.all("TrItemId")
    track_items: dict[int, list[int]] = {}
    road_items: dict[int, list[int]] = {}
    if len(links):
        for row, (database, item) in zip(links.owners.tolist(), as_integers(links.numbers(2)).tolist(), strict=True):
            (road_items if database else track_items).setdefault(row, []).append(item)
    return {row: tuple(ids) for row, ids in track_items.items()}, {row: tuple(ids) for row, ids in road_items.items()}


def _object_block(world: World, row: int, placement: list[Written]) -> Written:
    kind, uid, name, flags, _, _, _, shape_id, _ = world.objects[row].item()
    detail = DETAILS.get(kind)
    record = getattr(world, detail.field).get(row) if detail else None
    return block(
        _KIND_NAMES[kind],
        block("UiD", uid),
        detail.blocks(record) if detail and record is not None else None,
        [block("TrItemId", 0, item) for item in world.track_items.get(row, ())],
        [block("TrItemId", 1, item) for item in world.road_items.get(row, ())],
        block("SectionIdx", shape_id) if kind in (Kind.TRACK, Kind.DYNAMIC_TRACK) else None,
        block("FileName", world.names[name]) if world.names[name] else None,
        block("StaticFlags", hex32(flags)),
        placement,
        _NO_VIEW_SPHERE,
    )


def _placements(world: World) -> list[list[Written]]:
    """Each object's position and rotation: a quaternion, as nearly all files have, unless its matrix holds scale."""
    rotations = world.objects["rotation"]
    quaternions = _stored_quaternions(rotations.astype(np.float64))
    is_exact = np.abs(rotation_from_quaternion(quaternions) - rotations).max(axis=(1, 2)) < 1e-6
    positions_m = local_position(world.objects["position_m"], world.tile).tolist()
    return [
        [block("Position", position_m), block("QDirection", quaternion) if exact else block("Matrix3x3", rotation.T)]
        for position_m, quaternion, exact, rotation in zip(
            positions_m, (quaternions.round(8) + 0.0).tolist(), is_exact, rotations, strict=True
        )
    ]


def _stored_quaternions(rotations: F64) -> F64:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotations.transpose(1, 2, 0)
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    # Each row is the quaternion times one of its own parts; the largest loses the least precision.
    largest: F64 = products[products.diagonal().argmax(axis=1), :, np.arange(len(rotations))]
    largest /= np.linalg.norm(largest, axis=1, keepdims=True)
    return largest
