"""Whatever a player does in a yard, cars stay on the track, are neither lost nor doubled, and never jump."""

import os
import random

import numpy as np
import pytest

from msts.stock import Wagon
from physics.cars import TrainCar
from physics.controls import Control
from simulator import commands
from simulator.queries import AlongTrain, LineAhead, TakeReadings, TakeStock
from tests.simulator.runs import ENGINE, set_controls, set_off, simulator_on, standing
from tests.simulator.tracks import Plan, backward, forward

STEP_S = 0.5


def yard():
    """A short lead, two roads that part from it, and a balloon loop that turns a train round on the second."""
    plan = Plan()
    lead = plan.track(150)
    siding, road = plan.track(150, after=lead), plan.track((40, 0.005), 40, after=lead)
    turn = np.pi / 3 * 60
    balloon = plan.track((turn, -1 / 60), (5 * turn, 1 / 60), (turn, -1 / 60), after=road)
    plan.junction(backward(lead), forward(siding), forward(road))
    plan.junction(backward(road), forward(balloon), backward(balloon))
    return plan.layout()


def do_something(simulator, chance):
    if chance.random() < 0.3:
        simulator.apply(commands.ConnectHoses(True))
        set_off(simulator, throttle=0.125, reverser=chance.choice([-1, 1]))
    elif chance.random() < 0.3 or abs(simulator.snapshot().cab.speed_mps) > 2:
        set_controls(simulator, throttle=0, engine_brake=1)
    on, car = chance.random() < 0.5, chance.randrange(-1, 5)
    choices = [
        commands.ThrowPoints(on),
        commands.ThrowPoints(on),
        commands.Uncouple(car),
        commands.Uncouple(),
        commands.ChangeCab(),
        commands.RechargeBrakes(),
        commands.SetAutopilot(on),
        commands.SetAngleCock(car, on, chance.random() < 0.5),
        commands.MoveControl(chance.choice(list(Control)), chance.choice([-1, 1])),
    ]
    simulator.apply(chance.choice(choices))


def positions(snapshot):
    return {id(look): train.bogie_position_m[car] for train in snapshot.trains for car, look in enumerate(train.cars)}


@pytest.mark.parametrize("seed", range(int(os.environ.get("FOOTPLATE_TEST_SEEDS", "2"))))
def test_random_shunting(seed):
    layout, chance = yard(), random.Random(seed)
    wagons = [TrainCar(Wagon(mass_kg=2e4, size_m=(3, 4, 10 + number))) for number in range(6)]
    simulator = simulator_on(
        layout,
        standing(layout, forward(1), 130, wagons[0], ENGINE, wagons[1], flipped=[2]),
        standing(layout, forward(2), 70, *wagons[2:4]),
        standing(layout, backward(4), 150, *wagons[4:]),
    )
    before = simulator.snapshot()
    for step in range(1500):
        if step % 12 == 0:
            do_something(simulator, chance)
            for request in (AlongTrain(), LineAhead(300, 50), TakeReadings(), TakeStock()):
                simulator.query(request)
        simulator.update(STEP_S)
        after = simulator.snapshot()
        fastest_mps = max(np.abs(train.speed_mps).max() for each in (before, after) for train in each.trains)
        was, now = positions(before), positions(after)
        assert len(now) == sum(len(train.cars) for train in after.trains) == 7
        assert all(np.linalg.norm(now[car] - was[car], axis=1).max() < (fastest_mps + 1) * STEP_S for car in now), step
        before = after
    assert before.cab.distance_m > 10
