"""One view of a flat cab in one light, made ready to draw by a worker: its atlas, and where each picture goes.

Places are in panel units: the picture is 640 wide, and as high as its shape makes it, so that a circle is round.
"""

import contextlib
import functools
import math
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image, ImageFilter

from common.arrays import U8, Bools
from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.cab import CANVAS, Box, CabControl, CabView, Dial, Digital, Firebox, Frames, Gauge
from msts.texture import read_texture
from viewer3d.cabs.atlas import LONGEST_SIDE, Atlas, AtlasFullError, Font, distances_from_middle, part_of
from viewer3d.cabs.cab_frame import Edges, Point
from viewer3d.cabs.sources import Light, find_picture, find_view_picture

WIDTH = float(CANVAS[0])
POINTER_STYLES = ("POINTER", "NEEDLE")

_WIDEST_PX = 3840
_FONT_PX_PER_UNIT = 2.4
_TILES = (40, 24)
_DIAL_PER_NEEDLE = 1.5
_SURROUND_PX = 24


class Art(msgspec.Struct, frozen=True):
    """A control's picture. A needle's place is measured from its pivot."""

    place: Edges
    cells: tuple[Edges, ...] = ()
    is_lit: bool = False
    """It was painted for this light, and is not to be darkened."""
    pivot: Point = (0.0, 0.0)
    reach: float = 0.0
    """The radius of a dial, or the length of a pointer along its path."""
    font: Font | None = None
    parts: tuple[Edges, ...] = ()
    """The place of each frame."""


class Panel(msgspec.Struct, frozen=True):
    atlas: U8
    height: float
    picture: Art
    solid: tuple[Edges, ...]
    """The parts of the picture that are not all window, as shares of it. Only these are drawn."""
    opaque: tuple[Edges, ...]
    """Likewise, those with no window in them at all."""
    surround: tuple[Edges, ...]
    """Cells that carry the picture on past its left, top, right and bottom."""
    backlights: tuple[Art, ...]
    """The faces of dials, cut from the picture, to shine in the dark."""
    arts: dict[int, Art]
    """By the control's place in its cab."""
    halo: Edges


@cached
def load_panel(file: Path, view: CabView, controls: dict[int, CabControl], light: Light) -> Panel | None:
    """The atlas is as narrow as the view's picture, unless that would make it too tall."""
    try:
        for least_width_px in (0, LONGEST_SIDE):
            with contextlib.suppress(AtlasFullError):
                return _Maker(file.parent, view, light, least_width_px).panel(controls)
        raise ContentError(file, f"the pictures of one view do not fit in {LONGEST_SIDE} by {LONGEST_SIDE} pixels")
    except ContentError as error:
        warn_unusable(error, "leaving that view out of the cab")
        return None


def _opened(file: Path) -> Image.Image:
    return Image.fromarray(read_texture(file).rgba()).convert("RGBa")


def _shown(day: Path, dark: Path | None) -> tuple[Image.Image, bool]:
    """Also whether it was painted for the dark."""
    try:
        if dark and dark != day:
            return _opened(dark), True
    except ContentError as error:
        warn_unusable(error, "darkening the day's picture")
    return _opened(day), False


