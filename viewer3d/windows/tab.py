"""What a window is made of. To add one, subclass `Tab`, and give `Windows.open` a title and some tabs.

A tab lives on the updater, and only says what it shows, as a `Page`. `Windows` sees to the keys, the mouse, scrolling
and the map's pan and zoom, and the render thread draws the frozen `Window` that results.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from common.arrays import F64
from viewer3d.frame import Line

if TYPE_CHECKING:
    from viewer3d.ui.map import Marks, Stroke

_Key = TypeVar("_Key", bound=Hashable)


class Column(NamedTuple):
    heading: str
    width: float
    """As a share of the widths of all of them."""
    is_number: bool = False


class Table(NamedTuple):
    columns: tuple[Column, ...]
    lines: tuple[Line, ...]
    keys: tuple[Hashable, ...] = ()
    """If its lines can be chosen, what each stands for. The choice keeps to its key as lines come and go."""
    empty: str = ""
    """Said if it has no lines."""
    has_steppers: bool = False
    """Arrows stand beside each last cell."""


class Chart(NamedTuple):
    strokes: Sequence["Stroke"]
    marks: Sequence["Marks"]
    fit_m: F64
    """Points that are in view until it is panned or zoomed."""
    choices_m: F64
    """A point for each line of the first table, which a click chooses."""


class Page(NamedTuple):
    title: str
    tables: tuple[Table, ...]
    """One or two, one above the other, or beside the chart."""
    note: str = ""
    keys: str = ""
    chart: Chart | None = None
    has_steppers: bool = False
    """Arrows stand beside the title."""


class Tab:
    name = ""
    chosen: Hashable = None
    """One of the first table's keys."""

    def page(self) -> Page:
        raise NotImplementedError

    def step(self, by: int) -> None:
        """Left or right, or a click on an arrow."""

    def enter(self) -> None:
        """Or a click on what is already chosen."""

    def choice(self, keys: Sequence[_Key]) -> _Key | None:
        """The chosen one of them, which becomes the first if it is no longer there."""
        self.chosen = found = next((key for key in keys if key == self.chosen), next(iter(keys), None))
        return found


class Window(NamedTuple):
    kind: str
    tabs: tuple[str, ...]
    tab: int
    page: Page
    firsts: tuple[int, ...]
    """For each table, the first line in view."""
    map_view: tuple[F64, float]
    """The chart's centre, and its points to the metre."""
    pointer: tuple[float, float] | None
