"""Which lamps shine, on the demo's trains, on files of our own and on real ones."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from msgspec.structs import replace
from pytest import approx

from common.conditions import Weather
from msts.stock import Vehicle
from msts.stock_looks import Conditions, steady_light
from simulator.snapshot import CarLook
from tests.msts.stock_records import wagons
from tests.viewer3d.trains.siding import EYE, Siding, write_car
from viewer3d.model import NIGHT_ONLY
from viewer3d.moment import Stance, Where
from viewer3d.scene import joined
from viewer3d.things import BEAM
from viewer3d.trains.lamp_tables import lamp_tables
from viewer3d.trains.landmarks import Landmarks

NORTH, SOUTH = (0, 2, 300), (0, 2, -300)
GREEN = 0xFF00FF00


def colours(glows):
    return {"green" if red < 0.1 else "red" if green < 0.3 else "white" for red, green, _, _ in glows["colour"]}


def beams(siding, seconds=1.0):
    return joined(siding.things(seconds).beams, BEAM)


@pytest.fixture
def lit_by(tmp_path, demo_content):
    """A train in which "it" is a diesel that has only that light."""

    def siding(light, *names, **options):
        own = write_car(tmp_path, demo_content, "diesel", "it", wagon={"lights": (light,)})
        return Siding(demo_content, *(n.replace("it", own) for n in names or ["it"]), others=[tmp_path], **options)

    return siding


@pytest.mark.parametrize("cars", [("diesel",), ("-diesel", "coach"), ("electric", "-electric"), ("steam", "tender")])
@pytest.mark.parametrize("is_players", [True, False])
def test_a_train_shows_white_ahead_and_red_behind(demo_content, cars, is_players):
    siding = Siding(demo_content, *cars)
    siding.is_players = is_players
    assert colours(siding.glows(eye=NORTH)) == {"white"}
    assert colours(siding.glows(eye=SOUTH)) == {"red"}


def test_changing_cabs_swaps_the_head_and_tail_lamps_and_turns_the_beam(demo_content):
    siding = Siding(demo_content, "electric", "unit_trailer", "-electric")
    assert beams(siding)["direction"].tolist() == [approx((0, 0, 1))]
    siding.drive(heading=-1)
    assert beams(siding)["direction"].tolist() == [approx((0, 0, -1), abs=1e-6)]
    assert (colours(siding.glows(eye=NORTH)), colours(siding.glows(eye=SOUTH))) == ({"red"}, {"white"})


def test_the_switch_dims_the_beam_and_puts_out_the_headlights_but_not_the_tail_lamp(demo_content):
    siding = Siding(demo_content, "diesel", "coach")
    bright, dim, off = (beams(siding.set(headlights=switch))["colour"].sum() for switch in (2, 1, 0))
    assert bright > 2 * dim > off == 0
    assert (colours(siding.glows(eye=NORTH)), colours(siding.glows(eye=SOUTH))) == (set(), {"red"})


def test_loose_wagons_are_dark(demo_content):
    siding = Siding(demo_content, "van", "tender")
    assert len(siding.glows(eye=NORTH)) == len(siding.glows(eye=SOUTH)) == 0


def test_from_the_cab_the_beam_shows_but_not_the_lamps(demo_content):
    things = Siding(demo_content, "electric").things(stance=Stance(Where.CAB, 0))
    assert (len(things.beams), len(things.sprites), len(things.placements[0])) == (1, 0, 0)


def test_a_vehicle_with_no_lights_gets_them_on_the_face_of_its_own_nose(tmp_path, demo_content):
    bare = write_car(tmp_path, demo_content, "diesel", "bare", wagon={"lights": ()})
    siding = Siding(demo_content, bare, others=[tmp_path])
    for eye, end, colour in ((NORTH, 1, "white"), (SOUTH, -1, "red")):
        glows = siding.glows(eye=eye)
        assert colours(glows) == {colour}
        assert glows["position"][:, 2] == approx([8.97 * end] * 2, abs=0.06), "the buffers reach to 9.375 m"
    assert len(beams(siding)) == 1


@pytest.mark.parametrize(
    ("conditions", "cars", "options", "doings", "is_lit"),
    [
        (Conditions(headlight=5), ["it"], {}, {"headlights": 0}, True),
        (Conditions(headlight=5), ["it"], {}, {"headlights": 1}, False),
        (Conditions(headlight=6), ["it"], {}, {"headlights": 2}, False),
        (Conditions(unit=1), ["diesel", "it", "van"], {}, {}, True),
        (Conditions(unit=1), ["diesel", "it"], {}, {}, False),
        (Conditions(unit=2), ["-it", "van"], {}, {}, False),
        (Conditions(unit=5), ["-it", "van"], {}, {}, True),
        (Conditions(unit=3), ["diesel", "-it"], {}, {}, False),
        (Conditions(unit=4), ["diesel", "-it"], {}, {}, True),
        (Conditions(penalty=2), ["it"], {}, {}, False),
        (Conditions(penalty=2), ["it"], {}, {"emergency": 1}, True),
        (Conditions(control=1), ["it"], {}, {}, False),
        (Conditions(control=2), ["it"], {}, {}, True),
        (Conditions(service=1), ["it"], {}, {"manned": 0}, True),
        (Conditions(service=1), ["it"], {}, {}, False),
        (Conditions(time_of_day=2), ["it"], {"hour": 12}, {}, False),
        (Conditions(time_of_day=2), ["it"], {"hour": 0}, {}, True),
        (Conditions(weather=2), ["it"], {"weather": Weather.RAIN}, {}, True),
        (Conditions(weather=2), ["it"], {"weather": Weather.SNOW}, {}, False),
        (Conditions(coupling=2), ["it", "van"], {}, {}, True),
        (Conditions(coupling=1), ["-it", "van"], {}, {}, True),
        (Conditions(coupling=3), ["it", "van"], {}, {}, False),
    ],
)
def test_a_light_shines_when_its_conditions_hold(lit_by, conditions, cars, options, doings, is_lit):
    siding = lit_by(steady_light(conditions, (0, 3, 9), GREEN), *cars, **options).set(**doings)
    assert ("green" in colours(siding.glows(eye=NORTH)) | colours(siding.glows(eye=SOUTH))) == is_lit


def green(siding, seconds):
    glows = siding.glows(seconds, eye=(0, 3, 300))
    return glows[glows["colour"][:, 0] < 0.1]


def test_a_light_fades_in_clock_time(lit_by):
    light = replace(steady_light(Conditions(3), (0, 3, 9), GREEN), fade_in_s=2.0, fade_out_s=4.0)
    siding = lit_by(light).set(headlights=0)
    assert len(green(siding, 0)) == 0
    siding.set(headlights=2)
    assert [green(siding, seconds)["colour"][0, 3] for seconds in (0.5, 0, 0.5, 9)] == approx([0.25, 0.25, 0.5, 1])
    assert green(siding.set(headlights=0), 1)["colour"][0, 3] == approx(0.75)


@pytest.mark.parametrize(
    ("blends", "bounces", "widths_m"), [(0, 0, [2, 4, 6, 2]), (0, 1, [2, 4, 6, 4]), (1, 0, [3, 5, 4, 3])]
)
def test_states_play_in_turn(lit_by, blends, bounces, widths_m):
    light = steady_light(Conditions(), (0, 3, 9), GREEN)
    state = functools.partial(replace, light.states[0], duration_s=1.0, blends=blends)
    siding = lit_by(replace(light, bounces=bounces, states=tuple(state(radius_m=m) for m in (2, 4, 6))))
    assert [2 * green(siding, seconds)["radius_m"][0] for seconds in (0.5, 1, 1, 1)] == approx(widths_m)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(wagons(wild=True))
def test_no_figures_make_a_lamp_that_is_not_finite(wagon):
    look = CarLook("wagon", "", "a.s", "b.s", (3, 4, 20), 0.5, 0.5, vehicle=Vehicle(wagon))
    lamps, states = lamp_tables([look], [Landmarks((1, 1, 9), (1, 1, -9), (0, 4, 5), (0, 4, 0))])
    assert np.isfinite(states["look"]).all()
    assert (lamps["first_state"] + lamps["states"] <= len(states)).all()


def test_the_velaro_has_its_three_headlights_where_its_file_puts_them(demo_content, real_content):
    siding = Siding(demo_content, "Velaro/Velaro.eng", "-Velaro/Velaro.eng", others=[real_content])
    places = siding.glows(eye=NORTH)["position"].round(2).tolist()
    assert all(place in places for place in ([0, 2, 11.5], [-0.42, 1.47, 12.23], [0.42, 1.47, 12.23]))
    assert (beams(siding)["position"][0] - EYE) == approx((0, 3.75, 7.61))
    assert "red" in colours(siding.glows(eye=SOUTH))


def test_a_coach_s_windows_are_lit_only_while_somebody_drives_its_train(demo_content):
    siding = Siding(demo_content, "coach")

    def lit_windows_m(manned):
        siding.set(manned=manned).things()
        siding.things()
        model = list(siding.loaded.values())[siding.things().placements[0]["model"][0]].model
        return np.ptp(model.vertices["position"][model.vertices["extra"] >= NIGHT_ONLY, 2])

    assert [lit_windows_m(manned) > 10 for manned in (1, 0, 1)] == [True, False, True]
