"""How the records of a `.wag` or `.eng` declare their keys: each field is annotated with a `Key`.

`stock_reader` and `stock_writer` both work from these annotations.
"""

import functools
from typing import Any, get_args, get_type_hints

import msgspec

from msts.quantities import PLAIN, PRESSURE, VACUUM, VACUUM_RATE, Measure


class Key:
    """Where a field is in its block. `paths` are alternatives, best first, with `/` between nested keys.

    `measures` are the units of its numbers, repeated as needed. With `pipe`, a vacuum vehicle's bare numbers are inHg.
    A record with no path has its fields in the same block as its owner. `item` picks one of a block's values.
    """

    def __init__(self, paths: str = "", *measures: Measure, pipe: bool = False, item: int = 0) -> None:
        self.paths, self.measures, self.pipe, self.item = paths.split(), measures or (PLAIN,), pipe, item

    def units(self, vacuum: bool) -> tuple[Measure, ...]:
        if self.pipe and vacuum:
            return (VACUUM if self.measures[0] is PRESSURE else VACUUM_RATE,)
        return self.measures


Numbers = tuple[float, ...]
"""A list of values; in a table, x and y by turns."""


class Record(msgspec.Struct, frozen=True):
    pass


@functools.cache
def keyed_fields(record: type[Record]) -> list[tuple[str, Any, Key]]:
    """The name, type and key of each field."""
    hints = get_type_hints(record, include_extras=True)
    return [(name, get_args(hints[name])[0], get_args(hints[name])[1]) for name in record.__struct_fields__]
