"""The Vale of Wendle: its activities and its day's trains as they are played, and its moving parts."""

import numpy as np
import pytest
from pytest import approx

from common.coordinates import rotation_from_quaternion
from msts.shape import read_shape
from msts.shape_descriptor import descriptor_of
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.activity.views import ReadNotices, ReadSchedule, TakeResult, TakeTally
from simulator.commands import SetAutopilot, Uncouple
from simulator.queries import TakeStock
from tests.simulator.runs import run_until


@pytest.fixture
def route(demo_content):
    return demo_content / "ROUTES" / "VALE"


def on_autopilot(route, **options):
    start = resolve_start(StartOptions(route and str(route), **options))
    simulator = build_simulator(start)
    simulator.apply(SetAutopilot(True))
    return simulator, start.scenario


def has_ended(snapshot):
    return snapshot.activity.outcome != "running"


def minutes_late(simulator, scenario):
    """At every call that any train has made."""
    rows = (row for working in range(len(scenario.workings)) for row in simulator.query(ReadSchedule(working)))
    return [(row.arrived_s - row.arrival_s) / 60 for row in rows if row.arrived_s]


def test_with_no_choice_made_the_tutorial_teaches_meets_a_train_and_ends_in_about_twelve_minutes(demo_content, log):
    simulator, scenario = on_autopilot(None)

    def is_passing(snapshot):
        own, *others = (train.bogie_position_m.reshape(-1, 3) for train in snapshot.trains)
        return any(np.linalg.norm(other - own[0], axis=1).min() < 30 for other in others)

    passing_s = run_until(simulator, is_passing, 300, 1).clock_s
    assert 1.5 < (passing_s - scenario.clock_s) / 60 < 4.5
    end = run_until(simulator, has_ended, 700, 5)
    assert end.activity.outcome == "success"
    assert (end.clock_s - scenario.clock_s) / 60 == approx(12, abs=1)
    assert [row.station for row in simulator.query(ReadSchedule(0))] == ["Ashby Mill", "Elmstead Junction"]
    assert simulator.query(TakeResult()).tip
    notices = simulator.query(ReadNotices())
    shown_s = {notice.title: notice.clock_s for notice in notices}
    assert shown_s["From the lineside"] + 10 < passing_s < shown_s["Stopping"] - 5  # One thing at a time.
    assert all(notice.show_s for notice in notices)
    for topic in ("horn", "outside", "lineside", "strip", "doors", "F8"):
        assert any(topic in notice.text for notice in notices)
    assert max(minutes_late(simulator, scenario)) < 1
    assert log.lines() == []


@pytest.mark.parametrize("activity", ["2_express", "3_stopping", "5_steam"])
def test_an_activity_can_be_driven_to_time_among_its_traffic(route, activity, log):
    simulator, scenario = on_autopilot(route, activity=activity)
    assert run_until(simulator, has_ended, 2400, 20).activity.outcome == "success"
    assert len(scenario.workings) > 3
    assert max(minutes_late(simulator, scenario)) < 1
    assert log.lines() == []


def test_the_shunting_ends_when_the_wagons_are_left_in_their_siding(route, log):
    simulator, _ = on_autopilot(route, activity="4_shunting")
    before = run_until(simulator, lambda _: simulator.query(TakeStock()).finished, 1200, 5)
    assert (len(before.trains[before.cab.train].cars), before.activity.outcome) == (6, "running")
    simulator.apply(Uncouple())
    assert run_until(simulator, has_ended, 10).activity.outcome == "success"
    assert log.lines() == []


def test_the_timetable_runs_to_time_and_repeats_each_hour_from_morning_to_night(route, log):
    simulator, scenario = on_autopilot(route, timetable="all_day")
    for _ in range(3 * 60):
        simulator.update(60)
    late, tally = minutes_late(simulator, scenario), simulator.query(TakeTally())
    assert len(late) > 60
    assert max(late) < 1
    assert (tally.stuck, tally.passed_at_danger) == ((), 0)
    for kind in ("Express", "Local", "Branch"):
        hours = {(working.start_s + 600) // 3600 for working in scenario.workings if kind in working.name}
        assert hours >= set(range(6, 23))
    assert log.lines() == []


def moved(shape, part, frame, point):
    """Where a point of a part goes, in the shape's space."""
    motion = next(each for each in shape.animation.motions if shape.labels[each.matrix] == part)
    return rotation_from_quaternion(motion.rotation.values[frame]) @ point + shape.matrices[motion.matrix, :, 3]


@pytest.mark.parametrize(("name", "hand"), [("left", -1), ("right", 1)])
@pytest.mark.parametrize("road", [0, 1])
def test_points_shut_one_blade_against_its_stock_rail_and_open_the_other(demo_content, name, hand, road):
    shape = read_shape(demo_content / "GLOBAL" / "SHAPES" / f"footplate_points_{name}.s")
    level, tips = shape.lod_controls[0][0], []
    for blade in (1, 2):
        points = level.positions[np.concatenate([each.indices for each in level.primitives if each.matrix == blade])]
        tips.append(
            moved(shape, f"BLADE{blade}", road, points[points[:, 2] < points[:, 2].min() + 0.1].mean(axis=0))[0]
        )
    shut, opened = tips[road], tips[1 - road]
    # A wheel that is to keep straight on must be held off the rail that curves away, and the other way about.
    assert shut == approx(0.7525 * hand * (-1 if road else 1), abs=0.05)
    assert 0.5 < abs(opened) < 0.65


def test_a_semaphore_arm_rises_to_clear_and_a_barrier_falls_to_close(route):
    arm, barrier = (read_shape(route / "SHAPES" / name) for name in ("arm_stop.s", "barrier.s"))
    assert moved(arm, "HEAD1", 1, (-1, 0, 0))[1] - moved(arm, "HEAD1", 0, (-1, 0, 0))[1] == approx(0.71, abs=0.01)
    assert [moved(barrier, "BOOM", frame, (0, 4, 0))[1] for frame in (0, 1)] == approx([5.1, 1.1], abs=0.05)


@pytest.mark.parametrize("name", ["brick_terrace", "town_station", "platform", "signal_box"])
def test_windows_and_lamps_are_lit_only_at_night_however_far_off(route, name):
    file = route / "SHAPES" / f"{name}.s"
    assert descriptor_of(file).night_sub_object
    for level in read_shape(file).lod_controls[0]:
        assert {(each.sub_object, each.material.lit) for each in level.primitives} == {(0, True), (1, False)}
