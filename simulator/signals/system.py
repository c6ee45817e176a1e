"""A route's signals at work: told what happens on the track, they answer with aspects.

    signals.clear(signal, train)        and withdraw, occupy, vacate, points_moved: these only mark heads as due
    changed = signals.settle(clock_s)   runs the heads that are due, and those that read them, until all are still

Signals never grant track. An aspect can hold a train back or slow it, but only a reservation lets it go.
"""

import math
from collections.abc import Iterable
from itertools import compress
from pathlib import PurePath

import msgspec
import numpy as np

from common.arrays import U8, frozen
from common.units import KMH
from common.warnings_log import collecting, warn
from msts.signal_config import NORMAL, SPEED, Aspect
from simulator.signals.compiler import ASPECT, DRAW_STATE, Program, Trace, compile_script
from simulator.signals.plan import Plan
from simulator.signals.reports import HeadReport, SignalReport, describe
from simulator.signals.sight import Approach, Sight
from simulator.signals.state import Block as Block
from simulator.signals.state import Request, SignalsSnapshot
from simulator.signals.state import SignalsState as SignalsState
from simulator.track.graph import NONE, Graph

CALLED_PAST_MPS = 20 * KMH
MOST_RUNS = 40
"""Of one head in one `settle`. Scripts that keep changing one another are left as they are after this many."""

_ASPECTS = tuple(Aspect)


