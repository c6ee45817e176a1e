"""What is in a tunnel: whatever is under the ground. `Tunnels.cover` says so for the eye, and maps it for the shaders.

Each cell of the map holds the lowest ground in and beside it, so that portals and the sides of cuttings stay in the
light.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from common.arrays import F32, F64, frozen
from common.coordinates import TILE_M, tile_of
from viewer3d.scene import Scene
from viewer3d.sky import ramp
from viewer3d.view import View

CELLS = 128
_CELL_M = 8.0
_MOVES_BY_M = 64.0
_NO_GROUND_M = -1000.0
_LOOKS_AHEAD_M = (0.0, 30.0, 60.0, 90.0, 120.0, 150.0)
_DARK_FROM_M, _DARK_BY_M = 0.5, 3.0
"""Of cover. As in `materials.glsl`."""
_EYES_ADAPT_S = 0.7


class Cover(NamedTuple):
    underground: float = 0.0
    """1 while the eye is in a tunnel."""
    in_sight: float = 0.0
    """1 while it is in one or facing one."""
    heights_m: F32 = frozen(np.full((CELLS, CELLS), _NO_GROUND_M, np.float32))
    """Of the ground round the eye. Rows go north and columns east."""
    place: tuple[float, float, float, float] = (0.5, 0.5, 0.0, 0.0)
    """The uniform `ground_place`."""


class Tunnels:
    def __init__(self) -> None:
        self._last: Cover | None = None
        self._heights_m, self._middle_m, self._version = Cover().heights_m, (0.0, 0.0), -1

    def cover(self, scene: Scene, view: View, real_s: float) -> Cover:
        """The eye takes a moment to adapt, except in the first frame."""
        self._follow(scene, view.eye)
        place = self._place(view.eye)
        ahead = self._cover_ahead(place, view.heading_r)
        underground, in_sight = ahead[0], float(any(ahead))
        if last := self._last:
            step = real_s / _EYES_ADAPT_S
            underground = _towards(last.underground, underground, step)
            in_sight = _towards(last.in_sight, in_sight, step)
        self._last = Cover(underground, in_sight, self._heights_m, place)
        return self._last

    def _follow(self, scene: Scene, eye: F64) -> None:
        x_m, z_m = (round(float(each) / _MOVES_BY_M) * _MOVES_BY_M for each in eye[::2])
        if ((x_m, z_m), scene.version) != (self._middle_m, self._version):
            self._middle_m, self._version = (x_m, z_m), scene.version
            heights_m = _sampled(scene, x_m, z_m)
            heights_m = np.minimum(np.minimum(heights_m[:-2], heights_m[1:-1]), heights_m[2:])
            self._heights_m = frozen(np.minimum(np.minimum(heights_m[:, :-2], heights_m[:, 1:-1]), heights_m[:, 2:]))

    def _place(self, eye: F64) -> tuple[float, float, float, float]:
        side_m = CELLS * _CELL_M
        u, v = (
            (float(at_m) - m + _CELL_M / 2) / side_m + 0.5 for at_m, m in zip(eye[::2], self._middle_m, strict=True)
        )
        return u, v, float(eye[1]), 1 / side_m

    def _cover_ahead(self, place: tuple[float, ...], heading_r: float) -> list[float]:
        """From 0 in the open to 1 underground: at the eye, and at steps level with it in the way that it looks."""
        u, v, height_m, per_m = place
        east, north = math.sin(heading_r) * per_m, math.cos(heading_r) * per_m
        grounds_m = (
            self._heights_m.item(int((v + north * m) * CELLS), int((u + east * m) * CELLS)) for m in _LOOKS_AHEAD_M
        )
        return [ramp(ground_m - height_m, _DARK_FROM_M, _DARK_BY_M) for ground_m in grounds_m]


def _towards(value: float, wanted: float, step: float) -> float:
    return min(max(wanted, value - step), value + step)


def _sampled(scene: Scene, x_m: float, z_m: float) -> F32:
    """With a cell to spare all round."""
    steps_m = (np.arange(CELLS + 2) - CELLS // 2 - 1) * _CELL_M
    heights_m = np.full((CELLS + 2, CELLS + 2), _NO_GROUND_M, np.float32)
    for tile in {tile_of(x_m + dx, z_m + dz) for dx, dz in itertools.product(steps_m[[0, -1]].tolist(), repeat=2)}:
        if ground := scene.grounds.get(tile):
            east, south = (x_m + steps_m) / TILE_M - tile[0] + 0.5, tile[1] + 0.5 - (z_m + steps_m) / TILE_M
            columns, rows = (np.flatnonzero((share >= 0) & (share <= 1)) for share in (east, south))
            across, down = (np.rint(share * ground.cells).astype(np.intp) for share in (east[columns], south[rows]))
            heights_m[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = ground.heights_m[down][:, across]
    return heights_m
