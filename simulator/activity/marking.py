"""Marks a run out of 100 under each heading that applies to it, and chooses one tip from the lowest mark."""

from collections.abc import Sequence

from common.results import Mark, Outcome
from common.units import FOOT, KMH, TONNE
from common.wording import counted, speed_with_unit
from simulator.activity.logbook import Logbook
from simulator.activity.views import ScheduleRow, Served

_ON_TIME_S = 60.0
_WORTHLESS_LATE_S = 900.0
_SPOT_ON_M = 10.0
_WORTHLESS_OFF_M = 100.0
_FAULTLESS = "Nothing to fault. Try it in rain, or after dark."
_TIPS = {
    "Punctuality": "Be ready to leave on the second, and run close to the limit.",
    "Stopping": "Brake early and lightly, then ease the brake as the platform comes up.",
    "Speeding": "Start braking before the board: a lower limit applies from the front of the train.",
    "Comfort": "Move the brake a little at a time, and ease it just before the train stops.",
    "Safety": "Watch the track monitor for signals at danger, and wait for the time to leave.",
    "Passengers": "Call at every stop and keep time: those who are late or miss a connection stop coming.",
    "Work": "The briefing lists the work that is still to do.",
}


def marks_for(
    stops: Sequence[ScheduleRow], log: Logbook, orders: Sequence[tuple[str, bool]], collisions: int, *, metric: bool
) -> tuple[Mark, ...]:
    done = sum(is_done for _, is_done in orders)
    marks = (
        *stop_marks(stops, metric),
        _speed(log, metric),
        _comfort(log),
        _safety(log, collisions),
        Mark("Work", _score(100 * done / len(orders)), f"{done} of {len(orders)} orders done") if orders else None,
        _fuel(log),
    )
    return tuple(filter(None, marks))


def stop_marks(stops: Sequence[ScheduleRow], metric: bool) -> tuple[Mark, ...]:
    reached = [stop for stop in stops if stop.served != Served.AHEAD]
    return tuple(filter(None, (_punctuality(reached), _stopping(reached, metric))))


def tip_for(marks: Sequence[Mark], outcome: Outcome) -> str:
    """Full marks are praised only for a run that has succeeded: one cut short had little chance to lose any."""
    score, subject = min(((mark.score, mark.subject) for mark in marks if mark.score is not None), default=(100, ""))
    return _TIPS[subject] if score < 100 else _FAULTLESS * (outcome == Outcome.SUCCESS)


def _punctuality(stops: Sequence[ScheduleRow]) -> Mark | None:
    timed = [(stop.arrived_s, stop.arrival_s) for stop in stops if stop.arrival_s is not None]
    if not timed:
        return None
    late_s = [max(arrived_s - due_s, 0.0) for arrived_s, due_s in timed if arrived_s is not None]
    text = f"on time at {sum(each <= _ON_TIME_S for each in late_s)} of {counted(len(timed), 'stop')}"
    if max(late_s, default=0.0) > _ON_TIME_S:
        text += f", at worst {max(late_s) / 60:.0f} min late"
    return Mark(
        "Punctuality", _score(sum(_worth(each, _ON_TIME_S, _WORTHLESS_LATE_S) for each in late_s) / len(timed)), text
    )


def _stopping(stops: Sequence[ScheduleRow], metric: bool) -> Mark | None:
    if not stops:
        return None
    off_m = [abs(stop.overrun_m) for stop in stops if stop.served != Served.MISSED]
    factor, unit = (1.0, "m") if metric else (FOOT, "ft")
    parts = [f"{sum(off_m) / len(off_m) / factor:.0f} {unit} from the mark on average"] if off_m else []
    parts += [f"{counted(len(stops) - len(off_m), 'stop')} missed"] * (len(off_m) < len(stops))
    score = sum(_worth(each, _SPOT_ON_M, _WORTHLESS_OFF_M) for each in off_m) / len(stops)
    return Mark("Stopping", _score(score), ", ".join(parts))


def _speed(log: Logbook, metric: bool) -> Mark:
    if not log.speeding_s:
        return Mark("Speeding", 100, "always within the limits")
    worst = speed_with_unit(log.worst_excess_mps, metric)
    score = 100 - log.speeding_s / 3 - log.worst_excess_mps / KMH
    return Mark("Speeding", _score(score), f"{log.speeding_s} s over the limit, by up to {worst}")


def _comfort(log: Logbook) -> Mark:
    faults = [counted(log.jolts, "jolt")] * bool(log.jolts)
    faults += [f"{log.harsh_s} s of harsh braking or pulling"] * bool(log.harsh_s)
    return Mark("Comfort", _score(100 - 3 * log.jolts - log.harsh_s), ", ".join(faults) or "a smooth ride")


def _safety(log: Logbook, collisions: int) -> Mark:
    faults = (
        (collisions, 50, counted(collisions, "collision")),
        (log.passed_at_danger, 50, f"{counted(log.passed_at_danger, 'signal')} passed at danger"),
        (log.early_departures, 15, counted(log.early_departures, "early departure")),
    )
    text = ", ".join(text for count, _, text in faults if count) or "no incidents"
    return Mark("Safety", _score(100 - sum(count * cost for count, cost, _ in faults)), text)


def _fuel(log: Logbook) -> Mark | None:
    diesel_m3, coal_kg, water_kg = log.used
    amounts = (
        (diesel_m3, f"{counted(round(diesel_m3 * 1000), 'litre')} of diesel"),
        (coal_kg, f"{coal_kg:,.0f} kg of coal"),
        (water_kg, f"{water_kg / TONNE:,.1f} t of water"),
    )
    return Mark("Fuel", None, ", ".join(text for amount, text in amounts if amount)) if any(log.used) else None


def _worth(fault: float, free: float, worthless: float) -> float:
    return 100 * min(max((worthless - fault) / (worthless - free), 0.0), 1.0)


def _score(value: float) -> int:
    return min(max(round(value), 0), 100)
