"""Plain tones on a wagon, heard through the loopback device: space, streams, triggers and clicks."""

import math

import numpy as np
import pytest
from pytest import approx

from demo.sounds.streams import above, always, between, curve, pitch, upon
from msts.sound import Camera, Command, Do, Stream, Trigger, Variable, When
from msts.sound_events import Event
from tests.viewer3d.sound.listening import Staged, band, car, level, pitch_hz, roughest, sine, write
from viewer3d.moment import Stance, Where
from viewer3d.sound.voices import MOST_VOICES

TONES = {f"{hz}.wav": sine(hz) for hz in (300, 500, 700, 1000, 6000)}
BLIP = {"blip.wav": sine(2000, 0.05)}
HORN = Event.HORN_ON, Event.HORN_OFF


@pytest.fixture
def wagon(route):
    """Makes a wagon with those streams, on silent track."""
    write(route, "quiet.sms")
    (route / "ttype.dat").write_text("1 TrackType ( Quiet quiet.sms quiet.sms )")

    def make(*streams, waves=TONES | BLIP, kind="van", cab_sound="", **group):
        write(route, "test.sms", *streams, waves=waves, **group)
        return car(kind, "test.sms", cab_sound=cab_sound)

    return make


def blips(sound):
    loud = np.flatnonzero(abs(sound).max(axis=1) > 0.02)
    return loud[np.diff(loud, prepend=-9999) > 500] / 44_100


@pytest.mark.parametrize(("front_m", "ratio"), [(-200, 343 / (343 - 30)), (40, 343 / (343 + 30))])
def test_a_passing_tone_is_shifted_as_doppler_says(wagon, listen, front_m, ratio):
    train = Staged(wagon(always("1000.wav", 1)), front_m=front_m, speed_mps=30, eye=(0, 1, 0))
    assert pitch_hz(listen().hear(train, 1.2)[-22_050:]) == approx(1000 * ratio, abs=2)


def test_a_listener_who_keeps_up_with_the_train_hears_no_shift(wagon, listen):
    train = Staged(wagon(always("1000.wav", 1)), speed_mps=30, eye=(0, 1, -40))
    train.rides = True
    assert pitch_hz(listen().hear(train, 1.2)[-22_050:]) == approx(1000, abs=2)


def test_the_level_falls_with_distance_and_ends_at_the_files_limit(wagon, listen):
    look, levels = wagon(always("300.wav", 1), start_m=320, stop_m=320), {}
    for away_m in (8, 16, 64, 330):
        levels[away_m] = level(listen().hear(Staged(look, eye=(0, 1, -away_m)), 0.8)[-11_025:])
    assert levels[16] / levels[8] == approx(8 / 16, rel=0.05)  # At 320 m the law of Open Rails is the inverse law.
    assert levels[64] / levels[8] == approx(8 / 64, rel=0.05)
    assert levels[330] == 0


@pytest.mark.parametrize(("heading_r", "louder"), [(0, 1), (math.pi, 0)])
def test_a_train_to_the_east_is_on_the_right_of_a_listener_who_faces_north(wagon, listen, heading_r, louder):
    train = Staged(wagon(always("500.wav", 1)), eye=(-10, 1, 0))
    train.heading_r = heading_r
    sound = listen().hear(train, 0.6)
    assert level(sound[:, louder]) > 3 * level(sound[:, 1 - louder])


def test_a_cab_has_its_own_sound_and_muffles_the_other_cars(wagon, route, listen):
    write(route, "cab.sms", always("700.wav", 0.2), cameras=frozenset({Camera.CAB}), placed=False)
    write(route, "own.sms", always("1000.wav", 0.2))
    other = wagon(always("300.wav", 0.5), always("6000.wav", 0.5))
    train, listener = Staged(car("diesel", "own.sms", cab_sound="cab.sms"), other, eye=(0, 1, 0)), listen()
    outside = listener.hear(train, 1)[-22_050:]
    train.stance = Stance(Where.CAB, 0)
    inside = listener.hear(train, 1)[-22_050:]
    low, high, cab, own = (
        band(inside, hz - 20, hz + 20) / band(outside, hz - 20, hz + 20) for hz in (300, 6000, 700, 1000)
    )
    assert 0.3 < low < 0.7 and high < low / 4
    assert cab > 100 and own < 0.01


