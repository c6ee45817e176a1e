"""The demo's routes, as the ordinary readers find them."""

from typing import NamedTuple

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import KDTree

from common.coordinates import TILE_M, rotation_from_angles, tile_of
from msts.content import Content, find_texture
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


class Facts(NamedTuple):
    track_km: tuple[float, float]
    stations: int
    least_houses: int


FACTS = {"LAKES": Facts((8, 12), 4, 100), "VALE": Facts((55, 65), 7, 2000)}
"""The length is that of all the track."""


@pytest.fixture(scope="module", params=FACTS)
def content(demo_content, request):
    return Content(demo_content / "ROUTES" / request.param, demo_content)


@pytest.fixture(scope="module")
def facts(content):
    return FACTS[content.route.name]


@pytest.fixture(scope="module")
def roads(content):
    """The road database and its arcs."""
    database = read_track_database(database_file(content.route, load_route(content.route), ".rdb"))
    return database, load_track_sections(track_section_files(content)).arcs(database.sections["section_id"])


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
    tiles, heights_m = np.floor(points[:, ::2] / TILE_M + 0.5), np.full(len(points), np.nan)
    for tile, ground in grounds.items():
        here = (tiles == tile).all(axis=1)
        heights_m[here] = ground.height_m(points[here, 0], points[here, 2])
    return heights_m


def placed(worlds, *words):
    """Where the objects stand whose shapes have any of the words in their names."""
    named = ([any(word in name for word in words) for name in world.names] for world in worlds)
    chosen = [world.objects[np.array(has)[world.objects["name"]]] for world, has in zip(worlds, named, strict=True)]
    return np.concatenate(chosen)["position_m"]


def from_nearest_m(points, others):
    """In plan."""
    return KDTree(others[:, ::2]).query(points[:, ::2])[0]


def in_tunnel(content, database):
    return load_track_sections(track_section_files(content)).shapes_of(database.sections["shape_id"])["is_tunnel"]


def test_every_file_reads_without_a_warning_and_all_that_it_names_is_there(content, log):
    """It uses none of the module's fixtures, which are read before the log is opened."""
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
    tiles = [*terrain_files(content.route).values(), *terrain_files(content.route, "LO_TILES").values()]
    for terrain in map(read_terrain, tiles):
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


def test_track_has_no_kinks_and_is_fit_for_a_main_line(database, arcs, facts):
    pitches, headings, _ = database.sections["angles_r"].T
    joined = np.diff(database.sections["node"]) == 0
    assert np.diff(headings)[joined] == approx((arcs[0] * arcs[1])[:-1][joined], abs=1e-4)
    assert np.abs(np.diff(pitches)[joined]).max() < 1 / 150
    assert 1 / 100 < np.abs(pitches).max() < 1 / 64
    assert np.abs(arcs[1]).max() < 1 / 250
    assert facts.track_km[0] < arcs[0].sum() / 1000 < facts.track_km[1]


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
def test_the_ground_carries_the_ballast_and_never_covers_it(content, database, arcs, terrains, worlds, right_m):
    points = along(database, arcs, np.linspace(0, 1, 9), right_m)[~in_tunnel(content, database)].reshape(-1, 3)
    on_an_arch = from_nearest_m(points, placed(worlds, "arch_1", "arch_2")) < 9
    ground_above_line_m = ground_m(terrains, points) - points[:, 1]
    assert ground_above_line_m.max() < 0.1
    assert ground_above_line_m[~on_an_arch].min() > -0.35
    assert np.median(ground_above_line_m[on_an_arch]) < -10


