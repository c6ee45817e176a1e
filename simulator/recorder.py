"""`Recorder`: stands in front of a simulator, and keeps the history from which it saves, replays and rewinds.

The history is every command with its tick, and a keyframe of the whole state now and then. A replay applies the
commands again, and takes up each keyframe as it comes to it, so it stays on course even if the physics has changed.
"""

from bisect import bisect_right
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from common.save_files import damaged
from physics.controls import Control
from physics.records import TICK_S
from simulator.commands import MOST_SEATS, Board, Command, Leave, MoveControl, ReleaseControl, fault_in
from simulator.keeping import pack, unpack
from simulator.queries import Answer, ListSeats, Query
from simulator.saves import Entry, History, Keyframe
from simulator.soundness import require_sound

if TYPE_CHECKING:
    from simulator.simulator import Simulator

KEYFRAME_S = 30.0
MOST_KEYFRAMES = 60
_RECENT_KEYFRAMES = 20
"""These are never thinned out, so going back ten minutes is quick."""


_DEFLATER = ThreadPoolExecutor(1, "deflater")


class _Fresh:
    """A keyframe that another thread deflates, since on a large railway that takes longer than a frame."""

    def __init__(self, tick: int, entries: int, state: bytes) -> None:
        self.tick, self.entries = tick, entries
        self.keyframe = _DEFLATER.submit(Keyframe.of, tick, entries, state).result

    def state(self) -> bytes:
        return self.keyframe().state()


