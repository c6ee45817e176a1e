"""The geometry and the graph of the track."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from common.coordinates import rotation_from_angles
from common.errors import ContentError
from msts.content import Content
from msts.route import Route, load_route
from simulator.track.graph import NONE, Place
from simulator.track.layout import load_layout
from simulator.track.sections import Sections, points_along
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN, Plan, backward, forward, line, station


def test_a_sloping_curve_ends_where_a_real_track_database_has_it():
    sections = Sections(
        np.array([[567.2473, 2.12837, 620.3065]]),
        rotation_from_angles([[0.000490005, -0.1632503, 0]]),
        np.array([120 * math.radians(10)]),
        np.array([-1 / 120]),
        *[np.zeros(1)] * 4,
    )
    assert points_along(sections, 0, sections.length_m[0])[0] == approx([562.062, 2.118, 640.571], abs=1e-3)


def test_a_quarter_circle_to_the_right_ends_facing_east():
    points, tangents = points_along(line((50 * math.pi, 0.01)).sections, 0, [0, 50 * math.pi])
    assert points == approx(np.array([[0, 0, 0], [100, 0, 100]]))
    assert tangents == approx(np.array([[0, 0, 1], [1, 0, 0]]))


def test_buffer_stops_point_off_both_ends():
    ends = station().layout().ends
    assert sorted(zip(ends.position_m[:, 2].round(), np.cos(ends.heading_r).round(), strict=True)) == [
        (0, -1),
        (2600, 1),
    ]


@pytest.mark.parametrize(("exit_", "road"), [(0, MAIN), (1, LOOP)])
def test_facing_points_choose_the_road_and_trailing_points_are_run_through(exit_, road):
    graph = station().layout().graph
    assert list(graph.walk(forward(APPROACH), np.array([exit_, 0]))) == [forward(road), forward(BEYOND)]
    assert list(graph.walk(backward(BEYOND), np.array([0, exit_]))) == [backward(road), backward(APPROACH)]


def test_a_junction_whose_trunk_leads_nowhere_is_a_buffer_stop():
    plan = station()
    plan.nodes["pins"][plan.last_node, 0] = 0
    assert plan.layout().graph.next_way(forward(MAIN), np.zeros(2, int)) == NONE


def test_tracks_pinned_straight_to_each_other_join():
    plan = Plan()
    plan.join(plan.track(100), plan.track(100, after=1))
    graph = plan.layout().graph
    assert list(graph.walk(forward(1), np.zeros(0))) == [forward(2)]
    assert list(graph.walk(backward(2), np.zeros(0))) == [backward(1)]


def test_a_point_is_located_on_the_nearer_track():
    layout = station().layout()
    assert layout.locate(np.array([1.0, 0, 1300]), 3) == (forward(MAIN), approx(300))
    assert layout.locate(np.array([7.0, 0, 1300]), 3).way == forward(LOOP)
    assert layout.locate(np.array([30.0, 0, 1300]), 3) is None


def test_a_place_on_a_backward_way_counts_from_the_far_end():
    point, tangent = line(60, 0, 40).pose_at(Place(backward(1), 30))
    assert (point[2], tangent[2]) == approx((70, -1))


def test_the_through_line_avoids_a_short_dead_end_but_keeps_to_the_main_line_at_a_loop():
    plan = station()
    dead_end, onward = plan.track(500, after=BEYOND), plan.track((20, 0.01), 9000, after=BEYOND)
    plan.junction(backward(BEYOND), forward(dead_end), forward(onward))
    layout = plan.layout()
    through = layout.graph.through_line(forward(APPROACH), layout.junctions.default_exit)
    assert through == [forward(MAIN), forward(BEYOND), forward(onward)]


def test_a_route_with_no_databases_has_no_roads_and_cannot_be_driven(tmp_path):
    content, route = Content(tmp_path, tmp_path), Route(route_id="r", name="r", database_name="r")
    assert len(load_layout(content, route, roads=True).sections.length_m) == 0
    with pytest.raises(ContentError, match=r"r\.tdb"):
        load_layout(content, route)


@pytest.mark.parametrize(
    ("name", "km", "junctions", "ends"), [("stjlc", 193.395, 161, 59), ("Roztocze", 440.978, 315, 167)]
)
def test_real_track_joins_up_across_every_section_and_junction(real_content, tmp_path, name, km, junctions, ends):
    content = Content(real_content / "ROUTES" / name, tmp_path)
    layout = load_layout(content, load_route(content.route))
    sections, graph = layout.sections, layout.graph
    assert sections.length_m.sum() / 1000 == approx(km, abs=0.001)
    assert (len(layout.junctions.heading_r), len(layout.ends.heading_r)) == (junctions, ends)
    ends_m, _ = points_along(sections, np.arange(len(sections.node)), sections.length_m)
    gaps_m = np.linalg.norm(ends_m[:-1] - sections.start_m[1:], axis=1)[np.diff(sections.node) == 0]
    assert np.percentile(gaps_m, 99) < 0.05
    for way in np.flatnonzero((graph.junction != NONE) & (graph.length_m > 0)):
        point, tangent = layout.pose_at(Place(way, graph.length_m[way]))
        heading_r = layout.junctions.heading_r[graph.junction[way]]
        assert np.linalg.norm(point - layout.junctions.position_m[graph.junction[way]]) < 0.5
        towards_exits = tangent @ [np.sin(heading_r), 0, np.cos(heading_r)] > 0
        assert towards_exits == (graph.trailing_exit[way] == NONE)


def test_a_start_can_be_worked_out_without_numba():
    code = "import sys, run.start, run.simulation, simulator.track.layout; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=False).returncode == 0
