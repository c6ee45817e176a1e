"""Loads the tiles round the camera and the shapes of the trains, and lets go of what has been left behind.

It runs on the loader thread and only schedules. Workers turn files into arrays and the render thread uploads them;
each result calls for the next jobs, as a tile names shapes and a shape names textures. When a batch is complete it
becomes a new `Scene` at once, so nothing is ever seen half loaded.
"""

import itertools
import math
import queue
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from common.arrays import F64, Records
from common.coordinates import TILE_M, Tile, tile_centre, tile_of
from msts.shape_descriptor import descriptor_of
from msts.texture_variants import NIGHT
from msts.tile_names import Square
from viewer3d.gpu.store import Store
from viewer3d.model import PLACEMENT, Model, placements
from viewer3d.residents import Resident, Residents
from viewer3d.scene import Drawable, Scene, build_scene
from viewer3d.scenery import jobs
from viewer3d.scenery.distant import centre_m, distant_files, load_distant
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.land import Dress, Setting
from viewer3d.scenery.objects import ShapeUse
from viewer3d.signals.workings import Workings
from viewer3d.wanted import Rigged, Wanted

_AHEAD_M = 250.0
"""Tiles are loaded this far before they come into view."""
_BEHIND_M = 650.0
"""And kept until they are this far out of it, so that turning back does not load them again."""
_ROUND_TRAIN_M = 500.0
_TILES_AT_ONCE = 2
_SHAPES_TO_A_JOB = 12

Spot = tuple[float, float]


class Focus(NamedTuple):
    """World X and Z of the camera and of the player's cab, and the shapes that are wanted wherever those are."""

    camera: Spot
    train: Spot
    wanted: frozenset[Wanted] = frozenset()
    dress: Dress | None = None
    """None for that of the start."""


