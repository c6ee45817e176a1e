"""The autopilot, on made-up lines, the demo and the real routes."""

import numpy as np
import pytest
from pytest import approx

from common.units import KMH, MPH
from msts import catalog
from msts.stock import Wagon
from physics.cars import TrainCar
from physics.controls import Control
from physics.library import load_car
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import EmergencyBrake, MoveControl, SetAutopilot, ThrowPoints
from simulator.queries import TakeStock
from tests.simulator.runs import (
    ENGINE,
    WAGON,
    autopilot,
    centres,
    keeps_the_limit,
    real,
    run_until,
    said,
    set_controls,
    set_off,
    simulator_on,
    standing,
)
from tests.simulator.tracks import (
    APPROACH,
    BEYOND,
    LOOP,
    MAIN,
    Plan,
    at_junction,
    forward,
    legs_through,
    line,
    on,
    station,
)

STATION = station().layout()
LOADED = TrainCar(Wagon(mass_kg=1e5, size_m=(3, 4, 20)))


def has_finished_at_the_buffers(simulator):
    snapshot, stock = simulator.snapshot(), simulator.query(TakeStock())
    return snapshot.finished and 1 < snapshot.cab.line_end_m < 60 and not stock.collisions and len(snapshot.trains) == 1


@pytest.mark.parametrize(("wagons", "rise"), [(0, -0.02), (0, 0.01), (5, 0.0), (30, -0.02), (30, 0.0), (30, 0.01)])
def test_it_keeps_to_every_limit_and_stops_short_of_the_buffers(wagons, rise):
    plan = Plan()
    plan.track(9000, rise=rise)
    plan.post(1, 4000, 30)
    plan.post(1, 4500, 0, flags=131)
    layout = plan.layout()
    simulator = simulator_on(layout, standing(layout, forward(1), 700, ENGINE, *[WAGON] * wagons))
    readings = autopilot(simulator)
    within = [row.speed_mps for row in readings if 4000 < 700 + row.distance_m < 4500 + 20 * wagons]
    assert 15 * KMH < max(within) <= 30 * KMH
    assert keeps_the_limit(readings)
    assert max(row.speed_mps for row in readings) > (8 if wagons == 30 else 17)
    assert has_finished_at_the_buffers(simulator)


def test_it_slows_for_a_curve_that_the_posted_limit_would_overturn_it_on():
    layout = line(6000, (200, 1 / 100), 500)
    simulator = simulator_on(layout, line_speed_mps=35.0)
    assert max(row.speed_mps for row in autopilot(simulator)) > 28
    assert has_finished_at_the_buffers(simulator)


def test_it_starts_on_a_steep_hill_without_running_back():
    layout = line(2000, rise=0.03)
    simulator = simulator_on(layout, standing(layout, forward(1), 200, ENGINE, *[WAGON] * 6))
    assert min(row.speed_mps for row in autopilot(simulator)) > -0.1
    assert has_finished_at_the_buffers(simulator)


def test_it_gives_up_on_a_hill_that_is_too_steep_and_says_why():
    layout = line(2000, rise=0.03)
    simulator = simulator_on(layout, standing(layout, forward(1), 900, ENGINE, *[LOADED] * 20))
    autopilot(simulator)
    stock = simulator.query(TakeStock())
    assert "too heavy" in stock.stuck
    assert simulator.snapshot().cab.advice == stock.stuck
    assert stock.distance_m < 50


def test_it_stops_short_of_another_train():
    layout = line(3000)
    simulator = simulator_on(
        layout, standing(layout, forward(1), 100, ENGINE), standing(layout, forward(1), 2000, WAGON)
    )
    autopilot(simulator)
    stock = simulator.query(TakeStock())
    assert (stock.stuck, stock.distance_m) == ("Another train is in the way", approx(1850, abs=29))


def test_an_activity_ends_where_its_path_does():
    legs = legs_through(STATION, on(STATION, APPROACH, 40), at_junction(STATION, 0), on(STATION, LOOP, 400))
    simulator = simulator_on(STATION, legs=legs, runs_on=False)
    autopilot(simulator)
    assert said(simulator)[-1] == "The end of the path"
    assert centres(simulator.snapshot())[0] == approx([8, 0, 1380], abs=15)


def run_round(*cars):
    """From the main line out beyond the station, reversing just past the points, and back into the loop."""
    out = on(STATION, MAIN, 10), at_junction(STATION, 1), on(STATION, BEYOND, 5, is_reversal=True)
    legs = legs_through(STATION, *out, at_junction(STATION, 1), on(STATION, LOOP, 100))
    return simulator_on(STATION, standing(STATION, forward(MAIN), 500, *cars), legs=legs, runs_on=False)


def test_it_clears_the_points_before_it_reverses():
    simulator = run_round(ENGINE, *[WAGON] * 9)
    autopilot(simulator)
    snapshot = simulator.snapshot()
    assert snapshot.finished and snapshot.cab.turned
    assert centres(snapshot)[:, 0] == approx(8, abs=0.1)
    assert centres(snapshot)[-1, 2] == approx(1130, abs=35)


def test_it_says_so_when_the_train_is_too_long_to_reverse():
    simulator = run_round(ENGINE, ENGINE, *[WAGON] * 53)
    autopilot(simulator)
    assert "too long to clear the points" in simulator.query(TakeStock()).stuck


