"""Track databases: nodes, items, and the geometry of their sections."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from common.coordinates import rotation_from_angles
from msts.route import database_file, load_route
from msts.track_database import NODE, SECTION, NodeKind, TrackDatabase, read_track_database, write_track_database
from msts.track_geometry import arc_points, section_arcs
from msts.track_items import ItemKind, Platform, PostKind, Siding, SignalHead
from msts.track_sections import load_track_sections
from tests.msts.texts import DATABASE, GLOBAL_SECTIONS, saved


def read(tmp_path, text=DATABASE):
    return read_track_database(saved(tmp_path / "a.tdb", text))


def test_nodes_and_sections(tmp_path):
    database = read(tmp_path)
    assert database.nodes["kind"].tolist() == [NodeKind.ABSENT, NodeKind.END, NodeKind.VECTOR, NodeKind.JUNCTION]
    assert database.nodes["pins"][:, :3].tolist() == [[0, 0, 0], [2, 0, 0], [1, 3, 0], [0, 2, 0]]
    assert database.nodes["directions"][2, :2].tolist() == [1, 0]
    assert (database.nodes[3]["shape_id"], database.nodes[3]["uid"]) == (9, 9)
    assert database.section_bounds().tolist() == [0, 0, 0, 2, 2]
    first = database.sections[0]
    assert first["position_m"] == approx([2048 + 567.2473, 2.12837, 4096 + 620.3065])
    assert (first["section_id"], first["tile"].tolist(), first["uid"]) == (36164, [1, 3], 7)


def test_items(tmp_path):
    items = read(tmp_path).items
    assert items.places["kind"][:3].tolist() == [ItemKind.PLATFORM, ItemKind.EMPTY, ItemKind.SIGNAL]
    assert items.places["node"].tolist() == [2, 0, 2, 2, 0, 0]
    assert items.places["position_m"][0] == approx([2612, 2.1, 4728])
    assert np.isnan(items.places["position_m"][2]).all()
    assert items.platforms == {0: Platform(4, "Alder 1", "Alder Halt", 30, 5, 0xFFFF0000)}
    assert items.signals == {2: SignalHead("Home", True, 2.25, 0x210, ((3, 1),))}
    assert (items.sidings, items.crossovers) == ({4: Siding(0, "Mill")}, {5: 4})


@pytest.mark.parametrize(
    ("values", "kind", "speed_mps", "freight"),
    [
        ("146 70 7 8.46", PostKind.LIMIT, 70 / 3.6, True),
        ("290 50 8.46", PostKind.LIMIT, 22.352, False),
        ("131 8.46", PostKind.RESUME, 0, True),
    ],
)
def test_a_speed_posts_angle_is_always_last(tmp_path, values, kind, speed_mps, freight):
    post = read(tmp_path, DATABASE.replace("146 70 7 8.46", values)).items.speed_posts[3]
    assert (post.kind, post.speed_mps, post.angle_r) == (kind, approx(speed_mps), 8.46)
    assert (post.applies_to(freight=True), post.applies_to(freight=False)) == (freight, True)


def test_a_curve_ends_where_the_next_section_starts(tmp_path):
    database = read(tmp_path)
    known = load_track_sections([saved(tmp_path / "tsection.dat", GLOBAL_SECTIONS)])
    lengths_m, curvatures_pm = section_arcs(database, known, tmp_path)
    first = database.sections[0]
    end_m = first["position_m"] + rotation_from_angles(first["angles_r"]) @ arc_points(lengths_m, curvatures_pm)[0]
    assert end_m - [2048, 0, 4096] == approx([562.062, 2.118, 640.571], abs=1e-3)


def test_unknown_sections_are_fitted_to_the_next_point(tmp_path, log):
    lengths_m, curvatures_pm = section_arcs(read(tmp_path), load_track_sections([]), tmp_path)
    assert lengths_m == approx([20.944, 50], abs=0.002)
    assert curvatures_pm == approx([-1 / 120, 0], rel=1e-3)
    assert "2 sections" in log.lines()[-1]


@pytest.mark.parametrize(
    ("good", "bad", "sections", "items"),
    [
        ("562.062", "x", 1, 6),
        ("-0.337783 0 )", ")", 1, 6),
        ("Serial ( 3 )", "Serial ( 3 ) )", 2, 6),
        ("TrPin ( 2 1 ) ) )", "TrPin ( 2 1 ) )", 2, 6),
        ("TrItemId ( 5 )", "TrItemId ( 4000000000 )", 2, 5),
        ("TrackNode ( 1", "TrackNode ( 4000000000", 2, 6),
        ("545.492", "1e30", 2, 6),
    ],
)
def test_damage_costs_only_the_part_that_it_is_in(tmp_path, log, good, bad, sections, items):
    read(tmp_path)
    before = log.lines()
    database = read(tmp_path, DATABASE.replace(good, bad))
    assert (len(database.sections), len(database.items.places)) == (sections, items)
    assert np.abs(database.nodes["position_m"]).max() < 5000
    assert log.lines() != before


def assert_same(read_back, database):
    for ours, theirs in ((read_back.nodes, database.nodes), (read_back.sections, database.sections)):
        for field in ours.dtype.names:
            np.testing.assert_allclose(ours[field], theirs[field], atol=1e-6, rtol=0)


def test_items_survive_writing(tmp_path):
    database = read(tmp_path)
    write_track_database(tmp_path / "b.tdb", database)
    again = read_track_database(tmp_path / "b.tdb")
    assert_same(again, database)
    assert again.items.places.tobytes() == database.items.places.tobytes()
    for field in ("platforms", "sidings", "signals", "speed_posts", "crossovers"):
        assert getattr(again.items, field) == getattr(database.items, field)


_places = st.tuples(
    st.tuples(st.floats(-3e7, 3e7), st.floats(-400, 5000), st.floats(-3e7, 3e7)),
    st.tuples(*[st.floats(-7, 7)] * 3),
    st.tuples(*[st.integers(-16384, 16383)] * 2),
    st.integers(0, 2**32 - 1),
)


@given(_places, st.lists(st.tuples(st.integers(0, 99_999), _places), min_size=1, max_size=5))
def test_a_line_anywhere_in_the_world_survives_writing(tmp_path_factory, end, sections):
    nodes = np.zeros(4, NODE)
    nodes[1] = (NodeKind.END, (2, 0, 0, 0), (1, 0, 0, 0), *end, 0)
    nodes[3] = (NodeKind.END, (2, 0, 0, 0), (0, 0, 0, 0), *end, 0)
    nodes[2]["kind"], nodes[2]["pins"], nodes[2]["directions"] = NodeKind.VECTOR, (1, 3, 0, 0), (1, 1, 0, 0)
    database = TrackDatabase(nodes, np.array([(2, kind, *place, 5) for kind, place in sections], SECTION))
    file = tmp_path_factory.mktemp("track") / "a.tdb"
    write_track_database(file, database)
    assert_same(read_track_database(file), database)


@pytest.mark.parametrize(
    ("name", "kinds", "length_km"), [("Roztocze", [167, 315, 556], 440.978), ("stjlc", [59, 161, 271], 193.395)]
)
def test_real_routes_have_their_measured_length_with_or_without_section_files(real_content, name, kinds, length_km):
    folder = real_content / "ROUTES" / name
    file = database_file(folder, load_route(folder))
    database = read_track_database(file)
    known = load_track_sections([real_content / "GLOBAL/tsection.dat", folder / "tsection.dat"])
    assert np.bincount(database.nodes["kind"])[1:].tolist() == kinds
    assert section_arcs(database, known, file)[0].sum() / 1000 == approx(length_km, abs=0.001)
    assert section_arcs(database, load_track_sections([]), file)[0].sum() / 1000 == approx(length_km, abs=0.01)
