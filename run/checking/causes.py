"""Sorts what the checks found under causes, such as "Missing shapes", and drops what was found twice."""

from collections.abc import Iterable
from pathlib import PurePath

from run.checking.jobs import Found

GAPS = "Gaps in the track"
SIGNALS = "Faulty signals and scripts"
EVENTS = "Events that can never fire"
PHYSICS = "Repaired physics values"
NEVER = "it cannot happen"
"""How the warning about such an event ends."""

_KINDS = {
    "track files": ".trk .tdb .rdb",
    "paths": ".pat",
    "activities": ".act",
    "services": ".srv .trf",
    "timetables": ".timetable-or .timetable_or .timetablelist-or .timetablelist_or",
    "consists": ".con",
    "vehicles": ".eng .wag .inc",
    "cabs": ".cvf",
    "terrain": ".t .raw",
    "world files": ".w",
    "shapes": ".s .sd",
    "textures": ".ace .dds",
    "sounds": ".sms .wav .ws",
    "other files": "",
}
_KIND_OF = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
_ORDER = [GAPS, SIGNALS, EVENTS, *(f"{fault} {kind}" for kind in _KINDS for fault in ("Faulty", "Missing")), PHYSICS]


def sorted_out(found: Iterable[Found]) -> list[Found]:
    """Each with its cause, in order of cause, file and line. The order in which they were found makes no difference."""
    distinct: dict[tuple[str, int, str], Found] = {}
    for each in sorted(found, key=lambda each: (not each.cause, -each.problem.count, each.problem.message)):
        problem = each.problem
        key = problem.file, problem.line, problem.lacks or problem.message.partition("; ")[0]
        distinct.setdefault(key, Found(problem, _cause(each)))
    return [each for _, each in sorted(distinct.items(), key=lambda pair: (_ORDER.index(pair[1].cause), pair[0]))]


def _cause(found: Found) -> str:
    problem = found.problem
    if problem.lacks:
        return f"Missing {_kind(problem.lacks)}"
    return EVENTS if problem.message.endswith(NEVER) else found.cause or f"Faulty {_kind(problem.file)}"


def _kind(name: str) -> str:
    return _KIND_OF.get(PurePath(name).suffix.lower(), "other files")
