"""Finds installs: the one that a folder belongs to, and those in the Windows registry, which it only reads."""

import contextlib
import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.folders import typed_path
from msts import catalog
from msts.folder_bounds import content_root
from msts.lookup import find

_OPEN_RAILS = r"SOFTWARE\OpenRails\ORTS\Folders"
"""Each value is a folder, under the name that the player gave it."""
_TRAIN_SIMULATOR = r"SOFTWARE\Microsoft\Microsoft Games\Train Simulator\1.0"


def folder_named(typed: str) -> Path:
    """A path as people paste it, perhaps in quotes. A file stands for its folder."""
    path = typed_path(typed.strip().strip("\"'"))
    return path.parent if os.path.isfile(path) else path  # noqa: PTH113 (never raises)


def install_of(folder: Path) -> Path | None:
    """The content folder to add for an install, a folder of routes, a route, or any folder in them."""
    root = folder if _holds_content(folder) and not _is_in_install(folder) else content_root(folder)
    return root if _holds_content(root) else None


def installs_on_this_computer() -> list[str]:
    return list(dict.fromkeys(str(root) for root in map(folder_named, recorded_folders()) if _holds_content(root)))


def recorded_folders(registry: Any = None) -> list[str]:
    """`registry` stands for the module `winreg`. Other systems have none. The folders need not still exist."""
    registry = registry or (importlib.import_module("winreg") if sys.platform == "win32" else None)
    if not registry:
        return []
    folders = [value for _, value in _texts(registry, registry.HKEY_CURRENT_USER, _OPEN_RAILS, 0)]
    for view in (registry.KEY_WOW64_32KEY, registry.KEY_WOW64_64KEY):  # Train Simulator is a 32-bit program.
        values = _texts(registry, registry.HKEY_LOCAL_MACHINE, _TRAIN_SIMULATOR, view)
        folders += [value for name, value in values if name.casefold() == "path"]
    return list(dict.fromkeys(folders))


def _texts(registry: Any, hive: int, path: str, view: int) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(OSError), registry.OpenKey(hive, path, 0, registry.KEY_READ | view) as key:
        for index in range(registry.QueryInfoKey(key)[1]):
            name, value, _ = registry.EnumValue(key, index)
            if isinstance(value, str) and value.strip():
                yield name, value


def _holds_content(folder: Path) -> bool:
    return bool(catalog.route_folders(folder) or find(folder, "TRAINS") or find(folder, "GLOBAL"))


def _is_in_install(folder: Path) -> bool:
    """Not so for a whole install that happens to be kept under a folder called Trains."""
    return not any(find(folder, name) for name in ("ROUTES", "TRAINS")) and _holds_content(content_root(folder))
