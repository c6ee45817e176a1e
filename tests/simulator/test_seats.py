"""Several people in one simulator: taking and leaving trains, meeting, and what none may do to another."""

import math
import random
from pathlib import Path

import msgspec
import pytest
from pytest import approx

from physics.controls import Control
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator import commands as to
from simulator.activity.views import ReadSchedule, Served, TakeResult, TakeTally
from simulator.keeping import pack, unpack
from simulator.passengers.commands import SetCustom, SetRules
from simulator.passengers.core.rules import Rules
from simulator.passengers.queries import ReadAboard, TakeSurvey
from simulator.queries import (
    ListBoardable,
    ListSeats,
    ListTrains,
    LookAhead,
    MarkKind,
    TakeReadings,
    TakeStock,
)
from simulator.recorder import Recorder
from simulator.saves import AnyCommand, History
from tests.simulator.dispatch.lines import Line
from tests.simulator.dispatch.test_duty import LINE, meeting, playing, to_the_end
from tests.simulator.runs import centres, simulator_on

TWO_LOOPS = Line([1500, 1500, 1500], [(400, 2), (400, 2)])


def told(simulator, command, seat):
    simulator.apply(command, seat)
    return simulator.snapshot(seat).messages[-1].text


def drive(simulator, seat, throttle=1.0):
    for control, value in ("throttle", 0), ("reverser", 1), ("train_brake", 0), ("engine_brake", 0):
        simulator.apply(to.SetControl(Control(control), value), seat)
    simulator.apply(to.SetControl(Control.THROTTLE, throttle), seat)


def seated(simulator):
    return {row.seat: row.name for row in simulator.query(ListSeats())}


def two_drivers():
    simulator = meeting()
    simulator.apply(to.Board(), 1)
    return simulator


def three_trains():
    down, later = (TWO_LOOPS.working(name, north=False, start_s=at_s) for name, at_s in (("Down", 0), ("Later", 60)))
    return playing(TWO_LOOPS.working("Up"), down, later, line=TWO_LOOPS)


def test_each_seat_has_its_own_train_cab_and_messages():
    simulator = two_drivers()
    drive(simulator, 1)
    simulator.update(30)
    first, second = simulator.snapshot(), simulator.snapshot(1)
    assert seated(simulator) == {0: "Mine", 1: "Down"} and not first.messages and second.messages
    assert (first.cab.speed_mps, first.cab.distance_m) == approx((0, 0), abs=0.1) and second.cab.speed_mps > 5
    assert 8600 - 20 - 90 - centres(second)[0, 2] == approx(second.cab.distance_m, abs=1)
    assert simulator.query(TakeReadings(), 1).throttle == 1 != simulator.query(TakeReadings()).throttle
    assert [(row.name, row.seat, row.can_take_over) for row in simulator.query(ListTrains())] == [("Down", 1, False)]
    assert any(mark.kind == MarkKind.SIGNAL for mark in simulator.query(LookAhead(), 1).marks)


def test_three_drivers_pass_each_other_on_single_track():
    simulator = three_trains()
    assert simulator.query(ListBoardable(), 2) == (1, 2)
    simulator.apply(to.Board(name=" later"), 2)
    simulator.apply(to.Board(), 1)
    assert simulator.snapshot(2).is_guest and "00:01" in simulator.snapshot(2).cab.advice
    assert told(simulator, to.Board(2), 3) == "Somebody else is waiting for Later"
    assert to_the_end(simulator) == 3
    assert all(simulator.query(TakeStock(), seat).distance_m > 5000 for seat in range(3))


def test_a_newcomer_is_given_the_train_that_set_out_last():
    simulator = three_trains()
    simulator.update(150)
    assert [row.name for row in simulator.query(ListTrains())] == ["Down", "Later"]
    assert told(simulator, to.Board(), 1).startswith("You are in Later")


def test_a_driver_is_held_for_another_and_told_which():
    simulator = two_drivers()
    simulator.apply(to.SetAutopilot(True))
    drive(simulator, 1, throttle=0.0)
    simulator.apply(to.EmergencyBrake(), 1)
    simulator.update(400)
    assert "Down" in simulator.snapshot().cab.advice and centres(simulator.snapshot())[0, 2] < 4600


