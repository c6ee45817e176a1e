"""The track and roads of a tile that have no shape to draw them: dynamic track, and whatever is missing.

Dynamic track comes from the world file. Any other section of the track or road database is drawn unless its object's
shape is, so a route with no track shapes, or no world files at all, still has every rail.
An electrified route gets its overhead wire here too.
"""

import functools
from pathlib import Path

import numpy as np

from common.arrays import F64, I64, Bools
from common.coordinates import Tile, rotation_from_angles, tile_centre
from common.errors import ContentError
from common.sources import remembered
from common.warnings_log import warn, warn_missing, warn_unusable
from demo import standins
from msts import material
from msts.content import Content, find_texture
from msts.texture_variants import SNOW
from msts.track_profile import Polyline, ProfileItem, ProfileLevel, TrackProfile, find_track_profile, read_track_profile
from msts.world_records import World
from simulator.track.sections import Sections, arc
from viewer3d.model import Model
from viewer3d.scenery.land import Land
from viewer3d.scenery.sweep import MOST_VERTICES, affordable, swept_model
from viewer3d.scenery.textures import located

_LONGEST_ARC_M = 10_000.0
_LANE = Polyline(
    positions=np.array([(-2.2, -0.25), (-1.7, 0.1), (1.7, 0.1), (2.2, -0.25)], np.float32),
    normals=np.array([(0, 1, 0)] * 4, np.float32),
    uvs=np.array([(0.02, 0), (0.1, 0), (0.9, 0), (0.98, 0)], np.float32),
    uv_per_m=(0.0, 0.125),
)
_ROAD = TrackProfile(
    (ProfileLevel(2000.0, (ProfileItem(material.Material(Path(standins.ROAD_TEXTURE).name), (_LANE,)),)),)
)
_BORE_M = np.array(
    [
        (-2.45, -0.1),
        (2.45, -0.1),
        (2.45, 4.2),
        (2.0, 5.5),
        (0.9, 6.3),
        (-0.9, 6.3),
        (-2.0, 5.5),
        (-2.45, 4.2),
        (-2.45, -0.1),
    ],
    np.float32,
)
_LINING = Polyline(
    positions=_BORE_M,
    normals=np.array([(0, 1, 0)] * len(_BORE_M), np.float32),
    uvs=np.array([(0.4 * index, 0) for index in range(len(_BORE_M))], np.float32),
    uv_per_m=(0.0, 0.2),
)
_DARK = material.Material(Path(standins.DETAIL_TEXTURE).name, lighting=material.Lighting.DARK_SHADE)
_TUNNEL = TrackProfile((ProfileLevel(2000.0, (ProfileItem(_DARK, (_LINING,)),)),))
"""Seen from inside only. Without it a driver would look up through the hill."""
_WIRE_M = np.array([(0, 0), (-0.016, 0.028), (0.016, 0.028), (0, 0)], np.float32)
_WIRE_NORMALS = np.array([(0, -1, 0)] * len(_WIRE_M), np.float32)
_CARRIER_M = 1.0
_HIGHEST_WIRE_M = 15.0
"""Builders hide the wire by giving it an absurd height."""


def undrawn(sections: Sections, tile: Tile, drawn_uids: I64) -> I64:
    """The sections that belong to a tile's world file, but to none of the objects that are drawn."""
    here = (sections.world_object[:, :2] == tile).all(axis=1)
    return np.flatnonzero(here & ~np.isin(sections.world_object[:, 2], drawn_uids))


def track_models(land: Land, world: World, drawn_uids: I64) -> list[Model]:
    content, tile = land.setting.content, world.tile
    profile, file, folders = _profile_of(content, land.setting.edition)
    dynamic, rails, roads = _dynamic_sections(world), land.rails.sections, land.roads.sections
    bare, stand_ins = undrawn(rails, tile, drawn_uids), [content.demo / "GLOBAL" / "TEXTURES"]
    sweeps = (
        (dynamic, np.arange(len(dynamic.length_m)), profile, folders),
        (rails, bare, profile, folders),
        (rails, bare[rails.tunnel[bare] & bool(land.terrain(tile))], _TUNNEL, stand_ins),
        (rails, _wired(land, world), _wire(land.setting.route.wire_height_m), stand_ins),
        (roads, undrawn(roads, tile, drawn_uids), _ROAD, stand_ins),
    )
    variants, models = land.setting.variants(SNOW), []
    for sections, chosen, cross_section, where in sweeps:
        if len(kept := affordable(sections, chosen, cross_section)) < len(chosen):
            message = f"the track of tile {tile[0]}, {tile[1]} needs over {MOST_VERTICES:,} vertices; leaving some out"
            warn(land.worlds.get(tile, content.route), message)
        model = swept_model(sections, kept, cross_section, tile_centre(tile))
        models.append(located(model, content.demo, where, variants, file))
    return models


