"""How fast the simulator runs: a real train on a real route, ten times that train, and one frame's share."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from benchmarks.timing import cpu_s
from benchmarks.unit import Result
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.scenario import Scenario, place
from simulator.simulator import Simulator
from simulator.trains.formation import Formation

_WARM_UP_S = 120.0
"""The train is under way by then."""
_FRAME_S = 1 / 60
_REPEATS = 3


def measure(content: Path, unit_s: float) -> list[Result]:
    options = StartOptions(str(content / "ROUTES" / "stjlc"), path="path51", consist="Coal 50")
    scenario = resolve_start(options).scenario
    cars = len(scenario.trains[0].formation.cars)
    second_s = _cost_s(scenario, 300, lambda simulator: simulator.update(1.0))
    long_second_s = _cost_s(_lengthened(scenario, 500), 30, lambda simulator: simulator.update(1.0))
    frame_s = _cost_s(scenario, 1200, _frame)
    return [
        Result("Coal 50 on stjlc, one simulated second", second_s / unit_s, "U", target=0.022, peer=0.11),
        Result("Cost per car at 500 cars, against 53", long_second_s / 500 / (second_s / cars), "x", target=1.1),
        Result("Coal 50, update and snapshot for one frame", frame_s * 1000, "ms", target=0.25),
    ]


def _frame(simulator: Simulator) -> None:
    simulator.update(_FRAME_S)
    simulator.snapshot()


def _cost_s(scenario: Scenario, calls: int, step: Callable[[Simulator], None]) -> float:
    """CPU time per call, on autopilot: the best of several runs, each going on from the last."""
    simulator = Simulator(scenario)
    simulator.apply(SetAutopilot(True))
    simulator.update(_WARM_UP_S)

    def run() -> None:
        for _ in range(calls):
            step(simulator)

    return min(cpu_s(run) for _ in range(_REPEATS)) / calls


def _lengthened(scenario: Scenario, cars: int) -> Scenario:
    """The same train over and over, engines and all."""
    once = scenario.trains[0].formation
    times = cars // len(once.cars) + 1
    formation = Formation(once.name, once.cars * times, once.flipped * times, once.looks * times).front_part(cars)
    placed = place(scenario.layout, scenario.points, scenario.legs[0], formation, Path(once.name))
    return msgspec.structs.replace(scenario, trains=(placed,))
