"""The demo's route, as the ordinary readers find it."""

import numpy as np
import pytest
from pytest import approx

from common.coordinates import TILE_M, rotation_from_angles, tile_of
from msts.activity import read_activity, read_service, service_file
from msts.consist import read_consist
from msts.content import Content, find_texture
from msts.path import read_path
from msts.route import database_file, load_route
from msts.shape import read_shape
from msts.terrain import PATCH_WATER, read_terrain
from msts.texture import read_texture
from msts.tile_names import terrain_files
from msts.track_database import NodeKind, read_track_database
from msts.track_geometry import arc_points
from msts.track_sections import load_track_sections, track_section_files
from msts.world import read_world, world_files
from viewer3d.scenery.ground import Ground


@pytest.fixture(scope="module")
def content(demo_content):
    return Content(demo_content / "ROUTES" / "LAKES", demo_content)


@pytest.fixture(scope="module")
def database(content):
    return read_track_database(database_file(content.route, load_route(content.route)))


@pytest.fixture(scope="module")
def arcs(content, database):
    return load_track_sections(track_section_files(content)).arcs(database.sections["section_id"])


@pytest.fixture(scope="module")
def worlds(content):
    return [read_world(file) for file in world_files(content.route).values()]


@pytest.fixture(scope="module")
def terrains(content):
    return {square.south_west: read_terrain(file) for square, file in terrain_files(content.route).items()}


def along(database, arcs, shares, right_m=0.0):
    """(sections, shares, 3): points at those shares of every section's length."""
    local = arc_points(np.outer(arcs[0], shares), arcs[1][:, None]) + np.array([right_m, 0, 0])
    rotations = rotation_from_angles(database.sections["angles_r"])
    return database.sections["position_m"][:, None] + np.einsum("nij,nsj->nsi", rotations, local)


def ground_m(terrains, points):
    """The height of the triangles that are drawn."""
    grounds = {}
    for (x, z), terrain in terrains.items():
        near = [[terrains.get((x + east, z - south), terrain).heights_m for east in (0, 1)] for south in (0, 1)]
        grounds[x, z] = Ground((x, z), np.block(near)[:257, :257])
    return np.array([grounds[tile_of(x, z)].height_m(x, z) for x, _, z in points])


def placed(worlds, *names):
    chosen = [w.objects[np.isin(np.array(w.names)[w.objects["name"]], names)] for w in worlds]
    return np.concatenate(chosen)["position_m"]


def test_every_file_reads_without_a_warning_and_all_that_it_names_is_there(content, log):
    route = load_route(content.route)
    read_track_database(database_file(content.route, route))
    load_track_sections(track_section_files(content))
    textures = [content.in_route(route.graphic), content.in_route(route.loading_screen)]
    names, shapes = set(), set()
    for world in map(read_world, world_files(content.route).values()):
        names |= {forest.texture for forest in world.forests.values()}
        shapes |= {world.names[name] for name in world.objects["name"][world.shows_shape()]}
    for shape in (read_shape(content.shape(name, is_global=False)) for name in shapes):
        names |= {each.material.texture for level in shape.lod_controls[0] for each in level.primitives}
    textures += [find_texture(name, content.texture_folders()) for name in names]
    for terrain in map(read_terrain, terrain_files(content.route).values()):
        textures += [content.in_route(f"TERRTEX/{name}") for s in terrain.shaders for name in (s.ground, s.detail)]
    assert len(shapes) > 15
    assert all(read_texture(file).width for file in set(textures))
    assert log.lines() == []


def test_each_section_ends_where_the_next_or_its_node_begins(database, arcs):
    starts, ends = along(database, arcs, [0, 1]).swapaxes(0, 1)
    bounds, nodes = database.section_bounds(), database.nodes
    for edge in np.flatnonzero(nodes["kind"] == NodeKind.VECTOR):
        first, last = nodes["position_m"][nodes["pins"][edge, :2]]
        rows = slice(bounds[edge], bounds[edge + 1])
        assert np.vstack([first, ends[rows]]) == approx(np.vstack([starts[rows], last]), abs=0.005)


def test_track_has_no_kinks_and_is_fit_for_a_main_line(database, arcs):
    pitches, headings, _ = database.sections["angles_r"].T
    joined = np.diff(database.sections["node"]) == 0
    assert np.diff(headings)[joined] == approx((arcs[0] * arcs[1])[:-1][joined], abs=1e-4)
    assert np.abs(np.diff(pitches)[joined]).max() < 1 / 150
    assert 1 / 100 < np.abs(pitches).max() < 1 / 70
    assert np.abs(arcs[1]).max() < 1 / 250
    assert 8000 < arcs[0].sum() < 12000


def test_pins_lead_back_to_where_they_came_from(database):
    nodes = database.nodes
    counts = {NodeKind.END: 1, NodeKind.VECTOR: 2, NodeKind.JUNCTION: 3}
    for number, node in enumerate(nodes[1:], 1):
        assert np.count_nonzero(node["pins"]) == counts[node["kind"]]
        for linked, direction in zip(node["pins"][node["pins"] > 0], node["directions"], strict=False):
            assert number in (nodes["pins"][linked, :1] if direction else nodes["pins"][linked, 1:])


