"""Works the game with no 3D view as a player would, with no window: keys, text and the mouse, a frame at a time."""

import functools

from run.driving.painter import Painter
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.activity.places import load_places
from simulator.commands import SetAutopilot
from simulator.track.layout import load_layout
from viewer3d.flat.alone import FlatGame
from viewer3d.flat.seam import Desk
from viewer3d.inputs import Inputs, KeyEvent, Pointer
from viewer3d.pace import Pace

SIZE = (1280, 720)


def desk_of(start, simulator):
    return Desk(
        simulator,
        start.scenario,
        load_places(start.content, start.route),
        start.route.name,
        roads=lambda: load_layout(start.content, start.route, roads=True),
    )


def strokes(*chords):
    keys = [chord.rpartition("+")[2] for chord in chords]
    return tuple(
        each
        for key, chord in zip(keys, chords, strict=True)
        for each in (KeyEvent(key, True, chord), KeyEvent(key, False))
    )


class Console:
    def __init__(self, route=None, *, after_s=0.0, size=SIZE, doors=lambda simulator: simulator, **options):
        self.start = resolve_start(StartOptions(route, **options))
        self.simulator = build_simulator(self.start)
        self.simulator.apply(SetAutopilot(True))
        self.simulator.update(after_s)
        self.desk, self.size = desk_of(self.start, doors(self.simulator)), size
        self.reopen()

    def reopen(self, **desk):
        """A fresh viewer on the same railway."""
        self.pace, self.pointer = Pace(), None
        self.game = FlatGame(self.desk._replace(**desk), "map", self.pace, None, {})
        return self.frame()

    @property
    def map(self):
        return self.game.host.viewer("map")

    @property
    def picture(self):
        return self.shown.hud.flat.picture

    def frame(self, real_s=1 / 60, **inputs):
        inputs = Inputs(self.size[0] / self.size[1], pointer=self.pointer, size_pt=self.size, **inputs)
        inputs = self.game.handle_user_input(inputs)
        self.simulator.update(0 if self.game.paused else real_s * self.game.time_speed)
        self.shown = self.game.prepare_frame(self.simulator.snapshot(), inputs, real_s)
        return self

    def tap(self, *chords):
        for chord in chords:
            self.frame(keys=strokes(chord))
        return self

    def search(self, text):
        return self.tap("Ctrl+F").frame(typed=text).tap("Enter")

    def point(self, x, y, *, is_down=False, **inputs):
        self.pointer = Pointer((x / self.size[0], y / self.size[1]), is_down)
        return self.frame(**inputs)

    def click(self, x, y):
        return self.point(x, y, is_down=True).point(x, y)

    def wheel(self, x, y, turns):
        return self.point(x, y, scroll=turns).frame(2.0).frame()

    def painted(self, painter: Painter):
        painter.frame(self.shown, None)
        return painter.picture()


@functools.cache
def morning():
    """The demo's timetable, with trains out on the line. It is run up once, for all the tests that look at it."""
    return Console("VALE", timetable="all_day", living_world=False, after_s=2235)