def test_curves_set_pitch_and_volume(wagon, listen):
    louder, higher = curve(Variable.SPEED, (0, 1), (20, 0)), pitch(Variable.SPEED, (0, 1), (20, 2))
    train, listener = Staged(wagon(always("500.wav", 1, louder, pitched=higher))), listen()
    train.rides = True
    standing = listener.hear(train, 1)[-22_050:]
    train.speed_mps = -10
    moving = listener.hear(train, 1)[-22_050:]
    assert (pitch_hz(standing), pitch_hz(moving)) == approx((500, 750), abs=2)
    assert level(moving) / level(standing) == approx(0.5, rel=0.03)


def test_a_held_sound_plays_its_attack_loops_and_jumps_to_its_tail(wagon, listen):
    samples = np.concatenate((sine(300, 0.4), sine(500, 2.0), sine(700, 0.5)))
    cues = tuple(range(8820, 52_921, 2205))
    train = Staged(wagon(between(*HORN, "horn.wav", 1), waves={"horn.wav": (samples, cues)}))
    listener = listen()
    assert level(listener.hear(train, 0.4)) == 0
    train.doings["horn"] = 1
    attack, loop = listener.hear(train, 0.36), listener.hear(train, 4.4)
    train.doings["horn"] = 0
    after = listener.hear(train, 1.2)
    assert pitch_hz(attack) == approx(300, abs=3)
    assert band(loop[8820:], 490, 510) > 50 * band(loop[8820:], 290, 310) + 50 * band(loop[8820:], 690, 710)
    assert pitch_hz(after[8820:22_050]) == approx(700, abs=3)
    assert level(after[-17_640:]) == 0


def test_a_badly_cut_loop_starts_turns_pauses_and_stops_with_no_click(wagon, listen):
    cut = sine(203.3, 0.35, phase_r=1.5)
    assert abs(cut[0] - cut[-1]) > 0.05
    train, listener = Staged(wagon(between(*HORN, "cut.wav", 1), waves={"cut.wav": cut})), listen()
    parts = [listener.hear(train, 0.2)]
    for horn, time_speed in ((1, 1), (1, 0), (1, 1), (0, 1)):
        train.doings["horn"], train.time_speed = horn, time_speed
        parts.append(listener.hear(train, 1.2))
    steady = level(parts[1][-11_025:])
    assert steady > 0.05 and level(parts[2][-11_025:]) == level(parts[4][-11_025:]) == 0
    assert level(parts[3][-11_025:]) == approx(steady, rel=0.05)
    assert roughest(np.concatenate(parts)) < 0.04 * steady  # The cut itself would be over 0.15.


def test_a_train_that_comes_into_earshot_has_only_the_loop_for_its_speed(wagon, listen):
    def at(speed_mps, do, *files):
        return Trigger(When.RISING, Command(do, files), speed_mps)

    steps = [at(1, Do.LOOP, "300.wav"), at(9, Do.RELEASE), at(9, Do.LOOP, "700.wav"), at(5, Do.RELEASE)]
    steps += [at(5, Do.LOOP, "500.wav"), at(2, Do.ONE_SHOT, "1000.wav")]
    train = Staged(wagon(Stream(tuple(steps))), speed_mps=6, eye=(30, 1, 3))
    sound = listen().hear(train, 1)
    assert band(sound, 480, 520) > 30 * sum(band(sound, hz - 20, hz + 20) for hz in (300, 700, 1000))


def test_a_loop_starts_and_ends_as_its_variable_passes_the_threshold(wagon, listen):
    train, listener = Staged(wagon(above(Variable.BRAKE_CYL, 20, "500.wav", 1))), listen()
    heard = []
    for share in (0.2, 0.5, 0.1):
        train.doings["cylinder"] = share
        heard.append(level(listener.hear(train, 1.6)[-11_025:]) > 0)
    assert heard == [False, True, False]


def test_a_new_sound_waits_for_the_one_before(wagon, listen):
    files = Command(Do.ONE_SHOT, ("300.wav", "700.wav"))
    train = Staged(wagon(Stream(tuple(Trigger(When.DISCRETE, files, event) for event in HORN[:1]))))
    listener, parts = listen(), []
    for horn, seconds in ((0, 0.4), (1, 0.2), (0, 0.2), (1, 2.0)):
        train.doings["horn"] = horn
        parts.append(listener.hear(train, seconds))
    sound = np.concatenate(parts[1:])
    assert (pitch_hz(sound[22_050:42_000]), pitch_hz(sound[46_000:86_000])) == approx((300, 700), abs=2)
    assert level(sound[43_600:44_600]) > 0.5 * level(sound[:40_000])


