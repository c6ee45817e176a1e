"""The length and curvature of every section of a track database, and points along such arcs.

Known sections come from `tsection.dat`. An unknown one is fitted to the next stored point, so a route runs even with no
global file at all.
"""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64, Bools
from common.coordinates import rotation_from_angles
from common.warnings_log import warn
from msts.track_database import NodeKind, TrackDatabase
from msts.track_sections import MAX_SECTION_M, TrackSections

_STRAIGHT_WITHIN_M = 0.004
"""Positions are stored to about a millimetre, so a smaller offset from the heading is no sign of a curve."""


def section_arcs(database: TrackDatabase, known: TrackSections, file: Path) -> tuple[F64, F64]:
    """Length in metres and curvature (1 / radius, positive right) for each of `database.sections`.

    Warnings cite `file`.
    """
    ids = database.sections["section_id"]
    lengths_m, curvatures_pm = known.arcs(ids)
    unknown = np.isnan(lengths_m)
    if unknown.any():
        example = ids[unknown.argmax()]
        warn(file, f"{unknown.sum()} sections, such as {example}, are not in tsection.dat; fitting them to the track")
        lengths_m[unknown], curvatures_pm[unknown] = _fitted(database, unknown)
    return lengths_m, curvatures_pm


def arc_points(distance_m: ArrayLike, curvature_pm: ArrayLike) -> F64:
    """(..., 3): where an arc that starts at the origin, heading +Z, is after that distance."""
    distance_m = np.asarray(distance_m, np.float64)
    half_turn_r = distance_m * np.asarray(curvature_pm) / 2
    chord_m = distance_m * np.sinc(half_turn_r / np.pi)
    return np.stack((chord_m * np.sin(half_turn_r), np.zeros_like(chord_m), chord_m * np.cos(half_turn_r)), axis=-1)


def _fitted(database: TrackDatabase, rows: Bools) -> tuple[F64, F64]:
    """The arc that leaves each section's start along its heading and reaches the next point, in the section's plane."""
    sections = database.sections[rows]
    chords_m = _next_points(database)[rows] - sections["position_m"]
    across_m, _, along_m = np.einsum("nji,nj->in", rotation_from_angles(sections["angles_r"]), chords_m)
    chord_m = np.linalg.norm(chords_m, axis=1)
    curved = (np.abs(across_m) > _STRAIGHT_WITHIN_M) & (along_m > 0)
    half_turn_r = np.arctan2(across_m, along_m) * curved
    lengths_m = np.minimum(chord_m / np.sinc(half_turn_r / np.pi), MAX_SECTION_M)
    return lengths_m, 2 * np.sin(half_turn_r) / np.maximum(chord_m, _STRAIGHT_WITHIN_M)


def _next_points(database: TrackDatabase) -> F64:
    """Where each section ends: at the next one's start, or at the node beyond. With no such node, at its own start."""
    sections, nodes = database.sections, database.nodes
    beyond = nodes[nodes["pins"][sections["node"], 1]]
    has_place = (beyond["kind"] == NodeKind.END) | (beyond["kind"] == NodeKind.JUNCTION)
    points_m = np.where(has_place[:, None], beyond["position_m"], sections["position_m"])
    continues = np.flatnonzero(np.diff(sections["node"]) == 0)
    points_m[continues] = sections["position_m"][continues + 1]
    return points_m
