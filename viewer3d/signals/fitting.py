"""Fits out the signals, crossings, points, speed posts and animated scenery of one tile: lamps, moving parts, figures.

A signal whose shape is missing or broken, and one of a standard type that no world file draws, becomes a plain post
with its lamps in a column. So a driver always sees what the simulator obeys.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F32, F64, Records
from common.coordinates import rotation_from_angles, tile_of
from common.errors import ContentError
from common.sources import remembered
from common.warnings_log import collecting, warn_missing, warn_unusable
from demo import standins
from msts.content import find_texture
from msts.lookup import bare_name
from msts.signal_config import Lamp, Lens, SignalType, shape_key
from msts.world_records import ANIMATED, Kind, World
from simulator.signals.loading import load_plan
from simulator.signals.plan import Plan
from simulator.signals.standard import TYPES
from simulator.track.graph import Place
from simulator.track.hands import right_exit
from viewer3d.lineside.lanes import tile_lanes
from viewer3d.model import PART_POSE, PLACEMENT, Model
from viewer3d.scene import joined
from viewer3d.scenery.land import Land
from viewer3d.scenery.objects import Objects, ShapeUse
from viewer3d.signals import models
from viewer3d.signals.skeleton import Skeleton, read_skeleton
from viewer3d.signals.workings import CROSSING_ITEMS, LAMP, MOVER, NOBODY, PHASES, SHOWINGS, Workings

_ASIDE_M = 2.3
"""A plain signal stands this far from its track: to the right, unless the world file has it on the left."""
_TOGETHER_M = 3.0
_PLAIN_LAMP_M = 0.13
_LEAST_TIME_S = 1e-3
_THROW_S = 0.8
_LEVER = (1,)
"""The part of the demo's lever that moves."""


class Fitted(NamedTuple):
    objects: Objects
    """The tile's, with those of its signals and crossings that stand still. Movers index its shapes too."""
    workings: Workings
    lamps: list[Model]
    """What the lamps index."""
    models: list[Model]
    """Plain signals and the figures on speed posts, about the tile's centre."""


class _Head(NamedTuple):
    number: int
    """In the plan."""
    type: SignalType
    matrix: str = ""


class _Drive(NamedTuple):
    """Keyed parts that move together."""

    parts: tuple[int, ...]
    last_frame: float
    fields: dict[str, object]
    """Of `MOVER`."""


class _Lookups:
    """What is looked up for every tile of a route."""

    def __init__(self, land: Land) -> None:
        with collecting():  # The simulator reports on the signals.
            self.plan: Plan = load_plan(land.setting.content, land.setting.route)
        self.head_of_item = {head.item: number for number, head in enumerate(self.plan.heads)}
        self.skeleton = remembered(read_skeleton, 256)
        self.cycles = remembered(self._cycles, 256)
        self.standard_on: dict[tuple[int, int], list[int]] = {}
        """Signals of the standard types, by tile."""
        for number, signal in enumerate(self.plan.signals):
            if self.plan.heads[signal.all_heads()[0]].type in TYPES:
                x_m, _, z_m = land.rails.pose_at(Place(signal.way, signal.offset_m))[0]
                self.standard_on.setdefault(tile_of(x_m, z_m), []).append(number)

    def _cycles(self, file: Path, parts: tuple[int, ...], last_frame: float) -> dict[int, F32]:
        return self.skeleton(file).cycles(parts, last_frame)


lineside_of = remembered(_Lookups)


def fit_out(land: Land, world: World, objects: Objects) -> Fitted:
    fitter = _Fitter(land, world, objects)
    shown = world.shows_shape()
    for row in world.signals:
        if shown[row]:
            fitter.add_signal(row)
    for row in world.level_crossings:
        if shown[row]:
            fitter.add_crossing(row)
    fitter.add_plain_signals()
    fitter.animate()
    fitter.add_levers()
    return fitter.fitted()


