"""Clicking on scenery and signals, and loading changed scenery again."""

import math
import os

import numpy as np
import pytest
from pytest import approx

from common.conditions import Season, Weather
from common.folders import warnings_file
from msts.ace import write_ace
from msts.content import Content
from msts.route import Route
from msts.shape_writer import write_shape
from msts.track_database import write_track_database
from msts.track_sections import Arc, write_route_sections
from run.driving.loader import Loader
from simulator.signals.loading import load_plan
from simulator.signals.system import Signals
from simulator.track.graph import Place
from simulator.track.layout import load_layout
from tests.display import wait_for
from tests.simulator.tracks import Plan
from tests.viewer3d.lineside.test_lineside import slider
from tests.viewer3d.models import run_inline, setting_of
from tests.viewer3d.roles.stage import Stage
from tests.viewer3d.test_streaming import CountingStore
from viewer3d.inputs import Inputs, Pointer
from viewer3d.inspecting.inspector import Inspector
from viewer3d.inspecting.picking import pick
from viewer3d.scenery import jobs
from viewer3d.scenery.land import Setting
from viewer3d.scenery.textures import load_texture
from viewer3d.streaming import Focus, Streaming
from viewer3d.view import View, looking_at
from viewer3d.windows.windows import Windows

WORLD = """Tr_Worldfile (
  Static ( UiD ( 7 ) FileName ( far.s ) Position ( 3 0 60 ) )
  Static ( UiD ( 8 ) FileName ( near.s ) Position ( 5 0 50 ) Matrix3x3 ( -2 0 0 0 2 0 0 0 -2 ) )
  Static ( UiD ( 9 ) FileName ( late.s ) Position ( 3 0 70 ) )
)"""
"""The shape is a right triangle with sides of 1 m. The near one is twice that, turned about, so it spans x 3 to 5."""
NORTH = np.array([0.0, 0.0, 1.0])


@pytest.fixture
def setting(tmp_path, demo_content):
    folder, rails = tmp_path / "ROUTES" / "r", Plan()
    rails.track(300)
    write_track_database(folder / "r.tdb", rails.database())
    write_route_sections(folder / "tsection.dat", {0: Arc(300.0, 0.0)}, {})
    for name in ("near.s", "far.s"):
        write_shape(folder / "SHAPES" / name, slider())
    for inside in ("WORLD", "TEXTURES"):
        (folder / inside).mkdir()
    write_ace(folder / "TEXTURES" / "wall.ace", np.zeros((4, 4, 3), np.uint8))
    (folder / "WORLD" / "w+000000+000000.w").write_text(WORLD)
    route = Route(route_id="r", name="r", database_name="r")
    return Setting(Content(folder, demo_content), route, Season.SUMMER, Weather.CLEAR)


def clicked(inspector, view, down=(0.5, 0.5), up=(0.5, 0.5)):
    """The rows of the window that opens."""
    windows = Windows()
    for pointer in (Pointer(down, True), Pointer(up, False)):
        inspector.hear(Inputs(pointer=pointer), view, None, windows, is_free=True)
    window = windows.shown(0.0)
    return window and {line.cells[0].strip(): line.cells[1] for line in window.page.tables[0].lines}


def test_a_ray_meets_the_nearest_triangle_and_passes_beside_others(setting):
    near, far = pick(setting, np.array([4.5, 0.7, 0]), NORTH), pick(setting, np.array([3.1, 0.7, 0]), NORTH)
    assert (near.uid, near.line, near.distance_m) == (8, 3, approx(50))
    assert (far.uid, far.line, far.distance_m) == (7, 2, approx(60))
    assert pick(setting, np.array([4.5, 20, 0]), np.array([0.0, -1.0, 0.0])).kind == "Made-up ground"
    assert pick(setting, np.array([4.5, 20, 0]), np.array([0.0, 1.0, 0.0])) is None


def test_a_click_while_inspecting_shows_the_files_and_a_drag_does_not(setting):
    inspector, view = Inspector(setting, run_inline, None), View(np.array([4.5, 0.7, 0]), 0.0, 0.0)
    assert not clicked(inspector, view)
    inspector.toggle()
    assert not clicked(inspector, view, down=(0.3, 0.5))
    rows = clicked(inspector, view)
    assert rows["Shape"] == f"SHAPES{os.sep}near.s"
    assert rows["World file"] == f"WORLD{os.sep}w+000000+000000.w, line 3"
    left = 0.5 - 1.4 / 60 / math.tan(view.field_of_view_r / 2) / Inputs().aspect / 2
    assert clicked(inspector, view, (left, 0.5), (left, 0.5))["UiD"] == "7"


