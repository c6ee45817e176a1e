"""Light, shadow, weather and depth, as pixels. The studio is at Odense in July, and looks north unless turned."""

import math

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.conditions import Weather
from msts.material import Lighting, Material
from msts.shape_records import Level, Primitive
from tests.viewer3d.models import SQUARE_INDICES, shape_of, square_level
from tests.viewer3d.studio import EYE, LEVEL, TILE, sheet
from viewer3d.model import Surface
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.shape_model import shape_model
from viewer3d.things import BEAM, Things

GREY, RED, YELLOW, CLEAR = (128, 128, 128, 255), (255, 0, 0, 255), (240, 200, 90, 255), (0, 0, 0, 0)
MIDNIGHT = 23.9
HEADLIGHT = Things(beams=[np.array([(EYE, (0, -0.03, 1), (1, 1, 1), 0.2, 250)], BEAM)])


@pytest.fixture
def ground(studio):
    """Grey, 2 m below the eye."""
    studio.texture("grey.ace", [[GREY]])
    studio.put("grey.ace", (0, -2, 0), turn=LEVEL, size_m=60, lit=True)
    return studio


def wall(studio, distance_m=5.0, size_m=1.0, **material):
    studio.texture("grey.ace", [[GREY]])
    studio.put("grey.ace", (0, 0, distance_m), size_m=size_m, lit=True, **material)


def bearing_and_altitude_deg(direction):
    return math.degrees(math.atan2(direction[0], direction[2])), math.degrees(math.asin(direction[1]))


def test_a_wall_is_white_lit_at_noon_golden_in_the_evening_and_dim_and_blue_at_night(studio):
    studio.texture("grey.ace", [[GREY]])
    studio.put("grey.ace", (5, 0, 0), turn=[(0, 0, 1), (0, 1, 0), (-1, 0, 0)], lit=True)  # It faces west.
    day, evening, night = (studio.picture(90, hour=hour)[32, 32] for hour in (14, 19.7, MIDNIGHT))
    assert day == approx([128] * 3, abs=20)
    assert evening[0] > 1.3 * evening[2]
    assert 15 < night[0] < night[2] < 60


def test_the_sun_and_the_moon_are_drawn_where_they_are(studio):
    for hour, body in ((9, "to_sun"), (MIDNIGHT, "to_moon")):
        studio.picture(hour=hour)
        heading_deg, pitch_deg = bearing_and_altitude_deg(getattr(studio.ambience.sky.heavens, body))
        brightness = studio.picture(heading_deg, pitch_deg, 10, hour=hour).sum(axis=2)
        assert np.argwhere(brightness > 0.85 * brightness.max()).mean(axis=0) == approx([31.5, 31.5], abs=1)


def test_stars_shine_at_night_unless_it_is_overcast(studio):
    def specks(**air):
        green = studio.picture(0, 55, hour=MIDNIGHT, **air)[..., 1]
        return (green - np.median(green) > 40).sum()

    assert specks() > 10
    assert specks(cloud=1.0) == 0


@pytest.mark.parametrize("heading_deg", [0, 120, 270])
def test_what_is_lost_in_haze_is_the_colour_of_the_sky_behind_it(studio, heading_deg):
    sky = studio.picture(heading_deg, hour=20)
    sin, cos = math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))
    far_m = studio.graphics.view_distance_m
    studio.texture("red.ace", [[RED]])
    turn = [(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)]
    studio.put_model(sheet("red.ace", Surface.TERRAIN, 400, 16), (sin * far_m, 0, cos * far_m), turn=turn)
    assert studio.picture(heading_deg, hour=20)[:31] == approx(sky[:31], abs=9)
    assert len(studio.world.scenery.opaque) == 1


def test_fog_hides_what_is_beyond_the_visibility_and_not_what_is_near(studio):
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (-2, 0, 8), lit=True)
    studio.put("red.ace", (100, 0, 400), size_m=40, lit=True)
    picture = studio.picture(visibility_m=200)
    assert picture[32, 16, 0] > picture[32, 16, 2] + 100
    assert picture[32, 47] == approx(picture[32, 60], abs=4)


