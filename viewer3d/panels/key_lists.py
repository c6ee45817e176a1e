"""Draws words with their keys beside them: the help, the prompt of what is at hand, and the driver's advice."""

import functools
import itertools

from viewer3d.frame import Groups, Row
from viewer3d.panels.drawing import MARGIN, PADDING, Canvas
from viewer3d.ui import theme

_ROW, _HEADING_ROWS = 21.0, 1.7
_GAP = 14.0
_COLUMN = 330.0
_MOST_COLUMNS = 4


def draw_help(canvas: Canvas, groups: Groups) -> None:
    """In as many columns as let it be drawn largest. It shrinks to fit a small window."""
    room = canvas.width - MARGIN, canvas.height - MARGIN
    counts = tuple(len(rows) for _, rows in groups)
    starts, k = max((_layout(counts, columns, room) for columns in range(_MOST_COLUMNS, 1, -1)), key=lambda x: x[1])
    columns = [groups[start:end] for start, end in itertools.pairwise(starts)]
    width, height = k * len(columns) * _COLUMN, k * (_rows(counts, starts) * _ROW + PADDING)
    left, top = (canvas.width - width) / 2, (canvas.height - height) / 2
    canvas.box(left - 1, top - 1, width + 2, height + 2, theme.HOVERED, rounding=10)
    canvas.panel(left, top, width, height, 1.0)
    for index, column in enumerate(columns):
        _groups(canvas, column, left + k * (index * _COLUMN + _GAP), top + k * PADDING, _COLUMN - 2 * _GAP, k)


def draw_prompt(canvas: Canvas, groups: Groups, *, above: float = 0.0, top: float | None = None) -> None:
    """At the bottom right, or with `top` at the left."""
    widths = [canvas.measure(title, 17, bold=True)[0] for title, _ in groups]
    widths += [
        canvas.measure(row.label, 15)[0] + 20 + _caps_width(canvas, row.text) for _, rows in groups for row in rows
    ]
    width = 20 * (max(widths) // 20 + 1)  # In steps, so that it holds still while a distance counts down.
    height = sum(len(rows) + _HEADING_ROWS for _, rows in groups) * _ROW + PADDING
    left = MARGIN
    if top is None:
        left, top = canvas.width - MARGIN - width - 2 * PADDING, canvas.height - MARGIN - above - height
    canvas.panel(left, top, width + 2 * PADDING, height)
    _groups(canvas, groups, left + PADDING, top + PADDING - 2, width, 1.0)


def draw_advice(canvas: Canvas, y: float, advice: str, keys: str) -> float:
    """Returns its height."""
    if not keys:
        return canvas.banner(y, advice, theme.CAUTION)
    k, wrap = 1.25, max(canvas.width - 720, 0.35 * canvas.width)
    (words, height), caps = canvas.measure(advice, 17, wrap=wrap), k * _caps_width(canvas, keys)
    left = (canvas.width - words - _GAP - caps) / 2
    canvas.panel(left - PADDING, y, words + _GAP + caps + 2 * PADDING, height + 18)
    canvas.text(left, y + 9, advice, theme.CAUTION, 17, wrap=wrap)
    _caps(canvas, keys, left + words + _GAP + caps, y + height / 2, k)
    return height + 18


@functools.lru_cache(8)
def _layout(counts: tuple[int, ...], columns: int, room: tuple[float, float]) -> tuple[tuple[int, ...], float]:
    """The group with which each column starts, then their number; and the scale at which that fits."""
    cuts = itertools.combinations(range(1, len(counts)), columns - 1)
    starts = min(((0, *cut, len(counts)) for cut in cuts), key=functools.partial(_rows, counts))
    return starts, min(1.0, room[0] / (columns * _COLUMN), room[1] / (_rows(counts, starts) * _ROW + PADDING))


def _rows(counts: tuple[int, ...], starts: tuple[int, ...]) -> float:
    return max(sum(counts[start:end]) + _HEADING_ROWS * (end - start) for start, end in itertools.pairwise(starts))


def _groups(canvas: Canvas, groups: Groups, x: float, y: float, width: float, k: float) -> None:
    for title, rows in groups:
        canvas.text(x, y, title, theme.ACCENT, 17 * k, bold=True)
        for number, row in enumerate(rows):
            _row(canvas, row, x, y + k * _ROW * (number + 1.2), width, k)
        y += k * _ROW * (len(rows) + _HEADING_ROWS)


def _row(canvas: Canvas, row: Row, x: float, y: float, width: float, k: float) -> None:
    left = _caps(canvas, row.text, x + k * width, y, k)
    canvas.fitted(x, y, row.label, left - x, theme.TEXT if row.text else theme.DIM, 15 * k)


def _caps(canvas: Canvas, chords: str, right: float, y: float, k: float) -> float:
    """Returns where they begin."""
    for chord in filter(None, reversed(chords.split("\t"))):
        width = k * _cap_width(canvas, chord)
        canvas.box(right - width, y - k, width, 18 * k, theme.HOVERED, rounding=4)
        canvas.text(right - width / 2, y + k, chord, theme.TEXT, 13 * k, align=0.5, bold=True)
        right -= width + 4 * k
    return right


def _caps_width(canvas: Canvas, chords: str) -> float:
    return sum(_cap_width(canvas, chord) + 4 for chord in filter(None, chords.split("\t"))) - 4


def _cap_width(canvas: Canvas, chord: str) -> float:
    return max(canvas.measure(chord, 13, bold=True)[0] + 10, 20)
