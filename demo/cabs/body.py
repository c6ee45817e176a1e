"""The room itself, and its furniture: walls with windows in them, the roof, the floor, seats, wipers and notices."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from demo.art.noise import Colour, toned
from demo.cabs.finishes import (
    ALLOY,
    BLACK,
    CHROME,
    INK,
    RED_ENAMEL,
    RUBBER,
    SATIN_BLACK,
    STEEL,
    WHITE,
    WHITE_ENAMEL,
    Finish,
)
from demo.cabs.interior import UNPLACED, Instrument, Interior, turning
from demo.cabs.plates import Plate, Size, corners, rectangle
from demo.cabs.solid_cab import WIPERS
from demo.cabs.solids import Solid, ball, bead, block, moulding, pipe, puck, turned
from demo.cabs.space import Mount, ahead, level, rounded
from demo.models.mesh import unit
from msts.cab import Action, Frames

_WALL_PX_PER_MM = 0.18


class Opening(NamedTuple):
    """From left to right, or from back to front in a side wall, and from bottom to top."""

    across: Size
    up: Size
    corner: float = 60

    @property
    def middle(self) -> Size:
        return sum(self.across) / 2, sum(self.up) / 2

    @property
    def size(self) -> Size:
        return self.across[1] - self.across[0], self.up[1] - self.up[0]


class Room(NamedTuple):
    x: Size
    z: Size
    floor: float
    eaves: float
    crown: float
    paint: Finish
    dado: Colour
    """The colour of the walls below `waist`."""
    waist: float
    frames: Finish

    @property
    def middle(self) -> float:
        return sum(self.x) / 2

    def arch(self) -> F64:
        """The roof's section, from left to right."""
        angles_r = np.linspace(np.pi, 0, 15)
        x = self.middle + np.cos(angles_r) * (self.x[1] - self.middle)
        return np.column_stack([x, self.eaves + np.sin(angles_r) * (self.crown - self.eaves)])


def end_wall(cab: Interior, room: Room, windows: Sequence[Opening], *, front: bool) -> Plate:
    """On the back wall, left and right are still the driver's."""
    mount = ahead(z=room.z[1]) if front else _mirrored(ahead(z=room.z[0]), 2)
    outline = np.vstack([room.arch(), [(room.x[1], room.floor), (room.x[0], room.floor)]])
    return _wall(cab, room, mount, outline, windows)


def side_walls(cab: Interior, room: Room, windows: Sequence[Opening]) -> list[Plate]:
    outline = rectangle(room.z, (room.floor, room.eaves))
    mounts = ahead(room.x[0]).swung(90), _mirrored(ahead(room.x[1]).swung(90), 2)
    return [_wall(cab, room, mount, outline, windows) for mount in mounts]


def roof_and_floor(cab: Interior, room: Room, ceiling: Finish, floor: Finish) -> Plate:
    """Returns the floor, on which y runs forward."""
    arch = room.arch()
    along = np.linspace(*room.z, 9)
    points = np.array([np.column_stack([arch, np.full(len(arch), z)]) for z in along])
    inward = unit(np.column_stack([np.gradient(arch, axis=0)[:, ::-1] * (1, -1), np.zeros(len(arch))]))
    cab.shell.append(Solid(points, np.broadcast_to(inward, points.shape), ceiling._replace(grime=0.05)))
    cab.shell += [pipe(ahead(), rib * (1, 1, -1), 16, room.paint) for rib in points[1::3, ::2] - (0, 8, 0)]
    cab.shell += [pipe(ahead(x, room.eaves), [(0, 0, -z) for z in room.z], 14, room.frames) for x in room.x]
    boards = Plate(level(0, room.floor, 0), rectangle(room.x, room.z), floor, _WALL_PX_PER_MM * 0.7)
    cab.shell.append(boards)
    fitting = ahead(*cab.lamp).leant(-90).at(height=-70)
    cab.shell += [puck(fitting, 85, 22, 8, ALLOY), ball(fitting.at(height=20), 68, WHITE_ENAMEL, 0.55)]
    return boards


def door(cab: Interior, wall: Plate, opening: Opening, handle_at: float) -> None:
    x, y = opening.middle
    wall.patch(x, y, opening.size, BLACK, opening.corner, cover=0.12)
    wall.shadow(x, opening.up[0] + 110, (opening.size[0] - 60, 170), 10, 12)
    wall.patch(x, opening.up[0] + 110, (opening.size[0] - 70, 160), (150, 152, 152), 8)
    cab.shell.append(moulding(wall.mount.at(x, y), opening.size, opening.corner, bead(0, 6), RUBBER))
    cab.shell.append(
        moulding(wall.mount.at(x, y), opening.size, opening.corner, [(30, 0), (28, 7), (6, 7), (5, 0)], ALLOY)
    )
    latch = wall.mount.at(handle_at, y + 40)
    lever = [(0, 0, 0), (0, 0, 50), (np.sign(x - handle_at) * 120, -6, 50)]
    cab.shell += [block(latch.at(0, -20), (54, 130, 8), 3, ALLOY, 8), pipe(latch, lever, 10, CHROME, 20)]


def seat(cab: Interior, x: float, z: float, floor: float, cover: Finish) -> None:
    cushion, back = level(x, -800, z), ahead(x, -430, z - 300).swung(180).leant(10)
    cab.shell += [
        turned(level(x, floor, z), [(170, 0), (160, 16), (46, 40), (40, -800 - floor)], SATIN_BLACK),
        block(cushion, (460, 440, 100), 42, cover, 90),
        block(back, (440, 470, 90), 40, cover, 110),
        block(back.swung(180), (440, 470, 24), 20, SATIN_BLACK, 110),
        pipe(cushion, [(0, -100, 10), (0, -290, 10), (0, -310, 250)], 22, STEEL),
    ]


