"""Activities, `.act`, and services, `.srv`.

    Tr_Activity ( Tr_Activity_Header ( Name Description Briefing StartTime ( h m s ) Season Weather Duration ( h m ) )
      Tr_Activity_File ( Player_Service_Definition ( service Player_Traffic_Definition ( start_s stops ) )
        Traffic_Definition Events ActivityObjects PlatformNumPassengersWaiting ActivityFailedSignals
        ActivityRestrictedSpeedZones ) )
    Service_Definition ( Name Train_Config ( consist ) PathID ( path ) Efficiency TimeTable ( StartingSpeed ) )

Services, consists and paths are named without their extensions. A file of the same name in the `OpenRails` folder
beside an activity adds to its events.
"""

from pathlib import Path
from typing import TypeVar

import msgspec

from common.clock import DAY_S
from common.conditions import Season, Weather
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.activity_events import Event, Point, event_block, events_of, point_of, point_values
from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_root
from msts.consist import Consist, consist_block, consist_of
from msts.lookup import find_file, with_override
from msts.traffic import BookedStop, TrafficTrain, stop_blocks, stops_of, traffic_block, trains_of

_Choice = TypeVar("_Choice")


class LooseConsist(msgspec.Struct, frozen=True):
    id: int
    consist: Consist
    point_m: Point
    """The middle of its first car."""
    extends_forward: bool
    """Whether its later cars lie towards the end of the track's node."""
    line: int = 0


class RestrictedZone(msgspec.Struct, frozen=True):
    ends_m: tuple[Point, Point]
    limit_mps: float = 0.0
    """0 for the route's own temporary limit."""
    line: int = 0


