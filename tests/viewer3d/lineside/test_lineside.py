"""Points, animated scenery, road traffic, wire and distant hills, from a small route's files. Its lines run north."""

import math

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.conditions import Season, Weather
from msts.ace import write_ace
from msts.content import Content
from msts.lookup import forget_listings
from msts.material import Material
from msts.road_cars import RoadCar, read_road_cars, write_road_cars
from msts.route import Route
from msts.shape_descriptor import ShapeDescriptor, write_shape_descriptor
from msts.shape_records import Animation, Keys, Level, Motion, Primitive, Shape
from msts.shape_writer import write_shape
from msts.terrain import Terrain, TerrainShader, upright_uvs
from msts.terrain_writer import write_terrain
from msts.texture_variants import NIGHT
from msts.tile_names import tile_name
from msts.track_database import NodeKind, write_track_database
from msts.track_items import ITEM, ItemKind, TrackItems
from msts.track_sections import Arc, write_route_sections
from msts.world import world_name, write_world
from msts.world_records import ANIMATED, OBJECT, CarSpawner, Kind, LevelCrossing, World
from simulator.signals.crossings import CrossingApproach
from tests.simulator.tracks import Plan, backward, forward
from tests.viewer3d.models import run_inline
from tests.viewer3d.test_streaming import CountingStore
from viewer3d.lineside.road_traffic import RoadTraffic
from viewer3d.model import PART_POSE
from viewer3d.scenery import jobs
from viewer3d.scenery.distant import distant_files, load_distant
from viewer3d.scenery.land import Dress, Setting
from viewer3d.scenery.textures import load_texture
from viewer3d.signals.signal_viewer import SignalViewer
from viewer3d.streaming import Focus, Streaming

CROSSING_M, TRACK_ITEM = 300.0, 7
CLOSED = {TRACK_ITEM: CrossingApproach(400.0, 20.0)}


def slider():
    """A triangle, and another that slides 1 m east from frame 0 to frame 1, a frame a second."""
    corners = np.array([(0, 0, 0), (0, 1, 0), (1, 0, 0)], np.float32)
    primitives = tuple(Primitive(Material("wall.ace"), np.arange(3, dtype=np.uint32), part) for part in range(2))
    level = Level(2000, corners, np.tile(np.float32([0, 0, -1]), (3, 1)), corners[:, :2], primitives, (-1, 0))
    slide = Motion(1, position=Keys(np.float32([0, 1]), np.float32([(0, 0, 0), (1, 0, 0)])))
    matrices = np.tile(np.eye(3, 4, dtype=np.float32), (2, 1, 1))
    return Shape(6, ("MAIN", "BLADE"), matrices, ((level,),), Animation(1, 1, (slide,)))


@pytest.fixture
def make(tmp_path, demo_content):
    folder = tmp_path / "ROUTES" / "r"

    def make(kinds=(), flags=0, detail_level=0, details=None, **route):
        rails, road = Plan(), Plan()
        trunk = rails.track(300)
        rails.junction(backward(trunk), *(forward(rails.track(300, after=trunk)) for _ in range(2)))
        write_track_database(folder / "r.tdb", rails.database())
        first = road.track(300)
        road.join(first, road.track(300, after=first))
        items = [(ItemKind.CAR_SPAWNER, 1, 20), (ItemKind.CAR_SPAWNER, 2, 280), (ItemKind.LEVEL_CROSSING, 1, 299)]
        places = np.array([(*item, (0, 0, item[2] + 300 * (item[1] - 1))) for item in items], ITEM)
        write_track_database(folder / "r.rdb", msgspec.structs.replace(road.database(), items=TrackItems(places)))
        write_route_sections(folder / "tsection.dat", dict.fromkeys(range(3), Arc(300.0, 0.0)), {})
        write_shape(folder / "SHAPES" / "slider.s", slider())
        write_shape_descriptor(folder / "SHAPES" / "slider.sd", ShapeDescriptor(texture_variants=NIGHT | 0x8))
        for variant in (".", "Night", "Autumn"):
            (folder / "TEXTURES" / variant).mkdir(parents=True, exist_ok=True)
            write_ace(folder / "TEXTURES" / variant / "wall.ace", np.zeros((4, 4, 3), np.uint8))
        write_road_cars(folder / "carspawn.dat", [RoadCar("slider.s", 5)])
        objects = np.zeros(len(kinds), OBJECT)
        objects["kind"], objects["rotation"], objects["flags"] = kinds, np.eye(3), flags
        objects["detail_level"] = detail_level
        write_world(folder / "WORLD" / world_name((0, 0)), World((0, 0), objects, ["slider.s"], **details or {}))
        forget_listings()
        named = Route(route_id="r", name="r", database_name="r", **route)
        return Setting(Content(folder, demo_content), named, Season.SUMMER, Weather.CLEAR)

    return make


