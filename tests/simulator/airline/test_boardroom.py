"""Airlines over the months: their limits, each step of the fleet, failure, and the market that they share."""

from collections import Counter

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from simulator.airline.core.boardroom import Boardroom, found, rivals
from simulator.airline.core.catalogue import SIZES
from simulator.airline.core.fleet import Fleet
from simulator.airline.core.land import Box, Mode, Station
from simulator.airline.core.made_up import region
from simulator.airline.core.market import Market, Railway
from simulator.airline.core.records import Airport, Company, Industry, Plane, Site
from simulator.airline.core.siting import may_fly
from simulator.airline.core.survey import Survey
from simulator.airline.core.trials import compare, made_up_market
from simulator.airline.core.weights import RANGES, Weights, weights_of
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.network import Network
from simulator.passengers.core.rules import Rules


def run(room, months):
    for _ in range(months):
        room.run_month()
    return room.industry


def begun(companies=None, seed=1, **industry):
    survey, market = made_up_market(seed)
    return Boardroom(survey, market, replace(found(survey.land, companies or rivals(1, Weights())), **industry))


@settings(max_examples=10)
@given(
    st.lists(st.floats(0.05, 0.8), min_size=len(RANGES), max_size=len(RANGES)), st.integers(1, 3), st.integers(0, 99)
)
def test_the_monthly_and_airport_limits_hold(genes, count, seed):
    room = begun(rivals(count, weights_of(genes)), 1)
    room.industry.seed = seed
    for _ in range(100):
        industry = run(room, 1)
        airports = [each.site for company in industry.companies for each in company.airports.values()]
        assert max(Counter(site.town for site in airports).values(), default=0) <= 2
        boxes = [Box(*site.squares) for site in airports if site.squares]
        assert all(a.gap(b) > 2 for place, a in enumerate(boxes) for b in boxes[:place])
        for company in industry.companies:
            assert all(
                company.planes_at(town) <= SIZES[each.site.size].most_planes for town, each in company.airports.items()
            )
            for plane in company.planes:
                sites = [company.airports[town].site for town in (*plane.orders, plane.orders[0])]
                assert all(may_fly(*sites[n : n + 2], company.weights.least_route_m) for n in range(len(plane.orders)))
    changes = Counter((each.month, each.company) for each in industry.news if each.step in (18, 19))
    assert max(changes.values(), default=0) <= 1


def test_it_begins_with_a_pair_and_a_full_load_plane_at_each_and_then_grows():
    industry = run(begun([Company("", Weights(), cash=60e6)]), 120)
    assert [each.step for each in industry.news if each.month == 0] == [14, 14, 17, 17]
    assert {15, 18} <= {each.step for each in industry.news}
    first, second = run(begun([Company("", Weights(), cash=60e6)]), 1).companies[0].planes
    assert first.orders == second.orders[::-1] and first.fills_up and second.fills_up


def fleet(waiting, planes):
    places_km = ((0, 0), (200, 0), (100, 200), (100, 50), (100, -200))
    sites = (Site(town, 0, (0, 0, 1, 1), (x * 1e3, y * 1e3), (0,) * 4, 0, 0) for town, (x, y) in enumerate(places_km))
    airports = {site.town: Airport(str(site.town), site, each) for site, each in zip(sites, waiting, strict=True)}
    return Fleet(Company("", Weights(), airports=airports, planes=planes), None, 0)


@pytest.mark.parametrize(("waiting", "aircraft"), [(28, None), (29, 0), (71, 0), (72, 1)])
def test_a_crowd_of_one_and_a_half_planes_gets_one_to_the_most_crowded_far_airport(waiting, aircraft):
    own = fleet([waiting, 5, 9, 20, 1], [])
    assert [step for step, _ in own.one_change()] == [18] * (aircraft is not None)
    assert [(each.aircraft, each.orders) for each in own.company.planes] == [(aircraft, [0, 2])] * (
        aircraft is not None
    )


