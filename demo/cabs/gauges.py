"""Round gauges: their cases, faces and needles, and the scales that the cabs have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.units import BAR, KMH, MPH, PSI
from demo.art.noise import Colour, toned
from demo.cabs.finishes import AMBER, BACKLIT, BLACK, GREEN, INK, IVORY, RED, SHINING, WHITE, Finish
from demo.cabs.interior import UNPLACED, Instrument, Interior, Surface, turning
from demo.cabs.plates import Plate
from demo.cabs.solids import puck, turned
from demo.cabs.space import FOCAL_PX, Mount, clockwise
from msts.cab import Dial

_FACE_HEIGHT_MM = 3.0


class Needle(NamedTuple):
    shows: str
    colour: Colour | None = None
    """The face's ink, unless it has a colour of its own."""
    length: float = 0.88
    """As a share of the face's radius."""
    turn: float | None = None
    """For a clock's hand, the value that takes it once round."""


class Scale(NamedTuple):
    ends: tuple[float, float]
    units: str
    figures_every: float
    ticks_per_figure: int
    legend: str
    needles: Sequence[Needle]
    inner: tuple[float, float, str] | None = None
    """A second scale: how many of its units make one of the first's, the step between its figures, and its name."""
    bands: Sequence[tuple[float, float, Colour]] = ()
    sweep_deg: tuple[float, float] = (-135, 135)
    figured: float = 1
    """What values are multiplied by to be printed."""


class Make(NamedTuple):
    """What all the gauges of one cab look like."""

    rim: Finish
    face: Colour
    ink: Colour
    inner_ink: Colour
    glow: tuple[float, float, float] = BACKLIT


def speed(top_mph: float, step: float) -> Scale:
    inner = MPH / KMH, 2 * step, "km/h"
    return Scale((0, top_mph), "MILES_PER_HOUR", step, 5 if step == 10 else 4, "mph", [Needle("SPEEDOMETER")], inner)


def air(top_bar: float, *needles: Needle, band: tuple[float, float] | None = None) -> Scale:
    step = 1 if top_bar <= 8 else 2
    bands = [(*band, GREEN)] if band else []
    return Scale((0, top_bar), "BAR", step, 4, "bar", needles, (BAR / PSI, 30 if step == 1 else 50, "psi"), bands)


MAIN_RESERVOIR = air(12, Needle("MAIN_RES"), band=(8, 10))
BRAKE_PIPE = air(8, Needle("EQ_RES", RED, 0.95), Needle("BRAKE_PIPE"))
RESERVOIR_AND_CYLINDER = air(12, Needle("MAIN_RES", RED, 0.95), Needle("BRAKE_CYL"))
BRAKE_CYLINDER = air(6, Needle("BRAKE_CYL"))
AMMETER = Scale(
    (-1000, 2500),
    "AMPS",
    500,
    5,
    "A x 100",
    [Needle("AMMETER")],
    None,
    [(-1000, 0, AMBER), (0, 2000, GREEN), (2000, 2500, RED)],
    figured=0.01,
)
CLOCK = Scale(
    (0, 12), "", 1, 5, "", [Needle("ORTS_HOURDIAL", None, 0.52), Needle("ORTS_MINUTEDIAL", turn=60)], sweep_deg=(0, 360)
)


def gauge(cab: Interior, mount: Mount, radius: float, scale: Scale, make: Make) -> Plate:
    """Returns the face, whose `radius` this is. The rim adds a seventh."""
    rim = [(1.15, -0.02), (1.15, 0.07), (1.13, 0.12), (1.09, 0.15), (1.05, 0.14), (1.02, 0.11), (0.99, 0.02)]
    cab.add(turned(mount, [(out * radius, height * radius) for out, height in rim], make.rim))
    px_per_mm = 1.15 * FOCAL_PX / float(cab.gaze.seen(mount.origin)[2])
    outline = clockwise(np.arange(0, 360, 15), radius * 1.02)
    face = cab.plate(
        mount.at(height=_FACE_HEIGHT_MM), outline, Finish(make.face, grime=0.06, glow=make.glow), px_per_mm
    )
    _paint_scale(face, radius, scale, make)
    _paint_glass(face, radius, make)
    for number, needle in enumerate(scale.needles):
        hub = mount.at(height=_FACE_HEIGHT_MM + 1 + number)
        surfaces: list[Surface] = [
            _blade(hub, radius, needle, make, px_per_mm),
            puck(hub, radius * 0.1, 2.5, 1.5, make.rim),
        ]
        start, end = scale.sweep_deg
        ends = (0, needle.turn) if needle.turn else scale.ends
        dial = Dial(shows=needle.shows, box=UNPLACED, scale=ends, units=scale.units, sweep_deg=(start % 360, end % 360))
        cab.instruments.append(Instrument(dial, [turning(surfaces, hub, np.linspace(start, end, 9))]))
    return face


