"""The failures that are reported to the player in words, never as a traceback.

A reader raises `ContentError` when a file cannot be used at all; its caller warns and carries on with a stand-in.
`FatalError` ends the program with exit status 1, and `UsageError` with 2.
"""

from pathlib import Path

OF_WRONG_VALUES = (LookupError, ValueError, ArithmeticError, AssertionError, StopIteration, TypeError)
"""How Python objects when code is given data that is not as it assumes."""


class FatalError(Exception):
    """The program cannot continue. The message is a sentence for the player."""


class UsageError(FatalError):
    """The command line asks for something that is not there."""


class ContentError(FatalError):
    """A content file is unusable. Fatal only where nothing can stand in for it. `line` is 0 where unknown.

    If it is unusable for want of another file, `lacks` is the name that it gives for that one.
    """

    def __init__(self, file: Path | str, reason: str, line: int = 0, lacks: str = "") -> None:
        super().__init__(file, reason, line)
        self.file, self.reason, self.line, self.lacks = str(file), reason, line, lacks

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.reason}"


def place(file: str, line: int) -> str:
    return f"{file}:{line}" if line else file
