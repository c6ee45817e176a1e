"""`footplate-run journeys`: the best journeys between two stations, the cost of all of them, or a simulated day."""

import itertools
import json
import os
import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from common.clock import hour_and_minute, typed_clock_s
from common.errors import UsageError
from common.wording import counted
from msts.lookup import files_in
from msts.names import find_name
from run import chart
from run.chart import Chart
from run.outputs import check_writable
from run.tables import Row, print_table, write_csv
from simulator.passengers.core import views
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, POINT, Kind
from simulator.passengers.core.day import FIRST_COMERS_S, run_as_booked
from simulator.passengers.core.network import Network
from simulator.passengers.core.rules import Measure, Rules
from simulator.passengers.core.travellers import Travellers
from simulator.passengers.gtfs import read_feed

_MOST_JOURNEYS, _MOST_PRINTED, _MOST_LABELS = 5, 25, 120
_SEATS = 650
_SWITCHES = {"on": "true", "yes": "true", "off": "false", "no": "false"}


class Request(NamedTuple):
    source: str
    day: date | None = None
    ends: tuple[str | None, str | None] = (None, None)
    time: str = "08:00"
    settings: tuple[str, ...] = ()
    """Each NAME=VALUE."""
    whole_day: bool = False
    travellers: int | None = None
    seats: int | None = None
    seed: int = 0


class _Answer(NamedTuple):
    summary: str
    fields: dict[str, object]
    rows: Sequence[Row]
    travellers: Travellers
    legs: Sequence[views.Leg] = ()


def run_journeys(request: Request, csv: Path | None, picture: Path | None, as_json: bool) -> None:
    origin, destination = request.ends
    if (origin is None) != (destination is None) or (origin is not None and request.whole_day):
        raise UsageError("Give both --from and --to, or --day, or neither.")
    check_writable(csv, picture)
    rules, clock_s = _rules(request), typed_clock_s(request.time)
    network, title = _network(request)
    travellers = Travellers(network, rules, max(network.departure_s.min() - FIRST_COMERS_S, 0), request.seed)
    if origin is not None and destination is not None:
        answer = _between(travellers, origin, destination, clock_s)
    else:
        answer = _day(travellers) if request.whole_day else _all_pairs(travellers)
    if as_json:
        print(json.dumps(answer.fields, indent=2))
    else:
        print_table(f"{title}: {answer.summary}", answer.rows[:_MOST_PRINTED])
        if len(answer.rows) > _MOST_PRINTED and not csv:
            print(f"... and {len(answer.rows) - _MOST_PRINTED:,} more, which --csv writes.")
    if csv:
        write_csv(csv, answer.rows)
    if picture:
        _drawn(title, answer).save(picture)


def _rules(request: Request) -> Rules:
    """A day is simulated as in play, unless the cost of boarding or of a stop is given."""
    pairs = (setting.partition("=") for setting in request.settings)
    given = {name.strip().lower().replace("-", "_"): value.strip().lower() for name, _, value in pairs}
    given = {name: _SWITCHES.get(value, value) for name, value in given.items()}
    known = [name for name in Rules.__struct_fields__ if name != "lines"]
    if unknown := given.keys() - known:
        raise UsageError(f'There is no setting "{min(unknown)[:40]}". They are: {", ".join(known)}.')
    as_in_play = request.whole_day and not given.keys() & {"initial", "stops"}
    usual = {} if as_in_play else {"measure": Measure.STOPS, "walking_m": 0, "preferences": False}
    try:
        return msgspec.convert(usual | given, Rules, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"A setting cannot be used: {str(error).replace('`', '').replace('$.', '')}.") from None


def _network(request: Request) -> tuple[Network, str]:
    path = Path(request.source)
    if _is_route(path):
        from run.travel.route_network import route_network  # A feed needs none of the simulator.

        if request.day or request.travellers or request.seats:
            raise UsageError("--date, --travellers and --seats are for a feed. A route has its own trains and towns.")
        return route_network(request.source)
    network, day = read_feed(path, request.day, request.seats or _SEATS, request.travellers)
    return network, f"{path.absolute().stem}, {day}"


def _is_route(path: Path) -> bool:
    """A bare name that is no file or folder can only be a route's."""
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return bool(files_in(path, "", ".trk"))
    return not (os.path.lexists(path) or len(path.parts) > 1 or path.suffix.lower() in (".zip", ".txt"))


def _all_pairs(travellers: Travellers) -> _Answer:
    network, started_s = travellers.network, time.process_time()
    costs = travellers.atlas.table(Kind.TIME).routes.starting
    cpu_s, has_route = time.process_time() - started_s, (costs > 0) & (costs < NEVER)
    totals, counts = np.where(has_route, costs, 0).sum(axis=1, dtype=np.int64), has_route.sum(axis=1)
    rows: list[dict[str, Any]] = [
        {
            "station": name,
            "departures": len(visits),
            "reaches": count,
            "mean_cost": round(total / max(count, 1) / POINT, 1),
        }
        for name, visits, count, total in zip(
            network.stations.names, network.visits_at, counts.tolist(), totals.tolist(), strict=True
        )
    ]
    pairs, total = int(counts.sum()), round(int(totals.sum()) / POINT)
    fields = {"stations": len(rows), "trips": len(network.trips), "lines": len(network.lines)}
    sizes = f"{counted(len(rows), 'station')}, {counted(len(network.trips), 'train')}"
    summary = f"{sizes}, {counted(pairs, 'pair')} with a route, costing {total:,}"
    more = {"pairs_with_route": pairs, "total_cost": total, "routing_cpu_s": cpu_s}
    return _Answer(
        summary, {**fields, **more}, sorted(rows, key=lambda row: row["departures"], reverse=True), travellers
    )


