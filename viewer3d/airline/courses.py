"""The whole of one flight, from stand to stand: pushing back, taxiing, taking off, turning, landing and parking.

A course is a table with a row for each moment, worked out once. Its rows are close together near the ground.
"""

import math
from enum import IntEnum

import numpy as np

from common.arrays import F64
from common.units import GRAVITY_MPS2
from demo.airline.plans import AIRPORTS, PAVED_M, RUNWAY_X_M, STAND_X_M, AircraftPlan
from simulator.airline.airways import Field
from simulator.track.country import ease

IDLE = 0.15
ON_THE_RUNWAY_S = 240.0
"""A take-off begins this long after the time of departure."""
_TAXI_MPS, _PUSH_S, _HOLD_S, _CORNER_M, _LINED_UP_M = 8.0, 45.0, 8.0, 24.0, 45.0
_CLIMB, _GLIDE, _CEILING_M = 0.11, 0.06, 1500.0
_STRAIGHT_M, _FINAL_M, _TURN_M, _STEP_M, _NEAR_M = 2200.0, 4500.0, 2200.0, 40.0, 18_000.0
_AIMINGS = 2
_OVER_TREES_M = 35.0


class Column(IntEnum):
    """Time is from leaving the stand. Pitch is positive upward, and `GEAR` is 1 when it is down."""

    TIME_S = 0
    X_M = 1
    Y_M = 2
    Z_M = 3
    HEADING_R = 4
    PITCH_R = 5
    ROLL_R = 6
    THRUST = 7
    GEAR = 8
    CLEARANCE_M = 9
    """The least by which it passes over a hill that is in its way."""


def in_world(field: Field, local_m: F64) -> F64:
    """From (n, 2) across and along to east and north."""
    sine, cosine = math.sin(field.heading_r), math.cos(field.heading_r)
    return np.asarray(local_m @ np.array([[cosine, -sine], [sine, cosine]]) + field.position_m)


def parked(field: Field, stand: int) -> list[float]:
    x_m, z_m = in_world(field, np.array([STAND_X_M, AIRPORTS[field.size].stand_z_m(stand)])).tolist()
    return [0.0, x_m, field.height_m + PAVED_M, z_m, field.heading_r + math.pi / 2, 0.0, 0.0, 0.0, 1.0, 0.0]


def course_of(start: Field, end: Field, stands: tuple[int, int], plane: AircraftPlan, flight_s: float) -> F64:
    """(rows, columns)."""
    out, home = AIRPORTS[start.size], AIRPORTS[end.size]
    from_m, to_m, entry_m, exit_m = out.stand_z_m(stands[0]), home.stand_z_m(stands[1]), out.entry_z_m, home.exit_z_m
    pushed, lined_up = (0, from_m + _CORNER_M + 2), (RUNWAY_X_M, entry_m + _LINED_UP_M)
    push = _on_the_ground(start, [(STAND_X_M, from_m), (0, from_m), pushed], _PUSH_S, is_backward=True)
    most_s = ON_THE_RUNWAY_S - _PUSH_S - _HOLD_S - 1
    taxi = _on_the_ground(start, [pushed, (0, entry_m), (RUNWAY_X_M, entry_m), lined_up], most_s)
    slowed = RUNWAY_X_M, exit_m - _LINED_UP_M
    way_in = [slowed, (RUNWAY_X_M, exit_m), (0, exit_m), (0, to_m), (STAND_X_M, to_m)]
    taxi_in = _on_the_ground(end, way_in, ON_THE_RUNWAY_S - 60, is_rolling=True)
    taxi[:, 0] += ON_THE_RUNWAY_S - _HOLD_S - taxi[-1, 0]
    push[:, 0] += taxi[0, 0] - 1 - push[-1, 0]
    push[:, Column.THRUST] *= np.linspace(0, 1, len(push))
    taxi_in[:, 0] += flight_s - taxi_in[-1, 0]
    air = _in_the_air(start, end, (lined_up[1], slowed[1]), plane, max(taxi_in[0, 0] - ON_THE_RUNWAY_S, 1.0))
    air[:, 0] += ON_THE_RUNWAY_S
    course = np.vstack([parked(start, stands[0]), push, taxi, air[:-1], taxi_in])
    course[:, Column.HEADING_R] = np.unwrap(course[:, Column.HEADING_R])
    course[:, 0] = np.maximum.accumulate(course[:, 0])
    return course


