"""A viewer's side of the conversation, without its socket: frames in, checked and made whole, and batches out.

The link's thread calls `hear` and `speak`. The updater takes from `arrivals` and `news`, and adds to `orders`. Each is
a bounded queue of frozen records, so neither thread ever waits for the other.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from run.remote.asking import Asking
from run.remote.frames import Catalogue, FrameReader
from run.remote.greeting import SILENCE_S, Rubbish
from run.remote.playout import MOST_WAITING, Arrival
from run.remote.wire import MOST_COMMANDS, Batch, Point, Watch, encode, read_answer, read_frame
from simulator.commands import Command, SetControl

_QUICKEST_S, _SLOWEST_S = 0.02, 0.25
"""Between batches."""
_MOST_ORDERS = 256
_IGNORED = "Server: it has sent an answer that makes no sense, so a panel may be out of date"


class Feed:
    def __init__(self, catalogue: Catalogue, asking: Asking) -> None:
        self.arrivals, self.news = deque[Arrival](maxlen=MOST_WAITING), deque[str](maxlen=16)
        self.orders = deque[Command | Batch](maxlen=_MOST_ORDERS)
        """A `Batch` here holds only a wish for the clock."""
        self.taken_s: float | None = None
        """When the updater last came for arrivals. None while the viewer loads."""
        self.eye_m: Point | None = None
        self._catalogue, self._asking = catalogue, asking
        self._answers: dict[int, Any] = {}
        self._sent_s, self._has_commanded = -1.0, False
        self.begin()

    def begin(self) -> None:
        """On a new connection. What was ordered while the line was down is no longer meant."""
        self.orders.clear()
        self._reader, self._seen, self._spoke_s, self._was_ready = FrameReader(self._catalogue), 0, -_SLOWEST_S, False
        self._watched: Mapping[int, Watch] = {}

    def is_stalled(self, now_s: float) -> bool:
        """The window has hung, though the link's thread could go on answering for it.

        Until the player has given a command the computer is in charge anyway, and first frames can be very slow.
        """
        return self._has_commanded and self.taken_s is not None and now_s - self.taken_s > SILENCE_S

    def hear(self, message: bytes, now_s: float) -> None:
        """Raises `Rubbish`."""
        frame = read_frame(message)
        if frame.sent_s <= self._sent_s:
            raise Rubbish("its time runs backwards")
        snapshot, watched = self._reader.snapshot(frame), self._watched
        answers = {number: answer for number, answer in self._answers.items() if number in watched}
        for number, data in frame.answers.items():
            if data and number in watched:
                try:
                    answers[number] = read_answer(type(watched[number].query), data)
                except Rubbish:  # It costs only itself: the one before stands.
                    self.news.append(_IGNORED)
        self._seen, self._sent_s, self._answers = frame.number, frame.sent_s, answers
        self.news.extend(frame.news)
        self.arrivals.append(Arrival(frame.sent_s, now_s, snapshot, frame.clock, answers))

    def speak(self, now_s: float) -> bytes | None:
        """The next batch, if one is due."""
        watches, before, is_ready = self._asking.watches, self._watched, self.taken_s is not None
        has_news = self.orders or watches is not before or is_ready != self._was_ready
        if now_s - self._spoke_s < (_QUICKEST_S if has_news else _SLOWEST_S):
            return None
        changes = {
            number: watches.get(number) for number in (*before, *watches) if before.get(number) != watches.get(number)
        }
        self._watched, self._spoke_s, self._was_ready = watches, now_s, is_ready
        return encode(replace(self._ordered(), seen=self._seen, watches=changes, eye_m=self.eye_m, is_ready=is_ready))

    def farewell(self) -> bytes:
        return encode(replace(self._ordered(), is_leaving=True))

    def _ordered(self) -> Batch:
        """Of a handle that is being dragged, only where it has got to."""
        batch, commands = Batch(0), list[Command]()
        while self.orders and len(commands) < MOST_COMMANDS:
            order, last = self.orders.popleft(), commands[-1] if commands else None
            if isinstance(order, Batch):
                batch = Batch(
                    0, speed=order.speed or batch.speed, pause=batch.pause if order.pause is None else order.pause
                )
            elif isinstance(order, SetControl) and isinstance(last, SetControl) and _is_dragged(last, order):
                commands[-1] = order
            else:
                commands.append(order)
        self._has_commanded |= bool(commands)
        return replace(batch, commands=tuple(commands))


def _is_dragged(before: SetControl, after: SetControl) -> bool:
    """A button that was pressed and let go must do both."""
    return before.control == after.control and before.value % 1 != 0
