"""What the kernels of lamps and smoke are told of the frame, as one row."""

import math

import numpy as np

from common.arrays import Records
from common.conditions import Season, Weather
from viewer3d.moment import Moment

SURROUNDINGS = np.dtype(
    [
        ("clock_s", "f8"),
        ("eye", "f8", 3),
        ("forward", "f8", 3),
        ("half_height", "f8"),  # The tangents of half the field of view.
        ("half_width", "f8"),
        ("is_night", "?"),
        ("weather", "i4"),  # As a light's conditions number it.
        ("wind_mps", "f8"),  # From the west-south-west.
        ("chill", "f8"),  # How well steam shows, up to 1.
    ]
)

_WEATHERS = {Weather.CLEAR: (1, 1.6), Weather.RAIN: (2, 3.5), Weather.SNOW: (3, 2.2)}
_CHILL = {Season.SPRING: 0.85, Season.SUMMER: 0.75, Season.AUTUMN: 0.9, Season.WINTER: 1.0}


def surroundings_of(moment: Moment) -> Records:
    view, ambience = moment.view, moment.ambience
    half_height = math.tan(view.field_of_view_r / 2)
    sight = view.eye, view.axes()[2], half_height, half_height * moment.aspect
    air = ambience.daylight < 0.5, *_WEATHERS[ambience.weather], _CHILL[ambience.season]
    return np.array([(moment.clock_s, *sight, *air)], SURROUNDINGS)
