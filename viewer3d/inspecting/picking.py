"""Workers' jobs: what a ray from the eye meets first among shapes, signals' lamps and ground, and which view is clear.

They go by the same placements and models as are drawn, at their finest level, so nothing is kept for them. Clear
parts of a texture count as solid, and trees in forests and trains are not met.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from common.coordinates import TILE_M, Tile, tile_of
from common.warnings_log import collecting
from msts.world_records import Kind, World
from viewer3d.model import Model
from viewer3d.scenery.jobs import load_shapes
from viewer3d.scenery.land import Land, Setting, land_of
from viewer3d.scenery.objects import Objects, ShapeUse, tile_objects
from viewer3d.signals.fitting import fit_out, lineside_of

REACH_M = 1500.0
_LARGEST_M = 400.0
"""No shape is taken to reach further than this from its origin."""
_BESIDE_M = 120.0
"""The same for one that spoils a view. Each shape within it has to be loaded."""
_GROUND_STEP_M = 1.0
_SUNK_M = 1.0
"""Track lies so close to the ground that it is preferred up to this far behind it."""
_LAMP_M, _LAMP_R = 0.5, 0.008
"""A lamp is met within this much of it, and more from afar, where it is too small to aim at."""


class Picked(NamedTuple):
    distance_m: float
    kind: str
    file: str = ""
    """Its shape or terrain file."""
    textures: tuple[str, ...] = ()
    world: str = ""
    line: int = 0
    uid: int = 0
    signals: tuple[int, ...] = ()


def pick(setting: Setting, eye: F64, ray: F64) -> Picked | None:
    """`ray` is a unit vector."""
    with collecting():  # Loading has reported all this.
        land = land_of(setting)
        found = list(_ground(land, eye, ray))
        reach_m = found[0].distance_m + _SUNK_M if found else REACH_M
        nearest = [each for tile in _tiles(eye, ray, reach_m) for each in _on_tile(land, tile, eye, ray, reach_m)]
    return min(nearest or found, key=lambda each: each.distance_m, default=None)


def clearest(setting: Setting, eyes: F64, sights: F64) -> int:
    """The first of `eyes` from which shapes hide at most one of `sights`, or else the one from which fewest are."""
    hidden: list[int] = []
    with collecting():
        land = land_of(setting)
        worlds = map(land.world, _tiles(sights[0], np.zeros(3), 0.0))
        tiles = [_Shapes(land, world, tile_objects(land, world, frozenset()), _BESIDE_M) for world in worlds]
        for eye in eyes:
            hidden.append(sum(any(shapes.hide(sight, eye) for shapes in tiles) for sight in sights))
            if hidden[-1] <= 1:
                break
    return hidden.index(min(hidden))


def distance_to_m(model: Model, origin: F64, ray: F64) -> float:
    """In lengths of `ray`, and in the model's own space. Infinite if it is missed."""
    first, second, third = model.nearest_triangles().transpose(1, 0, 2) - origin
    sides = np.stack([np.cross(a, b) @ ray for a, b in ((first, second), (second, third), (third, first))])
    is_met = ((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0)) & (sides.sum(axis=0) != 0)
    ahead = (np.cross(first, second) * third).sum(axis=1)[is_met] / sides.sum(axis=0)[is_met]
    return float(ahead[ahead > 0].min(initial=math.inf))


def _ground(land: Land, eye: F64, ray: F64) -> Iterator[Picked]:
    """Where the ray goes down into it, so that an eye in a tunnel sees what is in the tunnel."""
    along_m = np.arange(0.0, REACH_M, _GROUND_STEP_M)
    x_m, y_m, z_m = (eye + np.outer(along_m, ray)).T
    is_under = y_m < land.height_m(x_m, z_m)
    for step in (1 + np.flatnonzero(is_under[1:] & ~is_under[:-1]))[:1]:
        terrain = land.terrain(tile_of(x_m[step], z_m[step]))
        yield Picked(
            float(along_m[step]), "Terrain" if terrain else "Made-up ground", str(terrain[1]) if terrain else ""
        )


def _tiles(eye: F64, ray: F64, reach_m: float) -> list[Tile]:
    ends_m = np.array([eye, eye + reach_m * ray])[:, ::2]
    (west, south), (east, north) = (
        np.floor(corner_m / TILE_M + 0.5).astype(int).tolist()
        for corner_m in (ends_m.min(axis=0) - _LARGEST_M, ends_m.max(axis=0) + _LARGEST_M)
    )
    return [(x, z) for x in range(west, east + 1) for z in range(south, north + 1)]


