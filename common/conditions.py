"""Season and weather, as the command line spells them. Members are in the order of their numbers in MSTS files."""

from enum import StrEnum


class Season(StrEnum):
    SPRING = "spring"
    SUMMER = "summer"
    AUTUMN = "autumn"
    WINTER = "winter"


class Weather(StrEnum):
    CLEAR = "clear"
    SNOW = "snow"
    RAIN = "rain"
