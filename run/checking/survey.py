"""Runs all the checks of a route or an install on every core, with a progress bar on a terminal."""

import os
from collections import deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from common.errors import UsageError
from common.folders import typed_path
from common.pools import process_pool, usable_cpus
from common.settings import load_settings
from demo.install import demo_folder
from msts.catalog import find_route, route_folders
from msts.content import Content
from msts.lookup import find
from run.checking.causes import sorted_out
from run.checking.jobs import Found, Job, run_jobs
from run.checking.routes import check_route
from run.checking.stock import check_trains

_MOST_WORKERS = 16
_LARGEST_BATCH = 16


class Survey(NamedTuple):
    folder: Path
    files: int
    """How many were read."""
    found: list[Found]


def survey(name: str) -> Survey:
    folder, jobs = first_jobs(name)
    found, done = _run_all(jobs)
    return Survey(folder, len({job.file for job in done}), sorted_out(found))


def first_jobs(name: str) -> tuple[Path, list[Job]]:
    """The folder that `name` means, and the jobs from which all others follow."""
    demo, others = demo_folder(), load_settings().content_roots
    folder = typed_path(name)
    routes, trains = route_folders(folder), find(folder, "TRAINS")
    if not routes and not trains:
        if os.path.isdir(folder):  # noqa: PTH112 (never raises)
            raise UsageError(f"{folder} is neither a route nor an install: it has no .trk file, ROUTES or TRAINS.")
        folder = find_route(name, (*others, demo))
        routes = [folder]
    jobs = [Job(check_route, route, (Content(route, demo, others),)) for route in routes]
    return folder, jobs + ([Job(check_trains, trains, (Content(trains, demo, others),))] if trains else [])


def _run_all(first: Iterable[Job]) -> tuple[list[Found], set[Job]]:
    waiting = deque(first)
    known, found = set(waiting), list[Found]()
    running: set[Future[list[tuple[list[Found], list[Job]]]]] = set()
    workers, console = min(usable_cpus(), _MOST_WORKERS), Console(stderr=True)
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with process_pool(workers) as pool, bar:
        task = bar.add_task("Checking", total=None)
        while waiting or running:
            while waiting and len(running) < 2 * workers:
                count = min(1 + len(waiting) // (8 * workers), _LARGEST_BATCH)
                running.add(pool.submit(run_jobs, [waiting.popleft() for _ in range(count)]))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for problems, further in (outcome for batch in finished for outcome in batch.result()):
                found += problems
                waiting += [job for job in dict.fromkeys(further) if job not in known]
                known.update(further)
                bar.update(task, total=len(known), advance=1)
    return found, known
