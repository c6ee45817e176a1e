"""A file that may be binary or text as one tree of typed `Node`s, so that its meaning is written once.

The layouts of a `Grammar` say which words of a text block are numbers, and of which type.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from common.arrays import F64
from common.errors import ContentError
from msts.binary_blocks import INDICES, MAX_BLOCKS, MAX_DEPTH, Grammar, Node, Run, spelt_out
from msts.block_columns import Blocks
from msts.blocks import Block, parse_blocks
from msts.container import SUB_HEADER_BYTES, decode, is_binary, read_body
from msts.numerals import NONE

_WORDS: dict[str, Callable[[Block, int], Any]] = {
    "u": Block.integer,
    "i": Block.integer,
    "h": Block.hex,
    "f": Block.number,
    "s": Block.text,
}


def read_node(file: Path, grammar: Grammar, name: str) -> Node:
    """The top-level block of that name, which the file must have."""
    body = read_body(file)
    if is_binary(body):
        top = grammar.read(body, file, SUB_HEADER_BYTES)
    else:
        top = Node("", (), _Typist(grammar).children(parse_blocks(decode(body), file), 0))
    if not top[name].name:
        raise ContentError(file, f"the file has no {name} block")
    return top[name]


class _Typist:
    def __init__(self, grammar: Grammar) -> None:
        self._layouts = grammar.layouts
        self._blocks_left = MAX_BLOCKS

    def children(self, block: Block, depth: int) -> list[Node]:
        if depth > MAX_DEPTH:
            raise block.error(f"blocks are nested more than {MAX_DEPTH} deep")
        # Counting without making the children is worth its cost only where there may be too many.
        descendants = block.document.after[block.index] - block.index
        self._blocks_left -= len(Blocks.of(block).children if descendants > MAX_BLOCKS else block.children)
        if self._blocks_left < 0:
            raise block.error(f"it holds more than {MAX_BLOCKS:,} blocks")
        return [self._node(child, depth) for child in block.children if child.name in self._layouts]

    def _node(self, block: Block, depth: int) -> Node:
        layout = self._layouts[block.name]
        if isinstance(layout, Run):
            return Node(block.name, rows=_rows(block, layout))
        if layout == INDICES:
            return Node(block.name, rows=_indices(Blocks.of(block).lists()[0][1:]))
        if layout == "s":
            return Node(block.name, (block.phrase(),))
        count = min(len(block.values), MAX_BLOCKS)
        letters = spelt_out(layout, count).replace(".", "")[:count]
        values = tuple(_WORDS[letter](block, index) for index, letter in enumerate(letters) if letter != "n")
        return Node(block.name, values, self.children(block, depth + 1) if "." in layout else (), block.label)


def _rows(block: Block, run: Run) -> NDArray[Any]:
    items = Blocks.of(block).children
    if not run.last_in:
        return items.numbers(len(run.offsets)).astype(run.dtype)
    own = items.numbers(len(run.offsets) - 1, NONE, skip=run.offsets[0] // 4)
    return _indices(np.hstack((own, items[run.last_in].numbers(1, NONE, skip=1))))


def _indices(numbers: F64) -> NDArray[np.uint32]:
    """What is no index becomes "none"."""
    return np.where((numbers >= 0) & (numbers < NONE), numbers, NONE).astype(np.uint32)
