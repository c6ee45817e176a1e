"""Where flat viewers open: over the 3D view, in windows of their own, and alone."""

import json
import math
import sys
from concurrent.futures import Future

import numpy as np
import pytest
from PIL import Image

from common.clock import ElapsedTime
from common.settings import Preset
from physics.controls import Control
from simulator.commands import MoveControl, ReleaseControl
from tests.display import private_display, wait_for
from tests.viewer3d.flat.console import morning, strokes
from viewer3d.flat import surround
from viewer3d.flat.opening import Notice
from viewer3d.flat.search import Entry, matching
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs
from viewer3d.scene import Scene
from viewer3d.viewer import Viewer, ViewerOptions


@pytest.fixture(scope="module")
def railway(demo_content):
    return morning()


class In3d:
    def __init__(self, console):
        self.simulator, self.commands = console.simulator, []
        self.query, self.apply = self.simulator.query, self.commands.append
        self.viewer = Viewer(self, self.simulator.snapshot(), ViewerOptions(PRESETS[Preset.LOW]), desk=console.desk)
        self.viewer.dashboard.close_top()
        self.frame()

    def frame(self, **inputs):
        inputs = Inputs(**inputs)
        inputs = self.viewer.handle_user_input(inputs)
        self.snapshot = self.simulator.snapshot(eye_m=self.viewer.view.eye)
        self.shown = self.viewer.prepare_frame(self.snapshot, Scene(), inputs, ElapsedTime(0.1, 0))
        return self

    def tap(self, *chords, window=None):
        for chord in chords:
            keys = strokes(chord)
            self.frame(keys=keys) if window is None else self.frame(others=(None,) * window + (Inputs(keys=keys),))
        return self

    @property
    def views(self):
        """The main window's, and then the others'."""
        return [each and each.view for each in (self.shown.hud.flat, *self.shown.others)]


def test_over_the_3d_view_the_train_can_be_driven_and_esc_closes_before_it_pauses(railway):
    game = In3d(railway).tap("0", "D", "L")
    assert game.commands == [MoveControl(Control.THROTTLE, 1), ReleaseControl(Control.THROTTLE)]
    assert game.shown.hud.flat.picture.has_legend
    assert len(game.tap("Ctrl+F", "D", "Backspace", "0", "Esc").commands) == 2
    assert game.tap("Tab").views == ["tower"]
    assert (game.tap("Esc").views, game.viewer.paused) == ([None], False)
    assert game.tap("Esc").viewer.paused


def test_each_goes_to_a_window_of_its_own_is_closed_alone_and_comes_back_there(railway):
    game = In3d(railway)
    assert game.tap("0", "Ctrl+0").views == [None, "map", None]
    assert game.tap("Shift+0").views == ["tower", "map", None]
    assert game.tap("Tab", window=0).views == ["map", "tower", None]
    assert game.tap("Ctrl+0").views == [None, "tower", "map"]
    assert game.tap("Space", window=1).commands[0] == MoveControl(Control.HORN, 1)
    assert game.frame(others=(None, Inputs(is_closed=True))).views == [None, "tower", None]
    assert game.tap("0").views == [None, "tower", "map"]
    assert game.tap("Ctrl+0", window=1).views == ["map", "tower", None]


def test_the_camera_goes_to_a_far_train_which_is_then_there_to_be_seen(railway):
    game = In3d(railway).tap("0")
    traffic, home = game.viewer.flats.viewer("map").traffic, complex(*game.viewer.view.eye[::2])
    far = int(np.abs(traffic.fronts - home).argmax())
    front_m = traffic.fronts[far].real, traffic.fronts[far].imag

    def nearest_car_m():
        return min(math.dist(car[::2], front_m) for each in game.snapshot.trains for car in each.bogie_position_m[:, 0])

    assert nearest_car_m() > 1000
    game.tap("Ctrl+F").frame(typed=traffic.trains[far].name).tap("Enter", "C").frame().frame()
    assert (game.views, game.viewer.cast.camera.role) == ([None], "Railfan")
    assert nearest_car_m() < 20
    assert math.dist(game.viewer.load_prep().camera, front_m) < 400


