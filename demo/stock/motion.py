"""The steam engine's driving wheels, rods and Walschaerts valve gear, each keyed through one turn.

Points in the side view are complex numbers, z + iy, with one value for each frame.
"""

import numpy as np
from numpy.typing import NDArray

from demo.art.noise import Colour
from demo.models.forms import girder, hoop
from demo.models.mesh import Mesh, bar, box, crosswise, joined, slab
from demo.models.model import FRAMES_PER_TURN, Part, pitch_keys
from demo.models.view import around
from demo.stock.bogies import TYRE_FACE_M, tyre
from demo.stock.fittings import BRASS
from msts.shape_records import Keys

_Path = NDArray[np.complex128]

DRIVER_RADIUS_M = 0.94
DRIVERS_Z = (1.9, -0.23, -2.36)
LINK_PIVOT = 1.7 + 1.66j
VALVE_HEIGHT_M = 1.62
ROD_STEEL: Colour = (146, 144, 140)

_CRANK_M, _CONNECTING_ROD_M, _RETURN_THROW_M = 0.356, 3.3, 0.19
_LINK_TAIL_M, _RADIUS_ROD_M, _LEVER_M, _UNION_LINK_M = 0.44, 1.9, 0.92, 0.46
_FRAMES = np.arange(FRAMES_PER_TURN + 1, dtype=np.float32)
_TURN_R = np.linspace(0, 2 * np.pi, FRAMES_PER_TURN + 1)
_WHEEL_BLACK: Colour = (48, 48, 50)
_FLUTING: Colour = (92, 86, 78)


def spoked_wheel(radius: float, spokes: int, sides: int) -> Mesh:
    """The right-hand one."""
    x, rim = TYRE_FACE_M, radius - 0.07
    spoke = slab([(-0.034, 0.1), (0.034, 0.1), (0.02, rim), (-0.02, rim)], (x - 0.08, x - 0.01), _WHEEL_BLACK)
    spoke = spoke.only(np.abs(spoke.normals[:, 0, 1]) < 0.9)
    felloe = hoop(
        [(x - 0.1, rim), (x - 0.005, rim), (x - 0.02, rim - 0.05), (x - 0.1, rim - 0.05)], _WHEEL_BLACK, sides
    )
    hub = crosswise([(0.6, 0.09 + radius / 8), (x + 0.03, 0.08 + radius / 8)], _WHEEL_BLACK, 10)
    axle_end = crosswise([(0, 0.09), (x + 0.04, 0.09)], ROD_STEEL, 8)
    return joined(
        [tyre(radius, sides), felloe, hub, axle_end, *(spoke.turned(360 * i / spokes) for i in range(spokes))]
    )


def drivers() -> list[Part]:
    x, rim = TYRE_FACE_M, DRIVER_RADIUS_M - 0.1
    arc_r = np.radians(np.linspace(138, 222, 7))
    weight = slab(np.column_stack([rim * np.sin(arc_r), rim * np.cos(arc_r)]), (x - 0.08, x + 0.005), _WHEEL_BLACK)
    web = slab(
        [(-0.18, 0), (0.18, 0), (0.12, _CRANK_M + 0.09), (-0.12, _CRANK_M + 0.09)], (x - 0.06, x + 0.028), _WHEEL_BLACK
    )
    pin = crosswise([(x, 0.06), (0.99, 0.06)], ROD_STEEL, 8).moved(y=_CRANK_M)
    near = joined([spoked_wheel(DRIVER_RADIUS_M, 20, 28), weight, web, pin])
    middle = tyre(DRIVER_RADIUS_M, 12) + crosswise([(0.72, rim + 0.05), (0.78, rim + 0.05)], (30, 30, 32), 12)
    levels = [wheel + wheel.mirrored().turned(90) for wheel in (near, middle)]
    return [
        Part(f"WHEELS{number}", levels, (0, DRIVER_RADIUS_M, z), rotation=pitch_keys(_FRAMES, _TURN_R))
        for number, z in enumerate(DRIVERS_Z, 1)
    ]


