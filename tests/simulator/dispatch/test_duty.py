"""The player's train among the computer's: by autopilot, by hand, in manual mode, and changing trains."""

import msgspec
import pytest
from pytest import approx

from simulator.activity.task import Task
from simulator.activity.views import ReadSchedule, Served, TakeTally
from simulator.commands import AskToPass, SetAutopilot, SetManual, TakeOver, ThrowPoints
from simulator.dispatch.working import Ending
from simulator.queries import ListTrains, LookAhead, MarkKind, TakeReadings, TakeStock
from simulator.scenario import place, points_for
from simulator.track.itinerary import Leg
from tests.simulator.dispatch.lines import Line, one_loop
from tests.simulator.runs import WAGON, centres, run_until, said, set_controls, set_off, simulator_on, standing
from tests.simulator.tracks import backward, forward

LINE = one_loop()


def playing(*workings, line=LINE, loose=(), **options):
    first = workings[0]
    placed = place(line.layout, points_for(line.layout, first.legs), first.legs[0], first.formation, "test")
    options = {"task": Task(whole_day=True), "signals": line.signals, "runs_on": False} | options
    return simulator_on(line.layout, placed, *loose, legs=first.legs, workings=workings, **options)


def to_the_end(simulator, seconds=3000):
    simulator.apply(SetAutopilot(True))
    for _ in range(seconds // 10):
        simulator.update(10)
        if simulator.query(TakeTally()).is_over:
            break
    tally = simulator.query(TakeTally())
    assert (tally.stuck, tally.passed_at_danger, simulator.query(TakeStock()).collisions) == ((), 0, 0)
    return tally.finished


def meeting(start_s=0.0, **options):
    return playing(LINE.working("Mine"), LINE.working("Down", north=False, start_s=start_s), **options)


def held_at_the_loop():
    """The other train is slow, and is already on the single line beyond."""
    return playing(
        LINE.working("Mine", legs=(LINE.leg(LINE.platforms[0], LINE.main[-1], 200),), start_s=30),
        LINE.working("Down", north=False, max_speed_mps=5),
    )


def test_the_autopilot_crosses_another_train_at_a_loop():
    assert to_the_end(meeting()) == 2


def test_trains_due_before_the_start_are_already_on_their_way():
    simulator = meeting(start_s=-150.0)
    assert centres(simulator.snapshot(), 1)[0, 2] < 8600 - 2000 and to_the_end(simulator) == 2


def test_the_players_place_is_kept_for_it_if_an_earlier_train_would_have_it():
    simulator = meeting(start_s=-400.0)
    assert centres(simulator.snapshot(), 1)[0, 2] > 4000 and to_the_end(simulator) == 2


def test_the_driver_is_told_who_is_in_the_way_and_is_refused_the_signal_and_the_points():
    simulator = held_at_the_loop()
    simulator.apply(SetAutopilot(True))
    simulator.update(200)
    reason = simulator.snapshot().cab.advice
    assert reason.startswith("Wait: ") and "Down" in reason and simulator.query(LookAhead()).waiting == reason
    simulator.apply(AskToPass())
    assert said(simulator)[-1].startswith("Refused: ") and "Down" in said(simulator)[-1]
    run_until(simulator, lambda snapshot: centres(snapshot, 1)[0, 2] < 4900, seconds=900, step_s=5)
    simulator.apply(ThrowPoints(ahead=True))
    assert said(simulator)[-1] == "The points ahead are locked for Down"


def test_manual_mode_gives_no_leave_to_pass_a_signal_towards_a_train_that_is_coming():
    simulator = held_at_the_loop()
    run_until(simulator, lambda snapshot: centres(snapshot, 1)[0, 2] < 4900, seconds=1200, step_s=5)
    simulator.apply(SetManual(True))
    simulator.update(1)
    assert simulator.query(LookAhead()).waiting == "Signal at danger: the track ahead is held by Down"
    simulator.apply(AskToPass())
    assert said(simulator)[-1] == "Refused: Down is moving on the track ahead"


def test_passing_a_signal_at_danger_applies_the_emergency_brake():
    simulator = held_at_the_loop()
    simulator.update(60)
    set_off(simulator, throttle=0.3)
    run_until(simulator, lambda snapshot: any("at danger" in message.text for message in snapshot.messages))
    snapshot = run_until(simulator, lambda snapshot: abs(snapshot.cab.speed_mps) < 0.05, seconds=60)
    assert simulator.query(TakeTally()).passed_at_danger == 1 and centres(snapshot)[0, 2] < 4700


def test_setting_off_early_on_free_track_is_no_fault():
    simulator = playing(LINE.working("Mine", start_s=600))
    set_off(simulator)
    simulator.update(120)
    assert simulator.query(TakeStock()).distance_m > 1000 and not simulator.query(TakeTally()).passed_at_danger


def test_a_train_stops_for_one_that_strays_onto_its_track_and_can_be_hit():
    simulator = held_at_the_loop()
    simulator.update(60)
    simulator.apply(SetManual(True))
    for _ in range(600):
        if not simulator.query(TakeStock()).collisions:
            if abs(simulator.snapshot().cab.speed_mps) < 0.05:
                set_off(simulator, throttle=0.4)
            simulator.update(2)
    tally = simulator.query(TakeTally())
    assert simulator.query(TakeStock()).collisions and "another train has run onto its track" in tally.stuck[0]


def test_in_manual_mode_the_points_are_the_drivers_and_stops_still_count():
    mine = LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[-1], 3000),))
    stops = (
        msgspec.structs.replace(LINE.platform(mine.legs[0], LINE.platforms[0]), from_m=3300, to_m=3800, dwell_s=30),
    )
    simulator = playing(msgspec.structs.replace(mine, stops=stops))
    simulator.apply(ThrowPoints(ahead=True))
    assert said(simulator)[-1] == "The points ahead are locked for your route: use manual mode"
    simulator.apply(SetManual(True))
    simulator.apply(ThrowPoints(ahead=True))
    set_off(simulator, throttle=0.3)
    run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > 3400)
    set_controls(simulator, throttle=0, train_brake=0.8)
    assert run_until(simulator, lambda snapshot: abs(snapshot.cab.speed_mps) < 0.01).cab.manual
    simulator.update(2)
    assert simulator.query(ReadSchedule())[0].served == Served.STANDING
    set_off(simulator, throttle=0.3)
    assert centres(run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > 4200))[0, 0] == approx(8, abs=0.5)
    assert to_the_end(simulator) == 1 and not simulator.snapshot().cab.manual


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_failed_signal_is_passed_by_order(by_hand):
    home = LINE.signals.stops_on[forward(LINE.main[0])][0].signal
    failed = Task(failed_signals=(LINE.signals.heads[LINE.signals.signals[home].all_heads()[0]].item,))
    simulator = playing(LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[-1], 3700),)), task=failed)
    if by_hand:
        assert simulator.query(LookAhead()).waiting.endswith("has failed: ask to pass it")
        simulator.apply(AskToPass())
        set_off(simulator, throttle=0.2)
        run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > 3990)
        assert simulator.snapshot().cab.limit_mps == approx(20 / 3.6)
    assert to_the_end(simulator) == 1


