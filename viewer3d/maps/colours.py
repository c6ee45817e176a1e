"""The map's colours, and what each means in the legend."""

from msts.signal_config import Aspect
from viewer3d.ui import theme
from viewer3d.ui.theme import Colour

GRID: Colour = (0.094, 0.12, 0.15, 1.0)
ROAD: Colour = (0.17, 0.175, 0.18, 1.0)
TRACK: Colour = (0.48, 0.56, 0.65, 1.0)
TUNNEL: Colour = (0.22, 0.26, 0.31, 1.0)
SET: Colour = (0.80, 0.85, 0.91, 1.0)
NOT_SET: Colour = (0.25, 0.30, 0.35, 1.0)
BALLAST: Colour = (0.155, 0.18, 0.21, 1.0)
PLATFORM: Colour = (0.42, 0.35, 0.27, 1.0)
SIDING_NAME: Colour = (0.68, 0.74, 0.81, 1.0)
RESERVED: Colour = (0.25, 0.78, 0.52, 1.0)
CHOSEN_TRACK: Colour = (0.20, 0.33, 0.47, 1.0)
DRIVEN = theme.ACCENT
COMPUTER: Colour = (0.36, 0.70, 1.0, 1.0)
LOOSE: Colour = (0.72, 0.62, 0.80, 1.0)

TRAINS = {"Train with a driver": DRIVEN, "The computer's train": COMPUTER, "Loose wagons": LOOSE}
LINES = {
    "Reserved for a train": RESERVED,
    "Points, as they lie": SET,
    "Platform": PLATFORM,
    "Tunnel": TUNNEL,
    "Road": ROAD,
}
LAMPS = {"Stop": (0.98, 0.30, 0.28, 1.0), "Caution": (1.0, 0.84, 0.25, 1.0), "Clear": (0.30, 0.92, 0.48, 1.0)}


def aspect_name(aspect: int) -> str:
    """A key of `LAMPS`."""
    return "Stop" if aspect <= Aspect.STOP else "Clear" if aspect >= Aspect.CLEAR_1 else "Caution"
