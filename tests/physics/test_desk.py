"""How handles answer keys, and what the driver is told."""

import pytest
from pytest import approx

from msts.stock import DynamicBrake
from physics.controls import Control
from physics.instruments import advice, handles
from physics.train import TrainDynamics
from tests.physics.rigs import VACUUM, car, diesel, electric, lever, released, run, slope, steam

DYNAMIC = DynamicBrake(150e3)


def test_a_notched_handle_moves_one_notch_however_long_its_key_is_held():
    train = TrainDynamics([diesel()])
    assert train.move(Control.THROTTLE, 1) == "Throttle: Notch 1"
    assert run(train, 3).value(Control.THROTTLE) == 0.125


def test_a_smooth_handle_moves_five_steps_a_second_until_its_key_is_let_go():
    train = TrainDynamics([electric(throttle=lever())])
    train.move(Control.THROTTLE, 1)
    assert run(train, 1).release(Control.THROTTLE) == "Throttle: 60%"
    assert run(train, 1).value(Control.THROTTLE) == approx(0.6)


def test_a_held_brake_handle_stops_at_each_detent():
    notches = (0, False, "release"), (0.3, True, "graduatedselflaplimited"), (0.8, False, "suppression")
    train = released([diesel(train_brake=lever(*notches, (1, False, "emergency")))])
    train.move(Control.TRAIN_BRAKE, 1)
    assert {handle.text for handle in handles(run(train, 10))} >= {"Suppression"}
    assert train.move(Control.TRAIN_BRAKE, 1) == "Train brake: Emergency"


def test_reverser_throttle_and_dynamic_brake_are_interlocked():
    train = released([diesel(dynamic_brake=DYNAMIC)])
    train.move(Control.THROTTLE, 1)
    assert "Shut the throttle" in train.move(Control.REVERSER, -1) and train.value(Control.REVERSER) == 1
    assert "Shut the throttle" in train.move(Control.DYNAMIC_BRAKE, 1)
    train.move(Control.THROTTLE, -1)
    assert train.move(Control.DYNAMIC_BRAKE, 1) == "Dynamic brake: Set up"
    assert train.move(Control.DYNAMIC_BRAKE, 1) == "Dynamic brake: 5%"
    assert "dynamic brake off" in train.move(Control.THROTTLE, 1) and train.value(Control.THROTTLE) == 0


def test_a_combined_handle_passes_through_idle_into_braking_and_back():
    train = released([diesel(dynamic_brake=DYNAMIC, combined="dynamic")], 20.0)
    told = [train.move(Control.THROTTLE, way) for way in (1, -1, -1, -1, 1, 1)]
    assert [text.partition(": ")[2] for text in told] == ["Notch 1", "Idle", "Set up", "5%", "Set up", "Notch 1"]


def test_a_missing_control_or_a_senseless_value_changes_nothing():
    train = TrainDynamics([diesel()])
    assert train.toggle(Control.PANTOGRAPH) == "This engine has no pantograph control"
    assert "cannot" in train.set(Control.THROTTLE, float("nan")) and train.value(Control.THROTTLE) == 0


def test_the_emergency_key_works_on_a_handle_with_no_such_notch():
    train = released([diesel(train_brake=lever()), car()], 20.0)
    train.emergency()
    assert run(train, 3).pipe_pa[1] < 1e3


@pytest.mark.parametrize("cars", [[diesel(), car()], [electric(), car()], [steam(), *[car(30, brakes=VACUUM)] * 6]])
def test_a_newcomer_who_follows_the_advice_gets_moving(cars):
    train = run(TrainDynamics(cars), 1)
    for word, control, way in (("ear|everser", Control.REVERSER, 1), ("train brake", Control.TRAIN_BRAKE, -1)):
        assert any(part in advice(train) for part in word.split("|"))
        train.move(control, way)
        run(train, 5).release(control)
    assert advice(train).startswith("The brakes are still releasing")
    assert advice(run(train, 40)).startswith("Open the")
    for _ in range(3):
        train.move(Control.THROTTLE, 1)
        run(train, 0.1).release(Control.THROTTLE)
    assert run(train, 20).mean_speed_mps > 1 and advice(train) == ""


@pytest.mark.parametrize(
    ("control", "value", "cause"),
    [
        (Control.ENGINE_BRAKE, 1, "engine brake is on"),
        (Control.HANDBRAKES, 1, "Handbrakes are on 2 cars"),
        (Control.DIESEL_ENGINE, 0, "diesel engine is stopped"),
        (Control.DYNAMIC_BRAKE, 1, "dynamic brake is on"),
    ],
)
def test_the_cause_of_a_stand_is_named(control, value, cause):
    train = released([diesel(dynamic_brake=DYNAMIC), car()])
    train.set(control, value)
    assert cause in advice(run(train, 10))


@pytest.mark.parametrize(("cars", "cause"), [(20, "too heavy for this 2.0% gradient"), (8, "needs more power")])
def test_a_train_that_is_too_heavy_is_told_from_one_short_of_throttle(cars, cause):
    train = released([diesel(), *[car()] * cars])
    train.set(Control.THROTTLE, 0.25)
    assert cause in advice(run(train, 20, slope(0.02)))
