"""One station with a loop, worked by hand: what is granted, what is refused, and in what words."""

import msgspec
import pytest
from pytest import approx

from simulator.activity.views import TakeResult, TakeTally
from simulator.commands import AskToPass, SetAutopilot, SetManual, ThrowJunction
from simulator.keeping import pack, unpack
from simulator.saves import Entry
from simulator.tower.commands import CancelRoute, HandBack, HoldSignal, MovePoints, SetRoute, TakeControl
from simulator.tower.views import (
    ExplainTrain,
    GateKind,
    LocateTrains,
    ReadArea,
    ReadTimeDistance,
    ReadTower,
    TakeSignallerResult,
    TowerState,
    TraceRoute,
    TryRoutes,
)
from simulator.track.graph import Place
from simulator.track.itinerary import Leg
from tests.simulator.dispatch.lines import Line, one_loop
from tests.simulator.dispatch.test_duty import playing
from tests.simulator.runs import centres, said, simulator_on
from tests.simulator.tower.signallers import assert_unharmed, obey, run_out
from tests.simulator.tracks import backward, forward

LINE = one_loop()


class Station:
    """Its south points are 4000 m up the line, and its north points 4600 m. Train 0 is the player's."""

    def __init__(self, *workings, line=LINE, idle=True):
        """With `idle`, the player's train is gone from the far north end before the others come."""
        away = line.working("Away", legs=(line.leg(line.main[-1], line.main[-1], 3680),))
        self.simulator = playing(*([away] * idle), *workings, line=line)
        self.simulator.apply(SetAutopilot(True))
        self.simulator.apply(TakeControl(0))
        self.gates = self.simulator.query(ReadArea(0)).gates
        south, north, main, loop = line.plain[0], line.plain[1], line.platforms[0], line.loops[0]
        self.up_home, self.up_main, self.up_loop, self.north = (
            self._gate(forward(n)) for n in (south, main, loop, north)
        )
        self.down_home, self.down_main, self.down_loop, self.south = (
            self._gate(backward(node)) for node in (north, main, loop, south)
        )

    def _gate(self, way):
        return next(gate.number for gate in self.gates if gate.way == way)

    def does(self, *commands):
        for command in commands:
            remark = obey(self.simulator, command)
            assert not remark.is_refusal, remark.text
        return self

    def refuses(self, command):
        before = self.state
        remark = obey(self.simulator, command)
        assert remark.is_refusal and msgspec.structs.replace(self.state, remarks=before.remarks) == before
        assert said(self.simulator)[-1] == remark.text
        return remark.text

    def after(self, seconds):
        self.simulator.update(seconds)
        return self

    def until(self, condition):
        for _ in range(900):
            if condition():
                return self
            self.after(1.0)
        raise AssertionError(self.state)

    @property
    def state(self):
        return self.simulator.query(ReadTower(0))

    def train(self, name):
        return next((train for train in self.simulator.query(ReadTower()).trains if train.name == name), None)

    def north_m(self, name):
        way, _, to_m = self.train(name).occupied[-1]
        return self.simulator.layout.pose_at(Place(way, to_m))[0][2]


def up(line=LINE, **more):
    return line.working("Up", **{"start_s": 100.0} | more)


def down(line=LINE, **more):
    return line.working("Down", north=False, **{"start_s": 100.0} | more)


@pytest.mark.parametrize("signalled", [True, False])
@pytest.mark.parametrize("idle", [True, False])
def test_no_train_enters_without_a_route_and_each_takes_the_loop_that_it_is_given(signalled, idle):
    line = one_loop(signalled=signalled)
    station = Station(up(line), line=line, idle=idle).after(500)
    train = station.train("Up")
    assert station.north_m("Up") < 4000 and (train.speed_mps, train.is_held, station.state.calling) == (0, True, (0,))
    assert (train.want.entrance, train.want.exits) == (station.up_home, (station.up_main, station.up_loop))
    assert train.status == f"Waiting for a route from {station.gates[station.up_home].name}"
    station.does(SetRoute(station.up_home, station.up_loop)).after(250)
    assert [span.way for span in station.train("Up").occupied] == [forward(line.loops[0])]
    station.does(SetRoute(station.up_loop, station.north))
    assert station.until(lambda: station.north_m("Up") > 5000).state.routes == station.state.locked == ()
    assert_unharmed(station.simulator)


