"""A server that lies: its welcome, snapshots and answers are of the right types, with wrong values. The real viewers
are worked against it.

A case's file holds the seed of its lies, or nothing for an honest server. A case of `answers` lies about one kind of
query, of all that a viewer asks. Where the truth is nothing, as of an airline, the answer is made up from its type.
"""

import contextlib
import functools
import math
import random

import msgspec
import numpy as np
from msgspec import inspect
from msgspec.structs import replace

from common.clock import ElapsedTime
from run.driving.measures import FrameTimes
from run.driving.painter import Painter
from run.remote.contents import own_start, survey_of
from run.remote.frames import Catalogue, FrameReader, FrameWriter, Packer
from run.remote.greeting import Rubbish, Welcome
from run.remote.rights import MAY_ASK
from run.remote.session import blaming_the_server
from run.remote.wire import Clock, Frame, answer_type, decode, encode, read_answer, read_frame
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.tower.commands import TakeControl
from tests.fuzz.harness import PROJECT, Target
from tests.fuzz.playing import GRAPHICS, Card, run_job, screen
from tests.run.remote.forging import any_of
from tests.viewer3d.flat.console import SIZE, desk_of, strokes
from tests.viewer3d.models import done
from viewer3d.cabs.library import CabLibrary
from viewer3d.inputs import Inputs, Pointer
from viewer3d.scenery.land import Setting
from viewer3d.streaming import Streaming
from viewer3d.viewer import Viewer, ViewerOptions

WORKINGS = {
    "cameras": ("Shift+F4", "Shift+F5", "F2", *"4678", "1"),
    "cards": ("F9", "Down", "F10", "F11", "Shift+F10", "Esc"),
    "passengers": ("F6", "Down", "Tab", "Down", "Tab", "Down", "F7", *("Tab", "Down") * 2, *["Tab"] * 3),
    "map": ("0", "N", "F", "N", "T"),
    "tower": ("Shift+0", "N", *("Right", "Enter") * 3, "Up", "Enter", "Right", "]", "G", "Right", "R"),
}
_STARTS = (
    {"route": "LAKES", "activity": "1_morning"},
    {"route": "LAKES", "path": "outward", "consist": "footplate_light"},
    {"route": "VALE", "origin": "Ashby Mill", "destination": "Thornleigh"},
    {"route": "VALE", "timetable": "all_day"},
)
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
        return dict(pair for pair in lie(list(value.items()), chance) if np.iterable(pair) and len(pair) == 2)
    if isinstance(value, tuple | list | frozenset):
        return _items_lie(list(value), chance)
    kinds = {bool: (False, True), int: _WHOLE, float: _REAL, np.float64: _REAL, str: _TEXTS}
    if value is None:
        return chance.choice((*_WHOLE, *_TEXTS))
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
    figure = np.array(chance.choice(_REAL if array.dtype.kind == "f" else _WHOLE[:-2]))
    array.flat[chance.randrange(array.size) :] = figure.astype(array.dtype)
    return array


def _first_heard(forge, seed, otherwise=None):
    """Most lies do not get past the viewer's checks, or those of their own records."""
    for attempt in range(20):
        with contextlib.suppress(Rubbish, ValueError):
            return forge(random.Random(f"{seed} {attempt}"))
    return otherwise


