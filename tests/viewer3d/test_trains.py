"""Cars on the track: wheels roll by the distance run, bogies follow the rails, and rods follow their keys."""

import math

import numpy as np
from pytest import approx

from msts.shape_records import Animation, Keys, Motion
from physics.doings import DOING
from simulator.snapshot import CarLook, TrainSnapshot
from tests.viewer3d.models import shape_of, square_level
from viewer3d.scene import Scene
from viewer3d.trains import car_viewers
from viewer3d.trains.rig import rig_of
from viewer3d.trains.train_viewer import TrainViewer

LOOK = CarLook("wagon", "Van", "van.s", "", (3, 4, 20), wheel_radius_m=0.5, driver_radius_m=1.0)
PARTS = {
    "MAIN": (0, 0, 0),
    "BOGIE1_front": (0, 0.5, 8),
    "Wheels11": (0, 0, 1),
    "BOGIE1B": (0, 0, 0),
    "ROD01": (0, 1, 0),
}
SLIDE = Keys(np.float32([0, 4, 8]), np.float32([(0, 1, 0), (0, 1, 0.6), (0, 1, 0)]))
VAN = shape_of(
    square_level(parts=range(5), parents=(-1, 0, 1, 1, 0)),
    labels=tuple(PARTS),
    origins=tuple(PARTS.values()),
    animation=Animation(8, 30, (Motion(4, position=SLIDE),)),
)
BOGIE, WHEELS, ROD = 1, 2, 3


def posed(rolled_m=0.0, radius_m=1e9, speed_mps=0.0, pending_s=0.0):
    """On a right-hand curve about (radius, 0, 0), with the simulator's bogies 6 m from the middle."""
    angles = np.array([6, -6]) / radius_m
    bogies = np.stack([radius_m * (1 - np.cos(angles)), 0 * angles, radius_m * np.sin(angles)], axis=1)
    tangents = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
    rows = (np.array([value], float) for value in (speed_mps, rolled_m, 0.0))
    viewer = TrainViewer((LOOK,))
    viewer.stand(TrainSnapshot(0, viewer.cars, bogies[None], tangents[None], *rows, np.zeros(1, DOING)), pending_s)
    viewer.fit(Scene(rigged={"van.s": (0, rig_of(VAN)[0])}), 0.0)
    return viewer.placements()


def moved(row, point):
    return row["position"] + row["rotation"] @ point - (0, 0.275, 0)


def test_a_part_with_a_near_miss_of_a_name_only_follows_its_parent():
    assert rig_of(VAN)[1] == [0, BOGIE, WHEELS, BOGIE, ROD]


def test_a_quarter_turn_forward_brings_the_top_of_a_wheel_to_its_front():
    assert moved(posed(rolled_m=math.pi / 4)[WHEELS], (0, 1.0, 9)) == approx((0, 0.5, 9.5), abs=1e-3)


def test_on_a_curve_the_bogie_is_on_the_line_and_along_it_wherever_the_shape_has_it():
    bogie = posed(radius_m=100)[BOGIE]
    x, _, z = moved(bogie, (0, 0.5, 8))
    assert math.hypot(x - 100, z) == approx(100, abs=0.005)
    assert bogie["rotation"][:, 2] == approx((math.sin(0.08), 0, math.cos(0.08)), abs=1e-3)


def test_rods_run_through_eight_frames_in_a_turn_of_the_driving_wheels():
    assert moved(posed(rolled_m=math.pi)[ROD], (0, 1, 0)) == approx((0, 1, 0.6), abs=1e-3)
    assert moved(posed(rolled_m=2 * math.pi)[ROD], (0, 1, 0)) == approx((0, 1, 0), abs=1e-3)


def test_between_ticks_a_car_is_carried_on_at_its_speed():
    assert moved(posed(speed_mps=30, pending_s=0.01)[0], (0, 0, 0)) == approx((0, 0, 0.3), abs=1e-6)


class Doubled(car_viewers.CarViewer):
    def shapes(self, look):
        return [*super().shapes(look), car_viewers.CarShape("battery.s")]


def test_an_installed_package_chooses_the_shapes_of_its_own_car_class(tmp_path, monkeypatch):
    package = tmp_path / "railcar-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: railcar\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[footplate.car_viewers]\ndoubled = tests.viewer3d.test_trains:Doubled\n")
    monkeypatch.syspath_prepend(tmp_path)
    look = CarLook("doubled", "Railcar", "car.s", "", (3, 4, 20), 0.5, 0.5)
    assert [shape.file for shape in car_viewers.shapes_of(look)] == ["car.s", "battery.s"]
