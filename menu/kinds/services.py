"""The planner: the best day of services for the player's trains, any one of which can then be driven."""

from collections.abc import Iterator

from menu.kinds.kind import Kind, Shelf, Start
from menu.rows import Row
from msts import catalog

_DESCRIPTION = (
    "Choose your trains and their homes, see the services that earn the most, and drive any train of the day."
)


def _rows(shelf: Shelf) -> Iterator[Row[Start]]:
    """A route with neither places nor paths keeps the drive from anywhere."""
    if shelf.paths or len(catalog.places(shelf.content.route, shelf.route)) > 1:
        start = Start(description=_DESCRIPTION, consist="", own_train="As planned", is_planned=True)
        yield Row(KIND.title, "Plan a day", "The best services for your trains", start, KIND.title, "planner revenue")


KIND = Kind("Planner", 50, "This route has no places to plan between.", _rows)
