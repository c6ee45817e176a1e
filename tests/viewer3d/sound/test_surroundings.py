"""Track, lineside, crossings, weather and activity sounds, and the real content."""

import math
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from common.conditions import Weather
from demo.sounds.streams import always
from msts.activity_events import Audience, EventSound
from msts.content import Content
from msts.sound import Camera
from msts.sound_places import SoundRegion, SoundSource, TileSounds, read_tile_sounds, write_tile_sounds
from msts.sound_waves import read_wave
from simulator.activity.views import ActivityView, Sounding
from simulator.signals.crossings import CrossingApproach
from tests.simulator.runs import real, set_controls, set_off
from tests.viewer3d.sound.listening import Staged, band, car, level, moment_of, pitch_hz, sine, write
from viewer3d.moment import Stance, Where
from viewer3d.scene import Scene
from viewer3d.signals.workings import MOVER, NOBODY, Workings
from viewer3d.sound.route_sounds import RouteSounds
from viewer3d.sound.scores import Scores
from viewer3d.view import View


def test_the_track_sounds_by_region_inside_and_out(route, listen):
    for name, hz in {"plain_ex": 300, "plain_in": 400, "bridge_ex": 700, "bridge_in": 900}.items():
        cameras = frozenset({Camera.CAB if name.endswith("in") else Camera.OUTSIDE})
        write(route, f"{name}.sms", always(f"{name}.wav", 1), waves={f"{name}.wav": sine(hz)}, cameras=cameras)
    (route / "ttype.dat").write_text(
        "2 TrackType ( a plain_in.sms plain_ex.sms ) TrackType ( b bridge_in.sms bridge_ex.sms )"
    )
    ends = [(96, math.pi, 0), (100, 0, 1), (200, math.pi, 1), (204, 0, 0)]
    write_tile_sounds(route, (0, 0), TileSounds(regions=tuple(SoundRegion((0, 0, z), *rest) for z, *rest in ends)))
    listener, heard = listen(), []
    train = Staged(car())
    for z_m, where in ((50, Where.OUTSIDE), (150, Where.OUTSIDE), (150, Where.CAB), (250, Where.CAB)):
        train.front_m, train.eye, train.stance = z_m, np.array([0.0, 2, z_m]), Stance(where, 0)
        heard.append(pitch_hz(listener.hear(train, 1)[-11_025:]))
    assert heard == approx([300, 700, 900, 400], abs=3)


def test_a_tunnel_roars(listen):
    in_the_open, in_a_tunnel = (level(listen().hear(Staged(car(), speed_mps=20, in_tunnel=each), 1)) for each in (0, 1))
    assert in_a_tunnel > 1.4 * in_the_open


def test_lineside_sources_sound_from_their_places_and_missing_ones_have_stand_ins(route, listen, log):
    write(route, "mill.sms", always("mill.wav", 1), waves={"mill.wav": sine(500)}, start_m=100, stop_m=100)
    sources = SoundSource((2060, 0, 0), "mill.sms"), SoundSource((2048, 0, 600), "River_big.sms")
    write_tile_sounds(route, (1, 0), TileSounds(sources))
    train, listener = Staged(car(), eye=(2048, 0, 0)), listen()
    sound = listener.hear(train, 1)
    assert pitch_hz(sound) == approx(500, abs=2) and level(sound[:, 1]) > 3 * level(sound[:, 0])
    train.eye = np.array([2048.0, 0, 300])
    assert level(listener.hear(train, 1)[-11_025:]) == 0
    train.eye = np.array([2048.0, 0, 590])
    assert level(listener.hear(train, 1)) > 0.01
    assert [problem.message for problem in log.problems()] == ["River_big.sms is missing; playing the demo's sound"]


