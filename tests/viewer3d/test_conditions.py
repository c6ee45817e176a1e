"""Weather that changes in play, by the player's keys and by an activity's events."""

from types import SimpleNamespace

import numpy as np
from pytest import approx

from common.conditions import Season, Weather
from simulator.activity.views import Sky
from tests.viewer3d.studio import EYE
from viewer3d.conditions import Conditions

UNCHANGED = Sky()


def watch(conditions, seconds, sky=UNCHANGED):
    """Five times a second, with the clock stopped at noon."""
    snapshot = SimpleNamespace(clock_s=43200.0, activity=SimpleNamespace(sky=sky))
    return [conditions.at(snapshot, EYE, 0.2) for _ in range(round(seconds * 5))]


def test_a_run_that_starts_in_snow_is_white_from_its_first_frame():
    (first,) = watch(Conditions(Season.AUTUMN, Weather.SNOW), 0.2)
    assert (first.air.lying, first.rain) == (1, 0)
    assert first.snow > 0.5


def test_rain_comes_on_by_degrees_and_then_nothing_more_is_worked_out():
    conditions = Conditions(Season.SUMMER, Weather.CLEAR)
    seen = watch(conditions, 0.2)
    assert conditions.next_weather() == "Weather: rain"
    seen += watch(conditions, 20)
    steps = np.diff([(each.rain, each.air.wet, *np.sqrt(each.sky.from_above)) for each in seen], axis=0)
    assert np.abs(steps).max() < 0.05
    assert (seen[0].air.wet, seen[-1].air.wet, seen[-1].sky.key_light.max()) == (0, 1, 0)
    assert seen[-1] is seen[-2]


def test_the_last_to_change_the_weather_has_their_way_and_going_back_undoes_an_event():
    conditions, fog = Conditions(Season.SUMMER, Weather.CLEAR), Sky(Weather.RAIN, None, 160.0)
    assert watch(conditions, 1, fog)[-1].air.visibility_m == 160
    assert conditions.change_fog(1) == "Visibility: 100 m"
    assert watch(conditions, 2, fog)[-1].air.visibility_m == approx(100)
    after = watch(conditions, 15)[-1]
    assert (after.weather, after.rain) == (Weather.CLEAR, 0)
    assert after.air.visibility_m > 20_000


def test_the_keys_stop_at_their_limits():
    conditions = Conditions(Season.WINTER, Weather.CLEAR)
    changes = conditions.change_cloud, conditions.change_fog, conditions.change_precipitation
    assert [change(99) for change in changes] == ["Cloud: 100%", "Visibility: 40 m", "Snow: 100%"]
    assert [change(-99) for change in changes] == ["Cloud: 0%", "Visibility: 50 km", "Snow: 0%"]


def test_the_hour_and_the_season_can_be_changed():
    conditions = Conditions(Season.AUTUMN, Weather.CLEAR)
    watch(conditions, 0.2)
    assert (conditions.shift_time(-13), conditions.next_season()) == ("Light as at 23:00", "Season: winter")
    last = watch(conditions, 30)[-1]
    assert (last.daylight, last.season, last.air.lying) == (0, Season.WINTER, 1)