@pytest.mark.parametrize(
    ("lighting", "least", "most"),
    [
        (Lighting.FULL_BRIGHT, 124, 132),
        (Lighting.HALF_BRIGHT, 68, 95),
        (Lighting.NORMAL, 20, 64),
        (Lighting.DARK_SHADE, 5, 25),
    ],
)
def test_each_light_material_keeps_its_share_of_brightness_at_night(studio, lighting, least, most):
    wall(studio, lighting=lighting)
    assert least < studio.picture(hour=MIDNIGHT)[32, 32, 1] < most


def test_foliage_is_lit_from_behind_too(studio):
    studio.texture("grey.ace", [[GREY]])
    for x_m, lighting in ((-1.2, Lighting.VEGETATION), (1.2, Lighting.NORMAL)):
        studio.put("grey.ace", (x_m, 0, -5), turn=np.diag([-1, 1, -1]), lit=True, lighting=lighting)
    plain, foliage = studio.picture(180)[32, [16, 48], 1]
    assert foliage > plain + 12


def test_a_night_texture_is_not_darkened_again(studio):
    for name in ("house.ace", "Night/house.ace"):
        studio.texture(name, [[YELLOW]])
    studio.put_model(shape_model(shape_of(square_level(material=Material("house.ace")))), (0, 0, 5), variants=["Night"])
    assert studio.picture(hour=MIDNIGHT)[32, 32] == approx(YELLOW[:3], abs=8)


def test_a_window_in_the_night_sub_object_glows_only_after_dusk_though_it_lies_in_its_wall(studio):
    studio.texture("grey.ace", [[GREY]])
    studio.texture("lit.ace", [[YELLOW]])
    pane = Primitive(Material("lit.ace", lighting=Lighting.FULL_BRIGHT), SQUARE_INDICES, 0, sub_object=1)
    level = square_level(material=Material("grey.ace"), size_m=20)
    level = msgspec.structs.replace(level, primitives=(pane, *level.primitives))
    studio.put_model(shape_model(shape_of(level), hide_night_parts=True), (0, 0, 60))
    assert np.ptp(studio.picture()[32, 32]) < 20
    assert studio.picture(hour=MIDNIGHT)[32, 32] == approx(YELLOW[:3], abs=8)


def test_a_headlight_lights_the_ground_ahead_at_night_but_not_beside_it_or_by_day(ground):
    dark, lit = ground.picture(hour=MIDNIGHT), ground.picture(hour=MIDNIGHT, things=HEADLIGHT)
    assert lit[38, 32, 0] > dark[38, 32, 0] + 50
    assert lit[38, 2] == approx(dark[38, 2], abs=2)
    assert (ground.picture(things=HEADLIGHT) == ground.picture()).all()


def test_under_a_hill_it_is_dark_and_dry_and_a_headlight_shows_at_noon(ground):
    ground.grounds = {TILE: Ground(TILE, np.full((257, 257), EYE[1] + 20, np.float32))}
    assert ground.picture(weather=Weather.RAIN)[38, 32].max() < 30
    assert ground.world.drops == 0
    assert ground.picture(things=HEADLIGHT)[38, 32].min() > 70


def test_rain_darkens_the_ground_and_snow_whitens_it_but_not_a_wall(ground):
    wall(ground)
    dry, wet, white = (ground.picture(**air)[[60, 30], 32, 1] for air in ({}, {"wet": 1.0}, {"lying": 1.0}))
    assert wet[0] < dry[0] - 12
    assert white[0] > dry[0] + 25
    assert white[1] == approx(dry[1], abs=15)


def test_snow_takes_the_green_from_leaves_but_leaves_a_snow_texture_as_it_is(studio):
    for name in ("leaves.ace", "Snow/leaves.ace"):
        studio.texture(name, [[CLEAR, *[(60, 110, 40, 255)] * 7]])
    tree = shape_model(
        shape_of(square_level(material=Material("leaves.ace", alpha_test=True, lighting=Lighting.VEGETATION)))
    )
    studio.put_model(tree, (-1.2, 0, 5))
    studio.put_model(tree, (1.2, 0, 5), variants=["Snow"])
    plain, painted = np.ptp(studio.picture(lying=1.0)[32, [16, 48]], axis=1)
    assert plain < 25 < 50 < painted


