"""Pantographs, doors, wipers, fans, loads and interiors, as they are placed from what the train is doing."""

import shutil

import numpy as np
import pytest
from pytest import approx

from common.conditions import Weather
from msts.shape_records import Animation, Keys, Motion
from msts.stock import Freight
from msts.stock_looks import Seat
from tests.viewer3d.models import shape_of, square_level
from tests.viewer3d.trains.siding import EYE, Siding, write_car
from viewer3d.model import PART_POSE
from viewer3d.moment import Stance, Where
from viewer3d.trains.rig import Drive, rig_of

SEATED = Stance(Where.COACH, 0)


def worked(siding, drive, seconds=0.0, car=0):
    """The corners of the parts of a car that the drive works, from the first car's origin."""
    rows = siding.things(seconds).placements[-1]
    body = np.flatnonzero(rows["model"] != PART_POSE)[car]
    model, rig = list(siding.loaded.values())[rows["model"][body]]
    corners = []
    for mesh in model.meshes[(model.meshes["near_m"] == 0) & (model.meshes["node"] > 0)]:
        if rig.nodes["drive"][mesh["node"] - 1] == drive:
            part, row = model.parts[mesh["first_part"]], rows[body + mesh["node"]]
            points = model.vertices["position"][model.indices[part["first_index"] :][: part["indices"]]]
            corners.append(points @ row["rotation"].T + (row["position"] - EYE))
    return np.concatenate(corners)


def test_the_pantograph_takes_seconds_to_rise_and_stops_at_the_wire(demo_content):
    siding = Siding(demo_content, "electric").set(pantograph=0)
    down_m = worked(siding, Drive.PANTOGRAPH)[:, 1].max()
    rising_m, up_m = (worked(siding.set(pantograph=1), Drive.PANTOGRAPH, s)[:, 1].max() for s in (0.6, 10))
    assert down_m + 0.3 < rising_m < up_m - 0.3
    assert 0.275 + up_m == approx(siding.setting.route.wire_height_m, abs=0.01)
    assert worked(siding.set(pantograph=0), Drive.PANTOGRAPH, 10)[:, 1].max() == approx(down_m)


def test_the_velaros_pantograph_rises(demo_content, real_content):
    siding = Siding(demo_content, "Velaro/Velaro_6.wag", others=[real_content])
    down_m, up_m = (worked(siding.set(pantograph=up), Drive.PANTOGRAPH, 10)[:, 1].max() for up in (0, 1))
    assert down_m < 4.8
    assert 0.275 + up_m == approx(siding.setting.route.wire_height_m, abs=0.02)


def test_doors_swing_out_on_their_own_side_only(demo_content):
    siding = Siding(demo_content, "coach")
    assert worked(siding, Drive.RIGHT_DOORS)[:, 0].max() < 1.45
    assert worked(siding.set(doors_right=1), Drive.RIGHT_DOORS, 5)[:, 0].max() > 2.0
    assert worked(siding, Drive.LEFT_DOORS)[:, 0].min() > -1.45


def test_wipers_finish_their_sweep_when_switched_off(demo_content):
    siding = Siding(demo_content, "diesel")
    parked = worked(siding, Drive.WIPERS)
    early = worked(siding.set(wipers=1), Drive.WIPERS, 0.2)
    later = worked(siding.set(wipers=0), Drive.WIPERS, 0.4)
    assert 0.05 < np.abs(early - parked).max() < np.abs(later - parked).max()
    assert worked(siding, Drive.WIPERS, 3) == approx(parked)


@pytest.mark.parametrize(("weather", "moves"), [(Weather.RAIN, True), (Weather.CLEAR, False)])
def test_other_drivers_use_their_wipers_in_the_rain(demo_content, weather, moves):
    siding = Siding(demo_content, "diesel", weather=weather)
    siding.is_players = False
    assert (np.abs(worked(siding, Drive.WIPERS) - worked(siding, Drive.WIPERS, 0.4)).max() > 0.05) == moves


def test_the_fan_turns_while_the_engine_runs(demo_content):
    siding = Siding(demo_content, "diesel")
    assert np.abs(worked(siding, Drive.FAN) - worked(siding, Drive.FAN, 0.1)).max() > 0.3
    assert worked(siding.set(running=0), Drive.FAN, 5) == approx(worked(siding, Drive.FAN, 0.1))


@pytest.mark.parametrize(
    ("label", "x_m", "drive", "period_s"),
    [
        ("PantographTop2B", 0, Drive.PANTOGRAPH, 3),
        ("DOOR_A1", 0, Drive.RIGHT_DOORS, 3),
        ("DOOR_A1", -1.4, Drive.LEFT_DOORS, 3),
        ("MirrorArmLeft1", 0, Drive.MIRRORS, 3),
        ("WIPERBLADERIGHT1", 0, Drive.WIPERS, 2),
        ("ORTSBELL", 0, Drive.BELL, 3 / 8),
        ("UNLOADINGPARTS1", 0, None, 0),
    ],
)
def test_a_part_is_worked_by_what_its_name_says(label, x_m, drive, period_s):
    nodes = keyed({label: x_m})[0].nodes
    assert nodes[["drive", "period"]].tolist() == ([(drive, period_s)] if drive else [])


