"""What a cab's instruments are told."""

from pytest import approx

from common.units import INHG
from physics.controls import Control
from physics.readings import readings
from tests.physics.rigs import car, diesel, released, run, steam


def test_the_accelerometer_agrees_with_the_change_in_speed():
    train = released([diesel(), car()], 10.0)
    train.set(Control.REVERSER, 1)
    for control, value in ((Control.THROTTLE, 1), (Control.THROTTLE, 0), (Control.TRAIN_BRAKE, 0.6)):
        train.set(control, value)
        run(train, 12)
        read, before_mps = readings(train, 0), train.mean_speed_mps
        run(train, 0.2)
        assert read["acceleration_mps2"] == approx((train.mean_speed_mps - before_mps) / 0.2, rel=0.05, abs=0.003)
        assert read["wheel_speed_mps"] == approx(before_mps, rel=0.03)


def test_a_vacuum_reads_as_its_depth_and_a_wagon_has_no_instruments():
    train = released([steam(), car()])
    assert readings(train, 0)["pipe_pa"] == approx(21 * INHG, rel=0.02)
    assert readings(train, 1) == {}