def test_a_click_on_a_signal_shows_its_inputs_and_its_script_line(demo_content):
    setting = setting_of(demo_content / "ROUTES" / "VALE", demo_content)
    layout, plan = load_layout(setting.content, setting.route), load_plan(setting.content, setting.route)
    signals = Signals(plan, layout.graph, layout.junctions.default_exit)
    signals.settle(0.0)
    number = next(number for number, signal in enumerate(plan.signals) if signal.stops)
    signal = plan.signals[number]
    at_m, tangent = layout.pose_at(Place(signal.way, signal.offset_m))
    lamps = jobs.load_scenery(
        setting, tuple(np.round(at_m[::2] / 2048).astype(int).tolist()), frozenset()
    ).workings.lamps
    lamp_m = lamps["placement"]["position"][lamps["head"] == signal.all_heads()[0]][0]
    inspector = Inspector(setting, run_inline, lambda asked: signals.explain(asked.signal))
    inspector.toggle()
    rows, [head] = clicked(inspector, looking_at(lamp_m - 12 * tangent, lamp_m)), signals.explain(number).heads
    assert rows[f"Head {head.item}: {head.type}"].startswith("SIGASP_STOP")
    assert (rows["Set by"], rows["enabled"]) == (f"sigscr.dat, line {head.line}", "0")


def test_reloading_brings_in_new_and_mended_shapes_and_changed_textures(setting):
    folder, textures, store = setting.content.route, [], CountingStore()

    def submit(about, job, *arguments):
        textures.extend([about] * (job is load_texture))
        return run_inline(about, job, *arguments)

    def standing_z_m():
        for _ in range(4):
            streaming.follow(Focus((0, 0), (0, 0), dress=inspector.dress(setting.dress)))
        return sorted({50, 60, 70, 80} & set(streaming.scene.placements["position"][:, 2].tolist()))

    (folder / "SHAPES" / "far.s").write_text("rubbish")
    inspector, streaming = Inspector(setting, submit, None), Streaming(setting, 600, submit, store)
    standing_z_m()
    held, world = len(store.held), folder / "WORLD" / "w+000000+000000.w"
    for name in ("far.s", "late.s"):
        write_shape(folder / "SHAPES" / name, slider())
    write_ace(folder / "TEXTURES" / "wall.ace", np.ones((8, 8, 3), np.uint8))
    world.write_text(WORLD.replace("5 0 50", "5 0 80"))
    textures.clear()
    assert 80 not in standing_z_m()
    inspector.reload()
    assert standing_z_m() == [60, 70, 80]
    assert textures == [str(folder / "TEXTURES" / "wall.ace")]
    assert len(store.held) == held + 2

    (folder / "SHAPES" / "late.s").write_text("rubbish")
    inspector.reload()
    loader = Loader(streaming)
    focus = Focus((0, 0), (0, 0), dress=inspector.dress(setting.dress))
    wait_for(lambda: loader.offer(focus) or warnings_file().exists(), "the warnings file")
    loader.close()
    assert "late.s" in warnings_file().read_text()
    assert len(store.held) == held + 1


def test_reloading_is_refused_once_the_track_has_changed(setting):
    inspector, rails = Inspector(setting, run_inline, None), Plan()
    rails.track(300, after=rails.track(300))
    write_track_database(setting.content.route / "r.tdb", rails.database())
    assert "not reloaded" in inspector.reload()
    assert inspector.dress(setting.dress) == setting.dress


@pytest.mark.parametrize(("walls_x_m", "aside_m"), [((), 13.5), ((6,), -13.5), ((6, -6), 2.1)])
@pytest.mark.parametrize("is_placed", [False, True])
def test_a_railfan_steps_out_from_behind_a_wall_and_back_unless_he_is_placed(setting, walls_x_m, aside_m, is_placed):
    wall = "Static ( UiD ( 1 ) FileName ( near.s ) Position ( {} 0 260 ) Matrix3x3 ( 0 0 99 0 99 0 -1 0 0 ) )"
    world = f"Tr_Worldfile ( {' '.join(map(wall.format, walls_x_m))} )"
    (setting.content.route / "WORLD" / "w+000000+000000.w").write_text(world)
    stage = Stage(role=2, inspector=Inspector(setting, run_inline, None))
    assert stage.eye[0] == approx(aside_m, abs=0.1) and stage.viewer.cast.is_ready
    if is_placed:
        stage.frame(scroll=0.01)
    assert stage.under_way().wait(60, 5).eye[0] == approx(aside_m if is_placed else 13.5, abs=0.1)
