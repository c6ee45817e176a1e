"""From activities, timetables and pairs of places to workings, before anything moves."""

import math

import pytest
from pytest import approx

from common.errors import UsageError
from simulator.dispatch.working import Ending
from tests.msts.texts import saved
from tests.simulator.activity.lines import BIRCHGARTH, BIRCHGARTH_LOOP, HIGH_RIGG, KIRKFELL, TEN, stop

DAY = """\
;1A01;2B02;3C03
#path;outward;homeward;outward
#consist;footplate_unit;footplate_unit + footplate_unit $reverse;footplate_passenger
#start;10:00;09:58 $create=09:50;23:55
Kirkfell;10:15;;00:10
birchgarth;10:08-10:10;10:03;00:03
High Rigg;10:05;P10:07;23:59
#dispose;;;$static
"""


def stations(working):
    return [each.station for each in working.stops]


def test_stops_lie_along_the_path_and_the_clock_rises_through_midnight(line, log):
    stops = stop(HIGH_RIGG, 86_340, 60) + stop(BIRCHGARTH + 1, 120, 300)
    first, second = line.activity(stops, header="StartTime ( 23 55 0 )").scenario.workings[0].stops
    assert (first.arrival_s, first.departure_s, second.arrival_s, second.departure_s) == (
        86_340,
        86_460,
        86_520,
        86_700,
    )
    assert (first.to_m - first.from_m, second.to_m - second.from_m) == approx((170, 170))
    assert first.to_m < second.from_m
    assert log.lines() == []


def test_a_stale_stop_is_left_out_by_line_and_another_platform_of_the_station_will_do(line, log):
    stops = stop(BIRCHGARTH_LOOP, TEN) + stop(0, TEN + 1) + stop(HIGH_RIGG, TEN + 2) + stop(KIRKFELL, TEN + 3) * 2
    assert stations(line.activity(stops).scenario.workings[0]) == ["Birchgarth", "Kirkfell"]
    assert [(problem.line, problem.message[:30]) for problem in log.problems()] == [
        (6, "track item 0 is not a platform"),
        (7, "the path does not pass a platf"),
    ]


def test_boarding_takes_ten_seconds_a_passenger_shared_among_the_coaches(line):
    more = f"PlatformNumPassengersWaiting ( PlatformData ( {HIGH_RIGG} 40 ) )"
    working = line.activity(
        stop(HIGH_RIGG, TEN), more=more, train="footplate_passenger", living_world=False
    ).scenario.workings[0]
    assert working.stops[0].dwell_s == 10 * 40 / 5


def test_traffic_takes_its_times_from_the_pattern_and_one_bad_service_costs_only_itself(line, log):
    line.service("up", "nowhere", "homeward")
    line.service("lost", path="gone")
    saved(
        line.route / "TRAFFIC/t.trf", f"Traffic_Definition ( t Service_Definition ( UP 100 {stop(BIRCHGARTH, 400)}) )"
    )
    trains = " ".join(f"Service_Definition ( {each} )" for each in ("lost 1", "absent 2", "up 100"))
    _, up = line.activity(more=f"Traffic_Definition ( t {trains} )", header="StartTime ( 23 50 0 )").scenario.workings
    assert (up.start_s, up.stops[0].arrival_s, up.formation.name) == (86_500, 86_800, "Stand-in train")
    for said in ("gone.pat is missing", "absent.srv is missing", "nowhere.con is missing"):
        assert any(said in each for each in log.lines())


@pytest.mark.parametrize(
    ("value", "wanted"),
    [(90, (90, None, False)), (31_030, (0, 37_800, False)), (60_002, (0, None, True)), (40_215, (15, None, False))],
)
def test_waiting_points(line, log, value, wanted):
    line.path_with_wait("waits", value)
    line.service("up", path="waits")
    saved(line.route / "TRAFFIC/t.trf", f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )")
    (wait,) = line.activity(more=f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )").scenario.workings[1].stops
    assert (wait.dwell_s, wait.departure_s, wait.asks_to_pass) == wanted
    assert any("divide" in each for each in log.lines()) == (value == 40_215)


def test_another_start_time_moves_the_whole_schedule(line):
    working = line.activity(stop(HIGH_RIGG, TEN + 300), time="14:00").scenario.workings[0]
    assert (working.start_s, working.stops[0].arrival_s) == (50_400, 50_700)


@pytest.mark.parametrize(("direction", "sign"), [(126, 1), (0, -1)])
def test_loose_wagons_extend_from_the_middle_of_the_first(line, direction, sign):
    scenario = line.activity(more=f"ActivityObjects ( {line.wagons(600, 3, direction=direction)} )").scenario
    player, loose = scenario.trains
    car_m = loose.formation.length_m / 3
    middles = (loose.stretch.place_at(loose.front_m - (index + 0.5) * car_m) for index in range(3))
    assert [next(player.stretch.find(each))[0] for each in middles] == approx(
        [600 + sign * index * car_m for index in range(3)], abs=0.1
    )
    assert loose.formation.car_ids == (2**31, 2**31 + 1, 2**31 + 2)


