"""Puts an activity into words, as cards in mid-screen: briefing, schedule, messages, trains and result."""

import textwrap
from collections.abc import Iterable, Sequence

from common.clock import clock_text
from common.results import Outcome, Result
from simulator.activity.views import Briefing, Notice, ScheduleRow, Served
from simulator.queries import TrainRow
from viewer3d.frame import Card, Line, NextStop, Tone
from viewer3d.panels.readouts import shortened, speed_text

_LETTERS = 88
_MOST_LETTERS = 50_000
_GAP = Line(())
_ON_TIME_S = 60
_HEADINGS = {Outcome.SUCCESS: "Completed", Outcome.FAILURE: "Failed", Outcome.RUNNING: "So far"}
_OUTCOME_TONES = {Outcome.SUCCESS: Tone.GOOD, Outcome.FAILURE: Tone.DANGER, Outcome.RUNNING: Tone.ACCENT}


def briefing_card(briefing: Briefing, notices: Sequence[Notice]) -> Card:
    """Under the messages so far, of which the latest is first."""
    lines: list[Line] = []
    for notice in reversed(notices):
        lines += [*_prose(f"{clock_text(notice.clock_s)}  {notice.title}", Tone.ACCENT), *_prose(notice.text), _GAP]
    lines += [Line(("Briefing",), Tone.ACCENT)] * bool(lines and briefing.text) + _prose(briefing.text)
    if briefing.orders:
        lines += [_GAP, Line(("Work to do",), Tone.ACCENT)]
        for order, is_done in briefing.orders:
            lines += _prose(f"{order}{' (done)' * is_done}", Tone.GOOD if is_done else Tone.PLAIN)
    return Card("Briefing", briefing.title or "Exploring", tuple(lines or _prose("There is no briefing.", Tone.DIM)))


def notice_card(notice: Notice) -> Card:
    return Card(f"Message at {clock_text(notice.clock_s)}", notice.title or "Message", tuple(_prose(notice.text)))


def schedule_card(title: str, rows: Sequence[ScheduleRow]) -> Card:
    upcoming = next((row for row in rows if row.served in (Served.AHEAD, Served.STANDING)), None)
    lines = tuple(_schedule_line(row, row is upcoming) for row in rows)
    if not lines:
        return Card("Schedule", title or "Exploring", tuple(_prose("This train has no booked stops.", Tone.DIM)))
    heading = ("Station", "Arrive", "Depart", "Arrived", "Departed", "")
    return Card("Schedule", title, lines, (0, 0.34, 0.47, 0.60, 0.73, 0.86), heading)


def trains_card(trains: Sequence[TrainRow], chosen: int | None, *, metric: bool) -> Card:
    lines = tuple(
        Line(
            (shortened(train.name, 34), speed_text(train.speed_mps, metric), shortened(train.status, 52)),
            Tone.PLAIN if train.can_take_over else Tone.DIM,
            train.working == chosen,
        )
        for train in trains
    )
    if not lines:
        return Card("Trains", "Take over a train", tuple(_prose("No other train is running.", Tone.DIM)))
    heading = ("Train", "km/h" if metric else "mph", "")
    return Card("Trains", "Take over a train", lines, (0, 0.39, 0.46), heading, "Up Down  choose      Enter  take over")


def result_card(result: Result, *, shared: bool) -> Card:
    lines = [line for remark in result.remarks for line in _prose(remark)]
    lines += [_GAP] * bool(lines)
    for mark in result.marks:
        first, *rest = textwrap.wrap(mark.text, 66) or [""]
        score = None if mark.score is None else mark.score / 100
        lines.append(Line((mark.subject, "" if mark.score is None else str(mark.score), first), fill=score))
        lines += [Line(("", "", more)) for more in rest]
    lines += [_GAP, *_prose(result.tip, Tone.ACCENT)] * bool(result.tip)
    heading, tone = _HEADINGS[result.outcome], _OUTCOME_TONES[result.outcome]
    keys = "Ctrl+Q  save, and on to the next job" if result.outcome == Outcome.SUCCESS else "Ctrl+Q  quit"
    if shared:  # The saves are the server's, and the railway runs on.
        keys = "F9  take over another train      Ctrl+Q  leave"
    return Card(heading, result.title, tuple(lines), (0, 0.29, 0.36), keys=keys, tone=tone)


def next_stop(row: ScheduleRow, clock_s: float) -> NextStop:
    times = (("Arrive", row.arrival_s), ("Depart", row.departure_s))
    booked = "    ".join(f"{label} {clock_text(time_s)}" for label, time_s in times if time_s is not None)
    station = shortened(row.station, 26)
    if row.served == Served.STANDING:
        wait_s = (row.ready_s or clock_s) - clock_s
        if wait_s > 0:
            return NextStop(station, booked, f"Wait {_span_text(wait_s)}", Tone.CAUTION)
        return NextStop(station, booked, "Ready to leave", Tone.GOOD)
    if row.arrival_s is None:
        return NextStop(station, booked, "Next stop", Tone.DIM)
    if clock_s <= row.arrival_s:
        return NextStop(station, booked, f"Due in {_span_text(row.arrival_s - clock_s)}", Tone.DIM)
    late_s = clock_s - row.arrival_s
    return NextStop(station, booked, f"Late by {_span_text(late_s)}", Tone.DANGER if late_s > _ON_TIME_S else Tone.DIM)


def _schedule_line(row: ScheduleRow, is_next: bool) -> Line:
    times = (row.arrival_s, row.departure_s, row.arrived_s, row.departed_s)
    late_s = 0.0 if row.arrived_s is None or row.arrival_s is None else row.arrived_s - row.arrival_s
    remark, tone = "On time" * (row.served == Served.DONE), Tone.DIM if row.served == Served.DONE else Tone.PLAIN
    if row.served == Served.MISSED:
        remark, tone = "Missed", Tone.DANGER
    elif late_s >= _ON_TIME_S:
        remark, tone = f"{late_s // 60:.0f} min late", Tone.CAUTION
    cells = (shortened(row.station, 28), *("" if time_s is None else clock_text(time_s) for time_s in times), remark)
    return Line(cells, tone, is_next)


def _span_text(seconds: float) -> str:
    minutes, rest = divmod(int(min(seconds, 1e6)), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _prose(text: str, tone: Tone = Tone.PLAIN) -> list[Line]:
    paragraphs: Iterable[str] = text[:_MOST_LETTERS].strip().splitlines()
    return [Line((line,), tone) for paragraph in paragraphs for line in textwrap.wrap(paragraph, _LETTERS) or [""]]
