"""The brakeman's and the fireman's work, done by their keys."""

import msgspec
import pytest
from pytest import approx

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator import commands
from simulator.queries import AlongTrain
from simulator.saves import AnyCommand
from simulator.shunting import LookRound
from tests.simulator.dispatch.test_duty import LINE, playing
from tests.simulator.runs import WAGON, centres, said, set_controls, set_off
from tests.viewer3d.roles.stage import ENGINE, Stage


def creep(stage, reverser, until):
    """At a walking pace, and then stops."""
    set_off(stage.simulator, 0.125, reverser)
    for _ in range(1000):
        if until():
            break
        set_controls(stage.simulator, throttle=0.125 * (abs(stage.snapshot.cab.speed_mps) < 1.2))
        stage.simulator.update(0.5)
    assert until(), stage.snapshot.cab.advice
    set_controls(stage.simulator, throttle=0, engine_brake=1)
    stage.wait(15, 1)


def test_a_brakeman_sets_a_wagon_off_in_the_siding_and_picks_it_up_again():
    stage = Stage(WAGON, ENGINE, role=6)
    assert "Throw the points, now set left" not in stage.offered
    creep(stage, 1, lambda: centres(stage.snapshot)[0, 2] > 382)
    assert stage.tap("Enter").said == "Climb down to throw the points"
    assert stage.press("Page Down").offered["Throw the points, now set left"] == "Enter"
    assert stage.tap("Enter").said == "Points: set to the right"
    stage.press("Page Up")
    creep(stage, 1, lambda: centres(stage.snapshot)[1, 2] > 490)
    assert stage.press("Ctrl+Right").tap("Y").said == "Handbrake of car 1 on"
    assert stage.tap("U").lengths == [1, 1]
    left_at = centres(stage.snapshot, 1)[0]
    creep(stage, -1, lambda: centres(stage.snapshot)[0, 2] < 460)
    assert (centres(stage.snapshot, 1)[0], left_at[0] > 7) == (approx(left_at, abs=0.3), True)
    assert stage.offered["Release the handbrake of car 1"] == "Y"

    creep(stage, 1, lambda: stage.lengths == [2])
    assert stage.offered["Join the hose"] == "J"
    assert stage.simulator.query(AlongTrain()).pipe_pa[0] < 1e4
    pipe_pa = stage.tap("J", "Y").wait(120, 2).simulator.query(AlongTrain()).pipe_pa
    assert pipe_pa[0] == approx(pipe_pa[1], rel=0.02) and pipe_pa[0] > 4e5


def test_an_angle_cock_opened_at_the_rear_lets_the_air_out():
    stage = Stage(role=7)
    assert stage.offered["Open the angle cock of car 4"] == "Ctrl+["
    assert stage.tap("Ctrl+[").wait(10, 1).simulator.query(AlongTrain()).pipe_pa[-1] < 1e5


def test_wagons_left_standing_can_be_parted_and_their_handbrakes_worked():
    stage = Stage(role=6, others=[(360, WAGON, WAGON)]).press("Page Down")
    stage.viewer.cast.camera.yaw_r = 0.0
    stage.hold("Shift+Up", 2.2).tap("Y", "Alt+Y", "U")
    assert stage.lengths == [4, 1, 1]
    assert [train.doings["handbrake"].sum() for train in stage.snapshot.trains] == [0, 1, 1]


def test_what_is_out_of_reach_or_moving_is_refused_with_the_reason():
    stage = Stage(role=6)
    assert stage.tap("U").said == "You are not beside a coupling"
    assert stage.tap("Enter").said == "There are no points within reach"
    assert stage.press("Page Down").hold("Down", 3).tap("Y").said == "You are not beside a car"
    stage.press("Page Up", "Ctrl+Right").under_way()
    assert "must be standing" in stage.tap("U").said
    assert "must be standing" in stage.tap("J").said
    while centres(stage.snapshot)[0, 2] < 400:
        stage.simulator.update(0.5)
    stage.simulator.apply(commands.ThrowJunction(0))
    assert "a train is standing on them" in said(stage.simulator)[-1]
    assert (stage.lengths, stage.snapshot.points.tolist()) == ([4], [0])


def test_points_locked_for_a_route_cannot_be_thrown_by_hand_until_manual_mode():
    simulator = playing(LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[-1], 3000),)))
    junction = simulator.query(LookRound(tuple(centres(simulator.snapshot())[0]))).points.junction
    before = simulator.snapshot().points[junction]
    simulator.apply(commands.ThrowJunction(junction))
    assert ("locked for your route" in said(simulator)[-1], simulator.snapshot().points[junction]) == (True, before)
    simulator.apply(commands.SetManual(True))
    simulator.apply(commands.ThrowJunction(junction))
    assert simulator.snapshot().points[junction] != before


@pytest.mark.parametrize(
    "command",
    [
        commands.ThrowJunction(-1),
        commands.ThrowJunction(1),
        commands.SetHose(3, False),
        commands.SetHose(-1, False),
        commands.SetHose(0, False, 9),
        commands.Uncouple(0, 9),
        commands.SetHandbrake(4, True, 0),
        commands.SetAngleCock(-1, True, True, 0),
    ],
)
def test_a_command_about_nothing_changes_nothing_and_can_be_saved(command):
    simulator = Stage().simulator
    before = simulator.state_hash
    simulator.apply(command)
    assert (simulator.state_hash, said(simulator)[-1].startswith("There")) == (before, True)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(command), type=AnyCommand) == command


def test_the_fireman_fires_while_the_autopilot_drives(demo_content):
    stage = Stage(simulator=build_simulator(resolve_start(StartOptions(activity="2_steam"))), role=9)

    def gauge(label):
        return next(each.value for each in stage.snapshot.cab.gauges if each.label == label)

    assert stage.offered == {"Take the shovel": "Ctrl+F"}
    stage.tap("Alt+A").wait(1).tap("Ctrl+F").wait(1)
    assert stage.offered["One shovelful"] == "Ctrl+R"
    fire, water = gauge("Fire"), gauge("Water glass")
    stage.tap("I", *["Ctrl+R"] * 5).wait(20, 2)
    assert (gauge("Fire") > fire + 0.05, gauge("Water glass") > water + 0.01) == (True, True)
    assert stage.snapshot.cab.autopilot
    assert stage.tap("Alt+A").tap("Alt+A").wait(1).offered == {"Take the shovel": "Ctrl+F"}
