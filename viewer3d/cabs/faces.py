"""Draws each kind of control of a flat cab, as it stands: from an indicator and its picture to quads."""

import math
from collections.abc import Callable
from typing import Any

from msts.cab import Action, Colour, Dial, Digital, Firebox, Frames, Gauge
from viewer3d.cabs.atlas import part_of
from viewer3d.cabs.cab_frame import PLAIN, Edges, Tint, turned, upright
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.meanings import Manner
from viewer3d.cabs.panel import POINTER_STYLES, Art

_INSTRUMENT_GLOW, _HANDLE_GLOW = 0.85, 0.2
_LAMPS = (Action.DISPLAY, Action.SIGNAL)
_ALIGNMENTS = {1: 0.5, 3: 1.0}
_LINE_PER_FIGURE = 1.6


def face_of(indicator: Indicator, art: Art) -> bytes:
    return _FACES[type(indicator.control)](indicator.control, indicator, art)


def area_of(indicator: Indicator, art: Art) -> Edges:
    """Where the pointer finds it."""
    if not isinstance(indicator.control, Dial):
        return art.place
    (x, y), reach = art.pivot, 0.8 * art.reach
    return x - reach, y - reach, x + reach, y + reach


def needle_angle_deg(dial: Dial, share: float) -> float:
    """Clockwise from twelve o'clock. Equal ends mean a whole turn."""
    (start, end), sense = dial.sweep_deg, -1 if dial.backwards else 1
    sweep = sense * (end - start)
    return start + sense * share * (sweep if sweep > 0 else sweep % 360 or 360)


def bar_ends(indicator: Indicator) -> tuple[float, float]:
    """As shares of its path, from the left or the top. On a scale that passes through zero, it grows from there."""
    gauge = indicator.control
    zero = indicator.share(0.0) if gauge.scale[0] < 0 else 0.0
    backwards = (gauge.vertical and not gauge.backwards) if zero else gauge.backwards
    ends = sorted(1 - share if backwards else share for share in (zero, indicator.position))
    return ends[0], ends[1]


def tint_of(colour: Colour) -> Tint:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255, 1.0


def _across(angle_deg: float) -> tuple[float, float]:
    return math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))


def _needle(dial: Dial, indicator: Indicator, art: Art) -> bytes:
    across = _across(needle_angle_deg(dial, indicator.position))
    return turned(art.pivot, across, art.place, art.cells[0], PLAIN, max(art.is_lit, _INSTRUMENT_GLOW))


def _frame(frames: Frames, indicator: Indicator, art: Art) -> bytes:
    frame = round(indicator.position)
    is_alight = frames.action in _LAMPS and (frame > 0 or len(art.cells) > 3)
    return upright(
        art.parts[frame],
        art.cells[frame],
        PLAIN,
        art.is_lit or is_alight or _HANDLE_GLOW * (indicator.manner != Manner.NONE),
    )


def _gauge(gauge: Gauge, indicator: Indicator, art: Art) -> bytes:
    left, top, right, bottom = art.place
    width, height = right - left, bottom - top
    length = height if gauge.vertical else width
    if gauge.style in POINTER_STYLES:
        middle = length * (1 - indicator.position if gauge.backwards else indicator.position)
        start, end, tint = middle - art.reach / 2, middle + art.reach / 2, PLAIN
    else:
        (start, end), tint = (length * share for share in bar_ends(indicator)), tint_of(indicator.colour())
    place = (0.0, start, width, end) if gauge.vertical else (start, 0.0, end, height)
    return turned((left, top), _across(gauge.angle_deg), place, art.cells[0], tint, max(art.is_lit, _INSTRUMENT_GLOW))


def _fire(_: Firebox, indicator: Indicator, art: Art) -> bytes:
    depth = indicator.position
    coal = [
        upright(part_of(art.place, (0, 1 - depth, 1, 1)), part_of(cell, (0, 0, 1, depth)), PLAIN, 1)
        for cell in art.cells[1:]
    ]
    return b"".join([upright(art.place, art.cells[0], PLAIN, 1.0), *coal])


def _figures(digital: Digital, indicator: Indicator, art: Art) -> bytes:
    """With no justification, MSTS starts a number at the top left of its box, however large that is."""
    assert art.font
    left, top, right, bottom = art.place
    justification = digital.justification or (digital.shows == "CLOCK")
    height = digital.font_size * (bottom - top) / digital.box[3] if digital.box[3] > 0 else digital.font_size
    line = bottom - top if justification else min(bottom - top, _LINE_PER_FIGURE * height)
    x = _ALIGNMENTS.get(justification, 0.0) * (right - left - art.font.width(indicator.text) * height)
    across, tint = _across(digital.angle_deg), tint_of(indicator.colour())
    characters = art.font.set(indicator.text, x, (line - height) / 2, height)
    return b"".join(turned((left, top), across, place, cell, tint, 1.0) for place, cell in characters)


_FACES: dict[type, Callable[[Any, Indicator, Art], bytes]] = {
    Dial: _needle,
    Frames: _frame,
    Gauge: _gauge,
    Firebox: _fire,
    Digital: _figures,
}
