"""Temporary speed limits."""

import math

from pytest import approx

from simulator.signals.restrictions import lowered, restricted_zones, spans_along
from simulator.track.limits import Limits
from tests.simulator import tracks
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN, backward, forward


def test_a_zone_covers_the_track_between_its_ends_in_both_directions_but_not_the_loop():
    zones = restricted_zones(tracks.station().layout(), [((0, 0, 1700), (0, 0, 900))], 5.0, "a.act")
    north = spans_along(zones, [forward(APPROACH), forward(MAIN), forward(BEYOND)], [0, 1000, 1600, 2600])
    assert north == [approx(span) for span in [(900, 1000, 5), (1000, 1600, 5), (1600, 1700, 5)]]
    assert zones[backward(BEYOND)] == [approx((900, 1000, 5))] and forward(LOOP) not in zones


def test_a_route_that_gives_no_speed_does_not_stop_trains_for_good():
    zones = restricted_zones(tracks.line(1000), [((0, 0, 100), (0, 0, 300))], 0.0, "a.act")
    assert zones[forward(1)] == [approx((100, 300, 20 / 3.6))]


def test_a_zone_off_the_track_is_left_out_with_a_warning(log):
    assert restricted_zones(tracks.line(1000), [((0, 0, 100), (900, 0, 300))], 5.0, "a.act") == {}
    assert "zone 1" in log.lines()[0]


def test_a_span_lowers_limits_within_it_and_never_raises_one():
    limits = lowered(Limits([-math.inf, 200, 300], [30, 5, 40]), [(100, 400, 10), (350, 500, 20)])
    assert [limits.over(at_m, at_m) for at_m in (50, 150, 250, 320, 370, 450, 550)] == [30, 10, 5, 10, 10, 20, 40]
    assert limits.over(390, 600) == 10
