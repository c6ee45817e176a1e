"""What the signaller is blamed for, and their result.

A train that stands for a route is the signaller's delay only while other trains leave it a way on. So is each train
that stands behind it.
"""

import math
from collections.abc import Callable

from common.results import Mark
from simulator.dispatch.running import Phase
from simulator.dispatch.signaller import SIGNALLER
from simulator.dispatch.traffic import Traffic
from simulator.tower.checks import Checks
from simulator.tower.needs import need_of
from simulator.tower.permits import Permits
from simulator.tower.register import Register
from simulator.tower.views import SignallerResult

_ON_TIME_S = 180.0
_WORST = 3
_VERDICTS = (
    (10.0, "A clear road for everyone."),
    (60.0, "Well worked: hardly a train was checked."),
    (300.0, "Trains were kept waiting. Set each route before its train has to brake."),
    (math.inf, "The service fell apart. Take fewer areas, and watch the list of approaching trains."),
)
"""By the delay for each train that has run."""
_NOUGHT_AT_S = 600.0


def charge_delays(register: Register, permits: Permits, checks: Checks, traffic: Traffic, seconds: float) -> None:
    waits, runs = traffic.dispatcher.waits, traffic.running.runs
    standing = {
        each.train: each.holding
        for each in checks.sightings
        if each.holding
        and each.is_standing
        and each.train in waits
        and traffic.clock_s >= runs[each.train].calls.leave_s
    }
    needs = {
        train: need_of(permits, holding, permits.manual)
        for train, holding in standing.items()
        if waits[train].blocker == SIGNALLER
    }
    charged = [train for train, need in needs.items() if not need or checks.has_a_way(need)]
    for train in charged:
        register.delays_s[train] = register.delays_s.get(train, 0.0) + seconds
        charged += (other for other in standing if waits[other].blocker == train and other not in charged)


def result_of(register: Register, traffic: Traffic, late_s: Callable[[int], float | None]) -> SignallerResult:
    runs = {train: run for train, run in enumerate(traffic.running.runs) if traffic.workings[train].start_s < math.inf}
    started = [train for train, run in runs.items() if run.phase != Phase.DUE]
    finished = [train for train in started if runs[train].phase != Phase.RUNNING]
    timed = [each_s for each_s in map(late_s, started) if each_s is not None]
    delay_s = sum(register.delays_s.values())
    worst = sorted(register.delays_s.items(), key=lambda entry: -entry[1])[:_WORST]
    verdict = next(text for most_s, text in _VERDICTS if delay_s <= most_s * max(len(started), 1))
    return SignallerResult(
        is_over=bool(runs) and all(run.stuck or run.phase in (Phase.STANDING, Phase.GONE) for run in runs.values()),
        trains=len(runs),
        finished=len(finished),
        timed=len(timed),
        on_time=sum(each_s < _ON_TIME_S for each_s in timed),
        delay_s=delay_s,
        worst=tuple((traffic.workings[train].name, each_s) for train, each_s in worst),
        routes_set=register.routes_set,
        refusals=register.refusals,
        verdict=verdict if register.has_signalled else "The dispatcher has done all the work.",
    )


def marks_of(result: SignallerResult) -> tuple[Mark, ...]:
    score = round(100 * max(1 - result.delay_s / (_NOUGHT_AT_S * max(result.finished, result.timed, 1)), 0.0))
    punctual = f", {result.on_time} of {result.timed} trains on time" if result.timed else ""
    return (Mark("Signalling", score, f"{result.delay_s / 60:.0f} min of delay caused{punctual}"),)
