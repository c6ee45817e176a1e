"""Shapes as models: parts in their places, levels of detail at their distances, coarser copies true to form."""

import numpy as np
from pytest import approx

from msts.material import Material
from msts.shape_records import Level, Primitive
from tests.viewer3d.models import SQUARE_UVS, area_vectors, shape_of, square_level, triangles_at
from viewer3d.model import Wrap
from viewer3d.scenery.shape_model import shape_model


def test_a_part_is_placed_by_its_own_matrix_and_its_parent_s_even_if_it_shares_vertices():
    level = square_level(parts=(0, 1), parents=(-1, 2, 0))
    shape = shape_of(level, labels=("MAIN", "A", "B"), origins=((0, 0, 0), (10, 0, 0), (0, 5, 0)))
    centres = triangles_at(shape_model(shape), 0).reshape(2, -1, 3).mean(axis=1)
    assert centres == approx(np.array([(0, 0, 0), (10, 5, 0)]))


def test_levels_show_at_their_own_distances_and_nothing_beyond_the_last():
    model = shape_model(shape_of(square_level(100, size_m=1), square_level(700, size_m=2)))
    assert [np.abs(triangles_at(model, m)).max(initial=0) for m in (0, 99, 101, 699, 701)] == [1, 1, 2, 2, 0]


def test_a_last_level_of_2000_m_means_always():
    assert len(triangles_at(shape_model(shape_of(square_level(2000))), 5000)) == 2


def test_a_cut_out_that_shows_its_texture_once_is_clamped_and_a_fence_repeats():
    def model(uvs):
        return shape_model(shape_of(square_level(material=Material("a.ace", alpha_test=True), uvs=uvs)))

    tree, fence = model(SQUARE_UVS - 1), model(SQUARE_UVS * np.float32([7, 1]))
    assert (tree.materials[0].wrap, fence.materials[0].wrap) == (Wrap.CLAMP, Wrap.REPEAT)
    assert tree.vertices["uv"] == approx(SQUARE_UVS)


def wall_with_mast():
    """A wall 10 m square in 3,200 triangles, and above it a mast 0.4 m wide and 20 m tall."""
    x, y = np.meshgrid(np.linspace(0, 10, 41), np.linspace(10, 0, 41))
    mast = [(5, 30, 0), (5.4, 30, 0), (5, 10, 0), (5.4, 10, 0)]
    positions = np.vstack([np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3), mast]).astype(np.float32)
    cells = (np.arange(40)[:, None] * 41 + np.arange(40)).reshape(-1, 1) + np.array([0, 1, 42, 0, 42, 41])
    indices = np.append(cells, 41 * 41 + np.array([0, 1, 3, 0, 3, 2])).astype(np.uint32)
    normals = np.tile(np.float32([0, 0, -1]), (len(positions), 1))
    return shape_of(Level(2000, positions, normals, positions[:, :2], (Primitive(Material(), indices),)))


def test_far_off_a_dense_shape_has_few_triangles_but_keeps_its_area_and_its_mast():
    model = shape_model(wall_with_mast())
    near, far = triangles_at(model, 0), triangles_at(model, 400)
    assert len(near) == 3202
    assert len(far) < 320
    assert (10 - 1.2) ** 2 < -area_vectors(far)[:, 2].sum() <= 108  # Two pixels are 1.2 m at that distance.
    assert far[..., 1].max() == 30
