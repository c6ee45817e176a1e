"""Reference values for motion, resistance, adhesion and draft gear, each with the experiment that measures it."""

import numpy as np
from msgspec.structs import replace

from common.units import FOOT, GRAVITY_MPS2, KMH, MPH, POUND, POUND_FORCE, TONNE
from msts.stock import Coupling, Resistance
from physics import driving
from physics.kernels.adhesion import creep_friction
from physics.kernels.motion import draft_gear_n
from physics.line import Line
from physics.records import TICK_S
from physics.resistance import CANADIAN_NATIONAL, DAVIS_FREIGHT, MODIFIED_DAVIS
from physics.train import TrainDynamics
from tests.physics.reference import DERIVED, SOURCED, UNVERIFIED, reference
from tests.physics.rigs import (
    car,
    constant_power,
    diesel,
    ideal,
    masses,
    on_springs,
    record,
    released,
    run,
    slope,
    until,
)

SHORT_TON_KG = 2000 * POUND


@reference("Constant 100 kN on 100 t and four axles, after 60 s", 100e3 * 60 / 103e3, "m/s", 1e-4, DERIVED)
def constant_force():
    train = ideal(TrainDynamics([car(100)]), turning=True)
    train.rows["extra_force_n"] = 100e3
    return run(train, 60).speed_mps[0]


@reference("Free roll down 10 m, speed squared", 2 * GRAVITY_MPS2 * 10 * 100 / 103, "m²/s²", 1e-3, DERIVED)
def free_roll():
    train = ideal(TrainDynamics([car(100)], speed_mps=0.1), turning=True)
    return run(train, 400, Line.make([10, 1010], [10, 0])).speed_mps[0] ** 2 - 0.1**2


@reference("1,000 t at 3 MW from 10 to 30 m/s: time, distance", (133.33, 2888.9), "s, m", 1e-3, DERIVED)
def accelerating_at_constant_power():
    train = constant_power(10.0)
    return until(train, lambda train: train.speed_mps[0] >= 30), train.front_m


@reference("Coasting from 30 m/s against A + Cv²: time, distance", (2080.2, 25_740), "s, m", 1e-3, DERIVED)
def coasting():
    train = constant_power(30.0, 10e3, 20)
    train.cab["throttle"] = train.engines["load"] = 0
    return until(train, lambda train: train.speed_mps[0] == 0, every_s=0.2), train.front_m


@reference("Balancing speed of that train at 3 MW", 50.0, "m/s", 1e-3, DERIVED)
def balancing_speed():
    return run(constant_power(45.0, 10e3, 20), 3000).speed_mps[0]


@reference("Stop from 100 km/h: 1 s delay, 4 s ramp, 1 m/s²", 468.5, "m", 2e-3, DERIVED)
def stopping_distance():
    train = masses(100, speed_mps=100 * KMH)
    train.rows["handbrake_n"] = 100e3
    for tick in range(2000):
        train.rows["handbrake"] = np.clip(((tick + 0.5) * TICK_S - 1) / 4, 0, 1)
        run(train, TICK_S)
    return train.front_m


@reference("Steady 200 kN pull on ten cars: first, fifth coupler", (180, 100), "kN", 0.01, DERIVED)
def steady_pull():
    train = masses(*[100] * 10)
    train.rows[0]["extra_force_n"] = 200e3
    return record(run(train, 30), 60, lambda train: train.coupler_force_n[[0, 4]])[1].mean(axis=0) / 1e3


@reference("Two 100 t on 20 MN/m closing at 2 m/s: period, peak", (0.3142, 2000), "s, kN", 0.01, DERIVED)
def spring():
    train = on_springs(masses(100, 100), 20e6)
    train.speed_mps[1] = 2
    times_s, forces_n = record(train, 32, lambda train: train.coupler_force_n[0])
    rising_s = times_s[1:][(forces_n[:-1] < 0) & (forces_n[1:] >= 0)]
    return np.diff(rising_s).mean(), np.abs(forces_n).max() / 1e3


