"""A player in the cab of an engine on a straight line, with only the cab drawn, over magenta.

`made_engine` writes an engine and its cab from text, in the syntax of real files.
"""

import functools
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from common.clock import ElapsedTime
from common.conditions import Season, Weather
from msts.ace import write_ace
from msts.content import Content
from physics.library import load_car
from run.driving.screens import Offscreen
from tests.simulator.runs import set_controls, simulator_on, standing
from tests.simulator.tracks import Plan, forward
from tests.viewer3d.models import run_inline
from viewer3d.cabs.cab_viewer import CabViewer
from viewer3d.cabs.library import CabLibrary
from viewer3d.gpu.cab_painter import CabPainter
from viewer3d.inputs import Inputs, Pointer
from viewer3d.moment import Moment, Stance, Where
from viewer3d.scene import Scene
from viewer3d.scenery.land import Setting
from viewer3d.tunnels import Cover
from viewer3d.view import View

OUTSIDE = (255, 0, 255)
GREY, RED, GREEN, BLUE, WHITE = (100, 100, 100), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
VIEW = "CabViewFile ( {} ) CabViewWindow ( 0 0 640 480 ) Position ( 1 3 6 ) Direction ( {} {} 0 )"
ENGINE = """Wagon ( test Type ( Engine ) Size ( 3m 4m 20m ) Mass ( 100t ) {wagon} )
Engine ( test Type ( Diesel ) MaxPower ( 2000kW ) MaxForce ( 200kN ) MaxCurrent ( 1000A ) MaxVelocity ( 100mph )
  DynamicBrakesMaximumForce ( 100kN ) {engine} )"""
CAR = np.zeros(1, [("origin", "f8", 3), ("rotation", "f8", (3, 3))])
CAR["rotation"] = np.eye(3)


def strip(*colours, size=(20, 20)):
    """Frames side by side."""
    return np.hstack([np.full((size[1], size[0], 3), colour, np.uint8) for colour in colours])


def panel(colour=GREY, size=(640, 480)):
    """Its upper half is window."""
    pixels = np.full((size[1], size[0], 4), (*colour, 255), np.uint8)
    pixels[: size[1] // 2] = 0
    return pixels


def made_engine(folder, controls="", pictures=None, views=(("front.ace", 0, 0),), wagon="", engine=None):
    home = folder / "TRAINS" / "TRAINSET" / "test"
    cab = home / "CABVIEW"
    cab.mkdir(parents=True, exist_ok=True)
    for name, pixels in ({"front.ace": panel()} | (pictures or {})).items():
        (cab / name).parent.mkdir(exist_ok=True)
        write_ace(cab / name, pixels)
    listed = " ".join(VIEW.format(*view) for view in views)
    (cab / "test.cvf").write_text(f"Tr_CabViewFile ( {listed} CabViewControls ( 1 {controls} ) )")
    (home / "test.eng").write_text(
        ENGINE.format(wagon=wagon, engine="CabView ( test.cvf )" if engine is None else engine)
    )
    return home / "test.eng"


@functools.cache
def canvas():
    screen = Offscreen((1120, 720))
    return screen, CabPainter(screen.ctx)


def close_canvas():
    if canvas.cache_info().currsize:
        canvas()[0].close()
        canvas.cache_clear()


class Bench:
    def __init__(self, file, demo, size=(640, 480), submit=run_inline, **stance):
        plan = Plan()
        plan.track(30_000)
        layout = plan.layout()
        self.simulator = simulator_on(layout, standing(layout, forward(1), 500, load_car(file)), line_speed_mps=90.0)
        self._setting = Setting(Content(Path(demo), Path(demo)), None, Season.SUMMER, Weather.CLEAR)
        self.cab = CabViewer(CabLibrary(self._setting, submit), self.simulator.query)
        self.size, self.stance, self.scene = size, Stance(Where.CAB, 0, **stance), Scene()
        self.daylight, self.underground, self.hint, self.pointer = 1.0, 0.0, None, None
        self.models = {}
        self.wait(0.2)

    def frame(self, seconds=0.05, turn_r=(0.0, 0.0), scroll=0.0):
        aspect = self.size[0] / self.size[1]
        for command in self.cab.work(Inputs(aspect, scroll=scroll, pointer=self.pointer)):
            self.simulator.apply(command)
        self.simulator.update(seconds)
        snapshot = self.simulator.snapshot()
        self.aim = aim = self.cab.aim(snapshot.trains[0].cars[0], self.stance, turn_r, scroll, aspect)
        self.view = View(np.array(aim.eye_m), aim.yaw_r, aim.pitch_r, aim.field_of_view_r)
        light = SimpleNamespace(daylight=self.daylight)
        poses, elapsed = {snapshot.trains[0].id: CAR}, ElapsedTime(seconds, seconds)
        moment = Moment(snapshot, self.scene, self.view, self.stance, poses, light, elapsed, 1, aspect, True, self.hint)
        self.shown, self.things = self.cab.show(moment._replace(cover=Cover(self.underground)))
        self._load()
        return self

    def _load(self):
        for wanted in (each for each in self.cab.wanted() if each.file not in self.scene.tried):
            rigged = dict(self.scene.rigged)
            if loaded := wanted.job(self._setting, wanted.file, wanted.stand_in):
                self.models[len(rigged)], rigged[wanted.file] = loaded.model, (len(rigged), loaded.rig)
            self.scene = replace(self.scene, rigged=rigged, tried=self.scene.tried | {wanted.file})

    def wait(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.frame()
        return self

    def set(self, **values):
        set_controls(self.simulator, **values)
        return self.frame()

    def run_up_to(self, speed_mps):
        self.set(reverser=1, train_brake=0, engine_brake=0).set(throttle=1)
        while self.simulator.snapshot().cab.speed_mps < speed_mps:
            self.simulator.update(0.1)
            assert self.simulator.tick < 10_000
        return self.set(throttle=0).wait(1.5)

    def point(self, x_px, y_px, *, down=False, scroll=0.0):
        self.pointer = Pointer((x_px / self.size[0], y_px / self.size[1]), down)
        return self.frame(scroll=scroll)

    def click(self, x_px, y_px):
        return self.point(x_px, y_px, down=True).point(x_px, y_px)

    def drag(self, start_px, end_px):
        for x_px, y_px in np.linspace(start_px, end_px, 6):
            self.point(x_px, y_px, down=True)
        return self.point(*end_px)

    def value(self, control):
        return self.simulator._player.dynamics.value(control)

    def spots(self):
        return self.cab._cab.spots()

    def picture(self):
        screen, painter = canvas()
        target = screen.target()
        target.viewport = (0, 0, *self.size)
        target.clear(1, 0, 1, 1)
        painter.draw(self.shown, target)
        return np.frombuffer(target.read(target.viewport), np.uint8).reshape(*self.size[::-1], 3)[::-1].astype(int)

    def colour(self, x_px, y_px):
        return tuple(self.picture()[y_px, x_px].tolist())


def where(picture, colour, tolerance=40):
    """(n, 2): the middles of the pixels of about that colour, across and down."""
    return np.argwhere(np.abs(picture - colour).max(axis=2) <= tolerance)[:, ::-1] + 0.5


def extent(picture, colour):
    found = where(picture, colour)
    return (*(found.min(axis=0) - 0.5).tolist(), *(found.max(axis=0) + 0.5).tolist())


def bearing_deg(points, pivot):
    """Clockwise from twelve o'clock."""
    across, down = points.mean(axis=0) - pivot
    return float(np.degrees(np.arctan2(across, -down)) % 360)
