"""Hypothesis strategies for the records of `msts.stock`, made from their own table of keys."""

from typing import get_args, get_origin

from hypothesis import strategies as st

from msts.stock import Curve, Engine, Lever, Notch, Wagon
from msts.stock_keys import Numbers, keyed_fields
from msts.stock_looks import Argb, Emitter, FreightAnim

_STATES = st.sampled_from(["", "release", "running", "selflap", "apply", "graduatedselflaplimited", "emergency"])
_WORDS = st.sampled_from(
    [
        "Air_single_pipe",
        "Vacuum_single_pipe",
        "EP",
        "Air_piped",
        "Manual_braking",
        "Manual",
        "Chain",
        "Roller",
        "distributor",
        "train",
        'a "b" (c)',
        "..\\Żuraw 1.s",
    ]
)
_TAME = st.integers(1, 9999).map(lambda number: number / 8)
_WILD = st.builds(lambda digit, power: digit * 10.0**power, st.integers(-1, 9), st.integers(-3, 8)) | st.sampled_from(
    [1e-300, 1e300, -1e300]
)


def _of(hint, number):
    if hint is Curve:
        return st.builds(Curve, number, st.tuples(number, number), st.tuples(number, number))
    if hint is Lever:
        notches = st.lists(
            st.builds(Notch, number | st.floats(0, 1).map(lambda x: round(x, 2)), st.booleans(), _STATES)
        )
        return st.builds(Lever, st.just(0.0), st.just(1.0) | number, number, number, notches.map(tuple))
    if hint is Emitter:
        three = st.tuples(number, number, number)
        return st.builds(Emitter, st.sampled_from(["stackfx", "exhaust1"]), three, three, number)
    if hint is FreightAnim:
        return st.builds(FreightAnim, _WORDS, number, number, number)
    if hint in (int, Argb):
        return st.integers(0, 5) if hint is int else st.integers(0, 2**32 - 1)
    simple = {float: number, str: _WORDS, bool: st.booleans(), Numbers: st.lists(number, max_size=6).map(tuple)}
    if hint in simple:
        return simple[hint]
    if get_args(hint):
        item = _of(get_args(hint)[0], number)
        return st.lists(item, max_size=2).map(tuple) if get_origin(hint) is tuple else item
    fields = {name: _of(kind, number) for name, kind, _ in keyed_fields(hint)}
    return st.fixed_dictionaries({}, optional=fields).map(lambda values: hint(**values))


def wagons(wild=False):
    return _of(Wagon, _WILD if wild else _TAME)


def engines(wild=False):
    return _of(Engine, _WILD if wild else _TAME)
