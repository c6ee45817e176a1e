"""Small networks for tests, and the real feeds if `FOOTPLATE_TEST_TIMETABLES` names their folder."""

import os
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from simulator.passengers.core.network import Cargo, Network, Stations, Trip
from simulator.passengers.gtfs import read_feed

LETTERS = "ABCDEFGHIJ"
FEEDS = {"caltrain-2016.zip": date(2016, 4, 13), "db-long-distance-2019.zip": date(2019, 3, 13)}


def stations(km, per_day=2400.0, town=None, population=None, acceptance=1.0, cargoes=(Cargo.PASSENGERS,)):
    """Along a line, each a town of its own unless `town` says otherwise."""
    position_m = np.column_stack([np.array(km) * 1000.0, np.zeros(len(km))])
    town = np.arange(len(km), dtype=np.int32) if town is None else np.array(town, np.int32)
    firsts = np.unique(town, return_index=True)[1]
    carried = np.isin(np.arange(len(Cargo)), cargoes)[:, None] * np.ones(len(km))
    people = np.full(len(firsts), 1000.0) if population is None else np.array(population, float)
    names = tuple(LETTERS[: len(km)])
    return Stations(names, position_m, town, people, position_m[firsts], carried * per_day, carried * acceptance)


def trip(calls, start_min=600, step_min=10, seats=10_000, capacity=None, **more):
    times_s = tuple(60.0 * (start_min + step_min * index) for index in range(len(calls)))
    numbers = tuple(map(LETTERS.index, calls))
    return Trip(f"{calls} {start_min}", numbers, times_s, times_s, capacity or (seats, 0, 0, 0, 0), **more)


def network(*trips, km=None, **more):
    count = 1 + max(station for each in trips for station in each.stations)
    return Network(stations(km or range(0, 10 * count, 10), **more), trips)


def real_feed(name, seats=650, per_day=None):
    folder = os.environ.get("FOOTPLATE_TEST_TIMETABLES")
    if not folder:
        pytest.skip("FOOTPLATE_TEST_TIMETABLES is not set")
    return read_feed(Path(folder) / name, FEEDS[name], seats, per_day)[0]