def test_alone_it_has_the_keys_and_buttons_of_time_and_cannot_be_closed(railway):
    console = railway.reopen().tap("Ctrl+Alt+Page Up", "Esc", "0")
    assert (console.pace.speed, console.pace.is_paused, console.shown.hud.flat.view) == (2, True, "map")
    buttons = surround.buttons(console.shown.hud.flat.whole, surround.Setting.ALONE)
    console.click(*buttons["pause"].middle).click(*buttons["time.faster"].middle).click(*buttons["tower"].middle)
    assert (console.pace.speed, console.pace.is_paused, console.shown.hud.flat.view) == (4, False, "tower")
    assert console.tap("Ctrl+0").shown.others[0].view == "map"
    helped = {row.label for _, rows in console.tap("Tab", "F1").shown.hud.flat.help for row in rows}
    assert {"Search", "Follow the chosen train", "Save"} <= helped
    assert "Emergency brake" not in helped
    assert console.tap("Ctrl+Q").shown.requests == ("quit",)


def test_frames_go_on_while_a_viewer_and_a_station_are_made_aside(railway):
    jobs = []

    def later(work):
        jobs.append((work, coming := Future()))
        return coming

    def finish():
        work, coming = jobs.pop()
        coming.set_result(work())
        return console.frame().frame().frame()

    console = railway.reopen(aside=later)
    assert not jobs and console.map.traffic
    console.search("Heronsgate").tap("T").frame()
    assert (console.shown.hud.flat.view, type(console.picture), type(finish().picture)) == ("tower", Notice, Notice)
    post = finish().game.host.viewer("tower").post
    assert post.signaller.board.area.name == "Heronsgate"
    console.tap("]", "G").frame()
    assert (post.signaller.board.area.name, console.game.host.viewer("tower").page) == ("Heronsgate", "Panel")
    assert type(console.frame(1.0).picture) is Notice
    assert finish().game.host.viewer("tower").page == "Graph"
    assert (post.signaller.board.area.name, jobs) == ("Wendlemouth", [])


def test_a_whole_name_is_found_before_its_beginning_and_that_before_the_rest():
    names = ["stary zamosc", "zamosc wschod", "zamosc"]
    entries = [(f"{name}\tstation", Entry(name, "Station", name)) for name in names]
    assert [entry.name for entry in matching(entries, "ZAMOŚĆ")] == names[::-1]


def test_with_no_3d_view_two_windows_run_and_nothing_of_the_scenery_is_loaded(tmp_path, demo_content):
    report, picture, save = (tmp_path / name for name in ("report.json", "map.png", "run.fpsave"))
    code = "import sys, atexit, run.main; atexit.register(lambda: print(sorted(sys.modules))); run.main.app()"
    options = ["--activity=1_morning", "--view=map", "--size=640x400", "--fps=10", "--time-speed=20", "--seconds=9999"]
    files = [f"--report={report}", f"--screenshot={picture}", f"--save={save}"]
    with private_display() as display, (tmp_path / "out").open("w") as out:
        game = display.start([sys.executable, "-c", code, "drive", *options, *files], stdout=out)
        main = display.find_window("^Footplate$", game)
        panel_colour = (0x1A, 0x21, 0x2A)
        wait_for(
            lambda: game.poll() is not None or display.screenshot().getpixel((300, 3))[:3] == panel_colour, "the map"
        )
        display.keys(main, "ctrl+0")
        other = display.find_window("^Footplate: Tower", game)
        display.xdotool("windowmove", other, 650, 0)
        wait_for(lambda: display.screenshot().getpixel((1000, 3))[:3] == panel_colour, "the tower panel")
        wait_for(lambda: display.screenshot().getpixel((300, 3))[:3] == panel_colour, "the map, uncovered")
        display.keys(other, "shift+0")
        wait_for(lambda: not display.windows("^Footplate: "), "the second window to close")
        display.keys(main, "ctrl+q")
        assert game.wait(60) == 0
    results = json.loads(report.read_text(encoding="utf-8"))
    assert (results["player"]["distance_m"] > 0, results["warnings"], save.exists()) == (True, [], True)
    assert Image.open(picture).getpixel((300, 3)) == panel_colour
    modules = (tmp_path / "out").read_text()
    assert "viewer3d.maps.map_viewer" in modules
    assert not any(name in modules for name in ("viewer3d.culling", "viewer3d.sound.sound_viewer", "viewer3d.viewer"))
