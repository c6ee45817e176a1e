"""The whole game on one thread, with no graphics card: it loads, drives, looks through each camera, listens and saves.

Workers' jobs run here, so their faults are not caught and turned into warnings. A job's result is used again in later
games unless its function is named in `redo`, which is what makes a game cheap enough to play thousands of times.
"""

import contextlib
import dataclasses
import functools
import inspect

import numpy as np

from common.clock import ElapsedTime
from common.errors import FatalError
from common.settings import Preset
from common.sources import stamp_of
from run.driving.measures import FrameTimes
from run.driving.painter import Painter
from run.driving.screens import Offscreen
from run.saving import Saver, open_start, start_recording
from run.simulation import build_simulator, summary
from simulator.commands import SetAutopilot
from simulator.keeping import pack
from simulator.soundness import require_sound
from tests.viewer3d.flat.console import SIZE, desk_of, strokes
from tests.viewer3d.models import done
from viewer3d.cabs.library import CabLibrary
from viewer3d.gpu.store import Stored
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs
from viewer3d.scenery import distant, land, track
from viewer3d.sound.device import Device, NoSoundError
from viewer3d.sound.soundscape import Soundscape
from viewer3d.streaming import Focus, Streaming
from viewer3d.trains.loading import wanted_for
from viewer3d.view import View
from viewer3d.viewer import Viewer, ViewerOptions

GRAPHICS = dataclasses.replace(PRESETS[Preset.LOW], shadow_radii_m=(50.0,))
_CHORDS = "1", "2", "3", "4", "5", "6", "F5", "1"
_VIEW_M = 1.0
"""Only the camera's own tile is loaded."""

_results = {}


class Card:
    """Checks what a driver would take on trust."""

    def add_model(self, model):
        assert not len(model.indices) or model.indices.max() < len(model.vertices)
        assert (model.parts["first_index"] + model.parts["indices"] <= len(model.indices)).all()
        return done(Stored(1))

    def add_texture(self, image):
        assert image.width > 0 and image.height > 0
        return done(Stored(1))

    def retire(self, stored, scene_version):
        pass


class _Ears:
    """Stands where the sound thread would."""

    def __init__(self, setting, stack):
        self._soundscape = None
        with contextlib.suppress(NoSoundError, AttributeError):
            device = stack.enter_context(contextlib.closing(Device(loopback=True)))
            self._soundscape = Soundscape(device, setting, 1.0)

    def hear(self, moment):
        if self._soundscape:
            self._soundscape.tick(moment, moment.elapsed.real_s)


@functools.cache
def screen():
    """For the panels and the flat cab, where there is OpenGL."""
    with contextlib.suppress(FatalError):
        return Offscreen((320, 200))


@functools.cache
def _painter():
    return screen() and Painter(screen(), None)


def _paint(frame):
    try:
        if painter := _painter():
            painter.frame(frame, FrameTimes(1))
    except BaseException:
        _painter.cache_clear()  # It has been left in mid-frame.
        raise


def run_job(redo, about, function, *arguments):
    if function.__name__ in redo:
        return done(function(*arguments))
    key = function, about, stamp_of(about), repr([getattr(each, "content", each) for each in arguments])
    if key not in _results:
        _results[key] = function(*arguments)
    return done(_results[key])


def forget_land():
    """What a worker has `remembered` for as long as it lives."""
    for function in (land.land_of, track._profile_of, distant._read):
        inspect.getclosurevars(function).nonlocals["made"].cache_clear()


def play(options, *, redo=(), seconds=40.0, listen=False, solid_cab=False, eye_m=None, chords=None):
    """With `eye_m` the scenery is seen from there, and not from the train. `chords` may open any panel."""
    start = open_start(options)
    simulator = build_simulator(start)
    first_state = pack(simulator)
    recorder = start_recording(start, simulator)
    if not recorder.is_replaying:
        recorder.apply(SetAutopilot(True))
    airways = start.career.airways if start.career else None
    setting = land.Setting(start.content, start.route, start.season, start.weather, airways=airways)
    submit = functools.partial(run_job, redo)
    streaming = Streaming(setting, _VIEW_M, submit, Card(), horizon_m=1.0)
    at = tuple((start.scenario.position_m if eye_m is None else eye_m)[::2].tolist())
    streaming.fill(Focus(at, at, wanted_for(start.scenario.trains[0].formation.looks)))
    with contextlib.ExitStack() as stack:
        ears = _Ears(setting, stack) if listen else None
        camera = None if eye_m is None else View(eye_m, 0.0, 0.0)
        chosen = ViewerOptions(GRAPHICS, start.season, start.weather, resumed=True, camera=camera)
        desk = desk_of(start, recorder) if chords else None
        viewer = Viewer(recorder, simulator.snapshot(), chosen, None, CabLibrary(setting, submit), ears, desk=desk)
        for chord in chords or (["F5"] * 4 if camera else (*_CHORDS, "Alt+1") if solid_cab else _CHORDS):
            inputs = viewer.handle_user_input(Inputs(keys=strokes(chord), size_pt=SIZE))
            recorder.update(step_s := seconds / len(chords or _CHORDS))
            snapshot = simulator.snapshot()
            if not all(np.isfinite(train.bogie_position_m).all() for train in snapshot.trains):
                raise RuntimeError("the kernels are given a train that is nowhere")
            frame = viewer.prepare_frame(snapshot, streaming.scene, inputs, ElapsedTime(0.5, step_s))
        _paint(frame._replace(world=None, cab=frame.cab if "load_panel" in redo else None))
        streaming.fill(viewer.load_prep()._replace(camera=at, dress=None))
        viewer.prepare_frame(snapshot, streaming.scene, Inputs(), ElapsedTime(0.5, 0.0))
    summary(start, simulator)
    Saver(start, recorder)
    try:
        require_sound(pack(simulator), first_state)
        recorder.rewind(0)
    except (FatalError, ValueError) as error:
        assert start.save, f"its own state is refused: {error}"
