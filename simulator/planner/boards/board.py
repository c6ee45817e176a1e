"""An 18xx position, and its reader. `docs/living-world.md` describes the file.

Whatever else a file holds, such as known answers, is never read. A fault is reported by the path of its field.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from common.errors import ContentError

EXAMPLE = Path(__file__).with_name("example.json")
NEUTRAL = "neutral"

_MOST_BYTES, _MOST_STOPS = 8_000_000, 1000

_Name = Annotated[str, Meta(min_length=1, max_length=100)]
_Money = Annotated[int, Meta(ge=0, le=1_000_000)]
_Coordinate = Annotated[int, Meta(ge=-10_000, le=10_000)]
_Side = Annotated[int, Meta(ge=0, le=5)]


class Stop(msgspec.Struct, frozen=True):
    id: _Name
    kind: Literal["city", "town", "offboard", "junction"]
    revenue: _Money | None = None
    """Only a junction may go without."""
    slots: Annotated[int, Meta(ge=0, le=20)] = 1
    tokens: Annotated[tuple[_Name, ...], Meta(max_length=20)] = ()
    diesel_revenue: _Money | None = None
    groups: Annotated[tuple[_Name, ...], Meta(max_length=8)] = ()
    free: bool = False
    name: Annotated[str, Meta(max_length=100)] = ""


class Track(msgspec.Struct, frozen=True):
    """One of a hex's `paths`. Each end is a side or a stop."""

    a: _Side | _Name
    b: _Side | _Name
    terminal: bool = False


class Hex(msgspec.Struct, frozen=True):
    id: _Name
    at: tuple[_Coordinate, _Coordinate]
    neighbours: Annotated[tuple[_Name | None, ...], Meta(min_length=6, max_length=6)]
    paths: Annotated[tuple[Track, ...], Meta(max_length=40)]
    stops: Annotated[tuple[Stop, ...], Meta(max_length=12)] = ()


class Train(msgspec.Struct, frozen=True):
    stops: Annotated[int, Meta(ge=0, le=1_000_000)] | None
    name: Annotated[str, Meta(max_length=100)] = ""
    diesel: bool = False
    free_towns: bool = False


class Bonus(msgspec.Struct, frozen=True):
    revenue: _Money
    stops: Annotated[tuple[_Name, ...], Meta(min_length=1, max_length=8)]
    """Stops or groups, all of which a run must visit."""


class Board(msgspec.Struct, frozen=True):
    format: Literal[1]
    company: _Name
    trains: Annotated[tuple[Train, ...], Meta(max_length=24)]
    hexes: Annotated[tuple[Hex, ...], Meta(max_length=3000)]
    name: Annotated[str, Meta(max_length=200)] = ""
    bonuses: Annotated[tuple[Bonus, ...], Meta(max_length=200)] = ()


def read_board(file: Path | str) -> Board:
    """Raises `ContentError`."""
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise ContentError(file, f"a board may have at most {_MOST_BYTES // 10**6} MB")
        return board_from(json.loads(data, parse_float=_number), file)
    except OSError as error:
        raise ContentError(file, f"cannot be read: {error.strerror or error}") from None
    except json.JSONDecodeError as error:
        raise ContentError(file, f"not JSON: {error.msg}, in column {error.colno}", error.lineno) from None
    except UnicodeDecodeError:
        raise ContentError(file, "not JSON: save it as UTF-8") from None
    except (RecursionError, ValueError):
        raise ContentError(file, "not a board: it is nested too deeply, or holds an endless number") from None


def board_from(fields: Any, source: Path | str = "board") -> Board:
    """From dictionaries and lists laid out as the file is. Raises `ContentError`."""
    try:
        board = msgspec.convert(fields, Board)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise ContentError(source, str(error)[:300].replace(" - at `$.", ", at `")) from None
    for field, fault in _faults(board):
        raise ContentError(source, f"{fault}, at `{field}`")
    return board


def _number(text: str) -> float:
    """JSON does not tell 30.0 from 30."""
    return int(number) if (number := float(text)).is_integer() else number


def _faults(board: Board) -> Iterator[tuple[str, str]]:
    hexes: dict[str, Hex] = {}
    stops: dict[str, Stop] = {}
    for index, tile in enumerate(board.hexes):
        if hexes.setdefault(tile.id, tile) is not tile:
            yield f"hexes[{index}].id", f"A second hex is called {tile.id!r}"
        for number, stop in enumerate(tile.stops):
            if stops.setdefault(stop.id, stop) is not stop:
                yield f"hexes[{index}].stops[{number}].id", f"A second stop is called {stop.id!r}"
    if len(stops) > _MOST_STOPS:
        yield "hexes", f"There are more than {_MOST_STOPS} stops"
    for index, tile in enumerate(board.hexes):
        yield from ((f"hexes[{index}].{field}", fault) for field, fault in _hex_faults(tile, hexes))
    places = {name for stop in stops.values() if stop.kind != "junction" for name in (stop.id, *stop.groups)}
    for index, bonus in enumerate(board.bonuses):
        yield from (
            (f"bonuses[{index}].stops", f"No stop or group is called {n!r}") for n in bonus.stops if n not in places
        )


def _hex_faults(tile: Hex, hexes: dict[str, Hex]) -> Iterator[tuple[str, str]]:
    for side, name in enumerate(tile.neighbours):
        if name == tile.id:
            yield f"neighbours[{side}]", "A hex cannot be its own neighbour"
        elif name is not None and name not in hexes:
            yield f"neighbours[{side}]", f"No hex is called {name!r}"
        elif name is not None and hexes[name].neighbours[(side + 3) % 6] != tile.id:
            yield f"neighbours[{side}]", f"{name!r} does not have {tile.id!r} across its side {(side + 3) % 6}"
    for index, stop in enumerate(tile.stops):
        if stop.revenue is None and stop.kind != "junction":
            yield f"stops[{index}]", "Object missing required field `revenue`"
        if stop.tokens and stop.kind != "city":
            yield f"stops[{index}].tokens", "Only a city holds tokens"
    for index, path in enumerate(tile.paths):
        for field, end in (("a", path.a), ("b", path.b)):
            if isinstance(end, str) and all(stop.id != end for stop in tile.stops):
                yield f"paths[{index}].{field}", f"This hex has no stop {end!r}"
        if path.a == path.b:
            yield f"paths[{index}].b", "A path cannot end where it starts"
