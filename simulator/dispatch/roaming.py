"""Signals for a train that follows no path: the player's when exploring, in manual mode, or off its route.

Track is held for it as the points lie, as far as it is free. Nothing here guards against deadlock.
"""

from collections.abc import Iterator

import msgspec

from simulator.dispatch.dispatcher import Dispatcher
from simulator.dispatch.network import Step
from simulator.dispatch.obstacles import Obstacle
from simulator.dispatch.passage import Passage
from simulator.dispatch.presence import train_key
from simulator.dispatch.signaller import SIGNALLER
from simulator.signals.system import Block, Signals
from simulator.trains.train import Train

_BEYOND_ANY_TRAIN = 10**9
_CLEARS_M = 3000.0
_LOOKS_M = 6000.0
_BRAKING_MPS2, _LEAST_M = 0.3, 20.0


def roaming_key(crew: int) -> int:
    """The obstacle that a crew's track is, and the train that its signals are cleared for."""
    return train_key(_BEYOND_ANY_TRAIN + crew) if crew else -1


class Roaming(msgspec.Struct):
    """Distances are on `stretch.facing(heading)`."""

    heading: int = 0
    passage: Passage = msgspec.field(default_factory=Passage)
    asked: int | None = None
    """A signal that the driver has asked to pass."""
    blocker: int | None = None
    """Who holds the track beyond the first signal that could not be cleared."""

    def run(
        self,
        train: Train,
        heading: int,
        dispatcher: Dispatcher,
        signals: Signals,
        itself: tuple[int, ...],
        *,
        clears: bool,
    ) -> int | None:
        """Without `clears`, only a signal that was asked for is. Returns a signal that has been passed at danger.

        `itself` starts with its `roaming_key`.
        """
        key = itself[0]
        passed = self.passage.run_to(*train.span(self.heading), signals) if self.heading else None
        if heading != self.heading:
            self.passage.cancel(signals)
            self.heading = heading
        front_m = train.span(heading)[1]
        needs_m = front_m + train.speed_mps**2 / (2 * _BRAKING_MPS2) + _LEAST_M
        against_m = train.points_against_m(heading)
        held: list[Step] = []
        ahead, cleared, self.blocker, is_open = [], [], None, True
        for block in _blocks(train, heading, dispatcher, front_m):
            start_m, entered = block[0][0], block[0][1].signals if block[0][0] >= front_m else ()
            entered = tuple(signal for signal in entered if _is_free(signal, signals, key))
            ahead += [(start_m, signal) for signal in entered]
            is_set = clears and start_m < front_m + _CLEARS_M and block[-1][0] < against_m
            if not is_open:
                continue
            steps = [step for at_m, step in block if clears or entered or at_m < needs_m]
            free = dispatcher.free_part(steps, itself)
            is_barred = len(free) < len(steps)
            is_withheld = is_barred and dispatcher.withholds(steps)
            if is_barred:
                self.blocker = SIGNALLER if is_withheld else dispatcher.holder_of(steps[len(free)].mask, itself)
            if entered and (is_withheld or (self.asked not in entered and (is_barred or not is_set))):
                is_open = False
                continue
            is_open = len(free) == len(block)
            held += free
            is_occupied = not is_open or any(step.mask & dispatcher.obstacles.loose for step in free)
            for signal in entered:
                signals.clear(signal, key, Block.OCCUPIED if is_occupied else Block.CLEAR)
                cleared.append(signal)
        for _, signal in self.passage.ahead:
            if signal not in cleared and _is_free(signal, signals, key):
                signals.withdraw(signal)
        self.passage.ahead, self.asked = ahead, self.asked if self.asked in cleared else None
        dispatcher.obstruct(key, held, Obstacle.PASSING)
        return passed

    def end(self, dispatcher: Dispatcher, signals: Signals, key: int) -> None:
        self.passage.ahead = [entry for entry in self.passage.ahead if _is_free(entry[1], signals, key)]
        self.passage.cancel(signals)
        self.heading, self.asked, self.blocker = 0, None, None
        dispatcher.remove_obstacle(key)


def _is_free(signal: int, signals: Signals, key: int) -> bool:
    request = signals.state.requests.get(signal)
    return not request or request.train == key


def _blocks(train: Train, heading: int, dispatcher: Dispatcher, front_m: float) -> Iterator[list[tuple[float, Step]]]:
    """The pieces ahead and where they start, parted at each stop signal."""
    block: list[tuple[float, Step]] = []
    for at_m, step in dispatcher.network.along(train.stretch.facing(heading), front_m, front_m + _LOOKS_M):
        if step.signals and block:
            yield block
            block = []
        block.append((at_m, step))
    if block:
        yield block
