"""A model's one texture: its sides, ends and top as seen from outside, and a swatch for each plain colour.

Paint the views in metres and the model needs no mapping by hand, since each painted triangle takes the view that it
faces. Everything is weathered towards the ground, which also stands in for the shade under a vehicle.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from common.arrays import F64, I64
from demo.art.noise import Colour, clouds, picture, ramp, resized, shade
from demo.models.mesh import COLOUR_CODE, PAINTED, Mesh, Span, face_normals
from demo.models.view import Canvas, View

_OVERSAMPLING = 2
_MARGIN = 0.015
_SWATCH_COLUMNS, _SWATCH_ROWS = 8, 4
_UNDERSIDE: Colour = (34, 32, 30)


class _Region(NamedTuple):
    """In pixels."""

    left: int
    top: int
    width: int
    height: int


# In eighths of the sheet: right, left, front, back, top, swatches.
_LONG = ((0, 0, 8, 2), (0, 2, 8, 2), (0, 5, 3, 3), (3, 5, 3, 3), (0, 4, 8, 1), (6, 5, 2, 3))
_SQUAT = ((0, 0, 4, 3), (4, 0, 4, 3), (0, 3, 3, 3), (3, 3, 3, 3), (0, 6, 8, 2), (6, 3, 2, 3))
_AXES = np.array([(2, 1), (2, 1), (0, 1), (0, 1), (2, 0)])


class Sheet:
    """The views cover `x`, `y` and `z`, and start out all in `colour`."""

    def __init__(self, size: int, x: Span, y: Span, z: Span, colour: Colour) -> None:
        self._size = size
        layout = _LONG if z[1] - z[0] > 2.2 * (y[1] - y[0]) else _SQUAT
        *self._regions, self._swatches = (_Region(*(size * eighths // 8 for eighths in region)) for region in layout)
        x, y, z = ((low - _MARGIN * (high - low), high + _MARGIN * (high - low)) for low, high in (x, y, z))
        spans = ((z, y), (z[::-1], y), (x[::-1], y), (x, y), (z, x[::-1]))
        self._canvases = [
            Canvas(Image.new("RGB", (region.width * _OVERSAMPLING, region.height * _OVERSAMPLING), colour), *span)
            for region, span in zip(self._regions, spans, strict=True)
        ]
        right, left, front, back, top = self._canvases
        self.sides, self.right, self.left = View(right, left), View(right), View(left)
        self.ends, self.front, self.back = View(front, back), View(front), View(back)
        self.walls, self.top = View(right, left, front, back), View(top)
        self._palette: list[Colour] = []
        self._dirt: tuple[Colour, float] | None = None

    def soil(self, colour: Colour, depth: float) -> None:
        """Dirt over all the paint: thrown up from below, washed down in streaks, and lying in patches on top."""
        self._dirt = colour, depth

    def uvs(self, mesh: Mesh, heights_m: F64) -> F64:
        """(triangles, 3, 2). `heights_m` are those of the corners above the model's origin, for weathering."""
        normals = face_normals(mesh.corners)
        facing = np.argmax(normals[:, [0, 0, 2, 2, 1, 1]] * (1, -1, 1, -1, 1.25, -0.1), axis=1)
        painted = np.all(mesh.colours == PAINTED, axis=1)
        uvs = self._swatch_pixels(np.where(painted[:, None], _UNDERSIDE, mesh.colours), heights_m)
        for index, (canvas, region) in enumerate(zip(self._canvases, self._regions, strict=True)):
            chosen = painted & (facing == index)
            corner, opposite = np.transpose([canvas.across, canvas.up[::-1]])
            shares = (mesh.corners[chosen][..., _AXES[index]] - corner) / (opposite - corner)
            uvs[chosen] = region[:2] + np.clip(shares, 0, 1) * region[2:]
        return uvs / self._size

    def image(self) -> Image.Image:
        """Call it after `uvs`, which gathers the plain colours."""
        sheet = Image.new("RGB", (self._size, self._size))
        for index, (canvas, region) in enumerate(zip(self._canvases, self._regions, strict=True)):
            grime = _grime(region[2:], upright=_AXES[index, 1] == 1)
            painted = ImageChops.multiply(canvas.image.reduce(_OVERSAMPLING), grime)
            if self._dirt:
                painted.paste(self._dirt[0], mask=_dirt(region[2:], _AXES[index, 1] == 1, self._dirt[1]))
            sheet.paste(painted, region[:2])
        sheet.paste(_swatch_image(self._palette, self._swatches[2:]), self._swatches[:2])
        return sheet

    def elevation(self, mesh: Mesh, px_per_m: float) -> Image.Image:
        """A cut-out picture of `mesh` from its right, cropped to its bounds."""
        (_, bottom, rear), (_, top, front) = mesh.corners.min(axis=(0, 1)), mesh.corners.max(axis=(0, 1))
        scale = px_per_m * _OVERSAMPLING
        size = (round((front - rear) * scale), round((top - bottom) * scale))
        right = self._canvases[0]
        paint = right.image.transform(
            size, Image.Transform.EXTENT, right.box((rear, front), (bottom, top)), Image.Resampling.BILINEAR
        )
        image, is_painted = Image.new("RGBA", size), Image.new("L", size)
        draw, draw_mask = ImageDraw.Draw(image), ImageDraw.Draw(is_painted)
        outlines = ((mesh.corners[..., :0:-1] - (rear, top)) * (scale, -scale)).reshape(-1, 6)
        facing = np.flatnonzero(face_normals(mesh.corners)[:, 0] > 1e-6)
        for index in facing[np.argsort(mesh.corners[facing, :, 0].mean(axis=1), kind="stable")]:
            outline, colour = outlines[index].tolist(), tuple(mesh.colours[index].tolist())
            draw.polygon(outline, colour)
            draw_mask.polygon(outline, 255 * (colour == PAINTED))
        image.paste(paint, mask=is_painted)
        return image.reduce(_OVERSAMPLING)

    def _swatch_pixels(self, colours: I64, heights_m: F64) -> F64:
        _, firsts, inverse = np.unique(colours @ COLOUR_CODE, return_index=True, return_inverse=True)
        present = [(red, green, blue) for red, green, blue in colours[firsts].tolist()]
        self._palette += [colour for colour in present if colour not in self._palette]
        slots = np.array([self._palette.index(colour) for colour in present], np.int64)[inverse]
        row, column = np.divmod(slots[:, None], _SWATCH_COLUMNS)
        down = row + np.interp(heights_m, self._canvases[0].up, (0.9, 0.1))
        shares = np.stack(np.broadcast_arrays((column + 0.5) / _SWATCH_COLUMNS, down / _SWATCH_ROWS), axis=-1)
        return np.asarray(self._swatches[:2] + shares * self._swatches[2:])


