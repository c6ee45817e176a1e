"""Whole commands by the clock, as a player types them: the very first launch, the quick answers, and each feature.

The first launch has nothing built, compiled or cached. A feature's first run finds the demo and the kernels ready but
no content cached.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typer

from benchmarks.game import NO_DRAWING, home_in
from benchmarks.unit import Result
from run.main import app

_QUICK_S = 0.4
_TRIES = 3
_INSPECTED = (".trk", ".tdb", ".w", ".t", ".s", ".ace", ".act", ".pat", ".con", ".eng")


def measure(content: Path, unit_s: float) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        home = _Home(Path(folder))
        first_s = home.time_s("run", "drive", "--offscreen", "--size=1280x720")
        demo_mb = sum(file.stat().st_size for file in (home.folder / "cache" / "demo").rglob("*")) / 1e6
        home.time_s("run", "plan")  # Compiles the planner's kernels.
        return [
            Result("The very first launch, to the tutorial's cab", first_s, "s"),
            Result("The demo on disk", demo_mb, "MB"),
            *_quick_answers(home, content),
            *_features(home, content),
        ]


class _Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        inherited = {
            name: text for name, text in os.environ.items() if name not in ("FOOTPLATE_DEMO", "NUMBA_CACHE_DIR")
        }
        self._environment = inherited | NO_DRAWING | home_in(folder)

    def time_s(self, *words: object) -> float:
        began_s = time.perf_counter()
        subprocess.run([sys.executable, "-m", *map(str, words)], env=self._environment, check=True, capture_output=True)
        return time.perf_counter() - began_s

    def median_s(self, *words: object) -> float:
        return statistics.median(self.time_s(*words) for _ in range(_TRIES))


def _quick_answers(home: _Home, content: Path) -> list[Result]:
    names = typer.main.get_command(app).commands
    files = sorted((file for file in content.rglob("*") if file.is_file()), key=lambda file: file.stat().st_size)
    largest = {file.suffix.lower(): file for file in files}
    inspected = [content / "GLOBAL" / "tsection.dat", *(largest[kind] for kind in _INSPECTED if kind in largest)]
    inspect_s = [home.median_s("run", "inspect", file) for file in inspected]
    times_s = {
        "`footplate --help`": home.median_s("launcher", "--help"),
        "`footplate-menu --help`": home.median_s("menu", "--help"),
        "`footplate-run --help`": home.median_s("run", "--help"),
        "`--help` of its slowest command": max(home.median_s("run", name, "--help") for name in names),
        "`inspect` of the largest file of each kind, median": statistics.median(inspect_s),
        "The same, worst": max(inspect_s),
    }
    return [Result(name, time_s, "s", _QUICK_S) for name, time_s in times_s.items()]


def _features(home: _Home, content: Path) -> list[Result]:
    large, small, save = content / "ROUTES" / "Roztocze", content / "ROUTES" / "lalek TD", home.folder / "run.fpsave"
    commands = {
        "`simulate` the activity of `lalek TD`": ("simulate", small, "--activity=Test A - B"),
        "`simulate` and save `P22108 Solina`": ("simulate", large, "--activity=P22108 Solina", f"--save={save}"),
        "Resume that save": ("simulate", f"--resume={save}", "--seconds=0"),
        "Replay it": ("simulate", f"--replay={save}"),
        "`simulate` the timetable `Roztocze 2001`": ("simulate", large, "--timetable=Roztocze 2001"),
        "`check` of `lalek TD`": ("check", small),
        "`journeys --day` on Roztocze": ("journeys", large, "--day"),
        "`plan` on Roztocze": ("plan", large),
        "`airline` on Roztocze, 20 years": ("airline", large, "--years=20"),
    }
    results = []
    for name, words in commands.items():
        shutil.rmtree(home.folder / "cache" / "content", ignore_errors=True)
        target_s = 2.0 if words[0] == "plan" else None
        results.append(Result(f"{name}, first run", home.time_s("run", *words), "s", target_s))
        results.append(Result("The same again", home.time_s("run", *words), "s", target_s))
    return results
