"""Glows and puffs as pixels."""

import numpy as np
import pytest

from common.errors import FatalError
from common.settings import Preset
from tests.viewer3d.studio import EYE, Studio
from viewer3d.things import SPRITE, Things

RED, WHITE, BLACK = (1, 0, 0, 1), (1, 1, 1, 1), (0, 0, 0, 1)


@pytest.fixture(scope="module")
def studio(demo_content, tmp_path_factory):
    try:
        studio = Studio(demo_content, Preset.LOW, (512, 512))
    except FatalError as error:
        pytest.skip(str(error))
    studio.clear(tmp_path_factory.mktemp("sprites"))
    studio.texture("wall.ace", [[(60, 60, 60, 255)]])
    studio.put("wall.ace", (0, 0, 900), size_m=300, lit=True)
    yield studio
    studio.screen.close()


def picture(studio, *sprites, hour=12):
    """Each sprite is how far north it is, its radius, its colour and its pattern."""
    rows = np.array([(EYE + np.array([0, 0, north_m]), *rest) for north_m, *rest in sprites], SPRITE)
    return studio.picture(hour=hour, things=Things(sprites=[rows] if sprites else []))


def test_a_tail_lamp_carries_half_a_mile_at_night_and_is_modest_by_day(studio):
    night, day = (picture(studio, (800, 0.1, RED, 0), hour=h) - picture(studio, hour=h) for h in (0, 12))
    assert night[..., 0].max() > 150
    assert 0 < (day[..., 0] > 10).sum() < (night[..., 0] > 10).sum() / 3


def test_a_wall_hides_a_lamp(studio):
    assert (picture(studio, (1000, 0.3, RED, 0), hour=0) == picture(studio, hour=0)).all()


def test_the_nearer_puff_is_drawn_over_the_further_whichever_is_given_first(studio):
    near, far = (20, 4, BLACK, 5.5), (40, 8, WHITE, 5.5)
    assert (picture(studio, near, far) == picture(studio, far, near)).all()
    assert picture(studio, near, far)[256, 256].mean() < picture(studio, far)[256, 256].mean() - 40


def test_steam_is_white_by_day_and_dim_at_night(studio):
    day, night = (picture(studio, *[(20, 4, WHITE, 5.5)] * 4, hour=hour)[256, 256] for hour in (12, 0))
    assert day.min() > 170
    assert night.mean() < day.mean() / 2
