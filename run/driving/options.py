"""What the command line says about how `drive` is to run, as against where it starts."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from common.coordinates import TILE_M
from common.settings import Preset
from run.remote.address import Address
from viewer3d.view import View

USUAL_FPS = 60
_MOST_FPS = 250
"""With vsync, in case the driver ignores it."""


@dataclass(frozen=True, kw_only=True)
class DriveOptions:
    """As on the command line. None leaves a thing to the settings."""

    view: str = "3d"
    """Or "map" or "tower", which load no scenery."""
    connect: Address | None = None
    """The server whose simulator is used, in place of one of its own."""
    autopilot: bool = False
    seconds: float | None = None
    save: Path | None = None
    log: Path | None = None
    report: Path | None = None
    offscreen: bool = False
    size_px: tuple[int, int] | None = None
    preset: Preset | None = None
    hud: bool = True
    role: int = 1
    viewpoint: tuple[float, ...] | None = None
    fps: int | None = None
    time_speed: float = 1.0
    fly_kmh: float | None = None
    screenshot: Path | None = None
    trace: Path | None = None

    @property
    def camera(self) -> View | None:
        if not self.viewpoint:
            return None
        tile_x, tile_z, x_m, y_m, z_m, heading_deg, pitch_deg = self.viewpoint
        eye = np.array([tile_x * TILE_M + x_m, y_m, tile_z * TILE_M + z_m])
        return View(eye, math.radians(heading_deg), math.radians(pitch_deg))

    @property
    def is_attended(self) -> bool:
        """A run that a script has timed waits for nobody, and leaves no saves of its own accord."""
        return not self.offscreen and self.seconds is None

    @property
    def interval_s(self) -> float:
        fps = self.fps if self.fps is not None else USUAL_FPS if self.offscreen else _MOST_FPS
        return 1 / fps if fps else 0.0
