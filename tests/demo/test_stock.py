"""The demo's vehicles, as the ordinary readers find them."""

import numpy as np
import pytest
from pytest import approx

from common.coordinates import rotation_from_quaternion
from common.units import POUND_FORCE
from demo.standins import VEHICLES
from msts.consist import read_consist
from msts.material import Blend
from msts.route import load_route
from msts.shape import read_shape
from msts.stock_reader import read_vehicle
from msts.texture import read_texture


def load(demo_content, kind):
    file = demo_content / VEHICLES[kind]
    vehicle = read_vehicle(file)
    return vehicle, read_shape(file.parent / vehicle.wagon.shape)


def posed(shape, key=0):
    """The corners of each part's nearest level in the vehicle's own space, by label, with every part at that key."""
    level, matrices, parts = shape.lod_controls[0][0], np.array(shape.matrices, float), {}
    for motion in shape.animation.motions if shape.animation else ():
        if motion.rotation:
            matrices[motion.matrix, :, :3] = rotation_from_quaternion(motion.rotation.values[key])
        if motion.position:
            matrices[motion.matrix, :, 3] = motion.position.values[key]
    for primitive in (each for each in level.primitives if each.material.blend == Blend.NONE):
        points, part = level.positions[primitive.indices], primitive.matrix
        while part >= 0:
            points, part = points @ matrices[part, :, :3].T + matrices[part, :, 3], level.parents[part]
        parts[shape.labels[primitive.matrix]] = points
    return parts


@pytest.mark.parametrize("kind", VEHICLES)
def test_a_vehicle_is_as_long_as_its_file_says_and_stands_on_the_rails(demo_content, kind, log):
    vehicle, shape = load(demo_content, kind)
    parts = posed(shape)
    points = np.concatenate(list(parts.values()))
    assert (-points[:, 2].min(), points[:, 2].max()) == approx([vehicle.wagon.size_m[2] / 2] * 2, abs=0.02)
    wheels = {label: points for label, points in parts.items() if label.startswith("WHEELS")}
    assert len(wheels) == vehicle.wagon.axles + (vehicle.engine.driven_axles if vehicle.engine else 0)
    for label, points in wheels.items():
        radius_m = vehicle.engine.driver_radius_m if len(label) == 7 else vehicle.wagon.wheel_radius_m
        on_tread = points[np.abs(np.abs(points[:, 0]) - 0.7175) < 0.005]
        assert (on_tread[:, 1].min(), on_tread[:, 1].max()) == approx((0.05, 0.05 + 2 * radius_m), abs=0.016)
    assert log.lines() == []


@pytest.mark.parametrize("kind", VEHICLES)
def test_a_vehicle_faces_outward_is_textured_and_gets_simpler_with_distance(demo_content, kind):
    _, shape = load(demo_content, kind)
    near, middle, far = shape.lod_controls[0]
    assert 4500 > near.triangles > middle.triangles > far.triangles
    assert far.triangles < 400
    for level in (near, middle, far):
        triangles = np.concatenate([primitive.indices for primitive in level.primitives]).reshape(-1, 3)
        a, b, c = level.positions[triangles].swapaxes(0, 1)
        assert (np.sum(np.cross(b - a, c - a) * level.normals[triangles].sum(axis=1), axis=1) > 0).mean() > 0.99
        assert 0 <= level.uvs.min() < level.uvs.max() <= 1
    assert read_texture((demo_content / VEHICLES[kind]).parent / near.primitives[0].material.texture).width >= 512


def test_rods_stay_on_their_crank_pins_and_crossheads_all_the_way_round(demo_content):
    _, shape = load(demo_content, "steam")
    assert shape.animation.frames == 8 * shape.animation.frames_per_s / 30
    pins = []
    for key in range(shape.animation.frames + 1):
        parts = posed(shape, key)
        for side, name in ((1, "RIGHT"), (-1, "LEFT")):
            pin = middle(parts["WHEELS2"][parts["WHEELS2"][:, 0] * side > 1.1])
            rod, crosshead = parts[f"ROD{name}CONNECTING"], parts[f"ROD{name}CROSSHEAD"]
            assert middle(parts[f"ROD{name}COUPLING"]) == approx(pin, abs=0.01)
            small_end = middle(rod[rod[:, 2] > rod[:, 2].max() - 0.1])
            assert small_end == approx((0.99, crosshead[:, 2].min() + 0.16), abs=0.01)
            pins.append(pin - (0.99, shape.matrices[shape.labels.index("WHEELS2"), 2, 3]))
    right, left = np.array(pins[::2]), np.array(pins[1::2])
    assert np.sum(right * left, axis=1) == approx(0, abs=0.005), "the cranks are a quarter turn apart"
    assert right[0] == approx((0.356, 0), abs=0.01)
    assert right[1, 1] > 0, "a pin at the top moves forward"


def middle(points):
    return ((points.min(axis=0) + points.max(axis=0)) / 2)[1:]


def test_the_raised_pantograph_touches_the_wire(demo_content):
    top_m = posed(load(demo_content, "electric")[1], key=-1)["PANTOGRAPHTOP1"][:, 1].max()
    assert 0.275 + top_m == approx(load_route(demo_content / "ROUTES" / "LAKES").wire_height_m, abs=0.01)


def test_the_steam_engine_has_a_britannias_tractive_effort(demo_content):
    engine = load(demo_content, "steam")[0].engine
    steam = engine.steam
    effort_n = (
        0.85 * steam.pressure_pa * steam.bore_m**2 * steam.stroke_m * steam.cylinders / (4 * engine.driver_radius_m)
    )
    assert effort_n / POUND_FORCE == approx(32_150, rel=0.005)


def test_every_train_is_led_by_an_engine_and_made_of_the_demos_vehicles(demo_content):
    consists = [read_consist(file) for file in (demo_content / "TRAINS" / "CONSISTS").iterdir()]
    assert len(consists) >= 4
    assert all(consist.cars[0].is_engine for consist in consists)
    assert {car.reference for consist in consists for car in consist.cars} == set(VEHICLES.values())
