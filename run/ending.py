"""How a command ends: the warnings file, a message in place of a traceback, and the exit status."""

import contextlib
import errno
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from common.atomic import write_whole
from common.errors import OF_WRONG_VALUES, FatalError, UsageError
from common.folders import warnings_file
from common.message_box import show_fatal
from common.warnings_digest import digest
from common.warnings_log import current_log

_INTERRUPTED, _PIPE_CLOSED = 130, 141


class SuspectSave(FatalError):
    """Play from a save has met an exception, which is its `__cause__`."""


@contextlib.contextmanager
def suspecting(save: Path | None) -> Iterator[None]:
    """Around all that follows from a save, if there is one. This puts Python's objection to its numbers into words.

    No check on opening can show that a state could have come about, so only those are made that Python could not make
    as it goes: see `simulator.soundness`.
    """
    try:
        yield
    except OF_WRONG_VALUES as error:
        if not save:
            raise
        raise SuspectSave(
            f"The save {save} is damaged, or else Footplate has a fault of its own: play cannot go on from it. "
            "Try an earlier one."
        ) from error


def write_warnings(*closing: str) -> Path | None:
    """The file always tells of the latest run, so a run with nothing to report removes it."""
    file, lines = warnings_file(), [*digest(current_log().problems()), *current_log().lines(), *closing]
    try:
        if not lines:
            file.unlink(missing_ok=True)
            return None
        write_whole(file, os.linesep.join([*lines, ""]).encode(errors="backslashreplace"))
    except OSError as error:
        print(f"{file} cannot be written: {error.strerror or error}.", *lines, sep="\n", file=sys.stderr)
        return None
    return file


@contextlib.contextmanager
def reporting(*, message_box: bool) -> Iterator[None]:
    """Wraps a whole command. Other threads' errors reach it through the futures that the main thread waits on."""
    try:
        yield
        print(end="", flush=True)
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        write_warnings()
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if _is_closed_pipe(error):  # As after `| head`. Python flushes once more at exit, so that must go nowhere.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_PIPE_CLOSED)
        foreseen = isinstance(error, FatalError)
        reason = str(error) if foreseen else f"It met a fault of its own ({type(error).__name__}: {error})."
        may_be_ours = not foreseen or isinstance(error, SuspectSave)
        details = ["For a bug report:", traceback.format_exc()] if may_be_ours else []
        file = write_warnings(f"Footplate could not continue. {reason}", *details)
        text = f"{reason}\n\nDetails are in {file}" if file else reason
        print(f"Footplate could not continue. {text}", file=sys.stderr)
        if message_box:
            show_fatal("Footplate could not continue", text)
        sys.exit(1)
    if file := write_warnings():
        print(f"Warnings are in {file}", file=sys.stderr)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls writing to one an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")
