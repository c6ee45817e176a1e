"""Render, updater and loader together, on the demo's first activity, with a clock that the test turns."""

import functools
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from common.settings import Preset
from run.driving.loader import Loaded
from run.driving.measures import FrameTimes
from run.driving.render import Hooks, RenderLoop
from run.driving.updater import InStep, Updater
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.scene import Scene
from viewer3d.viewer import Viewer, ViewerOptions


@functools.cache
def tutorial():
    return resolve_start(StartOptions())


class Rig:
    """A real simulator, viewer and updater. The loader only takes notes."""

    def __init__(self, **options):
        self.simulator = build_simulator(tutorial())
        self.viewer = Viewer(self.simulator, self.simulator.snapshot(), ViewerOptions(PRESETS[Preset.LOW], **options))
        self.now_s, self.offers = 0.0, []
        self.loader = SimpleNamespace(loaded=Loaded(Scene()), offer=self.offers.append, covers=lambda *_: True)
        self.updater = Updater(
            self.simulator, self.viewer, self.loader, advance=self.simulator.update, real_time=lambda: self.now_s
        )
        self.start_s = self.simulator.snapshot().clock_s
        self.frame = self.updater.step(Inputs()).frame

    def play(self, seconds, *keys, fps=50):
        """Holds the keys down meanwhile."""
        events = tuple(KeyEvent(key.rpartition("+")[2], True, key) for key in keys)
        self.updater.step(Inputs(keys=events))
        for _ in range(round(seconds * fps)):
            self.now_s += 1 / fps
            self.updater.step(Inputs())
        self.frame = self.updater.step(Inputs(keys=tuple(KeyEvent(event.key, False) for event in events))).frame

    @property
    def clock_run_s(self):
        return self.simulator.snapshot().clock_s - self.start_s

    def loop(self, inputs, cpus=2, draw=lambda frame: None, step=None):
        """Runs the render loop for a frame of each of `inputs`. Returns the frames drawn and how long it slept."""
        drawn, slept, remaining = [], [], list(inputs)

        def poll():
            screen.closed = len(remaining) == 1
            return remaining.pop(0)

        def sleep(seconds):
            slept.append(seconds)
            self.now_s += 0.1

        screen = SimpleNamespace(closed=False, poll=poll, present=lambda: None)
        painter = SimpleNamespace(frame=lambda frame, _: (draw(frame), drawn.append(frame)))
        in_step = InStep(step or self.updater.step, cpus)
        hooks = Hooks(int, int, lambda frame: True)
        RenderLoop(screen, painter, lambda *_: None, in_step, float, FrameTimes(0.01), 0.0, hooks, sleep).run()
        in_step.close()
        return drawn, slept


def test_the_next_frame_is_prepared_while_this_one_is_drawn_and_no_further():
    rig, made, meeting = Rig(), [], threading.Barrier(2, timeout=60)

    def step(inputs):
        made.append(rig.updater.step(inputs))
        if len(made) > 1:
            meeting.wait()  # Only the render thread, in the middle of a draw, can let it go on.
        return made[-1]

    drawn, _ = rig.loop([Inputs()] * 6, draw=lambda _: meeting.wait(), step=step)
    assert len(made) == 6
    assert all(frame is each.frame for frame, each in zip(drawn, made[:-1], strict=True))


@pytest.mark.parametrize(("cpus", "on_render_thread"), [(1, True), (2, False)])
def test_with_one_cpu_there_is_no_updater_thread(cpus, on_render_thread):
    rig, threads = Rig(), set()
    rig.loop(
        [Inputs()] * 3, cpus, step=lambda inputs: (threads.add(threading.current_thread()), rig.updater.step(inputs))[1]
    )
    assert [thread is threading.current_thread() for thread in threads] == [on_render_thread]


def test_a_render_frame_cannot_be_changed_and_later_frames_leave_it_alone():
    rig = Rig(role=2)
    frame = rig.frame
    arrays = [field for part in (frame.world, *frame.world.passes) for field in part if isinstance(field, np.ndarray)]
    before = [array.tobytes() for array in arrays]
    rig.play(1, "Left")
    assert not any(array.flags.writeable for array in arrays)
    assert [array.tobytes() for array in arrays] == before
    assert rig.frame.world.scenery.uniforms.tobytes() != frame.world.scenery.uniforms.tobytes()
    with pytest.raises(AttributeError):
        frame.world = None


@pytest.mark.parametrize("fps", [10, 60, 144])
def test_load_prep_copies_the_camera_s_place_ten_times_a_second(fps):
    rig = Rig(role=8)
    rig.play(5, "Up", fps=fps)
    assert len(rig.offers) == approx(51, abs=2)
    assert np.hypot(*np.subtract(rig.offers[-1].camera, rig.offers[0].camera)) > 80
    assert rig.offers[-1].train == approx(rig.offers[0].train, abs=0.1)


def test_while_paused_the_clock_stands_and_the_camera_moves():
    rig = Rig(role=8)
    eye = rig.viewer.view.eye
    rig.play(2, "Esc", "Up")
    assert rig.clock_run_s == 0
    assert np.linalg.norm(rig.viewer.view.eye - eye) > 30
    assert rig.frame.hud.paused


def test_faster_time_runs_the_clock_faster_but_not_the_camera():
    normal, fast = Rig(role=8), Rig(role=8)
    normal.play(2, "Up")
    fast.play(2, "Ctrl+Alt+Page Up", "Ctrl+Alt+Page Up", "Up")
    assert (normal.clock_run_s, fast.clock_run_s) == approx((2, 8), abs=0.03)
    assert fast.viewer.view.eye == approx(normal.viewer.view.eye, abs=1e-6, rel=0)


def test_minimised_nothing_is_drawn_and_the_railway_goes_on_at_ten_hertz():
    rig = Rig()
    drawn, slept = rig.loop([Inputs(minimised=True)] * 11)
    assert drawn == []
    assert rig.loop([Inputs()] * 3)[0] != []
    assert 0.03 < slept[0] <= 0.1
    assert len(rig.offers) > 10
    assert rig.clock_run_s > 0.95


def test_keys_drive_the_train_and_the_hud_follows():
    rig = Rig()
    assert "reverser" in rig.frame.hud.driving.advice
    for key in ("W", "Ctrl+;", "D", "D", "D", "D"):
        rig.play(0.5, key)
    rig.play(30, fps=5)
    assert float(rig.frame.hud.driving.speed) > 5


@pytest.mark.parametrize("role", range(1, 10))
def test_every_camera_but_the_free_one_keeps_near_the_train(role):
    rig = Rig(role=role, time_speed=20)
    rig.simulator.apply(SetAutopilot(True))
    rig.play(6, fps=10)
    cars = rig.simulator.snapshot().trains[0].bogie_position_m[:, 0]
    assert (np.linalg.norm(cars - rig.viewer.view.eye, axis=1).min() < 200) == (role != 8)
