"""The car-by-car trains as plain records, and back again, with every number checked before a kernel can see it.

Arrays are stored with the names of their columns. A train is made afresh from its cars and then given the columns that
were saved, so a column that is newer than the save has the value that a new train would have.
"""

import functools
from collections.abc import Sequence
from itertools import pairwise

import msgspec
import numpy as np
from numpy.lib.recfunctions import repack_fields

from common.arrays import U8, Records
from common.conditions import Weather
from physics.cars import Locomotive, TrainCar
from physics.controls import Control
from physics.records import COUPLER_STEPS, Penalty, Valve
from physics.train import TrainDynamics
from simulator.commands import NOBODY
from simulator.keeping import pack_canonical, unpack
from simulator.railway import Railway
from simulator.track.layout import Layout
from simulator.track.stretch import Stretch
from simulator.trains.formation import Formation
from simulator.trains.train import Train

MOST_CARS = 50_000

_FROM_THE_CARS = ("car", "motive", "gears", "traction", "braking")
"""Columns that never change, and that kernels index with. They are not saved, so they cannot be wrong."""
_FASTEST_MPS = 1000.0
_LONGEST_AXIS_M = 1e9
_MOST_NOTCHES = 1000
_CELL_TYPES = {"f": "<f8", "i": "<i8"}


class Table(msgspec.Struct):
    columns: str
    """For each, a word such as `speed_mps:f1`: its name, `f` or `i`, and how many cells it has in a row."""
    cells: bytes
    """Row after row, eight bytes each, low byte first."""


class StoredTrain(msgspec.Struct):
    id: int
    cars: list[int]
    """Each by where its kind first turns up among the scenario's cars."""
    tables: dict[str, Table]
    ways: list[int]
    start_m: float
    points: bytes
    """As they lay when its line was last followed."""
    kept: msgspec.Raw


class StoredTrains(msgspec.Struct):
    points: bytes
    trains: list[StoredTrain]


class TrainStore:
    """Its `state` is the track's points and the railway's trains, which `restore` replaces with new ones."""

    def __init__(self, railway: Railway, formations: Sequence[Formation]) -> None:
        self._railway, self._track = railway, railway.track
        self._stock = [car for formation in formations for car in formation.cars]
        self._numbers = {id(car): number for number, car in reversed(list(enumerate(self._stock)))}
        for formation in formations:
            railway.looks |= zip(map(id, formation.cars), formation.looks, strict=True)

    @property
    def state(self) -> StoredTrains:
        return StoredTrains(self._track.points.tobytes(), list(map(self._stored, self._railway.trains)))

    def restore(self, state: StoredTrains) -> None:
        """Raises `ValueError` for a train that could not be."""
        _require(bool(state.trains) and sum(len(each.cars) for each in state.trains) <= MOST_CARS, "cars")
        self._track.points[:] = self._points(state.points)
        self._railway.trains[:] = map(self._train, state.trains)
        self._railway.find_crews()
        crewed = [train for train in self._railway.trains if train.crew != NOBODY]
        _require(len(crewed) == len(self._railway.crewed), "crew")
        _require(all(train.dynamics.lead >= 0 for train in crewed), "lead")

    def _stored(self, train: Train) -> StoredTrain:
        cars = [self._numbers[id(car)] for car in train.dynamics.cars]
        tables = {name: _table(array) for name, array in train.dynamics.arrays().items()}
        line = list(train.stretch.ways), float(train.stretch.bounds_m[0]), train.points.tobytes()
        return StoredTrain(train.id, cars, tables, *line, msgspec.Raw(pack_canonical(train)))

    def _train(self, stored: StoredTrain) -> Train:
        _require(bool(stored.cars) and 0 <= min(stored.cars) <= max(stored.cars) < len(self._stock), "cars")
        dynamics = TrainDynamics([self._stock[number] for number in stored.cars])
        arrays = {name: _filled(fresh, stored.tables.get(name)) for name, fresh in dynamics.arrays().items()}
        _check(dynamics.cars, arrays["cars"], arrays["engines"], arrays["cab"])
        dynamics.restore(arrays)
        stretch = _stretch(self._track.layout, stored.ways, stored.start_m)
        train = Train(stored.id, dynamics, stretch, self._track, self._railway.looks)
        train.lay(stretch, self._points(stored.points))
        unpack(train, stored.kept)
        _require(train.rear_m < train.front_m and dynamics.rear_m < dynamics.front_m, "ends")
        return train

    def _points(self, data: bytes) -> U8:
        _require(len(data) == len(self._track.points) and max(data, default=0) <= 1, "points")
        return np.frombuffer(data, np.uint8)


def _stretch(layout: Layout, ways: Sequence[int], start_m: float) -> Stretch:
    onward = layout.graph.onward
    _require(bool(ways) and 0 <= min(ways) <= max(ways) < len(onward) and abs(start_m) < _LONGEST_AXIS_M, "track")
    _require(all(following in onward[way].tolist() for way, following in pairwise(ways)), "track")
    return Stretch(layout, ways, start_m)


@functools.cache
def _saved_columns(dtype: np.dtype[np.void]) -> tuple[list[str], str]:
    names = [name for name in dtype.names or () if name not in _FROM_THE_CARS]
    return names, " ".join(f"{name}:{dtype[name].base.kind}{dtype[name].itemsize // 8}" for name in names)


def _table(array: Records) -> Table:
    names, columns = _saved_columns(array.dtype)
    return Table(columns, (array if tuple(names) == array.dtype.names else repack_fields(array[names])).tobytes())


def _filled(fresh: Records, table: Table | None) -> Records:
    array, start = fresh.copy(), 0
    if not (table and len(array)):
        return array
    cells = np.frombuffer(table.cells, "<i8").reshape(len(array), -1)
    for column in table.columns.split():
        name, _, form = column.partition(":")
        values = cells[:, start : (start := start + int(form[1:]))].view(_CELL_TYPES[form[0]])
        if name in _saved_columns(array.dtype)[0] and values.size == array[name].size:
            _require(not np.isnan(values).any(), name)
            array[name] = values.reshape(array[name].shape)
    _require(start == cells.shape[1], "columns")
    return array


def _check(cars: Sequence[TrainCar], rows: Records, engines: Records, cab: Records) -> None:
    bounds = (
        (rows, "position_m", -_LONGEST_AXIS_M, _LONGEST_AXIS_M),
        (rows, "speed_mps", -_FASTEST_MPS, _FASTEST_MPS),
        (rows, "inertia_kg", 1e-3, 1e12),
        (rows, "tipping_mps2", 0, np.inf),
        (rows, "valve", 0, max(Valve)),
        (engines, "gear", 0, engines["gears"]),
        (engines, "load", 0, 1),
        (engines, "blowing_off", 0, 1),
        (cab, "throttle", 0, 1),
        *((cab, control, -_MOST_NOTCHES, _MOST_NOTCHES) for control in Control),
        (cab, "steps", 1, 10 * COUPLER_STEPS),
        (cab, "lead", -1, len(cars) - 1),
        (cab, "facing", -1, 1),
        (cab, "weather", 0, len(Weather) - 1),
        (cab, "penalty", 0, max(Penalty)),
    )
    for array, name, least, most in bounds:
        _require(bool(((least <= array[name]) & (array[name] <= most)).all()), name)
    lead = int(cab["lead"][0])
    _require(lead < 0 or isinstance(cars[lead], Locomotive), "lead")


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"a train has impossible values ({what})")
