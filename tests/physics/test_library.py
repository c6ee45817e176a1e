"""Vehicles from files: the real ones, broken ones, and those of plug-ins."""

import re
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from common.errors import ContentError
from common.units import GRAVITY_MPS2, HORSEPOWER, MPH, POUND_FORCE
from msts.consist import ConsistCar
from msts.lookup import find_file
from physics import driving
from physics.cars import DieselLocomotive, ElectricLocomotive, Locomotive, SteamLocomotive
from physics.controls import Control
from physics.instruments import advice, gauges, handles
from physics.library import CarLibrary, load_car
from physics.line import Line
from physics.train import TrainDynamics
from tests.msts.stock_records import engines, wagons
from tests.physics.rigs import car, diesel, on_rollers, released, run, until

MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"


def vehicles_in(content):
    files = (content / "TRAINS" / "TRAINSET").glob("*/*")
    return [load_car(file) for file in sorted(files) if file.suffix.lower() in (".eng", ".wag")]


def moves_and_stops(cars):
    train = TrainDynamics(cars)
    driving.demand_brake(train, 0)
    until(train, lambda train: driving.demand_traction(train, 1) or train.mean_speed_mps > 1, most_s=400, every_s=1)
    driving.demand_traction(train, 0)
    driving.demand_brake(train, 1)
    until(train, lambda train: not train.speed_mps.any(), most_s=300, every_s=1)
    assert np.isfinite([each.value for each in (*gauges(train), *handles(train))]).all() and advice(train)
    return train


def test_every_real_vehicle_loads_and_every_engine_moves_a_train_of_each_and_stops_it(real_content):
    vehicles = vehicles_in(real_content)
    real_engines = [each for each in vehicles if isinstance(each, Locomotive)]
    assert (len(vehicles), len(real_engines)) == (40, 8)
    for engine in real_engines:
        for other in vehicles:
            assert not moves_and_stops([engine, other, other]).take_events()


def test_the_demos_vehicles_need_no_repair_and_its_engines_work(demo_content, log):
    vehicles = vehicles_in(demo_content)
    assert not log.lines() and {"diesel", "electric", "steam"} <= {each.car_class for each in vehicles}
    for engine in vehicles:
        if isinstance(engine, Locomotive):
            moves_and_stops([engine, car(40, brakes=engine.wagon.brakes)])


@pytest.mark.parametrize(
    ("car_class", "mph", "force_n"),
    [
        ("diesel", 0, 55_500 * POUND_FORCE),  # Class 37: starting effort, and continuous effort
        ("diesel", 13.6, 35_000 * POUND_FORCE),
        ("electric", 60, 4 * 210e3 / (60 * MPH)),  # Class 309: four 210 kW motors
        ("steam", 0, 32_150 * POUND_FORCE),  # Britannia: nominal effort, and about 2,200 hp
        ("steam", 60, 2200 * HORSEPOWER / (60 * MPH)),
    ],
)
def test_the_demos_engines_pull_as_their_classes_did(demo_content, car_class, mph, force_n):
    engine = next(each for each in vehicles_in(demo_content) if each.car_class == car_class)
    train = on_rollers(released([engine]), mph * MPH)
    for _ in range(30):
        driving.demand_traction(run(train, 1), 1)
    assert train.rows[0]["traction_n"] == approx(force_n, rel=0.15 if mph and car_class == "steam" else 0.03)


def test_the_real_velaro_seats_its_driver_where_its_cab_view_says(real_content):
    velaro = load_car(real_content / "TRAINS/TRAINSET/Velaro/Velaro.eng")
    assert velaro.has_cab and velaro.eye_m == velaro.wagon.cab_eye_m and velaro.shape_file.is_file()


@pytest.mark.parametrize("kind", [DieselLocomotive, ElectricLocomotive, SteamLocomotive])
@given(wagon=wagons(wild=True), engine=engines(wild=True), data=st.data())
def test_no_figures_however_absurd_make_an_engine_undrivable_or_produce_nan(kind, wagon, engine, data):
    train = moves_and_stops([kind(wagon, engine)])
    for _ in range(5):
        train.set(data.draw(st.sampled_from(list(Control))), data.draw(st.floats(-1, 1)))
        run(train, 20)
    assert not any(np.isnan(rows[name]).any() for rows in (train.rows, train.cabs) for name in rows.dtype.names)


def load(tmp_path, text, name="x.eng"):
    (tmp_path / name).write_text(f"SIMISA@@@@@@@@@@JINX0D0t______\n{text}")
    return load_car(tmp_path / name)


def test_each_missing_essential_is_reported_and_the_engine_still_drives(tmp_path, log):
    moves_and_stops([load(tmp_path, "Wagon ( x Type ( Engine ) ) Engine ( x Type ( Diesel ) )")])
    for key in ("Size", "Mass", "BrakeSystemType", "MaxBrakeForce", "MaxForce", "MaxPower"):
        assert any(f"{key} is missing" in line for line in log.lines())


def test_an_absurd_value_is_reported_with_what_was_used_instead(tmp_path, log):
    text = "Wagon ( x Size ( 3 4 15 ) Mass ( 50t ) BrakeSystemType ( Air_single_pipe ) MaxBrakeForce ( 400kN ) )"
    assert load(tmp_path, text, "x.wag").wagon.brakes.max_force_n == approx(0.2 * 50e3 * GRAVITY_MPS2)
    assert [line.partition(": ")[2] for line in log.lines()] == ["MaxBrakeForce of 400kN is implausible; using 98.1kN"]


