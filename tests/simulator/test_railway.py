"""Several trains: coupling, parting, collisions, buffers, the wire and fuel."""

import math

import numpy as np
import pytest
from pytest import approx

from msts.stock import Coupling, Engine, Supply, Wagon
from physics.cars import ElectricLocomotive, TrainCar
from simulator.commands import ConnectHoses, Refuel, SetAngleCock, SetHandbrake, Uncouple
from simulator.queries import AlongTrain, TakeStock
from simulator.track.graph import Place
from simulator.track.lineside import FuelPoint
from tests.simulator.runs import ENGINE, WAGON, centres, run_until, said, set_controls, set_off, simulator_on, standing
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN, Plan, backward, forward, line, station

LINE = line(3000)
STATION = station().layout()
SHORT = TrainCar(Wagon(mass_kg=2e4, size_m=(3, 4, 10)))


def is_one_train(snapshot):
    return len(snapshot.trains) == 1


def is_standing(snapshot):
    return all(np.abs(train.speed_mps).max() < 0.01 for train in snapshot.trains)


def test_uncoupled_wagons_stay_behind_with_their_brakes_on():
    layout = line(3000, rise=0.02)
    simulator = simulator_on(layout)
    before = centres(simulator.snapshot())[1:]
    simulator.apply(Uncouple())
    set_off(simulator)
    simulator.update(90)
    snapshot = simulator.snapshot()
    assert [len(train.cars) for train in snapshot.trains] == [1, 2]
    assert snapshot.cab.distance_m > 500
    assert centres(snapshot, 1) == approx(before, abs=0.05)


def test_the_driver_keeps_the_part_with_the_engine():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 100, WAGON, WAGON, ENGINE))
    simulator.apply(Uncouple())
    snapshot = simulator.snapshot()
    assert [look.car_class for look in snapshot.trains[snapshot.cab.train].cars] == ["diesel"]
    assert snapshot.cab.car == 0


def test_a_moving_train_is_not_uncoupled():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 100, ENGINE, WAGON, speed_mps=5))
    simulator.apply(Uncouple())
    assert is_one_train(simulator.snapshot())


@pytest.mark.parametrize("own_end", [1, -1])
@pytest.mark.parametrize("loose_way", [forward(1), backward(1)])
def test_trains_couple_by_either_end_and_no_car_jumps(own_end, loose_way):
    engine = standing(LINE, forward(1), 1500 + ENGINE.length_m / 2 - 28 * own_end, ENGINE, speed_mps=own_end)
    simulator = simulator_on(LINE, engine, standing(LINE, loose_way, 1515, WAGON, SHORT))
    loose = simulator.snapshot().trains[1]
    snapshot = run_until(simulator, is_one_train, seconds=20, step_s=0.02)
    (train,) = snapshot.trains
    for car, look in enumerate(loose.cars):
        joined = next(index for index, other in enumerate(train.cars) if other is look)
        assert train.bogie_position_m[joined] == approx(loose.bogie_position_m[car], abs=0.05)
        assert train.bogie_forward[joined] == approx(loose.bogie_forward[car])
    assert snapshot.cab.car == (2 if own_end > 0 else 0)
    assert said(simulator) == ["Coupled. The brake hoses are not connected yet"]
    assert simulator.query(TakeStock()).collisions == 0


def test_wagons_that_were_coupled_astride_points_stay_on_their_road():
    astride = standing(STATION, forward(LOOP), 70, *[WAGON] * 4)
    simulator = simulator_on(STATION, standing(STATION, forward(APPROACH), 980, ENGINE, speed_mps=1), astride)
    front = centres(simulator.snapshot(), 1)[0]
    assert centres(run_until(simulator, is_one_train, step_s=0.1))[0] == approx(front, abs=0.1)
    assert front[0] > 6


def test_coupled_wagons_keep_their_brakes_on_until_the_hoses_are_connected():
    engine = standing(LINE, forward(1), 500, ENGINE, speed_mps=-1)
    simulator = simulator_on(LINE, engine, standing(LINE, forward(1), 475, WAGON, WAGON))
    simulator.update(200)
    set_controls(simulator, reverser=1)
    assert "connect the hoses" in simulator.snapshot().cab.advice
    assert simulator.query(AlongTrain()).cylinder_pa[-1] > 2e5
    simulator.apply(ConnectHoses(True))
    simulator.update(200)
    assert simulator.query(AlongTrain()).cylinder_pa[-1] < 1e4


def test_a_shut_angle_cock_keeps_the_brake_from_the_cars_behind():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 100, ENGINE, WAGON, WAGON, speed_mps=10))
    simulator.apply(SetAngleCock(1, front=False, open=False))
    set_controls(simulator, train_brake=1)
    simulator.update(15)
    assert (simulator.query(AlongTrain()).cylinder_pa > 1e5).tolist() == [True, True, False]


def test_a_handbrake_stops_a_rolling_train():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 100, ENGINE, WAGON, speed_mps=2))
    simulator.apply(SetHandbrake(1, True))
    assert run_until(simulator, is_standing).cab.distance_m < 30


def test_a_broken_coupler_makes_two_trains_and_both_stop():
    weak = TrainCar(Wagon(mass_kg=4e4, size_m=(3, 4, 20), couplings=(Coupling(break_n=(2.5e5, 2.5e5)),)))
    heavy = [TrainCar(Wagon(mass_kg=1.2e5, size_m=(3, 4, 20)))] * 12
    simulator = simulator_on(LINE, standing(LINE, forward(1), 500, ENGINE, ENGINE, ENGINE, weak, *heavy, speed_mps=2))
    set_off(simulator)
    run_until(simulator, lambda snapshot: len(snapshot.trains) == 2, seconds=60)
    assert "broke" in said(simulator)[-1]
    set_controls(simulator, throttle=0)
    assert sum(len(train.cars) for train in run_until(simulator, is_standing, seconds=60).trains) == 16


