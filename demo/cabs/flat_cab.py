"""Writes a cab's flat form: its views as pictures from the driver's seat, and each instrument as a sheet of frames."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageFilter

from common.arrays import F32, F64, U32
from demo.cabs.baking import Baked, Skin, as_bytes
from demo.cabs.interior import Instrument, Interior, Readout
from demo.cabs.light import Lit
from demo.cabs.raster import Render
from demo.cabs.space import PICTURE_PX, Gaze
from demo.folder import save_texture
from msts.cab import CANVAS, Box, Cab, CabControl, CabView, Dial, Frames
from msts.cab_file import write_cab

_FRONT = "front.ace"
_SIDES = {"left.ace": Gaze(11, -66), "right.ace": Gaze(11, 68)}
_SIDE_DETAIL = 0.6
_CANVAS_PER_PX = np.divide(CANVAS, PICTURE_PX)
_MARGIN_PX = 9
_SHADOW_PX = (2, 4)


def write_flat_cab(folder: Path, cab: Interior, baked: Baked) -> None:
    fixed = baked.skin([*cab.shell, *cab.fittings])
    front = _view(fixed, cab.gaze, 1.0)
    _save(folder, _FRONT, baked, front)
    nearness = front.nearness.reshape(PICTURE_PX[::-1])
    controls = [
        _instrument(folder, f"{each.control.shows.lower()}_{number}.ace", each, cab.gaze, baked, nearness)
        for number, each in enumerate(cab.instruments)
    ]
    controls += [_readout(readout, cab.gaze) for readout in cab.readouts]
    handles = [mover for each in cab.instruments if isinstance(each.control, Frames) for mover in each.movers]
    still = [surface for mover in handles if not mover.surfaces[0].finish.glow[0] for surface in mover.surfaces]
    whole = baked.skin([*cab.shell, *cab.fittings, *still])
    for name, gaze in _SIDES.items():
        _save(folder, name, baked, _view(whole, gaze, _SIDE_DETAIL))
    gazes = {_FRONT: cab.gaze} | _SIDES
    views = tuple(CabView(name, cab.eye_m, (gaze.pitch_deg, gaze.yaw_deg, 0)) for name, gaze in gazes.items())
    write_cab(folder / "cab.cvf", Cab(views, tuple(controls)))


def _view(skin: Skin, gaze: Gaze, detail: float) -> Render:
    size = round(PICTURE_PX[0] * detail), round(PICTURE_PX[1] * detail)
    corners = (gaze.seen(skin.points) * (detail, detail, 1))[skin.triangles]
    return Render(corners, skin.texels[skin.triangles], skin.surfaces, size)


def _save(
    folder: Path, name: str, baked: Baked, render: Render, lights: Iterable[Lit] = Lit, *, shadow: bool = False
) -> None:
    pictures = render.painted([baked.textures[lit] for lit in lights])
    alpha = _with_shadow(pictures[0]) if shadow else pictures[0] & 0xFF000000
    for lit, pixels in zip(lights, pictures, strict=True):
        image = Image.frombuffer("RGBa", render.size, (pixels & 0xFFFFFF | alpha).tobytes(), "raw", "RGBa", 0, 1)
        image = image if lit == Lit.DAY or name == _FRONT else image.reduce(2)  # Less can be made out in the dark.
        save_texture(folder / lit.value / name, image.convert("RGBA"))


def _with_shadow(pixels: U32) -> U32:
    """The alpha of a sheet of handles, each with a soft shadow below it."""
    alpha = as_bytes(pixels)[..., 3]
    blurred = Image.fromarray(np.roll(alpha, _SHADOW_PX, axis=(1, 0))).filter(ImageFilter.BoxBlur(4))
    return np.asarray((alpha + (np.asarray(blurred, np.uint32) * (255 - alpha) >> 9)) << 24, np.uint32)


def _instrument(folder: Path, name: str, instrument: Instrument, gaze: Gaze, baked: Baked, nearness: F32) -> CabControl:
    control = instrument.control
    if isinstance(control, Dial):
        return _needle(folder, replace(control, graphic=name), instrument, gaze, baked)
    assert isinstance(control, Frames)
    skins = [baked.skin(mover.surfaces) for mover in instrument.movers]
    count = control.grid[0]
    poses = [
        np.concatenate(
            [gaze.seen(mover.posed(skin.points, pose)) for mover, skin in zip(instrument.movers, skins, strict=True)]
        )
        for pose in range(count)
    ]
    corner, size = _bounds(np.concatenate(poses))
    rows = max(each for each in range(1, math.isqrt(count) + 1) if count % each == 0)
    grid = count // rows, rows
    skin = baked.skin([surface for mover in instrument.movers for surface in mover.surfaces])
    behind = nearness[corner[1] : corner[1] + size[1], corner[0] : corner[0] + size[0]]
    render = _sheet(
        skin, poses, corner, grid, behind[:: instrument.coarseness, :: instrument.coarseness], instrument.coarseness
    )

    _save(folder, name, baked, render, Lit if control.mouse else [Lit.DAY], shadow=control.mouse)
    return replace(control, graphic=name, grid=(count, *grid), box=_box(np.array(corner), np.array(size)))


def _bounds(seen: F64) -> tuple[tuple[int, int], tuple[int, int]]:
    """The corner and size of the part of the picture that holds these points, in even numbers of pixels."""
    pixels = seen[:, :2] / seen[:, 2:]
    low = np.maximum(pixels.min(axis=0) - _MARGIN_PX / 2, 0).astype(int) // 2 * 2
    high = np.minimum(pixels.max(axis=0) + _MARGIN_PX, PICTURE_PX).astype(int) // 2 * 2
    return (int(low[0]), int(low[1])), (int(high[0] - low[0]), int(high[1] - low[1]))


def _sheet(
    skin: Skin, poses: list[F64], corner: tuple[int, int], grid: tuple[int, int], behind: F32, coarseness: int
) -> Render:
    """Draws every pose at once, each moved to its own cell."""
    height, width = behind.shape
    corners = []
    for pose, seen in enumerate(poses):
        row, column = divmod(pose, grid[0])
        shift = np.array([column * width, row * height]) - np.divide(corner, coarseness)
        corners.append(np.hstack([seen[:, :2] / coarseness + shift * seen[:, 2:], seen[:, 2:]])[skin.triangles])
    texels, surfaces = np.tile(skin.texels[skin.triangles], (len(poses), 1, 1)), np.tile(skin.surfaces, len(poses))
    size = width * grid[0], height * grid[1]
    tops = np.repeat(np.arange(len(poses)) // grid[0] * height, len(skin.triangles))
    return Render(
        np.concatenate(corners), texels, surfaces, size, np.tile(behind, grid[::-1]), np.array([tops, tops + height])
    )


def _needle(folder: Path, dial: Dial, instrument: Instrument, gaze: Gaze, baked: Baked) -> Dial:
    """A needle's picture is centred on its pivot from side to side, and measured in the canvas's widths both ways."""
    mover = instrument.movers[0]
    skin, pivot = baked.skin(mover.surfaces), gaze.pixels(mover.pivot)
    offsets = gaze.pixels(skin.points) - pivot
    half_width, above, below = np.ceil([np.abs(offsets[:, 0]).max(), -offsets[:, 1].min(), offsets[:, 1].max()]) + 2
    corners = np.column_stack([offsets + np.array([half_width, above]), np.ones(len(offsets))])
    corners *= gaze.seen(skin.points)[:, 2:]
    size = int(2 * half_width), int(above + below)
    render = Render(corners[skin.triangles], skin.texels[skin.triangles], skin.surfaces, size)
    _save(folder, dial.graphic, baked, render, [Lit.DAY])
    (x, y), scale = (pivot * _CANVAS_PER_PX).tolist(), float(_CANVAS_PER_PX[0])
    box = x - half_width * scale, y - above * scale, size[0] * scale, size[1] * scale
    return replace(dial, box=_rounded(box), pivot=round(float(above * scale), 3))


def _readout(readout: Readout, gaze: Gaze) -> CabControl:
    half = np.array([-readout.size[0], readout.size[1], 0]) / 2
    corner, opposite = gaze.pixels(readout.mount.points([half, -half]))
    box = _box(corner, opposite - corner)
    return replace(readout.control, box=box, font_size=box[3])


def _box(corner_px: F64, size_px: F64) -> Box:
    return _rounded([*corner_px * _CANVAS_PER_PX, *size_px * _CANVAS_PER_PX])


def _rounded(box: Iterable[float]) -> Box:
    x, y, width, height = (round(float(each), 3) for each in box)
    return x, y, width, height
