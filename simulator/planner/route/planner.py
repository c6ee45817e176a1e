"""`RoutePlanner`: plans days on one route, keeping all that does not change from one plan to the next.

    planner = RoutePlanner(content, route)
    day = planner.plan(Order(trains=("footplate_unit",) * 2, homes=("Kingsminster",)))

Whatever the order leaves out is chosen to suit the route. A wrong name raises `UsageError`.
"""

import dataclasses
import re
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from common.errors import FatalError, UsageError
from common.service_plans import LONGEST_SLOT_MIN, MOST_TRAINS, SHORTEST_SLOT_MIN, Order
from msts import catalog
from msts.content import Content
from msts.names import find_name, plain
from msts.route import Route
from simulator.activity.supplies import Supplies
from simulator.passengers.core.network import Stations
from simulator.passengers.gazetteer import load_gazetteer
from simulator.passengers.overrides import read_overrides
from simulator.passengers.towns import stations_of
from simulator.passengers.trips import with_demand
from simulator.planner.core.company import Plan, Run
from simulator.planner.route.fleet import Stock
from simulator.planner.route.forecast import Forecast, richest
from simulator.planner.route.hops import Hops
from simulator.planner.route.lines import Line, Lines
from simulator.planner.route.market import Market
from simulator.planner.route.rota import Service, in_turn, services_of
from simulator.planner.route.searches import Search, usual_searches
from simulator.planner.route.slots import Slots
from simulator.planner.route.spots import find_spots

_USUAL_STOCK = {False: "footplate_passenger", True: "footplate_mixed"}
"""By whether stations are few. Both are diesels, which need no wire."""
_USUAL_TRAINS, _MINUTES_A_TRAIN = (2, 6), 20


@dataclasses.dataclass(frozen=True)
class Day:
    order: Order
    """With every name as the route spells it, and nothing left out."""
    plan: Plan
    first: Plan
    """That of the first search, which is `plan` unless another's takes more in fares."""
    services: list[Service]
    slots: Slots
    demand: list[float]
    """By cargo, a day, over the whole route."""
    fares: list[list[int]]
    """By service and slot: the coins that it takes if every train runs to time."""
    too_steep: dict[str, list[Line]]
    """By consist: the open lines on which it would stall."""

    @property
    def earnings(self) -> int:
        return sum(map(sum, self.fares))


