"""The demo's cabs, read back from their files as the game reads them."""

import numpy as np
import pytest

from common.coordinates import rotation_from_angles, rotation_from_quaternion
from demo.cabs.build import CABS
from demo.cabs.raster import Render
from demo.standins import VEHICLES
from msts.cab import Dial, Frames
from msts.cab_file import read_cab
from msts.shape import read_shape
from msts.texture import read_texture
from viewer3d.cabs.meanings import MEANINGS

EVERY_ENGINE = "SPEEDOMETER BRAKE_PIPE BRAKE_CYL MAIN_RES EQ_RES TRAIN_BRAKE ENGINE_BRAKE SANDERS ASPECT_DISPLAY"
MOTORS = "AMMETER THROTTLE DIRECTION DYNAMIC_BRAKE HORN BELL WIPERS FRONT_HLIGHT WHEELSLIP OVERSPEED ALERTER_DISPLAY"
NEEDED = {
    "diesel": f"{MOTORS} ORTS_PLAYER_DIESEL_ENGINE",
    "electric": f"{MOTORS} PANTOGRAPH",
    "steam": "REGULATOR CUTOFF STEAM_PR STEAMCHEST_PR BOILER_WATER STEAM_INJ1 BLOWER FIREHOLE CYL_COCKS WHISTLE",
}


@pytest.fixture(params=list(CABS))
def kind(request):
    return request.param


@pytest.fixture
def flat(demo_content, kind):
    return (demo_content / VEHICLES[kind]).parent / "CABVIEW"


def pixels(file):
    return read_texture(file).rgba()


def frames_of(folder, control):
    _, columns, rows = control.grid
    return [cell for row in np.split(pixels(folder / control.graphic), rows) for cell in np.split(row, columns, axis=1)]


def test_a_cab_has_all_that_its_engine_is_driven_by_and_nothing_unknown(flat, kind):
    for folder in (flat, flat.with_name("CABVIEW3D")):
        shown = {control.shows for control in read_cab(folder / "cab.cvf").controls}
        assert set(f"{EVERY_ENGINE} {NEEDED[kind]}".split()) <= shown <= set(MEANINGS)


def test_the_line_ahead_is_in_clear_view(flat):
    view = read_cab(flat / "cab.cvf").views[0]
    alpha = pixels(flat / view.picture)[..., 3]
    pitch_r, yaw_r, _ = np.radians(view.direction_deg)
    focal_px = len(alpha) / 2 / np.tan(np.radians(22.5))
    row = round(len(alpha) / 2 - focal_px * np.tan(pitch_r))
    column = round(alpha.shape[1] / 2 - focal_px * np.tan(yaw_r) / np.cos(pitch_r))
    rails_20_m_ahead = round(len(alpha) / 2 + focal_px * np.tan(np.arctan(view.eye_m[1] / 20) - pitch_r))
    assert not alpha[row - 150 : rails_20_m_ahead, column - 300 : column + 1].any()
    assert (alpha[-len(alpha) // 4 :] == 255).all()


def test_every_position_of_a_handle_looks_different(flat):
    handles = [each for each in read_cab(flat / "cab.cvf").controls if isinstance(each, Frames) and each.mouse]
    assert handles
    for handle in handles:
        frames = frames_of(flat, handle)
        assert len({frame.tobytes() for frame in frames}) == handle.grid[0], handle.shows
        assert all((frame[..., 3] == 255).sum() > 100 for frame in frames), handle.shows


def test_the_repeater_shows_red_at_stop_and_green_at_clear(flat):
    control = next(each for each in read_cab(flat / "cab.cvf").controls if each.shows == "ASPECT_DISPLAY")
    stop, *_, clear = (frame[frame[..., 3] == 255].mean(axis=0) for frame in frames_of(flat, control))
    assert (stop[:3].argmax(), clear[:3].argmax()) == (0, 1)


def test_nights_are_dark_but_for_the_dials(flat):
    day, night, lamp = (pixels(flat / light / "front.ace")[..., 0] for light in ("", "NIGHT", "CABLIGHT"))
    assert night.mean() < 0.6 * day.mean()
    assert night.mean() < lamp.mean()
    speed = next(each for each in read_cab(flat / "cab.cvf").controls if each.shows == "SPEEDOMETER")
    column, row = round((speed.box[0] + speed.box[2] / 2) * 3), round((speed.box[1] + speed.pivot) * 2.25)
    assert night[row - 70 : row + 70, column - 70 : column + 70].max() > 180


def test_solid_needles_sweep_as_their_dials_say(flat):
    folder = flat.with_name("CABVIEW3D")
    shape = read_shape(folder / "cab.s")
    keys = {shape.labels[motion.matrix]: motion.rotation for motion in shape.animation.motions}
    dials = [each for each in read_cab(folder / "cab.cvf").controls if isinstance(each, Dial)]
    seat = rotation_from_angles(np.radians(read_cab(flat / "cab.cvf").views[0].direction_deg))
    assert dials
    for dial in dials:
        tips = (rotation_from_quaternion(keys[f"{dial.shows}:0:0"].values[[0, -1]]) @ seat[:, 1]) @ seat
        angles_r = np.radians(dial.sweep_deg)
        assert tips[:, :2] == pytest.approx(np.column_stack([np.sin(angles_r), np.cos(angles_r)]), abs=0.001)


def test_the_nearer_triangle_is_drawn_whichever_comes_first():
    corners = np.array([(0, 0, 1), (40, 0, 1), (0, 40, 1)], float)
    texture = np.array([[11, 11, 22, 22]] * 2, np.uint32)
    texels = np.array([[(1, 1)] * 3, [(3, 1)] * 3], float)
    for depths, shown in (((1, 2), 11), ((2, 1), 22)):
        render = Render(np.array([corners * depth for depth in depths]), texels, np.arange(2), (40, 40))
        (picture,) = render.painted([texture])
        assert (picture[5, 5], picture[35, 35]) == (shown, 0)
