"""Shadow cascades hold still, and cover what is in view."""

import numpy as np
from pytest import approx

from tests.viewer3d.studio import EYE
from viewer3d.cascades import SIDE, Cascades
from viewer3d.view import View

RADII_M = (20.0, 70.0, 260.0, 1100.0)
SUN = (0.48, 0.6, -0.64)


def texel_of(cascade, place_m, eye):
    return (cascade.rows(eye) @ [*(place_m - eye), 1])[:2] * SIDE / 2


def test_a_place_keeps_its_spot_within_a_texel_while_the_eye_moves_and_turns_and_the_sun_creeps():
    cascades, texels = Cascades(RADII_M), []
    for frame in range(40):
        view = View(EYE + frame * np.array([0.13, 0.01, 0.21]), 0.05 * frame, 0.0)
        cascades.move(view, (SUN[0] + 1e-6 * frame, *SUN[1:]), indoors=False)
        texels.append([texel_of(each, EYE, view.eye) for each in cascades.placed])
    moved = np.array(texels) - texels[0]
    assert np.abs(moved).max() > 100
    assert moved == approx(np.rint(moved), abs=0.1)


def test_the_widest_is_drawn_one_frame_in_four_but_at_once_after_a_jump():
    cascades, view = Cascades(RADII_M), View(EYE, 0.0, 0.0)
    drawn = [[each is not None for each in cascades.move(view, SUN, indoors=False)] for _ in range(13)]
    assert all(drawn[0])
    assert np.sum(drawn[1:], axis=0).tolist() == [12, 12, 12, 3]
    assert all(cascades.move(view._replace(eye=EYE + 5000), SUN, indoors=False))


def test_indoors_the_finest_goes_with_the_cab():
    cascades, spots = Cascades(RADII_M), []
    for eye in (EYE, EYE + 0.377):
        cascades.move(View(eye, 0.0, 0.0), SUN, indoors=True)
        spots.append(texel_of(cascades.placed[0], eye + 0.5, eye))
    assert spots[0] == approx(spots[1], abs=1e-3)
