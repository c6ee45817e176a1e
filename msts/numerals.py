"""Numbers as text files write them: decimal with an optional unit or comma behind, or hex with no prefix."""

import math
import re

import numpy as np

from common.arrays import F64

NO_NUMBER = '"{word}" in {name} is not a number; {instead}'
NONE = 0xFFFFFFFF
"""What files write in an index field for "none"."""
LARGEST = 1e38
"""Files hold 32-bit floats, so anything beyond their range is damage."""

_DECIMAL = re.compile(r"\s*[-+]?(?>\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?+(?![,.]\d)", re.ASCII)
_HEX = re.compile(r"(?:0[xX])?0*([0-9a-fA-F]{1,8}),?")


def parse_number(word: str) -> float:
    """NaN if the word does not start with a number, or is in doubt, as `1,500` is."""
    digits = _DECIMAL.match(word)
    number = float(digits[0]) if digits else math.nan
    return number if abs(number) < LARGEST else math.nan


def parse_hex(word: str) -> int:
    """-1 if the word is not a hex number of at most 32 bits."""
    digits = _HEX.fullmatch(word)
    return int(digits[1], 16) if digits else -1


def parse_numbers(text: bytes) -> F64:
    """`parse_number` of each word. numpy reads them all at once unless one has a unit or is damaged."""
    words = text.split()
    try:
        numbers = np.array(words, np.float64)
    except ValueError:
        return np.array([parse_number(word.decode()) for word in words], np.float64)
    numbers[np.abs(numbers) >= LARGEST] = np.nan
    return numbers
