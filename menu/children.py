"""The game, as the menu starts it: ahead of time, with its kernels and workers ready (`run.driving.standby`).

`Children.close` ends it, waiting or playing, and the menu calls that however it exits.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from common.errors import FatalError
from common.folders import warnings_file
from common.results import Result

RUN = (sys.executable, "-P", "-m", "run")

_LAST_WORDS = 600
_GRACE_S = 3.0


class Notice(NamedTuple):
    """A message under the menu's top bar, and a file that the player may open from it."""

    text: str
    is_trouble: bool = False
    file: Path | None = None


def in_utf8() -> dict[str, str]:
    """The environment for a child whose words the menu reads."""
    return os.environ | {"PYTHONIOENCODING": "utf-8"}


def show_file(file: Path) -> None:
    """In the program that the system has for it. Windows would misread the accents in a `file:` address."""
    webbrowser.open(str(file) if sys.platform == "win32" else file.as_uri())


class _Player(msgspec.Struct):
    distance_m: float


class Report(msgspec.Struct):
    """The part of the game's `--report` that matters here."""

    player: _Player
    activity: Result
    warnings: list[str]
    timing: dict[str, float] = {}


class Children:
    def __init__(self, run: Sequence[str] = RUN) -> None:
        self._run = run
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="footplate-", ignore_cleanup_errors=True)
        except OSError as error:
            raise FatalError(f"The disk is full, or temporary files cannot be written ({error}).") from error
        self._progress, self._report, self._errors = (
            Path(self._folder.name, name) for name in ("progress", "report.json", "errors")
        )
        self._game: subprocess.Popen[bytes] | None = None
        self._readiness = 0.0

    @property
    def readiness(self) -> float:
        """From 0 to 1. A game that has died counts as ready: `drive` starts another, which can say what is wrong."""
        if self._readiness < 1 and self._game:
            with contextlib.suppress(OSError, ValueError):
                self._readiness = 1.0 if self._game.poll() is not None else float(self._progress.read_bytes() or 1)
        return self._readiness

    def stand_by(self) -> subprocess.Popen[bytes]:
        """Starts a game, unless one is waiting."""
        if self._game and self._game.poll() is None:
            return self._game
        self._end_game()
        self._readiness = 0.0
        for file in (self._progress, self._report):
            file.unlink(missing_ok=True)
        command = [*self._run, "standby", str(os.getpid()), str(self._progress)]
        self._errors.parent.mkdir(exist_ok=True)  # Systems clear out old temporary folders.
        with self._errors.open("wb") as errors:
            # From a shortcut Windows gives the menu no output, and the game would inherit a broken pipe.
            output = None if sys.stdout else subprocess.DEVNULL
            self._game = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors, env=in_utf8())
        return self._game

    def drive(self, arguments: Sequence[str], wait: Callable[[], None]) -> Report | Notice:
        """Runs the game, calling `wait` again and again until it ends. Then another stands by."""
        game = self.stand_by()
        assert game.stdin
        with contextlib.suppress(OSError), game.stdin:
            game.stdin.write(json.dumps(["drive", *arguments, f"--report={self._report}"]).encode())
        while game.poll() is None:
            wait()
        said = ""
        with contextlib.suppress(OSError):
            said = self._errors.read_text(encoding="utf-8", errors="replace")
        print(said, end="", file=sys.stderr)
        ending = _report_in(self._report) if game.returncode == 0 else failure(game.returncode, said)
        self.stand_by()
        return ending

    def close(self) -> None:
        self._end_game()
        self._folder.cleanup()

    def _end_game(self) -> None:
        if game := self._game:
            game.terminate()
            try:
                game.wait(_GRACE_S)
            except subprocess.TimeoutExpired:
                game.kill()
                game.wait()
            if game.stdin:
                game.stdin.close()


def _report_in(file: Path) -> Report | Notice:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Report)
    except (OSError, msgspec.DecodeError):
        return Notice("The game was closed before the run began.")


def failure(status: int, said: str, lead: str = "The game stopped.") -> Notice:
    last_words = "\n".join([line for line in said.splitlines() if line.strip()][-2:])[-_LAST_WORDS:]
    if status in (1, 2) and last_words:
        return Notice(f"{lead} {last_words}", True, warnings_file() if warnings_file().exists() else None)
    return Notice(f"The game ended unexpectedly, with status {status}. {last_words}".strip(), True)
