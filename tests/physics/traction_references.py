"""Reference values for diesel, electric and steam engines, each with the experiment that measures it."""

from common.units import HORSEPOWER, KMH, MPH, POUND, POUND_FORCE, US_GALLON
from msts.stock import Diesel
from physics import driving
from physics.controls import Control
from tests.physics.reference import DERIVED, SOURCED, UNVERIFIED, reference
from tests.physics.rigs import diesel, electric, on_rollers, record, released, run, steam

SD40_HP = (390, 710, 1085, 1420, 1830, 2375, 3000)


def sd40_in_notch(notch):
    """Horsepower, at 82% from engine to rail, and US gallons an hour."""
    fuel = Diesel(idle_m3_per_h=5.5 * US_GALLON, full_m3_per_h=167.7 * US_GALLON)
    train = on_rollers(released([diesel(tonnes=167, max_power_w=0.82 * 3000 * HORSEPOWER, diesel=fuel)]), 25.0)
    train.set(Control.THROTTLE, notch / 8)
    before_m3 = run(train, 60).engines[0]["fuel_m3"]
    used_m3 = before_m3 - run(train, 60).engines[0]["fuel_m3"]
    return train.rows[0]["traction_n"] * 25 / 0.82 / HORSEPOWER, used_m3 * 60 / US_GALLON


@reference("SD40 in notches 2 to 8", SD40_HP, "hp", 0.15, SOURCED, fitted=True)
def notch_power():
    return [sd40_in_notch(notch)[0] for notch in range(2, 9)]


@reference("SD40 fuel in notches 2 to 8", (24.9, 41.4, 57.2, 79.0, 108.5, 145.8, 167.7), "gal/h", 0.15, SOURCED)
def notch_fuel():
    return [sd40_in_notch(notch)[1] for notch in range(2, 9)]


@reference("Taurus, 300 kN and 6.4 MW: force at 150, 230 km/h", (153.6, 100.2), "kN", 0.03, DERIVED)
def taurus():
    engine = electric(tonnes=86, max_force_n=300e3, max_power_w=6.4e6, max_speed_mps=231 * KMH)
    trains = [on_rollers(released([engine]), kmh * KMH) for kmh in (150, 230)]
    for train in trains:
        train.set(Control.THROTTLE, 1)
    return [run(train, 20).rows[0]["traction_n"] / 1e3 for train in trains]


@reference("Britannia, 9F, A4: starting effort", (32_150, 39_667, 35_455), "lbf", 0.03, UNVERIFIED)
def starting_effort():
    engines = [steam(), steam(drivers_in=60, adhesive=79), steam(3, 18.5, 26, 80, adhesive=67)]
    trains = [on_rollers(released([engine]), 0.0) for engine in engines]
    for train in trains:
        train.set(Control.THROTTLE, 1)
    return [run(train, 8).rows[0]["traction_n"] / POUND_FORCE for train in trains]


def on_test_plant(engine, mph):
    """Worked as hard as the boiler allows for half an hour: hp at the rail, and water and coal in lb an hour."""
    train = on_rollers(released([engine]), mph * MPH)

    def probe(train):
        driving.demand_traction(train, 1)
        row = train.engines[0]
        return train.rows[0]["traction_n"] * mph * MPH / HORSEPOWER, row["exhaust_kgps"], row["burn_kgps"]

    return record(train, 1800, probe, every_s=2)[1][450:].mean(axis=0) * (1, 3600 / POUND, 3600 / POUND)


@reference("Britannia at 60 mph: power, steam", (2200, 31_400), "hp, lb/h", 0.15, UNVERIFIED, fitted=True)
def britannia():
    return on_test_plant(steam(), 60)[:2]


@reference("The same: steam per hp hour", 15, "lb", 0, UNVERIFIED, margin=2, fitted=True)
def steam_rate():
    horsepower, water, _ = on_test_plant(steam(), 60)
    return water / horsepower


@reference("The same: steam per lb of coal, against the LMS rating", 6.15, "lb", 0.15, SOURCED)
def evaporation():
    _, water, coal = on_test_plant(steam(), 60)
    return water / coal


CLASS_J = steam(2, 27, 32, 70, 300, 107.7, 224, 131)


@reference("N&W class J at 40 mph: power at the rail, against drawbar", 5100, "hp", 0.1, SOURCED)
def class_j_power():
    return on_test_plant(CLASS_J, 40)[0]


@reference("The same: coal", 13_068, "lb/h", 0.1, SOURCED)
def class_j_coal():
    return on_test_plant(CLASS_J, 40)[2]
