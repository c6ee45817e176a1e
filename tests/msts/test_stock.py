"""Reading and writing `.wag` and `.eng` files."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from msts.stock import Curve, Notch, Vehicle
from msts.stock_reader import read_vehicle
from msts.stock_writer import write_vehicle
from tests.msts.stock_records import engines, wagons
from tests.msts.texts import saved


def read(tmp_path, text):
    return read_vehicle(saved(tmp_path / "x.eng", text))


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
    saved(tmp_path / "OpenRails/x.eng", 'Include ( "..\\\\x.eng" ) Wagon ( Mass ( 80t ) ) Engine ( MaxPower ( 2kW ) )')
    vehicle = read(tmp_path, "Wagon ( x Mass ( 70t ) WagonShape ( x.s ) ) Engine ( x Type ( Diesel ) MaxPower ( 1 ) )")
    assert (vehicle.wagon.mass_kg, vehicle.wagon.shape) == (80e3, "x.s")
    assert (vehicle.engine.kind, vehicle.engine.max_power_w) == ("Diesel", 2e3)


def test_an_override_whose_include_is_misspelt_still_finds_its_vehicle(tmp_path):
    saved(tmp_path / "OpenRails/x.eng", "Include ( ../y.eng ) Wagon ( Mass ( 80t ) )")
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
def test_a_written_vehicle_reads_back(tmp_path_factory, wagon, engine):
    intakes = tuple(intake for intake in wagon.intakes if intake.supply)
    vehicle = Vehicle(msgspec.structs.replace(wagon, name="A name", intakes=intakes), engine)
    file = tmp_path_factory.getbasetemp() / "round trip.eng"
    write_vehicle(file, vehicle)
    found = msgspec.json.decode(msgspec.json.encode(read_vehicle(file)))
    assert found == _rounded(msgspec.to_builtins(vehicle))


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
