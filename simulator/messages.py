"""The latest few things that the player has been told."""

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