def _wired(land: Land, world: World) -> I64:
    route = land.setting.route
    if not route.electrified or route.wire_modelled or route.wire_height_m > _HIGHEST_WIRE_M:
        return np.empty(0, np.int64)
    return undrawn(land.rails.sections, world.tile, world.unwired_uids())


@functools.cache
def _wire(height_m: float) -> TrackProfile:
    """The contact wire, and the one that carries it."""
    lines = tuple(
        Polyline(
            _WIRE_M + np.array([0, height_m + up_m], np.float32), _WIRE_NORMALS, np.zeros_like(_WIRE_M), (0.0, 0.0)
        )
        for up_m in (0.0, _CARRIER_M)
    )
    return TrackProfile((ProfileLevel(2000.0, (ProfileItem(_DARK, lines),)),))


def bare_ends(land: Land, tile: Tile, drawn_uids: I64) -> tuple[F64, F64]:
    """Positions and rotations for buffer stops, at the ends of track whose own shapes are missing."""
    rails, ends = land.rails.sections, land.rails.ends
    chosen = undrawn(rails, tile, drawn_uids)
    gap_m = np.linalg.norm(ends.position_m[:, None] - rails.start_m[chosen], axis=2)
    last = np.append(rails.node[1:] != rails.node[:-1], True)[chosen]
    bare: Bools = ((gap_m < 0.05) | last & (np.abs(gap_m - rails.length_m[chosen]) < 0.2)).any(axis=1)
    return ends.position_m[bare], rotation_from_angles(np.outer(ends.heading_r[bare], (0, 1, 0)))


@remembered
def _profile_of(content: Content, _edition: int) -> tuple[TrackProfile, Path, list[Path]]:
    """The route's own, if it can be drawn in full."""
    instead, folders = "drawing the standard track", content.texture_folders()
    if file := find_track_profile(content.route):
        try:
            profile = read_track_profile(file)
        except ContentError as error:
            warn_unusable(error, instead)
        else:
            names = {item.material.texture for level in profile.levels for item in level.items}
            missing = sorted(name for name in names if name and not find_texture(name, folders))
            if not missing:
                return profile, file, folders
            for name in missing:
                warn_missing(name, instead, used_by=file)
    file = content.demo / standins.TRACK_PROFILE
    return read_track_profile(file), file, [content.demo / "GLOBAL" / "TEXTURES"]


def _dynamic_sections(world: World) -> Sections:
    starts, rotations, arcs, rows = [], [], [], []
    for row, track in world.dynamic_tracks.items():
        start_m, rotation = world.objects["position_m"][row], world.objects["rotation"][row].astype(np.float64)
        for piece in (each for each in track.arcs if 0 < each.length_m < _LONGEST_ARC_M):
            starts.append(start_m)
            rotations.append(rotation)
            arcs.append((piece.length_m, piece.curvature_pm))
            rows.append(row)
            right_m, ahead_m, sine, cosine = arc(piece.curvature_pm, piece.length_m)
            start_m = start_m + rotation @ (right_m, 0, ahead_m)
            rotation = rotation @ ((cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine))
    length_m, curvature_pm = np.reshape(arcs, (-1, 2)).T
    owner = np.array(rows, np.int32)
    return Sections(
        start_m=np.reshape(starts, (-1, 3)),
        rotation=np.reshape(rotations, (-1, 3, 3)),
        length_m=length_m,
        curvature_pm=curvature_pm,
        node=owner,
        offset_m=np.zeros(len(owner)),
        world_object=np.column_stack([np.tile(world.tile, (len(owner), 1)), world.objects["uid"][owner]]),
        tunnel=np.zeros(len(owner), bool),
    )