def test_the_exits_of_points_follow_the_paths_of_their_shape(content, database, arcs):
    table, nodes, bounds = load_track_sections(track_section_files(content)), database.nodes, database.section_bounds()
    ends = along(database, arcs, [0, 1])
    junctions = nodes[nodes["kind"] == NodeKind.JUNCTION]
    assert len(junctions) >= 6
    for junction in junctions:
        facing = rotation_from_angles(junction["angles_r"] + (0, np.pi, 0))
        paths = table.shape(junction["shape_id"]).paths
        for path, edge, forward in zip(paths, junction["pins"][1:3], junction["directions"][1:3], strict=True):
            heel = junction["position_m"] + facing @ arc_points(*table.arcs(path.section_ids))[0]
            assert heel == approx(ends[bounds[edge], 1] if forward else ends[bounds[edge + 1] - 1, 0], abs=0.005)


def test_dynamic_track_in_the_world_lies_on_the_database(database, arcs, worlds):
    owners = zip(map(tuple, database.sections["tile"].tolist()), database.sections["uid"].tolist(), strict=True)
    ends = dict(zip(owners, along(database, arcs, [1])[:, 0], strict=True))
    tracks = [(w.tile, w.objects[row], track.arcs[0]) for w in worlds for row, track in w.dynamic_tracks.items()]
    assert len(tracks) > 100
    for tile, entry, arc in tracks:
        end = entry["position_m"] + entry["rotation"] @ arc_points(arc.length_m, arc.curvature_pm)
        assert end == approx(ends[tile, entry["uid"]], abs=0.005)


@pytest.mark.parametrize("right_m", [-1.7, 1.7])
def test_the_ground_carries_the_ballast_and_never_covers_it(database, arcs, terrains, worlds, right_m):
    points = along(database, arcs, np.linspace(0, 1, 9), right_m).reshape(-1, 3)
    on_an_arch = np.linalg.norm(points[:, None] - placed(worlds, "arch_1.s"), axis=2).min(axis=1) < 8.3
    ground_above_line_m = ground_m(terrains, points) - points[:, 1]
    assert ground_above_line_m.max() < 0.1
    assert ground_above_line_m[~on_an_arch].min() > -0.35
    assert ground_above_line_m[on_an_arch].min() < -10


def test_terrain_reaches_far_on_all_sides(database, terrains):
    offsets = [(x, 0, z) for x in (-1800, 1800) for z in (-1800, 1800)]
    corners = (database.sections["position_m"][:, None] + offsets).reshape(-1, 3)
    assert {tile_of(x, z) for x, _, z in corners} <= terrains.keys()


def test_water_fills_the_lake_to_its_shores(terrains):
    (level_m,) = {height for terrain in terrains.values() for height in terrain.water_m or ()}
    wet_m2 = 0
    for terrain in terrains.values():
        submerged = terrain.heights_m.reshape(16, 16, 16, 16).min(axis=(1, 3)) < level_m
        assert (terrain.patch_flags[submerged] & PATCH_WATER).all()
        wet_m2 += (terrain.heights_m < level_m).mean() * TILE_M**2
    assert wet_m2 > 1e6


def test_houses_stand_on_the_ground_and_nothing_stands_on_the_track(database, arcs, terrains, worlds):
    names = {name for world in worlds for name in world.names}
    houses = placed(worlds, *(name for name in names if any(w in name for w in ("house", "cottage", "church"))))
    assert len(houses) > 50
    assert houses[:, 1] == approx(ground_m(terrains, houses), abs=0.3)
    trees = [w.objects["position_m"][row] for w in worlds for row, f in w.forests.items() if f.tree_size_m[1] > 2]
    track = along(database, arcs, np.linspace(0, 1, 20)).reshape(-1, 3)
    for things, least_m in ((houses, 18), (trees, 8), (placed(worlds, "fence.s", "sheep.s"), 4)):
        assert min(np.hypot(*(track - thing)[:, ::2].T).min() for thing in things) > least_m


def test_each_activity_has_a_train_and_a_path_on_the_track(content, database, arcs, log):
    track = along(database, arcs, np.linspace(0, 1, 200)).reshape(-1, 3)
    junctions = database.nodes["position_m"][database.nodes["kind"] == NodeKind.JUNCTION]
    journeys = []
    for file in sorted((content.route / "ACTIVITIES").iterdir()):
        activity = read_activity(file)
        service = read_service(service_file(content.route, activity))
        consist = read_consist(content.in_roots(f"TRAINS/CONSISTS/{service.consist}.con"))
        path = read_path(content.in_route(f"PATHS/{service.path}.pat"))
        for node in path.main_line():
            assert np.linalg.norm((junctions if node.is_junction else track) - node.position_m, axis=1).min() < 0.6
        journeys.append((consist.cars[0].file, activity.start_time_s, activity.season, path.start_name, path.end_name))
    assert journeys[0] == ("diesel", 36_000, "summer", "Aldermere", "Kirkfell")
    assert {journey[3] for journey in journeys} == {"Aldermere", "Kirkfell"}
    assert log.lines() == []


def test_platforms_come_in_pairs_long_enough_for_the_trains(database):
    items = database.items
    for item, platform in items.platforms.items():
        assert items.platforms[platform.other_end].other_end == item
        assert np.linalg.norm(np.subtract(*items.places["position_m"][[item, platform.other_end]])) > 150
    assert len({platform.station for platform in items.platforms.values()}) == 4