class Recorder:
    def __init__(self, simulator: "Simulator", keyframe_s: float = KEYFRAME_S) -> None:
        self.simulator = simulator
        self._keyframe_ticks = keyframe_s / TICK_S
        self._file, self._is_alone = Path(), False
        self._first: Keyframe | _Fresh | None = None
        """Once a file is opened, the scenario's own start, against which the file's keyframes are checked."""
        self._journal: list[Entry] = []
        self._applied = 0
        self._keyframes: list[Keyframe | _Fresh] = [self._keyframe()]
        self._passed = 1
        """In a replay, the entries after `_applied` and the keyframes after these are still to come."""

    @property
    def is_replaying(self) -> bool:
        return self._passed < len(self._keyframes)

    @property
    def replay_left_s(self) -> float:
        return max(self._keyframes[-1].tick - self.simulator.tick, 0) * TICK_S

    def history(self) -> History:
        return self.take_history()()

    def take_history(self) -> Callable[[], History]:
        """Up to this moment. What it returns may wait, but shares nothing that changes, so any thread may call it."""
        journal, taken = tuple(self._journal[: self._applied]), (*self._keyframes[: self._passed], self._keyframe())
        return lambda: History(journal, tuple(each.keyframe() if isinstance(each, _Fresh) else each for each in taken))

    def open(self, history: History, file: Path, *, replay: bool) -> None:
        """At its end, or with `replay` at its start. An impossible keyframe raises `FatalError` when it is met."""
        self._first = self._first or self._keyframes[0]
        self._file, self._journal, self._keyframes = file, list(history.journal), list(history.keyframes)
        self._take_up(0 if replay else len(self._keyframes) - 1)
        self._play(0.0)

    def apply(self, command: Command, seat: int = 0) -> None:
        """In a replay this takes over, unless it is only a key being let go."""
        if fault_in(command) or not 0 <= seat < MOST_SEATS:  # It changes nothing, and would spoil a save.
            self.simulator.apply(command, seat)
            return
        if self.is_replaying:
            if isinstance(command, ReleaseControl):
                return
            self._forget_future()
        self._journal.append(Entry(self.simulator.tick, command, seat))
        self._applied += 1
        self.simulator.apply(command, seat)

    def update(self, elapsed_clock_s: float) -> None:
        if self.is_replaying:
            elapsed_clock_s = self._play(elapsed_clock_s)
            if self.is_replaying:
                return
            self.let_go()
        self.simulator.update(elapsed_clock_s)
        if self.simulator.tick >= self._keyframes[-1].tick + self._keyframe_ticks:
            self._keyframes.append(self._keyframe())
            self._thin_out()
            self._passed = len(self._keyframes)

    def query(self, request: Query[Answer], seat: int = 0) -> Answer:
        return self.simulator.query(request, seat)

    def rewind(self, seconds: float) -> float:
        """Returns how far back it went, which is less near the start. A replay goes on playing from there."""
        from_tick, was_replaying = self.simulator.tick, self.is_replaying
        if not was_replaying:
            self._keyframes.append(self._keyframe())
        to_tick = max(from_tick - round(seconds / TICK_S), self._keyframes[0].tick)
        self._take_up(bisect_right(self._keyframes, to_tick, key=lambda keyframe: keyframe.tick) - 1)
        self._play((to_tick - self.simulator.tick) * TICK_S)
        if not was_replaying:
            self._forget_future()
        return (from_tick - self.simulator.tick) * TICK_S

    def let_go(self) -> None:
        """Of the handles whose keys were down at this point in the history: nobody is holding them now."""
        held: dict[tuple[Control, int], bool] = {}
        for entry in self._journal:
            if isinstance(entry.command, MoveControl | ReleaseControl):
                held[entry.command.control, entry.seat] = isinstance(entry.command, MoveControl)
        for control, seat in filter(held.__getitem__, held):
            self.apply(ReleaseControl(control), seat)
        if self._is_alone:
            self._send_others_away()

    def go_on_alone(self) -> None:
        """For a game with one player: now, and whenever play goes on from the past, any other drivers leave."""
        self._is_alone = True
        if not self.is_replaying:
            self.let_go()

    def _send_others_away(self) -> None:
        seats = [row.seat for row in self.query(ListSeats())]
        for seat in filter(None, seats):
            self.apply(Leave(), seat)
        if 0 not in seats:
            self.apply(Board())

    def _keyframe(self) -> _Fresh:
        return _Fresh(self.simulator.tick, self._applied, pack(self.simulator))

    def _take_up(self, index: int) -> None:
        keyframe = self._keyframes[index]
        try:
            unpack(self.simulator, keyframe.state())
            if self._first:
                require_sound(pack(self.simulator), self._first.state())
        except Exception as error:  # A file may hold anything, and each part objects in its own way.
            raise damaged(self._file, str(error) or type(error).__name__) from error
        if self.simulator.tick != keyframe.tick:
            raise damaged(self._file, "its clock does not match its journal")
        self._applied, self._passed = keyframe.entries, index + 1

    def _play(self, clock_s: float) -> float:
        """Returns the time that is left over if the replay ends."""
        simulator = self.simulator
        while self.is_replaying:
            keyframe = self._keyframes[self._passed]
            entry = self._journal[self._applied] if self._applied < keyframe.entries else None
            due_tick = min(entry.tick, keyframe.tick) if entry else keyframe.tick
            if simulator.tick < due_tick:
                step_s = min(clock_s, (due_tick - simulator.tick) * TICK_S)
                simulator.update(step_s)
                clock_s -= step_s
            if simulator.tick < due_tick:
                break
            if entry:
                simulator.apply(entry.command, entry.seat)
                self._applied += 1
            else:
                self._take_up(self._passed)
        return clock_s

    def _forget_future(self) -> None:
        del self._journal[self._applied :], self._keyframes[self._passed :]
        self.let_go()

    def _thin_out(self) -> None:
        """Drops the old keyframes that leave the smallest gaps."""
        keyframes = self._keyframes
        while len(keyframes) > MOST_KEYFRAMES:
            old = range(1, len(keyframes) - _RECENT_KEYFRAMES)
            del keyframes[min(old, key=lambda index: keyframes[index + 1].tick - keyframes[index - 1].tick)]
