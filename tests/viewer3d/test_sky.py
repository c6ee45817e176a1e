"""The sun's place, from the route's place on the map."""

import math

from pytest import approx

from common.conditions import Season, Weather
from common.coordinates import latitude_r
from viewer3d.sky import sky_at, sun_direction

HOUR_S = 3600


def test_a_tile_in_odense_is_at_odense_s_latitude():
    assert math.degrees(latitude_r(15119 * 2048 - 500)) == approx(55.38707, abs=1e-4)


def test_the_summer_sun_is_east_in_the_morning_and_61_degrees_up_in_the_south_at_noon_at_50_north():
    assert sun_direction(6 * HOUR_S, math.radians(50), Season.SUMMER)[0] > 0.9
    east, up, north = sun_direction(12 * HOUR_S, math.radians(50), Season.SUMMER)
    assert (east, math.degrees(math.atan2(up, -north))) == approx((0, 61), abs=1e-6)


def test_night_has_no_sunlight_but_is_not_black():
    sky = sky_at(0, math.radians(50), Season.WINTER, Weather.CLEAR)
    assert sky.sunlight.max() == 0
    assert sky.skylight.min() > 0.1
