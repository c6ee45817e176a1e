"""What a flat cab draws. The window is 640 by 480 unless a test says otherwise, so a pixel is a unit of the canvas."""

import math
from concurrent.futures import Future

import numpy as np
import pytest
from pytest import approx

from demo.standins import VEHICLES
from physics.controls import Control
from tests.viewer3d.cabs.bench import (
    BLUE,
    GREEN,
    GREY,
    OUTSIDE,
    RED,
    VIEW,
    WHITE,
    Bench,
    bearing_deg,
    extent,
    made_engine,
    panel,
    strip,
    where,
)

NEEDLE = {"needle.ace": strip(RED, size=(4, 40))}
THREE = {"three.ace": strip(RED, GREEN, BLUE)}


def dial(shows="THROTTLE", scale="0 1", ends="230 130", more=""):
    return f"""Dial ( Type ( {shows} DIAL ) Position ( 298 300 4 40 ) Graphic ( needle.ace ) ScaleRange ( {scale} )
        ScalePos ( {ends} ) Pivot ( 40 ) {more} )"""


def lever(shows="THROTTLE", x=100, picture="three.ace", kind="Lever", more="ScaleRange ( 0 1 )"):
    return f"{kind} ( Type ( {shows} X ) Position ( {x} 300 20 20 ) Graphic ( {picture} ) NumFrames ( 3 3 1 ) {more} )"


def needle_deg(bench):
    return bearing_deg(where(bench.picture(), RED), (300, 340))


@pytest.mark.parametrize(
    ("ends", "more", "at_a_quarter"),
    [("230 130", "", 295), ("130 230", "DirIncrease ( 1 )", 65), ("-90 90", "", 315), ("10 10", "", 100)],
)
def test_a_needle_sweeps_between_the_ends_of_its_scale(cab, ends, more, at_a_quarter):
    bench = cab(dial(ends=ends, more=more), NEEDLE).set(throttle=0.25).wait(1.5)
    assert needle_deg(bench) == approx(at_a_quarter, abs=1.5)


def test_a_needle_moves_a_little_at_every_frame(cab):
    bench = cab(dial(ends="90 270"), NEEDLE).set(throttle=1)
    steps = np.diff([needle_deg(bench.frame(1 / 60)) for _ in range(12)])
    assert steps.min() > 1
    assert steps.max() < 20


@pytest.mark.parametrize(("units", "per_mps"), [("KM_PER_HOUR", 3.6), ("MILES_PER_HOUR", 2.237), ("METRES/PER/SEC", 1)])
def test_a_speedometer_reads_in_the_units_of_its_file(cab, units, per_mps):
    bench = cab(dial("SPEEDOMETER", "0 100", "90 190", f"Units ( {units} )"), NEEDLE).run_up_to(10)
    assert needle_deg(bench) == approx(90 + per_mps * bench.simulator.snapshot().cab.speed_mps, abs=1.5)


def test_a_lever_shows_the_frame_for_its_place(cab):
    bench = cab(lever(more="NumPositions ( 3 0 1 2 ) NumValues ( 3 0 0.25 0.75 )"), THREE)
    assert [bench.set(throttle=each).colour(110, 310) for each in (0.125, 0.25, 0.625, 1)] == [RED, GREEN, GREEN, BLUE]
    assert extent(bench.picture(), BLUE) == (100, 300, 120, 320)


def test_a_switch_shows_its_state_and_a_combined_handle_both_its_sides(cab):
    controls = lever("DIRECTION", kind="TriState", more="") + lever("CP_HANDLE", 200, kind="CombinedControl")
    bench = cab(controls, THREE)
    assert [bench.set(reverser=each).colour(110, 310) for each in (-1, 0, 1)] == [RED, GREEN, BLUE]
    assert bench.colour(210, 310) == GREEN
    assert bench.set(throttle=1).colour(210, 310) == RED
    assert bench.set(throttle=0, dynamic_brake=1).colour(210, 310) == BLUE


def test_a_display_steps_at_its_values_and_flashes(cab):
    states = "State ( Style ( 0 ) SwitchVal ( 0 ) ) State ( SwitchVal ( 25 ) ) State ( Style ( 1 ) SwitchVal ( 100 ) )"
    bench = cab(lever("THROTTLE_DISPLAY", kind="MultiStateDisplay", more=f"States ( 3 3 1 {states} )"), THREE)
    assert bench.set(throttle=0.5).colour(110, 310) == GREEN
    bench.set(throttle=1)
    assert {bench.wait(0.4).colour(110, 310) for _ in range(4)} == {RED, BLUE}


