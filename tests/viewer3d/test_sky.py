"""The places of the sun and moon against published almanac values, and the colours of the sky."""

import math
from datetime import datetime

import numpy as np
import pytest
from pytest import approx

from common.conditions import Season, Weather
from common.coordinates import latitude_r, longitude_r
from tests.viewer3d.studio import EYE
from viewer3d.almanac import day_of, heavens_at
from viewer3d.atmosphere import clear_sky, sun_colour
from viewer3d.conditions import ambience_at
from viewer3d.weather import usual_air

GREENWICH = 51.477, 0.0


def heavens(utc, latitude_deg, longitude_deg):
    day = (datetime.fromisoformat(utc) - datetime(2000, 1, 1, 12)).total_seconds() / 86400
    return heavens_at(day, math.radians(latitude_deg), math.radians(longitude_deg))


def altitude_and_bearing(direction):
    east, up, north = direction
    return math.degrees(math.asin(up)), math.degrees(math.atan2(east, north)) % 360


def sky(hour, weather=Weather.CLEAR, season=Season.SUMMER):
    return ambience_at(season, weather, usual_air(season, weather), hour * 3600, EYE).sky


def test_a_tile_in_odense_is_at_odense_s_latitude_and_longitude():
    x_m, z_m = -5656 * 2048 + 800, 15119 * 2048 - 500
    assert np.degrees([latitude_r(z_m), longitude_r(x_m, z_m)]) == approx([55.38707, 10.37160], abs=1e-4)


def test_the_sun_is_where_the_worked_example_of_nrel_s_solar_position_algorithm_has_it():
    seen = heavens("2003-10-17 19:30:30", 39.742476, -105.1786)
    assert altitude_and_bearing(seen.to_sun) == approx((90 - 50.11162, 194.34024), abs=0.05)


def test_the_midsummer_sun_rises_and_sets_at_greenwich_at_the_almanac_s_times():
    for utc in ("2024-06-21 03:43", "2024-06-21 20:21"):
        assert altitude_and_bearing(heavens(utc, *GREENWICH).to_sun)[0] == approx(-0.833, abs=0.15)


@pytest.mark.parametrize("eclipse", [("2024-04-08 18:42:39", 32.78, -96.80), ("1999-08-11 10:12", 50.15, -5.07)])
def test_the_moon_covers_the_sun_at_the_total_eclipses_of_dallas_and_falmouth(eclipse):
    seen = heavens(*eclipse)
    assert math.degrees(math.dist(seen.to_sun, seen.to_moon)) < 0.35


@pytest.mark.parametrize(
    ("utc", "lit"), [("2024-01-11 11:57", 0.0), ("2024-01-18 03:53", 0.5), ("2024-01-25 17:54", 1.0)]
)
def test_the_moon_is_new_half_and_full_when_the_almanac_says(utc, lit):
    assert heavens(utc, *GREENWICH).moon_lit == approx(lit, abs=0.015)


@pytest.mark.parametrize("latitude_deg", [50, -35])
def test_summer_days_are_long_in_both_hemispheres_and_every_season_has_a_moon_at_ten(latitude_deg):
    def at(season, hour):
        place_r = math.radians(latitude_deg), 0.3
        return heavens_at(day_of(season, hour * 3600, *place_r), *place_r)

    assert at(Season.SUMMER, 18.5).to_sun[1] > 0 > at(Season.WINTER, 17.7).to_sun[1]
    assert all(at(season, 22).to_moon[1] > 0.1 and at(season, 22).moon_lit > 0.7 for season in Season)


def test_the_sky_is_blue_overhead_and_paler_low_down_and_the_sunset_is_red():
    (red, green, blue), horizon = clear_sky(50)[-1, -1], clear_sky(50)[0, -1]
    assert red < green < blue
    assert horizon[0] / horizon[2] > 1.5 * red / blue
    assert all(colour[0] > colour[1] > colour[2] for colour in (clear_sky(0)[2, 0], sun_colour(2)))


def test_night_is_lit_by_the_moon_and_is_dark_but_not_black():
    night, noon = sky(23.5), sky(12)
    assert night.to_light == night.heavens.to_moon
    assert (night.darkness, noon.darkness) == (1, 0)
    assert (night.from_above / noon.from_above).tolist() == approx([0.15] * 3, abs=0.12)


@pytest.mark.parametrize("weather", [Weather.CLEAR, Weather.RAIN])
def test_the_light_never_jumps_from_minute_to_minute_through_dusk(weather):
    skies = [sky(hour, weather) for hour in np.arange(19.5, 22.5, 1 / 60)]
    light = np.sqrt([[*each.from_above, *each.table[4, 0], *each.cloud_lit] for each in skies])
    assert np.abs(np.diff(light, axis=0)).max() < 0.05
