"""The constants by which an airline decides, in one table, each with the range over which it is bred.

`bred.json`, beside this file, holds the ones that are shipped. `footplate-run airline --evolve` makes it.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import msgspec

from common.errors import ContentError
from msts.container import read_bytes
from simulator.airline.core.catalogue import has_jets

BRED_FILE = Path(__file__).with_name("bred.json")
_MOST_BYTES = 100_000


class Weights(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The defaults are a first guess. A site's weighting is counted in the people who live round it."""

    least_population: float = 15_000
    airport_population: float = 60_000
    city_airport_population: float = 300_000
    """A town with this many gets that size of airport, if there is room."""
    most_demolished: float = 6
    most_earthworks: float = 2e6
    mail: float = 1.0
    goods: float = 5.0
    bus_bonus: float = 1000
    train_bonus: float = 3000
    lorry_bonus: float = 300
    dock_bonus: float = 300
    bank_bonus: float = 1000
    least_weighting: float = 3000
    least_route_m: float = 120_000
    jet_route_factor: float = 1.3
    reserve: float = 2e6
    """Cash that is never spent."""
    losing_months: float = 9
    """A plane that loses money for so long is sold."""

    def route_m(self, month: int) -> float:
        return self.least_route_m * (self.jet_route_factor if has_jets(month) else 1.0)


RANGES = {
    "least_population": (2000, 100_000),
    "airport_population": (10_000, 500_000),
    "city_airport_population": (50_000, 3_000_000),
    "most_demolished": (0.5, 30),
    "most_earthworks": (2e5, 1e7),
    "mail": (0.02, 20),
    "goods": (0.1, 200),
    "bus_bonus": (30, 30_000),
    "train_bonus": (30, 100_000),
    "lorry_bonus": (10, 10_000),
    "dock_bonus": (10, 10_000),
    "bank_bonus": (30, 30_000),
    "least_weighting": (200, 60_000),
    "least_route_m": (40_000, 320_000),
    "jet_route_factor": (1.01, 1.8),
    "reserve": (1e5, 1e7),
    "losing_months": (2, 36),
}


def genes_of(weights: Weights) -> list[float]:
    """From 0 to 1 over each range, on a logarithmic scale."""
    return [math.log(getattr(weights, name) / low) / math.log(high / low) for name, (low, high) in RANGES.items()]


def weights_of(genes: Sequence[float]) -> Weights:
    pairs = zip(RANGES.items(), genes, strict=True)
    return Weights(**{name: float(f"{low * (high / low) ** gene:.3g}") for (name, (low, high)), gene in pairs})


def read_weights(file: Path | None = None) -> Weights:
    """With no file, those that are shipped."""
    file = file or BRED_FILE
    try:
        weights = msgspec.convert(json.loads(read_bytes(file, _MOST_BYTES)), Weights, strict=False)
    except (ValueError, RecursionError) as error:
        raise ContentError(file, f"these are not an airline's weights ({error})", getattr(error, "lineno", 0)) from None
    if wrong := [name for name in RANGES if not 0 <= getattr(weights, name) <= 1e12]:
        raise ContentError(file, f"{wrong[0]} must be from 0 to 1e12")
    return weights
