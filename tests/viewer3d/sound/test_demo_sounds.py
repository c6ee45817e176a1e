"""The demo's own sounds, and how they stand in for missing ones."""

import math

import numpy as np
import pytest
from pytest import approx

from demo.sounds.streams import always, between
from msts.sound import Do, read_sound_group
from msts.sound_events import Event
from msts.sound_waves import read_wave
from tests.viewer3d.sound.listening import (
    DRIVER_RADIUS_M,
    Staged,
    band,
    car,
    level,
    pitch_hz,
    roughest,
    sine,
    throb_hz,
    write,
)
from viewer3d.moment import Stance, Where
from viewer3d.sound.trains import MOST_CARS, MOST_ENGINES


def riding(*cars, **state):
    train = Staged(*cars, **state)
    train.rides = True
    return train


def test_every_wave_is_there_and_every_loop_is_seamless_as_written(sounds):
    groups = [read_sound_group(file) for file in sounds.glob("SOUND/*.sms")]
    commands = {trigger.command for group in groups for stream in group.streams for trigger in stream.triggers}
    assert {name for each in commands for name in each.files} == {file.name for file in sounds.glob("SOUND/*.wav")}
    for name in {name for each in commands if each.do is not Do.ONE_SHOT for name in each.files}:
        wave = read_wave(sounds / "SOUND" / name)
        loop = wave.samples[wave.markers[0] : wave.markers[-1], 0] if wave.markers else wave.samples[:, 0]
        assert abs(loop[0] - loop[-1]) <= abs(np.diff(loop)).max(), name


@pytest.mark.parametrize("share", [0.0, 0.25, 0.5, 1.0])
def test_the_diesel_fires_six_times_a_turn_at_every_notch(listen, share):
    firing_hz = 6 * (450 + 600 * share) / 60
    sound = listen().hear(Staged(car("diesel"), running=1, rpm=share, throttle=share), 2)
    assert pitch_hz(sound, 40, 1.4 * firing_hz) == approx(firing_hz, rel=0.01)


def test_the_diesel_is_heard_at_once_is_louder_at_work_and_runs_down_when_stopped(listen):
    train, listener = Staged(car("diesel"), running=1), listen()
    idle = level(listener.hear(train, 0.32)[-4410:])
    train.doings |= {"rpm": 1, "throttle": 1}
    assert level(listener.hear(train, 0.6)) > 1.5 * idle > 0.03
    train.doings = {}
    assert level(listener.hear(train, 1)[-4410:]) > 0.01 and level(listener.hear(train, 3)[-4410:]) == 0


@pytest.mark.parametrize("turns_per_s", [0.8, 2.0, 4.5])
def test_a_steam_engine_beats_four_times_a_turn(listen, turns_per_s):
    train = riding(car("steam"), speed_mps=turns_per_s * math.tau * DRIVER_RADIUS_M, throttle=1, chest=0.8)
    assert throb_hz(listen().hear(train, 4), 2, 30) == approx(4 * turns_per_s, rel=0.02)


def test_an_electric_whines_in_step_with_its_speed(listen):
    slow, fast = (
        pitch_hz(listen().hear(riding(car("electric"), speed_mps=mps, throttle=1, effort=1), 1), 300)
        for mps in (12, 24)
    )
    assert fast / slow == approx(2, rel=0.01)


@pytest.mark.parametrize(
    ("kind", "speed_mps", "doings", "low_hz", "high_hz"),
    [
        ("diesel", 0, {"horn": 1}, 300, 380),
        ("diesel", 0, {"bell": 1}, 640, 680),
        ("diesel", 0, {"compressor": 1}, 80, 260),
        ("diesel", 0, {"sander": 1}, 3000, 7000),
        ("electric", 0, {"pantograph": 1}, 2000, 5000),
        ("steam", 0, {"horn": 1}, 380, 600),
        ("steam", 0, {"safety_valve": 1}, 1000, 3000),
        ("steam", 0, {"blower": 1}, 400, 1200),
        ("steam", 0, {"feed": 1}, 2050, 2150),
        ("steam", 0, {"cylinder_cocks": 1, "chest": 0.5}, 2000, 5000),
        ("coach", 0, {"doors_left": 1}, 200, 500),
        ("van", 0, {"coupler_n": 1e5}, 40, 400),
        ("van", 1.5, {"cylinder": 1}, 1100, 2600),
        ("van", 6, {"curvature_pm": 1 / 200}, 2850, 4250),
    ],
)
def test_what_a_car_does_is_heard(listen, kind, speed_mps, doings, low_hz, high_hz):
    train, listener = riding(car(kind), speed_mps=speed_mps), listen()
    before = listener.hear(train, 1)
    train.doings = doings
    assert band(listener.hear(train, 2), low_hz, high_hz) > 3 * band(before, low_hz, high_hz) + 1e-3


