"""A career: the airlines of one route and the stations' custom, kept from drive to drive while months pass between.

A `Career` is never changed: `after_drive` makes the next. It holds all that a drive needs of it, so starting one
surveys nothing, and a save that holds it does not depend on what the career has done since.
"""

import copy
import math
from typing import Annotated

import msgspec
from msgspec import Meta

from common.careers import MOST_AIRLINES, VERSION, Standing
from msts.content import Content
from msts.route import Route
from simulator.airline.airways import Airways, airways_of
from simulator.airline.core.boardroom import Boardroom, found, rivals
from simulator.airline.core.catalogue import AIRCRAFT, SIZES
from simulator.airline.core.land import Box, Load
from simulator.airline.core.market import Railway
from simulator.airline.core.records import Company, Industry, Site
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import read_weights
from simulator.airline.in_play import with_flights
from simulator.airline.outlook import outlook_of
from simulator.airline.region import Region, region_of
from simulator.airline.route_land import land_of, market_of
from simulator.airline.squares import load_squares
from simulator.passengers.commands import Shares
from simulator.scenario import Scenario

OPENING_MONTHS, MONTHS_A_DRIVE = 24, 3
_FURTHEST_M = 1.5e6
"""From the grid's corner, which is well beyond any far city."""


class Career(Standing, frozen=True, kw_only=True):
    mark: str
    """Tells it from an earlier career of the same name."""
    region: Region
    industry: Industry
    airways: Airways = Airways()
    custom: Shares = msgspec.field(default_factory=dict)
    time_factor: Annotated[float, Meta(ge=0.1, le=10)] = 1.0
    left_behind: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """These two are how the railway last performed."""

    def __post_init__(self) -> None:
        Standing.__post_init__(self)
        companies, places = self.industry.companies, len(self.region.places)
        is_whole = (
            0 < len(companies) <= MOST_AIRLINES
            and 0 <= self.industry.seed < 2**63
            and all(_is_possible(company, self.region, self.industry.month) for company in companies)
            and all(len(each.by_air) == len(each.value) == len(companies) for each in self.industry.months)
            and all(0 <= each.company < len(companies) for each in self.industry.news)
            and all(-1 <= each.station < places for each in self.industry.stations)
            and all(abs(number) < 2**31 for each in self.industry.stations for number in each.squares)
            and all(field.place < places for field in self.airways.fields)
        )
        if not is_whole:
            raise ValueError("its airlines are impossible")

    def laid_on(self, scenario: Scenario) -> Scenario:
        world = scenario.world and with_flights(scenario.world, self.region, self.airways, scenario.clock_s)
        return msgspec.structs.replace(scenario, world=world and msgspec.structs.replace(world, outlook=self.outlook))


def begin_career(name: str, mark: str, where: str, content: Content, route: Route, airlines: int, seed: int) -> Career:
    """`where` names the route. The airlines have been flying for a while."""
    region = region_of(content, route)
    land = land_of(region, load_squares(content, route, region))
    industry = found(land, rivals(airlines, read_weights()), seed)
    title = route.name.encode(errors="replace").decode()
    career = Career(
        version=VERSION, name=name, route=where, route_name=title, mark=mark, region=region, industry=industry
    )
    return _months_later(career, content, route, OPENING_MONTHS)


def after_drive(career: Career, content: Content, route: Route, railway: Railway | None, custom: Shares) -> Career:
    """With no `railway`, as when nobody was carried, it goes on as it last performed."""
    driven = {"drives": career.drives + 1, "custom": career.custom | custom, **(railway._asdict() if railway else {})}
    return _months_later(msgspec.structs.replace(career, **driven), content, route, MONTHS_A_DRIVE)


def _months_later(career: Career, content: Content, route: Route, months: int) -> Career:
    land = land_of(career.region, load_squares(content, route, career.region))
    market = market_of(career.region, land, Railway(career.time_factor, career.left_behind))
    room = Boardroom(Survey(land), market, copy.deepcopy(career.industry))
    for _ in range(months):
        room.run_month()
    airways = airways_of(land, room.industry)
    return msgspec.structs.replace(
        career, version=VERSION, industry=room.industry, airways=airways, outlook=outlook_of(room, airways)
    )


def _is_possible(company: Company, region: Region, month: int) -> bool:
    return (
        math.isfinite(company.cash)
        and all(town == each.site.town and _is_in(each.site, region) for town, each in company.airports.items())
        and all(
            0 <= plane.aircraft < len(AIRCRAFT)
            and 0 <= plane.bought_month <= month
            and len(plane.orders) > 1
            and company.airports.keys() >= set(plane.orders) >= plane.light_loads.keys()
            for plane in company.planes
        )
    )


def _is_in(site: Site, region: Region) -> bool:
    is_on_grid = not site.squares or (
        min(site.squares[2:]) > 0 and Box(*site.squares).gap(Box(0, 0, *region.shape)) < 1
    )
    counts = (site.town, len(region.places)), (site.station + 1, len(region.places) + 1), (site.size, len(SIZES))
    is_near = math.dist(site.position_m, region.origin_m) < _FURTHEST_M
    return is_on_grid and is_near and len(site.accepts) == len(Load) and all(0 <= each < most for each, most in counts)
