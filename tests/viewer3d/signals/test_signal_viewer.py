"""From a small route's files to what is placed in a frame. Its track runs north from the origin."""

import math

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.conditions import Season, Weather
from msts.content import Content
from msts.lookup import forget_listings
from msts.material import Material
from msts.route import Route
from msts.shape_records import Animation, Keys, Level, Motion, Primitive, Shape
from msts.shape_writer import write_shape
from msts.track_database import write_track_database
from msts.track_items import ITEM, ItemKind, SignalHead, SpeedPost, TrackItems
from msts.track_sections import Arc, write_route_sections
from msts.world import world_name, write_world
from msts.world_records import OBJECT, Kind, LevelCrossing, Signal, SpeedSign, World
from simulator.signals.crossings import CrossingApproach
from tests.simulator import tracks
from viewer3d.model import PART_POSE, Surface
from viewer3d.scene import DRAW, Drawable, build_scene
from viewer3d.scenery import jobs
from viewer3d.scenery.land import Setting
from viewer3d.signals.signal_viewer import SignalViewer

CONFIG = """
LightsTab ( 2 LightsTabEntry ( "r" colour ( 255 255 0 0 ) ) LightsTabEntry ( "g" colour ( 255 0 255 0 ) ) )
SignalTypes ( 1 SignalType ( "home" SignalFlags ( SEMAPHORE ) SemaphoreInfo ( 2 ) SigFlashDuration ( 0.75 0.25 )
  SignalLights ( 2 SignalLight ( 0 "r" Position ( -0.3 0.2 0.1 ) Radius ( 0.1 ) )
                   SignalLight ( 1 "g" Position ( 0 0 0 ) Radius ( 0.1 ) SignalFlags ( SEMAPHORE_CHANGE ) ) )
  SignalDrawStates ( 3 SignalDrawState ( 0 "on" DrawLights ( 1 DrawLight ( 0 ) ) )
    SignalDrawState ( 1 "off" DrawLights ( 1 DrawLight ( 1 ) ) SemaphorePos ( 2 ) )
    SignalDrawState ( 2 "call" DrawLights ( 1 DrawLight ( 0 SignalFlags ( FLASHING ) ) ) ) ) ) )
SignalShapes ( 1 SignalShape ( "mast.s" "" SignalSubObjs ( 2
  SignalSubObj ( 0 "ARM" "" SigSubType ( SIGNAL_HEAD ) SigSubSType ( "home" ) ) SignalSubObj ( 1 "PLATE" "" ) ) ) )
"""
RED, GREEN = [1, 0, 0], [0, 1, 0]
SIGNAL, CROSSING, POST = range(3)
"""Track items."""
FOOT_M = np.array([3.0, 0.0, 500.0])


def mast():
    """A post, an arm 5 m up that is raised by 1 m at frame 1, and a plate. Each is a triangle."""
    matrices = np.tile(np.eye(3, 4, dtype=np.float32), (3, 1, 1))
    matrices[1, 1, 3] = 5
    corners = np.array([(0, 0, 0), (0, 1, 0), (1, 0, 0)], np.float32)
    primitives = tuple(Primitive(Material(None), np.arange(3, dtype=np.uint32), part) for part in range(3))
    level = Level(2000, corners, np.tile(np.float32([0, 0, -1]), (3, 1)), corners[:, :2], primitives, (-1, 0, 0))
    rise = Motion(1, position=Keys(np.float32([0, 1]), np.float32([(0, 5, 0), (0, 6, 0)])))
    return Shape(6, ("POST", "Arm", "PLATE"), matrices, ((level,),), Animation(1, 30, (rise,)))


