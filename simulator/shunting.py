"""The work done from the ground: points, couplings, hoses, angle cocks and handbrakes, on any train that is not the
computer's or another driver's.

`LookRound` says what somebody at a place can reach, and how it stands. The actions are listed in `actions.py`.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import msgspec
import numpy as np

from common.arrays import F64
from simulator import commands
from simulator.commands import NOBODY
from simulator.passengers.gazetteer import Platform, beside
from simulator.player import Player
from simulator.queries import Query
from simulator.trains.train import Train

POINTS_REACH_M = 10.0
_COUPLING_REACH_M = 5.0
_BESIDE_TRACK_M = 4.5
_PLATFORM_EDGE_M, _PLATFORM_BACK_M, _PLATFORM_RISE_M = 1.5, 6.0, 0.8
"""Routes give only a platform's track and side, so every one is taken to be of the usual width and height."""
_OTHER_LEVEL_M = 6.0
"""Further above or below than this, a track is on a bridge or in a tunnel."""
_NO_SUCH_CAR = "There is no such car"

_OnCar = TypeVar("_OnCar", commands.Uncouple, commands.SetHose, commands.SetAngleCock, commands.SetHandbrake)


class NearPoints(msgspec.Struct, frozen=True):
    junction: int
    distance_m: float
    set_right: bool
    """As seen from the toe."""


class NearJoint(msgspec.Struct, frozen=True):
    """Where a car ends. Ahead is towards car 0, and a cock is None where there is no car."""

    car_ahead: int
    cock_ahead: bool | None
    cock_behind: bool | None
    hose: bool
    handbrake_ahead: bool
    handbrake_behind: bool

    @property
    def is_coupled(self) -> bool:
        return self.cock_ahead is not None and self.cock_behind is not None


class NearCar(msgspec.Struct, frozen=True):
    train: int
    car: int
    handbrake: bool
    joint: NearJoint | None


class AtHand(msgspec.Struct, frozen=True):
    points: NearPoints | None
    """The nearest, however far off."""
    car: NearCar | None


class LookRound(Query[AtHand], frozen=True):
    point_m: tuple[float, float, float]


class FindRails(Query[float | None], frozen=True):
    """The height of the track that a place is beside, if any, or of the platform that it is on."""

    point_m: tuple[float, float, float]


def look_round(player: Player, request: LookRound) -> AtHand:
    point_m, track = np.array(request.point_m), player.railway.track
    points = None
    if len(positions_m := track.layout.junctions.position_m):
        junction = int(np.argmin(away_m := np.linalg.norm(positions_m - point_m, axis=1)))
        set_right = bool(track.points[junction] == track.right_hand_exit(junction))
        points = NearPoints(junction, float(away_m[junction]), set_right)
    trains = (train for train in player.railway.on_track if train.crew in (player.crew, NOBODY))
    near = (found for train in trains if (found := _beside(train, point_m)))
    return AtHand(points, min(near, key=lambda found: found[0], default=(0, None))[1])


def find_rails(player: Player, request: FindRails) -> float | None:
    layout, point_m = player.railway.track.layout, np.array(request.point_m)
    is_raised = any(_is_on(each, point_m) for each in player.platforms) and not layout.locate(point_m, _PLATFORM_EDGE_M)
    place = layout.locate(point_m, _PLATFORM_BACK_M if is_raised else _BESIDE_TRACK_M)
    return float(layout.pose_at(place)[0][1]) + _PLATFORM_RISE_M * is_raised if place else None


def _is_on(platform: Platform, point_m: F64) -> bool:
    line_m = platform.line_m
    if math.dist(line_m[0], point_m) > len(line_m) * math.dist(line_m[0], line_m[1]) + _PLATFORM_BACK_M:
        return False
    away_m, (east, north) = beside(line_m, point_m)
    off_east_m, _, off_north_m = point_m - line_m[np.linalg.norm(line_m - point_m, axis=1).argmin()]
    return away_m < _PLATFORM_BACK_M and bool(platform.side * (off_east_m * north - off_north_m * east) >= 0)


def _beside(train: Train, point_m: F64) -> tuple[float, NearCar] | None:
    """The car of this train that is within reach, and how far off it is."""
    dynamics = train.dynamics
    if math.dist(train.stretch.points_at(train.front_m)[0], point_m) > train.length_m + _OTHER_LEVEL_M:
        return None
    half_m = np.array([car.length_m / 2 for car in dynamics.cars])
    joints_m = train.stretch.points_at(np.append(dynamics.position_m + half_m, dynamics.rear_m))[0] - point_m
    starts, spans = joints_m[:-1], np.diff(joints_m, axis=0)
    along = np.clip(-(starts * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-6), 0, 1)
    misses_m = starts + along[:, None] * spans
    aside_m = np.where(np.abs(misses_m[:, 1]) < _OTHER_LEVEL_M, np.hypot(misses_m[:, 0], misses_m[:, 2]), np.inf)
    car = int(np.argmin(aside_m))
    if aside_m[car] > _COUPLING_REACH_M:
        return None
    end = car + int(along[car] > 0.5)
    joint = _joint(train, end - 1) if math.hypot(*joints_m[end, ::2]) <= _COUPLING_REACH_M else None
    return float(aside_m[car]), NearCar(train.id, car, bool(dynamics.rows["handbrake"][car]), joint)


