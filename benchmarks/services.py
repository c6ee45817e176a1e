"""Planning six trains on Roztocze, and what the planned day earns in the simulator against a greedy plan's."""

import math
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.timing import cpu_s
from benchmarks.unit import Result
from common.service_plans import Order
from demo.install import demo_folder
from msts.content import Content
from msts.route import load_route
from run.start import StartOptions, resolve_start
from simulator.activity.views import TakeTally
from simulator.commands import SetAutopilot
from simulator.passengers.takings import TakeTakings
from simulator.planner.route.export import export
from simulator.planner.route.planner import RoutePlanner
from simulator.planner.route.searches import Search, greedy_search
from simulator.planner.route.showing import day_plan
from simulator.queries import TakeStock
from simulator.simulator import Simulator

_SIX = ("footplate_passenger",) * 6
_MIXED = ("footplate_express", "footplate_passenger", "footplate_stopper") * 2
_ORDERS = {
    "its own choice of homes": Order(_SIX),
    "the big towns": Order(_SIX, ("Rejowiec Fabryczny", "Krasnystaw", "Zamosc", "Szczebrzeszyn", "Belzec")),
    "the junctions": Order(_SIX, ("Zawada", "Hrebenne", "Zwierzyniec", "Krasnystaw")),
    "the south": Order(_SIX, ("Susiec", "Belzec", "Hrebenne", "Lubaczow")),
    "two homes": Order(_SIX, ("Izbica", "Dlugi Kat")),
    "three kinds of train": Order(_MIXED, ("Krasnystaw Fabr", "Izbica", "Zawada", "Zwierzyniec", "Susiec")),
}
_SEEDS, _LATEST_MIN = (1, 2), 5


def measure(content: Path, unit_s: float) -> list[Result]:
    folder = content / "ROUTES" / "Roztocze"
    _command_cpu_s(folder)  # Fills the caches.
    planner = RoutePlanner(Content(folder, demo_folder()), load_route(folder))
    planner.plan(Order(_SIX))
    replanning_s = cpu_s(lambda: day_plan(planner, planner.plan(Order(_SIX, closed=("Izbica - Tarzymiechy",)))))
    results = [
        Result("Six trains on Roztocze, the whole command", _command_cpu_s(folder), "s", target=2),
        Result("Planning again with a line closed", replanning_s, "s"),
    ]
    for name, order in _ORDERS.items():
        for seed in _SEEDS:
            best, greedy = (fares_of_day(planner, order, searches, seed) for searches in ((), [greedy_search]))
            title = f"Greedy's fares against the plan's {best / 100:,.0f}: {name}, seed {seed}"
            results.append(Result(title, greedy / best, "x", target=1))
    return results


def fares_of_day(planner: RoutePlanner, order: Order, searches: Sequence[Search], seed: int, slots: int = 0) -> int:
    """In coins, by running its exported timetable, or so many slots of it. All its trains must finish."""
    day = planner.plan(order, searches)
    with tempfile.TemporaryDirectory() as folder:
        file = export(planner, day, day_plan(planner, day), Path(folder))
        start = resolve_start(StartOptions(str(planner.supplies.content.route), timetable=str(file), seed=seed))
        simulator = Simulator(start.scenario)
    simulator.apply(SetAutopilot(True))
    minutes = slots * day.slots.minutes + _LATEST_MIN if slots else math.inf
    while not (tally := simulator.query(TakeTally())).is_over and (minutes := minutes - 1) >= 0:
        simulator.update(60.0)
    takings, trains = simulator.query(TakeTakings()), len(day.services) * (slots or len(day.slots.starts_s))
    if not takings or tally.finished != trains or tally.stuck or simulator.query(TakeStock()).collisions:
        raise RuntimeError(f"the day went wrong: {tally}")
    return takings.earned


def _command_cpu_s(route: Path) -> float:
    code = "import atexit, sys, time; atexit.register(lambda: print(time.process_time(), file=sys.stderr))"
    code += "; from run.main import main; main()"
    command = [sys.executable, "-c", code, "plan", str(route), "--trains", *_SIX]
    return float(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1])
