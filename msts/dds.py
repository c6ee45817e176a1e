"""DirectX's texture format, `.dds`, which newer content ships instead of `.ace`. Read one through `msts.texture`.

DXT levels are kept as they are, and plain pixels are unpacked here, where Pillow would take a Python step for each.
Pillow decodes the remaining kinds, such as BC7.
"""

import io
import struct
from pathlib import Path

import numpy as np

from common.errors import ContentError
from msts.pixels import (
    Encoding,
    Texture,
    check_size,
    dxt_level_bytes,
    dxt_texture,
    image_bytes,
    masked_texture,
    rgba_texture,
)

SIGNATURE = b"DDS "

_HEADER = struct.Struct("<12xII8xI48xI4sI4I20x")
_DX10_HEADER_BYTES = 20
_HAS_ALPHA, _HAS_FOUR_CC, _IS_RGB = 0x1, 0x4, 0x40
_FOUR_CCS = {b"DXT1": Encoding.DXT1, b"DXT3": Encoding.DXT3, b"DXT5": Encoding.DXT5}
# Each has a typeless, a linear and an sRGB number.
_DXGI_FORMATS = {70 + 3 * place + kind: each for place, each in enumerate(_FOUR_CCS.values()) for kind in range(3)}


def read_dds(file: Path, data: memoryview) -> Texture:
    height, width, mips, flags, four_cc, bits, *masks = _HEADER.unpack(image_bytes(data, 0, _HEADER.size, file).data)
    check_size(width, height, file)
    start = _HEADER.size
    if flags & _IS_RGB:
        if bits not in (8, 16, 24, 32):
            raise ContentError(file, f"the image has {bits} bits to a pixel, which is not supported")
        stored = image_bytes(data, start, height * width * bits // 8, file).reshape(height, width, -1)
        return masked_texture(stored, (*masks[:3], masks[3] if flags & _HAS_ALPHA else 0))
    encoding = _FOUR_CCS.get(four_cc)
    if four_cc == b"DX10":
        encoding = _DXGI_FORMATS.get(int.from_bytes(data[start : start + 4], "little"))
        start += _DX10_HEADER_BYTES
    if not (encoding and flags & _HAS_FOUR_CC):
        return _read_with_pillow(file, data)
    levels = []
    for level in range(min(max(mips, 1), max(width, height).bit_length())):
        count = dxt_level_bytes(encoding, width, height, level)
        if level and start + count > len(data):
            break
        levels.append(image_bytes(data, start, count, file))
        start += count
    return dxt_texture(encoding, width, height, levels)


def _read_with_pillow(file: Path, data: memoryview) -> Texture:
    from PIL import Image  # Most loads never need it, and it slows the start of every worker.

    try:
        with Image.open(io.BytesIO(data), formats=["DDS"]) as image:
            return rgba_texture(np.asarray(image.convert("RGBA")))
    except (OSError, ValueError, NotImplementedError, struct.error) as error:
        raise ContentError(file, f"the image cannot be decoded ({error})") from error
