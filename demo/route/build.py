"""Writes one route's folder from its plan. The same sources give the same bytes."""

from pathlib import Path

from demo.folder import save_texture
from demo.poster import poster
from demo.route.country import plant
from demo.route.ground import GroundPainter
from demo.route.land import shape_land
from demo.route.plan import Plan
from demo.route.scenery import furnish
from demo.route.survey import survey
from demo.route.terrain_files import write_land
from demo.route.timetable_files import PICTURE_FILE, write_timetable
from demo.route.track_files import write_track
from demo.route.world_files import write_scenery


def write_route(root: Path, plan: Plan) -> None:
    """It needs nothing else in `root` to have been written."""
    route = root / "ROUTES" / plan.folder
    line = survey(plan)
    write_track(root, route / f"{plan.folder}.tdb", line)
    write_timetable(route, plan, line)
    land = shape_land(plan, line)
    country = plant(land, line)
    scenery = furnish(plan, line, land, country)
    write_scenery(route, line, country, scenery)
    write_land(route, land, GroundPainter(land, country, scenery))
    save_texture(route / PICTURE_FILE, poster())
