"""Passengers and goods on the trains that really run: doors, dwell, mass, connections, marks, custom and saves."""

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.results import Outcome
from physics.controls import Control
from run.saving import start_recording
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.activity.views import ReadSchedule, Served, TakeResult, TakeTally
from simulator.commands import SetAutopilot, SetControl, TakeOver, Uncouple
from simulator.keeping import pack, unpack
from simulator.passengers.commands import SetCustom, SetRules
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.rules import LineRules, Measure, Rules
from simulator.passengers.queries import (
    ExplainTraveller,
    ReadAboard,
    ReadBoard,
    ReadCrowds,
    TakeCensus,
    TakeCustom,
    TakeSurvey,
)
from tests.simulator.runs import real, run_until, said, set_controls


@pytest.fixture(scope="module")
def tutorial(demo_content):
    return resolve_start(StartOptions(activity="1_tutorial"))


@pytest.fixture(scope="module")
def nearly_at_ashby(tutorial):
    """Makes simulators whose train, driven by hand, is a moment from standing at its first stop."""
    simulator = on_autopilot(tutorial)
    simulator.update(200)
    run_until(simulator, lambda now: now.cab.speed_mps < 0.5)
    simulator.apply(SetControl(Control.TRAIN_BRAKE, 0.7))
    state = pack(simulator)

    def make():
        unpack(made := build_simulator(tutorial), state)
        return made

    return make


def on_autopilot(start):
    simulator = build_simulator(start)
    simulator.apply(SetAutopilot(True))
    return simulator


def heard(simulator, until, seconds=3000, step_s=5):
    """All that is said until the condition is true."""
    texts = {}
    for _ in range(round(seconds / step_s)):
        simulator.update(step_s)
        texts |= {each.number: each.text for each in simulator.snapshot().messages}
        if until(simulator):
            return list(texts.values())
    raise AssertionError(texts)


def has_ended(simulator):
    return simulator.query(TakeResult()).outcome != Outcome.RUNNING


def marks(simulator):
    return {mark.subject: mark for mark in simulator.query(TakeResult()).marks}


def aboard(simulator):
    return simulator.query(ReadAboard()).load[Cargo.PASSENGERS]


def doors(snapshot, train=0):
    doings = snapshot.trains[train].doings
    return bool(doings["doors_left"].any()), bool(doings["doors_right"].any())


def test_people_are_waiting_and_aboard_when_play_starts_and_weigh_what_people_do(tutorial):
    simulator = build_simulator(tutorial)
    load, empty_kg = (
        simulator.query(ReadAboard()),
        sum(car.mass_kg for car in tutorial.scenario.trains[0].formation.cars),
    )
    assert 0.2 < load.load[0] / load.capacity[0] < 0.9 and load.capacity[0] == 5 * 64
    assert simulator._player.dynamics.mass_kg == approx(empty_kg + 80 * load.load[0] + 15 * load.load[Cargo.MAIL])
    assert (simulator.query(TakeSurvey()).waiting[:, Cargo.PASSENGERS] > 0).sum() >= 2


def test_a_train_that_has_yet_to_leave_has_room_only_in_its_empty_seats(tutorial):
    simulator, trip = build_simulator(tutorial), tutorial.scenario.world.network.trips[0]
    departures = simulator.query(ReadBoard(trip.stations[0])).departures
    (own,) = (each for each in departures if each.leaves_s == trip.departure_s[0])
    assert own.vacancy == 5 * 64 - simulator.query(ReadAboard()).load[0]


def test_the_tutorial_makes_its_connection_and_the_result_counts_it(tutorial):
    simulator = on_autopilot(tutorial)
    assert [(each.station, each.bound_for) for each in simulator.query(ReadAboard()).changes] == [
        ("Elmstead Junction", "Highmoor")
    ]
    (made,) = (text for text in heard(simulator, has_ended) if "made their connection" in text)
    result, census = marks(simulator), simulator.query(TakeCensus())
    assert result["Passengers"].score == 100 and f"{made.split()[0]} connections made" in result["Passengers"].text
    assert float(result["Fares"].text.split()[0]) > 10 and aboard(simulator) == 0
    assert census["born"] == census["arrived"] + census["travelling"] + census["gave_up"]
    assert "Ashby Mill" not in simulator.query(TakeCustom())


