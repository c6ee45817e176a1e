"""Keeps the map up to date with the railway, a few times a second, doing a part of that work in each frame."""

import contextlib
import math
import operator
from collections.abc import Iterator

from simulator.queries import NotYet
from simulator.snapshot import Snapshot
from simulator.tower.views import LocateTrains, ReadTower
from viewer3d.flat.seam import Desk
from viewer3d.maps.atlas import Atlas
from viewer3d.maps.layers import Layers
from viewer3d.maps.traffic import Cuts, Traffic

_ASK_EVERY_S, _STALE_S = 0.25, 15.0
"""Of real time, and of clock time."""
_SHARES = 3


class News:
    def __init__(self, desk: Desk, atlas: Atlas, layers: Layers) -> None:
        self._simulator, self._atlas, self._layers, self._cuts = desk.simulator, atlas, layers, Cuts(desk.scenario)
        self.traffic: Traffic | None = None
        self._round: Iterator[bool] = iter(())
        self._age_s = math.inf
        """Of the latest round."""
        self._snapshot: Snapshot

    def catch_up(self, snapshot: Snapshot, real_s: float) -> None:
        """At the start of a frame. If what is known is too old to show, it does a whole round."""
        self._snapshot, self._age_s = snapshot, self._age_s + real_s
        if self._age_s >= 2 * _ASK_EVERY_S:  # Frames are too few, or too busy, to share the work.
            all(self._round)
        if not self._is_recent:
            self._round, self._age_s = self._parts(), 0.0
            all(self._round)

    def go_on(self) -> None:
        """At the end of a frame that has time to spare."""
        if not next(self._round, False) and self._age_s >= _ASK_EVERY_S:
            self._round, self._age_s = self._parts(), 0.0
            next(self._round, False)

    @property
    def _is_recent(self) -> bool:
        return bool(self.traffic and 0 <= self._snapshot.clock_s - self.traffic.clock_s < _STALE_S)

    def _parts(self) -> Iterator[bool]:
        """Pauses after each."""
        answers, atlas = [], self._atlas
        for share in range(_SHARES):
            with contextlib.suppress(NotYet):
                answers.append(self._simulator.query(LocateTrains(share, _SHARES)))
            yield True
        if len(answers) == _SHARES:
            # A far simulator's snapshots are shown a little late, and its answers wait for them.
            latest_s = max(answer.clock_s for answer in answers)
            while self._is_recent and self._age_s < 2 * _ASK_EVERY_S and latest_s > self._snapshot.clock_s:
                yield True
            if not (self.traffic and all(map(operator.is_, answers, self.traffic.answers))):
                self.traffic = Traffic(answers, atlas.rails, atlas.layout.graph, self._snapshot.points, self._cuts)
            yield True
            yield True  # In this frame the cards are written again.
        with contextlib.suppress(NotYet):
            state = self._simulator.query(ReadTower(brief=True))
            yield True
            self._layers.hear(state, self.traffic.trains if self.traffic else (), self._snapshot)
            yield True
