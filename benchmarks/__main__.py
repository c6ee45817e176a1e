"""Runs the benchmarks and prints each figure beside its target and its peer.

The content folder holds the three real routes and the real trains. Each benchmark has a process of its own, and one
that fails costs only itself. The exit status is 1 if one fails or misses a target.
"""

import argparse
import sys
from pathlib import Path

from rich.console import Console

from benchmarks.tables import terminal_table, with_table
from benchmarks.unit import Result, measure_named
from common.atomic import write_whole
from common.pools import process_pool

PEERS = {
    "reading": "Open Rails",
    "simulation": "Open Rails",
    "railway": "TSRE5vc",
    "viewing": "TSRE5",
    "cabs": "",
    "sound": "",
    "menu": "TSRE5",
    "commands": "",
    "saving": "",
    "maps": "",
    "tower": "",
    "passengers": "scipy",
    "planner": "Best other solver",
    "services": "",
    "airline": "",
    "checking": "",
    "flying": "",
    "driving": "",
    "serving": "",
    "scaling": "",
}
"""Each benchmark's module, and whose figures it is set against."""


def main(words: list[str] | None = None) -> int:
    arguments, console, faults = _arguments(words), Console(width=120), []
    for name in arguments.names or PEERS:
        try:
            unit_s, results = _measure_apart(name, arguments.content.absolute())
        except Exception as error:
            faults.append(f"{name} failed: {_cause(error)}")
            console.print(faults[-1], markup=False)
            continue
        console.print(terminal_table(f"{name} (U = {1000 * unit_s:.0f} ms)", PEERS[name], results))
        faults += [f"{name} missed: {result.name}" for result in results if result.missed]
        if page := arguments.markdown:
            text = page.read_text(encoding="utf-8") if page.exists() else ""
            write_whole(page, with_table(text, name, PEERS[name], results).encode())
    console.print("\n".join(faults) or "Every target is met.", markup=False)
    return int(bool(faults))


def _arguments(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("content", type=Path, metavar="CONTENT_FOLDER")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"with none, all: {', '.join(PEERS)}")
    parser.add_argument(
        "--markdown", type=Path, metavar="F.md", help="also write the tables into a page, such as docs/performance.md"
    )
    arguments = parser.parse_intermixed_args(words)
    if unknown := set(arguments.names) - set(PEERS):
        parser.error(f"no benchmark is called {unknown.pop()}")
    if not (arguments.content / "GLOBAL" / "tsection.dat").is_file():
        parser.error(f"{arguments.content} has no GLOBAL/tsection.dat, by which times are measured")
    return arguments


def _measure_apart(name: str, content: Path) -> tuple[float, list[Result]]:
    with process_pool(1) as pool:
        return pool.submit(measure_named, name, content).result()


def _cause(error: Exception) -> str:
    """With the last words of a command that failed."""
    said = getattr(error, "stderr", None) or b""
    last_lines = (said.decode(errors="replace") if isinstance(said, bytes) else said).splitlines()[-1:]
    return " ".join([f"{type(error).__name__}: {error}", *last_lines])


if __name__ == "__main__":
    sys.exit(main())
