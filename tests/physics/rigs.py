"""Trains for experiments: made in code, and where a case needs it, stripped down to the ideal that it assumes."""

import numpy as np
from msgspec.structs import replace

from common.units import BAR, FOOT, INCH, INHG, PSI, TONNE
from msts.stock import AirSupply, Brakes, Engine, Lever, Notch, Steam, Wagon
from physics.cars import DieselLocomotive, ElectricLocomotive, Locomotive, SteamLocomotive, TrainCar
from physics.controls import Control
from physics.line import Line
from physics.records import TICK_S, Valve
from physics.train import TrainDynamics

LEVEL = Line.level()
FREIGHT = Brakes(system="Air_single_pipe", equipment="Triple_valve, Emergency_brake_reservoir")
UIC = Brakes(system="Air_single_pipe", equipment="Distributor")
VACUUM = Brakes(system="Vacuum_single_pipe")
EP = Brakes(system="EP")


def wagon(tonnes=100, length_m=15.24, brakes=FREIGHT, **more):
    return Wagon(mass_kg=tonnes * TONNE, size_m=(3, 4, length_m), brakes=brakes, **more)


def car(*args, **more):
    return TrainCar(wagon(*args, **more))


def diesel(brakes=FREIGHT, tonnes=180, kind=DieselLocomotive, **more):
    figures = {"max_power_w": 1.8e6, "max_force_n": 2.2e3 * tonnes, "cab_view": "cab.cvf", **more}
    return kind(wagon(tonnes, brakes=brakes), Engine(**figures))


def electric(**more):
    return diesel(kind=ElectricLocomotive, **more)


def steam(cylinders=2, bore_in=20, stroke_in=28, drivers_in=74, psi=250, grate_ft2=42, tonnes=143, adhesive=62):
    """A BR Britannia, unless told otherwise."""
    boiler = Steam(cylinders, bore_in * INCH, stroke_in * INCH, pressure_pa=psi * PSI, superheater=1.3)
    engine = Engine(
        driver_radius_m=drivers_in * INCH / 2,
        adhesive_mass_kg=adhesive * TONNE,
        steam=replace(boiler, grate_m2=grate_ft2 * FOOT**2),
        air=AirSupply(pipe_pa=21 * INHG),
    )
    return SteamLocomotive(wagon(tonnes, 21, VACUUM), engine)


def lever(*notches):
    return Lever(notches=tuple(Notch(*notch) for notch in notches))


def released(cars, speed_mps=0.0, **more):
    """Brakes off and reverser forward."""
    train = TrainDynamics(cars, speed_mps=speed_mps, **more)
    train.set(Control.TRAIN_BRAKE, 0)
    if not speed_mps:
        train.recharge_brakes()
    train.set(Control.REVERSER, 1)
    return train


def freight_train(cars, pipe_psi=90, speed_mps=0.0, **air):
    return released([diesel(air=AirSupply(pipe_pa=pipe_psi * PSI, **air)), *[car()] * cars], speed_mps)


def uic_train(cars, brakes=UIC, speed_mps=0.0):
    air = AirSupply(pipe_pa=5 * BAR, application_paps=5 * PSI)
    return released([diesel(brakes, 90, air=air), *[car(45, 26, brakes)] * cars], speed_mps)


def vacuum_train(cars, brakes=VACUUM):
    return released([steam(), *[car(33, 20, brakes)] * cars])


def run(train, seconds, line=LEVEL):
    ticks = round(seconds / TICK_S)
    while ticks:
        ticks -= train.advance(line, ticks)
    return train


def record(train, seconds, probe, line=LEVEL, every_s=TICK_S):
    """The times, and what `probe` found at each."""
    count = round(seconds / every_s)
    return every_s * np.arange(1, count + 1), np.array(
        [np.copy(probe(run(train, every_s, line))) for _ in range(count)]
    )


def until(train, is_done, line=LEVEL, most_s=3600, every_s=TICK_S):
    """Returns the seconds that it took."""
    for count in range(round(most_s / every_s)):
        if is_done(train):
            return count * every_s
        run(train, every_s, line)
    raise AssertionError(f"it did not happen in {most_s} s")


def reduce_pipe(train, pa, paps=2 * PSI):
    """Sets the driver's valve for an exact reduction."""
    train.cab["lowest_pa"] = train.cab["highest_pa"] = train.cab["system_pa"] - pa
    train.cab["fall_paps"] = paps
    return train


def slope(gradient):
    return Line.make([-1e6, 1e6], [-1e6 * gradient, 1e6 * gradient])


def ideal(train, turning=False):
    """No resistance, no brakes and, unless `turning`, no rotating mass."""
    rows = train.rows
    for name in ("davis_a_n", "davis_b_nspm", "davis_c_ns2pm2", "starting_n", "automatic_pa", "handbrake"):
        rows[name] = 0
    rows["valve"] = Valve.PIPED
    if not turning:
        rows["inertia_kg"] = rows["mass_kg"]
    return train


def masses(*tonnes, length_m=15.0, speed_mps=0.0):
    """Ideal masses on the standard test draft gear, which cannot break."""
    kinds = {each: car(each, length_m) for each in set(tonnes)}
    train = ideal(TrainDynamics([kinds[each] for each in tonnes], speed_mps=speed_mps))
    train.rows["break_n"] = np.inf
    return train


def on_springs(train, stiffness_npm):
    rows = train.rows[:-1]
    rows["half_slack_m"] = rows["damping_nspm"] = 0
    rows["knee_m"], rows["knee_n"], rows["solid_m"], rows["solid_n"] = 1, stiffness_npm, 2, 2 * stiffness_npm
    rows["unloading"] = 1
    return train


def constant_power(speed_mps, a_n=0.0, c_ns2pm2=0.0):
    """1,000 t with 3 MW at the rail."""
    engine = Engine(max_power_w=3e6, max_force_n=1e6, max_speed_mps=100)
    train = ideal(released([Locomotive(wagon(1000), engine)], speed_mps))
    train.rows["davis_a_n"], train.rows["starting_n"], train.rows["davis_c_ns2pm2"] = a_n, a_n, c_ns2pm2
    train.engines["wheel_inertia_kg"], train.engines["load"] = 100, 1
    train.set(Control.THROTTLE, 1)
    return train


def on_rollers(train, speed_mps):
    """A test plant: the wheels turn at one speed, whatever the force."""
    train.rows["inertia_kg"], train.rows["speed_mps"] = 1e15, speed_mps
    return train
