"""World files: text, binary and patched."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from common.coordinates import rotation_from_angles
from msts.container import write_binary
from msts.track_sections import Arc
from msts.world import read_world, world_files, world_name, write_world
from msts.world_records import (
    OBJECT,
    CarSpawner,
    DynamicTrack,
    Forest,
    Kind,
    LevelCrossing,
    Pickup,
    Signal,
    SpeedSign,
    Transfer,
    World,
)
from tests.msts.texts import WORLD, WORLD_NAME, binary_world, names, saved


def read(tmp_path, text=WORLD):
    return read_world(saved(tmp_path / "WORLD" / WORLD_NAME, text))


def test_an_object_stands_in_its_files_tile_and_faces_as_stored(tmp_path, log):
    world = read(tmp_path)
    barn, track = world.objects[:2]
    assert (world.names[barn["name"]], barn["flags"], barn["line"]) == ("old barn.s", 256, 4)
    assert barn["position_m"].tolist() == [-4096 + 10, 20, 6144 + 30]
    assert barn["rotation"] @ [0, 0, 1] == approx([1, 0, 0], abs=1e-6)
    assert track["rotation"] @ [0, 0, 1] == approx([2, 0, 0])
    assert (barn["detail_level"], track["detail_level"], track["shape_id"]) == (0, 3, 9)
    assert np.flatnonzero(world.shows_shape()).tolist() == [0, 1, 5, 6, 8]
    assert np.flatnonzero(world.has_global_shape()).tolist() == [1]
    assert not log.lines()


def test_the_special_kinds(tmp_path):
    world = read(tmp_path)
    assert world.dynamic_tracks == {2: DynamicTrack((Arc(100, -1 / 400), Arc(37.5)), (40002, 40000))}
    assert world.forests == {3: Forest("oak.ace", (100, 50), 40, (8, 12), (0.9, 1.1))}
    assert (world.transfers, world.signals) == ({4: Transfer(5, 300)}, {5: Signal(0x21, ((0, 757),))})
    assert world.speed_signs == {6: SpeedSign("digits.ace", (0.25, 0.125, 0), ((0, 1.5, 0, 0), (0, 1.5, 0.125, 3)))}
    assert world.level_crossings == {7: LevelCrossing(30, 20, 1, 4)}
    assert world.pickups == {8: Pickup(5, approx(453.59237), approx(4.5359237), (0, 1), 2)}
    assert (world.car_spawners, world.platform_sides) == ({9: CarSpawner(12, 20)}, {10: 4})
    assert world.track_items == {6: (53,), 7: (864, 868), 8: (4,), 10: (0, 4)}
    assert world.road_items == {7: (120,), 9: (0, 1)}


@pytest.mark.parametrize(
    ("good", "bad", "uids"),
    [
        ("( 10 20 30 )", "( 10 nan 30 )", range(2, 12)),
        ("( 10 20 30 )", "( 10 20 1e30 )", range(2, 12)),
        ("UiD ( 1 )", "UiD ( 1", range(2, 12)),
        ("0.7071 ) )", "0.7071 ) ) )", range(1, 12)),
        ("0.7071 ) )", "0.7071 )", range(1, 12)),
        ("40000 37.5", "40000 1e9", range(1, 12)),
        ("Population ( 40 )", "Population ( 4000000000 )", range(1, 12)),
    ],
)
def test_a_broken_object_does_not_lose_the_others(tmp_path, log, good, bad, uids):
    assert read(tmp_path, WORLD.replace(good, bad)).objects["uid"].tolist() == list(uids)
    assert log.lines()


def test_a_patch_replaces_fields_by_kind_and_uid_and_adds_nothing(tmp_path, log):
    patch = """Tr_Worldfile ( Static ( UiD ( 1 ) FileName ( new.s ) ) CarSpawner ( UiD ( 10 ) ORTSListName ( "vans" ) )
        Static ( UiD ( 4 ) Position ( 9 9 9 ) ) )"""
    patch_file = saved(tmp_path / "WORLD/openrails" / WORLD_NAME.upper(), patch)
    world = read(tmp_path)
    barn = world.objects[0]
    assert (world.names[barn["name"]], barn["position_m"][1], barn["line"]) == ("new.s", 20, 4)
    assert (len(world.objects), world.objects[3]["position_m"][1]) == (11, 0)
    assert world.car_spawners == {9: CarSpawner(12, 20, "vans")}
    assert [(problem.file, problem.line) for problem in log.problems()] == [(str(patch_file), 4)]


def test_a_binary_file(tmp_path):
    write_binary(tmp_path / WORLD_NAME, "w0", binary_world(), compressed=True)
    world = read_world(tmp_path / WORLD_NAME)
    barn = world.objects[0]
    assert (world.names[barn["name"]], barn["flags"]) == ("old (1).s\\", 0x200100)
    assert barn["position_m"].tolist() == [-4086, 20, 6174]
    assert barn["rotation"] @ [0, 0, 1] == approx([1, 0, 0], abs=1e-6)
    assert world.objects["detail_level"].tolist() == [0, 3, 3]
    assert world.dynamic_tracks == {1: DynamicTrack((Arc(100, -1 / 400),), (40002,))}
    assert world.signals == {2: Signal(0x21, ((2, 757),))}


def assert_survives_writing(folder, world):
    write_world(folder / world_name(world.tile), world)
    again = read_world(folder / world_name(world.tile))
    for field in set(OBJECT.names) - {"line"}:
        np.testing.assert_allclose(again.objects[field], world.objects[field], atol=2e-6, rtol=0)
    assert msgspec.structs.replace(again, objects=None) == msgspec.structs.replace(world, objects=None)


def test_every_kind_survives_writing(tmp_path):
    assert_survives_writing(tmp_path, read(tmp_path))


_triples = st.tuples(*[st.floats(-2000, 2000)] * 3)
_objects = st.tuples(st.integers(0, 2**32 - 1), _triples, _triples, st.sampled_from([1, 1, 1.5]), st.integers(0, 10))


@given(st.tuples(*[st.integers(-16384, 16383)] * 2), names, st.lists(_objects, min_size=1, max_size=5))
def test_objects_at_any_place_and_angle_survive_writing(tmp_path_factory, tile, name, objects):
    centre_m = np.array([tile[0], 0, tile[1]]) * 2048
    rows = [
        (Kind.STATIC, uid, 0, flags, centre_m + local_m, rotation_from_angles(angles_r) * scale, level, 0, 0)
        for uid, (flags, local_m, angles_r, scale, level) in enumerate(objects)
    ]
    assert_survives_writing(tmp_path_factory.mktemp("world"), World(tile, np.array(rows, OBJECT), [name]))


def test_the_real_routes_hold_as_many_objects_as_open_rails_finds(real_content, log):
    files = [file for route in (real_content / "ROUTES").iterdir() for file in world_files(route).values()]
    assert (len(files), sum(len(read_world(file).objects) for file in files)) == (275, 76_173)
    assert not log.lines()