def test_the_autopilot_couples_gently_to_wagons_on_its_path_and_takes_them_back():
    out = Leg((forward(1),), 1000.0, 1550.0)
    shunt = LINE.working("Shunt", cars=1, legs=(out, Leg((backward(1),), 2450.0, 3500.0)), ending=Ending.STAY)
    simulator = playing(shunt, loose=[standing(LINE.layout, forward(1), 1560, WAGON, WAGON)])
    assert to_the_end(simulator) == 1
    (train,) = simulator.snapshot().trains
    assert len(train.cars) == 3 and centres(simulator.snapshot())[:, 2].min() == approx(510, abs=10)


def test_the_computers_trains_go_round_loose_wagons():
    wagons = standing(LINE.layout, forward(LINE.platforms[0]), 300, WAGON)
    mine = LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[0], 20, 3500),))
    simulator = playing(mine, LINE.working("Down", north=False), loose=[wagons])
    assert to_the_end(simulator) == 2


def test_the_monitor_shows_what_is_ahead_and_when_to_brake():
    mine = LINE.working("Mine")
    simulator = playing(msgspec.structs.replace(mine, stops=(LINE.platform(mine.legs[0], LINE.platforms[0]),)))
    marks = simulator.query(LookAhead(4500)).marks
    assert [mark.distance_m + 120 for mark in marks if mark.kind == MarkKind.SIGNAL] == approx([3940, 4540])
    assert [(mark.distance_m + 120, mark.text) for mark in marks if mark.kind == MarkKind.STOP] == [
        (approx(4350), "Station 3")
    ]
    simulator.apply(SetAutopilot(True))
    run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > 3000)
    assert 0 < simulator.query(LookAhead()).brake_m < 4350 - 3000 - 19**2 / 2


