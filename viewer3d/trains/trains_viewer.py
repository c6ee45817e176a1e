"""All the trains in the snapshot: stands them where they now are, and gives what is to be drawn of them."""

from collections.abc import Iterable

from common.arrays import Records
from simulator.snapshot import Snapshot
from viewer3d.graphics import Graphics
from viewer3d.moment import Moment, Where
from viewer3d.things import Things
from viewer3d.trains.train_viewer import TrainViewer
from viewer3d.wanted import Wanted


class TrainsViewer:
    def __init__(self, graphics: Graphics) -> None:
        self._trains: dict[int, TrainViewer] = {}

    def stand(self, snapshot: Snapshot) -> dict[int, Records]:
        """Returns the cars' poses, by train."""
        known, self._trains = self._trains, {}
        for train in snapshot.trains:
            same = train.id in known and known[train.id].cars is train.cars
            self._trains[train.id] = known[train.id] if same else TrainViewer(train.cars)
            self._trains[train.id].stand(train, snapshot.pending_s)
        return {number: train.poses for number, train in self._trains.items()}

    def wanted(self) -> Iterable[Wanted]:
        return frozenset().union(*(train.wanted for train in self._trains.values()))

    def things(self, moment: Moment) -> Things:
        stance = moment.stance
        hidden = {moment.train.id: stance.car if stance.where in (Where.CAB, Where.COACH) else -1}
        return Things([train.placements(moment.scene, hidden.get(key, -1)) for key, train in self._trains.items()])
