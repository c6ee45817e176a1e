"""Whole tiles, of the demo with parts taken away and of real routes: there is always ground, and track lying on it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from common.coordinates import tile_centre, tile_of
from msts.world import world_files
from msts.world_records import OBJECT, Forest, Kind, Transfer, World
from simulator.track.sections import points_along
from tests.viewer3d.models import area_vectors, setting_of, triangles_at
from viewer3d.model import Surface
from viewer3d.scenery import jobs
from viewer3d.scenery.forests import forest_model, route_forests
from viewer3d.scenery.land import Land, land_of
from viewer3d.scenery.transfers import transfers_model


@pytest.fixture(scope="module")
def lakes(demo_content):
    """For tests that spoil nothing."""
    return Land(setting_of(demo_content / "ROUTES" / "LAKES", demo_content))


@pytest.fixture
def route(demo_content, tmp_path):
    shutil.copytree(demo_content, tmp_path / "install", ignore=shutil.ignore_patterns("VALE", "TRAINS", "SOUND"))
    return tmp_path / "install" / "ROUTES" / "LAKES"


def on_the_line(land, every=1):
    sections = land.rails.sections
    index = np.arange(0, len(sections.length_m), every)
    return points_along(sections, index, sections.length_m[index] / 2)[0]


def track_heights_under(land, point):
    """Of every generated surface of track that lies within a step of a point on the line."""
    tiles = {tuple(tile) for tile in land.rails.sections.world_object[:, :2].tolist()}
    heights = []
    for tile in (each for each in tiles if np.abs(tile_centre(each) - point)[::2].max() < 2048):
        for model in jobs.load_scenery(land.setting, tile, frozenset()).models:
            if any(material.surface == Surface.TRACK for material in model.materials):
                corners = triangles_at(model, 0).reshape(-1, 3) + tile_centre(tile)
                heights += corners[np.linalg.norm(corners - point, axis=1) < 1, 1].tolist()
    return heights


def test_with_no_world_files_the_track_is_drawn_from_the_database(route, demo_content):
    for file in world_files(route).values():
        file.write_bytes(b"\0rubbish")
    land = Land(setting_of(route, demo_content))
    start = land.rails.sections.start_m[5]
    assert max(track_heights_under(land, start)) == approx(start[1] + 0.325, abs=0.02)


def test_dynamic_track_lies_on_the_database_line(lakes):
    for start in lakes.rails.sections.start_m[3::17]:
        assert max(track_heights_under(lakes, start)) == approx(start[1] + 0.325, abs=0.02)


def test_with_no_terrain_the_ground_follows_the_track_and_tiles_meet(route, demo_content):
    shutil.rmtree(route / "TILES")
    land = Land(setting_of(route, demo_content))
    x, y, z = on_the_line(land).T
    assert land.height_m(x, z) == approx(y - 0.1, abs=0.2)
    tile = tile_of(x[0], z[0])
    here, east, south = (land.ground((tile[0] + i, tile[1] - j)).heights_m for i, j in ((0, 0), (1, 0), (0, 1)))
    assert here[:, -1] == approx(east[:, 0], abs=0.02)
    assert here[-1] == approx(south[0], abs=0.02)


def test_a_broken_terrain_file_is_reported_and_its_stand_in_meets_the_neighbours(route, demo_content, log):
    land = Land(setting_of(route, demo_content))
    tile = tile_of(*on_the_line(land)[20, ::2])
    land.terrain(tile)[1].write_bytes(b"not terrain")
    land = Land(land.setting)
    made_up = land.ground(tile).heights_m
    assert made_up[1:-1, 0] == approx(land.ground((tile[0] - 1, tile[1])).heights_m[1:-1, -1], abs=0.05)
    assert made_up[-1, 1:-1] == approx(land.ground((tile[0], tile[1] - 1)).heights_m[0, 1:-1], abs=0.05)
    assert ["making up ground" in line for line in log.lines()] == [True]


def one_object(land, kind, position_m, **details):
    objects = np.zeros(1, OBJECT)
    objects["kind"], objects["position_m"], objects["rotation"] = kind, position_m, np.eye(3)
    return World(tile_of(*position_m[::2]), objects, ["mud.ace"], **details)


def test_a_forest_stands_on_the_ground_within_its_area_and_off_the_track(lakes):
    centre = lakes.rails.sections.start_m[10]
    world = one_object(lakes, Kind.FOREST, centre, forests={0: Forest("oak.ace", (200, 60), 900, (8, 10))})
    model = forest_model(lakes, world.tile, route_forests(lakes, world))
    x, y, z = (model.vertices["position"][2::4] + tile_centre(world.tile)).T
    assert 600 < len(x) < 900
    assert (np.ptp(x), np.ptp(z)) == approx((200, 60), abs=8)
    assert y == approx(lakes.height_m(x, z) - 0.2, abs=0.01)
    rails = points_along(lakes.rails.sections, 10, np.linspace(0, lakes.rails.sections.length_m[10], 200))[0]
    assert np.hypot(x[:, None] - rails[:, 0], z[:, None] - rails[:, 2]).min() > 2.5


def test_a_transfer_lies_on_the_terrain_s_own_triangles_with_its_top_to_the_north(lakes):
    centre = lakes.rails.sections.start_m[10] + (150, 500, 150)
    world = one_object(lakes, Kind.TRANSFER, centre, transfers={0: Transfer(40, 80)})
    model = transfers_model(lakes, world)
    triangles = triangles_at(model, 0)
    x, y, z = (triangles.mean(axis=1, dtype=np.float64) + tile_centre(world.tile)).T
    assert area_vectors(triangles)[:, 1].min() > 0
    assert y == approx(lakes.height_m(x, z) + 0.02, abs=0.005)
    offsets = (model.vertices["position"] + tile_centre(world.tile) - centre)[:, ::2]
    assert model.vertices["uv"] == approx(0.5 + offsets / (40, -80), abs=1e-4)


def test_many_uses_of_a_missing_shape_are_one_warning_with_its_place(real_content, demo_content, log):
    setting = setting_of(real_content / "ROUTES" / "Roztocze", demo_content)
    for tile in ((-5230, 14886), (-5231, 14886)):
        jobs.load_scenery(setting, tile, frozenset())
    (line,) = [line for line in log.lines() if "A1t100mStrt.s" in line]
    assert "w-005230+014886.w:384: A1t100mStrt.s is missing; drawing it from the track database (" in line


def test_roztocze_s_track_lies_on_ground_where_it_has_no_terrain(real_content, demo_content):
    land = Land(setting_of(real_content / "ROUTES" / "Roztocze", demo_content))
    points = np.array([point for point in on_the_line(land, every=150) if not land.terrain(tile_of(*point[::2]))])
    above_m = points[:, 1] - land.height_m(points[:, 0], points[:, 2])
    assert len(points) > 25
    assert above_m.min() > -0.05
    assert np.percentile(above_m, 90) < 0.35


def test_a_tunnel_whose_shapes_are_missing_gets_a_roof(real_content, demo_content):
    land = Land(setting_of(real_content / "ROUTES" / "Roztocze", demo_content))
    rails = land.rails.sections
    inside = rails.start_m[np.flatnonzero(rails.tunnel)[2]]
    assert track_heights_under(land, inside + np.array([0, 6.3, 0]))


def test_a_cached_tile_is_made_again_when_a_neighbour_that_was_already_in_memory_changes(route, demo_content):
    setting = setting_of(route, demo_content)
    x, z = tile_of(*on_the_line(land := Land(setting))[20, ::2])
    east = jobs.load_ground(setting, (x + 1, z)).ground.heights_m
    assert jobs.load_ground(setting, (x, z)).ground.heights_m[:-1, -1] == approx(east[:-1, 0])
    land.terrain((x + 1, z))[1].write_bytes(b"not terrain")
    land_of(replace(setting, edition=1))  # As a new run would, it forgets what it has read.
    alone = jobs.load_ground(setting, (x, z)).ground.heights_m
    assert alone[:-1, -1] == approx(alone[:-1, -2])
    assert alone[:-1, -1] != approx(east[:-1, 0])