@pytest.mark.parametrize(("after_s", "sign"), [(20, 1), (150, 0), (228, -1)])
@pytest.mark.parametrize("cars", [3, 20])
def test_taking_over_a_train_and_handing_it_back_gives_no_jolt(after_s, sign, cars):
    line = Line([4000, 4000], [(800, 2)])
    down = line.working("Down", north=False, cars=cars, legs=(line.leg(line.main[-1], line.main[0], 420 - 20 * cars),))
    down = msgspec.structs.replace(down, stops=(line.platform(down.legs[0], line.platforms[0], dwell_s=30),))
    simulator = playing(
        line.working("Mine", legs=(line.leg(line.main[0], line.main[-1], 1500),), start_s=100), down, line=line
    )
    if sign < 0:
        run_until(simulator, lambda snapshot: snapshot.clock_s > 200 and snapshot.trains[1].speed_mps[0] < 14)
    else:
        simulator.update(after_s)
    before_mps = simulator.snapshot().trains[1].speed_mps[0]
    simulator.update(1.0)
    before = simulator.snapshot()
    simulator.apply(TakeOver())
    after = simulator.snapshot()
    assert centres(after) == approx(centres(before, 1), abs=0.1 * cars) and after.cab.autopilot
    assert centres(after, 1) == approx(centres(before), abs=0.5)
    assert after.cab.speed_mps == approx(before.trains[1].speed_mps[0], abs=0.05)
    simulator.update(1.0)
    was_mps2 = before.trains[1].speed_mps[0] - before_mps
    assert was_mps2 * sign > 0.1 or not sign
    assert simulator.query(TakeReadings()).speed_mps - after.cab.speed_mps == approx(was_mps2, abs=0.12)
    assert [row.name for row in simulator.query(ListTrains())] == ["Mine"]
    simulator.update(20)
    simulator.apply(TakeOver(0))
    assert said(simulator)[-1].startswith("You are in Mine") and to_the_end(simulator) == 2


def test_a_loop_with_no_wire_is_not_used_by_trains_whose_path_has_one():
    simulator = meeting(wired=LINE.layout.sections.node != LINE.loops[0])
    simulator.apply(SetAutopilot(True))
    simulator.update(300)
    assert not simulator.query(ListTrains()) and to_the_end(simulator) == 2


def test_a_train_that_is_backed_into_the_buffers_is_given_its_route_again():
    simulator = playing(LINE.working("Mine"))
    set_off(simulator, throttle=0.15, reverser=-1)
    simulator.update(90)
    assert centres(simulator.snapshot())[-1, 2] == approx(10, abs=1)
    simulator.apply(SetAutopilot(True))
    assert centres(run_until(simulator, lambda snapshot: snapshot.finished, seconds=900, step_s=10))[0, 2] > 8400


@pytest.mark.parametrize("back_m", [10, 900])
def test_setting_back_does_not_let_an_opposing_train_onto_the_single_line(back_m):
    simulator = playing(
        LINE.working("Mine", legs=(LINE.leg(LINE.main[0], LINE.main[-1], 2000),)),
        LINE.working("Down", north=False, legs=(LINE.leg(LINE.platforms[0], LINE.main[0], 200),), start_s=20),
    )
    set_off(simulator, throttle=0.3, reverser=-1)
    run_until(simulator, lambda snapshot: snapshot.cab.distance_m > back_m and snapshot.clock_s > 40)
    assert to_the_end(simulator) == 2


