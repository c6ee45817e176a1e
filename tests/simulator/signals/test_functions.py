"""The functions that scripts call."""

import math

import pytest

from simulator.signals.system import Block
from tests.simulator.signals.masts import FACING_POINTS, HOME, Station, head, signal_type
from tests.simulator.tracks import BEYOND, LOOP, MAIN

FIXED = """
SCRIPT two
    state = 2;
SCRIPT five
    state = 5; store_lvar(8, 80);
SCRIPT far
    state = 6;
"""
TOP = 'ORTSSignalFunctions ( 1 ORTSSignalFunctionType ( "Own" ) ) ORTSNormalSubtypes ( 1 ORTSNormalSubtype ( "Exit" ) )'


def probed(folder, expression, **options):
    """Beyond the probe: heads at 2 and 5 on one mast, then a distant, then a home. Behind it, one facing away."""
    heads = [
        head("probe"),
        head("two", MAIN, 100),
        head("five", MAIN, 100),
        head("far", MAIN, 300),
        head("home", BEYOND),
    ]
    heads += [head("two", offset_m=100, forward=False), head("five", offset_m=100, forward=False), head("own", LOOP)]
    types = [
        signal_type("probe", more="ApproachControlSettings ( PositionYd ( 200 ) SpeedMPH ( 25 ) )"),
        *map(signal_type, ("two", "five")),
        signal_type("home", more="ORTSNormalSubtype ( exit )"),
        signal_type("far", "DISTANCE"),
        signal_type("own", "OWN", "ORTSScript ( far )"),
    ]
    scripts = f"{FIXED}{HOME}SCRIPT probe\ndraw_state = {expression};"
    return Station(folder, scripts, heads, types, config_folder="OpenRails", top=TOP, **options)


@pytest.mark.parametrize(
    ("expression", "at_rest", "all_cleared"),
    [
        ("next_sig_lr(SIGFN_NORMAL)", 5, 5),
        ("next_sig_mr(SIGFN_NORMAL)", 2, 2),
        ("next_sig_mr(SIGFN_DISTANCE)", 6, 6),
        ("opp_sig_lr(SIGFN_NORMAL)", 0, 5),
        ("opp_sig_mr(SIGFN_NORMAL)", 0, 2),
        ("id_sig_lr(opp_sig_id(SIGFN_NORMAL), SIGFN_NORMAL)", 0, 5),
        ("dist_multi_sig_mr(SIGFN_NORMAL, SIGFN_DISTANCE)", 2, 2),
        ("dist_multi_sig_mr_of_lr(SIGFN_NORMAL, SIGFN_DISTANCE)", 5, 5),
        ("dist_multi_sig_mr_of_lr(SIGFN_NORMAL, SIGFN_ALERT)", 0, 3),
        ("next_nsig_lr(SIGFN_NORMAL, 2)", 0, 3),
        ("next_nsig_lr(SIGFN_NORMAL, 3)", 0, 0),
        ("next_nsig_id(SIGFN_NORMAL, 3)", -1, -1),
        ("id_sig_enabled(next_nsig_id(SIGFN_NORMAL, 2))", 0, 1),
        ("id_sig_lr(9999, SIGFN_NORMAL) + id_sig_enabled(-1) + id_sig_lvar(9999, 8)", 0, 0),
        ("next_sig_lvar(SIGFN_NORMAL, 8) + next_sig_lvar(SIGFN_NORMAL, 9) + this_sig_lvar(8)", 80, 80),
        ("next_sig_hasnormalsubtype(ORSUBTYPE_EXIT) + this_sig_hasnormalsubtype(ORSUBTYPE_EXIT)", 0, 0),
        ("id_sig_hasnormalsubtype(find_req_normal_signal(ORSUBTYPE_EXIT), ORSUBTYPE_EXIT)", 0, 1),
        ("train_requires_next_signal(next_sig_id(SIGFN_NORMAL), 1)", 0, 1),
        ("route_cleared_to_signal(next_nsig_id(SIGFN_NORMAL, 2))", 2, 0),
        ("approach_control_req_position + approach_control_req_speed", 182 + 11, 182 + 11),
        ("hashead(3)", 1, 1),
    ],
)
def test_answers(tmp_path, log, expression, at_rest, all_cleared):
    station = probed(tmp_path, expression)
    assert station.draw_states()[0] == at_rest
    station.clear(0, 1, 4)
    assert station.draw_states()[0] == all_cleared
    assert not log.lines()


@pytest.mark.parametrize(
    ("expression", "straight", "turned"), [("switchstand(4, 9)", 4, 9), ("next_sig_lr(SIGFN_OWN)", 0, 6)]
)
def test_answers_that_follow_the_points(tmp_path, expression, straight, turned):
    station = probed(tmp_path, expression)
    assert station.draw_states()[0] == straight
    station.throw(FACING_POINTS, 1)
    assert station.draw_states()[0] == turned


def test_a_call_on_is_given_only_into_occupied_track(tmp_path):
    station = probed(tmp_path, "trainhascallon()")
    station.clear(0)
    assert station.draw_states()[0] == 0
    station.clear(0, block=Block.OCCUPIED)
    assert station.draw_states()[0] == 1


def test_approach_control_releases_a_train_that_is_near_and_slow_and_then_holds(tmp_path):
    train = [500.0, 5.0]
    station = probed(tmp_path, "approach_control_speed(200, 10)", approach=lambda *_: tuple(train))
    assert station.signals.wake_s == math.inf
    station.clear(0)
    for train[:], released in [((300, 5), 0), ((150, 12), 0), ((100, 9), 1)]:
        station.clock_s = station.signals.wake_s
        station.settle()
        assert station.draw_states()[0] == released
    assert station.signals.wake_s == math.inf
    train[:] = 50, 20
    station.clear(0, block=Block.OCCUPIED)
    assert station.draw_states()[0] == 1
    station.withdraw(0)
    station.clear(0)
    assert station.draw_states()[0] == 0


def test_a_timer_wakes_its_signal_once_when_it_runs_out(tmp_path):
    script = """SCRIPT a
        if (enabled && !this_sig_lvar(1)) activate_timing_trigger();
        store_lvar(1, enabled);
        state = 7 * (enabled && check_timing_trigger(30));"""
    station = Station(tmp_path, script, [head("a")])
    station.clock_s = 100.0
    station.clear(0)
    assert station.aspects() == [0] and station.signals.wake_s == 130
    station.clock_s = 130.0
    assert station.settle() == [station[0]] and station.aspects() == [7]
    assert station.signals.wake_s == math.inf


def test_a_script_can_change_how_far_ahead_is_cleared(tmp_path):
    script = "SCRIPT a\nif (enabled) increase_signalnumclearahead(2); else reset_signalnumclearahead();"
    station = Station(tmp_path, script, [head("a")], [signal_type("a", more="SignalNumClearAhead ( 3 )")])
    assert station.signals.clear_ahead(0) == 3
    station.clear(0)
    assert station.signals.clear_ahead(0) == 5
