"""The thread that works a viewer's line. If the line goes down it dials again, for up to a minute.

If the viewer itself stalls, it hangs up, so that the autopilot has the train, and dials when the viewer moves again.
"""

import contextlib
import threading
import time

from common.errors import FatalError
from run.remote.address import Address
from run.remote.dialing import Line, Lost, sent_rubbish
from run.remote.feed import Feed
from run.remote.greeting import SILENCE_S, Hello, Rubbish
from run.remote.ration import Ration

GIVES_UP_S = 60.0

_LISTENS_S, _REDIAL_S = 0.01, 1.0
_FRAMES_PER_S, _BYTES_PER_S = 200, 4e6
"""Far more than any real server sends, so that a false one cannot take the whole processor."""


class Link:
    def __init__(self, address: Address, hello: Hello, feed: Feed) -> None:
        self._address, self._hello, self._feed = address, hello, feed
        self._line, self._closing = Line(address, hello), threading.Event()
        self._down_since_s: float | None = None
        self.failure: Exception | None = None
        """Once this is set, the thread has ended."""
        self._thread = threading.Thread(target=self._run, name="link", daemon=True)
        self._thread.start()

    @property
    def is_down(self) -> bool:
        return self._down_since_s is not None

    def close(self) -> None:
        """It says goodbye, so that the train is free for others at once."""
        self._closing.set()
        self._thread.join(1.0)

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                with contextlib.suppress(Lost), contextlib.closing(self._line):
                    self._converse()
                self._redial()
        except Rubbish as error:
            self.failure = sent_rubbish(self._address, error)
        except Exception as error:  # The updater raises it again.
            self.failure = error

    def _converse(self) -> None:
        line, feed, heard_s = self._line, self._feed, time.perf_counter()
        frames, size = Ration(_FRAMES_PER_S, 1.0), Ration(_BYTES_PER_S, 2.0)
        while not self._closing.is_set():
            if batch := feed.speak(time.perf_counter()):
                line.send(batch)
            for message in line.receive(_LISTENS_S):
                now_s = time.perf_counter()
                if message:
                    feed.hear(message, now_s)
                    heard_s, self._down_since_s = now_s, None
                frames.spend(1, now_s)
                size.spend(len(message), now_s)
                if wait_s := max(frames.wait_s(now_s), size.wait_s(now_s)):
                    self._closing.wait(wait_s)
            if time.perf_counter() - heard_s > SILENCE_S or feed.is_stalled(time.perf_counter()):
                return
        line.send(feed.farewell())
        with contextlib.suppress(FatalError):  # The server's goodbye. Closing with bytes unread could lose ours.
            for _ in range(50):
                line.receive(_LISTENS_S)

    def _redial(self) -> None:
        """The minute counts only while it is trying: a computer that has slept still gets its train back."""
        self._down_since_s, why = self._down_since_s or time.perf_counter(), ""
        while not self._closing.wait(_REDIAL_S):
            if self._feed.is_stalled(now_s := time.perf_counter()):
                self._down_since_s = now_s
                continue
            if now_s - self._down_since_s > GIVES_UP_S:
                raise FatalError(f"The server at {self._address.place} has been silent for a minute. {why}".strip())
            try:
                self._line = Line(self._address, self._hello)
            except Lost as error:
                why = str(error)
            else:
                self._feed.begin()
                return
