"""MSTS's own texture format, `.ace`. Read one through `msts.texture`; `write_ace` makes the demo's.

    body   = 1  flags  width  height  surface format  channel count  128 bytes of names  (bits  id)*  offsets  data
    planar = rows of (channel after channel), level after level, with an offset for every row
    packed = (byte count  DXT blocks or 16-bit pixels)*, with an offset for every level

Only the top level of a planar image is used, since the GPU makes better mipmaps faster.
"""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.arrays import U8
from common.errors import ContentError
from msts.container import write_body
from msts.pixels import (
    Alpha,
    Encoding,
    Texture,
    alpha_held,
    check_size,
    dxt_level_bytes,
    dxt_texture,
    image_bytes,
    masked_texture,
    rgba_texture,
)

_HEADER = struct.Struct("<6I128x")
_CHANNEL = struct.Struct("<B7xI4x")
_MAX_CHANNELS = 8
_HEAD_BYTES = _HEADER.size + _MAX_CHANNELS * _CHANNEL.size

_MIPMAPPED, _PACKED = 0x01, 0x10
_MASK, _RED, _GREEN, _BLUE, _ALPHA = range(2, 7)
_DXT = {0x12: Encoding.DXT1, 0x14: Encoding.DXT3, 0x16: Encoding.DXT5}
_RGB_565, _ARGB_1555, _ARGB_4444 = 0x0E, 0x10, 0x11
_MASKS = {
    _RGB_565: (0xF800, 0x07E0, 0x001F, 0),
    _ARGB_1555: (0x7C00, 0x03E0, 0x001F, 0x8000),
    _ARGB_4444: (0x0F00, 0x00F0, 0x000F, 0xF000),
}
_SMALLEST_PACKED_SIDE = 4


class _Header(NamedTuple):
    width: int
    height: int
    levels: int
    surface: int
    channels: list[tuple[int, int]]
    """Bits per pixel and id."""
    size: int


def read_ace(file: Path, body: memoryview) -> Texture:
    head = bytes(body[:_HEAD_BYTES])
    version, flags, width, height, surface, count = _HEADER.unpack_from(head.ljust(_HEADER.size, b"\0"))
    size = _HEADER.size + count * _CHANNEL.size
    if version != 1 or size > len(head):
        raise ContentError(file, "the file is neither an ACE nor a DDS texture")
    check_size(width, height, file)
    levels = width.bit_length() if flags & _MIPMAPPED else 1
    header = _Header(width, height, levels, surface, list(_CHANNEL.iter_unpack(head[_HEADER.size : size])), size)
    return _read_packed(file, body, header) if flags & _PACKED else _read_planar(file, body, header)


def _read_packed(file: Path, body: memoryview, header: _Header) -> Texture:
    width, height = header.width, header.height
    start = header.size + 4 * header.levels + 4
    if masks := _MASKS.get(header.surface):
        count = 2 * width * height
        stored = image_bytes(body, start, count, file)
        return masked_texture(stored.reshape(height, width, 2), masks)
    if not (encoding := _DXT.get(header.surface)):
        raise ContentError(file, f"the surface format {header.surface:#x} is unknown")
    chain = range(1, min(header.levels, (min(width, height) // _SMALLEST_PACKED_SIDE).bit_length()))
    counts = [dxt_level_bytes(encoding, width, height, level) for level in (0, *chain)]
    levels = [image_bytes(body, start, counts[0], file)]
    for count in counts[1:]:
        start += len(levels[-1]) + 4
        if start + count > len(body) or body[start - 4 : start] != struct.pack("<I", count):
            break
        levels.append(image_bytes(body, start, count, file))
    return dxt_texture(encoding, width, height, levels)


def _read_planar(file: Path, body: memoryview, header: _Header) -> Texture:
    width, height = header.width, header.height
    columns, row_bytes = {}, 0
    for bits, channel in header.channels:
        if bits != (1 if channel == _MASK else 8):
            raise ContentError(file, f"a channel has {bits} bits to a pixel, which is not supported")
        columns[channel] = slice(row_bytes, row_bytes := row_bytes + (width * bits + 7) // 8)
    if not columns.keys() >= {_RED, _GREEN, _BLUE}:
        raise ContentError(file, "the image lacks a red, green or blue channel")
    start = header.size + 4 * sum(max(height >> level, 1) for level in range(header.levels))
    count = height * row_bytes
    rows = image_bytes(body, start, count, file).reshape(height, row_bytes)
    return _interleaved({channel: rows[:, column] for channel, column in columns.items()})


def _interleaved(planes: dict[int, U8]) -> Texture:
    """Widening red to whole opaque pixels is faster than storing it, and alpha, a byte at a time."""
    height, width = planes[_RED].shape
    pixels = (planes[_RED] | np.uint32(0xFF000000)).astype("<u4", copy=False).view(np.uint8).reshape(height, width, 4)
    pixels[..., 1], pixels[..., 2] = planes[_GREEN], planes[_BLUE]
    alphas = planes.get(_ALPHA)
    if alphas is None and _MASK in planes:
        alphas = np.unpackbits(planes[_MASK], axis=1, count=width) * np.uint8(255)
    if alphas is None or not (alpha := alpha_held(alphas)):
        return rgba_texture(pixels, Alpha.NONE)
    pixels[..., 3] = alphas
    return rgba_texture(pixels, alpha)


def write_ace(file: Path, pixels: U8, *, compressed: bool = True) -> None:
    """From (height, width, 3 or 4) bytes, without loss and without mipmaps, with only the channels that they need."""
    height, width, depth = pixels.shape
    alpha = alpha_held(pixels[..., 3]) if depth == 4 else Alpha.NONE
    planes = {channel: pixels[..., place] for place, channel in enumerate((_RED, _GREEN, _BLUE))}
    if alpha >= Alpha.ONE_BIT:
        planes[_MASK] = np.packbits(pixels[..., 3] >= 128, axis=1)
    if alpha == Alpha.EIGHT_BIT:
        planes[_ALPHA] = pixels[..., 3]
    surface = {Alpha.NONE: _RGB_565, Alpha.ONE_BIT: _ARGB_1555, Alpha.EIGHT_BIT: _ARGB_4444}[alpha]
    head = _HEADER.pack(1, 0, width, height, surface, len(planes))
    head += b"".join(_CHANNEL.pack(1 if channel == _MASK else 8, channel) for channel in planes)
    rows = np.hstack(list(planes.values()), dtype=np.uint8)
    offsets = len(head) + 4 * height + rows.shape[1] * np.arange(height)
    write_body(file, head + offsets.astype("<u4").tobytes() + rows.tobytes(), compressed=compressed)
