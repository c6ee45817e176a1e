"""Reading the real content with no cache, on one core, against Open Rails's readers on the same files.

Every reader ends in finished arrays. Each figure is the least CPU time of a few passes, and counts only if the pass
found as much as Open Rails did.
"""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.unit import Result
from common.errors import ContentError
from common.warnings_log import collecting
from msts.lookup import forget_listings
from msts.shape import read_shape
from msts.texture import read_texture
from msts.track_database import read_track_database
from msts.track_sections import read_track_sections
from msts.world import read_world

_PASSES = 3
_EACH_TIMES_FASTER, _TOTAL_TIMES_FASTER = 2, 3


class _Work(NamedTuple):
    name: str
    suffix: str
    count: Callable[[Path], int]
    """Reads a file and says how much it held."""
    files: int
    total: int
    peer_u: float


def _track_count(file: Path) -> int:
    if file.suffix == ".dat":
        return int(len(read_track_sections(file).shapes) > 0)
    return len(read_track_database(file).sections)


_WORKS = (
    _Work("track databases and tsection.dat", ".tdb", _track_count, 4, 9_990 + 1, 4.1),
    _Work("world files", ".w", lambda file: len(read_world(file).objects), 275, 76_173, 14.9),
    _Work("shapes", ".s", lambda file: read_shape(file).triangles, 879, 508_678, 19.4),
    _Work("textures", ".ace", lambda file: int(read_texture(file).width > 0), 609, 609, 15.6),
)


def measure(content: Path, unit_s: float) -> list[Result]:
    results = []
    for work in _WORKS:
        files = sorted(file for file in content.rglob("*") if file.suffix.lower() == work.suffix)
        files += [content / "GLOBAL" / "tsection.dat"] * (work.suffix == ".tdb")
        time_u = min(_pass_s(work, files) for _ in range(_PASSES)) / unit_s
        results.append(Result(f"Reading {work.name}", time_u, "U", work.peer_u / _EACH_TIMES_FASTER, work.peer_u))
    peer_u = sum(work.peer_u for work in _WORKS)
    total_u = sum(result.value for result in results)
    return [*results, Result("Reading all four", total_u, "U", peer_u / _TOTAL_TIMES_FASTER, peer_u)]


def _pass_s(work: _Work, files: list[Path]) -> float:
    forget_listings()
    counts = []
    start_s = time.process_time()
    with collecting():
        for file in files:
            with contextlib.suppress(ContentError):
                counts.append(work.count(file))
    elapsed_s = time.process_time() - start_s
    if (len(counts), sum(counts)) != (work.files, work.total):
        found = f"{len(counts)} files holding {sum(counts)}"
        raise AssertionError(f"{work.name}: read {found}, where Open Rails has {work.files} holding {work.total}")
    return elapsed_s