@reference("Wave in a chain of 100 t, 15 m, 20 MN/m", 212, "m/s", 0.03, DERIVED)
def chain_wave():
    train = on_springs(masses(*[100] * 120), 20e6)
    train.rows[0]["extra_force_n"] = 100e3
    until(train, lambda train: train.coupler_force_n[10] > 50e3)
    return 80 * 15 / until(train, lambda train: train.coupler_force_n[90] > 50e3)


def coupled_at_speed():
    ahead, behind = masses(60), masses(120, speed_mps=1.5)
    behind.shift(-15)
    ahead.join(behind)
    return run(ahead, 600)


@reference("120 t couples to 60 t at 1.5 m/s: momentum", 180e3, "kg m/s", 1e-9, DERIVED)
def coupling_momentum():
    train = coupled_at_speed()
    return train.speed_mps @ train.rows["mass_kg"]


@reference("The same: energy lost", 0.5 * 40e3 * 1.5**2, "J", 0.01, DERIVED)
def coupling_energy():
    train = coupled_at_speed()
    return 0.5 * 120e3 * 1.5**2 - 0.5 * train.speed_mps**2 @ train.rows["mass_kg"]


@reference("Creep in an hour, braked on 2.5%", 0, "mm", 0, DERIVED, margin=1)
def parked():
    train = run(TrainDynamics([diesel(), *[car()] * 10]), 60, slope(0.025))
    start_m = train.position_m.copy()
    return np.abs(run(train, 3600, slope(0.025)).position_m - start_m).max() * 1e3


@reference("Kinetic, potential, stored and lost energy over work done", 1, "", 1e-3, DERIVED)
def energy_balance():
    train = on_springs(released([diesel(), *[car()] * 8]), 20e6)
    train.rows[0]["extra_force_n"] = 250e3
    line, start_m, lost_j = slope(0.01), train.position_m.copy(), 0.0
    for tick in range(3000):
        if tick == 2000:
            driving.demand_brake(train, 0.5)
        before_m = train.position_m.copy()
        lost_j += np.abs(run(train, TICK_S, line).position_m - before_m) @ train.rows["drag_n"]
    rows, moved_m = train.rows, train.position_m - start_m
    kinetic_j = 0.5 * rows["inertia_kg"] @ train.speed_mps**2
    potential_j = GRAVITY_MPS2 * 0.01 * rows["mass_kg"] @ moved_m
    return (kinetic_j + potential_j + (train.coupler_force_n**2).sum() / 40e6 + lost_j) / (250e3 * moved_m[0])


def heavy_start(steps=5):
    """Three engines and 100 cars, 400 kN an engine ramped over 10 s. Returns the train and its coupler forces."""
    train = masses(*[195] * 3, *[130] * 100)
    train.cab["steps"], forces_n = steps, []
    for tick in range(6000):
        train.rows["extra_force_n"][:3] = 400e3 * min((tick + 0.5) * TICK_S / 10, 1)
        forces_n.append(run(train, TICK_S).coupler_force_n.copy())
    return train, np.array(forces_n)


@reference("Starting 100 cars of 130 t: peak coupler force", 1206, "kN", 0.02, DERIVED)
def heavy_start_peak():
    return heavy_start()[1].max() / 1e3


@reference("The same: mean speed at 120 s", 10.158, "m/s", 5e-4, DERIVED)
def heavy_start_speed():
    train = heavy_start()[0]
    return train.speed_mps @ train.rows["mass_kg"] / train.mass_kg


@reference("The same: mean force on the first car", 1148, "kN", 0.03, DERIVED)
def heavy_start_first_coupler():
    return heavy_start()[1][1500:, 2].mean() / 1e3


