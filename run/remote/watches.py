"""The queries that one viewer is watching, on the server. Only answers that have changed are sent.

They are rationed twice over, in processor time and in bytes. A costly answer is refreshed less often, and a viewer
that has used up its share waits for all of them.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from run.remote.greeting import Rubbish
from run.remote.ration import Ration
from run.remote.wire import LARGEST_ANSWER_BYTES, MOST_WATCHES, Watch, encode
from simulator.queries import Query

CPU_SHARE = 0.03
"""Of one core, for each viewer."""

_BYTES_PER_S = 80_000
"""Before deflating, which leaves about a third."""
_ONE_WATCH_SHARE = 0.5
_BURST_S, _LONGEST_WAIT_S = 4.0, 5.0
_BEAT_ROUNDING_S = 0.02
_MOST_AT_A_BEAT_S = 0.005
"""Of the processor. Everyone's frames wait while one viewer is answered, so what it has saved up is spread out."""


@dataclass
class _Watched:
    watch: Watch
    due_s: float = -math.inf
    rests_until_s: float = -math.inf
    sent: bytes | None = None


class Allowance:
    """What a seat may use. It outlasts connections and players, so that joining again does not renew it."""

    def __init__(self) -> None:
        self.answers_cpu, self.answers_bytes = (
            Ration(per_s, _BURST_S, _LONGEST_WAIT_S) for per_s in (CPU_SHARE, _BYTES_PER_S)
        )
        self.commands_cpu = Ration(CPU_SHARE, 10.0, 1.0)
        """Joining counts as a command."""


class Watches:
    def __init__(self, ask: Callable[[Query[Any]], object], cpu_s: Callable[[], float], allowance: Allowance) -> None:
        self._ask, self._cpu_s = ask, cpu_s
        self._watched: dict[int, _Watched] = {}
        self._cpu, self._bytes = allowance.answers_cpu, allowance.answers_bytes

    def change(self, watches: Mapping[int, Watch | None]) -> None:
        for number, watch in watches.items():
            if not watch:
                self._watched.pop(number, None)
            elif known := self._watched.get(number):
                known.watch, known.due_s = watch, known.rests_until_s
            else:
                self._watched[number] = _Watched(watch)
        if len(self._watched) > MOST_WATCHES:
            raise Rubbish("it watches too much")

    def stir(self) -> None:
        """Something has happened, so all are due as soon as they have rested."""
        for each in self._watched.values():
            each.due_s = each.rests_until_s

    def answers(self, now_s: float, pressing: tuple[type, ...] = ()) -> dict[int, bytes]:
        """One of each `pressing` type is answered whatever has been used: the snapshot tells the viewer to look."""
        answers, pressed, until_s = {}, set(pressing), self._cpu_s() + _MOST_AT_A_BEAT_S
        for number, each in sorted(self._watched.items(), key=lambda item: item[1].due_s):
            is_due = each.due_s <= now_s + _BEAT_ROUNDING_S
            if type(each.watch.query) in pressed or (is_due and self._can_afford(now_s, until_s)):
                pressed.discard(type(each.watch.query))
                if (answer := self._refresh(each, now_s)) is not None:
                    answers[number] = answer
        return answers

    def _can_afford(self, now_s: float, until_cpu_s: float) -> bool:
        return not (self._cpu.wait_s(now_s) or self._bytes.wait_s(now_s)) and self._cpu_s() < until_cpu_s

    def _refresh(self, each: _Watched, now_s: float) -> bytes | None:
        began_s = self._cpu_s()
        try:
            answer = encode(self._ask(each.watch.query))
        except Exception:  # It names what does not exist, and each part objects in its own way. Nothing has changed.
            answer = b""
        answer = answer if len(answer) <= LARGEST_ANSWER_BYTES else b""
        is_new, each.sent, cpu_s = answer != each.sent, answer, self._cpu_s() - began_s
        self._cpu.spend(cpu_s, now_s)
        self._bytes.spend(len(answer) * is_new, now_s)
        rest_s = max(cpu_s / CPU_SHARE, len(answer) * is_new / _BYTES_PER_S) / _ONE_WATCH_SHARE
        each.rests_until_s = now_s + min(rest_s, _LONGEST_WAIT_S)
        each.due_s = max(each.rests_until_s, now_s + each.watch.every_s)
        return answer if is_new else None
