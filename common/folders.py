"""Where Footplate keeps its own files, and what a path that the player types stands for.

Each function names a place and creates nothing. `FOOTPLATE_HOME`, when set, holds them all.
"""

import os
from pathlib import Path

import platformdirs

WARNINGS_FILE_NAME = "Footplate warnings.txt"

_DIRS = platformdirs.PlatformDirs("Footplate", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("FOOTPLATE_HOME")
    return Path(home).absolute() if home else None


def settings_folder() -> Path:
    return _home() or _DIRS.user_config_path


def data_folder() -> Path:
    """For what the player makes."""
    return _home() or _DIRS.user_data_path


def plans_folder(route: Path) -> Path:
    """For the timetables that the menu plans on a route."""
    return data_folder() / "Plans" / route.name


def screenshots_folder() -> Path:
    home = _home()
    return home / "Screenshots" if home else _DIRS.user_pictures_path / "Footplate"


def cache_folder() -> Path:
    """For what can be made again: compiled kernels, parsed content and the demo."""
    home = _home()
    return home / "cache" if home else _DIRS.user_cache_path


def warnings_file() -> Path:
    desktop = _DIRS.user_desktop_path
    has_desktop = desktop.is_dir() and desktop != Path.home()
    return (_home() or (desktop if has_desktop else _DIRS.user_log_path)) / WARNINGS_FILE_NAME


def typed_path(typed: str | Path) -> Path:
    """As an absolute path, with links left as the player made them. Unlike `Path.expanduser`, it never raises."""
    return Path(os.path.abspath(os.path.expanduser(typed)))  # noqa: PTH100, PTH111
