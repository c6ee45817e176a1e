"""What the simulator needs from world files: where the overhead wire is, and what each fuel point supplies."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import Bools
from common.cache import cached
from common.coordinates import Tile, tile_of
from common.errors import ContentError
from common.warnings_log import collecting
from msts.stock import Supply
from msts.world import read_world, world_files
from simulator.track.graph import Place
from simulator.track.layout import Layout

_SUPPLIES = {5: Supply.WATER, 6: Supply.COAL, 7: Supply.DIESEL, 8: Supply.COAL, 9: Supply.SAND}
"""By `PickupType`. Wood burns as coal does."""


class FuelPoint(NamedTuple):
    place: Place
    supply: Supply


class _Tile(msgspec.Struct, frozen=True):
    unwired_uids: list[int] = []
    pickup_types: dict[int, int] = {}
    """By track item id."""


def wired_sections(route: Path, layout: Layout) -> Bools:
    """For each section of an electrified route. Reads the world file of every tile with track on it."""
    objects = layout.sections.world_object.tolist()
    tiles = _read_tiles(route, {(x, z) for x, z, _ in objects})
    unwired = {(*tile, uid) for tile, found in tiles for uid in found.unwired_uids}
    return np.array([tuple(drawn_by) not in unwired for drawn_by in objects], np.bool_)


def fuel_points(route: Path, layout: Layout) -> tuple[FuelPoint, ...]:
    """Reads only the tiles that have a pickup's track item on them."""
    points_m = [layout.pose_at(place)[0] for place in layout.pickups.values()]
    return tuple(
        FuelPoint(layout.pickups[item], _SUPPLIES[pickup_type])
        for _, found in _read_tiles(route, {tile_of(x_m, z_m) for x_m, _, z_m in points_m})
        for item, pickup_type in found.pickup_types.items()
        if item in layout.pickups and pickup_type in _SUPPLIES
    )


def _read_tiles(route: Path, tiles: Iterable[Tile]) -> Iterator[tuple[Tile, _Tile]]:
    files = world_files(route) if tiles else {}
    return ((tile, _read_tile(files[tile])) for tile in sorted(tiles) if tile in files)


@cached
def _read_tile(file: Path) -> _Tile:
    try:
        with collecting():  # Faults in scenery are for whoever draws it to report.
            world = read_world(file)
    except ContentError:
        return _Tile()
    return _Tile(
        world.unwired_uids().tolist(),
        {item: pickup.supply for row, pickup in world.pickups.items() for item in world.track_items.get(row, ())},
    )
