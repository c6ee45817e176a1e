"""The driver's main handles: levers that work in a slot, and brake valves whose handles swing."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from demo.art.noise import toned
from demo.cabs.finishes import ALLOY, BLACK, BRASS, CHROME, INK, IVORY, RED, STEEL, WHITE, Finish
from demo.cabs.interior import UNPLACED, Instrument, Interior, Surface, turning
from demo.cabs.plates import Plate, corners
from demo.cabs.solids import Solid, ball, bead, block, nut, pipe, puck, turned
from demo.cabs.space import Mount, clockwise
from demo.cabs.switches import switch_control
from msts.cab import Action, Frames

Grip = Callable[[Mount], Sequence[Solid]]
"""Makes the part that is held, about the end of a lever."""

_QUADRANT_Y, _HUB_DEPTH_MM, _THROW_DEG = -86.0, 70.0, 27.0


def lever_control(shows: str, frames: int, *, vertical: bool, backwards: bool = False) -> Frames:
    """Each frame shows for the values nearest to its own."""
    low = -1 if shows == "CUTOFF" else 0
    values = np.linspace(low, 1, frames) - np.r_[0, np.full(frames - 1, 0.5 * (1 - low) / (frames - 1))]
    return Frames(
        shows=shows,
        box=UNPLACED,
        action=Action.LEVER,
        grid=(frames, 0, 0),
        scale=(low, 1),
        positions=tuple(range(frames)),
        values=tuple(values.round(4).tolist()),
        style="NOT_SPRUNG",
        mouse=True,
        vertical=vertical,
        backwards=backwards,
    )


def knob(finish: Finish, radius: float) -> Grip:
    return lambda end: [ball(end, radius, finish), turned(end, [(6, -radius - 8), (8.5, -radius + 3)], CHROME)]


def tee(finish: Finish, width: float) -> Grip:
    half = width / 2
    profile = [(0, -half), (8, -half), (12, 4 - half), (13.5, 0), (12, half - 4), (8, half), (0, half)]
    return lambda end: [turned(end.swung(90), profile, finish), turned(end, [(6, -24), (9, -10)], CHROME)]


def handwheel(hub: Mount, radius: float, finish: Finish) -> list[Solid]:
    spokes = [(0, 0, 16), (0, radius, 24)]
    return [
        turned(hub, bead(radius, radius * 0.14, 24), finish),
        nut(hub, radius * 0.24, 28, BRASS),
        *(pipe(hub.spun(turn), spokes, radius * 0.09, finish) for turn in range(0, 360, 72)),
    ]


def quadrant(
    cab: Interior, desk: Plate, x: float, shows: str, name: str, marks: Sequence[str], grip: Grip, frames: int = 9
) -> None:
    """A lever that is pushed away from the driver, past the marks."""
    y = _QUADRANT_Y
    desk.inset(x, y - 6, (82, 128), (170, 172, 172), 6)
    desk.patch(x, y - 6, (76, 122), toned(INK, 1.6), 4)
    desk.wear(x, y - 20, (80, 110), (150, 150, 146), 0.3, 0.35)
    desk.screws(corners(x, y - 6, (66, 112)), 2.6)
    desk.patch(x - 10, y + 2, (21, 84), (186, 188, 190), 10)
    desk.patch(x - 10, y + 2, (15, 78), BLACK, 7)
    for mark, up in zip(marks, np.linspace(-34, 42, len(marks)), strict=True):
        desk.patch(x + 6, y + up, (6, 1.2), IVORY)
        if mark:
            desk.text(x + 23, y + up, mark, 10, IVORY, 25)
    desk.text(x, y - 53, name, 10, IVORY, 68)
    hub = desk.mount.at(x - 10, y, -_HUB_DEPTH_MM)
    arm = [
        turned(hub, [(5.5, _HUB_DEPTH_MM - 12), (4.5, _HUB_DEPTH_MM + 36)], CHROME),
        *grip(hub.at(height=_HUB_DEPTH_MM + 46)),
    ]
    control = lever_control(shows, frames, vertical=True, backwards=True)
    if shows == "DIRECTION":
        control = replace(switch_control(shows, 3, "NONE"), vertical=True, backwards=True)
    angles = np.linspace(-_THROW_DEG, _THROW_DEG, control.grid[0])
    cab.instruments.append(Instrument(control, [turning(arm, hub.swung(90), angles)]))


def brake_valve(
    cab: Interior, mount: Mount, radius: float, shows: str, body: Finish, metal: Finish, grip: Finish
) -> None:
    """Its handle points at the driver, and swings from left to right to apply the brake."""
    casting = [(1.08, 0), (1.08, 0.1), (1.0, 0.16), (0.9, 0.18), (0.88, 0.42), (0.8, 0.5), (0, 0.5)]
    ring = [(0.86, 0.44), (0.92, 0.47), (0.92, 0.55), (0.87, 0.6), (0.66, 0.6), (0.62, 0.5)]
    for profile, finish in ((casting, body), (ring, metal)):
        cab.add(turned(mount, [(out * radius, height * radius) for out, height in profile], finish))
    cab.add(
        *(nut(mount.at(x, y, radius * 0.14), radius * 0.1, 6, STEEL) for x, y in clockwise(range(30, 360, 60), radius))
    )
    hub = mount.at(height=radius * 0.5)
    reach, rise, thick = radius * 1.15, radius * 0.3, 4 + radius * 0.11
    held = [
        (thick * 0.6, 0),
        (thick * 0.8, 4),
        (thick, radius * 0.8),
        (thick, radius),
        (thick * 0.6, radius * 1.15),
        (0, radius * 1.2),
    ]
    handle: list[Surface] = [
        puck(hub, radius * 0.42, rise * 1.4, radius * 0.12, metal),
        nut(hub.at(height=rise * 1.4), radius * 0.19, radius * 0.13, ALLOY),
        block(hub.at(0, radius * 0.72, radius * 0.1), (thick * 1.1, radius * 0.36, rise * 0.7), 2, metal),
        pipe(hub, [(0, 0, rise), (0, reach * 0.6, rise), (0, reach + 2, rise * 1.3)], thick * 0.62, metal),
        turned(hub.at(0, reach, rise * 1.3).leant(86), held, grip),
    ]
    control = lever_control(shows, 12, vertical=False)
    cab.instruments.append(Instrument(control, [turning(handle, hub, np.linspace(228, 132, control.grid[0]))]))


def brake_legend(desk: Plate, x: float, y: float, radius: float, name: str, last: str) -> None:
    """Paints what goes round a brake valve of this radius."""
    desk.wear(x, y - radius, (radius * 4, radius * 3), (170, 170, 164), 0.4, 0.5)
    desk.shadow(x, y, (radius * 2.25, radius * 2.25), radius * 1.12, 7)
    for start, end, colour in ((228, 214, (70, 190, 110)), (212, 146, WHITE), (144, 132, RED)):
        desk.lines([clockwise(np.linspace(start, end, 12), radius * 1.4) + np.array([x, y])], 3, colour, 0.85)
    below = y - radius * 1.4 - 6
    desk.text(x - radius * 1.15, below + 6, "OFF", 9, IVORY)
    desk.text(x + radius * 1.15, below + 6, last, 9, IVORY)
    desk.label(x, below - 12, name, 6.3 * len(name) + 8)
