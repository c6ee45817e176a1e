"""Turns a modelled cab into triangles and one texture, with the light baked in, for each way that it can be lit.

Every surface has a rectangle of the texture to itself. Highlights are those that the driver sees from the seat.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
from PIL import Image, ImageChops

from common.arrays import F32, F64, I64, U8, U32
from demo.art.noise import ramp
from demo.cabs.interior import Interior, Surface
from demo.cabs.light import SOURCES, Lit, mirrored, received, tints
from demo.cabs.plates import Plate, flecks, mottle
from demo.cabs.raster import batches
from demo.cabs.solids import Solid
from demo.cabs.space import FOCAL_PX, PICTURE_PX, Gaze

_TEXTURE_WIDTH = 2048
_BARE_METAL = 0.3
_PLATE_PX_PER_SAMPLE = 7
_SOLID_PX_PER_TEXEL = 3.2


@dataclass(frozen=True)
class Skin:
    """Triangles, wound as shapes wind them. `texels` are the vertices' places in the texture, in its pixels."""

    points: F64
    normals: F64
    texels: F64
    triangles: I64
    surfaces: I64
    """Numbers the surface of each triangle."""


@dataclass(frozen=True)
class Baked:
    skins: dict[Surface, Skin]
    textures: dict[Lit, U32]
    """Red, green, blue and alpha in each number."""

    def skin(self, surfaces: Sequence[Surface]) -> Skin:
        return _joined([self.skins[surface] for surface in surfaces])


def bake(cab: Interior) -> Baked:
    solids = [each for each in cab.surfaces if isinstance(each, Solid)]
    plates = [each for each in cab.surfaces if isinstance(each, Plate)]
    in_view = _in_view(cab.gaze, solids)
    steps = [_texels_per_edge(solid, in_view) for solid in solids]
    sizes = [_texel_count(solid, step) for solid, step in zip(solids, steps, strict=True)]
    places, height = _packed([*sizes, *(plate.image.size for plate in plates)])
    skins: dict[Surface, Skin] = {
        **{solid: _solid_skin(solid, step, at) for solid, step, at in zip(solids, steps, places, strict=False)},
        **{plate: _plate_skin(plate, at) for plate, at in zip(plates, places[len(solids) :], strict=True)},
    }
    casters = _joined([skins[surface] for surface in cab.fittings])
    light = _light_on(cab, casters.points[casters.triangles], solids, plates)
    textures = {lit: np.full((height, _TEXTURE_WIDTH), 0xFF000000, "<u4") for lit in Lit}
    _paint_solids(textures, solids, steps, light[: len(solids)], places)
    for plate, samples, place in zip(plates, light[len(solids) :], places[len(solids) :], strict=True):
        _paint_plate(textures, plate, samples, place)
    return Baked(skins, textures)


def as_bytes(pixels: U32) -> U8:
    return pixels.view(np.uint8).reshape(*pixels.shape, 4)


def _joined(skins: Sequence[Skin]) -> Skin:
    firsts = np.cumsum([0, *(len(skin.points) for skin in skins)])
    return Skin(
        np.concatenate([skin.points for skin in skins]),
        np.concatenate([skin.normals for skin in skins]),
        np.concatenate([skin.texels for skin in skins]),
        np.concatenate([skin.triangles + first for skin, first in zip(skins, firsts, strict=False)]),
        np.repeat(np.arange(len(skins)), [len(skin.triangles) for skin in skins]),
    )


