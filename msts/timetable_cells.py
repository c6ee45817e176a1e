"""What the cells of a timetable say: times of day, lists of consists, and commands.

    [P]arrival[-departure]  ( $name[=value[+value]] ( /qualifier[=value] )* )*

A command that Footplate does not carry out is kept out of the result, with a warning that names its cell.
"""

import re
from enum import StrEnum

import msgspec

from msts.sheet import Cell


class Row(StrEnum):
    """Where a command stands."""

    START = "#start"
    NOTE = "#note"
    DISPOSE = "#dispose"
    SPEED = "#speed"
    DELAY = "#restartdelay"
    STATION = "station"


_DISPATCHING = ("hold", "nohold", "forcehold", "nowaitsignal", "waitsignal", "forcewait", "noclaim")
"""These steer Open Rails's signalling. Footplate's dispatcher decides the same things by itself."""
_WAITS = {"wait": ("maxdelay", "notstarted"), "follow": ("maxdelay", "notstarted")}
_SUPPORTED: dict[Row, dict[str, tuple[str, ...]]] = {
    Row.START: {"create": (), "static": (), "next": ()},
    Row.NOTE: {**dict.fromkeys(("acc", "dec", "doo", "stoptime", *_DISPATCHING), ()), **_WAITS},
    Row.DISPOSE: {"forms": (), "triggers": (), "static": ()},
    Row.SPEED: {"max": ()},
    Row.DELAY: {},
    Row.STATION: {**dict.fromkeys(("stoptime", *_DISPATCHING), ()), **_WAITS, "connect": ("maxdelay", "hold")},
}
"""The commands of each row, with their qualifiers."""

_TIME = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?", re.I | re.ASCII)
_DASH = re.compile("[-\u2010-\u2015\u2212]")
_CONSIST = re.compile(r"(?:<([^>]*)>|([^+$]+))([^+]*)")
_LARGEST = 1e6


class Command(msgspec.Struct, frozen=True):
    """Names are in lower case."""

    name: str
    value: str
    qualifiers: dict[str, str]
    cell: Cell

    def number(self, default: float, qualifier: str = "") -> float:
        """Its value, or that of a qualifier. Never negative. A decimal comma does for the point."""
        if qualifier and qualifier not in self.qualifiers:
            return default
        word = self.qualifiers[qualifier] if qualifier else self.value
        if re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", word, re.ASCII) and float(word.replace(",", ".")) < _LARGEST:
            return float(word.replace(",", "."))
        self.cell.warn(f'${self.name} needs a number, not "{word[:40]}"; ignoring it')
        return default


def lead_of(cell: Cell) -> str:
    """What comes before the commands."""
    return cell.text.partition("$")[0].strip()


def commands_of(cell: Cell, row: Row) -> list[Command]:
    commands = []
    for text in cell.text.split("$")[1:]:
        (name, value), *qualifiers = map(_named_value, text.split("/"))
        if name not in _SUPPORTED[row]:
            cell.warn(f"${name[:40]} is not supported in a {row} row; ignoring it")
            continue
        for qualifier in (each for each, _ in qualifiers if each not in _SUPPORTED[row][name]):
            cell.warn(f"/{qualifier[:40]} of ${name} is not supported; ignoring it")
        commands.append(Command(name, value, dict(qualifiers), cell))
    return commands


def time_of(text: str, cell: Cell) -> int | None:
    """Seconds since midnight. Hours may go past 23."""
    found = _TIME.fullmatch("".join(text.split()).lstrip("'"))
    if not found:
        cell.warn(f'"{text[:40]}" is not a time; write it as HH:MM, in a cell formatted as text or as a time')
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return 3600 * hours + 60 * minutes + seconds


def times_of(cell: Cell) -> tuple[int | None, int | None, bool]:
    """The arrival, the departure and whether the train stops. One time stands for both."""
    lead = lead_of(cell)
    text = re.sub(r"^[Pp]|[xX*]", "", lead)
    if not text:
        return None, None, False
    parts = _DASH.split(text)
    times = [time_of(part, cell) for part in (parts if len(parts) == 2 else [text])]
    return times[0], times[-1], lead[0] not in "Pp"


def consists_of(cell: Cell) -> list[tuple[str, bool]]:
    """Each name, and whether that part of the train is turned round."""
    parts = []
    for protected, bare, rest in _CONSIST.findall(re.sub(r"\s*\+\s*<", "+<", cell.text)):
        names = [name.strip().lower() for name in rest.split("$")[1:]]
        for name in (name for name in names if name != "reverse"):
            cell.warn(f"${name[:40]} is not supported in a #consist row; ignoring it")
        if (protected or bare).strip():
            parts.append(((protected or bare).strip(), "reverse" in names))
    return parts


def _named_value(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    return name.strip().lower(), value.strip()
