"""A server that lies: its answers are of the right types, with wrong values. The real viewers are worked against it.

A case's file holds the seed of its lies, or nothing for an honest server. Each case lies about one kind of query.
"""

import functools
import math
import random

import msgspec
import numpy as np

from common.clock import ElapsedTime
from run.driving.measures import FrameTimes
from run.driving.painter import Painter
from run.remote.greeting import Rubbish
from run.remote.session import blaming_the_server
from run.remote.wire import encode, read_answer
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.tower.commands import TakeControl
from tests.fuzz.harness import Target
from tests.fuzz.playing import GRAPHICS, Card, run_job, screen
from tests.viewer3d.flat.console import SIZE, desk_of, strokes
from viewer3d.cabs.library import CabLibrary
from viewer3d.inputs import Inputs, Pointer
from viewer3d.scenery.land import Setting
from viewer3d.streaming import Streaming
from viewer3d.viewer import Viewer, ViewerOptions

WORKINGS = {
    "cameras": ("Shift+F4", "Shift+F5", "F2", *"4678", "1"),
    "cards": ("F9", "Down", "F10", "F11", "Shift+F10", "Esc"),
    "passengers": ("F6", "Down", "Tab", "Down", "Tab", "Down", "F7", "Tab", "Down", "Tab", "Tab"),
    "map": ("0", "N", "F", "N", "T"),
    "tower": ("Shift+0", "N", "Right", "Enter", "Right", "Left", "Enter", "Right", "]", "G", "Right", "R"),
}
_WHOLE = (-1, -2, -7, 0, 1, 2, 3, 9, 60, 300, 10**4, 10**6, 10**9, -(10**9), 10**15, 2**63 - 1)
_REAL = (0.0, -1.0, 1e-300, 0.5, 1e4, 1e6, 1e9, -1e9, 1e15, -1e15, 1e300, math.inf, -math.inf)
_TEXTS = ("", " ", "\n\0%s{}", "\U0001f682\u202e", "x" * 2000, "a " * 1000, "a b " * 50_000)


def lie(value, chance):
    """About one part of it, or about the same part of each of its items."""
    if isinstance(value, np.ndarray):
        return _array_lie(value, chance)
    if isinstance(value, msgspec.Struct) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or value.__struct_fields__
        parts = {name: getattr(value, name) for name in names}
        return type(value)(**parts | {(name := chance.choice(names)): lie(parts[name], chance)})
    if isinstance(value, dict):
        return dict(pair for pair in lie(list(value.items()), chance) if len(pair) == 2)
    if isinstance(value, tuple | list | frozenset):
        return _items_lie(list(value), chance)
    kinds = {bool: (False, True), int: _WHOLE, float: _REAL, np.float64: _REAL, str: _TEXTS}
    return chance.choice(kinds.get(type(value), (*_WHOLE, value)))


def _items_lie(items, chance):
    if not items or chance.random() < 0.25:
        many = items * min(2000, 500_000 // len(encode(items)))
        return chance.choice(([], items[1:], items[:1], items[::-1], many) if items else ([], [chance.choice(_WHOLE)]))
    seed, only = chance.random(), chance.choice((None, chance.randrange(len(items))))
    return [lie(each, random.Random(seed)) if only in (None, n) else each for n, each in enumerate(items)]


def _array_lie(array, chance):
    if chance.random() < 0.4 or not array.size:
        return chance.choice((array[:0], array[:1], array[1:], array.ravel(), array.T, array[None]))
    array = array.copy()
    array.flat[chance.randrange(array.size) :] = chance.choice(_REAL if array.dtype.kind == "f" else _WHOLE[:-2])
    return array


class Liar:
    """It takes no commands, so every case sees the same railway."""

    def __init__(self, simulator, about=None, seed=0):
        self._simulator, self._about, self._seed, self._said = simulator, about, seed, {}

    @property
    def asked(self):
        return sorted({type(query).__name__ for query in self._said})

    def apply(self, command):
        pass

    def query(self, query):
        if query not in self._said:
            true = self._said[query] = self._simulator.query(query)
            for attempt in range(5 * (type(query).__name__ == self._about)):
                try:
                    told = lie(true, random.Random(f"{self._seed} {attempt}"))
                    self._said[query] = read_answer(type(query), encode(told))
                    break
                except Rubbish:
                    continue
        return self._said[query]


class Stage:
    def __init__(self):
        start = self._start = resolve_start(StartOptions("VALE", timetable="all_day", living_world=True))
        self.simulator = build_simulator(start)
        self.simulator.apply(SetAutopilot(True))
        self.simulator.update(300)
        self.simulator.apply(TakeControl())
        self._setting, self._submit = (
            Setting(start.content, start.route, start.season, start.weather),
            functools.partial(run_job, ()),
        )
        self._streaming = Streaming(self._setting, 1.0, self._submit, Card(), horizon_m=1.0)
        self._painter = None

    def work(self, doors, chords):
        start, snapshot, streaming = self._start, self.simulator.snapshot(), self._streaming
        with blaming_the_server():
            cabs, options = CabLibrary(self._setting, self._submit), ViewerOptions(GRAPHICS)
            viewer = Viewer(doors, snapshot, options, None, cabs, desk=desk_of(start, doors))
            for chord in chords:
                for keys in (strokes(chord), ()):
                    inputs = Inputs(keys=keys, size_pt=SIZE, pointer=Pointer((0.5, 0.4), False))
                    viewer.handle_user_input(inputs)
                    frame = viewer.prepare_frame(snapshot, streaming.scene, inputs, ElapsedTime(0.5, 0.0))
                if not np.isfinite([*viewer.view.eye, viewer.view.heading_r, viewer.view.pitch_r]).all():
                    raise RuntimeError("the kernels are given a camera that is nowhere")
                if chord == chords[0]:
                    streaming.fill(viewer.load_prep()._replace(dress=None))
                self._paint(frame)

    def _paint(self, frame):
        """A painter that has been left in mid-frame is of no more use."""
        if screen():
            painter, self._painter = self._painter or Painter(screen()), None
            painter.frame(frame._replace(world=None, cab=None), FrameTimes(1))
            self._painter = painter


def targets(folder):
    stage, file = functools.cache(Stage), folder / "lies"

    @functools.cache
    def asked(name):
        stage().work(honest := Liar(stage().simulator), WORKINGS[name])
        return [each for each in honest.asked if name == "cameras" or each not in asked("cameras")]

    def use(name):
        seed, kinds = file.read_bytes(), asked(name)
        if seed:
            stage().work(Liar(stage().simulator, random.Random(seed).choice(kinds), seed), WORKINGS[name])
        else:
            print(f"answers.{name} lies about", *kinds)

    return {
        f"answers.{name}": Target(file, functools.partial(use, name), bytes, lambda _, chance: chance.randbytes(8))
        for name in WORKINGS
    }
