"""Writes one route's folder from its plan. The same sources give the same bytes."""

from pathlib import Path

import msts.route
from common.units import MPH
from demo.folder import prepared, save_texture
from demo.poster import poster
from demo.route.country import plant
from demo.route.distant_hills import write_distant_hills
from demo.route.ground import GroundPainter
from demo.route.land import shape_land
from demo.route.laying import lay_out
from demo.route.plain import furnish_plain, write_plain
from demo.route.plan import Plan
from demo.route.roads import build_roads
from demo.route.scenery import furnish
from demo.route.signal_files import write_signal_files
from demo.route.sound_files import write_sound_places
from demo.route.structures import WIRE_HEIGHT_M
from demo.route.survey import Survey
from demo.route.terrain_files import write_land
from demo.route.timetable_files import Timetabler
from demo.route.track_files import write_track
from demo.route.world_files import write_scenery

_PICTURE_FILE = "poster.ace"


def write_route(root: Path, plan: Plan) -> None:
    """It needs nothing else in `root` to have been written."""
    route, survey = _begin(root, plan, is_wired=True)
    land = shape_land(plan, survey)
    roads = build_roads(plan, survey, land)
    numbering = write_track(route / f"{plan.folder}.tdb", survey, roads, own_signals=plan.has_own_signals)
    country = plant(land, survey, roads)
    scenery = furnish(plan, survey, land, roads, country)
    write_scenery(route, survey, numbering, scenery, *country.plantings, *country.lone_trees)
    write_sound_places(route, plan, survey, land, country)
    write_land(route, land, GroundPainter(land, country, scenery), survey.centre_line(20))
    write_distant_hills(route, survey, land, plan.valley_side_m)


def write_route_on_a_plain(root: Path, plan: Plan) -> None:
    """For a level line of any length. It has no wires, roads, water, hills or lineside sounds."""
    route, survey = _begin(root, plan, is_wired=False)
    numbering = write_track(route / f"{plan.folder}.tdb", survey, (), own_signals=plan.has_own_signals)
    write_scenery(route, survey, numbering, furnish_plain(plan, survey))
    write_plain(route, plan, survey)


def _begin(root: Path, plan: Plan, *, is_wired: bool) -> tuple[Path, Survey]:
    """Lays the line, and writes all that does not depend on the land."""
    route, survey = root / "ROUTES" / plan.folder, lay_out(plan)
    msts.route.write_route(prepared(route / f"{plan.folder}.trk"), _route(plan, survey, is_wired))
    save_texture(route / _PICTURE_FILE, poster(plan))
    Timetabler(route, plan, survey).write()
    if plan.has_own_signals:
        write_signal_files(route)
    return route, survey


def _route(plan: Plan, survey: Survey, is_wired: bool) -> msts.route.Route:
    return msts.route.Route(
        route_id=plan.folder,
        name=plan.name,
        database_name=plan.folder,
        description=plan.description,
        graphic=_PICTURE_FILE,
        loading_screen=_PICTURE_FILE,
        start=(*plan.first_tile, 0, 0),
        speed_limit_mps=max(post.mph for post in survey.posts) * MPH,
        temporary_limit_mps=20 * MPH,
        electrified=is_wired,
        wire_height_m=WIRE_HEIGHT_M,
        line_voltage_v=25_000,
        clears_roads_of_trees=True,
        wire_modelled=True,
    )