def _weathering(rows: int) -> F64:
    """The share of its brightness that paint keeps, from the top of a model down."""
    return np.interp(np.linspace(0, 1, rows), (0, 0.55, 1), (1, 0.97, 0.74))


@functools.cache
def _grime(size: tuple[int, int], upright: bool) -> Image.Image:
    streaks = picture(246 + 3.5 * clouds("grime", 256, 80, 1)[:48]).resize(size, Image.Resampling.BILINEAR)
    return picture(np.asarray(streaks) * (_weathering(size[1])[:, None] if upright else 1)).convert("RGB")


@functools.cache
def _dirt(size: tuple[int, int], upright: bool, depth: float) -> Image.Image:
    patches = resized(clouds("dirt", 256, 60, 1.5, 0.7)[: 256 * size[1] // max(size)], *size)
    cover = 0.35 + 0.17 * patches
    if upright:
        down = np.linspace(0, 1, size[1])[:, None]
        streaks = resized(clouds("streaks", 256, 10, 1)[:3], *size)
        cover = ramp(down + 0.06 * patches, 0.55, 1.05) + ramp(streaks - 1.6 * down, -0.6, 2.2) * 0.6 + 0.2 * cover
    return picture(255 * depth * cover)


def _swatch_image(palette: Sequence[Colour], size: tuple[int, int]) -> Image.Image:
    colours = np.full((_SWATCH_ROWS * _SWATCH_COLUMNS, 3), _UNDERSIDE)
    colours[: len(palette)] = np.reshape(palette, (-1, 3))
    cells = shade(colours.reshape(_SWATCH_ROWS, 1, _SWATCH_COLUMNS, 3), _weathering(16)[:, None])
    return picture(cells.reshape(-1, _SWATCH_COLUMNS, 3)).resize(size, Image.Resampling.NEAREST)