def test_seats_in_one_tick_share_what_they_both_see():
    simulator = two_drivers()
    simulator.apply(to.SetAutopilot(True))
    assert len(simulator.snapshot().trains) == 1  # They are 8.4 km apart.
    assert len(simulator.snapshot(eye_m=centres(simulator.snapshot(1))[0]).trains) == 2
    simulator.update(100)
    first, second = simulator.snapshot(), simulator.snapshot(1)
    assert first.trains[0] is second.trains[1] and first.trains[1] is second.trains[0]


def test_nobody_touches_anothers_train():
    simulator = two_drivers()
    simulator.apply(to.EmergencyBrake(), 1)
    simulator.apply(to.SetManual(True), 1)
    simulator.update(5)
    other, before = simulator.snapshot(1).trains[0].id, simulator.state_hash
    on_cars = to.Uncouple(0, other), to.SetHose(0, False, other), to.SetHandbrake(0, True, other)
    assert {told(simulator, command, 0) for command in (*on_cars, to.SetAngleCock(0, True, True, other))} == {
        "That train has a driver of its own"
    }
    assert {told(simulator, command, 0) for command in (to.TakeOver(1), to.Board(1))} == {"Somebody else drives Down"}
    assert told(simulator, to.TakeOver(), 0) == "No other train is free"
    assert told(simulator, to.Board(), 2) == "No train is free"
    assert told(simulator, to.EmergencyBrake(), 2).startswith("You have no train")
    assert told(simulator, SetRules(Rules()), 1).startswith("Only the host")
    assert simulator.state_hash == before


def test_points_ahead_of_a_driver_in_manual_mode_are_locked_for_him():
    line = Line([1500, 1500], [(400, 2)], signalled=False)
    simulator = playing(line.working("Up", start_s=900), line.working("Down", north=False), line=line)
    simulator.apply(to.Board(), 1)
    simulator.apply(to.SetManual(True), 1)
    simulator.update(2)
    assert told(simulator, to.ThrowJunction(1), 0) == "These points are locked for Down"
    assert told(simulator, to.ThrowJunction(1), 1).startswith("Points: set")


def safety(simulator):
    return next(mark.text for mark in simulator.query(TakeResult()).marks if mark.subject == "Safety")


def one_behind_the_other():
    """Both stand, 3 m apart, with seat 0 behind."""
    line = Line([700], [], signalled=False)
    up = line.working("Up", start_s=900, legs=(line.leg(1, 1, short_m=550),))
    simulator = playing(up, line.working("Ahead", legs=(line.leg(1, 1, start_m=400),), start_s=0), line=line)
    simulator.apply(to.Board(), 1)
    simulator.apply(to.EmergencyBrake(), 1)
    simulator.apply(to.SetManual(True))
    drive(simulator, 0, throttle=0.0)
    simulator.update(30)
    own, other = (simulator._crews.player_of(seat).train for seat in (0, 1))
    own.dynamics.shift(other.rear_m - own.front_m - 3)
    return simulator, own, other


@pytest.mark.parametrize(("speed_mps", "collisions"), [(1.0, 0), (15.0, 1)])
def test_two_drivers_trains_collide_but_never_couple(speed_mps, collisions):
    simulator, own, other = one_behind_the_other()
    own.dynamics.speed_mps[:] = speed_mps
    simulator.update(40)
    assert simulator.query(TakeStock()).collisions == collisions and own.is_standing
    assert [len(train.cars) for train in simulator.snapshot().trains] == [5, 5] and own.front_m < other.rear_m + 0.2
    word = "Collision at" if collisions else "Buffered up"
    assert all(any(word in each.text for each in simulator.snapshot(seat).messages) for seat in (0, 1))
    assert safety(simulator) == ("1 collision" if collisions else "no incidents")


def test_being_run_into_by_another_driver_costs_no_marks():
    simulator, _, other = one_behind_the_other()
    other.dynamics.speed_mps[:] = -6.0
    simulator.update(20)
    assert simulator.query(TakeStock()).collisions == 1 and safety(simulator) == "no incidents"


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("uncoupled", [False, True])
def test_hitting_the_buffers_counts_against_whoever_drove_the_train_or_let_it_go(seat, uncoupled):
    simulator = two_drivers()
    simulator.apply(to.EmergencyBrake(), seat)
    if uncoupled:
        simulator.apply(to.Uncouple(), seat)
    runaway = simulator._railway.trains[-1] if uncoupled else simulator._crews.player_of(seat).train
    runaway.dynamics.shift(runaway.stretch.rear_buffer_m + 0.5 - runaway.rear_m)
    runaway.dynamics.speed_mps[:] = -2.0
    simulator.update(5)
    assert simulator.query(TakeStock()).collisions and (safety(simulator) == "no incidents") == bool(seat)


