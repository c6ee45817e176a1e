"""The unit U, by which times from different machines are compared, and the row that every benchmark reports.

1 U is the median CPU time of one regular-expression pass over the community's standard `tsection.dat`. The peers'
figures were taken where it was 115 ms. Each benchmark module has `measure(content, unit_s) -> list[Result]`.
"""

import importlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import median_cpu_s

_TOKEN = re.compile(r'"[^"]*"|[()]|[^\s()"]+')


class Result(NamedTuple):
    """Lower is better. `target` and `peer` are in the same unit as `value`."""

    name: str
    value: float
    unit: str
    target: float | None = None
    peer: float | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and self.value > self.target


def measure_named(name: str, content: Path) -> tuple[float, list[Result]]:
    """U, and the results of the benchmark of that name."""
    unit_s = measure_unit_s(content)
    return unit_s, importlib.import_module(f"benchmarks.{name}").measure(content, unit_s)


def named_folder(variable: str) -> Path:
    if not os.environ.get(variable):
        raise RuntimeError(f"set {variable} to the folder of its files")
    return Path(os.environ[variable])


def measure_unit_s(content: Path) -> float:
    text = (content / "GLOBAL" / "tsection.dat").read_bytes().decode("utf-8-sig")
    return median_cpu_s(lambda: _TOKEN.findall(text), 9)
