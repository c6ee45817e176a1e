"""How trains are drawn: cars to scale where they would be long enough to see, and an arrowhead and a name on each."""

import math

import numpy as np

from simulator.tower.views import TrainState
from viewer3d.maps import colours
from viewer3d.maps.rails import columns, ends, signs
from viewer3d.maps.traffic import Traffic
from viewer3d.ui import theme
from viewer3d.ui.map import MapView, Marks
from viewer3d.ui.map_lines import Dashes
from viewer3d.ui.theme import Colour, packed

_CARS_FROM_PT, _GAPS_FROM_PT = 9.0, 7.0
"""The lengths at which a train is drawn to scale, and at which its cars are parted."""
_DOT_PT, _DOTS_BELOW = 5.0, 0.2
"""At fewer points to the metre than this, a dot marks the front."""
_PLATE: Colour = (0.09, 0.22, 0.35, 0.94)
_DRIVEN, _COMPUTER, _LOOSE, _DARK = map(packed, (colours.DRIVEN, colours.COMPUTER, colours.LOOSE, theme.BACKGROUND))
_BARBS = np.array([[1.1 + 0.9j], [1.1 - 0.9j]])


def name_of(train: TrainState) -> str:
    return train.name or ("Your train" if train.is_driven else "Loose wagons")


def width_pt(pt_per_m: float) -> float:
    return min(max(3.1 * pt_per_m, 5.0), 60.0)


class TrainLooks:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic, trains = traffic, traffic.trains
        paints = [_DRIVEN if each.is_driven else _LOOSE if each.train < 0 else _COMPUTER for each in trains]
        self._paints, self._driven = np.array(paints, np.uint32), paints.count(_DRIVEN)
        self._names = [name_of(train) * (paint != _LOOSE) for train, paint in zip(trains, paints, strict=True)]

    def marks(self, pt_per_m: float) -> tuple[Marks, Marks]:
        """Of those with a driver, and of the others."""
        fronts, names, split = columns(self._traffic.fronts), self._names, self._driven
        radius_pt, gap_pt = (_DOT_PT, 7.0) if pt_per_m < _DOTS_BELOW else (0.0, width_pt(pt_per_m) / 2 + 12)
        others = Marks(
            fronts[split:], names[split:], self._paints[split:], radius_pt, theme.TEXT, False, 13, _PLATE, gap_pt
        )
        driven = Marks(
            fronts[:split], names[:split], colours.DRIVEN, radius_pt, theme.BACKGROUND, True, 14, colours.DRIVEN, gap_pt
        )
        return driven, others

    def dashes(self, view: MapView) -> list[Dashes]:
        """Each on a dark casing."""
        traffic, scale, wide_pt, parts = self._traffic, view.pt_per_m, width_pt(view.pt_per_m), []
        reach_m = traffic.length_m + math.hypot(*view.box[2:]) / 2 / scale
        is_near = np.abs(traffic.fronts - complex(*view.centre_m)) < reach_m
        is_long = traffic.length_m * scale >= _CARS_FROM_PT
        if (is_near & is_long).any():
            fronts, rears, owners = traffic.cars(is_near & is_long)
            length_pt = np.abs(rears - fronts) * scale
            gap = (rears - fronts) * ((length_pt > _GAPS_FROM_PT) * 1.2 / np.maximum(length_pt, 1))
            parts.append(Dashes.of(ends(fronts, rears), _DARK, wide_pt + 2))
            parts.append(Dashes.of(ends(fronts + gap, rears - gap), self._paints[owners], wide_pt))
        if len(headed := np.flatnonzero(is_near & (self._paints != _LOOSE))[::-1]):
            ahead, both = traffic.facing[headed] * min(wide_pt / 2 + 3, 9), headed.repeat(2)
            tips = ahead * (2.2 if scale < _DOTS_BELOW else 1.5)
            arrows = signs(
                traffic.fronts[both], (tips - ahead * _BARBS).T.ravel(), tips.repeat(2), self._paints[both], 3
            )
            parts += [Dashes.of(arrows.ends_m, _DARK, 6.0, arrows.nudge_pt), arrows]
        return parts
