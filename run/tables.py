"""Rows of figures for the terminal or a CSV file. Text from content stays text in both."""

import csv
import io
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from common.wording import printable
from run.outputs import write_output

Row = Mapping[str, object]
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
_UNFOLDED_WIDTH = 1000


def print_table(title: str, rows: Sequence[Row]) -> None:
    """Only a terminal's width folds its cells, and nothing is ever cut short."""
    table = Table(box=None, pad_edge=False)
    for name, value in rows[0].items() if rows else ():
        heading = name.replace("_", " ").capitalize()
        table.add_column(heading, justify="left" if isinstance(value, str) else "right", overflow="fold")
    for row in rows:
        table.add_row(*(_text(f"{value:,}" if isinstance(value, int) else str(value)) for value in row.values()))
    console = Console(width=None if sys.stdout.isatty() else _UNFOLDED_WIDTH)
    console.print(_text(title), soft_wrap=True)
    if rows:
        console.print(table)


def write_csv(file: Path, rows: Sequence[Row]) -> None:
    """With a byte-order mark, by which Excel knows UTF-8, and an apostrophe before what it would take for a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([list(rows[0])] if rows else [])
    for row in rows:
        writer.writerow(f"'{v}" if isinstance(v, str) and v.startswith(_FORMULA_SIGNS) else v for v in row.values())
    write_output(file, text.getvalue().encode("utf-8-sig", "replace"))


def _text(words: str) -> Text:
    """With no markup, and no control codes for the terminal."""
    return Text(printable(words))