def rods(side: int, lead_r: float) -> list[Part]:
    """One side's, for a crank `lead_r` past the top at frame 0."""
    axle, crank = DRIVERS_Z[1] + 1j * DRIVER_RADIUS_M, 1j * np.exp(-1j * (_TURN_R + lead_r))
    pin, eccentric = axle + _CRANK_M * crank, axle + _RETURN_THROW_M * crank * 1j
    crosshead = _slide(pin, _CONNECTING_ROD_M, DRIVER_RADIUS_M)
    pivot = np.full_like(pin, LINK_PIVOT)
    tail = _joint(eccentric, abs(LINK_PIVOT - 1j * _LINK_TAIL_M - axle), pivot, _LINK_TAIL_M)
    die = pivot + 0.3 * (tail - pivot)
    valve = _slide(die, _RADIUS_ROD_M, VALVE_HEIGHT_M)
    drop = crosshead - 0.24j
    foot = _joint(drop, _UNION_LINK_M, valve, _LEVER_M)
    half = DRIVERS_Z[0] - DRIVERS_Z[1]
    slipper = box((0.99, 1.13), (-0.1, 0.2), (-0.17, 0.17), ROD_STEEL) + box(
        (1.13, 1.16), (-0.28, 0), (-0.04, 0.04), ROD_STEEL
    )
    link = box((1.13, 1.21), (-0.06, 0.06), (-0.26, 0.24), _FLUTING) + _rod(_LINK_TAIL_M, 1.17, 0.07)
    pieces = {
        "COUPLING": (_rod(half, 0.9, 0.12).both_ends(), pin, None),
        "CONNECTING": (_rod(_CONNECTING_ROD_M, 1.02, 0.15), pin, crosshead),
        "CROSSHEAD": (slipper + bar((1.05, 0, 0), (1.05, 0, 1.4), 0.045, ROD_STEEL, 8), crosshead, None),
        "RETURNCRANK": (_rod(abs(pin[0] - eccentric[0]), 1.1, 0.11), pin, eccentric),
        "ECCENTRIC": (_rod(abs(tail[0] - eccentric[0]), 1.17, 0.075), eccentric, tail),
        "LINK": (link, pivot, tail),
        "RADIUS": (_rod(_RADIUS_ROD_M, 1.12, 0.06), die, valve),
        "LEVER": (_rod(_LEVER_M, 1.18, 0.06), valve, foot),
        "UNION": (_rod(_UNION_LINK_M, 1.2, 0.05), drop, foot),
    }
    name = "RODRIGHT" if side > 0 else "RODLEFT"
    return [
        _moving(name + label, mesh if side > 0 else mesh.mirrored(), start, end, 2 if number < 2 else 1)
        for number, (label, (mesh, start, end)) in enumerate(pieces.items())
    ]


def _slide(start: _Path, length_m: float, height_m: float) -> _Path:
    """The front end of a rod, which is held to a level line."""
    return np.asarray(start.real + np.sqrt(length_m**2 - (height_m - start.imag) ** 2) + 1j * height_m)


def _joint(a: _Path, from_a_m: float, b: _Path, from_b_m: float) -> _Path:
    """Where two rods meet, to the right of the line from `a` to `b`."""
    span_m = np.abs(b - a)
    along_m = (from_a_m**2 - from_b_m**2 + span_m**2) / (2 * span_m)
    return np.asarray(a + (b - a) / span_m * (along_m - 1j * np.sqrt(from_a_m**2 - along_m**2)))


def _rod(length_m: float, x: float, depth_m: float) -> Mesh:
    """From the origin forward, with an eye at each end. A big one is fluted and bushed."""
    half = depth_m / 2
    eye = crosswise([(x - 0.03, half * 1.6), (x + 0.03, half * 1.6)], ROD_STEEL, 8)
    pieces = [girder([(0, -half, half), (length_m, -0.8 * half, 0.8 * half)], around(x, 0.04), ROD_STEEL)]
    if depth_m > 0.115:
        eye += crosswise([(x, half), (x + 0.04, half)], BRASS, 8)
        pieces.append(box(around(x, 0.046), around(0, half * 0.9), (0.25, length_m - 0.25), _FLUTING))
    return joined([*pieces, eye.along((0, length_m))])


def _moving(label: str, mesh: Mesh, start: _Path, towards: _Path | None, levels: int) -> Part:
    position = Keys(_FRAMES, np.column_stack([0 * start.real, start.imag, start.real]).astype(np.float32))
    rotation = None if towards is None else pitch_keys(_FRAMES, -np.unwrap(np.angle(towards - start)))
    return Part(label, [mesh] * levels, (0, start[0].imag, start[0].real), rotation=rotation, position=position)
