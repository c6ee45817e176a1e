"""The dispatcher and the computer's trains, on lines whose paths all keep to the main track."""

import math
import os
import random
from itertools import pairwise

import msgspec
import pytest
from pytest import approx

from simulator.dispatch.obstacles import Obstacle
from simulator.dispatch.reasons import status
from simulator.dispatch.working import Await, Ending, Happening, Release, Stop
from simulator.signals.plan import Plan as Signals
from simulator.track.graph import Place
from simulator.track.itinerary import Leg
from tests.simulator.dispatch.lines import LINE_MPS, Day, Line, one_loop, random_day
from tests.simulator.tracks import Plan, forward

FINISHED, ARRIVED, DEPARTED = Happening.FINISHED, Happening.ARRIVED, Happening.DEPARTED


def alone_s(line, working):
    return Day(line, [working]).run(1e5).times(FINISHED)[0] - working.start_s


@pytest.mark.parametrize("seed", range(int(os.environ.get("FOOTPLATE_TEST_SEEDS", "20"))))
def test_on_any_single_line_every_train_finishes_and_no_two_meet(seed):
    day = random_day(seed).run(40_000)
    assert len(day.times(FINISHED)) == len(day.workings)
    assert not day.times(Happening.STUCK, Happening.MISSED)


def test_the_watch_notices_two_trains_on_one_track(monkeypatch):
    line = one_loop(signalled=False)
    day = Day(line, [line.working("Up"), line.working("Down", north=False)])
    monkeypatch.setattr(day.traffic.dispatcher, "_held_by_others", lambda *_: 0)
    monkeypatch.setattr(day.traffic.dispatcher, "_search", lambda *_: True)
    monkeypatch.setattr(day.traffic.dispatcher._order, "follow", lambda *_: None)
    with pytest.raises(AssertionError, match=r"overlap|foul"):
        day.run(2000, step_s=1.0)


@pytest.mark.parametrize("signalled", [True, False])
def test_opposing_trains_meet_at_a_loop_that_neither_path_names(signalled):
    line = one_loop(signalled=signalled)
    up, down = line.working("Up"), line.working("Down", north=False)
    day = Day(line, [up, down]).run(2000)
    assert [line.loops[0] in day.used[train] for train in (0, 1)].count(True) == 1
    assert max(day.times(FINISHED).values()) < alone_s(line, up) + 120


def test_a_train_too_long_for_the_loop_passes_one_that_fits():
    line = Line([4000, 4000], [(350, 2)])
    day = Day(line, [line.working("Long", cars=40), line.working("Short", north=False)]).run(3000)
    assert day.most_at_once == len(day.times(FINISHED)) == 2


def test_two_trains_too_long_for_the_loop_go_one_after_the_other():
    line = Line([4000, 4000], [(350, 2)])
    day = Day(line, [line.working("Up", cars=40), line.working("Down", north=False, cars=40)]).run(100)
    assert status(day.traffic, 1, 0.0) == "Waiting: Up must come through first, or there would be no room to pass"
    day.run(3000)
    assert day.times(Happening.APPEARED)[1] > day.times(FINISHED)[0] - 60 and len(day.times(FINISHED)) == 2


