"""The season, weather and light of the moment: those of the start, as an activity or the player has changed them."""

from typing import NamedTuple

from common.arrays import F64
from common.conditions import Season, Weather
from common.coordinates import latitude_r
from simulator.snapshot import Snapshot
from viewer3d.sky import Sky, sky_at


class Ambience(NamedTuple):
    season: Season
    weather: Weather
    daylight: float
    """1 by day and 0 at night."""
    sky: Sky


class Conditions:
    def __init__(self, season: Season, weather: Weather) -> None:
        self.season, self.weather = season, weather
        self._known: tuple[int, Ambience] | None = None

    def at(self, snapshot: Snapshot, eye: F64, real_s: float) -> Ambience:
        second = int(snapshot.clock_s)
        if not self._known or self._known[0] != second:
            changed = snapshot.activity.sky
            weather = changed.weather or self.weather
            sky = sky_at(second, latitude_r(eye[2]), self.season, weather, changed.overcast, changed.visibility_m)
            daylight = min(max((float(sky.to_sun[1]) + 0.1) / 0.2, 0.0), 1.0)
            self._known = second, Ambience(self.season, weather, daylight, sky)
        return self._known[1]
