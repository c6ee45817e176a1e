"""Houses, shops, farms and mills. Each has its origin on the ground at its middle, and its front to -X."""

import functools
from collections.abc import Sequence

import numpy as np
from PIL import Image

from demo.art import lights
from demo.art.noise import Colour, clouds, picture, seeded, shade, toned
from demo.models.mesh import Mesh, Span, box, extruded, face_normals, joined, symmetric, upright
from demo.models.model import fixed
from demo.models.sheet import Sheet
from demo.models.view import View, around
from demo.route.works import Light, Work, pane

SANDSTONE: Colour = (182, 166, 142)
HONEYSTONE: Colour = (204, 178, 128)
GREYSTONE: Colour = (146, 142, 132)
BRICK: Colour = (164, 98, 74)
WHITEWASH: Colour = (234, 230, 218)
SLATE: Colour = (88, 94, 104)
TILE: Colour = (146, 84, 62)
THATCH: Colour = (138, 116, 78)
PAINT: Colour = (238, 234, 220)
RAILWAY_GREEN: Colour = (32, 92, 70)
TIMBER: Colour = (54, 48, 44)

FOOTING_M = -2.5
PITCH = 0.78
FAR_M = 2000.0
HALF_DEPTH_M = 3.6

_BAY_M, _STOREY_M = 3.2, 2.6
_LIT_SHARE = 0.55
_DETAIL_M = 450.0


@functools.cache
def masonry(colour: Colour, contrast: float = 1.0) -> Image.Image:
    """Sixteen courses of blocks, for stone, brick or slate."""
    return picture(shade(colour, 1 + contrast * _courses()))


