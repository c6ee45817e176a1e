"""Turning a count of cycles into seconds, as on Windows."""

import time
from types import SimpleNamespace

from pytest import approx

from common.thread_clock import in_seconds


def test_cycles_become_seconds_though_the_thread_is_put_aside_while_they_are_measured(monkeypatch):
    now = SimpleNamespace(wall_s=0.0, cycles=0, reads=0)

    def wall_s():
        now.reads += 1
        now.wall_s += 1e-6 + 0.02 * (now.reads == 10)
        now.cycles += 3000
        return now.wall_s

    monkeypatch.setattr("common.thread_clock.time", SimpleNamespace(perf_counter=wall_s))
    clock = in_seconds(lambda: now.cycles)
    now.cycles = 6_000_000_000
    assert clock() == approx(2, rel=0.01)


def test_a_system_that_counts_no_cycles_keeps_the_coarse_clock():
    assert in_seconds(lambda: 0) is time.thread_time
