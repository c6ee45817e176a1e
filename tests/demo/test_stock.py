"""The demo's vehicles, as the ordinary readers find them."""

import numpy as np
import pytest
from pytest import approx

from common.coordinates import rotation_from_quaternion
from common.units import INCH, POUND_FORCE
from demo.stock.roster import FILES
from msts.consist import read_consist
from msts.material import Blend
from msts.shape import read_shape
from msts.stock_reader import read_vehicle
from msts.texture import read_texture


def load(demo_content, kind):
    file = demo_content / FILES[kind]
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
        label = shape.labels[primitive.matrix]
        parts[label] = np.concatenate([parts.get(label, points[:0]), points])
    return parts


@pytest.mark.parametrize("kind", FILES)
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


@pytest.mark.parametrize("kind", FILES)
def test_a_vehicle_faces_outward_is_textured_and_gets_simpler_with_distance(demo_content, kind):
    _, shape = load(demo_content, kind)
    near, middle, far = shape.lod_controls[0]
    assert 17_000 > near.triangles > 4 * middle.triangles > 4 * far.triangles
    assert far.triangles < 600
    for level in (near, middle, far):
        triangles = np.concatenate([primitive.indices for primitive in level.primitives]).reshape(-1, 3)
        a, b, c = level.positions[triangles].swapaxes(0, 1)
        assert (np.sum(np.cross(b - a, c - a) * level.normals[triangles].sum(axis=1), axis=1) > 0).mean() > 0.99
    textures = {primitive.material.texture for primitive in near.primitives}
    assert max(read_texture((demo_content / FILES[kind]).with_name(name)).width for name in textures) >= 256


def test_rods_and_valve_gear_stay_joined_all_the_way_round(demo_content):
    _, shape = load(demo_content, "steam")
    assert shape.animation.frames == 8 * shape.animation.frames_per_s / 30
    motions = {shape.labels[motion.matrix]: motion for motion in shape.animation.motions}

    def path(label, point=(0, 0, 0)):
        """Of a point of a part, as (y, z) in each frame."""
        motion = motions[label]
        turns = rotation_from_quaternion(motion.rotation.values) if motion.rotation else np.eye(3)
        origins = motion.position.values if motion.position else shape.matrices[motion.matrix, :, 3]
        return (origins + turns @ point)[:, 1:]

    def far_end(label):
        """Its eye there is round, so that the rod's length is what is left when an eye's radius is taken off."""
        level = shape.lod_controls[0][0]
        z = np.concatenate(
            [level.positions[p.indices, 2] for p in level.primitives if p.matrix == motions[label].matrix]
        )
        return path(label, (0, 0, z.max() + z.min()))

    for rod, crank in (("RODRIGHT", (0, 0.356, 0)), ("RODLEFT", (0, 0, 0.356))):
        for label in ("COUPLING", "CONNECTING", "RETURNCRANK"):
            assert path(rod + label) == approx(path("WHEELS2", crank), abs=0.005)
        for label, next_label in (("CONNECTING", "CROSSHEAD"), ("RETURNCRANK", "ECCENTRIC"), ("RADIUS", "LEVER")):
            assert far_end(rod + label) == approx(path(rod + next_label), abs=0.005)
        assert far_end(rod + "LEVER") == approx(far_end(rod + "UNION"), abs=0.005)
        assert np.ptp(path(rod + "CROSSHEAD"), axis=0) == approx((0, 28 * INCH), abs=0.005)
    assert path("RODRIGHTCOUPLING")[1, 1] > path("RODRIGHTCOUPLING")[0, 1], "a pin at the top moves forward"


@pytest.mark.parametrize("kind", ["coach", "unit_trailer", "electric"])
def test_a_passenger_is_enclosed_but_for_the_window_beside_him(demo_content, kind):
    vehicle, _ = load(demo_content, kind)
    level = read_shape((demo_content / FILES[kind]).with_name(vehicle.wagon.inside.shape)).lod_controls[0][0]
    corners = level.positions[np.concatenate([p.indices for p in level.primitives])].reshape(-1, 3, 3)

    def is_blocked(eye, axis, way):
        a, b, c = np.moveaxis(np.roll(corners - eye, 2 - axis, axis=2), -1, 0)
        sides = a * np.roll(b, 1, axis=1) - b * np.roll(a, 1, axis=1)
        return (((sides > 0).all(axis=1) | (sides < 0).all(axis=1)) & (c.mean(axis=1) * way > 0)).any()

    assert len(vehicle.wagon.seats) == 3
    for seat in vehicle.wagon.seats:
        assert all(is_blocked(seat.head_m, axis, way) for axis in (1, 2) for way in (-1, 1))
        ahead_m = 0.4 * np.sign(np.cos(np.radians(seat.start_deg[1])))
        assert not is_blocked(np.add(seat.head_m, (0, 0, ahead_m)), 0, np.sign(seat.head_m[0]))


def test_the_steam_engine_has_a_britannias_tractive_effort(demo_content):
    engine = load(demo_content, "steam")[0].engine
    steam = engine.steam
    effort_n = (
        0.85 * steam.pressure_pa * steam.bore_m**2 * steam.stroke_m * steam.cylinders / (4 * engine.driver_radius_m)
    )
    assert effort_n / POUND_FORCE == approx(32_150, rel=0.005)


def test_every_train_is_led_by_an_engine_and_made_of_the_demos_vehicles(demo_content):
    consists = [read_consist(file) for file in (demo_content / "TRAINS" / "CONSISTS").iterdir()]
    assert len(consists) == 12
    assert all(consist.cars[0].is_engine for consist in consists)
    assert {car.reference for consist in consists for car in consist.cars} == set(FILES.values())