class RoutePlanner:
    def __init__(self, content: Content, route: Route) -> None:
        """Raises `FatalError` if no track joins two halts."""
        self.supplies, gazetteer = Supplies(content, route), load_gazetteer(content, route)
        layout, spots = self.supplies.layout, find_spots(self.supplies, gazetteer)
        self.lines = Lines(layout.graph, Hops(layout, self.supplies.places.wrong_ways, spots))
        if not self.lines.by_line:
            raise FatalError(f"{route.name} has no two stations, sidings or line ends that a train could run between.")
        overrides = read_overrides(content.route, [halt.name for halt in gazetteer.halts])
        self.stations, self._busy_percent = stations_of(gazetteer, overrides), overrides.busy_percent
        self.halts = sorted({halt for line in self.lines.by_line for halt in line})
        self._whole, self._usual_stock = Market(self.stations, self.lines), _USUAL_STOCK[gazetteer.has_few_stations]
        self._stock: dict[str, Stock] = {}

    def plan(self, order: Order, searches: Sequence[Search] = ()) -> Day:
        """The day of most fares among the searches' plans."""
        if len(order.trains) > MOST_TRAINS:
            raise UsageError(f"A plan has at most {MOST_TRAINS} trains, and {len(order.trains):,} were named.")
        if order.slot_min is not None and not SHORTEST_SLOT_MIN <= order.slot_min <= LONGEST_SLOT_MIN:
            raise UsageError(f"A slot lasts from {SHORTEST_SLOT_MIN} to {LONGEST_SLOT_MIN} minutes.")
        fleet = [self._stock_named(name) for name in order.trains] or self._usual_fleet()
        demand = self._whole.demand(fleet, self._busy_percent)
        homes = list(dict.fromkeys(map(self._halt_named, order.homes)))
        closed = list(dict.fromkeys(map(self._line_named, order.closed)))
        lines_min = np.mean([self._lines_min(stock) for stock in fleet], axis=0).tolist()
        slots = Slots(order.slot_min) if order.slot_min else Slots.to_cover(lines_min, len(fleet))
        self.lines.set_up(closed, shares_double_track=slots.has_room_for_two)
        market = Market(self.stations, self.lines, closed)
        company = market.company(fleet, homes or self.halts, slots, demand)
        plans = [search(self.lines.coarse, company) for search in searches or usual_searches()]
        stations = with_demand(self.stations, demand)
        rivals = {Forecast(stations, *rota): p for p in plans if p.runs for rota in self._rotas(p, fleet, slots)}
        plan, services, fares = plans[0], list[Service](), list[list[int]]()
        if rivals:
            best = richest(list(rivals))
            plan, services, slots, fares = rivals[best], list(best.services), best.slots, best.fares
        order = msgspec.structs.replace(
            order,
            trains=tuple(stock.consist for stock in fleet),
            homes=tuple(self.stations.names[halt] for halt in homes or self._homes_for(plan, stations)),
            closed=tuple(map(self.line_name, closed)),
            slot_min=slots.minutes,
        )
        steep = {stock.consist: lines for stock in dict.fromkeys(fleet) if (lines := market.too_steep(stock))}
        return Day(order, plan, plans[0], services, slots, demand, fares, steep)

    def _rotas(self, plan: Plan, fleet: Sequence[Stock], slots: Slots) -> Iterator[tuple[Sequence[Service], Slots]]:
        services = services_of(list(self._from_the_north(plan.runs, fleet)), fleet, self.lines)
        # The search counts time by the running lines, and a way that keeps clear of another train may be slower.
        longest_min = max((way.leaves_min[-1] for service in services for way in service.ways), default=0)
        slots = slots if longest_min < slots.minutes else Slots(longest_min // 5 * 5 + 5)
        for rota in dict.fromkeys(in_turn(services, self.lines, meeting=meeting) for meeting in (True, False)):
            yield rota, slots

    def line_name(self, line: Line) -> str:
        return " - ".join(self.stations.names[halt] for halt in line)

    def _from_the_north(self, runs: Sequence[Run], fleet: Sequence[Stock]) -> Iterator[Run]:
        """Like trains take their runs in order down the map, so that a new plan seldom makes them change places."""
        spots, north_m, free = self.lines.hops.spots, self.stations.position_m[:, 1], list(range(len(fleet)))
        for run in sorted(runs, key=lambda run: -np.mean([north_m[spots[int(stop)].halt] for stop in run.stops])):
            free.remove(train := next(train for train in free if fleet[train] is fleet[run.train]))
            yield dataclasses.replace(run, train=train)

    def _stock_named(self, name: str) -> Stock:
        consist = catalog.find_consist(self.supplies.content, name).stem
        if consist not in self._stock:
            self._stock[consist] = Stock(self.supplies, self.lines.hops, consist)
        return self._stock[consist]

    def _halt_named(self, name: str) -> int:
        return self.halts[find_name(name, "station", [self.stations.names[halt] for halt in self.halts])]

    def _line_named(self, name: str) -> Line:
        """With its ends in either order, and any dash between them."""
        lines = [(line, self.line_name(ends)) for line in self.lines.by_line for ends in (line, line[::-1])]
        for line, spelling in lines:
            if spelling == name or _undashed(spelling) == _undashed(name):
                return line
        return lines[find_name(name, "line", [spelling for _, spelling in lines])][0]

    def _lines_min(self, stock: Stock) -> list[float]:
        """Of the largest part of the route that hangs together."""
        is_joined = np.isfinite(self._whole.way_m)
        largest = is_joined[is_joined.sum(axis=1).argmax()]
        return [minutes for line, minutes in self._whole.minutes(stock).items() if largest[line[0]]]

    def _usual_fleet(self) -> list[Stock]:
        stock, (fewest, most) = self._stock_named(self._usual_stock), _USUAL_TRAINS
        count = min(max(round(sum(self._lines_min(stock)) / _MINUTES_A_TRAIN), fewest), most, len(self.lines.by_line))
        return [stock] * count

    def _homes_for(self, plan: Plan, stations: Stations) -> list[int]:
        """The busiest halt of each run, or with no runs that of the route."""
        sizes, spots = stations.supply_per_day.sum(axis=0).tolist(), self.lines.hops.spots
        runs = [[spots[int(stop)].halt for stop in run.stops] for run in plan.runs] or [self.halts]
        return sorted({max(halts, key=sizes.__getitem__) for halts in runs}, key=lambda halt: (-sizes[halt], halt))


def _undashed(name: str) -> str:
    return re.sub(r"\s*[-\u2010-\u2015]\s*", "-", plain(name))