@pytest.mark.parametrize(
    ("kind", "switch"), [("diesel", "wipers"), ("diesel", "alarm"), ("diesel", "reverser"), ("steam", "shovel")]
)
def test_what_is_in_the_cab_is_heard_only_there(listen, kind, switch):
    rises = []
    for where in (Where.CAB, Where.HEAD_OUT):
        train, listener = Staged(car(kind)), listen()
        train.stance = Stance(where, 0)
        before = listener.hear(train, 0.8)[-11_025:]
        train.doings[switch] = 1
        rises.append(roughest(listener.hear(train, 1.2)) / (roughest(before) + 1e-5))
    assert rises[0] > 3 and rises[1] < 1.5


def test_a_coach_is_duller_inside_than_out(listen):
    train, listener = riding(car("coach"), speed_mps=25), listen()
    outside = listener.hear(train, 1)
    train.stance = Stance(Where.COACH, 0)
    inside = listener.hear(train, 1)[8820:]
    assert band(inside, 40, 250) > 0.7 * band(outside, 40, 250)
    assert band(inside, 2000, 8000) < 0.4 * band(outside, 2000, 8000)


def test_coupling_up_clanks(listen):
    train, listener = Staged(car()), listen()
    assert level(listener.hear(train, 0.4)) == 0
    train.cars = (*train.cars, car())
    assert level(listener.hear(train, 0.6)) > 0.02


def test_the_loudest_scene_does_not_clip_and_only_the_nearest_cars_sound(listen):
    everything = {"running": 1, "rpm": 1, "throttle": 1, "horn": 1, "bell": 1, "cylinder": 1, "curvature_pm": 0.01}
    train, listener = Staged(*[car("diesel")] * 200, front_m=500, speed_mps=25, eye=(3, 1, 0), **everything), listen()
    sound = listener.hear(train, 2)
    assert level(sound) > 0.08 and abs(sound).max() < 0.98
    assert len(listener.soundscape.trains) <= MOST_CARS + MOST_ENGINES


def test_a_missing_file_gets_the_demos_engine_and_one_warning(listen, log):
    train = Staged(*[car("diesel", r"..\..\GP38\Sound\GP38Eng.sms", file="gp9.eng")] * 3, running=1)
    assert pitch_hz(listen().hear(train, 1.5), 30, 60) == approx(45, abs=1)
    assert log.lines() == ["gp9.eng: GP38Eng.sms is missing; playing the demo's sound"]


def test_a_file_with_only_its_own_horn_keeps_that_and_borrows_the_engine(route, listen, log):
    horn = between(Event.HORN_ON, Event.HORN_OFF, "own.wav", 1)
    write(route, "eng.sms", horn, *(always(f"stock{n}.wav", 1) for n in range(5)), waves={"own.wav": sine(2500)})
    sound = listen().hear(Staged(car("diesel", "eng.sms"), running=1, horn=1), 1.5)
    assert pitch_hz(sound, 30, 60) == approx(45, abs=1) and pitch_hz(sound, 280) == approx(2500, abs=2)
    assert [problem.message for problem in log.problems()] == [
        "waves are missing (stock0.wav, stock1.wav, stock2.wav and 2 more); "
        "playing the demo's sounds where it has the like"
    ]


def test_broken_files_cost_only_themselves(route, listen, log):
    write(route, "eng.sms", always("broken.wav", 1), always("good.wav", 1), waves={"good.wav": sine(2500)})
    (route / "SOUND" / "broken.wav").write_bytes(b"RIFF nonsense")
    (route / "SOUND" / "broken.sms").write_text("nonsense")
    sound = listen().hear(Staged(car("van", "eng.sms"), car("diesel", "broken.sms"), running=1), 1.5)
    assert pitch_hz(sound, 30, 60) == approx(45, abs=1) and pitch_hz(sound, 280) == approx(2500, abs=2)
    assert sorted(problem.file[-10:] for problem in log.problems()) == ["broken.sms", "broken.wav"]
