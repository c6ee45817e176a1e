"""A simulator on another computer, behind the same doors as one on this. None of them ever waits for the network.

It also stands in for the saves, which are the server's, and its `pace` is the server's clock.
"""

import math
import time
from collections.abc import Callable
from typing import Protocol, cast

from common.arrays import F64
from run.remote.asking import Asking
from run.remote.feed import Feed
from run.remote.greeting import HOST_ENDED
from run.remote.playout import Arrival, Playout
from run.remote.rights import MAY_GIVE, REFUSALS
from run.remote.wire import Batch, Clock
from simulator.commands import Command
from simulator.queries import Answer, Query
from simulator.snapshot import Snapshot
from viewer3d.pace import Pace

_NOT_YOURS = "The clock is kept by the player who joined first"
_OUT_OF_REACH = "Server: out of reach. Trying again, while the computer stands in for you"
_OVER = "Server: the host has ended the session. Close this window to leave"
_REMINDS_S = 1.0


class Tie(Protocol):
    """What carries the feed."""

    failure: Exception | None

    @property
    def is_down(self) -> bool: ...

    def close(self) -> None: ...


class SharedPace(Pace):
    """It shows what the server has, so a change appears when the server has made it."""

    is_shared = True

    def __init__(self, feed: Feed, clock: Clock) -> None:
        self._feed = feed
        self.follow(clock)

    def follow(self, clock: Clock) -> None:
        self.speed, self.is_paused, self._is_ours = clock.speed, clock.is_paused, clock.is_yours

    def pause(self, on: bool) -> None:
        if on == self.is_paused:
            return
        if self._is_ours:
            self._feed.orders.append(Batch(0, pause=on))
        else:
            self._feed.news.append(_NOT_YOURS)

    def set_speed(self, speed: float) -> str:
        if not self._is_ours:
            return _NOT_YOURS
        wish = Pace()
        told = wish.set_speed(speed)
        self._feed.orders.append(Batch(0, speed=wish.speed))
        return told


class RemoteSimulator:
    is_replaying = False
    stays_after_the_end = False
    """When the host ends the session, the last moment stays on show until the player quits."""

    def __init__(
        self, feed: Feed, asking: Asking, tie: Tie, first: Arrival, real_time: Callable[[], float] = time.perf_counter
    ) -> None:
        self._feed, self._asking, self._tie, self._real_time = feed, asking, tie, real_time
        self.playout, self.pace = Playout(first), SharedPace(feed, first.clock)
        self._snapshot, self._reminded_s = first.snapshot, -math.inf
        self._began_s = real_time()
        asking.update(first.answers, 0.0)

    def apply(self, command: Command) -> None:
        if type(command) in MAY_GIVE:
            self._feed.orders.append(command)
        else:
            self._feed.news.append(REFUSALS[None])

    def update(self, _elapsed_clock_s: float) -> None:
        """The server's clock goes by real time, whatever has elapsed here. Raises `FatalError` if it is gone."""
        if (failure := self._tie.failure) and not (self.stays_after_the_end and str(failure) == HOST_ENDED):
            raise failure
        arrivals, now_s = self._feed.arrivals, self._real_time()
        self._feed.taken_s = now_s
        while arrivals:
            self.playout.add(arrivals.popleft())
        self._snapshot = self.playout.at(now_s)
        self._asking.update(self.playout.shown.answers, now_s - self._began_s)
        self.pace.follow(self.playout.shown.clock)
        self._tell_of_the_line(now_s)

    def snapshot(self, seat: int = 0, eye_m: F64 | None = None) -> Snapshot:
        """The server knows the seat."""
        if eye_m is not None:
            self._feed.eye_m = eye_m.item(0), eye_m.item(1), eye_m.item(2)
        return self._snapshot

    def query(self, request: Query[Answer]) -> Answer:
        """May raise `NotYet`."""
        return cast(Answer, self._asking.answer(request))

    def save(self) -> None:
        self._feed.news.append("The server keeps the saves of a shared run")

    def rewind(self, _seconds: float) -> None:
        self._feed.news.append("A shared run cannot go back")

    def news(self) -> list[str]:
        return [self._feed.news.popleft() for _ in range(len(self._feed.news))]

    def close(self) -> None:
        self._tie.close()

    def _tell_of_the_line(self, now_s: float) -> None:
        trouble = _OVER if self._tie.failure else _OUT_OF_REACH if self._tie.is_down else ""
        if trouble and now_s - self._reminded_s > _REMINDS_S:
            self._reminded_s = now_s
            self._feed.news.append(trouble)
        elif not trouble and self._reminded_s > -math.inf:
            self._reminded_s = -math.inf
            self._feed.news.append("Server: connected again")
