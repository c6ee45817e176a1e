"""Keeps, from the dispatcher's reports, how every train is doing against its schedule, and which have finished."""

import math
from collections.abc import Sequence
from enum import IntEnum

import msgspec

from simulator.activity.views import ScheduleRow, Served
from simulator.dispatch.working import Happening, Report, Working

_PLACED_S = 2.0
"""A train that arrives this soon after its start was put there, and its driver did not stop it."""


class Stage(IntEnum):
    WAITING = 0
    RUNNING = 1
    FINISHED = 2
    STUCK = 3


class Schedules(msgspec.Struct):
    """The lists have an entry for each working. Rows are for all its stops, and a waiting point's has no station."""

    rows: list[list[ScheduleRow]] = []
    stages: list[Stage] = []
    stuck: dict[int, str] = {}
    passed_at_danger: int = 0

    @classmethod
    def at_start(cls, workings: Sequence[Working]) -> "Schedules":
        rows = [
            [ScheduleRow(stop.station, stop.arrival_s, stop.departure_s) for stop in each.stops] for each in workings
        ]
        return cls(rows, [Stage.WAITING if number else Stage.RUNNING for number in range(len(workings))])

    def calls(self, working: int) -> list[ScheduleRow]:
        return [row for row in self.rows[working] if row.station] if 0 <= working < len(self.rows) else []

    def note(self, report: Report, working: Working) -> None:
        number, happening = report.working, report.happening
        self.passed_at_danger += happening == Happening.PASSED_AT_DANGER
        if happening == Happening.STUCK:
            self.stages[number] = Stage.STUCK
            self.stuck[number] = report.text
        elif happening == Happening.FINISHED or working.start_s == math.inf:
            self.stages[number] = Stage.FINISHED
        elif self.stages[number] != Stage.FINISHED:
            self.stages[number] = Stage.RUNNING
        if self.stages[number] != Stage.STUCK:
            self.stuck.pop(number, None)
        if 0 <= report.stop < len(working.stops):
            self._note_stop(report, working)

    def finish_last_stop(self, working: int, clock_s: float) -> None:
        """A train never leaves its last stop, which is over when its passengers are off."""
        rows = self.rows[working]
        if rows and rows[-1].served == Served.STANDING and clock_s >= (rows[-1].ready_s or 0):
            rows[-1] = msgspec.structs.replace(rows[-1], served=Served.DONE)

    def _note_stop(self, report: Report, working: Working) -> None:
        rows, stop, clock_s = self.rows[report.working], working.stops[report.stop], report.clock_s
        ready_s = max(clock_s + stop.dwell_s, stop.departure_s or -math.inf)
        overrun_m = report.overrun_m if clock_s > working.start_s + _PLACED_S else 0.0
        changes: dict[Happening, dict[str, object]] = {
            Happening.ARRIVED: {
                "served": Served.STANDING,
                "arrived_s": clock_s,
                "overrun_m": overrun_m,
                "ready_s": ready_s,
            },
            Happening.DREW_UP: {"overrun_m": report.overrun_m},
            Happening.LOADING: {"ready_s": max(clock_s, rows[report.stop].ready_s or 0.0)},
            Happening.DEPARTED: {"served": Served.DONE, "departed_s": clock_s},
            Happening.MISSED: {"served": Served.MISSED},
        }
        rows[report.stop] = msgspec.structs.replace(rows[report.stop], **changes.get(report.happening, {}))