def _on_the_ground(
    field: Field,
    corners: list[tuple[float, float]],
    most_s: float,
    *,
    is_backward: bool = False,
    is_rolling: bool = False,
) -> F64:
    """It ends at rest, and starts so unless it is rolling. Corners are arcs."""
    points, angles = np.array(corners, float), np.linspace(0, np.pi / 2, 13)[:, None]
    steps = np.diff(points, axis=0)
    steps *= _CORNER_M / np.hypot(*steps.T)[:, None]
    arcs = (
        corner - into * (1 - np.sin(angles)) + onward * (1 - np.cos(angles))
        for corner, into, onward in zip(points[1:], steps, steps[1:], strict=False)
    )
    line_m = in_world(field, np.vstack([points[0], *arcs, points[-1]]))
    along_m = _along_m(line_m)
    total_s = most_s if is_backward else min(along_m[-1] / _TAXI_MPS + 12, most_s)
    time_s = np.linspace(0, total_s, 2 + int(3 * total_s))
    pace = np.minimum(ease((total_s - time_s) / 12), 1 if is_rolling else ease(time_s / 12))
    gone_m = (np.cumsum(pace) - pace[0]) * along_m[-1] / (pace.sum() - pace[0])
    x_m, z_m, heading_r = (np.interp(gone_m, along_m, each) for each in (*line_m.T, _headings_r(line_m)))
    columns = time_s, x_m, field.height_m + PAVED_M, z_m, heading_r + np.pi * is_backward, 0, 0, IDLE, 1, 0
    return np.column_stack(np.broadcast_arrays(*columns))


def _in_the_air(start: Field, end: Field, runway_z_m: tuple[float, float], plane: AircraftPlan, total_s: float) -> F64:
    """With the runs along both runways. The cruise takes whatever time is left."""
    run_m, half_m = min(plane.run_m, 2 * AIRPORTS[start.size].half_m - 220), AIRPORTS[end.size].half_m
    roll_m = runway_z_m[1] + half_m - min(0.36 * half_m, 300.0)
    in_m = np.array([end.position_m])
    for _ in range(_AIMINGS):  # Each aims at where the other ends.
        out_m = _leaving(start, runway_z_m[0], 1, run_m + _STRAIGHT_M, in_m[-1])
        in_m = _leaving(end, runway_z_m[1], -1, roll_m + _FINAL_M, out_m[-1])
    line_m = np.vstack([out_m, in_m[::-1]])
    along_m, heading_r = _along_m(line_m), _headings_r(line_m)
    up_m, down_m = np.maximum(along_m - run_m, 0), np.maximum(along_m[-1] - along_m - roll_m, 0)
    climb_m, glide_m = _CLIMB * (np.hypot(up_m, 120) - 120), _GLIDE * (np.hypot(down_m, 120) - 120)
    is_out, ceiling_m = np.arange(len(line_m)) < len(out_m), max(start.height_m, end.height_m) + _CEILING_M
    y_m = PAVED_M + np.minimum(np.where(is_out, start.height_m + climb_m, end.height_m + glide_m), ceiling_m)
    lift_mps, landing_mps = plane.lift_off_mps, 0.92 * plane.lift_off_mps
    rolling_mps = np.hypot(_TAXI_MPS, landing_mps * np.sqrt(np.minimum((along_m[-1] - along_m) / roll_m, 1)))
    speed_mps = np.where(is_out, lift_mps * np.sqrt(np.minimum(along_m / run_m, 1)), rolling_mps)
    speed_mps += 0.8 * lift_mps * ease(np.where(is_out, up_m, down_m - _FINAL_M / 2) / 9000)
    steps_s = 2 * np.diff(along_m) / (speed_mps[1:] + speed_mps[:-1])
    steps_s[len(out_m) - 1] = max(total_s - steps_s.sum() + steps_s[len(out_m) - 1], 1.0)
    time_s = np.append(0, steps_s.cumsum()) * total_s / steps_s.sum()
    pitch_r = np.where(
        is_out, 0.17 * ease((along_m - run_m + 110) / 330), 0.07 * ease((along_m[-1] - along_m - roll_m + 160) / 160)
    )
    pitch_r *= np.where(y_m < ceiling_m, np.where(is_out, 1, 1 - 0.9 * ease(down_m / 500)), 0.2)
    turning = np.convolve(np.gradient(heading_r) / np.gradient(along_m), np.ones(11) / 11, "same")
    thrust = np.where(
        is_out, 1 - 0.3 * ease(up_m / 6000), np.where(down_m > 0, 0.42, IDLE + 0.8 * rolling_mps / lift_mps)
    )
    gear = np.where(is_out, 1 - ease((up_m - 250) / 400), 1 - ease((down_m - _FINAL_M) / 500))
    roll_r = -np.arctan(turning * speed_mps**2 / GRAVITY_MPS2)
    clearance_m = np.minimum(np.where(is_out, climb_m, glide_m) / 2, _OVER_TREES_M)
    return np.column_stack(
        [time_s, line_m[:, 0], y_m, line_m[:, 1], heading_r, pitch_r, roll_r, thrust, gear, clearance_m]
    )


