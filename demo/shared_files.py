"""Writes `GLOBAL`: the textures, track profile and buffer stop that the demo shares with every other route."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from demo import standins
from demo.art import signs, surfaces, trees
from demo.folder import prepared, save_model, save_texture
from demo.models.mesh import Span
from demo.route.country import BUSH, PARSLEY, WILLOWHERB
from demo.route.structures import RAIL_TOP_M, buffer_stop
from msts.material import Lighting, Material
from msts.track_profile import Polyline, ProfileItem, ProfileLevel, TrackProfile, write_track_profile

_TEXTURES = "GLOBAL/TEXTURES"
_BALLAST, _RAIL = "footplate_ballast.ace", "footplate_rail.ace"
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
    f"{_TEXTURES}/{_BALLAST}": surfaces.ballast,
    f"{_TEXTURES}/{_RAIL}": surfaces.rail,
}

_BED_TOP_M, _BED_FOOT_M, _BED_HALF_TOP_M = 0.2, -0.35, 1.7
_RAILS_X = ((-0.7875, -0.7175), (0.7175, 0.7875))


def write_shared_files(root: Path) -> None:
    for name, painted in _PAINTERS.items():
        save_texture(root / name, painted())
    save_model(root / standins.BUFFER_STOP_SHAPE, root / _TEXTURES, buffer_stop())
    write_track_profile(prepared(root / standins.TRACK_PROFILE), _track_profile())


def _track_profile() -> TrackProfile:
    half_m = surfaces.BED_WIDTH_M / 2
    outline = [
        (-half_m, _BED_FOOT_M),
        (-_BED_HALF_TOP_M, _BED_TOP_M),
        (_BED_HALF_TOP_M, _BED_TOP_M),
        (half_m, _BED_FOOT_M),
    ]
    bed = _line(
        outline, [0.5 + 0.495 * x / half_m for x, _ in outline], [-0.3, -0.05, 0.05, 0.3], 1 / surfaces.BED_LENGTH_M
    )
    tops = tuple(_line([(left, RAIL_TOP_M), (right, RAIL_TOP_M)], [0.2, 0.3], [0, 0]) for left, right in _RAILS_X)
    sides = tuple(
        side
        for left, right in _RAILS_X
        for side in (
            _line([(left, _BED_TOP_M), (left, RAIL_TOP_M)], [0.95, 0.55], [-0.9, -0.9]),
            _line([(right, RAIL_TOP_M), (right, _BED_TOP_M)], [0.55, 0.95], [0.9, 0.9]),
        )
    )
    levels = (
        (300, Material(_RAIL), sides),
        (700, Material(_RAIL, lighting=Lighting.SHINY), tops),
        (2000, Material(_BALLAST), (bed,)),
    )
    return TrackProfile(
        tuple(ProfileLevel(reach_m, (ProfileItem(material, lines),)) for reach_m, material, lines in levels)
    )


def _line(points: Sequence[Span], us: Sequence[float], leans: Sequence[float], v_per_m: float = 0.0) -> Polyline:
    """`leans` are the X of the normals, which otherwise point up."""
    zeros = np.zeros(len(points))
    normals = np.column_stack([leans, np.sqrt(1 - np.square(leans)), zeros])
    uvs = np.column_stack([us, zeros])
    return Polyline(np.array(points, np.float32), normals.astype(np.float32), uvs.astype(np.float32), (0.0, v_per_m))