class Liar:
    """It takes no commands, so every case sees the same railway."""

    def __init__(self, simulator, about=None, seed=0):
        self._simulator, self._about, self._seed, self._said = simulator, about, seed, {}

    @property
    def asked(self):
        return set(map(type, self._said))

    def apply(self, command):
        pass

    def query(self, query):
        if query not in self._said:
            true = self._said[query] = self._simulator.query(query)
            if type(query) is self._about:
                self._said[query] = _first_heard(functools.partial(self._heard, true), self._seed, true)
        return self._said[query]

    def _heard(self, true, chance):
        if chance.random() < (0.9 if len(encode(true)) == 1 else 0.1):
            made_up = any_of(inspect.type_info(answer_type(self._about)), chance, (0, 0, 1, 2))
            true = read_answer(self._about, encode(made_up))
            if chance.random() < 0.3:
                return true
        return read_answer(self._about, encode(lie(true, chance)))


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

    def forged_snapshot(self, chance):
        """As the viewer reads it from a frame. Raises if it is refused, or cannot be sent."""
        true, catalogue = self.simulator.snapshot(), Catalogue(self._start.scenario)
        writer, trains = FrameWriter(Packer(catalogue)), list(true.trains)
        fields = writer.fields(true)
        if chance.random() < 0.3:
            name = chance.choice(trains[0].__struct_fields__[2:])
            figures = getattr(trains[0], name).copy()
            cells = figures.view("f4") if figures.dtype.names else figures
            cells.flat[chance.randrange(cells.size) :: chance.choice((1, 3, 7))] = chance.choice(_REAL[:8])
            trains[0] = replace(trains[0], **{name: figures})
        else:
            name = chance.choice([*fields, "cab", "cab", "cab"])
            fields[name] = encode(lie(getattr(true, name), chance))
        parts, clock_s = writer.trains(replace(true, trains=tuple(trains))), chance.choice((true.clock_s, 0, 1e8))
        frame = Frame(0, 0.0, clock_s, Clock(1.0, False, False), parts, fields, {}, ())
        return FrameReader(catalogue).snapshot(read_frame(encode(frame)))

    def work(self, doors, chords, snapshot=None):
        start, snapshot, streaming = self._start, snapshot or self.simulator.snapshot(), self._streaming
        with blaming_the_server():
            cabs, options = CabLibrary(self._setting, self._submit), ViewerOptions(GRAPHICS)
            desk = desk_of(start, doors)._replace(aside=lambda work: done(work()))  # Views open as they do in play.
            viewer = Viewer(doors, snapshot, options, None, cabs, desk=desk)
            for chord in chords:
                for keys in (strokes(chord), ()):
                    inputs = Inputs(keys=keys, size_pt=SIZE, pointer=Pointer((0.5, 0.4), False))
                    inputs = viewer.handle_user_input(inputs)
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


def _used_by_viewers():
    source = "".join(file.read_text(encoding="utf-8") for file in (PROJECT / "viewer3d").rglob("*.py"))
    return [query for query in MAY_ASK if f"{query.__name__}(" in source]


def targets(folder):
    stage, file = functools.cache(Stage), folder / "lies"

    @functools.cache
    def askers():
        """By query, the workings in which it is asked."""
        found = {query: [] for query in _used_by_viewers()}
        for chords in WORKINGS.values():
            stage().work(honest := Liar(stage().simulator), chords)
            for query in honest.asked:
                found[query].append(chords)
        unasked = [query.__name__ for query, workings in found.items() if not workings]
        assert not unasked, f"add the keys that make a viewer ask {unasked} to WORKINGS"
        return found

    def answers(seed):
        found = askers()
        if seed:
            query = (chance := random.Random(seed)).choice(list(found))
            stage().work(Liar(stage().simulator, query, seed), chance.choice(found[query]))

    def snapshot(seed):
        if seed:
            chords = random.Random(seed).choice([*WORKINGS.values(), WORKINGS["cameras"]])
            stage().work(Liar(stage().simulator), chords, _first_heard(stage().forged_snapshot, seed))

    @functools.cache
    def survey(**options):
        return survey_of(resolve_start(StartOptions(living_world=False, **options)))

    def welcome(seed):
        if seed:
            served = survey(**random.Random(seed).choice(_STARTS))
            true = Welcome(served.title, 0.0, 0, (), served.names, served.digests)

            def forge(chance):
                name = chance.choice(("names", "names", "names", "digests"))
                return decode(Welcome, encode(replace(true, **{name: lie(getattr(true, name), chance)})))

            told = _first_heard(forge, seed, true)
            own_start(told.names, told.digests, StartOptions())

    def target(use, weight=1):
        return Target(file, lambda: use(file.read_bytes()), bytes, lambda _, chance: chance.randbytes(8), weight)

    return {
        "server.answers": target(answers, 3),
        "server.snapshot": target(snapshot),
        "server.welcome": target(welcome),
    }
