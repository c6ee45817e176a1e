"""Diesel, electric and steam engines at work, adhesion, and the devices that watch the driver."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from common.conditions import Weather
from common.units import KMH, MPH, PSI
from msts.stock import Curve, Diesel, Monitor, Supply
from physics import driving
from physics.cars import CabCar, SteamLocomotive, TrainCar
from physics.controls import Control
from physics.events import EventKind
from physics.instruments import advice, gauges
from physics.line import Line
from physics.train import TrainDynamics
from tests.physics.rigs import VACUUM, car, diesel, electric, on_rollers, record, released, run, steam, until, wagon


def working(engine, speed_mps, throttle=1.0, **more):
    train = on_rollers(released([engine], **more), speed_mps)
    train.set(Control.THROTTLE, throttle)
    return train


def pull_n(train):
    return train.rows["traction_n"].sum()


def gauge(train, label):
    return next(each.value for each in gauges(train) if each.label == label)


def test_a_diesel_loads_up_as_its_engine_speeds_up():
    train = working(diesel(diesel=Diesel(idle_rpm=300, max_rpm=900, rpm_per_s=30)), 20.0)
    assert gauge(run(train, 10), "Engine speed") == approx(600) and pull_n(train) < 0.5 * 90e3
    assert gauge(run(train, 11), "Engine speed") == approx(900) and pull_n(train) == approx(1.8e6 / 20, rel=0.01)


def test_a_diesel_stops_starts_runs_dry_and_is_refuelled():
    train = working(diesel(diesel=Diesel(tank_m3=0.03)), 20.0)
    train.toggle(Control.DIESEL_ENGINE)
    assert pull_n(run(train, 20)) == 0 and gauge(train, "Engine speed") == 0
    train.toggle(Control.DIESEL_ENGINE)
    assert pull_n(run(train, 30)) > 80e3
    assert pull_n(run(train, 300)) == 0 and advice(train) == "The fuel tank is empty"
    assert [event.kind for event in train.take_events()] == [EventKind.ENGINE_FAILED]
    assert train.refuel(0, Supply.COAL) is None and train.refuel(0, Supply.DIESEL, 1) == approx(0.5)
    assert pull_n(run(train, 30)) > 80e3


def test_hot_motors_are_held_to_their_continuous_rating():
    train = working(diesel(continuous_force_n=280e3), 1.0)
    assert pull_n(run(train, 300)) == approx(396e3, rel=0.01)
    assert pull_n(run(train, 5000)) == approx(280e3, rel=0.02)


GEARS = {"gear_speeds_mps": (7, 12, 19, 31), "gear_forces_n": (50e3, 30e3, 20e3, 12e3)}


def railcar(operation):
    return released([diesel(tonnes=35, max_power_w=300e3, diesel=Diesel(gear_operation=operation, **GEARS))])


def test_an_automatic_gearbox_changes_up_with_a_break_in_power():
    train = railcar("Automatic")
    train.set(Control.THROTTLE, 1)
    gears, forces_n = record(train, 120, lambda train: (train.engines[0]["gear"], pull_n(train)), every_s=0.5)[1].T
    assert list(np.unique(gears)) == [1, 2, 3, 4] and (np.diff(gears) >= 0).all()
    assert np.abs(forces_n[1:][np.diff(gears) > 0]).max() < 3e3


def test_a_manual_gearbox_stays_in_its_gear():
    train = railcar("Manual")
    train.set(Control.THROTTLE, 1)
    assert run(train, 60).mean_speed_mps == approx(7, rel=0.04)
    train.move(Control.GEAR, 1)
    assert run(train, 60).mean_speed_mps == approx(12, rel=0.04)


def test_an_electric_needs_pantograph_wire_and_breaker():
    train, unwired = working(electric(breaker="Manual"), 20.0), Line.make([0], [0], wired=[False])
    assert pull_n(run(train, 5)) == approx(90e3, rel=0.01)
    train.toggle(Control.PANTOGRAPH)
    assert pull_n(run(train, 5)) == 0 and "pantograph is down" in advice(train)
    train.toggle(Control.PANTOGRAPH)
    assert pull_n(run(train, 10)) == 0 and "breaker is open" in advice(train)
    train.set(Control.BREAKER, 1)
    assert pull_n(run(train, 10)) > 80e3
    assert pull_n(run(train, 5, unwired)) == 0 and "not electrified" in advice(train)


@pytest.mark.parametrize(("throttle", "speed_mps", "force_n"), [(1, 5, 250e3), (0.75, 10, 150e3), (0.25, 40, 25e3)])
def test_force_curves_are_interpolated_in_speed_and_throttle(throttle, speed_mps, force_n):
    curves = (Curve(0.5, (0, 20), (150e3, 50e3)), Curve(1, (0, 10, 30), (300e3, 200e3, 100e3)))
    assert pull_n(run(working(electric(curves=curves), speed_mps, throttle), 10)) == approx(force_n, rel=0.01)


def test_a_curve_that_starts_from_nothing_still_starts_the_train():
    curves = (Curve(1, (0, 0.3, 30), (0, 300e3, 100e3)),)
    assert pull_n(run(working(electric(curves=curves), 0.0), 10)) == approx(300e3, rel=0.01)


def test_there_is_no_force_and_no_nan_above_top_speed():
    assert pull_n(run(working(electric(max_speed_mps=30), 60.0), 10)) == 0


def test_engines_of_every_kind_work_in_multiple_from_a_cab_car_whichever_way_they_face():
    cab_car = diesel(kind=CabCar)
    train = on_rollers(released([cab_car, diesel(), electric(), steam()], flipped=[False, True, False, True]), 10.0)
    train.set(Control.THROTTLE, 1)
    assert list(run(train, 30).rows["traction_n"] > 80e3) == [False, True, True, True]


def test_wheels_slip_in_rain_pull_less_and_grip_again_on_sand():
    train = working(diesel(tonnes=100, max_force_n=270e3), 1.0, weather=Weather.RAIN)
    assert pull_n(run(train, 20)) < 150e3 and advice(train).startswith("Wheel slip")
    assert train.rolled_m[0] > 1.5 * train.front_m
    train.set(Control.THROTTLE, 0)
    run(train, 5).toggle(Control.SANDER)
    train.set(Control.THROTTLE, 1)
    assert pull_n(run(train, 30)) == approx(270e3, rel=0.01) and not driving.forces(train).slipping


def test_creep_control_holds_the_wheels_just_short_of_slipping():
    train = working(diesel(tonnes=100, max_force_n=270e3, anti_slip=True), 0.0, weather=Weather.RAIN)
    assert not record(train, 30, lambda train: driving.forces(train).slipping)[1].any()
    assert pull_n(train) == approx(0.65 * 0.3315 * 981e3, rel=0.05)


def test_the_automatic_fireman_keeps_pressure_and_water_through_work_and_rest():
    train = released([steam(), *[car(35, 20, VACUUM)] * 10])
    for level, seconds in ((1, 1200), (0, 600), (0.5, 600)):
        for _ in range(seconds // 2):
            driving.demand_traction(run(train, 2), level)
            assert 215 < gauge(train, "Boiler") / PSI < 251 and 0.15 < gauge(train, "Water glass") < 1
    assert 0.3 < gauge(train, "Water") < gauge(train, "Coal") < 0.95


def test_the_files_indicated_power_is_not_exceeded():
    engine = steam().engine
    limited = SteamLocomotive(steam().wagon, replace(engine, steam=replace(engine.steam, indicated_w=1e6)))
    assert pull_n(run(working(limited, 20.0), 10)) == approx(1e6 / 20, rel=0.01)


def test_full_gear_at_speed_beats_the_boiler():
    train = working(steam(), 25.0)
    assert gauge(run(train, 600), "Boiler") < 150 * PSI


def by_hand(speed_mps, **handles):
    train = working(steam(), speed_mps, 1.0 if speed_mps else 0.0)
    train.set(Control.REVERSER, 0.2)
    for name, value in {"manual_firing": 1, **handles}.items():
        train.set(Control(name), value)
    return train


def test_a_hand_fired_engine_keeps_steam_when_fired_and_loses_it_when_not():
    assert gauge(run(by_hand(20.0, firing_rate=0.6, injector_1=0.7), 1200), "Boiler") > 230 * PSI
    train = run(by_hand(20.0, injector_1=0.4), 2400)
    assert advice(train) == "Not enough steam: the fire needs coal"


def test_the_safety_valves_hold_the_pressure_with_the_blower_on():
    pressures_pa = record(by_hand(0.0, blower=1, firing_rate=0.3), 300, lambda t: t.engines[0]["boiler_pa"])[1]
    assert pressures_pa.max() / PSI == approx(250, abs=0.1) and pressures_pa[-3000:].min() / PSI == approx(246, abs=0.2)


def test_an_injector_raises_the_water_and_lowers_the_pressure():
    train = run(by_hand(0.0, injector_2=1), 60)
    assert gauge(train, "Water glass") > 0.75 and gauge(train, "Boiler") < 235 * PSI


def test_a_dry_boiler_drops_its_fire_until_it_is_watered():
    train = by_hand(20.0, firing_rate=0.6)
    until(train, lambda train: "low on water" in advice(train), every_s=1)
    until(train, lambda train: train.take_events(), every_s=1)
    assert gauge(run(train, 60), "Fire") == 0
    train.refuel(0, Supply.WATER)
    assert gauge(train, "Fire") == approx(1)


def test_a_tender_carries_its_engines_water():
    train = TrainDynamics([steam(), TrainCar(wagon(50, 8, VACUUM, kind="Tender", water_kg=12e3))])
    train.engines["water_kg"] = 0
    assert train.refuel(1, Supply.WATER, 50) == approx(0.5)


def watched(**monitors):
    train = released([electric(**monitors)], 60 * KMH)
    train.set(Control.SAFETY_DEVICES, 1)
    return train


def test_an_unanswered_alerter_stops_the_train_and_an_answered_one_does_not():
    train = watched(alerter=Monitor(30, 36))
    assert advice(run(train, 31)).startswith("Alerter")
    train.move(Control.ALERTER, 1)
    assert advice(run(train, 29)) == "" and not train.take_events()
    assert until(train, lambda train: train.cab["penalty"]) == approx(7, abs=0.1)
    assert [event.kind for event in train.take_events()] == [EventKind.PENALTY_BRAKE]
    until(train, lambda train: train.mean_speed_mps < 0.1, most_s=60)
    assert not run(train, 60).cylinder_pa.any()


@pytest.mark.parametrize(("limit_kmh", "tripped"), [(50, True), (59, False)])
def test_the_overspeed_device_watches_the_line_limit(limit_kmh, tripped):
    train = watched(overspeed=Monitor(5, watches_track=True, track_margin_mps=2 * MPH, emergency_brake=True))
    train.speed_limit_mps = limit_kmh * KMH
    assert (run(train, 10).pipe_pa[0] < PSI) == tripped
