"""How the eye takes to going under the ground."""

import math

import numpy as np
from pytest import approx

from viewer3d.scene import Scene
from viewer3d.scenery.ground import Ground
from viewer3d.tunnels import Tunnels
from viewer3d.view import View

HILL_TO_THE_NORTH = Scene(grounds={(0, 0): Ground((0, 0), np.float32(30 * (np.indices((257, 257))[0] < 128)))})


def cover(tunnels, north_m, real_s=0.0, heading_r=0.0):
    return tunnels.cover(HILL_TO_THE_NORTH, View(np.array([0.0, 2.0, north_m]), heading_r, 0.0), real_s)[:2]


def test_a_tunnel_is_in_sight_from_its_approach_and_not_with_ones_back_to_it():
    assert cover(Tunnels(), -100) == (0, 1)
    assert cover(Tunnels(), -100, heading_r=math.pi) == (0, 0)


def test_the_dark_falls_within_a_second_of_the_portal_but_at_once_on_a_start_inside():
    tunnels = Tunnels()
    cover(tunnels, -10)
    assert [cover(tunnels, 50, 0.35)[0] for _ in range(3)] == approx([0.5, 1, 1])
    assert cover(Tunnels(), 50) == (1, 1)
