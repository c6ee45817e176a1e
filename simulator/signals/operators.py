"""The operators of signal scripts, on 32-bit whole numbers.

An `Operand` is a number where that is known when the script is compiled, and otherwise a function of the running head's
`Sight`. Combining operands works out at once whatever it can.
"""

import operator
from collections.abc import Callable

from simulator.signals.sight import Sight

Getter = Callable[[Sight], int]
Operand = int | Getter


def _wrapped(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def _quotient(left: int, right: int) -> int:
    """Towards zero; by zero it is 0."""
    return _wrapped(int(left / right)) if right else 0


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": lambda left, right: _wrapped(left + right),
    "-": lambda left, right: _wrapped(left - right),
    "*": lambda left, right: _wrapped(left * right),
    "/": _quotient,
    "%": lambda left, right: _wrapped(left - right * _quotient(left, right)) if right else 0,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}


def getter(operand: Operand) -> Getter:
    return (lambda _: operand) if isinstance(operand, int) else operand


def negated(operand: Operand) -> Operand:
    return int(not operand) if isinstance(operand, int) else lambda sight: not operand(sight)


def combined(symbol: str, left: Operand, right: Operand) -> Operand:
    """Both sides are worked out."""
    apply = _OPERATORS[symbol]
    if isinstance(right, int):
        return int(apply(left, right)) if isinstance(left, int) else lambda sight: apply(left(sight), right)
    first = getter(left)
    return lambda sight: apply(first(sight), right(sight))


def short_circuited(symbol: str, left: Operand, right: Operand) -> Operand:
    """`&&` or `||` where neither side has effects, so that what cannot matter need not be read."""
    deciding = symbol == "||"
    if isinstance(left, int):
        return int(deciding) if bool(left) == deciding else combined("!=", right, 0)
    if isinstance(right, int):
        return short_circuited(symbol, right, left)
    if deciding:
        return lambda sight: 1 if left(sight) or right(sight) else 0
    return lambda sight: 1 if left(sight) and right(sight) else 0
