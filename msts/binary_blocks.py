"""Binary blocks, as shapes, terrain and world files use them: bytes to a tree of `Node`s, and back.

A block is a token, a length, a label and a payload. The payload does not describe itself, so the caller's `Grammar`
gives a layout for each block name, and blocks without one are skipped. A layout has a letter for each field:

    u i f    u32, i32, f32            s    a string
    h        u32, hex in text         .    a child block
    n        a count of what follows, which is ignored on reading and worked out on writing

A final `*` repeats the last field to the end of the block. Fields missing at the end of a block are left out. The long
lists that make up most of a file have a `Run` or `INDICES` for a layout, and are one array with no node per item.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from common.errors import ContentError
from common.warnings_log import warn_salvaged
from msts.binary_tokens import TOKENS

MAX_BLOCKS = 1_000_000
"""Not counting the items of a regular `Run`."""
MAX_DEPTH = 32
INDICES = "n#"
"""The layout of a count and that many u32."""

_HEADER = struct.Struct("<IIB")
_CODES = {"u": "I", "h": "I", "i": "i", "f": "f", "n": "4x"}
_NO_ROWS = np.empty((0, 0))


class Node(msgspec.Struct, gc=False):
    """A block. `values` are its numbers and strings in order, and `rows` the array of a `Run` or of `INDICES`."""

    name: str
    values: Sequence[Any] = ()
    children: "Sequence[Node]" = ()
    label: str = ""
    rows: NDArray[Any] = _NO_ROWS

    def all(self, name: str) -> "list[Node]":
        return [child for child in self.children if child.name == name]

    def __getitem__(self, name: str) -> "Node":
        """The first child of that name, or an empty block."""
        for child in self.children:
            if child.name == name:
                return child
        return _ABSENT

    def value(self, index: int, default: Any) -> Any:
        return self.values[index] if index < len(self.values) else default


_ABSENT = Node("")


class Run(NamedTuple):
    """A list of `item` blocks, read as a row each: the 4-byte numbers at `offsets` in the item's payload.

    A number past the end of a short item has every bit set. On writing, the rest of a payload comes from `template`.
    If `last_in` names a child of the item, the last number is the first one after that child's count.
    """

    item: str
    dtype: str
    offsets: Sequence[int]
    template: bytes = b""
    last_in: str = ""
    counted: bool = True


Layout = str | Run
_Step = tuple[str, Any]


class Grammar:
    """The layouts of one kind of file, by lower-case block name."""

    def __init__(self, layouts: Mapping[str, Layout]) -> None:
        self.layouts = layouts
        self._rules = {TOKENS[name]: (name, _steps(layout)) for name, layout in layouts.items()}

    def read(self, data: bytes, file: Path, start: int = 0) -> Node:
        """A nameless node whose children are the top-level blocks of `data[start:]`."""
        return Node("", (), _Reader(self._rules, data, file).blocks(start, len(data), 0))

    def write(self, node: Node) -> bytes:
        layout = self.layouts[node.name]
        payload = _run_bytes(layout, node.rows) if isinstance(layout, Run) else b"".join(self._fields(layout, node))
        return block_bytes(node.name, payload, node.label)

    def _fields(self, layout: str, node: Node) -> Iterator[bytes]:
        values, children = list(reversed(node.values)), list(reversed(node.children))
        for letter in spelt_out(layout, len(values) + len(children)):
            if letter == "n":
                yield struct.pack("<I", len(children) + len(values) + len(node.rows))
            elif letter == "#":
                yield node.rows.astype("<u4").tobytes()
            elif not (children if letter == "." else values):
                return
            elif letter == ".":
                yield self.write(children.pop())
            elif letter == "s":
                text = values.pop().encode("utf-16-le")
                yield struct.pack("<H", len(text) // 2) + text
            else:
                yield struct.pack("<" + _CODES[letter], values.pop())


def spelt_out(layout: str, repeats: int) -> str:
    """The letters of a layout, with its starred field written `repeats` more times."""
    return layout[:-1] + layout[-2] * repeats if layout.endswith("*") else layout


def block_bytes(name: str, payload: bytes, label: str = "") -> bytes:
    text = label.encode("utf-16-le")
    return _HEADER.pack(TOKENS[name], 1 + len(text) + len(payload), len(text) // 2) + text + payload


def _run_bytes(run: Run, rows: NDArray[Any]) -> bytes:
    item = block_bytes(run.item, run.template.ljust(run.offsets[-1] + 4, b"\0"))
    items = np.tile(np.frombuffer(item, np.uint8), (len(rows), 1))
    columns = _HEADER.size + np.add.outer(run.offsets, range(4)).ravel()
    items[:, columns] = np.ascontiguousarray(rows, run.dtype).view(np.uint8)
    return struct.pack("<I", len(rows)) * run.counted + items.tobytes()


def _steps(layout: Layout) -> list[_Step]:
    """A layout as the reader follows it, with neighbouring numbers unpacked in one go."""
    if isinstance(layout, Run):
        return [("run", layout)]
    if layout == INDICES:
        return [("indices", None)]
    if layout == "n.*":
        return [("children", 4)]
    fixed, repeated = (layout[:-2], layout[-2]) if layout.endswith("*") else (layout, "")
    steps: list[_Step] = []
    for numeric, letters in groupby(fixed, _CODES.__contains__):
        if numeric:
            codes = [_CODES[letter] for letter in letters]
            steps.append(("numbers", [struct.Struct("<" + "".join(codes[:n])) for n in range(len(codes) + 1)]))
        else:
            steps += [("string" if letter == "s" else "child", None) for letter in letters]
    if repeated:
        steps.append(("children", 0) if repeated == "." else ("repeat", _CODES[repeated]))
    return steps


class _Reader:
    def __init__(self, rules: dict[int, tuple[str, list[_Step]]], data: bytes, file: Path) -> None:
        self._rules, self._data, self._file = rules, data, file
        self._blocks_left = MAX_BLOCKS
        self._intact = True

    def blocks(self, at: int, end: int, depth: int) -> list[Node]:
        if depth > MAX_DEPTH:
            raise ContentError(self._file, f"blocks are nested more than {MAX_DEPTH} deep")
        nodes = []
        for token, label, start, stop in self._spans(at, end):
            if not (rule := self._rules.get(token)):
                continue
            name, steps = rule
            kind, how = steps[0]
            # Nearly all blocks are plain lists or a few numbers.
            if kind == "children":
                nodes.append(Node(name, (), self.blocks(start + how, stop, depth + 1), label))
            elif kind == "numbers" and len(steps) == 1 and start + how[-1].size <= stop:
                nodes.append(Node(name, how[-1].unpack_from(self._data, start), (), label))
            else:
                nodes.append(self._node(rule, label, start, stop, depth))
        return nodes

    def _spans(self, at: int, end: int) -> Iterator[tuple[int, str, int, int]]:
        """The token, label and payload's bounds of each block. Padding of zeros ends the list."""
        data = self._data
        while at + 9 <= end:
            token, length, label_length = _HEADER.unpack_from(data, at)
            if not length:
                return
            self._blocks_left -= 1
            if self._blocks_left < 0:
                raise ContentError(self._file, f"it holds more than {MAX_BLOCKS:,} blocks")
            start, at = at + 9, at + 8 + length
            if at > end:
                at = end
                self._report_damage()
            if label_length:
                payload = min(start + 2 * label_length, at)
                yield token, data[start:payload].decode("utf-16-le", "replace"), payload, at
            else:
                yield token, "", start, at

    def _node(self, rule: tuple[str, list[_Step]], label: str, at: int, end: int, depth: int) -> Node:
        data = self._data
        values: tuple[Any, ...] = ()
        children: list[Node] = []
        rows = _NO_ROWS
        for kind, how in rule[1]:
            if at >= end:
                break
            if kind == "numbers":
                fields = how[-1] if how[-1].size <= end - at else how[(end - at) >> 2]
                values += fields.unpack_from(data, at)
                at += how[-1].size
            elif kind == "children":
                children += self.blocks(at, end, depth + 1)
            elif kind == "child":
                stop = min(at + 8 + int.from_bytes(data[at + 4 : at + 8], "little"), end)
                children += self.blocks(at, stop, depth + 1)
                at = stop
            elif kind == "string":
                stop = min(at + 2 + 2 * int.from_bytes(data[at : at + 2], "little"), end)
                values += (data[at + 2 : stop].decode("utf-16-le", "replace"),)
                at = stop
            elif kind == "repeat":
                values += struct.unpack_from(f"<{min((end - at) >> 2, MAX_BLOCKS)}{how}", data, at)
            elif kind == "run":
                rows = self._run(how, at + 4 * how.counted, end)
            elif at + 4 <= end:
                rows = np.frombuffer(data, "<u4", ((end - at) >> 2) - 1, at + 4)
        return Node(rule[0], values, children, label, rows)

    def _run(self, run: Run, at: int, end: int) -> NDArray[Any]:
        data, width = self._data, run.offsets[-1] + 4
        stride = 8 + int.from_bytes(data[at + 4 : at + 8], "little")
        count, spare = divmod(max(end - at, 0), stride)
        if count and not spare and stride - _HEADER.size >= width - 4 and self._alike(at, count, stride):
            at, width = at + _HEADER.size, stride - _HEADER.size
        else:
            payloads = (data[start : min(stop, start + width)] for _, _, start, stop in self._spans(at, end))
            data = b"".join(payload.ljust(width, b"\xff") for payload in payloads)
            at, stride, count = 0, width, len(data) // width
        if count and 4 * len(run.offsets) == run.offsets[-1] + 4 <= width:  # Side by side, so each row is one copy.
            whole = np.ndarray(count, f"V{4 * len(run.offsets)}", data, at, (stride,)).copy()
            return whole.view(run.dtype).reshape(count, -1)
        rows = np.empty((count, len(run.offsets)), run.dtype)
        for column, offset in enumerate(run.offsets if count else ()):
            if offset + 4 <= width:
                rows[:, column] = np.ndarray(count, run.dtype, data, at + offset, (stride,))
            else:
                rows.view(np.int32)[:, column] = -1
        return rows

    def _alike(self, at: int, count: int, stride: int) -> bool:
        """Whether `count` blocks have one length and no label: the eight bytes compared end with those fields."""
        headers = np.ndarray(count, "<u8", self._data, at + 1, (stride,)).tobytes()
        return not headers[7] and headers == headers[:8] * count

    def _report_damage(self) -> None:
        if self._intact:
            warn_salvaged(self._file, "a block is cut short; using what there is of it")
        self._intact = False
