"""A search box for flat viewers, which ignores case and accents.

    chosen = search.hear(hands, lambda: entries)   # each frame; it opens on its key or on a click
    picture = search.shown(hands, desk.keys)       # `picture.paint(canvas)` on the render thread

While `search.is_open` the viewer's `is_typing` is true, and its `back` closes the search.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from msts.names import plain
from viewer3d.flat.seam import Hands
from viewer3d.panels.drawing import Canvas
from viewer3d.roles.keys import KeyNames
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.theme import icons

_WIDTH_PT, _FIELD_PT, _ROW_PT = 300.0, 36.0, 28.0
_MOST_ROWS, _MOST_LETTERS = 10, 60


class Entry(NamedTuple):
    name: str
    kind: str
    """Shown beside the name, and searched too: "Station"."""
    key: Hashable


def matching(entries: Sequence[tuple[str, Entry]], text: str) -> list[Entry]:
    """Of entries beside their plain words. Names that are the text come first, then those that begin with it."""
    wanted = plain(text)
    words = wanted.split()
    found = [(name, entry) for name, entry in entries if all(word in name for word in words)]
    found.sort(key=lambda each: (not each[0].startswith(wanted + "\t"), not each[0].startswith(wanted)))
    return [entry for _, entry in found]


class SearchPicture(NamedTuple):
    field: Box
    text: str | None
    """None while it is closed."""
    prompt: str
    key: str
    rows: tuple[Entry, ...]
    lit: int
    more: int

    def paint(self, canvas: Canvas) -> None:
        field, lines = self.field, 0 if self.text is None else len(self.rows) + (self.more > 0 or not self.rows)
        whole = field._replace(height=_FIELD_PT + (lines * _ROW_PT + 6) * bool(lines))
        canvas.box(*whole.inset(-1), theme.HOVERED if self.text is None else theme.ACCENT, rounding=8)
        canvas.box(*whole, theme.PANEL, rounding=7)
        canvas.text(field.x + 12, field.y + 10, icons.ICON_FA_SEARCH, theme.DIM)
        with canvas.clipped(field.inset(8, 0)):
            canvas.text(field.x + 36, field.y + 10, self.text or self.prompt, theme.TEXT if self.text else theme.DIM)
        if self.text is None:
            canvas.text(field.right - 12, field.y + 12, self.key, theme.DIM, 13, align=1)
            return
        canvas.box(
            min(field.x + 36 + canvas.measure(self.text)[0], field.right - 9), field.y + 9, 1.5, 18, theme.ACCENT
        )
        for index, entry in enumerate(self.rows):
            row = _row(field, index)
            if index == self.lit:
                canvas.box(*row, theme.LIT, rounding=4)
            canvas.text(row.right - 8, row.y + 8, entry.kind, theme.DIM, 13, align=1)
            canvas.fitted(row.x + 8, row.y + 6, entry.name, row.width - 80, theme.TEXT, 16)
        if lines > len(self.rows):
            words = f"and {self.more:,} more" if self.rows else "Nothing has that name"
            canvas.text(field.x + 12, _row(field, len(self.rows)).y + 7, words, theme.DIM, 14)


class Search:
    def __init__(self, prompt: str) -> None:
        self._prompt, self._text, self.is_open = prompt, "", False
        self._entries: list[tuple[str, Entry]] = []
        self._found: list[Entry] = []
        self._lit = self._first = 0
        self._pointer: Point | None = None

    def close(self) -> bool:
        """False if it was not open."""
        was_open, self.is_open = self.is_open, False
        return was_open

    def covers(self, hands: Hands) -> bool:
        """The pointer is on it, so clicks and the wheel are not for what lies below."""
        rows = min(len(self._found), _MOST_ROWS + 1) * self.is_open
        return _field(hands.box)._replace(height=_FIELD_PT + rows * _ROW_PT).holds(hands.pointer)

    def hear(self, hands: Hands, entries: Callable[[], Sequence[Entry]]) -> Entry | None:
        """Gives what has just been chosen. With no text, `entries` are offered in their own order."""
        if not self.is_open and ("flat.search" in hands.keys or _field(hands.box).holds(hands.click)):
            self._entries = [(f"{plain(entry.name)}\t{entry.kind.lower()}", entry) for entry in entries()]
            self.is_open, self._pointer = True, hands.pointer
            self._look_for("")
        if not self.is_open:
            return None
        if hands.typed:
            self._look_for(_edited(self._text, hands.typed))
        self._move(hands.keys.count("flat.down") - hands.keys.count("flat.up"))
        if self.covers(hands):
            self._move(-round(hands.scroll))
        rows = range(min(len(self._found), _MOST_ROWS))
        under = next((row for row in rows if _row(_field(hands.box), row).holds(hands.pointer)), None)
        if under is not None and (hands.click or hands.pointer != self._pointer):
            self._lit = self._first + under
        self._pointer = hands.pointer
        is_chosen = bool(self._found) and ("flat.enter" in hands.keys or bool(hands.click and under is not None))
        self.is_open = not is_chosen and not (hands.click and not self.covers(hands))
        return self._found[self._lit] if is_chosen else None

    def shown(self, hands: Hands, keys: KeyNames) -> SearchPicture:
        rows = tuple(self._found[self._first : self._first + _MOST_ROWS])
        text, more = self._text if self.is_open else None, len(self._found) - self._first - len(rows)
        return SearchPicture(
            _field(hands.box), text, self._prompt, keys.of("flat.search"), rows, self._lit - self._first, more
        )

    def _look_for(self, text: str) -> None:
        self._text, self._found, self._lit, self._first = text, matching(self._entries, text), 0, 0

    def _move(self, by: int) -> None:
        self._lit = max(min(self._lit + by, len(self._found) - 1), 0)
        self._first = min(max(self._first, self._lit + 1 - _MOST_ROWS), self._lit)


def _edited(text: str, typed: str) -> str:
    for letter in typed:
        text = text[:-1] if letter == "\b" else text + letter
    return text[:_MOST_LETTERS]


def _field(box: Box) -> Box:
    return Box(box.x + 14, box.y + 14, _WIDTH_PT, _FIELD_PT)


def _row(field: Box, index: int) -> Box:
    return Box(field.x + 4, field.bottom + 2 + index * _ROW_PT, field.width - 8, _ROW_PT)
