"""Where a content folder ends: which folder holds a file's content, and which symbolic links may lead out of it.

`msts.lookup` keeps to these. A player's link and one that came in a download look alike, so a link is judged by where
it leads. Windows' junctions, which no archive holds, are not symbolic links and are always followed.
"""

import functools
import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from common.sources import Stamp, stamp_of

INSTALL_FOLDERS = frozenset({"routes", "trains", "global", "sound"})

_MARKS_AN_INSTALL = frozenset({"routes", "trains", "global"})
_IN_TRAINS = frozenset({"trainset", "consists"})
_HOLDS_LINKS = _MARKS_AN_INSTALL | {"trainset"}
_CONTENT = (".trk", ".eng", ".wag", ".con", ".cvf", ".sms", ".s", ".sd", ".ace", ".dds", "tsection.dat")
_DEEPEST_IN_INSTALL, _DEEPEST_IN_ROUTE = 6, 4


class Listing(NamedTuple):
    names: dict[str, list[str]]
    """As they are spelt on disk, by their `fold`."""
    links: set[str]
    stamp: Stamp
    """The folder's, when it was listed."""


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@functools.cache
def listing(folder: str) -> Listing:
    """Of strings, as a Path per file costs ten times as much."""
    found = Listing({}, set(), stamp_of(folder))
    try:
        with os.scandir(folder) as entries:
            for name, is_link in sorted((entry.name, entry.is_symlink()) for entry in entries):
                found.names.setdefault(fold(name), []).append(name)
                if is_link:
                    found.links.add(name)
    except (OSError, ValueError):
        pass
    return found


@functools.cache
def content_root(folder: Path) -> Path:
    """The folder that references from `folder` may not leave: its install, or else a route or vehicle on its own."""
    if install := _install_of(folder):
        return install
    if folder.name.casefold() == "openrails":
        return content_root(folder.parent)
    return _route_of(folder) or folder


@functools.cache
def is_personal(folder: Path) -> bool:
    """The home folder, one above it, or a whole drive. Content may be unpacked there, but little in it is content."""
    home, real = _real(Path(os.path.expanduser("~"))), _real(folder)  # noqa: PTH111 (never raises)
    return real == real.parent or home.is_relative_to(real)


@functools.cache
def leads_to_content(link: Path) -> bool:
    """To its own content folder, to another install or route, or from a place where players put links to content."""
    target = _real(link)
    if is_personal(target):
        return False
    own = (_real(folder) for folder in (link.parent, content_root(link.parent)) if not is_personal(folder))
    if any(map(target.is_relative_to, own)) or any(map(_is_content, (target, *target.parents))):
        return True
    name, is_at_top = link.name.casefold(), content_root(link.parent) == link.parent and not _is_route(link.parent)
    is_usual = link.parent.name.casefold() in _HOLDS_LINKS or (name in INSTALL_FOLDERS and is_at_top)
    return is_usual and _holds_content(target, 2 if name == "trains" else 1)


def forget() -> None:
    for remembering in (listing, content_root, is_personal, leads_to_content, _is_content):
        remembering.cache_clear()


def _install_of(folder: Path) -> Path | None:
    """People also call the folders in which they keep their installs "Trains" or "Routes"."""
    lineage = (folder, *folder.parents)[:_DEEPEST_IN_INSTALL]
    for depth, ancestor in enumerate(lineage):
        name, below = ancestor.name.casefold(), lineage[:depth]
        if name not in _MARKS_AN_INSTALL:
            continue
        names = listing(str(ancestor)).names
        if name == "trains" and _IN_TRAINS & names.keys():
            return ancestor.parent
        if any(map(_is_route, below)):
            return ancestor.parent if name == "routes" else None
        if any(_MARKS_AN_INSTALL & listing(str(each)).names.keys() for each in (ancestor, *below)):
            return None
        return ancestor.parent
    return None


def _route_of(folder: Path) -> Path | None:
    lineage = (folder, *folder.parents)[:_DEEPEST_IN_ROUTE]
    return next((each for each in lineage if _is_route(each) and not is_personal(each)), None)


def _is_route(folder: Path) -> bool:
    return any(name.endswith(".trk") for name in listing(str(folder)).names)


@functools.cache
def _is_content(folder: Path) -> bool:
    """A route, or one of an install's own folders."""
    name = folder.name.casefold()
    if name == "sound" or (name in _MARKS_AN_INSTALL and _install_of(folder) == folder.parent):
        return _holds_content(folder, 2)
    return _is_route(folder) and not is_personal(folder)


def _holds_content(folder: Path, depth: int) -> bool:
    names = listing(str(folder)).names
    inside = (folder / name for same in names.values() for name in same) if depth else ()
    return any(name.endswith(_CONTENT) for name in names) or any(_holds_content(each, depth - 1) for each in inside)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
