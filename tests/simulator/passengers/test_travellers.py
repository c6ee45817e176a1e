"""People getting on and off: selective loading, its margins, fares, and that nobody is lost."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.keeping import pack, unpack
from simulator.passengers.core.day import run_as_booked
from simulator.passengers.core.loading import Why, loading_s
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.people import together
from simulator.passengers.core.rules import LineRules, Measure, Rules
from simulator.passengers.core.travellers import Travellers
from simulator.passengers.core.views import census, connections, flows
from tests.simulator.passengers.networks import network, real_feed, trip

A, B, C, D = range(4)
STOPS = {"measure": Measure.STOPS, "preferences": False}


def begun(net, minute=600, **rules):
    travellers = Travellers(net, Rules(**rules), (minute - 60) * 60)
    travellers.advance(minute * 60)
    return travellers


def call(travellers, number, index=0, late_s=0):
    """Returns how many are aboard for each destination."""
    net = travellers.network
    visit = net.first_visit[number] + index
    travellers.advance(clock_s := net.arrival_s[visit] + late_s)
    travellers.arrive(visit, clock_s)
    travellers.depart(visit, clock_s)
    return np.bincount(travellers.aboard[number]["destination"], minlength=len(net.stations.names))


def locals_then_express(count=1):
    slow = (trip("ABC", 600 + 5 * number, service="Local") for number in range(count))
    return network(*slow, trip("AC", 600 + 5 * count, step_min=5, service="Express"))


@pytest.mark.parametrize("measure", list(Measure))
def test_they_let_the_local_go_for_the_express_and_the_log_says_why(measure):
    travellers = begun(locals_then_express(), measure=measure, preferences=False)
    aboard = call(travellers, 0)
    assert aboard[B] > 0 == aboard[C]
    left, (refusal,) = travellers.present(A, 600 * 60), travellers.accounts.refusals
    assert set(left["why"]) == {Why.BETTER_DUE}
    costs = (8 + 2, 8 + 1) if measure == Measure.STOPS else (20, 5 + 5)
    assert refusal[1:] == (0, A, C, len(left), *costs, 0)
    assert call(travellers, 1)[C] >= len(left)


def test_a_withdrawn_express_strands_nobody():
    travellers = begun(locals_then_express(), **STOPS)
    travellers.finish(1)
    assert call(travellers, 0)[C] > 0


@pytest.mark.parametrize(
    "rules", [{"load_margin": 1}, {"load_margin": 10_000}, {"lines": {"Local A to C": LineRules(load_margin=1)}}]
)
def test_a_constant_margin_lets_them_take_the_local(rules):
    assert call(begun(locals_then_express(), **STOPS, **rules), 0)[C] > 0


def test_hurry_grows_once_for_each_train_let_go_and_is_reset_by_boarding():
    travellers = begun(locals_then_express(4), **STOPS, stops=2, hurry_by_wait=1)
    assert [call(travellers, number)[C] > 0 for number in range(4)] == [False, False, True, False]


def test_the_waiting_margin_counts_from_the_last_load():
    trips = [trip("AC", 600), *(trip("ABC", minute) for minute in (609, 610)), trip("AC", 650)]
    travellers = begun(network(*trips), **STOPS, time_to_wait_s=600)
    assert [call(travellers, number)[C] > 0 for number in range(3)] == [True, False, True]


def test_no_margin_opens_another_route():
    travellers = begun(network(trip("AB"), trip("BC", 620), trip("AC", 640)), **STOPS, load_margin=10_000)
    assert call(travellers, 0)[C] == 0
    assert set(travellers.present(A, 600 * 60)["why"]) == {Why.WRONG_WAY}


def test_nearer_stops_load_first_when_seats_run_out():
    travellers = begun(network(trip("ABC", seats=5)))
    assert call(travellers, 0).tolist() == [0, 5, 0]
    assert travellers.accounts.left_behind[0] == len(travellers.present(A, 600 * 60)) > 0


def test_without_destinations_all_take_the_first_train_one_stop():
    net = network(trip("ABC", capacity=(999, 999, 0, 0, 0)), cargoes=(Cargo.PASSENGERS, Cargo.MAIL))
    for rules, aimless in (({"destinations": False}, {0, 1, 2}), ({"mail_destinations": False}, {3})):
        call(travellers := begun(net, **rules), 0)
        aboard = travellers.aboard[0]
        assert set(aboard["kind"][aboard["destination"] == C]) == {0, 1, 2, 3} - aimless


def test_loading_takes_whole_steps_unless_it_is_faster():
    assert [loading_s(count, 300, Rules(faster_loading=False)) for count in (0, 10, 101, 300)] == [20, 20, 40, 60]
    assert [loading_s(count, 300, Rules()) for count in (0, 10, 150, 300)] == [8, 8, 30, 60]


def test_a_connection_is_foreseen_and_made():
    travellers = begun(network(trip("AB"), trip("BC", 615)))
    changing = call(travellers, 0)[C]
    assert list(connections(travellers, 0)) == [(1, 2, changing, (C,))] and changing
    call(travellers, 0, 1)
    call(travellers, 1)
    assert (travellers.aboard[1]["rides"] == 2).sum() == changing
    assert dict(zip(map(tuple, flows(travellers)[0].tolist()), flows(travellers)[1], strict=True))[B, C] > changing


def test_patience_runs_out_at_the_start_but_not_half_way_while_a_train_is_still_to_come():
    travellers = begun(network(trip("AB"), trip("BC", 800)), patience_min=60)
    changing = call(travellers, 0)[C]
    call(travellers, 0, 1)
    call(travellers, 1)
    assert (travellers.aboard[1]["rides"] == 2).sum() == changing > 0
    unserved = begun(network(trip("AB")), patience_min=60)
    unserved.advance(700 * 60)
    assert census(unserved, 700 * 60).gave_up == census(unserved, 700 * 60).born > 0


def test_those_carried_past_a_missed_stop_get_off_at_the_next():
    travellers = begun(network(trip("ABC"), trip("CB", 630)))
    overcarried = call(travellers, 0)[B]
    call(travellers, 0, 2)
    assert (travellers.present(C, 620 * 60)["upset"] == 1).sum() == overcarried > 0


def test_late_trains_lose_custom_the_next_day_and_punctual_ones_do_not():
    def custom(late_s):
        travellers = begun(network(trip("AB")))
        for index in range(2):
            call(travellers, 0, index, late_s)
        travellers.advance(86_400)
        return travellers.accounts.custom[A]

    assert (custom(0), custom(900)) == (1, pytest.approx(1 - 0.35 * 0.6))


def test_round_trips_end_at_home():
    trips = [trip(calls, minute) for minute in range(300, 2800, 30) for calls in ("ABC", "CBA")]
    travellers = Travellers(network(*trips, per_day=100), Rules(round_trips=True), 0)
    travellers.advance(6 * 3600)
    setting_out = together(travellers.waiting)
    travellers.accounts.custom = [0.0] * 3
    homecomings = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(travellers.accounts), "close_day", lambda self: None)
        patch.setattr(type(travellers.accounts), "judge", lambda _, people, gave_up: homecomings.append(people))
        run_as_booked(travellers)
    ends = together(homecomings)
    last = ends[(ends["visits"] == 0) | ((ends["visits"] == 1) & (ends["destination"] == ends["home"]))]
    assert len(ends) > 2 * len(setting_out) == 2 * len(last) > 0
    assert (last["destination"] == last["home"]).all()


_TRIPS = st.lists(
    st.builds(
        trip,
        st.lists(st.sampled_from("ABCDEF"), min_size=2, max_size=5).map("".join),
        st.integers(480, 640),
        st.integers(2, 15),
        st.integers(1, 60),
    ),
    min_size=2,
    max_size=10,
)
_RULES = st.builds(
    Rules,
    measure=st.sampled_from(Measure),
    additional_percent=st.integers(100, 300),
    transfer=st.integers(0, 9),
    initial=st.integers(0, 8),
    load_margin=st.sampled_from([0, 10_000]),
    hurry_by_wait=st.integers(0, 2),
    unreachable=st.booleans(),
    walking_m=st.sampled_from([0, 2500]),
    prompt_updates=st.just(False),
    patience_min=st.sampled_from([30, 600]),
)


class Watched(Travellers):
    """Follows each traveller from station to station."""

    def depart(self, visit, clock_s):
        super().depart(visit, clock_s)
        net, number = self.network, self.network.trip[visit]
        assert (self.load_of(number) <= net.trips[number].capacity).all()
        everyone = together([*self.waiting, *self.aboard.values()])
        assert len(set(everyone["number"])) == len(everyone)
        assert len(everyone) + self.accounts.arrived[0] + self.accounts.gave_up[0] == self.accounts.drawn[0]
        for person in self.aboard[number]:
            boardings = self.__dict__.setdefault("boardings", {}).setdefault(int(person["number"]), [])
            boardings += [int(net.station[net.call[visit]])] * int(person["rides"] > len(boardings))
            assert len(set(boardings)) == len(boardings)


@settings(max_examples=20)
@given(_TRIPS, _RULES)
def test_nobody_is_lost_doubled_or_sent_in_circles_and_no_train_is_overfilled(trips, rules):
    travellers = Watched(network(*trips, km=[0, 2, 4, 9, 11, 30], per_day=600), rules, 450 * 60)
    born, arrived, travelling, gave_up = census(travellers, run_as_booked(travellers))
    assert born == arrived + travelling + gave_up
    assert not travellers.aboard


@settings(max_examples=15)
@given(_TRIPS, _RULES)
def test_partial_fares_add_up_to_what_would_be_paid_at_the_end(trips, rules):
    def takings(partial):
        own = msgspec.structs.replace(rules, partial_fares=partial, patience_min=2000)
        travellers = Travellers(network(*trips, per_day=600), own, 450 * 60)
        run_as_booked(travellers)
        return sum(travellers.accounts.fares) + together(travellers.waiting)["owed"].sum()

    assert takings(True) == takings(False)


@pytest.mark.parametrize(("partial", "fares"), [(True, [100, 100]), (False, [0, 200])])
def test_a_fare_goes_to_each_train_or_all_to_the_last(partial, fares):
    net = network(trip("AB"), trip("BC", 615), per_day=np.array([2400, 0, 0]), acceptance=np.array([0, 0, 1]))
    travellers = Travellers(net, Rules(partial_fares=partial), 540 * 60)
    arrived = census(travellers, run_as_booked(travellers)).arrived
    assert travellers.accounts.fares == [fare * arrived for fare in fares] and arrived


def test_a_restored_day_goes_on_as_the_unbroken_one():
    net = locals_then_express(3)
    unbroken, restored = (begun(net, hurry_by_wait=1, round_trips=True), Travellers(net, Rules(), 0))
    for index in range(2):
        call(unbroken, 0, index, 100)
    unpack(restored, pack(unbroken))
    for travellers in (unbroken, restored):
        for number, index in ((1, 0), (2, 0), (3, 0), (0, 2), (3, 1)):
            call(travellers, number, index, 900)
    assert pack(restored) == pack(unbroken)
    with pytest.raises(ValueError, match="impossible"):
        unpack(Travellers(network(trip("AB")), Rules(), 0), pack(unbroken))


def test_on_caltrain_each_margin_moves_load_from_full_expresses_to_locals():
    net = real_feed("caltrain-2016.zip", per_day=60_000)
    short = {"capacity": (80, 0, 0, 0, 0)}  # The feed gives no seats. These make the expresses full.
    trips = [msgspec.structs.replace(each, **short if each.service == "Baby Bullet" else {}) for each in net.trips]
    net = Network(net.stations, trips)
    service = np.array([each.service for each in net.trips])[net.trip]

    def loads(**margin):
        travellers = Travellers(net, Rules(**STOPS, **margin, prompt_updates=False), 3 * 3600)
        run_as_booked(travellers)
        boarded, left = np.array(travellers.accounts.boarded), np.array(travellers.accounts.left_behind)
        return boarded[service == "Local"].sum(), left[service == "Baby Bullet"].sum()

    strict_locals, strict_left = loads()
    assert strict_left > 1000
    for margin in ({"load_margin": 10}, {"time_to_wait_s": 120}, {"hurry_by_wait": 5}):
        on_locals, left_behind = loads(**margin)
        assert on_locals > 1.05 * strict_locals and left_behind < 0.9 * strict_left


def test_nobody_sets_out_for_a_connection_that_will_have_gone():
    def bound_for_c(leaves_min):
        travellers = begun(network(trip("AB"), trip("BC", leaves_min)))
        return (travellers.waiting[A]["destination"] == C).sum()

    assert bound_for_c(605) == 0 < bound_for_c(615)
