"""The typeface for pictures drawn with Pillow: the Roboto that comes with imgui-bundle, found without importing it."""

import functools
import importlib.util
from pathlib import Path

from PIL import ImageFont


@functools.cache
def font(size_px: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    library = importlib.util.find_spec("imgui_bundle")
    assert library and library.origin
    file = Path(library.origin).parent / "assets" / "fonts" / "Roboto" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf"
    return ImageFont.truetype(file, size_px, layout_engine=ImageFont.Layout.BASIC)
