"""The sheet that stands in for the figures of speed posts, and that paints plain signals.

It is laid out as MSTS's digit textures are, four by four. Two of the cells that those leave free hold paints.
"""

from PIL import Image, ImageDraw, ImageFont

from demo.standins import BLACK_UV, GREY_UV, SIGN_CHARACTERS

_CELL = 64


def signs() -> Image.Image:
    image = Image.new("RGBA", (4 * _CELL, 4 * _CELL), (16, 16, 18, 0))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(_CELL * 0.95)
    for index, character in enumerate(SIGN_CHARACTERS):
        middle = (index % 4 + 0.5) * _CELL, (index // 4 + 0.5) * _CELL
        draw.text(middle, character, (16, 16, 18, 255), font, "mm", stroke_width=1)
    for (u, v), paint in ((BLACK_UV, (16, 16, 18, 255)), (GREY_UV, (150, 153, 156, 255))):
        left, top = (u * 4 - 0.5) * _CELL, (v * 4 - 0.5) * _CELL
        draw.rectangle((left, top, left + _CELL, top + _CELL), paint)
    return image