def _between(travellers: Travellers, origin: str, destination: str, clock_s: float) -> _Answer:
    atlas, names = travellers.atlas, travellers.network.stations.names
    start, end = (find_name(name, "station", names) for name in (origin, destination))
    if start == end:
        raise UsageError(f"--from and --to are both {names[start]}.")
    distinct: dict[tuple[int, ...], views.Journey] = {}
    for journey in itertools.islice(views.journeys(atlas, Kind.TIME, start, end), 40 * _MOST_JOURNEYS):
        distinct.setdefault(tuple(leg.end for leg in journey.legs), journey)
    best = list(distinct.values())[:_MOST_JOURNEYS]
    legs = [list(_leg_rows(atlas, journey, clock_s)) for journey in best]
    listed = [{"cost": round(journey.cost, 1), "legs": own} for journey, own in zip(best, legs, strict=True)]
    rows = [
        {"journey": number, "cost": round(journey.cost, 1), **row}
        for number, (journey, own) in enumerate(zip(best, legs, strict=True), 1)
        for row in own
    ]
    summary = f"{names[start]} to {names[end]}" + ("" if best else " has no route")
    fields = _all_pairs(travellers).fields | {"from": names[start], "to": names[end], "journeys": listed}
    return _Answer(summary, fields, rows, travellers, best[0].legs if best else ())


def _leg_rows(atlas: Atlas, journey: views.Journey, clock_s: float) -> Iterator[Row]:
    """Each leg by the train that gets there first, whichever line that is on."""
    network, names = atlas.network, atlas.network.stations.names
    for leg in journey.legs:
        ride = None if leg.line == views.WALK else views.first_ride(network, leg.start, leg.end, clock_s)
        times_s = (
            (network.departure_s[ride[0]], network.arrival_s[ride[1]]) if ride else (clock_s, clock_s + leg.drive_s)
        )
        train = network.trips[network.trip[ride[0]]].name if ride else "walk" if leg.line == views.WALK else "none left"
        clock_s = times_s[1] if ride or leg.line == views.WALK else np.inf
        leaves, arrives = (hour_and_minute(each) if clock_s < np.inf else "" for each in times_s)
        yield {"from": names[leg.start], "to": names[leg.end], "train": train, "leaves": leaves, "arrives": arrives}


def _day(travellers: Travellers) -> _Answer:
    network, accounts, started_s = travellers.network, travellers.accounts, time.process_time()
    census, names = views.census(travellers, run_as_booked(travellers)), network.stations.names
    cpu_s, rows, has_goods = time.process_time() - started_s, list[dict[str, Any]](), any(accounts.tonnes)
    for number, trip in enumerate(network.trips):
        own = slice(*network.first_visit[number : number + 2])
        rows.append(
            {
                "train": trip.name,
                "from": names[trip.stations[0]],
                "leaves": hour_and_minute(trip.departure_s[0]),
                "to": names[trip.stations[-1]],
                "boarded": sum(accounts.boarded[own]),
                "peak_load": max(accounts.leaving[own]),
                "seats": trip.capacity[0],
                **({"peak_tonnes": max(accounts.tonnes[own])} if has_goods else {}),
                "left_behind": sum(accounts.left_behind[own]),
                "fares": accounts.fares[number] // 100,
            }
        )
    summary = f"{census.born:,} set out, {census.arrived:,} arrived and {census.gave_up:,} gave up"
    fields = _all_pairs(travellers).fields | {"passengers": census._asdict(), "day_cpu_s": cpu_s, "trains": rows}
    return _Answer(summary, fields, sorted(rows, key=lambda row: row["boarded"], reverse=True), travellers)


def _drawn(title: str, answer: _Answer) -> Chart:
    stations, visits = answer.travellers.network.stations, answer.travellers.network.visits_at
    drawing, (pairs, carried) = Chart(title, stations.position_m), views.flows(answer.travellers)
    drawing.legend(answer.summary)
    has_goods = any(answer.travellers.accounts.tonnes)
    most = max(carried.max(initial=0), 1)
    for pair in np.argsort(carried).tolist():
        share = (carried[pair] / most) ** 0.5
        red, green, blue = (round(a + (b - a) * share) for a, b in zip(chart.FAINT, chart.COLOURS[0], strict=True))
        drawing.line(stations.position_m[pairs[pair]], (red, green, blue), 1 + 8 * share)
    if carried.any():
        drawing.legend(f"The thickest line carried {most:,} passengers{' and tonnes' * has_goods}.", chart.DIM)
    for leg, colour in zip(answer.legs, itertools.cycle(chart.COLOURS)):
        drawing.line(stations.position_m[[leg.start, leg.end]], colour, 5)
        drawing.legend(f"{stations.names[leg.start]} to {stations.names[leg.end]}", colour)
    busiest = sorted(range(len(visits)), key=lambda station: -len(visits[station]))
    for station in busiest:
        drawing.dot(stations.position_m[station], chart.TEXT, 2 + 3 * (len(visits[station]) / len(visits[busiest[0]])))
    called = [station for leg in answer.legs for station in (leg.start, leg.end)]
    for station in list(dict.fromkeys(called + busiest))[:_MOST_LABELS]:
        drawing.label(stations.position_m[station], stations.names[station])
    return drawing
