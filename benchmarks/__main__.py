"""Runs the benchmarks and prints each figure beside its target and its peer.

    python -m benchmarks CONTENT_FOLDER [NAME...]

The content folder holds the three real routes and the real trains. The exit status is 1 if a target is missed.
"""

import argparse
import importlib
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table

from benchmarks.unit import Result, measure_unit_s

NAMES = (
    "reading",
    "simulation",
    "railway",
    "viewing",
    "cabs",
    "sound",
    "menu",
    "passengers",
    "planner",
    "services",
    "airline",
    "checking",
    "flying",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("content", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {unknown.pop()}")
    content, missed = arguments.content.absolute(), False
    for name in arguments.names or NAMES:
        unit_s = measure_unit_s(content)
        results = importlib.import_module(f"benchmarks.{name}").measure(content, unit_s)
        Console(width=120).print(_table(f"{name} (U = {1000 * unit_s:.0f} ms)", results))
        missed |= any(result.missed for result in results)
    return int(missed)


def _table(title: str, results: list[Result]) -> Table:
    table = Table("Work", "Measured", "Target", "Peer", "Against the peer", "", title=title)
    for result in results:
        figures = [
            f"{each:.4g} {result.unit}" if each is not None else ""
            for each in (result.value, result.target, result.peer)
        ]
        ratio = f"{result.peer / result.value:.1f}x" if result.peer and result.value else ""
        table.add_row(result.name, *figures, ratio, "MISSED" if result.missed else "")
    return table


if __name__ == "__main__":
    sys.exit(main())
