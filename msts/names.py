"""Names as players type them: matched whatever their case and accents, sorted naturally, and suggested when wrong."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from common.errors import UsageError

_SUGGESTIONS = 6
_LONGEST_NAME = 260
_STROKED_LETTERS = str.maketrans("łøđ", "lod")
"""Unicode does not split these into a letter and an accent."""


def plain(text: str) -> str:
    """Text as it is searched and sorted: in lower case, with single spaces and no accents."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_STROKED_LETTERS)
    return " ".join(re.sub("[\u0300-\u036f]", "", letters).split())


def natural_order(name: str) -> str:
    """Puts path9 before path10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), plain(name))


def find_name(name: str, kind: str, names: Sequence[str]) -> int:
    """Which of some names that are not those of files, such as a timetable's trains or a route's stations."""
    for spelling in (str, plain):
        if (wanted := spelling(name)) in (spelt := list(map(spelling, names))):
            return spelt.index(wanted)
    raise UsageError(not_found(name, kind, names, names))


def not_found(name: str, kind: str, shown: Sequence[str], spellings: Sequence[str], also: Sequence[str] = ()) -> str:
    wanted, names = plain(name), {plain(spelling): spelling for spelling in spellings}
    alike = difflib.get_close_matches(wanted[:_LONGEST_NAME], names, _SUGGESTIONS)
    near = [*(names[key] for key in names if wanted in key), *(names[key] for key in alike), *also]
    choices = f"Choose from {quoted(shown)}." if shown else "There are none to choose from."
    advice = f"Did you mean {quoted(near)}?" if near else choices
    return f'There is no {kind} called "{name[:_LONGEST_NAME]}". {advice}'


def quoted(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _SUGGESTIONS} more" if len(distinct) > _SUGGESTIONS else ""
    return ", ".join(f'"{name}"' for name in distinct[:_SUGGESTIONS]) + more
