"""The schematic, judged by geometry alone: what joins on the ground joins on it, and nothing else meets."""

import math
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from msts.content import Content
from msts.route import read_route, route_file
from simulator.activity.places import load_places
from simulator.dispatch.network import Network
from simulator.signals.loading import load_plan
from simulator.tower.district import District
from simulator.tower.views import Area, Span
from simulator.track.graph import NONE
from simulator.track.layout import load_layout
from tests.simulator.tracks import LOOP, MAIN, Plan, backward, forward, station
from viewer3d.tower.schematic.drafting import draw_area

RADIUS_M = 200.0
QUARTER_M = RADIUS_M * math.pi / 2


def whole(layout):
    lengths_m = layout.graph.length_m.tolist()
    spans = tuple(Span(way, 0.0, lengths_m[way]) for way in range(0, len(lengths_m), 2) if lengths_m[way])
    return Area(0, "All", spans, tuple(range(len(layout.junctions.default_exit))), (), ())


def areas_of(folder, demo):
    content, route = Content(folder, demo, ()), read_route(route_file(folder))
    layout, plan = load_layout(content, route), load_plan(content, route)
    district = District(Network(layout, plan), plan, load_places(content, route)).surveyed()
    return layout, [district.area(number) for number in range(len(district.sites))]


def meetings(diagram):
    """How many pairs of lines cross, and how many touch or lie on one another without a common end."""
    crossings = touches = 0
    for first, second in combinations(diagram.track.T.reshape(-1, 2, 2) @ (1, 1j), 2):
        ends = (second - first[0]) / (first[1] - first[0])
        if (abs(ends.imag) < 1e-7).all():
            touches += min(ends.real.max(), 1) - max(ends.real.min(), 0) > 1e-7
        elif ends.imag.prod() < 1e-14 and abs(first[:, None] - second).min() > 1e-7:
            share = ends[0].imag / (ends[0].imag - ends[1].imag)
            along = (ends[0] + share * (ends[1] - ends[0])).real
            is_inside = 1e-7 < along < 1 - 1e-7 and 1e-7 < share < 1 - 1e-7
            crossings, touches = crossings + is_inside, touches + (-1e-7 < along < 1 + 1e-7 and not is_inside)
    return crossings, touches


def assert_joined_up(layout, area, diagram):
    """A train that runs from one way on to the next neither jumps nor turns back."""
    for way, parts in diagram.lines.items():
        last = max(parts, key=lambda knots: knots[-1, 0])
        if last[-1, 0] > layout.graph.length_m[way] - 0.1:
            for following in set(layout.graph.onward[way].tolist()) & diagram.lines.keys() - {NONE}:
                first = min(diagram.lines[following], key=lambda knots: knots[0, 0])
                assert first[0, 1:] == approx(last[-1, 1:])
                assert (first[-1, 1] - first[0, 1]) * (last[-1, 1] - last[0, 1]) > 0
    assert set(diagram.points) == set(area.junctions)
    assert set(diagram.gates) == {gate.number for gate in area.gates}


def drawn(plan):
    layout = plan.layout()
    diagram = draw_area(layout, whole(layout))
    assert_joined_up(layout, whole(layout), diagram)
    return diagram


def test_a_loop_on_the_right_of_a_northbound_train_is_drawn_below_a_straight_main_line():
    diagram = drawn(station())
    main, loop = (diagram.lines[forward(node)][0] for node in (MAIN, LOOP))
    assert main[-1, 1] > main[0, 1]
    assert {y for way, (knots,) in diagram.lines.items() if way >> 1 != LOOP for y in knots[:, 2]} == {0}
    assert loop[:, 2].tolist() == [0, 2, 2, 0]
    assert len(diagram.buffers) == 2


def test_part_of_a_way_is_drawn_in_proportion_and_in_its_own_direction():
    diagram = drawn(station())
    (left, *_), (right, *_) = diagram.lines[forward(MAIN)][0][[0, -1], 1:]
    quarter = diagram.segments([Span(backward(MAIN), 0, 150)])
    assert (quarter[0, 0], quarter[2, -1]) == approx((right, right - (right - left) / 4), abs=1e-3)
    assert not diagram.segments([Span(998, 0, 100)]).size


