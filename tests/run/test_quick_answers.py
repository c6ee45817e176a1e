"""`--help` and `inspect` stay quick by leaving the heavy libraries alone. `benchmarks/commands.py` times them."""

import subprocess
import sys

import pytest
import typer

from run.main import app

HEAVY = {"numba", "scipy", "moderngl", "pyglet", "imgui_bundle", "highspy", "websockets", "cryptography"}
OURS = {"simulator", "physics", "viewer3d"}
EACH_IN_TURN = """
import importlib, sys
main, lines = importlib.import_module(sys.argv[1]).main, sys.argv[2:]
for line in lines:
    sys.argv[1:] = line.split("|")
    try:
        main()
    except SystemExit as end:
        assert not end.code, line
print(*{name.partition(".")[0] for name, module in sys.modules.items() if module}, file=sys.stderr)
"""


def packages_after(module, lines):
    done = subprocess.run([sys.executable, "-c", EACH_IN_TURN, module, *lines], capture_output=True, check=True)
    return set(done.stderr.decode().split())


@pytest.mark.parametrize("module", ["run.main", "menu.main", "launcher.main"])
def test_help_imports_nothing_heavy(module):
    commands = typer.main.get_command(app).commands if module == "run.main" else ()
    loaded = packages_after(module, ["--help", *(f"{name}|--help" for name in commands)])
    assert module.partition(".")[0] in loaded
    assert not loaded & {*HEAVY, *OURS, "numpy", "PIL"}


def test_inspect_imports_only_the_readers(demo_content):
    kinds = ("trk", "tdb", "w", "t", "s", "ace", "act", "pat", "con", "eng")
    files = [next(demo_content.rglob(f"*.{kind}")) for kind in kinds]
    loaded = packages_after("run.main", [f"inspect|{file}" for file in files])
    assert "msts" in loaded
    assert not loaded & {*HEAVY, *OURS}
