"""The few strokes that the panels are made of, straight onto an imgui draw list: no windows, so no input is taken."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import imgui

from viewer3d.frame import Tone
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import Colour

MARGIN = 16.0
PADDING = 14.0
LINE = 22.0
BODY_PT = 16.0
SIGN_RED, SIGN_WHITE = (0.82, 0.13, 0.13, 1.0), (0.97, 0.97, 0.97, 1.0)
TONES = {
    Tone.PLAIN: theme.TEXT,
    Tone.DIM: theme.DIM,
    Tone.ACCENT: theme.ACCENT,
    Tone.GOOD: theme.GOOD,
    Tone.CAUTION: theme.CAUTION,
    Tone.DANGER: theme.DANGER,
}


class Canvas:
    """Make one inside each imgui frame. Positions are in points from the top left."""

    def __init__(self) -> None:
        io = imgui.get_io()
        self.width, self.height = io.display_size.x, io.display_size.y
        self._list, self._fonts = imgui.get_background_draw_list(), list(io.fonts.fonts)
        self._px_per_pt = io.display_framebuffer_scale.x

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        self._list.push_clip_rect(*box.corners, True)
        yield
        self._list.pop_clip_rect()

    def panel(self, x: float, y: float, width: float, height: float, opacity: float = 0.78) -> None:
        self.box(x, y, width, height, theme.BACKGROUND, opacity, 9)

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, opacity: float = 1.0, rounding: float = 0
    ) -> None:
        self._list.add_rect_filled((x, y), (x + width, y + height), theme.packed(colour, opacity), rounding)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._list.add_circle_filled((x, y), radius, theme.packed(colour))

    def curve(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        self._list.add_polyline(
            [imgui.ImVec2(*point) for point in points], theme.packed(colour), thickness=1.6, flags=0
        )

    def measure(
        self, text: str, size_pt: float = BODY_PT, *, bold: bool = False, wrap: float = 0
    ) -> tuple[float, float]:
        return theme.text_size(text, size_pt, bold, wrap, self._px_per_pt)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = theme.TEXT,
        size_pt: float = BODY_PT,
        *,
        align: float = 0,
        bold: bool = False,
        wrap: float = 0,
    ) -> None:
        """`align` is 0 for text that starts at x, 0.5 for centred and 1 for text that ends there."""
        if align:
            x -= align * self.measure(text, size_pt, bold=bold, wrap=wrap)[0]
        self._list.add_text(self._fonts[bold], size_pt, (x, y), theme.packed(colour), text, wrap)

    def key_hints(self, right: float, y: float, hints: str, size_pt: float = 15) -> None:
        """Ends at `right`. Two spaces part a key from what it does, and six part that from the next key."""
        for hint in filter(None, reversed(hints.split("      "))):
            key, _, does = hint.partition("  ")
            for text, colour, is_key, gap in ((does, theme.DIM, False, 0.4), (key, theme.TEXT, True, 1.4)):
                right -= self.measure(text, size_pt, bold=is_key)[0]
                self.text(right, y, text, colour, size_pt, bold=is_key)
                right -= gap * size_pt

    def speed_board(self, x: float, middle_y: float, speed: str) -> None:
        self.box(x, middle_y - 9, 36, 18, SIGN_WHITE, rounding=4)
        self.text(x + 18, middle_y - 7, speed, theme.BACKGROUND, 14, align=0.5, bold=True)

    def fitted(
        self, x: float, y: float, text: str, width: float, colour: Colour, size_pt: float, *, bold: bool = False
    ) -> None:
        """In smaller letters, if it would not otherwise fit."""
        fitting_pt = min(size_pt, max(int(size_pt * width / max(self.measure(text, size_pt, bold=bold)[0], 1)), 6))
        self.text(x, y + (size_pt - fitting_pt) / 2, text, colour, fitting_pt, bold=bold)

    def banner(
        self,
        y: float,
        text: str,
        colour: Colour = theme.TEXT,
        size_pt: float = 17.0,
        *,
        upwards: bool = False,
        plate: Colour = theme.BACKGROUND,
    ) -> float:
        """Centred, on a panel of its own. Returns its height."""
        wrap = max(self.width - 620, 0.45 * self.width)
        width, height = self.measure(text, size_pt, wrap=wrap)
        y -= (height + 14) * upwards
        self.box((self.width - width) / 2 - PADDING, y, width + 2 * PADDING, height + 14, plate, 0.78, 9)
        self.text((self.width - width) / 2, y + 7, text, colour, size_pt, wrap=wrap)
        return height + 14
