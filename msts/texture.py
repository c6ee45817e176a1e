"""Reads a texture, `.ace` or `.dds`, into the `Texture` of `msts.pixels`.

The first bytes choose the decoder, because files get renamed from one to the other to suit the shapes that name them.
"""

from pathlib import Path

from msts.ace import HEAD_BYTES, read_ace
from msts.container import read_body
from msts.dds import SIGNATURE, read_dds
from msts.pixels import Texture


def read_texture(file: Path) -> Texture:
    head = read_body(file, HEAD_BYTES)
    return read_dds(file) if head.startswith(SIGNATURE) else read_ace(file, head)
