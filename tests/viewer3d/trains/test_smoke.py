"""Exhaust and steam: what makes them, where they go, and how many there may be."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from common.settings import Preset
from demo.stock import figures, motion, steam
from tests.viewer3d.trains.siding import Siding, write_car


def darkness(puffs):
    return (puffs["colour"][:, 3] * (1 - puffs["colour"][:, 0]) * puffs["radius_m"] ** 2).sum()


def test_a_diesel_smokes_most_while_its_engine_is_catching_up_with_the_throttle(demo_content):
    settings = (
        {"running": 0},
        {},
        {"throttle": 1, "rpm": 1, "effort": 0.3},
        {"throttle": 1, "rpm": 0.6, "effort": 0.3},
    )
    stopped, idle, flat_out, opening_up = (darkness(Siding(demo_content, "diesel").set(**s).puffs()) for s in settings)
    assert 0 == stopped < 5 * idle < flat_out < opening_up / 1.5


def test_an_electric_makes_no_smoke(demo_content):
    assert len(Siding(demo_content, "electric").set(throttle=1, effort=1).puffs()) == 0


def test_smoke_is_left_behind_rises_drifts_downwind_and_clears(demo_content):
    siding = Siding(demo_content, "steam", "tender").set(exhaust=0.8, throttle=1)
    siding.speed_mps = 15
    plume = siding.puffs()["position"]
    tail = plume[plume[:, 2] < -50]
    assert plume[:, 2].max() == approx(steam.CHIMNEY_TOP[2], abs=0.3)
    assert tail[:, 1].mean() > 8
    assert tail[:, 0].mean() > 4
    siding.set(exhaust=0, running=0)
    assert 0 < len(siding.puffs(2.0)) < len(plume)
    assert len(siding.puffs(8.0)) == 0


def test_the_chimney_beats_four_times_to_a_turn_of_the_wheels(demo_content):
    siding = Siding(demo_content, "steam", "tender").set(exhaust=0.3, throttle=1)
    siding.speed_mps = math.tau * motion.DRIVER_RADIUS_M / 8
    newest = np.array([siding.puffs(0.1)["colour"][0, 3] for _ in range(80)])
    assert np.abs(np.fft.rfft(newest - newest.mean())).argmax() == 4


@pytest.mark.parametrize(
    ("doings", "place"),
    [
        ({"cylinder_cocks": 1, "chest": 0.8}, steam.COCKS_M),
        ({"safety_valve": 1}, steam.SAFETY_VALVE_M),
        ({"horn": 1}, steam.WHISTLE_M),
        ({"feed": 0.5}, steam.INJECTOR_M),
    ],
)
def test_steam_comes_from_whatever_is_open(demo_content, doings, place):
    siding = Siding(demo_content, "steam", "tender").set(running=0, cylinder_cocks=0, feed=0)
    assert len(siding.puffs()) == 0
    assert np.linalg.norm(siding.set(**doings).puffs(1.0)["position"] - place, axis=1).min() < 0.6


def test_with_no_effects_in_its_file_an_engine_smokes_from_the_chimney_of_its_shape(tmp_path, demo_content):
    bare = {"steam": replace(figures.STEAM.engine.steam, emitters=())}
    siding = Siding(demo_content, write_car(tmp_path, demo_content, "steam", "bare", engine=bare), others=[tmp_path])
    assert siding.set(feed=0).puffs()["position"][0] == approx(steam.CHIMNEY_TOP, abs=0.35)


def test_the_plume_is_the_same_at_any_frame_rate_and_stands_still_in_a_pause(demo_content):
    plumes = []
    for frames in (2, 50):
        siding = Siding(demo_content, "diesel").set(throttle=1, rpm=1)
        siding.speed_mps = 10
        plumes.append([siding.puffs(step) for step in [0, *[2 / frames] * frames]][-1])
    assert len(plumes[0]) == approx(len(plumes[1]), rel=0.1)
    assert plumes[0]["position"].mean(axis=0) == approx(plumes[1]["position"].mean(axis=0), abs=1.0)
    assert siding.puffs(0.0).tobytes() == plumes[1].tobytes()


def test_going_back_in_time_leaves_no_smoke_from_the_future(demo_content):
    siding = Siding(demo_content, "diesel").set(throttle=1)
    assert len(siding.puffs()) > 0
    siding.set(running=0).puffs(-30.0)
    assert len(siding.puffs(30.0)) == 0


def test_the_low_preset_has_fewer_puffs_and_never_more_than_a_pictureful(demo_content):
    def puffs(preset, engines, **view):
        siding = Siding(demo_content, *["steam"] * engines, preset=preset)
        return siding.set(exhaust=1, throttle=1, safety_valve=1).puffs(**view)

    assert 0 < len(puffs(Preset.LOW, 1)) < len(puffs(Preset.HIGH, 1)) / 2
    assert len(puffs(Preset.HIGH, 40, eye=(900, 2, -250))) <= 2000
    close = puffs(Preset.LOW, 1, eye=(25, 10, 0), target=(0, 10, 0))
    picture_m2 = 4 * ((25 - close["position"][:, 0]) * math.tan(math.radians(55 / 2))) ** 2 * 16 / 9
    assert 0.3 < (4 * close["radius_m"] ** 2 / picture_m2).sum() < 1


def test_the_gp9_smokes_from_both_its_stacks(demo_content, real_content):
    puffs = Siding(demo_content, "gp9at/gp9at.eng", others=[real_content]).set(throttle=1, rpm=1).puffs()
    for stack in ((0.03, 4.538, -0.865), (0.03, 4.538, -3.468)):
        assert np.linalg.norm(puffs["position"] - stack, axis=1).min() < 0.6