def test_a_late_train_is_warned_misses_the_connection_and_loses_custom(tutorial):
    simulator = build_simulator(tutorial)
    spare_s = simulator.query(ReadAboard()).changes[0].spare_s
    simulator.update(420)
    assert simulator.query(ReadAboard()).changes[0].spare_s == approx(spare_s - 420, abs=2)
    simulator.apply(SetAutopilot(True))
    told = " ".join(heard(simulator, has_ended))
    mark = marks(simulator)["Passengers"]
    assert "missed their connection" in told and "made their" not in told
    assert mark.score < 50 and "delayed by" in mark.text and "connections missed" in mark.text
    assert 0.4 < simulator.query(TakeCustom())["Kingsminster"] < 0.95


def test_lost_custom_means_fewer_passengers(tutorial):
    usual, poor = build_simulator(tutorial), build_simulator(tutorial)
    poor.apply(SetCustom({"Kingsminster": 0.5, "A station that has gone": 0.1}))
    assert aboard(poor) == approx(aboard(usual) / 2, rel=0.3)
    assert poor._player.dynamics.mass_kg < usual._player.dynamics.mass_kg
    census = poor.query(TakeCensus())
    assert census["born"] == census["arrived"] + census["travelling"] + census["gave_up"]


def test_nobody_moves_until_the_doors_open_on_the_platform_side(nearly_at_ashby):
    simulator = nearly_at_ashby()
    before = aboard(simulator)
    run_until(simulator, lambda now: now.cab.advice == "Open the left doors", 10)
    set_controls(simulator, doors_right=1)
    simulator.update(3)
    assert aboard(simulator) == before and "the platform is on that side" in simulator.snapshot().cab.advice
    set_controls(simulator, doors_right=0, doors_left=1)
    simulator.update(1)
    assert aboard(simulator) != before and "passengers off" in said(simulator)[-1]
    run_until(simulator, lambda now: now.cab.advice == "The left doors are open: shut them", 60)


def test_the_guard_works_the_doors_for_a_driver_who_does_not(nearly_at_ashby):
    simulator = nearly_at_ashby()
    run_until(simulator, lambda now: doors(now) == (True, False), 20)
    assert "The guard has opened the doors for you" in said(simulator)
    assert (
        run_until(simulator, lambda now: doors(now) == (False, False), 120).activity.next_stop.served == Served.STANDING
    )


def test_leaving_with_the_doors_never_opened_lets_people_down(nearly_at_ashby):
    simulator = nearly_at_ashby()
    run_until(simulator, lambda now: now.cab.advice == "Open the left doors", 10)
    before = aboard(simulator)
    simulator._player.dynamics.speed_mps[:] = 9.0
    set_controls(simulator, train_brake=0, engine_brake=0, throttle=0.5)
    heard(simulator, lambda _: "You have left without opening the doors" in said(simulator), 60, 1)
    assert aboard(simulator) == before and "let down" in marks(simulator)["Passengers"].text
    station = simulator.query(TakeSurvey()).names.index("Ashby Mill")
    numbers = (min(group.numbers) for group in simulator.query(ReadBoard(station)).groups)
    assert any("did not stop for them" in simulator.query(ExplainTraveller(station, each)) for each in numbers)


