"""The switches that only show or sound, and what each car is said to be doing."""

import pytest

from demo.standins import VEHICLES
from physics.controls import Control
from physics.doings import Guise, doings_of
from physics.instruments import advice
from physics.library import load_car
from physics.line import Line
from physics.train import TrainDynamics


@pytest.fixture
def cars(demo_content):
    return lambda *kinds: [load_car(demo_content / VEHICLES[kind]) for kind in kinds]


def test_the_horn_sounds_on_the_leading_engine_while_its_key_is_held(cars):
    train = TrainDynamics(cars("diesel", "diesel"))
    assert train.move(Control.HORN, 1) == "Horn: On"
    assert doings_of(train)["horn"].tolist() == [1, 0]
    train.release(Control.HORN)
    assert not doings_of(train)["horn"].any()


def test_doors_open_on_the_drivers_side_however_each_car_is_turned_and_only_at_a_stand(cars):
    train = TrainDynamics(cars("diesel", "coach", "coach"), [False, False, True])
    train.toggle(Control.DOORS_LEFT)
    doings = doings_of(train)
    assert (doings["doors_left"].tolist(), doings["doors_right"].tolist()) == ([1, 1, 0], [0, 0, 1])
    train.set(Control.THROTTLE, 0.5)
    assert advice(train) == "The left doors are open: shut them"
    moving = TrainDynamics(cars("diesel", "coach"), speed_mps=10)
    assert moving.toggle(Control.DOORS_LEFT) == "Stop the train before opening the doors"


def test_the_ends_follow_the_way_that_the_driver_faces_and_loose_stock_is_dark(cars):
    train = TrainDynamics(cars("diesel", "coach", "diesel"))
    assert doings_of(train)["end"].tolist() == [1, 0, -1]
    train.take_cab(2, -1)
    assert doings_of(train)["end"].tolist() == [-1, 0, 1]
    assert doings_of(TrainDynamics(cars("diesel")))[["end", "headlights"]].tolist() == [(2, 1)]
    assert doings_of(TrainDynamics(cars("van"), driven=False))["headlights"] == 0


def test_a_shovelful_goes_from_the_tender_to_the_fire(cars):
    train = TrainDynamics(cars("steam", "tender"))
    before = train.engines[["coal_kg", "fire_kg"]][0].item()
    train.move(Control.SHOVEL, 1)
    train.release(Control.SHOVEL)
    assert train.engines[["coal_kg", "fire_kg"]][0].item() == pytest.approx((before[0] - 8, before[1] + 8))


def test_an_engine_under_power_is_seen_to_work_and_so_is_a_lumped_one(cars):
    train = TrainDynamics(cars("diesel", "coach"), speed_mps=5)
    train.set(Control.REVERSER, 1)
    train.set(Control.THROTTLE, 1)
    train.advance(Line.level(), 1500)
    guise = Guise(train.cars, [False, False])
    for doings in (doings_of(train), guise.doings(1, 5, 0.3)):
        assert doings["rpm"].tolist() == pytest.approx([1, 0], abs=0.01)
    braking = guise.doings(1, 5, -0.4)
    assert (braking["throttle"][0], braking["cylinder"][1]) == (0, 0.5)
