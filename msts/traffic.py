"""Traffic patterns, `.trf`, and the lists of station stops that they share with activities.

    Traffic_Definition ( name  Service_Definition* ( service start_s  stop* ) )
    stop = [ArrivalTime ( s ) DepartTime ( s )] [Efficiency ( share )] ... PlatformStartID ( item )

A list of stops is flat: each `PlatformStartID` closes one. Times are seconds since midnight, as the file has them.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from common.clock import DAY_S
from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_root
from msts.numerals import parse_number

MAX_STOPS = 2000
MAX_TRAINS = 5000
LATEST_S = 7 * DAY_S

_STOP_FIELDS = {
    "arrivaltime": "arrival_s",
    "departtime": "departure_s",
    "efficiency": "efficiency",
    "distancedownpath": "distance_m",
}


class BookedStop(msgspec.Struct, frozen=True):
    platform: int
    """The track item at one end of it."""
    arrival_s: float | None = None
    departure_s: float | None = None
    efficiency: float | None = None
    """Of the run that leads to it."""
    distance_m: float = 0.0
    """Along the path, as the editor measured it. Good only for telling two visits to one platform apart."""
    line: int = 0


class TrafficTrain(msgspec.Struct, frozen=True):
    """One service may run many times, so the name and the time together tell which train is meant."""

    service: str
    start_s: int
    stops: tuple[BookedStop, ...] = ()
    line: int = 0


def read_traffic(file: Path) -> tuple[TrafficTrain, ...]:
    return trains_of(read_root(file, "Traffic_Definition"))


def write_traffic(file: Path, trains: Iterable[TrafficTrain]) -> None:
    write_blocks(file, "f0", traffic_block(file.stem, trains))


def trains_of(definition: Block) -> tuple[TrafficTrain, ...]:
    entries = definition.all("Service_Definition")
    if len(entries) > MAX_TRAINS:
        raise definition.error(f"the traffic has more than the limit of {MAX_TRAINS:,} trains")
    return tuple(filter(None, map(_train, entries)))


def stops_of(listing: Block) -> tuple[BookedStop, ...]:
    stops: list[BookedStop] = []
    fields: dict[str, float] = {}
    for child in listing.children:
        if child.name in _STOP_FIELDS:
            fields[_STOP_FIELDS[child.name]] = max(child.number(), 0.0)
        elif child.name == "platformstartid":
            if max(fields.get("arrival_s", 0), fields.get("departure_s", 0)) > LATEST_S:
                child.warn("a stop is booked more than a week ahead; calling there at any time")
                fields = {}
            stops.append(BookedStop(child.integer(default=-1), line=child.line, **fields))
            fields = {}
    if len(stops) > MAX_STOPS:
        raise listing.error(f"a train has more than the limit of {MAX_STOPS:,} stops")
    return tuple(stops)


def traffic_block(name: str, trains: Iterable[TrafficTrain]) -> Written:
    entries = [block("Service_Definition", each.service, each.start_s, stop_blocks(each.stops)) for each in trains]
    return block("Traffic_Definition", name, entries)


def stop_blocks(stops: Iterable[BookedStop]) -> list[Written]:
    blocks = []
    for stop in stops:
        fields = {"ArrivalTime": stop.arrival_s, "DepartTime": stop.departure_s, "Efficiency": stop.efficiency}
        blocks += [block(name, value) for name, value in fields.items() if value is not None]
        blocks += [
            block("SkipCount", 0),
            block("DistanceDownPath", stop.distance_m),
            block("PlatformStartID", stop.platform),
        ]
    return blocks


def _train(entry: Block) -> TrafficTrain | None:
    *name, time = entry.values or [""]
    start_s = parse_number(time)
    if not name or not 0 <= start_s <= LATEST_S:
        entry.warn("a train of the traffic lacks its service or its start time; leaving it out")
        return None
    return TrafficTrain(" ".join(name), int(start_s), stops_of(entry), entry.line)
