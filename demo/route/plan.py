"""The vocabulary in which a route is described.

A line is a list of stretches, laid one after another from a terminus to a terminus. Stations, sidings, viaducts and
tunnels are level. Everything beside the line is placed by its distance along it, and sides are as seen going outward.
On double track, trains keep to the left.
"""

from dataclasses import dataclass

from common.conditions import Season, Weather
from common.coordinates import Tile

LEFT, RIGHT = -1, 1


@dataclass(frozen=True)
class Straight:
    length_m: float
    gradient: float = 0.0


@dataclass(frozen=True)
class Curve:
    radius_m: float
    degrees: float
    """Positive to the right."""
    gradient: float = 0.0


@dataclass(frozen=True)
class Limit:
    """The speed limit from here on, for trains both ways."""

    mph: int


@dataclass(frozen=True)
class Station:
    name: str
    side: int
    """Of its building. On single track its first platform is there too."""
    passengers: int = 8
    """Waiting on each platform."""


class Halt(Station):
    """A platform beside each track of plain line."""


class Loop(Station):
    """A passing loop on single track, with a platform on each side."""


class Terminus(Station):
    """One platform, with a siding beside it."""


class CityTerminus(Station):
    """Two platforms, from which the line sets out as double track."""


@dataclass(frozen=True)
class Junction(Station):
    """A station on double track with a bay behind its left platform, where the `branch` starts."""

    branch: "tuple[Stretch, ...]" = ()


@dataclass(frozen=True)
class Siding:
    name: str
    side: int
    length_m: float


@dataclass(frozen=True)
class Yard:
    """On the left: `name headshunt`, the way in from the line, and then the sidings `name 1`, `name 2` and so on."""

    name: str
    sidings: int


@dataclass(frozen=True)
class Crossover:
    """It takes an outward train to the other track on its `side`."""

    side: int


@dataclass(frozen=True)
class Signals:
    """One for each track of a double line. Those at stations, and all on single track, are placed by themselves."""


@dataclass(frozen=True)
class Single:
    """The double track ends."""


@dataclass(frozen=True)
class Viaduct:
    arches: int
    degrees: float = 0.0


@dataclass(frozen=True)
class Tunnel:
    """On double track, under a hill of its own."""

    length_m: float


@dataclass(frozen=True)
class Overbridge:
    """A road crosses, on a rise in the land through which the line is cut."""

    name: str


@dataclass(frozen=True)
class LevelCrossing:
    name: str


Stretch = (
    (Straight | Curve | Limit | Signals | Single | Crossover)
    | (Station | Siding | Yard)
    | (Viaduct | Tunnel | Overbridge | LevelCrossing)
)


@dataclass(frozen=True)
class Spot:
    km: float
    right_m: float
    radius_m: float = 0.0


class BranchSpot(Spot):
    """Measured along the first branch."""


@dataclass(frozen=True)
class Water:
    """Lakes and rivers, all at one level."""

    level_m: float
    arms: tuple[tuple[Spot, ...], ...]
    """Each is a chain of circles, with water between them."""
    boats: tuple[Spot, ...] = ()
    bank_m: float = 130.0
    """How far the land slopes down to it."""


@dataclass(frozen=True)
class Hill:
    """Added to those that line the valley anyway, to close a view."""

    spot: Spot
    height_m: float


@dataclass(frozen=True)
class Town:
    """Streets and houses fill the spot. Above a radius of 250 m it has shops, terraces and mills too."""

    spot: Spot
    has_church: bool = True


@dataclass(frozen=True)
class Landmark:
    kind: str
    """A key of `landmarks.LANDMARKS`."""
    spot: Spot
    degrees: float = 0.0
    """Turned from the line's own direction."""


@dataclass(frozen=True)
class Road:
    course: tuple[Spot | str, ...]
    """Its corners are rounded off. A name is that of an overbridge or a level crossing."""
    cars_every_s: float = 25.0


@dataclass(frozen=True)
class Path:
    """Between platforms or sidings, by their names. A train reverses at any between the first and the last."""

    file: str
    berths: tuple[str, ...]


Calls = tuple[tuple[str, float], ...]
"""Each station after the first, and the minutes from the start at which the train is due there."""


@dataclass(frozen=True)
class Service:
    """Trains of the day's timetable, one in each of `hours`."""

    name: str
    consist: str
    path: str
    minute: int
    calls: Calls = ()
    hours: range = range(6, 23)
    stands_minutes: int = 1
    """At its first platform, before it leaves."""


@dataclass(frozen=True)
class Extra:
    """A train that runs in one activity only."""

    consist: str
    path: str
    minutes: float
    """From the activity's start to its own."""


@dataclass(frozen=True)
class Hint:
    """A message that shows for a while as the train passes, and does not stop the game."""

    km: float
    title: str
    text: str
    is_at_a_stand: bool = False
    """Then it shows once the train has stopped near there."""


@dataclass(frozen=True)
class Wagons:
    """Standing in a siding."""

    siding: str
    kinds: tuple[str, ...]
    """File names in the demo's folder of wagons."""
    message: str = ""
    """Shown when they are collected."""


@dataclass(frozen=True)
class Outing:
    """An activity. The first by file name is the default.

    The plan's services run round it, but for one that leaves the same place at the same time. It ends at its last call,
    or if it has `wagons` when they are all left in the siding at the end of its path.
    """

    file: str
    name: str
    consist: str
    path: str
    start: tuple[int, int]
    """The hour and the minute."""
    description: str
    calls: Calls = ()
    advice: str = "Keep to the limits and obey the signals."
    meets: Extra | None = None
    hints: tuple[Hint, ...] = ()
    wagons: tuple[Wagons, ...] = ()
    season: Season = Season.SUMMER
    weather: Weather = Weather.CLEAR


@dataclass(frozen=True)
class Plan:
    folder: str
    name: str
    description: str
    first_tile: Tile
    """The line starts at this tile's centre, at `height_m` and `heading_deg`."""
    height_m: float
    heading_deg: float
    first_limit_mph: int
    line: tuple[Stretch, ...]
    water: Water
    hills: tuple[Hill, ...]
    towns: tuple[Town, ...]
    paths: tuple[Path, ...]
    outings: tuple[Outing, ...]
    services: tuple[Service, ...] = ()
    stabled: tuple[Wagons, ...] = ()
    """They are there in every activity."""
    roads: tuple[Road, ...] = ()
    landmarks: tuple[Landmark, ...] = ()
    valley_side_m: float = 250.0
    """The usual height of the hills along the line."""
    has_own_signals: bool = False
    """Else they are of the types that the simulator knows without any files."""
