"""Reads a texture, `.ace` or `.dds`, into the `Texture` of `msts.pixels`.

The first bytes choose the decoder, because files get renamed from one to the other to suit the shapes that name them.
"""

from pathlib import Path

from msts.ace import read_ace
from msts.container import view_body
from msts.dds import SIGNATURE, read_dds
from msts.pixels import Texture


def read_texture(file: Path) -> Texture:
    body = view_body(file)
    return read_dds(file, body) if body[: len(SIGNATURE)] == SIGNATURE else read_ace(file, body)