class _Fitter:
    def __init__(self, land: Land, world: World, objects: Objects) -> None:
        self._land, self._world, self._objects, self._lineside = land, world, objects, lineside_of(land)
        self._plan, self._is_global = self._lineside.plan, world.has_global_shape()
        self._shapes = {use: index for index, use in enumerate(objects.shapes)}
        self._standing: list[tuple[object, ...]] = []
        self._lenses: dict[Lens, int] = {}
        self._lamps: list[tuple[object, ...]] = []
        self._movers: list[Records] = []
        self._cycles: dict[tuple[ShapeUse, float, int], tuple[int, F32]] = {}
        self._masts_m: list[F64] = []
        self._moved: list[int] = []
        """Placements that have become movers."""
        self._shapeless: list[tuple[list[_Head], F64 | None]] = []
        self._posts: dict[int, list[models.Post]] = {}
        """By way."""

    def add_signal(self, row: int) -> None:
        mast, placed, config = self._world.signals[row], self._world.objects[row], self._plan.config
        sub_objects = config.shapes.get(shape_key(self._world.names[placed["name"]]), {})
        heads = []
        for index, item in mast.heads:
            if (number := self._lineside.head_of_item.get(item)) is not None:
                part = sub_objects.get(index)
                drawn_as = config.types.get(part.signal_type if part else "") or self._plan.type_of(number)
                heads.append(_Head(number, drawn_as, part.matrix if part else ""))
        file = self._shape_file(row, "drawing a plain signal" if any(h.type.lamps for h in heads) else "left out")
        if not file:
            self._shapeless.append((heads, placed["position_m"]))
            return
        if any(head.type.lamps for head in heads):
            self._masts_m.append(placed["position_m"])
        skeleton = self._lineside.skeleton(file)
        for head in heads:
            frame = skeleton.frame_of(head.matrix)
            rotation, at_m = (
                placed["rotation"] @ frame[:3, :3],
                placed["position_m"] + placed["rotation"] @ frame[:3, 3],
            )
            self._add_lamps(head, head.type.lamps, at_m, rotation)
        self._stand(
            row, ShapeUse(str(file), hidden=skeleton.unfitted(sub_objects, mast.fitted)), list(_arms(skeleton, heads))
        )

    def add_crossing(self, row: int) -> None:
        if not (file := self._shape_file(row, "left out")):
            return
        crossing, skeleton = self._world.level_crossings[row], self._lineside.skeleton(file)
        animation, items = skeleton.shape.animation, self._world.track_items.get(row, ())[:CROSSING_ITEMS]
        drives = []
        if animation and items:
            stroke = animation.frames_per_s / 30
            last_frame = max(animation.frames, stroke) if crossing.animation_s < 0 else stroke
            fields = {
                "items": (*items, *[NOBODY] * (CROSSING_ITEMS - len(items))),
                "warning_s": crossing.warning_s,
                "minimum_m": crossing.minimum_m,
                "phases": PHASES * (np.arange(SHOWINGS + 1) == 1),
                "phases_per_s": PHASES * stroke / last_frame / max(abs(crossing.animation_s), _LEAST_TIME_S),
                "loops": crossing.animation_s < 0,
            }
            drives = [_Drive(tuple(skeleton.keyed(range(len(skeleton.parents)))), last_frame, fields)]
        self._stand(row, ShapeUse(str(file)), drives)

    def add_plain_signals(self) -> None:
        drawn = {item for mast in self._world.signals.values() for _, item in mast.heads}
        for signal in self._lineside.standard_on.get(self._world.tile, ()):
            heads = [
                head for head in self._plan.signals[signal].all_heads() if self._plan.heads[head].item not in drawn
            ]
            self._shapeless.append(([_Head(head, self._plan.type_of(head)) for head in heads], None))
        for shapeless in self._shapeless:
            self._add_plain(*shapeless)

    def animate(self) -> None:
        """Points and looping scenery, among the objects that are placed already."""
        objects, placed = self._objects, self._world.objects[self._objects.rows]
        owners = self._land.rails.junctions.world_object
        here = np.flatnonzero((owners[:, :2] == self._world.tile).all(axis=1))
        junctions = dict(zip(owners[here, 2].tolist(), here.tolist(), strict=True))
        is_points = (placed["kind"] == Kind.TRACK) & np.isin(placed["uid"], owners[here, 2])
        for index in np.flatnonzero(is_points | (placed["flags"] & ANIMATED != 0)).tolist():
            use = objects.shapes[objects.placements["model"][index]]
            try:
                skeleton = self._lineside.skeleton(Path(use.file))
            except ContentError:
                continue  # Reported when its model is made.
            junction = junctions[int(placed["uid"][index])] if is_points[index] else NOBODY
            if drive := self._drive_of(skeleton, junction):
                self._moved.append(index)
                pose = objects.placements[index]
                self._stand(int(objects.rows[index]), use, [drive], pose["position"])

    def add_levers(self) -> None:
        """Beside the points that are drawn from the track database, and so have no blades."""
        junctions, file = self._land.rails.junctions, self._land.setting.content.demo / standins.POINTS_LEVER_SHAPE
        is_here = (junctions.world_object[:, :2] == self._world.tile).all(axis=1)
        is_bare = ~np.isin(junctions.world_object[:, 2], self._objects.drawn_uids)
        for junction in np.flatnonzero(is_here & is_bare).tolist():
            drive = _thrown(_LEVER, junction, 1 - right_exit(self._land.rails, junction))
            pose = junctions.position_m[junction], rotation_from_angles((0.0, junctions.heading_r[junction], 0.0))
            self._place(junction, ShapeUse(str(file)), [drive], *pose)

    def _drive_of(self, skeleton: Skeleton, junction: int) -> _Drive | None:
        animation, parts = skeleton.shape.animation, tuple(skeleton.keyed(range(len(skeleton.parents))))
        if not (animation and parts and animation.frames > 0):
            return None
        if junction == NOBODY:
            per_s = PHASES * animation.frames_per_s / animation.frames
            return _Drive(parts, animation.frames, {"loops": True, "phases_per_s": per_s})
        return _thrown(parts, junction, self._land.rails.junctions.default_exit[junction])

    def fitted(self) -> Fitted:
        lanes = tuple(tile_lanes(self._land, self._world, self._shapes))
        still = np.delete(self._objects.placements, self._moved)
        standing = np.concatenate([still, np.array(self._standing, PLACEMENT)])
        cycles = np.array([cycle for _, cycle in self._cycles.values()], np.float32).reshape(-1, PHASES + 1, 3, 4)
        movers = joined(self._movers, MOVER)
        posts = [post for posts in self._posts.values() for post in posts]
        signs = [row for row in self._objects.signs if self._has_figures(row)]
        return Fitted(
            self._objects._replace(shapes=tuple(self._shapes), placements=standing),
            Workings(np.array(self._lamps, LAMP), movers, cycles, lanes),
            [models.lamp_model(self._usable(lens)) for lens in self._lenses],
            [
                models.plain_signals_model(posts, self._world.tile),
                models.figures_model(self._world, self._plan.sign_texts, signs),
            ],
        )

    def _usable(self, lens: Lens) -> Lens:
        return lens if self._has_texture(lens.texture, "drawing round lamps", self._plan.config.file) else Lens()

    def _has_figures(self, row: int) -> bool:
        """There is no stand-in, because builders give a painted sign a clear texture and leave its figures adrift."""
        texture = self._world.speed_signs[row].digit_texture
        return self._has_texture(texture, "leaving out the figures", self._land.worlds[self._world.tile])

    def _has_texture(self, name: str, instead: str, used_by: Path | str) -> bool:
        found = name and find_texture(name, self._land.setting.content.texture_folders())
        if name and not found:
            warn_missing(name, instead, used_by=used_by)
        return bool(found)

    def _shape_file(self, row: int, instead: str) -> Path | None:
        """One whose skeleton can be read."""
        placed = self._world.objects[row]
        name = self._world.names[placed["name"]]
        file = self._land.setting.content.shape(name, is_global=bool(self._is_global[row]))
        if not file:
            warn_missing(
                bare_name(name), instead, used_by=self._land.worlds[self._world.tile], line=int(placed["line"])
            )
            return None
        try:
            self._lineside.skeleton(file)
        except ContentError as error:
            warn_unusable(error, instead)
            return None
        return file

    def _stand(self, row: int, use: ShapeUse, drives: Sequence[_Drive], at_m: F64 | None = None) -> None:
        placed = self._world.objects[row]
        at_m = placed["position_m"] if at_m is None else at_m
        self._place((self._world.tile, row), use, drives, at_m, placed["rotation"])

    def _place(self, key: object, use: ShapeUse, drives: Sequence[_Drive], at_m: F64, rotation: F64) -> None:
        file, hidden = Path(use.file), use.hidden
        drive_of = {part: drive for drive in drives for part in drive.parts if part not in hidden}
        carriers = self._lineside.skeleton(file).carriers(drive_of) if drive_of else []
        moving = sorted(set(carriers) - {-1})
        node_of = tuple(moving.index(part) + 1 if part >= 0 else 0 for part in carriers) if moving else ()
        use = use._replace(node_of=node_of)
        placement = at_m, rotation, self._shapes.setdefault(use, len(self._shapes))
        if not moving:
            self._standing.append(placement)
            return
        movers = np.zeros(1 + len(moving), MOVER)
        movers["placement"] = placement
        movers["head"] = movers["items"] = movers["junction"] = movers["cycle"] = NOBODY
        movers["placement"]["model"][1:] = PART_POSE
        movers["key"] = (hash((key,)) >> 16 << 15) + np.arange(len(movers))
        for mover, part in zip(movers[1:], moving, strict=True):
            drive = drive_of[part]
            cycle = len(self._cycles), self._lineside.cycles(file, drive.parts, drive.last_frame)[part]
            mover["cycle"] = self._cycles.setdefault((use, drive.last_frame, part), cycle)[0]
            for field, value in drive.fields.items():
                mover[field] = value
        self._movers.append(movers)

    def _add_plain(self, heads: list[_Head], near_m: F64 | None) -> None:
        """Signals that stand together share a post. An indicator beside a real mast gets none: it would hide that."""
        is_beside_mast = near_m is not None and any(math.dist(near_m[::2], m[::2]) < _TOGETHER_M for m in self._masts_m)
        for head in heads:
            signal = self._plan.signals[self._plan.signal_of_item[self._plan.heads[head.number].item]]
            if head.type.lamps and (signal.stops or not is_beside_mast):
                post = self._post_for(Place(signal.way, signal.offset_m), near_m)
                plain = head._replace(type=msgspec.structs.replace(head.type, lens=Lens()))
                self._add_lamps(plain, _stacked(head.type.lamps, post.lamps), post.foot_m, post.rotation)
                post.lamps += len(head.type.lamps)

    def _post_for(self, place: Place, near_m: F64 | None) -> models.Post:
        on_track_m, tangent = self._land.rails.pose_at(place)
        rotation = rotation_from_angles((0.0, math.atan2(tangent[0], tangent[2]), 0.0))
        is_left = near_m is not None and (near_m - on_track_m) @ rotation[:, 0] < -1.0
        foot_m = on_track_m + rotation[:, 0] * (-_ASIDE_M if is_left else _ASIDE_M)
        posts = self._posts.setdefault(place.way, [])
        post = next((post for post in posts if math.dist(post.foot_m, foot_m) < _TOGETHER_M), None)
        if not post:
            posts.append(post := models.Post(foot_m, rotation))
        return post

    def _add_lamps(self, head: _Head, lamps: dict[int, Lamp], at_m: F64, rotation: F64) -> None:
        on_s, off_s = head.type.flash_s
        facing = -rotation[:, 2] / max(float(np.linalg.norm(rotation[:, 2])), 1e-9)
        for index, lamp in lamps.items():
            columns = np.array([lamp.colour, (min(lamp.radius_m, 1.0), 0.0, 0.0), facing]).T
            lens = self._lenses.setdefault(head.type.lens, len(self._lenses))
            placement = at_m + rotation @ lamp.position_m, columns, lens
            for number, shown in head.type.draw_states.items():
                if index in shown.steady or index in shown.flashing:
                    timing_s = (on_s, on_s + off_s) if index in shown.flashing and on_s * off_s else (1.0, 1.0)
                    darkness = lamp.dark_while_moving, not head.type.lit_by_day
                    self._lamps.append((placement, head.number, number, *timing_s, *darkness))


