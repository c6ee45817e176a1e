"""Sums up a long list of warnings in a few lines: what kinds of file are missing, which, and what was done instead."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from common.warnings_log import IS_MISSING, Kind, Problem
from common.wording import counted

_SHORT_ENOUGH = 12
_NAMED = 8
_NOUNS = {".s": "shape", ".ace": "texture", ".dds": "texture", ".sms": "sound", ".wav": "sound", ".con": "consist"}
_VEHICLES = ".eng", ".wag"


def digest(problems: Sequence[Problem]) -> list[str]:
    """The lines to put above the list. There are none if it can be read at a glance."""
    if len(problems) <= _SHORT_ENOUGH:
        return []
    groups: dict[tuple[str, str], list[str]] = {}
    for problem in problems:
        noun, rest, name = _sorted_into(problem)
        groups.setdefault((noun, rest), []).append(name)
    commonest = sorted(groups.items(), key=lambda group: -len(group[1]))
    lines = [f"  {counted(len(names), noun)} {rest} {_some(names)}" for (noun, rest), names in commonest]
    return ["In short:", *lines, "", "In full:"]


def _sorted_into(problem: Problem) -> tuple[str, str, str]:
    """Its group's noun and words, and its name there. A vehicle goes by its folder, as that is what gets installed."""
    if problem.kind is not Kind.MISSING:
        return "other fault", "in", PureWindowsPath(problem.file).name
    name, _, instead = problem.message.partition(IS_MISSING)
    file = PureWindowsPath(name)
    if file.suffix.lower() in _VEHICLES:
        return "vehicle", "missing; using stand-ins for those of", file.parent.name or file.name
    return _NOUNS.get(file.suffix.lower(), "file"), f"missing; {instead}:", file.name


def _some(names: Sequence[str]) -> str:
    different = list(dict.fromkeys(" ".join(name.split()) for name in names))
    more = len(different) - _NAMED
    return ", ".join(different[:_NAMED]) + f" and {more:,} more" * (more > 0)
