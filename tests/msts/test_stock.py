"""Reading and writing `.wag`, `.eng` and `.con` files, and the quantities in them."""

import tempfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from common.errors import ContentError
from msts import quantities as q
from msts.consist import MAX_CARS, Consist, ConsistCar, read_consist, write_consist
from msts.stock import Curve, Notch, Vehicle
from msts.stock_reader import read_vehicle
from msts.stock_writer import write_vehicle
from tests.msts.stock_records import engines, wagons

PSI = 6894.757
SUFFIXES = [
    (q.MASS, {"": 1, "kg": 1, "t": 1000, "T-UK": 1016.05, "t-us": 907.18474, "lb": 0.45359237, "lbs": 0.45359237}),
    (q.LENGTH, {"m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "ft": 0.3048, "in": 0.0254, "in/2": 0.0127}),
    (q.AREA, {"": 0.09290304, "ft^2": 0.09290304, "*(ft^2)": 0.09290304, "m^2": 1, "*(m^2)": 1}),
    (q.LIQUID, {"": 1e-3, "L": 1e-3, "g-uk": 4.54609e-3, "g-us": 3.78541e-3, "gal": 3.78541e-3, "gals": 3.78541e-3}),
    (q.AIR_VOLUME, {"": 0.0283168, "*(ft^3)": 0.0283168, "in^3": 1.63871e-5, "*(m^3)": 1}),
    (q.SPEED, {"": 1, "m/s": 1, "mph": 0.44704, "kph": 1 / 3.6, "Kmh": 1 / 3.6, "kmph": 1 / 3.6, "km/h": 1 / 3.6}),
    (q.SPEED_MPH, {"": 0.44704, "m/s": 1}),
    (q.TIME, {"": 1, "s": 1, "m": 60, "h": 3600}),
    (q.FORCE, {"": 1, "N": 1, "Kn": 1000, "lbf": 4.44822162, "lb": 4.44822162}),
    (q.POWER, {"": 1, "w": 1, "kW": 1000, "hp": 745.699872}),
    (q.RESISTANCE, {"N/m": 1, "N/m/s": 1, "Ns/m": 1, "lbf/mph": 9.95039, "lbf/mph^2": 22.2584, "Nm/s^2": 1}),
    (q.PRESSURE, {"": PSI, "psi": PSI, "bar": 1e5, "kPa": 1e3, "inHg": 0.4911542 * PSI, "cmHg": 0.1933672 * PSI}),
    (q.PRESSURE_RATE, {"": PSI, "psi/s": PSI, "bar/s": 1e5, "inhg/s": 3386.39, "bar/min": 1e5 / 60}),
    (q.MASS_RATE, {"": 0.45359237 / 3600, "lb/h": 0.45359237 / 3600, "kg/h": 1 / 3600, "g/h": 1e-3 / 3600}),
    (q.ENERGY_DENSITY, {"": 1e3, "kJ/kg": 1e3, "j/g": 1e3, "btu/lb": 2326}),
    (q.PLAIN, {"A": 1, "amps": 1, "v": 1, "kV": 1e3, "hz": 1, "rps": 1, "rpm": 1, "rad/s": 1, "N/rad/s": 1}),
]


@pytest.mark.parametrize(("measure", "factors"), SUFFIXES)
def test_every_suffix_has_its_factor(measure, factors):
    assert {suffix: q.evaluate(f"2.5e1{suffix}", measure) / 25 for suffix in factors} == approx(factors, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "measure", "value"),
    [
        ("2*10t", q.MASS, 20e3),
        ("2.5m/s^2*88t", q.PLAIN, 220e3),
        ("4m/(s^2)*34t", q.PLAIN, 136e3),
        ("2.5N/kg*30t", q.FORCE, 75e3),
        ("4m/(s^2)*34t", q.FORCE, 136e3),
        ("2.5*250e3lbs", q.FORCE, 625e3 * 4.44822162),
        ("(3+1)*2-1", q.PRESSURE, 7 * PSI),
        ("220kN#est", q.FORCE, 220e3),
        ("-.5m,", q.LENGTH, -0.5),
        ("180degF", q.TEMPERATURE_RISE, 100),
        ("180", q.TEMPERATURE_RISE, 100),
        ("3600kg/hr", q.MASS_RATE, 1),
    ],
)
def test_expressions_are_worked_out(text, measure, value):
    assert q.evaluate(text, measure) == approx(value)


@given(st.text("0123456789.e+-*/^()tmkgé ", max_size=30) | st.sampled_from(["(" * 119, "9^9^9", "1/0", "1e999"]))
def test_any_text_gives_a_finite_number_or_a_value_error(text):
    try:
        assert abs(q.evaluate(text, q.MASS)) < float("inf")
    except ValueError as error:
        assert str(error)


def save(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"SIMISA@@@@@@@@@@JINX0D0t______\n\n{text}", encoding="utf-16")
    return file


def read(tmp_path, text):
    return read_vehicle(save(tmp_path / "x.eng", text))


def test_units_may_stand_apart_or_in_brackets(tmp_path, log):
    vehicle = read(tmp_path, "wagon(x MASS(20 t) Size(3m 4 m 2 * 8m)) Engine(x BoilerVolume(225*(ft^3)))")
    assert (vehicle.wagon.mass_kg, vehicle.wagon.size_m) == (20e3, (3, 4, 16))
    assert vehicle.engine.steam.boiler_m3 == approx(6.3713, abs=1e-4) and not log.lines()


@pytest.mark.parametrize(
    ("text", "cause"), [("20,5t", "comma"), ("2Ot", "'ot' is not a known unit"), ("heavy", "heavy")]
)
def test_an_unreadable_value_is_reported_with_its_line(tmp_path, log, text, cause):
    read(tmp_path, f"Wagon ( x\nMass ( {text} ) )")
    assert [(problem.line, cause in problem.message) for problem in log.problems()] == [(4, True)]


def test_bare_pressures_are_inches_of_mercury_on_a_vacuum_vehicle_wherever_it_says_so(tmp_path):
    text = "Wagon ( x MaxReleaseRate ( 2 ) BrakeSystemType ( Vacuum_single_pipe ) )"
    vehicle = read(tmp_path, f"{text} Engine ( x TrainBrakesControllerMaxSystemPressure ( 21 ) )")
    assert (vehicle.wagon.brakes.release_paps, vehicle.engine.air.pipe_pa) == approx((6772.8, 71_114), rel=1e-4)


def test_an_override_is_merged_over_the_file_it_includes(tmp_path):
    save(tmp_path / "OpenRails/x.eng", 'Include ( "..\\\\x.eng" ) Wagon ( Mass ( 80t ) ) Engine ( MaxPower ( 2kW ) )')
    vehicle = read(tmp_path, "Wagon ( x Mass ( 70t ) WagonShape ( x.s ) ) Engine ( x Type ( Diesel ) MaxPower ( 1 ) )")
    assert (vehicle.wagon.mass_kg, vehicle.wagon.shape) == (80e3, "x.s")
    assert (vehicle.engine.kind, vehicle.engine.max_power_w) == ("Diesel", 2e3)


def test_an_override_whose_include_is_misspelt_still_finds_its_vehicle(tmp_path):
    save(tmp_path / "OpenRails/x.eng", "Include ( ../y.eng ) Wagon ( Mass ( 80t ) )")
    wagon = read(tmp_path, "Wagon ( x Mass ( 70t ) WagonShape ( x.s ) )").wagon
    assert (wagon.mass_kg, wagon.shape) == (80e3, "x.s")


def test_a_broken_override_costs_only_itself(tmp_path, log):
    (tmp_path / "OpenRails").mkdir()
    (tmp_path / "OpenRails/x.eng").write_bytes(b"SIMISA@F\x10\0\0\0@@@@not deflated")
    assert read(tmp_path, "Wagon ( x Mass ( 70t ) )").wagon.mass_kg == 70e3 and "as it is" in log.lines()[0]


@pytest.mark.parametrize(
    "wagon",
    ["Wagon ( x Mass ( 70t )", "Wagon ( x Mass ( 70t ) Lights ( 1 Light (", "Wagon ( x Size ( 1 ) ) Mass ( 70t ) )"],
)
def test_a_lost_or_extra_bracket_loses_no_keys(tmp_path, wagon):
    vehicle = read(tmp_path, f"{wagon} Engine ( x Wagon ( x ) Type ( Steam ) )")
    assert (vehicle.wagon.mass_kg, vehicle.engine.kind) == (70e3, "Steam")


def test_both_forms_of_force_curves(tmp_path):
    curves = "ORTSMaxTractiveForceCurves ( 0.5 ( 0 100kN 36km/h 5e4 ) 1 ( 0 2e5 10 1e5 ) )"
    table = "ORTSTractionCharacteristics ( 2 3 throttle ( 0.5 1 ) table ( 0 100kN 2e5  10m/s 5e4 1e5 ) )"
    for text in (curves, table):
        found = read(tmp_path, f"Wagon ( x Mass ( 1 ) ) Engine ( x {text} )").engine.curves
        assert found == (Curve(0.5, (0, 10), (100e3, 50e3)), Curve(1, (0, 10), (200e3, 100e3)))


def test_notches_are_read_whatever_their_count_says(tmp_path):
    notches = "NumNotches ( 7 Notch ( 0 0 TrainBrakesControllerReleaseStart ) Notch( 0.3 1 ) )"
    engine = read(
        tmp_path, f"Wagon ( x Mass ( 1 ) ) Engine ( x EngineControllers ( Brake_Train ( 0 1 .1 .3 9 {notches} ) ) )"
    ).engine
    assert engine.train_brake.notches == (Notch(0, False, "release"), Notch(0.3, True, ""))


def test_the_real_override_and_engine_read_as_their_text_says(real_content):
    rack = read_vehicle(real_content / "TRAINS/TRAINSET/Autoracks_Jeff_A/CRR_8002_LD.wag").wagon
    assert (rack.resistance.davis_a_n, rack.brakes.max_force_n, rack.couplings[-1].rigid) == (846.18, 38e3, True)
    engine = read_vehicle(real_content / "TRAINS/TRAINSET/CF7-SF/CF7-SF.eng").engine
    assert (engine.max_power_w, engine.combined, len(engine.throttle.notches)) == (approx(1500 * 745.7), "dynamic", 9)


def _rounded(value):
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return approx(value) if isinstance(value, float) else value


@given(wagons(), st.none() | engines())
def test_a_written_vehicle_reads_back(wagon, engine):
    intakes = tuple(intake for intake in wagon.intakes if intake.supply)
    vehicle = Vehicle(msgspec.structs.replace(wagon, name="A name", intakes=intakes), engine)
    with tempfile.TemporaryDirectory() as folder:
        write_vehicle(Path(folder, "x.eng"), vehicle)
        found = msgspec.json.decode(msgspec.json.encode(read_vehicle(Path(folder, "x.eng"))))
    assert found == _rounded(msgspec.to_builtins(vehicle))


NAMES = st.text("aZ9 ._-()żé#", min_size=1, max_size=12)


@given(
    NAMES, st.lists(st.builds(ConsistCar, NAMES, NAMES, st.booleans(), st.booleans(), st.integers(0, 99)), min_size=1)
)
def test_a_written_consist_reads_back(name, cars):
    consist = Consist(name, tuple(cars), 26.8, 0.5)
    with tempfile.TemporaryDirectory() as folder:
        write_consist(Path(folder, "x.con"), consist)
        assert read_consist(Path(folder, "x.con")) == consist


def test_the_real_consists_have_their_cars_in_order(real_content):
    coal = read_consist(real_content / "TRAINS/CONSISTS/Coal 50.con")
    assert [car.is_engine for car in coal.cars] == [True] * 3 + [False] * 50
    assert coal.cars[3].reference == "TRAINS/TRAINSET/Santa Fe Ga-152/ATSF_74912.wag"
    velaro = read_consist(real_content / "TRAINS/CONSISTS/Velaro Single.con")
    assert velaro.name == "Velaro Single" and [place for place, car in enumerate(velaro.cars) if car.flipped] == [2, 4]


@pytest.mark.parametrize(("count", "reason"), [(0, "no vehicles"), (MAX_CARS + 1, "more than")])
def test_an_empty_or_endless_consist_is_refused(tmp_path, count, reason):
    with pytest.raises(ContentError, match=reason):
        read_consist(save(tmp_path / "x.con", f"Train ( TrainCfg ( x {'Wagon ( WagonData ( a b ) )' * count} ) )"))


def test_a_sum_may_have_spaces_and_a_negative_number_is_no_sum(tmp_path, log):
    wagon = read(tmp_path, "Wagon ( x Mass ( 20t + 55t - 5t ) CentreOfGravity ( 0 2 -1 ) )").wagon
    assert (wagon.mass_kg, wagon.centre_of_gravity_m) == (70e3, (0, 2, -1)) and not log.lines()


def test_gear_forces_may_come_from_the_open_rails_key(tmp_path):
    text = "Wagon ( x Mass ( 30t ) ) Engine ( x ORTSGearBoxTractiveForceAtSpeed ( 20kN 10kN ) )"
    assert read(tmp_path, text).engine.diesel.gear_forces_n == (20e3, 10e3)


def test_lights_seats_loads_and_effects_are_read_as_files_write_them(tmp_path, log):
    file = tmp_path / "x.eng"
    file.write_text("""SIMISA@@@@@@@@@@JINX0D0t______
    Wagon ( x FreightAnim ( coal.s 2.5 1.2 )
      Lights ( 7 Light ( comment( wrong count ) Type ( 1 ) Conditions ( Headlight ( 3 ) Unit ( 2 ) ) Cycle ( 1 )
        States ( 1 State ( LightColour ( 80e01000 ) Position ( 0 3.5 9 ) Azimuth ( -180 -180 -180 )
          Radius ( 400 ) ) ) ) )
      Inside ( PassengerCabinFile ( in.s ) PassengerCabinHeadPos ( 1 2.4 -3 ) Sound ( in.sms ) )
      ORTSAlternatePassengerViewPoints ( ORTSAlternatePassengerViewPoint ( PassengerCabinHeadPos ( -1 2.4 5 ) ) ) )
    Engine ( x Effects ( SteamSpecialEffects ( comment ( x y z ) StackFX ( 0 4 5  0 1 0  0.4 ) WhistleFX ( 0 4 ) ) ) )
    """)
    vehicle = read_vehicle(file)
    wagon, (light,) = vehicle.wagon, vehicle.wagon.lights
    assert (light.kind, light.conditions.headlight, light.conditions.unit, light.bounces) == (1, 3, 2, 1)
    assert (light.states[0].colour, light.states[0].radius_m) == (0x80E01000, 400)
    assert (wagon.inside.shape, wagon.inside.sound, wagon.sound) == ("in.s", "in.sms", "")
    assert [seat.head_m for seat in wagon.seats] == [(1, 2.4, -3), (-1, 2.4, 5)]
    assert msgspec.structs.astuple(wagon.freight_anims[0]) == ("coal.s", 2.5, 1.2, 1)
    assert [(each.name, each.width_m) for each in vehicle.engine.steam.emitters] == [("stackfx", 0.4)]
    assert log.lines() == []