def test_loose_wagons_on_top_of_the_player_are_left_out(line, log):
    assert len(line.activity(more=f"ActivityObjects ( {line.wagons(30)} )").scenario.trains) == 1
    assert "stands where another train does" in log.lines()[0]


def test_a_timetables_calls_follow_the_path_and_the_first_train_is_the_players(line, log):
    start = line.timetable(DAY)
    player, down, night = start.scenario.workings
    assert (player.name, start.clock_s, stations(player)) == ("2B02", TEN - 600, ["Birchgarth"])
    assert stations(down) == ["High Rigg", "Birchgarth", "Kirkfell"]
    assert [each.departure_s for each in night.stops] == [86_340, 86_580, 87_000]
    assert (down.ending, night.ending) == (Ending.VANISH, Ending.STAY)
    half = down.formation.flipped
    assert player.formation.flipped == (*half, *(not each for each in reversed(half)))
    assert log.lines() == []


def test_a_formed_train_inherits_its_vehicles_and_a_triggered_one_does_not(line):
    for command, cars in (("forms", 0), ("triggers", 1)):
        workings = line.timetable(
            DAY.replace("#dispose;;", f"#dispose;;${command}=3c03"), train="1a01"
        ).scenario.workings
        assert (workings[1].ending, workings[2].formed_from) == (Ending.STAY, 1)
        assert (workings[2].formation != workings[1].formation) == cars


def test_a_wait_is_for_the_other_train_to_leave_the_single_line(line):
    down, up, _ = line.timetable(DAY.replace("10:10", "10:10 $wait=2B02 /maxdelay=5"), train="1A01").scenario.workings
    (wait,) = down.stops[1].awaits
    assert (wait.working, wait.until_s) == (1, TEN + 900)
    assert up.stops[0].from_m - 150 < wait.past_m < up.stops[0].from_m


def test_a_static_train_only_stands(line):
    static = line.timetable(DAY.replace("23:55", "$static")).scenario.workings[2]
    assert (static.start_s, static.appear_s, static.stops, static.ending) == (math.inf, 0, (), Ending.STAY)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Kirkfell", "Kirkfield", "cell B5: the route has no station called Kirkfield"),
        ("10:05", "10:05 $connect=9Z99", "cell B7: $connect names no other train"),
        ("#dispose;", "#dispose;$forms=2B02", "cell B8: $forms names no later train"),
        (";outward\n", ";gone\n", ":2: the path gone.pat is missing; running without 3C03"),
    ],
)
def test_a_fault_in_a_timetable_is_named(line, log, old, new, said):
    assert line.timetable(DAY.replace(old, new)).scenario.workings[1].name == "1A01"
    assert said in log.lines()[0]


@pytest.mark.parametrize("consist", ["footplate_unit", "footplate_steam"])
def test_a_quick_drive_calls_everywhere_and_meets_a_train(line, consist):
    player, opposing = line.start(origin="aldermere", destination="KIRKFELL", consist=consist).scenario.workings
    assert stations(player) == ["Aldermere", "High Rigg", "Birchgarth", "Kirkfell"]
    assert stations(opposing) == stations(player)[::-1]
    times_s = [time_s for each in player.stops for time_s in (each.arrival_s, each.departure_s)]
    assert times_s == sorted(times_s)
    assert TEN + 8600 / 31 < times_s[-1] < TEN + 1500


def test_a_freight_runs_through_and_a_siding_may_need_a_reversal(line):
    assert (
        len(
            line.start(origin="High Rigg", destination="Birchgarth quarry", consist="footplate_goods")
            .scenario.workings[0]
            .stops
        )
        == 1
    )
    assert len(line.start(origin="Kirkfell", destination="Kirkfell siding").scenario.workings[0].legs) == 2


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"origin": "Aldermeer", "destination": "Kirkfell"}, 'Did you mean "Aldermere"'),
        ({"origin": "Kirkfell", "destination": "kirkfell"}, "two different places"),
        ({"origin": "Kirkfell"}, "both --from and --to"),
        ({"train": "1A01"}, "needs --timetable"),
        ({"timetable": "day", "train": "1A02"}, 'Did you mean "1A01"'),
        ({"timetable": "day", "path": "outward"}, "either --timetable or --path"),
    ],
)
def test_a_wrong_start_says_what_would_be_right(line, options, said):
    line.timetable(DAY)
    with pytest.raises(UsageError, match=said):
        _ = line.start(**options).scenario