def let_in(cab: Interior, panel: Plate, x: float, y: float, radius: float, scale: Scale, make: Make, name: str) -> None:
    """A gauge in a panel, with its name below it."""
    panel.shadow(x, y, (radius * 2.3, radius * 2.3), radius * 1.15)
    gauge(cab, panel.mount.at(x, y), radius, scale, make)
    if name:
        panel.label(x, y - radius * 1.15 - 11, name, 6 * len(name) + 8)


def _blade(hub: Mount, radius: float, needle: Needle, make: Make, px_per_mm: float) -> Plate:
    half = np.array([(0.012, needle.length), (0.04, 0.1), (0.03, -0.1), (0.055, -0.24)]) * (40 + radius / 3, radius)
    outline = np.concatenate([half, half[::-1] * (-1, 1)])
    return Plate(hub, outline, Finish(needle.colour or make.ink, grime=0, glow=SHINING), px_per_mm)


def _paint_scale(face: Plate, radius: float, scale: Scale, make: Make) -> None:
    def angles(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(values, scale.ends, scale.sweep_deg))

    def ticks(values: np.ndarray, reach: tuple[float, float], width: float, colour: Colour) -> None:
        face.lines(clockwise(angles(values)[:, None], np.multiply(reach, radius)), width * radius, colour)

    def figures(values: np.ndarray, reach: float, size: float, colour: Colour, factor: float = 1) -> None:
        for value, (x, y) in zip(values * factor, clockwise(angles(values)), strict=True):
            words = f"{abs(value):.0f}"
            inward = reach * radius - size * (0.36 * abs(y) + 0.29 * len(words) * abs(x))
            face.text(x * inward, y * inward, words, size, colour)

    low, high = scale.ends
    for start, end, colour in scale.bands:
        face.lines([clockwise(angles(np.linspace(start, end, 24)), radius * 0.9)], radius * 0.07, toned(colour, 0.8))
    main = np.arange(low, high + 1e-6, scale.figures_every)[scale.sweep_deg[1] == 360 :]
    ticks(np.arange(low, high + 1e-6, scale.figures_every / scale.ticks_per_figure), (0.87, 0.95), 0.013, make.ink)
    ticks(main, (0.82, 0.95), 0.03, make.ink)
    size = radius * min(0.25, 1.95 / len(main), 0.165 if high * scale.figured > 99 else 1)
    figures(main, 0.78, size, make.ink, scale.figured)
    if scale.legend:
        face.text(0, -0.6 * radius, scale.legend, radius * 0.19, make.ink)
    if scale.inner:
        factor, step, name = scale.inner
        marks = np.arange(0, high * factor + 1e-6, step) / factor
        face.lines([clockwise(np.linspace(*scale.sweep_deg, 40), radius * 0.455)], radius * 0.01, make.inner_ink, 0.7)
        ticks(marks, (0.42, 0.455), 0.018, make.inner_ink)
        figures(marks[:: 1 + (len(marks) > 9)], 0.41, max(radius * 0.1, 6.2), make.inner_ink, factor)
        face.text(0, -0.38 * radius, name, max(radius * 0.115, 7), make.inner_ink)


def _paint_glass(face: Plate, radius: float, make: Make) -> None:
    """The shade of the rim, and the window's reflection."""
    for width in (0.1, 0.2, 0.32):
        face.lines(
            [clockwise(np.linspace(0, 360, 37), radius * 1.06) + np.array([0.05, -0.08]) * radius],
            radius * width,
            BLACK,
            0.13,
        )
    face.patch(-0.3 * radius, 0.42 * radius, (radius * 1.3, radius * 0.8), WHITE, radius * 0.4, radius * 0.3, 0.11)
    face.lines([clockwise(np.linspace(105, 165, 12), radius * 0.97)], radius * 0.035, WHITE, 0.22)


BLACK_FACE, WHITE_FACE = (INK, IVORY, (255, 190, 84)), (IVORY, INK, (168, 40, 30))
"""The colours of a `Make`."""