def test_a_route_locks_its_points_and_its_track_and_clears_its_signal_for_the_train():
    station = Station(up()).does(MovePoints(0))
    assert station.state.reversed == (0,)
    station.does(SetRoute(station.up_home, station.up_main))
    assert (station.state.reversed, station.state.locked, station.state.aspects) == ((), (0,), {})
    assert station.refuses(MovePoints(0)).startswith("The points are locked in the route from signal")
    assert station.refuses(SetRoute(station.down_home, station.down_main)).startswith("That conflicts with the route")
    assert station.refuses(SetRoute(station.up_home, station.up_loop)).startswith("A route is already set")
    station.until(lambda: station.state.routes[0].train == 1)
    assert list(station.state.aspects) == [station.gates[station.up_home].signal]
    assert station.refuses(MovePoints(0)) == "The points are locked for Up"
    query, train = station.simulator.query, station.train("Up")
    assert (query(ReadTower(brief=True)).trains, query(ReadTower(brief=True)).aspects) == ((), station.state.aspects)
    (found,) = query(LocateTrains(train.train % 3, 3)).trains
    assert (found.name, found.occupied, found.reserved) == ("Up", train.occupied, train.reserved)
    assert (query(ExplainTrain(train.train)).status, query(ExplainTrain(99))) == (train.status, None)
    assert [query(ReadTower(brief=True, junction=each)).locked for each in (0, 99)] == [(0,), ()]
    assert station.refuses(SetRoute(station.down_loop, station.south)) == "That conflicts with the route set for Up"
    station.until(lambda: station.north_m("Up") > 4020)
    assert station.refuses(MovePoints(0)) == "The points cannot move under Up"
    station.after(120)
    assert station.refuses(SetRoute(station.down_home, station.down_main)) == "The track is occupied by Up"
    assert station.simulator.query(TryRoutes(station.down_home)) == {
        station.down_main: "The track is occupied by Up",
        station.down_loop: "",
    }
    station.does(MovePoints(0, 1))


@pytest.mark.parametrize("idle", [True, False])
def test_a_route_can_be_taken_back_only_from_a_train_that_can_stop(idle):
    station = Station(up(start_s=100.0 * idle), idle=idle)
    signal = station.gates[station.up_home].signal
    station.does(SetRoute(station.up_home, station.north)).until(lambda: signal in station.state.aspects)
    station.does(HoldSignal(signal)).after(400)
    assert station.north_m("Up") < 3940 and station.train("Up").status.endswith("is held at danger")
    assert [route.train for route in station.state.routes] == [-1, -1] and not station.state.aspects
    station.does(HoldSignal(signal, on=False)).until(lambda: station.north_m("Up") > 4490)
    starter = station.gates[station.up_main].signal
    for command in (CancelRoute(station.up_main), HoldSignal(starter)):
        assert station.refuses(command).startswith("Approach locking: Up is ")
    assert run_out(station.simulator, 1).finished == 1 + idle


def test_a_train_whose_route_is_cancelled_can_be_sent_another_way():
    station = Station(up()).after(500)
    station.does(SetRoute(station.up_home, station.up_main), CancelRoute(station.up_home)).after(60)
    assert station.north_m("Up") < 3940 and not station.state.aspects and not station.state.locked
    station.does(SetRoute(station.up_home, station.up_loop)).after(200)
    assert station.train("Up").occupied[0].way == forward(LINE.loops[0])
    assert_unharmed(station.simulator)


def test_a_route_that_takes_a_train_off_its_way_is_refused():
    station = Station(up(legs=(LINE.leg(LINE.main[0], LINE.platforms[0]),))).after(500)
    assert station.refuses(SetRoute(station.up_home, station.up_loop)).startswith("That would take Up off its way")
    assert station.does(SetRoute(station.up_home, station.up_main)).after(200).train("Up") is None


def test_what_is_foretold_of_a_route_beyond_the_next_signal_is_what_setting_it_does():
    booked = LINE.leg(LINE.main[0], LINE.main[-1])
    loop, main = forward(LINE.loops[0]), forward(LINE.platforms[0])
    by_the_loop = Leg(tuple(loop if way == main else way for way in booked.ways), booked.start_m, booked.end_m)
    station = Station(up(legs=(by_the_loop,), start_s=200.0)).after(210)
    query, whole = station.simulator.query, SetRoute(station.up_home, station.north)
    foretold = query(TraceRoute(whole.entrance, whole.exit))
    assert {loop, main} & {span.way for span in foretold} == {loop}
    assert {span.way for route in station.does(whole).state.routes for span in route.track} == {s.way for s in foretold}
    station.does(CancelRoute(station.up_home))
    reasons = query(TryRoutes(station.up_home, through=True))
    assert (reasons[station.up_loop], reasons[station.north]) == ("", station.refuses(whole))


def test_a_safe_move_that_would_deadlock_is_refused():
    """Neither train fits the loop at the next station, so they must cross at this one."""
    line = Line([4000, 2000, 4000], [(600, 2), (250, 2)])
    station = Station(up(line, cars=18), down(line, cars=18), line=line)
    station.does(TakeControl(1), SetRoute(station.up_home, station.up_main)).after(900)
    text = station.refuses(SetRoute(station.up_main, station.north))
    assert text == "Deadlock: Down must come through first, or Up would leave it no room to pass"
    assert run_out(station.simulator, 1).finished == 3


def test_trains_held_for_hours_are_not_stuck_and_are_the_signallers_delay():
    station = Station(up(), down(), msgspec.structs.replace(up(), name="Behind")).after(6 * 3600)
    assert not station.simulator.query(TakeTally()).stuck
    result = station.simulator.query(TakeSignallerResult())
    assert dict(result.worst)["Up"] == approx(6 * 3600 - 330, abs=60) and "fell apart" in result.verdict
    assert run_out(station.simulator, 1).finished == 4 and station.simulator.query(TakeSignallerResult()).is_over
    assert station.simulator.query(TakeResult()).marks[-1].subject == "Signalling"


