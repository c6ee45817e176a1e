"""Making a train from a consist, whatever is missing."""

import shutil

import pytest

from demo.standins import VEHICLES
from msts.consist import Consist, ConsistCar, read_consist, write_consist
from msts.content import Content
from msts.vehicle_guesses import guess_kinds
from simulator.trains.formation import Depot


def engine(file, folder="engines"):
    return ConsistCar(file, folder, is_engine=True)


def wagon(file, folder="stock"):
    return ConsistCar(file, folder)


def kinds(*cars, electrified=True, max_speed_mps=0.0):
    return guess_kinds(Consist("", cars, max_speed_mps), electrified=electrified)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("US2BNSFCoalHopper", "hopper"),
        ("UTLX_Tankcar", "tank"),
        ("Boxcar_50ft", "van"),
        ("BR_Mk1_TSO", "coach"),
        ("DB_Bnrz_725", "coach"),
        ("SBB_Eaos_5320", "hopper"),
        ("OBB_Zans", "tank"),
        ("DB_Hbbillns", "van"),
    ],
)
def test_a_missing_wagon_is_known_by_its_name(name, kind):
    assert kinds(engine("x"), wagon(name), max_speed_mps=40 * (kind != "coach")) == ["diesel", kind]


def test_a_nameless_wagon_is_like_its_neighbours_or_else_suits_the_speed():
    assert kinds(wagon("tank1"), wagon("x7")) == ["tank", "tank"]
    assert kinds(wagon("x7"), max_speed_mps=44) == ["coach"]
    assert kinds(wagon("x7"), max_speed_mps=20) == ["van"]


def test_an_engine_with_a_tender_is_a_steam_engine():
    assert kinds(engine("380"), wagon("380tender"), wagon("sleeper")) == ["steam", "tender", "coach"]


def test_an_electric_unit_stands_in_only_under_a_wire():
    unit = engine("ice_a", "ICE"), wagon("ice_b", "ICE"), engine("ice_c", "ICE")
    assert kinds(*unit) == ["electric", "unit_trailer", "electric"]
    assert kinds(*unit, electrified=False)[0] == "diesel"


def test_roztoczes_expresses_get_coaches_and_its_freights_do_not(real_content):
    def wagons(name):
        consist = read_consist(real_content / "ROUTES" / "Roztocze" / "Consists" / f"{name}.con")
        return set(guess_kinds(consist, electrified=True)) - {"diesel"}

    assert wagons("PKP Solina") == wagons("PKP 12121 Roztocze") == wagons("su45-060-bhp") == {"coach"}
    assert wagons("st44-eaos") == {"hopper"}
    assert "coach" not in wagons("stbrutto")


@pytest.fixture
def install(tmp_path):
    (tmp_path / "ROUTES" / "r").mkdir(parents=True)
    (tmp_path / "TRAINS" / "TRAINSET" / "stock").mkdir(parents=True)
    return tmp_path


def player_train(install, demo_content, *cars):
    if cars:
        write_consist(install / "a.con", Consist("A", cars))
    return Depot(Content(install / "ROUTES" / "r", demo_content), electrified=False).player_train(install / "a.con")


def test_many_uses_of_a_missing_wagon_are_one_warning(install, demo_content, log):
    train = player_train(install, demo_content, engine("gone"), *[wagon("hopper9")] * 20)
    assert [car.source for car in train.cars] == [demo_content / VEHICLES[k] for k in ["diesel"] + ["hopper"] * 20]
    assert [problem.count for problem in log.problems()] == [1, 20]


def test_a_broken_vehicle_is_replaced_and_a_train_with_no_engine_gets_one(install, demo_content, log):
    (install / "TRAINS/TRAINSET/stock/tank1.wag").write_bytes(b"\0\1\2 not a wagon")
    train = player_train(install, demo_content, wagon("tank1"))
    assert [car.source for car in train.cars] == [demo_content / VEHICLES["diesel"], demo_content / VEHICLES["tank"]]
    assert "tank1.wag" in log.lines()[0] and "no engine" in log.lines()[-1]


def test_a_vehicle_without_its_shape_keeps_its_figures_and_borrows_a_look(install, demo_content, log):
    shutil.copy(demo_content / VEHICLES["coach"], install / "TRAINS/TRAINSET/stock/own.wag")
    train = player_train(install, demo_content, engine("gone"), wagon("own"))
    assert train.cars[1].source.name == "own.wag"
    assert train.looks[1].shape == train.looks[1].stand_in_shape
    assert train.looks[1].shape.startswith(str((demo_content / VEHICLES["coach"]).parent))
    assert any("own.wag" in line for line in log.lines())


def test_a_broken_consist_becomes_a_train_of_the_demos(install, demo_content, log):
    (install / "a.con").write_text("Train (")
    assert player_train(install, demo_content).has_engine
    assert "a.con" in log.lines()[-1]
