"""Simulators for tests: trains made in code on the layouts of `tracks`, and ways to drive and watch them."""

import numpy as np

from msts.stock import Engine, Wagon
from physics.cars import DieselLocomotive, TrainCar
from physics.controls import Control
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot, SetControl
from simulator.queries import TakeReadings, TakeStock
from simulator.scenario import Placed, Scenario, points_for
from simulator.simulator import Simulator
from simulator.track.itinerary import Leg
from simulator.track.stretch import Stretch
from simulator.trains.formation import Formation, look_of
from tests.simulator.tracks import forward

CAR_M = 20.0
ENGINE = DieselLocomotive(Wagon(mass_kg=1e5, size_m=(3, 4, CAR_M)), Engine(max_power_w=1.5e6, max_force_n=3e5))
WAGON = TrainCar(Wagon(mass_kg=4e4, size_m=(3, 4, CAR_M)))


def formation(*cars, flipped=()):
    flags = tuple(index in flipped for index in range(len(cars)))
    return Formation("Test train", cars, flags, tuple(look_of(car, "stand-in.s") for car in cars))


def standing(layout, way, front_m, *cars, speed_mps=0.0, flipped=()):
    return Placed(formation(*cars, flipped=flipped), Stretch(layout, [way], 0.0), front_m, speed_mps)


def simulator_on(layout, *trains, legs=None, **options):
    """By default an engine and two wagons stand 100 m up node 1, with a limit of 20 m/s."""
    trains = trains or (standing(layout, forward(1), 100, ENGINE, WAGON, WAGON),)
    legs = legs or (Leg(trains[0].stretch.ways, 0.0, 0.0),)
    defaults = {
        "line_speed_mps": 20.0,
        "points": points_for(layout, legs),
        "wired": np.ones(len(layout.sections.node), bool),
    }
    return Simulator(Scenario(layout=layout, trains=trains, legs=legs, **defaults | options))


def real(content, route, **options):
    return build_simulator(resolve_start(StartOptions(str(content / "ROUTES" / route), **options)))


def set_controls(simulator, **values):
    for name, value in values.items():
        simulator.apply(SetControl(Control(name), value))


def set_off(simulator, throttle=1.0, reverser=1.0):
    set_controls(simulator, throttle=0, reverser=reverser, train_brake=0, engine_brake=0)
    set_controls(simulator, throttle=throttle)


def run_until(simulator, condition, seconds=600, step_s=0.5):
    """Fails if the condition on the snapshot is not met in time."""
    for _ in range(round(seconds / step_s)):
        simulator.update(step_s)
        if condition(snapshot := simulator.snapshot()):
            return snapshot
    raise AssertionError(f"not within {seconds} s: {simulator.snapshot().cab}, {said(simulator)}")


def autopilot(simulator, seconds=3600):
    """Readings for each second until the run ends, the train is stuck, or the time is up."""
    simulator.apply(SetAutopilot(True))
    readings = []
    for _ in range(seconds):
        simulator.update(1.0)
        readings.append(simulator.query(TakeReadings()))
        stock = simulator.query(TakeStock())
        if stock.finished or stock.stuck:
            break
    return readings


def keeps_the_limit(readings):
    return all(abs(row.speed_mps) <= row.limit_mps for row in readings)


def said(simulator):
    return [message.text for message in simulator.snapshot().messages]


def centres(snapshot, train=0):
    return snapshot.trains[train].bogie_position_m.mean(axis=1)
