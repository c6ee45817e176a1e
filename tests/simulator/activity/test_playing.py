"""Activities, timetables and quick drives as they are played: stops, events, shunting and the result."""

import msgspec
import pytest
from pytest import approx

from common.conditions import Weather
from common.results import Outcome
from msts.stock import Supply
from msts.track_database import read_track_database
from run.simulation import build_simulator, summary
from simulator.activity.views import ReadBriefing, ReadNotices, ReadSchedule, Served, TakeResult, TakeTally
from simulator.commands import Refuel, SetAutopilot, TakeOver, Uncouple
from simulator.queries import TakeStock
from simulator.simulator import Simulator
from simulator.track.lineside import FuelPoint
from tests.msts.texts import saved
from tests.simulator.activity.lines import ALDERMERE, HIGH_RIGG, KIRKFELL, TEN, event, says, stop
from tests.simulator.activity.test_assignments import DAY
from tests.simulator.runs import run_until, set_controls, set_off

SUCCESS = "ActivitySuccess ( )"
ALL_STOPS = event(0, "AllStops", outcomes=SUCCESS)


def playing(start, seconds=0, autopilot=True):
    simulator = build_simulator(start)
    simulator.apply(SetAutopilot(autopilot))
    simulator.update(seconds)
    return simulator


def to_the_end(simulator):
    run_until(simulator, lambda _: simulator.query(TakeTally()).is_over, seconds=4000, step_s=10)
    return simulator.query(TakeResult())


def notices(simulator):
    return [(notice.text, round(notice.clock_s - TEN)) for notice in simulator.query(ReadNotices())]


def scores(simulator):
    return {mark.subject: mark.score for mark in simulator.query(TakeResult()).marks}


def at(number, time_s, outcomes="", level=1, fields=""):
    return event(number, "Time", f"Time ( {time_s} ) {fields}", outcomes, level)


def test_a_stop_after_midnight_is_on_time_and_held_until_its_departure(line):
    stops = stop(HIGH_RIGG, 120, 300) + stop(KIRKFELL, 900)
    simulator = playing(line.activity(stops, ALL_STOPS, header="StartTime ( 23 55 0 )"))
    assert to_the_end(simulator).outcome == Outcome.SUCCESS
    halt, terminus = simulator.query(ReadSchedule())
    assert halt.arrived_s < 86_520
    assert halt.departed_s == approx(86_700, abs=15)
    assert terminus.served == Served.DONE
    assert [scores(simulator)[each] for each in ("Punctuality", "Speeding", "Safety")] == [100, 100, 100]


def test_a_run_that_has_hardly_begun_is_not_praised(line):
    simulator = playing(line.activity(), 20, autopilot=False)
    assert set(scores(simulator).values()) <= {100, None} and not simulator.query(TakeResult()).tip


def test_leaving_early_is_a_fault_but_where_the_train_was_put_is_not(line):
    simulator = playing(line.activity(stop(ALDERMERE, TEN, TEN + 300)), 5, autopilot=False)
    set_off(simulator)
    run_until(simulator, lambda now: now.cab.distance_m > 300)
    safety = next(mark for mark in simulator.query(TakeResult()).marks if mark.subject == "Safety")
    assert "1 early departure" in safety.text
    assert scores(simulator)["Stopping"] == 100


@pytest.mark.parametrize("outcome", ["StartIgnoringSpeedLimits ( )", ""])
def test_speeding_costs_marks_unless_the_author_says_otherwise(line, outcome):
    simulator = playing(line.activity(events=at(1, 0, outcome)), 5, autopilot=False)
    set_off(simulator)
    run_until(simulator, lambda now: now.cab.speed_mps > now.cab.limit_mps + 3)
    assert (scores(simulator)["Speeding"] == 100) == bool(outcome)