class Lineside:
    def __init__(self, folder, kind=Kind.SIGNAL, *, shape="mast.s", fitted=3, signal_type="home", animation_s=4.0):
        route, database = folder / "ROUTES" / "r", self._database(signal_type)
        write_track_database(route / "r.tdb", database)
        write_route_sections(route / "tsection.dat", {0: Arc(1000.0, 0.0)}, {})
        write_shape(route / "SHAPES" / "mast.s", mast())
        (route / "SHAPES" / "broken.s").write_text("no shape")
        (route / "sigcfg.dat").write_text(CONFIG)
        objects = np.zeros(1, OBJECT)
        objects["kind"], objects["position_m"], objects["rotation"] = kind, FOOT_M, np.eye(3)
        details = {
            Kind.STATIC: {},
            Kind.SIGNAL: {"signals": {0: Signal(fitted, ((0, SIGNAL),))}},
            Kind.LEVEL_CROSSING: {
                "level_crossings": {0: LevelCrossing(30, 50, 0, animation_s)},
                "track_items": {0: (CROSSING,)},
            },
            Kind.SPEED_POST: {
                "speed_signs": {0: SpeedSign("footplate_signs.ace", (0.2, 0.15, 0), ((0, 2, 0, 0),))},
                "track_items": {0: (POST,)},
            },
        }
        write_world(route / "WORLD" / world_name((0, 0)), World((0, 0), objects, [shape], **details[kind]))
        forget_listings()
        named = Route(route_id="r", name="r", database_name="r")
        self.setting = Setting(Content(route, self.demo), named, Season.SUMMER, Weather.CLEAR)
        self.tile, self.viewer = jobs.load_scenery(self.setting, (0, 0), frozenset()), SignalViewer()
        self.publish()

    def publish(self):
        """As the loader does, with the tile twice over."""
        counts = len(self.tile.objects.shapes), len(self.tile.lamps)
        shapes, lamps = ([Drawable(1, np.empty(0), np.empty(0, DRAW)) for _ in range(count)] for count in counts)
        stands = [(shapes + lamps, self.tile.objects.placements)]
        self.scene = build_scene(1, stands, {}, {}, [(shapes, lamps, self.tile.workings)] * 2)

    def at(self, clock_s, draw_state=0, crossings=None):
        """How far the arm has risen, and the colours that are lit."""
        draw_states = np.array([draw_state], np.int32)
        movers, self.lamps = self.viewer.placements(
            self.scene.workings, draw_states, crossings or {}, clock_s, is_day=True
        )
        self.lamps = self.lamps[len(self.lamps) // 2 :]
        arms = movers[movers["model"] == PART_POSE]
        return approx(arms["position"][-1, 1] if len(arms) else None, abs=1e-4), self.lamps["rotation"][
            :, :, 0
        ].tolist()

    def generated(self):
        return [model for model in self.tile.models if any("signs" in each.stand_in for each in model.materials)]

    @staticmethod
    def _database(signal_type):
        track = tracks.Plan()
        track.track(1000)
        kinds = ItemKind.SIGNAL, ItemKind.LEVEL_CROSSING, ItemKind.SPEED_POST
        places = np.array([(kind, 1, 500, (math.nan,) * 3) for kind in kinds], ITEM)
        items = TrackItems(
            places, signals={SIGNAL: SignalHead(signal_type, True)}, speed_posts={POST: SpeedPost(0x42, 60, 0)}
        )
        return msgspec.structs.replace(track.database(), items=items)


@pytest.fixture(autouse=True)
def _demo(demo_content, monkeypatch):
    monkeypatch.setattr(Lineside, "demo", demo_content, raising=False)


def test_a_lamp_stands_in_its_heads_frame_and_shines_at_the_train(tmp_path):
    line = Lineside(tmp_path)
    assert line.at(0) == (0, [RED])
    assert line.lamps["position"][0] == approx(FOOT_M + np.array([0.3, 5.2, -0.1]))
    assert line.lamps["rotation"][0, :, 2] == approx([0, 0, -1])


def test_an_arm_takes_its_time_across_a_new_scene_and_its_lamp_is_dark_meanwhile(tmp_path):
    """The animation has two keys, so position 2 is frame 1."""
    line = Lineside(tmp_path)
    line.at(10)
    assert line.at(10.5, 1) == (0.25, [])
    line.publish()
    assert line.at(11, 1) == (0.5, [])
    assert line.at(13, 1) == (1, [GREEN])
    assert line.at(5, 0) == (0, [RED])  # The clock has gone back.


def test_a_signal_that_comes_into_view_is_already_where_it_should_be(tmp_path):
    assert Lineside(tmp_path).at(0, 1) == (1, [GREEN])


def test_a_flashing_lamp_keeps_its_times_and_an_undefined_draw_state_shows_nothing(tmp_path):
    line = Lineside(tmp_path)
    assert [line.at(86_400 + after_s, 2)[1] for after_s in (0.1, 0.7, 0.8, 1.1)] == [[RED], [RED], [], [RED]]
    assert line.at(86_402, -1) == line.at(86_403, 99) == (0, [])


@pytest.mark.parametrize(("fitted", "triangles", "moves"), [(3, 3, True), (1, 2, True), (2, 2, False), (0, 1, False)])
def test_only_fitted_parts_are_drawn_and_an_arm_moves_at_any_distance(tmp_path, fitted, triangles, moves):
    line = Lineside(tmp_path, fitted=fitted)
    [model] = jobs.load_shapes(line.setting, [use for use in line.tile.objects.shapes if "mast" in use.file])
    far = model.meshes[(model.meshes["near_m"] <= 900) & (model.meshes["far_m"] > 900)]
    assert model.parts["indices"][far["first_part"]].sum() == 3 * triangles and far["node"].any() == moves


@pytest.mark.parametrize("shape", ["absent.s", "broken.s"])
def test_a_signal_without_a_usable_shape_is_a_plain_post_with_its_lamps(tmp_path, log, shape):
    line = Lineside(tmp_path, shape=shape)
    assert line.at(0) == (None, [RED]) and len(line.generated()) == 1
    x_m, y_m, z_m = line.lamps["position"][0]
    assert 2 < x_m < 3 and 3 < y_m < 5 and z_m == approx(500, abs=0.5)
    assert any(shape in text and "plain signal" in text for text in log.lines())
    assert line.tile.lamps[0].materials[0].surface == Surface.LAMP


def test_a_standard_signal_needs_no_world_object(tmp_path):
    line = Lineside(tmp_path, Kind.STATIC, signal_type="footplate_stop")
    [(red, green, _)] = line.at(0, 2)[1]
    assert green > 5 * red and len(line.generated()) == 1


def test_a_barrier_closes_for_a_train_within_its_time_or_its_distance(tmp_path):
    line = Lineside(tmp_path, Kind.LEVEL_CROSSING)
    assert line.at(0, 0, {CROSSING: CrossingApproach(900, 40), 99: CrossingApproach(0, 0)})[0] == 0
    assert line.at(1, 0, {CROSSING: CrossingApproach(600, 29)})[0] == 0.25
    assert line.at(9, 0, {CROSSING: CrossingApproach(40, 200)})[0] == 1
    assert line.at(11)[0] == 0.5


def test_a_looping_crossing_runs_while_it_is_closed_and_then_rests(tmp_path):
    line, closed = Lineside(tmp_path, Kind.LEVEL_CROSSING, animation_s=-2.0), {CROSSING: CrossingApproach(0, 0)}
    line.at(0)
    assert [line.at(clock_s, 0, closed)[0] for clock_s in (0.5, 1.5, 2.5)] == [0.25, 0.75, 0.25]
    assert line.at(3)[0] == 0


def test_a_speed_post_reads_from_left_to_right(tmp_path):
    [model] = Lineside(tmp_path, Kind.SPEED_POST).generated()
    quads = model.vertices.reshape(-1, 4)
    assert quads["position"].mean(axis=1)[:, :2].tolist() == [approx([x_m, 2]) for x_m in (2.85, 3, 3.15)]
    assert (quads["uv"].mean(axis=1) * 4 // 1).tolist() == [[3, 2], [2, 1], [0, 0]]  # F, 6, 0
