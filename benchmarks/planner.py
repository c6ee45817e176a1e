"""How fast the revenue planner proves the boards that `FOOTPLATE_TEST_BOARDS` holds, and how fast a tile is laid."""

import json
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from benchmarks.timing import cpu_s, median_cpu_s
from benchmarks.unit import Result, named_folder
from simulator.planner.boards.board import read_board
from simulator.planner.boards.hex_map import HexMap

_HARDEST, _LARGEST = "whatif-1817-1", "made-huge-2"
_PEER_UNIT_S = 0.115
_MEDIAN_PEER_U = 0.004 / _PEER_UNIT_S


def measure(content: Path, unit_s: float) -> list[Result]:
    files = sorted(named_folder("FOOTPLATE_TEST_BOARDS").glob("*.json"))
    command = [sys.executable, "-m", "run", "plan", *map(str, files), "--json"]
    entries = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    units = {}
    for file, entry in zip(files, entries, strict=True):
        if (entry["revenue"], entry["proven"]) != (json.loads(file.read_bytes())["best"]["revenue"], True):
            raise RuntimeError(f"{file.name} is not solved")
        units[file.stem] = entry["search_cpu_s"] / unit_s
    hardest = units.pop(_HARDEST)
    hard = [units.pop(name) for name in list(units) if name.startswith(("whatif", "made"))]
    kept_s = [_search_s(file) for file in files if file.stem in units]
    shares = _update_shares(files[0].with_stem(_LARGEST))
    return [
        Result("Real positions, median", statistics.median(units.values()), "U", _MEDIAN_PEER_U / 2, _MEDIAN_PEER_U),
        Result("The same with the track already traced, as between turns", statistics.median(kept_s) / unit_s, "U"),
        Result("Real positions, worst", max(units.values()), "U", 0.45, 0.105 / _PEER_UNIT_S),
        Result(f"{len(hard)} hard boards together", sum(hard), "U", 18, 4.3 / _PEER_UNIT_S),
        Result(_HARDEST, hardest, "U", 175, 44.7 / _PEER_UNIT_S),
        Result(f"Laying a tile on {_LARGEST}, mean", 100 * statistics.mean(shares), "% of a rebuild", target=10),
        Result("The same, worst", 100 * max(shares), "% of a rebuild"),
    ]


def _search_s(file: Path) -> float:
    board = read_board(file)
    return cpu_s(partial(HexMap(board.hexes).best_runs, board.company, board.trains, board.bonuses))


def _update_shares(file: Path) -> list[float]:
    """Each tile in turn is taken up, and laid again."""
    hexes, updates_s = read_board(file).hexes, []
    laid, rebuild_s = HexMap(hexes), median_cpu_s(lambda: HexMap(hexes))
    for tile in hexes:
        times_s = []
        for _ in range(3):
            laid.lay(replace(tile, paths=(), stops=()))
            times_s.append(cpu_s(partial(laid.lay, tile)))
        updates_s.append(statistics.median(times_s))
    if laid.graph != HexMap(hexes).graph:
        raise RuntimeError("the updated graph differs from a rebuilt one")
    return [update_s / rebuild_s for update_s in updates_s]
