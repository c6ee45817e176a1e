"""The global and the route's table of sections."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from msts.track_sections import (
    Arc,
    ShapePath,
    TrackShape,
    load_track_sections,
    read_track_sections,
    write_global_sections,
    write_route_sections,
)
from tests.msts.texts import GLOBAL_SECTIONS, ROUTE_SECTIONS, names, saved


def test_the_global_file_has_degrees_and_the_routes_has_radians(tmp_path):
    files = [saved(tmp_path / "global.dat", GLOBAL_SECTIONS), saved(tmp_path / "route.dat", ROUTE_SECTIONS)]
    lengths_m, curvatures_pm = load_track_sections(files).arcs([1, 36164, 40000, 40002])
    assert lengths_m == approx([50, 20.94395, 37.5, 100])
    assert curvatures_pm == approx([0, -1 / 120, 0, -1 / 400])


def test_reserved_slots_and_examples_in_comments_are_unknown(tmp_path):
    table = read_track_sections(saved(tmp_path / "a.dat", GLOBAL_SECTIONS))
    assert np.isnan(table.arcs([0, 2, 7, 99_999])[0]).all()


def test_a_shape_has_the_ids_that_it_lists_whatever_its_count_says(tmp_path):
    table = read_track_sections(saved(tmp_path / "a.dat", GLOBAL_SECTIONS))
    paths = ShapePath((1,)), ShapePath((36164, 1), (1.5, 0, 2), math.pi / 2)
    assert table.shape(9) == TrackShape("points.s", paths, main_route=1, clearance_m=15, is_tunnel=True)
    assert table.shape(8) is None
    assert table.shapes_of([9, 8])["is_tunnel"].tolist() == [True, False]


def test_an_override_includes_the_global_file_and_its_own_entries_win(tmp_path):
    saved(tmp_path / "GLOBAL/tsection.dat", GLOBAL_SECTIONS)
    text = 'include ( "../../../Global/tsection.dat" ) TrackSections ( 9 TrackSection ( 1 SectionSize ( 1.5 60 ) ) )'
    table = read_track_sections(saved(tmp_path / "ROUTES/a/OpenRails/tsection.dat", text))
    assert table.arcs([1, 36164])[0] == approx([60, 20.94395])


def test_an_unusable_file_costs_only_its_own_sections(tmp_path, log):
    files = [saved(tmp_path / "global.dat", "nonsense"), saved(tmp_path / "route.dat", ROUTE_SECTIONS)]
    assert load_track_sections(files).arcs([40000])[0] == [37.5]
    assert len(log.lines()) == 1


_arcs = st.builds(Arc, st.floats(0.1, 2000), st.just(0.0) | st.floats(1e-4, 0.1) | st.floats(-0.1, -1e-4))
_ids = st.integers(0, 99_999)
_paths = st.builds(ShapePath, st.lists(_ids, max_size=4).map(tuple), st.tuples(*[st.floats(-50, 50)] * 3))
_shapes = st.builds(
    TrackShape, names, st.lists(_paths, max_size=3).map(tuple), st.integers(0, 1), is_road=st.booleans()
)


@given(st.dictionaries(_ids, _arcs), st.dictionaries(_ids, _shapes, max_size=4))
def test_both_files_survive_writing(tmp_path_factory, sections, shapes):
    folder = tmp_path_factory.mktemp("sections")
    write_route_sections(folder / "route.dat", sections, {40000: list(sections)})
    write_global_sections(folder / "global.dat", sections, shapes)
    for name in ("route.dat", "global.dat"):
        table = read_track_sections(folder / name)
        lengths_m, curvatures_pm = table.arcs(list(sections))
        assert lengths_m == approx([arc.length_m for arc in sections.values()])
        assert curvatures_pm == approx([arc.curvature_pm for arc in sections.values()])
    assert {shape_id: table.shape(shape_id) for shape_id in shapes} == shapes
