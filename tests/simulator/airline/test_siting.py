"""Where airports go: against a plain search of every square, and each rule on a small town made for it."""

import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from simulator.airline.core import catalogue, siting
from simulator.airline.core.boardroom import Boardroom, found
from simulator.airline.core.catalogue import SIZES
from simulator.airline.core.land import NOBODY, PUBLIC, RAILWAY, Box, Land, Load, Mode, Station, Town
from simulator.airline.core.made_up import region
from simulator.airline.core.records import Airport, Company, Site
from simulator.airline.core.siting import Reason
from simulator.airline.core.survey import Survey
from simulator.airline.core.weights import Weights

SMALL = Weights(airport_population=1e9, city_airport_population=1e9, least_population=0, least_weighting=0)
SPOT = (21, 24, 2, 4)
"""Just east of the town."""


def squares(row, column, rows, columns, margin=0):
    return set(
        itertools.product(range(row - margin, row + rows + margin), range(column - margin, column + columns + margin))
    )


def exhaustive(land, town, size, weights, stations):
    """Steps 5 to 11 as they are written, one site and one square at a time."""
    on_map, fit = squares(0, 0, *land.height_m.shape), []

    def total(grid, area):
        return grid[(..., *np.array(list(area), int).reshape(-1, 2).T)].sum(axis=-1, dtype=float)

    built, kind = land.towns[town].built, SIZES[size]
    rings = {}
    for shape in ((kind.wide, kind.long), (kind.long, kind.wide)):
        for corner in squares(*built, 20 + kind.long):
            if (area := squares(*corner, *shape)) <= on_map:
                away = (
                    max(
                        built.row - r,
                        r - built.row - built.rows + 1,
                        built.column - c,
                        c - built.column - built.columns + 1,
                    )
                    for r, c in area
                )
                rings.setdefault(min(away), []).append(((*corner, *shape), area))
    for ring in range(1, 21):
        has_mail = False
        for box, area in rings.get(ring, ()):
            reach, around = (squares(*box, margin) & on_map for margin in (kind.reach, 2))
            has_mail |= total(land.accepts[Load.MAIL], reach - area) > 0
            beside = [each for each in stations if squares(*each.squares) & around]
            heights_m = np.array([land.height_m[square] for square in area], float)
            earthworks = np.maximum(heights_m - heights_m.mean(), 0).sum() * 250**2 * catalogue.EARTH_PER_M3
            if (
                any(each.owner > 0 or squares(*each.squares) & area for each in beside)
                or total(land.buildings, area) > weights.most_demolished
                or any(land.track[each] != NOBODY or land.road[each] not in (NOBODY, PUBLIC) for each in area)
                or total(land.unfit, area)
                or earthworks > weights.most_earthworks
            ):
                continue
            for each in beside:
                reach |= squares(*each.squares, 4) & on_map if each.owner == 0 else set()
            people, mail, goods, valuables = total(land.accepts, reach - area)
            weighting = people + weights.mail * mail + weights.goods * goods + weights.bank_bonus * (valuables > 0)
            weighting += weights.train_bonus * math.sqrt(
                max((s.size for s in beside if s.mode == Mode.TRAIN), default=0)
            )
            for mode, bonus in (
                (Mode.BUS, weights.bus_bonus),
                (Mode.LORRY, weights.lorry_bonus),
                (Mode.DOCK, weights.dock_bonus),
            ):
                weighting += bonus * any(each.mode == mode for each in beside)
            cost = earthworks + catalogue.DEMOLITION * total(land.buildings, area)
            cost += catalogue.ROAD_DIVERSION * any(land.road[each] == PUBLIC for each in area)
            fit.append((-round(weighting, 3), round(cost), box))
        if not has_mail:
            break
    return min(fit, default=None)


@pytest.mark.parametrize("seed", range(4))
def test_the_chosen_site_is_that_of_an_exhaustive_search(seed):
    land, _ = region(seed, side=56, towns=12)
    town, random = 8 + seed, np.random.default_rng(seed)
    row, column, rows, _ = land.towns[town].built
    extra = [
        Station("", mode, (max(row + int(random.integers(-4, rows + 4)), 0), max(column + east, 0), 1, 1), owner)
        for mode, owner, east in ((Mode.BUS, 0, -3), (Mode.LORRY, 0, -2), (Mode.BUS, 1, rows + 3))
    ]
    stations = [*land.stations, *extra]
    weights = replace(SMALL, most_demolished=40 * seed, train_bonus=3000 * 4**seed, bus_bonus=2000 * seed)
    site = siting.best_site(Survey(land), town, 0, weights, siting.stations_near(land.towns[town], stations))
    weighting, _, box = exhaustive(land, town, 0, weights, stations)
    assert (site.squares, site.weighting) == (box, pytest.approx(-weighting))


def village(**changes):
    """A level plain with a town of 4 by 4 squares, from row and column 20."""
    grids = {name: np.full((60, 60), NOBODY, np.int32) for name in ("track", "road")}
    grids |= {"height_m": np.zeros((60, 60), np.float32), "unfit": np.zeros((60, 60), bool)}
    grids["buildings"], accepts = np.zeros((60, 60), np.int32), np.zeros((4, 60, 60), np.float32)
    accepts[:2, 20:24, 20:24] = 100
    for name, value in changes.items():
        grids[name][22, 26] = value
    return Land((0, 0), accepts=accepts, towns=(Town("Ash", 1600, (5500, 5500), Box(20, 20, 4, 4)),), **grids)


