"""Every one of the seventeen controls in the Velaro's real cab. Places are those of its file, on the canvas."""

import numpy as np
import pytest
from pytest import approx

from common.units import KMH, PSI
from msts.stock_reader import read_vehicle
from physics.controls import Control
from simulator.commands import SetControl
from simulator.queries import TakeReadings
from tests.viewer3d.cabs.bench import RED, WHITE, Bench, bearing_deg, where


@pytest.fixture
def velaro(real_content, demo_content):
    files = sorted((real_content / "TRAINS" / "TRAINSET" / "Velaro").glob("*.eng"))
    return Bench(next(file for file in files if read_vehicle(file).engine.cab_view), demo_content)


def on_screen(bench, x, y):
    return x, y - bench.shown.window[1]


def patch(bench, x, y, width, height):
    left, top = map(round, on_screen(bench, x, y))
    return bench.picture()[top : top + height, left : left + width]


def test_it_loads_whole_and_without_a_warning(velaro, log):
    assert len(velaro.spots()) == 17
    assert not [line for line in log.lines() if "cabview" in line.lower()]


@pytest.mark.parametrize(
    ("control", "box", "grip", "pulls", "values"),
    [
        (Control.REVERSER, (73, 359, 69, 101), (108, 410), (-50, 100), (1, -1)),
        (Control.THROTTLE, (508, 353, 58, 108), (535, 410), (-56, -56), (0.5, 1)),
        (Control.TRAIN_BRAKE, (165, 332, 86, 148), (212, 400), (148, -148), (0, 0.95)),
        (Control.HEADLIGHTS, (349, 362, 34, 54), (366, 400), (-27, -27), (1, 2)),
    ],
)
def test_its_levers_follow_the_mouse(velaro, control, box, grip, pulls, values):
    looks, (x, y) = [patch(velaro.set(headlights=0), *box)], on_screen(velaro, *grip)
    for pull, value in zip(pulls, values, strict=True):
        assert velaro.drag((x, y), (x, y + pull)).value(control) == approx(value, abs=0.06)
        looks.append(patch(velaro, *box))
    assert len({each.tobytes() for each in looks}) == 3


@pytest.mark.parametrize(
    ("control", "box", "springs_back"),
    [
        (Control.SANDER, (295, 386, 29, 32), True),
        (Control.PANTOGRAPH, (320, 386, 29, 32), False),
        (Control.HORN, (380, 386, 29, 32), True),
        (Control.ALERTER, (572, 415, 41, 36), True),
    ],
)
def test_its_switches_move_when_pressed(velaro, control, box, springs_back):
    before, was = patch(velaro, *box), velaro.value(control)
    at = on_screen(velaro, box[0] + box[2] / 2, box[1] + box[3] / 2)
    assert velaro.point(*at, down=True).value(control) == 1 - was
    assert not np.array_equal(patch(velaro, *box), before)
    assert velaro.point(*at).value(control) == (was if springs_back else 1 - was)
    assert np.array_equal(patch(velaro, *box), before) == springs_back


def test_its_screen_gives_the_time_the_brake_the_current_and_the_speed(velaro):
    def screen():
        return {spot.indicator.control.shows: spot.indicator.text for spot in velaro.spots() if spot.indicator.text}

    cylinder_psi = velaro.simulator.query(TakeReadings()).cylinder_front_pa / PSI
    assert screen() | {"CLOCK": ""} == {
        "CLOCK": "",
        "BRAKE_CYL": f"{cylinder_psi:.1f}",
        "AMMETER": "0",
        "SPEEDOMETER": "0",
    }
    velaro.run_up_to(20).set(throttle=0.5).wait(2).set(throttle=0.5)
    now = velaro.simulator.query(TakeReadings())
    assert int(screen()["SPEEDOMETER"]) == approx(now.speed_mps / KMH, abs=1)
    assert 100 < int(screen()["AMMETER"]) <= 700
    assert np.dot([int(each) for each in screen()["CLOCK"].split(":")], (3600, 60, 1)) == approx(now.clock_s, abs=1)


def test_its_three_warnings_light_when_the_safety_devices_act(velaro):
    def lit(*box):
        return max(len(where(patch(velaro.wait(0.4), *box), RED, 70)) for _ in range(3)) > 20

    alerter, overspeed, penalty = (94, 304, 43, 16), (89, 326, 43, 16), (88, 346, 32, 16)
    assert not any(lit(*each) for each in (alerter, overspeed, penalty))
    velaro.simulator.apply(SetControl(Control.SAFETY_DEVICES, 1))
    cab = velaro.run_up_to(10).simulator._player.dynamics.cab
    cab["alarm_s"], cab["alerter_brake_s"] = 0.1, 60
    assert (lit(*alerter), lit(*penalty)) == (True, False)
    cab["overspeed_mps"], cab["overspeed_delay_s"] = 5, 2
    assert lit(*overspeed)
    velaro.wait(1)
    assert lit(*penalty)


def test_the_velaros_needles_point_at_its_painted_figures(velaro):
    """On its dial 0 is painted at 235 degrees, and 100 km/h at 304."""
    assert velaro_needle_deg(velaro, (490, 328)) == approx(235, abs=3)
    assert velaro_needle_deg(velaro, (351, 323)) % 358 == approx(1, abs=3)
    assert velaro_needle_deg(velaro.run_up_to(100 * KMH), (490, 328)) == approx(304, abs=5)
    assert 20 < velaro_needle_deg(velaro.set(throttle=1).wait(4), (351, 323)) < 140
    assert 220 < velaro_needle_deg(velaro.set(throttle=0, train_brake=0.8).wait(5), (351, 323)) < 340


def velaro_needle_deg(bench, pivot):
    """Of the white near the pivot, where the dial has no figures."""
    top = bench.shown.window[1]
    white = where(bench.picture(), WHITE, 25) + np.array((0, top))
    near = np.hypot(*(white - pivot).T)
    return bearing_deg(white[(near > 6) & (near < 15)], pivot)
