"""The lines that are said to the player, each for as long as it takes to read."""

from simulator.snapshot import Snapshot
from viewer3d.panels.readouts import in_units

MOST_MESSAGES = 3
_SHOWN_S, _PER_LETTER_S = 1.5, 0.06


class Notes:
    def __init__(self) -> None:
        self._until_s: dict[str, float] = {}
        self._now_s, self._heard = 0.0, 0
        self.is_behind = False

    def say(self, text: str, least_s: float = 0.0) -> None:
        """It replaces what was last said under the same heading, as in "Throttle: Notch 2"."""
        heading = text.partition(":")[0]
        fresh = ((said, end_s) for said, end_s in self._until_s.items() if end_s > self._now_s)
        self._until_s = {said: end_s for said, end_s in fresh if said.partition(":")[0] != heading}
        self._until_s[text] = self._now_s + max(_SHOWN_S + _PER_LETTER_S * len(text), least_s)

    def went_back(self) -> None:
        """What the next snapshot has to tell is old news."""
        self._until_s, self.is_behind = {}, True

    def pass_time(self, real_s: float) -> None:
        self._now_s += real_s

    def listen(self, snapshot: Snapshot, metric: bool) -> None:
        for message in snapshot.messages:
            if message.number > self._heard and not self.is_behind:
                self.say(in_units(message.text, metric))
            self._heard = max(self._heard, message.number)
        self.is_behind = False

    def latest(self, count: int = MOST_MESSAGES) -> tuple[str, ...]:
        return tuple(text for text, end_s in self._until_s.items() if end_s > self._now_s)[-count:]
