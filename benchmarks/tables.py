"""A benchmark's results as a table: for the terminal, or in Markdown, in its place in a page.

That place is the table below the line `<!-- benchmark: NAME -->`. A page that lacks the line gets both at its end.
"""

import re
from collections.abc import Sequence

from rich.markup import escape
from rich.table import Table

from benchmarks.unit import Result


def terminal_table(title: str, peer: str, results: Sequence[Result]) -> Table:
    head, *rows = _cells(peer, results)
    table = Table(*head, title=title)
    for row in rows:
        table.add_row(*(escape(cell.replace("`", "")) for cell in row))
    return table


def with_table(page: str, name: str, peer: str, results: Sequence[Result]) -> str:
    head, *rows = (f"| {' | '.join(row)} |\n" for row in _cells(peer, results))
    mark = f"<!-- benchmark: {name} -->\n"
    table = "".join([mark, "\n", head, "|---" * (head.count("|") - 1) + "|\n", *rows])
    page, places = re.subn(re.escape(mark) + r"(?:\n?(?:\|.*\n)+)?", lambda _: table, page)
    return page if places else f"{page}\n{table}".lstrip()


def _cells(peer: str, results: Sequence[Result]) -> list[list[str]]:
    """With the headings first, and no column that would be empty."""
    rows = [
        [
            result.name,
            _figure(result.value, result.unit) + ", MISSED" * result.missed,
            _figure(result.target, result.unit),
            _figure(result.peer, result.unit),
            _figure(result.peer / result.value, "x") if result.peer and result.value else "",
        ]
        for result in results
    ]
    head = ["Work", "Measured", "Target", peer or "Peer", "Faster by"]
    used = [column for column in range(len(head)) if any(row[column] for row in rows)]
    return [[row[column] for column in used] for row in (head, *rows)]


def _figure(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + unit if unit[:1] in ("x", "%") else f"{number} {unit}".strip()
