"""The four doors: time, snapshots, points, the cab and refusals."""

import math

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.conditions import Weather
from common.units import GRAVITY_MPS2
from physics.controls import Control
from simulator import commands
from simulator.commands import ChangeCab, MoveControl, ReleaseControl, SetAutopilot, SetControl, ThrowPoints, Uncouple
from simulator.queries import AlongTrain, LineAhead, LookAhead, TakeReadings
from tests.simulator.runs import ENGINE, WAGON, centres, run_until, said, set_controls, set_off, simulator_on, standing
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, Plan, backward, forward, line, station

STATION = station().layout()

SCRIPT = {
    0: [SetControl(Control.REVERSER, 1), SetControl(Control.TRAIN_BRAKE, 0), SetControl(Control.THROTTLE, 0.6)],
    4: [ThrowPoints(ahead=True)],
    12: [MoveControl(Control.ENGINE_BRAKE, 1)],
    16: [ReleaseControl(Control.ENGINE_BRAKE), SetControl(Control.ENGINE_BRAKE, 0)],
    60: [SetAutopilot(True)],
}


def scripted(frame_s, script=SCRIPT, watched=True):
    """Couples to a wagon on the way, so that several trains and tick-by-tick checks are covered too."""
    train = standing(STATION, forward(APPROACH), 900, ENGINE, WAGON, WAGON)
    simulator = simulator_on(STATION, train, standing(STATION, forward(APPROACH), 922, WAGON))
    for second in range(0, 100, 4):
        for command in script.get(second, ()):
            simulator.apply(command)
        for _ in range(round(4 / frame_s)):
            simulator.update(frame_s)
            if watched:
                simulator.snapshot()
    assert len(simulator.snapshot().trains) == 1
    return simulator.state_hash


def test_the_same_commands_give_the_same_state_at_any_frame_rate_and_time_speed():
    hashes = {scripted(frame_s) for frame_s in (1 / 5, 1 / 60, 16 / 60)} | {scripted(1 / 144, watched=False)}
    assert hashes == {scripted(4, watched=False)}


def test_other_commands_give_another_state():
    assert scripted(4) != scripted(4, SCRIPT | {4: []})


def test_time_short_of_a_tick_is_left_pending():
    simulator = simulator_on(line(1000), clock_s=36_000.0)
    simulator.update(0.05)
    snapshot = simulator.snapshot()
    assert (snapshot.clock_s, snapshot.pending_s) == approx((36_000.04, 0.01), abs=1e-9)


def test_bogies_lie_on_the_curve_and_point_along_it():
    layout = line((300, 0.01))
    train = simulator_on(layout).snapshot().trains[0]
    from_centre = train.bogie_position_m - [100, 0, 0]
    assert np.linalg.norm(from_centre, axis=2) == approx(100)
    assert (from_centre * train.bogie_forward).sum(axis=2) == approx(0, abs=1e-9)
    assert math.atan2(*train.bogie_forward[0].mean(axis=0)[::2]) == approx((100 - ENGINE.length_m / 2) / 100)


def test_a_flipped_car_on_a_backward_way_is_told_in_its_own_sense():
    layout = line(1000)
    simulator = simulator_on(layout, standing(layout, backward(1), 100, ENGINE, WAGON, flipped=[1], speed_mps=5))
    simulator.update(1)
    train = simulator.snapshot().trains[0]
    assert train.bogie_forward[:, 0, 2] == approx([-1, 1])
    assert np.sign(train.bogie_position_m[:, 0, 2] - train.bogie_position_m[:, 1, 2]) == approx([-1, 1])
    assert train.speed_mps == approx([5, -5], abs=0.1)
    assert train.rolled_m == approx([5, -5], abs=0.1)


def test_a_snapshot_does_not_change_afterwards():
    simulator = simulator_on(STATION)
    before = simulator.snapshot()
    positions, points = before.trains[0].bogie_position_m.copy(), before.points.copy()
    simulator.apply(ThrowPoints(ahead=True))
    set_off(simulator)
    simulator.update(30)
    assert (before.trains[0].bogie_position_m == positions).all() and (before.points == points).all()
    assert not before.trains[0].bogie_position_m.flags.writeable
    assert simulator.snapshot().trains[0].cars is before.trains[0].cars


