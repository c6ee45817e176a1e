"""Who the figures are, and the writing of their shapes into `GLOBAL`."""

from pathlib import Path

from demo.folder import save_model
from demo.people.figure import Cut, Head, Luggage, Outfit, figure
from demo.standins import PEOPLE

_FAIR, _WARM, _OLIVE, _BROWN, _DARK = (236, 196, 170), (222, 172, 138), (196, 150, 112), (150, 104, 72), (104, 70, 50)
_BLACK, _CHESTNUT, _BLOND, _GINGER, _GREY = (32, 28, 28), (88, 58, 38), (206, 170, 104), (168, 86, 42), (186, 184, 180)
_NAVY, _CHARCOAL, _DENIM, _KHAKI, _TAN = (44, 58, 98), (62, 64, 70), (70, 98, 142), (168, 150, 112), (150, 100, 58)
_RED, _MUSTARD, _TEAL, _MOSS, _PLUM = (186, 48, 46), (218, 168, 52), (40, 128, 136), (84, 108, 66), (118, 60, 104)
_CREAM, _SKY, _CAMEL, _ROSE = (228, 218, 196), (132, 170, 210), (190, 152, 104), (212, 128, 136)

_OUTFITS = (
    Outfit(Cut.JACKET, _NAVY, _NAVY, _FAIR, Head.SHORT, _CHESTNUT, Luggage.BRIEFCASE, _TAN),
    Outfit(Cut.COAT, _RED, _CHARCOAL, _WARM, Head.LONG, _BLACK, Luggage.NONE, _CREAM),
    Outfit(Cut.JUMPER, _MUSTARD, _DENIM, _BROWN, Head.SHORT, _BLACK, Luggage.RUCKSACK, _TEAL),
    Outfit(Cut.SKIRT, _CREAM, _NAVY, _FAIR, Head.BUN, _BLOND, Luggage.SHOULDER_BAG, _TAN),
    Outfit(Cut.COAT, _CAMEL, _CHARCOAL, _FAIR, Head.HAT, _GREY, Luggage.NONE, _CHESTNUT),
    Outfit(Cut.JACKET, _MOSS, _KHAKI, _WARM, Head.CAP, _GREY, Luggage.SUITCASE, _TAN),
    Outfit(Cut.JUMPER, _TEAL, _CHARCOAL, _OLIVE, Head.LONG, _CHESTNUT, Luggage.SHOULDER_BAG, _BLACK),
    Outfit(Cut.JACKET, _CHARCOAL, _CHARCOAL, _DARK, Head.SHORT, _BLACK, Luggage.BRIEFCASE, _BLACK, _SKY),
    Outfit(Cut.SKIRT, _ROSE, _CHARCOAL, _BROWN, Head.BUN, _BLACK, Luggage.NONE, _PLUM),
    Outfit(Cut.JUMPER, _SKY, _KHAKI, _FAIR, Head.SHORT, _GINGER, Luggage.NONE, _NAVY),
    Outfit(Cut.COAT, _NAVY, _DENIM, _FAIR, Head.LONG, _BLOND, Luggage.SUITCASE, _RED),
    Outfit(Cut.JACKET, _TAN, _DENIM, _OLIVE, Head.SHORT, _BLACK, Luggage.NONE, _BLACK),
    Outfit(Cut.JUMPER, _RED, _DENIM, _WARM, Head.CAP, _CHESTNUT, Luggage.RUCKSACK, _NAVY),
    Outfit(Cut.SKIRT, _PLUM, _MOSS, _FAIR, Head.HAT, _GREY, Luggage.SHOULDER_BAG, _CAMEL),
    Outfit(Cut.COAT, _CHARCOAL, _NAVY, _WARM, Head.SHORT, _CHESTNUT, Luggage.BRIEFCASE, _MUSTARD),
    Outfit(Cut.JUMPER, _CREAM, _DENIM, _FAIR, Head.LONG, _GINGER, Luggage.RUCKSACK, _MOSS),
)


def write_people(root: Path) -> None:
    for name, outfit in zip(PEOPLE, _OUTFITS, strict=True):
        save_model(root / name, root / "GLOBAL" / "TEXTURES", figure(outfit))