def test_an_ending_that_cannot_happen_is_named_by_its_line(line):
    result = to_the_end(playing(line.activity(events=event(7, "ReachSpeed", "Speed ( 99 )", SUCCESS))))
    assert result.outcome == Outcome.RUNNING
    assert 'a.act:7: success needs event 7, "e7"' in result.remarks[0]


def test_a_missed_stop_scores_nothing_and_still_ends_the_activity(line):
    simulator = playing(line.activity(stop(HIGH_RIGG, TEN + 900), ALL_STOPS), 5, autopilot=False)
    set_off(simulator, throttle=0.5)
    run_until(simulator, lambda now: now.activity.outcome == Outcome.SUCCESS, step_s=2)
    assert simulator.query(ReadSchedule())[0].served == Served.MISSED
    assert (scores(simulator)["Punctuality"], scores(simulator)["Stopping"]) == (0, 0)


def test_two_increments_from_minus_one_mean_and(line):
    events = at(1, 0, says("both"), level=-1) + at(2, 5, "IncActLevel ( 1 )") + at(3, 9, "IncActLevel ( 1 )")
    assert notices(playing(line.activity(events=events), 20)) == [("both", 10)]


def test_outcomes_apply_in_a_fixed_order_and_a_plain_event_fires_once(line):
    events = at(1, 2, says("once")) + at(2, 4, "DecActLevel ( 3 ) ActivateEvent ( 3 ) ActivateEvent ( 1 )")
    events += at(3, 6, says("never")) + at(4, 8, "RestoreActLevel ( 5 )") + at(6, 1, "DecActLevel ( 5 )")
    assert notices(playing(line.activity(events=events + at(5, 3, says("late"))), 20)) == [("once", 2), ("late", 8)]


def test_failure_beats_success_and_nothing_fires_after_the_end(line):
    closing = 'TextToDisplayOnCompletionIfNotTriggered ( "Not done" )'
    events = at(1, 3, f'{SUCCESS} ActivityFail ( "Too slow" )') + at(2, 3, says("after"), fields=closing)
    simulator = playing(line.activity(events=events), 10)
    result = simulator.query(TakeResult())
    assert (result.outcome, result.remarks, notices(simulator)) == (Outcome.FAILURE, ("Too slow", "Not done"), [])


def test_a_place_is_judged_in_plan_over_the_whole_stretch_swept(line):
    near = event(1, "Location", line.point("Location", 1500, 4, 4.5), says("next track"))
    far = event(2, "Location", line.point("Location", 1600, 4, 3.5), says("too far"))
    moving = event(3, "Location", f"{line.point('Location', 1700, 0, 50)} TriggerOnStop ( 1 )", says("stopped"))
    simulator = playing(line.activity(events=near + far + moving))
    run_until(simulator, lambda now: now.cab.distance_m > 1800, step_s=5)
    assert [text for text, _ in notices(simulator)] == ["next track"]


def test_a_reversible_event_fires_again_but_acts_once(line):
    speed = event(1, "ReachSpeed", "Speed ( 5 ) Reversable_Event ( )", f"{says('fast')} IncActLevel ( 2 )")
    simulator = playing(line.activity(stop(HIGH_RIGG, TEN), speed + at(2, 0, says("twice"), level=-1)), 420)
    assert [text for text, _ in notices(simulator)] == ["fast", "fast"]


def test_passengers_are_picked_up_when_their_stop_has_been_served(line):
    boarding = event(1, "PickUpPassengers", f"StationStop ( {ALDERMERE} )", says("aboard"))
    ((_, time_s),) = notices(playing(line.activity(stop(ALDERMERE, TEN, TEN + 70), boarding), 120))
    assert 70 <= time_s < 90


def test_the_weather_changes_over_the_time_given(line):
    change = "ORTSWeatherChange ( ORTSOvercast ( 0.9 100 ) ORTSPrecipitationIntensity ( 0.01 0 ) )"
    events = at(1, 0, change) + at(2, 60, "ORTSWeatherChange ( ORTSPrecipitationLiquidity ( 0 0 ) )")
    simulator = playing(line.activity(events=events), 51)
    sky = simulator.snapshot().activity.sky
    assert (sky.weather, sky.overcast, sky.visibility_m) == (Weather.RAIN, approx(0.5, abs=0.02), None)
    simulator.update(20)
    assert simulator.snapshot().activity.sky.weather == Weather.SNOW


