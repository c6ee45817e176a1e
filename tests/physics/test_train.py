"""A train as a whole: repeatability, symmetry, changes of make-up, and accidents."""

import math

import numpy as np
import pytest
from pytest import approx

from common.units import KMH, PSI
from msts.stock import Coupling
from physics import driving
from physics.controls import Control
from physics.events import EventKind
from physics.instruments import advice
from physics.line import Line
from physics.train import TrainDynamics
from tests.physics.rigs import LEVEL, car, diesel, electric, freight_train, record, released, run, steam

HILLS = Line.make(np.arange(-1000, 4000, 50), 3 * np.sin(np.arange(100) / 5), np.cos(np.arange(100)) / 900)
CARS = [diesel(), car(), electric(), car(25, 9), steam(), car(60, 22)]
SCRIPT = (
    (0, lambda train: train.move(Control.TRAIN_BRAKE, -1)),
    (500, lambda train: train.move(Control.REVERSER, 1)),
    (10, lambda train: train.set(Control.THROTTLE, 0.75)),
    (2000, lambda train: train.set(Control.THROTTLE, 0)),
    (1, lambda train: train.move(Control.TRAIN_BRAKE, 1)),
    (77, lambda train: train.release(Control.TRAIN_BRAKE)),
    (300, lambda train: None),
)


def state(train):
    return b"".join(array.tobytes() for array in train.arrays().values())


def drive(train, ticks_per_call=10**6, between=lambda train: train, line=HILLS):
    for ticks, command in SCRIPT:
        while ticks:
            ticks -= train.advance(line, min(ticks, ticks_per_call))
        command(train)
        train = between(train)
    assert 1 < abs(train.mean_speed_mps) < 40
    return train


def kinds(train):
    return {event.kind for event in train.take_events()}


@pytest.mark.parametrize("ticks_per_call", [1, 7, 160])
def test_the_state_is_the_same_however_ticks_are_grouped(ticks_per_call):
    assert state(drive(TrainDynamics(CARS), ticks_per_call)) == state(drive(TrainDynamics(CARS)))


def test_a_saved_and_resumed_train_goes_on_exactly_the_same():
    def resumed(train):
        fresh = TrainDynamics(CARS)
        fresh.restore({name: np.frombuffer(array.tobytes(), array.dtype) for name, array in train.arrays().items()})
        return fresh

    assert state(drive(TrainDynamics(CARS), between=resumed)) == state(drive(TrainDynamics(CARS)))


def test_a_mirrored_train_with_flipped_cars_moves_the_same():
    cars, mirrored = CARS[:4], TrainDynamics(CARS[:4])
    mirrored.turn_round()
    knots = HILLS.knots[1:]
    straight, backwards = (Line.make((s * knots["distance_m"])[::s], knots["height_m"][::s]) for s in (1, -1))
    expected_m = drive(TrainDynamics(cars), line=straight).position_m
    assert -drive(mirrored, line=backwards).position_m[::-1] == approx(expected_m, abs=0.01)
    assert drive(TrainDynamics(cars, [False, True, True, True]), line=straight).position_m == approx(expected_m)


def test_turning_round_twice_changes_nothing():
    train = drive(TrainDynamics(CARS))
    before = train.rows.copy()
    train.turn_round()
    train.turn_round()
    assert (train.rows == before).all()


def test_a_flipped_cab_drives_the_other_way():
    train = released([diesel(), car()], flipped=[True, False])
    train.set(Control.THROTTLE, 1)
    assert train.facing == -1 and run(train, 20).mean_speed_mps < -5


def test_a_pull_draws_out_the_slack_and_rigid_bars_have_none():
    def drawn_out_m(coupling):
        train = released([diesel(), *[car(couplings=(coupling,))] * 21])
        train.set(Control.THROTTLE, 0.125)
        before_m = train.position_m[1] - train.position_m[-1]
        return run(train, 120).position_m[1] - train.position_m[-1] - before_m

    assert 20 * 0.1 < drawn_out_m(Coupling("Chain", r0_m=(0, 0.2))) < 20 * 0.12
    assert drawn_out_m(Coupling("Automatic", r0_m=(0, 0.2), rigid=True)) < 0.06


