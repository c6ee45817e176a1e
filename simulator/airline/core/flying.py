"""A month's flying: how often each plane goes round its orders, who is on it, and what it earns."""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from simulator.airline.core import catalogue
from simulator.airline.core.catalogue import AIRCRAFT, FLYING_DAY_S, MONTH_DAYS, SIZES, Aircraft
from simulator.airline.core.market import Flight, Market
from simulator.airline.core.records import Company, Month, Plane, Site

LIGHT_LOAD = 0.25
_LONGEST_FILLING = 2.0
"""A plane that waits for a full load leaves anyway once the wait has made its round this many times as long."""


class Leg(NamedTuple):
    start: Site
    end: Site
    time_s: float
    fare: float
    takings: float
    """For each passenger, with the freight that goes along."""
    cost: float


@functools.lru_cache(4096)
def leg_of(start: Site, end: Site, aircraft: Aircraft) -> Leg:
    apart_m = math.dist(start.position_m, end.position_m)
    time_s, fare = (
        apart_m / aircraft.speed_mps + catalogue.MANOEUVRE_S,
        catalogue.BASE_FARE + catalogue.FARE_PER_KM * apart_m / 1000,
    )
    loads = zip(catalogue.FREIGHT_SHARE, catalogue.PLENTY, start.accepts, end.accepts, strict=True)
    freight = sum(share * min(out / plenty, back / plenty, 1.0) for share, plenty, out, back in loads)
    cost = aircraft.cost_per_hour * time_s / 3600 + catalogue.LANDING_PER_SEAT * aircraft.seats
    return Leg(start, end, time_s, fare, fare * (1 + freight), cost)


def legs_of(company: Company, plane: Plane) -> list[Leg]:
    sites = [company.airports[town].site for town in plane.orders]
    return [
        leg_of(start, end, AIRCRAFT[plane.aircraft]) for start, end in zip(sites, [*sites[1:], sites[0]], strict=True)
    ]


def most_rounds(legs: Sequence[Leg]) -> float:
    """In a day."""
    return FLYING_DAY_S / sum(leg.time_s + catalogue.TURNAROUND_S for leg in legs)


class Outcome(NamedTuple):
    """Of one plane, on an average day."""

    rounds: float
    loads: list[float]
    """On leaving each of its airports, from 0 to 1."""
    passengers: float
    profit: float


class Day(NamedTuple):
    planes: list[list[Outcome]]
    """By company."""
    unserved: dict[tuple[int, int], float]
    """By company and town."""
    by_rail: float
    by_road: float


def average_day(market: Market, companies: Sequence[Company], month: int) -> Day:
    """A company's planes between the same two airports are one line, whose wait is half its headway."""
    flown = [(owner, plane, legs_of(each, plane)) for owner, each in enumerate(companies) for plane in each.planes]
    keys = [[(owner, leg.start.town, leg.end.town) for leg in legs] for owner, _, legs in flown]
    rounds = [most_rounds(legs) for *_, legs in flown]
    for filled in (False, True):
        departures, seats, lines = defaultdict[object, float](float), defaultdict[object, float](float), {}
        for (_, plane, legs), own, count in zip(flown, keys, rounds, strict=True):
            for key, leg in zip(own, legs, strict=True):
                departures[key] += count
                seats[key] += count * AIRCRAFT[plane.aircraft].seats
                lines[key] = leg
        flights = [
            Flight(leg.start, leg.end, FLYING_DAY_S / 2 / departures[key], leg.time_s, leg.fare)
            for key, leg in lines.items()
        ]
        shares = market.shares(flights, month)
        keen = {key: wanted / seats[key] for key, wanted in zip(lines, shares.by_flight.tolist(), strict=True)}
        if not filled:
            rounds = [
                count * (min(max(keen[own[0]], 1 / _LONGEST_FILLING), 1.0) if plane.fills_up else 1.0)
                for (_, plane, _), own, count in zip(flown, keys, rounds, strict=True)
            ]
    outcomes, unserved = [list[Outcome]() for _ in companies], defaultdict[tuple[int, int], float](float)
    for (owner, plane, legs), own, count in zip(flown, keys, rounds, strict=True):
        aircraft, loads = AIRCRAFT[plane.aircraft], [min(keen[key], 1.0) for key in own]
        profit = count * sum(
            load * aircraft.seats * leg.takings - leg.cost for load, leg in zip(loads, legs, strict=True)
        )
        profit -= aircraft.price * catalogue.PLANE_UPKEEP / MONTH_DAYS
        outcomes[owner].append(Outcome(count, loads, count * aircraft.seats * sum(loads), profit))
    for key, share in keen.items():
        unserved[key[:2]] += max(share - 1, 0.0) * seats[key]
    overflow = 1 + sum(unserved.values()) / max(shares.by_rail + shares.by_road, 1e-9)
    return Day(outcomes, unserved, shares.by_rail * overflow, shares.by_road * overflow)


def fly_month(market: Market, companies: Sequence[Company], month: int) -> Month:
    day, profits = average_day(market, companies, month), []
    for owner, (company, outcomes) in enumerate(zip(companies, day.planes, strict=True)):
        for plane, outcome in zip(company.planes, outcomes, strict=True):
            plane.rounds_per_day = outcome.rounds
            plane.losing_months = plane.losing_months + 1 if outcome.profit < 0 else 0
            light = (town for town, load in zip(plane.orders, outcome.loads, strict=True) if load < LIGHT_LOAD)
            plane.light_loads = {
                town: plane.light_loads.get(town, 0) + int(outcome.rounds * MONTH_DAYS) for town in light
            }
        for town, airport in company.airports.items():
            airport.waiting = day.unserved.get((owner, town), 0.0)
        upkeep = catalogue.AIRPORT_UPKEEP * sum(SIZES[each.site.size].price for each in company.airports.values())
        profits.append(MONTH_DAYS * sum(outcome.profit for outcome in outcomes) - upkeep)
        company.cash += profits[-1]
    by_air = tuple(float(sum(outcome.passengers for outcome in outcomes)) for outcomes in day.planes)
    return Month(day.by_rail, day.by_road, by_air, tuple(profits), tuple(each.value(month + 1) for each in companies))
