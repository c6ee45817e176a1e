"""Paints the ground from above, one square at a time: fields, then all that is wild, then streets and shade.

Each painting reaches a little past its square's edges, so that filtering never wraps round to the far side.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from common.arrays import F32, F64, Bools
from demo.art import surfaces
from demo.art.noise import Colour, clouds, picture, ramp, toned
from demo.folder import save_texture
from demo.route.country import BUSH, FELL_FOOT_M, Country
from demo.route.grid import SPACING_M
from demo.route.land import Land
from demo.route.placings import Scenery

MARGIN_M = SPACING_M

_WIDEST_FIELD_M, _WIDEST_MARK_M = 380.0, 90.0
_MOST_WILD_SAMPLES = 128
_MOTTLE_PX = 512
_HEDGE: Colour = (44, 66, 38)
_SHADE = (10, 22, 16, 80)


@dataclass(frozen=True)
class Square:
    west_m: float
    north_m: float
    side_m: float
    size_px: int

    @property
    def px_per_m(self) -> float:
        return self.size_px / (self.side_m + 2 * MARGIN_M)

    def pixels(self, places: F64) -> F64:
        """From (..., 2) of x and z."""
        return np.asarray(((places - (self.west_m, self.north_m)) * (1, -1) + MARGIN_M) * self.px_per_m - 0.5)

    def distances_m(self, x: F64, z: F64) -> F64:
        """From its edge, along whichever axis is the further. Negative inside."""
        half_m = self.side_m / 2
        return np.asarray(np.maximum(abs(x - self.west_m - half_m), abs(z - self.north_m + half_m)) - half_m)

    def is_near(self, outlines: F64, reach_m: float) -> Bools:
        """For each of (n, points, 2), whether its first point is within that reach."""
        return self.distances_m(outlines[:, 0, 0], outlines[:, 0, 1]) < reach_m


def save_ground(route: Path, name: str, image: Image.Image) -> None:
    """With a coarser copy under snow. Its grain would not compress by a tenth."""
    save_texture(route / "TERRTEX" / name, image, compressed=False)
    save_texture(route / "TERRTEX" / "Snow" / name, surfaces.under_snow(image.reduce(4)), compressed=False)


class GroundPainter:
    def __init__(self, land: Land, country: Country, scenery: Scenery) -> None:
        self._land, self._country = land, country
        self._paving = np.array([outline for outline, _ in scenery.paving]).reshape(-1, 4, 2)
        self._paving_colours = [colour for _, colour in scenery.paving]
        self._shades = _shades(country, scenery)
        self._patches, self._speckle = clouds("patches", 512, 75, 2, 0.7), clouds("speckle", 512, 32, 1.25, 0.9)
        mottle = picture(128 + 8 * clouds("mottle", _MOTTLE_PX, 110, 1, 1.2)).convert("RGB")
        self._mottles = {_MOTTLE_PX // factor: mottle.reduce(factor) for factor in (1, 2)}

    def paint(self, square: Square) -> Image.Image:
        image = self._fields(square)
        wild, cover = (each.resize(image.size, Image.Resampling.BILINEAR, box) for each, box in self._wild(square))
        image.paste(wild, mask=cover)
        self._marks(square, ImageDraw.Draw(image, "RGBA"))
        return ImageChops.overlay(image.filter(ImageFilter.BoxBlur(0.5)), self._mottles[square.size_px])

    def _fields(self, square: Square) -> Image.Image:
        image = Image.new("RGB", (square.size_px, square.size_px), surfaces.GRASS)
        draw, present = ImageDraw.Draw(image), square.is_near(self._country.fields, _WIDEST_FIELD_M)
        outlines, crops = square.pixels(self._country.fields[present]), self._country.crops[present].astype(int)
        shares = np.linspace(0, 1, 18)[1:-1, None]
        for outline, (red, green, blue) in zip(outlines.tolist(), crops.tolist(), strict=True):
            draw.polygon([value for corner in outline for value in corner], (red, green, blue))
            if green < 1.2 * red and square.px_per_m > 0.4:  # Not grass, so it shows the tractor's lines.
                a, b, c, d = outline[red % 2 :] + outline[: red % 2]
                furrow = toned((red, green, blue), 0.91)
                for line in ((1 - shares) * (a + b) + shares * (d + c)).tolist():
                    draw.line(line, furrow)
        for hedge in outlines[:, :3].reshape(-1, 6).tolist():
            draw.line(hedge, _HEDGE, max(1, round(3.4 * square.px_per_m)))
        return image

    def _marks(self, square: Square, draw: ImageDraw.ImageDraw) -> None:
        present = np.flatnonzero(square.is_near(self._paving, _WIDEST_MARK_M))
        for index, outline in zip(
            present.tolist(), square.pixels(self._paving[present]).reshape(-1, 8).tolist(), strict=True
        ):
            draw.polygon(outline, self._paving_colours[index])
        for outline in (
            square.pixels(self._shades[square.is_near(self._shades, _WIDEST_MARK_M)]).reshape(-1, 24).tolist()
        ):
            draw.polygon(outline, _SHADE)

    def _wild(self, square: Square) -> list[tuple[Image.Image, tuple[float, float, float, float]]]:
        """All that is not field, then how much it hides the fields; each with the part that the painting covers."""
        land, step_m = self._land, max(SPACING_M, square.side_m / _MOST_WILD_SAMPLES)
        offsets_m = np.arange(-2 * step_m, square.side_m + 3 * step_m, step_m)
        x, z = square.west_m + offsets_m, square.north_m - offsets_m
        cells = np.ix_(*((each // SPACING_M).astype(int) % len(self._patches) for each in (z, x)))
        maps = (land.heights_m, land.above_valley_m, land.from_track_m, land.from_shore_m, land.from_town_m)
        *samples, woods = (land.grid.patch(values, x, z) for values in (*maps, self._country.woodland))
        layers, cover = _layers(land, step_m, self._patches[cells], self._speckle[cells], woods, *samples)
        image = Image.new("RGB", (len(x), len(z)), surfaces.GRASS)
        for colour, share in layers:
            image.paste(colour, mask=picture(255 * share))
        first, last = 2.5 - MARGIN_M / step_m, 2.5 + (square.side_m + MARGIN_M) / step_m
        return [(each, (first, first, last, last)) for each in (image, picture(255 * cover))]


def _layers(
    land: Land, step_m: float, patches: F32, speckle: F32, woods: F32, *maps: F32
) -> tuple[list[tuple[Colour, F32]], F32]:
    heights_m, above_valley_m, from_track_m, from_shore_m, from_town_m = maps
    above_m, above_water_m = above_valley_m + 12 * patches, heights_m - land.water_level_m
    slope, fell = np.hypot(*np.gradient(heights_m, step_m)), ramp(above_m, FELL_FOOT_M, FELL_FOOT_M + 10)
    fells: list[tuple[Colour, F32]] = []
    if fell.any():
        fells = [
            ((118, 126, 68), fell),
            ((82, 104, 50), fell * ramp(patches, 0.1, -0.7) * ramp(above_m, 260, 130)),
            ((142, 128, 80), ramp(above_m + 40 * speckle, 150, 330) * 0.8),
            ((104, 84, 76), ramp(above_m, 130, 220) * ramp(patches + 0.5 * speckle, 0.5, 1.4) * 0.75),
            ((136, 132, 124), fell * ramp(np.minimum(slope, 0.66) + 0.13 * speckle, 0.62, 0.76) * 0.9),
        ]
    layers = [
        *fells,
        ((78, 102, 50), ramp(patches - speckle, 0.3, 2) * 0.5),
        ((126, 128, 72), ramp(from_track_m, 34, 12) * ramp(speckle, -1.6, 1.2) * 0.7),
        ((96, 90, 68), ramp(from_track_m, 7, 2) * 0.85),
        ((36, 54, 32), ramp(woods, 0.2, 0.8)),
        ((146, 138, 116), ramp(above_water_m + 0.12 * speckle, 0.5, 0.1)),
        ((52, 72, 70), ramp(above_water_m, -0.2, -1.5)),
    ]
    unfarmed = ramp(from_track_m, 24, 15) + ramp(from_shore_m, 34, 20) + ramp(from_town_m, 12, -12)
    return layers, fell + unfarmed + ramp(woods, 0.1, 0.5)


def _shades(country: Country, scenery: Scenery) -> F64:
    """(n, 12, 2): ovals under trees and buildings, a little to the north, where their shadows spend most of the day."""
    trees = [*country.lone_trees, *scenery.trees]
    ovals = [(tree.pose, tree.species.width_m * 0.42, tree.species.width_m * 0.42) for tree in trees]
    ovals += [(pose, depth_m * 0.75, length_m * 0.62) for pose, depth_m, length_m in scenery.footprints]
    x, z, heading_r, across_m, along_m = np.array([(p.x, p.z, p.heading_r, a, b) for p, a, b in ovals]).T[..., None]
    angles_r = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    right_m, ahead_m = across_m * np.cos(angles_r), along_m * np.sin(angles_r)
    north_m = np.where(across_m > BUSH.width_m / 2, 0.3 * across_m, 0)
    sine, cosine = np.sin(heading_r), np.cos(heading_r)
    return np.stack([x + right_m * cosine + ahead_m * sine, z - right_m * sine + ahead_m * cosine + north_m], axis=-1)
