"""Terrain meshes: whole at every level of detail, true to the heights, and open only where the route says."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from tests.viewer3d.models import area_vectors, triangles_at
from viewer3d.model import Material, Surface
from viewer3d.scenery.ground import Ground, grid_m
from viewer3d.scenery.terrain import Patches, terrain_model

DISTANCES_M = (0, 100, 400, 1000, 3000)


def hills():
    x, z = grid_m((0, 0), 128)
    rough = np.random.default_rng(1).normal(0, 0.15, (129, 129)) * (x > 0)
    return Ground((0, 0), (100 + 30 * np.sin(x / 170) * np.cos(z / 230) + rough).astype(np.float32))


def patches(**changes):
    uv = np.broadcast_to(np.float32([[0, 1 / 16, 0], [0, 0, 1 / 16]]), (8, 8, 2, 3))
    grass = (Material(Surface.TERRAIN, "a", ""), Material(Surface.TERRAIN, "b", ""))
    chequer = np.indices((8, 8)).sum(axis=0) % 2
    return Patches(grass, chequer, uv, np.full((8, 8), 32.0), np.ones((8, 8), bool))._replace(**changes)


def surface(model, distance_m):
    """Without the skirts, which are upright."""
    triangles = triangles_at(model, distance_m)
    return triangles[area_vectors(triangles)[:, 1] != 0]


def test_cells_are_cut_along_alternating_diagonals():
    heights = np.zeros((3, 3), np.float32)
    heights[1, 1] = 8  # Every diagonal of the four cells runs to their shared corner.
    assert Ground((0, 0), heights).height_m([-512, 512, -512, 512], [512, 512, -512, -512]) == approx([4] * 4)


def test_row_zero_is_north_and_column_zero_is_west():
    ground = Ground((3, -2), np.float32([[1, 2], [3, 4]]))
    assert ground.height_m(3 * 2048 + np.array([-1024, 1024]), -2 * 2048 + 1024) == approx([1, 2], abs=1e-4)


@pytest.mark.parametrize("distance_m", DISTANCES_M)
def test_each_level_covers_the_tile_once_facing_up_with_no_crack(distance_m):
    triangles = surface(terrain_model(hills(), patches()), distance_m)
    upward = area_vectors(triangles)[:, 1]
    assert upward.min() > 0
    assert upward.sum() == approx(2048**2)
    corners = [[tuple(corner) for corner in each] for each in triangles[..., ::2].tolist()]
    edges = Counter(frozenset((each[i], each[i - 1])) for each in corners for i in range(3))
    unshared = np.array([list(edge) for edge, count in edges.items() if count == 1])
    assert (np.abs(unshared) == 1024).all(axis=1).any(axis=1).all()


def test_further_levels_are_coarser_and_stay_within_a_few_pixels():
    ground = hills()
    model = terrain_model(ground, patches())
    counts = [len(surface(model, distance_m)) for distance_m in DISTANCES_M]
    assert counts == sorted(counts, reverse=True)
    assert counts[-1] < counts[0] / 10
    for distance_m in DISTANCES_M:
        x, y, z = surface(model, distance_m).mean(axis=1, dtype=np.float64).T
        assert np.abs(ground.height_m(x, z) - y).max() < 0.1 + distance_m * 0.005


def test_skirts_are_deeper_than_any_gap_to_the_next_level():
    ground = hills()
    model = terrain_model(ground, patches())
    for near_m, far_m in pairwise(DISTANCES_M):
        coarse = surface(model, far_m)
        start, end = coarse.reshape(-1, 3), np.roll(coarse, 1, axis=1).reshape(-1, 3)
        x, y, z = ((start + end) / 2)[(start[:, 0] == 0) & (end[:, 0] == 0)].T.astype(np.float64)
        hems = triangles_at(model, near_m).reshape(-1, 3).astype(np.float64)
        assert (ground.height_m(hems[:, 0], hems[:, 2]) - hems[:, 1]).max() > np.abs(ground.height_m(x, z) - y).max()


@pytest.mark.parametrize("distance_m", DISTANCES_M)
def test_holes_are_the_same_size_at_every_level(distance_m):
    hidden, drawn = np.zeros((129, 129), bool), np.ones((8, 8), bool)
    hidden[21, 41] = True  # Eight triangles of half a cell meet at a vertex whose row and column are both odd.
    drawn[5, 2] = False
    triangles = surface(terrain_model(hills(), patches(hidden=hidden, drawn=drawn)), distance_m)
    assert area_vectors(triangles)[:, 1].sum() == approx(2048**2 - 256**2 - 4 * 16**2)
