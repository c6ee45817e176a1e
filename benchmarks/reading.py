"""Reading the real content on one core, against Open Rails's readers on the same files.

With no cache, the readers alone are timed, ending in finished arrays, and nothing is written. With a warm one, the
game's own loading jobs are timed, which give what is ready to draw: tiles, models and mipmaps. Every byte of their
arrays is then read. The pass that fills the cache makes all that and writes it, so it has no peer.

Each figure is the least CPU time of a few passes, and counts only if the pass found as much as Open Rails did.
"""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import msgspec
import numpy as np
from zlib_ng.zlib_ng import crc32

from benchmarks.unit import Result
from common.conditions import Season, Weather
from common.errors import ContentError
from common.warnings_log import collecting
from demo.install import demo_folder
from msts.content import Content
from msts.lookup import forget_listings
from msts.route import load_route
from msts.shape import read_shape
from msts.texture import read_texture
from msts.track_database import read_track_database
from msts.track_sections import read_track_sections
from msts.world import read_world, world_files
from simulator.track.layout import load_layout
from viewer3d.scenery.jobs import load_scenery, scenery_model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.objects import ShapeUse
from viewer3d.scenery.textures import TextureUse, load_texture

_PASSES = 3
_EACH_TIMES_FASTER, _TOTAL_TIMES_FASTER, _WARM_TIMES_FASTER = 2, 4, 15


class _Work(NamedTuple):
    name: str
    suffix: str
    count: Callable[[Path], int]
    """Reads a file and says how much it held."""
    files: int
    total: int
    peer_u: float
    load: Callable[[list[Setting], list[Path]], Iterable[object]]
    """As the game does, given the routes and the files that can be read."""


def _track_count(file: Path) -> int:
    if file.suffix == ".dat":
        return int(len(read_track_sections(file).shapes) > 0)
    return len(read_track_database(file).sections)


def _layouts(routes: list[Setting], _files: list[Path]) -> Iterable[object]:
    return (load_layout(each.content, each.route) for each in routes)


def _tiles(routes: list[Setting], _files: list[Path]) -> Iterable[object]:
    return (load_scenery(each, tile, frozenset()) for each in routes for tile in world_files(each.content.route))


def _models(_routes: list[Setting], files: list[Path]) -> Iterable[object]:
    return (scenery_model(ShapeUse(str(file)), False) for file in files)


def _textures(_routes: list[Setting], files: list[Path]) -> Iterable[object]:
    """As for cut-outs, which make the most."""
    return (load_texture(TextureUse(str(file), True, "", True)) for file in files)


_WORKS = (
    _Work("3 track databases and `tsection.dat`", ".tdb", _track_count, 4, 9_990 + 1, 4.1, _layouts),
    _Work("275 world files", ".w", lambda file: len(read_world(file).objects), 275, 76_173, 14.9, _tiles),
    _Work("879 shapes", ".s", lambda file: read_shape(file).triangles, 879, 508_678, 19.4, _models),
    _Work("609 textures", ".ace", lambda file: int(read_texture(file).width > 0), 609, 609, 15.6, _textures),
)


def measure(content: Path, unit_s: float) -> list[Result]:
    routes = [
        Setting(Content(file.parent, demo_folder()), load_route(file.parent), Season.SUMMER, Weather.CLEAR)
        for file in _files(content, ".tdb")[:-1]
    ]
    cold, warm, filling_s = [], [], 0.0
    for work in _WORKS:
        time_s, readable = min(_read(work, _files(content, work.suffix)) for _ in range(_PASSES))
        target_u = work.peer_u / _EACH_TIMES_FASTER
        cold.append(Result(f"No cache: {work.name}", time_s / unit_s, "U", target_u, work.peer_u))
        with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, FOOTPLATE_HOME=home):
            first_s, *later_s = (_load_s(work, routes, readable) for _ in range(1 + _PASSES))
        warm.append(Result(f"Warm cache: {work.name}", min(later_s) / unit_s, "U", peer=work.peer_u))
        filling_s += first_s
    return [
        *cold,
        _total("No cache: all four, writing none", cold, _TOTAL_TIMES_FASTER),
        Result("Filling the cache: reading, building all for drawing, and writing", filling_s / unit_s, "U"),
        *warm,
        _total("Warm cache: all four", warm, _WARM_TIMES_FASTER),
    ]


def _total(name: str, results: list[Result], times_faster: float) -> Result:
    peer_u = sum(work.peer_u for work in _WORKS)
    return Result(name, sum(result.value for result in results), "U", peer_u / times_faster, peer_u)


def _files(content: Path, suffix: str) -> list[Path]:
    files = sorted(file for file in content.rglob("*") if file.suffix.lower() == suffix)
    return files + [content / "GLOBAL" / "tsection.dat"] * (suffix == ".tdb")


def _read(work: _Work, files: list[Path]) -> tuple[float, list[Path]]:
    """The time, and the files that could be read."""
    forget_listings()
    counts = {}
    start_s = time.process_time()
    with collecting():
        for file in files:
            with contextlib.suppress(ContentError):
                counts[file] = work.count(file)
    elapsed_s = time.process_time() - start_s
    if (len(counts), sum(counts.values())) != (work.files, work.total):
        found = f"{len(counts)} files holding {sum(counts.values())}"
        raise RuntimeError(f"{work.name}: read {found}, where Open Rails has {work.files} holding {work.total}")
    return elapsed_s, list(counts)


def _load_s(work: _Work, routes: list[Setting], files: list[Path]) -> float:
    forget_listings()
    start_s = time.process_time()
    with collecting():
        loaded = sum(1 for each in work.load(routes, files) if msgspec.msgpack.encode(each, enc_hook=_touch))
    elapsed_s = time.process_time() - start_s
    if loaded != work.files - (work.suffix == ".tdb"):  # A layout holds what it needs of `tsection.dat`.
        raise RuntimeError(f"{work.name}: the game loaded {loaded}")
    return elapsed_s


def _touch(array: Any) -> int:
    return crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
