"""Counts, speeds and journeys in words, for the menu, the HUD, the marks and the summary alike."""

from common.units import KMH, MILE, MPH

SPEED_UNITS = {True: (KMH, "km/h"), False: (MPH, "mph")}
"""The factor and the name, by whether the units are metric."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def speed_with_unit(speed_mps: float, metric: bool) -> str:
    factor, unit = SPEED_UNITS[metric]
    return f"{abs(speed_mps) / factor:.0f} {unit}"


def journey_text(distance_m: float, metric: bool, decimals: int = 1) -> str:
    return f"{distance_m / 1000:,.{decimals}f} km" if metric else f"{distance_m / MILE:,.{decimals}f} miles"