def test_running_into_standing_wagons_at_speed_is_a_wreck():
    engine = standing(LINE, forward(1), 400, ENGINE, WAGON, speed_mps=15)
    simulator = simulator_on(LINE, engine, standing(LINE, forward(1), 500, WAGON, WAGON))
    simulator.update(4.5)
    assert "Collision at 53 km/h" in said(simulator) or "Collision at 54 km/h" in said(simulator)
    run_until(simulator, is_standing, seconds=60)
    stock = simulator.query(TakeStock())
    assert (stock.collisions, stock.derailed) == (1, True)


def test_running_into_the_side_of_a_train_at_points_derails_both():
    astride = standing(STATION, forward(BEYOND), 50, *[WAGON] * 5)
    simulator = simulator_on(STATION, standing(STATION, forward(LOOP), 500, ENGINE, speed_mps=8), astride)
    snapshot = run_until(simulator, is_standing, seconds=60)
    stock = simulator.query(TakeStock())
    assert (stock.collisions, stock.derailed, len(snapshot.trains)) == (1, True, 2)
    assert stock.distance_m < 130


def test_a_train_on_the_next_track_is_passed():
    engine = standing(STATION, forward(APPROACH), 900, ENGINE, speed_mps=15)
    simulator = simulator_on(STATION, engine, standing(STATION, forward(LOOP), 300, WAGON))
    simulator.update(60)
    snapshot = simulator.snapshot()
    assert (len(snapshot.trains), said(simulator)) == (2, [])
    assert centres(snapshot)[0, 2] > 1600


def test_stock_that_has_stood_long_is_woken_by_coupling():
    engine = standing(STATION, forward(MAIN), 100, ENGINE)
    simulator = simulator_on(STATION, engine, standing(STATION, forward(MAIN), 121, WAGON))
    simulator.update(100)
    asleep = simulator.snapshot().trains[1]
    assert simulator.snapshot().trains[1] is asleep
    set_off(simulator, throttle=0.25)
    assert len(run_until(simulator, is_one_train, seconds=60).trains[0].cars) == 2


def test_buffers_hold_a_slow_train():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 2995, ENGINE, speed_mps=1))
    set_off(simulator, throttle=0.125)
    simulator.update(40)
    cab = simulator.snapshot().cab
    assert (cab.line_end_m, cab.advice) == (approx(0, abs=0.5), "The train is against the buffer stop")
    assert not simulator.query(TakeStock()).derailed


def test_a_fast_train_goes_through_the_buffers_and_derails():
    simulator = simulator_on(LINE, standing(LINE, forward(1), 2990, ENGINE, WAGON, speed_mps=15))
    simulator.update(1)
    assert "hit the buffers" in said(simulator)[0]
    assert 3000 < centres(run_until(simulator, is_standing, seconds=60))[0, 2] < 3060
    stock = simulator.query(TakeStock())
    assert (stock.collisions, stock.derailed) == (1, True)


def test_a_train_that_ignores_the_warning_overturns_outwards_on_a_curve():
    layout = line(500, (300, 1 / 100), 500)
    simulator = simulator_on(layout, standing(layout, forward(1), 100, ENGINE, speed_mps=35), line_speed_mps=50.0)
    assert "Too fast for the curve" in simulator.snapshot().cab.advice
    snapshot = run_until(simulator, is_standing, seconds=120)
    assert "overturned" in said(simulator)[0]
    assert snapshot.trains[0].roll_r[0] > math.radians(30)


def test_an_electric_engine_has_no_power_beyond_the_wire():
    plan = Plan()
    plan.track(200, 3000, rise=0.01)
    layout = plan.layout()
    electric = ElectricLocomotive(Wagon(mass_kg=8e4, size_m=(3, 4, 17)), Engine(max_power_w=3e6, max_force_n=2e5))
    simulator = simulator_on(layout, standing(layout, forward(1), 150, electric), wired=np.array([True, False]))
    set_off(simulator, throttle=0.25)
    run_until(simulator, lambda snapshot: snapshot.cab.distance_m > 70)
    assert simulator.snapshot().cab.advice == "This track is not electrified"


def fuel(simulator):
    return next(gauge.value for gauge in simulator.snapshot().cab.gauges if gauge.label == "Fuel")


def thirsty_engine_by(offset_m, supply=Supply.DIESEL):
    simulator = simulator_on(LINE, fuel_points=(FuelPoint(Place(forward(1), offset_m), supply),))
    simulator.update(1200)
    simulator.apply(Refuel())
    return simulator


def test_an_engine_fills_up_at_a_fuel_point():
    simulator = thirsty_engine_by(90)
    assert fuel(simulator) < 0.9995
    simulator.update(20)
    assert fuel(simulator) == approx(1, abs=1e-4)
    assert said(simulator)[-2:] == ["Refuelling", "Full of diesel"]


def test_a_fuel_point_out_of_reach_or_of_the_wrong_kind_gives_nothing():
    assert said(thirsty_engine_by(150))[-1] == "The diesel point is 47 m out of reach"
    assert said(thirsty_engine_by(90, Supply.WATER))[-1] == "There is no fuel or water point for this train here"
