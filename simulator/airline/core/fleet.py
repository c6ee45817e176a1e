"""Steps 16 to 19, which put planes on routes, and what money adds to them: choosing aircraft, trading and selling.

Each decision is told as the number of its step and a sentence.

    17   An airport with no plane gets one, to a random airport far enough away. It waits at home for a full load, until
         that has doubled its round.
    18   Where 1.5 planeloads a day find no seat, it adds the largest plane of which that is true. There is one change a
         month by 18 or 19.
    19   After leaving an airport under a quarter full three times running, a plane adds the most crowded stop that is
         far enough from both neighbours.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from simulator.airline.core.catalogue import AIRCRAFT, DEPRECIATION, MONTH_DAYS, SIZES
from simulator.airline.core.flying import average_day
from simulator.airline.core.market import Market
from simulator.airline.core.records import Company, Plane
from simulator.airline.core.siting import may_fly

ADDED = 0
"""In place of a step's number."""
CROWD = 1.5
LIGHT_TRIPS = 3
_MOST_ORDERS = 5
_FRESH_START = 2 * (SIZES[0].price + AIRCRAFT[0].price)

Told = tuple[int, str]


class Fleet(NamedTuple):
    """One company's planes, in one month."""

    company: Company
    market: Market
    month: int

    def partners(self, town: int) -> list[int]:
        """The airports far enough away that have room for a plane, the most crowded first."""
        airports, least_m = self.company.airports, self.company.weights.route_m(self.month)
        far = (each for each in airports if may_fly(airports[town].site, airports[each].site, least_m))
        return sorted(filter(self.company.has_room, far), key=lambda each: -airports[each].waiting)

    def start_services(self, towns: list[int], random: np.random.Generator) -> Iterator[Told]:
        """Step 17, for airports that had no planes when the month began."""
        for town in towns:
            if self.company.has_room(town) and (partners := self.partners(town)):
                orders = [town, int(random.choice(partners))]
                if (
                    aircraft := max(self._on_offer(orders), key=lambda each: self._gain(each, orders), default=None)
                ) is not None:
                    yield 17, f"{self._buy(aircraft, orders, fills_up=True)}, as no plane flew there"

    def one_change(self) -> Iterator[Told]:
        """Step 18 or step 19: the biggest crowd that can be relieved, or else the longest run of light loads."""
        company = self.company
        for town in sorted(company.airports, key=lambda each: -company.airports[each].waiting):
            waiting = company.airports[town].waiting
            if waiting >= CROWD * AIRCRAFT[0].seats and company.has_room(town) and (partners := self.partners(town)):
                orders = [town, partners[0]]
                if fitting := [each for each in self._on_offer(orders) if waiting >= CROWD * AIRCRAFT[each].seats]:
                    yield 18, f"{self._buy(fitting[-1], orders)}, as {waiting:,.0f} a day found no seat"
                    return
        light = (
            (trips, plane.number, town, plane) for plane in company.planes for town, trips in plane.light_loads.items()
        )
        for trips, _, town, plane in sorted(light, key=lambda each: (-each[0], each[1:3])):
            if trips >= LIGHT_TRIPS and (told := self._add_stop(plane, town)):
                yield 19, told
                return

    def trade_up(self) -> Iterator[Told]:
        """Where there is a crowd and no room for another plane, the smallest that has flown a year makes way."""
        company = self.company
        for plane in sorted(company.planes, key=lambda each: each.aircraft):
            waiting = min(company.airports[town].waiting for town in plane.orders)
            if self.month - plane.bought_month >= 12 and not all(map(company.has_room, plane.orders)):
                seats = AIRCRAFT[plane.aircraft].seats
                larger = [
                    each for each in self._on_offer(plane.orders) if 0 < AIRCRAFT[each].seats - seats <= waiting / 3
                ]
                if larger:
                    company.planes.remove(plane)
                    company.cash += plane.worth(self.month)
                    yield ADDED, f"{self._buy(larger[-1], plane.orders)} in place of a {AIRCRAFT[plane.aircraft].name}"
                    return

    def retire(self) -> Iterator[Told]:
        """Loss-makers go, as do planes that must be sold to pay the bills. An airport closes with its last plane."""
        company, sold = self.company, False
        for plane in sorted(company.planes, key=lambda each: -each.losing_months):
            is_loser = plane.losing_months >= company.weights.losing_months
            if company.cash < 0 or (is_loser and not sold):
                company.planes.remove(plane)
                company.cash, sold = company.cash + plane.worth(self.month), True
                why = f"after {plane.losing_months} months of losses" if is_loser else "to pay its bills"
                yield ADDED, f"sells its {AIRCRAFT[plane.aircraft].name} on {self._route(plane.orders)}, {why}"
                for town in (each for each in dict.fromkeys(plane.orders) if not company.planes_at(each)):
                    company.left[town] = self.month
                    yield ADDED, f"closes {company.airports.pop(town).name}, where no plane flies now"
        if company.planes_bought and not company.planes and company.cash < _FRESH_START:
            company.has_failed, company.airports = True, {}
            yield ADDED, "has too little money to go on, and is wound up"

    def _add_stop(self, plane: Plane, town: int) -> str:
        orders, airports = plane.orders, self.company.airports
        after = orders.index(town) + 1
        fit = (each for each in self.partners(town) if each in self.partners(orders[after % len(orders)]))
        for other in fit if len(orders) < _MOST_ORDERS else ():
            if other not in orders and airports[other].site.size >= AIRCRAFT[plane.aircraft].least_size:
                orders.insert(after, other)
                plane.light_loads = {}
                return f"adds {airports[other].name} to a round, as the plane left {airports[town].name} nearly empty"
        return ""

    def _on_offer(self, orders: list[int]) -> list[int]:
        """The aircraft that exist, fit both airports and can be afforded, smallest first."""
        company = self.company
        size, cash = min(company.airports[town].site.size for town in orders), company.cash - company.weights.reserve
        return [
            number
            for number, each in enumerate(AIRCRAFT)
            if each.from_month <= self.month and each.least_size <= size and each.price <= cash
        ]

    def _gain(self, aircraft: int, orders: list[int]) -> float:
        """What the company would make in a day with one, leaving rivals out of account."""
        planes = [*self.company.planes, Plane(0, aircraft, orders, self.month, fills_up=True)]
        (outcomes,) = average_day(
            self.market, [msgspec.structs.replace(self.company, planes=planes)], self.month
        ).planes
        return sum(each.profit for each in outcomes) - AIRCRAFT[aircraft].price * DEPRECIATION / MONTH_DAYS

    def _buy(self, aircraft: int, orders: list[int], *, fills_up: bool = False) -> str:
        company = self.company
        company.cash -= AIRCRAFT[aircraft].price
        company.planes_bought += 1
        company.planes.append(Plane(company.planes_bought, aircraft, orders, self.month, fills_up))
        return f"puts a {AIRCRAFT[aircraft].name} on {self._route(orders)}"

    def _route(self, orders: list[int]) -> str:
        return " to ".join(self.company.airports[town].name for town in orders)
