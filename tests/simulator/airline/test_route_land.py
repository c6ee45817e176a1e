"""The land of the demo's routes and the real ones, and the airlines that grow on it."""

import functools

import numpy as np
import pytest

from common.conditions import Season, Weather
from run.start import named_route
from simulator.airline.airways import airways_of
from simulator.airline.core.boardroom import Boardroom, found, rivals
from simulator.airline.core.land import Box, Load
from simulator.airline.core.market import Railway
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import Weights
from simulator.airline.region import region_of
from simulator.airline.route_land import land_of, market_of
from simulator.airline.squares import load_squares
from simulator.track.sections import points_along
from viewer3d.scenery.land import Land as Scenery
from viewer3d.scenery.land import Setting


@functools.cache
def surveyed(name):
    content, route = named_route(name)
    region = region_of(content, route)
    scenery = Scenery(Setting(content, route, Season.SUMMER, Weather.CLEAR))
    return region, land_of(region, load_squares(content, route, region)), scenery


@pytest.fixture(params=["LAKES", "VALE", "Roztocze", "stjlc", "lalek TD"])
def route(request, demo_content):
    is_demo = request.param.isupper()
    return surveyed(
        request.param if is_demo else str(request.getfixturevalue("real_content") / "ROUTES" / request.param)
    )


def test_airlines_thrive_and_build_on_no_track_or_road(route):
    region, land, scenery = route
    room = Boardroom(Survey(land), market_of(region, land, Railway()), found(land, rivals(2, Weights())))
    for _ in range(60):
        room.run_month()
    assert max(room.industry.months[-1].profit) > 0
    airways = airways_of(land, room.industry)
    assert {field.is_far for field in airways.fields} == {True, False}
    for sections in (scenery.rails.sections, scenery.roads.sections):
        along_m = sections.length_m[:, None] * np.linspace(0, 1, 30)
        points_m = points_along(sections, np.arange(len(along_m))[:, None], along_m)[0].reshape(-1, 3)[:, ::2]
        for field in airways.fields:
            assert (abs(points_m - field.position_m) > np.add(field.half_m, 10)).any(axis=1).all()
    slots = [(hop.start, hop.departure_s) for rota in airways.rotas for hop in rota.hops]
    slots += [(hop.end, hop.arrival_s - 300) for rota in airways.rotas for hop in rota.hops]
    assert len(set(slots)) == len(slots)


def test_the_grid_is_as_high_as_the_ground_that_is_drawn(route):
    """In the largest town, and in the corner of the grid, where every route's ground is made up."""
    _, land, scenery = route
    for square in (land.towns[0].built._replace(rows=1, columns=1), Box(1, 1)):
        x_m, z_m = (land.centre_m(square) + np.mgrid[-110:110:9j, -110:110:9j].reshape(2, -1).T).T
        assert land.height_m[square.row, square.column] == pytest.approx(scenery.height_m(x_m, z_m).mean(), abs=4)


def test_the_vale_has_its_towns_stations_water_and_buildings(demo_content):
    region, land, _ = surveyed("VALE")
    towns = {town.name: town for town in land.towns}
    capital, north_m = towns["Kingsminster"], sorted(town.position_m[1] for town in land.towns)
    assert capital is land.towns[0] and 120_000 <= capital.population <= 260_000
    assert north_m[0] < north_m[1] - 200e3 and north_m[-1] > north_m[-2] + 200e3, "a city lies beyond each end"
    gateways = {region.places[place.towards].name for place in region.places if not place.halts}
    assert {"Kingsminster", "Wendlemouth"} <= gateways
    assert {each.name: each.size for each in land.stations}["Elmstead Junction"] == 3
    assert land.buildings[capital.built.grown(2).slices].sum() > 100 and not land.buildings[:10].any()
    assert land.unfit[towns["Wendlemouth"].built.grown(6).slices].any() and not land.unfit[:10].any()
    people = sum(town.population for town in land.towns if town.built)
    assert land.accepts[Load.PASSENGERS].sum() == pytest.approx(people, rel=1e-3)
