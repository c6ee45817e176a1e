"""Signals from faulty files and from real routes."""

from itertools import pairwise

import pytest

from common.warnings_log import collecting
from msts.content import Content
from msts.lookup import files_in
from msts.path import read_path
from msts.route import load_route
from simulator.signals.loading import load_plan
from simulator.signals.system import Signals
from simulator.track.itinerary import match_path
from simulator.track.layout import load_layout
from tests.simulator.signals.masts import HOME, Station, head, signal_type
from tests.simulator.tracks import MAIN


def test_a_script_that_lacks_its_closing_brace_runs_and_so_does_the_next(tmp_path, log):
    scripts = """SCRIPT a
        if (enabled) { state = SIGASP_CLEAR_2; } else { state = SIGASP_STOP;
        SCRIPT b
        state = SIGASP_APPROACH_1;"""
    station = Station(tmp_path, scripts, [head("a"), head("b", MAIN)])
    assert station.aspects() == [0, 3]
    station.clear(0)
    assert station.aspects() == [7, 3]
    [line] = log.lines()
    assert "own.dat:2" in line


def test_a_head_of_unknown_type_bounds_no_block(tmp_path, log):
    station = Station(tmp_path, HOME, [head("ghost"), head("HOME", MAIN)], [signal_type("Home")])
    assert list(station.plan.stops_on) == [2 * MAIN] and 0 not in station.plan.signal_of_item
    [line] = log.lines()
    assert "ghost" in line


@pytest.mark.parametrize("scripts", ["", "SCRIPT a\nstate = = 3;", "REM SCRIPT a\nstate = 0;"])
def test_a_type_with_no_usable_script_clears_when_the_line_is_clear(tmp_path, log, scripts):
    station = Station(tmp_path, scripts, [head("a")])
    assert station.aspects() == [0]
    station.clear(0)
    assert (station.aspects(), station.draw_states()) == ([7], [2])
    [line] = log.lines()
    assert "whenever the line ahead is clear" in line


def test_the_open_rails_configuration_is_used_instead_with_its_own_scripts(tmp_path):
    Station(tmp_path, "SCRIPT a\nstate = 3;", [head("a")])
    assert Station(tmp_path, "SCRIPT a\nstate = 7;", [head("a")], config_folder="OPENRAILS").aspects() == [7]


def test_scripts_in_an_open_rails_folder_that_has_no_configuration_are_stale(tmp_path):
    (tmp_path / "OpenRails").mkdir()
    (tmp_path / "OpenRails" / "own.dat").write_text("SCRIPT a\nstate = 7;")
    assert Station(tmp_path, "SCRIPT a\nstate = 3;", [head("a")]).aspects() == [3]


def test_scripts_in_c_sharp_are_reported_and_not_run(tmp_path, log):
    (tmp_path / "Script" / "Signal").mkdir(parents=True)
    (tmp_path / "Script" / "Signal" / "a.cs").write_text("class a {}")
    assert Station(tmp_path, "SCRIPT a\nstate = 3;", [head("a")]).aspects() == [3]
    [line] = log.lines()
    assert "a.cs" in line


@pytest.mark.parametrize(("name", "masts", "heads"), [("Roztocze", 502, 666), ("lalek TD", 47, 61)])
def test_real_signals_clear_along_every_path_whose_route_is_set(real_content, tmp_path, log, name, masts, heads):
    """The counts are those of the world files. Some exit signals refuse a shunt move, so a leg's last is left out."""
    content = Content(real_content / "ROUTES" / name, tmp_path)
    route = load_route(content.route)
    with collecting():
        layout = load_layout(content, route)
        files = files_in(content.route, "PATHS", ".pat")
        legs = [leg for file in files for leg in match_path(layout, read_path(file), file)]
    plan, points, passed = load_plan(content, route), layout.junctions.default_exit.copy(), 0
    assert (len(plan.signals), len(plan.heads)) == (masts, heads)
    signals = Signals(plan, layout.graph, points)
    for leg in legs:
        for junction, exit_ in layout.graph.settings(leg.ways):
            points[junction] = exit_
            signals.points_moved(junction)
        met = [stop.signal for way in leg.ways for stop in plan.stops_on.get(way, ())]
        met = [signal for signal in met if plan.type_of(plan.signals[signal].all_heads()[0]).name != "PLK_Tz1k"]
        for signal in met:
            signals.clear(signal, 1)
        for signal, _ in pairwise(met):
            signals.settle(0)
            assert not signals.at_danger(signal), signals.explain(signal).text
            signals.withdraw(signal)
            passed += 1
        for signal in met[-1:]:
            signals.withdraw(signal)
    assert passed > 10 and not log.lines()


def test_absurd_numbers_in_a_type_stay_within_what_a_script_can_hold(tmp_path):
    more = 'ApproachControlSettings ( PositionKm ( 1e12 ) ) SignalDrawStates ( 1 SignalDrawState ( 1e12 "x" ) )'
    types = [signal_type("a", more=f'{more} SignalAspects ( 1 SignalAspect ( CLEAR_1 "x" ) )')]
    script = "SCRIPT a\nstate = approach_control_req_position; draw_state = def_draw_state(6);"
    station = Station(tmp_path, script, [head("a")], types)
    assert station.aspects() == station.draw_states() == [2**31 - 1]
    assert station.signals.aspect(0) == 7