@pytest.mark.parametrize(("when", "interval", "every_s"), [(When.RANDOM, 0.6, 0.6), (When.TRAVELLED, 8, 0.8)])
def test_timed_and_distance_triggers_repeat(wagon, listen, when, interval, every_s):
    trigger = Trigger(when, Command(Do.ONE_SHOT, ("blip.wav",)), interval=(interval, interval))
    train = Staged(wagon(Stream((trigger,))), speed_mps=10)
    train.rides = True
    gaps_s = np.diff(blips(listen().hear(train, 4)))
    assert len(gaps_s) >= 3 and gaps_s == approx(every_s, abs=0.05)


def test_triggers_disable_and_enable_one_another_and_set_the_volume(wagon, listen):
    triggers = (
        Trigger(When.DISCRETE, Command(Do.ONE_SHOT, ("blip.wav",)), Event.HORN_ON),
        Trigger(When.INITIAL, Command(Do.DISABLE, value=1)),
        Trigger(When.DISCRETE, Command(Do.ENABLE, value=1), Event.BELL_ON),
        Trigger(When.DISCRETE, Command(Do.SET_VOLUME, value=0.25), Event.SANDER_ON),
    )
    train, listener, levels = Staged(wagon(Stream(triggers))), listen(), []
    for switch in ("wipers", "bell", "sander"):
        train.doings |= {switch: 1, "horn": 0}
        listener.hear(train, 0.4)
        train.doings["horn"] = 1
        levels.append(level(listener.hear(train, 0.4)))
    assert levels[0] == 0 and levels[2] / levels[1] == approx(0.25, rel=0.05)


@pytest.mark.parametrize("speed_mps", [12.0, -12.0])
def test_each_axle_strikes_each_joint_at_its_own_time(wagon, listen, speed_mps):
    train = Staged(wagon(*(upon([Event.FIRST_AXLE + n], ("blip.wav",), 1) for n in range(4))), speed_mps=speed_mps)
    train.rides = True
    gaps_m = np.diff(blips(listen().hear(train, 4)[13_230:])) * 12
    assert sorted(gaps_m[:4]) == approx([18.288 - 16.5, 2.5, 2.5, 14 - 2.5], abs=0.05)


def test_fast_time_keeps_the_pitch_and_going_back_forgets_what_was_sounding(wagon, listen):
    ring = Stream((Trigger(When.DISCRETE, Command(Do.LOOP, ("700.wav",)), Event.HORN_OFF),))
    train, listener = Staged(wagon(ring), horn=1), listen()
    listener.hear(train, 0.2)
    train.doings["horn"], train.time_speed = 0, 16
    assert pitch_hz(listener.hear(train, 1)) == approx(700, abs=2)
    train.clock_s -= 30
    assert level(listener.hear(train, 0.6)[-11_025:]) == 0


def test_the_volume_setting_scales_everything(wagon, listen):
    look = wagon(always("500.wav", 1))
    full, quarter = (level(listen(volume).hear(Staged(look), 0.8)[-11_025:]) for volume in (1, 0.25))
    assert quarter / full == approx(0.25, rel=0.02)


def test_impossible_curves_and_tiny_waves_do_no_harm(wagon, listen):
    wild = [
        curve(Variable.SPEED, (-1, low), (1, high)) for low, high in ((-1e308, 1e308), (0, 0), (-5, -5), (1e300, 1e300))
    ]
    streams = [always("1000.wav", 1e-9, each, pitched=other) for each in wild[1:3] for other in wild]
    waves = TONES | {"tiny.wav": np.full(1, 0.01, np.float32)}
    look = wagon(*streams, always("tiny.wav", 1, wild[0], pitched=wild[3]), always("500.wav", 1), waves=waves)
    assert pitch_hz(listen().hear(Staged(look), 0.6)) == approx(500, abs=3)


def test_voices_go_to_the_loudest_streams(wagon, listen):
    listener = listen()
    sound = listener.hear(Staged(wagon(*[always("300.wav", 0.01)] * 100, always("700.wav", 0.5))), 0.6)
    assert len(listener.soundscape.voices) == MOST_VOICES
    assert pitch_hz(sound) == approx(700, abs=3)
