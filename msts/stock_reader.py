"""Reads a `.wag` or `.eng`, or its `OpenRails/` override, into the records of `msts.stock`.

All `Wagon` blocks are merged in order, and all `Engine` blocks, so that later keys replace earlier ones. A value that
cannot be read gets a warning, and its leading number or the field's default.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import msgspec

from common.errors import ContentError
from common.warnings_log import collecting, warn_unusable
from msts.blocks import Block, read_blocks
from msts.lookup import with_override
from msts.quantities import (
    FORCE,
    PLAIN,
    SPEED,
    SPEED_MPH,
    Measure,
    evaluate,
    leading_number,
)
from msts.stock import Curve, Engine, Lever, Notch, Vehicle, Wagon
from msts.stock_keys import Key, Numbers, Record, keyed_fields
from msts.stock_looks import Argb, Emitter

_Record = TypeVar("_Record", bound=Record)
_STATE_AFFIXES = re.compile(r"^(?:orts)?(?:train|engine|brakeman)brakescontroller|start$")
_DEEPEST_SWALLOWED = 6


def read_vehicle(file: Path) -> Vehicle:
    keys = _merged_keys(file)
    if not keys["wagon"]:
        raise ContentError(file, "the file has no Wagon block, or nothing in it")
    systems = _Scope(keys["wagon"], False).find("BrakeSystemType")
    vacuum = bool(systems) and "vacuum" in systems[-1].text().lower()
    wagon = _Scope(keys["wagon"], vacuum).record(Wagon)
    if not wagon.name:
        wagon = msgspec.structs.replace(wagon, name=file.stem)
    return Vehicle(wagon, _Scope(keys["engine"], vacuum).record(Engine) if keys["engine"] else None)


def key_places(file: Path) -> dict[str, tuple[Path, int]]:
    """The file and line of each key that counts, by "wagon/mass" and the like, and of the first by "wagon/"."""
    try:
        with collecting():
            owners = _merged_keys(file)
    except ContentError:
        return {}
    firsts = {f"{owner}/": key for owner, keys in owners.items() for key in keys[:1]}
    named = {f"{owner}/{key.name}": key for owner, keys in owners.items() for key in keys}
    return {name: (key.file, key.line) for name, key in (firsts | named).items()}


def _merged_keys(file: Path) -> dict[str, list[Block]]:
    """An override that names no shape has lost its include, so it is laid over the file that it meant to include."""
    override, later = with_override(file), {}
    if override != file:
        try:
            later = _keys_by_owner(read_blocks(override))
        except ContentError as error:
            warn_unusable(error, f"using {file.name} as it is")
    if any(key.name == "wagonshape" for key in later.get("wagon", ())):
        return later
    return {owner: keys + later.get(owner, []) for owner, keys in _keys_by_owner(read_blocks(file)).items()}


def _keys_by_owner(top: Block) -> dict[str, list[Block]]:
    """Keys left outside by an extra bracket belong to the block before them; a lost one leaves Engine in Wagon."""
    keys: dict[str, list[Block]] = {"wagon": [], "engine": [], "": []}
    owner = ""
    for block in top.children:
        if block.name not in ("wagon", "engine"):
            keys[owner].append(block)
            continue
        owner = block.name
        keys[owner] += block.children
        for _ in range(_DEEPEST_SWALLOWED if owner == "wagon" else 0):
            keys["engine"] += [key for engine in block.all("Engine") for key in engine.children]
            if not block.children:
                break
            block = block.children[-1]
    return keys


class _Scope:
    """The keys of one block, or of several merged."""

    def __init__(self, keys: Iterable[Block], vacuum: bool, own: Block | None = None) -> None:
        self._vacuum = vacuum
        self._named: dict[str, list[Block]] = {".": [own]} if own else {}
        for key in keys:
            self._named.setdefault(key.name, []).append(key)

    def find(self, path: str) -> list[Block]:
        first, *rest = path.lower().split("/")
        found = self._named.get(first, [])
        for name in rest:
            found = [child for block in found for child in block.all(name)]
        return found

    def record(self, kind: type[_Record]) -> _Record:
        values = {}
        for name, hint, key in keyed_fields(kind):
            if not key.paths:
                values[name] = self.record(hint)
            elif blocks := next(filter(None, map(self.find, key.paths)), None):
                values[name] = self._value(blocks, hint, key)
        return kind(**{name: value for name, value in values.items() if value is not None})

    def _value(self, blocks: list[Block], hint: Any, key: Key) -> object:
        if hint in _READERS:
            return _READERS[hint](blocks[-1], key, key.units(self._vacuum))
        kind = get_args(hint)[0]
        if get_origin(hint) is tuple:
            return tuple(_Scope(block.children, self._vacuum, block).record(kind) for block in blocks)
        return _Scope((child for block in blocks for child in block.children), self._vacuum).record(kind)


def _words(block: Block) -> list[str]:
    """The block's values, with a unit or an operator that stands apart joined to its number."""
    words: list[str] = []
    for word in block.values:
        joins = words and (
            word in ("+", "-") or word[:1] in "*/" or words[-1][-1] in "*/+-" or _is_unit(word, words[-1])
        )
        if joins:
            words[-1] += word
        elif word.strip():
            words.append(word)
    return words