def test_a_driver_in_manual_mode_has_neither_the_points_nor_the_signals():
    station = Station(up(start_s=0.0), idle=False).after(400)
    simulator, signal = station.simulator, station.gates[station.up_home].signal
    for command, answer in ((SetManual(True), "Manual"), (ThrowJunction(0), "signaller"), (AskToPass(), "signaller")):
        simulator.apply(command)
        simulator.update(1.0)
        assert answer in said(simulator)[-1] and not station.state.aspects
    assert signal in station.does(SetRoute(station.up_home, station.up_loop)).after(1).state.aspects
    assert not station.does(CancelRoute(station.up_home)).after(1).state.aspects


def test_an_exploring_autopilot_waits_for_its_route_which_is_released_behind_it():
    line = one_loop(signalled=False)
    station = Station(up(line), line=line)
    station.simulator = simulator_on(line.layout, legs=(Leg(line.leg(line.main[0], line.main[-1]).ways, 0, 8000),))
    station.simulator.apply(SetAutopilot(True))
    station.does(TakeControl()).after(400)
    assert 3000 < centres(station.simulator.snapshot())[0, 2] < 4000
    (train,) = station.state.trains
    assert (train.want.entrance, train.is_held, station.state.calling) == (station.up_home, True, (0,))
    assert station.does(SetRoute(station.up_home, station.up_loop)).state.trains[0].want.entrance == station.up_loop
    station.does(SetRoute(station.up_loop, station.north)).after(300)
    assert centres(station.simulator.snapshot())[0, 2] > 5000 and not station.state.routes


def test_taking_control_drops_no_signal_in_the_face_of_an_exploring_train():
    station, whole = Station(up()), Leg(LINE.leg(LINE.main[0], LINE.main[-1]).ways, 2500, 8000)
    station.simulator = simulator_on(LINE.layout, legs=(whole,), signals=LINE.signals)
    station.simulator.apply(SetAutopilot(True))
    station.until(lambda: centres(station.simulator.snapshot())[0, 2] > 3850)
    assert station.gates[station.up_home].signal in station.does(TakeControl()).after(1.5).state.aspects
    assert station.refuses(CancelRoute(station.up_home)).startswith("Approach locking")
    assert not station.after(120).state.routes
    assert_unharmed(station.simulator)


def test_nothing_is_worked_where_the_dispatcher_has_control_and_handing_back_undoes_all():
    station = Station(up())
    station.does(SetRoute(station.down_home, station.down_main), HoldSignal(station.gates[station.up_home].signal))
    state = station.does(HandBack(0)).state
    assert state.manual == state.routes == state.held == ()
    for command in (SetRoute(station.up_home, station.up_main), CancelRoute(station.up_home), MovePoints(0)):
        assert station.refuses(command).endswith("take control first")
    assert station.after(700).simulator.query(TakeTally()).finished == 2


def test_hostile_values_are_refused():
    station = Station(up())
    line_gate = next(gate.number for gate in station.gates if gate.kind == GateKind.LINE)
    station.refuses(SetRoute(line_gate, station.up_home))
    station.refuses(SetRoute(station.up_home, station.down_main))
    for number in (-1, -2, 10_000, 2**62):
        kinds = (TakeControl, HandBack, CancelRoute, MovePoints, HoldSignal)
        pairs = (SetRoute(number, station.up_main), SetRoute(station.up_home, number), MovePoints(0, number))
        for command in (*(kind(number) for kind in kinds), *pairs):
            station.refuses(command)
        query = station.simulator.query
        assert query(ReadArea(number)) is None and query(TryRoutes(number)) == {} and query(ReadTower(number)).trains
        assert query(TraceRoute(number, station.up_main)) == query(TraceRoute(station.up_home, number)) == ()
        assert query(ReadTimeDistance(float("nan"), float("inf"), number, number)).threads == ()


def test_a_save_goes_on_as_the_run_does_and_looking_changes_nothing():
    station, resumed = Station(up(), down()), Station(up(), down())
    station.does(SetRoute(station.up_home, station.up_loop)).after(250)
    station.does(SetRoute(station.down_home, station.down_main), HoldSignal(station.gates[station.up_loop].signal))
    unpack(resumed.simulator, pack(station.simulator))
    for _ in range(10):
        station.after(40).simulator.query(TryRoutes(station.up_loop))
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(station.state), type=TowerState) == station.state
    assert resumed.after(400).simulator.state_hash == station.simulator.state_hash
    entry = Entry(1, SetRoute(1, 2))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(entry), type=Entry) == entry


def test_a_day_left_to_the_computer_has_the_same_register_and_state_in_long_steps_as_in_short():
    def hash_after(step_s):
        station = Station(up(), down()).does(HandBack(0))
        for _ in range(round(600 / step_s)):
            station.after(step_s)
        assert any(thread.actual for thread in station.simulator.query(ReadTimeDistance(0, 1e6)).threads)
        return station.simulator.state_hash

    assert hash_after(1) == hash_after(7.5) == hash_after(200)
