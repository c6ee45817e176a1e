"""How fast the whole railway runs on Roztocze: a real activity, and generated days of 266 trains."""

import random
import time
from pathlib import Path

import msgspec

from benchmarks.unit import Result
from run.start import Start, StartOptions, resolve_start
from simulator.activity.quick_drive import plan_working
from simulator.activity.supplies import Supplies
from simulator.activity.task import Task
from simulator.activity.views import TakeTally
from simulator.commands import SetAutopilot
from simulator.dispatch.working import Working
from simulator.queries import TakeStock
from simulator.scenario import Scenario, scenario_of
from simulator.simulator import Simulator

_TRAINS = 266
_DAY_S = 86_400
_CONSISTS = ("PKOR_SA134-011", "PKP Solina", "st44-eaos")
_LINES = (
    ("Rejowiec Fabryczny", "Krasnystaw", "Izbica", "Zawada", "Szczebrzeszyn", "Zwierzyniec", "Susiec", "Belzec"),
    ("Belzec", "Lubycza Krolewska", "Hrebenne", "Rawa Ruska"),
    ("Zawada", "Zamosc"),
    ("Werchrata", "Horyniec Zdroj", "Lubaczow", "Munina", "Jaroslaw"),
)


def measure(content: Path, unit_s: float) -> list[Result]:
    folder = str(content / "ROUTES" / "Roztocze")
    start = resolve_start(StartOptions(folder, activity="test Rejowiec - Zamosc"))
    cpu_s, clock_s = _run(start.scenario)
    day_s, _ = _run(generated(start, _TRAINS, 1))
    days_s, _ = _run(generated(start, 4 * _TRAINS, 4))
    crush_s, _ = _run(generated(start, _TRAINS, 1, stations=7))
    return [
        Result("test Rejowiec - Zamosc, one simulated second", cpu_s / clock_s / unit_s, "U", target=0.015, peer=0.075),
        Result("A day of 266 trains", day_s / unit_s, "U", target=90, peer=52),
        Result("Cost per train over four days, against one", days_s / 4 / day_s, "x", target=1.15),
        Result("266 long runs, far more than the line can carry in a day", crush_s / unit_s, "U", target=90),
    ]


def generated(start: Start, trains: int, days: int, stations: int = 2) -> Scenario:
    """Stopping trains and freights at random times, each running on for up to that many of the larger stations."""
    supplies, chance = Supplies(start.content, start.route), random.Random(1)
    formations = [supplies.formation([(name, False)], __file__) for name in _CONSISTS]
    trips = [(line[first], line[last]) for line in _LINES for first in range(len(line)) for last in range(len(line))]
    apart = {(line[a], line[b]): abs(a - b) for line in _LINES for a in range(len(line)) for b in range(len(line))}
    plans = [
        plan_working(supplies, *trip, each, 0.0) for trip in trips if 0 < apart[trip] <= stations for each in formations
    ]
    planned = [plan for plan in plans if plan]
    times_s = sorted(chance.uniform(0, days * _DAY_S) for _ in range(trains))
    workings = tuple(_starting_at(chance.choice(planned), time_s) for time_s in times_s)
    first, route = workings[0], start.content.route
    scenario = scenario_of(start.content, start.route, supplies.layout, first.formation, first.legs, route, route)
    return msgspec.structs.replace(scenario, workings=workings, task=Task(whole_day=True), clock_s=first.start_s)


def _starting_at(working: Working, start_s: float) -> Working:
    stops = (msgspec.structs.replace(stop, departure_s=start_s + (stop.departure_s or 0.0)) for stop in working.stops)
    return msgspec.structs.replace(working, start_s=start_s, stops=tuple(stops))


def _run(scenario: Scenario) -> tuple[float, float]:
    """The CPU time and the clock time until every train has finished. A run in which one does not is no result."""
    started_s = time.process_time()
    simulator = Simulator(scenario)
    simulator.apply(SetAutopilot(True))
    while not (tally := simulator.query(TakeTally())).is_over:
        simulator.update(60.0)
    cpu_s = time.process_time() - started_s
    if tally.finished != len(scenario.workings) or tally.passed_at_danger or simulator.query(TakeStock()).collisions:
        raise RuntimeError(f"the run went wrong: {tally}")
    return cpu_s, simulator.clock_s - scenario.clock_s
