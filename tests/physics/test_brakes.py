"""What a driver expects of the brakes, none of it written into the model as a rule."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from common.conditions import Weather
from common.units import BAR, GRAVITY_MPS2, INHG, PSI
from msts.stock import AirSupply, Brakes, DynamicBrake
from physics import driving
from physics.controls import Control
from physics.events import EventKind
from physics.instruments import advice
from physics.train import TrainDynamics
from tests.physics.rigs import (
    EP,
    FREIGHT,
    UIC,
    VACUUM,
    car,
    diesel,
    freight_train,
    lever,
    on_rollers,
    record,
    reduce_pipe,
    released,
    run,
    slope,
    steam,
    uic_train,
    until,
    vacuum_train,
)


def test_the_tail_applies_later_and_the_slack_runs_in():
    train = freight_train(80, speed_mps=15.0)
    driving.demand_brake(train, 1)
    _, cylinders_pa = record(train, 8, lambda train: train.cylinder_pa[[1, -1]], every_s=1)
    assert cylinders_pa[4, 0] > 5 * PSI and cylinders_pa[4, 1] == 0
    assert record(train, 20, lambda train: train.coupler_force_n.min())[1].min() < -200e3


def _after_cycling(train):
    strengths = []
    for _ in range(5):
        driving.demand_brake(train, 1)
        strengths.append(run(train, 40).cylinder_pa[-1])
        driving.demand_brake(train, 0)
        run(train, 12)
    return strengths[-1] / strengths[0]


def test_repeated_applications_weaken_triple_valves_but_not_distributors():
    slow = replace(FREIGHT, charging_paps=0.4 * PSI)
    assert _after_cycling(released([diesel(), *[car(brakes=slow)] * 20])) < 0.7
    assert _after_cycling(uic_train(20)) > 0.97


def test_a_distributor_releases_in_steps_and_a_triple_valve_all_at_once():
    graduated, direct = run(reduce_pipe(uic_train(3), 1.4 * BAR), 40), run(reduce_pipe(freight_train(3), 20 * PSI), 40)
    assert run(reduce_pipe(graduated, 0.75 * BAR), 60).cylinder_pa[-1] == approx(1.8 * BAR, rel=0.05)
    assert run(reduce_pipe(direct, 12 * PSI), 60).cylinder_pa[-1] == 0


@pytest.mark.parametrize("make", [freight_train, uic_train, vacuum_train])
@pytest.mark.parametrize("split", [False, True])
def test_a_parted_train_stops_both_halves(make, split):
    train = make(12)
    train.speed_mps[:], train.rows[5]["break_n"] = 15, 5e3
    train.set(Control.THROTTLE, 1)
    until(train, lambda train: train.rows[5]["parted"])
    assert [(event.kind, event.car) for event in train.take_events()] == [(EventKind.COUPLER_BROKE, 5)]
    train.set(Control.THROTTLE, 0)
    halves = [train, train.split(6)] if split else [train]
    assert not any(run(half, 120).speed_mps.any() for half in halves)


def test_the_front_half_can_go_on_once_its_cock_is_shut():
    train = freight_train(6)
    train.split(4, close_cocks=False)
    assert "Emergency" in advice(run(train, 30))
    train.set(Control.TRAIN_BRAKE, 0)
    assert "open at car 4" in advice(run(train, 60))
    train.connect_hoses(True)
    train.set(Control.TRAIN_BRAKE, 0)
    assert not run(train, 120).cylinder_pa.any()


def test_a_shut_angle_cock_isolates_the_rest():
    train = freight_train(10)
    train.set_angle_cock(5, front=False, open=False)
    train.emergency()
    assert list(run(train, 30).cylinder_pa > 0) == [True] * 6 + [False] * 5


def test_leaks_make_a_gradient_without_applying_the_brakes():
    train = run(freight_train(120, leak_paps=5 * PSI / 60), 600)
    assert (np.diff(train.pipe_pa) < 0).all() and train.pipe_pa[0] - train.pipe_pa[-1] > 0.5 * PSI
    assert not train.cylinder_pa.any()


@pytest.mark.parametrize("cars", [2, 8, 20, 60, 150])
@pytest.mark.parametrize("rate_psi", [1, 15])
def test_a_minimum_reduction_reaches_every_car_and_stays_on(cars, rate_psi):
    brakes = replace(FREIGHT, application_paps=rate_psi * PSI)
    train = released([diesel(air=AirSupply(application_paps=5 * PSI)), *[car(brakes=brakes)] * cars])
    driving.demand_brake(train, 0.01)
    assert run(train, 120).cylinder_pa == approx(8 * PSI, abs=4 * PSI)


def test_electro_pneumatic_brakes_apply_everywhere_at_once():
    train = released(
        [diesel(EP, train_brake=lever((0, False, "release"), (0.1, True, "eponly"))), *[car(45, 26, EP)] * 20]
    )
    train.set(Control.TRAIN_BRAKE, 1)
    assert run(train, 1).cylinder_pa[-1] == approx(train.cylinder_pa[1], rel=1e-3) and train.cylinder_pa[-1] > 0.3 * BAR
    assert run(train, 10).pipe_pa == approx(90 * PSI)


def test_a_twin_pipe_releases_a_long_train_sooner():
    def release_s(brakes):
        train = uic_train(40, brakes)
        train.cab["main_m3"] = 50
        driving.demand_brake(train, 1)
        driving.demand_brake(run(train, 15), 0)
        return until(train, lambda train: train.pipe_pa[-1] > 4.9 * BAR)

    assert release_s(replace(UIC, system="Air_twin_pipe")) < 0.8 * release_s(UIC)


def test_the_compressor_refills_what_a_release_takes_only_while_the_engine_runs():
    train = TrainDynamics([diesel(), *[car()] * 10])
    train.set(Control.DIESEL_ENGINE, 0)
    train.set(Control.TRAIN_BRAKE, 0)
    assert run(train, 200).cab["main_pa"] < 115 * PSI
    train.set(Control.DIESEL_ENGINE, 1)
    assert run(train, 200).cab["main_pa"] == approx(130 * PSI, rel=0.01)


@pytest.mark.parametrize("brakes", [FREIGHT, UIC])
def test_bailing_off_frees_the_engine_and_leaves_the_train_braked(brakes):
    train = released([diesel(brakes), car(brakes=brakes)])
    driving.demand_brake(train, 0.5)
    run(train, 30).move(Control.BAIL_OFF, 1)
    run(train, 6).release(Control.BAIL_OFF)
    assert run(train, 20).cylinder_pa[0] < 100 and train.cylinder_pa[1] > 25 * PSI


def test_the_engine_brake_works_on_every_engine_and_no_car():
    train = released([diesel(), diesel(), car()])
    train.set(Control.ENGINE_BRAKE, 0.5)
    assert run(train, 10).cylinder_pa == approx([32 * PSI, 32 * PSI, 0])


def test_handbrakes_hold_a_train_with_its_air_off():
    train = freight_train(5)
    train.set(Control.HANDBRAKES, 1)
    assert not run(train, 60, slope(0.02)).speed_mps.any()
    train.set(Control.HANDBRAKES, 0)
    assert run(train, 10, slope(0.02)).mean_speed_mps < -1


def test_the_dynamic_brake_waits_holds_and_fades_at_low_speed():
    train = released([diesel(dynamic_brake=DynamicBrake(200e3, delay_s=10)), car()], 25.0)
    train.set(Control.DYNAMIC_BRAKE, 1)
    assert driving.forces(run(train, 9)).dynamic_n == 0
    assert driving.forces(run(train, 7)).dynamic_n == approx(200e3, rel=0.01)
    until(train, lambda train: train.mean_speed_mps < 1.3)
    assert driving.forces(train).dynamic_n < 2e3


def test_locked_wheels_on_wet_rail_stop_later_than_protected_ones():
    def stop_m(protected):
        brakes = replace(FREIGHT, max_force_n=0.2 * 100e3 * GRAVITY_MPS2, slide_protection=protected)
        train = released([diesel(brakes, 100)], 25.0, weather=Weather.SNOW)
        train.emergency()
        assert run(train, 12).rows[0]["sliding"] != protected
        return run(train, 90).front_m

    assert stop_m(False) > 1.3 * stop_m(True)


def test_a_21_inch_engine_cannot_release_stock_left_at_25():
    train = vacuum_train(3)
    train.rows["auxiliary_pa"][1:] = -25 * INHG
    assert run(train, 120).cylinder_pa[1:].min() > 0 and "overcharged" in advice(train)
    train.recharge_brakes()
    assert not run(train, 1).cylinder_pa.any()


@pytest.mark.parametrize(("engine", "brakes"), [(steam(), FREIGHT), (diesel(), VACUUM)])
def test_cars_for_the_other_kind_of_pipe_are_converted(engine, brakes, log):
    train = TrainDynamics([engine, car(brakes=brakes)])
    assert run(train, 1).rows[1]["brake_n"] > 0.04 * 100e3 * GRAVITY_MPS2
    train.set(Control.TRAIN_BRAKE, 0)
    assert not run(train, 90).cylinder_pa.any() and "do not suit" in log.lines()[0]


def test_a_through_pipe_passes_the_brake_on_and_has_none():
    train = released([diesel(), car(brakes=Brakes(system="Air_piped")), car()])
    driving.demand_brake(train, 1)
    assert list(run(train, 30).rows["brake_n"] > 0) == [True, False, True]


@pytest.mark.parametrize(
    ("state", "from_psi", "to_psi"),
    [
        ("release", 70, 90),
        ("fullquickrelease", 70, 90),
        ("overcharge", 70, 95),
        ("running", 70, 90),
        ("selflap", 70, 70),
        ("hold", 70, 70),
        ("holdlapped", 90, 84),
        ("holdlapped", 70, 70),
        ("neutralhandleoff", 90, 90),
        ("minimalreduction", 90, 84),
        ("apply", 90, 0),
        ("slowservice", 90, 64),
        ("fullservice", 90, 64),
        ("graduatedselflaplimited", 90, 74),
        ("graduatedselflaplimited", 64, 74),
        ("graduatedselflaplimitedholding", 90, 74),
        ("graduatedselflaplimitedholding", 64, 64),
        ("suppression", 90, 74),
        ("continuousservice", 90, 74),
        ("epapply", 64, 74),
        ("eponly", 90, 77),
        ("vacuumcontinuousservice", 64, 77),
        ("vacuumapplycontinuousservice", 64, 64),
        ("emergency", 90, 0),
        ("", 64, 74),
    ],
)
def test_each_handle_state_half_way_along_its_notch(state, from_psi, to_psi):
    """With 90 psi, a minimum reduction of 6 and a full service one of 26."""
    handle = lever((0, False, "release"), (0.2, False, "selflap"), (0.4, True, state), (0.6, False, "fullservice"))
    train = released([diesel(train_brake=handle), car()])
    run(reduce_pipe(train, (90 - from_psi) * PSI), 30).set(Control.TRAIN_BRAKE, 0.5)
    assert run(train, 120).pipe_pa[0] / PSI == approx(to_psi, abs=0.2)


HANDLES = {
    "self-lapping": None,
    "lap": lever((0, False, "release"), (0.3, False, "selflap"), (0.6, False, "apply"), (1, False, "emergency")),
    "running": lever((0, False, "release"), (0.3, False, "running"), (0.6, True, "apply")),
    "holding": lever((0, False, "release"), (0.3, True, "graduatedselflaplimitedholding"), (1, False, "emergency")),
    "no notches": lever(),
}


@pytest.mark.parametrize("handle", HANDLES)
def test_an_autopilot_gets_the_level_it_asks_for_on_any_handle(handle):
    train = TrainDynamics([diesel(UIC, train_brake=HANDLES[handle]), car(brakes=UIC)])
    assert run(train, 10).cylinder_pa.min() > 3 * BAR
    for level in (0, 0.3, 0.9, 0.5, 0):
        driving.demand_brake(train, level)
        assert driving.brake_level(run(train, 40)) == approx(level, abs=0.04)
        assert driving.forces(train).brake_n == approx(driving.service_brake_force_n(train, 0, level), rel=0.12)


@pytest.mark.parametrize("level", [0.1, 0.3, 0.7])
def test_a_vacuum_brake_gives_the_force_that_an_autopilot_is_promised(level):
    train = on_rollers(vacuum_train(8), 10.0)
    promised_n = driving.service_brake_force_n(train, 10.0, level)
    driving.demand_brake(train, level)
    assert driving.forces(run(train, 60)).brake_n == approx(promised_n, rel=0.1)
    assert driving.brake_level(train) == approx(level, abs=0.02)
