"""Writes the whole demo into an empty folder."""

from collections.abc import Callable
from pathlib import Path


def build(root: Path, progress: Callable[[float, str], None]) -> None:
    (root / "ROUTES").mkdir()
    progress(1.0, "Done")