@pytest.mark.parametrize("falling", ["rain", "snow"])
def test_rain_and_snow_are_seen_through_a_cab_s_window_and_never_against_its_wall(studio, falling):
    studio.texture("black.ace", [[(0, 0, 0, 255)]])
    studio.put("black.ace", (0, 0, 30), size_m=30)
    studio.put("black.ace", (-9, 0, 9), size_m=9)
    studio.take_inside()
    drops = studio.picture(**{falling: 1.0})[..., 1] - studio.picture()[..., 1]
    assert (drops[:, :31] == 0).all()
    assert (drops[:, 33:] > 2).sum() > 20


@pytest.mark.parametrize("falling", ["rain", "snow"])
def test_nothing_falls_under_a_canopy_but_it_does_beside_it(studio, falling):
    studio.texture("black.ace", [[(0, 0, 0, 255)]])
    studio.put("black.ace", (0, 0, 30), size_m=30)
    studio.put("black.ace", (-20, 12, 5), turn=LEVEL, size_m=20)
    drops = studio.picture(**{falling: 1.0})[..., 1] - studio.picture()[..., 1]
    assert (drops[:, :28] == 0).all()
    assert (drops[:, 33:] > 2).sum() > 20


def test_an_interior_is_drawn_from_5_cm_and_lit_by_its_lamp(studio):
    wall(studio, 0.05, 0.01)
    studio.take_inside()
    day, night = (studio.picture(hour=hour)[32, 32] for hour in (12, MIDNIGHT))
    lamp = studio.picture(hour=MIDNIGHT, things=Things(interior_light=1.0))[32, 32]
    assert night.max() < 75 < 85 < day.min() < 140
    assert lamp[0] > max(80, lamp[2])


def test_distant_mountains_show_beyond_the_scenery_paled_by_haze_and_behind_all_that_is_near(studio):
    sky = studio.picture()
    studio.texture("grey.ace", [[(40, 40, 40, 255)]])
    studio.put_model(sheet("grey.ace", Surface.TERRAIN, 2000, 8), (0, 0, 7000))
    studio.take_far()
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (300, 0, 1500), size_m=200)
    picture = studio.picture()
    assert 60 < picture[28, 24, 2] < sky[28, 24, 2] - 30
    assert picture[30, 44, 0] > picture[30, 44, 2] + 100


def test_water_is_dark_from_above_mirrors_the_sky_at_a_slant_and_glints_towards_the_sun(studio):
    studio.texture("grey.ace", [[GREY]])
    studio.put_model(sheet("grey.ace", Surface.WATER, 500, 4), (0, -3, 0), turn=LEVEL)
    picture = studio.picture(0, -25).mean(axis=1)
    assert picture[6, 2] > picture[60, 2] + 40
    studio.picture(hour=18)
    heading_deg, altitude_deg = bearing_and_altitude_deg(studio.ambience.sky.to_sun)
    towards, away = (
        studio.picture(heading_deg + turn, -altitude_deg, hour=18)[24:40, 28:36].mean() for turn in (0, 180)
    )
    assert towards > away + 50


def test_a_wire_a_tenth_of_a_pixel_thick_is_an_unbroken_line(studio):
    ring = [(0.0, 0.0), (0.02, -0.012), (0.02, 0.012)]
    corners = np.float32([(x, y + 0.13 * x, z) for x in (-20, 20) for y, z in ring])
    sides = np.uint32([(a, b, b + 3, a, b + 3, a + 3) for a, b in ((0, 1), (1, 2), (2, 0))]).ravel()
    level = Level(
        2000, corners, corners * 0 + 1, corners[:, :2] * 0, (Primitive(Material("black.ace"), sides, 0),), (-1,)
    )
    sky = studio.picture()
    studio.texture("black.ace", [[(0, 0, 0, 255)]])
    studio.put_model(shape_model(shape_of(level)), (0, 2, 12))
    assert ((sky - studio.picture())[..., 2].max(axis=0) > 8).all()


