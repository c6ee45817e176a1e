"""The further desktop windows, in which flat viewers stand beside the main one. All are the render thread's.

Only the main window waits for the display, so that another costs no frames. A window that is closed is only hidden,
and comes back as large as it was.
"""

import sys
from typing import NamedTuple

from common.errors import FatalError
from common.tracing import span
from common.warnings_log import warn
from run.driving.measures import FrameTimes
from run.driving.painter import Painter
from run.driving.screens import Screen, Window
from viewer3d.flat.kinds import KINDS
from viewer3d.frame import Hud, RenderFrame
from viewer3d.inputs import Inputs

_SIZE_PT = (1100, 700)


class _Side(NamedTuple):
    window: Window
    painter: Painter


class SideWindows:
    def __init__(self, main: Screen) -> None:
        self._main = main
        self._sides: dict[int, _Side | None] = {}
        self._shown: dict[int, _Side] = {}

    @property
    def is_in_sight(self) -> bool:
        return any(not side.window.is_minimised for side in self._shown.values())

    def poll(self) -> Inputs:
        """The main window's, with the others' in it."""
        if not self._sides:
            return self._main.poll()
        failed = Inputs(is_closed=True)
        others = tuple(
            None if n not in self._sides else side.window.poll_aside() if (side := self._sides[n]) else failed
            for n in range(len(KINDS))
        )
        self._sides = {n: side for n, side in self._sides.items() if side}
        inputs = self._main.poll()._replace(others=others)
        self._main.target()  # A window that is resized takes the context.
        return inputs

    def with_focus(self) -> Screen:
        return next((side.window for side in self._shown.values() if side.window.has_focus), self._main)

    def show(self, frame: RenderFrame, times: FrameTimes) -> None:
        """Opens, closes and draws them as the frame says, and leaves the main window's context current."""
        if not (isinstance(self._main, Window) and (frame.others or self._shown)):
            return
        with span("side windows"):
            for number, flat in enumerate(frame.others or [None] * len(KINDS)):
                if bool(flat) != (number in self._shown):
                    self._open(number) if flat else self._shown.pop(number).window.set_visible(False)
                    self._main.let_go()
                if flat and (side := self._shown.get(number)) and not side.window.is_minimised:
                    side.window.set_title(f"Footplate: {KINDS[flat.view].title}")
                    side.painter.frame(RenderFrame(None, Hud(flat=flat), 0), times)
                    side.window.present()
            self._main.target()

    def close(self) -> None:
        for side in filter(None, self._sides.values()):
            side.window.close()
            self._main.target()

    def _open(self, number: int) -> None:
        if side := self._sides.get(number):
            side.window.set_visible(True)
        elif number not in self._sides:
            side = self._sides[number] = self._made()
        if side:
            self._shown[number] = side

    def _made(self) -> _Side | None:
        scale = 1.0 if sys.platform == "darwin" else self._main.scale  # macOS is asked in points.
        width, height = (round(side * scale) for side in _SIZE_PT)
        try:
            window = Window((width, height), full_screen=False, vsync=False)
        except FatalError as error:
            warn("A second window", f"{error} It stays closed.")
            return None
        return _Side(window, Painter(window))
