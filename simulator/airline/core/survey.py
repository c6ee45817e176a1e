"""Every place round a town where an airport could stand, with what is true of it whoever asks: step 5's rings.

A site is an airport's whole footprint, lying either way. Sums over footprints and catchments come from running totals,
so a town's few thousand sites cost a few array operations. It is worked out once for each town and size.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from common.arrays import F64, I64, Bools, Records
from simulator.airline.core import catalogue
from simulator.airline.core.catalogue import SIZES
from simulator.airline.core.land import NOBODY, PUBLIC, SQUARE_M, Box, Land, Load

MOST_RINGS = 20


class Sites(NamedTuple):
    """Arrays have an entry for each site."""

    box: Box
    accepts: F64
    """(loads, sites), less what the airport would bulldoze."""
    demolished: I64
    is_unfit: Bools
    earthworks: F64
    cost: F64
    track: dict[int, Bools]
    road: dict[int, Bools]
    """By owner, whether it covers any of theirs."""


class Survey:
    def __init__(self, land: Land) -> None:
        self.land = land
        self._sites: dict[tuple[int, int], Sites] = {}

    def sites(self, town: int, size: int) -> Sites:
        if (town, size) not in self._sites:
            built = self.land.towns[town].built
            assert built
            self._sites[town, size] = _sites_round(self.land, built, size)
        return self._sites[town, size]


def _sites_round(land: Land, built: Box, size_number: int) -> Sites:
    size = SIZES[size_number]
    window = built.grown(MOST_RINGS + size.long + size.reach).slices
    box = _footprints(built, size.long, size.wide, land.height_m.shape)

    def total(grid: Records, over: Box) -> F64:
        return _sums(
            grid[(..., *window)], over._replace(row=over.row - window[0].start, column=over.column - window[1].start)
        )

    accepts = np.maximum(total(land.accepts, box.grown(size.reach)) - total(land.accepts, box), 0).round(3)
    ring = box.gap(built)
    has_mail = np.bincount(ring, accepts[Load.MAIL], MOST_RINGS + 2)[1:] > 0
    kept = ring <= 1 + has_mail.argmin()
    box = Box(*(field[kept] for field in box))
    demolished = total(land.buildings, box).astype(np.int64)
    track, road = (
        {
            owner: _sums(
                grid[window] == owner, box._replace(row=box.row - window[0].start, column=box.column - window[1].start)
            )
            > 0
            for owner in np.unique(grid[window]).tolist()
            if owner != NOBODY
        }
        for grid in (land.track, land.road)
    )
    earthworks = _earth_m3(land, box, size.long, size.wide) * catalogue.EARTH_PER_M3
    cost = size.price + earthworks + catalogue.DEMOLITION * demolished + catalogue.ROAD_DIVERSION * road.pop(PUBLIC, 0)
    return Sites(box, accepts[:, kept], demolished, total(land.unfit, box) > 0, earthworks, cost.round(), track, road)


def _footprints(built: Box, long: int, wide: int, shape: tuple[int, ...]) -> Box:
    """Those on the grid whose nearest square is in one of the rings: lying east and west, then north and south."""
    reach, fields = built.grown(MOST_RINGS), []
    for rows, columns in ((wide, long), (long, wide)):
        row, column = np.mgrid[
            max(reach.row - rows + 1, 0) : min(reach.row + reach.rows, shape[0] - rows + 1),
            max(reach.column - columns + 1, 0) : min(reach.column + reach.columns, shape[1] - columns + 1),
        ].reshape(2, -1)
        box = Box(row, column, np.full_like(row, rows), np.full_like(row, columns))
        fields.append(np.array(box)[:, box.gap(built) > 0])
    return Box(*np.concatenate(fields, axis=1))


def _sums(grid: Records, box: Box) -> F64:
    """Over the last two axes. What lies off the grid counts for nothing."""
    *leading, rows, columns = grid.shape
    totals = np.zeros((*leading, rows + 1, columns + 1))
    totals[..., 1:, 1:] = grid.cumsum(-1, np.float64).cumsum(-2)
    south, north = (np.clip(row, 0, rows) for row in (box.row, box.row + box.rows))
    west, east = (np.clip(column, 0, columns) for column in (box.column, box.column + box.columns))
    return np.asarray(
        totals[..., north, east] - totals[..., south, east] - totals[..., north, west] + totals[..., south, west]
    )


def _earth_m3(land: Land, box: Box, long: int, wide: int) -> F64:
    """Moved from above each site's mean height to below it."""
    moved_m3 = np.zeros(len(box.row))
    for shape in ((wide, long), (long, wide)):
        if (lies := box.rows == shape[0]).any():
            heights_m = sliding_window_view(land.height_m, shape)[box.row[lies], box.column[lies]].astype(np.float64)
            off_m = np.abs(heights_m - heights_m.mean(axis=(1, 2), keepdims=True))
            moved_m3[lies] = off_m.sum(axis=(1, 2)) / 2 * SQUARE_M**2
    return moved_m3
