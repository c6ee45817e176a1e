"""The time that `footplate-run check` takes over the whole install, with nothing in the cache."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.unit import Result
from demo.install import demo_folder


def measure(content: Path, unit_s: float) -> list[Result]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"FOOTPLATE_HOME": home, "FOOTPLATE_DEMO": str(demo_folder())}
        command = [sys.executable, "-m", "run", "check", str(content), "--json"]
        before, began_s = os.times(), time.perf_counter()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        after, wall_s = os.times(), time.perf_counter() - began_s
    cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
    return [
        Result("Checking the whole install", wall_s, "s", 10.0),
        Result("Its CPU time, all processes (0 on Windows)", cpu_s, "s", 20.0),
    ]
