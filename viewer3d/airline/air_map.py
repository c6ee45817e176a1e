"""The airlines' layers for a map: air routes, airports, towns and rated sites. The menu and the game both draw them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from common.careers import LIVERIES, AirRoute, Outlook, Rating, Spot
from viewer3d.ui import theme
from viewer3d.ui.map import MOST_MARKS, Lines, Marks, Picked, Stroke
from viewer3d.ui.theme import Colour, icons

_FIT = "fit for an airport"
_REJECTED: tuple[Colour, ...] = (
    theme.DANGER,
    theme.CAUTION,
    (0.45, 0.62, 0.95, 1.0),
    (0.8, 0.55, 0.95, 1.0),
    (0.95, 0.6, 0.3, 1.0),
    theme.DIM,
    (0.3, 0.85, 0.9, 1.0),
    (0.6, 0.42, 0.3, 1.0),
    (1.0, 0.75, 0.85, 1.0),
)
_ARC = np.linspace(0, 1, 129)
_ROUND_M = 6500.0


class Verdict(NamedTuple):
    """The sites of which one thing is said."""

    words: str
    colour: Colour
    sites: int
    layers: list[Marks]


def colour_of(owner: int) -> Colour:
    """Its livery, lightened to be read on a dark page."""
    red, green, blue = (0.25 + 0.75 * each / 255 for each in LIVERIES[owner])
    return red, green, blue, 1.0


def points_of(things: Sequence[Spot | Rating]) -> F64:
    return np.array([each.position_m for each in things], np.float64).reshape(-1, 2)


class AirMap:
    def __init__(self, outlook: Outlook) -> None:
        self._meanings: dict[int, Sequence[Spot | Rating | AirRoute]] = {}
        self.region_m = points_of([*outlook.towns, *outlook.ratings])
        self.whole_m = points_of([*outlook.towns, *outlook.cities])
        self.largest_m = (points_of(outlook.towns[:1])[:, None] + [[-_ROUND_M], [_ROUND_M]]).reshape(-1, 2)
        """Two corners of the country round the largest town."""
        self.routes, self.airports = list[Stroke](), list[Marks]()
        for owner, airline in enumerate(outlook.airlines):
            airports = [each for each in outlook.airports if each.owner == owner]
            self.routes.append(self._stroke([each for each in outlook.routes if each.owner == owner], owner))
            label = f"{icons.ICON_FA_PLANE} {airline.name}"
            self.airports.append(self._marks(airports, colour_of(owner), 6, [label] * len(airports)))
        self.places = [
            self._marks(spots, theme.TEXT, radius_pt, [each.name for each in spots])
            for spots, radius_pt in ((outlook.cities, 8), (outlook.towns, 3.5))
        ]
        counts = Counter(each.reason for each in outlook.ratings)
        rejections = [reason for reason, _ in counts.most_common() if reason]
        colours = {"": theme.GOOD} | {each: _REJECTED[n % len(_REJECTED)] for n, each in enumerate(rejections)}
        self.verdicts = [self._verdict(outlook, reason, colour) for reason, colour in colours.items() if counts[reason]]

    @property
    def dots(self) -> list[Marks]:
        """The airports without their labels, and the places."""
        return [*(each._replace(labels=()) for each in self.airports), *self.places]

    def told(self, picked: Picked | None) -> str:
        drawn = picked and (picked.layer.points_m if isinstance(picked.layer, Marks) else picked.layer.lines)
        meant = self._meanings[id(drawn)][picked.item] if picked and id(drawn) in self._meanings else None
        if isinstance(meant, Rating):
            return f"Rated {meant.weighting:,.0f}: {meant.reason or _FIT}"
        return "" if not meant else meant.remark if isinstance(meant, AirRoute) else f"{meant.name}: {meant.remark}"

    def _verdict(self, outlook: Outlook, reason: str, colour: Colour) -> Verdict:
        sites = [each for each in outlook.ratings if each.reason == reason]
        layers = [self._marks(sites[n : n + MOST_MARKS], colour, 3) for n in range(0, len(sites), MOST_MARKS)]
        return Verdict((reason or _FIT).capitalize(), colour, len(sites), layers)

    def _marks(
        self, things: Sequence[Spot | Rating], colour: Colour, radius_pt: float, labels: Sequence[str] = ()
    ) -> Marks:
        marks = Marks(points_of(things), labels, colour, radius_pt, colour)
        self._meanings[id(marks.points_m)] = things
        return marks

    def _stroke(self, routes: Sequence[AirRoute], owner: int) -> Stroke:
        """Each airline's are bowed differently, so that rivals on one route do not hide each other."""
        bow = _ARC + 0.03j * (owner // 2 + 1) * (-1) ** owner * np.sin(np.pi * _ARC)
        ends = (sorted((each.start_m, each.end_m)) for each in routes)
        arcs = (complex(*start) + (complex(*end) - complex(*start)) * bow for start, end in ends)
        stroke = Stroke(Lines([np.column_stack([arc.real, arc.imag]) for arc in arcs]), colour_of(owner), 2.0)
        self._meanings[id(stroke.lines)] = routes
        return stroke
