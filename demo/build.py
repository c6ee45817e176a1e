"""Writes the whole demo into a folder, its parts side by side on all cores. The same sources give the same bytes."""

import gc
import pkgutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import NamedTuple

from common.pools import process_pool, usable_cpus


class _Part(NamedTuple):
    writer: str
    step: str
    usual_s: float


PARTS = {
    "vale": _Part("demo.route.build:write_route", "Laying the line and painting the land", 11.0),
    "cabs": _Part("demo.cabs.build:write_cabs", "Fitting out the cabs", 3.0),
    "trains": _Part("demo.stock.roster:write_trains", "Building the trains", 2.5),
    "lakes": _Part("demo.route.build:write_route", "Laying the Lakes Line", 2.0),
    "sounds": _Part("demo.sounds.build:write_sounds", "Making the sounds", 2.0),
    "people": _Part("demo.people.crowd:write_people", "Dressing the passengers", 0.5),
    "shared": _Part("demo.shared_files:write_shared_files", "Painting trees and track", 1.0),
    "airline": _Part("demo.airline.build:write_airline", "Building the aircraft", 0.7),
}
"""The longest first. None reads what another writes."""
_REPORT_S = 0.2


def build(root: Path, progress: Callable[[float, str], None], names: Sequence[str] = ()) -> None:
    """With no names, every part."""
    parts = {name: part for name, part in PARTS.items() if name in names or not names}
    cores = min(len(parts), usable_cpus())
    total_s, begun_s = sum(part.usual_s for part in parts.values()), time.monotonic()
    progress(0.0, "Starting")
    with process_pool(cores) as pool:
        left = {pool.submit(_write, name, root): part for name, part in parts.items()}
        while left:
            for future in wait(left, _REPORT_S).done:
                future.result()
                del left[future]
            if left:
                done = 1 - sum(part.usual_s for part in left.values()) / total_s
                expected = 1 - 0.1 ** ((time.monotonic() - begun_s) / max(total_s / cores, _longest_s(parts)))
                progress(max(done, expected), list(left.values())[:cores][-1].step)
    progress(1.0, "The demo is ready")


def _longest_s(parts: dict[str, _Part]) -> float:
    return max(part.usual_s for part in parts.values())


def _write(name: str, root: Path) -> None:
    gc.set_threshold(100_000)  # A route is a great many small objects, and few of them are garbage.
    from demo.description import PLANS

    pkgutil.resolve_name(PARTS[name].writer)(root, *([PLANS[name]] if name in PLANS else []))
