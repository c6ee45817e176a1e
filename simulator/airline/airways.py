"""What a drive needs of the airlines: their airports as they stand in the world, and each plane's daily timetable.

It is fixed for the length of a drive, so where a plane is follows from the clock alone.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from common.careers import Owner, Point
from common.clock import DAY_S
from simulator.airline.core.catalogue import AIRCRAFT, FLYING_DAY_S, SIZES, TURNAROUND_S
from simulator.airline.core.flying import legs_of
from simulator.airline.core.land import SQUARE_M, Box, Land
from simulator.airline.core.records import Airport, Company, Industry, Plane

_FIRST_S, _SLOT_S, _MOST_ROUNDS = 6 * 3600.0, 300.0, 12
_GOLDEN = 0.618034

_Index = Annotated[int, Meta(ge=0)]
_Time = Annotated[float, Meta(ge=0, le=3 * DAY_S)]


class Field(msgspec.Struct, frozen=True):
    """An airport. In its own frame planes take off and land along +Z, and the terminal is towards +X."""

    name: str
    owner: Owner
    place: _Index
    """In the region."""
    size: Annotated[int, Meta(ge=0, lt=len(SIZES))]
    position_m: Point
    height_m: Annotated[float, Meta(ge=-1e6, le=1e6)] = 0.0
    quarter_turns: int = 0
    is_far: bool = False

    @property
    def heading_r(self) -> float:
        return self.quarter_turns % 4 * math.pi / 2

    @property
    def half_m(self) -> tuple[float, float]:
        """Of its footprint, east and north."""
        across_m, along_m = SIZES[self.size].wide * SQUARE_M / 2, SIZES[self.size].long * SQUARE_M / 2
        return (along_m, across_m) if self.quarter_turns % 2 else (across_m, along_m)


class Hop(msgspec.Struct, frozen=True, array_like=True):
    """From one field's stand to another's."""

    start: _Index
    end: _Index
    departure_s: _Time
    arrival_s: _Time
    fare: Annotated[float, Meta(ge=0, le=1e6)]


class Rota(msgspec.Struct, frozen=True):
    """One plane's day, which is the same every day."""

    owner: Owner
    aircraft: Annotated[int, Meta(ge=0, lt=len(AIRCRAFT))]
    hops: Annotated[tuple[Hop, ...], Meta(min_length=1, max_length=100)]


class Airways(msgspec.Struct, frozen=True):
    airlines: tuple[str, ...] = ()
    fields: Annotated[tuple[Field, ...], Meta(max_length=1000)] = ()
    rotas: Annotated[tuple[Rota, ...], Meta(max_length=2000)] = ()

    def __post_init__(self) -> None:
        hops = [hop for rota in self.rotas for hop in rota.hops]
        if len(set(self.fields)) < len(self.fields):
            raise ValueError("an airport is in it twice")
        if any(max(hop.start, hop.end) >= len(self.fields) or hop.arrival_s <= hop.departure_s for hop in hops):
            raise ValueError("its flights are impossible")
        if max([-1, *(f.owner for f in self.fields), *(r.owner for r in self.rotas)]) >= len(self.airlines):
            raise ValueError("its airlines are impossible")


def airways_of(land: Land, industry: Industry) -> Airways:
    fields = [
        _field(land, owner, airport)
        for owner, company in enumerate(industry.companies)
        for airport in company.airports.values()
    ]
    taken, rotas = defaultdict[int, set[int]](set), []
    for owner, company in enumerate(industry.companies):
        numbers = {field.place: number for number, field in enumerate(fields) if field.owner == owner}
        rotas += [Rota(owner, each.aircraft, tuple(_hops(company, each, numbers, taken))) for each in company.planes]
    return Airways(tuple(company.name for company in industry.companies), tuple(fields), tuple(rotas))


def _field(land: Land, owner: int, airport: Airport) -> Field:
    """It is levelled to its mean height, and its terminal is on the side towards the town."""
    site = airport.site
    if not site.squares:
        return Field(airport.name, owner, site.town, site.size, site.position_m, is_far=True)
    box = Box(*site.squares)
    size = max(number for number, each in enumerate(SIZES) if not number or each.long <= max(box.rows, box.columns))
    east_m, north_m = np.subtract(land.towns[site.town].position_m, site.position_m).tolist()
    turns = (0 if east_m > 0 else 2) if box.rows > box.columns else (3 if north_m > 0 else 1)
    height_m = round(float(land.height_m[box.slices].mean()), 2)
    return Field(airport.name, owner, site.town, size, site.position_m, height_m, turns)


def _hops(company: Company, plane: Plane, numbers: dict[int, int], taken: dict[int, set[int]]) -> Iterator[Hop]:
    """Its rounds are spread over the day. A flight waits until it can have a slot on both runways."""
    rounds, clock_s = min(max(round(plane.rounds_per_day), 1), _MOST_ROUNDS), 0.0
    for turn in range(rounds):
        clock_s = max(clock_s, _FIRST_S + (turn + plane.number * _GOLDEN % 1) * FLYING_DAY_S / rounds)
        for leg in legs_of(company, plane):
            start, end, flight_s = numbers[leg.start.town], numbers[leg.end.town], _SLOT_S * round(leg.time_s / _SLOT_S)
            slot, slots = math.ceil(clock_s / _SLOT_S), round(flight_s / _SLOT_S) - 1
            while slot in taken[start] or slot + slots in taken[end]:
                slot += 1
            taken[start].add(slot)
            taken[end].add(slot + slots)
            yield Hop(start, end, slot * _SLOT_S, slot * _SLOT_S + flight_s, round(leg.fare, 2))
            clock_s = slot * _SLOT_S + flight_s + TURNAROUND_S
