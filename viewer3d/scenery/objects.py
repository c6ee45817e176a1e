"""Which shapes stand on a tile, and where. Signals and level crossings are added by `signals.fitting`."""

from typing import NamedTuple

import numpy as np

from common.arrays import I64, Records
from common.warnings_log import warn_missing
from demo import standins
from msts.lookup import bare_name
from msts.world_records import Kind, World
from viewer3d.model import grouped, placements
from viewer3d.scenery.land import Land
from viewer3d.scenery.track import bare_ends

_LINESIDE_M = 9.0
"""Nearer to a line than this an object keeps its own height on made-up ground: it belongs with the track."""


class ShapeUse(NamedTuple):
    file: str
    is_track: bool = False
    hidden: tuple[int, ...] = ()
    """Parts that are not fitted."""
    node_of: tuple[int, ...] = ()
    """The moving node that carries each part, if any moves."""


class Objects(NamedTuple):
    shapes: tuple[ShapeUse, ...]
    placements: Records
    drawn_uids: I64
    """Of the track and road pieces that need nothing drawn in their place."""
    signs: list[int]
    """The rows of the world file's speed posts that are drawn."""
    rows: I64
    """Of the world file, for the first of the placements."""


def tile_objects(land: Land, world: World, broken: frozenset[str]) -> Objects:
    content, objects = land.setting.content, world.objects
    shapes: dict[ShapeUse, int] = {}
    model = np.full(len(objects), -1)
    shown, is_track, is_global = (
        np.flatnonzero(world.shows_shape() & ~np.isin(objects["kind"], (Kind.SIGNAL, Kind.LEVEL_CROSSING))),
        objects["kind"] == Kind.TRACK,
        world.has_global_shape(),
    )
    for _, rows in grouped(shown, (objects["name"] * 4 + is_track * 2 + is_global)[shown]):
        first = rows[0]
        name = world.names[objects["name"][first]]
        file = content.shape(name, is_global=bool(is_global[first]))
        if not file:
            instead = "drawing it from the track database" if is_track[first] else "left out"
            line = int(objects["line"][first])
            warn_missing(bare_name(name), instead, used_by=land.worlds[world.tile], line=line, count=len(rows))
        elif str(file) not in broken:
            model[rows] = shapes.setdefault(ShapeUse(str(file), bool(is_track[first])), len(shapes))

    drawn = (model >= 0) & ~land.is_airport(world.tile, objects["position_m"][:, 0], objects["position_m"][:, 2])
    positions_m = objects["position_m"][drawn]
    if not land.terrain(world.tile):
        x_m, z_m = positions_m[:, 0], positions_m[:, 2]
        adrift = ~is_track[drawn] & ~land.near_line(x_m, z_m, _LINESIDE_M, roads=False)
        positions_m[adrift, 1] = land.height_m(x_m[adrift], z_m[adrift])
    standing = placements(positions_m, objects["rotation"][drawn], model[drawn])

    drawn_uids = objects["uid"][drawn & is_track | (objects["kind"] == Kind.DYNAMIC_TRACK)].astype(np.int64)
    ends_m, facings = bare_ends(land, world.tile, drawn_uids)
    if len(ends_m):
        stop = shapes.setdefault(ShapeUse(str(content.demo / standins.BUFFER_STOP_SHAPE)), len(shapes))
        standing = np.concatenate([standing, placements(ends_m, facings, stop)])
    return Objects(
        tuple(shapes), standing, drawn_uids, [row for row in world.speed_signs if drawn[row]], np.flatnonzero(drawn)
    )
