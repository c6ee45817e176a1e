"""Which of a GTFS feed's services run on a day, from its weekly calendar and its exceptions. Days are ordinals."""

from collections import Counter

from simulator.passengers.gtfs_tables import Feed

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Calendar:
    def __init__(self, feed: Feed) -> None:
        self._weekly: dict[str, tuple[int, int, list[bool]]] = {}
        self._changes: dict[int, dict[str, bool]] = {}
        if feed.has(table := "calendar.txt") or not feed.has("calendar_dates.txt"):
            for row, (service, *cells) in feed.rows(table, ("service_id", "start_date", "end_date", *_WEEKDAYS)):
                flags = [feed.number(table, row, *each, 1) == 1 for each in zip(_WEEKDAYS, cells[2:], strict=True)]
                self._weekly[service] = feed.date(table, row, cells[0]), feed.date(table, row, cells[1]), flags
        if feed.has(table := "calendar_dates.txt"):
            for row, (service, day, kind) in feed.rows(table, ("service_id", "date", "exception_type")):
                if (number := feed.number(table, row, "exception_type", kind)) not in (1, 2):
                    raise feed.error(table, f'exception_type is "{kind[:40]}", and must be 1 or 2', row)
                self._changes.setdefault(feed.date(table, row, day), {})[service] = number == 1
        days = [*self._changes, *(day for first, last, _ in self._weekly.values() for day in (first, last))]
        if not days:
            raise feed.error("calendar.txt", "neither it nor calendar_dates.txt gives any day")
        self.first, self.last = min(days), max(days)
        self.known = {*self._weekly, *(service for changes in self._changes.values() for service in changes)}

    def services(self, day: int) -> set[str]:
        usual = {name: first <= day <= last and on[(day - 1) % 7] for name, (first, last, on) in self._weekly.items()}
        return {name for name, runs in (usual | self._changes.get(day, {})).items() if runs}

    def busiest(self, trips: Counter[str]) -> int:
        """The first with the most. Any day but those tried has no more than the day a week before it."""
        starts = (first + later for first, _, _ in self._weekly.values() for later in range(7))
        days = {*starts, *self._changes, *(day + 7 for day in self._changes)}
        return max(sorted(days), key=lambda day: sum(trips[service] for service in self.services(day)))