def test_wipers_swing_and_finish_their_stroke(cab):
    bench = cab(lever("ORTS_2DEXTERNALWIPERS", kind="ORTSAnimatedDisplay", more="ORTSCycleTime ( 2 )"), THREE)
    assert bench.wait(1).colour(110, 310) == RED
    assert bench.set(wipers=1).wait(0.9).colour(110, 310) == BLUE
    assert bench.set(wipers=0).wait(0.4).colour(110, 310) == GREEN
    assert {bench.wait(0.6).colour(110, 310) for _ in range(3)} == {RED}


@pytest.mark.parametrize(
    ("keys", "covered"),
    [
        ("Style ( SOLID ) ScaleRange ( 0 1 )", (100, 300, 120, 380)),
        ("Style ( LIQUID ) ScaleRange ( 0 1 ) Orientation ( 1 ) DirIncrease ( 1 )", (100, 360, 180, 380)),
        ("Style ( SOLID ) ScaleRange ( -1 1 )", (140, 300, 150, 380)),
        ("Style ( POINTER ) ScaleRange ( 0 1 ) Orientation ( 1 )", (100, 317, 110, 323)),
    ],
)
def test_gauges_fill_or_point_a_quarter_of_the_way(cab, keys, covered):
    gauge = f"""Gauge ( Type ( THROTTLE GAUGE ) Position ( 100 300 80 80 ) Graphic ( bar.ace ) Area ( 0 0 10 6 ) {keys}
        PositiveColour ( 2 ControlColour ( 255 0 0 ) SwitchVal ( 0.2 ) ControlColour ( 0 255 0 ) ) )"""
    bench = cab(gauge, {"bar.ace": strip(GREEN if "POINTER" in keys else WHITE)}).set(throttle=0.25).wait(1.5)
    assert extent(bench.picture(), GREEN) == approx(covered, abs=1)


def test_a_digital_grows_leftwards_when_set_right_and_changes_colour(cab):
    digital = """Digital ( Type ( THROTTLE DIGITAL ) Position ( 100 300 100 30 ) ScaleRange ( 0 100 )
        ORTSFont ( 20 0 a ) Justification ( 3 )
        PositiveColour ( 2 ControlColour ( 0 255 0 ) SwitchVal ( 60 ) ControlColour ( 255 0 0 ) ) )"""
    bench = cab(digital)
    zero, hundred = extent(bench.picture(), GREEN), extent(bench.set(throttle=1).picture(), RED)
    assert zero[1::2] == approx((305, 325), abs=1.5)
    assert hundred[2] == zero[2] == approx(200, abs=3)
    assert hundred[2] - hundred[0] > 2.5 * (zero[2] - zero[0])


def test_coal_rises_in_the_firebox_as_it_is_shovelled(tmp_path, demo_content):
    firebox = """Firebox ( Type ( FIREBOX FIREBOX ) Position ( 100 300 50 100 ) Graphic ( f.ace ) FuelCoal ( c.ace )
        ScaleRange ( 0 1 ) )"""
    file = made_engine(tmp_path, firebox, {"f.ace": strip(RED), "c.ace": strip(BLUE)})
    file.write_text(file.read_text().replace("Diesel", "Steam"))
    bench = Bench(file, demo_content)
    before = extent(bench.picture(), BLUE)
    for _ in range(6):
        bench.click(120, 320)
    after = extent(bench.wait(1).picture(), BLUE)
    assert before[3] == after[3] == 400
    assert after[1] < before[1] == approx(350, abs=10)