def test_a_crossing_rings_while_it_is_closed(listen):
    movers = np.zeros(1, MOVER)
    movers["items"], movers["warning_s"] = [7, *[NOBODY] * 7], 30
    movers["placement"]["position"] = 10, 0, 0
    train, listener, heard = Staged(car()), listen(), []
    train.scene = Scene(workings=Workings(movers=movers))
    for crossings in ({7: CrossingApproach(900, 45)}, {7: CrossingApproach(500, 25)}, {}):
        train.crossings = crossings
        heard.append(level(listener.hear(train, 2.4)[-22_050:]) > 0.005)
    assert heard == [False, True, False]


def test_rain_hisses_outside_drums_inside_and_thunders(listen):
    train, listener = Staged(car()), listen()
    train.weather = Weather.RAIN
    outside = listener.hear(train, 1)
    train.stance = Stance(Where.COACH, 0)
    inside = listener.hear(train, 1)[8820:]
    assert band(outside, 2000, 8000) > band(outside, 200, 1500) and band(inside, 2000, 8000) < band(inside, 200, 1500)
    voices = []
    for _ in range(110):
        listener.soundscape.tick(train(1.0), 1.0)
        voices.append(len(listener.soundscape.voices))
    assert max(voices) == min(voices) + 1  # The thunder has a voice of its own.


@pytest.mark.parametrize(
    ("audience", "ago_s", "is_heard"),
    [
        (Audience.EVERYWHERE, 0, True),
        (Audience.GROUND, 0, True),
        (Audience.CAB, 0, False),
        (Audience.EVERYWHERE, 60, False),
    ],
)
def test_an_events_sound_plays_once_where_it_is_meant_to(route, listen, audience, ago_s, is_heard):
    write(route, "unused.sms", waves={"call.wav": sine(800, 0.5)})
    train = Staged(car())
    train.activity = ActivityView(sounds=(Sounding(EventSound("Call.WAV", audience), train.clock_s - ago_s),))
    sound = listen().hear(train, 1.6)
    assert (band(sound, 790, 810) > 0.001) == is_heard and level(sound[-22_050:]) == 0


def test_the_velaro_plays_its_own_waves_on_its_routes_own_track(real_content, listen, log):
    simulator = real(real_content, "Roztocze", consist="Velaro Single", path="zam")
    listener, stance = listen(where=real_content / "ROUTES" / "Roztocze"), Stance()

    def world(seconds):
        simulator.update(seconds)
        snapshot = simulator.snapshot()
        eye = snapshot.trains[snapshot.cab.train].bogie_position_m[snapshot.cab.car, 0] + [5, 2, 5]
        return moment_of(snapshot, View(eye, 0, 0), stance)

    for stance, name in ((Stance(), "x_ICE3_hornh"), (Stance(Where.CAB, 0), "ICE3_hornh")):  # noqa: B007
        listener.hear(world, 0.4)
        set_controls(simulator, horn=1)
        wave = read_wave(real_content / "TRAINS/TRAINSET/Velaro/sound" / f"{name}.wav")
        own_hz = pitch_hz(wave.samples[: wave.rate_hz]) * wave.rate_hz / 44_100
        assert pitch_hz(listener.hear(world, 1)) == approx(own_hz, rel=0.01)
        set_controls(simulator, horn=0)
    standing = level(listener.hear(world, 2)[-22_050:])
    set_off(simulator)
    simulator.update(30)
    assert level(listener.hear(world, 3)[-22_050:]) > 5 * standing > 0
    assert sum("waves are missing" in line for line in log.lines()) == 1


def test_real_regions_reach_from_each_marker_towards_the_next(real_content, sounds):
    folder = real_content / "ROUTES" / "Roztocze"
    content, agree = Content(folder, sounds), Counter()
    route = RouteSounds(content, Scores(content))
    for file in sorted(folder.glob("WORLD/*.ws")):
        for region in read_tile_sounds(file, (int(file.name[1:8]), int(file.name[8:15]))).regions:
            forward = (math.sin(region.heading_r), 0.0, math.cos(region.heading_r))
            route.centre_on(region.position_m)
            agree[route.track_type(tuple(region.position_m + 8 * np.array(forward)), forward) == region.track_type] += 1
    assert agree.total() == 479 and agree[True] > 0.95 * 479