def test_whoever_leaves_a_wreck_is_given_a_train_that_can_run():
    simulator = three_trains()
    simulator.apply(to.Board(), 1)
    simulator._crews.player_of(1).dynamics.derail(0)
    simulator.apply(to.Leave(), 1)
    assert simulator.query(ListBoardable(), 1) == (2, 1)
    assert told(simulator, to.Board(), 1).startswith("Waiting for Later")


def test_a_second_drivers_last_stop_is_served_after_the_first_train_has_finished():
    mine = LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[0], short_m=3700),))
    leg = LINE.leg(LINE.main[-1], LINE.main[0], 3000)
    down = LINE.working("Down", legs=(leg,), stops=(LINE.platform(leg, LINE.platforms[0], dwell_s=10),))
    simulator = playing(mine, down)
    simulator.apply(to.Board(), 1)
    simulator.apply(to.SetAutopilot(True))
    while simulator.query(ReadSchedule(), 1)[0].served == Served.AHEAD:
        simulator.update(5)
        assert simulator.clock_s < 600
    simulator.apply(to.EmergencyBrake(), 1)
    simulator.update(15)
    assert simulator.snapshot().finished and simulator.query(ReadSchedule(), 1)[0].served == Served.DONE


def test_a_driver_who_drops_leaves_the_autopilot_his_train_and_comes_back_to_it():
    simulator = two_drivers()
    for control in Control.HORN, Control.TRAIN_BRAKE:
        simulator.apply(to.MoveControl(control, 1), 1)
    simulator.apply(to.StepAway(), 1)
    simulator.update(60)
    snapshot = simulator.snapshot(1)
    assert snapshot.cab.autopilot and snapshot.cab.speed_mps > 5 and not snapshot.trains[0].doings["horn"].any()
    assert simulator.query(ListSeats())[1].is_away and told(simulator, to.Board(1), 2) == "Somebody else drives Down"
    assert told(simulator, to.Board(), 1).startswith("You are in Down") and not simulator.query(ListSeats())[1].is_away


def test_a_train_that_is_left_goes_back_to_the_computer_when_it_can():
    simulator = two_drivers()
    simulator.apply(to.SetManual(True), 1)
    simulator.update(5)
    simulator.apply(to.Leave(), 1)
    assert len(simulator._crews.players) == 2 and simulator.snapshot(1).is_guest
    simulator.update(10)
    assert len(simulator._crews.players) == 1 and seated(simulator) == {0: "Mine"} and to_the_end(simulator) == 2


def test_the_first_train_runs_by_itself_until_anybody_takes_it():
    simulator = simulator_on(LINE.layout)
    simulator.apply(to.Leave())
    simulator.update(30)
    assert simulator.snapshot().is_guest and simulator.snapshot().cab.speed_mps > 5
    simulator.apply(to.Board(), 7)
    simulator.apply(to.EmergencyBrake(), 7)
    simulator.update(60)
    assert simulator.snapshot(7).cab.speed_mps == approx(0, abs=0.1)
    assert told(simulator, to.Board(), 0) == "No train is free"


def test_a_driver_whose_train_has_finished_waits_for_another():
    short = LINE.working("Short", north=False, legs=(LINE.leg(LINE.main[-1], LINE.main[-1], short_m=3500),))
    simulator = playing(LINE.working("Mine"), short, LINE.working("Next", north=False, start_s=200))
    simulator.apply(to.Board(), 1)
    simulator.update(190)
    assert simulator.snapshot(1).finished and told(simulator, to.Board(), 1).startswith("Waiting for Next")
    assert to_the_end(simulator) == 3 and seated(simulator)[1] == "Next"