def _leaving(field: Field, z_m: float, way: int, straight_m: float, towards_m: F64) -> F64:
    """Along the runway's line, round until it points at the place, and on. An approach is one of these backward."""
    ahead_m = straight_m * np.linspace(0, 1, 2 * int(straight_m / _STEP_M)) ** 2
    line_m = in_world(field, np.column_stack([np.full_like(ahead_m, RUNWAY_X_M), z_m + way * ahead_m]))
    heading_r, (east_m, north_m) = field.heading_r + math.pi * (way < 0), towards_m - line_m[-1]
    turn_r = (math.atan2(east_m, north_m) - heading_r + math.pi) % math.tau - math.pi
    side = math.copysign(1, turn_r)
    east_m, north_m = east_m - side * _TURN_M * math.cos(heading_r), north_m + side * _TURN_M * math.sin(heading_r)
    tangent_r = math.atan2(east_m, north_m) + side * math.asin(_TURN_M / max(math.hypot(east_m, north_m), _TURN_M))
    turn_r += (tangent_r - heading_r - turn_r + math.pi) % math.tau - math.pi
    onward_m = np.arange(_STEP_M, max(min(_NEAR_M, 0.3 * math.hypot(east_m, north_m)), 2 * _STEP_M), _STEP_M)
    headings_r = heading_r + np.sign(turn_r) * np.minimum(onward_m / _TURN_M, abs(turn_r))
    return np.vstack(
        [line_m, line_m[-1] + _STEP_M * np.column_stack([np.sin(headings_r), np.cos(headings_r)]).cumsum(0)]
    )


def _along_m(line_m: F64) -> F64:
    return np.append(0, np.hypot(*np.diff(line_m, axis=0).T).cumsum())


def _headings_r(line_m: F64) -> F64:
    """At each point, of the steps that meet there, with more weight on the longer."""
    steps_m = np.diff(line_m, axis=0)
    before, after = np.vstack([steps_m[:1], steps_m]), np.vstack([steps_m, steps_m[-1:]])
    east, north = (before * np.hypot(*before.T)[:, None] + after * np.hypot(*after.T)[:, None]).T
    return np.asarray(np.unwrap(np.arctan2(east, north)))