@functools.cache
def _courses() -> np.ndarray:
    size, course, block = 256, 16, 32
    random = seeded("masonry")
    rows, columns = np.indices((size, size))
    columns = (columns + random.integers(block, size=size // course)[rows // course]) % size
    tones = random.normal(0, 0.075, (size // course, size // block))[rows // course, columns // block]
    joints = (rows % course < 2) | (columns % block < 2)
    return np.asarray(tones - 0.2 * joints + 0.035 * clouds("stains", size, 128, 2))


class Walls:
    """The sheet of a building whose walls stand at `half_m` in X and Z. Its windows may be lit at night."""

    def __init__(self, half_m: Span, height_m: float, walls: Colour, roof: Colour, size_px: int = 512) -> None:
        x, z = half_m[0] + 0.7, half_m[1] + 0.4
        self.sheet, self.half_m = Sheet(size_px, (-x, x), (-0.5, height_m), (-z, z), walls), half_m
        self.sheet.walls.cover(masonry(walls, 0.2 if min(walls) > 180 else 1), 2.6 if walls == BRICK else 4.4)
        self.sheet.top.cover(masonry(roof, 0.3 if roof == THATCH else 1), 3.6)
        self.sheet.top.band((-0.14, 0.14), toned(roof, 0.7))
        self.lights: list[Light] = []
        self._random = seeded(f"windows {half_m} {walls}")

    def sash(self, z: float, sill_m: float, size_m: Span = (1.05, 1.3), lit_share: float = _LIT_SHARE) -> None:
        """On both sides."""
        _sash(self.sheet.sides, z, sill_m, size_m)
        for side in (-1, 1):
            self.light((side * (self.half_m[0] + 0.02), sill_m, z), size_m, 90 * side, lit_share)

    def end_sash(self, x: float, sill_m: float, size_m: Span = (1.05, 1.3)) -> None:
        _sash(self.sheet.ends, x, sill_m, size_m)
        for end in (-1, 1):
            self.light((x, sill_m, end * (self.half_m[1] + 0.02)), size_m, 90 - 90 * end, _LIT_SHARE)

    def door(self, z: float, step_m: float, colour: Colour) -> None:
        view = self.sheet.sides
        view.fill(around(z, 1.4), (step_m, step_m + 2.3), PAINT)
        view.fill(around(z, 1.05), (step_m, step_m + 2.1), colour)
        view.window(around(z, 0.6), (step_m + 1.35, step_m + 1.9), toned(colour, 0.7), (2, 1))

    def light(self, sill: tuple[float, float, float], size_m: Span, facing_deg: float, share: float = 1.0) -> None:
        if self._random.random() < share:
            middle = (sill[0], sill[1] + size_m[1] / 2, sill[2])
            self.lights.append(pane(middle, size_m, facing_deg, int(self._random.integers(lights.LAMP))))

    def eaves(self, height_m: float) -> None:
        self.sheet.sides.shadow((-99, 99), (height_m - 0.7, height_m), 0.45)

    def work(self, body: Mesh, details: Mesh | None = None) -> Work:
        levels = [(_DETAIL_M, body + details), (FAR_M, body)] if details else [(FAR_M, body)]
        return Work(fixed(self.sheet, *levels), self.lights, is_roofed=True)


def length_m(bays: int) -> float:
    return _BAY_M * bays + 0.8


def house(walls: Colour, roof: Colour, door: Colour, bays: int, storeys: int, *, has_gable: bool = False) -> Work:
    front, eaves_m = _front(walls, roof, bays, storeys)
    _openings(front, bays, range(storeys), [door])
    body, ridge_m = gabled(HALF_DEPTH_M, around(0, length_m(bays)), eaves_m), eaves_m + HALF_DEPTH_M * PITCH
    details = chimney(ridge_m).moved(z=front.half_m[1] - 0.5).both_ends()
    if has_gable:
        wing = gabled(2.0, (0, HALF_DEPTH_M - 0.01), eaves_m + 0.5).turned(heading_deg=-90)
        details += wing.moved(z=_bays_z(bays)[0] + 0.1).both_ends()
    return front.work(body, details)


def terrace(walls: Sequence[Colour], roof: Colour, doors: Sequence[Colour]) -> Work:
    """Three houses, each in its own paint if there are three `walls`."""
    bays = 6
    front, eaves_m = _front(walls[0], roof, bays, 2)
    for number, colour in enumerate(walls[1:], 1):
        front.sheet.sides.fill((_BAY_M * (2 * number - 3), 99), (-1, eaves_m), colour)
    front.eaves(eaves_m)
    _openings(front, bays, range(2), doors)
    stacks = chimney(eaves_m + HALF_DEPTH_M * PITCH).along(np.linspace(-1, 1, 4) * (front.half_m[1] - 0.5))
    return front.work(gabled(HALF_DEPTH_M, around(0, length_m(bays)), eaves_m), stacks)


def shops(walls: Colour, roof: Colour, trades: dict[str, Colour]) -> Work:
    """Three storeys, and two bays for each trade."""
    bays = 2 * len(trades)
    front, eaves_m = _front(walls, roof, bays, 3)
    _openings(front, bays, (1, 2), ())
    view = front.sheet.left
    for z, (trade, colour) in zip(_bays_z(bays)[::2] + _BAY_M / 2, trades.items(), strict=True):
        view.fill(around(z, 6.1), (0, 3.2), colour)
        view.window((z - 2.7, z + 1.2), (0.7, 2.3), toned(colour, 0.6), (3, 1), 0.02)
        view.window((z + 1.7, z + 2.6), (0.3, 2.3), toned(colour, 0.6), (1, 2), 0.02)
        view.text(z, 2.8, trade, 0.42, PAINT)
        front.light((-HALF_DEPTH_M - 0.02, 0.7, z - 0.75), (3.9, 1.6), -90)
    stacks = chimney(eaves_m + HALF_DEPTH_M * PITCH).moved(z=front.half_m[1] - 0.5).both_ends()
    return front.work(gabled(HALF_DEPTH_M, around(0, length_m(bays)), eaves_m), stacks)


def mill(walls: Colour, name: str, storeys: int, chimney_m: float = 0.0) -> Work:
    """12 m by 30 m."""
    eaves_m = 3.0 * storeys + 1.6
    front = Walls((6, 15), eaves_m + 5, walls, SLATE)
    for storey in range(storeys):
        for z in np.linspace(-13, 13, 9):
            front.sash(z, 1.2 + 3 * storey, (1.4, 1.7), 0.3)
        for x in (-3, 0, 3):
            front.end_sash(x, 1.2 + 3 * storey, (1.4, 1.7))
    front.sheet.sides.text(0, eaves_m - 0.95, name, 0.85, PAINT)
    body = gabled(6, (-15, 15), eaves_m)
    if chimney_m:
        stack = [(FOOTING_M, 1.7), (chimney_m - 1.5, 1.0), (chimney_m - 1, 1.3), (chimney_m, 1.1)]
        body += upright(stack, toned(walls, 0.85), 8).moved(7.4, 0, 10)
    return front.work(body)


def barn(walls: Colour, roof: Colour) -> Work:
    """10 m by 20 m."""
    front = Walls((5, 10), 9, walls, roof, 256)
    front.sheet.sides.fill((-2, 2), (0, 3.7), TIMBER)
    for z in (-7.5, -5, 5, 7.5):
        front.sheet.sides.fill(around(z, 0.3), (1.8, 3), TIMBER)
    front.eaves(4.4)
    return front.work(gabled(5, (-10, 10), 4.4))


def gabled(half_width: float, z: Span, eaves: float, foot: float = FOOTING_M) -> Mesh:
    ridge, drip = eaves + half_width * PITCH, (half_width + 0.4, eaves - 0.4 * PITCH)
    walls = extruded(symmetric([(half_width, foot), (half_width, eaves), (0.01, ridge)]), z)
    slope = extruded([(0, ridge), drip, (drip[0], drip[1] + 0.22), (0, ridge + 0.22)], (z[0] - 0.3, z[1] + 0.3))
    return walls + slope.recoloured(face_normals(slope.corners)[:, 1] < 0.1, TIMBER).both_sides()


def chimney(ridge: float) -> Mesh:
    pots = box((0.12, 0.36), (ridge + 1, ridge + 1.55), (-0.12, 0.12), TILE).both_sides()
    return joined([box((-0.55, 0.55), (ridge - 0.6, ridge + 1.05), (-0.35, 0.35)), pots])


def _front(walls: Colour, roof: Colour, bays: int, storeys: int) -> tuple[Walls, float]:
    """With the height of its eaves."""
    eaves_m = _STOREY_M * storeys + 0.5
    front = Walls((HALF_DEPTH_M, length_m(bays) / 2), eaves_m + 4.2, walls, roof, 256 if bays * storeys < 7 else 512)
    front.end_sash(1.2, eaves_m - 1.9)
    front.eaves(eaves_m)
    return front, eaves_m


def _bays_z(bays: int) -> np.ndarray:
    return np.asarray(_BAY_M * (np.arange(bays) - (bays - 1) / 2))


def _openings(front: Walls, bays: int, storeys: Sequence[int], doors: Sequence[Colour]) -> None:
    """The doors are spread evenly, from the second bay."""
    doorways = dict(zip(range(1, bays, 2), doors, strict=False))
    for bay, z in enumerate(_bays_z(bays)):
        for storey in storeys:
            if storey == 0 and bay in doorways:
                front.door(z, 0.15, doorways[bay])
            else:
                front.sash(z, 1.05 + _STOREY_M * storey)


def _sash(view: View, middle: float, sill: float, size_m: Span) -> None:
    view.fill(around(middle, size_m[0] + 0.35), (sill - 0.16, sill + size_m[1] + 0.22), toned(GREYSTONE, 1.25))
    view.window(around(middle, size_m[0]), (sill, sill + size_m[1]), PAINT, (2, 2), 0.02)