def extinguisher(cab: Interior, foot: Mount) -> None:
    cab.shell += [
        turned(foot, [(0, 0), (72, 0), (76, 12), (76, 380), (62, 425), (24, 455), (20, 480)], RED_ENAMEL),
        turned(foot, [(77, 190), (77, 300)], WHITE_ENAMEL),
        block(foot.at(20, 0, 478), (110, 30, 26), 8, SATIN_BLACK),
        pipe(foot, [(0, 0, 470), (-100, 0, 470), (-92, 0, 150)], 10, RUBBER),
    ]


def notice(cab: Interior, mount: Mount, size: Size, lines: Sequence[str], ground: Colour, ink: Colour = INK) -> None:
    """The first line is its heading."""
    sign = cab.plate(
        mount.at(height=3), rounded(*size, 4), Finish(ground, grime=0.16), 1.15 if mount.origin[2] > 0 else 0.8
    )
    sign.lines([np.tile(rounded(size[0] - 7, size[1] - 7, 3), (2, 1))], 0.9, ink)
    step = (size[1] - 16) / (len(lines) + 0.3)
    for number, line in enumerate(lines):
        y = size[1] / 2 - 8 - step * (number + 0.65 + 0.15 * bool(number))
        sign.text(0, y, line, step * (0.72 if number else 0.95), ink, size[0] - 26)
    sign.screws(corners(0, 0, (size[0] - 16, size[1] - 16)), 2.2)


def wiper(cab: Interior, spindle: Mount, length: float, sweep_deg: Size) -> None:
    """It hangs from its spindle, outside the glass."""
    metal, rubber = SATIN_BLACK._replace(outside=True), RUBBER._replace(outside=True)
    arm = [
        pipe(spindle, [(0, 0, 0), (0, -length * 0.3, -8), (7, -length * 0.7, 0)], 4, metal),
        pipe(spindle, [(10, -length * 0.42, 8), (10, -length, 8)], 5, rubber),
    ]
    control = Frames(shows=WIPERS, box=UNPLACED, action=Action.ANIMATED, grid=(12, 0, 0), cycle_s=1.8)
    eased = np.interp(-np.cos(np.linspace(0, np.pi, 12)), (-1, 1), sweep_deg)
    cab.instruments.insert(0, Instrument(control, [turning(arm, spindle, eased)], coarseness=2))


def rivets(cab: Interior, mount: Mount, places: F64, radius: float, finish: Finish) -> None:
    dome = [(radius, 0), (radius * 0.7, radius * 0.5), (0, radius * 0.7)]
    cab.add(*(turned(mount.at(x, y), dome, finish) for x, y in places))


def _mirrored(mount: Mount, axis: int) -> Mount:
    return Mount(mount.origin, mount.axes * np.where(np.arange(3) == axis, -1, 1)[:, None])


def _wall(cab: Interior, room: Room, mount: Mount, outline: F64, windows: Sequence[Opening]) -> Plate:
    holes = [rounded(each.size[0] + 24, each.size[1] + 24, each.corner + 12, *each.middle) for each in windows]
    wall = Plate(mount, outline, room.paint, _WALL_PX_PER_MM, holes)
    cab.shell.append(wall)
    (left, bottom), (right, top) = outline.min(axis=0), outline.max(axis=0)
    middle, width = (left + right) / 2, right - left + 40
    wall.patch(middle, (bottom + room.waist) / 2 - 20, (width, room.waist - bottom + 40), room.dado)
    wall.patch(middle, room.waist, (width, 14), toned(room.dado, 0.5))
    for start, end in pairwise([(left, top), (left, bottom), (right, bottom), (right, top)]):
        size = abs(end[0] - start[0]) + 60, abs(end[1] - start[1]) + 60
        wall.patch((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, size, BLACK, 0, 80, 0.4)
    for window in windows:
        _glaze(cab, wall, window, room.frames)
    return wall


def _glaze(cab: Interior, wall: Plate, window: Opening, frame: Finish) -> None:
    (x, y), (width, height) = window.middle, window.size
    mount = wall.mount.at(x, y)
    wall.patch(x, y - 6, (width + 74, height + 74), BLACK, window.corner + 37, 22, 0.55)
    wall.patch(x, window.up[0] - 60, (width, 50), WHITE, 20, 30, 0.05)
    surround = [(30, 0), (30, 6), (27, 10), (8, 11), (3, 8), (1, 0), (0, -21), (6, -30)]
    seal = [(3, -17), (-5, -19), (-10, -26), (-11, -34), (0, -40)]
    cab.add(moulding(mount, window.size, window.corner, surround, frame))
    cab.shell.append(moulding(mount, window.size, window.corner, seal, RUBBER))
    if mount.origin[2] > 200 and abs(mount.origin[0]) < 900:  # Near enough for its screws to be seen.
        across = np.linspace(window.corner - width / 2, width / 2 - window.corner, 2 + int(width / 220))
        up = np.linspace(window.corner - height / 2, height / 2 - window.corner, 2 + int(height / 220))
        places = [(k, side * (height / 2 + 18)) for k in across for side in (-1, 1)]
        places += [(side * (width / 2 + 18), k) for k in up for side in (-1, 1)]
        rivets(cab, mount.at(height=10), np.array(places), 4.2, STEEL)
    cab.windows.append((mount, window.size))
