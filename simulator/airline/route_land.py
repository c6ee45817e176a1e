"""A route's `Land`: its squares and its region put together, with what each square accepts. Also its `Market`.

A town's own people live in the buildings that the route models, and the rest of its district round about. The track and
the roads all count as the railway's, so nothing is ever built on them.
"""

import numpy as np

from simulator.airline.core.land import NOBODY, RAILWAY, SQUARE_M, Box, Land, Load, Mode, Station, Town
from simulator.airline.core.market import Market, Railway
from simulator.airline.region import Place, Region, usual_railway
from simulator.airline.squares import Squares
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.rules import Rules

_PEOPLE_PER_SQUARE, _LEAST_SPREAD, _MOST_SPREAD = 1100.0, 3.0, 12.0
"""In the middle of a district, which thins out over so many squares."""
_MODELLED_WITHIN, _MOST_BUILT, _BUILT_UP = 6, 6, 3.0
_PEOPLE_PER_BAG, _PEOPLE_PER_TONNE, _BANK_PEOPLE = 5.0, 100.0, 30_000


def land_of(region: Region, squares: Squares) -> Land:
    track, road = (np.where(ways, np.int32(RAILWAY), np.int32(NOBODY)) for ways in (squares.track, squares.road))
    accepts, towns, stations = np.zeros((len(Load), *region.shape), np.float32), [], []
    for number, place in enumerate(region.places):
        built = _built(squares, _square(region, place.position_m)) if place.halts else None
        towns.append(Town(place.name, place.population, place.position_m, built, number))
        stations += [
            Station(halt.name, Mode.TRAIN, _square(region, halt.position_m), RAILWAY, halt.platforms, number)
            for halt in place.halts
        ]
        if built:
            _settle(accepts, squares, place, _square(region, place.position_m))
    buildings = np.rint(squares.buildings).astype(np.int32)
    return Land(
        region.origin_m, squares.height_m, squares.water, buildings, track, road, accepts, tuple(towns), tuple(stations)
    )


def market_of(region: Region, land: Land, railway: Railway) -> Market:
    return Market(land, Atlas(usual_railway(region), Rules(), 0), railway)


def _square(region: Region, position_m: tuple[float, float]) -> Box:
    column, row = np.subtract(position_m, region.origin_m) // SQUARE_M
    return Box(int(np.clip(row, 0, region.shape[0] - 1)), int(np.clip(column, 0, region.shape[1] - 1)))


def _built(squares: Squares, centre: Box) -> Box:
    """It grows for as long as half of the next ring is built up."""
    is_built = [(squares.buildings[centre.grown(ring).slices] >= _BUILT_UP).sum() for ring in range(_MOST_BUILT + 2)]
    rings = next((n for n in range(_MOST_BUILT) if is_built[n + 1] - is_built[n] < 4 * (n + 1)), _MOST_BUILT)
    return centre.grown(rings)


def _settle(accepts: np.ndarray, squares: Squares, place: Place, centre: Box) -> None:
    spread = float(np.clip((place.population / _PEOPLE_PER_SQUARE / (2 * np.pi)) ** 0.5, _LEAST_SPREAD, _MOST_SPREAD))
    area = centre.grown(round(3 * spread)).slices
    is_dry, buildings = ~squares.water[area], squares.buildings[area]
    rows, columns = (part.start + np.arange(count) for part, count in zip(area, is_dry.shape, strict=True))
    away = np.hypot(rows[:, None] - centre.row, columns - centre.column)
    houses, country = buildings * (away <= _MODELLED_WITHIN), np.exp(-0.5 * (away / spread) ** 2) * is_dry
    own = min(place.modelled, place.population) * bool(houses.any())
    people = own * houses / max(houses.sum(), 1e-9) + (place.population - own) * country / max(country.sum(), 1e-9)
    for load, each in ((Load.PASSENGERS, 1.0), (Load.MAIL, _PEOPLE_PER_BAG), (Load.GOODS, _PEOPLE_PER_TONNE)):
        accepts[(load, *area)] += people / each
    accepts[Load.VALUABLES, centre.row, centre.column] += place.population > _BANK_PEOPLE