@pytest.mark.parametrize("seed", range(2))
def test_comings_and_goings_replay_resume_and_rewind_to_the_same_state(seed):
    chance, recorder, hashes = random.Random(seed), Recorder(three_trains(), keyframe_s=20), []
    choices = [to.Board(), to.Board(), to.Board(2), to.TakeOver(), to.StepAway(), to.Leave(), to.SetAutopilot(True)]
    choices += [to.SetManual(True), to.EmergencyBrake(), to.AskToPass(), to.ThrowPoints(True)]
    for _ in range(36):
        recorder.apply(chance.choice(choices), chance.randrange(4))
        recorder.update(chance.randrange(1, 400) / 50)
        hashes.append((recorder.simulator.clock_s, pack(recorder.simulator)))
    history = msgspec.msgpack.decode(msgspec.msgpack.encode(recorder.history()), type=History)
    for from_s, state in (0.0, None), *hashes[10::12]:
        again = three_trains()
        if state:
            unpack(again, state)
        for entry in history.journal:
            if entry.tick >= again.tick:
                again.update((entry.tick - again.tick) / 50)
                again.apply(entry.command, entry.seat)
        again.update(recorder.simulator.clock_s - again.clock_s)
        assert again.state_hash == recorder.simulator.state_hash, from_s
    recorder.rewind(recorder.simulator.clock_s - hashes[20][0] + 0.02)
    recorder.update(0.02)
    unpack(again, hashes[20][1])
    assert recorder.simulator.state_hash == again.state_hash


def test_one_player_can_go_on_from_a_save_of_several():
    recorder = Recorder(two_drivers())
    recorder.apply(to.Leave())
    drive(recorder, 1)
    recorder.update(10)
    alone = Recorder(meeting())
    alone.open(recorder.history(), Path(), replay=False)
    alone.go_on_alone()
    assert seated(alone) == {0: "Mine"} and to_the_end(alone.simulator) == 2


def test_an_older_save_in_which_the_train_had_left_the_line_opens_so_even_over_several_drivers():
    simulator = meeting(start_s=700.0)
    simulator.apply(to.SetAutopilot(True))
    simulator.update(720)
    older = msgspec.msgpack.decode(pack(simulator))
    del older["crews"], older["traffic"]["also_driven"]
    for name in "crew", "is_withdrawn":
        del older["trains_stored"]["trains"][0]["kept"][name]
    older["railway"]["is_withdrawn"] = True
    unpack(resumed := two_drivers(), msgspec.msgpack.encode(older))
    assert resumed.state_hash == simulator.state_hash


def test_hostile_values_are_refused_and_leave_a_history_that_can_be_saved():
    recorder = Recorder(two_drivers())
    hostile = math.nan, -math.inf, 1e308, -1, 2**62, 10**30, "x" * 10_000, "\udc80", None, [], {"": math.nan}
    usual = {"control": Control.THROTTLE, "rules": Rules(), "shares": {}, "name": "", "train": None}
    kinds = [kind for kind in AnyCommand.__args__ if kind.__module__ in (to.__name__, SetCustom.__module__)]
    for kind in kinds:
        fields = {each.name: usual.get(each.name, each.type is bool or 1) for each in msgspec.structs.fields(kind)}
        for command in (kind(**fields | {name: value}) for name in fields for value in hostile):
            for seat in 1, 2, -1, 10**6:
                recorder.apply(command, seat)
            recorder.update(0.02)
    assert math.isfinite(recorder.simulator.snapshot(1).cab.speed_mps) and not recorder.query(TakeTally()).stuck
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(recorder.history()), type=History).journal
    assert told(recorder.simulator, to.MoveControl(Control.THROTTLE, 0), 1) == "A handle moves by 1 or by -1"
    assert "thinning" in told(recorder.simulator, SetRules(Rules(thinning=-1)), 0)


def test_a_second_driver_carries_passengers_and_they_are_saved_with_him(demo_content):
    start = resolve_start(StartOptions(activity="3_stopping"))
    simulator, workings = build_simulator(start), start.scenario.workings
    number = next(n for n, each in enumerate(workings) if n and each.start_s > start.clock_s and len(each.stops) > 1)
    for seat, command in (0, to.Leave()), (1, to.Board(number)):
        simulator.apply(command, seat)
    heard = set()
    while not any(" off, " in text for text in heard):
        simulator.update(20)
        heard |= {message.text for message in simulator.snapshot(1).messages}
        assert simulator.clock_s < workings[number].start_s + 1800, heard
    empty_kg = sum(car.mass_kg for car in workings[number].formation.cars)
    assert simulator.query(ReadAboard(), 1).load[0] and simulator._crews.player_of(1).dynamics.mass_kg > empty_kg
    assert simulator.query(ReadSchedule(), 1) == simulator.query(ReadSchedule(number)) and simulator.query(TakeSurvey())
    unpack(resumed := build_simulator(start), pack(simulator))
    for each in simulator, resumed:
        each.update(20)
        each.apply(to.Leave(), 1)
        each.update(20)
    assert resumed.state_hash == simulator.state_hash
