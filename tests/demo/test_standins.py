"""The stand-ins keep the promises that the viewer relies on."""

import numpy as np
import pytest
from pytest import approx

from demo import standins
from msts.shape import read_shape
from msts.texture import read_texture
from msts.track_profile import read_track_profile

TILING = (standins.GROUND_TEXTURE, *standins.FIELD_TEXTURES, standins.DETAIL_TEXTURE, standins.WATER_TEXTURE)


def pixels(demo_content, name):
    return read_texture(demo_content / name).rgba().astype(float)


@pytest.mark.parametrize("name", [*TILING, standins.ROAD_TEXTURE, standins.PLAIN_TEXTURE])
def test_a_texture_tiles_without_a_seam(demo_content, name):
    image = pixels(demo_content, name)
    for rows in (image, image.swapaxes(0, 1)):
        assert np.abs(rows[0] - rows[-1]).mean() < 1.5 * np.abs(rows[0] - rows[1]).mean()


def test_any_field_may_lie_beside_the_grass(demo_content):
    grass = pixels(demo_content, standins.GROUND_TEXTURE)
    for name in standins.FIELD_TEXTURES:
        field = pixels(demo_content, name)
        assert np.abs(field - grass)[0].mean() < 1 < np.abs(field - grass)[128].mean()


def test_the_detail_texture_is_neutral(demo_content):
    assert pixels(demo_content, standins.DETAIL_TEXTURE).mean(axis=(0, 1)) == approx((128, 128, 128, 255), abs=0.5)


@pytest.mark.parametrize("name", standins.TREE_TEXTURES)
def test_a_tree_is_rooted_and_cut_out_with_green_under_the_clear_parts(demo_content, name):
    image = pixels(demo_content, name)
    clear = image[..., 3] == 0
    assert 0.4 < clear.mean() < 0.8
    assert not clear[-1, image.shape[1] // 2]
    assert clear[0].all() and clear[:, [0, -1]].all()
    assert image[clear][:, 1].min() > 20
    assert image[clear][:, :3].mean(axis=0) == approx(image[~clear][:, :3].mean(axis=0), abs=15)


def test_the_track_profile_is_standard_gauge_on_a_bed_that_is_seen_furthest(demo_content, log):
    profile = read_track_profile(demo_content / standins.TRACK_PROFILE)
    points = np.concatenate([line.positions for lod in profile.levels for item in lod.items for line in item.polylines])
    rail_tops_x = points[np.isclose(points[:, 1], 0.325), 0]
    assert rail_tops_x[rail_tops_x > 0].min() - rail_tops_x[rail_tops_x < 0].max() == approx(1.435)
    (bed,) = profile.levels[-1].items
    assert (profile.levels[-1].distance_m, bed.polylines[0].positions[0, 1]) == approx((2000, -0.35))
    for item in (item for level in profile.levels for item in level.items):
        assert pixels(demo_content, f"GLOBAL/TEXTURES/{item.material.texture}")[..., 3].min() == 255
    assert log.lines() == []


def test_the_buffer_stop_meets_buffers_at_the_end_of_the_track(demo_content):
    points = read_shape(demo_content / standins.BUFFER_STOP_SHAPE).lod_controls[0][0].positions
    beam = points[(np.abs(points[:, 0]) > 1) & (points[:, 1] > 1)]
    assert beam[:, 2].min() == approx(0)
    assert beam[:, 1].min() < 0.325 + 1.05 < beam[:, 1].max()


def test_every_file_that_is_named_as_a_stand_in_is_built(demo_content):
    values = [value for name, value in vars(standins).items() if name.isupper()]
    groups = [each.values() if isinstance(each, dict) else [each] if isinstance(each, str) else each for each in values]
    files = [name for group in groups for name in group if isinstance(name, str) and "/" in name]
    assert len(files) > 40
    assert [name for name in files if not (demo_content / name).is_file()] == []
