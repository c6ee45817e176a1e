"""The account that a drive's report gives of its late frames."""

import gc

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


def test_a_garbage_collection_is_a_span_only_while_asked_for(monkeypatch):
    monkeypatch.setattr(tracing, "_spans", tracing.deque())
    with tracing.garbage_timed():
        gc.collect()
    during = [each.name for each in tracing.ended_since(0)]
    gc.collect()
    assert "collect garbage" in during
    assert len(tracing.ended_since(0)) == len(during)
