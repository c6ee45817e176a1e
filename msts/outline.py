"""Where the words and blocks of a text lie, found by whole-array operations and with no Python object per block.

    text = item*      item = word | block      block = [name [label]] ( item* )

An `Outline` takes text whose quoted strings have already been lifted out (`msts.document`), balances its brackets and
blanks its comments, without moving any byte. Block 0 stands for the whole text. Readers use `msts.blocks` instead.
"""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common.arrays import I64, U8, Bools, ranges
from common.errors import ContentError

MAX_TOKENS = 20_000_000
MAX_DEPTH = 1000

_OPEN, _CLOSE, _SPACE = b"() "
_LABEL_WORDS = 4
_PADDING = b" " * 32
"""Lets any name be read eight bytes at a time without running off the end."""
_LOWER_CASE = np.uint64(0x2020202020202020)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STARTS_NUMBER = np.isin(np.arange(256), list(b"+-.0123456789"))
_STARTS_NO_NAME = np.isin(np.arange(256), list(b'()"')) | _STARTS_NUMBER
_STARTS_LABELLED = np.isin(np.arange(256), list(b"mMpPaA"))
_STARTS_COMMENT = np.isin(np.arange(256), list(b"#_"))

_Keys = NDArray[np.uint64]


def _keys(data: bytes | bytearray, offsets: I64, lengths: I64) -> _Keys:
    """A case-blind hash of each word's first 16 and last 8 bytes and its length."""
    eights: _Keys = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    keys = (eights[offsets] | _LOWER_CASE) & _FIRST_BYTES[np.minimum(lengths, 8)]
    long = np.flatnonzero(lengths > 8)
    offsets, spare = offsets[long], lengths[long] - 8
    middle, last = eights[offsets + np.minimum(spare, 8)] | _LOWER_CASE, eights[offsets + spare] | _LOWER_CASE
    keys[long] = ((keys[long] * _MIXER + middle) * _MIXER + last) * _MIXER + spare.view(np.uint64)
    return keys


@functools.cache
def name_key(name: str) -> np.uint64:
    key: np.uint64 = _keys(name.encode() + _PADDING, np.array([0]), np.array([len(name)]))[0]
    return key


