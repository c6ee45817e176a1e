"""Writes an Open Rails timetable, as UTF-16 with semicolons.

Open Rails knows no quoting, so a sign that would part cells or begin a command cannot be kept in a name. A cell that a
spreadsheet would take for a formula begins with a space, which readers trim.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from common.clock import hour_and_minute
from common.wording import printable


class Column(NamedTuple):
    name: str
    """From `as_train_name`, and so is `forms`."""
    path: str
    consist: str
    start_s: int
    calls: Sequence[tuple[str, int, int]]
    """Each station, with the arrival and the departure."""
    forms: str = ""
    briefing: str = ""


def as_text(words: str) -> str:
    kept = re.sub('[;$"]', " ", printable(words))
    return _unformulaic(" ".join(kept.split()).lstrip("# ") or "Unnamed")


def as_train_name(words: str) -> str:
    """Commands name trains, so these lose the signs of commands too."""
    return as_text(re.sub("[:/+=]", " ", words))


def timetable_bytes(title: str, columns: Sequence[Column]) -> bytes:
    times = [{as_text(station): _times(*times_s) for station, *times_s in column.calls} for column in columns]
    rows = {
        "": [column.name for column in columns],
        "#comment": [""] * len(columns),
        "#path": [column.path for column in columns],
        "#consist": [_consist(column.consist) for column in columns],
        "#start": [_times(column.start_s, column.start_s) for column in columns],
        **{station: [own.get(station, "") for own in times] for station in dict.fromkeys(s for t in times for s in t)},
        "#dispose": [f"$forms={column.forms}" * bool(column.forms) for column in columns],
        "#briefing": [as_text(column.briefing) * bool(column.briefing) for column in columns],
    }
    remarks = {"": "#comment", "#comment": as_text(title)}
    text = "".join(";".join([heading, remarks.get(heading, ""), *cells]) + "\r\n" for heading, cells in rows.items())
    return f"\ufeff{text}".encode("utf-16-le", "replace")


def _times(arrival_s: int, departure_s: int) -> str:
    return "-".join(hour_and_minute(time_s) for time_s in dict.fromkeys((arrival_s, departure_s)))


def _consist(name: str) -> str:
    return f"<{name}>" if re.search("[+$]", name) else _unformulaic(name)


def _unformulaic(text: str) -> str:
    return " " * text.startswith(("=", "+", "-", "@", '"')) + text