def test_wagons_are_picked_up_assembled_and_dropped_off(line):
    vans = f"UiD ( {2**31} ) UiD ( {2**31 + 1} )"
    events = event(1, "PickUpWagons", f"Wagon_List ( {vans} )", f"{says('up')} ActivateEvent ( 2 ) ActivateEvent ( 3 )")
    events += event(2, "AssembleTrain", f"Wagon_List ( UiD ( {2**31 + 1} ) UiD ( {2**31} ) )", says("apart"), 0)
    events += event(3, "DropOffWagonsAtLocation", f"SidingItem ( {ALDERMERE} ) Wagon_List ( {vans} )", SUCCESS, 0)
    events += event(4, "DropOffWagonsAtLocation", f"SidingItem ( 0 ) Wagon_List ( {vans} )", says("wrong siding"))
    simulator = playing(line.activity(events=events, more=f"ActivityObjects ( {line.wagons(112)} )"), autopilot=False)
    set_off(simulator, throttle=0.25)
    run_until(simulator, lambda now: now.cab.speed_mps > 0.9, step_s=0.1)
    set_controls(simulator, throttle=0)
    run_until(simulator, lambda now: len(now.trains) == 1, seconds=90)
    set_controls(simulator, train_brake=0.8)
    simulator.update(30)
    assert [done for _, done in simulator.query(ReadBriefing()).orders] == [True, False, False, False]
    simulator.apply(Uncouple(1))
    simulator.update(3)
    assert [text for text, _ in notices(simulator)] == ["up", "apart"]
    assert (simulator.snapshot().activity.outcome, scores(simulator)["Work"]) == (Outcome.SUCCESS, 75)


def test_an_event_watches_another_train(line):
    line.service("up", path="homeward")
    saved(line.route / "TRAFFIC/t.trf", f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )")
    watching = event(1, "Location", f"{line.point('Location', 7000, 0, 10)} ORTSTriggeringTrain ( up )", says("coming"))
    traffic = f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )"
    simulator = playing(line.activity(events=watching, more=traffic), 300, autopilot=False)
    assert [text for text, _ in notices(simulator)] == ["coming"]


def test_fuel_starts_as_the_activity_says_and_what_is_burnt_is_reported(line):
    def fuel(header):
        simulator = playing(line.activity(header=header, train="footplate_passenger"), 120)
        return simulator.query(TakeResult()).marks[-1], simulator.query(TakeStock()).distance_m

    (mark, full_m), (_, dry_m) = fuel(""), fuel("FuelDiesel ( 0.001 )")
    assert 2 < float(mark.text.removesuffix(" litres of diesel")) < 20  # 1.3 MW burns about 6 litres a minute.
    assert dry_m < full_m / 4


def test_a_restricted_zone_slows_the_train(line):
    zone = f"ActivityRestrictedSpeedZone ( {line.point('StartPosition', 2000)} {line.point('EndPosition', 1500)} )"
    simulator = playing(line.activity(more=f"ActivityRestrictedSpeedZones ( {zone} )"))
    now = run_until(simulator, lambda now: now.cab.distance_m > 1700, step_s=2)
    assert now.cab.speed_mps <= now.cab.limit_mps == approx(20 * 0.44704)


@pytest.mark.parametrize("kind", ["timetable", "quick drive"])
def test_every_train_finishes_and_the_player_is_on_time(line, kind):
    day = DAY.replace("23:55", "10:20").replace("00:10", "10:36").replace("00:03", "10:30").replace("23:59", "10:26")
    quick = {"origin": "Aldermere", "destination": "Kirkfell"}
    start = line.timetable(day, train="1A01") if kind == "timetable" else line.start(**quick)
    simulator = playing(start)
    assert to_the_end(simulator).outcome == Outcome.SUCCESS
    tally = simulator.query(TakeTally())
    assert (tally.finished, tally.stuck, tally.passed_at_danger) == (len(start.scenario.workings), (), 0)
    assert scores(simulator)["Punctuality"] > 90


