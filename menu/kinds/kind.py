"""What a kind of drive is: a way of listing a route's starts, each of which knows its options for `run drive`."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from common.conditions import Season, Weather
from menu.rows import Row, one_line
from msts.catalog import Entry
from msts.content import Content
from msts.path import TrainPath
from msts.route import Route


@dataclass(frozen=True, eq=False)
class Start:
    """What is None is left to the player. The rest is set when the start is chosen, and the player may change it."""

    options: Mapping[str, str] = field(default_factory=dict)
    description: str = ""
    briefing: str = ""
    path: TrainPath | None = None
    """For the map."""
    time_s: int | None = None
    season: Season | None = None
    weather: Weather | None = None
    consist: str | None = None
    """A file's name, or empty if the start makes up a train of its own, which `own_train` then describes."""
    own_train: str = ""
    places: tuple[str, ...] = ()
    """If there are any, the player chooses two of them, for `--from` and `--to`."""
    is_planned: bool = False
    """The planner's page chooses the train, from a timetable that is yet to be written."""


@dataclass(frozen=True)
class Shelf:
    """The route whose starts are being listed."""

    content: Content
    route: Route
    paths: Sequence[Entry[TrainPath]]

    def path_named(self, stem: str) -> TrainPath | None:
        return self._by_stem.get(stem.casefold())

    @functools.cached_property
    def _by_stem(self) -> dict[str, TrainPath]:
        return {entry.file.stem.casefold(): entry.record for entry in self.paths}


class Kind(NamedTuple):
    title: str
    """Also the `group` of its rows."""
    order: int
    when_empty: str
    rows: Callable[[Shelf], Iterable[Row[Start]]]


def ends_of(path: TrainPath | None) -> str:
    return " \N{EN DASH} ".join(filter(None, map(one_line, (path.start_name, path.end_name)))) if path else ""
