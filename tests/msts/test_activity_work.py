"""What an activity holds besides its start: stops, traffic, events, loose wagons and the state of the line."""

from msts.activity import Activity, Service, read_activity, write_activity
from msts.activity_events import Event, EventKind, NamedTrain, Outcomes, Restart, WeatherChange, event_block, events_of
from msts.blocks import parse_blocks
from msts.traffic import BookedStop, TrafficTrain, read_traffic, write_traffic
from tests.msts.damage import damage_words, survivors
from tests.msts.texts import saved

WORK = """Tr_Activity ( Tr_Activity_Header ( Name ( Work ) FuelDiesel ( 40 ) FuelCoal ( 0 ) )
Tr_Activity_File (
  Player_Service_Definition ( local
    Player_Traffic_Definition ( 28800
      ArrivalTime ( 29100 ) DepartTime ( 29160 ) SkipCount ( 0 ) DistanceDownPath ( 2400.5 ) PlatformStartID ( 12 )
      ArrivalTime ( 29400 ) DepartTime ( 29460 ) PlatformStartID ( 14 ) )
    UiD ( 0 ) Efficiency ( 0.75 ) PlatformStartID ( 12 ) )
  Traffic_Definition ( morning Service_Definition ( "up goods" 28500 Efficiency ( 0.6 ) PlatformStartID ( 20 ) ) )
  Events (
    EventCategoryLocation ( EventTypeLocation ( ) ID ( 2 ) Activation_Level ( -1 )
      Outcomes ( ActivityFail ( "" ) IncActLevel ( 3 ) IncActLevel ( 3 ) ) Name ( End )
      Location ( -2 1 410.0 20.0 25 ) TriggerOnStop ( 1 ) )
    EventCategoryAction ( EventTypeDropOffWagonsAtLocation ( ) ID ( 3 ) Activation_Level ( 1 ) Reversable_Event ( )
      Wagon_List ( UiD ( 2147483648 ) SidingItem ( 40 ) Description ( "Van" ) UiD ( 2147483649 ) SidingItem ( 40 ) ) )
    EventCategoryAction ( EventTypeTeleport ( ) ID ( 4 ) ) )
  ActivityObjects ( ActivityObject ( ObjectType ( WagonsList )
    Train_Config ( TrainCfg ( "" Name ( "Loose" ) Wagon ( WagonData ( van vans ) UiD ( 0 ) ) ) )
    Direction ( 126 ) ID ( 32768 ) Tile ( 0 1 100.5 -40 ) ) )
  PlatformNumPassengersWaiting ( PlatformData ( 12 30 ) )
  ActivityFailedSignals ( ActivityFailedSignal ( 57 ) )
  ActivityRestrictedSpeedZones ( ActivityRestrictedSpeedZone ( StartPosition ( 0 0 10 20 ) EndPosition ( 1 0 4 20 ) ) )
) )"""
OVERLAY = """Tr_Activity ( Tr_Activity_File ( Events (
  EventCategoryLocation ( ID ( 2 ) ORTSContinue ( 8 ) ORTSTriggeringTrain ( "up goods" 28500 )
    ORTSWeatherChange ( ORTSFog ( 1 60 ) )
    Outcomes ( ORTSRestartWaitingTrain ( ORTSWaitingTrainToRestart ( "up goods" )
      ORTSDelayToRestart ( 5 ) ORTSMatchingWPDelay ( 900 ) ) ) ) ) ) )"""


def test_every_part_is_read_and_an_unknown_event_costs_only_itself(tmp_path, log):
    activity = read_activity(saved(tmp_path / "a.act", WORK))
    assert activity.stops == (BookedStop(12, 29_100, 29_160, None, 2400.5, 7), BookedStop(14, 29_400, 29_460, line=8))
    assert activity.traffic == (TrafficTrain("up goods", 28_500, (BookedStop(20, efficiency=0.6, line=10),), 10),)
    place, drop = activity.events
    assert (place.level, place.point_m, place.radius_m, place.on_stop) == (-1, (-3686, 2068), 25, True)
    assert place.outcomes == Outcomes(increase=(3, 3), failure="")
    assert (drop.cars, drop.item, drop.reversible) == ((2**31, 2**31 + 1), 40, True)
    (loose,) = activity.loose
    assert (loose.id, loose.point_m, loose.extends_forward) == (32_768, (100.5, 2008), True)
    assert (activity.passengers, activity.failed_signals, activity.fuel) == ({12: 30}, (57,), {"diesel": 0.4})
    assert activity.zones[0].ends_m == ((10, 20), (2052, 20))
    assert [problem.line for problem in log.problems()] == [17]


def test_an_overlay_adds_to_the_event_with_its_id(tmp_path):
    saved(tmp_path / "Openrails/A.act", OVERLAY)
    event = read_activity(saved(tmp_path / "a.act", WORK)).events[0]
    assert (event.show_s, event.watches, event.radius_m) == (8, NamedTrain("up goods", 28_500), 25)
    assert event.outcomes == Outcomes(
        increase=(3, 3),
        failure="",
        weather=(WeatherChange("visibility_m", 10, 60),),
        restart=Restart(NamedTrain("up goods"), 900, 5),
    )


def test_a_broken_overlay_costs_only_its_additions(tmp_path, log):
    saved(tmp_path / "OpenRails/a.act", "Nonsense ( )")
    assert len(read_activity(saved(tmp_path / "a.act", WORK)).events) == 2
    assert "without these additions" in log.lines()[0]


def test_stops_traffic_and_events_survive_writing(tmp_path):
    train = TrafficTrain("up goods", 600, (BookedStop(3, 700, 760),))
    event = Event(id=1, kind=EventKind.LOCATION, point_m=(5000, -3000), radius_m=20, outcomes=Outcomes(message="Hi"))
    activity = Activity(name="A", service="s", stops=train.stops, traffic_name="t", traffic=(train,), events=(event,))
    write_activity(tmp_path / "a.act", activity, Service(name="s", consist="c", path="p"))
    write_traffic(tmp_path / "t.trf", [train])
    again, (timed,) = read_activity(tmp_path / "a.act"), read_traffic(tmp_path / "t.trf")
    assert (timed.service, timed.start_s, timed.stops[0].departure_s) == ("up goods", 600, 760)
    assert (again.stops[0].arrival_s, again.traffic[0].service) == (700, "up goods")
    assert (again.events[0].point_m, again.events[0].outcomes) == (event.point_m, event.outcomes)


def test_a_shunting_event_writes_back(tmp_path):
    outcomes = Outcomes(activate=(2, 3), decrease=(4,), failure="Late")
    event = Event(
        id=1, kind=EventKind.DROP_OFF_WAGONS, cars=(65536, 65537), item=9, task="Leave them", outcomes=outcomes, line=1
    )
    assert events_of(parse_blocks(event_block(event), tmp_path)) == (event,)


def test_damage_gives_an_activity_or_a_content_error(tmp_path):
    (file := tmp_path / "a.act").write_text(WORK)
    assert all(each.service for each in survivors(file, read_activity, damage_words, rounds=300))
