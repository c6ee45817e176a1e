"""What `check` prints: a few lines under each cause to read, or every problem as JSON."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from common.errors import place
from common.warnings_log import Problem
from common.wording import counted, printable
from run.checking.survey import Survey

_SHOWN = 5
_PARTICULARS = re.compile(r"\S*[\d_.]\S*")


def as_json_text(result: Survey) -> str:
    problems = [
        {"file": each.file, "line": each.line, "message": each.message, "cause": cause, "count": each.count}
        for each, cause in result.found
    ]
    return json.dumps({"folder": str(result.folder), "files": result.files, "problems": problems}, indent=1)


def as_text(result: Survey, *, whole: bool) -> str:
    lines, total, is_cut = [], 0, False
    for cause, found in groupby(result.found, lambda each: each.cause):
        problems = _merged([each.problem for each in found])
        shown = problems if whole or len(problems) <= _SHOWN + 1 else _sample(problems)
        lines += [f"{cause} ({len(problems):,})", *(f"  {_line(each, result.folder)}" for each in shown)]
        if len(shown) < len(problems):
            lines.append(f"  and {len(problems) - len(shown):,} more")
            is_cut = True
        lines.append("")
        total += len(problems)
    verdict = counted(total, "problem") if total else "No problems"
    advice = " --all lists every one." if is_cut else ""
    return "\n".join([*lines, f"{verdict} in {counted(result.files, 'file')} of {result.folder}.{advice}"])


def _merged(problems: Sequence[Problem]) -> list[Problem]:
    """A file that is missing to many in one folder is one problem, cited where it is first named."""
    merged: dict[object, Problem] = {}
    for each in problems:
        key = (Path(each.file).parent, each.lacks) if each.lacks else each
        first = merged.get(key)
        merged[key] = replace(first, count=first.count + each.count) if first else each
    return list(merged.values())


def _sample(problems: Sequence[Problem]) -> list[Problem]:
    """The commonest of each sort of message, before a second of any."""
    seen: Counter[str] = Counter()
    ranks = {}
    for each in sorted(problems, key=lambda each: -each.count):
        sort = _PARTICULARS.sub("", each.message)
        ranks[each] = seen[sort], -each.count
        seen[sort] += 1
    chosen = set(sorted(ranks, key=ranks.__getitem__)[:_SHOWN])
    return [each for each in problems if each in chosen]


def _line(problem: Problem, folder: Path) -> str:
    file = Path(problem.file)
    short = str(file.relative_to(folder)) if folder in file.parents else problem.file
    times = f" ({problem.count:,} times)" if problem.count > 1 else ""
    return printable(f"{place(short, problem.line)}: {problem.message}{times}")
