"""The programs that the menu starts: the game, and before it the job that compiles the game's kernels.

`Children.close` ends whichever is still running, and the menu calls it however it exits.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import psutil

from common.folders import warnings_file
from common.results import Mark
from menu.choices import Notice
from menu.listings import counted

RUN = (sys.executable, "-P", "-m", "run")

_LAST_WORDS = 600
_GRACE_S = 3.0
_OUTCOMES = {"success": "Activity completed.", "failure": "Activity failed."}


class _Player(msgspec.Struct):
    distance_m: float = 0.0


class _Activity(msgspec.Struct):
    outcome: str = ""
    marks: list[Mark] = []
    remarks: list[str] = []
    tip: str = ""


class _Report(msgspec.Struct):
    player: _Player | None = None
    activity: _Activity | None = None
    warnings: list[str] = []


class Children:
    def __init__(self, run: Sequence[str] = RUN) -> None:
        self._run = run
        self._processes: list[subprocess.Popen[bytes]] = []

    def prepare(self) -> None:
        """Only the first call does anything. If it fails, the game compiles what it needs and says what is wrong."""
        if self._processes:
            return
        process = self._start(["prepare"], output=subprocess.DEVNULL)
        with contextlib.suppress(psutil.Error):
            psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))

    def drive(self, arguments: Sequence[str], wait: Callable[[], None], length_text: Callable[[float], str]) -> Notice:
        """Runs the game, calling `wait` again and again until it ends, and says how it went."""
        with tempfile.TemporaryDirectory(prefix="footplate-", ignore_cleanup_errors=True) as folder:
            report, errors = Path(folder, "report.json"), Path(folder, "errors.txt")
            with errors.open("wb") as stream:
                game = self._start(["drive", *arguments, f"--report={report}"], errors=stream.fileno())
            while game.poll() is None:
                wait()
            said = errors.read_text(encoding="utf-8", errors="replace")
            print(said, end="", file=sys.stderr)
            return _summary(report, length_text) if game.returncode == 0 else _failure(game.returncode, said)

    def close(self) -> None:
        for process in self._processes:
            process.terminate()
            try:
                process.wait(_GRACE_S)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _start(
        self, arguments: Sequence[str], *, output: int | None = None, errors: int = subprocess.DEVNULL
    ) -> subprocess.Popen[bytes]:
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
        command = [*self._run, *arguments]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=environment)
        self._processes.append(process)
        return process


def _summary(file: Path, length_text: Callable[[float], str]) -> Notice:
    try:
        report = msgspec.json.decode(file.read_bytes(), type=_Report)
    except (OSError, msgspec.DecodeError):
        return Notice("The game was closed before the run began.")
    activity = report.activity or _Activity()
    sentences = [
        _OUTCOMES.get(activity.outcome, ""),
        *activity.remarks,
        f"You drove {length_text(report.player.distance_m)}." if report.player else "",
        f"{counted(len(report.warnings), 'warning')} in {warnings_file()}" if report.warnings else "",
    ]
    marks = "  ·  ".join(f"{mark.subject} {mark.text if mark.score is None else mark.score}" for mark in activity.marks)
    lines = [" ".join(filter(None, sentences)), marks, activity.tip]
    return Notice("\n".join(filter(None, lines)), file=warnings_file() if report.warnings else None)


def _failure(status: int, said: str) -> Notice:
    last_words = "\n".join([line for line in said.splitlines() if line.strip()][-2:])[-_LAST_WORDS:]
    if status in (1, 2) and last_words:
        return Notice(f"The game stopped. {last_words}", True, warnings_file() if warnings_file().exists() else None)
    return Notice(f"The game ended unexpectedly, with status {status}. {last_words}".strip(), True)