@pytest.mark.parametrize("picture_size", [(640, 480), (512, 512), (960, 540)])
def test_any_window_shows_every_control_unstretched_with_the_horizon_where_it_was_painted(cab, picture_size):
    """The picture has a round dial, and a line at the horizon: 10 degrees above its middle, in a field of 45."""
    pixels, (width, height) = panel(size=picture_size), picture_size
    shape = 0.75 if width == height else height / width
    across, down = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    pixels[np.hypot(across - 0.5, (down - 0.62) * shape) < 0.05] = (*WHITE, 255)
    horizon = 0.5 - 0.5 * math.tan(math.radians(10)) / math.tan(math.radians(22.5))
    pixels[(abs(down - horizon) < 0.008) & (abs(across - 0.5) < 0.02)] = (*BLUE, 255)
    controls = lever(x=20).replace("300", "440") + lever("FRONT_HLIGHT", 560, "green.ace")
    pictures = THREE | {"front.ace": pixels, "green.ace": strip(GREEN, GREEN, GREEN)}
    bench = cab(controls, pictures, views=[("front.ace", 10, 0)])
    for bench.size in ((640, 480), (960, 540), (1120, 480), (405, 720)):
        check_framing(bench.frame())


def check_framing(bench):
    picture, size = bench.picture(), bench.size
    left, top, right, bottom = extent(picture, WHITE)
    assert right - left == approx(bottom - top, abs=2)
    for colour in (RED, GREEN):
        box = extent(picture, colour)
        assert box[2] - box[0] == approx((right - left) * 20 / 64, abs=2)
        assert box[3] < size[1]
        assert (box[1] + box[3]) / 2 < 0.94 * size[1]
    sideways, up, ahead = np.array(bench.view.axes())[:, 2]
    focus_px = size[1] / 2 / math.tan(bench.view.field_of_view_r / 2)
    vanishing = size[0] / 2 + focus_px * sideways / ahead, size[1] / 2 - focus_px * up / ahead
    assert where(picture, BLUE).mean(axis=0) == approx(vanishing, abs=2)
    assert not len(where(picture[int(bottom) :], OUTSIDE))


def test_windows_are_not_filled_with_clear_pixels(cab):
    corners = np.frombuffer(cab().shown.quads, np.float32).reshape(-1, 17)[:, :8]
    left, top, right, bottom = np.clip(corners[:, [0, 1, 6, 7]], 0, (640, 480, 640, 480)).T
    assert ((right - left) * (bottom - top)).sum() == approx(640 * 240, rel=0.05)


def test_the_world_is_spared_only_where_the_panel_hides_it(cab):
    pixels = panel()
    pixels[400, 300, 3] = 128
    corners = np.frombuffer(cab(pictures={"front.ace": pixels}).shown.cover, np.float32).reshape(-1, 17)
    covered = np.zeros((480, 640), bool)
    for left, top, right, bottom in corners[:, [0, 1, 6, 7]].round().astype(int):
        covered[top:bottom, left:right] = True
    assert pixels[covered, 3].min() == 255
    assert covered.mean() > 0.48


def test_looking_aside_steps_through_the_views_one_at_a_time(cab):
    views = [("front.ace", 0, 0), ("left.ace", 0, -70), ("right.ace", 0, 80)]
    bench = cab(lever(), THREE | {"left.ace": panel(GREEN), "right1024.ace": panel(BLUE)}, views=views)
    seen = []
    for way in (-1, -1, 1, 1):
        for _ in range(20):
            bench.frame(turn_r=(0.05 * way, 0))
        seen.append((bench.wait(0.4).colour(110, 310), round(math.degrees(bench.aim.yaw_r))))
    assert seen == [(GREEN, -70), (GREEN, -70), (RED, 0), (BLUE, 80)]


def test_night_and_the_cab_light_bring_their_own_pictures(cab):
    bench = cab(lever(), THREE | {"Night/front.ace": panel(BLUE), "cablight/FRONT.ace": panel(GREEN)})
    bench.daylight = 0
    assert bench.wait(0.1).colour(400, 400) == BLUE
    assert 40 < bench.colour(110, 310)[0] < 120
    assert bench.set(cab_light=1).wait(0.1).colour(400, 400) == GREEN
    bench.daylight = 1
    assert bench.wait(0.1).colour(400, 400) == GREY


def test_a_large_night_picture_goes_up_over_several_frames_while_the_days_is_darkened(cab):
    bench = cab(pictures={"NIGHT/front.ace": panel(BLUE, (1600, 1200))})
    assert bench.colour(400, 400) == GREY
    bench.daylight = 0
    seen = [bench.wait(0.1).colour(400, 400) for _ in range(3)]
    assert max(seen[0]) < 35
    assert seen[-1] == BLUE


