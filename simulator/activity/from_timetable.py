"""Turns an Open Rails timetable into an `Assignment`, with one of its trains as the player's.

The path fixes the order of a train's calls and their platforms. `$wait`, `$follow` and `$connect` become waits for
another working to pass a point, each given up at a stated time so that a faulty timetable cannot stop the railway.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from common.clock import DAY_S
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.timetable import Call, Timetable, TimetableTrain
from msts.timetable_cells import Command, Row, time_of
from simulator.activity.course import LEAST_DWELL_S, Course, on_rising_clock, order_of, rising
from simulator.activity.supplies import Supplies
from simulator.activity.task import Assignment, Task
from simulator.dispatch.calls import middle_m
from simulator.dispatch.working import Await, Ending, Stop, Working
from simulator.trains.formation import Formation

_WAITS = ("wait", "follow", "connect")
_PATIENCE_MINUTES = 60.0
"""For a wait with no `/maxdelay`."""
_FACTORS = (0.1, 3.0)


class _Column(NamedTuple):
    train: TimetableTrain
    working: Working
    course: Course
    waits: list[list[Command]]
    """For each stop."""


def assign_timetable(
    supplies: Supplies, timetable: Timetable, file: Path, chosen: TimetableTrain, formation: Formation | None = None
) -> Assignment:
    """`formation` replaces the chosen train's own. Raises `ContentError` if that train has no usable path."""
    columns = [_column(supplies, chosen, formation)]
    for train in timetable.trains:
        try:
            if train is not chosen:
                columns.append(_column(supplies, train, None))
        except ContentError as error:
            warn_unusable(error, f"running without {train.name}")
    names = _names(columns)
    workings = [_with_waits(column, columns, names) for column in columns]
    _form(workings, columns, names)
    workings[0] = msgspec.structs.replace(workings[0], appear_s=None)
    task = Task(
        title=f"{timetable.name}: {chosen.name}",
        briefing=chosen.briefing,
        whole_day=True,
        metric=supplies.route.metric,
        file=str(file),
    )
    return Assignment(task, tuple(workings), opening_s(chosen))


def opening_s(train: TimetableTrain) -> float:
    """When play begins for its driver: at its `$create` time if it states one, and else at its start."""
    return _created_s(train) or _start_s(train)


def _start_s(train: TimetableTrain) -> float:
    return math.inf if train.start_s is None else train.start_s + DAY_S * bool(train.command(Row.START, "next"))


def _column(supplies: Supplies, train: TimetableTrain, formation: Formation | None) -> _Column:
    cell = train.cell
    course = supplies.road(train.path.text, cell.file, train.path.row).course
    start_s = _start_s(train)
    calls = sorted(_calls(supplies, train, course), key=lambda pair: order_of(pair[0])) if start_s < math.inf else []
    formation = formation or supplies.formation(train.consists, cell.file, cell.row)
    if at_start := [command for command in train.commands[Row.NOTE] if command.name in _WAITS]:
        front_m = course.legs[0].start_m + formation.length_m
        calls.append((Stop(leg=0, from_m=front_m, to_m=front_m), at_start))
        calls.sort(key=lambda pair: order_of(pair[0]))
    stops = rising((stop for stop, _ in calls), start_s)
    acceleration, braking = (train.command(Row.NOTE, name) for name in ("acc", "dec"))
    working = Working(
        name=train.name,
        formation=formation,
        legs=course.legs_reaching(stops),
        start_s=start_s,
        appear_s=_created_s(train),
        stops=stops,
        ending=Ending.STAY if train.start_s is None or train.command(Row.DISPOSE, "static") else Ending.VANISH,
        max_speed_mps=train.max_speed_mps,
        acceleration_factor=_factor(acceleration),
        braking_factor=_factor(braking),
        source=f"{cell.file}, cell {cell.name}",
    )
    return _Column(train, working, course, [waits for _, waits in calls])


def _factor(command: Command | None) -> float:
    return min(max(command.number(1.0), _FACTORS[0]), _FACTORS[1]) if command else 1.0


def _created_s(train: TimetableTrain) -> float | None:
    create, start_s = train.command(Row.START, "create"), _start_s(train)
    if create and create.value and (time_s := time_of(create.value, create.cell)) is not None:
        return time_s if start_s == math.inf else max(start_s - (start_s - time_s) % DAY_S, 0.0)
    return 0.0 if create or start_s == math.inf else None


