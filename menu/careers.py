"""The careers that there are, the one that is being played, and the beginning of another. No drawing.

A career is begun by `footplate-run career`, in a process of its own, since the menu has no simulator.
"""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from common.careers import USUAL_AIRLINES, Standing, career_file, date_text, list_careers, tidy_name
from common.errors import UsageError
from common.warnings_log import collecting
from common.wording import counted
from menu.children import RUN, Notice, failure, in_utf8
from menu.latest import Latest
from menu.picker import Picker
from menu.rows import Listing, Row, dotted
from msts.route import Route
from run.background import in_background


class Careers:
    def __init__(self, played: str) -> None:
        self.played = played
        """Its name; empty for none."""
        self.picker: Picker[Standing] = Picker(played)
        self.name, self.airlines = "", USUAL_AIRLINES
        """Of the next to be begun."""
        self._listing = Latest(_listed)
        self._beginning: Future[Notice | str] | None = None
        self._months: dict[str, int] = {}

    @property
    def is_beginning(self) -> bool:
        return self._beginning is not None

    @property
    def is_reading(self) -> bool:
        return self.is_beginning or not self.picker.listing

    def playing(self, route: Row[Route] | None) -> Standing | None:
        """The one that is played, if it is on that route."""
        played = next((row.item for row in self.picker.rows if row.key == self.played), None)
        return played if played and route and route_of(played, [route]) else None

    def update(self) -> Notice | None:
        """Gives any news."""
        if self._beginning and self._beginning.done():
            ending, self._beginning = self._beginning.result(), None
            if isinstance(ending, Notice):
                return ending
            self.played, self.name = ending, ""
            self.read_again()
        if (listing := self._listing.get()) is self.picker.listing:
            return None
        self.picker.fill(listing)
        before, rows = self._months.get(self.played), self.picker.rows
        self._months |= {row.key: row.item.outlook.month for row in rows}
        return next((_months_passed(row.item, before) for row in rows if row.key == self.played), None)

    def read_again(self) -> None:
        self._listing.forget()
        self.picker.begin_afresh(self.played or self.picker.key)

    def free_name(self) -> str:
        names = (f"Career {number}" for number in range(1, 10**6))
        return next(name for name in names if not os.path.lexists(career_file(name)))

    def begin(self, route: Row[Route]) -> None:
        name, airlines = self.name.strip() or self.free_name(), self.airlines
        self._beginning = self._beginning or in_background("menu", lambda: _begin(name, route.key, airlines))


def route_of(career: Standing, routes: Sequence[Row[Route]]) -> Row[Route] | None:
    """The one in its own folder, or failing that the most alike."""
    alike = (row for row in routes if career.is_on(Path(row.key), row.item.name))
    return max(alike, key=lambda row: (row.key == career.folder, career.is_on(Path(row.key), "")), default=None)


def _listed() -> Listing[Standing]:
    with collecting() as log:
        careers = list_careers()
    rows = [Row(each.name, each.name, dotted(each.route_name, counted(each.drives, "drive")), each) for each in careers]
    return Listing(rows, log.lines())


def _begin(name: str, route: str, airlines: int) -> Notice | str:
    """Gives its name, or else why not."""
    try:
        name = tidy_name(name)
        command = [*RUN, "career", "--new", "--json", f"--airlines={airlines}", "--", name, route]
        ended = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", env=in_utf8(), check=False
        )
    except (UsageError, OSError) as error:
        return Notice(str(error), is_trouble=True)
    return failure(ended.returncode, ended.stderr, "The career was not begun.") if ended.returncode else name


def _months_passed(career: Standing, before: int | None) -> Notice | None:
    if before is None or before >= career.outlook.month:
        return None
    news = [story.text for story in reversed(career.outlook.news) if story.month >= before]
    return Notice(
        f"It is now {date_text(career.outlook.month)}. {' '.join(news[:2]) or 'The airlines have changed nothing.'}"
    )
