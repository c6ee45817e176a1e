"""What the player waits for when saving and going back, two hours into Roztocze's timetable with passengers."""

import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import cpu_s
from benchmarks.unit import Result
from run.saving import Saver, start_recording
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.saves import read_save
from simulator.simulator import Simulator

_PLAYED_MIN = 120
_TRIES = 5


def measure(content: Path, unit_s: float) -> list[Result]:
    start = resolve_start(
        StartOptions(str(content / "ROUTES" / "Roztocze"), timetable="Roztocze 2024", living_world=True)
    )
    recorder = start_recording(start, Simulator(start.scenario))
    recorder.apply(SetAutopilot(True))
    for _ in range(_PLAYED_MIN):
        recorder.update(60.0)
    saver = Saver(start, recorder)

    def median_ms(work: Callable[[], object]) -> float:
        times_s = []
        for _ in range(_TRIES):
            recorder.update(47.0)  # Not in step with the keyframes.
            times_s.append(cpu_s(work))
        return 1000 * statistics.median(times_s)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.fpsave")
        return [
            Result("Taking the state for a save, in the frame", median_ms(recorder.history), "ms"),
            Result("The whole save, with its writing", median_ms(lambda: saver.write(file)), "ms"),
            Result("Reading it", median_ms(lambda: read_save(file)), "ms"),
            Result("Its size", file.stat().st_size / 1e6, "MB"),
            Result("Going back 30 s", median_ms(lambda: recorder.rewind(30)), "ms"),
        ]