def test_a_train_rolls_down_a_gradient_as_gravity_says():
    layout = line(3000, rise=-0.02)
    simulator = simulator_on(layout, standing(layout, forward(1), 100, ENGINE, WAGON, speed_mps=0.5))
    simulator.update(20)
    cab = simulator.snapshot().cab
    assert cab.gradient == approx(-0.02)
    assert 0.75 < (cab.speed_mps - 0.5) / (0.02 * GRAVITY_MPS2 * 20) < 1


def test_the_distance_counts_both_ways_and_is_not_lost_to_commands():
    layout = line(3000)
    simulator = simulator_on(layout, standing(layout, forward(1), 2000, ENGINE, speed_mps=-10))
    start = centres(simulator.snapshot())[0]
    for _ in range(500):
        simulator.update(0.02)
        set_controls(simulator, sander=0)
    snapshot = simulator.snapshot()
    assert snapshot.cab.distance_m == approx(start[2] - centres(snapshot)[0, 2])
    assert snapshot.cab.speed_mps < -9


def test_thrown_points_take_the_train_to_the_side_that_the_cab_shows():
    simulator = simulator_on(STATION, standing(STATION, forward(APPROACH), 900, ENGINE, WAGON, speed_mps=10))
    assert msgspec.structs.astuple(simulator.snapshot().cab.points) == (approx(100), True, False)
    simulator.apply(ThrowPoints(ahead=True))
    assert simulator.snapshot().cab.points.set_right
    assert said(simulator) == ["Points ahead set to the right"]
    simulator.update(30)
    assert centres(simulator.snapshot())[:, 0] == approx(8, abs=0.1)


def test_points_behind_are_thrown_for_setting_back():
    simulator = simulator_on(STATION, standing(STATION, forward(BEYOND), 100, ENGINE, speed_mps=-10))
    simulator.apply(ThrowPoints(ahead=False))
    assert said(simulator) == ["Points behind set to the right"]
    simulator.update(30)
    assert centres(simulator.snapshot())[0, 0] == approx(8, abs=0.1)


def test_points_under_a_train_are_not_thrown():
    astride = standing(STATION, forward(APPROACH), 1010, WAGON, WAGON)
    simulator = simulator_on(STATION, standing(STATION, forward(APPROACH), 500, ENGINE), astride)
    simulator.apply(ThrowPoints(ahead=True))
    assert simulator.snapshot().points[0] == 0
    assert "a train is standing on them" in said(simulator)[0]


def test_with_no_points_to_throw_the_player_is_told():
    simulator = simulator_on(STATION)
    simulator.apply(ThrowPoints(ahead=False))
    assert said(simulator) == ["There are no points behind"]


def test_trailing_points_are_pushed_over_and_stay_so():
    simulator = simulator_on(STATION, standing(STATION, forward(LOOP), 500, ENGINE, WAGON, speed_mps=10))
    assert msgspec.structs.astuple(simulator.snapshot().cab.points)[1:] == (False, False)
    simulator.update(30)
    snapshot = simulator.snapshot()
    assert snapshot.points[1] == 1
    assert centres(snapshot)[-1, 2] > 1700


def test_a_train_runs_on_smoothly_far_beyond_the_track_that_was_first_laid_out():
    plan = Plan()
    plan.join(plan.track((2000 * math.pi, 0.001)), 1)
    simulator = simulator_on(plan.layout(), line_speed_mps=40.0)
    simulator.apply(SetAutopilot(True))
    simulator.update(900)
    snapshot = simulator.snapshot()
    turned_r = (snapshot.cab.distance_m + 100 - ENGINE.length_m / 2) / 1000
    assert snapshot.cab.distance_m > 25_000
    assert centres(snapshot)[0] == approx([1000 - 1000 * math.cos(turned_r), 0, 1000 * math.sin(turned_r)], abs=0.1)


def test_the_cab_shows_the_limit_the_next_one_and_the_end_of_the_line():
    plan = Plan()
    plan.track(3000)
    plan.post(1, 1100, 36)
    simulator = simulator_on(plan.layout())
    cab, (limit, buffers) = simulator.snapshot().cab, simulator.query(LookAhead()).marks
    assert (cab.limit_mps, cab.line_end_m, buffers.distance_m) == approx((20, 2900, 2900))
    assert (limit.distance_m, limit.speed_mps) == approx((1000, 10))


