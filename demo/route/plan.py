"""The vocabulary in which a route is described.

A line is a list of stretches, laid one after another from a terminus to a terminus. Stations, sidings and viaducts are
straight and level. Everything beside the line is placed by its distance along it, and sides are as seen going outward.
"""

from dataclasses import dataclass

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
    """Of its building and first platform."""


class Halt(Station):
    """One platform on plain line."""


class Loop(Station):
    """A passing loop, with a platform on each track."""


class Terminus(Station):
    """One platform, with a siding beside it."""


@dataclass(frozen=True)
class Siding:
    name: str
    side: int
    length_m: float


@dataclass(frozen=True)
class Viaduct:
    arches: int


@dataclass(frozen=True)
class Overbridge:
    """A lane crosses, on a rise in the land through which the line is cut."""


Stretch = Straight | Curve | Limit | Station | Siding | Viaduct | Overbridge


@dataclass(frozen=True)
class Spot:
    km: float
    right_m: float
    radius_m: float = 0.0


@dataclass(frozen=True)
class Lake:
    level_m: float
    arms: tuple[tuple[Spot, ...], ...]
    """Each is a chain of circles, with water between them."""
    boats: tuple[Spot, ...] = ()


@dataclass(frozen=True)
class Hill:
    """Added to the fells that line the valley anyway, to close a view."""

    spot: Spot
    height_m: float


@dataclass(frozen=True)
class Village:
    """A street parallel to the line, as long as the spot is wide."""

    spot: Spot
    has_church: bool = False


@dataclass(frozen=True)
class Outing:
    """An activity from one terminus to the other. The first by file name is the default."""

    file: str
    name: str
    consist: str
    hour: int
    description: str
    homeward: bool = False
    calls: tuple[tuple[str, float], ...] = ()
    """Each station, and the minutes from the start at which the train is due there."""
    meets: tuple[str, float] | None = None
    """The consist of a train that comes the other way, and the minutes from the start at which it sets off."""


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
    lake: Lake
    hills: tuple[Hill, ...]
    villages: tuple[Village, ...]
    outings: tuple[Outing, ...]
