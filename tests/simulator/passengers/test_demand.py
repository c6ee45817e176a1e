"""Where people want to go, against the four formulas worked out one traveller's way at a time."""

import numpy as np
import pytest
from scipy.stats import chisquare

from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import Kind
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.people import drawn
from simulator.passengers.core.rules import Rules
from simulator.passengers.towns import fitting_scales
from tests.simulator.passengers.networks import network, trip

KM, TOWN, PEOPLE, ACCEPTS = (
    [0, 2, 9, 22, 23, 40, 80],
    [0, 0, 1, 2, 2, 3, 4],
    [900, 60_000, 4000, 200, 25_000],
    [1, 3, 1, 5, 1, 1, 1],
)
BOTH_WAYS = trip("ABCDEFG"), trip("GFEDCBA")


def by_the_formulas(source):
    centres = {town: KM[TOWN.index(town)] for town in TOWN}
    others = [station for station in range(len(KM)) if station != source]
    towns, span = sorted({TOWN[station] for station in others}), 80

    def weight(town, per, steep):
        distance = abs(centres[town] - centres[TOWN[source]])
        return max(1, (100 + (PEOPLE[town] / per if per else 0)) * (span**2 - 0.9 * steep * distance**2) / span**2)

    ways = [(0.1, [PEOPLE[town] for town in towns])]
    ways += [
        (share, [weight(town, *how) for town in towns]) for share, *how in ((0.3, 64, 1), (0.4, 256, 4), (0.2, 0, 16))
    ]
    chance = {town: sum(share * each[place] / sum(each) for share, each in ways) for place, town in enumerate(towns)}
    return [chance[TOWN[s]] * ACCEPTS[s] / sum(ACCEPTS[o] for o in others if TOWN[o] == TOWN[s]) for s in others]


def hour_of(net, **rules):
    return drawn(
        Atlas(net, Rules(**rules), 0), np.random.default_rng(1), 8 * 3600, 3600, np.ones(len(net.stations.names))
    )


@pytest.fixture(scope="module")
def towns():
    return network(*BOTH_WAYS, km=KM, town=TOWN, population=PEOPLE, acceptance=np.array(ACCEPTS), per_day=500_000)


@pytest.mark.parametrize("source", [0, 2, 4, 6])
def test_town_choice_passes_a_chi_square_test_that_a_wrong_scale_fails(towns, source):
    def p_value(**rules):
        people = hour_of(towns, **rules)
        counts = np.bincount(people["destination"][people["origin"] == source], minlength=len(KM))
        assert counts[source] == 0
        return chisquare(np.delete(counts, source), np.array(by_the_formulas(source)) * counts.sum()).pvalue

    assert p_value() > 0.01 > 1e-6 > p_value(population_percent=150)


def test_thinning_halves_and_unreachable_places_are_wanted_only_on_request():
    net = network(trip("AB"), trip("CD"), per_day=400_000)

    def counts(**rules):
        people = hour_of(net, **rules)
        return np.bincount(people["destination"][people["origin"] == 1], minlength=4)[2], (people["origin"] == 0).sum()

    assert counts()[0] == 0
    assert counts(thinning=2)[1] == pytest.approx(counts()[1] / 4, rel=0.05)
    wanted = [counts(unreachable=True, unreachable_thinning=halvings)[0] for halvings in (0, 1)]
    assert wanted[1] == pytest.approx(wanted[0] / 2, rel=0.05) and wanted[1] > 1000


def test_preferences_and_round_trips_are_drawn_at_birth(towns):
    assert set(hour_of(towns, preferences=False)["kind"]) == {Kind.TIME}
    people = hour_of(towns, round_trips=True)
    assert np.bincount(people["kind"]) / len(people) == pytest.approx([0.5, 0.2, 0.3], abs=0.01)
    assert np.bincount(people["visits"]) / len(people) == pytest.approx([0, 1 / 8, 3 / 8, 3 / 8, 1 / 8], abs=0.01)


def test_goods_set_out_only_where_wagons_of_their_kind_run():
    net = network(trip("AB", capacity=(0, 0, 50, 0, 0)), cargoes=list(Cargo))
    assert set(hour_of(net)["kind"]) == {Kind.BULK}


def test_a_longer_chain_of_shuttles_is_not_swamped_by_those_who_change():
    def per_shuttle(count):
        links = ["ABCDEFGHIJ"[first : first + 2] for first in range(count)]
        net = network(*(trip(link[::way], 60 * hour) for link in links for way in (1, -1) for hour in range(6, 12)))
        return fitting_scales(net.stations, net.trips)[Cargo.PASSENGERS] * net.stations.supply_per_day.sum() / count

    assert per_shuttle(9) < 1.4 * per_shuttle(5)
