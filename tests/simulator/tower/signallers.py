"""Signallers for tests, who work through commands and queries only: a careful one and a reckless one."""

import random

from simulator.activity.views import TakeTally
from simulator.commands import SetAutopilot
from simulator.queries import TakeStock
from simulator.tower.commands import CancelRoute, HandBack, HoldSignal, MovePoints, SetRoute, TakeControl
from simulator.tower.views import ListAreas, ReadArea, ReadTower, TakeSignallerResult, TryRoutes


def obey(simulator, command):
    """Returns the interlocking's answer."""
    simulator.apply(command)
    return simulator.query(ReadTower()).remarks[-1]


def work_the_panel(simulator, ahead_s=90.0):
    """Gives each train that is nearly due its best free route, and cancels any that its train cannot take."""
    state = simulator.query(ReadTower())
    standing = any(train.is_held and not train.speed_mps for train in state.trains)
    wants = sorted((train.want for train in state.trains if train.want), key=lambda want: want.distance_m)
    has_set = False
    for want in wants:
        if want.area in state.manual and want.due_s < state.clock_s + ahead_s:
            reasons = simulator.query(TryRoutes(want.entrance))
            for exit_ in [exit_ for exit_ in want.exits if not reasons[exit_]][:1]:
                assert not obey(simulator, SetRoute(want.entrance, exit_)).is_refusal
                has_set = True
    if standing and not has_set and not any(train.speed_mps for train in state.trains):
        for route in state.routes:
            simulator.apply(CancelRoute(route.entrance))


def play(simulator, hours, step_s=10.0):
    simulator.apply(SetAutopilot(True))
    simulator.apply(TakeControl())
    for _ in range(round(hours * 3600 / step_s)):
        work_the_panel(simulator)
        simulator.update(step_s)
        if simulator.query(TakeSignallerResult()).is_over:
            break
    simulator.update(2.0)
    assert_unharmed(simulator)
    return simulator.query(TakeSignallerResult())


def assert_unharmed(simulator):
    tally = simulator.query(TakeTally())
    assert (tally.stuck, tally.passed_at_danger, simulator.query(TakeStock()).collisions) == ((), 0, 0)


class Reckless:
    """Mostly pokes at whatever a train is about to use, as that is where the harm could be done."""

    def __init__(self, simulator, seed):
        self.simulator, self.chance = simulator, random.Random(seed)
        self.areas = [simulator.query(ReadArea(row.number)) for row in simulator.query(ListAreas())]
        self.gates = {gate.number: gate for area in self.areas for gate in area.gates}
        self.entrances = [gate for gate in self.gates.values() if gate.exits]
        self.done = set()

    def act(self):
        command = self._choose()
        if not obey(self.simulator, command).is_refusal:
            self.done.add(type(command))

    def _choose(self):
        chance, simulator = self.chance, self.simulator
        state = simulator.query(ReadTower())
        wants = [train.want for train in state.trains if train.want]
        area = self.areas[chance.choice(wants).area] if wants and chance.random() < 0.8 else chance.choice(self.areas)
        near = [want.entrance for want in wants] + [
            each.entrance for each in simulator.query(ReadTower(area.number)).routes
        ]
        gate = self.gates[chance.choice(near)] if near and chance.random() < 0.8 else chance.choice(self.entrances)
        moves = {
            TakeControl(chance.choice((area.number, None))): 2,
            HandBack(area.number): 0.7,
            SetRoute(gate.number, chance.choice(gate.exits)): 10,
            SetRoute(gate.number, chance.choice(area.gates).number): 2,
            CancelRoute(gate.number): 4,
            CancelRoute(chance.choice(state.routes).entrance if state.routes else -1): 1,
            MovePoints(chance.choice(area.junctions)): 3,
            HoldSignal(gate.signal): 1,
            HoldSignal(chance.choice(list(state.aspects) or [-1]), on=True): 1,
            HoldSignal(chance.choice(state.held or (0,)), on=False): 4,
        }
        return chance.choices(list(moves), list(moves.values()))[0]


def run_out(simulator, hours, watch=lambda: None):
    """Hands everything back. The dispatcher must then finish the day."""
    simulator.apply(HandBack())
    for _ in range(hours * 120):
        simulator.update(30.0)
        watch()
        if simulator.query(TakeTally()).is_over:
            break
    assert_unharmed(simulator)
    return simulator.query(TakeTally())
