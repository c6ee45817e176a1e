"""Paints the ground from above, one square at a time: fields, then all that is wild, then lanes and shade.

Squares near the line are painted finely and the rest coarsely. Each reaches a little past its edges, so that filtering
never wraps round to the far side.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from common.arrays import F32, F64, Bools
from demo.art import surfaces
from demo.art.noise import Colour, clouds, picture, ramp
from demo.models.view import darker
from demo.route.country import BUSH, FELL_FOOT_M, Country
from demo.route.grid import SPACING_M
from demo.route.land import COARSE_M, Land
from demo.route.scenery import Scenery

SQUARE_M = 1024.0
MARGIN_M = SPACING_M

_SIZES_PX = ((220.0, 1024), (900.0, 512), (np.inf, 256))
"""By how near a square comes to the line."""
_WIDEST_FIELD_M, _WIDEST_SHADE_M = 380.0, 50.0
_HEDGE: Colour = (44, 66, 38)
_LANE: Colour = (128, 122, 114)
_SHADE = (10, 22, 16, 105)


@dataclass(frozen=True)
class _Square:
    north_west: F64
    size_px: int

    @property
    def px_per_m(self) -> float:
        return self.size_px / (SQUARE_M + 2 * MARGIN_M)

    def pixels(self, places: F64) -> F64:
        """From (..., 2) of x and z."""
        return np.asarray(((places - self.north_west) * (1, -1) + MARGIN_M) * self.px_per_m - 0.5)

    def is_near(self, outlines: F64, reach_m: float) -> Bools:
        """For each of (n, points, 2), whether its first point is within that reach of the square."""
        x, z = self.north_west + np.array([SQUARE_M, -SQUARE_M]) / 2
        return np.asarray(np.maximum(abs(outlines[:, 0, 0] - x), abs(outlines[:, 0, 1] - z)) < SQUARE_M / 2 + reach_m)


class GroundPainter:
    def __init__(self, land: Land, country: Country, scenery: Scenery) -> None:
        self._land, self._country = land, country
        self._wild = Image.fromarray(np.pad(np.asarray(_wild(land, country)), ((2, 2), (2, 2), (0, 0)), "edge"))
        self._lanes = [np.array([(pose.x, pose.z) for pose in lane]) for lane in scenery.lanes]
        self._shades = _shades(country, scenery)
        mottle = picture(128 + 8 * clouds("mottle", 1024, 110, 1, 1.2)).convert("RGB")
        self._mottles = {size: mottle.reduce(1024 // size) for _, size in _SIZES_PX}

    def paint(self, row: int, column: int) -> Image.Image:
        """Squares count from the north-west corner of the land."""
        grid, cells = self._land.grid, round(SQUARE_M / COARSE_M)
        nearest_m = self._land.from_line_m[row * cells : (row + 1) * cells, column * cells : (column + 1) * cells].min()
        size = next(size for reach_m, size in _SIZES_PX if nearest_m < reach_m)
        square = _Square(np.array([grid.west_m + column * SQUARE_M, grid.north_m - row * SQUARE_M]), size)
        image = self._fields(square)
        left, top = (1.5 + index * SQUARE_M / SPACING_M for index in (column, row))
        side = (SQUARE_M + 2 * MARGIN_M) / SPACING_M
        wild = self._wild.resize(image.size, Image.Resampling.BILINEAR, (left, top, left + side, top + side))
        image.paste(Image.merge("RGB", wild.split()[:3]), mask=wild.getchannel(3))
        self._marks(square, ImageDraw.Draw(image, "RGBA"))
        return ImageChops.overlay(image.filter(ImageFilter.BoxBlur(0.6)), self._mottles[size])

    def _fields(self, square: _Square) -> Image.Image:
        image = Image.new("RGB", (square.size_px, square.size_px), surfaces.GRASS)
        draw, present = ImageDraw.Draw(image), square.is_near(self._country.fields, _WIDEST_FIELD_M)
        outlines, crops = square.pixels(self._country.fields[present]), self._country.crops[present].astype(int)
        for outline, (red, green, blue) in zip(outlines, crops.tolist(), strict=True):
            draw.polygon(outline.ravel().tolist(), (red, green, blue))
            if green < 1.2 * red and square.px_per_m > 0.4:  # Not grass, so it shows the tractor's lines.
                a, b, c, d = np.roll(outline, red % 2, axis=0)
                for line in np.linspace(np.append(a, b), np.append(d, c), 18)[1:-1].tolist():
                    draw.line(line, darker((red, green, blue), 0.91))
        for outline in outlines:
            draw.line(outline[:3].ravel().tolist(), _HEDGE, max(1, round(3.4 * square.px_per_m)))
        return image

    def _marks(self, square: _Square, draw: ImageDraw.ImageDraw) -> None:
        for lane in self._lanes:
            draw.line(square.pixels(lane).ravel().tolist(), _LANE, max(1, round(5 * square.px_per_m)))
        for outline in square.pixels(self._shades[square.is_near(self._shades, _WIDEST_SHADE_M)]):
            draw.polygon(outline.ravel().tolist(), _SHADE)


def _shades(country: Country, scenery: Scenery) -> F64:
    """(n, 12, 2): ovals under trees and buildings, a little to the north, where their shadows spend most of the day."""
    trees = [*country.lone_trees, *scenery.trees]
    ovals = [(tree.pose, tree.species.width_m * 0.42, tree.species.width_m * 0.42) for tree in trees]
    ovals += [(pose, 6.0, length_m * 0.62) for pose, length_m in scenery.footprints]
    x, z, heading_r, across_m, along_m = np.array([(p.x, p.z, p.heading_r, a, b) for p, a, b in ovals]).T[..., None]
    angles_r = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    right_m, ahead_m = across_m * np.cos(angles_r), along_m * np.sin(angles_r)
    north_m = np.where(across_m > BUSH.width_m / 2, 0.35 * across_m, 0)
    sine, cosine = np.sin(heading_r), np.cos(heading_r)
    return np.stack([x + right_m * cosine + ahead_m * sine, z - right_m * sine + ahead_m * cosine + north_m], axis=-1)


def _wild(land: Land, country: Country) -> Image.Image:
    """All that is not field, at the terrain's spacing, with how much it hides the fields in a fourth channel.

    It is a CMYK image only because Pillow then treats the four channels alike.
    """
    grid = land.grid
    patches, speckle = grid.noise("patches", SPACING_M, 600, 16, 0.7), grid.noise("speckle", SPACING_M, 260, 10, 0.9)
    above_m = grid.refined(land.above_valley_m) + 12 * patches
    south, east = np.gradient(land.heights_m, SPACING_M)
    slope = np.sqrt(south * south + east * east)
    fell, woods = ramp(above_m, FELL_FOOT_M, FELL_FOOT_M + 10), grid.refined(country.woodland)
    from_shore_m, above_water_m = grid.refined(land.from_shore_m), land.heights_m - land.water_level_m
    layers: tuple[tuple[Colour, F32], ...] = (
        ((118, 126, 68), fell),
        ((82, 104, 50), fell * ramp(patches, 0.1, -0.7) * ramp(above_m, 260, 130)),
        ((142, 128, 80), ramp(above_m + 40 * speckle, 150, 330) * 0.8),
        ((104, 84, 76), ramp(above_m, 130, 220) * ramp(patches + 0.5 * speckle, 0.5, 1.4) * 0.75),
        ((136, 132, 124), fell * ramp(np.minimum(slope, 0.66) + 0.13 * speckle, 0.62, 0.76) * 0.9),
        ((78, 102, 50), ramp(patches - speckle, 0.3, 2) * 0.5),
        ((132, 128, 76), ramp(land.from_track_m, 34, 12) * ramp(speckle, -1.6, 1.2) * 0.75),
        ((92, 90, 60), ramp(land.from_track_m, 7, 1) * 0.7),
        ((36, 54, 32), ramp(woods, 0.2, 0.8)),
        ((146, 138, 116), ramp(above_water_m + 0.12 * speckle, 0.6, 0.15)),
        ((52, 72, 70), ramp(above_water_m, -0.2, -1.5)),
    )
    image = Image.new("RGB", land.heights_m.shape[::-1], surfaces.GRASS)
    for colour, share in layers:
        image.paste(colour, mask=picture(255 * share))
    near = (
        ramp(land.from_track_m, 24, 15) + ramp(from_shore_m, 34, 20) + grid.refined(ramp(land.from_village_m, 12, -12))
    )
    return Image.merge("CMYK", (*image.split(), picture(255 * (fell + near + ramp(woods, 0.1, 0.5)))))
