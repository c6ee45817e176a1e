"""One train's dealings with the signals: those ahead of it, the speeds that they set, and the sections it occupies."""

import math

import msgspec

from simulator.signals.system import Signals

Span = tuple[float, float, float]
"""A speed limit between two distances."""

_CREEPING_MPS, _BRAKING_MPS2, _MARGIN_M = 0.3, 0.15, 50.0


class Passage(msgspec.Struct):
    front_m: float = -math.inf
    """Where the front was last seen."""
    ahead: list[tuple[float, int]] = []
    """The distance and number of each stop signal that the front has yet to pass, nearest first."""
    behind: list[Span] = []
    """From each signal passed to the next, for as long as the rear is there."""

    seen_clear_m: float = -math.inf
    """The signals up to here showed proceed when they were last looked at."""
    accepted_m: float = -math.inf
    """Those up to here did so when it was too late to stop for them, so they no longer bind the train."""

    def accept(self, front_m: float, speed_mps: float) -> None:
        """Only for a train that holds the track beyond them. A script may put a signal back at any moment."""
        if speed_mps > _CREEPING_MPS:
            stops_m = front_m + speed_mps * speed_mps / (2 * _BRAKING_MPS2) + _MARGIN_M
            self.accepted_m = max(self.accepted_m, min(self.seen_clear_m, stops_m))

    def run_to(self, rear_m: float, front_m: float, signals: Signals) -> int | None:
        """Puts back the signals that the front has passed. Returns one of them that was at danger, if any was."""
        at_danger, behind, self.front_m = None, self.behind, front_m
        while self.ahead and self.ahead[0][0] < front_m:
            at_m, signal = self.ahead.pop(0)
            if at_m > self.accepted_m and signals.at_danger(signal):
                at_danger = signal
            if behind and behind[-1][1] == math.inf:
                behind[-1] = behind[-1][0], at_m, behind[-1][2]
            if (limit_mps := signals.speed_mps(signal)) < math.inf:
                behind.append((at_m, math.inf, limit_mps))
            signals.withdraw(signal)
        while behind and behind[0][1] <= rear_m:
            del behind[0]
        return at_danger

    def first_danger(self, signals: Signals) -> int:
        """An index into `ahead`; its length if all show proceed."""
        for index, (at_m, signal) in enumerate(self.ahead):
            if at_m > self.accepted_m and signals.at_danger(signal):
                return index
        return len(self.ahead)

    def limits(self, signals: Signals) -> list[Span]:
        """Those of the signals passed, and those that the signals ahead will set if they stay as they are."""
        spans, until_m = [], math.inf
        for at_m, signal in reversed(self.ahead):
            if (limit_mps := signals.speed_mps(signal)) < math.inf:
                spans.append((at_m, until_m, limit_mps))
            until_m = at_m
        return [(from_m, min(to_m, until_m), limit_mps) for from_m, to_m, limit_mps in self.behind] + spans

    def cut_back(self, to_m: float, signals: Signals) -> None:
        """The route now ends there."""
        while self.ahead and self.ahead[-1][0] >= to_m:
            signals.withdraw(self.ahead.pop()[1])
        last_m = self.ahead[-1][0] if self.ahead else -math.inf
        self.seen_clear_m, self.accepted_m = min(self.seen_clear_m, last_m), min(self.accepted_m, last_m)

    def cancel(self, signals: Signals) -> None:
        for _, signal in self.ahead:
            signals.withdraw(signal)
        self.ahead, self.behind, self.seen_clear_m, self.accepted_m = [], [], -math.inf, -math.inf


def occupy(before: list[int], now: list[int], signals: Signals) -> list[int]:
    """Tells the signals that a train has gone from some sections to others. Returns the latter."""
    if now != before:
        for section in now:
            signals.occupy(section)
        for section in before:
            signals.vacate(section)
    return now
