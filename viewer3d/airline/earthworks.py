"""What an airport does to the land: it is levelled, sown with grass, and cleared. Nothing outside it is touched."""

from collections.abc import Sequence

import numpy as np

from common.arrays import F64, Bools
from common.coordinates import TILE_M, Tile
from demo.airline.plans import BANK_M
from simulator.airline.airways import Field
from simulator.track.country import ease
from viewer3d.scenery.ground import Ground, grid_m


class Earthworks:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = [field for field in fields if not field.is_far]

    def levelled(self, ground: Ground) -> Ground:
        heights_m = ground.heights_m
        for field in self._touching(ground.tile):
            share = ease(_inside_m(field, *grid_m(ground.tile, ground.cells)) / BANK_M)
            heights_m = (heights_m + share * (field.height_m - heights_m)).astype(np.float32)
        return Ground(ground.tile, heights_m)

    def covers(self, tile: Tile, x_m: F64, z_m: F64, within_m: float = 0.0) -> Bools:
        """Which points in or near a tile are at least that far inside an airport."""
        nowhere = np.zeros(np.broadcast_shapes(x_m.shape, z_m.shape), bool)
        inside = (_inside_m(field, x_m, z_m) > within_m for field in self._touching(tile, TILE_M))
        return np.asarray(np.any([nowhere, *inside], axis=0))

    def _touching(self, tile: Tile, margin_m: float = 0.0) -> list[Field]:
        x_m, z_m = np.multiply(tile, TILE_M)
        return [field for field in self._fields if _inside_m(field, x_m, z_m) > -TILE_M / 2 - margin_m]


def _inside_m(field: Field, x_m: F64, z_m: F64) -> F64:
    (east_m, north_m), (half_east_m, half_north_m) = field.position_m, field.half_m
    return np.minimum(half_east_m - np.abs(x_m - east_m), half_north_m - np.abs(z_m - north_m))
