"""A made-up railway of any size, for trying Footplate on routes larger than any to hand.

`python -m demo.network FOLDER SCALE [SEED]` writes it. A double main line crosses a plain, through districts that each
have a junction and a single branch with loops and yards. Scale 1 has six, and is about as big as a large real route.
"""

import itertools
import math
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from demo.route import plan
from demo.route.build import write_route_on_a_plain
from demo.route.plan import LEFT, RIGHT, Crossover, Curve, Limit, Signals, Straight, Stretch

MOST_SCALE = 20

_DISTRICTS_A_SCALE, _LOOPS = 6, 4
_MINUTES_A_KM, _MINUTES_A_CALL = 0.8, 2.0
_HOURS_APART, _FIRST_HOUR, _TRAINS_A_SERVICE = 3, 5, 6
_NAME_PARTS = (
    ("", "Great ", "Little ", "Upper ", "Market "),
    ("Ash", "Bram", "Cold", "Dun", "Elm", "Fen", "Hol", "Kirk", "Lang", "Mel", "Nor", "Oak", "Red", "Stan", "Wit"),
    (
        "bourne",
        "bridge",
        "bury",
        "by",
        "combe",
        "cott",
        "field",
        "ford",
        "ham",
        "ley",
        "stead",
        "thorpe",
        "ton",
        "wick",
    ),
)


class _Call(NamedTuple):
    station: str
    km: float
    platforms: tuple[int, int] = (1, 2)
    """For outward trains and for homeward ones."""


class _Surveyor:
    """Describes one line, and notes roughly how far along it each station comes."""

    def __init__(self, chance: random.Random, names: Iterator[str]) -> None:
        self.stretches: list[Stretch] = []
        self.calls: list[_Call] = []
        self._chance, self._names, self._km = chance, names, 0.0

    def add(self, *stretches: Stretch) -> None:
        self.stretches += stretches

    def place(self) -> tuple[str, int, int]:
        """The name, side and passengers of a new station."""
        return next(self._names), self._chance.choice((LEFT, RIGHT)), self._chance.choice((4, 8, 12, 20, 30))

    def station(self, station: plan.Station, platforms: tuple[int, int] = (1, 2)) -> None:
        self.add(station, Straight(80))
        self.calls.append(_Call(station.name, self._km, platforms))

    def open_line(self, bends: int, straight_m: float, mph: int) -> None:
        """Each bend is undone by another, so that lines keep their headings and never meet. Signals follow each."""
        self.add(Limit(mph))
        for _ in range(bends):
            radius_m, degrees = self._chance.uniform(1400, 2000), self._chance.uniform(6, 12)
            for hand in self._chance.sample((LEFT, RIGHT), 2):
                length_m = straight_m * self._chance.uniform(0.9, 1.1)
                self.add(Straight(length_m), Signals(), Curve(radius_m, hand * degrees))
                self._km += (length_m + radius_m * math.radians(degrees)) / 1000
        self.add(Straight(200), Limit(50), Straight(200))
        self._km += 1.0


def network_plan(scale: float, seed: int = 0) -> plan.Plan:
    """Counts depend only on the scale. The seed varies names, curves and times."""
    chance = random.Random(seed)
    names = ["".join(parts) for parts in itertools.product(*_NAME_PARTS)]
    unused = iter(chance.sample(names, len(names)))
    main, branches = _Surveyor(chance, unused), []
    main.station(plan.CityTerminus(next(unused), LEFT, 40))
    main.add(Crossover(RIGHT), Crossover(LEFT))
    for _ in range(math.ceil(_DISTRICTS_A_SCALE * scale)):
        branches.append(_district(main, _Surveyor(chance, unused)))
    main.open_line(2, 400, 80)
    main.add(plan.Single(), Straight(2000))
    main.station(plan.Terminus(*main.place()), (1, 1))
    workings = list(_workings(chance, main.calls, branches))
    return plan.Plan(
        folder=f"NETWORK_{scale:g}".replace(".", "_"),
        name=f"Network at scale {scale:g}",
        description=f"A made-up main line and its branches, from seed {seed}.",
        first_tile=(-6120, 14700),
        height_m=40,
        heading_deg=35,
        first_limit_mph=30,
        line=tuple(main.stretches),
        water=plan.Water(0, ()),
        hills=(),
        towns=(),
        paths=tuple(path for path, _ in workings),
        outings=(),
        services=tuple(service for _, service in workings),
        has_own_signals=True,
    )


