"""Checks of what is seen: world files and terrain, the shapes that they name, and the textures that those name."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from common.conditions import Season, Weather
from common.warnings_log import warn_missing
from msts.content import Content, find_texture
from msts.lookup import bare_name
from msts.road_cars import read_road_cars
from msts.shape import read_shape
from msts.shape_descriptor import descriptor_of
from msts.terrain import read_terrain
from msts.texture import read_texture
from msts.texture_variants import variant_folders
from msts.track_profile import read_track_profile
from msts.world import read_world
from msts.world_records import Kind
from run.checking.jobs import Job

_EVERY_COPY = -1
_COPIES = sorted(
    {
        name
        for season in Season
        for weather in Weather
        for name in variant_folders(_EVERY_COPY, season, weather, night=True)
    }
)
_INSTEAD = {Kind.TRACK: "drawing it from the track database", Kind.SIGNAL: "drawing a plain signal"}


def check_world(file: Path, content: Content) -> Iterator[Job]:
    world = read_world(file)
    objects, shown = world.objects, world.shows_shape()
    uses = list(zip(objects["name"][shown].tolist(), world.has_global_shape()[shown].tolist(), strict=True))
    first = dict(zip(reversed(uses), objects[shown][::-1], strict=True))
    for (name, is_global), count in Counter(uses).items():
        if shape := content.shape(world.names[name], is_global=is_global):
            yield scenery_shape(shape, content)
        else:
            placed = first[name, is_global]
            instead, line = _INSTEAD.get(Kind(placed["kind"]), "left out"), int(placed["line"])
            warn_missing(bare_name(world.names[name]), instead, used_by=file, line=line, count=count)
    names = [
        *(forest.texture for forest in world.forests.values()),
        *(world.names[objects["name"][row]] for row in world.transfers),
    ]
    yield from textures(names, content.texture_folders(), file)
    figures = (sign.digit_texture for sign in world.speed_signs.values())
    yield from textures(figures, content.texture_folders(), file, "leaving out the figures")


def check_terrain(file: Path, content: Content) -> Iterator[Job]:
    terrain = read_terrain(file)
    used = [terrain.shaders[index] for index in sorted(set(terrain.patch_shaders.ravel().tolist()))]
    return textures((name for each in used for name in (each.ground, each.detail)), [content.route / "TERRTEX"], file)


def check_track_profile(file: Path, content: Content) -> Iterator[Job]:
    names = (item.material.texture for level in read_track_profile(file).levels for item in level.items)
    return textures(names, content.texture_folders(), file, "drawing the standard track")


def check_road_cars(file: Path, content: Content) -> Iterator[Job]:
    for name in dict.fromkeys(car.shape for cars in read_road_cars(file).values() for car in cars):
        if shape := content.shape(name, is_global=False):
            yield scenery_shape(shape, content)
        else:
            warn_missing(name, "using one of the demo's cars", used_by=file)


def scenery_shape(file: Path, content: Content) -> Job:
    return Job(check_shape, file, tuple(content.texture_folders(file)))


def check_shape(file: Path, *folders: Path) -> Iterator[Job]:
    descriptor_of(file)
    levels = (level for control in read_shape(file).lod_controls for level in control)
    return textures((each.material.texture for level in levels for each in level.primitives), list(folders), file)


def textures(
    names: Iterable[str | None], folders: list[Path], used_by: Path, instead: str = "using a stand-in texture"
) -> Iterator[Job]:
    for name in filter(None, dict.fromkeys(names)):
        if file := find_texture(name, folders):
            yield Job(check_texture, file)
        else:
            warn_missing(name, instead, used_by=used_by)


def check_texture(file: Path) -> Iterator[Job]:
    """And its copies for night and the seasons."""
    copies = (find_texture(f"{folder}/{file.name}", [file.parent]) for folder in _COPIES)
    yield from (Job(check_texture, copy) for copy in copies if copy)
    read_texture(file)
