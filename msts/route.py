"""The route file, `.trk`: a route's name, the name of its databases, and settings that hold all over it.

Tr_RouteFile ( RouteID ( id ) Name ( text ) FileName ( base name ) SpeedLimit ( m/s ) Environment ( ... ) ... )
"""

from pathlib import Path

import msgspec

from common.conditions import Season, Weather
from common.errors import ContentError
from common.units import KMH
from msts.block_writer import block, hex32, write_blocks
from msts.blocks import Block, read_root
from msts.lookup import files_in, find_file, with_override
from msts.quantities import LENGTH, SPEED, Measure, evaluate

DEFAULT_SPEED_LIMIT_MPS = 160 * KMH
DEFAULT_WIRE_HEIGHT_M = 6.0

_TEXTS = {
    "route_id": "RouteID",
    "name": "Name",
    "description": "Description",
    "database_name": "FileName",
    "graphic": "Graphic",
    "loading_screen": "LoadingScreen",
    "wide_loading_screen": "ORTSLoadingScreenWide",
    "crossing_sound": "DefaultCrossingSMS",
    "signal_sound": "DefaultSignalSMS",
}
_CONDITIONS = [f"{season.title()}{weather.title()}" for season in Season for weather in Weather]


class Route(msgspec.Struct, frozen=True, kw_only=True):
    route_id: str
    name: str
    database_name: str
    """The base name of the `.tdb` and `.rdb`."""
    description: str = ""
    graphic: str = ""
    loading_screen: str = ""
    wide_loading_screen: str = ""
    crossing_sound: str = ""
    signal_sound: str = ""
    start: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    """The editor's first view as tile x, tile z, x, z. It need not be near any track."""
    speed_limit_mps: float = DEFAULT_SPEED_LIMIT_MPS
    temporary_limit_mps: float = 0.0
    electrified: bool = False
    wire_height_m: float = DEFAULT_WIRE_HEIGHT_M
    wire_modelled: bool = False
    """The scenery has its own wire, so none is to be generated."""
    line_voltage_v: float = 0.0
    metric: bool = False
    forest_clearance_m: float = 0.0
    """How far trees keep from the track; 0 where the route does not say."""
    clears_roads_of_trees: bool = False
    environments: dict[str, str] = {}
    """`.env` names by `SpringClear`, `WinterSnow` and so on."""


def route_file(folder: Path) -> Path | None:
    """The `.trk` of a route's folder. Of several, the one named after the folder."""
    files = files_in(folder, ".", ".trk")
    return min(files, key=lambda file: file.stem.casefold() != folder.name.casefold(), default=None)


def load_route(folder: Path) -> Route:
    """The route in `folder`, from the `OpenRails` copy of its file if there is one."""
    file = route_file(folder)
    if not file:
        raise ContentError(folder, "the folder has no .trk file, so it is not a route")
    return read_route(with_override(file))


def database_file(folder: Path, route: Route, suffix: str = ".tdb") -> Path | None:
    """The route's `.tdb` or `.rdb`: the one that it names, or else the only one in its folder."""
    others = files_in(folder, ".", suffix)
    return find_file(folder, route.database_name + suffix) or (others[0] if len(others) == 1 else None)


def read_route(file: Path) -> Route:
    root = read_root(file, "Tr_RouteFile")
    texts = {field: root[name].phrase() for field, name in _TEXTS.items()}
    texts |= {field: texts[field] or file.stem for field in ("route_id", "name", "database_name")}
    start = next(iter(root.all("RouteStart")), root["RouteStart"])
    limit_mps = _quantity(root["SpeedLimit"], SPEED, 0.0)
    if limit_mps <= 0:
        root["SpeedLimit"].warn("the route has no SpeedLimit above 0; using 160 km/h")
    return Route(
        **texts,
        start=(start.number(0), start.number(1), start.number(2), start.number(3)),
        speed_limit_mps=limit_mps if limit_mps > 0 else DEFAULT_SPEED_LIMIT_MPS,
        temporary_limit_mps=max(_quantity(root["TempRestrictedSpeed"], SPEED, 0.0), 0.0),
        electrified=root["Electrified"].hex() != 0,
        wire_height_m=_quantity(root["OverheadWireHeight"], LENGTH, 0.0) or DEFAULT_WIRE_HEIGHT_M,
        wire_modelled=root["FootplateWireModelled"].boolean(),
        line_voltage_v=root["MaxLineVoltage"].number() * (1000 if "k" in root["MaxLineVoltage"].text().lower() else 1),
        metric="MilepostUnitsKilometers" in root,
        forest_clearance_m=_quantity(root["ORTSUserPreferenceForestClearDistance"], LENGTH, 0.0),
        clears_roads_of_trees=root["ORTSUserPreferenceRemoveForestTreesFromRoads"].boolean(),
        environments={name: root["Environment"][name].phrase() for name in _CONDITIONS if name in root["Environment"]},
    )


def write_route(file: Path, route: Route) -> None:
    fields = [
        *(block(name, getattr(route, field)) for field, name in _TEXTS.items() if getattr(route, field)),
        block("RouteStart", route.start),
        block("SpeedLimit", route.speed_limit_mps),
        block("TempRestrictedSpeed", route.temporary_limit_mps),
        block("Electrified", hex32(route.electrified)),
        block("OverheadWireHeight", route.wire_height_m),
        block("FootplateWireModelled", route.wire_modelled),
        block("MaxLineVoltage", route.line_voltage_v),
        block("MilepostUnitsKilometers" if route.metric else "MilepostUnitsMiles"),
        block("ORTSUserPreferenceForestClearDistance", route.forest_clearance_m),
        block("ORTSUserPreferenceRemoveForestTreesFromRoads", route.clears_roads_of_trees),
        block("Environment", [block(name, environment) for name, environment in route.environments.items()]),
    ]
    write_blocks(file, "r1", block("Tr_RouteFile", fields))


def _quantity(field: Block, measure: Measure, default: float) -> float:
    try:
        return evaluate(field.phrase(), measure) if field.values else default
    except ValueError as error:
        field.warn(f'"{field.phrase()[:40]}" in {field.name} is not understood, as {error}; using the default')
        return default
