"""The check of a route's own file, from which those of everything in its folder follow."""

from collections.abc import Iterator
from pathlib import Path

from msts.content import Content
from msts.lookup import files_in
from msts.road_cars import FILE_NAME
from msts.route import route_file
from msts.tile_names import terrain_files
from msts.track_profile import find_track_profile
from msts.world import world_files
from run.checking import scenery, sounds, stock, track
from run.checking.jobs import Job


def check_route(folder: Path, content: Content) -> Iterator[Job]:
    """The track goes first, as the longest job."""
    singles = {
        track.check_track: route_file(folder),
        scenery.check_track_profile: find_track_profile(folder),
        scenery.check_road_cars: content.in_route(FILE_NAME),
        sounds.check_track_sounds: content.in_route("ttype.dat"),
    }
    lists = {
        scenery.check_world: world_files(folder).values(),
        scenery.check_terrain: [*terrain_files(folder).values(), *terrain_files(folder, "LO_TILES").values()],
        sounds.check_tile_sounds: files_in(folder, "WORLD", ".ws"),
        stock.check_consist: files_in(folder, "Consists", ".con"),
    }
    yield from (Job(check, file, (content,)) for check, file in singles.items() if file)
    yield from (Job(check, file, (content,)) for check, files in lists.items() for file in files)
