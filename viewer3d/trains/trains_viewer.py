"""All the trains in the snapshot: stands them where they now are, and gives what is to be drawn of them."""

import math
from collections.abc import Iterable, Iterator, Mapping

from common.arrays import Records
from common.conditions import Weather
from simulator.snapshot import Snapshot
from viewer3d.graphics import Graphics
from viewer3d.moment import Moment, Where
from viewer3d.things import Things
from viewer3d.trains.loading import interiors_for
from viewer3d.trains.smoke import Smoke
from viewer3d.trains.surroundings import surroundings_of
from viewer3d.trains.train_viewer import TrainViewer
from viewer3d.wanted import Wanted

_SMOKE_WITHIN_M = 2000.0


class _Poses(Mapping[int, Records]):
    """A train's are worked out only if somebody asks for them."""

    def __init__(self, trains: Mapping[int, TrainViewer]) -> None:
        self._trains = trains

    def __getitem__(self, train: int) -> Records:
        return self._trains[train].poses

    def __iter__(self) -> Iterator[int]:
        return iter(self._trains)

    def __len__(self) -> int:
        return len(self._trains)


class TrainsViewer:
    def __init__(self, graphics: Graphics) -> None:
        self._trains: dict[int, TrainViewer] = {}
        self._view_distance_m = graphics.view_distance_m
        self._smoke, self._clock_s = Smoke(graphics), -math.inf
        self._interiors = frozenset[Wanted]()

    def stand(self, snapshot: Snapshot) -> Mapping[int, Records]:
        """Returns the cars' poses, by train."""
        known, self._trains = self._trains, {}
        for train in snapshot.trains:
            viewer = known.get(train.id) or TrainViewer(train.cars)
            if viewer.cars is not train.cars:
                viewer = TrainViewer(train.cars, viewer.smoked_until_s)
            viewer.stand(train, snapshot.pending_s)
            self._trains[train.id] = viewer
        return _Poses(self._trains)

    def wanted(self) -> Iterable[Wanted]:
        return self._interiors.union(*(train.wanted for train in self._trains.values()))

    def things(self, moment: Moment) -> Things:
        clock_s, around, player = moment.clock_s, surroundings_of(moment), self._trains[moment.train.id]
        if clock_s < self._clock_s - 1:  # The player has gone back in time.
            self._smoke.clear()
        self._clock_s = clock_s
        x_m, _, z_m = moment.view.eye.tolist()
        is_wet = moment.ambience.weather != Weather.CLEAR
        placements, sprites, beams, interior = [], [], [], None
        for train in self._trains.values():
            distance_m, hidden_car = train.least_distance_m(x_m, z_m), -1
            if distance_m > self._view_distance_m:
                continue
            train.fit(moment.scene, clock_s)
            if train is player:
                interior = self._interior(train, moment)
                hidden_car = moment.stance.car if interior is not None or moment.stance.where == Where.CAB else -1
            placements.append(train.placements(hidden_car, wipes=is_wet and train is not player))
            glows, cones = train.lamps(around, hidden_car, is_players=train is player)
            sprites += [glows] if len(glows) else []
            beams += [cones] if len(cones) else []
            if distance_m < _SMOKE_WITHIN_M:
                train.add_smoke(around, self._smoke)
        if (puffs := self._smoke.sprites(around, clock_s)) is not None and len(puffs):
            sprites.append(puffs)
        if interior is None:
            return Things(placements, beams=beams, sprites=sprites)
        return Things(placements, [interior], 1.0, beams, sprites)

    def _interior(self, train: TrainViewer, moment: Moment) -> Records | None:
        if moment.stance.where != Where.COACH:
            return None
        placed = train.interior(moment.stance.car, moment.scene)
        if placed is None:
            self._interiors = interiors_for(train.cars)
        return placed