def test_a_coach_with_a_friction_table_keeps_its_brake_force_at_rest(tmp_path, log):
    brakes = "BrakeSystemType ( Vacuum_single_pipe ) MaxBrakeForce ( 97kN ) ORTSBrakeShoeFriction ( 0 0.31 60 0.13 )"
    coach = load(tmp_path, f"Wagon ( x Size ( 3 4 19 ) Mass ( 40t ) {brakes} )", "x.wag")
    assert coach.wagon.brakes.max_force_n == 97e3 and not log.lines()


@pytest.mark.parametrize(("size", "mass", "tonnes"), [("1 1 2", "0.6t", 2), ("3 4 16", "80", 40)])
def test_a_tiny_wagon_stays_light_and_a_large_one_with_a_tiny_mass_does_not(tmp_path, size, mass, tonnes):
    assert load(tmp_path, f"Wagon ( x Size ( {size} ) Mass ( {mass} ) )", "x.wag").mass_kg == tonnes * 1e3


@pytest.mark.parametrize("token", ["MaxPower ( 0.001kW ) MaxForce ( 100kN )", "MaxPower ( 900kW ) MaxForce ( 1 )"])
def test_an_engine_with_token_power_is_a_cab_car_unless_it_is_alone(tmp_path, log, token):
    trailer = load(tmp_path, f"Wagon ( x Mass ( 40t ) ) Engine ( x Type ( Electric ) CabView ( a.cvf ) {token} )")
    assert any("next to nothing" in line for line in log.lines())
    train = released([trailer, car(), diesel()])
    train.set(Control.THROTTLE, 1)
    assert run(train, 30).rows["traction_n"][0] == 0 and train.lead == 0 and train.mean_speed_mps > 5
    moves_and_stops([trailer])


def test_a_bare_superheat_is_degrees_fahrenheit_above_the_boiler(tmp_path, log):
    figures = "ORTSSteamBoilerType ( Superheated ) ORTSMaxSuperheatTemperature ( 180 )"
    engine = load(tmp_path, f"Wagon ( x Mass ( 80t ) ) Engine ( x Type ( Steam ) {figures} )")
    assert released([engine]).engines[0]["superheat_c"] == approx(100)
    assert not any("Superheat" in line for line in log.lines())


@pytest.mark.parametrize(
    ("figures", "least_mph", "most_mph"),
    [("Steam ) WheelRadius ( 40in", 95, 126), ("Steam ) WheelRadius ( 14in", 20, 40), ("Control", 200, 400)],
)
def test_a_missing_top_speed_suits_the_vehicle(tmp_path, figures, least_mph, most_mph):
    engine = load(tmp_path, f"Wagon ( x Mass ( 80t ) ) Engine ( x Type ( {figures} ) )")
    assert least_mph < engine.max_speed_mps / MPH < most_mph


def test_a_script_is_reported_and_not_run(tmp_path, log):
    load(tmp_path, "Wagon ( x Mass ( 80t ) ) Engine ( x Type ( Electric ) ORTSTrainControlSystem ( TCS.cs ) )")
    assert any("TCS.cs is not run" in line for line in log.lines())


def test_an_empty_weight_and_its_loads_replace_the_mass(tmp_path):
    loads = "FreightAnimStatic ( FreightWeight ( 12t ) ) FreightAnimContinuous ( FreightWeightWhenFull ( 50t ) )"
    text = f"Wagon ( x Mass ( 70t ) ORTSFreightAnims ( WagonEmptyWeight ( 20t ) {loads} ) )"
    assert load(tmp_path, text, "x.wag").mass_kg == 32e3


@pytest.fixture
def library(tmp_path, monkeypatch):
    """With the manual's example installed as a package, beside one that is broken."""
    code, settings = re.findall(r"```\w+\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1:3]
    points = msgspec.toml.decode(settings)["project"]["entry-points"]["footplate.cars"] | {"broken": "nowhere:Car"}
    (tmp_path / "battery_railcar.py").write_text(code)
    (package := tmp_path / "battery_railcar-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: battery-railcar\nVersion: 1.0\n")
    lines = [f"{name} = {target}" for name, target in points.items()]
    (package / "entry_points.txt").write_text("\n".join(["[footplate.cars]", *lines]))
    (tmp_path / "TRAINS/TRAINSET/mine").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path)
    return CarLibrary(lambda reference: find_file(tmp_path, reference))


def test_the_manuals_railcar_needs_no_file_runs_its_battery_flat_and_charges_under_a_wire(library, log):
    railcar = library.load(ConsistCar("standard", "battery", is_engine=True))
    train, unwired = moves_and_stops([railcar]), Line.make([0], [0], wired=[False])
    assert railcar.car_class == "battery" and "broken cannot be loaded" in log.lines()[0]
    train.rows[0]["memory"][0] = 0.02
    driving.demand_brake(train, 0)
    driving.demand_traction(run(train, 40, unwired), 1)
    kinetic_j = 0.5 * train.rows[0]["inertia_kg"] * run(train, 60, unwired).mean_speed_mps ** 2
    assert advice(train) == "The motors have no supply" and gauges(train)[-1].value == 0
    assert 0.6 < kinetic_j / (0.02 * 300 * 3.6e6) < 0.9
    driving.demand_traction(train, 0)
    assert gauges(run(train, 36))[-1].value == approx(0.01, rel=0.01)


def test_the_manuals_railcar_reads_a_file_of_its_own_kind(library, tmp_path, log):
    (tmp_path / "TRAINS/TRAINSET/mine/Big.railcar").write_text("tonnes = 60\nbattery_kwh = 500\n")
    (tmp_path / "TRAINS/TRAINSET/mine/bad.railcar").write_text("tonnes = = 60\n")
    assert library.load(ConsistCar("big", "Mine", is_engine=True)).mass_kg == 60e3
    for name, reason in (("bad", "plug-in battery failed"), ("absent", "missing")):
        with pytest.raises(ContentError, match=reason):
            library.load(ConsistCar(name, "mine", is_engine=True))
