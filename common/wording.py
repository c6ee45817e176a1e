"""Counts, speeds and journeys in words, and text from content made fit to show, for the menu, HUD and terminal."""

from collections.abc import Callable, Mapping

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


def labelled(lines: Mapping[str, str | None]) -> list[str]:
    """In two columns, without those that have no text."""
    return [f"{label:<13}{text}" for label, text in lines.items() if text]


def folded(words: list[str], fits: Callable[[str], bool], most_lines: int = 0) -> list[str]:
    """Lines that each `fits`, unless they are one word, or the last of `most_lines` and so hold all that is left."""
    lines = words[:1]
    for word in words[1:]:
        longer = f"{lines[-1]} {word}"
        lines[-1:] = [longer] if len(lines) == most_lines or fits(longer) else [lines[-1], word]
    return lines


def printable(text: str) -> str:
    """With no control codes for a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def legible(text: str) -> str:
    """Old archives leave file names that are not valid Unicode, which neither a save nor imgui can hold."""
    return text.encode(errors="replace").decode()