def test_a_thing_fades_before_its_last_level_of_detail_ends(studio):
    sky = studio.picture()[..., 2]
    studio.texture("red.ace", [[RED]])
    shown = []
    for share in (0.8, 0.93, 0.995):
        gap_m = share * 100 * studio.graphics.detail
        studio.stands = []
        studio.put("red.ace", (0, 0, gap_m / (1 - 0.2 * 2**0.5)), size_m=0.2 * gap_m / (1 - 0.2 * 2**0.5), reach_m=100)
        shown.append((sky - studio.picture()[..., 2]).sum())
    assert 0.75 * shown[0] > shown[1] > 0.3 * shown[0] > shown[2]


def test_cards_resolve_five_centimetres_at_two_kilometres_and_all_do_at_two_hundred_metres(studio):
    distance_m = 2000 if studio.graphics.samples else 200
    studio.texture("red.ace", [[RED]])
    studio.put("red.ace", (0, 0, distance_m), size_m=distance_m / 10)
    wall(studio, distance_m + 0.05, distance_m / 10)
    picture = studio.picture()[28:36, 28:36]
    assert (picture[..., 0] > picture[..., 2] + 100).all()


class TestShadows:
    @pytest.fixture(autouse=True)
    def _needs_them(self, studio):
        if not studio.graphics.shadow_radii_m:
            pytest.skip("the low preset has no shadows")

    @pytest.mark.parametrize("scale", [1, 25])
    def test_a_cut_out_behind_the_eye_casts_its_own_outline_as_far_as_the_sun_s_height_says(self, studio, scale):
        studio.texture("grey.ace", [[GREY]])
        studio.texture("half.ace", [[CLEAR, GREY]])
        studio.put("grey.ace", (0, -10 * scale, 0), turn=LEVEL, size_m=30 * scale, lit=True)
        open_ground = studio.picture(0, -90)[..., 1]
        sun = np.array(studio.ambience.sky.to_sun)
        above = sun / sun[1] * 15 * scale - (0, 10 * scale, 0)
        studio.put("half.ace", above, turn=LEVEL, size_m=3 * scale, alpha_test=True)
        rows, columns = np.nonzero(studio.picture(0, -90)[..., 1] < open_ground - 20)
        side = 32 * 0.3 / math.tan(math.radians(27.5))
        edges = rows.min(), rows.max(), columns.min(), columns.max()
        assert edges == approx((32 - side, 31 + side, 32, 31 + side), abs=1.5)
        assert np.ptp(open_ground) < 4  # It does not shade itself.

    def test_a_far_shadow_is_there_though_the_frame_that_cast_it_was_never_drawn(self, studio, monkeypatch):
        studio.texture("grey.ace", [[GREY]])
        studio.put("grey.ace", (0, -800, 0), turn=LEVEL, size_m=600, lit=True)
        open_ground = studio.picture(0, -90)[32, 32, 1]
        sun = np.array(studio.ambience.sky.to_sun)
        studio.put("grey.ace", sun * 400 - (0, 800, 0), turn=LEVEL, size_m=60)
        monkeypatch.setattr(studio, "undrawn_frames", 1)
        assert studio.picture(0, -90)[32, 32, 1] < open_ground - 20
        assert len(studio.world.new_shadows) == len(studio.world.shadows) - 1

    def test_glass_has_a_highlight_where_it_mirrors_the_sun(self, studio):
        studio.texture("grey.ace", [[GREY]])
        studio.put("grey.ace", (0, -2, 0), turn=LEVEL, size_m=9, lit=True, lighting=Lighting.GLOSSY)
        studio.picture()
        heading_deg, altitude_deg = bearing_and_altitude_deg(studio.ambience.sky.to_sun)
        picture = studio.picture(heading_deg, -altitude_deg)
        assert picture[32, 32].min() > picture[32, 8].max() + 60
