"""`footplate-run simulate`: the autopilot drives, with no viewer, as fast as the machine allows."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from common.clock import clock_text
from common.results import Outcome
from common.units import TONNE
from common.wording import counted, journey_text, labelled, speed_with_unit
from run.outputs import check_writable
from run.process_age import process_age_s
from run.report import RunLog, run_log, write_report
from run.saving import Saver, end_career_drive, start_recording
from run.start import Start
from simulator.activity.views import ReadBriefing, TakeResult, TakeTally
from simulator.commands import SetAutopilot
from simulator.queries import TakeStock
from simulator.tower.commands import HandBack
from simulator.tower.views import ReadTower

if TYPE_CHECKING:
    from simulator.simulator import Simulator

_STEP_S = 5.0
"""How often the run is looked at, to see whether it is over."""
_KEYFRAME_S = 600.0
"""Nobody rewinds here, so a save needs only enough keyframes to keep its replay on course."""
_LAPS = 3
"""A run that is longer than its path plus this many times all the route's track is going round a loop."""
_SLOWEST_MPS = 0.3
_PATIENCE_S = 1800.0
"""A train that averages less than `_SLOWEST_MPS` for this long is not getting anywhere."""
_ENDINGS = {Outcome.SUCCESS: "Success", Outcome.FAILURE: "Failure"}


@dataclass
class _Ending:
    text: str = ""
    top_speed_mps: float = 0.0


def build_simulator(start: Start) -> "Simulator":
    from simulator.simulator import Simulator  # Loads the kernels, which a viewer does while its scenery loads.

    return Simulator(start.scenario)


def simulate(
    start: Start, *, seconds: float | None, log: Path | None, report: Path | None, save: Path | None = None
) -> None:
    """Runs for `seconds` of clock time, or else to the end of the run or the replay, and prints a summary."""
    check_writable(report, save)
    simulator = build_simulator(start)
    recorder = start_recording(start, simulator, _KEYFRAME_S if save else math.inf)
    if not start.options.replay:
        recorder.apply(SetAutopilot(True))
        if start.save and ((tower := simulator.query(ReadTower(brief=True))).manual or tower.held):
            recorder.apply(HandBack())  # Nobody is here to set the routes.
    elif seconds is None:
        seconds = recorder.replay_left_s
    from_s = simulator.clock_s
    with run_log(recorder, log) as readings:
        load_s, started_s = process_age_s(), time.process_time()
        ending = _run(simulator, readings, start, seconds)
        cpu_s = time.process_time() - started_s
    if save:
        Saver(start, recorder).write(save)
    if report:
        write_report(report, simulator, load_s=load_s, simulate_cpu_s=cpu_s)
    more = {
        "Top speed": speed_with_unit(ending.top_speed_mps, start.route.metric),
        "Outcome": ending.text or "Still running when the time was up",
        "Computed": f"{simulator.clock_s - from_s:,.0f} s of clock time in {cpu_s:.1f} s",
    }
    print(summary(start, simulator, more))
    end_career_drive(start, simulator)


def _run(simulator: "Simulator", readings: RunLog, start: Start, seconds: float | None) -> _Ending:
    """With `seconds` the clock runs on to that time whatever the train does."""
    scenario, ending = start.scenario, _Ending()
    furthest_m = sum(leg.end_m for leg in scenario.legs) + _LAPS * float(scenario.layout.sections.length_m.sum())
    run_s, mark_s, mark_m = 0.0, 0.0, 0.0
    while run_s < seconds if seconds is not None else not ending.text:
        step_s = _STEP_S if seconds is None else min(_STEP_S, seconds - run_s)
        readings.update(step_s)
        run_s += step_s
        standing = simulator.query(TakeStock())
        ending.top_speed_mps = max(ending.top_speed_mps, abs(standing.speed_mps))
        if standing.distance_m > mark_m + _SLOWEST_MPS * _PATIENCE_S:
            mark_s, mark_m = run_s, standing.distance_m
        reasons = (
            (standing.finished, "Stopped at the end of the run"),
            (standing.stuck, f"Stuck: {standing.stuck}"),
            (run_s - mark_s > _PATIENCE_S, "Stuck: the train has hardly moved for half an hour"),
            (standing.distance_m > furthest_m, "The line is a loop, so it has no end"),
        )
        free_ending = next((text for applies, text in reasons if applies), "")
        ending.text = _worked_ending(simulator) if scenario.workings else free_ending
    return ending


def _worked_ending(simulator: "Simulator") -> str:
    """Of an activity, a timetable or a quick drive; empty while there is more to run."""
    tally = simulator.query(TakeTally())
    if not tally.is_over:
        return ""
    unended = "Stuck" if tally.stuck else "The path is finished, but no event has ended the activity"
    return _ENDINGS.get(simulator.query(TakeResult()).outcome, unended)


def summary(start: Start, simulator: "Simulator", more: Mapping[str, str] = {}) -> str:
    """A few lines about a run so far, in the route's units. `more` has further lines by their labels."""
    formation, standing = start.scenario.trains[0].formation, simulator.query(TakeStock())
    mass_kg, cars = sum(car.mass_kg for car in formation.cars), len(formation.cars)
    result, tally = simulator.query(TakeResult()), simulator.query(TakeTally())
    size = f"{counted(cars, 'car')}, {formation.length_m:,.0f} m, {mass_kg / TONNE:,.0f} t"
    taken_over = simulator.query(ReadBriefing()).taken_over
    lines = {
        "Route": start.route.name,
        **_chosen(start, result.title),
        "Train": f"{taken_over}, taken over on the way" if taken_over else f"{formation.name}: {size}",
        "Clock": f"{clock_text(start.clock_s)} to {clock_text(simulator.clock_s)}, {start.season}, {start.weather}",
        "Distance": journey_text(standing.distance_m, start.route.metric, 2),
        "Speed": speed_with_unit(standing.speed_mps, start.route.metric),
        **dict(result.lines()),
        "Trains": f"{tally.started} started, {tally.finished} finished, {len(tally.stuck)} stuck" * (tally.started > 1),
        **more,
    }
    return "\n".join([*labelled(lines), *result.remarks, *tally.stuck])


def _chosen(start: Start, title: str) -> dict[str, str]:
    if start.timetable or start.places:
        return {"Timetable" if start.timetable else "Quick drive": title}
    if start.activity:
        return {"Activity": start.activity.stem}
    return {"Path": start.path.stem if start.path else "the longest track"}