def _in_view(gaze: Gaze, solids: Sequence[Solid]) -> set[Surface]:
    """The solids whose middles are in the front picture, or nearly."""
    seen = gaze.seen(np.array([solid.points[len(solid.points) // 2].mean(axis=0) for solid in solids]))
    inside = (np.abs(seen[:, :2] / PICTURE_PX - seen[:, 2:] / 2) < seen[:, 2:] * 0.6).all(axis=1)
    return set(compress(solids, np.ravel(inside)))


def _texels_per_edge(solid: Solid, in_view: set[Surface]) -> tuple[int, int]:
    """Down and across the grid: more for what looks large from the seat, and for what shines."""
    points = solid.points
    scale = FOCAL_PX / max(math.hypot(*points[len(points) // 2, 0]), 600) / _SOLID_PX_PER_TEXEL
    edges = points[1:, 0] - points[:-1, 0], points[1, 1:] - points[1, :-1]
    most = (24 if points[..., 2].max() < 2000 else 4) if solid in in_view else 3
    down, across = (min(max(round(np.abs(each).sum() / len(each) * scale), 2), most) for each in edges)
    return down, across


def _texel_count(solid: Solid, steps: tuple[int, int]) -> tuple[int, int]:
    rows, columns, _ = solid.points.shape
    return len(_stretch(columns, steps[1])), len(_stretch(rows, steps[0]))


@cache
def _stretch(count: int, steps: int) -> F32:
    """The matrix that interpolates from `count` points to `steps` texels an edge, and one spare at each end."""
    places = np.clip(np.arange(-1, (count - 1) * steps + 2) / steps, 0, count - 1)
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(count)), 0), np.float32)


def _packed(sizes: Sequence[tuple[int, int]]) -> tuple[list[tuple[int, int]], int]:
    """Each rectangle's corner, and the height in all. The tallest go first, each as high up as it will fit."""
    cell = 16
    skyline, places = [0] * (_TEXTURE_WIDTH // cell), [(0, 0)] * len(sizes)
    for index in sorted(range(len(sizes)), key=lambda each: -sizes[each][1] - sizes[each][0] // 2):
        cells = -(-sizes[index][0] // cell)
        starts = [k for k in range(len(skyline) - cells + 1) if not k or skyline[k] != skyline[k - 1]]
        top, left = min((max(skyline[k : k + cells]), k) for k in starts)
        skyline[left : left + cells] = [top + sizes[index][1]] * cells
        places[index] = left * cell, top
    return places, -(-max(skyline) // cell) * cell


@cache
def _grid(rows: int, columns: int) -> tuple[F64, I64]:
    """The column and row of each point of a grid, and its triangles."""
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    return np.indices((rows, columns), np.float64)[::-1].reshape(2, -1).T, triangles


def _solid_skin(solid: Solid, steps: tuple[int, int], place: tuple[int, int]) -> Skin:
    cells, triangles = _grid(*solid.points.shape[:2])
    return _wound(
        solid.points.reshape(-1, 3), solid.normals.reshape(-1, 3), cells * steps[::-1] + place + 1.5, triangles
    )


def _plate_skin(plate: Plate, place: tuple[int, int]) -> Skin:
    flat = plate.triangles().reshape(-1, 2)
    points = plate.mount.origin + flat @ plate.mount.axes[:2]
    normals = np.broadcast_to(plate.mount.axes[2], points.shape)
    return _wound(points, normals, plate.pixels(flat) + place, np.arange(len(flat)).reshape(-1, 3))


def _wound(points: F64, normals: F64, texels: F64, triangles: I64) -> Skin:
    """Drops the triangles that have no area, and turns the rest the way of their normals."""
    a, b, c = points[triangles.T]
    (x, y, z), (x2, y2, z2), normal = (b - a).T, (c - a).T, normals[triangles[:, 0]].T
    area = (y * z2 - z * y2) * normal[0] + (z * x2 - x * z2) * normal[1] + (x * y2 - y * x2) * normal[2]
    kept = triangles[np.abs(area) > 1e-4]
    return Skin(points, normals, texels, kept if area.sum() > 0 else kept[:, ::-1], np.zeros(len(kept), np.int64))


def _light_on(cab: Interior, casters: F64, solids: Sequence[Solid], plates: Sequence[Plate]) -> list[F32]:
    """For each surface, (SOURCES, rows, columns) at the points of a solid, or on a coarse grid over a plate."""
    grids = [plate.grid(*(-(-side // _PLATE_PX_PER_SAMPLE) for side in plate.image.size)) for plate in plates]
    normals = [np.broadcast_to(plate.mount.axes[2], grid.shape) for plate, grid in zip(plates, grids, strict=True)]
    grids, normals = [*(each.points for each in solids), *grids], [*(each.normals for each in solids), *normals]
    counts = [grid.size // 3 for grid in grids]
    finishes = [each.finish for each in solids] + [each.finish for each in plates]
    outside = np.repeat(np.array([finish.outside for finish in finishes], np.float32), counts)
    light = received(cab, casters, _columns(grids), _columns(normals), outside)
    pieces = np.split(light, np.cumsum(counts)[:-1], axis=1)
    return [piece.reshape(SOURCES, *grid.shape[:2]) for piece, grid in zip(pieces, grids, strict=True)]


def _columns(grids: Sequence[F64]) -> F32:
    return np.ascontiguousarray(np.concatenate([grid.reshape(-1, 3) for grid in grids]).T, np.float32)


def _paint_solids(
    textures: dict[Lit, U32],
    solids: Sequence[Solid],
    steps: Sequence[tuple[int, int]],
    light: Sequence[F32],
    places: Sequence[tuple[int, int]],
) -> None:
    samples, targets = [], []
    for solid, (down, across), each, (left, top) in zip(solids, steps, light, places, strict=False):
        coarse = np.concatenate([solid.points.transpose(2, 0, 1), solid.normals.transpose(2, 0, 1), each], dtype="f4")
        fine = _stretch(coarse.shape[1], down) @ coarse @ _stretch(coarse.shape[2], across).T
        samples.append(fine.reshape(len(fine), -1))
        rows, columns = fine.shape[1:]
        targets.append((np.arange(top, top + rows)[:, None] * _TEXTURE_WIDTH + np.arange(left, left + columns)).ravel())
    finishes = [
        (*each.finish.colour, each.finish.gloss, each.finish.metal, each.finish.grime, each.finish.chipped)
        for each in solids
    ]
    finish = np.repeat(np.array(finishes, np.float32).T, [len(each) for each in targets], axis=1)
    sample, target = np.concatenate(samples, axis=1), np.concatenate(targets)
    for batch in batches(len(target)):
        points, normals, sources = np.split(sample[:, batch], (3, 6))
        returned = _returned(points, normals / np.sqrt((normals * normals).sum(axis=0) + 1e-9), finish[:, batch])
        for lit, texture in textures.items():
            red, green, blue = _encoded(returned * (tints(lit) @ sources)).astype(np.uint32)
            texture.ravel()[target[batch]] = red | green << 8 | blue << 16 | 0xFF000000


def _returned(points: F32, normals: F32, finish: F32) -> F32:
    """The share of the light on each point that comes on to the eye, in red, green and blue."""
    colour, (gloss, metal, grime, chipped) = (finish[:3] / 255) ** 2, finish[3:]
    row, column = ((points[axis] + 0.7 * points[2]).astype(np.intp) & (len(mottle()) - 1) for axis in (1, 0))
    blotches, specks = (noise.ravel().take(row * len(noise) + column) for noise in (mottle(), flecks()))
    clean = np.maximum(1 - grime * (0.7 + 0.45 * blotches + 0.25 * specks), 0.1)
    colour += (
        (_BARE_METAL - colour)
        * ramp(chipped * (3 * normals[1] * (1 - normals[1]) + 1) + 0.5 * specks - 0.3 * blotches, 1.5, 1.9)
        * (chipped > 0)
    )
    room, glints = mirrored(points, normals, gloss)
    body = 1 - metal + metal * (0.1 + 1.1 * room + 1.0 * glints)
    return np.asarray((colour * body + glints * gloss * (0.2 + 0.1 * metal) + room * gloss * 0.012) * clean)


def _encoded(light: F32) -> F32:
    """To a byte's range, with a square root for the screen's curve."""
    return np.asarray(np.sqrt(np.clip(light, 0, 1)) * 255)


def _paint_plate(textures: dict[Lit, U32], plate: Plate, light: F32, place: tuple[int, int]) -> None:
    paint = plate.weathered()
    padded = np.concatenate([light[:, :1], light, light[:, -1:]], axis=1)
    padded = np.concatenate([padded[..., :1], padded, padded[..., -1:]], axis=2)
    padded = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    softened = ((padded[..., :-2] + padded[..., 1:-1] + padded[..., 2:]) / 9).transpose(1, 2, 0)
    for lit, texture in textures.items():
        glow = np.square(plate.finish.glow if lit != Lit.DAY else (max(plate.finish.glow),) * 3)
        gain = Image.fromarray(_encoded(np.maximum(softened @ tints(lit).T, glow)).astype(np.uint8))
        pixels = ImageChops.multiply(paint, gain.resize(paint.size, Image.Resampling.BILINEAR)).tobytes("raw", "RGBX")
        target = texture[place[1] : place[1] + paint.height, place[0] : place[0] + paint.width]
        target[:] = np.frombuffer(pixels, "<u4").reshape(target.shape) | 0xFF000000