@reference("The same at half the step: distance, over the first", 1, "", 1e-3, DERIVED)
def halved_step_distance():
    return heavy_start(10)[0].front_m / heavy_start()[0].front_m


@reference("The same at half the step: peak force, over the first", 1, "", 0.02, DERIVED)
def halved_step_force():
    return heavy_start(10)[1].max() / heavy_start()[1].max()


def impact(speed_mps):
    """A 130 t car strikes another. Returns the travel and force at every step."""
    train, step_s = masses(130, 130), 0.004
    link, closing_mps, closed_m, trace = train.rows.view(np.recarray)[0], speed_mps, 0.0, []
    for _ in range(150):
        force_n = -draft_gear_n(link, -closed_m, -closing_mps)
        trace.append((closed_m, force_n))
        closing_mps -= force_n / 65e3 * step_s
        closed_m += closing_mps * step_s
    return np.array(trace).T


@reference("130 t strikes 130 t at 1, 2, 3 m/s: peak force", (920, 1829, 4637), "kN", 0.01, DERIVED)
def impacts():
    return [impact(speed_mps)[1].max() / 1e3 for speed_mps in (1.0, 2.0, 3.0)]


@reference("Miner TF-880 gear, given by its Open Rails keys: energy at 74.4 mm", 61.7, "kJ", 0.1, SOURCED, fitted=True)
def miner_gear():
    return _gear_kj(Coupling(rigid=True, travels_m=(0.033, 0.0414), forces_n=(400e3, 2518e3)), 0.0744)


def _gear_kj(gear, stroke_m):
    """What one end of a car takes in."""
    link = TrainDynamics([car(couplings=(gear,))] * 2).rows.view(np.recarray)[0]
    travels_m = link["half_slack_m"] + np.linspace(0, 2 * stroke_m, 500)
    return np.trapezoid([draft_gear_n(link, travel_m, 0.0) for travel_m in travels_m], travels_m) / 2e3


@reference("Each of a chain coupling's two buffers at 105 mm, against UIC's least", 30, "kJ", 0.1, UNVERIFIED)
def uic_buffer():
    return _gear_kj(Coupling(kind="Chain"), 0.105) / 2


def _formula_case(name, formula, values):
    def measure():
        return [
            formula.davis(tons * SHORT_TON_KG, 4, 110 * FOOT**2).at(mph * MPH) / POUND_FORCE / tons
            for tons in (143, 30)
            for mph in (10, 40, 60)
        ]

    reference(f"{name}: 143 and 30 tons at 10, 40, 60 mph", values, "lbf/ton", 0.005, DERIVED)(measure)


_formula_case("Davis", DAVIS_FREIGHT, (2.600, 4.527, 6.196, 5.800, 9.900, 14.467))
_formula_case("Modified Davis", MODIFIED_DAVIS, (1.308, 2.343, 3.522, 3.600, 7.400, 12.267))
_formula_case("Canadian National", CANADIAN_NATIONAL, (2.351, 3.971, 5.530, 4.429, 8.759, 13.932))


def _resistance_n(vehicle, speed_mps):
    return driving.resistance_n(TrainDynamics([vehicle]), speed_mps)


@reference("MSTS friction line from FCalc at 10, 30 m/s", (570.4, 974.3), "N", 0.005, DERIVED)
def fcalc():
    vehicle = car(60, resistance=Resistance(friction=(493.1, -0.1, 1.4 * MPH, 0.590, 1.956)))
    return [_resistance_n(vehicle, speed_mps) for speed_mps in (10, 30)]


@reference("Grade of 1%", 98.07, "N/t", 1e-3, SOURCED)
def grade():
    return -run(masses(100), 1, slope(0.01)).speed_mps[0] * TONNE


@reference("Curve of one degree", 0.8, "lbf/ton", 0.01, SOURCED, fitted=True)
def curve():
    train = run(masses(100, speed_mps=10.0), 1, Line.make([-1e3], [0], [1 / 1746.4]))
    return (10 - train.speed_mps[0]) * SHORT_TON_KG / POUND_FORCE


