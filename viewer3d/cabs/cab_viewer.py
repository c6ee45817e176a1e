"""The cab that the player is in, on the updater: where the eye is, what is shown, and what the mouse does."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from simulator.commands import Command
from simulator.queries import Query
from simulator.snapshot import CarLook
from viewer3d.cabs.cab_frame import CabFrame
from viewer3d.cabs.library import CabLibrary
from viewer3d.frame import Label
from viewer3d.inputs import Inputs
from viewer3d.moment import Moment, Stance
from viewer3d.things import Things
from viewer3d.view import FIELD_OF_VIEW_R
from viewer3d.wanted import Wanted


class Aim(NamedTuple):
    """In the car's own frame."""

    eye_m: tuple[float, float, float]
    yaw_r: float
    pitch_r: float
    field_of_view_r: float


class CabViewer:
    def __init__(self, library: CabLibrary | None, ask: Callable[[Query[Any]], Any]) -> None:
        self.is_ready = True
        """The cab in view is loaded."""
        self.label: Label | None = None
        """Of the control under the pointer."""

    def aim(self, look: CarLook, stance: Stance, turn_r: tuple[float, float], zoom: float, aspect: float) -> Aim:
        """`turn_r` is how far the player looks right and up in this frame, and `zoom` the wheel's clicks."""
        _, height_m, length_m = look.size_m
        x_m, y_m, z_m = look.eye_m or (0.6, 0.7 * height_m, length_m / 2 - 1.5)
        facing, side = -1 if stance.turned else 1, -1 if stance.fireman else 1
        return Aim((facing * side * x_m, y_m, facing * z_m), math.pi * stance.turned, -0.04, FIELD_OF_VIEW_R)

    def switch_kind(self) -> str:
        """Between the flat cab and the solid one. Returns what to tell the player."""
        return ""

    def toggle_panel(self) -> str:
        return ""

    def work(self, inputs: Inputs) -> list[Command]:
        """What the mouse does to the controls."""
        return []

    def wanted(self) -> Iterable[Wanted]:
        return ()

    def show(self, moment: Moment) -> tuple[CabFrame | None, Things]:
        return None, Things()
