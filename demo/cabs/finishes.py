"""What the things in a cab are made of."""

from typing import NamedTuple

from demo.art.noise import Colour


class Finish(NamedTuple):
    colour: Colour
    """In full light."""
    gloss: float = 0.3
    """How strongly and sharply it mirrors the windows and lamps, from 0 to 1."""
    metal: float = 0.0
    """Bare metal is 1: what it mirrors takes its colour."""
    grime: float = 0.1
    glow: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The least share of its red, green and blue that shows, however dark the cab is."""
    chipped: float = 0.0
    """How much of a solid's paint has been knocked off its upper edges, from 0 to 1."""
    outside: bool = False
    """It is in the open air, where the cab's lamps do not reach."""


CHROME = Finish((226, 230, 236), 0.95, 1.0, 0.04)
STEEL = Finish((186, 188, 192), 0.65, 0.85, 0.16)
ALLOY = Finish((178, 180, 180), 0.55, 0.7, 0.18)
BRASS = Finish((226, 182, 98), 0.8, 1.0, 0.26)
COPPER = Finish((214, 128, 88), 0.75, 1.0, 0.3)
IRON = Finish((58, 57, 58), 0.42, 0.0, 0.3)
BAKELITE = Finish((26, 24, 25), 0.9, 0.0, 0.04)
SATIN_BLACK = Finish((42, 43, 46), 0.4, 0.0, 0.12)
RUBBER = Finish((34, 34, 36), 0.22, 0.0, 0.14)
WOOD = Finish((142, 88, 46), 0.5, 0.0, 0.3)
RED_ENAMEL = Finish((186, 32, 26), 0.8, 0.0, 0.2)
WHITE_ENAMEL = Finish((238, 234, 222), 0.8, 0.0, 0.06)

SHINING = (1.0, 1.0, 1.0)
BACKLIT = (0.98, 0.86, 0.62)

IVORY: Colour = (238, 234, 220)
INK: Colour = (20, 20, 22)
RED: Colour = (236, 52, 38)
AMBER: Colour = (255, 176, 36)
YELLOW: Colour = (250, 214, 40)
GREEN: Colour = (52, 214, 104)
BLUE: Colour = (70, 150, 255)
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
