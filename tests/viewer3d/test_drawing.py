"""From shape and texture files to pixels, through the game's own culling and renderer, with no window."""

import numpy as np
import pytest
from pytest import approx

from msts.material import Blend

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)


def is_colour(pixel, colour):
    return pixel == approx(np.array(colour[:3]), abs=8)


@pytest.mark.parametrize("name", ["quarters.ace", "quarters.dds"])
def test_a_texture_is_upright_and_not_mirrored(studio, name):
    studio.texture(name, [[RED, GREEN], [BLUE, WHITE]])
    studio.put(name, (0, 0, 2))
    picture = studio.picture()
    assert all(map(is_colour, picture[[16, 16, 48, 48], [16, 48, 16, 48]], (RED, GREEN, BLUE, WHITE)))


def test_looking_north_east_is_on_the_right_to_within_a_pixel(studio):
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (1.3, 0, 5), size_m=0.3)
    _, columns = np.nonzero(studio.picture()[..., 2] < 50)
    assert columns.mean() == approx(31.5 + 32 * (1.3 / 5) / np.tan(np.radians(27.5)), abs=1)


def test_the_back_of_a_face_is_not_drawn(studio):
    sky = studio.picture()
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (0, 0, 2), turn=np.diag([-1, 1, -1]))
    assert (studio.picture() == sky).all()


@pytest.mark.parametrize(
    ("material", "left", "right"),
    [
        ({}, RED, RED),
        ({"alpha_test": True}, BLUE, RED),
        ({"blend": Blend.ALPHA}, BLUE, (200, 0, 55)),
        ({"blend": Blend.ADD}, BLUE, (200, 0, 255)),
    ],
)
def test_alpha_is_ignored_tested_blended_or_added_as_the_material_says(studio, material, left, right):
    studio.texture("blue.ace", [[BLUE]])
    studio.texture("glass.ace", [[(255, 0, 0, 0), (255, 0, 0, 200)]])
    studio.put("glass.ace", (0, 0, 2), **material)
    studio.put("blue.ace", (0, 0, 3), size_m=3)
    picture = studio.picture()
    assert is_colour(picture[32, 16], left)
    assert is_colour(picture[32, 48], right)


def test_panes_of_glass_blend_from_back_to_front_whatever_their_order_in_the_scene(studio):
    for name, colour in (("white", WHITE), ("red", (255, 0, 0, 128)), ("green", (0, 255, 0, 128))):
        studio.texture(f"{name}.ace", [[colour]])
    studio.put("red.ace", (0, 0, 3), (0, 0, 7), blend=Blend.ALPHA)
    studio.put("green.ace", (0, 0, 5), blend=Blend.ALPHA)
    studio.put("white.ace", (0, 0, 9))
    assert is_colour(studio.picture()[32, 32], (191, 96, 32))


def test_a_thousand_copies_are_one_draw_of_those_in_view(studio):
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", *((0, 0, z) for z in (*range(10, 510), *range(-510, -10))))
    studio.picture()
    assert studio.world.scenery.opaque["instances"].tolist() == [500]
    studio.picture(heading_deg=90)
    assert len(studio.world.scenery.opaque) == 0


@pytest.mark.parametrize("content", [None, b"rubbish"])
def test_a_missing_or_broken_texture_is_plain_not_black_and_is_reported(studio, log, content):
    if content:
        (studio.folder / "wall.ace").write_bytes(content)
    studio.put("wall.ace", (0, 0, 2))
    pixel = studio.picture()[32, 32]
    assert pixel.min() > 80
    assert np.ptp(pixel) < 30
    (line,) = log.lines()
    assert "wall.ace" in line
    assert "stand-in" in line