def test_how_time_is_cut_into_frames_changes_nothing(line):
    start = line.activity(stop(ALDERMERE, TEN, TEN + 20), at(1, 7, says("hello")))
    whole, cut = playing(start, 90), playing(start)
    for _ in range(300):
        cut.update(0.3)
    assert whole.state_hash == cut.state_hash


def test_an_event_restarts_a_waiting_train(line):
    line.path_with_wait("waits", 20_000)
    line.service("up", path="waits")
    traffic = f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )"
    saved(line.route / "TRAFFIC/t.trf", traffic)
    restart = "ORTSWaitingTrainToRestart ( up ) ORTSDelayToRestart ( 30 ) ORTSMatchingWPDelay ( 20000 )"
    events = at(1, 300, f"ORTSRestartWaitingTrain ( {restart} )")
    events += event(2, "Location", f"{line.point('Location', 7500, 0, 10)} ORTSTriggeringTrain ( up )", says("off"))
    ((_, time_s),) = notices(playing(line.activity(events=events, more=traffic), 600, autopilot=False))
    assert 330 < time_s < 500


def test_a_failed_signal_is_passed_slowly_and_with_permission(line):
    heads = read_track_database(line.route / "LAKES.tdb").items.signals
    failed = " ".join(f"ActivityFailedSignal ( {item} )" for item in heads)
    sound, faulty = (playing(line.activity(more=more)) for more in ("", f"ActivityFailedSignals ( {failed} )"))
    assert to_the_end(sound).outcome == to_the_end(faulty).outcome == Outcome.SUCCESS
    assert faulty.clock_s > sound.clock_s + 60
    assert faulty.query(TakeTally()).passed_at_danger == 0


SHUTTLE = """\
;Down;Up;Back;Late
#path;outward;homeward;homeward;outward
#consist;footplate_unit;footplate_unit;footplate_goods;footplate_unit
#start;10:00;10:10;10:25;10:45
Birchgarth;10:07 {};10:14;10:33;
#dispose;$forms=Back;;;
"""


@pytest.mark.parametrize("player", ["Down", "Up", "Back"])
def test_a_train_waits_for_a_connection_and_then_forms_another(line, player):
    start = line.timetable(SHUTTLE.format("$connect=Up /hold=3"), train=player)
    simulator = playing(start)
    to_the_end(simulator)
    calls = {each.name: simulator.query(ReadSchedule(number)) for number, each in enumerate(start.scenario.workings)}
    assert calls["Down"][0].departed_s == approx(calls["Up"][0].arrived_s + 180, abs=45)
    assert calls["Back"][0].departed_s == approx(TEN + 1980, abs=30)
    tally = simulator.query(TakeTally())
    assert (tally.finished, tally.stuck) == (4, ())


def test_a_wait_is_given_up_at_its_greatest_delay(line):
    simulator = playing(line.timetable(SHUTTLE.format("$wait=Back /notstarted /maxdelay=1")), 600)
    assert simulator.query(ReadSchedule())[0].departed_s == approx(TEN + 480, abs=20)


def test_a_train_is_assembled_only_at_the_place_named(line):
    vans = f"Wagon_List ( UiD ( {2**31} ) UiD ( {2**31 + 1} ) )"
    events = event(1, "AssembleTrainAtLocation", f"SidingItem ( {KIRKFELL} ) {vans}", says("elsewhere"))
    events += event(2, "AssembleTrainAtLocation", f"SidingItem ( {ALDERMERE} ) {vans}", says("here"))
    simulator = playing(line.activity(events=events, more=f"ActivityObjects ( {line.wagons(112)} )"), 5, False)
    assert [text for text, _ in notices(simulator)] == ["here"]


