"""Writes a planned day as an Open Rails timetable with its paths, laid out as they would be in the route's folder.

The files are named after what they hold, so a new plan never replaces one that a save needs.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from common.atomic import write_whole
from common.clock import hour_and_minute
from common.errors import UsageError
from common.folders import data_folder
from common.service_plans import READY_S, Call, DayPlan, Service, Train, money_text
from msts.content import Content
from msts.lookup import find, forget_listings
from msts.path import TrainPath, write_path
from msts.route import route_file
from msts.timetable_writer import Column, as_text, timetable_bytes
from simulator.planner.route.paths import path_nodes
from simulator.planner.route.planner import Day, RoutePlanner
from simulator.planner.route.terms import Point, Terms, terms_file
from simulator.track.graph import Place

_TIMETABLES, _PATHS = "ACTIVITIES/OpenRails", "PATHS"
_INSIDE_M = 0.5


def check_folder(folder: Path, content: Content) -> None:
    """Raises `UsageError` for a folder that belongs to a route or an install."""
    own = Path(os.path.realpath(data_folder()))
    roots = [Path(os.path.realpath(root)) for root in (*content.roots, content.route)]
    for real in (Path(os.path.realpath(folder / name)) for name in (".", _TIMETABLES, _PATHS)):
        is_in_root = any(
            real.is_relative_to(root) and not (real.is_relative_to(own) and root in own.parents) for root in roots
        )
        if is_in_root or find(real, "ROUTES") or any(map(route_file, (real, *real.parents))):
            raise UsageError(
                f"{folder} is in a content folder, which Footplate never changes. Export to a folder of your own, "
                "and copy the files from there."
            )


def export(planner: RoutePlanner, day: Day, shown: DayPlan, folder: Path) -> Path:
    """Returns the timetable's file. Raises `OSError`."""
    check_folder(folder, planner.supplies.content)
    if not day.services:
        raise UsageError("No train has anything to earn, so there is no timetable to export.")
    paths, fares = dict(_paths(planner, day)), {t.name: t.earnings for each in shown.services for t in each.trains}
    terms = msgspec.json.encode(Terms(1, day.demand, fares, list(_berths(planner, day))))
    facts = msgspec.json.encode([paths, [(each.consist, each.trains) for each in shown.services]])
    name = f"Plan {hashlib.sha256(terms + facts).hexdigest()[:8]}"
    columns = [column for service in shown.services for column in _columns(service, name)]
    table = timetable_bytes(f"Planned day for {money_text(shown.earnings)}", columns)
    with tempfile.TemporaryDirectory() as drafts:
        for key, path in paths.items():
            write_path(draft := Path(drafts, f"{name} {key}.pat"), path)
            write_whole(folder / _PATHS / draft.name, draft.read_bytes())
    file = folder / _TIMETABLES / f"{name}.timetable-or"
    write_whole(terms_file(file), terms)
    write_whole(file, table)
    forget_listings()
    return file


def _paths(planner: RoutePlanner, day: Day) -> Iterator[tuple[str, TrainPath]]:
    layout, hops, names = planner.supplies.layout, planner.lines.hops, planner.stations.names
    for service in day.services:
        for slot, way in enumerate(service.ways):
            start, end = names[way.halts[0]], names[way.halts[-1]]
            nodes = path_nodes(layout, hops, way.hops, service.stock.formation.length_m)
            yield _path_key(service.run.train + 1, slot), TrainPath(f"{start} to {end}", start, end, nodes)


def _path_key(service: int, slot: int) -> str:
    return f"S{service} {'back' if slot % 2 else 'out'}"


def _columns(service: Service, plan: str) -> Iterator[Column]:
    if re.search(r"[;<>\x00-\x1f]", service.consist):
        raise UsageError(f'A timetable cannot name the consist "{service.consist}". Rename its file.')
    for slot, train in enumerate(service.trains):
        yield Column(
            name=train.name,
            path=f"{plan} {_path_key(service.number, slot)}",
            consist=service.consist,
            start_s=train.calls[0].departure_s - READY_S,
            calls=[(call.station, call.arrival_s, call.departure_s) for call in train.calls],
            forms="".join(later.name for later in service.trains[slot + 1 : slot + 2]),
            briefing=_briefing(service, train),
        )


def _briefing(service: Service, train: Train) -> str:
    def at(call: Call) -> str:
        return f"{call.station} at {hour_and_minute(call.arrival_s)}"

    first, *between, last = train.calls
    calling = f" Call at {', '.join(call.station for call in between)}." * bool(between)
    return (
        f"Service {service.number}: leave {at(first)}, for {at(last)}.{calling} "
        f"The plan expects this train to take {train.earnings / 100:,.2f}."
    )


def _berths(planner: RoutePlanner, day: Day) -> Iterator[tuple[str, Point, Point]]:
    """Of the calls that a row's name would not find: beside no platform, or at a station whose name was changed."""
    layout, spots = planner.supplies.layout, planner.lines.hops.spots
    hops = (hop for service in day.services for way in service.ways for hop in way.hops)
    for spot in sorted({spots[mark >> 1] for hop in hops for mark in (hop.start, hop.end)}):
        name = planner.stations.names[spot.halt]
        if not spot.is_platform or as_text(name).strip() != name:
            ends = (Place(spot.way, at_m) for at_m in (spot.from_m + _INSIDE_M, spot.to_m - _INSIDE_M))
            first, last = (tuple(layout.pose_at(end)[0].round(3).tolist()) for end in ends)
            yield as_text(name).strip(), first, last