def _district(main: _Surveyor, branch: _Surveyor) -> list[_Call]:
    """Lengthens the main line. Returns the branch's calls, from the junction's bay."""
    main.open_line(4, 420, 80)
    main.add(Crossover(RIGHT), Crossover(LEFT))
    main.station(plan.Halt(*main.place()))
    main.open_line(4, 420, 80)
    name, _, passengers = main.place()
    main.add(plan.Yard(f"{name} yard", 8), Straight(40), Crossover(RIGHT), Crossover(LEFT))
    branch.add(Straight(60), Curve(600, -90))
    for _ in range(_LOOPS):
        branch.open_line(2, 1400, 60)
        loop = plan.Loop(*branch.place())
        branch.add(plan.Yard(f"{loop.name} yard", 5), Straight(40))
        branch.station(loop)
    for kind in (plan.Halt, plan.Terminus):
        branch.open_line(2, 900, 60)
        last = kind(*branch.place())
        branch.add(*(plan.Siding(f"{last.name} wharf", -last.side, 180),) * (kind is plan.Terminus))
        branch.station(last, (1, 1))
    main.station(plan.Junction(name, RIGHT, passengers, tuple(branch.stretches[:-1])))
    return [_Call(name, 0.0, (3, 3)), *branch.calls]


def _workings(
    chance: random.Random, main: list[_Call], branches: list[list[_Call]]
) -> Iterator[tuple[plan.Path, plan.Service]]:
    """Each district has four services both ways, all of the same length at any scale. One express goes end to end."""
    runs = [("Express", "footplate_express", [*main[:-1:6], main[-1]], 1)]
    for number, branch in enumerate(branches):
        runs += [
            ("Local", "footplate_stopper", main[2 * number : 2 * number + 5], _TRAINS_A_SERVICE),
            ("Branch", "footplate_stopper", branch, _TRAINS_A_SERVICE),
            ("Shuttle", "footplate_stopper", branch[:3], _TRAINS_A_SERVICE),
            ("Goods", "footplate_shunt", branch[2:5], _TRAINS_A_SERVICE),
        ]
    for number, (kind, consist, calls, trains) in enumerate(runs):
        for way, in_order in enumerate((calls, calls[::-1])):
            ends = tuple(f"{call.station} {call.platforms[way]}" for call in (in_order[0], in_order[-1]))
            path = plan.Path(f"{kind.lower()}_{number}_{('down', 'up')[way]}", ends)
            first_hour, minute = divmod(60 * _FIRST_HOUR + chance.randrange(60 * _HOURS_APART), 60)
            hours = range(first_hour, first_hour + trains * _HOURS_APART, _HOURS_APART)
            booked = () if kind == "Goods" else _booked(in_order)
            yield path, plan.Service(f"{kind} {number}", consist, path.file, minute, booked, hours)


def _booked(calls: Sequence[_Call]) -> plan.Calls:
    return tuple(
        (call.station, round(_MINUTES_A_KM * abs(call.km - calls[0].km) + _MINUTES_A_CALL * number))
        for number, call in enumerate(calls[1:], 1)
    )


def write_network(root: Path, scale: float, seed: int = 0) -> Path:
    """Returns the route's folder. Its trains, trees and points are those of the demo."""
    described = network_plan(scale, seed)
    write_route_on_a_plain(root, described)
    return root / "ROUTES" / described.folder


def _main(folder: str = "", scale: str = "", seed: str = "0", *others: str) -> None:
    is_number = scale.replace(".", "", 1).isdecimal()
    if others or not (is_number and 0 < float(scale) <= MOST_SCALE and seed.isdecimal()):
        sys.exit(f"Usage: python -m demo.network FOLDER SCALE [SEED], with a scale above 0 and up to {MOST_SCALE}")
    print(write_network(Path(folder).absolute(), float(scale), int(seed)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
