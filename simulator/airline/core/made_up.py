"""Made-up regions, on which airlines are bred and tested: hills, lakes, towns, far cities, and a railway to them."""

import numpy as np
from PIL import Image

from common.arrays import F32, F64, I32
from simulator.airline.core.land import NOBODY, PUBLIC, RAILWAY, SQUARE_M, Box, Land, Load, Mode, Station, Town
from simulator.passengers.core.network import Network, Stations, Trip

_PEOPLE_PER_BUILDING, _PEOPLE_PER_SQUARE = 25, 700
_EDGE = 16


def region(seed: int, side: int = 400, towns: int = 16) -> tuple[Land, Network]:
    """`side` is in squares. The first airline owns a few bus stations and roads."""
    random = np.random.default_rng(seed)
    height_m = sum(_noise(random, side, cells) * rise_m for cells, rise_m in ((6, 60), (24, 16), (80, 2)))
    height_m = np.asarray(height_m * random.uniform(0.5, 1.8), np.float32)
    water = height_m < np.quantile(height_m, random.uniform(0.02, 0.12))
    track, road = (np.full((side, side), NOBODY, np.int32) for _ in range(2))
    land = Land(
        (0.0, 0.0),
        height_m,
        water,
        np.zeros_like(track),
        track,
        road,
        np.zeros((len(Load), side, side), np.float32),
        (),
    )
    centres = _spread(random, side, towns)
    largest = random.uniform(80_000, 260_000)
    built = [
        _settle(land, random, f"Town {rank + 1}", centre, largest / (rank + 1) ** 0.9, rank)
        for rank, centre in enumerate(centres)
    ]
    stations = [
        station for rank, town in enumerate(built) for station in _stations(land, random, town, centres[rank], rank)
    ]
    for number, bearing_r in enumerate(random.uniform(0, 2 * np.pi) + np.arange(3) * 2.1):
        east_m, north_m = side * SQUARE_M / 2 + random.uniform(220e3, 480e3) * np.array(
            [np.sin(bearing_r), np.cos(bearing_r)]
        )
        at_m = float(east_m), float(north_m)
        built.append(Town(f"City {number + 1}", random.uniform(3e5, 1.5e6), at_m, None, len(built)))
    land = Land(
        land.origin_m, height_m, water, land.buildings, track, road, land.accepts, tuple(built), tuple(stations)
    )
    return land, _railway(land, random)


def _noise(random: np.random.Generator, side: int, cells: int) -> F32:
    coarse = Image.fromarray(random.normal(size=(max(cells * side // 400, 2),) * 2).astype(np.float32))
    return np.asarray(coarse.resize((side, side), Image.Resampling.BICUBIC))


def _spread(random: np.random.Generator, side: int, count: int) -> list[tuple[int, int]]:
    """Each is the farthest from the others of a few tries."""
    centres = [random.integers(_EDGE, side - _EDGE, 2)]
    while len(centres) < count:
        tries = random.integers(_EDGE, side - _EDGE, (4, 2))
        centres.append(tries[np.abs(tries[:, None] - centres).max(axis=2).min(axis=1).argmax()])
    return [(int(row), int(column)) for row, column in centres]


def _settle(
    land: Land, random: np.random.Generator, name: str, centre: tuple[int, int], people: float, rank: int
) -> Town:
    half = max(round((people / _PEOPLE_PER_SQUARE) ** 0.5 / 2), 1)
    spots = np.clip(random.normal(centre, 0.55 * half, (int(people) // _PEOPLE_PER_BUILDING, 2)), 0, len(land.road) - 1)
    works = np.clip(random.normal(centre, 2.5 * half + 3, (3, 2)), 0, len(land.road) - 1).astype(int)
    homes, factories = tuple(spots.astype(int).T), tuple(works.T)
    np.add.at(land.buildings, homes, 1)
    np.add.at(land.buildings, factories, 4)
    np.add.at(land.accepts[Load.PASSENGERS], homes, _PEOPLE_PER_BUILDING)
    np.add.at(land.accepts[Load.MAIL], homes, _PEOPLE_PER_BUILDING // 5)
    np.add.at(land.accepts[Load.GOODS], factories, round(people / 300))
    land.accepts[(Load.VALUABLES, *centre)] = people > 30_000
    box = Box(*centre).grown(half)
    land.unfit[box.slices] = False
    east_m, north_m = land.centre_m(box).tolist()
    return Town(name, people, (east_m, north_m), box, rank, has_own_airport=rank > 1 and random.random() < 0.05)


def _stations(land: Land, random: np.random.Generator, town: Town, centre: tuple[int, int], rank: int) -> list[Station]:
    assert town.built
    stations, half = [], town.built.rows // 2
    for mode, chance in ((Mode.TRAIN, 1.0), (Mode.BUS, 0.7), (Mode.LORRY, 0.3), (Mode.DOCK, 0.1)):
        if random.random() < chance:
            row, column = (int(each) for each in centre + random.integers(-half - 1, half + 2, 2))
            owner = RAILWAY if mode == Mode.TRAIN else 0 if mode == Mode.BUS and random.random() < 0.15 else PUBLIC
            size, number = (1 + town.population // 30_000, rank) if mode == Mode.TRAIN else (1, -1)
            stations.append(
                Station(f"{town.name} {mode.name.lower()} station", mode, (row, column, 1, 1), owner, size, number)
            )
            ways, reach = land.track if mode == Mode.TRAIN else land.road, Box(row, column - 25, 1, 51)
            ways[reach.slices] = owner
    return stations


def _railway(land: Land, random: np.random.Generator) -> Network:
    """A line from each far city to the largest town, by way of the towns that lie towards it."""
    position_m = np.array([town.position_m for town in land.towns])
    cities = [number for number, town in enumerate(land.towns) if not town.built]
    offsets_m, speed_mps, headway_s = position_m - position_m[0], random.uniform(16, 32), random.choice([3600, 7200])
    side: I32 = (offsets_m @ (offsets_m[cities] / np.linalg.norm(offsets_m[cities], axis=1)[:, None]).T).argmax(axis=1)
    trips = []
    for line, city in enumerate(cities):
        towns = sorted(
            (n for n in range(1, cities[0]) if side[n] == line), key=lambda n: float(np.hypot(*offsets_m[n]))
        )
        for calls in ([0, *towns, city], [city, *towns[::-1], 0]):
            run_s: F64 = np.cumsum([0, *np.linalg.norm(np.diff(position_m[calls], axis=0), axis=1) / speed_mps])
            for start_s in range(6 * 3600, 20 * 3600 + 1, int(headway_s)):
                times_s = tuple((start_s + run_s).tolist())
                trips.append(Trip("", tuple(calls), times_s, times_s, (400, 0, 0, 0, 0)))
    names, population = [town.name for town in land.towns], np.array([town.population for town in land.towns])
    return Network(Stations.one_per_town(names, position_m, population), trips)
