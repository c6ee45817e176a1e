"""Writes the whole demo into an empty folder."""

from collections.abc import Callable
from pathlib import Path

from demo.shared_files import write_shared_files
from demo.stock.roster import write_trains


def build(root: Path, progress: Callable[[float, str], None]) -> None:
    progress(0.0, "Painting trees and track")
    write_shared_files(root)
    progress(0.15, "Building trains")
    write_trains(root)