def test_more_people_take_longer(nearly_at_ashby):
    def dwell_s(custom):
        simulator = nearly_at_ashby()
        simulator.apply(SetCustom(dict.fromkeys(simulator.query(TakeSurvey()).names, custom)))
        run_until(simulator, lambda now: doors(now)[0], 20)
        (calling,) = (
            each for crowd in simulator.query(ReadCrowds(0, 0, 1e9)) for each in crowd.callings if not each.train
        )
        return calling.ready_s - calling.opened_s, calling.alighted + len(calling.boarded)

    (few_s, _), (many_s, many) = dwell_s(0.1), dwell_s(1.0)
    assert few_s == 8 and many_s == approx(60 * many / 320)


def test_the_computers_trains_open_their_doors_and_are_slowed_and_held_by_their_load(demo_content):
    start = resolve_start(StartOptions(activity="3_stopping"))
    simulator = build_simulator(start)
    traffic, world, held, sides = simulator._traffic, simulator._world, 0, set()
    for _ in range(500):
        simulator.update(3)
        for trip, stand in world.stands.items():
            working = world.plan.diagrams[trip].working
            if working and stand.opened_s < simulator.clock_s < stand.ready_s - 4 and stand.since_s > start.clock_s:
                train, platform = (
                    simulator._crews.lumps.snapshot(working),
                    world.plan.gazetteer.platforms[stand.platform],
                )
                east, _, north = train.bogie_forward[0, 0]
                along = np.sign(np.dot((east, north), (platform.line_m[-1] - platform.line_m[0])[::2]))
                sides.add(train.doings[0]["doors_right" if along * platform.side > 0 else "doors_left"])
                held += traffic.running.runs[working].calls.leave_s >= stand.ready_s > stand.since_s + 20
    assert sides == {1} and held
    laden = max(range(1, len(traffic.trains)), key=lambda number: traffic.trains[number].load_kg)
    slow, traffic.trains[laden].load_kg = traffic.performance(laden), 0.0
    assert slow.accelerations_mps2[8] < 0.99 * traffic.performance(laden).accelerations_mps2[8]


def test_those_in_coaches_that_are_left_behind_do_not_overfill_the_rest(tutorial):
    simulator = build_simulator(tutorial)
    left = aboard(simulator) - 64
    simulator.apply(Uncouple(1))
    simulator.apply(SetAutopilot(True))
    simulator.update(2)
    assert aboard(simulator) == 64
    run_until(simulator, lambda now: doors(now)[0], step_s=2)
    assert aboard(simulator) <= simulator.query(ReadAboard()).capacity[0] == 64
    assert simulator.query(TakeCensus())["gave_up"] >= left > 20
    mark = marks(simulator)["Passengers"]
    assert f"{left} left in uncoupled coaches" in mark.text and mark.score < 50 and int(mark.text.split()[0]) <= 64


def test_settings_are_replayed_and_no_frame_rate_changes_anything(tutorial):
    line = build_simulator(tutorial).query(TakeSurvey()).lines[0]
    rules = Rules(measure=Measure.STOPS, thinning=1, round_trips=True, lines={line: LineRules(load_margin=3)})

    def played(frame_s, rules):
        recorder = start_recording(tutorial, build_simulator(tutorial), keyframe_s=1e9)
        for command in (SetAutopilot(True), SetRules(rules), TakeOver(), SetCustom({"Ashby Mill": 0.7})):
            recorder.apply(command)
            for _ in range(round(90 / frame_s)):
                recorder.update(frame_s)
            recorder.query(ReadBoard(1)), recorder.query(ReadCrowds(0, 0, 1e9)), recorder.query(TakeCustom())
        return recorder

    coarse, fine = played(45, rules), played(0.9, rules)
    assert coarse.simulator.state_hash == fine.simulator.state_hash != played(45, Rules()).simulator.state_hash
    history = msgspec.msgpack.decode(msgspec.msgpack.encode(fine.history()), type=type(fine.history()))
    replay = start_recording(tutorial, build_simulator(tutorial))
    replay.open(history, None, replay=True)
    replay.update(358)
    fine.rewind(2)
    assert replay.query(TakeSurvey()).rules == rules and replay.simulator.state_hash == fine.simulator.state_hash


