"""Finds the file that a piece of content names, the way Windows would, and never outside the content folder.

Names are case-blind, either slash separates, and `..` is collapsed as text, because the folder it leaves need not
exist. Only what a folder lists is ever opened, so drives, network paths, devices and streams are simply missing. Links
are followed as `msts.folder_bounds` allows. Each folder is listed once per process; `forget_listings` starts afresh.
"""

import os
import re
from pathlib import Path

from common.sources import note_stamps
from common.warnings_log import warn
from msts import folder_bounds
from msts.folder_bounds import INSTALL_FOLDERS, content_root, fold, is_personal, leads_to_content, listing

_MACOS_SIDECAR = "._"
"""macOS leaves a file named so beside each real one, in zips and on FAT drives."""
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
    if ".." in reference and parts and fold(parts[0]) not in INSTALL_FOLDERS and is_personal(root):
        return None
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
    names, links, stamp = listing(str(found))
    note_stamps({str(found): stamp})
    may_follow = _may_follow if suffix else leads_to_content  # With no suffix, it may be any folder of the player's.
    listed = (
        name
        for key in sorted(names)
        if key.endswith(suffix) and not key.startswith(_MACOS_SIDECAR)
        for name in names[key]
    )
    return [found / name for name in listed if name not in links or may_follow(found / name)]


def with_override(file: Path) -> Path:
    """The copy of `file` in the `OpenRails` folder beside it, if there is one, else `file`."""
    return find_file(file.parent, f"OpenRails/{file.name}") or file


def bare_name(reference: str) -> str:
    return _SEPARATORS.split(reference.strip())[-1]


def forget_listings() -> None:
    folder_bounds.forget()


def _descend(folder: str, parts: list[str]) -> str | None:
    """Where names differ only in case, as after unpacking two archives on Linux, each is tried, the exact one first."""
    if not parts:
        return folder
    names, links, stamp = listing(folder)
    if len(parts) == 1:
        note_stamps({folder: stamp})  # What is cached with the file's name must be made again if it goes.
    for name in sorted(names.get(fold(parts[0]), ()), key=parts[0].__ne__):
        if (name not in links or _may_follow(Path(folder, name))) and (
            found := _descend(folder + os.sep + name, parts[1:])
        ):
            return found
    note_stamps({folder: stamp})  # And what is cached without it, if it turns up.
    return None


def _may_follow(link: Path) -> bool:
    if not (is_allowed := leads_to_content(link)):
        warn(link, "this link leads to no install, route or vehicle; treating it as missing")
    return is_allowed
