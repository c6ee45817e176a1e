"""The latest few things that a seat has been told, and the voice that tells them."""

from collections.abc import Callable, Iterable

import msgspec

_KEPT = 8


class Message(msgspec.Struct, frozen=True):
    number: int
    """Counts up from 1, so that a viewer can tell which it has shown."""
    text: str


class Messages:
    def __init__(self) -> None:
        self.latest: tuple[Message, ...] = ()

    def say(self, text: str) -> None:
        """An empty text says nothing."""
        if text:
            number = self.latest[-1].number + 1 if self.latest else 1
            self.latest = (*self.latest[1 - _KEPT :], Message(number, text))


class Voice:
    """Speaks to whoever is listening at the time."""

    def __init__(self, hearers: Callable[[], Iterable[Messages]]) -> None:
        self._hearers = hearers

    def say(self, text: str) -> None:
        for messages in self._hearers() if text else ():
            messages.say(text)
