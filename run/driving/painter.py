"""Puts pictures on the screen, on the render thread: the loading screen, a RenderFrame with its panels, screenshots."""

import time
from collections.abc import Callable
from functools import partial

import moderngl
from PIL import Image

from run.driving.measures import FrameTimes
from run.driving.screens import Screen, px_per_pt
from run.driving.thumbnails import Thumbnails
from viewer3d.frame import Hud, RenderFrame
from viewer3d.gpu.cab_painter import CabPainter
from viewer3d.gpu.renderer import Renderer
from viewer3d.panels.drawing import Canvas
from viewer3d.panels.hud import draw_hud
from viewer3d.panels.loading import Progress, draw_loading
from viewer3d.panels.threads import draw_threads
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui

_NO_HUD = Hud()
_ALERT_S = 8.0
_ALERT_DOWN = 0.25
"""Of the window's height."""


class Painter:
    def __init__(self, screen: Screen, renderer: Renderer | None = None) -> None:
        """With no renderer it paints only flat viewers."""
        self._screen, self._renderer, self._ui = screen, renderer, Ui(screen.ctx)
        self._cab = renderer and CabPainter(screen.ctx)
        self.thumbnails = Thumbnails(screen.ctx)
        self._alert = "", 0.0

    def alert(self, text: str, shown_s: float = _ALERT_S) -> None:
        """From any thread: tells of something that is being lost, over any view, even with the HUD hidden."""
        self._alert = text, time.monotonic() + shown_s

    def loading(self, progress: Progress) -> None:
        target = self._screen.target()
        target.clear(*theme.BACKGROUND)
        with self._ui.frame(target, scale=self._scale(target), elapsed_s=0.1):
            draw_loading(Canvas(), progress)

    def frame(self, frame: RenderFrame, times: FrameTimes) -> None:
        target = self._screen.target()
        if self._renderer and self._cab:
            if frame.world:
                cover = frame.cab and partial(self._cab.cover, frame.cab)
                self._renderer.draw(frame.world, target, cover, settled=frame.settled)
            if frame.cab is not None:
                self._cab.draw(frame.cab, target)
            self.thumbnails.serve(target)
        else:
            target.clear(*theme.BACKGROUND)
        alert, until_s = self._alert
        if (is_alerting := time.monotonic() < until_s) or frame.hud != _NO_HUD:
            with self._ui.frame(target, scale=self._scale(target), elapsed_s=0.016):
                canvas = Canvas()
                if frame.hud.show_threads:
                    footer = f"{times.draw_calls:,} draws, {times.triangles:,} triangles"
                    draw_threads(canvas, times.recent_ms(), footer)
                draw_hud(canvas, frame.hud)
                if is_alerting:
                    canvas.banner(_ALERT_DOWN * canvas.height, alert, theme.BACKGROUND, plate=theme.DANGER)
        if not self._renderer:
            self.thumbnails.serve(target)

    def last_thumbnail(self, frame: RenderFrame, times: FrameTimes) -> Callable[[], bytes]:
        """At the end of a run, when no more frames will come."""
        asked = self.thumbnails.ask()
        self.frame(frame, times)
        self.thumbnails.collect()
        return asked

    def picture(self) -> Image.Image:
        """Of what has been drawn and not yet presented."""
        target = self._screen.target()
        return Image.frombytes("RGB", target.viewport[2:], target.read(target.viewport), "raw", "RGB", 0, -1)

    def _scale(self, target: moderngl.Framebuffer) -> float:
        return px_per_pt(target.viewport[2:], self._screen.scale)
