"""The menu's pictures on the graphics card. Each is uploaded when first shown, and the longest unused make way."""

from collections import OrderedDict

from imgui_bundle import imgui

from menu.drawing import ROUNDING_PT, fill, line
from menu.pictures import Picture, thumbnail
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_MOST_KEPT = 48


class Gallery:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._textures: OrderedDict[Picture, imgui.ImTextureRef] = OrderedDict()

    def tidy(self) -> None:
        """Between frames."""
        while len(self._textures) > _MOST_KEPT:
            self._ui.remove_picture(self._textures.popitem(last=False)[1])

    def cover(self, box: Box, picture: Picture | None, rounding: float = ROUNDING_PT) -> None:
        """Fills the box with the middle of the picture, or with a sign if there is none."""
        if not picture:
            fill(box, theme.PANEL, rounding)
            line(box, icons.ICON_FA_TRAIN, theme.HOVERED, min(box.height * 0.6, 72), align=0.5)
            return
        if picture not in self._textures:
            self._textures[picture] = self._ui.add_picture(picture.rgba)
        self._textures.move_to_end(picture)
        wider = max(box.width, 1) / max(box.height, 1) / picture.aspect
        u, v = min(wider, 1) / 2, min(1 / wider, 1) / 2
        part = (0.5 - u, 0.5 - v), (0.5 + u, 0.5 + v)
        imgui.get_window_draw_list().add_image_rounded(
            self._textures[picture], *box.corners, *part, 2**32 - 1, rounding
        )

    def thumbnail(self, box: Box, jpeg: bytes, rounding: float = ROUNDING_PT) -> None:
        self.cover(box, thumbnail(jpeg), rounding)
