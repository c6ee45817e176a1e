"""Where the parts of a window are, for drawing it and for knowing what the pointer is on.

Positions are in the window's own points, from its top left. It is scaled to the screen, so they depend on nothing else.
"""

from viewer3d.ui.box import Box
from viewer3d.windows.tab import Page

WIDTH, HEIGHT = 900.0, 590.0
INSET, LINE = 26.0, 23.0
STEPPED_WIDTH = 0.45
"""Of a table with steppers, the share between its arrows."""

_SCREEN_HEIGHT, _LEAST_SCREEN_WIDTH = 720.0, 930.0
_TOP, _BOTTOM, _NOTE_HEIGHT, _GAP = 122.0, 548.0, 50.0, 12.0
_TAB_WIDTH, _LIST_WIDTH = 124.0, 250.0

WHOLE = Box(0, 0, WIDTH, HEIGHT)
CLOSE = Box(WIDTH - INSET - 24, 16, 32, 32)
TITLE_STEPPERS = {-1: Box(WIDTH - INSET - 116, 16, 32, 32), 1: Box(WIDTH - INSET - 80, 16, 32, 32)}
NOTE = Box(INSET, _BOTTOM - _NOTE_HEIGHT + 8, WIDTH - 2 * INSET, _NOTE_HEIGHT - 8)


def on_screen(aspect: float) -> tuple[float, float, float]:
    """The screen's height in the window's points, and where in them the window's left and top are."""
    height = max(_SCREEN_HEIGHT, _LEAST_SCREEN_WIDTH / aspect)
    return height, (height * aspect - WIDTH) / 2, (height - HEIGHT) / 2


def tab_box(tab: int) -> Box:
    return Box(INSET - 8 + tab * _TAB_WIDTH, 76, _TAB_WIDTH - 4, 34)


def table_boxes(page: Page) -> list[Box]:
    """Each with its heading."""
    height = (_BOTTOM - _TOP - _NOTE_HEIGHT * bool(page.note) + _GAP) / max(len(page.tables), 1)
    width = _LIST_WIDTH if page.chart else WIDTH - 2 * INSET
    return [Box(INSET, _TOP + index * height, width, height - _GAP) for index in range(len(page.tables))]


def chart_box(page: Page) -> Box:
    left = INSET + (_LIST_WIDTH + 2 * _GAP) * bool(page.tables)
    return Box(left, _TOP, WIDTH - INSET - left, _BOTTOM - _TOP - (_NOTE_HEIGHT + 8) * bool(page.note))


def lines_in(table: Box) -> int:
    return int(table.height // LINE) - 1


def line_box(table: Box, shown: int) -> Box:
    return Box(table.x - 8, table.y + (shown + 1) * LINE, table.width + 14, LINE)


def line_steppers(line: Box) -> dict[int, Box]:
    right = line.x + line.width - 30
    return {-1: Box(right - STEPPED_WIDTH * line.width, line.y, 30, LINE), 1: Box(right, line.y, 30, LINE)}