def test_a_coupler_breaks_at_the_strength_in_its_file():
    train = TrainDynamics([diesel(), diesel(), *[car(couplings=(Coupling(break_n=(900e3, 600e3)),))] * 20])
    train.set(Control.REVERSER, 1)
    train.set(Control.THROTTLE, 0.625)
    assert not kinds(run(train, 60))
    train.set(Control.THROTTLE, 1)
    assert kinds(run(train, 60)) == {EventKind.COUPLER_BROKE}


def test_uncoupled_cars_stay_braked_while_the_engine_drives_off():
    train = freight_train(5)
    rest = train.split(3)
    train.set(Control.THROTTLE, 1)
    assert run(train, 30).mean_speed_mps > 5 and not train.cylinder_pa.any()
    assert run(rest, 30).cylinder_pa.min() > 70 * PSI and rest.lead == -1


@pytest.mark.parametrize("count", [1, 30])
def test_cars_coupled_on_release_once_their_hoses_are_connected(count):
    train = freight_train(2)
    train.join(TrainDynamics([car()] * count, front_m=train.rear_m), connect_hoses=False)
    assert "does not reach" in advice(run(train, 30))
    train.connect_hoses(True)
    assert not run(train, 600).cylinder_pa.any() and train.pipe_pa == approx(90 * PSI, rel=0.02)


def test_the_cab_is_kept_when_the_engine_is_the_one_behind():
    ahead, engine = TrainDynamics([car()] * 2), released([diesel()], front_m=-30.4)
    ahead.join(engine)
    assert ahead.lead == 2 and ahead.value(Control.REVERSER) == 1 and not run(ahead, 300).cylinder_pa.any()


@pytest.mark.parametrize(("kmh", "wrecked"), [(8, False), (30, True), (120, True)])
def test_a_hard_collision_derails_cars_and_a_yard_impact_does_not(kmh, wrecked):
    train = TrainDynamics([car()] * 5)
    train.join(released([diesel(), *[car()] * 5], kmh * KMH, front_m=train.rear_m))
    assert run(train, 300).derailed.any() == wrecked == (EventKind.DERAILED in kinds(train))
    assert not train.speed_mps.any() and (np.diff(train.position_m) < 0).all()


@pytest.mark.parametrize(("kmh", "through"), [(6, False), (40, True)])
def test_buffers_stop_a_slow_train_and_a_fast_one_goes_through(kmh, through):
    train = run(freight_train(5, speed_mps=kmh * KMH), 60, Line.make([0], [0], front_buffer_m=5))
    assert EventKind.HIT_BUFFERS in kinds(train)
    assert train.derailed[0] == through == (train.front_m > 5.001) and abs(train.mean_speed_mps) < 0.5


@pytest.mark.parametrize(("share", "over"), [(0.95, False), (1.15, True)])
def test_a_train_overturns_outwards_on_a_curve_taken_too_fast(share, over):
    speed_mps = share * math.sqrt(driving.overturning_mps2(freight_train(3)) * 300)
    train = run(freight_train(3, speed_mps=speed_mps), 60, Line.make([0, 2000], [0, 0], [1 / 300, 0]))
    assert 130 < speed_mps / share / KMH < 140, "a centre of gravity 1.8 m up, with some cant"
    assert (EventKind.OVERTURNED in kinds(train)) == over
    assert train.roll_r[0] == approx(math.pi / 2 * over) and (train.mean_speed_mps == 0) == over


def test_a_tunnel_multiplies_only_the_air_resistance():
    open_n, tunnel_n = (
        [driving.resistance_n(run(freight_train(5), 0.02, line), speed_mps) for speed_mps in (0, 30)]
        for line in (LEVEL, Line.make([0], [0], tunnel=[True]))
    )
    air_n = freight_train(5).rows["davis_c_ns2pm2"].sum() * 30**2
    assert tunnel_n[0] == open_n[0] and 2 <= 1 + (tunnel_n[1] - open_n[1]) / air_n <= 3


def test_weightless_dummies_between_heavy_cars_do_not_shake_the_train():
    dummy = car(0.001, 0.1)
    train = released([diesel(), dummy, car(130), dummy, dummy, car(130)])
    train.set(Control.THROTTLE, 1)
    spread_mps = record(run(train, 30), 10, lambda train: np.ptp(train.speed_mps))[1]
    assert spread_mps.max() < 0.01 and not kinds(train)