class Activity(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    service: str
    """The player's."""
    route_id: str = ""
    description: str = ""
    briefing: str = ""
    start_time_s: int = 36_000
    """Since midnight."""
    season: Season = Season.SUMMER
    weather: Weather = Weather.CLEAR
    duration_s: int = 3600
    """The author's estimate, often 0."""
    fuel: dict[str, float] = {}
    """The share of `water`, `coal` and `diesel` to start with, unless all. Editors write 0 for what is not used."""
    stops: tuple[BookedStop, ...] = ()
    traffic_name: str = ""
    traffic: tuple[TrafficTrain, ...] = ()
    """The trains that run. Their stops have efficiencies here, and times in the `.trf`."""
    events: tuple[Event, ...] = ()
    loose: tuple[LooseConsist, ...] = ()
    passengers: dict[int, int] = {}
    """Waiting, by platform item, instead of the route's own numbers."""
    failed_signals: tuple[int, ...] = ()
    """Track items of signal heads."""
    zones: tuple[RestrictedZone, ...] = ()


class Service(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    consist: str
    path: str
    starting_speed_mps: float = 0.0
    efficiency: float = 0.75


def read_activity(file: Path) -> Activity:
    root = read_root(file, "Tr_Activity")
    header, body = root["Tr_Activity_Header"], root["Tr_Activity_File"]
    player, traffic = body["Player_Service_Definition"], body["Traffic_Definition"]
    service = " ".join(player.values)
    fuel = {kind: header[f"Fuel{kind}"].number(default=100) / 100 for kind in ("water", "coal", "diesel")}
    waiting = body["PlatformNumPassengersWaiting"].all("PlatformData")
    if not service:
        raise root.error("the activity names no service for the player")
    return Activity(
        name=header["Name"].phrase() or file.stem,
        service=service,
        route_id=header["RouteID"].phrase(),
        description=header["Description"].phrase(),
        briefing=header["Briefing"].phrase(),
        start_time_s=_seconds(header["StartTime"], 36_000) % DAY_S,
        season=_numbered(header["Season"], list(Season), Season.SUMMER),
        weather=_numbered(header["Weather"], list(Weather), Weather.CLEAR),
        duration_s=min(max(_seconds(header["Duration"], 3600), 0), 7 * DAY_S),
        fuel={kind: share for kind, share in fuel.items() if 0 < share < 1},
        stops=stops_of(player["Player_Traffic_Definition"]),
        traffic_name=" ".join(traffic.values),
        traffic=trains_of(traffic),
        events=events_of(body["Events"], _added_events(file)),
        loose=tuple(filter(None, map(_loose, body["ActivityObjects"].all("ActivityObject")))),
        passengers={entry.integer(0): max(entry.integer(1), 0) for entry in waiting},
        failed_signals=tuple(entry.integer() for entry in body["ActivityFailedSignals"].all("ActivityFailedSignal")),
        zones=tuple(map(_zone, body["ActivityRestrictedSpeedZones"].all("ActivityRestrictedSpeedZone"))),
    )


def read_service(file: Path) -> Service:
    root = read_root(file, "Service_Definition")
    return Service(
        name=root["Name"].phrase() or file.stem,
        consist=root["Train_Config"].phrase(),
        path=root["PathID"].phrase(),
        starting_speed_mps=root["TimeTable"]["StartingSpeed"].number(),
        efficiency=root["Efficiency"].number(default=0.75),
    )


def service_file(route: Path, activity: Activity) -> Path | None:
    """The player's `.srv`, in the route's folder."""
    return find_file(route, f"SERVICES/{activity.service}.srv")


def write_activity(file: Path, activity: Activity, service: Service) -> None:
    """The header repeats the path and the starting speed of the player's `service`.

    Of the rest, all is written but fuel, failed signals and zones.
    """
    start_s, minutes = activity.start_time_s, activity.duration_s // 60
    header = [
        block("RouteID", activity.route_id),
        block("Name", activity.name),
        block("Description", activity.description),
        block("Briefing", activity.briefing),
        [block("CompleteActivity", 1), block("Type", 0), block("Mode", 2)],
        block("StartTime", start_s // 3600, start_s // 60 % 60, start_s % 60),
        block("Season", list(Season).index(activity.season)),
        block("Weather", list(Weather).index(activity.weather)),
        block("PathID", service.path),
        block("StartingSpeed", service.starting_speed_mps),
        block("Duration", minutes // 60, minutes % 60),
    ]
    stops = block("Player_Traffic_Definition", start_s, stop_blocks(activity.stops))
    waiting = [block("PlatformData", *entry) for entry in activity.passengers.items()]
    body = block(
        "Tr_Activity_File",
        block("Player_Service_Definition", activity.service, stops, block("UiD", 0)),
        traffic_block(activity.traffic_name, activity.traffic) if activity.traffic else None,
        block("Events", list(map(event_block, activity.events))) if activity.events else None,
        block("ActivityObjects", list(map(_loose_block, activity.loose))) if activity.loose else None,
        block("PlatformNumPassengersWaiting", waiting) if waiting else None,
    )
    write_blocks(file, "a0", block("Tr_Activity", block("Serial", 1), block("Tr_Activity_Header", header), body))


def write_service(file: Path, service: Service) -> None:
    fields = [
        block("Serial", 1),
        block("Name", service.name),
        block("Train_Config", service.consist),
        block("PathID", service.path),
        block("Efficiency", service.efficiency),
        block("TimeTable", block("StartingSpeed", service.starting_speed_mps), block("EndingSpeed", 0)),
    ]
    write_blocks(file, "v0", block("Service_Definition", fields))


def _added_events(file: Path) -> Block | None:
    overlay = with_override(file)
    try:
        return read_root(overlay, "Tr_Activity")["Tr_Activity_File"]["Events"] if overlay != file else None
    except ContentError as error:
        warn_unusable(error, "running the activity without these additions")
        return None


def _loose(entry: Block) -> LooseConsist | None:
    consist = consist_of(entry["Train_Config"]["TrainCfg"], "Loose wagons")
    if not consist.cars or len(entry["Tile"].values) < 4:
        entry.warn("a loose consist lacks its vehicles or its place; leaving it out")
        return None
    forward = entry["Direction"].integer() != 0
    return LooseConsist(entry["ID"].integer(), consist, point_of(entry["Tile"]), forward, entry.line)


def _loose_block(loose: LooseConsist) -> Written:
    return block(
        "ActivityObject",
        block("ObjectType", "WagonsList"),
        block("Train_Config", consist_block(loose.consist, loose.consist.name)),
        block("Direction", loose.extends_forward),
        block("ID", loose.id),
        block("Tile", point_values(loose.point_m)),
    )


def _zone(entry: Block) -> RestrictedZone:
    ends_m = point_of(entry["StartPosition"]), point_of(entry["EndPosition"])
    return RestrictedZone(ends_m, max(entry["Speed"].number(), 0.0), entry.line)


def _seconds(time: Block, default: int) -> int:
    return time.integer(0) * 3600 + time.integer(1) * 60 + time.integer(2) if time.values else default


def _numbered(field: Block, choices: list[_Choice], default: _Choice) -> _Choice:
    number = field.integer(default=choices.index(default))
    if 0 <= number < len(choices):
        return choices[number]
    field.warn(f"{field.name} {number} is not from 0 to {len(choices) - 1}; using {default}")
    return default