def test_four_trains_do_not_jam_a_two_track_loop():
    """Each pair could pass there, so only a look at all of them shows the trap."""
    line = one_loop(block_m=1000.0)
    trains = [line.working(f"{n}", north=n % 2 == 0, start_s=60.0 * (n // 2)) for n in range(4)]
    assert len(Day(line, trains).run(5000).times(FINISHED)) == 4


@pytest.mark.parametrize("signalled", [True, False])
def test_a_follower_runs_a_block_behind(signalled):
    line, gaps_m = Line([20_000], [], signalled=signalled, block_m=1000.0), []

    def watch(day):
        if len(day.traffic.on_track()) == 2 and day.north_m(1) > 10_000:
            gaps_m.append(day.north_m(0) - day.north_m(1))

    leg = Leg((forward(1),), 20.0, 19_900.0)
    Day(line, [line.working("Slow", legs=(leg,), max_speed_mps=10), line.working("Fast", legs=(leg,))]).run(
        4000, watch=watch
    )
    assert min(gaps_m) > 100 and max(gaps_m) < 1500


def test_a_fast_train_overtakes_one_that_stands_long_at_a_platform():
    line = one_loop()
    local = line.working("Local")
    local = msgspec.structs.replace(local, stops=(line.platform(local.legs[0], line.platforms[0], dwell_s=1200),))
    finished = Day(line, [local, line.working("Express", start_s=200)]).run(4000).times(FINISHED)
    assert finished[1] < finished[0] - 300


def booked(line, working, section_s, late_s):
    """Calls everywhere. Trains that leave the two ends together cross at the middle, and others at the other loops."""
    nodes = line.platforms[:: 1 if working.legs[0].ways[0] % 2 == 0 else -1]
    times_s = [working.start_s + section_s * (index + 1) for index in range(len(nodes))]
    stops = [
        line.platform(working.legs[0], node, arrival_s=time_s - 60, departure_s=time_s, dwell_s=30)
        for node, time_s in zip(nodes, times_s, strict=True)
    ]
    return msgspec.structs.replace(working, stops=tuple(stops), start_s=working.start_s + late_s)


def test_on_a_feasible_day_nearly_all_arrive_within_five_minutes():
    """A train every 32 minutes each way over eight sections, each up to three minutes late in starting."""
    chance, section_s = random.Random(0), 480.0
    line = Line([chance.uniform(4000, 6000) for _ in range(8)], [(chance.choice((400, 600)), 2) for _ in range(7)])
    trains = [
        booked(
            line,
            line.working("", north=north, start_s=start_s, cars=chance.randint(3, 10)),
            section_s,
            chance.uniform(0, 180),
        )
        for start_s in range(0, 86_400, int(4 * section_s))
        for north in (True, False)
    ]
    day = Day(line, trains).run(2e5, step_s=30.0)
    late_s = [r.clock_s - trains[r.working].stops[r.stop].arrival_s for r in day.reports if r.happening == ARRIVED]
    assert len(late_s) == 7 * len(trains) == 630 and day.most_at_once >= 4
    assert sum(each_s < 300 for each_s in late_s) >= 0.95 * len(late_s)


def test_a_train_centres_on_its_platform_and_keeps_its_times_across_midnight():
    line, fronts_m = one_loop(), []
    night = line.working("Night", start_s=86_000)
    stop = line.platform(night.legs[0], line.platforms[0], departure_s=86_700, dwell_s=20)
    day = Day(line, [msgspec.structs.replace(night, stops=(stop,))])
    day.traffic.advance(86_600)
    fronts_m.append(day.north_m(0))
    assert fronts_m == approx([4300 + 50], abs=1) and status(day.traffic, 0, 0.0) == "At Station 3 until 00:05:00"
    assert day.run(90_000).times(DEPARTED)[0] == approx(86_700, abs=1)


def test_a_late_train_still_stands_its_dwell_and_an_order_can_end_a_wait():
    line = one_loop()
    stops = (
        Stop(leg=0, from_m=1000, to_m=1000, departure_s=10, dwell_s=50),
        Stop(leg=0, from_m=2000, to_m=2000, dwell_s=9000),
    )
    day = Day(line, [line.working("Goods", stops=stops)]).run(400)
    arrived, departed = (next(r.clock_s for r in day.reports if r.happening == each) for each in (ARRIVED, DEPARTED))
    assert departed - arrived == approx(50, abs=1) and day.north_m(0) == approx(2000, abs=1)
    day.traffic.release(Release(0, 1, 500))
    assert day.run(2000).times(DEPARTED)[0] == approx(500, abs=1)


@pytest.mark.parametrize(("other_s", "until_s", "leaves_s"), [(600, 5000, (700, 800)), (9000, 1000, (1000, 1015))])
def test_a_train_waits_for_another_but_not_for_ever(other_s, until_s, leaves_s):
    line = one_loop()
    first = line.working("Connection")
    stop = line.platform(first.legs[0], line.platforms[0], awaits=(Await(1, 0, 2000.0, until_s=until_s),))
    day = Day(line, [msgspec.structs.replace(first, stops=(stop,)), line.working("Feeder", start_s=other_s)]).run(2000)
    assert leaves_s[0] < day.times(DEPARTED)[0] < leaves_s[1]


def test_a_reversing_train_runs_on_until_it_is_clear_of_the_points():
    line, fronts_m = one_loop(), []
    out = Leg(line.leg(line.main[0], line.main[-1]).ways, 3000.0, 4610.0)
    back = Leg((out.ways[-1] ^ 1, 2 * line.loops[0] + 1), 3990.0, 4400.0)
    day = Day(line, [line.working("Shunt", cars=10, legs=(out, back), ending=Ending.STAY)])
    day.run(2000, 1.0, lambda day: fronts_m.append(day.north_m(0)))
    assert 4600 + 200 < max(fronts_m) < 4600 + 230 and line.loops[0] in day.used[0]
    assert day.times(Happening.REVERSED)[0] < day.times(FINISHED)[0] and fronts_m[-1] == approx(4200, abs=5)


def test_trains_go_round_one_that_stands_for_good_or_are_reported_stuck():
    line = one_loop()
    in_station = line.working(
        "Stabled", start_s=math.inf, legs=(line.leg(line.platforms[0], line.main[-1], 200),), ending=Ending.STAY
    )
    assert line.loops[0] in Day(line, [in_station, line.working("Up", start_s=10)]).run(2000).used[1]
    on_line = msgspec.structs.replace(in_station, legs=(line.leg(line.main[0], line.main[-1], 2000),))
    day = Day(line, [on_line, line.working("Up", start_s=10)]).run(5000)
    assert day.reports[-1].text == "it waits for Stabled, which has finished and stands there"


def test_a_train_that_will_block_the_line_for_good_lets_the_others_by_first():
    line = one_loop()
    last = line.working(
        "Last", legs=(line.leg(line.platforms[0], line.main[-1], 200, 2000),), ending=Ending.STAY, start_s=5, appear_s=0
    )
    finished = Day(line, [line.working("Up"), last]).run(3000).times(FINISHED)
    assert len(finished) == 2


def test_wagons_left_on_track_that_a_train_has_been_granted_stop_it_and_it_says_so():
    line = one_loop()
    day = Day(line, [line.working("Up")]).run(20)
    dispatcher = day.traffic.dispatcher
    wagons = [step for step in dispatcher.network.steps(forward(1)) if step.offset_m > 2000][:1]
    day.traffic.name_obstacle = lambda _: "wagons"
    dispatcher.obstruct(-3, wagons, Obstacle.LOOSE)
    day.run(3000)
    assert day.north_m(0) < wagons[0].offset_m and day.reports[-1].text == "it waits for wagons"
    dispatcher.remove_obstacle(-3)
    day.reports.clear()
    assert day.run(5000).times(FINISHED)


def test_a_train_is_formed_from_another_only_when_that_has_arrived():
    line = one_loop()
    down = line.working("Down", north=False, start_s=100, formed_from=0)
    day = Day(line, [line.working("Up", ending=Ending.STAY), down]).run(3000)
    assert day.times(FINISHED)[0] <= day.times(Happening.APPEARED)[1] < day.times(FINISHED)[1]
    assert not day.traffic.on_track()


def test_only_one_train_at_a_time_is_on_a_diamond():
    plan, on_it = Plan(), []
    plan.track(3000), plan.track(3000)
    line = one_loop()
    line.layout, line.signals = plan.layout(), Signals()
    line.layout.diamonds.append((Place(forward(1), 1500.0), Place(forward(2), 1500.0)))

    def watch(day):
        on_it.append(sum(0 < day.north_m(train) - 1500 < 100 for train in day.traffic.on_track()))

    trains = [line.working("", legs=(Leg((forward(node),), 20.0, 2900.0),)) for node in (1, 2)]
    assert len(Day(line, trains).run(1000, 1.0, watch).times(FINISHED)) == 2 and max(on_it) == 1


def test_a_lumped_train_keeps_a_limit_from_its_front_to_its_rear_and_moves_smoothly():
    plan, rows = Plan(), []
    plan.track(6000)
    plan.post(1, 2500, 18), plan.post(1, 3000, 100)
    line = one_loop()
    line.layout, line.signals = plan.layout(), Signals()
    train = line.working("", cars=10, legs=(Leg((forward(1),), 20.0, 5900.0),))
    Day(line, [train]).run(1000, 1.0, lambda day: rows.extend(day.place(0)[1:] for _ in day.traffic.on_track()))
    assert 4.5 < max(speed for front, speed in rows if 2500 < front < 3200) <= 5
    assert max(speed for _, speed in rows) > 0.95 * LINE_MPS
    for (front, speed), (later, faster) in pairwise(rows):
        assert later - front == approx((speed + faster) / 2, abs=0.2) and -0.51 < faster - speed <= 1.01
