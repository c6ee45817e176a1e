"""The small TOML file in which a route's author, or the player, corrects what is guessed of its towns.

    busy_percent = 150
    [stations."Ashby Mill"]
    population = 4000

The player's file is read after the route's, and wins. A value that cannot be used costs only itself.
"""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from common.folders import data_folder
from common.warnings_log import warn
from msts.lookup import find_file
from msts.names import plain

FILE_NAME = "passengers.toml"
_LARGEST_BYTES = 1_000_000

_Percent = Annotated[float, Meta(ge=0, le=1000)]


class HaltOverride(msgspec.Struct):
    population: Annotated[float, Meta(ge=0, le=1e8)] | None = None
    town: str | None = None
    """Stations with the same one share their visitors."""
    bulk_percent: _Percent = 100
    goods_percent: _Percent = 100
    liquid_percent: _Percent = 100


class Overrides(msgspec.Struct):
    busy_percent: _Percent = 100
    halts: dict[int, HaltOverride] = {}


def own_file(route: Path) -> Path:
    return data_folder() / "Passengers" / f"{route.name}.toml"


def read_overrides(route: Path, names: Sequence[str]) -> Overrides:
    """`names` are those of the route's halts."""
    overrides, numbers, own = Overrides(), {plain(name): number for number, name in enumerate(names)}, own_file(route)
    for file in filter(None, (find_file(route, FILE_NAME), find_file(own.parent, own.name))):
        for key, value in _entries(_parsed(file)):
            if key != "stations" or not isinstance(value, dict):
                _set(overrides, key, value, file, "")
                continue
            for name, entries in value.items():
                if plain(name) not in numbers or not isinstance(entries, dict):
                    warn(file, f'the route has no station or siding "{name[:60]}" to describe; leaving it out')
                    continue
                for entry in _entries(entries):
                    _set(overrides.halts.setdefault(numbers[plain(name)], HaltOverride()), *entry, file, f" of {name}")
    return overrides


def _parsed(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > _LARGEST_BYTES:
            raise ValueError("it is larger than 1 MB")
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        warn(file, "cannot be read, as it is not saved as UTF-8; using the towns as they are guessed")
    except (OSError, ValueError, RecursionError) as error:
        warn(file, f"cannot be read ({str(error)[:200]}); using the towns as they are guessed")
    return {}


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((plain(key).replace(" ", "_").replace("-", "_"), value) for key, value in table.items())


def _set(record: Overrides | HaltOverride, key: str, value: Any, file: Path, owner: str) -> None:
    types = {field.name: field.type for field in msgspec.structs.fields(record) if field.name != "halts"}
    if key not in types:
        warn(file, f'"{key[:60]}"{owner} is not one of {", ".join(types)}; leaving it out')
        return
    try:
        setattr(record, key, msgspec.convert(value, types[key], strict=False))
    except msgspec.ValidationError as error:
        warn(file, f'"{key}"{owner} cannot be used ({error}); leaving it out')
