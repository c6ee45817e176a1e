"""Finds the line of a file on which something is written, for a message about a record that does not keep its line.

Each function reads the file again, so call it only once something is known to be wrong. The line is 0 if there is none.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from common.errors import ContentError
from common.warnings_log import collecting
from msts.block_columns import Blocks
from msts.blocks import read_root
from msts.document import read_text
from msts.lookup import bare_name

_KEYS = {
    "con": "Train_Config",
    "pat": "PathID",
    "wag": "WagonData",
    "eng": "EngineData",
    "srv": "Service_Definition",
    "trf": "Traffic_Definition",
}
"""Files of these kinds are named without their extension, after this key."""


def lines_naming(file: Path, names: Iterable[str]) -> dict[str, int]:
    """Where each of some other files is first named."""
    try:
        text = read_text(file).casefold()
    except ContentError:
        text = ""
    return {name: text.count("\n", 0, at) + 1 if (at := _offset_of(name, text)) >= 0 else 0 for name in names}


def node_lines(database: Path) -> dict[int, int]:
    """By the id of each node of a track database."""
    with collecting():
        entries = Blocks.anywhere(read_root(database, "TrackDB").document, "TrackNode")
        return dict(zip(entries.integer().tolist(), entries.lines().tolist(), strict=True))


def path_node_line(path: Path, index: int) -> int:
    try:
        with collecting():
            entries = read_root(path, "TrackPath")["TrPathNodes"].all("TrPathNode")
    except ContentError:
        return 0
    return entries[index].line if index < len(entries) else 0


def _offset_of(name: str, text: str) -> int:
    whole = bare_name(name).casefold()
    stem, _, extension = whole.rpartition(".")
    if key := _KEYS.get(extension):
        found = re.search(rf'{key.lower()}\s*\([^()]*?(?<![^\s("]){re.escape(stem)}(?![^\s)".])', text)
        if found:
            return found.end()
    at = text.find(whole)
    while at > 0 and text[at - 1] not in ' \t\n("\\/':
        at = text.find(whole, at + 1)
    return at
