"""`ActivityRun`: the part of the simulator that follows an activity, a timetable or a quick drive as it is played.

The simulator calls `step` once a clock second with the dispatcher's reports. Success and failure come from events,
with two exceptions: a derailment fails, and a run that no event can end succeeds when its train has finished.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from common.clock import clock_text
from common.errors import place
from common.results import Mark, Outcome, Result
from msts.activity_events import Event, EventKind, car_name
from simulator.activity import views
from simulator.activity.conditions import Scene, Whereabouts
from simulator.activity.events import EventState, fire_events
from simulator.activity.logbook import STORES, Logbook
from simulator.activity.marking import marks_for, stop_marks, tip_for
from simulator.activity.schedules import Schedules, Stage
from simulator.activity.task import Task
from simulator.activity.views import ActivityView, Briefing, ScheduleRow, Served, Tally
from simulator.dispatch.working import Happening, Release, Report, Working

if TYPE_CHECKING:
    from simulator.messages import Voice
    from simulator.railway import Railway

_EARLY_S = 2.0
_CRAWL_MPS = 4.0
_OVERDUE_S = 4 * 3600.0
_ORDERS = {
    EventKind.PICK_UP_WAGONS: "Pick up {cars}",
    EventKind.DROP_OFF_WAGONS: "Leave {cars} at {place}",
    EventKind.ASSEMBLE_TRAIN: "Make up a train of {cars}",
    EventKind.ASSEMBLE_TRAIN_AT: "Make up a train of {cars} at {place}",
    EventKind.PICK_UP_PASSENGERS: "Pick up the passengers at {place}",
    EventKind.REFUEL: "Take on fuel or water",
}


class ActivityState(msgspec.Struct):
    schedules: Schedules = msgspec.field(default_factory=Schedules)
    events: EventState = msgspec.field(default_factory=EventState)
    log: Logbook = msgspec.field(default_factory=Logbook)
    clock_s: float = 0.0
    driven: int = 0
    """The working that the player drives."""
    collisions: int = 0
    marked: int = 0
    """The working whose stops are marked. An activity keeps to its own, and a timetable follows the player."""


class ActivityRun:
    def __init__(self, task: Task, workings: Sequence[Working], clock_s: float) -> None:
        self._task, self._workings, self._start_s = task, workings, clock_s
        self.state = ActivityState(Schedules.at_start(workings), EventState.at_start(task.watches), clock_s=clock_s)
        self.more_marks: Callable[[], Sequence[Mark]] | None = None
        """Set if the world is living, which also decides how long a stop takes."""
        self.signallers_marks: Callable[[], Sequence[Mark]] = tuple
        self.excused_s: Callable[[], float] = float
        """How much later than otherwise a train may be before it counts as overdue."""
        has_stops = bool(self.state.schedules.calls(0))
        endings = (watch.event for watch in task.watches if watch.event.outcomes.success)
        self._deadlines_s = list(map(_deadline_s, workings))
        self._ends_by_event = any(has_stops or event.kind != EventKind.ALL_STOPS for event in endings)

    @property
    def is_under_way(self) -> bool:
        """Afterwards `step` only files the reports."""
        return bool(self._workings) and self.state.events.outcome == Outcome.RUNNING

    def step(
        self,
        clock_s: float,
        reports: Sequence[Report],
        railway: "Railway",
        driven: int,
        whereabouts: Whereabouts,
        voices: Mapping[int, "Voice"],
    ) -> list[Release]:
        """`driven` is crew 0's working. `voices` are every driver's, by working."""
        state, train = self.state, railway.player
        state.clock_s, state.driven = clock_s, driven
        for report in reports:
            state.schedules.note(report, self._workings[report.working])
            if report.working in voices:
                voices[report.working].say(self._remark(report))
            if report.working == driven and state.events.outcome == Outcome.RUNNING:
                state.log.passed_at_danger += report.happening == Happening.PASSED_AT_DANGER
                state.log.early_departures += self._is_early(report)
        for working in filter(None, voices):  # These run on when the activity is over.
            state.schedules.finish_last_stop(working, clock_s)
        if not self.is_under_way:
            return []
        if not state.log.seconds:
            for supply, share in self._task.fuel.items():
                train.dynamics.engines[STORES[supply]] *= share
        state.marked = driven if self._task.whole_day else 0
        state.schedules.finish_last_stop(0, clock_s)
        state.collisions = railway.players_collisions
        state.log.note(
            train, math.inf if state.events.ignores_limits else train.limit_mps(1 if train.speed_mps > 0 else -1)
        )
        stops, elapsed_s = state.schedules.rows[0], clock_s - self._start_s
        own = None if driven else train
        trains = [each for each in railway.trains if each is not train] if driven else railway.trains
        scene = Scene(elapsed_s, trains, own, stops, whereabouts, state.events.fronts_m, state.log.refuelled)
        releases = fire_events(self._task.watches, state.events, scene, clock_s)
        if state.events.weather and (weather := state.events.sky(clock_s).weather):
            for each in railway.crewed.values():
                each.dynamics.weather = weather
        if state.events.outcome == Outcome.RUNNING:
            if train.dynamics.rows["derailed"].any():
                state.events.outcome, state.events.reason = Outcome.FAILURE, "The train is off the rails."
            elif not self._ends_by_event and state.schedules.stages[state.marked] == Stage.FINISHED:
                state.events.outcome = Outcome.SUCCESS
        return releases

    def view(self, other: int | None = None) -> ActivityView:
        """`other` is the working of a crew besides the first, whose outcome is their train's, with no events."""
        state, events = self.state, self.state.events
        calls = state.schedules.calls(state.driven if other is None else other)
        stop = next((row for row in calls if row.served in (Served.AHEAD, Served.STANDING)), None)
        if other is not None:
            return ActivityView(self._outcome_of(other), stop, sky=events.sky(state.clock_s))
        notice = events.notices[-1] if events.notices else None
        return ActivityView(events.outcome, stop, notice, events.sky(state.clock_s), events.sounds)

    def answers(self, other: int | None = None) -> dict[type, Callable[[Any], object]]:
        answers: dict[type, Callable[[Any], object]] = {
            views.ReadBriefing: lambda _: self._briefing(),
            views.ReadSchedule: lambda asked: self._schedule(asked, other),
            views.ReadNotices: lambda _: tuple(self.state.events.notices),
            views.TakeResult: lambda _: self._result(),
            views.TakeTally: lambda _: self._tally(),
        }
        if other is not None:
            answers[views.ReadBriefing] = lambda _: self._briefing_of(other)
            answers[views.ReadNotices] = lambda _: ()
            answers[views.TakeResult] = lambda _: self._result_of(other)
        return answers

    def _name(self, working: int) -> str:
        return self._workings[working].name if 0 <= working < len(self._workings) else ""

    def _briefing(self) -> Briefing:
        task, driven = self._task, self.state.driven
        if driven and task.whole_day:
            return self._briefing_of(driven)
        return Briefing(task.title, task.briefing, self._orders(), self._name(driven) if driven else "")

    def _briefing_of(self, working: int) -> Briefing:
        name = self._name(working)
        return Briefing(name, f"Drive {name}.", (), name)

    def _call_of(self, report: Report) -> ScheduleRow | None:
        rows = self.state.schedules.rows[report.working]
        return rows[report.stop] if 0 <= report.stop < len(rows) and rows[report.stop].station else None

    def _is_early(self, report: Report) -> bool:
        row = self._call_of(report) if report.happening == Happening.DEPARTED else None
        return row is not None and report.clock_s < (row.ready_s or 0) - _EARLY_S

    def _remark(self, report: Report) -> str:
        if not (row := self._call_of(report)):
            return ""
        if report.happening == Happening.ARRIVED:
            late_minutes = int((report.clock_s - row.arrival_s) // 60) if row.arrival_s else 0
            timing = f"{late_minutes} min late" if late_minutes > 0 else "on time"
            ready = "" if self.more_marks else f". Ready at {clock_text(row.ready_s or report.clock_s)}"
            return f"{row.station}, {timing}{ready}"
        if self._is_early(report):
            return f"You have left {row.station} too early"
        return f"You have missed the stop at {row.station}" if report.happening == Happening.MISSED else ""

    def _schedule(self, asked: views.ReadSchedule, other: int | None) -> tuple[ScheduleRow, ...]:
        own = self.state.marked if asked.marked else self.state.driven
        working = next(each for each in (asked.working, other, own) if each is not None)
        return tuple(self.state.schedules.calls(working))

    def _outcome_of(self, working: int) -> Outcome:
        return Outcome.SUCCESS if self.state.schedules.stages[working] == Stage.FINISHED else Outcome.RUNNING

    def _result_of(self, working: int) -> Result:
        schedules, outcome = self.state.schedules, self._outcome_of(working)
        return Result(self._workings[working].name, outcome, stop_marks(schedules.calls(working), self._task.metric))

    def _orders(self) -> tuple[tuple[str, bool], ...]:
        return tuple(
            (watch.event.task or _order(watch.event, watch.siding.name if watch.siding else "any siding"), done)
            for watch, done in zip(self._task.watches, self.state.events.holding, strict=True)
            if watch.event.task or (watch.event.kind in _ORDERS and watch.event.outcomes.failure is None)
        )

    def _result(self) -> Result:
        state, events = self.state, self.state.events
        more = tuple(self.more_marks() if self.more_marks else ())
        if not self._workings:
            return Result(self._task.title, events.outcome, more)
        marks = marks_for(
            state.schedules.calls(state.marked), state.log, self._orders(), state.collisions, metric=self._task.metric
        )
        marks += more
        closing = (
            watch.event.if_triggered if fired else watch.event.if_not_triggered
            for watch, fired in zip(self._task.watches, events.fired, strict=True)
        )
        remarks = self._unmet() if events.outcome == Outcome.RUNNING else tuple(filter(None, (events.reason, *closing)))
        if state.driven != state.marked:
            remarks += (f"You have taken over {self._name(state.driven)}. The stops marked are not that train's.",)
        title, tip = self._name(state.marked) if state.marked else self._task.title, tip_for(marks, events.outcome)
        return Result(title, events.outcome, (*marks, *self.signallers_marks()), remarks, tip)

    def _unmet(self) -> tuple[str, ...]:
        """Once the path is finished, the events that would have ended the activity."""
        endings = (watch.event for watch in self._task.watches if watch.event.outcomes.success)
        return tuple(
            f'{place(self._task.file, event.line)}: success needs event {event.id}, "{event.name}", which is not met'
            for event in endings
            if self.state.schedules.stages[0] == Stage.FINISHED
        )

    def _tally(self) -> Tally:
        schedules, outcome = self.state.schedules, self.state.events.outcome
        reasons = dict(schedules.stuck)
        stages, counted_s = list(schedules.stages), self.state.clock_s - self.excused_s()
        for number, deadline_s in enumerate(self._deadlines_s):
            if counted_s > deadline_s and stages[number] < Stage.FINISHED:
                stages[number], reasons[number] = Stage.STUCK, "it is hours overdue"
        stuck = ((self._workings[number], why) for number, why in reasons.items())
        unfinished = Stage.RUNNING in stages or (self._task.whole_day and Stage.WAITING in stages)
        has_arrived = stages[self.state.marked :][:1] == [Stage.FINISHED]
        alighting = outcome == Outcome.RUNNING and has_arrived and self.view().next_stop
        is_over = not unfinished and not (alighting and alighting.served == Served.STANDING)
        return Tally(
            started=len(stages) - stages.count(Stage.WAITING),
            finished=stages.count(Stage.FINISHED),
            stuck=tuple(f"{working.source}: {working.name} is stuck: {why}" for working, why in stuck),
            passed_at_danger=schedules.passed_at_danger,
            is_over=bool(stages) and (is_over or outcome == Outcome.FAILURE),
        )


def _deadline_s(working: Working) -> float:
    """When a train that has not finished counts as stuck, whatever the dispatcher says of it."""
    booked_s = max([working.start_s, *(stop.departure_s or 0 for stop in working.stops)])
    running_s = sum(leg.end_m - leg.start_m for leg in working.legs) / _CRAWL_MPS
    waiting_s = sum(stop.dwell_s for stop in working.stops)
    return (booked_s if booked_s < math.inf else working.appear_s or 0) + running_s + waiting_s + _OVERDUE_S


def _order(event: Event, siding: str) -> str:
    return _ORDERS[event.kind].format(cars=", ".join(map(car_name, event.cars)), place=siding)
