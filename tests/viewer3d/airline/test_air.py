"""Airports and planes as they are seen and heard."""

import dataclasses
import itertools

import numpy as np
import pytest

from common.careers import LIVERIES
from common.coordinates import tile_centre, tile_of
from common.errors import FatalError
from common.settings import Preset
from demo.airline.plans import AIRCRAFT, AIRPORTS, BANK_M, PAVED_M
from run.start import named_route
from simulator.airline.airways import Airways, Field, Hop, Rota
from simulator.airline.core import catalogue
from tests.viewer3d.models import setting_of
from tests.viewer3d.sound.listening import Listener, Staged, car, level, pitch_hz
from tests.viewer3d.studio import EYE, Studio
from viewer3d.airline.air_viewer import AirViewer
from viewer3d.airline.courses import Column, course_of
from viewer3d.airline.shapes import shapes_for
from viewer3d.airline.traffic import AirTraffic
from viewer3d.model import Surface
from viewer3d.scene import build_scene
from viewer3d.scenery import jobs
from viewer3d.scenery.land import Land
from viewer3d.sound.device import Device, NoSoundError

NOON_S = 43_200.0
CITY = Field("City", 0, 0, 2, (-200e3, -250e3), is_far=True)


def airways_at(east_m, north_m, height_m=0.0, *, owner=0, aircraft=1):
    """A plane leaves at noon for a far city, and is back at three."""
    hops = Hop(1, 0, NOON_S, NOON_S + 3600, 80), Hop(0, 1, NOON_S + 7200, NOON_S + 10_800, 80)
    home = Field("Home", owner, 1, 1, (float(east_m), float(north_m)), float(height_m))
    return Airways(("A", "B", "C"), (CITY, home), (Rota(owner, aircraft, hops),))


def test_the_models_suit_the_catalogue():
    for plan, size in zip(AIRPORTS, catalogue.SIZES, strict=True):
        assert plan.stands >= size.most_planes and plan.half_m <= size.long * 125 - BANK_M
    assert [each.is_jet for each in AIRCRAFT] == [each.is_jet for each in catalogue.AIRCRAFT]


@pytest.mark.parametrize(("aircraft", "turns", "scale"), list(itertools.product(range(5), (0, 3), (0.3, 1))))
def test_a_flight_is_smooth_and_keeps_to_its_times_and_to_the_paving(aircraft, turns, scale):
    size, flight_s = (
        catalogue.AIRCRAFT[aircraft].least_size,
        900 + scale * 150e3 / catalogue.AIRCRAFT[aircraft].speed_mps,
    )
    start, end = (
        Field("A", 0, 0, size, (0, 0), 50, turns),
        Field("B", 0, 1, size, (scale * 90e3, scale * -120e3), 300, 2),
    )
    course = course_of(start, end, (0, 2), AIRCRAFT[aircraft], flight_s)
    time_s = np.arange(0, flight_s, 0.5)
    _, x_m, y_m, z_m, heading_r, pitch_r, roll_r, _, gear, _ = (np.interp(time_s, course[:, 0], c) for c in course.T)
    speed_mps = 2 * np.hypot(np.diff(x_m), np.diff(z_m))
    assert course[-1, Column.TIME_S] == pytest.approx(flight_s) and speed_mps[[0, -1]].max() < 0.3
    assert speed_mps.max() < 260 and abs(np.diff(heading_r)).max() < 0.25 and abs(roll_r).max() < 0.7
    assert abs(np.diff(y_m)).max() < 10 and pitch_r.max() > 0.1
    is_fast = speed_mps > 20
    assert np.cos(np.arctan2(np.diff(x_m), np.diff(z_m)) - heading_r[1:])[is_fast].min() > 0.99, "it points its way"
    for field, half in ((start, time_s < flight_s / 2), (end, time_s > flight_s / 2)):
        is_down = half & (y_m < field.height_m + PAVED_M + 0.01)
        off_m = abs(np.column_stack([x_m, z_m])[is_down] - field.position_m)
        assert is_down.sum() > 100 and gear[is_down].min() == 1
        assert (off_m.max(axis=0) <= np.subtract(field.half_m, BANK_M)).all()


def test_a_plane_stands_leaves_and_comes_back_every_day():
    traffic, eye = AirTraffic(airways_at(0, 0)), np.zeros(3)
    (before,), (climbing,), away, (back,) = (traffic.near(NOON_S + s, eye) for s in (-9000, 300, 5000, 86_400 + 11_000))
    assert before.state == back.state and before.state[Column.THRUST] == 0 and not away
    assert climbing.state[Column.Y_M] > 50 and climbing.velocity_mps[1] > 3


