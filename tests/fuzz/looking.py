"""What is done with content short of playing it: `inspect`, `check`, and the menu's lists and previews."""

import contextlib
import functools
import io
from pathlib import Path

from common.sources import noting_sources
from common.warnings_log import collecting
from menu import listings
from menu.make_up import train_preview
from menu.previews import _way
from menu.route_map import route_map
from msts import catalog
from msts.content import Content
from run.checking.causes import sorted_out
from run.checking.jobs import run_jobs
from run.checking.listing import as_text
from run.checking.survey import Survey, first_jobs
from run.inspection import inspect_files

_NOT_LOOKED_AT = ("plan", "towns", "terrain.holes")
_MOST_CHECKS = 4


def targets(install, played):
    """The same files as in `played`, changed in the same ways."""

    @functools.cache
    def jobs():
        """Each check of the intact install, with the files that it reads."""
        known, waiting = {}, first_jobs(str(install))[1]
        while waiting:
            if (job := waiting.pop()) not in known:
                with noting_sources() as known[job]:
                    waiting += run_jobs([job])[0][1]
        return known

    def use(file):
        with contextlib.redirect_stdout(io.StringIO()):
            inspect_files([file], as_json=False)
        _browse(install, file)
        reading = sorted((job for job, read in jobs().items() if str(file) in read), key=lambda job: job.file != file)
        _check(install, [*first_jobs(str(install))[1], *reading[:_MOST_CHECKS]], jobs())

    looked_at = {name: each for name, each in played.items() if name not in _NOT_LOOKED_AT}
    return {f"look.{name}": each._replace(use=functools.partial(use, each.file)) for name, each in looked_at.items()}


def _check(install, jobs, intact):
    """Those, and any that only the changed file leads to."""
    outcomes = run_jobs(jobs)
    outcomes += run_jobs(list({job: None for _, further in outcomes for job in further if job not in intact}))
    found = sorted_out([each for problems, _ in outcomes for each in problems])
    own = [each.problem.message for each in found if "fault of its own" in each.problem.message]
    assert not own, own[0].partition("checking this")[2]
    as_text(Survey(install, len(jobs), found), whole=True)


def _browse(install, file):
    listings.forget_content()
    is_train = install / "TRAINS" in file.parents
    for row in listings.list_routes((install,), None).rows:
        content = Content(folder := Path(row.key), install)
        if is_train and file.suffix in (".con", ".eng", ".wag"):
            for train in listings.list_trains(content).rows:
                train.lacking()
                train_preview(content, train.item)
            return
        if folder in file.parents and file.suffix not in (".w", ".t", ".raw", ".s", ".ace", ".dds"):
            drawn = route_map(folder, row.item)
            for start in listings.list_starts(content, row.item).rows:
                if start.lacking:
                    start.lacking()
            with collecting():
                for path in catalog.paths(folder)[:3] if drawn else ():
                    _way(drawn, path.record, ())