def test_in_a_tunnel_the_ground_is_under_the_floor_or_over_the_roof(content, database, arcs, terrains):
    bore = along(database, arcs, np.linspace(0, 1, 12))[in_tunnel(content, database)].reshape(-1, 3)
    tiles = np.floor(bore[:, ::2] / TILE_M + 0.5).astype(int)
    samples = np.rint((bore[:, ::2] / TILE_M - tiles) * (256, -256) + 128).astype(int).clip(0, 255)
    above_m = np.array(
        [terrains[tuple(tile)].heights_m[row, column] for tile, (column, row) in zip(tiles, samples, strict=True)]
    )
    above_m -= bore[:, 1]
    assert len(bore) > 0 or content.route.name == "LAKES"
    assert above_m[(above_m > 0) & (above_m < 8)].tolist() == []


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


def test_platforms_come_in_pairs_long_enough_for_the_trains(database, facts):
    items = database.items
    for item, platform in items.platforms.items():
        assert items.platforms[platform.other_end].other_end == item
        assert np.linalg.norm(np.subtract(*items.places["position_m"][[item, platform.other_end]])) > 150
    assert len({platform.station for platform in items.platforms.values()}) == facts.stations


def test_houses_stand_on_the_ground_and_apart(terrains, worlds, facts):
    houses = placed(worlds, "_house", "cottage", "terrace", "shops", "church")
    assert len(houses) > facts.least_houses
    assert houses[:, 1] == approx(ground_m(terrains, houses), abs=0.8)
    assert min(from_nearest_m(houses[start::2], houses[1 - start :: 2]).min() for start in (0, 1)) > 7


def test_nothing_stands_on_the_track_or_the_roads(content, database, arcs, roads, worlds):
    track = along(database, arcs, np.linspace(0, 1, 20))[~in_tunnel(content, database)].reshape(-1, 3)
    lanes = along(*roads, np.linspace(0, 1, 12)).reshape(-1, 3)
    houses, posts = placed(worlds, "_house", "cottage", "terrace", "shops", "barn"), placed(worlds, "pole", "limit")
    trees = [w.objects["position_m"][row] for w in worlds for row, f in w.forests.items() if f.tree_size_m[1] > 5]
    for things, from_track_m, from_lane_m in (
        (houses, 15, 5),
        (np.array(trees), 10, 4),
        (placed(worlds, "fence", "sheep", "cow"), 4, 3),
        (posts, 2.1, 2),
    ):
        assert from_nearest_m(things, track).min() > from_track_m
        assert from_nearest_m(things, lanes).min() > from_lane_m


def test_roads_lie_on_the_ground_or_on_arches_and_meet_the_line_only_where_they_should(
    database, arcs, roads, terrains, worlds
):
    lanes = along(*roads, [0.1, 0.5, 0.9]).reshape(-1, 3)
    above_ground_m, on_an_arch = (
        lanes[:, 1] - ground_m(terrains, lanes),
        from_nearest_m(lanes, placed(worlds, "road_arch")) < 12,
    )
    assert above_ground_m.min() > -0.2
    assert above_ground_m[~on_an_arch].max() < 0.6
    meets_line = from_nearest_m(lanes, along(database, arcs, np.linspace(0, 1, 12)).reshape(-1, 3)) < 12
    assert (on_an_arch | (from_nearest_m(lanes, placed(worlds, "crossing_")) < 20))[meets_line].all()
    assert np.abs(roads[0].sections["angles_r"][:, 0]).max() < 1 / 5


def test_masts_on_viaducts_stand_within_the_parapets(worlds):
    arches = placed(worlds, "arch_1", "arch_2")
    assert from_nearest_m(placed(worlds, "mast"), arches).min() < 9
    assert from_nearest_m(placed(worlds, "platform_mast", "long_mast"), arches).min() > 9


def test_each_platform_is_on_the_side_that_its_world_object_says(database, worlds):
    boards, places = placed(worlds, "board_"), database.items.places["position_m"]
    platforms = [(places[list(w.track_items[row])], side) for w in worlds for row, side in w.platform_sides.items()]
    assert len(platforms) == len(database.items.platforms) // 2
    for (first, last), side in platforms:
        board = boards[np.linalg.norm(boards - first, axis=1).argmin()]
        assert (np.cross(last - first, board - first)[1] > 0) == (side == 0x2)
