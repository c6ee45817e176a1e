"""Signals at work at a small station."""

import math
import random

import msgspec
import pytest
from pytest import approx

from msts.signal_config import Aspect
from simulator.signals.plan import Plan
from simulator.signals.system import Block, Signals, SignalsState
from simulator.track.graph import Place
from tests.simulator import tracks
from tests.simulator.signals.masts import FACING_POINTS, HOME, TRAILING_POINTS, Station, head, plain_plan, signal_type
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN

ROAD = [head("home"), head("home", MAIN), head("home", LOOP), head("home", BEYOND)]
AUTOMATIC = "SCRIPT auto\nif (block_state() == BLOCK_CLEAR) state = 7; else state = block_state() - 1;"


def test_aspects_step_up_as_signals_ahead_clear_and_only_those_that_changed_are_reported(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    assert station.aspects() == [0, 0, 0, 0]
    assert station.clear(0) == [station[0]]
    assert station.signals.speed_mps(station[0]) == approx(10)
    assert sorted(station.clear(1)) == [station[0], station[1]]
    assert (station.aspects(), station.draw_states()) == ([7, 3, 0, 0], [2, 1, 0, 0])
    assert station.signals.speed_mps(station[0]) == math.inf
    assert station.withdraw(0) == [station[0]]
    assert station.signals.at_danger(station[0]) and not station.signals.at_danger(station[1])


def test_the_next_signal_is_found_as_the_points_lie(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    station.clear(0, 2, 3)
    assert station.aspects() == [3, 0, 3, 3]
    station.throw(FACING_POINTS, 1)
    assert station.aspects() == [7, 0, 3, 3]
    station.throw(TRAILING_POINTS, 1)
    assert station.aspects() == [7, 0, 7, 3]


def test_a_route_that_ends_short_of_the_next_signal_gets_a_caution(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    station.clear(0, 1)
    station.clear(0, ends_short=True)
    assert station.aspects()[0] == 3
    station.clear(0)
    assert station.aspects()[0] == 7


def test_a_junction_signal_clears_the_head_for_its_route_and_the_train_obeys_the_highest(tmp_path, log):
    station = Station(tmp_path, HOME, [head("home", leg=0), head("home", offset_m=500.05, leg=1)])
    station.clear(0)
    assert station[0] == station[1] and station.aspects() == [3, 0]
    station.throw(FACING_POINTS, 1)
    assert station.aspects() == [0, 3] and station.signals.aspect(station[0]) == Aspect.APPROACH_1
    assert not log.lines()


def test_a_missing_else_clears_both_arms_as_written_and_is_flagged(tmp_path, log):
    script = "SCRIPT a\nif (!route_set()) state = SIGASP_STOP; if (block_state() ==# BLOCK_CLEAR) state = 7;"
    station = Station(tmp_path, script, [head("a", leg=0), head("a", leg=1)])
    station.clear(0)
    assert station.aspects() == [7, 7]
    assert station.points.tolist() == [0, 0]
    [line] = log.lines()
    assert "own.dat:1" in line and "two routes" in line


def test_an_automatic_signal_rests_at_green_and_follows_the_trains_on_plain_line(tmp_path):
    heads = [head("auto", offset_m=100), head("auto", offset_m=300, forward=False), head("auto", offset_m=500)]
    station = Station(tmp_path, AUTOMATIC, heads)
    assert station.aspects() == [7, 7, 1]  # There are points beyond the last, so its block is obstructed.
    beyond_the_back_of_the_second = station.section(APPROACH, 400)
    for change, aspect in [("occupy", 0), ("occupy", 0), ("vacate", 0), ("vacate", 7)]:
        getattr(station.signals, change)(beyond_the_back_of_the_second)
        station.settle()
        assert station.aspects() == [aspect, 7, 1]
    station.signals.occupy(station.section(APPROACH, 50))
    station.settle()
    assert station.aspects() == [7, 0, 1]


@pytest.mark.parametrize(("flags", "aspect", "posts"), [(0, 7, []), (0x40, 3, [(500, approx(10))])])
def test_a_speed_head_has_only_the_features_that_are_fitted(tmp_path, flags, aspect, posts):
    script = "SCRIPT v\nif (sig_feature(SIGFEAT_USER1)) state = SIGASP_APPROACH_1; else state = SIGASP_CLEAR_2;"
    station = Station(tmp_path, script, [head("v", flags=flags)], [signal_type("v", "SPEED")])
    assert station.aspects() == [aspect] and not station.plan.stops_on
    assert station.signals.speed_posts_on(tracks.forward(APPROACH)) == posts


def test_a_failed_signal_stays_at_danger_until_a_train_is_called_past(tmp_path, log):
    station = Station(tmp_path, HOME, ROAD, failed_items=[1, 999])
    signals, failed = station.signals, station[1]
    station.clear(0, 1, 3)
    assert station.aspects() == [3, 0, 0, 3] and signals.explain(failed).text == "Signal 1 has failed."
    signals.call_past(failed)
    assert station.settle() == [failed] and not signals.at_danger(failed)
    assert signals.speed_mps(failed) == approx(20 / 3.6)
    station.withdraw(1)
    assert signals.at_danger(failed) and not log.lines()


def test_calling_a_train_past_a_script_that_never_clears_names_the_line(tmp_path, log):
    station = Station(tmp_path, "SCRIPT a\nstate = 7;\nif (enabled)\nstate = SIGASP_STOP;", [head("a")])
    station.clear(0)
    station.signals.call_past(station[0])
    assert not station.signals.at_danger(station[0])
    [line] = log.lines()
    assert "own.dat:4:" in line and "enabled = 1" in line


def test_no_train_is_called_past_a_signal_that_it_has_not_asked(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    station.signals.call_past(station[0])
    assert station.signals.at_danger(station[0])


def test_explaining_gives_the_reason_and_changes_nothing(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    assert station.signals.explain(station[0]).text == "Signal 0 is at danger: no route is set from it."
    station.clear(0, block=Block.OCCUPIED)
    assert "occupied" in station.signals.explain(station[0]).text
    station.clear(0)
    before = msgspec.msgpack.encode(station.signals.state)
    report = station.signals.explain(station[0])
    assert report.text.startswith("Signal 0 shows Yellow, 36 km/h (own.dat line 4, given enabled = 1")
    assert report.heads[0].answers["next_sig_lr(SIGFN_NORMAL)"] == 0
    assert msgspec.msgpack.encode(station.signals.state) == before


def test_scripts_that_never_settle_are_stopped_with_a_warning(tmp_path, log):
    station = Station(
        tmp_path, "SCRIPT a\nstate = !this_sig_lr(0);\nSCRIPT b\nstate = state + 1;", [head("a"), head("b", MAIN)]
    )
    assert station.settle() == []
    assert sum("keeps changing" in line for line in log.lines()) == 2


def test_a_look_round_a_circle_ends(tmp_path):
    track = tracks.Plan()
    track.join(track.track((1000, math.tau / 1000)), 1)
    script = "SCRIPT a\ndraw_state = next_sig_id(SIGFN_INFO); state = 5 + block_state();"
    station = Station(tmp_path, script, [head("a")], track=track)
    assert (station.aspects(), station.draw_states()) == ([5], [-1])


def test_nothing_runs_when_nothing_that_it_read_has_changed(tmp_path):
    station = Station(tmp_path, HOME, ROAD)
    snapshot = station.signals.snapshot()
    station.points[FACING_POINTS] = 1
    station.signals.points_moved(FACING_POINTS)
    station.signals.occupy(station.section(MAIN, 10))
    assert not station.signals.state.due and station.signals.wake_s == math.inf
    assert station.settle() == [] and station.signals.snapshot() is snapshot


@pytest.mark.parametrize(
    ("entries", "folder", "count"),
    [("5", ".", 3), ("5", "OpenRails", 5), ("4 ) SignalNumClearAhead ( 9", ".", 4), ("-1", ".", 1)],
)
def test_clearing_ahead_counts_heads_in_msts_files_and_signals_in_open_rails(tmp_path, entries, folder, count):
    types = [signal_type("home", more=f"SignalNumClearAhead ( {entries} )")]
    station = Station(tmp_path, HOME, [head("home"), head("home")], types, config_folder=folder)
    assert station.signals.clear_ahead(station[0]) == count


def test_after_any_changes_signals_show_what_fresh_ones_would_and_a_resumed_copy_keeps_step(tmp_path):
    distant = "SCRIPT distant\nstate = dist_multi_sig_mr(0, 1) + enabled + opp_sig_lr(0); draw_state = block_state();"
    heads = [
        *ROAD,
        head("distant", offset_m=50),
        head("distant", BEYOND, 900, forward=False),
        head("auto", BEYOND, 700),
    ]
    heads += [head("home", node, 100, forward=False) for node in (MAIN, LOOP, BEYOND)]
    types = [signal_type("home"), signal_type("auto"), signal_type("distant", "DISTANCE")]
    station, draw = Station(tmp_path, HOME + distant + "\n" + AUTOMATIC, heads, types), random.Random(1)
    for _ in range(200):
        resumed = Signals(station.plan, station.layout.graph, station.points)
        resumed.restore(msgspec.json.decode(msgspec.json.encode(station.signals.state), type=SignalsState))
        signal, junction = draw.randrange(len(heads)), draw.randrange(2)
        section = station.section(draw.randint(1, 4), draw.uniform(0, 900))
        changes = [("clear", signal, 1), ("withdraw", signal), ("points_moved", junction)]
        name, *arguments = draw.choice(
            [*changes, ("vacate" if section in resumed.state.occupants else "occupy", section)]
        )
        station.points[junction] ^= name == "points_moved"
        for signals in (station.signals, resumed):
            getattr(signals, name)(*arguments)
        assert resumed.settle(0) == station.settle() and resumed.state == station.signals.state
        fresh = Signals(station.plan, station.layout.graph, station.points)
        fresh.state.requests, fresh.state.occupants = resumed.state.requests, resumed.state.occupants
        fresh.settle(0)
        assert (fresh.state.aspects, fresh.state.draw_states) == (resumed.state.aspects, resumed.state.draw_states)


def test_standard_signals_need_no_files():
    layout = tracks.line(3000)
    plan = plain_plan(layout.graph, [Place(2, 500), Place(2, 1500), Place(2, 2500)])
    signals = Signals(plan, layout.graph, layout.junctions.default_exit)
    signals.clear(0, 1)
    signals.clear(1, 1)
    signals.settle(0)
    assert [signals.aspect(signal) for signal in range(3)] == [Aspect.CLEAR_2, Aspect.APPROACH_1, Aspect.STOP]


def test_a_route_with_no_signals_takes_the_same_calls():
    layout = tracks.station().layout()
    signals = Signals(Plan(), layout.graph, layout.junctions.default_exit)
    signals.occupy(Plan().section_at(Place(2, 10)))
    signals.points_moved(0)
    assert signals.settle(0) == [] and not len(signals.snapshot().draw_states)