def rated_spot(land, stations=(), weights=SMALL):
    rated = siting.rate(Survey(land), 0, 0, 0, weights, stations)
    (index,) = np.flatnonzero((np.array(rated.sites.box).T == SPOT).all(axis=1))
    return rated.reasons[index], rated.weighting[index]


@pytest.mark.parametrize(
    ("changes", "station", "reason"),
    [
        ({}, None, Reason.FIT),
        ({}, (24, 26, 1), Reason.BESIDE_RIVAL),
        ({}, (25, 26, 1), Reason.FIT),
        ({"buildings": 7}, None, Reason.DEMOLITION),
        ({"buildings": 6}, None, Reason.FIT),
        ({}, (22, 26, 0), Reason.OWN_STATION_OR_TRACK),
        ({"track": 0}, None, Reason.OWN_STATION_OR_TRACK),
        ({"road": 0}, None, Reason.OWN_ROAD),
        ({"road": PUBLIC}, None, Reason.FIT),
        ({"height_m": 100}, None, Reason.NOT_LEVEL),
        ({"height_m": 80}, None, Reason.FIT),
        ({"unfit": True}, None, Reason.NOT_LEVEL),
        ({"track": RAILWAY}, None, Reason.OTHERS_PROPERTY),
        ({}, (22, 26, RAILWAY), Reason.OTHERS_PROPERTY),
    ],
)
def test_each_rule_discards_a_site(changes, station, reason):
    stations = [Station("", Mode.BUS, (*station[:2], 1, 1), station[2])] if station else []
    assert rated_spot(village(**changes), stations)[0] == reason


@pytest.mark.parametrize(
    ("mode", "size", "bonus"),
    [(Mode.BUS, 1, 1000), (Mode.TRAIN, 1, 3000), (Mode.TRAIN, 4, 6000), (Mode.LORRY, 1, 300), (Mode.DOCK, 1, 300)],
)
def test_each_adjacent_station_gives_its_bonus_and_a_big_railway_station_more(mode, size, bonus):
    assert rated_spot(village(), [Station("", mode, (23, 26, 1, 1), PUBLIC, size)])[1] == 3200 + bonus


def test_no_airport_is_built_beside_another_of_its_own():
    assert rated_spot(village(), [Station("", Mode.AIR, (24, 26, 2, 4), 0)])[0] == Reason.ALREADY_THERE


def test_a_bank_gives_its_bonus_and_bulldozed_squares_count_for_nothing():
    land = village()
    land.accepts[Load.VALUABLES, 21, 21] = 1
    land.accepts[Load.PASSENGERS, 22, 26] = 999
    assert rated_spot(land)[1] == 3200 + 1000


def test_rings_stop_after_the_first_that_accepts_no_mail():
    assert Survey(village()).sites(0, 0).box.gap(Box(20, 20, 4, 4)).max() == SIZES[0].reach + 1


def site(town, east_km, weighting):
    return Site(town, 0, (0, town * 9, 2, 4), (east_km * 1000.0, 0.0), (0, 0, 0, 0), weighting, 0)


def test_towns_are_ruled_out_by_size_by_their_airports_and_by_a_low_weighting():
    def reason(town=None, own=(), others=0, **weights):
        land = village()
        land = replace(land, towns=(replace(land.towns[0], **town or {}),))
        airports = {0: Airport("", site(0, 0, 0))}
        companies = [Company("", replace(SMALL, **weights), airports=dict(airports if own else {}))]
        companies += [Company("", SMALL, airports=airports) for _ in range(others)]
        return Boardroom(Survey(land), None, found(land, companies)).verdicts(0)[0].reason

    assert [reason(), reason(others=1)] == [Reason.FIT] * 2
    found_out = [reason(least_population=1600), reason(own=True), reason(others=2), reason({"has_own_airport": True})]
    assert [*found_out, reason(least_weighting=3201)] == [1, 2, 3, 4, 12]


def test_the_first_pair_is_the_best_site_that_has_a_partner_with_its_best_partner():
    ranked = [site(0, 50, 9), site(1, 0, 8), site(2, 20, 7), site(3, 110, 6), site(4, 120, 5)]
    assert [each.town for each in siting.first_pair(ranked, 100e3)] == [1, 3]
    assert siting.first_pair(ranked, 121e3) == []


def test_later_sites_are_weighted_by_the_logarithm_of_the_airports_far_enough_away():
    company = Company("", SMALL, airports={town: Airport("", site(town, km, 0)) for town, km in ((0, 0), (1, 100))})
    near_both, far_from_one, far_from_both = site(2, 50, 1e6), site(3, 120, 158), site(4, 200, 100)
    assert siting.next_site([near_both, far_from_one, far_from_both], company, 100e3) == [far_from_both]
    assert siting.next_site([replace(far_from_one, weighting=159), far_from_both], company, 100e3)[0].town == 3
    assert siting.next_site([near_both], company, 100e3) == []


def test_the_least_distance_grows_with_jets():
    assert [Weights().route_m(month) for month in (83, 84)] == [120e3, 156e3]
