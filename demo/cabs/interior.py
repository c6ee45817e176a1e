"""A cab as it is modelled: its fixed surfaces, and its instruments with the parts of them that move."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64
from common.coordinates import rotation_from_quaternion
from demo.cabs.finishes import Finish
from demo.cabs.plates import Plate, Size
from demo.cabs.solids import Solid
from demo.cabs.space import Gaze, Mount
from demo.models.mesh import Point
from msts.cab import CabControl
from msts.stock import Vehicle

Surface = Solid | Plate

UNPLACED = (0.0, 0.0, 0.0, 0.0)
"""The box of a control, until it is known where in the picture it falls."""


@dataclass(frozen=True, eq=False)
class Mover:
    """Surfaces that move as one. They are modelled at rest, and have a turn and a shift for each pose."""

    surfaces: Sequence[Surface]
    pivot: F64
    turns: F64
    """Quaternions, as shapes store them."""
    shifts: F64

    def posed(self, points: F64, pose: int) -> F64:
        rotation = rotation_from_quaternion(self.turns[pose])
        turned = (points.reshape(-1, 3) - self.pivot) @ rotation.T
        return np.asarray((turned + self.pivot + self.shifts[pose]).reshape(points.shape))


def turning(surfaces: Sequence[Surface], hub: Mount, angles_deg: ArrayLike) -> Mover:
    """Clockwise, as seen by one who faces `hub`."""
    halves_r = np.radians(angles_deg) / 2
    turns = np.column_stack([np.outer(-np.sin(halves_r), hub.axes[2]), np.cos(halves_r)])
    return Mover(surfaces, hub.origin, turns, np.zeros((len(turns), 3)))


def sliding(surfaces: Sequence[Surface], mount: Mount, direction: Point, distances: ArrayLike) -> Mover:
    shifts = np.outer(np.asarray(distances), np.array(direction) @ mount.axes)
    return Mover(surfaces, mount.origin, np.tile((0.0, 0.0, 0.0, 1.0), (len(shifts), 1)), shifts)


@dataclass(frozen=True)
class Instrument:
    """A needle, lever, switch or lamp. Each pose of its movers is a frame, or for a needle a step along its scale."""

    control: CabControl
    movers: Sequence[Mover]
    coarseness: int = 1
    """How many of the picture's pixels one of its frames' spans: 1 or 2."""


@dataclass(frozen=True)
class Readout:
    """Figures that the game draws, to fill a rectangle about the mount."""

    control: CabControl
    mount: Mount
    size: Size


@dataclass
class Interior:
    engine: Vehicle
    gaze: Gaze
    lamp: Point
    """The cab light."""
    fire: F64 | None = None
    windows: list[tuple[Mount, Size]] = field(default_factory=list)
    shell: list[Surface] = field(default_factory=list)
    """Walls, roof and all beyond them. They cast no shadows, since the light comes from all round."""
    fittings: list[Surface] = field(default_factory=list)
    instruments: list[Instrument] = field(default_factory=list)
    readouts: list[Readout] = field(default_factory=list)

    def add(self, *surfaces: Surface) -> None:
        self.fittings += surfaces

    def plate(self, mount: Mount, outline: F64, finish: Finish, px_per_mm: float, holes: Sequence[F64] = ()) -> Plate:
        """Fits a plate, and returns it to be painted."""
        plate = Plate(mount, outline, finish, px_per_mm, holes)
        self.add(plate)
        return plate

    @property
    def eye_m(self) -> Point:
        assert self.engine.wagon.cab_eye_m
        x, y, z = self.engine.wagon.cab_eye_m
        return x, y, z

    @property
    def movers(self) -> list[Mover]:
        return [mover for instrument in self.instruments for mover in instrument.movers]

    @property
    def surfaces(self) -> list[Surface]:
        return [*self.shell, *self.fittings, *(surface for mover in self.movers for surface in mover.surfaces)]
