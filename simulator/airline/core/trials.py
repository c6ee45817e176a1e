"""Runs one airline for some years on a made-up region, and compares strategies over many.

Regions from `FIRST_UNSEEN` on are never used for breeding.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.airline.core.boardroom import Boardroom, found
from simulator.airline.core.made_up import region
from simulator.airline.core.market import Market, Railway
from simulator.airline.core.records import Company, Strategy
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import Weights
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.rules import Rules

FIRST_UNSEEN = 1_000_000
_RESAMPLES = 10_000


class Comparison(NamedTuple):
    """Of mean values, with a 95% interval from resampling the regions in pairs."""

    ratio: float
    low: float
    high: float
    wins: int


@functools.lru_cache(1)
def made_up_market(seed: int) -> tuple[Survey, Market]:
    land, network = region(seed)
    return Survey(land), Market(land, Atlas(network, Rules(), 0), Railway())


def final_values(seed: int, entrants: Sequence[tuple[Weights, Strategy]], years: int) -> list[float]:
    """Each has the region to itself."""
    (survey, market), values = made_up_market(seed), []
    for weights, strategy in entrants:
        room = Boardroom(survey, market, found(survey.land, [Company("", weights, strategy)], seed))
        for _ in range(12 * years):
            room.run_month()
        values.append(room.industry.companies[0].value(room.industry.month))
    return values


def compare(values: Sequence[float], others: Sequence[float]) -> Comparison:
    own, other = np.array(values), np.array(others)
    picks = np.random.default_rng(0).integers(len(own), size=(_RESAMPLES, len(own)))
    low, high = np.quantile(own[picks].mean(axis=1) / np.maximum(other[picks].mean(axis=1), 1), (0.025, 0.975)).tolist()
    return Comparison(float(own.mean() / max(other.mean(), 1)), low, high, int((own > other).sum()))
