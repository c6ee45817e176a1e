"""Whole timetables under a careful signaller, and under one who presses buttons at random."""

import os

import pytest

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.tower.commands import CancelRoute, HandBack, MovePoints, SetRoute, TakeControl
from simulator.tower.views import ReadTower
from tests.simulator.dispatch.lines import random_day
from tests.simulator.dispatch.test_duty import playing
from tests.simulator.runs import real
from tests.simulator.tower.signallers import Reckless, assert_unharmed, play, run_out

SEEDS = range(int(os.environ.get("FOOTPLATE_TEST_SEEDS", "2")))


def watched_day(seed):
    """A simulator, and a check of it by the trains' places on the track that owes nothing to the interlocking."""
    day = random_day(seed)
    simulator = playing(*day.workings, line=day.line)
    day.traffic = traffic = simulator._traffic
    simulator.apply(SetAutopilot(True))

    def watch():
        day._check()
        for number in set(traffic.on_track()) & set(traffic.dispatcher.holdings):
            stretch, front_m, _ = day.place(number)
            rear_m = front_m - day.workings[number].formation.length_m
            ahead = [crossing for crossing in stretch.crossings if crossing.distance_m > max(rear_m, front_m - 1)]
            assert all(simulator._railway.track.points[each.junction] == each.exit for each in ahead), (
                "points are wrong"
            )

    return simulator, watch, len(day.workings)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reckless_signaller_does_no_harm_on_any_single_line(seed):
    simulator, watch, trains = watched_day(seed)
    signaller = Reckless(simulator, seed)
    simulator.apply(TakeControl())
    for _ in range(400):
        signaller.act()
        simulator.update(signaller.chance.choice((0.0, 0.5, 4.0, 20.0)))
        watch()
    assert_unharmed(simulator)
    assert run_out(simulator, 12, watch).finished == trains
    assert signaller.done >= {TakeControl, HandBack, SetRoute, CancelRoute, MovePoints}


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_careful_signaller_clears_any_single_line(seed):
    """On the first of them the autopilot has to move a light train a few metres."""
    simulator, _, trains = watched_day(seed + 1012)
    assert play(simulator, 12).finished == trains


def test_a_signaller_works_the_demos_whole_day_to_time():
    result = play(build_simulator(resolve_start(StartOptions("VALE", timetable="all_day"))), 20, step_s=20.0)
    assert result.is_over and result.finished == result.trains > 100 and result.refusals == 0
    assert result.on_time == result.timed > 100 and result.routes_set > 500


def test_a_signaller_works_a_whole_day_on_roztocze(real_content):
    simulator = real(real_content, "Roztocze", timetable="Roztocze 2001")
    result = play(simulator, 36, step_s=20.0)
    assert result.is_over and result.finished == result.trains == 10 and not simulator.query(ReadTower()).routes
