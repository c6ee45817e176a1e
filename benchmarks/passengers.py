"""How fast passengers are routed and moved: on the German feed, in `FOOTPLATE_TEST_TIMETABLES`, and in play."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse.csgraph import dijkstra

from benchmarks.station_line_graph import station_line_graph
from benchmarks.timing import median_cpu_s
from benchmarks.unit import Result, named_folder
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, Kind
from simulator.passengers.core.routing import route
from simulator.passengers.core.rules import Rules
from simulator.passengers.gtfs import read_feed
from simulator.passengers.queries import ReadAboard, ReadCrowds

_DAY = date(2019, 3, 13)
_PLAYED_S = 3600
_WOULD_TRAVEL, _SEATS = 2_000_000, 2500
"""A million of them find trains that get them there. That is three times the real traffic, so the trains are longer."""


def measure(content: Path, unit_s: float) -> list[Result]:
    feed = named_folder("FOOTPLATE_TEST_TIMETABLES") / "db-long-distance-2019.zip"
    network = read_feed(feed, _DAY, _SEATS)[0]
    costs, count = Atlas(network, Rules(walking_m=0), 0).table(Kind.TIME).costs, len(network.stations.names)
    graph = station_line_graph(network, costs)
    if not np.array_equal(
        np.minimum(dijkstra(graph, indices=range(count))[:, :count].T, NEVER), route(network, costs).alighting
    ):
        raise RuntimeError("the two searches disagree")
    own_s = median_cpu_s(lambda: route(network, costs))
    scipy_s = median_cpu_s(lambda: dijkstra(graph, indices=range(count), return_predecessors=True))
    day, peak_mb = _day(feed)
    if day["passengers"]["born"] < 1_000_000:
        raise RuntimeError(f"too few set out: {day['passengers']}")
    return [
        Result("All pairs, with waiting times", own_s / unit_s, "U", scipy_s / 2 / unit_s, scipy_s / unit_s),
        Result(f"A day of {day['passengers']['born']:,} journeys", day["day_cpu_s"] / unit_s, "U", target=90),
        Result("Its peak memory", peak_mb, "MB", target=500),
        *_in_play(content, unit_s),
    ]


def _in_play(content: Path, unit_s: float) -> list[Result]:
    """On Roztocze, with its busiest activity. What the viewer asks each second is counted too."""
    options = StartOptions(str(content / "ROUTES" / "Roztocze"), "bydgoszczanin", living_world=True)
    starts = resolve_start(options), resolve_start(replace(options, living_world=False))
    on_s, off_s = (median_cpu_s(lambda start=start: build_simulator(replace(start))) for start in starts)
    simulator, spent_s = build_simulator(starts[0]), list[float]()
    world, step = simulator._world, simulator._world.step

    def timed_step(*arguments):
        east_m, _, north_m = simulator._player.train.stretch.points_at(simulator._player.train.front_m)[0]
        started_s = time.process_time()
        reports = step(*arguments)
        simulator.query(ReadAboard()), simulator.query(ReadCrowds(east_m, north_m, 800))
        spent_s.append(time.process_time() - started_s)
        return reports

    world.step = timed_step
    simulator.apply(SetAutopilot(True))
    simulator.update(_PLAYED_S)
    return [
        Result("In play, a simulated second", sum(spent_s) / _PLAYED_S / unit_s, "U", target=0.002),
        Result("In play, the worst second", 1000 * max(spent_s), "ms"),
        Result("Added to a warm start", 1000 * (on_s - off_s), "ms", target=50),
    ]


def _day(feed: Path) -> tuple[dict, float]:
    options = ["--date", str(_DAY), "--day", "--travellers", str(_WOULD_TRAVEL), "--seats", str(_SEATS), "--json"]
    process = psutil.Popen([sys.executable, "-m", "run", "journeys", str(feed), *options], stdout=subprocess.PIPE)
    peak_mb = 0.0
    while True:
        peak_mb = max(peak_mb, process.memory_info().rss / 1e6)
        try:
            return json.loads(process.communicate(timeout=0.05)[0]), peak_mb
        except subprocess.TimeoutExpired:
            continue
