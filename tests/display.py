"""A private X display for tests that need a real window, with a keyboard, a mouse and a camera.

    with private_display() as display:
        game = display.start([sys.executable, "-m", "run", "drive"])
        window = display.find_window("^Footplate", game)
        display.keys(window, "w", "ctrl+semicolon")
        picture = display.screenshot()

Key names are xdotool's. Tests are skipped where Xvfb or xdotool is not installed. Leaving the block ends every process
that `start` began, with its children.
"""

import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from PIL import ImageGrab

PROJECT = Path(__file__).parent.parent
PATIENCE_S = 120


def wait_for(condition, what, patience_s=PATIENCE_S):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return value


class Display:
    def __init__(self, name):
        self.name = name
        self.environment = os.environ | {"DISPLAY": name, "FOOTPLATE_NO_DIALOGS": "1", "ALSOFT_DRIVERS": "null"}
        self.started = []

    def start(self, command, *, env=None, cwd=PROJECT, **options):
        """`env` adds to the environment."""
        process = subprocess.Popen(command, env=self.environment | (env or {}), cwd=cwd, **options)
        self.started.append(process)
        return process

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout

    def windows(self, title_pattern):
        return self.xdotool("search", "--onlyvisible", "--name", title_pattern).split()

    def find_window(self, title_pattern, process):
        """Waits for a visible window, and fails at once if `process` ends first."""

        def found():
            assert process.poll() is None, f"{process.args} ended with status {process.returncode}"
            return self.windows(title_pattern)

        return wait_for(found, f"a window called {title_pattern}")[0]

    def focus(self, window):
        """There is no window manager to do it."""
        self.xdotool("mousemove", "--window", window, 2, 2, "windowfocus", window)

    def keys(self, window, *keys):
        self.focus(window)
        self.xdotool("key", "--delay", 80, *keys)

    def hold(self, window, key, seconds):
        self.focus(window)
        self.xdotool("keydown", key, "sleep", seconds, "keyup", key)

    def type(self, window, text):
        self.focus(window)
        self.xdotool("type", "--delay", 30, "--", text)

    def click(self, window, x, y):
        self.xdotool("mousemove", "--window", window, x, y, "sleep", 0.1, "click", 1)

    def screenshot(self):
        """The whole screen, as a Pillow image. Windows open at its top left."""
        return ImageGrab.grab(xdisplay=self.name)


@contextlib.contextmanager
def private_display(size=(1280, 800)):
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size[0]}x{size[1]}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        number = server.stdout.readline().strip()
        display = Display(f":{number}")
        try:
            assert number, "Xvfb did not start"
            yield display
        finally:
            for process in display.started:
                _end(process)
            server.terminate()


def _end(process):
    if process.poll() is None:
        for each in (*psutil.Process(process.pid).children(recursive=True), process):
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()