def test_without_night_pictures_a_tunnel_darkens_all_but_the_instruments(cab):
    bench = cab(dial(ends="0 90"), NEEDLE)
    bench.underground = 1
    bench.wait(0.1)
    assert max(bench.colour(500, 400)) < 35
    assert min(bench.colour(320, 350)) > 70
    assert bench.colour(300, 310)[0] > 200
    assert bench.set(cab_light=1).colour(500, 400)[0] > 80


def test_facing_the_rear_uses_the_rear_cab_or_else_turns_the_front_one_round(tmp_path, demo_content):
    alone = Bench(made_engine(tmp_path / "a"), demo_content, turned=True)
    assert (alone.aim.eye_m, alone.aim.yaw_r) == ((-1, 3, -6), approx(math.pi))
    file = made_engine(tmp_path / "b", pictures={"rear.ace": panel(BLUE)})
    rear = VIEW.format("rear.ace", 0, 180).replace("1 3 6", "-0.5 3 -8")
    (file.parent / "CABVIEW" / "test_rv.cvf").write_text(f"Tr_CabViewFile ( {rear} )")
    bench = Bench(file, demo_content, turned=True)
    assert (bench.colour(400, 400), bench.aim.eye_m, bench.aim.yaw_r) == (BLUE, (-0.5, 3, -8), approx(math.pi))


def test_a_hint_lights_up_its_lever_and_no_other(cab):
    bench = cab(lever() + lever("TRAIN_BRAKE", 400), THREE)
    plain = bench.picture()
    bench.hint = Control.TRAIN_BRAKE
    gained = (bench.frame().picture() - plain)[..., 0]
    assert np.argwhere(gained > 60).mean(axis=0) == approx((310, 410), abs=2)


def test_a_missing_or_broken_small_picture_costs_only_its_control(tmp_path, demo_content, log):
    controls = lever() + lever(x=200, picture="gone.ace") + lever(x=300, picture="bad.ace") + lever("ORTS_TCS1", 400)
    file = made_engine(tmp_path, controls, THREE)
    (file.parent / "CABVIEW" / "bad.ace").write_bytes(b"not a picture")
    bench = Bench(file, demo_content)
    assert [bench.colour(x, 310) for x in (110, 210, 310, 410)] == [RED, GREY, GREY, RED]
    assert [sum(word in line for line in log.lines()) for word in ("gone.ace", "bad.ace", "ORTS_TCS1")] == [1, 1, 1]


@pytest.mark.parametrize(("name", "contents"), [("test.cvf", None), ("test.cvf", b"("), ("front.ace", b"rubbish")])
def test_the_demos_cab_stands_in_whole_with_one_warning(tmp_path, demo_content, log, name, contents):
    file = made_engine(tmp_path, lever(), THREE)
    spoilt = file.parent / "CABVIEW" / name
    spoilt.write_bytes(contents) if contents else spoilt.unlink()
    bench, demo = Bench(file, demo_content), Bench(demo_content / VEHICLES["diesel"], demo_content)
    assert np.array_equal(bench.shown.atlas, demo.shown.atlas)
    assert bench.aim.eye_m == approx(bench.simulator.snapshot().trains[0].cars[0].eye_m)
    assert [line.count("times") for line in log.lines() if "using the demo's cab" in line] == [0]


def test_frames_go_on_while_the_cab_loads(tmp_path, demo_content):
    jobs = []

    def submit(_, function, *arguments):
        jobs.append((Future(), function, arguments))
        return jobs[-1][0]

    bench = Bench(made_engine(tmp_path), demo_content, submit=submit)
    for _ in range(2):
        assert (bench.wait(0.2).shown, bench.cab.is_ready) == (None, False)
        future, function, arguments = jobs.pop()
        future.set_result(function(*arguments))
    assert bench.wait(0.2).colour(400, 400) == GREY
    assert bench.cab.is_ready
    assert not jobs


@pytest.mark.parametrize("name", ["CF7-SF", "gp9at"])
def test_real_cabs_that_borrow_missing_pictures_get_the_demos(real_content, demo_content, log, name):
    file = next((real_content / "TRAINS" / "TRAINSET" / name).glob("*.eng"))
    bench = Bench(file, demo_content)
    assert {"THROTTLE", "TRAIN_BRAKE", "SPEEDOMETER"} <= {spot.indicator.control.shows for spot in bench.spots()}
    assert sum("cab" in line.lower() for line in log.lines()) == 1
