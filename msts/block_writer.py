"""Writes blocks as text.

    write_blocks(file, "r1", block("Tr_RouteFile", block("Name", "Alder Valley"), block("Electrified", hex32(1))))

A `str` is quoted where it needs to be, numbers are written exactly, arrays and lists are spread out, and None is left
out. `Written` text, which `block` and `hex32` return, goes in as it is.
"""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from msts.container import write_text

_BARE = re.compile(r"(?!(?i:matrix|prim_state|anim_node)$)[\w.-][\w./^*-]*", re.ASCII)
"""Those three words would make a label of the name that follows them."""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": None})
_LINE_CHARACTERS = 100
_FRACTIONAL, _WHOLE, _SPREAD = (float, np.floating), (int, np.integer, np.bool_), (list, tuple, np.ndarray)


class Written(str):
    """Text that is already in the file's syntax."""


def block(name: str, *items: object, label: str = "") -> Written:
    words: list[str] = []
    _add_words(items, words)
    head = f"{name} {quote(label)} (" if label else f"{name} ("
    line = " ".join([head, *words, ")"])
    if len(line) <= _LINE_CHARACTERS or not any(word.endswith(")") for word in words):
        return Written(line)
    rows = [head]
    for word in words:
        if word.endswith(")") or rows[-1].endswith(")"):
            rows.append(word.replace("\n", "\n\t"))
        else:
            rows[-1] += f" {word}"
    return Written("\n\t".join(rows) + "\n)")


def hex32(number: int) -> Written:
    return Written(f"{int(number):08x}")


def write_blocks(file: Path, kind: str, *blocks: Written) -> None:
    """`kind` is the sub-header's letter and version digit, such as `w0`."""
    write_text(file, kind, "".join(f"{each}\n" for each in blocks))


def _add_words(items: Iterable[object], words: list[str]) -> None:
    for item in items:
        if isinstance(item, str):
            words.append(item if isinstance(item, Written) else quote(item))
        elif isinstance(item, _FRACTIONAL):
            words.append(str(item).removesuffix(".0"))
        elif isinstance(item, _WHOLE):
            words.append(str(int(item)))
        elif isinstance(item, _SPREAD):
            _add_words(item, words)
        elif item is not None:
            raise TypeError(f"{type(item).__name__} cannot be written in a block")


def quote(text: str) -> str:
    return text if _BARE.fullmatch(text) else f'"{text.translate(_ESCAPES)}"'
