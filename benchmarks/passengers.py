"""How fast passengers are routed and moved on the German feed, which `FOOTPLATE_TEST_TIMETABLES` holds."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse.csgraph import dijkstra

from benchmarks.station_line_graph import station_line_graph
from benchmarks.unit import Result
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, Kind
from simulator.passengers.core.routing import route
from simulator.passengers.core.rules import Rules
from simulator.passengers.gtfs import read_feed

_DAY = date(2019, 3, 13)
_WOULD_TRAVEL, _SEATS = 1_400_000, 2500
"""A million of them find a train worth coming for. That is three times the real traffic, so the trains are longer."""


def measure(content: Path, unit_s: float) -> list[Result]:
    feed = Path(os.environ["FOOTPLATE_TEST_TIMETABLES"]) / "db-long-distance-2019.zip"
    network = read_feed(feed, _DAY, _SEATS)[0]
    costs, count = Atlas(network, Rules(walking_m=0), 0).table(Kind.TIME).costs, len(network.stations.names)
    graph = station_line_graph(network, costs)
    if not np.array_equal(
        np.minimum(dijkstra(graph, indices=range(count))[:, :count].T, NEVER), route(network, costs).alighting
    ):
        raise RuntimeError("the two searches disagree")
    own_s = _median_s(lambda: route(network, costs))
    scipy_s = _median_s(lambda: dijkstra(graph, indices=range(count), return_predecessors=True))
    day, peak_mb = _day(feed)
    if day["passengers"]["born"] < 1_000_000:
        raise RuntimeError(f"too few set out: {day['passengers']}")
    return [
        Result("All pairs, with waiting times", own_s / unit_s, "U", scipy_s / 2 / unit_s, scipy_s / unit_s),
        Result(f"A day: {day['passengers']}", day["day_cpu_s"] / unit_s, "U", target=90),
        Result("Its peak memory", peak_mb, "MB", target=500),
    ]


def _median_s(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(5):
        started_s = time.process_time()
        work()
        times_s.append(time.process_time() - started_s)
    return statistics.median(times_s)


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
