"""Least costs and best journeys, against published tables and an independent Dijkstra search."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from benchmarks.station_line_graph import station_line_graph
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, POINT, Kind
from simulator.passengers.core.rules import LineRules, Measure, Rules
from simulator.passengers.core.views import WALK, journeys
from tests.simulator.passengers.networks import LETTERS, network, real_feed, trip

EXPRESS_AND_LOCAL = network(trip("ACEG", service="Express"), trip("ABCDEFG", service="Local"))


def by_stops(net, **rules):
    return Atlas(net, Rules(**{"measure": Measure.STOPS, "additional_percent": 100, "walking_m": 0, **rules}), 0)


def ways(atlas, origin, destination, kind=Kind.TIME):
    found = journeys(atlas, kind, LETTERS.index(origin), LETTERS.index(destination))
    return [[(leg.line, LETTERS[leg.end]) for leg in journey.legs] for journey in found]


@pytest.mark.parametrize(
    ("transfer", "costs", "rides"),
    [
        (3, [1, 1, 3, 2, 5, 3], "LELELE"),
        (2, [1, 1, 3, 2, 5, 3], "LELEBE"),
        (1, [1, 1, 3, 2, 4, 3], "LEBETE"),
        (0, [1, 1, 2, 2, 3, 3], "LETETE"),
    ],
)
def test_the_express_and_local_example(transfer, costs, rides):
    """L is the local, E the express, T the express and then the local, and B a tie of L and T."""
    atlas = by_stops(EXPRESS_AND_LOCAL, initial=0, transfer=transfer)
    assert (atlas.table(Kind.TIME).routes.starting[0, 1:] / POINT).tolist() == costs
    letters = {((1,),): "L", ((0,),): "E", ((0, 1),): "T", ((1,), (0, 1)): "B"}
    found = (tuple(tuple(line for line, _ in way) for way in ways(atlas, "A", end)) for end in "BCDEFG")
    assert "".join(letters[each] for each in found) == rides


@pytest.mark.parametrize(
    ("name", "counts", "sums"),
    [
        ("caltrain-2016.zip", (29, 92, 37, 812), (11_984, 11_937, 3_232)),
        ("db-long-distance-2019.zip", (543, 752, 523, 292_681), (14_172_407, 10_320_009, 3_426_966)),
    ],
)
def test_real_feeds_give_the_reference_sums(name, counts, sums):
    net = real_feed(name)
    for (initial, transfer), total in zip(((8, 9), (8, 0), (0, 0)), sums, strict=True):
        costs = by_stops(net, initial=initial, transfer=transfer).table(Kind.TIME).routes.starting
        routed = costs[(costs > 0) & (costs < NEVER)]
        assert (len(net.stations.names), len(net.trips), len(net.lines), len(routed)) == counts
        assert routed.sum(dtype=np.int64) == total * POINT


@given(
    st.lists(st.tuples(st.text("ABCDEFG", min_size=2, max_size=6), st.integers(1, 30)), min_size=1, max_size=7),
    st.sampled_from(Kind).filter(lambda kind: kind <= Kind.BALANCE),
    st.integers(100, 300),
)
def test_any_network_has_the_costs_of_a_dijkstra_search(patterns, kind, transfer_percent):
    net = network(*(trip(calls, 600 + 17 * number, step) for number, (calls, step) in enumerate(patterns)))
    table = Atlas(net, Rules(transfer_percent=transfer_percent, walking_m=0), 0).table(kind)
    graph, count = station_line_graph(net, table.costs), len(net.stations.names)
    expected = dijkstra(graph, indices=range(count))[:, :count].T
    assert np.array_equal(table.routes.alighting, np.minimum(expected, NEVER))


def test_time_counts_half_the_headway_at_each_boarding_and_none_for_staying_on():
    net = network(*(trip("ABC", start) for start in (600, 660, 720, 780)), trip("CD", 600), trip("CD", 840))
    costs = Atlas(net, Rules(transfer=0), 0).table(Kind.TIME).routes.starting
    assert (costs[0, 1:] / 60).tolist() == [30 + 10, 30 + 20, 30 + 20 + 60 + 10]
    keener = Atlas(net, Rules(transfer=0, transfer_percent=200), 0).table(Kind.TIME).routes.starting
    assert (keener[0, 2:] / 60).tolist() == [50, 50 + 120 + 10]


def test_each_preference_has_its_own_route():
    lines = (trip("AB", step_min=20, fare_per_km=90), trip("AB", step_min=70, fare_per_km=5), trip("AB", step_min=25))
    atlas = Atlas(network(*lines), Rules(additional_percent=100), 0)
    assert [ways(atlas, "A", "B", kind) for kind in (Kind.TIME, Kind.FARE, Kind.BALANCE)] == [
        [[(line, "B")]] for line in (0, 1, 2)
    ]


def test_flying_is_shunned_as_its_modifier_rises():
    net = network(trip("AB", step_min=30, is_aircraft=True), trip("AB", step_min=60))
    chosen = [ways(Atlas(net, Rules(aircraft_percent=percent), 0), "A", "B")[0] for percent in (100, 300)]
    assert chosen == [[(0, "B")], [(1, "B")]]


def test_additional_routes_are_those_within_the_percentage():
    counts = [len(ways(by_stops(EXPRESS_AND_LOCAL, additional_percent=each), "A", "G")) for each in (100, 127, 128)]
    assert counts == [1, 1, 2]  # 14 by the local is 127.3% of 11.


def test_a_line_may_have_its_own_cost_of_boarding():
    atlas = by_stops(EXPRESS_AND_LOCAL, lines={"Express A to G": LineRules(initial=20)})
    assert ways(atlas, "A", "G") == [[(1, "G")]]


def test_people_walk_between_near_stations_but_never_twice_running():
    net = network(trip("AB"), trip("CF"), trip("DE"), km=[0, 10, 10.5, 11, 20, 30])
    assert ways(by_stops(net, walking_m=600), "A", "F") == [[(0, "B"), (WALK, "C"), (1, "F")]]
    assert [
        len(ways(by_stops(net, walking_m=far_m), "A", end)) for far_m, end in itertools.product((400, 600, 1000), "EF")
    ] == [0, 0, 0, 1, 1, 1]


def test_lines_learn_from_trains_and_tables_follow_one_at_a_time():
    atlas = Atlas(network(trip("AB", 600), trip("AB", 720)), Rules(), 0)
    atlas.learn_drive(1, 1200)
    atlas.learn_drive(1, 2200)
    atlas.learn_start(0, 0)
    atlas.learn_start(0, 600)
    assert atlas.advance(599) is None
    assert atlas.table(Kind.TIME).routes.starting[0, 1] == 1800 + 600
    assert [atlas.advance(600) for _ in range(len(Kind) + 1)] == [*Kind, None]
    assert atlas.table(Kind.TIME).routes.starting[0, 1] == (1800 - 0.3 * 1500) + (1200 + 0.3 * 1000)


def test_without_the_schedule_a_link_is_unknown_until_a_train_has_run_and_news_may_wait():
    atlas = Atlas(network(trip("ABC")), Rules(from_schedule=False, prompt_updates=False), 0)
    atlas.learn_drive(1, 500)
    assert atlas.advance(3600) is None
    assert (atlas.table(Kind.TIME).routes.starting[0] < NEVER).tolist() == [True, False, False]
    atlas.advance(4 * 3600)
    assert (atlas.table(Kind.TIME).routes.starting[0] < NEVER).tolist() == [True, True, False]