def _thrown(parts: tuple[int, ...], junction: int, exit_at_rest: int) -> _Drive:
    phases = PHASES * (np.arange(SHOWINGS + 1) != exit_at_rest)
    return _Drive(parts, 1.0, {"junction": junction, "phases": phases, "phases_per_s": PHASES / _THROW_S})


def _stacked(lamps: dict[int, Lamp], below: int) -> dict[int, Lamp]:
    """In their own order of height, above some that are there already."""
    rising = sorted(lamps, key=lambda index: lamps[index].position_m[1])
    heights_m = {index: models.LOWEST_LAMP_M + place * models.LAMP_PITCH_M for place, index in enumerate(rising, below)}
    return {i: Lamp(lamps[i].colour, (0.0, y_m, models.BOARD_FRONT_M), _PLAIN_LAMP_M) for i, y_m in heights_m.items()}


def _arms(skeleton: Skeleton, heads: Sequence[_Head]) -> Iterator[_Drive]:
    """Outermost first, so that an arm that hangs from another head's keeps its own parts."""
    groups = [(head, skeleton.under(skeleton.named(head.matrix))) for head in heads if head.type.is_semaphore]
    for head, under in sorted(groups, key=lambda group: -len(group[1])):
        parts, states = tuple(skeleton.keyed(under)), head.type.draw_states
        resting = states.get(head.type.draw_state_of(min(head.type.aspects, default=0)), states.get(0))
        shown = [states.get(number, resting) for number in range(SHOWINGS)]
        frames = np.array([max(each.arm_frame, 0.0) if each else 0.0 for each in (*shown, resting)])
        if frames.max() == 2 and skeleton.most_keys(parts) == 2:
            frames = np.maximum(frames - 1, 0)
        last_frame = float(frames.max()) or 1.0
        phases_per_s = PHASES / last_frame / max(head.type.arm_s_per_frame, _LEAST_TIME_S)
        fields = {"head": head.number, "phases": frames * PHASES / last_frame, "phases_per_s": phases_per_s}
        yield _Drive(parts, last_frame, fields)
