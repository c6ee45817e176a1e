"""A `Ration` lets something be used at a steady rate, with a burst: bytes, messages or processor time."""

import math


class Ration:
    def __init__(self, per_s: float, burst_s: float, longest_wait_s: float = math.inf) -> None:
        self._per_s, self._burst_s, self._longest_wait_s = per_s, burst_s, longest_wait_s
        self._paid_at_s = -math.inf

    def spend(self, amount: float, now_s: float) -> None:
        paid_at_s = max(self._paid_at_s, now_s - self._burst_s) + amount / self._per_s
        self._paid_at_s = min(paid_at_s, now_s + self._longest_wait_s)

    def wait_s(self, now_s: float) -> float:
        """Until more may be used."""
        return max(self._paid_at_s - now_s, 0.0)
