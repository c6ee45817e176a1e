"""How benchmarks start the game as a command, and read its report."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

NO_DRAWING = {"GALLIUM_NOOP": "1"}
"""Mesa then draws nothing, which leaves the program's own cost, as on a graphics card. It reads this only once."""
OFFSCREEN = ("--offscreen", "--preset=low", "--size=1280x720")


def home_in(folder: str | Path) -> dict[str, str]:
    """The environment of a game that keeps its files there, and its bytecode as a player's does."""
    return {"FOOTPLATE_HOME": str(folder), "PYTHONDONTWRITEBYTECODE": ""}


def coal_train(content: Path) -> list[str]:
    return [str(content / "ROUTES" / "stjlc"), "--path=path51", "--consist=Coal 50"]


def drive(home: str, *arguments: str, env: dict[str, str] | None = None) -> dict[str, Any]:
    """The report of one run with no window."""
    report = Path(home, "report.json")
    command = [sys.executable, "-m", "run", "drive", *OFFSCREEN, *arguments, f"--report={report}"]
    subprocess.run(command, env=os.environ | home_in(home) | (env or {}), check=True, capture_output=True)
    return read_report(report)


def read_report(file: Path) -> dict[str, Any]:
    return json.loads(file.read_text(encoding="utf-8"))


def own_ms(frames: dict[str, Any]) -> float:
    """Of the usual frame, on the render thread and the updater together."""
    return frames["render_cpu_ms"]["median"] + frames["updater_cpu_ms"]["median"]