def test_only_the_first_of_two_pantographs_is_raised():
    assert keyed({"PANTOGRAPHTOP2": 0, "PANTOGRAPHTOP1": 0})[1] == [0, 0, 1]


def keyed(places):
    motions = tuple(
        Motion(part, position=Keys(np.float32([0, 3]), np.float32([(x, 0, 0), (x, 1, 0)])))
        for part, x in enumerate(places.values(), 1)
    )
    level = square_level(parts=range(len(places) + 1), parents=(-1, *[0] * len(places)))
    origins = ((0, 0, 0),) * (len(places) + 1)
    return rig_of(shape_of(level, labels=("MAIN", *places), origins=origins, animation=Animation(3, 30, motions)))


def test_the_coal_sinks_in_the_tender_as_it_is_burnt(demo_content):
    siding = Siding(demo_content, "steam", "tender")
    heights_m = [siding.set(coal=share).things().placements[0]["position"][-1, 1] - EYE[1] for share in (1, 0.5, 0)]
    assert heights_m == approx([0, -0.375, -0.75])


def test_open_rails_loads_are_drawn_where_and_when_their_file_says(tmp_path, demo_content):
    fixed = (Freight("van.s", (0, 1, 2), flipped=True),)
    bulk = (Freight("van.s", full_height_m=0.5, full_at_start=True), Freight("van.s"))
    name = write_car(tmp_path, demo_content, "van", "laden", wagon={"fixed_loads": fixed, "bulk_loads": bulk})
    rows = Siding(demo_content, name, others=[tmp_path]).things().placements[0]
    loads = rows[rows["model"] != PART_POSE][1:]
    assert loads["position"] - EYE == approx(np.array([(0, 1, 2), (0, 0.5, 0)]))
    assert loads["rotation"][:, 2, 2].tolist() == [-1, 1]


def test_a_train_out_of_sight_is_neither_placed_nor_stood_on_its_bogies(demo_content, monkeypatch):
    monkeypatch.setattr("viewer3d.trains.train_viewer.stand_cars", None)
    things = Siding(demo_content, "diesel", "coach").things(eye=(9000, 2, 0))
    assert (things.placements, things.beams, things.sprites) == ([], [], [])


def test_a_shape_that_loads_late_neither_takes_a_cars_place_nor_jolts_its_doors(demo_content):
    siding, late = Siding(demo_content, "coach"), Siding(demo_content, "van")
    siding.things()
    ajar = worked(siding.set(doors_right=1), Drive.RIGHT_DOORS, 0.5)
    late.things()
    siding.loaded = late.loaded | siding.loaded
    assert worked(siding, Drive.RIGHT_DOORS) == approx(ajar)


def drawn_inside(siding):
    """The file and the placement. The shell stays until the interior has loaded."""
    waiting, things = siding.things(stance=SEATED), siding.things(stance=SEATED)
    assert (len(waiting.interior), len(things.placements[0])) == (0, 0)
    assert len(waiting.placements[0]) > 0
    ((row,),) = things.interior
    return list(siding.loaded)[row["model"]], row


def test_a_passenger_sees_his_coachs_own_interior_in_place_of_its_shell(tmp_path, demo_content):
    name = write_car(
        tmp_path, demo_content, "coach", "own", wagon={"inside": Seat("Room.s", (1, 2, 3)), "other_seats": ()}
    )
    folder = tmp_path / "TRAINS" / "TRAINSET" / "mine"
    shutil.copy(demo_content / "TRAINS/TRAINSET/footplate_steam/coal.s", folder / "room.s")
    siding = Siding(demo_content, name, others=[tmp_path])
    assert drawn_inside(siding)[0] == str(folder / "room.s")
    assert [seat.head_m for seat in siding.formation.looks[0].interior.seats] == [(1, 2, 3)]


def test_a_missing_interior_is_reported_and_the_demos_is_stretched_to_fit(tmp_path, demo_content, log):
    name = write_car(tmp_path, demo_content, "coach", "long", wagon={"size_m": (2.8, 3.9, 22.22)})
    siding, usual = Siding(demo_content, name, others=[tmp_path]), Siding(demo_content, "coach")
    assert any("interior.s" in line for line in log.lines())
    file, row = drawn_inside(siding)
    assert file == drawn_inside(usual)[0]
    assert np.diag(row["rotation"]) == approx((1, 1, 1.1))
    seat, usual_seat = (each.formation.looks[0].interior.seats[0] for each in (siding, usual))
    assert seat.head_m == approx(np.multiply(usual_seat.head_m, (1, 1, 1.1)))


def test_a_goods_wagon_has_no_interior(demo_content):
    assert Siding(demo_content, "van").formation.looks[0].interior is None
