"""How much light falls on each point of a cab, and what its polished parts mirror, by day, by night and by lamp.

Daylight comes through the windows and from a dome of directions, each of which casts its own shadows: together they
make the soft shade under and between things. Arrays here are (3, points), and light is linear.
"""

from enum import Enum
from functools import cache

import numpy as np

from common.arrays import F32, F64
from demo.art.noise import ramp
from demo.cabs.interior import Interior
from demo.cabs.raster import fragments, set_up
from demo.models.mesh import unit


class Lit(Enum):
    """By the folder that holds its pictures."""

    DAY = ""
    NIGHT = "NIGHT"
    LAMP = "CABLIGHT"


_DOME = np.array(
    [  # Towards the light, then its strength by day and from the cab light.
        (-0.70, 0.62, -0.35, 1.5, 0.1),
        (-0.52, 0.62, -0.58, 1.5, 0.2),
        (-0.25, 0.90, -0.25, 1.0, 0.6),
        (-0.30, 0.75, 0.58, 1.0, 0.2),
        (0.25, 0.72, -0.64, 0.6, 2.0),
        (0.48, 0.80, -0.36, 0.5, 2.0),
        (0.80, 0.30, -0.50, 0.6, 0.5),
        (-0.05, 0.25, -0.96, 0.8, 0.6),
        (-0.78, 0.05, -0.62, 0.7, 0.1),
        (0.10, -0.45, -0.88, 0.35, 0.2),
    ]
)
_SHADOW_PX, _SHADOW_MM_PER_PX = 400, 7.0
_MIRROR_PX = 256
_SHADOW_MIDDLE = np.array([450.0, -400.0, 750.0])
_SKY, _MOON, _BULB, _FLAME = (1.0, 1.0, 1.02), (0.5, 0.7, 1.25), (1.15, 0.86, 0.52), (1.0, 0.34, 0.07)
_GLINTS = (((-0.62, 0.5, -0.6), 1.5), ((-0.1, 0.62, 0.78), 1.2), ((0.85, 0.25, -0.46), 0.7))
"""Where the bright parts of the windows lie, and how bright they are."""

_TINTS = {  # Of what `received` gives: daylight, the cab light, the desk's lamps, the fire, and the open sky.
    Lit.DAY: ((_SKY, 1.0), (_BULB, 0.0), (_BULB, 0.0), (_FLAME, 0.8), (_SKY, 1.0)),
    Lit.NIGHT: ((_MOON, 0.03), (_BULB, 0.0), (_BULB, 0.3), (_FLAME, 1.0), (_MOON, 0.02)),
    Lit.LAMP: ((_MOON, 0.02), (_BULB, 0.75), (_BULB, 0.12), (_FLAME, 0.8), (_MOON, 0.02)),
}
SOURCES = 5


@cache
def tints(lit: Lit) -> F32:
    """(3, SOURCES): turns the light from each source into red, green and blue."""
    return np.array([np.multiply(*each) for each in _TINTS[lit]], np.float32).T


def received(cab: Interior, casters: F64, points: F32, normals: F32, outside: F32) -> F32:
    """(SOURCES, points). `outside` is 1 for points in the open air, and 0 for the rest."""
    directions = unit(_DOME[:, :3])
    facing = np.maximum(directions.astype(np.float32) @ normals * 0.8 + 0.2, 0)
    lifted = points + normals * np.float32(_SHADOW_MM_PER_PX * 0.7)
    reaching = facing * np.array([_unshaded(casters, direction, lifted) for direction in directions])
    dome, overhead = (_DOME[:, 3:] / _DOME[:, 3:].sum(axis=0)).T.astype(np.float32) @ reaching
    openness = (reaching.sum(axis=0) + 0.25) / (facing.sum(axis=0) + 0.25)
    windows = sum(_from_window(points, normals, mount.origin, mount.axes[2], *size) for mount, size in cab.windows)
    sunk = 0.25 + 0.75 * ramp(points[1], -1400, -350) * ramp(points[1], 900, 50)
    day = (dome * 0.92 + openness * 0.06) * sunk + windows * openness * 0.8
    lamp = (overhead * 1.1 + openness * 0.16) * 1.5 * _near(points, np.array(cab.lamp), 1150)
    desk = (dome + 0.2 * openness) * _near(points, cab.gaze.facing(960, 760, 820).origin, 430) ** 2 * 2
    fire = np.zeros_like(day) if cab.fire is None else _from_fire(points, normals, cab.fire) * (0.3 + 0.7 * openness)
    sky = np.maximum(0.45 + 0.6 * normals[1] - 0.1 * normals[0], 0.08)
    return np.vstack([np.array([day, lamp, desk, fire]) * (1 - outside), sky * outside]).astype(np.float32)