class Outline:
    """Tokens are words and brackets, and `starts` has their offsets in `data`, one more than in the text given.

    The other arrays have a row per block, in order of opening: its `first` token (its name, if it has one), the tokens
    that it `opens` and `closes` with, the `name_key` of its name, and the next block `after` its descendants.
    """

    def __init__(self, text: bytes, file: Path) -> None:
        self.data = bytearray().join((b"(", text, b" )", _PADDING))
        self._bytes = np.frombuffer(self.data, np.uint8)
        np.maximum(self._bytes, _SPACE, out=self._bytes)  # Line ends and other controls only separate words.
        self._end = len(text) + 2
        self.stray_closes = np.empty(0, np.int64)
        """The offsets of closing brackets that had no partner."""
        self.unclosed = 0
        self._find_tokens(file)
        self._pair(*self._balance(file))
        comments = self._comments()
        if len(comments):
            self._blank(comments)
            self._pair(*self._brackets())

    def children(self, blocks: I64) -> tuple[I64, I64]:
        """The children of all these blocks, and for each the place of its parent in `blocks`. -1 has none."""
        below = self._levels[blocks] + len(self.opens)
        first = self._sorted_levels.searchsorted(below)
        counts = (self._sorted_levels.searchsorted(below + self.after[blocks] - blocks) - first) * (blocks >= 0)
        return self._by_depth[ranges(first, counts)], np.arange(len(blocks)).repeat(counts)

    def value_runs(self, blocks: I64, after_child: bool = False) -> tuple[I64, I64]:
        """The first token and the length of the run of values that opens each block, or follows its first child."""
        first, lengths = self.opens.take(blocks) + 1, self._opening_runs.take(blocks)
        if after_child:
            parents = np.flatnonzero((self.after[blocks] > blocks + 1) & (blocks >= 0))
            first[parents] = self.closes[blocks[parents] + 1] + 1
            next_blocks = np.append(self.first, len(self.starts))[self.after[blocks[parents] + 1]]
            lengths[parents] = np.minimum(next_blocks, self.closes[blocks[parents]]) - first[parents]
        return first, lengths

    def numeric_words(self, block: int) -> bytes:
        """The words in a block, at any depth, that start as a decimal number does."""
        first = self.opens[block] + 1
        is_numeric = _STARTS_NUMBER[self._initials[first : self.closes[block]]]
        edges = np.flatnonzero(np.diff(is_numeric, prepend=False, append=False))
        return self.join(edges[::2] + first, edges[1::2] - edges[::2])

    def join(self, first: I64, lengths: I64 | int) -> bytes:
        """Runs of words, end to end. Each is taken with one byte more, which becomes a space."""
        starts = self.starts.take(first)
        sizes = self.starts.take(first + lengths) - starts + 1
        joined = self._bytes.take(ranges(starts, sizes))
        joined[sizes.cumsum() - 1] = _SPACE
        return joined.tobytes()

    @functools.cached_property
    def _opening_runs(self) -> I64:
        """With a last row of 0, which is what the absent block -1 finds."""
        lengths = np.zeros(len(self.opens) + 1, np.int64)
        lengths[:-1] = self.closes
        np.minimum(lengths[:-2], self.first[1:], out=lengths[:-2])
        lengths[:-1] -= self.opens + 1
        return lengths

    def _find_tokens(self, file: Path) -> None:
        starts_token = (self._bytes | 1) == _CLOSE
        in_word = (self._bytes > _SPACE) ^ starts_token
        starts_token[1:] |= in_word[1:] > in_word[:-1]
        if len(starts_token) > MAX_TOKENS and np.count_nonzero(starts_token) > MAX_TOKENS:
            raise ContentError(file, f"the file holds more than the limit of {MAX_TOKENS:,} words")
        self.starts = starts_token.nonzero()[0]

    def _brackets(self) -> tuple[I64, Bools]:
        """The tokens that are brackets, and which of those open."""
        self._initials: U8 = self._bytes.take(self.starts)
        brackets = np.flatnonzero((self._initials | 1) == _CLOSE)
        return brackets, self._initials[brackets] == _OPEN

    def _balance(self, file: Path) -> tuple[I64, Bools]:
        """Drops stray closing brackets and supplies the missing ones, all at one offset past the text's end."""
        brackets, is_open = self._brackets()
        depth = 2 * is_open[:-1].cumsum() - np.arange(1, len(is_open))
        if depth.min() < 1:
            lowest = np.minimum.accumulate(depth)
            self.stray_closes = self.starts[stray := brackets[np.flatnonzero(np.diff(lowest)) + 1]]
            self._bytes[self.stray_closes] = _SPACE
            self.starts = np.delete(self.starts, stray)
            depth += 1 - lowest
        if depth.max() > MAX_DEPTH:
            raise ContentError(file, f"brackets are nested deeper than the limit of {MAX_DEPTH}")
        self.unclosed = int(depth[-1]) - 1
        if not self.unclosed and not len(self.stray_closes):
            return brackets, is_open
        self.starts = np.append(self.starts, np.full(self.unclosed, self._end))
        return self._brackets()

    def _pair(self, brackets: I64, is_open: Bools) -> None:
        opening, closing = is_open.nonzero()[0], np.flatnonzero(~is_open)
        # Before the n-th opening bracket lie n others, and the rest of what precedes it closes.
        count = np.arange(len(opening))
        depth = 2 * count - opening
        # At one depth opening and closing brackets alternate, so the n-th of each are a pair.
        self._by_depth = depth.astype(np.int16).argsort(kind="stable")
        partner = np.empty_like(opening)
        partner[self._by_depth] = closing[(closing - 2 * count).astype(np.int16).argsort(kind="stable")]
        self._levels = depth * len(opening) + count
        self._sorted_levels = self._levels[self._by_depth]
        self.opens, self.closes = brackets[opening], brackets[partner]
        self.after = count + ((partner - opening + 1) >> 1)
        self.first = self.opens - ~_STARTS_NO_NAME.take(self._initials.take(self.opens - 1))
        self.names = self._word_keys(self.first) * (self.first < self.opens)
        self._find_labels(self.opens - brackets[opening - 1] - 1)

    def _word_keys(self, tokens: I64) -> _Keys:
        offsets, ends = self.starts[tokens], self.starts[tokens + 1]
        ends -= self._bytes.take(ends - 1) <= _SPACE
        for row in (self._bytes.take(ends - 1) <= _SPACE).nonzero()[0].tolist():
            ends[row] = offsets[row] + len(self.data[offsets[row] : ends[row]].rstrip())
        return _keys(self.data, offsets, np.maximum(ends - offsets, 0))

    def _find_labels(self, words_before: I64) -> None:
        blocks = np.flatnonzero(words_before > 1)
        for back in range(2, _LABEL_WORDS + 2):
            blocks = blocks[words_before[blocks] >= back]
            blocks_now = blocks[_STARTS_LABELLED[self._initials[self.opens[blocks] - back]]]
            if len(blocks_now):
                keys = self._word_keys(self.opens[blocks_now] - back)
                found = (
                    (keys == name_key("matrix")) | (keys == name_key("prim_state")) | (keys == name_key("anim_node"))
                )
                self.first[blocks_now[found]] = self.opens[blocks_now[found]] - back
                self.names[blocks_now[found]] = keys[found]
            if not len(blocks):
                return

    def _comments(self) -> I64:
        """Blocks named `comment`, `skip`, `#...` or `_...`, and those that follow a lone `#`."""
        hashed = np.flatnonzero(self._initials[self.first - 1] == ord("#"))
        self.first[hashed] -= self._bytes[self.starts[self.first[hashed] - 1] + 1] <= _SPACE
        marked = _STARTS_COMMENT.take(self._initials.take(self.first))
        return np.flatnonzero(marked | (self.names == name_key("comment")) | (self.names == name_key("skip")))

    def _blank(self, blocks: I64) -> None:
        kept = np.ones(len(self.starts), np.bool_)
        for first, last in zip(self.first[blocks].tolist(), self.closes[blocks].tolist(), strict=True):
            if kept[first]:
                kept[first : last + 1] = False
                self._bytes[self.starts[first] : min(self.starts[last] + 1, self._end)] = _SPACE
        self.starts = self.starts[kept]
