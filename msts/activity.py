"""Activities, `.act`, and services, `.srv`, as far as they start a run: when, in what weather, which train, which path.

    Tr_Activity ( Tr_Activity_Header ( Name Description Briefing StartTime ( h m s ) Season Weather Duration ( h m ) )
                  Tr_Activity_File ( Player_Service_Definition ( service ... ) ) )
    Service_Definition ( Name Train_Config ( consist ) PathID ( path ) Efficiency TimeTable ( StartingSpeed ) )

Services, consists and paths are named without their extensions.
"""

from pathlib import Path
from typing import TypeVar

import msgspec

from common.conditions import Season, Weather
from msts.block_writer import block, write_blocks
from msts.blocks import Block, read_root
from msts.lookup import find_file

_Choice = TypeVar("_Choice")
_DAY_S = 86_400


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


class Service(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    consist: str
    path: str
    starting_speed_mps: float = 0.0
    efficiency: float = 0.75


def read_activity(file: Path) -> Activity:
    root = read_root(file, "Tr_Activity")
    header = root["Tr_Activity_Header"]
    service = " ".join(root["Tr_Activity_File"]["Player_Service_Definition"].values)
    if not service:
        raise root.error("the activity names no service for the player")
    return Activity(
        name=header["Name"].phrase() or file.stem,
        service=service,
        route_id=header["RouteID"].phrase(),
        description=header["Description"].phrase(),
        briefing=header["Briefing"].phrase(),
        start_time_s=_seconds(header["StartTime"], 36_000) % _DAY_S,
        season=_numbered(header["Season"], list(Season), Season.SUMMER),
        weather=_numbered(header["Weather"], list(Weather), Weather.CLEAR),
        duration_s=min(max(_seconds(header["Duration"], 3600), 0), 7 * _DAY_S),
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
    """The header repeats the path and the starting speed of the player's `service`."""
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
    traffic = block("Player_Traffic_Definition", start_s)
    body = block("Tr_Activity_File", block("Player_Service_Definition", activity.service, traffic, block("UiD", 0)))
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


def _seconds(time: Block, default: int) -> int:
    return time.integer(0) * 3600 + time.integer(1) * 60 + time.integer(2) if time.values else default


def _numbered(field: Block, choices: list[_Choice], default: _Choice) -> _Choice:
    number = field.integer(default=choices.index(default))
    if 0 <= number < len(choices):
        return choices[number]
    field.warn(f"{field.name} {number} is not from 0 to {len(choices) - 1}; using {default}")
    return default
