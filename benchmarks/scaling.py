"""How time and memory grow from a made-up route as big as Roztocze to one ten times that, with ten times the trains.

Each figure is the larger route's over the smaller's, in CPU time or in the peak memory of the largest process. Its
target is what the job needs: the same for a frame, and ten times for the whole route. It does not run on Windows.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from benchmarks.game import NO_DRAWING, OFFSCREEN, home_in, own_ms, read_report
from benchmarks.timing import cpu_s
from benchmarks.unit import Result
from common.folders import cache_folder
from common.pools import process_pool
from demo.install import demo_folder
from demo.network import write_network
from menu.listings import forget_content, list_starts, list_trains
from menu.route_map import route_map
from msts.content import Content
from msts.route import load_route
from run.saving import Saver, open_start, start_recording
from run.simulation import build_simulator
from run.start import StartOptions

SCALES = (1, 10)

_SAME, _WHOLE_ROUTE = 1.5, 12.0
"""Once and ten times, with room for noise and for the processor's caches."""
_FIRST_TRAIN = "--timetable=all_day"
_MORNING_S = 3 * 3600
_PLAYED_S = 900
_METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3])"""
"""A small process starts each command, since a child's peak memory begins at that of its parent."""


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    most_growth: float = _WHOLE_ROUTE


def measure(content: Path, unit_s: float) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        home = home_in(folder) | {"FOOTPLATE_DEMO": str(demo_folder())}
        home["NUMBA_CACHE_DIR"] = os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "kernels")
        install = shutil.copytree(demo_folder(), Path(folder, "install"), ignore=shutil.ignore_patterns("ROUTES"))
        with mock.patch.dict(os.environ, home | NO_DRAWING), process_pool(1) as pool:
            routes = [pool.submit(write_network, install, scale) for scale in SCALES]
            for command in ("prepare", "plan"):  # Each compiles kernels.
                _Run.of(command)
            small, large = (list(figures(route.result(), Path(folder))) for route in routes)
    return [
        Result(f"{name}, from {value:.3g} to {grown.value:.3g} {unit}", grown.value / value, "x", most_growth)
        for (name, value, unit, most_growth), grown in zip(small, large, strict=True)
    ]


class _Run(NamedTuple):
    cpu_s: float
    peak_mb: float

    @classmethod
    def of(cls, *words: object) -> "_Run":
        command = [sys.executable, "-c", _METER, sys.executable, "-m", "run", *map(str, words)]
        user_s, system_s, peak = map(float, subprocess.run(command, check=True, capture_output=True).stdout.split())
        return cls(user_s + system_s, peak / (1e6 if sys.platform == "darwin" else 1e3))

    def figures(self, name: str) -> tuple[Figure, Figure]:
        return Figure(name, self.cpu_s, "s"), Figure("Its memory", self.peak_mb, "MB")


def figures(route: Path, home: Path) -> Iterator[Figure]:
    save = home / "morning.fpsave"
    shutil.rmtree(home / "cache" / "content", ignore_errors=True)
    yield from _menu(route)
    for cache in ("empty", "warm"):
        yield from _Run.of("drive", route, _FIRST_TRAIN, *OFFSCREEN).figures(f"Start to first frame, {cache} cache")
    yield from _morning(route, save, home / "report.json")
    yield from _Run.of("simulate", f"--resume={save}", "--seconds=0").figures("Resuming then")
    yield from _in_play(save, home / "later.fpsave")
    yield from _frames(route, save, home / "report.json")
    for command, *options in (("check",), ("journeys",), ("plan",), ("airline", "--years=5")):
        yield from _Run.of(command, route, *options).figures(f"`{command}`")


def _menu(folder: Path) -> Iterator[Figure]:
    forget_content()
    content, route = Content(folder, demo_folder()), load_route(folder)
    yield Figure("The menu's lists", cpu_s(lambda: (list_starts(content, route), list_trains(content))), "s")
    yield Figure("The menu's map", cpu_s(lambda: route_map(folder, route)), "s")


def _morning(route: Path, save: Path, file: Path) -> Iterator[Figure]:
    """Trains run equally far at either scale, so the cost of each is also that of a train-kilometre."""
    options = "--living-world", f"--seconds={_MORNING_S}", f"--save={save}", f"--report={file}"
    run = _Run.of("simulate", route, _FIRST_TRAIN, *options)
    report = read_report(file)
    trains = report["trains"]
    if report["warnings"] or trains["collisions"] or trains["passed_at_danger"] or not report["passengers"]["arrived"]:
        raise RuntimeError(f"the morning went wrong: {trains}, {report['warnings'][:3]}")
    yield from run.figures("`simulate` three hours with passengers")
    yield Figure("Each train of them", 1000 * report["timing"]["simulate_cpu_s"] / trains["started"], "ms", _SAME)
    yield Figure("The save", save.stat().st_size / 1e6, "MB")


def _in_play(save: Path, later: Path) -> Iterator[Figure]:
    """What the updater does now and then, each within one frame. The state is that of the whole railway."""
    start = open_start(StartOptions(resume=save))
    recorder = start_recording(start, build_simulator(start), keyframe_s=float("inf"))
    seconds_s = [cpu_s(lambda: recorder.update(1.0), time.thread_time) for _ in range(_PLAYED_S)]
    yield Figure("A second of the morning's peak", 1000 * statistics.mean(seconds_s), "ms")
    yield Figure(f"The worst of {_PLAYED_S}", 1000 * max(seconds_s), "ms")
    keyframes_s = (cpu_s(recorder.take_history, time.thread_time) for _ in range(5))
    yield Figure("A keyframe's share of a frame", 1000 * statistics.median(keyframes_s), "ms")
    recorder.history()  # Waits until they are deflated.
    yield Figure("Saving", 1000 * cpu_s(lambda: Saver(start, recorder).write(later)), "ms")


def _frames(route: Path, save: Path, file: Path) -> Iterator[Figure]:
    """The first train has finished by the time of the save, so the cab is tried before then."""
    starts = {
        "in the cab": (route, _FIRST_TRAIN, "--living-world", "--autopilot"),
        "of the map": (f"--resume={save}", "--view=map"),
        "of the tower panel": (f"--resume={save}", "--view=tower"),
    }
    for name, start in starts.items():
        for seconds in (4, 60):  # On a busy machine the time may be up before the scenery has loaded.
            run = _Run.of("drive", *start, *OFFSCREEN, f"--seconds={seconds}", f"--report={file}")
            if (frames := read_report(file)["frames"])["count"]:
                break
        yield Figure(f"A frame {name}", own_ms(frames), "ms", _SAME)
        yield Figure("The updater's longest", frames["updater_cpu_ms"]["max"], "ms")
        yield Figure("Its memory", run.peak_mb, "MB")
