"""The account that a drive's report gives of its frames."""

import gc
import tracemalloc

import numpy as np
import pytest

from common import tracing
from run.driving.measures import FrameTimes


def frame(times, monkeypatch, name, seconds):
    """One frame, all of it spent in a span, on a clock that the test moves."""
    start_s = tracing.time.perf_counter() + 1
    monkeypatch.setattr(tracing.time, "perf_counter", lambda: start_s)
    with tracing.span(name):
        monkeypatch.setattr(tracing.time, "perf_counter", lambda: start_s + seconds)
    times.add(seconds, 0, 0, 0)


def test_the_ten_slowest_late_frames_are_told_with_what_ran_in_them(monkeypatch):
    monkeypatch.setattr(tracing, "_spans", tracing.deque())
    times = FrameTimes(0.010)
    for milliseconds in (10, 40, *range(16, 30), 14):
        frame(times, monkeypatch, f"work {milliseconds}", milliseconds / 1000)
    report = times.report()
    assert report["late"] == 15
    assert [each["interval_ms"] for each in report["slowest"]] == [40, *range(29, 20, -1)]
    assert report["slowest"][0]["at_s"] == 0.01
    assert [text.partition(",")[0] for text in report["slowest"][0]["spans"]] == ["MainThread: work 40 40.0 ms"]


def test_the_summary_agrees_with_the_times_themselves():
    cpu_s = np.random.default_rng(1).lognormal(-6.5, 1, 5000)
    times = FrameTimes(0.010)
    for each_s in cpu_s:
        times.add(0.010, each_s, 0, 3600)
    report = times.report()
    expected_ms = 1000 * np.percentile(cpu_s, (50, 99, 100), method="inverted_cdf")
    assert list(report["render_cpu_ms"].values()) == pytest.approx(expected_ms, rel=0.002)
    assert report["updater_cpu_ms"] == {"median": 0, "p99": 0, "max": 0}
    assert report["loader_cpu_ms"]["max"] == 3_600_000
    assert (report["count"], report["late"]) == (5000, 0)
    assert times.recent_ms()["Render CPU"] == pytest.approx(1000 * cpu_s[-120:])


def test_a_drive_of_no_frames_has_times_of_zero():
    assert FrameTimes(0.010).report()["interval_ms"] == {"median": 0, "p99": 0, "max": 0}


def test_more_frames_take_no_more_memory():
    times = FrameTimes(1.0)
    tracemalloc.start()
    try:
        for frame_number in range(10_000):
            times.add(*[frame_number / 1e5] * 4)
        held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*measures.py")])
    finally:
        tracemalloc.stop()
    assert sum(trace.size for trace in held.traces) < 30_000


def test_a_garbage_collection_is_a_span_only_while_asked_for(monkeypatch):
    monkeypatch.setattr(tracing, "_spans", tracing.deque())
    with tracing.garbage_timed():
        gc.collect()
    during = [each.name for each in tracing.ended_since(0)]
    gc.collect()
    assert "collect garbage" in during
    assert len(tracing.ended_since(0)) == len(during)
