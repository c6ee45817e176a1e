"""A planned day as plain records, for the terminal, the picture and the menu.

The time-distance graph has one axis for a railway with branches: services that meet end to end are laid in a row,
and each other row comes below, with its junction named again.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from common import service_plans as shown
from common.clock import hour_and_minute
from msts.timetable_writer import as_train_name
from simulator.passengers.trips import with_demand
from simulator.planner.route.hops import Hop
from simulator.planner.route.paths import map_line_m
from simulator.planner.route.planner import Day, RoutePlanner
from simulator.planner.route.rota import Way

_GAP_SHARE = 0.05
"""Of the whole axis, between two branches."""

_Link = tuple[int, int]


def day_plan(planner: RoutePlanner, day: Day) -> shown.DayPlan:
    names, lines = planner.stations.names, planner.lines
    lengths_km = {
        link: hop.length_m / 1000
        for way in (service.ways[0] for service in day.services)
        for hop, (a, b) in zip(way.hops, pairwise(way.halts), strict=True)
        for link in ((a, b), (b, a))
    }
    branches = list(_branches(day, lengths_km, planner.stations.position_m[:, 1].tolist()))
    spans_km = {(a, b): (a_km, b_km) for branch in branches for (a, a_km), (b, b_km) in pairwise(branch)}
    spans_km |= {link[::-1]: span[::-1] for link, span in spans_km.items()}
    services = [
        shown.Service(
            service.run.train + 1,
            service.stock.consist,
            service.stock.formation.name,
            [names[halt] for halt in service.ways[0].halts],
            round(sum(hop.length_m for hop in service.ways[0].hops)),
            service.run.revenue,
            sum(fares),
            _points_m(planner, service.ways[0].hops),
            [
                _train(names, service.run.train + 1, service.ways[slot % 2], start_s, fares[slot], spans_km)
                for slot, start_s in enumerate(day.slots.starts_s)
            ],
        )
        for service, fares in zip(day.services, day.fares, strict=True)
    ]
    demand = with_demand(planner.stations, day.demand).supply_per_day.sum(axis=0).tolist()
    position_m = planner.stations.position_m.round().tolist()
    return shown.DayPlan(
        planner.supplies.route.name,
        day.order,
        day.plan.revenue,
        day.first.bound,
        day.plan.revenue == day.first.bound,
        day.earnings,
        services,
        [shown.Station(names[halt], tuple(position_m[halt]), round(demand[halt])) for halt in planner.halts],
        [shown.Line(planner.line_name(line), _points_m(planner, [min(hops)])) for line, hops in lines.by_line.items()],
        [(names[halt], at_km) for branch in branches for halt, at_km in branch],
        by_fares=day.plan is not day.first,
        too_steep={consist: list(map(planner.line_name, lines)) for consist, lines in day.too_steep.items()},
    )


def _points_m(planner: RoutePlanner, hops: Sequence[Hop]) -> list[shown.Point]:
    return [(x, y) for x, y in map_line_m(planner.supplies.layout, planner.lines.hops, hops).round().tolist()]


def _train(
    names: Sequence[str], service: int, way: Way, start_s: int, fares: int, spans_km: dict[_Link, tuple[float, float]]
) -> shown.Train:
    calls = [shown.Call(names[halt], *times_s) for halt, times_s in zip(way.halts, way.times_s(start_s), strict=True)]
    graph: list[list[tuple[int, float]]] = []
    for link, (here, there) in zip(pairwise(way.halts), pairwise(calls), strict=True):
        from_km, to_km = spans_km[link]
        if not graph or graph[-1][-1][1] != from_km:
            graph.append([])
        graph[-1] += [(here.departure_s, from_km), (there.arrival_s, to_km)]
    leaves = hour_and_minute(start_s).replace(":", "")
    return shown.Train(as_train_name(f"S{service} {leaves} to {calls[-1].station}"), fares, calls, graph)


def _branches(day: Day, lengths_km: dict[_Link, float], north_m: Sequence[float]) -> Iterator[list[tuple[int, float]]]:
    """Each halt with its place on the axis. Between them they take every link once."""
    pieces, top_km, gap_km = list(_pieces(day)), 0.0, _GAP_SHARE * sum(lengths_km.values()) / 2
    while pieces:
        halts = pieces.pop(0)
        for _ in range(2):
            while piece := next((each for each in pieces if halts[-1] in (each[0], each[-1])), None):
                pieces.remove(piece)
                halts += piece[1:] if piece[0] == halts[-1] else piece[-2::-1]
            halts.reverse()
        halts = halts if north_m[halts[0]] > north_m[halts[-1]] else halts[::-1]
        places_km = list(accumulate((lengths_km[link] for link in pairwise(halts)), initial=top_km))
        yield list(zip(halts, places_km, strict=True))
        top_km = places_km[-1] + gap_km


def _pieces(day: Day) -> Iterator[list[int]]:
    """The halts of each service, the longest first, less the links that an earlier one has."""
    taken: set[_Link] = set()
    for halts in sorted((service.ways[0].halts for service in day.services), key=len, reverse=True):
        for is_taken, group in groupby(pairwise(halts), key=taken.__contains__):
            if not is_taken:
                links = list(group)
                yield [links[0][0], *(halt for _, halt in links)]
        taken.update(pairwise(halts), pairwise(halts[::-1]))
