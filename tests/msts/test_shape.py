"""Shapes and their descriptors: meaning, repairs, limits, round trips, damage and real files."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace
from pytest import approx

from common.errors import ContentError
from msts import typed_blocks
from msts.container import write_text
from msts.material import Address, Blend, Lighting, Material
from msts.shape import MAX_LEVELS, MAX_MATRICES, read_shape
from msts.shape_descriptor import ShapeDescriptor, descriptor_of, read_shape_descriptor, write_shape_descriptor
from msts.shape_records import Animation, Keys, Level, Motion, Primitive, Shape
from msts.shape_writer import shape_node, write_shape
from tests.msts.damage import damage_bytes, damage_words, survivors
from tests.msts.shapes import WAGON, as_text, read_wagon


def drawn(shape):
    """Everything that shows, whatever the numbering of the vertices."""
    levels = [
        (control, level.distance_m, level.parents, [surface(level, each) for each in level.primitives])
        for control, levels in enumerate(shape.lod_controls)
        for level in levels
    ]
    animation = shape.animation and (shape.animation.frames, shape.animation.frames_per_s)
    motions = [
        (motion.matrix, [keys and (keys.frames.tolist(), keys.values.tolist()) for keys in both])
        for motion in (shape.animation.motions if animation else ())
        for both in [(motion.rotation, motion.position)]
    ]
    return shape.radius_m, shape.labels, shape.matrices.tolist(), levels, animation, motions


def surface(level, primitive):
    corners = np.hstack((level.positions, level.normals.round(4), level.uvs))[primitive.indices]
    return primitive.sub_object, primitive.matrix, primitive.material, corners.tolist()


def assert_safe_to_draw(shape):
    parts = len(shape.labels)
    assert shape.matrices.shape == (parts, 3, 4) and np.isfinite(shape.matrices).all() and 0 <= shape.radius_m < 1e8
    for level in (level for levels in shape.lod_controls for level in levels):
        vertices = np.hstack((level.positions, level.normals, level.uvs))
        assert vertices.dtype == np.float32 and vertices.shape[1] == 8 and np.isfinite(vertices).all()
        assert np.allclose(np.linalg.norm(level.normals, axis=1), 1, atol=2e-3)
        assert len(level.parents) == parts and np.isfinite(level.distance_m)
        ancestors = np.arange(parts)
        for _ in range(parts):
            ancestors = np.array([*level.parents, -1])[ancestors]
        assert (ancestors == -1).all()
        for each in level.primitives:
            assert each.indices.dtype == np.uint32 and len(each.indices) % 3 == 0
            assert each.indices.max() < len(vertices) and 0 <= each.matrix < parts
    for motion in shape.animation.motions if shape.animation else ():
        for keys in filter(None, (motion.rotation, motion.position)):
            assert motion.matrix < parts and np.isfinite(keys.values).all() and (np.diff(keys.frames) >= 0).all()


def test_vertices_are_gathered_from_the_tables(tmp_path, log):
    shape = read_wagon(tmp_path)
    ((level,),) = shape.lod_controls
    assert (shape.radius_m, shape.triangles, level.distance_m, level.parents) == (7.5, 4, 700, (-1, 0, 1))
    assert level.positions[level.primitives[2].indices].tolist() == [[0, 1, 0], [1, 1, 0], [1, 0, 0.25]]
    assert level.uvs[:4].tolist() == [[0, 1], [0.5, 0.25], [0, 0], [0.5, 0.25]]
    assert level.normals[3] == approx([0.6, 0, 0.8])
    assert not log.lines()


def test_a_primitive_takes_its_material_and_part_from_the_current_state(tmp_path):
    glass = Material("glass pane.ace", Blend.ALPHA, False, True, Lighting.VEGETATION, Address.CLAMP, -3)
    primitives = read_wagon(tmp_path).lod_controls[0][0].primitives
    expected = [(Material("body.ace"), 0, 0), (glass, 2, 0), (Material(None), 0, 1)]
    assert [(each.material, each.matrix, each.sub_object) for each in primitives] == expected


def test_matrices_act_on_columns_and_the_root_loses_its_translation(tmp_path):
    shape = read_wagon(tmp_path)
    assert shape.labels == ("MAIN", "BOGIE1_front", "WHEELS11")
    assert shape.matrices[0].tolist() == np.eye(3, 4).tolist()
    assert (shape.matrices[1] @ (0, 0, 2, 1)).tolist() == [2, 0.5, 4]
    assert read_wagon(tmp_path, "( 3 -1 0 1 )", "( 3 1 -1 1 )").matrices[0, :, 3].tolist() == [9, 9, 9]


def test_levels_come_nearest_first_and_a_shape_with_no_distance_shows(tmp_path):
    far = "distance_levels ( 2 distance_level ( distance_level_header ( dlevel_selection ( 900 ) ) )"
    assert [level.distance_m for level in read_wagon(tmp_path, "distance_levels ( 1", far).lod_controls[0]] == [
        700,
        900,
    ]
    assert read_wagon(tmp_path, "( 700 )", "( 0 )").lod_controls[0][0].distance_m == 2000


def test_keys_belong_to_matrices_by_position_and_come_in_order(tmp_path):
    animation = read_wagon(tmp_path).animation
    (motion,) = animation.motions
    assert (animation.frames, animation.frames_per_s, motion.matrix) == (8, 30, 2)
    assert motion.rotation.frames.tolist() == [0, 4]
    assert motion.rotation.values.tolist() == [[0, 0, 0, 1], [1, 0, 0, 0]]
    assert motion.position.values.tolist() == [[0, 0, 1]]


@pytest.mark.parametrize(
    "changes",
    [
        ("point (", "POINT(", "vertex_uvs", "Vertex_UVs", " )", ")"),
        ("points ( 4", "points ( 400", "vertex_idxs ( 6", "vertex_idxs ( 3"),
        ("point ( 0 1 0 )", "comment ( point ( 5 5 5 ) ) point ( +0. 1.0, .0 )"),
        ('"glass pane.ace"', "glass pane.ace"),
        ("\n", "\n\n\t"),
    ],
)
def test_a_shape_edited_by_hand_reads_the_same(tmp_path, changes):
    assert drawn(read_wagon(tmp_path, *changes)) == drawn(read_wagon(tmp_path))


@pytest.mark.parametrize(
    ("stored", "parents", "warnings"),
    [("-1 2 1", (-1, 2, -1), 1), ("0 0 7", (-1, 0, -1), 1), ("-1 -2 -2", (-1, -1, -1), 0), ("-1 0", (-1, 0, -1), 0)],
)
def test_a_broken_hierarchy_is_repaired(tmp_path, log, stored, parents, warnings):
    assert read_wagon(tmp_path, "( 3 -1 0 1 )", f"( 3 {stored} )").lod_controls[0][0].parents == parents
    assert len(log.lines()) == warnings


@pytest.mark.parametrize(
    ("old", "new", "triangles"),
    [
        ("0 2 3 3 2 1", "0 2 3 3 2 4", 3),
        ("0 2 3 3 2 1", "0 2 3 3 -2 1", 3),
        ("0 2 3 3 2 1", "0 2 3 3 2", 3),
        ("00000000 0 0 ffffffff", "00000000 4 0 ffffffff", 2),
        ("prim_state_idx ( 1 )", "prim_state_idx ( 3 )", 4),
        ("point ( 0 1 0 )", "point ( 0 1e30 0 )", 4),
        ("point ( 0 1 0 )", "point ( 0 -1.#IND 0 ) point ( x y z )", 4),
        ("00000000 2 -10", "00000000 3 -10", 4),
    ],
)
def test_a_bad_reference_or_number_costs_only_itself(tmp_path, log, old, new, triangles):
    shape = read_wagon(tmp_path, old, new)
    assert_safe_to_draw(shape)
    assert (shape.triangles, len(log.lines())) == (triangles, 1)


@pytest.mark.parametrize("stored", [b"", bytes(500), b"SIMISA@@@@@@@@@@JINX0s1b______\r\n", b"shape ( points ( 0 ) )"])
def test_a_file_with_nothing_to_draw_is_refused(tmp_path, stored):
    (tmp_path / "x.s").write_bytes(stored)
    with pytest.raises(ContentError, match=r"no shape block|no levels of detail"):
        read_shape(tmp_path / "x.s")


def test_shapes_past_the_limits_are_refused(tmp_path, monkeypatch):
    with pytest.raises(ContentError, match="10000 parts"):
        read_wagon(tmp_path, "matrices ( 3", "matrices ( 3" + " matrix ( )" * MAX_MATRICES)
    with pytest.raises(ContentError, match="1000 levels"):
        read_wagon(tmp_path, "distance_levels ( 1", "distance_levels ( 1" + " distance_level ( )" * MAX_LEVELS)
    with pytest.raises(ContentError, match="nested"):
        read_wagon(tmp_path, "colours ( 0 )", "shape ( " * 500 + ")" * 500)
    monkeypatch.setattr(typed_blocks, "MAX_BLOCKS", 20)
    with pytest.raises(ContentError, match="more than 20 blocks"):
        read_wagon(tmp_path)


NUMBERS = st.floats(-1000, 1000, width=32)
MATERIALS = st.builds(
    Material,
    st.none() | st.from_regex(r"[a-zł(][a-z_ )]{0,6}\.ace", fullmatch=True),
    st.sampled_from(Blend),
    st.booleans(),
    st.booleans(),
    st.sampled_from(Lighting),
    st.sampled_from(Address),
    st.sampled_from([0.0, -1.0, -2.5]),
).map(lambda material: material if material.texture else replace(material, mip_bias=0.0))


@st.composite
def shapes(draw):
    def floats(*size):
        return draw(arrays(np.float32, size, elements=NUMBERS))

    def axes(count, dimensions):
        return np.eye(dimensions, dtype=np.float32)[[draw(st.integers(0, dimensions - 1)) for _ in range(count)]]

    def level(distance_m):
        count = draw(st.integers(1, 6))
        corners = arrays(np.uint32, st.sampled_from([3, 9]), elements=st.integers(0, count - 1))
        primitives = st.lists(st.builds(Primitive, MATERIALS, corners, st.integers(0, parts - 1), st.integers(0, 2)))
        in_order = tuple(sorted(draw(primitives), key=lambda each: each.sub_object))
        parents = tuple(draw(st.integers(-1, part - 1)) for part in range(parts))
        return Level(distance_m, floats(count, 3), axes(count, 3), floats(count, 2), in_order, parents)

    parts = draw(st.integers(1, 3))
    matrices = floats(parts, 3, 4)
    matrices[0, :, 3] = 0
    labels = tuple(draw(st.from_regex(r"[A-Z][A-Z0-9._]{0,8}|", fullmatch=True)) for _ in range(parts))
    controls = tuple(
        tuple(map(level, (100.0, 2000.0)[: draw(st.integers(1, 2))])) for _ in range(draw(st.integers(1, 2)))
    )
    frames = np.array([0, 2, 8], np.float32)
    motion = Motion(parts - 1, Keys(frames, axes(3, 4)), Keys(frames, floats(3, 3)) if draw(st.booleans()) else None)
    return Shape(
        abs(draw(NUMBERS)), labels, matrices, controls, draw(st.sampled_from([None, Animation(8, 30, (motion,))]))
    )


@given(shapes())
def test_a_written_shape_reads_back_in_every_form(tmp_path_factory, shape):
    file = tmp_path_factory.getbasetemp() / "round trip.s"
    for compressed in (False, True):
        write_shape(file, shape, compressed=compressed)
        assert drawn(read_shape(file)) == drawn(shape)
    write_text(file, "s1", as_text(shape_node(shape)))
    assert drawn(read_shape(file)) == drawn(shape)


def test_indices_pass_sixteen_bits(tmp_path):
    positions = np.arange(3 * 69_000, dtype=np.float32).reshape(-1, 3)
    level = Level(2000, positions, positions, positions[:, :2], (Primitive(Material(), np.arange(69_000)),))
    write_shape(tmp_path / "big.s", Shape(1, ("MAIN",), np.eye(3, 4)[None], ((level,),)))
    ((read,),) = read_shape(tmp_path / "big.s").lod_controls
    assert (read.positions[read.primitives[0].indices] == positions).all()


def test_a_damaged_binary_shape_is_safe_to_draw_or_refused(tmp_path):
    write_shape(tmp_path / "x.s", read_wagon(tmp_path), compressed=False)
    for shape in survivors(tmp_path / "x.s", read_shape, damage_bytes, 500):
        assert_safe_to_draw(shape)


def test_a_damaged_text_shape_is_safe_to_draw_or_refused(tmp_path):
    (tmp_path / "x.s").write_text(WAGON)
    for shape in survivors(tmp_path / "x.s", read_shape, damage_words):
        assert_safe_to_draw(shape)


def test_a_block_of_the_wrong_kind_is_safe_to_draw_or_refused(tmp_path):
    def rename(data, rng):
        names = list(re.finditer(rb"[a-z_]+(?= \()", data))
        old, new = rng.choices(names, k=2)
        return data[: old.start()] + new[0] + data[old.end() :]

    (tmp_path / "x.s").write_text(WAGON)
    for shape in survivors(tmp_path / "x.s", read_shape, rename):
        assert_safe_to_draw(shape)


def test_real_shapes_have_the_triangles_that_open_rails_finds(real_content, log):
    triangles, unreadable, facing = [], [], []
    for file in real_content.rglob("*.[sS]"):
        try:
            shape = read_shape(file)
        except ContentError:
            unreadable.append(file.name)
            continue
        assert_safe_to_draw(shape)
        triangles.append(shape.triangles)
        level = shape.lod_controls[0][0]
        for corners in (primitive.indices.reshape(-1, 3).T for primitive in level.primitives):
            a, b, c = level.positions[corners]
            facing.append((np.cross(b - a, c - a) * level.normals[corners[0]]).sum(axis=1) >= 0)
    assert (len(triangles), sum(triangles), unreadable) == (879, 508_678, ["jp1signal2.s"])
    assert np.concatenate(facing).mean() > 0.95
    assert not log.lines()


def test_a_descriptor_is_found_in_any_letter_case(tmp_path):
    text = "Shape ( house.s ESD_Alternative_Texture ( 257 ) ESD_Bounding_Box ( ) ESD_SubObj ( ) )"
    write_text(tmp_path / "HOUSE.SD", "t1", text)
    assert descriptor_of(tmp_path / "house.s") == ShapeDescriptor(0x101, night_sub_object=True)


def test_a_descriptor_is_optional_and_a_broken_one_is_reported(tmp_path, log):
    (tmp_path / "broken.sd").write_bytes(bytes(50))
    assert descriptor_of(tmp_path / "plain.s") == descriptor_of(tmp_path / "broken.s") == ShapeDescriptor()
    assert len(log.lines()) == 1


@given(
    st.builds(
        ShapeDescriptor,
        st.integers(0, 511),
        st.booleans(),
        st.none() | st.tuples(*[NUMBERS] * 6),
        st.sampled_from([None, "bell.sms", "level crossing.sms"]),
        NUMBERS,
    )
)
def test_a_written_descriptor_reads_back(tmp_path_factory, descriptor):
    file = tmp_path_factory.getbasetemp() / "round trip.sd"
    write_shape_descriptor(file, descriptor)
    assert read_shape_descriptor(file) == descriptor


def test_real_descriptors_read_without_warnings(real_content, log):
    descriptors = [read_shape_descriptor(file) for file in real_content.rglob("*.[sS][dD]")]
    assert len(descriptors) == 246 and {0, 1} <= {each.texture_variants for each in descriptors}
    assert not log.lines()


def test_a_gloss_map_is_opaque_lit_and_glossy(tmp_path):
    shape = read_wagon(tmp_path, "named_shader ( TexDiff )", "named_shader ( GlossMap )")
    assert shape.lod_controls[0][0].primitives[0].material == Material("body.ace", lighting=Lighting.GLOSSY)
