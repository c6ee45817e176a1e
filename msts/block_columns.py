"""Thousands of like blocks read at once, a field at a time, with no Python object per block.

    objects = Blocks.of(root).all("Static")
    positions_m = objects["Position"].numbers(3)         a row per object, zeros where it has no Position

The grammar and the treatment of bad values are those of `msts.blocks`. Each call costs some tens of microseconds plus
about 0.1 for each value.
"""

import functools
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from common.arrays import F64, I64, Bools
from msts.blocks import Block
from msts.document import Document
from msts.numerals import NO_NUMBER, parse_hex, parse_numbers
from msts.outline import name_key

_Row = TypeVar("_Row")
_NOTHING = np.empty(0, np.int64)


class Blocks:
    """`indices` has a row per block, -1 where it is absent. `owners` has the row of each one's parent, if the blocks
    came from `children` or `all`.
    """

    def __init__(self, document: Document, indices: I64, owners: I64 = _NOTHING) -> None:
        self.document, self.indices, self.owners = document, indices, owners
        self._outline = document.outline
        self._children: Blocks | None = None
        self._names: NDArray[np.uint64] | None = None
        self._is_amended = False

    @classmethod
    def of(cls, *blocks: Block) -> "Blocks":
        """One or more blocks of one document."""
        return cls(blocks[0].document, np.array([block.index for block in blocks]))

    @classmethod
    def anywhere(cls, document: Document, *names: str) -> "Blocks":
        """The blocks with one of these names at any depth, so that a lost or spare bracket costs one block only."""
        return cls(document, np.flatnonzero(_places(document.outline.names, names) >= 0))

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, name: str) -> "Blocks":
        """Each block's last child of that name."""
        children = self.children
        matches = children.are(name).nonzero()[0]
        indices = np.full(len(self.indices), -1)
        # Where numpy is given one row several times, it keeps the last value.
        indices[children.owners[matches]] = children.indices[matches]
        return Blocks(self.document, indices)

    def all(self, name: str) -> "Blocks":
        """All the children of that name, in the file's order."""
        children = self.children
        matches = children.are(name).nonzero()[0]
        return Blocks(self.document, children.indices[matches], children.owners[matches])

    @property
    def children(self) -> "Blocks":
        if self._children is None:
            self._children = Blocks(self.document, *self._outline.children(self.indices))
        return self._children

    def are(self, name: str) -> Bools:
        same: Bools = self._keys() == name_key(name)
        return same

    def which(self, names: tuple[str, ...]) -> I64:
        """For each block, the place of its name in `names`, or -1."""
        return _places(self._keys(), names)

    def _keys(self) -> NDArray[np.uint64]:
        if self._names is None:
            self._names = self._outline.names.take(self.indices) * self.present
        return self._names

    @property
    def present(self) -> Bools:
        return self.indices >= 0

    def take(self, rows: I64 | Bools) -> "Blocks":
        """Some of the blocks, each at most once. They keep their amendments."""
        taken = Blocks(self.document, self.indices[rows], self.owners[rows] if len(self.owners) else _NOTHING)
        if self._is_amended:
            new_rows = np.full(len(self), -1)
            new_rows[rows] = np.arange(len(taken))
            owners = new_rows[self.children.owners]
            taken._adopt(self.children.indices[owners >= 0], owners[owners >= 0])
        return taken

    def amended(self, rows: I64, amendments: "Blocks") -> "Blocks":
        """The same blocks, with those at `rows` also having the children of `amendments`, after their own."""
        own, added = self.children, amendments.children
        blocks = Blocks(self.document, self.indices, self.owners)
        blocks._adopt(np.append(own.indices, added.indices), np.append(own.owners, rows[added.owners]))
        return blocks

    def _adopt(self, indices: I64, owners: I64) -> None:
        self._children, self._is_amended = Blocks(self.document, indices, owners), True

    def block(self, row: int) -> Block:
        return Block(self.document, int(self.indices[row]))

    def lines(self) -> I64:
        return self.document.lines(self._outline.starts[self._outline.first[self.indices]])

    def numbers(self, count: int, default: ArrayLike = 0.0, *, skip: int = 0, after_child: bool = False) -> F64:
        """(rows, count): the values before each block's first child, or else those just after it."""
        first, lengths = self._outline.value_runs(self.indices, after_child)
        if skip:
            first, lengths = first + skip, np.maximum(lengths - skip, 0)
        lengths = np.minimum(lengths, count)
        given = self._parse(first, lengths)
        if len(given) == count * len(self.indices):
            table = given.reshape(-1, count)
        else:
            table = np.full((len(self.indices), count), np.nan)
            table[np.arange(count) < lengths[:, None]] = given
        return np.where(np.isnan(table), default, table)

    def number(self, default: float = 0.0) -> F64:
        return self.numbers(1, default)[:, 0]

    def integer(self, default: int = 0) -> I64:
        return as_integers(self.number(default))

    def lists(self) -> tuple[F64, I64]:
        """All the values before each block's first child, end to end, and how many each block has. Damage is NaN."""
        first, lengths = self._outline.value_runs(self.indices)
        return self._parse(first, lengths), lengths

    def texts(self, index: int = 0) -> list[str]:
        """Each block's value at `index`, or ""."""
        first, lengths = self._outline.value_runs(self.indices)
        return self._words(first + index, lengths > index)

    def phrases(self) -> list[str]:
        """As `Block.phrase`."""
        first, lengths = self._outline.value_runs(self.indices)
        phrases = self._words(first, lengths > 0)
        for row in np.flatnonzero(self.present & (self._outline.closes[self.indices] - first > 1)).tolist():
            phrases[row] = self.block(row).phrase()
        return phrases

    def hexes(self) -> I64:
        """Each block's first value, or 0."""
        words = self.texts()
        numbers = {word: parse_hex(word or "0") for word in set(words)}
        hexes = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
        for row in np.flatnonzero(hexes < 0).tolist():
            hexes[row] = self.block(row).hex()
        return hexes

    def _words(self, tokens: I64, given: Bools) -> list[str]:
        words = self.document.words(self._outline.join(tokens[given], 1))
        if len(words) == len(tokens):
            return words
        spread = np.full(len(tokens), "", object)
        spread[given] = words
        return list(spread)

    def _parse(self, first: I64, lengths: I64) -> F64:
        """The numbers of runs of tokens, end to end. A word that is none gives NaN and a warning."""
        given = lengths.nonzero()[0]
        if not len(given):
            return np.empty(0)
        text = self._outline.join(first.take(given), lengths.take(given))
        if b'"' in text:
            text = " ".join("".join(word.split()) or "?" for word in self.document.words(text)).encode()
        numbers = parse_numbers(text)
        if len(bad := np.isnan(numbers).nonzero()[0]):
            block = self.block(int(np.searchsorted(np.cumsum(lengths), bad[0], "right")))
            word = text.split()[bad[0]].decode()[:40]
            block.warn(NO_NUMBER.format(name=block.name, word=word, instead="doing without it"))
        return numbers


def _places(keys: NDArray[np.uint64], names: tuple[str, ...]) -> I64:
    wanted, order = _sorted_keys(names)
    found = wanted[:-1].searchsorted(keys)
    return np.where(wanted.take(found) == keys, order.take(found), -1)


@functools.cache
def _sorted_keys(names: tuple[str, ...]) -> tuple[NDArray[np.uint64], I64]:
    keys = np.array([name_key(name) for name in names])
    return np.sort(keys), keys.argsort()


def as_integers(numbers: F64) -> I64:
    """Whole numbers, held to what 32 bits can mean, signed or not."""
    return np.minimum(np.maximum(numbers, -(2**31)), 2**32 - 1).astype(np.int64)


def grouped(owners: I64, count: int, rows: Iterable[_Row]) -> list[tuple[_Row, ...]]:
    """For each of `count` owners, its rows."""
    groups: list[list[_Row]] = [[] for _ in range(count)]
    for owner, row in zip(owners.tolist(), rows, strict=True):
        groups[owner].append(row)
    return [tuple(group) for group in groups]
