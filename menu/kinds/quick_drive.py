"""The quick drive: from any station to any other, with a schedule and traffic that the game makes up."""

from collections.abc import Iterator

from menu.kinds.kind import Kind, Shelf, Start
from menu.rows import Row
from msts import catalog

_DESCRIPTION = "A passenger train calls at each station on the way, and a freight runs through."


def _rows(shelf: Shelf) -> Iterator[Row[Start]]:
    if len(places := tuple(catalog.places(shelf.content.route, shelf.route))) > 1:
        subtitle = f"Between any two of {len(places):,} places, with a schedule and traffic"
        yield Row(KIND.title, KIND.title, subtitle, Start(description=_DESCRIPTION, places=places), KIND.title)


KIND = Kind("Quick drive", 30, "This route has fewer than two stations or sidings.", _rows)
