"""A viewer on a simulator made in code, played by its keys, with nothing drawn.

The line runs north from the origin. By default the train is an engine and three cars, each 20 m long and 3 m wide, with
its front at 300 m, 100 m short of the points.
"""

from dataclasses import dataclass

import msgspec
import numpy as np

from common.clock import ElapsedTime
from common.settings import Preset
from msts.stock import Engine, Wagon
from msts.stock_looks import Seat
from physics.cars import DieselLocomotive, TrainCar
from simulator.snapshot import Interior
from simulator.trains.formation import look_of
from tests.simulator.runs import WAGON, set_off, simulator_on, standing
from tests.simulator.tracks import Plan, backward, forward
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.scene import Scene
from viewer3d.viewer import Viewer, ViewerOptions

SIZE_M = (3, 4, 20)
ENGINE = DieselLocomotive(Wagon(mass_kg=1e5, size_m=SIZE_M), Engine(max_power_w=1.5e6, max_force_n=3e5, cab_view="c"))
SEAT = Seat("inside.s", (0.9, 2.2, 4.0), (0.0, 30.0))
COACH = TrainCar(Wagon(kind="Carriage", mass_kg=3e4, size_m=SIZE_M))
FRAME_S = 0.05


def yard():
    """400 m of line, then points: straight on, or a siding to the right."""
    plan = Plan()
    lead = plan.track(400)
    main, siding = plan.track(3000, after=lead), plan.track((40, 0.005), (40, -0.005), 200, after=lead)
    plan.junction(backward(lead), forward(main), forward(siding))
    return plan.layout()


def placed(layout, front_m, cars, flipped=()):
    train = standing(layout, forward(1), front_m, *cars, flipped=flipped)
    looks = tuple(
        look_of(car, "car.s", Interior("in.s", "in.s", 1.0, (SEAT,)) if car is COACH else None) for car in cars
    )
    return train._replace(formation=msgspec.structs.replace(train.formation, looks=looks))


@dataclass(frozen=True)
class Land(Scene):
    height: object = None

    def ground_height_m(self, x_m, z_m):
        return self.height(x_m, z_m)


class Stage:
    def __init__(
        self,
        *cars,
        others=(),
        ground=lambda x, z: 0.0,
        flipped=(),
        simulator=None,
        saves=None,
        inspector=None,
        **options,
    ):
        """`others` are the front and the cars of more trains on the first 400 m."""
        layout, cars = yard(), cars or (ENGINE, WAGON, WAGON, WAGON)
        trains = [placed(layout, 300, cars, flipped), *(placed(layout, front_m, cars) for front_m, *cars in others)]
        self.simulator = simulator or simulator_on(layout, *trains)
        self.scene = Land(height=ground)
        self.viewer = Viewer(
            self.simulator, self.snapshot, ViewerOptions(PRESETS[Preset.LOW], **options), saves, inspector=inspector
        )
        self.trail = []
        self.frame()

    def frame(self, seconds=FRAME_S, **inputs):
        inputs = Inputs(minimised=True, **inputs)
        inputs = self.viewer.handle_user_input(inputs)
        self.simulator.update(0 if self.viewer.paused else seconds)
        self.hud = self.viewer.prepare_frame(self.snapshot, self.scene, inputs, ElapsedTime(seconds, seconds)).hud
        self.trail.append(self.eye)
        return self

    def wait(self, seconds, step_s=0.25, **inputs):
        for _ in range(round(seconds / step_s)):
            self.frame(step_s, **inputs)
        return self

    def tap(self, *chords):
        """All within one frame."""
        return self.frame(keys=tuple(event for chord in chords for event in (*down(chord), *up(chord))))

    def press(self, *chords):
        """And waits for any glide to end."""
        return self.tap(*chords).frame(2.5).frame(0)

    def hold(self, chord, seconds):
        return self.frame(0, keys=down(chord)).wait(seconds, FRAME_S).frame(0, keys=up(chord))

    def under_way(self):
        set_off(self.simulator, 0.5)
        while self.snapshot.cab.speed_mps < 1:
            self.frame(0.5)
        return self

    @property
    def snapshot(self):
        return self.simulator.snapshot()

    @property
    def eye(self):
        return np.array(self.viewer.view.eye)

    @property
    def looks(self):
        """East, up and north."""
        return self.viewer.view.axes()[2]

    @property
    def stance(self):
        return self.viewer.cast.camera.stance

    @property
    def said(self):
        return self.hud.messages[-1]

    @property
    def offered(self):
        return {row.label: row.text for _, rows in self.hud.prompt for row in rows}

    @property
    def lengths(self):
        return [len(train.cars) for train in self.snapshot.trains]


def down(chord):
    *modifiers, key = chord.split("+")
    return (*(KeyEvent(each, True) for each in modifiers), KeyEvent(key, True, chord))


def up(chord):
    return tuple(KeyEvent(key, False) for key in chord.split("+"))
