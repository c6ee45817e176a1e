"""What counts as a wire."""

import numpy as np
from pytest import approx

from viewer3d.model import pack_vertices
from viewer3d.scenery.wires import wire_outline, wire_triangles, wire_vertices


def bar(width_m, height_m, length_m):
    """Its four long faces."""
    ring = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) * (width_m / 2, height_m / 2)
    corners = [(x, y, z) for z in (0, length_m) for x, y in ring]
    faces = [(a, (a + 1) % 4, (a + 1) % 4 + 4, a, (a + 1) % 4 + 4, a + 4) for a in range(4)]
    return pack_vertices(corners, 0, (0, 1, 0)), np.reshape(faces, (-1, 3))


def test_a_long_thin_rod_is_a_wire_and_a_peg_a_pole_and_the_edge_of_a_plank_are_not():
    sizes_m = (0.02, 0.02, 30), (0.02, 0.02, 0.2), (0.2, 0.2, 30), (0.3, 0.02, 30)
    assert [wire_triangles(*bar(*size_m)).sum() for size_m in sizes_m] == [8, 0, 0, 0]


def test_a_wire_s_normals_point_out_from_its_middle():
    vertices, _ = wire_vertices(*bar(0.02, 0.02, 30))
    outward = np.sign(vertices["position"]) * (1, 1, 0) / 2**0.5
    assert (vertices["normal"] - 128.0) / 127 == approx(outward, abs=0.02)


def test_a_small_closed_outline_is_a_wire_and_a_rail_head_is_not():
    assert wire_outline(np.float32([(0, 5), (-0.016, 5.028), (0.016, 5.028), (0, 5)]))[1] == 19
    assert wire_outline(np.float32([(0.72, 0.3), (0.74, 0.32), (0.76, 0.3)])) is None
