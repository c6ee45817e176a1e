"""What the search is asked, and what it answers. Stops and edges go by their names in the primary graph."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec


class Stop(msgspec.Struct, frozen=True):
    """A stop as one company sees it."""

    value: int = 0
    """Never negative."""
    home: bool = False
    """It holds the company's token. Every run visits such a stop."""
    blocked: bool = False
    """A run may start or end here, but not pass through."""
    groups: tuple[str, ...] = ()
    """A run visits only one stop of a group, such as the platforms of a station."""


@dataclass(frozen=True)
class Bonus:
    """Paid to each run that visits all these places. A place is a stop or, if none has its name, a group."""

    value: int
    places: tuple[str, ...]


@dataclass(frozen=True)
class Train:
    stops: int | None = None
    """The most that it may count, or None for no limit."""
    values: Mapping[str, int] = field(default_factory=dict)
    """What it earns at some stops, in place of their own value."""
    free: Collection[str] = ()
    """The stops that pay but do not count."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """What some stops count as, in place of 1."""
    bonuses: Sequence[Bonus] = ()
    """Its own, on top of the company's."""
    barred: Collection[tuple[str, str]] = ()
    """Pairs of stops, in either order, that it may not visit one straight after the other."""


@dataclass(frozen=True)
class Company:
    stops: Mapping[str, Stop]
    """A stop of the graph that is left out is closed to the company."""
    trains: Sequence[Train]
    bonuses: Sequence[Bonus] = ()


@dataclass(frozen=True)
class Run:
    train: int
    """An index into the company's trains."""
    revenue: int
    stops: tuple[str, ...]
    edges: tuple[str, ...]
    """In the order of travel, from the first of the stops."""


@dataclass(frozen=True)
class Plan:
    runs: tuple[Run, ...]
    """In the order of the trains. A train with nothing to earn has none."""
    bound: int
    """No legal set of runs earns more."""

    @property
    def revenue(self) -> int:
        return sum(run.revenue for run in self.runs)

    @property
    def proven(self) -> bool:
        return self.revenue == self.bound
