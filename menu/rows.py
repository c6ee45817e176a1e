"""What every list in the menu is made of."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from common.warnings_log import WarningsLog
from msts.catalog import LEFT_OUT
from msts.names import plain

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Row(Generic[_Item]):
    key: str
    """What the settings remember and the command line takes: a route's folder, or a file name."""
    title: str
    subtitle: str
    item: _Item
    group: str = ""
    """The part of the list that it is in: a route's content folder, or a start's kind."""
    keywords: str = ""
    """What else a search finds it by."""
    tag: str = ""
    lacking: Callable[[], Sequence[str]] | None = None
    """Reads the files that it needs, and names what will be stood in for. `menu.readiness` calls it."""

    @functools.cached_property
    def searchable(self) -> str:
        return plain(f"{self.title} {self.subtitle} {self.tag} {self.keywords}")


@dataclass(frozen=True, eq=False)
class Listing(Generic[_Item]):
    rows: Sequence[Row[_Item]]
    left_out: Sequence[str] = ()
    """The warnings about files that could not be read."""


def listing_of(rows: Iterable[Row[_Item]], log: WarningsLog) -> Listing[_Item]:
    return Listing(tuple(rows), tuple(str(each) for each in log.problems() if each.message.endswith(LEFT_OUT)))


def one_line(text: str) -> str:
    return " ".join(text[:300].split())


def dotted(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))
