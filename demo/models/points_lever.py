"""The lever that stands beside points that have no blades of their own to show how they lie."""

import numpy as np

from demo.models.mesh import bar, box, joined, lathe
from demo.models.model import Model, Part, turn_keys
from demo.models.sheet import Sheet

_ASIDE_M, _ALONG_M, _PIVOT_M, _ARM_M = 2.3, 2.5, 0.4, 0.62
_LEAN_R = 0.8
_TIMBER, _IRON, _WHITE, _YELLOW = (74, 62, 52), (44, 44, 48), (232, 232, 224), (244, 196, 40)


def points_lever() -> Model:
    bearers = box((1.2, _ASIDE_M + 0.35), (-0.5, 0.2), (-0.11, 0.11), _TIMBER).along((-0.3, 0.3))
    stand = box((_ASIDE_M - 0.13, _ASIDE_M + 0.13), (0.2, _PIVOT_M + 0.06), (-0.36, 0.36), _IRON)
    rod = bar((0.8, 0.23, 0), (_ASIDE_M, 0.23, 0), 0.025, _IRON)
    weight = lathe([(-0.05, 0.16), (0.05, 0.16)], _YELLOW).moved(y=_ARM_M - 0.14)
    arm = joined([bar((0, 0, 0), (0, _ARM_M + 0.16, 0), 0.035, _WHITE), weight])
    lean = turn_keys((0, 1), np.array([_LEAN_R, -_LEAN_R]), (0, 0, 1))
    parts = [
        Part("MAIN", [joined([bearers, stand, rod]).moved(z=_ALONG_M)]),
        Part("LEVER", [arm], (_ASIDE_M, _PIVOT_M, _ALONG_M), rotation=lean),
    ]
    return Model(Sheet(64, (-1, 1), (-0.5, 1.5), (-1, 1), _IRON), parts, [250])
