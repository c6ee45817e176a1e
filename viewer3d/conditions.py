"""The season, weather and light of the moment: those of the start, as an activity or the player has changed them.

Whoever changed the weather last has their way, and it takes a few real seconds to come about. The methods that keys
call return what to tell the player.
"""

from typing import NamedTuple

from common.arrays import F64
from common.clock import DAY_S, clock_text
from common.conditions import Season, Weather
from common.coordinates import latitude_r, longitude_r
from simulator.activity import views
from simulator.snapshot import Snapshot
from viewer3d.almanac import day_of, heavens_at
from viewer3d.sky import Sky, ramp, sky_at
from viewer3d.weather import CLEAREST_M, THICKEST_FOG_M, Air, drifted, usual_air

_NEXT = {Weather.CLEAR: Weather.RAIN, Weather.RAIN: Weather.SNOW, Weather.SNOW: Weather.CLEAR}
_STEP = 0.1
_FOG_STEP = 1.6


class Ambience(NamedTuple):
    season: Season
    weather: Weather
    daylight: float
    """1 by day and 0 at night, and a half as the sun sets."""
    sky: Sky
    air: Air

    @property
    def rain(self) -> float:
        return self.air.rain

    @property
    def snow(self) -> float:
        return self.air.snow


def ambience_at(season: Season, weather: Weather, air: Air, clock_s: float, eye: F64) -> Ambience:
    place_r = latitude_r(eye[2]), longitude_r(eye[0], eye[2])
    heavens = heavens_at(day_of(season, clock_s, *place_r), *place_r)
    return Ambience(season, weather, ramp(heavens.to_sun[1], -0.1, 0.1), sky_at(heavens, air), air)


class Conditions:
    def __init__(self, season: Season, weather: Weather) -> None:
        self.season = season
        self._at_start = self._weather = weather
        self._wanted = usual_air(season, weather)
        self._by_activity, self._shift_s = views.Sky(), 0
        self._light_s = 0
        """The time of day that the light is for."""
        self._known: tuple[tuple[object, ...], Ambience] | None = None

    @property
    def weather(self) -> Weather:
        return self._weather

    @weather.setter
    def weather(self, weather: Weather) -> None:
        self._weather, self._wanted = weather, usual_air(self.season, weather)

    @property
    def chosen(self) -> tuple[Season, Weather, int, Air]:
        """As `restore` takes them. The third is how much later the light is than the clock."""
        return self.season, self._weather, self._shift_s % DAY_S, self._wanted

    def restore(self, season: Season, weather: Weather, shift_s: int, air: Air, by_activity: views.Sky) -> None:
        self.season, self._weather, self._shift_s, self._wanted = season, weather, shift_s, air
        self._by_activity = by_activity

    def next_weather(self) -> str:
        self.weather = _NEXT[self._weather]
        return f"Weather: {self._weather}"

    def next_season(self) -> str:
        seasons = [*Season, Season.SPRING]
        self.season = seasons[seasons.index(self.season) + 1]
        usual = usual_air(self.season, self._weather)
        self._wanted = self._wanted._replace(wet=usual.wet, lying=usual.lying)
        return f"Season: {self.season}"

    def shift_time(self, hours: float) -> str:
        """Only the light changes: the railway keeps to its own clock."""
        shift_s = round(hours * 3600)
        self._shift_s += shift_s
        self._light_s += shift_s
        return f"Light as at {clock_text(self._light_s)[:5]}"

    def change_cloud(self, steps: float) -> str:
        self._wanted = self._wanted._replace(cloud=min(max(self._wanted.cloud + steps * _STEP, 0.0), 1.0))
        return f"Cloud: {self._wanted.cloud:.0%}"

    def change_fog(self, steps: float) -> str:
        self._see(self._wanted.visibility_m / _FOG_STEP**steps)
        visibility_m = self._wanted.visibility_m
        return (
            f"Visibility: {round(visibility_m, -1):.0f} m"
            if visibility_m < 995
            else f"Visibility: {visibility_m / 1000:.2g} km"
        )

    def change_precipitation(self, steps: float) -> str:
        """More of it out of a clear sky is rain, or in winter snow."""
        amount = min(max(round(self._wanted.rain + self._wanted.snow + steps * _STEP, 2), 0.0), 1.0)
        if amount and self._weather == Weather.CLEAR:
            self.weather = Weather.SNOW if self.season == Season.WINTER else Weather.RAIN
        is_snow = self._weather == Weather.SNOW
        self._wanted = self._wanted._replace(rain=amount * (not is_snow), snow=amount * is_snow)
        return f"{'Snow' if is_snow else 'Rain'}: {amount:.0%}"

    def at(self, snapshot: Snapshot, eye: F64, real_s: float) -> Ambience:
        if snapshot.activity.sky != self._by_activity:
            self._follow(snapshot.activity.sky)
        self._light_s = int(snapshot.clock_s) + self._shift_s
        made_for, known = self._known or (None, None)
        air = drifted(known.air, self._wanted, real_s) if known else self._wanted
        now = self.season, self._weather, air, self._light_s
        if not known or made_for != now:
            known = ambience_at(*now, eye)
            self._known = now, known
        return known

    def _follow(self, sky: views.Sky) -> None:
        self._by_activity, self.weather = sky, sky.weather or self._at_start
        if sky.overcast is not None:
            self._wanted = self._wanted._replace(cloud=0.25 + 0.75 * min(max(sky.overcast, 0.0), 1.0))
        if sky.visibility_m is not None:
            self._see(sky.visibility_m)

    def _see(self, visibility_m: float) -> None:
        self._wanted = self._wanted._replace(visibility_m=min(max(visibility_m, THICKEST_FOG_M), CLEAREST_M))
