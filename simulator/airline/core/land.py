"""The land on which airports are sited: a grid of squares, its towns, and the stations that stand on it.

Row 0 is the south edge and column 0 the west. Owners from 0 up are airlines.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import msgspec
import numpy as np

from common.arrays import F32, F64, I32, Bools

SQUARE_M = 250.0
NOBODY, PUBLIC, RAILWAY = -1, -2, -3
"""Owners. The railway's stations are open to all, but nothing of its may be pulled down."""


class Load(IntEnum):
    PASSENGERS = 0
    MAIL = 1
    GOODS = 2
    VALUABLES = 3


class Box(NamedTuple):
    """Of squares. The fields may be arrays, for many boxes at once."""

    row: Any
    column: Any
    rows: Any = 1
    columns: Any = 1

    def gap(self, other: "Box") -> Any:
        """1 if they touch, even at a corner, and 0 or less if they overlap."""
        north = np.maximum(self.row - other.row - other.rows, other.row - self.row - self.rows)
        return (
            np.maximum(
                north, np.maximum(self.column - other.column - other.columns, other.column - self.column - self.columns)
            )
            + 1
        )

    def grown(self, squares: int) -> "Box":
        return Box(self.row - squares, self.column - squares, self.rows + 2 * squares, self.columns + 2 * squares)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Clipped to the grid's south and west edges."""
        return slice(max(self.row, 0), max(self.row + self.rows, 0)), slice(
            max(self.column, 0), max(self.column + self.columns, 0)
        )


Squares = tuple[int, int, int, int]
"""A `Box` as it is saved."""


class Town(msgspec.Struct, frozen=True):
    name: str
    population: float
    position_m: tuple[float, float]
    built: Box | None
    """None for a city off the map."""
    station: int = -1
    """Its main one in the passengers' network."""
    has_own_airport: bool = False


class Mode(IntEnum):
    BUS = 0
    TRAIN = 1
    LORRY = 2
    DOCK = 3
    AIR = 4


class Station(msgspec.Struct, frozen=True):
    name: str
    mode: Mode
    squares: Squares
    owner: int
    size: float = 1.0
    """Of a railway station: its platforms."""
    station: int = -1
    """In the passengers' network."""


class Land(msgspec.Struct, frozen=True):
    origin_m: tuple[float, float]
    """East and north of the grid's south-west corner."""
    height_m: F32
    unfit: Bools
    """Water, and ground that is not known."""
    buildings: I32
    track: I32
    road: I32
    """These two hold the owner."""
    accepts: F32
    """(loads, rows, columns). For passengers, it is the people who live there."""
    towns: tuple[Town, ...]
    stations: tuple[Station, ...] = ()

    def centre_m(self, box: Box) -> F64:
        squares = np.array([box.column + box.columns / 2, box.row + box.rows / 2])
        return np.asarray(squares * SQUARE_M + self.origin_m)
