"""A single-arm pantograph, and the gear on the roof round it. It can reach above any wire, and stops where that is."""

import numpy as np

from demo.models.forms import pipe
from demo.models.mesh import Mesh, bar, box, crosswise, joined, lathe, upright
from demo.models.model import Part, pitch_keys
from demo.models.view import around
from demo.stock.fittings import FRAME, RED, STEEL

_FOOT_M, _ARM_M = 4.04, 1.5
_ANGLES_R = np.radians([0.5, 18, 36, 54])
_PORCELAIN, _COPPER = (122, 66, 44), (150, 96, 62)


def roof_gear(z: float) -> Mesh:
    sheds = [(3.76 + 0.03 * step, 0.085 - 0.04 * (step % 2)) for step in range(8)]
    insulator = upright(sheds, _PORCELAIN, 8)
    pieces = [
        insulator.moved(x=0.4).both_sides().along((-0.15, 0.85)),
        box((0.36, 0.44), (3.97, 4.02), (-0.25, 0.95), FRAME).both_sides(),
        box((-0.44, 0.44), (3.97, 4.01), around(0, 0.08), FRAME).along((0, 0.85)),
        lathe([(0.15, 0.06), (0.7, 0.06)], STEEL, 8).moved(0.22, 4.05),
        insulator.moved(y=0.03).along((1.9, 2.7)),
        pipe([(0.4, 4.0, 0.9), (0.1, 4.03, 1.4), (0, 4.02, 1.9), (0, 4.02, 2.7), (0, 3.8, 3.0)], 0.016, _COPPER),
    ]
    return joined(pieces).moved(z=z)


def pantograph(z: float) -> list[Part]:
    """Folded at frame 0."""
    lower = lathe([(0, 0.055), (_ARM_M, 0.04)], RED, 8) + crosswise([(-0.36, 0.045), (0.36, 0.045)], RED, 8)
    lower += bar((0.1, -0.04, 0.25), (0.06, -0.07, _ARM_M + 0.08), 0.014, STEEL)
    upper = bar((0.04, 0, 0), (0.28, 0, -_ARM_M), 0.022, RED).both_sides() + crosswise(
        [(-0.1, 0.055), (0.1, 0.055)], FRAME, 8
    )
    upper += bar((-0.16, 0, -0.75), (0.28, 0, -_ARM_M), 0.008, STEEL).both_sides()
    bow = pipe([(0, 0.08, 0.14), (0.5, 0.08, 0.14), (0.68, 0.03, 0.08), (0.85, -0.14, 0)], 0.022, STEEL).both_ends()
    head = (
        bow + box((0.26, 0.3), (0, 0.07), (-0.15, 0.15), FRAME) + box((0, 0.3), around(0, 0.03), around(0, 0.03), FRAME)
    ).both_sides()
    frames = np.arange(len(_ANGLES_R))
    return [
        Part("PANTOGRAPHBOTTOM1", [lower] * 2, (0, _FOOT_M, z), rotation=pitch_keys(frames, -_ANGLES_R)),
        Part("PANTOGRAPHMIDDLE1", [upper] * 2, (0, 0, _ARM_M), "PANTOGRAPHBOTTOM1", pitch_keys(frames, 2 * _ANGLES_R)),
        Part("PANTOGRAPHTOP1", [head] * 2, (0, 0, -_ARM_M), "PANTOGRAPHMIDDLE1", pitch_keys(frames, -_ANGLES_R)),
    ]
