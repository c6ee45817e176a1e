"""Writes the whole demo into an empty folder. The same sources give the same bytes."""

from collections.abc import Callable
from pathlib import Path

from demo.description import PLAN
from demo.folder import save_texture
from demo.poster import poster
from demo.route.country import plant
from demo.route.ground import GroundPainter
from demo.route.land import shape_land
from demo.route.scenery import furnish
from demo.route.survey import survey
from demo.route.terrain_files import write_land
from demo.route.timetable_files import PICTURE_FILE, write_timetable
from demo.route.track_files import write_track
from demo.route.world_files import write_scenery
from demo.shared_files import write_shared_files
from demo.standins import DETAIL_TEXTURE
from demo.stock.roster import write_trains


def build(root: Path, progress: Callable[[float, str], None]) -> None:
    route = root / "ROUTES" / PLAN.folder
    progress(0.0, "Painting trees and track")
    write_shared_files(root)
    progress(0.1, "Building the trains")
    write_trains(root)
    progress(0.25, "Laying the line")
    line = survey(PLAN)
    write_track(root, route / f"{PLAN.folder}.tdb", line)
    write_timetable(route, PLAN, line)
    land = shape_land(PLAN, line)
    progress(0.35, "Planting woods and building villages")
    country = plant(land, line)
    scenery = furnish(PLAN, line, land, country)
    write_scenery(route, line, country, scenery)
    progress(0.6, "Painting the land")
    write_land(route, land, GroundPainter(land, country, scenery), root / DETAIL_TEXTURE)
    save_texture(route / PICTURE_FILE, poster())
    progress(1.0, "The demo is ready")