def test_a_wye_is_drawn_with_no_crossing():
    plan = Plan()
    south = plan.track(300)
    side, leg = plan.track(2 * RADIUS_M, after=south), plan.track((QUARTER_M, 1 / RADIUS_M), after=south)
    north, east = plan.track(300, after=side), plan.track(300, after=leg)
    plan.ends[0] = (*plan.ends[side][:3], math.pi)
    other_leg = plan.track((QUARTER_M, -1 / RADIUS_M), after=0)
    plan.junction(backward(south), forward(side), forward(leg))
    plan.junction(forward(north), backward(side), forward(other_leg))
    plan.junction(forward(east), backward(leg), backward(other_leg))
    assert meetings(drawn(plan)) == (0, 0)


def test_two_lines_that_cross_just_before_they_leave_the_area_are_drawn_crossing():
    plan, turn_m, spans = Plan(), RADIUS_M * 0.2, []
    for east_m, side in ((0.0, 1), (30.0, -1)):
        plan.ends[0] = (east_m, 0.0, 0.0, 0.0)
        stem = plan.track(200, after=0)
        siding, line = plan.track(20, after=stem), plan.track((turn_m, side / RADIUS_M), 500, after=stem)
        plan.junction(backward(stem), forward(line), forward(siding))
        spans += [Span(forward(stem), 0, 200), Span(forward(siding), 0, 20), Span(forward(line), 0, 120)]
    assert meetings(draw_area(plan.layout(), Area(0, "Diamond", tuple(spans), (0, 1), (), ()))) == (1, 0)


def test_a_balloon_loop_comes_back_to_its_points():
    plan = Plan()
    stem = plan.track(300)
    loop = plan.track(RADIUS_M, (3 * QUARTER_M, 1 / RADIUS_M), (QUARTER_M, -1 / RADIUS_M), after=stem)
    plan.junction(backward(stem), forward(loop), backward(loop))
    assert meetings(drawn(plan)) == (0, 0)


def test_a_circle_is_cut_at_two_ends_with_the_same_letter():
    plan = Plan()
    first = plan.track((2 * QUARTER_M, 1 / RADIUS_M))
    second, siding = plan.track((2 * QUARTER_M, 1 / RADIUS_M), after=first), plan.track(200, after=first)
    plan.junction(backward(first), forward(second), forward(siding))
    plan.join(second, first)
    diagram = drawn(plan)
    (one, letter), (other, same) = diagram.jumps
    assert (letter, one.facing) == (same, -other.facing)
    assert meetings(diagram) == (0, 0)


def test_two_lines_that_nothing_joins_keep_their_sides():
    plan = Plan()
    west = plan.track(1000)
    plan.ends[0] = (5.0, 0.0, 900.0, math.pi)
    east = plan.track(700, after=0)
    lines = drawn(plan).lines
    assert lines[forward(west)][0][0, 2] + 2 == lines[forward(east)][0][0, 2]
    assert lines[forward(east)][0][-1, 1] < lines[forward(east)][0][0, 1]


@pytest.mark.parametrize("route", ["VALE", "LAKES"])
def test_no_lines_meet_on_the_demo_which_has_no_diamonds(demo_content, route):
    layout, areas = areas_of(demo_content / "ROUTES" / route, demo_content)
    for area in areas:
        diagram = draw_area(layout, area)
        assert_joined_up(layout, area, diagram)
        assert meetings(diagram) == (0, 0)
        assert len(diagram.platforms) == sum(road.is_platform for road in area.roads)


@pytest.mark.parametrize(("route", "diamonds"), [("stjlc", 1), ("lalek TD", 0), ("Roztocze", 20)])
def test_every_real_area_is_whole_and_no_line_touches_another(real_content, demo_content, route, diamonds):
    layout, areas = areas_of(real_content / "ROUTES" / route, demo_content)
    diagrams = [draw_area(layout, area) for area in areas]
    for area, diagram in zip(areas, diagrams, strict=True):
        assert_joined_up(layout, area, diagram)
    crossings, touches = np.sum([meetings(diagram) for diagram in diagrams], axis=0)
    assert crossings == diamonds
    assert not touches
