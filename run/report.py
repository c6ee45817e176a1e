"""The two files that a run can leave for scripts: the `--report` in JSON and the `--log` in CSV.

Both `simulate` and `drive` use them. The log grows as the run goes; the report appears whole, or not at all.
"""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from common.warnings_log import current_log
from run.outputs import explaining, write_json
from simulator.activity.views import ReadSchedule, ScheduleRow, TakeResult, TakeTally
from simulator.passengers.queries import TakeCensus
from simulator.passengers.takings import TakeTakings
from simulator.queries import Readings, TakeReadings, TakeStock

if TYPE_CHECKING:  # Importing the simulator loads its kernels.
    from simulator.recorder import Recorder
    from simulator.simulator import Simulator

_ROUNDING_S = 1e-6


class RunLog:
    """Advances a simulator in place of its own `update`, so as to take a row at each whole clock second."""

    def __init__(self, simulator: "Simulator | Recorder", write_row: Callable[[Iterable[str]], None] | None) -> None:
        self._simulator, self._write_row = simulator, write_row
        self._to_next_row_s = 1.0
        if write_row:
            write_row(Readings.__struct_fields__)
            write_row(self._readings())

    def update(self, elapsed_clock_s: float) -> None:
        while self._write_row and elapsed_clock_s >= self._to_next_row_s - _ROUNDING_S:
            self._simulator.update(self._to_next_row_s)
            elapsed_clock_s, self._to_next_row_s = elapsed_clock_s - self._to_next_row_s, 1.0
            self._write_row(self._readings())
        if elapsed_clock_s > 0:
            self._to_next_row_s -= elapsed_clock_s
            self._simulator.update(elapsed_clock_s)

    def _readings(self) -> list[str]:
        """Adding zero turns -0 into 0."""
        return [f"{value + 0.0:.8g}" for value in msgspec.structs.astuple(self._simulator.query(TakeReadings()))]


@contextmanager
def run_log(simulator: "Simulator | Recorder", file: Path | None) -> Iterator[RunLog]:
    """With no file, the log only passes time on to the simulator."""
    if file is None:
        yield RunLog(simulator, None)
        return
    with explaining(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        stream = file.open("w", encoding="utf-8", newline="")

    def write_row(row: Iterable[str]) -> None:
        with explaining(file):
            csv.writer(stream).writerow(row)

    try:
        yield RunLog(simulator, write_row)
    finally:
        with explaining(file):
            stream.close()


def write_report(
    file: Path, simulator: "Simulator", *, load_s: float, simulate_cpu_s: float, more: Mapping[str, object] = {}
) -> None:
    """`more` holds the further fields of `drive`."""
    snapshot, readings = simulator.snapshot(), simulator.query(TakeReadings())
    standing, tally, result = simulator.query(TakeStock()), simulator.query(TakeTally()), simulator.query(TakeResult())
    stops = simulator.query(ReadSchedule(marked=True))
    stuck = len(tally.stuck) if tally.started else int(bool(standing.stuck))
    report = {
        "clock_s": snapshot.clock_s,
        "state_hash": simulator.state_hash,
        "warnings": [*current_log().lines(), *tally.stuck],
        "player": {
            "distance_m": readings.distance_m,
            "speed_mps": readings.speed_mps,
            "cars": len(snapshot.trains[snapshot.cab.train].cars),
            "derailed": standing.derailed,
        },
        "activity": {**msgspec.to_builtins(result), "stops": list(map(_stop, stops))},
        "trains": {
            "started": tally.started or 1,
            "finished": tally.finished if tally.started else int(standing.finished),
            "stuck": stuck,
            "passed_at_danger": tally.passed_at_danger,
            "collisions": standing.collisions,
        },
        "passengers": simulator.query(TakeCensus()) or dict.fromkeys(("born", "arrived", "travelling", "gave_up"), 0),
        "plan": msgspec.to_builtins(simulator.query(TakeTakings())),
        "timing": {"load_s": load_s, "simulate_cpu_s": simulate_cpu_s},
        **more,
    }
    write_json(file, report)


def _stop(row: ScheduleRow) -> dict[str, object]:
    fields = ("station", "arrived_s", "departed_s", "served", "overrun_m")
    booked = {"booked_arrival_s": row.arrival_s, "booked_departure_s": row.departure_s}
    return {name: getattr(row, name) for name in fields} | booked
