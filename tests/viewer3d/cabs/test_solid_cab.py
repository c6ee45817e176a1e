"""3D cabs, made here and the demo's. The made one has its eye at (0, 3, 5), a metre behind its controls."""

import math

import numpy as np
import pytest
from pytest import approx

from demo.standins import VEHICLES
from msts.ace import write_ace
from msts.material import Material
from msts.shape_records import Animation, Keys, Motion
from msts.shape_writer import write_shape
from physics.controls import Control
from tests.viewer3d.cabs.bench import GREEN, GREY, RED, Bench, extent, made_engine, strip
from tests.viewer3d.models import shape_of, square_level
from viewer3d.cabs.meanings import Manner

SOLID = "ORTS3DCab ( ORTS3DCabFile ( cab.s ) ORTS3DCabHeadPos ( 0 3 5 ) RotationLimit ( 40 60 0 ) )"
CONTROLS = """Lever ( Type ( THROTTLE LEVER ) NumFrames ( 9 3 3 ) ScaleRange ( 0 1 ) )
    Digital ( Type ( SPEEDOMETER DIGITAL ) PositiveColour ( 1 ControlColour ( 0 255 0 ) ) )
    Gauge ( Type ( THROTTLE_DISPLAY GAUGE ) Orientation ( 1 ) PositiveColour ( 1 ControlColour ( 255 0 0 ) ) )"""
FOCUS_PX = 240 / math.tan(math.radians(26))


def solid_engine(folder, wagon=SOLID, **more):
    """The throttle slides 0.3 m to the right, and its knob is a child with no keys."""
    file = made_engine(folder, wagon=wagon, **more)
    cab = file.parent / "CABVIEW3D"
    (cab / "NIGHT").mkdir(parents=True)
    for name in ("cab.ace", "NIGHT/cab.ace"):
        write_ace(cab / name, strip(GREY))
    labels = ("MAIN", "THROTTLE:0:0", "KNOB", "SPEEDOMETER:0:50", "THROTTLE_DISPLAY:0:20:200")
    origins = ((0, 0, 0), (0, 3, 6), (0, 0, 0), (-0.3, 3.2, 6), (-0.3, 2.7, 6))
    slide = Motion(1, position=Keys(np.float32([0, 8]), np.float32([(0, 3, 6), (0.3, 3, 6)])))
    level = square_level(material=Material("cab.ace"), parts=(0, 2), parents=(-1, 0, 1, 0, 0), size_m=0.03)
    write_shape(cab / "cab.s", shape_of(level, labels=labels, origins=origins, animation=Animation(8, 30, (slide,))))
    (cab / "cab.cvf").write_text(f"Tr_CabViewFile ( CabViewControls ( 3 {CONTROLS} ) )")
    return file


@pytest.fixture
def solid(tmp_path, demo_content):
    return Bench(solid_engine(tmp_path, engine=""), demo_content)


def test_an_engine_with_only_a_3d_cab_starts_in_it(solid, log):
    assert (solid.aim.eye_m, solid.cab.is_ready, len(solid.things.interior)) == ((0, 3, 5), True, 1)
    assert solid.cab.switch_kind() == "This engine has no 2D cab"
    assert not [line for line in log.lines() if "cab" in line.partition(": ")[2]]


def test_a_lever_is_dragged_the_way_it_moves_and_follows_smoothly(solid):
    assert solid.point(320, 240).cab.label.text.startswith("Throttle: Idle")
    solid.point(320, 240, down=True).point(320 + 0.15 * FOCUS_PX, 240, down=True)
    assert solid.value(Control.THROTTLE) == 0.5
    assert 0.02 < solid.things.interior[0]["position"][1, 0] < 0.13
    assert solid.wait(1).things.interior[0]["position"][1] == approx((0.15, 0, 0), abs=1e-3)
    assert solid.point(320, 240).point(320, 240).cab.label is None


def test_digits_and_bars_stand_at_their_matrices_at_their_size(solid):
    picture = solid.set(throttle=0.5).wait(1.5).picture()
    left, top, _, bottom = extent(picture, GREEN)
    assert (left, top, bottom) == approx((320 - 0.3 * FOCUS_PX, 240 - 0.25 * FOCUS_PX, 240 - 0.2 * FOCUS_PX), abs=3)
    assert extent(picture, RED) == approx(
        np.multiply((-0.3, 0.2, -0.28, 0.3), FOCUS_PX) + np.tile((320, 240), 2), abs=1
    )


