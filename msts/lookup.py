"""Finds the file that a piece of content names, the way Windows would, and never outside the content folder.

Names are case-blind, either slash separates, and `..` is collapsed as text, because the folder it leaves need not
exist. Containment is judged on the text too, so links that players make between installs keep working. Each folder is
listed once per process; `forget_listings` starts afresh.
"""

import functools
import os
import re
import unicodedata
from pathlib import Path

from common.sources import note_source

_INSTALL_FOLDERS = {"routes", "trains", "global"}
_SEPARATORS = re.compile(r"[\\/]+")


def find(base: Path, reference: str) -> Path | None:
    """The file or folder that `reference` names, starting from the folder `base`, as it is spelt on disk."""
    root = content_root(base)
    parts = list(base.parts[len(root.parts) :])
    for part in _SEPARATORS.split(reference.strip()):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    found = _descend(str(root), parts)
    return Path(found) if found else None


def find_file(base: Path, reference: str) -> Path | None:
    found = find(base, reference)
    return found if found and found.is_file() else None


def files_in(base: Path, folder: str, suffix: str) -> list[Path]:
    """The files in `base/folder` whose names end in the lower-case `suffix`, in order of name."""
    found = find(base, folder)
    if not found:
        return []
    note_source(found)
    listing = _listing(str(found))
    return [found / name for key in sorted(listing) if key.endswith(suffix) for name in listing[key]]


def with_override(file: Path) -> Path:
    """The copy of `file` in the `OpenRails` folder beside it, if there is one, else `file`."""
    return find_file(file.parent, f"OpenRails/{file.name}") or file


def bare_name(reference: str) -> str:
    return _SEPARATORS.split(reference.strip())[-1]


@functools.cache
def content_root(folder: Path) -> Path:
    """The folder that references from `folder` may not leave: its install, or else a route or vehicle on its own."""
    lineage = (folder, *folder.parents)
    for ancestor in lineage[:6]:
        if ancestor.name.casefold() in _INSTALL_FOLDERS:
            return ancestor.parent
    if folder.name.casefold() == "openrails":
        return content_root(folder.parent)
    for ancestor in lineage[:4]:
        if any(name.endswith(".trk") for name in _listing(str(ancestor))):
            return ancestor
    return folder


def forget_listings() -> None:
    _listing.cache_clear()
    content_root.cache_clear()


def _descend(folder: str, parts: list[str]) -> str | None:
    """Where names differ only in case, as after unpacking two archives on Linux, each is tried, the exact one first."""
    if not parts:
        return folder
    for name in sorted(_listing(folder).get(_fold(parts[0]), ()), key=parts[0].__ne__):
        if found := _descend(folder + os.sep + name, parts[1:]):
            return found
    note_source(folder)  # What is cached without the file must be made again if it turns up.
    return None


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@functools.cache
def _listing(folder: str) -> dict[str, list[str]]:
    listing: dict[str, list[str]] = {}
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (strings: a Path per file costs ten times as much)
    except OSError:
        return listing
    for name in names:
        listing.setdefault(_fold(name), []).append(name)
    return listing
