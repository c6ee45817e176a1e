"""One searchable list's state: its rows, the search, and the chosen row. `menu.lists` draws it.

The choice is held by key, so it survives while the rows are being read again. It is always one of the rows shown,
unless there are none. A list in groups shows one group, but a search looks in them all.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar

from menu.rows import Listing, Row
from msts.names import plain

_Item = TypeVar("_Item")


class Picker(Generic[_Item]):
    def __init__(self, key: str, *, is_in_groups: bool = False, usual: str = "") -> None:
        """The `usual` row, or else the first, takes the place of a choice that is not listed."""
        self.listing: Listing[_Item] | None = None
        """None while it is being read."""
        self.query = ""
        self.shown: Sequence[Row[_Item]] = ()
        self.chosen: Row[_Item] | None = None
        self.key = key
        self.has_moved = False
        """Set when the chosen row should be scrolled into view. The drawing clears it."""
        self.group = ""
        """Empty for all the rows."""
        self._is_in_groups, self._usual = is_in_groups, usual
        self._must_choose = True

    @property
    def rows(self) -> Sequence[Row[_Item]]:
        """All of them, shown or not."""
        return self.listing.rows if self.listing else ()

    @property
    def index(self) -> int:
        """The chosen row's place among those shown, or -1."""
        return next((index for index, row in enumerate(self.shown) if row is self.chosen), -1)

    def fill(self, listing: Listing[_Item] | None) -> None:
        if listing is not self.listing:
            self.listing, self.chosen = listing, None
            self._filter()

    def search(self, query: str) -> None:
        if query != self.query:
            self.query, self._must_choose = query, True
            self._filter()

    def show_group(self, group: str) -> None:
        """Clears the search, and chooses within the group."""
        if group != self.group:
            self.group, self.query, self._must_choose = group, "", True
            self._filter(follows=False)

    def begin_afresh(self, key: str) -> None:
        """Empties the list for other rows. A search typed while it was empty is meant for them, and stays."""
        query = "" if self.listing else self.query
        self.fill(None)
        self.choose(key, query=query)

    def choose(self, key: str, *, query: str = "", or_none: bool = False) -> None:
        """Replaces the search. If there is no such row the first is chosen, or with `or_none` none is."""
        self.key, self.query, self.chosen, self._must_choose = key, query, None, not or_none
        self._filter()

    def pick(self, index: int) -> None:
        """By place among the rows shown. Beyond either end is that end."""
        if self.shown:
            self.chosen = self.shown[min(max(index, 0), len(self.shown) - 1)]
            self.key, self.has_moved, self._must_choose = self.chosen.key, True, True
            self.group = self.chosen.group if self._is_in_groups else self.group

    def _filter(self, *, follows: bool = True) -> None:
        """If it `follows`, the group shown becomes that of the chosen row."""
        words, wanted, rows = plain(self.query).split(), self.key.casefold(), self.rows
        if follows and rows and self._is_in_groups:
            self.group = next((row for row in rows if row.key.casefold() == wanted), rows[0]).group
        if words:
            self.shown = [row for row in rows if all(word in row.searchable for word in words)]
        else:
            self.shown = [row for row in rows if self.group in ("", row.group) or (follows and row.key == self.key)]
        keys = [row.key for row in self.shown]
        if self.key in keys:
            self.pick(keys.index(self.key))
        elif self.key.casefold() in (folded := [key.casefold() for key in keys]):
            self.pick(folded.index(self.key.casefold()))
        elif self._must_choose:
            self.pick(keys.index(self._usual) if self._usual in keys and not words else 0)
