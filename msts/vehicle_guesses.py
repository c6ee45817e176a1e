"""Guesses from a missing vehicle's name, and its neighbours', which kind should stand in for it."""

import re
from collections import Counter
from collections.abc import Sequence

from msts.consist import Consist, ConsistCar

_WAGON_NAMES = (
    ("tender", r"(?i)tender"),
    ("tank", r"(?i)tank|kessel|cistern|citerne|\boil"),
    ("hopper", r"(?i)hopper|coal|gondola|\bore\b|grain|ballast|mineral"),
    ("coach", r"(?i)coach|passenger|pullman|sleep|diner|dining|lounge|baggage|voiture|\bmk [1-4]\b"),
    ("van", r"(?i)box|\bvan\b|reefer|flat|caboose|container|autorack"),
    ("tank", r"\b[ZU][a-z]{1,4}\b"),
    ("hopper", r"\b[EFT][a-z]{1,5}s\b"),
    ("van", r"\b[GHIKLRS][a-z]{1,7}s\b|(?i:freight|goods|cargo)"),
    ("coach", r"\b(?:[AB]{1,2}D?|W[RL])[cdhimnoprsuvz]{1,7}\b"),
)
"""Words in the names of wagons, then the letter codes of European stock. The first that matches is taken."""
_STEAM_NAMES = re.compile(r"(?i:steam|dampf|vapeur|scotsman|mikado)|\b[024] [468] [0246]\b")
_ELECTRIC_NAMES = re.compile(r"(?i:electri|\bemu\b|\bice\b|tgv|acela|velaro|metro|shinkansen)|\bE[NDTW]\b")
_PASSENGER_SPEED_MPS = 30.0
"""A consist that may run this fast, and gives no other hint, is taken for a passenger train."""


def guess_kinds(consist: Consist, *, electrified: bool) -> list[str]:
    """For each vehicle, by names alone, the kind of its stand-in, such as `diesel`, `coach` or `hopper`."""
    named = [None if car.is_engine else wagon_kind(_words(car)) for car in consist.cars]
    usual = _usual_wagon(consist, named)
    is_unit = len(consist.cars) > 1 and len({car.folder.casefold() for car in consist.cars}) == 1
    if is_unit and electrified and any(_ELECTRIC_NAMES.search(_words(car)) for car in consist.cars):
        return ["electric" if car.is_engine else "unit_trailer" for car in consist.cars]
    kinds = [kind or usual for kind in named]
    for index, car in enumerate(consist.cars):
        if car.is_engine:
            behind = consist.cars[index + 1 : index + 2]
            has_tender = any(not other.is_engine and named[index + 1] == "tender" for other in behind)
            own_wagon = any(not other.is_engine and other.folder == car.folder for other in behind)
            if has_tender or (own_wagon and _STEAM_NAMES.search(_words(car))):
                kinds[index : index + 2] = "steam", "tender"
            else:
                kinds[index] = "diesel"  # The demo's steam engine is no use without a tender.
    return kinds


def _usual_wagon(consist: Consist, named: Sequence[str | None]) -> str:
    if counts := Counter(kind for kind in named if kind not in (None, "tender")):
        return str(counts.most_common(1)[0][0])
    return "coach" if consist.max_speed_mps >= _PASSENGER_SPEED_MPS else "van"


def _words(car: ConsistCar) -> str:
    """With letters and digits parted, so that `PKP_EN57` holds the word `EN`."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", f"{car.file} {car.folder}"))


def wagon_kind(words: str) -> str | None:
    return next((kind for kind, names in _WAGON_NAMES if re.search(names, words)), None)