def test_the_line_ahead_follows_the_points_to_the_buffer_stop():
    simulator = simulator_on(STATION)
    simulator.apply(ThrowPoints(ahead=True))
    points = simulator.query(LineAhead(math.inf, 10))
    assert np.linalg.norm(np.diff(points, axis=0), axis=1) == approx(10, abs=0.01)
    assert (points[:, 0].max(), points[-1, 2]) == (approx(8, abs=0.1), approx(2595, abs=5))
    assert len(simulator.query(LineAhead(300, 10))) == 31


def test_coupler_force_falls_along_a_pulling_train():
    simulator = simulator_on(line(3000))
    set_off(simulator, throttle=0.5)
    simulator.update(50)
    along = simulator.query(AlongTrain())
    assert along.coupler_force_n[0] == approx(2 * along.coupler_force_n[1], rel=0.2)
    assert along.coupler_force_n[0] > 5000
    assert along.pipe_pa.min() > 4e5 > 1e4 > along.cylinder_pa.max()


def test_the_driver_is_told_each_thing_that_keeps_the_train_standing():
    simulator = simulator_on(line(3000))
    for cause, remedy in (
        ("reverser", {"reverser": 1}),
        ("train brake", {"train_brake": 0}),
        ("throttle", {"throttle": 1}),
    ):
        assert cause in simulator.snapshot().cab.advice
        set_controls(simulator, **remedy)
        simulator.update(60)
    assert simulator.snapshot().cab.speed_mps > 5


def test_speeding_is_pointed_out():
    layout = line(3000)
    simulator = simulator_on(layout, standing(layout, forward(1), 100, ENGINE, speed_mps=23))
    assert simulator.snapshot().cab.advice == "Over the speed limit"


def test_a_tunnel_holds_a_train_back():
    def resistance_n(tunnel):
        layout = line(3000, tunnel=tunnel)
        simulator = simulator_on(layout, standing(layout, forward(1), 100, ENGINE, WAGON, speed_mps=20))
        simulator.update(1)
        return simulator.query(TakeReadings()).resistance_n

    assert resistance_n(tunnel=True) > 1.1 * resistance_n(tunnel=False)


def test_a_train_gets_away_more_slowly_on_snow():
    def distance_m(weather):
        layout = line(3000)
        simulator = simulator_on(layout, standing(layout, forward(1), 300, ENGINE, *[WAGON] * 10), weather=weather)
        set_off(simulator)
        simulator.update(40)
        return simulator.snapshot().cab.distance_m

    assert distance_m(Weather.SNOW) < 0.9 * distance_m(Weather.CLEAR)


def test_in_a_flipped_engine_the_driver_starts_turned_to_look_along_the_path():
    layout = line(1000)
    simulator = simulator_on(layout, standing(layout, forward(1), 100, ENGINE, WAGON, flipped=[0]))
    set_off(simulator)
    snapshot = run_until(simulator, lambda snapshot: snapshot.cab.speed_mps > 5, seconds=60)
    assert snapshot.cab.turned
    assert centres(snapshot)[0, 2] > 100


def test_after_changing_cab_the_autopilot_drives_back():
    layout = line(1000)
    simulator = simulator_on(layout, standing(layout, forward(1), 900, ENGINE, WAGON, ENGINE, flipped=[2]))
    simulator.apply(ChangeCab())
    simulator.apply(SetAutopilot(True))
    snapshot = run_until(simulator, lambda snapshot: snapshot.finished)
    assert (snapshot.cab.car, snapshot.cab.turned) == (2, False)
    assert 0 < snapshot.cab.line_end_m < 60
    assert centres(snapshot)[2, 2] < 80


@pytest.mark.parametrize(
    "command",
    [
        Uncouple(2),
        Uncouple(-1),
        commands.SetHandbrake(3, True),
        commands.SetAngleCock(-1, True, False),
        SetControl(Control.THROTTLE, math.nan),
        SetControl(Control.BLOWER, 1),
        commands.Refuel(),
    ],
    ids=repr,
)
def test_a_command_that_cannot_be_obeyed_changes_nothing_and_says_why(command):
    simulator = simulator_on(line(1000))
    before = simulator.state_hash
    simulator.apply(command)
    assert simulator.state_hash == before
    assert len(said(simulator)) == 1