def _joint(train: Train, ahead: int) -> NearJoint:
    rows = train.dynamics.rows
    return NearJoint(
        ahead,
        bool(rows["rear_cock"][ahead]) if ahead >= 0 else None,
        bool(rows["front_cock"][ahead + 1]) if ahead + 1 < len(rows) else None,
        ahead >= 0 and bool(rows["hose"][ahead]),
        *(0 <= car < len(rows) and bool(rows["handbrake"][car]) for car in (ahead, ahead + 1)),
    )


def throw_points(player: Player, command: commands.ThrowPoints) -> str:
    side, track = "ahead" if command.ahead else "behind", player.railway.track
    crossing = player.train.next_crossing(player.dynamics.facing * (1 if command.ahead else -1))
    if not crossing:
        return f"There are no points {side}"
    if refusal := _throw(player, crossing.junction):
        return f"The points {side} {refusal}"
    exit_ = track.points[crossing.junction]
    if not crossing.facing:
        return f"Points {side} set {'for' if exit_ == crossing.exit else 'against'} this track"
    is_right = (exit_ == track.right_hand_exit(crossing.junction)) == command.ahead
    return f"Points {side} set to the {'right' if is_right else 'left'}"


def throw_junction(player: Player, command: commands.ThrowJunction) -> str:
    track, junction = player.railway.track, command.junction
    if not 0 <= junction < len(track.points):
        return "There are no such points"
    if refusal := _throw(player, junction):
        return f"These points {refusal}"
    return f"Points: set to the {'right' if track.points[junction] == track.right_hand_exit(junction) else 'left'}"


def _throw(player: Player, junction: int) -> str:
    """Returns why not, as the end of a sentence."""
    if locker := player.duty.locker_of(junction):
        return f"are locked for {locker}"
    if not player.railway.set_points({junction: 1 - int(player.railway.track.points[junction])}):
        return "cannot be thrown: a train is standing on them"
    player.pilot.note_thrown(junction)
    return ""


def _on_train(action: Callable[[Player, Train, _OnCar], str]) -> Callable[[Player, _OnCar], str]:
    """Finds the train that a command names, and wakes it, so that its air and its wheels answer."""

    def find(player: Player, command: _OnCar) -> str:
        wanted = player.train.id if command.train is None else command.train
        train = next((train for train in player.railway.on_track if train.id == wanted), None)
        if not train:
            return "There is no such train"
        if train.crew not in (player.crew, NOBODY):
            return "That train has a driver of its own"
        train.resting_ticks = 0
        train.follow_points()
        return action(player, train, command)

    return find


@_on_train
def uncouple(player: Player, train: Train, command: commands.Uncouple) -> str:
    car = train.last_before_load() if command.car is None else command.car
    if not 0 <= car < len(train.dynamics.cars) - 1:
        return "There is nothing to uncouple there"
    if not train.is_standing:
        return "The train must be standing to uncouple"
    player.railway.part(train, car + 1, close_cocks=True)
    return f"Uncoupled behind car {car + 1}"


@_on_train
def set_hose(player: Player, train: Train, command: commands.SetHose) -> str:
    if not 0 <= command.car < len(train.dynamics.cars) - 1:
        return "There is no hose to join there"
    if not train.is_standing:
        return "The train must be standing before you go between the cars"
    train.dynamics.set_hose(command.car, command.on)
    return f"Hose behind car {command.car + 1}: {'joined, cocks open' if command.on else 'parted, cocks shut'}"


@_on_train
def set_angle_cock(player: Player, train: Train, command: commands.SetAngleCock) -> str:
    if not 0 <= command.car < len(train.dynamics.cars):
        return _NO_SUCH_CAR
    train.dynamics.set_angle_cock(command.car, command.front, command.open)
    end = "Front" if command.front else "Rear"
    return f"{end} angle cock of car {command.car + 1} {'open' if command.open else 'shut'}"


@_on_train
def set_handbrake(player: Player, train: Train, command: commands.SetHandbrake) -> str:
    if not 0 <= command.car < len(train.dynamics.cars):
        return _NO_SUCH_CAR
    train.dynamics.set_handbrake(command.car, command.on)
    return f"Handbrake of car {command.car + 1} {'on' if command.on else 'off'}"