def test_the_head_turns_within_its_limits_and_the_wheel_zooms_unless_it_is_on_a_control(solid):
    field_r = solid.aim.field_of_view_r
    assert solid.point(320, 240, scroll=1).aim.field_of_view_r == field_r
    assert solid.point(600, 20, scroll=3).aim.field_of_view_r < 0.8 * field_r
    assert np.degrees(solid.frame(turn_r=(9, -9)).aim[1:3]) == approx((60, -40))


def test_a_hint_rings_the_lever(solid):
    plain = solid.picture()
    solid.hint = Control.THROTTLE
    assert np.argwhere((solid.frame().picture() - plain)[..., 1] > 80).mean(axis=0) == approx((240, 320), abs=2)


def test_night_brings_its_textures(solid):
    solid.daylight = 0
    shown = solid.wait(0.2).things.interior[0]["model"][0]
    assert ["NIGHT" in each.materials[0].texture for each in (solid.models[0], solid.models[shown])] == [False, True]


def test_switching_kind_never_leaves_a_frame_with_no_cab(tmp_path, demo_content):
    bench = Bench(solid_engine(tmp_path), demo_content)
    for said, interiors in (("Cab: 3D", 1), ("Cab: 2D", 0)):
        assert bench.cab.switch_kind() == said
        assert all(bench.frame().shown for _ in range(4))
        assert len(bench.things.interior) == interiors


@pytest.mark.parametrize("engine", ["", "CabView ( test.cvf )"])
def test_a_broken_shape_leaves_a_flat_cab(tmp_path, demo_content, log, engine):
    file = solid_engine(tmp_path, engine=engine)
    (file.parent / "CABVIEW3D" / "cab.s").write_bytes(b"rubbish")
    bench = Bench(file, demo_content)
    bench.cab.switch_kind()
    assert bench.wait(0.3).cab.is_ready
    assert bench.shown.quads
    assert not bench.things.interior
    assert sum("cab.s" in line for line in log.lines()) == 1


@pytest.mark.parametrize("is_solid", [False, True])
@pytest.mark.parametrize("kind", ["diesel", "electric", "steam"])
def test_every_handle_of_the_demos_cabs_can_be_found_by_mouse(demo_content, log, kind, is_solid):
    bench = Bench(demo_content / VEHICLES[kind], demo_content, (960, 540))
    if is_solid:
        assert bench.cab.switch_kind() == "Cab: 3D"
    worked = [spot for spot in bench.wait(0.2).spots() if spot.indicator.manner != Manner.NONE]
    assert len(worked) > 12
    for spot in worked:
        x_px, y_px = np.reshape(spot.area, (2, 2)).mean(axis=0) * 540
        assert (0 < x_px < 960, 0 < y_px < 505) == (True, True), spot.indicator.control.shows
        assert bench.point(x_px, y_px).cab._mouse.over[0].indicator is spot.indicator
    assert not log.lines()


def test_the_demos_3d_wipers_swing_and_the_cab_can_be_hidden(demo_content):
    bench = Bench(demo_content / VEHICLES["diesel"], demo_content)
    bench.cab.switch_kind()
    at_rest = bench.set(wipers=1).wait(0.2).things.interior[0]["rotation"]
    assert np.abs(bench.wait(0.7).things.interior[0]["rotation"] - at_rest).max() > 0.5
    bench.cab.toggle_panel()
    assert (bench.frame().shown, bench.things.interior) == (None, ())


def test_the_fireman_has_the_other_seat_of_the_3d_cab_and_the_engineer_keeps_his_choice(tmp_path, demo_content):
    bench = Bench(solid_engine(tmp_path, SOLID.replace("0 3 5", "0.6 3 5")), demo_content)
    bench.stance = bench.stance._replace(fireman=True)
    assert bench.wait(0.2).things.interior
    fireman_m = bench.aim.eye_m[0]
    bench.stance = bench.stance._replace(fireman=False)
    assert not bench.wait(0.2).things.interior
    bench.cab.switch_kind()
    assert bench.wait(0.2).aim.eye_m[0] == -fireman_m == approx(0.6)
