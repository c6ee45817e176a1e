"""Finds the folders that Train Simulator and Open Rails have recorded in the Windows registry. It only reads."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from typing import Any

_OPEN_RAILS = r"SOFTWARE\OpenRails\ORTS\Folders"
"""Each value is a folder, under the name that the player gave it."""
_TRAIN_SIMULATOR = r"SOFTWARE\Microsoft\Microsoft Games\Train Simulator\1.0"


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
