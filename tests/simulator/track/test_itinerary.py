"""Matching paths to the track, whole and broken."""

from pathlib import Path

import pytest
from pytest import approx

from common.errors import ContentError
from msts.content import Content
from msts.lookup import files_in
from msts.path import PathNode, read_path
from msts.route import load_route
from simulator.track.graph import Place
from simulator.track.itinerary import match_path
from simulator.track.layout import load_layout
from tests.simulator.tracks import (
    APPROACH,
    BEYOND,
    LOOP,
    MAIN,
    at_junction,
    backward,
    forward,
    legs_through,
    on,
    station,
)

LAYOUT = station().layout()


def test_two_points_on_one_track_give_the_direction(log):
    (leg,) = legs_through(LAYOUT, on(LAYOUT, APPROACH, 700), on(LAYOUT, APPROACH, 600))
    assert (leg.ways, leg.start_m, leg.end_m) == ((backward(APPROACH),), approx(300), approx(400))
    assert not log.lines()


def test_a_plain_point_picks_one_of_two_tracks_between_junctions(log):
    nodes = on(LAYOUT, APPROACH, 10), at_junction(LAYOUT, 0), on(LAYOUT, LOOP, 300), at_junction(LAYOUT, 1)
    (leg,) = legs_through(LAYOUT, *nodes, on(LAYOUT, BEYOND, 50))
    assert leg.ways == (forward(APPROACH), forward(LOOP), forward(BEYOND))
    assert not log.lines()


def test_a_path_may_start_at_a_junction():
    (leg,) = legs_through(LAYOUT, at_junction(LAYOUT, 1), at_junction(LAYOUT, 0))
    assert (leg.ways, leg.start_m, leg.end_m) == ((backward(MAIN),), 0, approx(600))


def test_a_reversal_starts_a_new_leg():
    out = on(LAYOUT, MAIN, 100), at_junction(LAYOUT, 1), on(LAYOUT, BEYOND, 200, is_reversal=True)
    first, second = legs_through(LAYOUT, *out, at_junction(LAYOUT, 1), on(LAYOUT, LOOP, 300))
    assert (first.ways, first.end_m) == ((forward(MAIN), forward(BEYOND)), approx(800))
    assert (second.ways, second.start_m) == ((backward(BEYOND), backward(LOOP)), approx(800))


def test_junctions_that_a_path_does_not_know_are_bridged_with_a_warning(log):
    (leg,) = legs_through(LAYOUT, on(LAYOUT, APPROACH, 10), on(LAYOUT, BEYOND, 50))
    assert leg.ways == (forward(APPROACH), forward(MAIN), forward(BEYOND))
    assert "shortest route" in log.lines()[0]


def test_a_point_far_from_any_track_is_passed_over(log):
    (leg,) = legs_through(LAYOUT, on(LAYOUT, APPROACH, 10), PathNode((500, 0, 500)), on(LAYOUT, APPROACH, 900))
    assert leg.end_m == approx(900)
    assert "point 2 of the path is not near any track" in log.lines()[0]


def test_a_point_that_needs_an_unmarked_reversal_ends_the_path(log):
    (leg,) = legs_through(LAYOUT, on(LAYOUT, APPROACH, 10), on(LAYOUT, MAIN, 300), on(LAYOUT, LOOP, 300))
    assert leg.ways == (forward(APPROACH), forward(MAIN))
    assert "point 3 of the path is not connected" in log.lines()[0]


def test_a_path_of_another_route_is_refused():
    with pytest.raises(ContentError, match="nowhere near"):
        legs_through(LAYOUT, PathNode((9000, 0, 0)), PathNode((9100, 0, 0)))


@pytest.mark.parametrize(
    ("name", "count", "repaired"), [("stjlc", 52, []), ("Roztocze", 44, ["vars — kopia"]), ("lalek TD", 1, [])]
)
def test_every_real_path_runs_from_its_first_point_to_its_last(real_content, tmp_path, log, name, count, repaired):
    content = Content(real_content / "ROUTES" / name, tmp_path)
    layout, files = load_layout(content, load_route(content.route)), files_in(content.route, "PATHS", ".pat")
    for file in files:
        path = read_path(file)
        legs, nodes = match_path(layout, path, file), path.main_line()
        before_last_m = layout.graph.length_m[list(legs[-1].ways[:-1])].sum()
        ends = (legs[0].ways[0], legs[0].start_m), (legs[-1].ways[-1], legs[-1].end_m - before_last_m)
        for place, node in zip(ends, (nodes[0], nodes[-1]), strict=True):
            assert layout.pose_at(Place(*place))[0][::2] == approx(node.position_m[::2], abs=3), file
        assert len(legs) == 1 + sum(node.is_reversal for node in nodes[1:-1])
    assert len(files) == count
    assert [Path(problem.file).stem for problem in log.problems() if problem.file.endswith(".pat")] == repaired
