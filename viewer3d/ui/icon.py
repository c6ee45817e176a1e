"""Footplate's icon, for its windows and its shortcut: the front of a train on a brass plate."""

import functools

from PIL import Image, ImageDraw, ImageFont

from viewer3d.ui import theme

_OVERSAMPLING = 3


@functools.cache
def icon(side_px: int) -> Image.Image:
    side = side_px * _OVERSAMPLING
    brass, slate = (tuple(round(255 * part) for part in colour) for colour in (theme.ACCENT, theme.BACKGROUND))
    picture = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((side * 0.03, side * 0.03, side * 0.97, side * 0.97), side * 0.22, brass)
    signs = ImageFont.truetype(theme.SIGNS, side * 0.62)
    pen.text((side / 2, side / 2), theme.icons.ICON_FA_TRAIN, slate, signs, anchor="mm")
    return picture.reduce(_OVERSAMPLING)
