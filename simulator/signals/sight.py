"""What one head can see while its script runs: other heads, requests, the points and the track ahead.

Every answer notes the head as a reader of what it came from, so that `Signals` can run it again when that changes.
Looks along the track follow the points as they lie, and end at trailing points that are set against them.
"""

import math
from collections.abc import Callable, Iterator

from common.arrays import U8
from msts.signal_config import NORMAL
from simulator.signals.plan import Plan
from simulator.signals.state import Block, Request, SignalsState
from simulator.track.graph import LONGEST_WALK, NONE, Graph

Approach = Callable[[int, int], tuple[float, float] | None]
"""Given a train and a signal ahead of it, its distance from the signal and its speed."""

_LINK = 2**40
"""A key of `SignalsState.sighted`. Function f ahead is `2 * f`, and behind `2 * f + 1`."""


class Sight:
    __slots__ = (
        *("_blocks", "_graph", "_junction", "_onward", "_points", "_trailing_exit"),
        *("approach", "clock_s", "head", "plan", "signal", "signals", "state", "values"),
    )

    def __init__(self, plan: Plan, graph: Graph, points: U8, state: SignalsState, approach: Approach | None) -> None:
        self.plan, self.signals, self.state, self.approach = plan, plan.signals, state, approach
        self.head = self.signal = NONE
        self.clock_s = 0.0
        self.values: list[int] = []
        """The variables of the running script."""
        self._graph, self._points = graph, points
        self._onward: list[list[int]] = graph.onward.tolist()
        self._junction: list[int] = graph.junction.tolist()
        self._trailing_exit: list[int] = graph.trailing_exit.tolist()
        self._blocks: dict[int, list[int] | None] = {}

    def is_signal(self, signal: int) -> bool:
        return 0 <= signal < len(self.signals)

    def request(self, signal: int) -> Request | None:
        """Also watches what the signal stores."""
        readers = self.state.signal_readers[signal]
        if self.head not in readers:
            readers.append(self.head)
        return self.state.requests.get(signal)

    def aspects(self, signal: int, function: int) -> list[int]:
        """Of each head of that function."""
        state, reader, aspects = self.state, self.head, []
        for head in self.signals[signal].heads.get(function, ()):
            readers = state.head_readers[head]
            if reader not in readers:
                readers.append(reader)
            aspects.append(state.aspects[head])
        return aspects

    def wake_at(self, clock_s: float) -> None:
        self.state.alarms_s[self.head] = min(clock_s, self.state.alarms_s.get(self.head, math.inf))

    def next_signal(self, function: int) -> int:
        sighted = self.state.sighted[self.head]
        found = sighted.get(2 * function)
        if found is None:
            found = sighted[2 * function] = next(self.signals_ahead(function), NONE)
        return found

    def opposing_signal(self, function: int) -> int:
        """The nearest behind that faces the other way."""
        sighted, own = self.state.sighted[self.head], self.signals[self.signal]
        found = sighted.get(2 * function + 1)
        if found is None:
            behind = self._signals_from(own.way ^ 1, float(self._graph.length_m[own.way]) - own.offset_m)
            found = sighted[2 * function + 1] = next(self._with(function, behind), NONE)
        return found

    def signals_ahead(self, function: int | None = None) -> Iterator[int]:
        own = self.signals[self.signal]
        request = self.state.requests.get(self.signal)
        ahead = iter(()) if request and request.ends_short else self._signals_from(own.way, own.offset_m)
        return ahead if function is None else self._with(function, ahead)

    def is_route_set(self, head: int, signal: int) -> bool:
        """Whether the points lead from a head on to the leg that it is linked to, if any."""
        junction, node = self.plan.heads[head].link
        if junction == NONE:
            return True
        passed = False
        for way in self._ways_from(self.signals[signal].way):
            if way >> 1 == node or passed:
                return way >> 1 == node
            passed = self._junction[way] == junction
        return False

    def is_own_route_set(self) -> int:
        sighted = self.state.sighted[self.head]
        if _LINK not in sighted:
            sighted[_LINK] = int(self.is_route_set(self.head, self.signal))
        return sighted[_LINK]

    def facing_exit(self) -> int:
        """How the first facing points ahead lie; 0 if there are none."""
        for way in self._ways_from(self.signals[self.signal].way):
            if self._junction[way] != NONE and self._trailing_exit[way] == NONE:
                return self._exit_of(self._junction[way])
        return 0

    def block(self) -> int:
        """As the dispatcher said, if a train has asked. Otherwise a stop signal sees only along plain line."""
        signal = self.signal
        if NORMAL not in self.signals[signal].heads:
            sections = self._sections_ahead(over_points=True)
        elif request := self.request(signal):
            return request.block
        elif signal in self._blocks:
            sections = self._blocks[signal]
        else:
            sections = self._blocks[signal] = self._sections_ahead(over_points=False)
        if sections is None:
            return Block.OBSTRUCTED.value
        for section in sections:
            self._note(self.state.section_readers, section)
            if section in self.state.occupants:
                return Block.OCCUPIED.value
        return Block.CLEAR.value

    def _sections_ahead(self, *, over_points: bool) -> list[int] | None:
        """Up to the next stop signal or the end of the track; None if points are in the way."""
        own, sections = self.signals[self.signal], []
        way, from_m = own.way, own.offset_m
        for way in self._ways_from(own.way):
            to_m = next((stop.offset_m for stop in self.plan.stops_on.get(way, ()) if stop.offset_m > from_m), math.inf)
            sections += self.plan.sections_between(way, from_m, to_m)
            if to_m != math.inf:
                return sections
            if self._junction[way] != NONE and not over_points:
                return None
            from_m = -math.inf
        return sections if self._trailing_exit[way] == NONE else None

    def _with(self, function: int, signals: Iterator[int]) -> Iterator[int]:
        return (signal for signal in signals if function in self.signals[signal].heads)

    def _signals_from(self, first: int, from_m: float) -> Iterator[int]:
        signals, signals_on = self.signals, self.plan.signals_on
        for way in self._ways_from(first):
            for signal in signals_on.get(way, ()):
                if signals[signal].offset_m > from_m:
                    yield signal
            from_m = -math.inf

    def _ways_from(self, first: int) -> Iterator[int]:
        """`first` and those that follow. Round a circle, it ends with `first` again."""
        way = first
        for step in range(LONGEST_WALK):
            yield way
            if step and way == first:
                return
            junction = self._junction[way]
            exit_ = 0 if junction == NONE else self._exit_of(junction)
            if self._trailing_exit[way] not in (NONE, exit_) or (way := self._onward[way][exit_]) == NONE:
                return

    def _exit_of(self, junction: int) -> int:
        self._note(self.state.junction_readers, junction)
        return self._points.item(junction)

    def _note(self, readers_by_key: dict[int, list[int]], key: int) -> None:
        readers = readers_by_key.get(key)
        if readers is None:
            readers_by_key[key] = [self.head]
        elif self.head not in readers:
            readers.append(self.head)
