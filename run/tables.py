"""Rows of figures for the terminal or a CSV file. Text from content stays text in both."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from common.atomic import write_whole
from run.report import explaining

Row = Mapping[str, object]
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def print_table(title: str, rows: Sequence[Row]) -> None:
    table = Table(title=_text(title), title_justify="left", box=None, pad_edge=False)
    for name, value in rows[0].items() if rows else ():
        table.add_column(name.replace("_", " ").capitalize(), justify="left" if isinstance(value, str) else "right")
    for row in rows:
        table.add_row(*(_text(f"{value:,}" if isinstance(value, int) else str(value)) for value in row.values()))
    Console().print(table)


def write_csv(file: Path, rows: Sequence[Row]) -> None:
    """With a byte-order mark, by which Excel knows UTF-8, and an apostrophe before what it would take for a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([list(rows[0])] if rows else [])
    for row in rows:
        writer.writerow(f"'{v}" if isinstance(v, str) and v.startswith(_FORMULA_SIGNS) else v for v in row.values())
    with explaining(file):
        write_whole(file, text.getvalue().encode("utf-8-sig", "replace"))


def _text(words: str) -> Text:
    """With no markup, and no control codes for the terminal."""
    return Text("".join(letter if letter.isprintable() else " " for letter in words))
