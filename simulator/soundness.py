"""Checks that a state from a file counts things as its scenario does, before the simulator goes on from it.

A save's checksum shows that it is as it was written, not that Footplate wrote it. Types are checked as it is decoded,
and trains by `simulator.trains.storing`. This checks the rest against the scenario's own first state. It need not be
complete: a number that only makes Python raise an exception is left to `run.ending.suspecting`. One that sets the
length of a loop or an array, or that a kernel indexes with, must be bounded.

In a path, `*` is each item or value, `#` is each key, and a number is a place in a tuple.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from physics.records import TICK_S

_SAME_LENGTH = (
    *(f"signals.{name}" for name in ("aspects", "draw_states", "sighted", "head_readers", "signal_readers")),
    *("traffic.trains", "traffic.runs"),
    *(f"activity.schedules.{name}" for name in ("rows", "rows.*", "stages")),
    *(f"activity.events.{name}" for name in ("levels", "fired", "holding")),
    "activity.log.used",
    *(f"world.travellers.accounts.{name}" for name in ("drawn", "arrived", "gave_up", "fares", "boarded", "leaving")),
    *(f"world.travellers.accounts.{name}" for name in ("left_behind", "tonnes", "custom", "pleased", "upset")),
    "world.conductor.ledger.delivered",
)
_NUMBERED_BY = {
    "signals.aspects": (
        *(f"signals.{name}_readers.*.*" for name in ("head", "signal", "section", "junction")),
        *("signals.due.*", "signals.alarms_s.#"),
    ),
    "signals.signal_readers": (
        *("signals.requests.#", "signals.changed.*", "signals.failed.*"),
        "traffic.runs.*.passage.ahead.*.1",
    ),
    "traffic.trains": ("traffic.reports.*.working", "activity.schedules.stuck.#"),
    "world.travellers.accounts.fares": ("world.travellers.aboard.#", "world.travellers.seen.#"),
    "world.travellers.accounts.boarded": ("world.travellers.seen.*.0",),
}
"""Each list, with the numbers that are places in it."""
_WITHIN = {
    (-1e7, 1e7): ("start_s",),
    (-(2**31), 2**31 - 1): ("signals.draw_states.*", "traffic.dispatcher.holdings.*.bounds_m.*"),
    (-1e12, 1e12): tuple(f"traffic.trains.*.{name}" for name in ("lump.*", "rolled_m", "stands_on.1")),
    (0, 2): ("world.travellers.accounts.custom.*",),
    (0, 2**31): ("world.travellers.accounts.pleased.*", "world.travellers.accounts.upset.*"),
}
_CLOCKS = ("traffic.clock_s", "world.clock_s", "world.travellers.drawn_to_s")
"""Each is caught up with the simulator's own, step by step."""
_CLOCKS_AGREE_S = 10 * 86_400.0


def require_sound(state: bytes, first_state: bytes) -> None:
    """Both are as `simulator.keeping.pack` gives them. Raises `ValueError`."""
    tree, first = (msgspec.msgpack.decode(each) for each in (state, first_state))
    for path in _SAME_LENGTH:
        _require([*map(len, _at(tree, path))] == [*map(len, _at(first, path))], path)
    numbered = (((0, sum(map(len, _at(first, counted))) - 1), paths) for counted, paths in _NUMBERED_BY.items())
    for (least, most), paths in (*numbered, *_WITHIN.items()):
        for path in paths:
            _require(all(least <= number <= most for number in _at(tree, path)), path)
    _require(_have_limits(tree["traffic"]), "traffic.trains.*.posted")
    _require(len((log := tree["activity"]["log"])["stores"]) in (0, len(log["used"])), "activity.log.stores")
    clock_s = tree["start_s"] + tree["tick"] * TICK_S
    for path in _CLOCKS:
        _require(all(abs(each - clock_s) < _CLOCKS_AGREE_S for each in _at(tree, path)), path)


def _have_limits(traffic: Any) -> bool:
    """Some speed limit is in force wherever one of the computer's trains may go."""
    lumped = {*traffic["dispatcher"]["holdings"]} - {traffic["driven"], *traffic["also_driven"].values()}
    return all(
        train["posted"][-1][1] == math.inf if train["posted"] else number not in lumped
        for number, train in enumerate(traffic["trains"])
    )


def _at(tree: Any, path: str) -> Iterator[Any]:
    return _below(tree, path.split("."))


def _below(node: Any, steps: Sequence[str]) -> Iterator[Any]:
    """A part that the scenario does without is None, and has nothing below it."""
    if node is None:
        return
    if not steps:
        yield node
        return
    step = steps[0]
    if step == "*":
        children = node.values() if isinstance(node, dict) else node
    else:
        children = node if step == "#" else [node[int(step) if step.isdigit() else step]]
    for child in children:
        yield from _below(child, steps[1:])


def _require(holds: bool, path: str) -> None:
    if not holds:
        raise ValueError(f"it does not fit its route and trains ({path})")
