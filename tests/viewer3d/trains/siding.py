"""A train on a straight line that runs north, shown by the game's own `TrainsViewer` with no simulator."""

import functools
import math
import shutil
from pathlib import PurePosixPath
from types import SimpleNamespace

import numpy as np
from msgspec.structs import replace

from common.clock import ElapsedTime
from common.conditions import Season, Weather
from common.settings import Preset
from demo.stock.roster import FILES
from msts.consist import Consist, ConsistCar
from msts.content import Content
from msts.route import load_route
from msts.stock import Vehicle
from msts.stock_reader import read_vehicle
from msts.stock_writer import write_vehicle
from physics.doings import DOING, Guise
from simulator.snapshot import TrainSnapshot
from simulator.trains.formation import Depot
from tests.viewer3d.studio import EYE
from viewer3d.conditions import ambience_at
from viewer3d.graphics import PRESETS
from viewer3d.moment import Moment, Stance
from viewer3d.scene import Scene, joined
from viewer3d.scenery.land import Setting
from viewer3d.things import SPRITE
from viewer3d.trains.trains_viewer import TrainsViewer
from viewer3d.view import looking_at
from viewer3d.weather import usual_air

ORIGIN = EYE - (0, 0.275, 0)
"""So that the origin of the first car starts at `EYE`."""


def write_car(root, demo, kind, name, *, wagon=None, engine=None):
    """One of the demo's vehicles with some keys changed, in a content folder of its own. Returns its name."""
    source = demo / FILES[kind]
    folder = root / "TRAINS" / "TRAINSET" / "mine"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source.with_suffix(".s"), folder)
    vehicle = read_vehicle(source)
    changed = replace(vehicle.wagon, **wagon or {}), vehicle.engine and replace(vehicle.engine, **engine or {})
    write_vehicle(folder / f"{name}{source.suffix}", Vehicle(*changed))
    return f"mine/{name}{source.suffix}"


def car(name):
    """A key of the demo's roster, or a file in `TRAINSET`. "-" turns it round."""
    file = PurePosixPath(FILES.get(name.removeprefix("-"), name.removeprefix("-")))
    return ConsistCar(file.stem, file.parent.name, file.suffix == ".eng", name.startswith("-"), 0)


@functools.cache
def _loaded(wanted, setting):
    return wanted.job(setting, wanted.file, wanted.stand_in)


class Siding:
    def __init__(self, demo, *names, others=(), preset=Preset.HIGH, hour=12.0, weather=Weather.CLEAR):
        content = Content(demo / "ROUTES" / "LAKES", demo, tuple(others))
        self.setting = Setting(content, load_route(content.route), Season.SUMMER, weather)
        self.formation = Depot(content, electrified=True).formation(Consist("", tuple(map(car, names)), 0), demo)
        self.viewer, self.loaded = TrainsViewer(PRESETS[preset]), {}
        self.clock_s, self.run_m, self.speed_mps, self.is_players = hour * 3600, 0.0, 0.0, True
        self.ambience = ambience_at(Season.SUMMER, weather, usual_air(Season.SUMMER, weather), self.clock_s, EYE)
        self.drive(heading=1)

    def drive(self, heading):
        """From the cab that faces north, or with -1 south, with bright headlights and the engine idling."""
        self.doings = np.array(Guise(self.formation.cars, self.formation.flipped).doings(heading, 0.0, 0.0), DOING)

    def set(self, **values):
        for name, value in values.items():
            self.doings[name] = value
        return self

    def scene(self):
        for each in self.viewer.wanted():
            if each.file not in self.loaded:
                self.loaded[each.file] = _loaded(each, self.setting)
        return Scene(rigged={file: (row, each.rig) for row, (file, each) in enumerate(self.loaded.items())})

    def things(self, seconds=0.0, eye=(0, 2, 60), target=(0, 2, 0), stance=None, field_deg=55):
        """So many seconds on. Places are from where the first car's origin now is."""
        self.clock_s += seconds
        self.run_m += self.speed_mps * seconds
        here = np.add(EYE, (0, 0, self.run_m))
        trains = (self._train(0, 0.0),) if self.is_players else (self._train(0, 1e5), self._train(1, 0.0))
        snapshot = SimpleNamespace(clock_s=self.clock_s, pending_s=0.0, trains=trains, cab=SimpleNamespace(train=0))
        poses, view = self.viewer.stand(snapshot), looking_at(here + eye, here + target, math.radians(field_deg))
        seen = (snapshot, self.scene(), view, stance or Stance(), poses, self.ambience)
        self.moment = Moment(*seen, ElapsedTime(seconds, seconds), 1.0, 16 / 9, True)
        return self.viewer.things(self.moment)

    def glows(self, *arguments, **options):
        """The lamps' sprites, placed from the first car's origin."""
        return self._sprites(self.things(*arguments, **options), is_puff=False)

    def puffs(self, seconds=0.0, eye=(150, 2, -40), target=(0, 2, -40)):
        return self._sprites(self.things(seconds, eye, target), is_puff=True)

    def _sprites(self, things, is_puff):
        rows = joined(things.sprites, SPRITE).copy()
        rows["position"] -= np.add(EYE, (0, 0, self.run_m))
        return rows[(rows["pattern"] > 0) == is_puff]

    def _train(self, number, east_m):
        lengths_m = np.array([each.length_m for each in self.formation.cars])
        ways = 1 - 2 * np.array(self.formation.flipped, float)
        middles_m = self.run_m + lengths_m[0] / 2 + lengths_m / 2 - lengths_m.cumsum()
        north_m = middles_m[:, None] + np.outer(ways * lengths_m, (0.3, -0.3))
        bogies = ORIGIN + (east_m, 0, 0) + north_m[..., None] * (0, 0, 1)
        forward = np.ones((1, 2, 1)) * ways[:, None, None] * (0.0, 0.0, 1.0)
        motion = ways * self.speed_mps, ways * self.run_m, 0 * ways
        return TrainSnapshot(number, self.formation.looks, bogies, forward, *motion, self.doings)