@pytest.mark.parametrize("aside_m", [600, 9000])
def test_the_ground_is_levelled_and_cleared_on_real_terrain_and_beyond_it(demo_content, aside_m):
    content, _ = named_route("LAKES")
    plain = Land(setting := setting_of(content.route, content.demo))
    centre_m = tile_centre(
        tile := tile_of(*(plain.rails.sections.start_m[:, ::2].mean(axis=0) + np.array([0, aside_m + 1000])))
    )
    assert bool(plain.terrain(tile)) == (aside_m < 1000)
    built = dataclasses.replace(setting, airways=airways_at(*centre_m[::2], 77))
    x_m, z_m = np.mgrid[-400:400:81j, -1000:1000:81j].reshape(2, -1)
    before_m, after_m = (Land(each).height_m(centre_m[0] + x_m, centre_m[2] + z_m) for each in (setting, built))
    is_flat, is_outside = (abs(x_m) < 165) & (abs(z_m) < 790), (abs(x_m) > 260) | (abs(z_m) > 885)
    assert np.ptp(before_m[is_flat]) > 3 and after_m[is_flat] == pytest.approx(77, abs=0.01)
    assert (after_m == before_m)[is_outside].all()

    def standing(setting):
        scenery = jobs.load_scenery(setting, tile, frozenset())
        woods = [each for each in scenery.models if any(m.surface == Surface.TREES for m in each.materials)]
        feet_m = np.vstack(
            [scenery.objects.placements["position"] - centre_m, *(w.vertices["position"] for w in woods)]
        )
        return (abs(feet_m[:, ::2]) < (249, 874)).all(axis=1).sum()

    assert standing(setting) > 20 and standing(built) == 0


def test_a_plane_takes_off_in_its_airlines_colour_and_the_runway_is_lit_at_night(demo_content, tmp_path):
    try:
        studio = Studio(demo_content, Preset.LOW, (160, 120))
    except FatalError as error:
        pytest.skip(str(error))
    setting = setting_of(named_route("LAKES")[0].route, demo_content)

    def shown(owner, clock_s, daylight=1.0):
        airways = airways_at(EYE[0] + 100, EYE[2] + 790, EYE[1] - 3, owner=owner, aircraft=3)
        studio.clear(tmp_path)
        models = {name: job(setting, name, file).model for name, file, job in shapes_for(airways)}
        drawables = {name: studio.residents.add(model).drawable for name, model in models.items()}
        studio.stands += [
            ([each], np.empty(0, build_scene(1, [], {}, {}).placements.dtype)) for each in drawables.values()
        ]
        staged = Staged(car(), eye=EYE)
        staged.clock_s, staged.scene = clock_s, build_scene(1, [], {}, {n: (d, None) for n, d in drawables.items()})
        moment = staged(0)
        things = AirViewer(airways).things(moment._replace(ambience=moment.ambience._replace(daylight=daylight)))
        return studio.picture(field_deg=25, hour=12 * daylight, things=things)

    def painted(picture, owner):
        colour = np.array(LIVERIES[owner]) / np.linalg.norm(LIVERIES[owner])
        return (picture @ colour > 0.992 * np.maximum(np.linalg.norm(picture, axis=2), 30)).sum()

    lined_up, empty = shown(0, NOON_S + 238), shown(0, NOON_S + 2000)
    assert (
        painted(lined_up, 0) > painted(empty, 0) + 30 and painted(shown(2, NOON_S + 238), 2) > painted(lined_up, 2) + 30
    )
    assert (shown(0, NOON_S + 2000, daylight=0.0)[55:].max(axis=2) > 150).sum() > 10
    studio.screen.close()


def test_a_turboprop_is_heard_to_pass_and_is_silent_at_its_stand(demo_content, tmp_path):
    try:
        Device(loopback=True).close()
    except (NoSoundError, AttributeError):
        pytest.skip("OpenAL Soft is not installed")
    setting = dataclasses.replace(
        setting_of(named_route("LAKES")[0].route, demo_content), airways=airways_at(100, -600)
    )

    def heard(clock_s):
        staged = Staged(car(), front_m=-9000, eye=(30, 2, 0))
        staged.clock_s = clock_s
        with Listener(setting) as listener:
            return listener.hear(staged, 1.0)[-12_000:]

    traffic = AirTraffic(setting.airways)
    passing_s = next(s for s in range(240, 400) if traffic.near(NOON_S + s, np.zeros(3))[0].state[Column.Z_M] > 0)
    quiet, coming, going = (heard(NOON_S + s) for s in (-600, passing_s - 6, passing_s + 4))
    assert min(level(coming), level(going)) > 2 * level(quiet)
    assert pitch_hz(coming, 70, 170) > 1.2 * pitch_hz(going, 70, 170)
