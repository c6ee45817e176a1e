"""The jobs that the loader gives to worker processes. Each is a plain function from names to arrays."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.cache import cached
from common.coordinates import Tile
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts import texture_variants
from msts.shape import read_shape
from msts.shape_descriptor import descriptor_of
from viewer3d.model import Model
from viewer3d.scenery.forests import forest_model, made_up_woods, route_forests
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.ground_cover import ground_models
from viewer3d.scenery.land import Setting, heed_edition, land_of
from viewer3d.scenery.objects import Objects, ShapeUse, tile_objects
from viewer3d.scenery.shape_model import shape_model
from viewer3d.scenery.textures import located
from viewer3d.scenery.track import track_models
from viewer3d.scenery.transfers import transfers_model
from viewer3d.signals.fitting import fit_out
from viewer3d.signals.workings import Workings

_BLADES_SEEN_M = 350.0


class TileGround(NamedTuple):
    ground: Ground
    models: list[Model]


class TileScenery(NamedTuple):
    objects: Objects
    models: list[Model]
    """Track, trees, transfers, plain signals and the figures on signs."""
    workings: Workings
    lamps: list[Model]


@cached
def load_ground(setting: Setting, tile: Tile) -> TileGround:
    land = land_of(setting)
    return TileGround(land.ground(tile), ground_models(land, tile))


@cached
def load_scenery(setting: Setting, tile: Tile, broken_shapes: frozenset[str]) -> TileScenery:
    land, content = land_of(setting), setting.content
    world, file = land.world(tile, "showing only the tile's terrain and track"), land.worlds.get(tile, "")
    objects, workings, lamps, generated = fit_out(land, world, tile_objects(land, world, broken_shapes))
    stands = route_forests(land, world) + ([] if land.terrain(tile) else made_up_woods(land, tile))
    dressing = (
        (forest_model(land, tile, stands), texture_variants.ALL_SEASONS),
        (transfers_model(land, world), texture_variants.SNOW),
        *((model, 0) for model in generated),
    )
    folders = content.texture_folders()
    models = [located(model, content.demo, folders, setting.variants(bits), file) for model, bits in dressing]
    lamps = [located(model, content.demo, folders, (), file) for model in lamps]
    return TileScenery(objects, models + track_models(land, world, objects.drawn_uids), workings, lamps)


def load_shapes(setting: Setting, uses: list[ShapeUse]) -> list[Model | None]:
    """None for a broken one."""
    heed_edition(setting.edition)
    return [_load_shape(setting, use) for use in uses]


def _load_shape(setting: Setting, use: ShapeUse) -> Model | None:
    file = Path(use.file)
    descriptor = descriptor_of(file)
    try:
        model = scenery_model(use, descriptor.night_sub_object)
    except ContentError as error:
        warn_unusable(error, "drawing it from the track database" if use.is_track else "left out")
        return None
    variants = setting.variants(descriptor.texture_variants | texture_variants.TRACK_SNOW * use.is_track)
    return located(model, setting.content.demo, setting.content.texture_folders(file), variants, file)


@cached
def scenery_model(use: ShapeUse, has_night_parts: bool) -> Model:
    """An arm must be read from afar, so only the moving parts of track become rigid."""
    return shape_model(
        read_shape(Path(use.file)),
        is_track=use.is_track,
        hide_night_parts=has_night_parts,
        hidden=use.hidden,
        node_of=use.node_of,
        rigid_from_m=_BLADES_SEEN_M if use.is_track else np.inf,
    )
