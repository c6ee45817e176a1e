"""The one mechanism behind saves, replays, rewinding and `state_hash`: classes say what changes, and no more.

    class Journey:
        leg: Kept[int]

A kept attribute is plain data of its declared type, or a *part*, which is restored in place. A part has kept attributes
of its own, or else a `state` record and perhaps `restore(state)`. Attributes are restored in the order in which they
are declared; then the part's `resumed()`, if it has one, works out again whatever follows from them.

Everything is stored by name, so an attribute or a field that an older save lacks keeps its default. Never rename one.
A part that an older save lacks is put back by its `start_afresh()`, if it has one.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, get_args

import msgspec
import numpy as np

from common.wording import legible

_Value = TypeVar("_Value")
_MARK = "kept"

Kept: TypeAlias = Annotated[_Value, _MARK]


class _Packed(msgspec.Struct):
    parts: dict[int, msgspec.Raw]


class Parts(dict[int, _Value]):
    """Parts of one kind, by number, that come and go. Number 0 always exists, and is kept under a name of its own."""

    def __init__(self, make: Callable[[int], _Value]) -> None:
        self._make = make
        self.add(0)

    @property
    def state(self) -> _Packed:
        return _Packed({number: msgspec.Raw(pack_canonical(part)) for number, part in self.items() if number})

    def add(self, number: int) -> _Value:
        self[number] = self._make(number)
        return self[number]

    def restore(self, state: _Packed) -> None:
        self.start_afresh()
        for number in filter(None, state.parts):
            unpack(self.add(number), state.parts[number])

    def start_afresh(self) -> None:
        for number in list(filter(None, self)):
            del self[number]


def python_number(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a {type(value).__name__} is not plain data, so it cannot be kept")


def _encode(value: object) -> bytes:
    try:
        return msgspec.msgpack.encode(value, enc_hook=python_number)
    except UnicodeEncodeError:  # A message has quoted a file whose name is not valid Unicode.
        return msgspec.msgpack.encode(_legible(msgspec.to_builtins(value, enc_hook=python_number)))


def _legible(value: object) -> object:
    if isinstance(value, dict):
        return {key: _legible(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_legible, value))
    return legible(value) if isinstance(value, str) else value


def pack(part: object) -> bytes:
    return _encode(_gather(part, lambda value, _: msgspec.Raw(_encode(value))))


def pack_canonical(part: object) -> bytes:
    """Slower, and the same before and after `unpack`, even where an int stands for a float."""
    return _encode(_gather(part, lambda value, kind: _in_order(msgspec.msgpack.decode(_encode(value), type=kind))))


def unpack(part: Any, data: bytes | msgspec.Raw) -> None:
    if not _declared(part):
        state = msgspec.msgpack.decode(data, type=type(part.state))
        getattr(part, "restore", functools.partial(setattr, part, "state"))(state)
        return
    saved = msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw])
    for name, kind in _declared(part).items():
        if (found := saved.get(name.lstrip("_"))) is None:
            if start_afresh := getattr(getattr(part, name), "start_afresh", None):
                start_afresh()
        elif _is_part(inner := getattr(part, name)):
            unpack(inner, found)
        else:
            setattr(part, name, msgspec.msgpack.decode(found, type=kind))
    if resumed := getattr(part, "resumed", None):
        resumed()


def _gather(part: Any, plain: Callable[[object, Any], object]) -> object:
    if not _declared(part):
        state = part.state
        return plain(state, type(state))
    values = ((name.lstrip("_"), getattr(part, name), kind) for name, kind in _declared(part).items())
    return {name: _gather(value, plain) if _is_part(value) else plain(value, kind) for name, value, kind in values}


def _in_order(value: object) -> object:
    return sorted(value) if isinstance(value, set) else value


def _is_part(value: object) -> bool:
    has_state = hasattr(type(value), "state") or "state" in getattr(value, "__dict__", ())
    return bool(_declared(value)) or (has_state and not isinstance(value, msgspec.Struct))


def _declared(part: object) -> dict[str, Any]:
    kind: Any = type(part)
    return _declared_in(kind)


@functools.cache
def _declared_in(kind: Any) -> dict[str, Any]:
    hints = inspect.get_annotations(kind).items()
    return {name: get_args(hint)[0] for name, hint in hints if _MARK in getattr(hint, "__metadata__", ())}
