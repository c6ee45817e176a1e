"""Tells the dispatcher and the signals where the car-by-car trains are: the drivers', and loose stock."""

from collections.abc import Iterable

from simulator.commands import NOBODY
from simulator.dispatch.dispatcher import Dispatcher
from simulator.dispatch.network import Network, Step
from simulator.dispatch.obstacles import Obstacle
from simulator.dispatch.passage import occupy
from simulator.keeping import Kept
from simulator.railway import Railway
from simulator.signals.system import Signals
from simulator.trains.train import Train

_INSIDE_M = 0.1
"""Wagons that stand at the very end of a piece are not on the next."""


def train_key(train: int) -> int:
    """The obstacle that a car-by-car train is. These are odd, and finished workings are even."""
    return -3 - 2 * train


def steps_under(network: Network, train: Train) -> list[Step]:
    return [step for _, step in network.along(train.stretch, train.rear_m + _INSIDE_M, train.front_m - _INSIDE_M)]


class Presence:
    sections: Kept[dict[int, list[int]]]
    """Those that each train occupies, by its id."""

    def __init__(self, railway: Railway, dispatcher: Dispatcher, signals: Signals) -> None:
        self.sections = {}
        self._railway, self._dispatcher, self._signals = railway, dispatcher, signals

    def update(self, trains: Iterable[Train]) -> None:
        """`trains` are those that may have moved. Any that have left the track are noticed."""
        railway, sections = self._railway, self.sections
        for train in trains:
            steps = steps_under(self._dispatcher.network, train)
            is_loose = train.crew == NOBODY and train.is_standing
            self._dispatcher.obstruct(train_key(train.id), steps, Obstacle.LOOSE if is_loose else Obstacle.PASSING)
            now = list(dict.fromkeys(step.section for step in steps))
            sections[train.id] = occupy(sections.get(train.id, []), now, self._signals)
        present = {train.id for train in railway.on_track}
        for gone in [number for number in sections if number not in present]:
            self._dispatcher.remove_obstacle(train_key(gone))
            occupy(sections.pop(gone), [], self._signals)