def mirrored(points: F32, normals: F32, gloss: F32) -> tuple[F32, F32]:
    """How bright what the driver sees mirrored at each point is, in general and in highlights, given full light."""
    sight = points / np.sqrt((points * points).sum(axis=0))
    slant = (sight * normals).sum(axis=0)
    bounce = sight - 2 * slant * normals
    sharpness = 3 + 34 * gloss**3
    glints = np.zeros_like(gloss)
    for direction, strength in _GLINTS:
        glints += strength * np.exp(sharpness * (np.array(direction, np.float32) @ bounce - 1))
    row, column = ((each * 0.499 + 0.5) * _MIRROR_PX for each in (bounce[1], bounce[0] * (1 - 0.15 * bounce[2]) / 1.15))
    sharp, blurred = _surroundings().take(
        row.astype(np.intp) * _MIRROR_PX + column.astype(np.intp), axis=1, mode="clip"
    )
    room = blurred + (sharp - blurred) * gloss * gloss
    grazing = 1 - np.minimum(np.abs(slant), 1)
    return room, glints * (0.5 + 2 * gloss * gloss) + room * grazing * grazing * grazing


@cache
def _surroundings() -> F32:
    """What a polished ball would mirror, sharp and blurred: a row of windows between a pale roof and a dark floor."""
    across = np.linspace(-1, 1, _MIRROR_PX, dtype=np.float32)
    up, pictures = across[:, None], []
    for blur in (0.07, 0.45):
        panes = 0.12 + 0.88 * ramp(np.sin(7 * across - 1.2), -0.3 - 4 * blur, -0.3 + 4 * blur)
        windows = ramp(up, -blur, blur) * ramp(up, 0.5 + blur, 0.5 - blur) * panes
        pictures.append(0.05 + 1.15 * windows + 0.26 * ramp(up, 0.5, 1) + 0.22 * ramp(up, -0.45, -0.95))
    return np.array(pictures, np.float32).reshape(2, -1)


def _unshaded(casters: F64, direction: F64, points: F32) -> F32:
    across = unit(np.cross((0, 1, 0), -direction))
    lens = np.array([across, np.cross(across, -direction), direction]) / _SHADOW_MM_PER_PX
    shift = _SHADOW_PX / 2 - lens @ _SHADOW_MIDDLE
    corners = (casters.reshape(-1, 3) @ lens.T + shift).reshape(-1, 3, 3)
    heights = corners[..., 2].copy()
    corners[..., 2] = 1
    triangles = set_up(corners, (_SHADOW_PX - 1, _SHADOW_PX - 1))
    places, values, _ = fragments(triangles, triangles.plane(heights), _SHADOW_PX)
    highest = np.full(_SHADOW_PX**2, -1e6, np.float32)
    np.maximum.at(highest, places, values)
    column, row, height = lens.astype(np.float32) @ points + shift.astype(np.float32)[:, None]
    cells = row.clip(0, _SHADOW_PX - 1).astype(np.intp) * _SHADOW_PX + column.clip(0, _SHADOW_PX - 1).astype(np.intp)
    above = highest.take(cells) - height
    # What is far above a point shades it less, as light finds its way round.
    return np.asarray(1 - np.clip(above - 0.6, 0, 1) / (1 + (above * np.float32(_SHADOW_MM_PER_PX / 420)) ** 2))


def _towards(points: F32, source: F64) -> tuple[F32, F32]:
    offsets = source.astype(np.float32)[:, None] - points
    squared = (offsets * offsets).sum(axis=0) + 1
    return offsets / np.sqrt(squared), squared


def _near(points: F32, source: F64, half_light_at: float) -> F32:
    return np.asarray(1 / (1 + _towards(points, source)[1] / half_light_at**2))


def _from_window(points: F32, normals: F32, middle: F64, inward: F64, width: float, height: float) -> F32:
    direction, squared = _towards(points, middle)
    spread = np.maximum(0.25 - inward.astype(np.float32) @ direction, 0)
    area = width * height / np.pi
    return np.asarray(np.maximum((direction * normals).sum(axis=0) + 0.1, 0) * spread * area / (squared + area))


def _from_fire(points: F32, normals: F32, fire: F64) -> F32:
    direction, squared = _towards(points, fire)
    return np.asarray(np.maximum((direction * normals).sum(axis=0) * 0.8 + 0.2, 0) * 1.2 / (1 + squared / 420**2))
