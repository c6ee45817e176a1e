"""`Tower`: the part of the simulator that a signaller deals with. It takes their commands and answers their queries.

Until somebody does either it only keeps the register, and the dispatcher knows nothing of it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from common.results import Mark
from simulator.activity.progress import ActivityRun
from simulator.dispatch.duty import Duty
from simulator.dispatch.running import Phase
from simulator.dispatch.signaller import SIGNALLER
from simulator.dispatch.traffic import Traffic
from simulator.keeping import Kept
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.signals.system import Signals
from simulator.tower import commands, views
from simulator.tower.checks import RefusalError
from simulator.tower.district import District, spans_of
from simulator.tower.interlocking import Interlocking
from simulator.tower.marking import charge_delays, marks_of, result_of
from simulator.tower.permits import Permits, PermitsState
from simulator.tower.register import Register
from simulator.tower.showing import Showing, located
from simulator.tower.sightings import Lookout
from simulator.tower.time_distance import Chart

_REMARKS = 6
_FIX_S, _CHARGE_S = 15, 5
_ORDERED_IN_A_SLICE = 30


def _second(clock_s: float) -> int:
    return int(clock_s + 0.01)


class Tower:
    _permits: Kept[Permits]
    register: Kept[Register]
    _remarks: Kept[list[views.Remark]]

    def __init__(
        self,
        scenario: Scenario,
        railway: Railway,
        traffic: Traffic,
        signals: Signals,
        duties: Callable[[], Iterable[Duty]],
        activity: ActivityRun,
    ) -> None:
        district = District(traffic.dispatcher.network, scenario.signals, scenario.places)
        self._permits, self._survey_on = Permits(traffic.dispatcher, district), district.survey_on
        self.register, self._remarks = Register(), []
        self._traffic, self._lookout = traffic, Lookout(railway, traffic, duties)
        self._interlocking = Interlocking(self._permits, self._lookout, railway, traffic, signals)
        self._showing = Showing(
            self._permits, railway, traffic, signals, lambda train: activity.state.schedules.rows[train]
        )
        activity.signallers_marks, activity.excused_s = self._marks, lambda: self.register.held_s

    def start_afresh(self) -> None:
        self._permits.restore(PermitsState())
        self.register, self._remarks = Register(), []

    def resumed(self) -> None:
        workings = self._traffic.workings
        if not all(0 <= train < len(workings) for train in (*self.register.traces, *self.register.delays_s)) or not all(
            0 <= leg < len(workings[train].legs) for train, trace in self.register.traces.items() for _, leg, _ in trace
        ):
            raise ValueError("its train register is impossible")

    def apply(self, command: commands.TowerCommand) -> str:
        """Returns what was done, or why not."""
        interlocking, register = self._interlocking, self.register
        actions: dict[type, Callable[[Any], str]] = {
            commands.TakeControl: interlocking.take_control,
            commands.HandBack: interlocking.hand_back,
            commands.SetRoute: interlocking.set_route,
            commands.CancelRoute: interlocking.cancel_route,
            commands.MovePoints: interlocking.move_points,
            commands.HoldSignal: interlocking.hold_signal,
        }
        try:
            text, is_refusal = actions[type(command)](command), False
        except RefusalError as refusal:
            text, is_refusal = str(refusal), True
        register.refusals += is_refusal
        register.routes_set += isinstance(command, commands.SetRoute) and not is_refusal
        register.has_signalled |= bool(self._traffic.dispatcher.signaller)
        number = self._remarks[-1].number + 1 if self._remarks else 1
        self._remarks = [*self._remarks[1 - _REMARKS :], views.Remark(number, self._traffic.clock_s, text, is_refusal)]
        return text

    def has_work_at(self, clock_s: float) -> bool:
        return not _second(clock_s) % _FIX_S or bool(self._traffic.dispatcher.signaller or self._permits.routes)

    def step(self) -> None:
        """Called at least at each clock second at which it `has_work_at`."""
        traffic, second = self._traffic, _second(self._traffic.clock_s)
        if not second % _FIX_S:
            self._take_fixes(second)
        if self._permits.routes:
            self._interlocking.follow_shunting()
        waits = traffic.dispatcher.waits.values()
        if traffic.dispatcher.signaller and not second % _CHARGE_S and any(wait.blocker == SIGNALLER for wait in waits):
            self.register.held_s += _CHARGE_S
            charge_delays(self.register, self._permits, self._interlocking.checks(), traffic, _CHARGE_S)

    def answers(self) -> dict[type, Callable[[Any], object]]:
        return {
            views.SurveyAreas: lambda asked: self._survey_on() and (not asked.and_lines or self._chart.survey_on()),
            views.ListAreas: lambda _: self._areas,
            views.ReadArea: self._area,
            views.ReadTower: self._read,
            views.LocateTrains: self._locate_trains,
            views.ExplainTrain: self._explain_train,
            views.TryRoutes: self._try_routes,
            views.TraceRoute: self._trace_route,
            views.ReadTimeDistance: lambda asked: self._chart.read(asked, self.register.traces),
            views.TakeSignallerResult: lambda _: self._result(),
        }

    def _marks(self) -> tuple[Mark, ...]:
        return marks_of(self._result()) if self.register.has_signalled else ()

    @cached_property
    def _areas(self) -> tuple[views.AreaRow, ...]:
        rows, trains = [], range(len(self._traffic.workings))
        passing = Counter(area for train in trains for area in self._showing.areas_passed(train))
        for area, site in enumerate(self._permits.district.sites):
            x_m, y_m, z_m = site.middle_m.tolist()
            rows.append(
                views.AreaRow(
                    area, site.name, site.is_station, (x_m, y_m, z_m), site.radius_m, len(site.junctions), passing[area]
                )
            )
        return tuple(rows)

    @cached_property
    def _chart(self) -> Chart:
        return Chart(self._permits.district, self._traffic, self._showing.late_s)

    def _area(self, asked: views.ReadArea) -> views.Area | None:
        district = self._permits.district
        return district.area(asked.area) if 0 <= asked.area < len(district.sites) else None

    def _read(self, asked: views.ReadTower) -> views.TowerState:
        state = self._showing.state(asked, [] if asked.brief else self._lookout.sightings(), self._remarks)
        if asked.brief and asked.junction is not None:
            return replace(state, locked=self._showing.locked([asked.junction], self._lookout.sightings()))
        return state

    def _locate_trains(self, asked: views.LocateTrains) -> views.Located:
        sightings = self._lookout.sightings(lambda train: train % asked.shares == asked.share)
        return views.Located(self._traffic.clock_s, tuple(map(located, sightings)))

    def _explain_train(self, asked: views.ExplainTrain) -> views.TrainState | None:
        return next(map(self._showing.train, self._lookout.sightings(lambda train: train == asked.train)), None)

    def _try_routes(self, asked: views.TryRoutes) -> dict[int, str]:
        if asked.entrance not in (district := self._permits.district).first_step:
            return {}
        if not (exits := district.exits_of(asked.entrance, through=asked.through)[asked.after :]):
            return {}
        checks = self._interlocking.checks()
        need, reasons = checks.next_train(asked.entrance), {}
        for exit_ in exits:
            try:
                checks.routes_for(asked.entrance, exit_, need)
                reasons[exit_] = ""
            except RefusalError as refusal:
                reasons[exit_] = str(refusal)
            if asked.after is not None and checks.trains_ordered >= _ORDERED_IN_A_SLICE:
                break
        return reasons

    def _trace_route(self, asked: views.TraceRoute) -> tuple[views.Span, ...]:
        if asked.entrance not in (district := self._permits.district).first_step:
            return ()
        checks = self._interlocking.checks()
        try:
            routes = checks.routes_for(asked.entrance, asked.exit, checks.next_train(asked.entrance))
        except RefusalError:
            return spans_of(district.track_between(asked.entrance, asked.exit))
        return spans_of(step for route in routes for step in route.steps)

    def _result(self) -> views.SignallerResult:
        return result_of(self.register, self._traffic, self._showing.late_s)

    def _take_fixes(self, second: int) -> None:
        traffic, count = self._traffic, len(self._traffic.workings)
        driven = set(traffic.driven.values())
        for train, holding in traffic.dispatcher.holdings.items():
            run = traffic.running.runs[train]
            leg_m = (
                run.leg_m if train in driven else holding.to_leg_m(traffic.trains[train].lump.at(traffic.clock_s)[0])
            )
            if run.phase == Phase.RUNNING and abs(leg_m) < 1e9:
                self.register.note(train, (second, run.leg, round(leg_m)), count)
