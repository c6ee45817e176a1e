"""Whether a start or a train is ready, or what will be stood in for.

That takes many files to find out, so `Verdicts` does it in the background, and only for the rows that are in view.
"""

import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from common.errors import ContentError
from common.warnings_log import collecting
from menu.latest import Latest
from menu.rows import Row
from msts import catalog
from msts.consist import Consist, read_consist
from msts.content import Content


class Verdicts:
    def __init__(self) -> None:
        self._known: weakref.WeakKeyDictionary[Row[Any], Sequence[str]] = weakref.WeakKeyDictionary()
        self._wanted: list[Row[Any]] = []
        self._judge = Latest(_judged)
        self._judging: tuple[Row[Any], ...] = ()

    @property
    def is_busy(self) -> bool:
        return bool(self._wanted or self._judging)

    def of(self, row: Row[Any]) -> Sequence[str] | None:
        """The names of what it lacks. None until that is known, and for a row that needs nothing."""
        if row.lacking and row not in self._known:
            self._wanted.append(row)
        return self._known.get(row)

    def update(self) -> None:
        """Before each frame."""
        self._judging, self._wanted = self._judging or tuple(dict.fromkeys(self._wanted)), []
        if self._judging and (verdicts := self._judge.get(self._judging)) is not None:
            self._known.update(zip(self._judging, verdicts, strict=True))
            self._judging = ()


def lacking_in(content: Content, consist: Consist) -> list[str]:
    cars = {car.reference: car for car in consist.cars}
    return [car.file for reference, car in cars.items() if not content.in_roots(reference)]


def lacking_in_file(content: Content, file: Path) -> list[str]:
    """Of a train that is to move."""
    try:
        consist = read_consist(file)
    except ContentError:
        return [file.name]
    return lacking_in(content, consist) + ([] if any(car.is_engine for car in consist.cars) else ["an engine"])


def lacking_in_named(content: Content, consists: Iterable[str]) -> list[str]:
    """Of the trains that an activity or a timetable names."""
    lacking = []
    for name in dict.fromkeys(consists):
        try:
            file = catalog.consist_named(content, name)
            lacking += lacking_in(content, read_consist(file)) if file else [f"{name}.con"]
        except ContentError:
            lacking.append(f"{name}.con")
    return lacking


def _judged(rows: tuple[Row[Any], ...]) -> list[Sequence[str]]:
    with collecting():
        return [tuple(dict.fromkeys(row.lacking() if row.lacking else ())) for row in rows]
