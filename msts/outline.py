"""Where the words and blocks of a text lie, found by whole-array operations and with no Python object per block.

    text = item*      item = word | block      block = [name [label]] ( item* )

An `Outline` takes text whose quoted strings have already been lifted out (`msts.document`), balances its brackets and
blanks its comments, without moving any byte. Block 0 stands for the whole text. Readers use `msts.blocks` instead.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common.arrays import I64, Bools
from common.errors import ContentError

MAX_TOKENS = 40_000_000
MAX_DEPTH = 1000

_OPEN, _CLOSE, _SPACE = b"() "
_LABELLED = ("matrix", "prim_state", "anim_node")
_LABEL_WORDS = 4
_PADDING = b" " * 128
"""Lets any name be compared eight bytes at a time without running off the end."""
_LOWER_CASE = 0x2020202020202020


def _byte_set(members: bytes) -> Bools:
    return np.isin(np.arange(256), list(members))


_ENDS_WORD = _byte_set(bytes(range(_SPACE + 1)) + b"()")
_STARTS_NO_NAME = _byte_set(b'()"+-.0123456789')
_STARTS_COMMENT = _byte_set(b"#_")


class Outline:
    """Tokens are words and brackets, and `starts` has their offsets in `data`. The other arrays have a row per block,
    in order of opening: its `first` token (its name, if it has one), the tokens that it `opens` and `closes` with, its
    `depth`, and the next block `after` its descendants. Offsets are one more than in the text that was given.
    """

    def __init__(self, text: bytes, file: Path) -> None:
        self.data = bytearray().join((b"(", text, _PADDING))
        self.bytes = np.frombuffer(self.data, np.uint8)
        self._eights: NDArray[np.uint64] = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=1)
        self.starts = self._token_starts(file)
        self.stray_closes = self.unclosed = np.empty(0, np.int64)
        """The offsets of brackets that had no partner."""
        self._balance(file)
        self._pair()
        comments = self._comments()
        if len(comments):
            self._blank(comments)
            self._pair()

    def are(self, tokens: I64, word: str) -> Bools:
        """Which of `tokens` are this word, in any letter case."""
        offsets, spelling = self.starts[tokens], word.encode()
        same: Bools = _ENDS_WORD[self.bytes[offsets + len(spelling)]]
        for at in range(0, len(spelling), 8):
            part = spelling[at : at + 8]
            mask = (1 << 8 * len(part)) - 1
            wanted = (int.from_bytes(part, "little") | _LOWER_CASE) & mask
            same &= (self._eights[offsets + at] | np.uint64(_LOWER_CASE)) & np.uint64(mask) == np.uint64(wanted)
        return same

    def named(self, blocks: I64, name: str) -> I64:
        """Those of `blocks` that have this name."""
        likely = blocks[self._initials[blocks] == ord(name[0]) | _SPACE]
        return likely[self.are(self.first[likely], name)] if len(likely) else likely

    def _token_starts(self, file: Path) -> I64:
        is_bracket = (self.bytes | 1) == _CLOSE
        in_word = (self.bytes > _SPACE) ^ is_bracket
        is_bracket[1:] |= in_word[1:] > in_word[:-1]
        if np.count_nonzero(is_bracket) > MAX_TOKENS:
            raise ContentError(file, f"the file holds more than the limit of {MAX_TOKENS:,} words")
        return np.flatnonzero(is_bracket)

    def _balance(self, file: Path) -> None:
        """Drops stray closing brackets and supplies the missing ones, all at one offset past the text's end."""
        leading = self.bytes[self.starts]
        brackets = np.flatnonzero((leading | 1) == _CLOSE)
        depth = np.cumsum(np.where(leading[brackets] == _OPEN, 1, -1))
        if depth.min() < 1:
            lowest = np.minimum.accumulate(depth)
            stray = brackets[np.flatnonzero(np.diff(lowest)) + 1]
            self.stray_closes = self.starts[stray]
            self.bytes[self.stray_closes] = _SPACE
            self.starts = np.delete(self.starts, stray)
            depth += 1 - lowest
        if depth.max() > MAX_DEPTH:
            raise ContentError(file, f"brackets are nested deeper than the limit of {MAX_DEPTH}")
        end = len(self.data) - len(_PADDING) + 1
        self.bytes[end] = _CLOSE
        self.unclosed = np.full(depth[-1] - 1, end)
        self.starts = np.concatenate((self.starts, self.unclosed, [end]))

    def _pair(self) -> None:
        leading = self.bytes[self.starts]
        brackets = np.flatnonzero((leading | 1) == _CLOSE)
        is_open = leading[brackets] == _OPEN
        opening, closing = np.flatnonzero(is_open), np.flatnonzero(~is_open)
        # Before the n-th opening bracket lie n others, and the rest of what precedes it closes.
        count = np.arange(len(opening))
        self.depth = (2 * count - opening).astype(np.int16)
        closed_depth = (closing - 2 * count - 1).astype(np.int16)
        # At one depth, opening and closing brackets alternate, so the n-th of each are a pair.
        self.by_depth = np.argsort(self.depth, kind="stable")
        partner = np.empty_like(opening)
        partner[self.by_depth] = closing[np.argsort(closed_depth, kind="stable")]
        self.opens, self.closes = brackets[opening], brackets[partner]
        self.after = count + (partner - opening + 1) // 2
        self.first = self.opens - ~_STARTS_NO_NAME[leading[self.opens - 1]]
        self._find_labels(np.diff(brackets, prepend=-1)[opening] - 1)
        self._initials = leading[self.first] | _SPACE
        self._leading = leading

    def _find_labels(self, words_before: I64) -> None:
        blocks = np.flatnonzero(words_before > 1)
        for back in range(2, _LABEL_WORDS + 2):
            blocks = blocks[words_before[blocks] >= back]
            if not len(blocks):
                return
            tokens = self.opens[blocks] - back
            for name in _LABELLED:
                labelled = self.are(tokens, name)
                self.first[blocks[labelled]] = tokens[labelled]

    def _comments(self) -> I64:
        """Blocks named `comment`, `skip`, `#...` or `_...`, and those that follow a lone `#`."""
        blocks = np.arange(len(self.opens))
        hashed = np.flatnonzero(self._leading[self.first - 1] == ord("#"))
        if len(hashed):
            hashed = hashed[self.are(self.first[hashed] - 1, "#")]
            self.first[hashed] -= 1
        marked = np.flatnonzero(_STARTS_COMMENT[self._leading[self.first]])
        return np.sort(np.concatenate((marked, self.named(blocks, "comment"), self.named(blocks, "skip"))))

    def _blank(self, blocks: I64) -> None:
        kept = np.ones(len(self.starts), np.bool_)
        end = len(self.data) - len(_PADDING)
        for first, last in zip(self.first[blocks].tolist(), self.closes[blocks].tolist(), strict=True):
            if kept[first]:
                kept[first : last + 1] = False
                self.bytes[self.starts[first] : min(self.starts[last] + 1, end)] = _SPACE
        self.starts = self.starts[kept]