def scenery(setting):
    return jobs.load_scenery(setting, (0, 0), frozenset())


def slid_m(viewer, workings, clock_s, exit_=0):
    points = np.array([exit_], np.uint8)
    posed, _ = viewer.placements(workings, np.empty(0, np.int32), {}, clock_s, is_day=True, points=points)
    return float(posed[posed["model"] == PART_POSE]["position"][0, 0])


def test_blades_move_over_when_the_points_are_thrown_and_are_not_drawn_twice(make):
    tile, viewer = scenery(make([Kind.TRACK])), SignalViewer()
    slides = [slid_m(viewer, tile.workings, *when) for when in ((0, 0), (0.4, 1), (2, 1), (4, 0))]
    assert slides == approx([0, 0.5, 1, 0], abs=1e-4)
    assert not any("slider" in tile.objects.shapes[model].file for model in tile.objects.placements["model"])


def test_flagged_scenery_loops_at_its_own_rate_and_other_scenery_stands_still(make):
    tile, viewer = scenery(make([Kind.STATIC, Kind.STATIC], flags=[ANIMATED, 0])), SignalViewer()
    assert [slid_m(viewer, tile.workings, clock_s) for clock_s in (0, 0.25, 1.5)] == approx([0, 0.25, 0.5], abs=1e-4)
    assert tile.workings.movers["loops"].sum() == 1


@pytest.mark.parametrize(
    ("route", "top_m"),
    [
        ({"electrified": True, "wire_height_m": 5.5}, 6.5),
        ({"electrified": True, "wire_height_m": 1000}, 0),
        ({"electrified": True, "wire_modelled": True}, 0),
        ({}, 0),
    ],
)
def test_wire_hangs_over_an_electrified_route_unless_its_builder_hid_or_modelled_it(make, route, top_m):
    wire = scenery(make(**route)).models[-2]
    assert wire.vertices["position"][:, 1].max(initial=0) == approx(top_m, abs=0.1)


def road(make, ends=(0, 1)):
    details = {
        "car_spawners": {0: CarSpawner(4, 15)},
        "level_crossings": {1: LevelCrossing(30, 50)},
        "road_items": {0: ends, 1: (2,)},
        "track_items": {1: (TRACK_ITEM,)},
    }
    return scenery(make([Kind.CAR_SPAWNER, Kind.LEVEL_CROSSING], details=details)).workings.lanes


def driven(traffic, lanes, from_s, to_s, crossings):
    frames = (traffic.placements(lanes, np.zeros(3), crossings, clock_s) for clock_s in np.arange(from_s, to_s, 0.1))
    return np.array([rows["position"][:, 2] for rows in frames])


@pytest.mark.parametrize(("ends", "way"), [((0, 1), 1), ((1, 0), -1)])
def test_cars_drive_from_the_first_item_to_the_second_at_the_spawners_speed_and_interval(make, ends, way):
    lanes, traffic = road(make, ends), RoadTraffic()
    north_m = driven(traffic, lanes, 0, 60, {})
    assert np.median(np.diff(north_m, axis=0)) / 0.1 == approx(15 * way, rel=0.08)
    assert north_m.shape[1] == approx(560 / 15 / 4, abs=1)
    assert north_m.min() >= 20 and north_m.max() <= 580
    facing = traffic.placements(lanes, np.zeros(3), {}, 60)["rotation"][:, 2, 2]
    assert np.median(facing) == approx(way)


def test_cars_queue_short_of_a_closed_crossing_without_touching_and_go_on_when_it_opens(make):
    lanes, traffic = road(make), RoadTraffic()
    queue_m = np.sort(driven(traffic, lanes, 0, 90, CLOSED)[-1])
    assert CROSSING_M - 20 < queue_m[-1] < CROSSING_M - 8
    assert np.diff(queue_m) == approx(7.5, abs=0.5)
    assert (driven(traffic, lanes, 90, 115, {})[-1] > CROSSING_M).sum() > len(queue_m) / 2


def test_a_spawner_without_a_road_costs_only_itself(make, log):
    assert road(make, (0, 99)) == ()
    assert any("car spawner" in line for line in log.lines())


