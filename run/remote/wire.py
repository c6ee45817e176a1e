"""The messages of a seated viewer, and how typed values travel: `Batch` up to the server, and `Frame` down from it.

All are MessagePack, read by declared type. A value that is decoded holds no NaN, and its arrays are of the declared
kind, finite, read-only, and as large as their bytes.
"""

import functools
import math
import operator
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import msgspec
import numpy as np
from msgspec import Meta

from common.arrays import frozen
from run.remote.greeting import ClockS, Number, Rubbish, Text, decoded
from run.remote.rights import MAY_ASK, MAY_GIVE
from simulator.activity.views import ReadBriefing, ReadNotices, TakeResult
from simulator.commands import Command
from simulator.queries import Query
from simulator.tower.views import Area

MOST_WATCHES, MOST_COMMANDS = 48, 16
FASTEST_TIME = 1000.0
LARGEST_ANSWER_BYTES = 2**20

_LARGEST_ARGUMENT = 2**31
_LONGEST_ARGUMENT = 260
_LARGEST_FIGURE, _LONGEST_TEXT = 1e15, 2000
_IN_AN_AUTHORS_WORDS = ReadBriefing, ReadNotices, TakeResult

if TYPE_CHECKING:
    AnyCommand = Command
    AnyQuery = Query[Any]
else:
    AnyCommand, AnyQuery = (functools.reduce(operator.or_, table) for table in (MAY_GIVE, MAY_ASK))

_Speed = Annotated[float, Meta(ge=0.01, le=FASTEST_TIME)]
_Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Point = tuple[_Coordinate, _Coordinate, _Coordinate]


class Watch(msgspec.Struct, frozen=True, array_like=True):
    """A query that is answered at once, and then again whenever its answer has changed."""

    query: AnyQuery
    every_s: Annotated[float, Meta(ge=0, le=60)]


class Batch(msgspec.Struct, frozen=True, omit_defaults=True):
    seen: Number
    """The latest frame. The server keeps only a little ahead of it."""
    commands: Annotated[tuple[AnyCommand, ...], Meta(max_length=MOST_COMMANDS)] = ()
    watches: Annotated[dict[Number, Watch | None], Meta(max_length=2 * MOST_WATCHES)] = {}
    """By the viewer's own number for each. None ends one."""
    speed: _Speed | None = None
    pause: bool | None = None
    eye_m: Point | None = None
    """Where its camera is, so that it is sent the trains near there too."""
    is_ready: bool = False
    """It has finished loading."""
    is_leaving: bool = False


class TrainPart(msgspec.Struct, frozen=True, array_like=True):
    """What is left out is as it was in the last frame."""

    id: Number
    looks: tuple[Number, ...] | None = None
    motion: tuple[Point, bytes] | None = None


class Clock(msgspec.Struct, frozen=True, array_like=True):
    speed: _Speed
    is_paused: bool
    is_yours: bool
    """This viewer may change it."""


class Frame(msgspec.Struct, frozen=True, array_like=True):
    number: Number
    sent_s: Annotated[float, Meta(ge=0, le=1e9)]
    """Real time, since the server started."""
    clock_s: ClockS
    clock: Clock
    trains: tuple[TrainPart, ...]
    fields: dict[str, bytes]
    """The rest of the snapshot: each field that has changed."""
    answers: Annotated[dict[Number, bytes], Meta(max_length=MOST_WATCHES)]
    news: Annotated[tuple[Text, ...], Meta(max_length=64)]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(f"{type(value).__name__} cannot be sent")


def _array(kind: Any, value: object) -> object:
    stored, shape, cells = msgspec.convert(value, tuple[str, tuple[Number, ...], bytes], builtin_types=[bytes])
    if stored not in _CELLS or len(shape) > 3 or max(shape, default=0) > max(len(cells), 1000):
        raise ValueError("an array is of no known kind")
    declared = _scalar_of(kind)
    return frozen(np.frombuffer(cells, stored).reshape(shape).astype(declared, casting="same_kind"))


def _scalar_of(kind: Any) -> Any:
    return get_args(get_args(kind)[-1])[0]


_CELLS = frozenset(np.dtype(code).str for code in ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "?"))
encode = msgspec.msgpack.Encoder(enc_hook=_plain).encode


@functools.cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_array)


def decode(kind: Any, data: bytes, largest: float = math.inf, longest: float = math.inf) -> Any:
    """Raises `Rubbish`. Infinity, which stands for "none", passes whatever is `largest`."""
    value = decoded(_decoder(kind), data)
    for leaf in _leaves(value):
        if isinstance(leaf, int | float) and (leaf != leaf or largest < abs(leaf) < math.inf):
            raise Rubbish("a number is not one, or is too large")
        if isinstance(leaf, str) and len(leaf) > longest:
            raise Rubbish("a text is too long")
    return value


def read_answer(query: type, data: bytes) -> Any:
    """Raises `Rubbish`. Its size, texts and figures are bounded, but what its numbers stand for may not exist."""
    if len(data) > LARGEST_ANSWER_BYTES:
        raise Rubbish("an answer is too long")
    longest = len(data) if query in _IN_AN_AUTHORS_WORDS else _LONGEST_TEXT
    answer = decode(answer_type(query), data, _LARGEST_FIGURE, longest)
    if isinstance(answer, Area) and max(Counter(span.way for span in answer.track).values(), default=0) > 4:
        raise Rubbish("an area has the same track over and over")  # Drafting it would take hours.
    return answer


def read_frame(data: bytes) -> Frame:
    frame: Frame = decoded(_decoder(Frame), data)
    return frame


def read_batch(data: bytes) -> Batch:
    """No argument of a command or a query is infinite, or larger than any real one."""
    batch: Batch = decode(Batch, data)
    for leaf in _leaves((batch.commands, batch.watches)):
        if len(leaf) > _LONGEST_ARGUMENT if isinstance(leaf, str | bytes) else abs(leaf or 0) >= _LARGEST_ARGUMENT:
            raise Rubbish("an argument is too large")
    return batch


def answer_type(query: type) -> Any:
    """As in `class ListTrains(Query[tuple[TrainRow, ...]])`."""
    return next(get_args(base)[0] for base in query.__orig_bases__ if get_origin(base) is Query)  # type: ignore[attr-defined]


def _leaves(value: Any) -> list[Any]:
    """An array counts as its largest figure, or as NaN if it is not all finite."""
    leaves, left = [], [value]
    while left:
        each = left.pop()
        if isinstance(each, int | float | str):
            leaves.append(each)
        elif isinstance(each, msgspec.Struct):
            left += msgspec.structs.astuple(each)
        elif isinstance(each, tuple | list | set | frozenset):
            left += each
        elif isinstance(each, dict):
            left += each.items()
        elif isinstance(each, np.ndarray):
            most = max(-float(each.min(initial=0)), float(each.max(initial=0)))
            leaves.append(most if math.isfinite(most) else math.nan)
        else:
            leaves.append(each)
    return leaves
