"""Which seasonal and night copies of a texture apply: the subfolders to hand to `msts.content.find_texture`.

A shape's descriptor lists the copies that exist as bits. Other kinds of object imply theirs.
"""

from common.conditions import Season, Weather

SNOW = 0x1
"""Implied for terrain and transfers."""
TRACK_SNOW = 0x2
"""Implied, beside their own bits, for shapes in `GLOBAL`."""
ALL_SEASONS = 0xFC
"""Implied for forests."""
NIGHT = 0x100

# By season and whether it is snowing.
_SEASONAL = {
    (Season.SPRING, False): (0x4, "Spring"),
    (Season.AUTUMN, False): (0x8, "Autumn"),
    (Season.WINTER, False): (0x10, "Winter"),
    (Season.SPRING, True): (0x20, "SpringSnow"),
    (Season.AUTUMN, True): (0x40, "AutumnSnow"),
    (Season.WINTER, True): (0x80, "WinterSnow"),
}


def snow_is_lying(season: Season, weather: Weather) -> bool:
    return season == Season.WINTER or (weather == Weather.SNOW and season != Season.SUMMER)


def variant_folders(bits: int, season: Season, weather: Weather, *, night: bool = False) -> tuple[str, ...]:
    """Best first. The base folder is not among them: it is always the last resort."""
    seasonal_bit, seasonal = _SEASONAL.get((season, weather == Weather.SNOW), (0, ""))
    by_day = ["Snow"] if bits & (SNOW | TRACK_SNOW) and snow_is_lying(season, weather) else []
    if bits & seasonal_bit:
        by_day.append(seasonal)
    by_night = [*(f"{folder}/Night" for folder in by_day), "Night"] if night and bits & NIGHT else []
    return (*by_night, *by_day)