class _Maker:
    def __init__(self, folder: Path, view: CabView, light: Light, least_width_px: int) -> None:
        day = find_view_picture(folder, view.picture)
        if not day:
            raise ContentError(folder / view.picture, "the picture is missing")
        picture, self._is_lit = _shown(day, find_view_picture(folder, view.picture, light))
        shape = picture.height / picture.width
        self._height = WIDTH * (shape if 0.25 < shape < 0.9 else CANVAS[1] / CANVAS[0])
        self._picture = picture.reduce(math.ceil(max(picture.size) / _WIDEST_PX))
        self._folder, self._light, self._stretch = folder, light, self._height / CANVAS[1]
        self._atlas = Atlas(max(self._picture.width + 3 * _SURROUND_PX, least_width_px))
        self._font = functools.cache(self._atlas.add_font)

    def panel(self, controls: dict[int, CabControl]) -> Panel:
        pixels, atlas = np.asarray(self._picture), self._atlas
        picture = Art((0.0, 0.0, WIDTH, self._height), (atlas.add(pixels),), self._is_lit)
        surround = tuple(atlas.add(_surround(pixels, side)) for side in range(4))
        arts = {}
        for index, control in controls.items():
            try:
                if art := self._art(control):
                    arts[index] = art
            except ContentError as error:
                warn_unusable(error, "leaving that control out of the cab")
        dials = {art.pivot: art.reach for index, art in arts.items() if isinstance(controls[index], Dial)}
        shown = (((x, y), reach) for (x, y), reach in dials.items() if 0 <= x <= WIDTH and 0 <= y <= self._height)
        backlights = () if self._is_lit else tuple(self._backlight(*dial) for dial in shown)
        halo = atlas.add_halo()
        solid, opaque = _runs(_tiles_with(pixels[..., 3] > 0)), _runs(~_tiles_with(pixels[..., 3] < 255))
        return Panel(atlas.pixels(), self._height, picture, solid, opaque, surround, backlights, arts, halo)

    def _place(self, box: Box) -> Edges:
        x, y, width, height = box
        return x, y * self._stretch, x + width, (y + height) * self._stretch

    def _art(self, control: CabControl) -> Art | None:
        if isinstance(control, Digital):
            return Art(
                self._place(control.box),
                font=self._font(min(max(round(control.font_size * _FONT_PX_PER_UNIT), 12), 96)),
            )
        if isinstance(control, Gauge) and not control.graphic:
            return Art(self._place(control.box), (self._atlas.add_white(),), reach=2.0)
        if not (day := find_picture(self._folder, control.graphic)):
            return None
        picture, is_lit = _shown(day, find_picture(self._folder, control.graphic, self._light))
        size = _opened(day).size if is_lit else picture.size
        if isinstance(control, Dial):
            art = self._needle(control, picture, size)
        elif isinstance(control, Frames):
            art = self._frames(control, picture, size)
        elif isinstance(control, Gauge):
            art = self._gauge(control, picture, size)
        else:
            coal = find_picture(self._folder, control.coal) if isinstance(control, Firebox) else None
            layers = [picture, *([_opened(coal)] if coal else [])]
            art = Art(self._place(control.box), tuple(self._atlas.add(np.asarray(each)) for each in layers))
        return msgspec.structs.replace(art, is_lit=is_lit)

    def _needle(self, dial: Dial, picture: Image.Image, size: tuple[int, int]) -> Art:
        x, y, _, box_height = dial.box
        scale = min(1.0, box_height / size[1]) if box_height > 0 else 1.0
        width, height = size[0] * scale, size[1] * scale
        pivot = height / 2 if dial.pivot is None else dial.pivot
        # A clear border, which smooths the needle's edges as it turns.
        pixels = np.pad(np.asarray(picture), ((1, 1), (1, 1), (0, 0)))
        rim_x, rim_y = 0.5 / picture.width, 0.5 / picture.height
        whole = (-width / 2, -pivot, width / 2, height - pivot)
        _, top, _, bottom = part_of(whole, _solid_shares(np.asarray(picture)[..., 3]))
        return Art(
            part_of(whole, (-rim_x, -rim_y, 1 + rim_x, 1 + rim_y)),
            (self._atlas.add(pixels),),
            pivot=(x + width / 2, (y + pivot) * self._stretch),
            reach=_DIAL_PER_NEEDLE * max(-top, bottom, 1.0),
        )

    def _frames(self, frames: Frames, picture: Image.Image, size: tuple[int, int]) -> Art:
        """Each cell is trimmed to what it shows."""
        (count, columns, rows), (x, y, box_width, box_height) = frames.grid, frames.box
        width, height = picture.width // columns, picture.height // rows
        if not (width and height):
            raise ContentError(self._folder / frames.graphic, f"the picture is too small for {count} frames")
        sheet = np.asarray(picture)[: rows * height, : columns * width].reshape(rows, height, columns, width, 4)
        cells = sheet.swapaxes(1, 2).reshape(-1, height, width, 4)[:count]
        place = self._place((x, y, min(box_width, size[0] // columns), min(box_height, size[1] // rows)))
        shares = [_solid_shares(each) if each.any() else (0, 0, 1 / width, 1 / height) for each in cells[..., 3]]
        trimmed = {}
        for frame in sorted(range(count), key=lambda frame: shares[frame][1] - shares[frame][3]):  # Tallest first.
            left, top, right, bottom = map(round, part_of((0, 0, width, height), shares[frame]))
            trimmed[frame] = self._atlas.add(cells[frame, top:bottom, left:right])
        return Art(
            part_of(place, _solid_shares(cells[..., 3].max(axis=0))),
            tuple(trimmed[frame] for frame in range(count)),
            parts=tuple(part_of(place, each) for each in shares),
        )

    def _gauge(self, gauge: Gauge, picture: Image.Image, size: tuple[int, int]) -> Art:
        x, y, width, height = gauge.area if min(gauge.area[2:]) > 0 else (0, 0, *size)
        cell = self._atlas.add(np.asarray(picture))
        if gauge.style not in POINTER_STYLES:
            shares = np.clip((x / size[0], y / size[1], (x + width) / size[0], (y + height) / size[1]), 0, 1)
            return Art(self._place(gauge.box), (part_of(cell, tuple(shares.tolist())),))
        left, top, box_width, box_height = gauge.box
        box = (left, top, width, box_height) if gauge.vertical else (left, top, box_width, height)
        return Art(self._place(box), (cell,), reach=height * self._stretch if gauge.vertical else width)

    def _backlight(self, pivot: Point, reach: float) -> Art:
        (x, y), picture, reach = pivot, self._picture, min(reach, WIDTH / 8)
        across, down = picture.width / WIDTH, picture.height / self._height
        box = (
            round((x - reach) * across),
            round((y - reach) * down),
            round((x + reach) * across) + 1,
            round((y + reach) * down) + 1,
        )
        face = np.asarray(picture.crop(box))
        fade = np.clip((1 - distances_from_middle(face.shape[1], face.shape[0])) / 0.25, 0, 1)
        place = ((box[0] + 0.5) / across, (box[1] + 0.5) / down, (box[2] - 0.5) / across, (box[3] - 0.5) / down)
        return Art(place, (self._atlas.add((face * fade[..., None]).astype(np.uint8)),))


def _solid_shares(alphas: U8) -> Edges:
    """Round all that shows and one pixel more, as shares of the picture."""
    height, width = alphas.shape
    left, top, right, bottom = Image.fromarray(np.ascontiguousarray(alphas)).getbbox() or (0, 0, width, height)
    return (
        max(left - 1, 0) / width,
        max(top - 1, 0) / height,
        min((right + 1) / width, 1),
        min((bottom + 1) / height, 1),
    )


def _tiles_with(marked: Bools) -> Bools:
    """Whether each tile has any of the marked pixels."""
    shares = Image.fromarray(marked).convert("F").resize(_TILES, Image.Resampling.BOX)
    return np.asarray(shares) > 0


def _runs(tiles: Bools) -> tuple[Edges, ...]:
    """Along each row, as shares of the picture."""
    columns, rows = _TILES
    steps = np.diff(np.pad(tiles, ((0, 0), (1, 1))).astype(np.int8))
    starts, ends = np.argwhere(steps > 0).tolist(), np.argwhere(steps < 0).tolist()
    return tuple(
        (start / columns, row / rows, end / columns, (row + 1) / rows)
        for (row, start), (_, end) in zip(starts, ends, strict=True)
    )


def _surround(pixels: U8, side: int) -> U8:
    """The outermost line of the picture, drawn out: it blurs and falls into shadow, and windows stay windows."""
    line = (pixels[:, 0], pixels[0], pixels[:, -1], pixels[-1])[side]
    shares, picture = np.linspace(0, 1, _SURROUND_PX), Image.fromarray(line[None].copy())
    blurred = np.concatenate([picture.filter(ImageFilter.GaussianBlur(float(len(line) * each / 3))) for each in shares])
    strip = blurred / np.maximum(blurred[..., 3:], 1) * line[:, 3:]
    strip[..., :3] *= 0.2 + 0.8 * np.exp(-4 * shares)[:, None, None]
    strip = np.clip(strip if side > 1 else strip[::-1], 0, 255).astype(np.uint8)
    return np.asarray(strip if side % 2 else strip.swapaxes(0, 1))
