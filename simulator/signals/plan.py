"""Where a route's signals stand and what they are: everything about them that never changes.

A *head* is one item of the track database, with a type and a script. A *signal* is the heads that stand together and
face one way. A *stop signal* has a head whose function is NORMAL. A *section* is a node, or the part of one between two
stop signals, whichever way they face. The simulator and the viewers share one `Plan`, from `loading`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from msts.signal_config import NORMAL, SignalConfig, SignalType
from msts.signal_script import Script
from simulator.track.graph import NONE, Graph, Place

_TOGETHER_M = 0.1
_NODE_BITS = 20
"""A section's id is its node, with its number along the node in the bits above these."""


class Head(msgspec.Struct, frozen=True, array_like=True):
    item: int
    """Its id in the track database."""
    type: str
    features: int = 0
    """Bit f is set if `sig_feature(f)` holds."""
    link: tuple[int, int] = (NONE, NONE)
    """The junction that it is linked to, and the node of the linked leg."""
    fitted: int = -1
    """The world file's mask of sub-objects. It is read only if a script asks for it."""


class Signal(msgspec.Struct, frozen=True, array_like=True):
    way: int
    offset_m: float
    name: str
    heads: dict[int, tuple[int, ...]]
    """Indices of `Plan.heads`, by function."""

    @property
    def stops(self) -> bool:
        return NORMAL in self.heads

    def all_heads(self) -> list[int]:
        """Stop heads first."""
        return sorted(head for heads in self.heads.values() for head in heads)


class StopSignal(NamedTuple):
    offset_m: float
    signal: int


class Plan(msgspec.Struct, frozen=True):
    config: SignalConfig = SignalConfig()
    scripts: dict[str, Script] = {}
    """By the name of each type in use. Each has a body."""
    heads: list[Head] = []
    signals: list[Signal] = []
    signal_of_item: dict[int, int] = {}
    signals_on: dict[int, list[int]] = {}
    """By the way whose trains they face, in order along it."""
    stops_on: dict[int, list[StopSignal]] = {}
    cuts_on: dict[int, list[float]] = {}
    """Where one section ends and the next starts along each way."""
    crossings_on: dict[int, list[tuple[float, int]]] = {}
    """The offset and item id of each level crossing, by forward way."""
    sign_texts: dict[int, str] = {}
    """What each speed post and milepost says, by item id."""

    def type_of(self, head: int) -> SignalType:
        return self.config.types[self.heads[head].type]

    def section_at(self, place: Place) -> int:
        return self._section(place.way, bisect_right(self.cuts_on.get(place.way, ()), place.offset_m))

    def sections_between(self, way: int, from_m: float, to_m: float) -> list[int]:
        cuts_m = self.cuts_on.get(way, ())
        numbers = range(bisect_right(cuts_m, from_m), bisect_left(cuts_m, to_m) + 1)
        return [self._section(way, number) for number in numbers]

    def _section(self, way: int, number: int) -> int:
        return way >> 1 | (len(self.cuts_on.get(way, ())) - number if way & 1 else number) << _NODE_BITS


def arrange(graph: Graph, config: SignalConfig, scripts: dict[str, Script], heads: list[tuple[Place, Head]]) -> Plan:
    """Groups heads into signals, which are numbered in order of way and offset."""
    plan = Plan(config, scripts)
    for (way, offset_m), group in _standing_together(heads):
        number = len(plan.signals)
        group.sort(key=lambda head: (config.types[head.type].function != NORMAL, head.item))
        by_function: dict[int, tuple[int, ...]] = {}
        for head in group:
            function = config.types[head.type].function
            by_function[function] = (*by_function.get(function, ()), len(plan.heads))
            plan.heads.append(head)
            plan.signal_of_item[head.item] = number
        plan.signals.append(Signal(way, offset_m, f"signal {group[0].item}", by_function))
        plan.signals_on.setdefault(way, []).append(number)
        if NORMAL in by_function:
            plan.stops_on.setdefault(way, []).append(StopSignal(offset_m, number))
            for cut in (Place(way, offset_m), graph.turned(Place(way, offset_m))):
                plan.cuts_on.setdefault(cut.way, []).append(cut.offset_m)
    for cuts_m in plan.cuts_on.values():
        cuts_m.sort()
    return plan


def _standing_together(heads: list[tuple[Place, Head]]) -> Iterator[tuple[Place, list[Head]]]:
    first, group = Place(NONE, 0.0), list[Head]()
    for place, head in sorted(heads, key=lambda placed: placed[0]):
        if place.way != first.way or place.offset_m - first.offset_m > _TOGETHER_M:
            if group:
                yield first, group
            first, group = Place(int(place.way), float(place.offset_m)), []
        group.append(head)
    if group:
        yield first, group