def _calls(supplies: Supplies, train: TimetableTrain, course: Course) -> Iterator[tuple[Stop, list[Command]]]:
    """Of a station that the path passes twice, the visit that fits the order of the times is meant."""

    def time_s(call: Call) -> float:
        return on_rising_clock(call.departure_s, train.start_s or 0) if call.departure_s is not None else math.inf

    last = None
    for call in sorted(train.calls, key=time_s):
        waits = [command for command in call.commands if command.name in _WAITS]
        if not call.stops and not waits:
            continue
        berths = supplies.berths(call.station)
        if not (visits := course.visits(berths)):
            fault = "the train's path does not pass a platform of" if berths else "the route has no station called"
            call.cell.warn(f"{fault} {call.station[:60]}; leaving out this stop")
            continue
        last = next((visit for visit in visits if visit.is_after(last)), visits[0])
        if call.stops:
            yield last.stop(call.arrival_s, call.departure_s, _dwell_s(train, call, last.berth.least_dwell_s)), waits
        else:
            yield Stop(leg=last.leg, from_m=last.to_m, to_m=last.to_m), waits


def _dwell_s(train: TimetableTrain, call: Call, platform_s: float) -> float:
    """A late train cuts its booked stop down to the platform's least."""
    booked_s = ((call.departure_s or 0) - (call.arrival_s or 0)) % DAY_S
    usual_s = max(min(platform_s, booked_s), LEAST_DWELL_S)
    given = [command for command in (*train.commands[Row.NOTE], *call.commands) if command.name == "stoptime"]
    return given[-1].number(usual_s) if given else usual_s


def _names(columns: Sequence[_Column]) -> dict[str, int]:
    return {column.train.name.casefold(): number for number, column in reversed(list(enumerate(columns)))}


def _lookup(name: str, names: dict[str, int]) -> int | None:
    """A train of another file is written `name:timetable`."""
    wanted = " ".join(name.casefold().split())
    return names.get(wanted, names.get(wanted.rpartition(":")[0].strip()))


def _form(workings: list[Working], columns: Sequence[_Column], names: dict[str, int]) -> None:
    """In order of starting, so that one set of vehicles is handed down a whole chain of trains.

    The player's train is there from the start, so the one that would have formed it vanishes instead.
    """
    replace = msgspec.structs.replace
    for number in sorted(range(len(columns)), key=lambda number: workings[number].start_s):
        if not (forms := columns[number].train.command(Row.DISPOSE, "forms", "triggers")):
            continue
        formed = _lookup(forms.value, names)
        if (
            formed is None
            or workings[formed].start_s <= workings[number].start_s
            or workings[formed].formed_from is not None
        ):
            forms.cell.warn(
                f"${forms.name} names no later train that is still to be formed; the train vanishes at its end"
            )
        elif formed:
            giver = workings[number] if forms.name == "forms" else workings[formed]
            workings[number] = replace(workings[number], ending=Ending.STAY)
            workings[formed] = replace(workings[formed], formed_from=number, formation=giver.formation)


def _with_waits(column: _Column, columns: Sequence[_Column], names: dict[str, int]) -> Working:
    stops, time_s = [], column.working.start_s
    for stop, commands in zip(column.working.stops, column.waits, strict=True):
        time_s = stop.departure_s or time_s
        awaits = []
        for command, name in ((each, name) for each in commands for name in each.value.split("+")):
            number = _lookup(name, names)
            if number is None or columns[number] is column:
                command.cell.warn(f"${command.name} names no other train that runs; ignoring it")
            elif wait := _await(command, column, stop, time_s, number, columns[number]):
                awaits.append(wait)
        stops.append(msgspec.structs.replace(stop, awaits=tuple(awaits)))
    return msgspec.structs.replace(column.working, stops=tuple(stops))


def _await(command: Command, column: _Column, stop: Stop, time_s: float, number: int, other: _Column) -> Await | None:
    until_s = time_s + 60 * command.number(_PATIENCE_MINUTES, "maxdelay")
    if command.name == "connect":
        if theirs := next((each for each in other.working.stops if each.station == stop.station != ""), None):
            hold_s = 60 * command.number(0.0, "hold")
            return Await(
                working=number, leg=theirs.leg, past_m=middle_m(theirs), extra_s=hold_s, until_s=until_s + hold_s
            )
    elif other.working.start_s > time_s and "notstarted" not in command.qualifiers:
        return None
    elif shared := _next_shared(column.course, stop, other.course):
        leg, past_m = shared
        return Await(working=number, leg=leg, past_m=min(past_m, other.working.legs[leg].end_m), until_s=until_s)
    command.cell.warn(f"the train does not meet {other.train.name[:60]} here; ignoring ${command.name}")
    return None


def _next_shared(course: Course, stop: Stop, other: Course) -> tuple[int, float] | None:
    """Where the other train, on its own legs, has come through the first track beyond the stop that both use."""
    ahead = course.stretches[stop.leg]
    for way in ahead.ways[ahead.index_at(stop.to_m) + 1 :]:
        for leg, stretch in enumerate(other.stretches):
            if way in stretch.ways:
                return leg, stretch.bounds_m[stretch.ways.index(way)]
            if way ^ 1 in stretch.ways:
                return leg, stretch.bounds_m[stretch.ways.index(way ^ 1) + 1]
    return None
