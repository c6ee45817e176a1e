"""Why a signal shows what it does: a sentence for the driver, and for the route's builder what each script read."""

import math
from pathlib import PurePath

import msgspec

from common.units import KMH
from msts.signal_config import Aspect
from simulator.signals.plan import Signal
from simulator.signals.state import Block, Request

_BLOCKS = {Block.OCCUPIED: "the line beyond it is occupied", Block.OBSTRUCTED: "the route beyond it is not free"}


class HeadReport(msgspec.Struct, frozen=True):
    item: int
    """Its id in the track database."""
    type: str
    aspect: int
    draw_state: str
    file: str
    line: int
    """Of the statement that set the aspect, or else of the script."""
    answers: dict[str, int]
    """What the script asked that bore on the result, in order."""


class SignalReport(msgspec.Struct, frozen=True):
    text: str
    heads: tuple[HeadReport, ...]
    """The one that a driver obeys is first."""


def describe(signal: Signal, head: HeadReport, request: Request | None, speed_mps: float, *, is_failed: bool) -> str:
    name = signal.name.capitalize()
    order = " The train may pass it at low speed." if request and request.called_past else ""
    if is_failed:
        return f"{name} has failed.{order}"
    answers = ", ".join(f"{question} = {answer}" for question, answer in head.answers.items())
    source = f"{PurePath(head.file).name} line {head.line}" + (f", given {answers}" if answers else "")
    if not signal.stops or head.aspect > Aspect.STOP:
        shown = head.draw_state or Aspect(min(max(head.aspect, 0), Aspect.CLEAR_2)).name
        limit = f", {speed_mps / KMH:.0f} km/h" if speed_mps != math.inf else ""
        return f"{name} shows {shown}{limit} ({source})."
    if not request:
        return f"{name} is at danger: no route is set from it."
    if request.block != Block.CLEAR:
        return f"{name} is at danger: {_BLOCKS[Block(request.block)]}.{order}"
    return f"{name} is at danger although its route is set ({source}).{order}"
