"""A short run of the fuzzer, in a child so that a crash or a hang is only a failure. `__main__` has longer ones."""

import ast
import os
import subprocess
import sys
import warnings

import pytest

pytest.importorskip("resource", reason="the caps on memory and time need Unix")

from common.errors import ContentError
from tests.fuzz import harness

PACKAGES = "common", "msts", "physics", "simulator", "viewer3d", "run", "menu"


def readers_in(package):
    """The functions named `read_...` that start from a path, and are not handed its bytes as well."""
    for file in (harness.PROJECT / package).rglob("*.py"):
        if b"\ndef read_" in (source := file.read_bytes()):
            for each in ast.parse(source).body:
                if isinstance(each, ast.FunctionDef) and each.name.startswith("read_") and each.args.args:
                    first, *others = map(ast.unparse, each.args.args)
                    yield from [each.name] if "Path" in first and "memoryview" not in "".join(others) else []


def test_every_reader_is_fuzzed_and_no_case_is_a_fault(demo_content):
    child = subprocess.run(
        [sys.executable, "-m", "tests.fuzz"],
        cwd=harness.PROJECT,
        env=os.environ | {"FOOTPLATE_DEMO": str(demo_content)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert child.returncode == 0, child.stdout + child.stderr
    readers = {name for package in PACKAGES for name in readers_in(package)}
    assert "read_shape" in readers
    assert not readers - set(child.stdout.rpartition("Read by:")[2].split()), "add a target to tests/fuzz/targets.py"


def refuse():
    raise ContentError("a", "no")


def blame_a_kernel_s_overrun_on_the_file():
    raise ContentError("a", "no") from IndexError("index is out of bounds")


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("use", "fault"),
    [
        (refuse, ""),
        (lambda: [][0], "IndexError"),
        (lambda: warnings.warn("overflow", RuntimeWarning, stacklevel=1), "overflow"),
        (blame_a_kernel_s_overrun_on_the_file, "IndexError"),
        (spin, "TooSlow"),
    ],
)
def test_the_harness_tells_a_fault_from_a_refusal_and_puts_the_file_back(tmp_path, monkeypatch, use, fault):
    monkeypatch.setattr(harness, "MOST_CPU_S", 0.05)
    (file := tmp_path / "a").write_bytes(b"whole")
    outcome = harness.run_case("a", harness.Target(file, use, mutate=lambda *_: b"changed"), 0)
    assert outcome.refused == (not fault) and fault in outcome.fault and bool(fault) == bool(outcome.fault)
    assert file.read_bytes() == b"whole"
