"""What the server sends down one connection: a frame at each beat, unless the viewer is behind or has had its bytes.

A frame that is left out is simply never made. The next one tells of everything since the last.
"""

from typing import Protocol

from msgspec.structs import replace

from common.arrays import F64
from run.remote.frames import FrameWriter, Packer
from run.remote.greeting import as_text
from run.remote.ration import Ration
from run.remote.watches import Watches
from run.remote.wire import Clock, Frame, encode
from simulator.activity.views import ReadNotices, TakeResult
from simulator.recorder import Recorder

_MOST_UNSEEN = 30
_TRAIN_BYTES_PER_S = 60_000
_MOST_NEWS = 8


class Outlet(Protocol):
    def send(self, message: bytes) -> None:
        """It never waits."""

    def close(self, reason: str, *, is_final: bool) -> None:
        """Unless it `is_final`, the viewer will try again."""


class Sending:
    def __init__(
        self, outlet: Outlet, recorder: Recorder, seat: int, packer: Packer, now_s: float, watches: Watches
    ) -> None:
        self.outlet, self.watches = outlet, watches
        self.kept_up_s = now_s
        """When it last had seen a new frame, or all of them."""
        self._simulator, self._seat, self._writer = recorder.simulator, seat, FrameWriter(packer)
        self._number = self._seen = 0
        self._bytes, self._news = Ration(_TRAIN_BYTES_PER_S, 0.5, 1.0), list[str]()
        self._old_messages = recorder.simulator.snapshot(seat).messages
        self._events: object = None
        self.eye_m: F64 | None = None

    def has_seen(self, number: int, now_s: float) -> None:
        if self._seen < number <= self._number or number == self._number:
            self._seen, self.kept_up_s = number, now_s

    def tell(self, text: str) -> None:
        self._news = [*self._news[1 - _MOST_NEWS :], as_text(text)]

    def send(self, clock: Clock, sent_s: float, now_s: float) -> None:
        if self._number - self._seen >= _MOST_UNSEEN or self._bytes.wait_s(now_s):
            return
        snapshot = self._simulator.snapshot(self._seat, self.eye_m)
        if self._old_messages:  # They were meant for whoever had the seat before.
            snapshot = replace(snapshot, messages=tuple(m for m in snapshot.messages if m not in self._old_messages))
        before, self._events = self._events, (snapshot.activity.notice, snapshot.activity.outcome)
        answers = self.watches.answers(now_s, (ReadNotices, TakeResult) * (before != self._events))
        trains, news, self._news = self._writer.trains(snapshot), tuple(self._news), []
        self._bytes.spend(sum(len(part.motion[1]) for part in trains if part.motion), now_s)
        self._number += 1
        clock_s, fields = snapshot.clock_s + snapshot.pending_s, self._writer.fields(snapshot)
        self.outlet.send(encode(Frame(self._number, sent_s, clock_s, clock, trains, fields, answers, news)))
