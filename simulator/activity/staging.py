"""Puts an `Assignment` on a `Scenario` that has the player's train: the workings, the task and the loose stock."""

from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn
from simulator.activity.task import Assignment
from simulator.scenario import Scenario, place
from simulator.track.stretch import overlap


def staged(scenario: Scenario, assignment: Assignment) -> Scenario:
    """Loose stock that does not fit where it is put is left out, with a warning."""
    file, trains = Path(assignment.task.file), [scenario.trains[0]]
    for loose in assignment.loose:
        try:
            placed = place(scenario.layout, scenario.points, loose.leg, loose.formation, file)
        except ContentError:
            warn(file, "a loose consist is longer than its track; leaving it out", loose.line)
            continue
        if any(overlap(placed.extent, other.extent) for other in trains):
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
