"""A texture as it goes to the GPU, and the pixel formats that `.ace` and `.dds` files share.

Rows run from the top, where v = 0, so they are uploaded in order with no flip. Alpha is not premultiplied.
"""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import U8, frozen
from common.errors import ContentError

MAX_SIDE = 16_384
MAX_PIXELS = 8192 * 8192


class Alpha(IntEnum):
    """What the pixels of the top level hold: all opaque; only opaque and clear; or anything between."""

    NONE = 0
    ONE_BIT = 1
    EIGHT_BIT = 8


class Encoding(StrEnum):
    RGBA = "rgba"
    DXT1 = "dxt1"
    """In its RGBA form, which can be transparent."""
    DXT3 = "dxt3"
    DXT5 = "dxt5"


_BLOCK_BYTES = {Encoding.DXT1: 8, Encoding.DXT3: 16, Encoding.DXT5: 16}
_BC_NUMBERS = {Encoding.DXT1: 1, Encoding.DXT3: 2, Encoding.DXT5: 3}
_BC_OF_DXT5_ALPHA = 4


class Texture(msgspec.Struct, frozen=True):
    """RGBA has one level, (height, width, 4). DXT has the file's mip levels as flat bytes, which may stop short of 1x1.

    Level k measures `max(width >> k, 1)` by `max(height >> k, 1)`.
    """

    width: int
    height: int
    alpha: Alpha
    encoding: Encoding
    levels: tuple[U8, ...]

    def rgba(self) -> U8:
        """The top level as (height, width, 4)."""
        if self.encoding == Encoding.RGBA:
            return self.levels[0]
        return _decode_blocks(self.levels[0].tobytes(), "RGBA", (self.width, self.height), _BC_NUMBERS[self.encoding])


def check_size(width: int, height: int, file: Path) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE and width * height <= MAX_PIXELS):
        limits = f"1 to {MAX_SIDE} a side and {MAX_PIXELS // 2**20} megapixels"
        raise ContentError(file, f"the image measures {width} by {height}, outside the limits of {limits}")


def image_bytes(data: memoryview, start: int, count: int, file: Path) -> U8:
    if start + count > len(data):
        raise ContentError(file, "the file ends before its image does")
    return np.frombuffer(data, np.uint8, count, start)


def alpha_held(alphas: U8) -> Alpha:
    if alphas.min() == 255:
        return Alpha.NONE
    # Adding 1 wraps 255 round to 0.
    return Alpha.ONE_BIT if (alphas + np.uint8(1)).max() <= 1 else Alpha.EIGHT_BIT


def rgba_texture(pixels: U8, alpha: Alpha | None = None) -> Texture:
    height, width, _ = pixels.shape
    held = alpha_held(np.ascontiguousarray(pixels[..., 3])) if alpha is None else alpha
    return Texture(width, height, held, Encoding.RGBA, (frozen(pixels),))


def masked_texture(stored: U8, masks: Sequence[int]) -> Texture:
    """From (height, width, bytes) of little-endian pixels, and the bits that hold red, green, blue and alpha."""
    pixels = np.empty((*stored.shape[:2], 4), np.uint8)
    for channel, mask in enumerate(masks):
        pixels[..., channel] = _channel(stored, mask) if mask else 255 * (channel == 3)
    return rgba_texture(pixels)


def _channel(stored: U8, mask: int) -> U8:
    shift = (mask & -mask).bit_length() - 1
    if mask >> shift == 255 and shift % 8 == 0 and shift < 8 * stored.shape[2]:
        return stored[..., shift // 8]
    words = np.zeros(stored.shape[:2], np.uint32)
    for byte in range(stored.shape[2]):
        words |= stored[..., byte].astype(np.uint32) << 8 * byte
    scaled = ((words & mask) >> shift).astype(np.float32) * (255 / (mask >> shift))
    return (scaled + 0.5).astype(np.uint8)


def dxt_level_bytes(encoding: Encoding, width: int, height: int, level: int) -> int:
    return (max(width >> level, 1) + 3) // 4 * ((max(height >> level, 1) + 3) // 4) * _BLOCK_BYTES[encoding]


def dxt_texture(encoding: Encoding, width: int, height: int, levels: Sequence[U8]) -> Texture:
    return Texture(width, height, _dxt_alpha(encoding, levels[0]), encoding, tuple(levels))


def _dxt_alpha(encoding: Encoding, blocks: U8) -> Alpha:
    if encoding == Encoding.DXT1:
        # Index 3 is transparent in a block whose first colour is not the greater.
        colours = blocks.view("<u2")
        indices = blocks.view("<u4")[1::2][colours[::4] <= colours[1::4]]
        return Alpha.ONE_BIT if (indices & indices >> 1 & 0x55555555).any() else Alpha.NONE
    halves = blocks.view("<u8")[::2]
    distinct = np.append(halves[1:][halves[1:] != halves[:-1]], halves[:1]).view(np.uint8)
    if encoding == Encoding.DXT3:
        return alpha_held(np.append(distinct & 15, distinct >> 4) * np.uint8(17))
    return alpha_held(_decode_blocks(distinct.tobytes(), "L", (4, len(distinct) // 2), _BC_OF_DXT5_ALPHA))


def _decode_blocks(blocks: bytes, mode: str, size: tuple[int, int], bc_number: int) -> U8:
    from PIL import Image  # Most loads never need it, and it slows the start of every worker.

    return np.asarray(Image.frombytes(mode, size, blocks, "bcn", bc_number))
