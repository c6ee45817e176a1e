"""Reference values for air and vacuum brakes, each with the experiment that measures it."""

import numpy as np
from msgspec.structs import replace

from common.units import BAR, GRAVITY_MPS2, INCH, KMH, MPH, PSI
from msts.stock import Brakes
from physics import driving
from physics.controls import Control
from physics.records import Valve
from physics.train import TrainDynamics
from tests.physics.reference import DERIVED, SOURCED, UNVERIFIED, reference
from tests.physics.rigs import (
    FREIGHT,
    UIC,
    VACUUM,
    car,
    diesel,
    freight_train,
    record,
    reduce_pipe,
    released,
    run,
    uic_train,
    until,
    vacuum_train,
)


@reference("Two pipes at 90 and 30 psi joined, one twice the other", 50, "psi", 1e-3, DERIVED)
def joined_volumes():
    piped = Brakes(system="Air_piped")
    train = TrainDynamics([car(50, 10, piped), car(50, 20, piped)])
    train.pipe_pa[:] = 90 * PSI, 30 * PSI
    return run(train, 120).pipe_pa[1] / PSI


def plain_pipe(cars):
    train = freight_train(cars - 1)
    train.rows["valve"] = Valve.PIPED
    return reduce_pipe(train, 26 * PSI)


def _tail_falls_s(psi):
    return [until(plain_pipe(cars), lambda train: train.pipe_pa[-1] < (90 - psi) * PSI) for cars in (50, 100, 150)]


@reference("Plain pipe of 50, 100, 150 cars: tail down 1.5 psi", (4.1, 9.2, 15.3), "s", 0.05, DERIVED)
def plain_pipe_first_fall():
    return _tail_falls_s(1.5)


@reference("The same: tail down 90% of 26 psi", (25.6, 63.6, 113.6), "s", 0.05, DERIVED)
def plain_pipe_last_fall():
    return _tail_falls_s(0.9 * 26)


def _front_mps(train, has_arrived, first=10):
    last = len(train.cars) - 5
    until(train, lambda train: has_arrived(train.rows[first]))
    distance_m = train.position_m[first] - train.position_m[last]
    return distance_m / until(train, lambda train: has_arrived(train.rows[last]))


def _emergency_mps(train):
    train.emergency()
    return _front_mps(train, lambda row: row["vent_s"] > 0, 5)


@reference("Emergency along 150 cars", 280, "m/s", 0.05, DERIVED, fitted=True)
def emergency_wave():
    return _emergency_mps(freight_train(150))


@reference("Emergency along 25 coaches with distributors", 280, "m/s", 0, UNVERIFIED, margin=30)
def uic_emergency_wave():
    return _emergency_mps(uic_train(25))


@reference("Service application along 100 cars", 150, "m/s", 0.3, UNVERIFIED, fitted=True)
def service_wave():
    return _front_mps(reduce_pipe(freight_train(100), 26 * PSI), lambda row: row["applied"])


@reference("Release along 100 cars", 140, "m/s", 0.3, UNVERIFIED, fitted=True)
def release_wave():
    train = run(reduce_pipe(freight_train(100), 20 * PSI), 240)
    train.set(Control.TRAIN_BRAKE, 0)
    return _front_mps(train, lambda row: not row["applied"])


def cylinder_psi(reduction_psi, pipe_psi=90):
    return run(reduce_pipe(freight_train(1, pipe_psi), reduction_psi * PSI), 120).cylinder_pa[1] / PSI


@reference("Equalisation from 70, 90, 110 psi", (49.8, 64.8, 79.9), "psi", 0, DERIVED, margin=0.3)
def equalisation():
    return [cylinder_psi(40, pipe_psi) for pipe_psi in (70, 90, 110)]


def _in_emergency(pipe_psi=90):
    train = freight_train(1, pipe_psi)
    train.emergency()
    return train


@reference("Emergency from the same", (60.2, 77.7, 95.3), "psi", 0, DERIVED, margin=0.3)
def emergency_equalisation():
    return [run(_in_emergency(pipe_psi), 60).cylinder_pa[1] / PSI for pipe_psi in (70, 90, 110)]


@reference("Reduction from 90 psi that gives full service", 26, "psi", 0, SOURCED, margin=1)
def full_service_reduction():
    return 90 - cylinder_psi(40)


@reference("Cylinder per psi of a 20 psi reduction", 2.5, "psi", 0.1, SOURCED)
def cylinder_per_reduction():
    return cylinder_psi(20) / 20


@reference("Cylinder after a minimum reduction of 7 psi", 10, "psi", 0, UNVERIFIED, margin=3)
def minimum_reduction():
    return cylinder_psi(7)


@reference("Cylinder 90% full in emergency", 10, "s", 0.3, UNVERIFIED, fitted=True)
def emergency_fill():
    return until(_in_emergency(), lambda train: train.cylinder_pa[1] > 70 * PSI)


@reference("Charging 100 cars from empty to within 2 psi", 25, "min", 0.3, UNVERIFIED)
def charging_from_empty():
    train = freight_train(100)
    for name in ("pipe_pa", "lagged_pa", "auxiliary_pa", "emergency_pa"):
        train.rows[name] = 0
    return until(train, lambda train: train.rows["emergency_pa"][-1] > 88 * PSI, every_s=1) / 60


def _retaining(position):
    train = run(reduce_pipe(freight_train(1), 20 * PSI), 120)
    train.set(Control.RETAINERS, position)
    train.set(Control.TRAIN_BRAKE, 0)
    return train