def test_the_path_sets_the_points_for_a_player_who_reverses():
    simulator = run_round(ENGINE, WAGON)
    set_off(simulator, throttle=0.25)
    run_until(simulator, lambda snapshot: "Stop here and reverse" in snapshot.cab.advice)
    assert simulator.snapshot().points[1] == 0
    set_controls(simulator, throttle=0, engine_brake=1)
    run_until(simulator, lambda snapshot: snapshot.points[1] == 1, seconds=60)


def test_points_that_the_player_throws_stay_thrown_and_the_path_is_found_again_beyond():
    nodes = on(STATION, APPROACH, 40), at_junction(STATION, 0), at_junction(STATION, 1), on(STATION, BEYOND, 400)
    simulator = simulator_on(STATION, legs=legs_through(STATION, *nodes), runs_on=False)
    simulator.apply(SetAutopilot(True))
    simulator.apply(ThrowPoints(ahead=True))
    run_until(simulator, lambda snapshot: centres(snapshot)[0, 0] > 7)
    assert centres(run_until(simulator, lambda snapshot: snapshot.finished))[0, 2] == approx(1980, abs=15)


@pytest.mark.parametrize("command", [MoveControl(Control.THROTTLE, -1), EmergencyBrake()], ids=repr)
def test_working_a_handle_takes_over(command):
    simulator = simulator_on(line(3000))
    autopilot(simulator, seconds=30)
    simulator.apply(command)
    throttle = [handle for handle in simulator.snapshot().cab.handles if handle.control == Control.THROTTLE]
    simulator.update(10)
    cab = simulator.snapshot().cab
    assert not cab.autopilot
    assert throttle[0] in cab.handles


@pytest.mark.parametrize(
    "mess",
    [
        lambda simulator: set_off(simulator, reverser=-1, throttle=0.5),
        lambda simulator: set_off(simulator),
        lambda simulator: simulator.apply(EmergencyBrake()),
        lambda simulator: set_controls(simulator, handbrakes=1, engine_brake=1, retainers=1, diesel_engine=0),
    ],
    ids=["going backwards", "speeding", "emergency", "everything off"],
)
def test_it_takes_over_from_any_state(mess):
    layout = line(6000)
    simulator = simulator_on(layout, standing(layout, forward(1), 2000, ENGINE, WAGON, WAGON))
    mess(simulator)
    simulator.update(50)
    autopilot(simulator)
    assert has_finished_at_the_buffers(simulator)


def test_it_drives_every_activity_of_the_demo_to_its_end(demo_content):
    activities = catalog.activities(catalog.route_folders(demo_content)[0])
    kinds = set()
    for activity in activities:
        simulator = build_simulator(resolve_start(StartOptions(activity=activity.file.name)))
        readings = autopilot(simulator)
        assert keeps_the_limit(readings) and simulator.snapshot().finished, activity.name
        assert readings[-1].distance_m > 5000
        kinds.add(simulator.snapshot().trains[0].cars[0].car_class)
    assert kinds == {"diesel", "electric", "steam"}


def test_every_real_engine_moves_a_train_and_stops_it(real_content):
    files = [file for file in (real_content / "TRAINS" / "TRAINSET").glob("*/*") if file.suffix.lower() == ".eng"]
    layout = line(1500)
    assert len(files) >= 4
    for file in files:
        simulator = simulator_on(layout, standing(layout, forward(1), 200, load_car(file), WAGON, WAGON, WAGON))
        readings = autopilot(simulator)
        assert max(row.speed_mps for row in readings) > 8 and keeps_the_limit(readings), file
        assert has_finished_at_the_buffers(simulator), file


def test_coal_50_gets_out_of_st_johnsbury_and_up_the_hill_unbroken(real_content):
    simulator = real(real_content, "stjlc", path="path51", consist="Coal 50")
    height_m = centres(simulator.snapshot())[0, 1]
    autopilot(simulator, seconds=300)
    snapshot = simulator.snapshot()
    assert [len(train.cars) for train in snapshot.trains] == [53]
    assert snapshot.cab.distance_m > 1000
    assert centres(snapshot)[0, 1] > height_m + 10


def test_coal_50_comes_down_from_west_danville_within_the_limit(real_content):
    simulator = real(real_content, "stjlc", path="path20", consist="Coal 50")
    height_m = centres(simulator.snapshot())[0, 1]
    readings = autopilot(simulator)
    assert 28 * MPH < max(row.speed_mps for row in readings) <= 35 * MPH
    assert np.mean([row.speed_mps for row in readings]) > 20 * MPH
    assert has_finished_at_the_buffers(simulator)
    assert centres(simulator.snapshot())[0, 1] < height_m - 280


@pytest.mark.parametrize(
    ("route", "options", "km", "reversals"),
    [
        ("lalek TD", {"activity": "Test A - B"}, 15, 0),
        ("Roztocze", {"activity": "test Rejowiec - Zamosc"}, 68, 3),
        ("Roztocze", {"path": "sm-wegl", "consist": "sm42-wegl-pusty"}, 3, 1),
        ("stjlc", {"path": "path25", "consist": "Velaro Single"}, 8, 0),
    ],
)
def test_real_routes_drive_to_the_end(real_content, route, options, km, reversals):
    simulator = real(real_content, route, **options)
    readings, told = [], {}
    while len(readings) < 6000 and not simulator.snapshot().finished:
        readings += autopilot(simulator, seconds=60)
        told |= {message.number: message.text for message in simulator.snapshot().messages}
    assert simulator.snapshot().finished and keeps_the_limit(readings)
    assert readings[-1].distance_m > 1000 * km
    assert list(told.values()).count("The path reverses here") == reversals