def test_taking_fuel_is_an_event_and_burning_it_is_not(line):
    events = event(1, "PickUp", outcomes=SUCCESS)
    scenario = line.activity(events=events, header="FuelDiesel ( 50 )", train="footplate_passenger").scenario
    train = scenario.trains[0]
    pump = FuelPoint(train.stretch.place_at(train.front_m - 5), Supply.DIESEL)
    simulator = Simulator(msgspec.structs.replace(scenario, fuel_points=(pump,)))
    simulator.update(30)
    assert simulator.snapshot().activity.outcome == Outcome.RUNNING
    simulator.apply(Refuel())
    simulator.update(10)
    assert simulator.snapshot().activity.outcome == Outcome.SUCCESS


@pytest.mark.parametrize("player", ["Slow", "Fast"])
def test_a_train_lets_the_one_that_it_is_to_follow_go_first(line, player):
    day = ";Slow;Fast\n#path;outward;outward\n#consist;footplate_unit;footplate_unit\n#start;10:00;10:05\n"
    start = line.timetable(day + "Birchgarth;10:07 $follow=Fast;\nKirkfell;10:15;10:20\n", train=player)
    simulator = playing(start)
    to_the_end(simulator)
    calls = {each.name: simulator.query(ReadSchedule(number)) for number, each in enumerate(start.scenario.workings)}
    assert calls["Fast"][-1].arrived_s < calls["Slow"][-1].arrived_s < TEN + 1800


def test_events_keep_to_the_train_of_the_activity_when_another_is_taken_over(line):
    line.service("up", path="homeward")
    traffic = f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )"
    saved(line.route / "TRAFFIC/t.trf", traffic)
    events = event(1, "Location", line.point("Location", 7000, 0, 10), says("far end"))
    events += event(2, "Location", line.point("Location", 1500, 0, 10), says("near end"))
    events += event(3, "ReachSpeed", "Speed ( 5 )", says("moving"))
    simulator = playing(line.activity(stop(ALDERMERE, TEN, TEN + 200), events, traffic), 10)
    simulator.apply(TakeOver())
    assert to_the_end(simulator).outcome == Outcome.SUCCESS
    assert [text for text, _ in notices(simulator)] == ["moving", "near end", "far end"]
    assert notices(simulator)[0][1] > 200
    assert simulator.query(ReadBriefing()).taken_over == "up"
    assert simulator.query(ReadSchedule(marked=True)) == simulator.query(ReadSchedule(0))
    assert "taken over up" in simulator.query(TakeResult()).remarks[-1]


def test_a_timetable_is_judged_by_the_train_that_is_taken_over(line):
    day = ";Down;Up\n#path;outward;homeward\n#consist;footplate_unit;footplate_unit\n#start;10:00;10:00\n"
    start = line.timetable(day + "Birchgarth;10:07;10:20\n", train="Down")
    simulator = playing(start, 10)
    simulator.apply(TakeOver())
    run_until(simulator, lambda _: simulator.snapshot().activity.outcome == Outcome.SUCCESS, seconds=4000, step_s=10)
    assert simulator.clock_s > TEN + 1200
    assert (simulator.query(TakeResult()).title, simulator.query(ReadBriefing()).title) == ("Up", "Up")
    assert "Up, taken over" in summary(start, simulator)
    assert simulator.query(ReadSchedule(marked=True))[0].departure_s == TEN + 1200


def test_stops_that_the_author_never_timed_cannot_be_late(line):
    simulator = playing(line.activity(stop(HIGH_RIGG, TEN) + stop(KIRKFELL, TEN), ALL_STOPS))
    assert to_the_end(simulator).outcome == Outcome.SUCCESS
    assert [(row.arrival_s, row.served) for row in simulator.query(ReadSchedule())] == [(None, Served.DONE)] * 2
    assert "Punctuality" not in scores(simulator)