@pytest.mark.parametrize(("trips", "orders"), [(2, [0, 1]), (3, [0, 4, 1])])
def test_three_light_loads_add_the_most_crowded_stop_that_is_far_from_both_neighbours(trips, orders):
    plane = Plane(1, 0, [0, 1], 0, light_loads={0: trips})
    list(fleet([0, 0, 5, 20, 9], [plane]).one_change())
    assert (plane.orders, bool(plane.light_loads)) == (orders, trips < 3)


def test_an_airline_with_no_passengers_sells_its_planes_and_can_fail():
    land, network = region(1)
    ghost = replace(land, towns=tuple(replace(town, population=1.0) for town in land.towns))
    market = Market(ghost, Atlas(network, Rules(), 0), Railway())
    careful, stubborn = (
        run(Boardroom(Survey(land), market, found(land, rivals(1, Weights(losing_months=months, reserve=0)))), 240)
        for months in (3, 999)
    )
    assert "months of losses" in next(each.text for each in careful.news if "sells" in each.text)
    assert stubborn.companies[0].has_failed and stubborn.months[-1].value == (0,)


def test_a_faster_railway_takes_passengers_from_it_and_a_slow_or_full_one_gives_them():
    land, network = region(1)
    flying = run(begun(), 100)

    def carried(speed=1.0, railway=Railway(), **rules):  # noqa: B008
        times = (
            (trip, tuple(trip.departure_s[0] + (t - trip.departure_s[0]) / speed for t in trip.arrival_s))
            for trip in network.trips
        )
        trips = [replace(trip, arrival_s=own, departure_s=own) for trip, own in times]
        market = Market(land, Atlas(Network(network.stations, trips), Rules(**rules), 0), railway)
        industry = msgspec.json.decode(msgspec.json.encode(flying), type=Industry)
        last = run(Boardroom(Survey(land), market, industry), 1).months[-1]
        return last.by_air[0] + sum(each.waiting for each in industry.companies[0].airports.values()), last.by_rail

    by_air, by_rail = carried()
    assert carried(2.0)[0] < 0.85 * by_air and carried(2.0)[1] > 1.1 * by_rail
    assert (
        min(carried(railway=each)[0] for each in (Railway(time_factor=1.3), Railway(left_behind=0.4))) > 1.03 * by_air
    )
    assert carried(aircraft_percent=300)[0] < 0.85 * by_air


def test_rivals_share_one_market():
    alone, together = (run(begun(rivals(count, Weights())), 200).months[-1] for count in (1, 3))
    assert all(together.by_air) and max(together.value) < alone.value[0]
    totals = [each.by_rail + each.by_road + sum(each.by_air) for each in (alone, together)]
    assert totals[0] == pytest.approx(totals[1], rel=0.05)


def test_its_own_stations_beside_a_new_airport_are_merged_into_it():
    site = next(each.site for each in run(begun(), 1).companies[0].airports.values() if each.site.squares)
    row, column, rows, _ = site.squares
    own = [Station(name, Mode.BUS, (at, column, 1, 1), 0) for name, at in (("South", row - 1), ("North", row + rows))]
    industry = run(begun(stations=own), 1)
    assert not industry.stations
    assert [each.text.split()[1] for each in industry.news if "merges" in each.text] == ["South", "North"]


def test_a_saved_industry_goes_on_as_the_unbroken_one():
    unbroken = begun(rivals(2, Weights()))
    saved = msgspec.msgpack.decode(msgspec.msgpack.encode(run(unbroken, 50)), type=Industry)
    assert run(Boardroom(unbroken.survey, unbroken.market, saved), 50) == run(unbroken, 50)


def test_a_comparison_is_of_means_with_an_interval_from_pairs():
    assert compare([2, 4, 20], [1, 2, 10]) == (2, 2, 2, 3)
    ratio, low, high, wins = compare([3, 1, 8, 4], [2, 2, 2, 2])
    assert low < 1.1 < ratio == 2 < 3 < high and wins == 3
