"""A server that the menu has started, and what it has printed. It saves and ends when told to, or with the menu."""

import contextlib
import os
import subprocess
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from common.atomic import move
from menu.children import RUN, Notice, failure, in_utf8
from run.background import in_background

_GRACE_S = 10.0


class Hosting:
    def __init__(self, start: Sequence[str], *, is_open: bool) -> None:
        """It `is_open` to other computers, or else to this one alone."""
        self._folder = tempfile.TemporaryDirectory(prefix="footplate-", ignore_cleanup_errors=True)
        self._lease = Path(self._folder.name, "lease")
        self._lease.write_text(str(os.getpid()))
        self.is_open, self.url, self.said = is_open, "", deque[str](maxlen=50)
        self._server = subprocess.Popen(
            [*RUN, "serve", *start, f"--lease={self._lease}", *["--host=0.0.0.0"] * is_open],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=in_utf8(),
        )
        self._reading = in_background("server's output", self._read)

    @property
    def is_stopping(self) -> bool:
        return not self._lease.exists()

    def ending(self) -> Notice | None:
        """None while it runs."""
        if (status := self._server.poll()) is None or not self._reading.done():
            return None
        if status and (self.url or not self.is_stopping):
            return failure(status, "\n".join(self.said), "The server stopped.")
        trouble = next((text for text in self.said if text.startswith("Not saved")), "")
        return Notice(f"The session is over. {trouble or 'What was played is among your saves.'}", bool(trouble))

    def stop(self) -> None:
        with contextlib.suppress(OSError):  # It is gone already.
            move(self._lease, self._lease.with_name("over"))
        if not self.url:  # It has nothing to save.
            self._server.kill()

    def close(self) -> None:
        self.stop()
        try:
            self._server.wait(_GRACE_S)
        except subprocess.TimeoutExpired:
            self._server.kill()
        self._folder.cleanup()

    def _read(self) -> None:
        assert self._server.stdout
        with self._server.stdout as output:
            for text in (line.decode(errors="replace").strip() for line in output):
                if not self.url and "--connect " in text:
                    self.said.clear()
                    self.url = text.rpartition(" ")[2]
                else:
                    self.said.append(text)
