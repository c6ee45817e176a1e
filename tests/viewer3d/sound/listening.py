"""A listener for tests and benchmarks: trains made up in code, heard through OpenAL's loopback device, and analysed."""

import contextlib
import math

import numpy as np

from common.clock import ElapsedTime
from common.conditions import Season, Weather
from msts.content import Content
from msts.route import Route
from msts.sound import SoundGroup, write_sound_group
from msts.sound_waves import Wave, write_wave
from msts.stock import Engine, Vehicle, Wagon
from physics.doings import DOING
from simulator.activity.views import ActivityView
from simulator.snapshot import Cab, CarLook, Snapshot, TrainSnapshot
from viewer3d.conditions import Conditions
from viewer3d.moment import Moment, Stance
from viewer3d.scene import Scene
from viewer3d.scenery.land import Setting
from viewer3d.sound.device import LOOPBACK_HZ, Device
from viewer3d.sound.soundscape import Soundscape
from viewer3d.sound.streams import TICK_S
from viewer3d.view import View

CAR_M, BOGIES_M, DRIVER_RADIUS_M = 20.0, 14.0, 0.9
_PERIODS = 2
"""Of the mixer in a tick, as on a real device."""


def setting_of(route, demo, weather=Weather.CLEAR):
    named = Route(route_id="test", name="Test", database_name="test")
    return Setting(Content(route, demo), named, Season.SUMMER, weather)


def car(kind="van", sound="", *, cab_sound="", file=""):
    vehicle = Vehicle(Wagon(sound=sound), Engine(sound=cab_sound) if cab_sound else None)
    return CarLook(kind, kind, "", "", (3, 4, CAR_M), 0.5, DRIVER_RADIUS_M, file=str(file), vehicle=vehicle, kind=kind)


class Staged:
    """A train on a straight line that runs north through the origin, and a listener who faces north."""

    def __init__(self, *cars, front_m=0.0, speed_mps=0.0, eye=(0.0, 1.0, -8.0), **doings):
        self.cars, self.front_m, self.speed_mps, self.eye = cars, front_m, speed_mps, np.array(eye, float)
        self.doings, self.stance, self.heading_r, self.rides = doings, Stance(), 0.0, False
        self.clock_s, self.time_speed, self.weather, self.scene = 43_200.0, 1.0, Weather.CLEAR, Scene()
        self.crossings, self.activity = {}, ActivityView()

    def __call__(self, real_s):
        count, moved_m = len(self.cars), self.speed_mps * real_s * self.time_speed
        self.front_m += moved_m
        self.clock_s += real_s * self.time_speed
        self.eye = self.eye + np.array([0, 0, moved_m * self.rides])
        bogies_m, doings = np.zeros((count, 2, 3)), np.zeros(count, DOING)
        bogies_m[:, :, 2] = self.front_m - CAR_M * np.arange(count)[:, None] + [BOGIES_M / 2, -BOGIES_M / 2]
        for name, value in self.doings.items():
            doings[name] = value
        forward, ones = np.broadcast_to([0.0, 0.0, 1.0], bogies_m.shape), np.ones(count)
        train = TrainSnapshot(
            0, self.cars, bogies_m, forward, self.speed_mps * ones, self.front_m * ones, 0 * ones, doings
        )
        cab = Cab(0, 0, self.speed_mps, 30.0, 0.0, 0.0, math.inf, None, (), (), False, "")
        snapshot = Snapshot(
            self.clock_s, 0.0, (train,), cab, np.zeros(0, np.uint8), (), False,
            crossings=self.crossings, activity=self.activity,
        )  # fmt: skip
        view = View(self.eye, self.heading_r, 0.0)
        return moment_of(snapshot, view, self.stance, self.weather, self.time_speed, self.scene)


_AMBIENCES = {}


def moment_of(snapshot, view, stance, weather=Weather.CLEAR, time_speed=1.0, scene=None):
    if weather not in _AMBIENCES:
        _AMBIENCES[weather] = Conditions(Season.SUMMER, weather).at(snapshot, view.eye, 0.0)._replace(daylight=1.0)
    elapsed = ElapsedTime(TICK_S, TICK_S * time_speed)
    return Moment(snapshot, scene or Scene(), view, stance, {}, _AMBIENCES[weather], elapsed, time_speed, 16 / 9, True)


class Listener(contextlib.AbstractContextManager):
    def __init__(self, setting, volume=1.0):
        self.device = Device(loopback=True)
        self.soundscape = Soundscape(self.device, setting, volume)

    def __exit__(self, *_):
        error = self.device.error()
        self.device.close()
        assert not error, f"OpenAL error {error:#x}"

    def tick(self, moment):
        self.soundscape.tick(moment, TICK_S)
        return [self.device.render(round(LOOPBACK_HZ * TICK_S / _PERIODS)) for _ in range(_PERIODS)]

    def hear(self, world, seconds):
        """(frames, 2). `world` is called with the seconds that have passed, and returns a moment."""
        return np.concatenate([part for _ in range(round(seconds / TICK_S)) for part in self.tick(world(TICK_S))])


def sine(hz, seconds=1.0, rate_hz=22_050, phase_r=0.0):
    return (0.2 * np.sin(math.tau * hz * np.arange(round(seconds * rate_hz)) / rate_hz + phase_r)).astype(np.float32)


def write(route, name, *streams, waves=None, **group):
    """A sound file in the route's folder. `waves` are by name: samples, or samples and markers."""
    write_sound_group(route / "SOUND" / name, SoundGroup(streams, **group))
    for file, wave in (waves or {}).items():
        samples, markers = wave if isinstance(wave, tuple) else (wave, ())
        write_wave(route / "SOUND" / file, Wave(samples[:, None], 22_050, markers))


def level(sound):
    return float(np.sqrt(np.mean(np.square(sound))))


def _spectrum(signal):
    return np.fft.rfftfreq(8 * len(signal), 1 / LOOPBACK_HZ), abs(
        np.fft.rfft((signal - signal.mean()) * np.hanning(len(signal)), 8 * len(signal))
    )


def pitch_hz(sound, low_hz=20.0, high_hz=10_000.0):
    """The strongest frequency in that range."""
    hz, strength = _spectrum(sound.mean(axis=1))
    return float(hz[np.where((hz >= low_hz) & (hz <= high_hz), strength, 0).argmax()])


def band(sound, low_hz, high_hz):
    """The level within it."""
    hz, strength = _spectrum(sound.mean(axis=1))
    return float(np.sqrt(np.sum(strength[(hz >= low_hz) & (hz <= high_hz)] ** 2)) / len(sound))


def throb_hz(sound, low_hz, high_hz):
    """The rate at which the loudness comes and goes."""
    return pitch_hz(abs(sound), low_hz, high_hz)


def roughest(sound):
    """The greatest bend from sample to sample, which a click makes large."""
    return float(abs(np.diff(sound, 2, axis=0)).max())