def test_a_standoff_made_in_manual_mode_is_reported_and_harms_neither_train():
    simulator = held_at_the_loop()
    simulator.update(60)
    for command in (SetManual(True), AskToPass()):
        simulator.apply(command)
    set_off(simulator, throttle=0.3)
    run_until(simulator, lambda snapshot: snapshot.cab.speed_mps > 1)
    run_until(simulator, lambda snapshot: snapshot.cab.speed_mps < 0.01)
    set_off(simulator, throttle=0.3)
    run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > 4800)
    simulator.apply(SetAutopilot(True))
    simulator.update(2000)
    assert "it waits for Down, which waits for Mine" in " ".join(simulator.query(TakeTally()).stuck)
    assert [row.can_take_over for row in simulator.query(ListTrains())] == [True]


def roll_to(simulator, north_m):
    set_off(simulator, throttle=0.2)
    run_until(simulator, lambda snapshot: centres(snapshot)[0, 2] > north_m - 10)
    set_controls(simulator, throttle=0, train_brake=0.8)
    run_until(simulator, lambda snapshot: abs(snapshot.cab.speed_mps) < 0.01)
    simulator.update(2)


def test_drawing_up_is_not_leaving_and_the_last_platform_is_the_end_wherever_one_stops_at_it():
    leg = LINE.leg(LINE.main[0], LINE.platforms[0], 3950, 100)
    stop = msgspec.structs.replace(LINE.platform(leg, LINE.platforms[0], dwell_s=120), from_m=4060, to_m=4500)
    simulator = playing(LINE.working("Mine", legs=(leg,), stops=(stop,), ending=Ending.STAY))
    rows, run_m = [], []
    for north_m in (4130, 4200):
        roll_to(simulator, north_m)
        rows.append(simulator.query(ReadSchedule())[0])
        run_m.append(simulator.snapshot().cab.distance_m)
    assert [row.served for row in rows] == [Served.STANDING] * 2
    assert run_m[1] - run_m[0] > 3
    assert abs(rows[1].overrun_m - rows[0].overrun_m - (run_m[1] - run_m[0])) < 1  # Marked where the train ends up.
    simulator.update(120)
    assert simulator.query(TakeTally()).finished == 1 and not any("early" in text for text in said(simulator))


def test_in_manual_mode_a_signal_does_not_clear_over_points_that_lie_against_the_train():
    simulator = playing(LINE.working("Mine", legs=(LINE.leg(LINE.platforms[0], LINE.main[-1], 200),)))
    speeds_mps = []
    for command in (SetManual(True), ThrowPoints(ahead=True)):
        simulator.apply(command)
        simulator.update(1)
        speeds_mps.append(simulator.query(LookAhead()).marks[0].speed_mps)
    assert speeds_mps[0] > 0 == speeds_mps[1]


def test_a_train_in_manual_mode_cannot_be_left():
    simulator = meeting()
    simulator.update(5)
    simulator.apply(SetManual(True))
    simulator.apply(TakeOver(1))
    assert "before you leave it" in said(simulator)[-1]
    simulator.apply(TakeOver(7))
    assert said(simulator)[-1] == "That train is not running"


def test_a_finished_train_leaves_the_line_and_its_driver_can_take_another():
    simulator = meeting(start_s=700.0)
    simulator.apply(SetAutopilot(True))
    simulator.update(800)
    set_off(simulator)
    assert "Take over another" in said(simulator)[-1]
    simulator.apply(TakeOver())
    assert simulator.snapshot().cab.speed_mps > 10 and to_the_end(simulator) == 2


def test_the_result_does_not_depend_on_how_time_is_cut_up():
    hashes = set()
    for step_s in (300.0, 0.06):
        simulator = meeting()
        simulator.apply(SetAutopilot(True))
        for _ in range(round(300 / step_s)):
            simulator.update(step_s)
        hashes.add(simulator.state_hash)
    assert len(hashes) == 1
