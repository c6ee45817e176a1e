"""Puts an `Assignment` on a `Scenario` that has the player's train: the workings, the task and the loose stock."""

from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn
from simulator.activity.task import Assignment
from simulator.scenario import Placed, Scenario, place


def staged(scenario: Scenario, assignment: Assignment) -> Scenario:
    """Loose stock that does not fit where it is put is left out, with a warning."""
    file, trains = Path(assignment.task.file), [scenario.trains[0]]
    for loose in assignment.loose:
        try:
            placed = place(scenario.layout, scenario.points, loose.leg, loose.formation, file)
        except ContentError:
            warn(file, "a loose consist is longer than its track; leaving it out", loose.line)
            continue
        if any(_overlap(placed, other) for other in trains):
            warn(file, "a loose consist stands where another train does; leaving it out", loose.line)
        else:
            trains.append(placed)
    player = msgspec.structs.replace(assignment.workings[0], formation=trains[0].formation)
    return msgspec.structs.replace(
        scenario,
        trains=(trains[0]._replace(speed_mps=player.speed_mps), *trains[1:]),
        legs=player.legs,
        workings=(player, *assignment.workings[1:]),
        task=assignment.task,
        clock_s=assignment.clock_s,
    )


def _overlap(one: Placed, other: Placed) -> bool:
    return _has_end_in(one, other) or _has_end_in(other, one)


def _has_end_in(one: Placed, other: Placed) -> bool:
    ends = (one.stretch.place_at(one.front_m - back_m) for back_m in (0.0, one.formation.length_m))
    found_m = (at_m for end in ends for at_m, _ in other.stretch.find(end))
    return any(0 <= other.front_m - at_m <= other.formation.length_m for at_m in found_m)
