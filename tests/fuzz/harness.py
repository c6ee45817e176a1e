"""Runs the targets: each file is changed, used as the game uses it, and put back.

A case passes if it works or is refused in words. Anything else is a fault: another exception, an arithmetic warning,
too much CPU time or too much memory. A case is named by its target and number, and is the same on every run.
"""

import contextlib
import os
import random
import resource
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from common.errors import FatalError
from common.warnings_log import collecting
from msts.lookup import forget_listings
from tests.fuzz import mutations

PROJECT = Path(__file__).parents[2]
MOST_CPU_S = 10.0
MOST_GROWTH_KB = 2**20
_KERNEL_OVERRUN = "index is out of bounds"
"""Only a kernel that checks its indices says so. In play it would not, so this is no refusal, whoever catches it."""

_watched = {}


class Target(NamedTuple):
    file: Path
    use: Callable[[], object]
    seed: Callable[[], bytes] | None = None
    """Makes the intact file, if it is not there already."""
    mutate: Callable = mutations.content
    weight: int = 1
    """How many cases it gets in a round: more, the cheaper it is."""

    def intact(self):
        return self.seed() if self.seed else self.file.read_bytes()


class Outcome(NamedTuple):
    refused: bool = False
    fault: str = ""


class TooSlow(BaseException):
    pass


def _note_readers(event, arguments):
    if event == "open" and _watched and str(arguments[0]) in _watched:
        _watched[str(arguments[0])].update(frame.f_code.co_name for frame, _ in traceback.walk_stack(None))


sys.addaudithook(_note_readers)


def _too_slow(*_):
    raise TooSlow(f"more than {MOST_CPU_S:g} s of CPU")


def readers_of(target):
    """Uses the file whole, and gives the functions that were running when it was opened."""
    with _replaced(target.file, target.intact()), collecting():
        _watched[str(target.file)] = set()
        target.use()
        return _watched.pop(str(target.file))


def run_case(name, target, number):
    peak_kb = _peak_kb()
    changed = target.mutate(target.intact(), random.Random(f"{name} {number}"))
    with _replaced(target.file, changed), collecting(), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        signal.signal(signal.SIGPROF, _too_slow)
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S)
        try:
            target.use()
            assert _peak_kb() - peak_kb < MOST_GROWTH_KB, "it took more than 1 GiB"
        except FatalError as error:
            is_overrun = str(error.__cause__) == _KERNEL_OVERRUN
            return Outcome(fault=_described(error.__cause__)) if is_overrun else Outcome(refused=True)
        except (Exception, TooSlow) as error:
            return Outcome(fault=_described(error))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return Outcome()


def _peak_kb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1)


def _described(error):
    ours = [each for each in traceback.extract_tb(error.__traceback__) if PROJECT in Path(each.filename).parents]
    places = (f"{Path(each.filename).relative_to(PROJECT)}:{each.lineno}" for each in ours[:-5:-1])
    return f"{' < '.join(places)} {type(error).__name__}: {str(error)[:120]}"


@contextlib.contextmanager
def _replaced(file, data):
    before = file.read_bytes() if file.exists() else None
    stamp_ns = file.stat().st_mtime_ns if file.exists() else 0
    _write(file, data, time.time_ns())
    try:
        yield
    finally:
        file.unlink(missing_ok=True) if before is None else _write(file, before, stamp_ns)
        forget_listings()


def _write(file, data, stamp_ns):
    """The file system's own clock is too coarse for the cache to tell one case from the next."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    os.utime(file, ns=(stamp_ns, stamp_ns))
    forget_listings()
