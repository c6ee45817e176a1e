"""The `footplate` command, and `python3 -m launcher` in a clone: sets up, checks, and starts the menu.

With no display it drives the demo on autopilot instead. In a clone it also runs the game's command line, the tests and
the linters in the same environment.
"""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from launcher import system_packages
from launcher.checks import Findings, examine
from launcher.environment import FOLDER_NAME, PROJECT, compile_sources, is_clone, python_for
from launcher.errors import SetupError

_DEMO_CLOCK_S = 180
_IMPORT_LINTER = "from importlinter.cli import lint_imports_command; lint_imports_command()"
_ON_EVERY_CORE = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile")
_LINTERS = {
    "ruff check": ["-m", "ruff", "check"],
    "ruff format": ["-m", "ruff", "format", "--check"],
    "mypy": ["-m", "mypy"],
    "import-linter": ["-c", _IMPORT_LINTER],
}
_COMMANDS = """\
commands:
  (none)          open the menu; with no display, drive the demo on autopilot
  run ARGS...     footplate-run, the game's command line (try `run --help`)
  test [ARGS...]  in a clone: install what the tests need, and run pytest with ARGS
  lint            in a clone: run ruff, mypy and import-linter
"""


def main() -> None:
    getattr(sys.stdout, "reconfigure", dict)(errors="backslashreplace")  # A folder need not be in the code page.
    try:
        sys.exit(_dispatch(sys.argv[1:]))
    except SetupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _dispatch(arguments: Sequence[str]) -> int:
    match arguments:
        case ["run", *rest]:
            return _hand_over([_players_python(), "-P", "-m", "run", *rest])
        case ["test", *rest]:
            return _test(rest)
        case ["lint"]:
            return _lint()
    parser = argparse.ArgumentParser(
        prog="python3 -m launcher" if is_clone(PROJECT) else "footplate",
        usage="%(prog)s [--check | COMMAND]",
        description="Sets up what Footplate needs, and starts it.",
        epilog=_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--check", action="store_true", help="only report on the packages, OpenGL and OpenAL")
    only_check = parser.parse_args(arguments).check
    python = _players_python()
    findings = examine(python)
    if only_check:
        print(findings.table())
    _require_playable(findings)
    return 0 if only_check else _play(python, findings)


def _require_playable(findings: Findings) -> None:
    if not findings.packages.ok:
        cure = f"Delete {PROJECT / FOLDER_NAME} and start again." if is_clone(PROJECT) else "Install Footplate again."
        raise SetupError(f"Footplate's packages are not in order: {findings.packages.text}\n{cure}")
    if findings.display.ok and not findings.opengl.ok:
        raise SetupError(findings.opengl.text)


def _play(python: Path, findings: Findings) -> int:
    if findings.display.ok:
        if not findings.openal.ok:
            print(f"OpenAL: {findings.openal.text}\nFootplate runs without it, in silence.")
        return _hand_over([python, "-P", "-m", "menu"])
    print(f"{findings.display.text}\nInstead of the menu, the autopilot will drive the demo for {_DEMO_CLOCK_S} s.")
    run: list[str | Path] = [python, "-P", "-m", "run"]
    if not findings.opengl.ok:
        print(f"There will be no picture: {findings.opengl.text}")
        return _hand_over([*run, "simulate", f"--seconds={_DEMO_CLOCK_S}"])
    picture = Path(findings.data_folder.text, "Footplate demo.png")
    print(f"Its picture will be {picture}")
    options = f"--offscreen --autopilot --seconds={_DEMO_CLOCK_S} --time-speed=90 --role=2"
    return _hand_over([*run, "drive", *options.split(), f"--screenshot={picture}"])


def _test(arguments: Sequence[str]) -> int:
    python = _developers_python()
    system_packages.install(system_packages.FOR_TESTS)
    if missing := system_packages.unmet(system_packages.FOR_TESTS):
        print(f"Some tests cannot run. {system_packages.advice(missing)}")
    compile_sources(PROJECT)  # The tests start the game many times.
    return _hand_over([python, "-m", "pytest", *_ON_EVERY_CORE, *arguments])


def _lint() -> int:
    python = _developers_python()
    failed = []
    for name, arguments in _LINTERS.items():
        print(f"== {name}", flush=True)
        if subprocess.call([python, *arguments]) != 0:
            failed.append(name)
    if failed:
        raise SetupError(f"Failed: {', '.join(failed)}.")
    return 0


def _players_python() -> Path:
    compile_sources(PROJECT)
    return python_for(PROJECT, for_tests=False)


def _developers_python() -> Path:
    if not is_clone(PROJECT):
        raise SetupError("The tests and linters come with a clone of Footplate. Run `python3 -m launcher test` there.")
    os.chdir(PROJECT)
    return python_for(PROJECT, for_tests=True)


def _hand_over(command: Sequence[str | Path]) -> int:
    """Becomes the command where the system can, so that signals reach it and no launcher is left waiting."""
    sys.stdout.flush()
    if sys.platform != "win32":
        os.execv(command[0], tuple(command))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the command too, and `call` would then kill it.
    return subprocess.call(command)