@reference("Retainers, high and low pressure", (20, 10), "psi", 0.1, SOURCED, fitted=True)
def retainers():
    return [run(_retaining(position), 300).cylinder_pa[1] / PSI for position in (1, 2)]


@reference("Retainer in slow direct, 50 to 5 psi", 86, "s", 0.1, SOURCED, fitted=True)
def slow_direct():
    return until(_retaining(3), lambda train: train.cylinder_pa[1] < 5 * PSI)


@reference("Leak of 5 psi a minute, with the valve cut out", 5, "psi/min", 0.05, DERIVED)
def leak():
    train = freight_train(20, leak_paps=5 * PSI / 60)
    train.rows["valve"], train.cab["cut_out"] = Valve.PIPED, 1
    return 90 - run(train, 60).pipe_pa[0] / PSI


@reference("Distributor: cylinder with the pipe at 3.5 bar", 3.8, "bar", 0, UNVERIFIED, margin=0.1, fitted=True)
def uic_cylinder():
    return run(reduce_pipe(uic_train(1), 1.5 * BAR), 60).cylinder_pa[1] / BAR


def _uic_times_s(brakes):
    train = uic_train(1, brakes)
    train.emergency()
    fill_s = until(train, lambda train: train.cylinder_pa[1] > 0.95 * 3.8 * BAR)
    train = run(reduce_pipe(uic_train(1, brakes), 1.5 * BAR), 120)
    train.set(Control.TRAIN_BRAKE, 0)
    return fill_s, until(train, lambda train: train.cylinder_pa[1] < 0.4 * BAR)


GOODS = replace(UIC, application_paps=3.8 * BAR / 24, release_paps=3.8 * BAR / 55)


@reference("Distributor, P: fill", 4, "s", 0.25, SOURCED, fitted=True)
def uic_fill():
    return _uic_times_s(UIC)[0]


@reference("Distributor, P: release", 17.5, "s", 0, SOURCED, margin=2.5, fitted=True)
def uic_release():
    return _uic_times_s(UIC)[1]


@reference("Distributor, G, given by its rates: fill, release", (24, 52.5), "s", 0.14, SOURCED, fitted=True)
def uic_goods():
    return _uic_times_s(GOODS)


@reference("Distributor applies for 0.6 bar in 6 s: 0 to 1.2 s", 0.6, "s", 0, SOURCED, margin=0.6, fitted=True)
def uic_sensitivity():
    return until(reduce_pipe(uic_train(1), 0.6 * BAR, 0.1 * BAR), lambda train: train.cylinder_pa[1] > 0)


@reference("Distributor's cylinder for 0.3 bar in 60 s", 0, "bar", 0, SOURCED, fitted=True)
def uic_insensitivity():
    train = reduce_pipe(uic_train(1), 0.3 * BAR, 0.005 * BAR)
    return record(train, 90, lambda train: train.cylinder_pa[1])[1].max() / BAR


def _shoe_case(name, shoe_type, values):
    def measure():
        brakes = Brakes(system="Air_single_pipe", shoe_force_n=120e3, shoe_type=shoe_type, shoes=8)
        train = freight_train(0)
        train.join(TrainDynamics([car(brakes=brakes)]))
        train.rows[0]["valve"], train.rows[1]["service_limit_pa"] = Valve.PIPED, train.rows[1]["reference_pa"]
        return [driving.service_brake_force_n(train, kmh * KMH) / 120e3 for kmh in (0, 50, 100)]

    reference(f"{name} at 15 kN and 0, 50, 100 km/h", values, "", 0, DERIVED, margin=0.001)(measure)


_shoe_case("Cast iron P6", "Cast_Iron_P6", (0.338, 0.145, 0.113))
_shoe_case("Cast iron P10", "Cast_Iron_P10", (0.419, 0.180, 0.140))
_shoe_case("Composite shoe", "High_Friction_Composite", (0.364, 0.291, 0.260))
_shoe_case("Disc pad", "Disc_Pads", (0.359, 0.323, 0.314))


@reference("100 loaded cars in emergency from 50 mph, shoes at 11% of weight", 1000, "m", 0.25, UNVERIFIED)
def freight_emergency_stop():
    brakes = replace(FREIGHT, shoe_force_n=0.11 * 130e3 * GRAVITY_MPS2, shoe_type="High_Friction_Composite")
    train = released([*[diesel()] * 3, *[car(130, brakes=brakes)] * 100], 50 * MPH)
    train.emergency()
    return run(train, 200).front_m


@reference("Vacuum: 18 in piston at 21 inHg, less 15% for its stroke", 0.85 * 11.7, "kN", 0.06, DERIVED, fitted=True)
def vacuum_piston():
    train = vacuum_train(1)
    train.emergency()
    return run(train, 30).cylinder_pa[1] * np.pi / 4 * (18 * INCH) ** 2 / 1e3


def _vacuum_application_s(brakes):
    train = vacuum_train(10, brakes)
    driving.demand_brake(train, 1)
    return until(train, lambda train: train.cylinder_pa[-1] > 0.9 * train.rows[-1]["reference_pa"])


@reference("Vacuum, ten coaches: application; with direct admission", (15, 5), "s", 0.5, UNVERIFIED, fitted=True)
def vacuum_application():
    return _vacuum_application_s(VACUUM), _vacuum_application_s(replace(VACUUM, direct_admission=True))


@reference("Vacuum, ten coaches: release", 40, "s", 0.5, UNVERIFIED, fitted=True)
def vacuum_release():
    train = vacuum_train(10)
    driving.demand_brake(train, 1)
    driving.demand_brake(run(train, 60), 0)
    return until(train, lambda train: not train.cylinder_pa.any())
