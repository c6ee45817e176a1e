"""The track's cross-section, and the shapes that are made by sweeping it: points with moving blades, and tunnel."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from common.arrays import F64
from demo.art import surfaces
from demo.folder import prepared
from demo.models.mesh import Span
from demo.models.model import turn_keys
from demo.route.structures import BORE_HALF_M, BORE_SPRINGING_M, RAIL_TOP_M
from demo.route.survey import BORE_M, POINTS_ARC_M, POINTS_LENGTH_M, POINTS_RADIUS_M, TRACK_SPACING_M
from demo.route.track_files import BORE_ID, SHAPES
from demo.route.works import with_triangles
from msts.material import Lighting, Material
from msts.shape_records import Animation, Level, Motion, Shape
from msts.shape_writer import write_shape
from msts.track_geometry import arc_points
from msts.track_profile import Polyline, ProfileItem, ProfileLevel, TrackProfile

BALLAST_TEXTURE, RAIL_TEXTURE, LINING_TEXTURE = "footplate_ballast.ace", "footplate_rail.ace", "footplate_lining.ace"

_BALLAST, _RAIL_SIDE = Material(BALLAST_TEXTURE), Material(RAIL_TEXTURE)
_RAIL_TOP = Material(RAIL_TEXTURE, lighting=Lighting.SHINY)
_BED_TOP_M, _BED_FOOT_M, _BED_HALF_TOP_M = 0.2, -0.35, 1.7
_RAIL_X, _RAIL_HALF_M = 0.7525, 0.035
_BLADE_M = (3.0, 13.0)
"""From the points' toe to the tip of a blade, and to its heel."""
_THROW_M = 0.17

_Sweep = tuple[Material, F64, int]
"""Rows for `with_triangles`, and their matrix."""


def track_profile() -> TrackProfile:
    sides = tuple(side for x in (-_RAIL_X, _RAIL_X) for side in _rail_sides(x))
    levels = (
        (300, _RAIL_SIDE, sides),
        (700, _RAIL_TOP, (_rail_top(-_RAIL_X), _rail_top(_RAIL_X))),
        (2000, _BALLAST, (_bed(),)),
    )
    return TrackProfile(
        tuple(ProfileLevel(reach_m, (ProfileItem(material, lines),)) for reach_m, material, lines in levels)
    )


def write_track_shapes(folder: Path) -> None:
    for number, shape in SHAPES.items():
        hand = shape.paths[1].section_ids[0] - shape.paths[0].section_ids[0]
        write_shape(prepared(folder / shape.file_name), _tunnel() if number == BORE_ID else _points(hand))


def _points(hand: int) -> Shape:
    """Frame 0 is set for the straight road. Each road's inner rail begins as a blade, which is shut or stands open."""
    sweeps: list[_Sweep] = []
    matrices, motions = np.tile(np.eye(3, 4, dtype=np.float32), (3, 1, 1)), []
    roads = ((0.0, POINTS_LENGTH_M, hand), (hand / POINTS_RADIUS_M, POINTS_ARC_M, -hand))
    for blade, (curvature_pm, length_m, inward) in enumerate(roads, 1):
        bed = _swept(_bed(), curvature_pm, (0, length_m))
        bed[:, 1] -= 0.02 * (blade - 1)  # So that the two beds do not fight.
        sweeps.append((_BALLAST, bed, 0))
        sweeps += _rail(-inward * _RAIL_X, curvature_pm, (0, length_m))
        sweeps += _rail(inward * _RAIL_X, curvature_pm, (_BLADE_M[1], length_m))
        heel = arc_points(np.array(_BLADE_M[1]), np.array(curvature_pm)) + np.array([inward * _RAIL_X, 0, 0])
        matrices[blade, :, 3] = heel
        for material, rows, _ in _rail(inward * _RAIL_X, curvature_pm, _BLADE_M):
            rows[:, :3] -= heel
            sweeps.append((material, rows, blade))
        open_r = inward * _THROW_M / (_BLADE_M[1] - _BLADE_M[0])
        motions.append(Motion(blade, turn_keys((0, 1), np.roll([open_r, 0], blade), (0, 1, 0))))
    levels = _level(300, sweeps, (-1, 0, 0)), _level(2000, [s for s in sweeps if s[0] != _RAIL_SIDE], (-1, 0, 0))
    return Shape(POINTS_ARC_M, ("MAIN", "BLADE1", "BLADE2"), matrices, (levels,), Animation(1, 30, tuple(motions)))