def _is_unit(word: str, before: str) -> bool:
    if not (word[:1].isalpha() and before[-1] in "0123456789."):
        return False
    try:
        evaluate(f"1{word}", PLAIN)
    except ValueError:
        return False
    return True


def _quantity(block: Block, word: str, measure: Measure) -> float | None:
    try:
        return evaluate(word, measure)
    except ValueError as error:
        value = leading_number(word, measure)
        instead = "ignoring it" if value is None else "using its leading number"
        block.warn(f"{block.name} has the value '{word[:40]}', but {error}; {instead}")
        return value


def _number(block: Block, key: Key, measures: tuple[Measure, ...]) -> float | None:
    words = _words(block)
    return _quantity(block, words[key.item], measures[0]) if key.item < len(words) else None


def _numbers(block: Block, measures: tuple[Measure, ...]) -> Numbers:
    words = _words(block)
    return tuple(_quantity(block, word, measures[place % len(measures)]) or 0.0 for place, word in enumerate(words))


def _text(block: Block, key: Key, _: object) -> str:
    """A name may hold spaces without quotes, except where numbers follow it or stand before it."""
    return block.text(key.item) if key.item or block.name == "freightanim" else block.phrase()


def _flag(block: Block, *_: object) -> bool:
    return block.boolean() if block.values else block.name != "antislip"


def _lever(block: Block, *_: object) -> Lever:
    notches = [*block.all("Notch"), *block["NumNotches"].all("Notch")]
    minimum, maximum, step, start = (block.number(place, default) for place, default in enumerate((0, 1, 0.1, 0)))
    return Lever(minimum, maximum, step, start, tuple(map(_notch, notches)))


def _notch(block: Block) -> Notch:
    state = _STATE_AFFIXES.sub("", block.text(2).lower())
    return Notch(block.number(), block.number(1) != 0, "" if state == "dummy" else state)


def _curves(block: Block, *_: object) -> tuple[Curve, ...]:
    if "table" in block:
        settings = _numbers(block["throttle"], (PLAIN,))
        columns = len(settings) + 1
        table = _numbers(block["table"], (SPEED_MPH, *[FORCE] * len(settings)))
        table = table[: len(table) - len(table) % columns]
        return tuple(Curve(each, table[::columns], table[place::columns]) for place, each in enumerate(settings, 1))
    curves = []
    for setting, rows in zip(_numbers(block, (PLAIN,)), block.children, strict=False):
        table = _numbers(rows, (SPEED, FORCE))
        curves.append(Curve(setting, table[: len(table) - 1 : 2], table[1::2]))
    return tuple(curves)


def _emitters(block: Block, *_: object) -> tuple[Emitter, ...]:
    rows = ((child.name, _numbers(child, (PLAIN,))) for child in block.children)
    return tuple(Emitter(name, row[:3], row[3:6], row[6]) for name, row in rows if len(row) >= 7)


_READERS: dict[Any, Callable[[Block, Key, tuple[Measure, ...]], object]] = {
    float: _number,
    int: lambda block, *_: block.integer(),
    Argb: lambda block, *_: block.hex(),
    tuple[Emitter, ...]: _emitters,
    Numbers: lambda block, _, measures: _numbers(block, measures),
    str: _text,
    bool: _flag,
    Lever | None: _lever,
    tuple[Curve, ...]: _curves,
}
