"""The first message each way. A viewer that only looks gets a `Welcome`; one that names a role is seated.

Content is known by bare names, which each side looks up in its own folders.
"""

from enum import StrEnum
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from common.conditions import Season, Weather
from common.wording import printable

VERSION = 2
"""Of all the messages. It goes up whenever any of them changes."""
SILENCE_S = 5.0
"""A line, or a viewer, that does nothing for this long has dropped."""
HOST_ENDED = "The host has ended the session."

Name = Annotated[str, Meta(max_length=260, pattern=r"\A[^/\\\x00-\x1f]*\Z")]
Text = Annotated[str, Meta(max_length=260, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]
Number = Annotated[int, Meta(ge=0, lt=2**31)]
ClockS = Annotated[float, Meta(ge=0, le=1e8)]
_Key = Annotated[bytes, Meta(max_length=32)]
_Message = TypeVar("_Message")


class Rubbish(Exception):
    """The other side has sent what no Footplate would."""


class Role(StrEnum):
    DRIVER = "driver"
    SIGNALLER = "signaller"
    WATCHER = "watcher"


ROLE_OF_VIEW = {"3d": Role.DRIVER, "tower": Role.SIGNALLER, "map": Role.WATCHER}


class Hello(msgspec.Struct, frozen=True):
    version: int
    role: Role | None = None
    working: Number | None = None
    """The train to drive. None for the one last driven, or else any that is free."""
    player: _Key = b""
    """A secret that a player's computer gives each time, by which a seat is kept for it."""
    process: _Key = b""
    """Tells apart viewers on one computer."""


class Names(msgspec.Struct, frozen=True, kw_only=True):
    """The server's start."""

    route: Name
    activity: Name | None
    timetable: Name | None
    path: Name | None
    consist: Name | None
    train: Text | None
    origin: Text | None
    destination: Text | None
    clock_s: ClockS
    season: Season
    weather: Weather
    seed: int
    living_world: bool


class Digests(msgspec.Struct, frozen=True):
    shape: Annotated[dict[Text, int], Meta(max_length=100)]
    """Of what snapshots count by, such as "the track". If these differ, snapshots mean nothing."""
    files: Annotated[dict[Name, int], Meta(max_length=50_000)]


class Offer(msgspec.Struct, frozen=True):
    """A train that could be driven."""

    working: Number
    name: Text
    start_s: ClockS
    is_taken: bool
    is_kept: bool
    """For a driver who has dropped."""


class Welcome(msgspec.Struct, frozen=True):
    title: Text
    clock_s: ClockS
    players: Number
    offers: Annotated[tuple[Offer, ...], Meta(max_length=50_000)]
    names: Names
    digests: Digests


def decoded(decoder: msgspec.msgpack.Decoder[_Message], data: bytes | msgspec.Raw) -> _Message:
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError, OverflowError) as error:
        raise Rubbish(as_text(str(error))) from error


def as_text(text: str) -> str:
    """As a `Text`: a stranger's words must not work a terminal."""
    return printable(text[:200])
