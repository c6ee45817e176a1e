"""One piece of checking, as a worker process runs it.

A check is a function of a file that reads it as the game does. What is wrong comes out as the game's own warnings, and
the check returns or yields a `Job` for each further file that this one names.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from common.errors import ContentError
from common.warnings_log import Problem, collecting, warn, warn_unusable
from msts.lines import lines_naming


class Job(NamedTuple):
    """Equal jobs are run once, however many files ask for them."""

    check: Callable[..., "Iterable[Job] | None"]
    file: Path
    given: tuple[Hashable, ...] = ()
    """The check's further arguments."""
    cause: str = ""
    """Of what it finds, except missing files. With none, the kind of the faulty file says."""


class Found(NamedTuple):
    problem: Problem
    cause: str


def run_jobs(jobs: Sequence[Job]) -> list[tuple[list[Found], list[Job]]]:
    return [_run(job) for job in jobs]


def _run(job: Job) -> tuple[list[Found], list[Job]]:
    further: list[Job] = []
    with collecting() as log:
        try:
            further.extend(job.check(job.file, *job.given) or ())
        except ContentError as error:
            warn_unusable(error, "it cannot be used")
        except Exception as error:
            warn(job.file, f"Footplate met a fault of its own in checking this ({type(error).__name__}: {error})")
    return [Found(problem, job.cause) for problem in _with_lines(log.problems())], further


def _with_lines(problems: Sequence[Problem]) -> list[Problem]:
    """A missing file is cited where it is first named."""
    wanted = defaultdict(list)
    for problem in problems:
        if problem.lacks and not problem.line:
            wanted[problem.file].append(problem.lacks)
    lines = {file: lines_naming(Path(file), names) for file, names in wanted.items()}
    return [
        replace(each, line=lines[each.file][each.lacks]) if each.lacks and not each.line else each for each in problems
    ]
