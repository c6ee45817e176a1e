"""Each role's keys, by where they put the eye. The train's cars end at 300, 280, 260, 240 and 220 m north."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from run.saving import Saver, start_recording
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import ChangeCab, TakeOver, Uncouple
from simulator.queries import ListTrains, ReadInstruments
from tests.simulator.runs import WAGON, set_controls, set_off
from tests.viewer3d.roles.stage import COACH, ENGINE, FRAME_S, Stage
from viewer3d.inputs import Sticks
from viewer3d.moment import Where
from viewer3d.roles.bindings import BINDINGS
from viewer3d.roles.keys import EFFECTS

ON_FOOT_M = approx(2.2, abs=0.05)


def test_pressing_1_or_9_again_goes_through_the_cabs_of_the_train():
    stage = Stage(ENGINE, WAGON, ENGINE, ENGINE)
    assert [stage.press("1").stance.car for _ in range(3)] == [2, 3, 0]
    assert [stage.press("9").stance[1::2] for _ in range(2)] == [(0, True), (2, True)]
    assert stage.press("2", "1").stance[:2] == (Where.CAB, 0)
    assert [round(stage.press("1").looks[2]) for _ in range(2)] == [1, -1]  # The last looks out of the train.
    assert "no other cab" in Stage().tap("1").said


@pytest.mark.parametrize(("key", "side"), [("1", 1), ("9", -1)])
def test_right_is_head_out_on_his_own_side_and_left_is_head_in(key, side):
    stage = Stage(role=2).press(key)
    inside = stage.eye
    assert (stage.press("Right").stance.where, stage.looks[2]) == (Where.HEAD_OUT, approx(1, abs=0.01))
    assert 1.5 < side * stage.eye[0] < 2.5
    assert stage.press("Right").looks[2] == approx(-1, abs=0.01)
    assert (stage.press("Left").stance.where, stage.eye) == (Where.CAB, approx(inside, abs=0.01))


@pytest.mark.parametrize("key", ["1", "9"])
def test_the_crew_go_along_the_train_and_off_it_and_on_again(key):
    stage = Stage(role=int(key))
    assert (stage.press("End").stance.where, stage.eye[2]) == (Where.OUTSIDE, approx(220, abs=2.5))
    assert stage.press("Home").stance[:2] == (Where.CAB, 0)
    assert (stage.press("Page Down").eye[1], abs(stage.eye[0]) > 2.5) == (ON_FOOT_M, True)
    assert (stage.press("End").eye[1], stage.eye[2]) == (ON_FOOT_M, approx(220, abs=2.5))
    assert (stage.press("Home").eye[1], stage.eye[2]) == (ON_FOOT_M, approx(300, abs=2.5))
    assert stage.press("Page Up").stance[:2] == (Where.CAB, 0)


def test_the_engineer_cannot_drive_off_from_the_ground():
    stage = Stage().press("Page Down").tap("W", "Ctrl+;", "D")
    assert "climb aboard" in " ".join(stage.hud.messages)
    assert stage.wait(20).snapshot.cab.distance_m < 0.01


@pytest.mark.parametrize("key", ["1", "9", "6", "7"])
def test_crew_get_on_and_off_only_at_a_stand_and_are_told_so(key):
    riding, left_behind = Stage(role=int(key)).under_way(), Stage(role=int(key)).press("Page Down").under_way()
    assert riding.tap("Page Down").said == "The train must be stopped before you can get off"
    assert left_behind.tap("Page Up").said == "The train must be stopped before you can get on"
    assert (riding.frame(2).eye[1] > 2.4, left_behind.frame(2).eye[1]) == (True, ON_FOOT_M)


@pytest.mark.parametrize("key", ["1", "9"])
def test_crew_left_on_the_ground_do_not_regain_a_moving_cab_by_changing_role(key):
    stage = Stage(role=int(key)).press("Page Down", "2").under_way()
    assert ("until the train stops" in stage.tap(key).said, stage.frame(1).eye[1]) == (True, ON_FOOT_M)
    set_controls(stage.simulator, throttle=0, engine_brake=1)
    assert stage.wait(30, 5).press("2", key).stance.where == Where.CAB


@pytest.mark.parametrize("key", ["2", "3", "4"])
def test_a_railfan_rides_along_the_train_or_stands_on_the_ground(key):
    stage = Stage(role=int(key)).press("Page Up", "Home")
    front_m = stage.eye[2]
    steps = [stage.press(each).eye[2] - front_m for each in ("Up", "Down", "Down", "Up", "End", "Down")]
    assert steps == approx([0, -20, -40, -20, -60, -60], abs=0.1)
    was = stage.eye
    assert stage.under_way().wait(5).eye[2] > was[2] + 5
    spot = stage.press("Page Down").eye
    assert (spot[1], stage.wait(10).eye) == (ON_FOOT_M, approx(spot, abs=0.01))
    rear = stage.snapshot.trains[0].bogie_position_m[-1].mean(axis=0) + np.array([0, 2.5, 0])
    assert stage.looks == approx((rear - spot) / math.dist(rear, spot), abs=0.02)


def test_each_railfan_remembers_its_own_place():
    stage = Stage(role=2).press("Down").hold("Left", 1)
    places = {"2": stage.eye, "3": stage.press("3", "Up", "Page Down").eye, "4": stage.press("4").hold("Up", 1).eye}
    stage.press("1")
    assert len({round(eye[2]) for eye in places.values()}) == 3
    for key, eye in places.items():
        assert stage.press(key).eye == approx(eye, abs=0.05)


def test_the_lineside_railfan_goes_on_ahead_until_it_is_put_somewhere():
    roaming, placed = Stage(role=4), Stage(role=4).press("Page Down")
    first = roaming.eye
    assert 350 < first[2] < 420
    for stage in (roaming, placed):
        stage.under_way().wait(70, 1)
    assert (roaming.eye[2] > first[2] + 200, placed.eye[2]) == (True, approx(first[2], abs=2.5))
    assert placed.press("4").eye[2] > first[2] + 200


def test_the_passenger_goes_from_coach_to_coach_and_sits_where_each_one_s_file_says():
    stage = Stage(ENGINE, COACH, WAGON, COACH, COACH, role=5, flipped=[3])
    assert stage.eye == approx([0.9, 2.475, 274], abs=0.1)
    assert stage.looks[0] == approx(math.sin(math.radians(30)), abs=0.01)
    assert stage.press("Down").eye == approx([-0.9, 2.475, 226], abs=0.1)
    cars = [stage.press(key).stance[:2] for key in ("Down", "Down", "Up", "Home", "Up", "End")]
    assert cars == [(Where.COACH, car) for car in (4, 4, 3, 1, 1, 4)]


def test_with_no_coach_the_passenger_rides_outside_and_is_told_why():
    stage = Stage().tap("5")
    assert ("no coach" in stage.said, stage.stance.where, abs(stage.eye[0]) > 1.5) == (True, Where.OUTSIDE, True)


@pytest.mark.parametrize("afoot", [False, True])
def test_a_brakeman_goes_from_car_to_car_and_to_the_ends(afoot):
    stage = Stage(role=6, flipped=[1]).press(*["Page Down"] * afoot)
    keys = ("Ctrl+Left", "Ctrl+Right", "Ctrl+Right", "Ctrl+Left", "End", "Ctrl+Right", "Ctrl+Left", "Home")
    eyes = np.array([stage.press(key).eye for key in keys])
    assert eyes[:, 2] == approx([300, 280, 260, 280, 220, 220, 240, 300], abs=2.5)
    assert (eyes[:, 0] < -1.5).all()
    assert ((eyes[:, 1] < 2.4) == afoot).all()
    assert stage.press("7").eye[2] == approx(220, abs=2.5)


def test_on_foot_the_next_coupling_is_the_next_from_where_he_stands_and_on_his_side():
    stage = Stage(role=6).press("Ctrl+Right", "Page Down").hold("Left", 2).hold("Up", 3)
    assert (stage.eye[0] > 2, 283 < stage.eye[2] < 289) == (True, True)
    assert (stage.press("Ctrl+Right").eye[2], stage.eye[0] > 2) == (approx(280, abs=0.5), True)


def test_a_brakeman_climbs_onto_the_nearest_car_even_of_another_train():
    stage = Stage(role=6, others=[(360, WAGON, WAGON)]).press("Page Down")
    stage.viewer.cast.camera.yaw_r = 0.0
    assert stage.hold("Shift+Up", 2.2).press("Page Up").eye[1:] == approx([2.7, 340], abs=2.5)
    assert stage.under_way().eye[2] == approx(340, abs=2.5)


@pytest.mark.parametrize(("role", "key"), [(1, "Right"), (1, "End"), (2, "Down"), (3, "Page Down"), (6, "End")])
def test_a_move_glides_in_real_time_even_while_paused(role, key):
    stage = Stage(role=role).tap("Esc")
    start = len(stage.trail) - 1
    trail = np.array(stage.tap(key).wait(2.5, FRAME_S).trail[start:])
    whole_m = math.dist(trail[0], trail[-1])
    assert whole_m > 1
    assert np.linalg.norm(np.diff(trail, axis=0), axis=1).max() < 0.2 * whole_m


def test_the_free_camera_starts_where_the_last_was_and_stops_at_the_ground():
    stage = Stage(role=2)
    eye = stage.eye
    assert stage.press("8").eye == approx(eye)
    slow, fast = (math.dist(stage.eye, stage.hold(chord, 1).eye) for chord in ("Up", "Shift+Up"))
    assert (slow > 15, fast / slow) == (True, approx(6))
    assert 0.5 < stage.hold("Page Down", 3).eye[1] < 1.5


def test_the_sticks_look_round_and_walk():
    stage = Stage(role=6).press("Page Down")
    heading_r, eye = stage.viewer.view.heading_r, stage.eye
    assert stage.wait(1, sticks=Sticks(look=(1, 0))).viewer.view.heading_r > heading_r + 1
    assert (stage.wait(1, sticks=Sticks(move=(0, 1))).eye - eye) @ stage.looks > 2


def test_on_a_viaduct_he_stands_by_the_rails_and_in_a_tunnel_he_stays_inside():
    assert Stage(role=6, ground=lambda x, z: -30.0).press("Page Down").eye[1] == ON_FOOT_M
    tunnel = Stage(role=6, ground=lambda x, z: 40.0).press("Page Down").hold("Shift+Down", 2)
    assert (tunnel.eye[1], abs(tunnel.eye[0]) < 5.5) == (ON_FOOT_M, True)
    assert all(tunnel.press(key).eye[1] < 5 for key in "1239")


def test_riders_stay_with_their_car_or_their_train_when_it_is_parted():
    stage = Stage(ENGINE, COACH, COACH, role=5).press("End", "7")
    stage.simulator.apply(Uncouple(1))
    stage.frame().under_way().wait(10)
    assert stage.eye[2] == approx(240, abs=2.5)
    assert stage.press("5").stance[:2] == (Where.COACH, 1)


def test_after_changing_cab_the_front_is_the_other_end():
    stage = Stage(ENGINE, WAGON, ENGINE)
    stage.simulator.apply(ChangeCab())
    assert (stage.frame().stance[:3], stage.looks[2]) == ((Where.CAB, 2, True), approx(-1, abs=0.1))
    assert [stage.press(*keys).eye[2] for keys in (["6"], ["Ctrl+Right"], ["7"])] == approx([240, 260, 300], abs=2.5)


def test_another_train_can_be_watched_and_any_crew_role_comes_back():
    stage = Stage(role=2, others=[(100, WAGON)])
    own = stage.eye
    assert stage.press("Alt+9").eye[2] == approx(own[2] - 200, abs=0.1)
    assert stage.press("Shift+9").eye == approx(own, abs=0.1)
    assert stage.press("Alt+9", "1", "2").eye == approx(own, abs=0.1)


def test_roles_go_with_the_player_back_in_time_and_to_another_train(demo_content):
    start = resolve_start(StartOptions(activity="1_morning"))
    simulator = build_simulator(start)
    recorder = start_recording(start, simulator)
    recorder.snapshot = simulator.snapshot
    stage = Stage(simulator=recorder, saves=Saver(start, recorder), role=7, ground=lambda x, z: -math.inf)

    def from_last_car_m():
        return math.dist(stage.eye, stage.snapshot.trains[0].bogie_position_m[-1].mean(axis=0))

    at_start, own = stage.eye, stage.snapshot.trains[0].id
    stage.tap("Alt+A")
    while math.dist(stage.eye, at_start) < 400:
        stage.frame(10)
    later = stage.eye
    assert math.dist(stage.tap("F8").frame().eye, later) > 100
    assert from_last_car_m() < 15
    while not any(train.can_take_over for train in simulator.query(ListTrains())) and simulator.tick < 1e5:
        stage.frame(30)
    recorder.apply(TakeOver())
    assert stage.frame().snapshot.trains[0].id != own
    assert from_last_car_m() < 15


def hills(x, z):
    return 0.9 * max(abs(x) - 2.6, 0) * (1.2 + math.sin(z / 15)) if z < 380 else -math.inf


@pytest.mark.parametrize(
    ("seed", "cars"), [(0, (ENGINE,)), (1, (ENGINE, COACH, WAGON, ENGINE)), (2, (WAGON, ENGINE, COACH))]
)
def test_whatever_is_pressed_no_camera_goes_under_the_ground_or_gets_lost(seed, cars):
    chance, stage = random.Random(seed), Stage(*cars, ground=hills, others=[(330, COACH)], flipped=[1])
    chords = [chord for id_, binding in BINDINGS.items() if id_ not in EFFECTS for chord in binding.chords]
    for turn in range(180):
        if turn == 90:
            set_off(stage.simulator, 0.25)
        if stage.snapshot.cab.speed_mps > 1:
            set_controls(stage.simulator, throttle=0, engine_brake=1)
        stage.hold(chance.choice([*chords, "Ctrl+E", "Shift+U"]), chance.choice([0, 0.1, 0.3]))
        stage.frame(0.3, drag=(chance.uniform(-0.3, 0.3), chance.uniform(-0.3, 0.3)), scroll=chance.randint(-1, 1))
    assert np.isfinite(stage.trail).all()
    assert all(y > hills(x, z) + 0.5 for x, y, z in stage.trail)


def test_zooming_in_on_the_way_somewhere_never_turns_the_view_inside_out():
    stage = Stage(role=6).press("Page Down").frame(scroll=30).tap("End")
    fields_r = [stage.frame(scroll=30).viewer.view.field_of_view_r for _ in range(20)]
    assert min(fields_r) >= 0.1


def test_a_tap_that_falls_between_two_frames_still_steers_for_one():
    stage = Stage(role=6).press("Page Down")
    heading_r = stage.viewer.view.heading_r
    turned_r = stage.tap("Alt+Right").viewer.view.heading_r
    assert turned_r > heading_r + 0.03
    assert stage.frame().viewer.view.heading_r == turned_r


def test_a_car_that_is_no_engine_has_no_instruments():
    simulator = Stage().simulator
    assert [bool(simulator.query(ReadInstruments(car))) for car in (0, 1, 9)] == [True, False, False]


def test_he_stands_on_a_platform_and_on_the_ballast_across_the_train_from_it(demo_content):
    """The demo's platforms are 1.24 m above the foot of the ballast, and the tutorial's is on the driver's side."""
    options = StartOptions(str(demo_content / "ROUTES" / "VALE"), activity="1_tutorial", living_world=True)
    stage = Stage(simulator=build_simulator(resolve_start(options)), ground=lambda x, z: -math.inf, hud=False)
    line_m = stage.snapshot.trains[0].bogie_position_m[0, 0, 1]
    assert stage.press("1", "Page Down").eye[1] - line_m - 1.24 == approx(1.7, abs=0.15)
    assert stage.press("9", "Page Down").eye[1] - line_m == ON_FOOT_M


def test_keys_that_make_no_sense_in_the_settings_cost_only_themselves():
    keys = {"horn": ("", "+", "Ctrl++", "ü" * 999), "help": (), "no.such.thing": ("W",), "role.front": ("shift + f1",)}
    stage = Stage(keys=keys | {"role.rear": ("F1",), "throttle.up": ("Ctrl",)})
    assert [stage.tap(key).said for key in ("W", "Shift+F1", "F1")] == [
        "Reverser: Forward",
        "Front railfan",
        "Rear railfan",
    ]
