"""Carries a day's travellers on several rotas, with every train on time, to find the one that takes the most fares."""

from collections.abc import Sequence

import numpy as np

from simulator.passengers.core.day import FIRST_COMERS_S, AsBooked
from simulator.passengers.core.network import Network, Stations, Trip
from simulator.passengers.core.rules import Rules
from simulator.passengers.core.travellers import Travellers
from simulator.planner.route.rota import Service
from simulator.planner.route.slots import Slots

_HEAT_SLOTS, _HOPELESS_SHARE, _FEWEST_COINS = 4, 0.6, 50_000
"""A rota that has taken only such a share of another's fares in the first slots is not followed to the end of the day,
unless the sums are small enough for that to be chance."""


class Forecast:
    def __init__(self, stations: Stations, services: Sequence[Service], slots: Slots) -> None:
        trips = []
        for service in services:
            for slot, start_s in enumerate(slots.starts_s):
                way, capacity = service.ways[slot % 2], tuple(service.stock.capacity.tolist())
                arrival_s, departure_s = zip(*way.times_s(start_s), strict=True)
                trips.append(Trip("", way.halts, arrival_s, departure_s, capacity))
        self.services, self.slots, network = services, slots, Network(stations, trips)
        self._travellers = Travellers(network, Rules(), slots.starts_s[0] - FIRST_COMERS_S)
        self._booked, self._clock_s = AsBooked(network), -np.inf

    def run_until(self, clock_s: float) -> int:
        """Returns the coins taken so far."""
        self._booked.run(self._travellers, self._clock_s, clock_s)
        self._clock_s = clock_s
        return int(np.sum(self._travellers.accounts.fares))

    @property
    def fares(self) -> list[list[int]]:
        """By service and slot."""
        fares: list[list[int]] = np.reshape(self._travellers.accounts.fares, (len(self.services), -1)).tolist()
        return fares


def richest(forecasts: Sequence[Forecast]) -> Forecast:
    """Run to the end of its day. Of equals, the first."""
    slots = forecasts[0].slots
    if len(slots.starts_s) > _HEAT_SLOTS and all(each.slots == slots for each in forecasts):
        coins = {each: each.run_until(slots.starts_s[_HEAT_SLOTS]) for each in forecasts}
        if (most := max(coins.values())) >= _FEWEST_COINS:
            forecasts = [each for each in forecasts if coins[each] > _HOPELESS_SHARE * most]
    return max(forecasts, key=lambda each: each.run_until(np.inf))
