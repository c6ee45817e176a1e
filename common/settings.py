"""The player's settings, kept as `settings.json` in the settings folder.

`load_settings` always gives usable settings: a value that it cannot use costs only itself, and gets a warning.
`change_settings` rewrites the file atomically and touches only the values given, so what a newer version, another
copy or the player put there stays. A file that is not JSON at all is set aside under another name, never overwritten.
"""

import itertools
import json
import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import msgspec

from common.atomic import write_whole
from common.conditions import Season, Weather
from common.folders import settings_folder
from common.warnings_log import warn

FORMAT_VERSION = 1
SMALLEST_WINDOW = (320, 200)
LARGEST_WINDOW = (16_384, 16_384)
_LARGEST_FILE_BYTES = 1_000_000
_AS_TYPED = str.maketrans({"\t": r"\t", "\r": r"\r", "\n": r"\n", "\b": r"\b", "\f": r"\f", "\0": r"\0"})
"""JSON reads the backslash and t in a Windows path typed by hand as a tab, and likewise for these others."""


class Preset(StrEnum):
    AUTO = "auto"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Units(StrEnum):
    ROUTE = "route"
    METRIC = "metric"
    IMPERIAL = "imperial"


class Choice(msgspec.Struct, frozen=True):
    """What was last chosen in the menu: the route's folder, and file names. Empty is none."""

    route: str = ""
    activity: str = ""
    path: str = ""
    consist: str = ""
    start_minute: Annotated[int, msgspec.Meta(ge=0, lt=24 * 60)] = 10 * 60
    season: Season = Season.SUMMER
    weather: Weather = Weather.CLEAR
    origin: str = ""
    destination: str = ""
    career: str = ""


class Settings(msgspec.Struct, frozen=True):
    content_folders: tuple[str, ...] = ()
    preset: Preset = Preset.AUTO
    units: Units = Units.ROUTE
    window_size: tuple[
        Annotated[int, msgspec.Meta(ge=SMALLEST_WINDOW[0], le=LARGEST_WINDOW[0])],
        Annotated[int, msgspec.Meta(ge=SMALLEST_WINDOW[1], le=LARGEST_WINDOW[1])],
    ] = (1280, 720)
    fullscreen: bool = False
    last: Choice = Choice()
    volume: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.8
    keys: dict[str, tuple[str, ...]] = {}
    """The chords that the player has bound in place of the usual ones, by the binding's id."""
    found_folders: tuple[str, ...] = ()
    """Those that the menu has found and added by itself, so that one that the player forgets stays forgotten."""
    shortcut_offered: bool = False
    living_world: bool = True

    def is_metric(self, route_is_metric: bool) -> bool:
        return route_is_metric if self.units == Units.ROUTE else self.units == Units.METRIC

    @property
    def content_roots(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(root_named(name) for name in self.content_folders if name.strip()))


def root_named(content_folder: str) -> Path:
    """As an absolute path. A relative one starts at the settings file, for portable installs."""
    typed = content_folder.strip(" ").translate(_AS_TYPED)
    expanded = os.path.expanduser(typed)  # noqa: PTH111 (never raises)
    return Path(os.path.normpath(settings_folder() / expanded))


def settings_file() -> Path:
    return settings_folder() / "settings.json"


def load_settings() -> Settings:
    file = settings_file()
    try:
        stored = _read(file)
    except (OSError, ValueError) as error:
        warn(file, f"cannot be read ({error}); using the default settings", getattr(error, "lineno", 0))
        return Settings()
    return msgspec.convert(_usable(stored, Settings, file), Settings, strict=False)


def change_settings(**changes: Any) -> None:
    """Stores new values for the named fields of `Settings`. Raises `OSError` if the file cannot be written."""
    file = settings_file()
    try:
        stored = _read(file)
    except ValueError:
        names = (file.with_name(f"settings.damaged-{number}.json") for number in itertools.count(1))
        file.rename(next(name for name in names if not name.exists()))
        stored = {}
    stored = {"version": FORMAT_VERSION} | stored
    for name, value in msgspec.to_builtins(changes).items():
        old = stored.get(name)
        stored[name] = old | value if isinstance(old, dict) and isinstance(changes[name], msgspec.Struct) else value
    text = json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
    write_whole(file, text.encode(errors="backslashreplace"), durable=True)


def _read(file: Path) -> dict[str, Any]:
    """The standard library's reader takes the UTF-16 and byte-order marks that Notepad saves."""
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE_BYTES + 1)
    except FileNotFoundError:
        return {}
    if len(data) > _LARGEST_FILE_BYTES:
        raise ValueError("it is larger than 1 MB")
    try:
        stored = json.loads(data) if data.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(stored, dict):
        raise ValueError("it does not start with {")
    return {name.strip().lower(): value for name, value in stored.items()}


def _usable(stored: dict[str, Any], record: type[msgspec.Struct], file: Path) -> dict[str, Any]:
    """The values in `stored` that fit the fields of `record`."""
    usable = {}
    for field in msgspec.structs.fields(record):
        if field.name not in stored:
            continue
        value = _as_meant(stored[field.name], field.default, file)
        try:
            msgspec.convert(value, field.type, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            warn(file, f'"{field.name}" cannot be used ({error}); using its default')
        else:
            usable[field.name] = value
    return usable


def _as_meant(value: Any, default: Any, file: Path) -> Any:
    if isinstance(default, msgspec.Struct) and isinstance(value, dict):
        return _usable(value, type(default), file)
    if isinstance(default, StrEnum) and isinstance(value, str):
        return value.strip().lower()
    if default == () and isinstance(value, list):
        return [item for item in value if item is not None]
    return [value] if default == () and isinstance(value, str) else value
