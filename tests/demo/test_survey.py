"""Laying a line from a description other than the demo's own."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from demo.lakes import PLAN
from demo.route.laying import lay_out
from demo.route.paths import journey_of
from demo.route.plan import (
    LEFT,
    RIGHT,
    CityTerminus,
    Crossover,
    Curve,
    Junction,
    Limit,
    Loop,
    Path,
    Siding,
    Single,
    Straight,
    Terminus,
    Yard,
)


def line(*stretches, side=LEFT):
    return lay_out(replace(PLAN, heading_deg=0, line=(Terminus("A", side), *stretches, Terminus("B", side))))


def test_a_quarter_circle_to_the_right_turns_north_into_east():
    edge = line(Curve(500, 90)).lines[0].edges[1]
    start, end = edge.pose_at(20), edge.pose_at(edge.length_m)
    assert (*(end.position - start.position), end.heading_r) == approx((500, 0, 500, math.pi / 2), abs=1e-6)


def test_a_long_gradient_climbs_what_it_says():
    laid = line(Straight(3000, 1 / 100), Straight(200))
    assert laid.lines[0].edges[-1].tip.y - PLAN.height_m == approx(30, abs=0.1)


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_loops_and_sidings_on_either_side_meet_their_points(side):
    laid = line(
        Curve(400, 50, 0.01), Loop("C", side), Siding("D", side, 100), Straight(50), Loop("E", -side), side=side
    )
    assert sum(edge.favours < 0 for edge in laid.edges) == 2
    for edge in laid.edges:
        assert edge.tip.position == approx(edge.pins[1][0].pose.position, abs=1e-6)


def test_homeward_trains_get_the_earlier_limit_back():
    posts = line(Straight(100), Limit(60), Straight(100), Limit(40), Straight(100)).posts[1:-1]
    assert [(post.at_m, post.way < 0, post.mph) for post in posts] == [
        (120, False, 60),
        (120, True, PLAN.first_limit_mph),
        (220, False, 40),
        (220, True, 60),
    ]


def test_double_track_keeps_its_spacing_and_every_edge_of_a_junction_and_a_yard_meets_its_points():
    branch = (Curve(400, -40, 0.01), Terminus("D", LEFT))
    stretches = (
        Crossover(RIGHT),
        Curve(500, 60, 0.01),
        Yard("Y", 3),
        Crossover(LEFT),
        Junction("J", RIGHT, branch=branch),
    )
    laid = lay_out(
        replace(PLAN, line=(CityTerminus("A", LEFT), *stretches, Straight(50), Single(), Terminus("B", LEFT)))
    )
    for edge in laid.edges:
        assert edge.tip.position == approx(edge.pins[1][0].pose.position, abs=0.002)
    first, second, bay = (laid.berth(f"J {number}").middle for number in (1, 2, 3))
    assert first.offsets_of(second.x, second.z) == approx((4.47, 0), abs=0.01)
    assert first.offsets_of(bay.x, bay.z) == approx((-8.94, 0), abs=0.01)
    homeward = journey_of(laid, Path("", ("D 1", "A 2"))).legs[0]
    assert homeward.edges[-2].favours == homeward.way == -1