@reference("Curves of 300, 500 m, against Röckl's other formula", (2.653, 1.461), "N/kN", 0.15, UNVERIFIED)
def roeckl():
    trains = [run(masses(100, speed_mps=10.0), 1, Line.make([-1e3], [0], [1 / radius_m])) for radius_m in (300, 500)]
    return [(10 - train.speed_mps[0]) * 1e3 / GRAVITY_MPS2 for train in trains]


@reference("Starting on roller, plain bearings", (5, 25), "lbf/ton", 0.2, SOURCED, fitted=True)
def starting():
    kinds = [car(100, resistance=Resistance(bearing=bearing)) for bearing in ("Roller", "Friction")]
    return [_resistance_n(kind, 0) / POUND_FORCE / (100 * TONNE / SHORT_TON_KG) for kind in kinds]


def _coasting_force_n(tonnes, davis, speed_mps):
    train = TrainDynamics([car(tonnes, resistance=Resistance(*davis))], speed_mps=speed_mps)
    train.rows["valve"] = train.rows["automatic_pa"] = 0
    return (speed_mps - run(train, 0.1).speed_mps[0]) / 0.1 * train.rows[0]["inertia_kg"]


@reference("ALTRIOS loaded car, given by its Davis keys, coasting at 20 m/s", 3133, "N", 0.01, SOURCED)
def altrios():
    return _coasting_force_n(130, (4 * 40.26 + 0.001546 * 130e3 * GRAVITY_MPS2, 0, 0.5 * 1.225 * 4.087), 20.0)


@reference("TGV Sud-Est, given by its Davis keys, at 100, 260 km/h", (10.88, 46.82), "kN", 0.01, DERIVED)
def tgv():
    return [_coasting_force_n(418, (2430, 30.6 / KMH, 0.539 / KMH**2), kmh * KMH) / 1e3 for kmh in (100, 260)]


def adhesion_limit(speed_mps, curve=(), **more):
    """The most force that the rail takes as the wheels are slowly overpowered, over the engine's weight."""
    engine = diesel(tonnes=100, max_force_n=320e3, max_power_w=15e6, max_speed_mps=150)
    engine = type(engine)(replace(engine.wagon, curtius_kniffler=curve), engine.engine)
    train = released([engine], speed_mps, **more)
    train.rows["inertia_kg"], train.engines["power_exponent"] = 1e15, 1
    train.engines["max_force_n"], train.engines["load_per_s"], train.cab["throttle"] = 400e3, 0.02, 1
    return record(train, 50, lambda train: train.rows[0]["traction_n"])[1].max() / (100e3 * GRAVITY_MPS2)


@reference(
    "Dry adhesion at 0, 20, 50, 100, 160, 200 km/h",
    (0.3315, 0.2782, 0.2408, 0.2131, 0.1978, 0.1917),
    "",
    0,
    DERIVED,
    margin=0.001,
)
def curtius_kniffler():
    return [adhesion_limit(kmh * KMH) for kmh in (0, 20, 50, 100, 160, 200)]


@reference("Kother's adhesion, given by its keys, at 0, 50, 100 km/h", (0.3303, 0.2138, 0.1794), "", 0.005, DERIVED)
def kother():
    return [adhesion_limit(kmh * KMH, (9, 42, 0.116)) for kmh in (0, 50, 100)]


@reference(
    "Polach's peak at 20, 60, 100 km/h, dry then wet", (0.449, 0.395, 0.365, 0.25, 0.222, 0.205), "", 0.01, DERIVED
)
def polach():
    slips_mps = np.geomspace(0.01, 5, 300)
    return [
        max(creep_friction(slip, kmh * KMH, wet) for slip in slips_mps)
        for wet in (False, True)
        for kmh in (20, 60, 100)
    ]