class Signals:
    def __init__(
        self, plan: Plan, graph: Graph, points: U8, failed_items: Iterable[int] = (), approach: Approach | None = None
    ) -> None:
        """`points` is the live array, which is only read. Every head starts at its most restrictive aspect."""
        self.plan = plan
        self._signal_of = [plan.signal_of_item[head.item] for head in plan.heads]
        kinds = {(head.type, head.features): number for number, head in enumerate(plan.heads)}
        programs = {kind: self._compile(head) for kind, head in kinds.items()}
        self._programs = [programs[head.type, head.features] for head in plan.heads]
        types = [plan.type_of(head) for head in range(len(plan.heads))]
        self._governs = [signal_type.function in (NORMAL, SPEED) for signal_type in types]
        self._junction_signals = {
            number
            for number, signal in enumerate(plan.signals)
            if len({plan.heads[head].link for head in signal.heads.get(NORMAL, ())} - {(NONE, NONE)}) > 1
        }
        self._speed_signals_on = {
            way: found
            for way, signals in plan.signals_on.items()
            if (found := [signal for signal in signals if SPEED in plan.signals[signal].heads])
        }
        failed = sorted({plan.signal_of_item[item] for item in failed_items if item in plan.signal_of_item})
        aspects = [min(signal_type.aspects, default=0) for signal_type in types]
        state = SignalsState(
            aspects=aspects,
            draw_states=[signal_type.draw_state_of(aspect) for signal_type, aspect in zip(types, aspects, strict=True)],
            failed=failed,
            sighted=[{} for _ in types],
            head_readers=[[] for _ in types],
            signal_readers=[[] for _ in plan.signals],
            due=[head for head in reversed(range(len(types))) if self._signal_of[head] not in failed],
        )
        self._sight = Sight(plan, graph, points, state, approach)
        self.restore(state)

    def restore(self, state: SignalsState) -> None:
        self.state = self._sight.state = state
        self._is_due = set(state.due)
        self.wake_s = min(state.alarms_s.values(), default=math.inf)
        """When `settle` must be called even if nothing has happened."""
        self._snapshot: SignalsSnapshot | None = None

    def clear(self, signal: int, train: int, block: Block = Block.CLEAR, *, ends_short: bool = False) -> None:
        """A train has asked for the route beyond a signal. Unless it is `OBSTRUCTED`, its points are set."""
        request = self.state.requests.get(signal)
        if ends_short != bool(request and request.ends_short):
            self._look_again(signal)
        if not request or request.train != train:
            self.state.requests[signal] = Request(train, int(block), ends_short)
        elif request.block != block or request.ends_short != ends_short:
            request.block, request.ends_short = int(block), ends_short
        else:
            return
        self._rouse(self.state.signal_readers[signal])

    def withdraw(self, signal: int) -> None:
        if request := self.state.requests.pop(signal, None):
            self._rouse(self.state.signal_readers[signal])
            if request.ends_short:
                self._look_again(signal)
            if request.called_past:
                self.state.changed.append(signal)

    def occupy(self, section: int) -> None:
        count = self.state.occupants[section] = self.state.occupants.get(section, 0) + 1
        if count == 1 and section in self.state.section_readers:
            self._rouse(self.state.section_readers.pop(section))

    def vacate(self, section: int) -> None:
        count = self.state.occupants.pop(section, 0) - 1
        if count > 0:
            self.state.occupants[section] = count
        elif section in self.state.section_readers:
            self._rouse(self.state.section_readers.pop(section))

    def points_moved(self, junction: int) -> None:
        readers = self.state.junction_readers.pop(junction, [])
        for head in readers:
            self.state.sighted[head].clear()
        self._rouse(readers)

    def call_past(self, signal: int) -> None:
        """An order to pass at low speed a signal that is at danger although its route is reserved."""
        request = self.state.requests.get(signal)
        if not request or request.called_past or not self.at_danger(signal):
            return
        if request.block == Block.CLEAR and not self.is_failed(signal):
            report = self.explain(signal)
            head = report.heads[0]
            warn(head.file, f"{report.text} Trains are called past it at low speed", head.line)
        request.called_past = True
        self.state.changed.append(signal)

    def settle(self, clock_s: float) -> list[int]:
        """The signals whose aspect or speed may have changed since the last call."""
        state = self.state
        if clock_s >= self.wake_s:
            woken = sorted(head for head, alarm_s in state.alarms_s.items() if alarm_s <= clock_s)
            for head in woken:
                del state.alarms_s[head]
            self._rouse(woken)
        if state.due:
            self._sight.clock_s = clock_s
            self._run_due()
        self.wake_s = min(state.alarms_s.values()) if state.alarms_s else math.inf
        if not state.changed:
            return []
        changed, state.changed = list(dict.fromkeys(state.changed)), []
        for signal in self._junction_signals.intersection(changed):
            self._check_arms(signal)
        return changed

    def aspect(self, signal: int) -> Aspect:
        """That of its least restrictive stop head, or if it has none, of any head."""
        return _ASPECTS[min(max(self.state.aspects[self._leading_head(signal)], 0), Aspect.CLEAR_2)]

    def is_failed(self, signal: int) -> bool:
        return signal in self.state.failed

    def at_danger(self, signal: int) -> bool:
        request = self.state.requests.get(signal)
        return self._shows_stop(signal) and not (request and request.called_past)

    def cleared(self) -> list[int]:
        """The stop signals that are not at danger, in order."""
        lit = {*compress(self._signal_of, self.state.aspects), *self.state.requests}
        return [signal for signal in sorted(lit) if self.plan.signals[signal].stops and not self.at_danger(signal)]

    def speed_mps(self, signal: int) -> float:
        """The limit from this signal to the next stop signal; infinite if there is none."""
        request = self.state.requests.get(signal)
        if request and request.called_past and self._shows_stop(signal):
            return CALLED_PAST_MPS
        return self._speed_of(self._leading_head(signal))

    def speed_posts_on(self, way: int) -> list[tuple[float, float]]:
        """The offset and limit of each scripted speed post that now shows one."""
        signals = (self.plan.signals[signal] for signal in self._speed_signals_on.get(way, ()))
        posts = ((signal.offset_m, min(map(self._speed_of, signal.heads[SPEED]))) for signal in signals)
        return [post for post in posts if post[1] != math.inf]

    def clear_ahead(self, signal: int) -> int:
        """How many stop signals, counting this one, the route's author wants cleared for a train that nears it."""
        types = [self.plan.type_of(head) for head in self.plan.signals[signal].heads.get(NORMAL, ())]
        counts = (math.ceil(each.clear_ahead / (len(types) if each.counts_heads else 1)) for each in types)
        return max(self.state.clear_ahead.get(signal, max(counts, default=1)), 1)

    def snapshot(self) -> SignalsSnapshot:
        """The same object until a head changes."""
        if not self._snapshot:
            self._snapshot = SignalsSnapshot(frozen(np.array(self.state.draw_states, np.int32)))
        return self._snapshot

    def explain(self, signal: int) -> SignalReport:
        """Runs the signal's scripts once more on a copy of the state, noting what they read."""
        heads = tuple(self._trace(head) for head in self.plan.signals[signal].all_heads())
        leading = heads[self.plan.signals[signal].all_heads().index(self._leading_head(signal))]
        request, is_failed = self.state.requests.get(signal), self.is_failed(signal)
        text = describe(self.plan.signals[signal], leading, request, self.speed_mps(signal), is_failed=is_failed)
        return SignalReport(text, (leading, *(head for head in heads if head is not leading)))

    def _compile(self, head: int, trace: Trace | None = None) -> Program:
        plan, fitting = self.plan, self.plan.heads[head]
        return compile_script(plan.scripts[fitting.type], plan.type_of(head), fitting.features, plan.config, trace)

    def _look_again(self, signal: int) -> None:
        heads = [] if self.is_failed(signal) else self.plan.signals[signal].all_heads()
        for head in heads:
            self.state.sighted[head].clear()
        self._rouse(heads)

    def _rouse(self, readers: list[int]) -> None:
        """Empties `readers`: each says again what it reads when it runs."""
        is_due, due = self._is_due, self.state.due
        for head in reversed(readers):
            if head not in is_due:
                is_due.add(head)
                due.append(head)
        readers.clear()

    def _run_due(self) -> None:
        """The latest first, so a route that was cleared from the near end is worked out from the far end."""
        state, runs = self.state, dict[int, int]()
        aspects, draw_states, due = state.aspects, state.draw_states, state.due
        while due:
            head = due.pop()
            self._is_due.remove(head)
            program = self._programs[head]
            count = runs[head] = runs.get(head, 0) + 1
            if count > MOST_RUNS:
                self._give_up(head)
                continue
            values = self._run_acting(head, program) if program.acts else self._run(head, program)
            aspect, draw_state = values[ASPECT], values[DRAW_STATE]
            if aspect == aspects[head] and draw_state == draw_states[head]:
                continue
            if aspect != aspects[head]:
                self._rouse(state.head_readers[head])
                if self._governs[head]:
                    state.changed.append(self._signal_of[head])
            aspects[head], draw_states[head], self._snapshot = int(aspect), int(draw_state), None
            if program.remembers:
                self._rouse([head])

    def _run(self, head: int, program: Program) -> list[int]:
        sight = self._sight
        sight.head, sight.signal = head, self._signal_of[head]
        values = sight.values = program.values.copy()
        values[ASPECT], values[DRAW_STATE] = sight.state.aspects[head], sight.state.draw_states[head]
        program.run(sight)
        return values

    def _run_acting(self, head: int, program: Program) -> list[int]:
        state, signal = self.state, self._signal_of[head]
        stored, triggered_s = dict(state.stored.get(signal, {})), state.triggered_s.get(signal)
        values = self._run(head, program)
        if stored != state.stored.get(signal, {}) or triggered_s != state.triggered_s.get(signal):
            self._rouse(state.signal_readers[signal])
        return values

    def _give_up(self, head: int) -> None:
        """It has been taken off the lists of readers, so it goes back on its own signal's."""
        self._sight.head = head
        self._sight.request(self._signal_of[head])
        script = self.plan.scripts[self.plan.heads[head].type]
        warn(script.file, f"script {script.name} keeps changing its signal; leaving it as it is", script.line)

    def _trace(self, head: int) -> HeadReport:
        state, trace = self.state, Trace({}, [])
        with collecting():
            program = self._compile(head, trace)
        self._sight.state = msgspec.msgpack.decode(msgspec.msgpack.encode(state), type=SignalsState)
        try:
            self._run(head, program)
        finally:
            self._sight.state = state
        signal_type, script = self.plan.type_of(head), self.plan.scripts[self.plan.heads[head].type]
        shown = signal_type.draw_states.get(state.draw_states[head])
        is_own = script.line != signal_type.line or script.file != self.plan.config.file
        line = trace.aspect_lines[-1] if trace.aspect_lines and is_own else script.line
        item, aspect = self.plan.heads[head].item, state.aspects[head]
        file = PurePath(script.file).name  # A report may go to another computer.
        return HeadReport(item, signal_type.name, aspect, shown.name if shown else "", file, line, trace.answers)

    def _leading_head(self, signal: int) -> int:
        heads = self.plan.signals[signal].heads.get(NORMAL) or self.plan.signals[signal].all_heads()
        return heads[0] if len(heads) == 1 else max(heads, key=self.state.aspects.__getitem__)

    def _shows_stop(self, signal: int) -> bool:
        return self.state.aspects[self._leading_head(signal)] <= 0 or signal in self.state.failed

    def _speed_of(self, head: int) -> float:
        shown = self.plan.type_of(head).aspects.get(self.state.aspects[head])
        return shown.speed_mps if shown else math.inf

    def _check_arms(self, signal: int) -> None:
        """A signal with a head for each route should clear only one of them."""
        plan, best = self.plan, self.aspect(signal)
        heads = [head for head in plan.signals[signal].heads[NORMAL] if self.state.aspects[head] == best]
        if best > Aspect.RESTRICTING and len({plan.heads[head].link for head in heads} - {(NONE, NONE)}) > 1:
            script = plan.scripts[plan.heads[heads[-1]].type]
            message = f"script {script.name} clears the heads of two routes at once; trains keep to their own route"
            warn(script.file, message, script.line)
