"""The state of the airlines, as plain records that are saved with a career. Add fields freely, with defaults."""

from enum import StrEnum

import msgspec

from simulator.airline.core import catalogue
from simulator.airline.core.catalogue import AIRCRAFT, SIZES
from simulator.airline.core.land import Squares, Station
from simulator.airline.core.weights import Weights


class Site(msgspec.Struct, frozen=True):
    town: int
    size: int
    squares: Squares | None
    """None off the map."""
    position_m: tuple[float, float]
    accepts: tuple[float, ...]
    """By `Load`."""
    weighting: float
    cost: float
    station: int = -1
    """The railway station beside it, in the passengers' network."""
    has_bus: bool = False


class Airport(msgspec.Struct):
    name: str
    site: Site
    waiting: float = 0.0
    """On an average day of the last month, those who would have flown from here and found no seat."""


class Plane(msgspec.Struct):
    number: int
    aircraft: int
    orders: list[int]
    """Towns, flown to in turn. It waits for a full load at the first if it `fills_up`."""
    bought_month: int
    fills_up: bool = False
    rounds_per_day: float = 0.0
    light_loads: dict[int, int] = {}
    """By town: how many times running it has left there under a quarter full."""
    losing_months: int = 0

    def worth(self, month: int) -> float:
        return (
            AIRCRAFT[self.aircraft].price
            * catalogue.RESALE
            * (1 - catalogue.DEPRECIATION) ** (month - self.bought_month)
        )


class Strategy(StrEnum):
    WEIGHTED = "weighted"
    TWO_BIG_TOWNS = "two big towns"
    RANDOM_SITES = "random sites"


class Company(msgspec.Struct):
    name: str
    weights: Weights
    strategy: Strategy = Strategy.WEIGHTED
    cash: float = catalogue.STARTING_CASH
    airports: dict[int, Airport] = {}
    """By town."""
    planes: list[Plane] = []
    planes_bought: int = 0
    left: dict[int, int] = {}
    """By town, the month in which it gave up there."""
    has_failed: bool = False

    def value(self, month: int) -> float:
        airports = sum(SIZES[each.site.size].price for each in self.airports.values()) * catalogue.AIRPORT_WORTH
        return 0.0 if self.has_failed else self.cash + airports + sum(plane.worth(month) for plane in self.planes)

    def planes_at(self, town: int) -> int:
        return sum(town in plane.orders for plane in self.planes)

    def has_room(self, town: int) -> bool:
        return self.planes_at(town) < SIZES[self.airports[town].site.size].most_planes


class News(msgspec.Struct, frozen=True):
    month: int
    company: int
    step: int
    """Of the published algorithm; 0 for what has been added to it."""
    text: str


class Month(msgspec.Struct, frozen=True, array_like=True):
    """Passengers a day, and money at the month's end. The tuples are by company."""

    by_rail: float
    by_road: float
    by_air: tuple[float, ...]
    profit: tuple[float, ...]
    value: tuple[float, ...]


class Industry(msgspec.Struct):
    companies: list[Company]
    stations: list[Station]
    """Those on the land, less any that have been merged into an airport."""
    seed: int = 0
    months: list[Month] = []
    news: list[News] = []

    @property
    def month(self) -> int:
        return len(self.months)