def _on_tile(land: Land, tile: Tile, eye: F64, ray: F64, reach_m: float) -> Iterator[Picked]:
    world = land.world(tile)
    objects = tile_objects(land, world, frozenset())
    lamps = fit_out(land, world, objects).workings.lamps
    ahead_m, aside_m = _passing(lamps["placement"]["position"], eye, ray)
    for lamp in np.flatnonzero((ahead_m > 0) & (ahead_m < reach_m) & (aside_m < _LAMP_M + _LAMP_R * ahead_m)):
        plan = lineside_of(land).plan
        item = plan.heads[lamps["head"][lamp]].item
        masts = (row for row, mast in world.signals.items() if any(item == each for _, each in mast.heads))
        picked = Picked(float(ahead_m[lamp] - _LAMP_M), "Signal", signals=(plan.signal_of_item[item],))
        yield picked if (row := next(masts, None)) is None else _described(land, world, row, picked.distance_m, None)
    for row, distance_m, model in _Shapes(land, world, objects, _LARGEST_M).met(eye, ray, reach_m):
        yield _described(land, world, row, distance_m, model)


class _Shapes:
    """Those of one tile, each loaded when a ray first passes within `largest_m` of it."""

    def __init__(self, land: Land, world: World, objects: Objects, largest_m: float) -> None:
        self._land, self._world, self._largest_m = land, world, largest_m
        self._positions_m = world.objects["position_m"].copy()
        self._positions_m[objects.rows] = objects.placements["position"][: len(objects.rows)]
        self._models: dict[int, tuple[Model | None, float]] = {}

    def hide(self, sight: F64, eye: F64) -> bool:
        reach_m = math.dist(sight, eye)
        return any(self.met(eye, (sight - eye) / reach_m, reach_m))

    def met(self, eye: F64, ray: F64, reach_m: float) -> Iterator[tuple[int, float, Model]]:
        """Each one's row in the world file, its distance and its model."""
        world, largest_m = self._world, self._largest_m
        ahead_m, aside_m = _passing(self._positions_m, eye, ray)
        is_near = (aside_m < largest_m) & (ahead_m > -largest_m) & (ahead_m < reach_m + largest_m)
        for row in np.flatnonzero(is_near & world.shows_shape()).tolist():
            rotation, (model, radius_m) = world.objects[row]["rotation"], self._model(row)
            if model and aside_m[row] < radius_m * np.linalg.norm(rotation, axis=0).max():
                inward = np.linalg.pinv(rotation.astype(np.float64))
                distance_m = distance_to_m(model, inward @ (eye - self._positions_m[row]), inward @ ray)
                if distance_m < reach_m:
                    yield row, distance_m, model

    def _model(self, row: int) -> tuple[Model | None, float]:
        """And its radius."""
        placed = self._world.objects[row]
        if placed["name"] not in self._models:
            file = _shape_file(self._land, self._world, row)
            uses = [ShapeUse(file, bool(placed["kind"] == Kind.TRACK))] if file else []
            loaded = next(iter(load_shapes(self._land.setting, uses)), None)
            self._models[placed["name"]] = loaded, loaded.radius_m if loaded else 0.0
        return self._models[placed["name"]]


def _passing(points_m: F64, eye: F64, ray: F64) -> tuple[F64, F64]:
    """How far along the ray each point is, and how far from it."""
    ahead_m = (points_m - eye) @ ray
    return ahead_m, np.linalg.norm(points_m - eye - np.outer(ahead_m, ray), axis=1)


def _shape_file(land: Land, world: World, row: int) -> str:
    name = world.names[world.objects["name"][row]]
    return str(land.setting.content.shape(name, is_global=bool(world.has_global_shape()[row])) or "")


def _described(land: Land, world: World, row: int, distance_m: float, model: Model | None) -> Picked:
    placed, signal_of = world.objects[row], lineside_of(land).plan.signal_of_item
    items = [item for _, item in world.signals[row].heads] if row in world.signals else []
    return Picked(
        distance_m,
        Kind(placed["kind"]).name.replace("_", " ").capitalize(),
        _shape_file(land, world, row) or f"{world.names[placed['name']]} (missing)",
        tuple(dict.fromkeys(material.texture for material in model.materials)) if model else (),
        str(land.worlds[world.tile]),
        int(placed["line"]),
        int(placed["uid"]),
        tuple(dict.fromkeys(signal_of[item] for item in items if item in signal_of)),
    )