def _tunnel() -> Shape:
    """Dark, even where nothing casts shadows."""
    angles = np.linspace(0, np.pi, 11)
    roof = np.column_stack([np.cos(angles), np.sin(angles)]) * BORE_HALF_M + (0, BORE_SPRINGING_M)
    outline = np.array([(-BORE_HALF_M, -0.05), (BORE_HALF_M, -0.05), *roof, (-BORE_HALF_M, -0.05)])
    lining = _line(
        [(x + TRACK_SPACING_M / 2, y) for x, y in outline], np.linspace(0, 5, len(outline)), [0] * len(outline), 0.25
    )
    sweeps = [(Material(LINING_TEXTURE), _swept(lining, 0, (0, BORE_M), 1), 0)]
    for x in (0, TRACK_SPACING_M):
        sweeps.append((_BALLAST, _swept(_bed(), 0, (0, BORE_M), 1) + x * np.eye(8)[0], 0))
        sweeps += [each for side in (-1, 1) for each in _rail(x + side * _RAIL_X, 0, (0, BORE_M))]
    dark = [(replace(material, lighting=Lighting.DARK_SHADE), rows, 0) for material, rows, _ in sweeps]
    return Shape(BORE_M, ("MAIN",), np.eye(3, 4, dtype=np.float32)[None], ((_level(1500, dark, (-1,)),),))


def _level(distance_m: float, sweeps: Sequence[_Sweep], parents: tuple[int, ...]) -> Level:
    positions, normals, uvs = np.split(np.zeros((0, 8), np.float32), (3, 6), axis=1)
    level = Level(distance_m, positions, normals, uvs, (), parents)
    for material, matrix in dict.fromkeys((material, matrix) for material, _, matrix in sweeps):
        alike = [rows for each, rows, part in sweeps if (each, part) == (material, matrix)]
        level = with_triangles(level, np.concatenate(alike), material, matrix)
    return level


def _rail(x: float, curvature_pm: float, along_m: Span) -> Iterator[_Sweep]:
    for material, line in ((_RAIL_TOP, _rail_top(x)), *((_RAIL_SIDE, side) for side in _rail_sides(x))):
        yield material, _swept(line, curvature_pm, along_m, 8 if curvature_pm else 1), 0


def _swept(line: Polyline, curvature_pm: float, along_m: Span, steps: int = 8) -> F64:
    at_m = np.linspace(*along_m, steps + 1)
    right = np.column_stack([np.cos(at_m * curvature_pm), 0 * at_m, -np.sin(at_m * curvature_pm)])[:, None]
    middle = arc_points(at_m, np.full_like(at_m, curvature_pm))[:, None]
    positions = middle + right * line.positions[:, :1] + np.outer(line.positions[:, 1], (0, 1, 0))
    normals = right * line.normals[:, :1] + np.outer(line.normals[:, 1], (0, 1, 0))
    grid = np.concatenate([positions, normals, line.uvs + np.outer(at_m, line.uv_per_m)[:, None]], axis=2)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 8)


def _bed() -> Polyline:
    half_m = surfaces.BED_WIDTH_M / 2
    outline = [
        (-half_m, _BED_FOOT_M),
        (-_BED_HALF_TOP_M, _BED_TOP_M),
        (_BED_HALF_TOP_M, _BED_TOP_M),
        (half_m, _BED_FOOT_M),
    ]
    us = [0.5 + 0.495 * x / half_m for x, _ in outline]
    return _line(outline, us, [-0.3, -0.05, 0.05, 0.3], 1 / surfaces.BED_LENGTH_M)


def _rail_top(x: float) -> Polyline:
    return _line([(x - _RAIL_HALF_M, RAIL_TOP_M), (x + _RAIL_HALF_M, RAIL_TOP_M)], [0.2, 0.3], [0, 0])


def _rail_sides(x: float) -> tuple[Polyline, Polyline]:
    left, right = x - _RAIL_HALF_M, x + _RAIL_HALF_M
    return (
        _line([(left, _BED_TOP_M), (left, RAIL_TOP_M)], [0.95, 0.55], [-0.9, -0.9]),
        _line([(right, RAIL_TOP_M), (right, _BED_TOP_M)], [0.55, 0.95], [0.9, 0.9]),
    )


def _line(points: Sequence[Span], us: Sequence[float] | F64, leans: Sequence[float], v_per_m: float = 0.0) -> Polyline:
    """`leans` are the X of the normals, which otherwise point up."""
    zeros = np.zeros(len(points))
    normals = np.column_stack([leans, np.sqrt(1 - np.square(leans)), zeros])
    uvs = np.column_stack([us, zeros])
    return Polyline(np.array(points, np.float32), normals.astype(np.float32), uvs.astype(np.float32), (0.0, v_per_m))