class Submit(Protocol):
    def __call__(self, about: str, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...


@dataclass
class _LoadedTile:
    ground: Ground | None = None
    covering: list[Resident] = field(default_factory=list)
    """Terrain and water."""
    own: list[Resident] = field(default_factory=list)
    """Track, trees and transfers."""
    shapes: tuple[ShapeUse, ...] = ()
    placements: Records = field(default_factory=lambda: np.empty(0, PLACEMENT))
    workings: Workings = field(default_factory=Workings)
    lamps: list[Resident] = field(default_factory=list)


def tiles_within(spot: Spot, reach_m: float) -> list[Tile]:
    """Nearest first."""
    (x, z), span = tile_of(*spot), range(-math.ceil(reach_m / TILE_M), math.ceil(reach_m / TILE_M) + 1)

    def gap_m(tile: Tile) -> float:
        return math.hypot(*(max(abs(m - t * TILE_M) - TILE_M / 2, 0) for m, t in zip(spot, tile, strict=True)))

    gaps = sorted((gap_m(tile), tile) for tile in ((x + i, z + j) for i, j in itertools.product(span, span)))
    return [tile for gap, tile in gaps if gap <= reach_m]


def _upright(positions_m: list[F64]) -> Records:
    """One for each model in turn."""
    return placements(np.reshape(positions_m, (-1, 3)), np.eye(3), np.arange(len(positions_m)))


class Streaming:
    def __init__(
        self, setting: Setting, view_distance_m: float, submit: Submit, store: Store, horizon_m: float = 12_000.0
    ) -> None:
        self.scene, self._horizon_m = Scene(), horizon_m
        self.started = self.finished = 0
        """Counts of jobs and uploads, for a progress bar."""
        self._setting, self.view_distance_m, self._submit = setting, view_distance_m, submit
        self._results: queue.SimpleQueue[tuple[Future[Any], Callable[[Any], None]]] = queue.SimpleQueue()
        self._residents = Residents(store, submit, self._when_done, setting.content.demo)
        self._tiles: dict[Tile, _LoadedTile] = {}
        self._shapes: dict[ShapeUse, Resident | None] = {}
        self._broken: set[str] = set()
        self._rigged: dict[str, tuple[Resident, Any] | None] = {}
        self._wanted: dict[str, Wanted] = {}
        self._squares = distant_files(setting)
        self._distant: dict[Square, Resident] = {}
        self._stale: set[Tile] = set()
        """Loaded in another season."""
        self._always: frozenset[Wanted] = frozenset()
        if setting.airways:
            from viewer3d.airline.shapes import shapes_for

            self._always = shapes_for(setting.airways)

    def fill(self, focus: Focus) -> None:
        """Loads all that is in view as one batch, for the start."""
        self._load(tiles_within(focus.camera, self.view_distance_m), set(), focus)

    def follow(self, focus: Focus) -> None:
        """Loads the nearest few tiles that are wanted, and unloads those that are not."""

        def near(margin_m: float) -> list[Tile]:
            round_camera = tiles_within(focus.camera, self.view_distance_m + margin_m)
            return list(dict.fromkeys(round_camera + tiles_within(focus.train, _ROUND_TRAIN_M + margin_m)))

        if focus.dress and focus.dress != self._setting.dress:
            self._change(focus.dress)
        self._stale &= set(near(_BEHIND_M))
        missing = [tile for tile in near(_AHEAD_M) if tile not in self._tiles]
        missing += [tile for tile in near(_BEHIND_M) if tile in self._stale]
        self._load(missing[:_TILES_AT_ONCE], self._tiles.keys() - near(_BEHIND_M), focus)

    def _load(self, tiles: list[Tile], unwanted: set[Tile], focus: Focus) -> None:
        wanted = {each.file: each for each in focus.wanted | self._always if each.file not in self._wanted}
        squares = self._squares_near(focus.camera)
        is_dressed = self.scene.dress == self._setting.dress
        if is_dressed and not (tiles or unwanted or wanted or squares - self._distant.keys()):
            return
        self._wanted |= wanted
        self._stale -= set(tiles)
        for tile in unwanted:
            del self._tiles[tile]
        for tile in tiles:
            self._tiles[tile] = _LoadedTile()
            self._start_scenery(tile)
            self._start(f"the ground of tile {tile}", partial(self._take_ground, tile), jobs.load_ground, tile)
        for shape, stand_in, job in wanted.values():
            self._rigged.setdefault(shape, None)
            self._start(shape, partial(self._take_rigged, shape), job, shape, stand_in)
        for square in squares - self._distant.keys():
            self._start(f"the distant hills at {square}", partial(self._take_distant, square), load_distant, square)
        self._distant = {square: self._distant.get(square, self._residents.nothing) for square in squares}
        self._finish_jobs()
        for tile in tiles:
            if any(use.is_track and use.file in self._broken for use in self._tiles[tile].shapes):
                self._start_scenery(tile)  # Again, now that it is known which track must be generated.
        self._finish_jobs()
        self._publish()

    def _change(self, dress: Dress) -> None:
        """Shapes are loaded again at once, and tiles a few at a time. The old ones are drawn until then."""
        if dress._replace(night=False) != self._setting.dress._replace(night=False):
            self._stale, self._distant, self._broken = set(self._tiles), {}, set()
            again = list(self._shapes)
        else:
            again = [use for use in self._shapes if descriptor_of(Path(use.file)).texture_variants & NIGHT]
        self._setting, self._wanted = self._setting.dressed(dress), {}
        self._start_shapes(again)

    def _squares_near(self, spot: Spot) -> set[Square]:
        return {
            square
            for square in self._squares
            if np.abs(centre_m(square)[::2] - spot).max() < self._horizon_m + square.size * TILE_M / 2
        }

    def _take_distant(self, square: Square, model: Model | None) -> None:
        if model:
            self._distant[square] = self._residents.add(model)

    def _start(self, about: str, take: Callable[[Any], None], job: Callable[..., Any], *arguments: Any) -> None:
        self._when_done(self._submit(about, job, self._setting, *arguments), take)

    def _when_done(self, future: Future[Any], take: Callable[[Any], None]) -> None:
        self.started += 1
        future.add_done_callback(lambda done: self._results.put((done, take)))

    def _finish_jobs(self) -> None:
        while self.finished < self.started:
            future, take = self._results.get()
            take(future.result())
            self.finished += 1

    def _start_scenery(self, tile: Tile) -> None:
        take = partial(self._take_scenery, tile)
        self._start(f"the scenery of tile {tile}", take, jobs.load_scenery, tile, frozenset(self._broken))

    def _take_ground(self, tile: Tile, result: jobs.TileGround | None) -> None:
        if result:
            self._tiles[tile].ground = result.ground
            self._tiles[tile].covering = self._residents.add_all(result.models)

    def _take_scenery(self, tile: Tile, result: jobs.TileScenery | None) -> None:
        if not result:
            return
        loaded = self._tiles[tile]
        loaded.own = self._residents.add_all(result.models)
        loaded.shapes, loaded.placements = result.objects.shapes, result.objects.placements
        loaded.workings, loaded.lamps = result.workings, self._residents.add_all(result.lamps)
        new = [use for use in loaded.shapes if use not in self._shapes]
        self._shapes.update(dict.fromkeys(new))
        self._start_shapes(new)

    def _start_shapes(self, new: list[ShapeUse]) -> None:
        for start in range(0, len(new), _SHAPES_TO_A_JOB):
            uses = new[start : start + _SHAPES_TO_A_JOB]
            self._start(uses[0].file, partial(self._take_shapes, uses), jobs.load_shapes, uses)

    def _take_shapes(self, uses: list[ShapeUse], models: list[Model | None] | None) -> None:
        if models is None and len(uses) > 1:  # One of them spoilt the job. Alone, it costs only itself.
            for use in uses:
                self._start(use.file, partial(self._take_shapes, [use]), jobs.load_shapes, [use])
            return
        for use, model in zip(uses, models or [None], strict=True):
            if model is None:
                self._broken.add(use.file)
            self._shapes[use] = None if model is None else self._residents.add(model)

    def _take_rigged(self, shape: str, loaded_shape: Rigged | None) -> None:
        if loaded_shape:
            self._rigged[shape] = self._residents.add(loaded_shape.model), loaded_shape.rig

    def _publish(self) -> None:
        self._shapes = {use: self._shapes[use] for loaded in self._tiles.values() for use in loaded.shapes}
        stands: list[tuple[list[Resident], Records]] = []
        working: list[tuple[list[Drawable], list[Drawable], Workings]] = []
        for tile, loaded in self._tiles.items():
            own = loaded.covering + loaded.own
            stands.append((own, _upright([tile_centre(tile)] * len(own))))
            shapes = [self._shapes[use] or self._residents.nothing for use in loaded.shapes]
            stands.append((shapes + loaded.lamps, loaded.placements))
            if loaded.lamps or len(loaded.workings.movers) or loaded.workings.lanes:
                working.append(
                    ([each.drawable for each in shapes], [each.drawable for each in loaded.lamps], loaded.workings)
                )
        rigged = {shape: loaded_shape for shape, loaded_shape in self._rigged.items() if loaded_shape}
        version = self.scene.version + 1
        self._residents.keep_only(
            [
                *(each for models, _ in stands for each in models),
                *(v[0] for v in rigged.values()),
                *self._distant.values(),
            ],
            version,
        )
        self.scene = build_scene(
            version,
            [([each.drawable for each in models], placed) for models, placed in stands],
            {tile: loaded.ground for tile, loaded in self._tiles.items()},
            {file: each and (each[0].drawable, each[1]) for file, each in self._rigged.items()},
            working,
            ([each.drawable for each in self._distant.values()], _upright([*map(centre_m, self._distant)])),
            None if self._stale else self._setting.dress,
            self._setting.airways,
        )
