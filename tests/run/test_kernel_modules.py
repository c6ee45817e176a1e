"""All the kernels of a drive are compiled ahead, each by the process that was given it."""

import os
import subprocess
import sys
from pathlib import Path

from run.kernels import MODULES

PROJECT = Path(__file__).parents[2]


def test_every_module_with_kernels_is_listed_except_the_planners():
    files = (file for package in ("physics", "simulator", "viewer3d") for file in (PROJECT / package).rglob("*.py"))
    names = (file.relative_to(PROJECT).with_suffix("").parts for file in files if b"@entry_kernel" in file.read_bytes())
    assert {".".join(name) for name in names if "planner" not in name} == set(MODULES)


def test_a_process_compiles_its_own_module_and_not_those_that_it_imports(tmp_path):
    code = (
        "import sys; from common.kernels import compile_only; from run.kernels import MODULES, is_compiled\n"
        "compile_only(['simulator.trains.poses', 'simulator.trains.train'])\n"
        "print('physics.kernels.step' in sys.modules, *filter(is_compiled, MODULES))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    said = subprocess.run([sys.executable, "-c", code], env=environment, cwd=PROJECT, capture_output=True, check=True)
    assert said.stdout.split() == [b"True", b"simulator.trains.poses"]
