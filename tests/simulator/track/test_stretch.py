"""The line that a train runs along: its distances, profile and speed limits."""

import math

import numpy as np
from pytest import approx

from common.units import KMH, MPH
from simulator.track.graph import Place
from simulator.track.limits import limits_along
from simulator.track.stretch import Stretch
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN, Plan, backward, forward, line, station

NO_POINTS = np.zeros(0, np.uint8)


def test_relaying_keeps_the_track_under_the_train_and_follows_the_points_beyond():
    on_loop = Stretch(station().layout(), [forward(APPROACH), forward(LOOP)], 0)
    assert on_loop.relaid(900, 1100, np.zeros(2, int)).ways == (forward(APPROACH), forward(LOOP), forward(BEYOND))
    assert on_loop.relaid(800, 990, np.zeros(2, int)).ways == (forward(APPROACH), forward(MAIN), forward(BEYOND))


def test_distances_survive_relaying():
    stretch = Stretch(station().layout(), [forward(BEYOND)], 0).relaid(10, 20, np.zeros(2, int))
    assert (stretch.rear_buffer_m, stretch.front_buffer_m) == (-1600, 1000)
    assert stretch.place_at(-100) == (forward(MAIN), 500)
    assert list(stretch.find(Place(backward(MAIN), 100))) == [(-100, -1)]


def test_seen_the_other_way_a_climb_falls_and_a_right_curve_turns_left():
    stretch = Stretch(line(1000, (100, 0.002), rise=0.02), [forward(1)], 0)
    up, down = stretch.profile, stretch.facing(-1).profile
    assert np.interp(1000, up.distance_m, up.height_m) == approx(20)
    assert down.height_m[-1] == approx(-up.height_m[-1])
    assert (up.curvature_pm[-2], down.curvature_pm[0]) == approx((0.002, -0.002))


def test_the_gradient_of_a_tilted_half_circle_turns_from_up_to_down():
    profile = Stretch(line((100 * math.pi, 0.01), rise=0.02), [forward(1)], 0).profile
    assert (profile.height_m.max(), profile.height_m[-1]) == approx((2, 0), abs=0.01)


def test_a_short_kink_is_not_a_sharp_curve():
    profile = Stretch(line(100, (0.3, 1 / 20), 100), [forward(1)], 0).profile
    assert np.abs(profile.curvature_pm).max() < 1 / 500


def test_a_circle_is_followed_only_so_far():
    plan = Plan()
    plan.join(plan.track((200 * math.pi, 0.01)), 1)
    stretch = Stretch(plan.layout(), [forward(1)], 0).relaid(0, 100, NO_POINTS)
    assert stretch.front_buffer_m == math.inf
    assert not stretch.is_running_out(0, 100)
    assert stretch.is_running_out(9000, 9100)


def posted():
    plan = Plan()
    plan.track(5000)
    plan.post(1, 1000, 40)
    plan.post(1, 1500, 25, flags=2 + 0x40 + 0x100)
    plan.post(1, 1700, 10, flags=129)
    plan.post(1, 2000, 0, flags=131)
    plan.post(1, 3000, 60, heading_r=math.pi)
    return Stretch(plan.layout(), [forward(1)], 0)


def test_a_lower_limit_starts_at_the_front_and_ends_at_the_rear():
    limits = limits_along(posted(), NO_POINTS, top_mps=30, freight=False)
    assert [limits.over(front - 200, front) for front in (999, 1001, 2199, 2201)] == approx(
        [30, 40 * KMH, 40 * KMH, 30]
    )


def test_posts_apply_by_kind_of_train_and_by_direction():
    assert limits_along(posted(), NO_POINTS, top_mps=30, freight=True).over(1800, 1900) == approx(25 * MPH)
    assert limits_along(posted(), NO_POINTS, top_mps=30, freight=False).over(1800, 1900) == approx(40 * KMH)
    assert limits_along(posted().facing(-1), NO_POINTS, top_mps=30, freight=False).over(-900, -800) == approx(60 * KMH)


def test_a_post_far_behind_still_holds():
    plan = Plan()
    plan.track(100)
    plan.post(1, 50, 40)
    plan.join(1, plan.track(50_000, after=1))
    limits = limits_along(Stretch(plan.layout(), [forward(2)], 0), NO_POINTS, top_mps=30, freight=False)
    assert limits.over(40_000, 40_100) == approx(40 * KMH)