def test_off_it_is_the_authors_activity(demo_content):
    start = resolve_start(StartOptions(activity="1_morning", living_world=False))
    simulator = on_autopilot(start)
    simulator.apply(SetRules(Rules()))
    run_until(simulator, lambda now: now.activity.next_stop.served == Served.STANDING, step_s=5)
    row = simulator.query(ReadSchedule())[0]
    assert row.ready_s == max(row.arrived_s + start.scenario.workings[0].stops[0].dwell_s, row.departure_s)
    assert simulator._player.dynamics.mass_kg == sum(car.mass_kg for car in start.scenario.trains[0].formation.cars)
    assert simulator.query(ReadAboard()) is None and doors(simulator.snapshot()) == (False, False)
    assert "Passengers" not in marks(simulator)


def test_goods_go_in_wagons_of_their_kind(demo_content):
    start = resolve_start(StartOptions(activity="4_goods"))
    simulator, formation = on_autopilot(start), start.scenario.trains[0].formation
    load = simulator.query(ReadAboard()).load
    empty = build_simulator(start)
    empty.apply(SetCustom(dict.fromkeys(empty.query(TakeSurvey()).names, 0.0)))
    gained_kg = simulator._player.dynamics.rows["mass_kg"] - empty._player.dynamics.rows["mass_kg"]
    for kind, cargo in (("hopper", Cargo.BULK), ("van", Cargo.GOODS), ("tank", Cargo.LIQUID)):
        assert gained_kg[[look.kind == kind for look in formation.looks]].sum() == approx(1000 * load[cargo])
    assert min(load[Cargo.BULK :]) > 0 and any("Unloading" in text for text in heard(simulator, has_ended))
    assert f"{load[Cargo.BULK]} t of bulk" in marks(simulator)["Delivered"].text


def test_an_explorer_calls_by_stopping(demo_content):
    simulator = on_autopilot(resolve_start(StartOptions("Lakes Line", path="outward", consist="footplate_unit")))
    gazetteer = simulator._world.plan.gazetteer
    high_rigg = [halt.name for halt in gazetteer.halts].index("High Rigg")
    assert simulator.query(ReadAboard()).next_name == "High Rigg"
    run_until(simulator, lambda now: gazetteer.away_m(now.trains[0].bogie_position_m[0, 0])[high_rigg] < 250, step_s=1)
    set_controls(simulator, throttle=0, train_brake=0.8)
    assert any(
        "passengers off" in text for text in heard(simulator, lambda _: doors(simulator.snapshot()) != (0, 0), 90, 1)
    )


def test_a_route_with_no_stations_has_work_for_a_quick_drive(real_content):
    simulator = real(real_content, "stjlc", origin="Morrisville", destination="Fletcher")
    simulator.apply(SetAutopilot(True))
    ahead = simulator.query(ReadAboard())
    assert ahead.next_name == "Hyde Park" and sum(ahead.waiting[Cargo.BULK :]) > 0
    told = heard(simulator, lambda _: simulator.query(TakeTally()).is_over or has_ended(simulator), 6000, 20)
    assert sum("Unloading" in text for text in told) >= 2 and simulator.query(TakeResult()).outcome == Outcome.SUCCESS


def test_wagons_whose_files_have_them_loaded_get_no_heavier(real_content):
    on, off = (real(real_content, "stjlc", path="path51", consist="Coal 50", living_world=way) for way in (True, False))
    assert 0.85 < on._player.dynamics.mass_kg / off._player.dynamics.mass_kg <= 1
    load = on.query(ReadAboard()).load
    assert load[Cargo.BULK] == sum(load) > 0


def test_engines_alone_that_call_at_stations_are_a_railcar(real_content):
    simulator = real(real_content, "Roztocze", timetable="Roztocze 2024")
    assert 60 < simulator.query(ReadAboard()).capacity[Cargo.PASSENGERS] < 200