def test_open_rails_lists_are_found_by_name(tmp_path):
    file = tmp_path / "carspawn.dat"
    file.write_text('1 CarSpawnerList ( ListName ( "Lorries" ) 1 CarSpawnerItem ( "big one.s" 13 ) )')
    assert read_road_cars(file) == {"": (), "lorries": (RoadCar("big one.s", 13),)}


def test_textures_follow_the_hour_and_the_season_and_the_old_ones_are_let_go(make):
    loaded, store = [], CountingStore()

    def submit(about, job, *arguments):
        if job is load_texture and "wall" in about:
            loaded.append(about.replace("\\", "/").split("/")[-2])
        return run_inline(about, job, *arguments)

    streaming, held = Streaming(make([Kind.STATIC]), 600, submit, store), []
    for season, night in ((Season.SUMMER, False), (Season.SUMMER, True), (Season.AUTUMN, False)):
        dress = Dress(season, False, night)
        for _ in range(3):
            streaming.follow(Focus((0, 0), (0, 0), dress=dress))
        assert streaming.scene.dress == dress
        held.append(len(store.held))
    assert loaded == ["TEXTURES", "Night", "Autumn"]
    assert len(set(held)) == 1


def test_distant_hills_stand_where_their_file_says_and_are_loaded_only_within_the_horizon(make):
    setting, heights_m = make(), np.zeros((64, 64), np.float32)
    heights_m[16, 48] = 900
    flags = np.zeros((4, 4), np.uint32)
    terrain = Terrain(256, heights_m, (TerrainShader(),), flags, flags, np.tile(upright_uvs(16), (4, 4, 1)))
    write_terrain(setting.content.route / "LO_TILES" / f"{tile_name((0, 0), 12)}.t", terrain)
    forget_listings()
    streaming = Streaming(setting, 600, run_inline, CountingStore())
    streaming.follow(Focus((0, 0), (0, 0)))
    (placed,), (square,) = streaming.scene.distant, distant_files(setting)
    model = load_distant(setting, square)
    points_m = model.vertices["position"][model.indices] + placed["position"]
    assert points_m[points_m[:, 1].argmax()] == approx((48 * 256 - 1024, 900, 48 * 256 - 1024), abs=0.1)
    assert model.radius_m > 8192 * math.sqrt(2)
    streaming.follow(Focus((-20_000, 0), (-20_000, 0)))
    assert not len(streaming.scene.distant)


@pytest.mark.parametrize("right_exit", [0, 1])
def test_points_with_no_shape_get_a_lever_that_leans_to_the_side_that_is_set(make, right_exit):
    setting, rails = make(), Plan()
    trunk = rails.track(300)
    straight, curve = rails.track(300, after=trunk), rails.track((40, 0.005), after=trunk)
    rails.junction(backward(trunk), *(forward(straight), forward(curve))[:: 1 if right_exit else -1])
    database = rails.database()
    database.nodes["angles_r"][:, 1] = math.pi
    write_track_database(setting.content.route / "r.tdb", database)
    arcs = {0: Arc(300.0, 0.0), 1: Arc(300.0, 0.0), 2: Arc(40.0, 0.005)}
    write_route_sections(setting.content.route / "tsection.dat", arcs, {})
    tile, viewer = scenery(setting), SignalViewer()
    workings, shapes = tile.workings, tile.objects.shapes
    (lever,) = jobs.load_shapes(setting, [shapes[workings.movers["placement"]["model"][0]]])
    weight_m = max(lever.vertices["position"], key=lambda point_m: point_m[1])
    for exit_ in (0, 1):
        points = np.array([exit_], np.uint8)
        stand, arm = viewer.placements(workings, np.empty(0, np.int32), {}, 9 * exit_, is_day=True, points=points)[0]
        assert stand["position"] == approx([0, 0, 300], abs=0.01)
        east_m = (arm["position"] + arm["rotation"] @ weight_m)[0]
        assert (east_m - 2.3) * (1 if exit_ == right_exit else -1) > 0.15  # Its pivot is 2.3 m from the line.


def test_a_junction_that_is_joined_to_no_track_costs_nothing_else(make):
    setting, rails = make(), Plan()
    rails.track(300)
    rails._node(NodeKind.JUNCTION)
    write_track_database(setting.content.route / "r.tdb", rails.database())
    assert any(len(model.vertices) for model in scenery(setting).models)
