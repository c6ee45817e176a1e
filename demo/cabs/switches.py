"""The small things on a panel: buttons, switches, warning lamps, the signal repeater and lit figures."""

from collections.abc import Sequence

import numpy as np

from demo.art.noise import Colour, toned
from demo.cabs.finishes import (
    BAKELITE,
    BLACK,
    CHROME,
    GREEN,
    INK,
    IVORY,
    RED,
    SATIN_BLACK,
    SHINING,
    WHITE,
    WHITE_ENAMEL,
    YELLOW,
    Finish,
)
from demo.cabs.interior import UNPLACED, Instrument, Interior, Mover, Readout, sliding, turning
from demo.cabs.plates import Plate, Size, rectangle
from demo.cabs.solids import ball, block, moulding, nut, puck, turned
from demo.cabs.space import Mount, clockwise, rounded
from msts.cab import Action, Colours, Digital, Frames

_LENS_MM = (52.0, 26.0)
_PX_PER_MM = 1.6
_LAMP_TRAVEL_MM = 3.0
"""A lit lens waits behind the dark one, and comes forward this far to be seen."""
_ASPECTS = ((YELLOW, (4, 5)), (GREEN, (6, 7)), (YELLOW, (2, 3, 4, 5)), (RED, (0, 1)))
"""The lamps of a four-aspect signal from the top, and the frames of a signal display in which each is lit."""


def switch_control(shows: str, states: int = 2, style: str = "ONOFF") -> Frames:
    action = Action.TWO_STATE if states == 2 else Action.TRI_STATE
    return Frames(
        shows=shows, box=UNPLACED, action=action, grid=(states, 0, 0), scale=(0, states - 1), style=style, mouse=True
    )


def button(
    cab: Interior, panel: Plate, x: float, y: float, shows: str, name: str, colour: Colour, *, latches: bool = False
) -> None:
    mount = _seat(panel, x, y, name)
    cab.add(turned(mount, [(15.5, 0), (15.5, 3), (14, 6), (12, 6), (11.5, 1)], CHROME))
    cap = turned(mount, [(11, 0), (11, 11), (10, 13), (7, 14.2), (0, 14.8)], Finish(colour, 0.75))
    control = switch_control(shows, style="ONOFF" if latches else "WHILE_PRESSED")
    cab.instruments.append(Instrument(control, [sliding([cap], mount, (0, 0, -1), (0, 7))]))


def toggle(cab: Interior, panel: Plate, x: float, y: float, shows: str, name: str) -> None:
    mount = _seat(panel, x, y, name)
    cab.add(puck(mount, 14, 1.5, 1, SATIN_BLACK), nut(mount, 9.5, 5, CHROME))
    dolly = [turned(mount, [(3.4, 0), (2.8, 8), (4.6, 22)], CHROME), ball(mount.at(height=23), 5.6, WHITE_ENAMEL)]
    cab.instruments.append(Instrument(switch_control(shows), [turning(dolly, mount.swung(90), (-38, 24))]))


def selector(cab: Interior, panel: Plate, x: float, y: float, shows: str, name: str, marks: str = "01") -> None:
    """A pointed knob, with a place for each of the marks."""
    mount, angles = _seat(panel, x, y, name), np.linspace(-50, 50, len(marks))
    for mark, (across, up) in zip(marks, clockwise(angles, 21), strict=True):
        panel.text(x + across, y + up, mark, 8, IVORY)
    knob = [
        puck(mount, 13.5, 6, 2.5, BAKELITE),
        block(mount, (9, 30, 16), 3, BAKELITE),
        block(mount.at(0, 7, 15), (2.6, 13, 1.4), 0.5, WHITE_ENAMEL),
    ]
    control = switch_control(shows, len(marks), "ONOFF" if len(marks) == 2 else "NONE")
    cab.instruments.append(Instrument(control, [turning(knob, mount, angles)]))


