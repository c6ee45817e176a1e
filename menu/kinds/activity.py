"""Activities: a job that the route's author wrote, with its own train, time and weather."""

import contextlib
from collections.abc import Iterator

from common.clock import hour_and_minute
from common.errors import ContentError
from menu.kinds.kind import Kind, Shelf, Start, ends_of
from menu.readiness import lacking_in, lacking_in_named
from menu.rows import Row, dotted
from msts import catalog
from msts.activity import Activity, Service, read_service
from msts.lookup import find_file


def _rows(shelf: Shelf) -> Iterator[Row[Start]]:
    return (_row(shelf, entry) for entry in catalog.activities(shelf.content.route))


def _row(shelf: Shelf, entry: catalog.Entry[Activity]) -> Row[Start]:
    activity, service = entry.record, _service(shelf, entry.record.service)
    path = shelf.path_named(service.path) if service else None
    start = Start(
        {"activity": entry.file.name},
        activity.description,
        activity.briefing,
        path,
        activity.start_time_s,
        activity.season,
        activity.weather,
        f"{service.consist}.con" if service else None,
    )
    subtitle = dotted(hour_and_minute(activity.start_time_s), ends_of(path))
    keywords = f"{entry.file.stem} {KIND.title} {activity.description}"
    return Row(
        entry.file.name, entry.name, subtitle, start, KIND.title, keywords, "", lambda: _lacking(shelf, activity)
    )


def _service(shelf: Shelf, name: str) -> Service | None:
    with contextlib.suppress(ContentError):
        file = find_file(shelf.content.route, f"SERVICES/{name}.srv")
        return read_service(file) if file else None
    return None


def _lacking(shelf: Shelf, activity: Activity) -> list[str]:
    """The player's train comes first, then the traffic and the loose stock."""
    names = dict.fromkeys([activity.service, *(train.service for train in activity.traffic)])
    services = {name: _service(shelf, name) for name in names}
    found = list(filter(None, services.values()))
    return [
        *lacking_in_named(shelf.content, (service.consist for service in found)),
        *(name for loose in activity.loose for name in lacking_in(shelf.content, loose.consist)),
        *(f"{name}.srv" for name, service in services.items() if not service),
        *(f"{service.path}.pat" for service in found if not shelf.path_named(service.path)),
    ]


KIND = Kind("Activity", 10, "This route has no activities. Try a quick drive.", _rows)
