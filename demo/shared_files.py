"""Writes `GLOBAL`: the textures, track, buffer stop and cars that the demo's routes share with every other."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from common.conditions import Season
from demo import standins
from demo.art import lights, signs, surfaces, trees
from demo.folder import prepared, save_model, save_texture
from demo.models.points_lever import points_lever
from demo.route.buildings import masonry
from demo.route.country import BIRCH, BUSH, OAK, PARSLEY, PINE, SPRUCE, WILLOWHERB, Species
from demo.route.small_things import ROAD_VEHICLES
from demo.route.structures import buffer_stop
from demo.route.track_files import write_global_track
from demo.route.trackwork import BALLAST_TEXTURE, LINING_TEXTURE, RAIL_TEXTURE, track_profile, write_track_shapes
from msts.track_profile import write_track_profile

_TEXTURES = "GLOBAL/TEXTURES"
_FIELDS = ((surfaces.PASTURE, 0.0), (surfaces.MEADOW, 0.02), (surfaces.BARLEY, 0.05), (surfaces.CROP, 0.06))

_PAINTERS: dict[str, Callable[[], Image.Image]] = {
    standins.GROUND_TEXTURE: surfaces.grass,
    **{name: partial(surfaces.field, *field) for name, field in zip(standins.FIELD_TEXTURES, _FIELDS, strict=True)},
    standins.DETAIL_TEXTURE: surfaces.detail,
    **dict(zip(standins.TREE_TEXTURES, (trees.oak, trees.spruce, trees.birch, trees.pine), strict=True)),
    BUSH.texture: trees.bush,
    PARSLEY.texture: partial(trees.weeds, (226, 226, 196)),
    WILLOWHERB.texture: partial(trees.weeds, (196, 104, 170)),
    standins.PLAIN_TEXTURE: surfaces.plain,
    standins.SIGNS_TEXTURE: signs.signs,
    standins.ROAD_TEXTURE: surfaces.road,
    standins.WATER_TEXTURE: surfaces.water,
    f"{_TEXTURES}/{BALLAST_TEXTURE}": surfaces.ballast,
    f"{_TEXTURES}/{RAIL_TEXTURE}": surfaces.rail,
    f"{_TEXTURES}/{LINING_TEXTURE}": partial(masonry, (150, 122, 106)),
    f"{_TEXTURES}/{lights.PANES_TEXTURE}": lights.panes,
    f"{_TEXTURES}/{lights.POOL_TEXTURE}": lights.pool,
}
_BROADLEAVES: dict[Species, Callable[[Season], Image.Image]] = {OAK: trees.oak, BIRCH: trees.birch, BUSH: trees.bush}
_WEEDS = (PARSLEY, WILLOWHERB)
_SNOWY = ("Winter", "WinterSnow", "AutumnSnow", "SpringSnow")


def write_shared_files(root: Path) -> None:
    _write_seasons(root / _TEXTURES)
    for name, painted in _PAINTERS.items():
        save_texture(root / name, painted())
    save_model(root / standins.BUFFER_STOP_SHAPE, root / _TEXTURES, buffer_stop().model)
    save_model(root / standins.POINTS_LEVER_SHAPE, root / _TEXTURES, points_lever())
    for shape, (maker, _) in zip(standins.ROAD_CARS, ROAD_VEHICLES.values(), strict=True):
        save_model(root / shape, root / _TEXTURES, maker().model)
    write_track_profile(prepared(root / standins.TRACK_PROFILE), track_profile())
    write_global_track(root)
    write_track_shapes(root / "GLOBAL" / "SHAPES")


def _write_seasons(textures: Path) -> None:
    dry_weeds = trees.weeds((170, 140, 96), (160, 142, 84))
    autumn = {species: tree(Season.AUTUMN) for species, tree in _BROADLEAVES.items()} | dict.fromkeys(_WEEDS, dry_weeds)
    for species, image in autumn.items():
        save_texture(textures / "Autumn" / Path(species.texture).name, image)
    winter = {species: tree(Season.WINTER) for species, tree in _BROADLEAVES.items()}
    for species, image in (autumn | winter | {SPRUCE: trees.spruce(), PINE: trees.pine()}).items():
        snowy = trees.snowed_on(image)
        for folder in _SNOWY:
            save_texture(textures / folder / Path(species.texture).name, snowy)
    save_texture(textures / "Snow" / BALLAST_TEXTURE, surfaces.under_snow(surfaces.ballast()))
