"""A viewer's queries on a remote simulator: each is answered from the latest reply, and watched while it is wanted.

The first asking of a query raises `NotYet`. So those that the 3D viewer cannot do without are watched from the start,
slowly while nobody asks. Those about a place share one watch, and a moving camera gets the answer for where it has
just been.
"""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from run.remote.rights import MAY_ASK
from run.remote.wire import MOST_WATCHES, Watch
from simulator import queries
from simulator.activity import views
from simulator.passengers import queries as passengers
from simulator.queries import NotYet, Query
from simulator.shunting import FindRails, LookRound
from simulator.tower.views import ReadTimeDistance, TakeSignallerResult
from viewer3d.panels.monitor import REACH_M
from viewer3d.roles.railfan import AHEAD

_NOWHERE = (0.0, 0.0, 0.0)
_STANDING: dict[Query[Any], float] = {
    queries.LookAhead(REACH_M): 1.0,
    AHEAD: 1.0,
    queries.AlongTrain(): 3.0,
    queries.ListTrains(): 3.0,
    LookRound(_NOWHERE): 60.0,
    FindRails(_NOWHERE): 60.0,
    views.ReadBriefing(): 3.0,
    views.ReadNotices(): 10.0,
    views.ReadSchedule(): 3.0,
    views.TakeResult(): 10.0,
    passengers.ReadAboard(): 3.0,
    passengers.ReadCrowds(0.0, 0.0, 0.0): 60.0,
    passengers.ReadOutlook(): 60.0,
    passengers.TakeSurvey(): 10.0,
}
"""Each with the seconds between answers while nobody asks."""
_DRIFTING = (LookRound, FindRails, passengers.ReadCrowds)
_USUAL_S = 0.25
_EVERY_S: dict[type, float] = {
    queries.ReadInstruments: 0.1,
    queries.LookAhead: 0.2,
    queries.ListTrains: 0.5,
    passengers.ReadAboard: 1.0,
    passengers.TakeSurvey: 1.0,
    passengers.TraceTrack: 60.0,
    ReadTimeDistance: 1.0,
    TakeSignallerResult: 2.0,
}
_MEANWHILE: dict[type, object] = {queries.ReadInstruments: {}}
_WANTED_S, _AWAITED_S = 3.0, 15.0


@dataclass
class _Asked:
    number: int
    watch: Watch
    asked_s: float
    idle_s: float | None = None
    is_awaited: bool = False
    """Its last asking went unanswered."""


class Asking:
    def __init__(self, *, is_3d: bool) -> None:
        self._numbers, self._now_s = itertools.count(), 0.0
        standing = _STANDING if is_3d else {}
        self._asked = {
            _key(query): _Asked(next(self._numbers), Watch(query, idle_s), -_WANTED_S, idle_s)
            for query, idle_s in standing.items()
        }
        self._standing = frozenset(range(len(standing)))
        self._answers: Mapping[int, Any] = {}
        self.watches: Mapping[int, Watch] = {}
        """Replaced whole when it changes, so that another thread may read it."""
        self._publish()

    def has_enough(self, answers: Mapping[int, Any]) -> bool:
        """For a viewer to start."""
        return self._standing <= answers.keys()

    def update(self, answers: Mapping[int, Any], now_s: float) -> None:
        self._answers, self._now_s = answers, now_s
        for key, each in list(self._asked.items()):
            if now_s - each.asked_s < (_AWAITED_S if each.is_awaited else _WANTED_S):
                continue
            if each.idle_s is None:
                del self._asked[key]
                self._publish()
            elif each.watch.every_s != each.idle_s:
                each.watch = Watch(each.watch.query, each.idle_s)
                self._publish()

    def answer(self, query: Query[Any]) -> Any:
        if type(query) not in MAY_ASK:
            raise TypeError(f"{type(query).__name__} cannot be asked over a network")
        key, watch = _key(query), Watch(query, _EVERY_S.get(type(query), _USUAL_S))
        if not (asked := self._asked.get(key)):
            self._make_room()
            asked = self._asked[key] = _Asked(next(self._numbers), watch, self._now_s)
        asked.watch, asked.asked_s = watch, self._now_s
        if self.watches.get(asked.number) != watch:
            self._publish()
        asked.is_awaited = asked.number not in self._answers
        if not asked.is_awaited:
            return self._answers[asked.number]
        if type(query) in _MEANWHILE:
            return _MEANWHILE[type(query)]
        raise NotYet

    def _make_room(self) -> None:
        if len(self._asked) >= MOST_WATCHES:
            passing = (key for key, each in self._asked.items() if each.idle_s is None)
            del self._asked[min(passing, key=lambda key: self._asked[key].asked_s)]

    def _publish(self) -> None:
        self.watches = {each.number: each.watch for each in self._asked.values()}


def _key(query: Query[Any]) -> Hashable:
    return type(query) if type(query) in _DRIFTING else query