def lamp(
    cab: Interior, panel: Plate, x: float, y: float, shows: str, legend: str, colour: Colour, *, flashes: bool = False
) -> None:
    """An oblong lens, with a line of its legend for each word."""
    mount = panel.mount.at(x, y)
    panel.shadow(x, y, (_LENS_MM[0] + 5, _LENS_MM[1] + 5), 3, 3)
    cab.add(moulding(mount, _LENS_MM, 2, [(2.8, 0), (2.8, 3), (1.6, 4.5), (0, 4), (-0.6, 1)], SATIN_BLACK))
    outline, words = rounded(*_LENS_MM, 1), legend.split()
    dark = cab.plate(mount.at(height=1.5), outline, Finish(toned(colour, 0.24), glow=(0.6, 0.6, 0.6)), _PX_PER_MM)
    dark.patch(-6, 8, (40, 8), WHITE, 4, 5, 0.12)
    lit = Plate(mount, outline, Finish(colour, grime=0, glow=SHINING), _PX_PER_MM)
    lit.patch(0, 0, (34, 12), WHITE, 6, 9, 0.6)
    for lens, ink in ((dark, toned(colour, 0.72)), (lit, toned(colour, 0.12))):
        for line, word in enumerate(words):
            lens.text(0, 5 * (len(words) - 1) - 10 * line, word, 9.5, ink, _LENS_MM[0] - 5)
    control = Frames(
        shows=shows, box=UNPLACED, action=Action.DISPLAY, grid=(2, 0, 0), values=(0, 1), flashing=(1,) * flashes
    )
    cab.instruments.append(Instrument(control, [_lighting_up(lit, (0, 1))]))


def repeater(cab: Interior, mount: Mount) -> None:
    """Shows the next signal's aspect."""
    cab.add(block(mount, (46, 138, 8), 4, SATIN_BLACK, 22))
    movers = []
    for place, (colour, frames) in enumerate(_ASPECTS):
        seat, outline = mount.at(0, 46.5 - 31 * place, 8), clockwise(np.arange(0, 360, 30), 13)
        cab.add(turned(seat, [(14.5, 0), (14.5, 4), (13, 5.5), (11.8, 4), (11.5, 1)], CHROME))
        dark = cab.plate(seat.at(height=1.5), outline, Finish(toned(colour, 0.26)), _PX_PER_MM)
        dark.spot(-3.5, 4, 2.5, WHITE, 2.5, 0.5)
        lit = Plate(seat, outline, Finish(colour, grime=0, glow=SHINING), _PX_PER_MM)
        lit.spot(0, 0, 4.5, WHITE, 6, 0.85)
        movers.append(_lighting_up(lit, [frame in frames for frame in range(8)]))
    control = Frames(shows="ASPECT_DISPLAY", box=UNPLACED, action=Action.SIGNAL, grid=(8, 0, 0), scale=(0, 7))
    cab.instruments.append(Instrument(control, movers))


def screen(cab: Interior, panel: Plate, x: float, y: float, size: Size) -> Plate:
    """A dark display in a frame, to carry `figures`."""
    mount = panel.mount.at(x, y)
    panel.shadow(x, y, (size[0] + 12, size[1] + 12), 6)
    cab.add(moulding(mount, size, 3, [(6, 0), (6, 4), (4.5, 6), (1, 6), (-0.5, 1)], SATIN_BLACK))
    outline = rectangle((-size[0] / 2, size[0] / 2), (-size[1] / 2, size[1] / 2))
    glass = cab.plate(mount.at(height=1.5), outline, Finish((10, 20, 28), grime=0, glow=SHINING), _PX_PER_MM)
    glass.patch(-size[0] * 0.2, size[1] * 0.3, (size[0] * 0.9, size[1] * 0.6), (120, 170, 210), 8, size[1] * 0.3, 0.13)
    glass.patch(0, size[1] / 2, (size[0], 5), BLACK, 0, 3, 0.7)
    return glass


def figures(cab: Interior, mount: Mount, size: Size, shows: str, units: str, colour: Colour) -> None:
    style = "24HOUR" if shows == "CLOCK" else ""
    control = Digital(
        shows=shows, box=UNPLACED, scale=(0, 0), units=units, style=style, justification=1, positive=Colours(colour)
    )
    cab.readouts.append(Readout(control, mount, size))


def _seat(panel: Plate, x: float, y: float, name: str) -> Mount:
    panel.wear(x, y, (58, 52), (150, 150, 146), 0.25, 0.4)
    panel.shadow(x, y, (29, 29), 14, 4)
    panel.label(x, y - 26, name, 53, INK)
    return panel.mount.at(x, y)


def _lighting_up(lens: Plate, lit_in_frame: Sequence[int]) -> Mover:
    return sliding([lens], lens.mount, (0, 0, _LAMP_TRAVEL_MM), lit_in_frame)
