"""Several viewers on one simulator, through everything but the sockets."""

import math
import random
from pathlib import Path

import msgspec
import numpy as np
import pytest
from pytest import approx

import viewer3d
from physics.controls import Control
from run.remote.greeting import VERSION, Hello, Role, Rubbish
from run.remote.rights import MAY_ASK, MAY_GIVE
from run.remote.room import Room
from run.remote.seating import KEPT_S, MOST_MEMBERS
from run.remote.watches import CPU_SHARE, Allowance, Watches
from run.remote.wire import MOST_WATCHES, Batch, Watch, encode, read_answer, read_batch
from simulator import commands, queries
from simulator.passengers.commands import SetCustom
from simulator.queries import NotYet
from simulator.recorder import Recorder
from simulator.tower.commands import TakeControl
from simulator.tower.views import ReadTower
from tests.run.remote.rig import FRAME_S, Guest, Pipe, Rig

EXPRESS, BRANCH = 0, 1


def throttle(guest):
    return next(each.value for each in guest.remote.snapshot().cab.handles if each.control == Control.THROTTLE)


def taken_apart(value):
    value = msgspec.structs.astuple(value) if isinstance(value, msgspec.Struct) else value
    return list(map(taken_apart, value)) if isinstance(value, tuple | list) else value


def hurry(rig, clock_s):
    rig.recorder.update(clock_s)
    rig.run(0.5)


@pytest.fixture(scope="module")
def crew(survey):
    """Two drivers and a signaller, with both trains out on the line."""
    rig = Rig(survey)
    guests = rig.join(working=EXPRESS), rig.join(working=BRANCH), rig.join(Role.SIGNALLER)
    hurry(rig, 480)
    return rig, *guests


def test_each_driver_works_only_their_own_train(crew):
    rig, first, second, signaller = crew
    first.remote.apply(commands.SetControl(Control.THROTTLE, 1.0))
    second.remote.apply(commands.SetControl(Control.THROTTLE, 0.0))
    second.remote.apply(commands.TakeOver(EXPRESS))
    signaller.remote.apply(commands.EmergencyBrake())
    rig.run(0.5)
    assert (throttle(first), throttle(second)) == (1.0, 0.0)
    assert [rig.seat_row(each).working for each in (first, second)] == [EXPRESS, BRANCH]
    assert "Only a driver" in signaller.told()
    assert not first.remote.snapshot().trains[0].doings["emergency"].any()


def test_no_command_that_names_a_train_reaches_another_drivers(crew):
    rig, first, second, _ = crew
    train, untouched = first.remote.snapshot().trains[0].id, rig.simulator.state_hash
    naming = [
        commands.Uncouple(0, train),
        commands.SetHose(0, False, train),
        commands.SetAngleCock(0, False, False, train),
        commands.SetHandbrake(0, True, train),
        commands.TakeOver(EXPRESS),
    ]
    assert {kind for kind in MAY_GIVE if {"train", "working"} & {*kind.__struct_fields__}} == {*map(type, naming)}
    for command in naming:
        rig.room.hear(second.member, second.down, encode(Batch(0, (command,))), rig.now_s)
        told = rig.simulator.snapshot(second.member.seat).messages[-1].text
        assert "driver of its own" in told or "Somebody else" in told
    assert rig.simulator.state_hash == untouched


def test_nothing_is_kept_for_a_viewer_that_goes_while_loading(survey):
    rig = Rig(survey)
    loading = Guest(rig, Hello(VERSION, Role.DRIVER, EXPRESS), lambda: 0.0)
    loading.dial()
    assert rig.seat_row(loading).working == EXPRESS
    loading.drop()
    assert rig.said[-1].endswith("has left") and not rig.join(working=EXPRESS).remote.snapshot().is_guest


def test_cheap_commands_cannot_swell_the_journal_faster_than_60_a_second(survey):
    rig = Rig(survey)
    guest = rig.join()
    rig.run(1.0)  # Joining is paid for by then.
    now_s = rig.now_s
    for _ in range(100):
        now_s += rig.room.hear(guest.member, guest.down, encode(Batch(0, (commands.Refuel(),) * 15)), now_s)
    assert now_s - rig.now_s == approx((1500 - 600) / 60)


def test_only_a_signaller_signals_and_the_dispatcher_is_back_when_none_is_left(survey):
    rig = Rig(survey)
    driver, signaller = rig.join(), rig.join(Role.SIGNALLER)
    driver.remote.apply(TakeControl())
    rig.run(0.5)
    assert "Only a signaller" in driver.told() and not rig.simulator.query(ReadTower()).manual
    signaller.remote.apply(TakeControl())
    rig.run(0.5)
    assert signaller.ask(ReadTower()).manual
    signaller.close()
    assert not rig.simulator.query(ReadTower()).manual


def test_a_viewer_sees_what_the_simulator_has(crew):
    rig, first, *_ = crew
    first.remote.pace.pause(True)
    rig.run(1.5)
    seen, real = first.remote.snapshot(), rig.simulator.snapshot(first.member.seat)
    first.remote.pace.pause(False)
    assert seen.clock_s == approx(real.clock_s + real.pending_s) and seen.cab == real.cab
    assert (seen.points == real.points).all() and (seen.signals.draw_states == real.signals.draw_states).all()
    assert seen.activity == real.activity and len(seen.trains) == len(real.trains)
    for ours, theirs in zip(seen.trains, real.trains, strict=True):
        carried_m = theirs.bogie_forward * (theirs.speed_mps * real.pending_s)[:, None, None]
        assert ours.cars == theirs.cars
        assert ours.bogie_position_m == approx(theirs.bogie_position_m + carried_m, abs=0.001)
        assert np.array(ours.doings.tolist()) == approx(np.array(theirs.doings.tolist()), rel=0.001)


def test_every_answer_arrives_as_it_was_given_and_names_no_folder(crew):
    rig, first, *_ = crew
    examples = {float: 100.0, int: 1, tuple[float, float, float]: (0.0, 0.0, 0.0)}
    for kind in MAY_ASK:
        fields = [field for field in msgspec.structs.fields(kind) if field.required]
        given = rig.simulator.query(kind(*(examples[field.type] for field in fields)), first.member.seat)
        answer = encode(given)
        again = read_answer(kind, answer)
        np.testing.assert_equal(taken_apart(again), taken_apart(given), str(kind))
        assert str(rig.survey.start.content.demo).encode() not in answer, kind
    assert not any(str(rig.survey.start.content.demo).encode() in message for message in first.down.sent)


def test_a_new_query_is_answered_later_and_never_waited_for(crew):
    rig, first, *_ = crew
    with pytest.raises(NotYet):
        first.remote.query(queries.ExplainSignal(2))
    rig.run(4.0)  # As long as a frame can take on a busy computer.
    assert first.remote.query(queries.ExplainSignal(2)).heads == rig.simulator.query(queries.ExplainSignal(2)).heads


def test_only_the_first_to_join_keeps_the_clock(crew):
    rig, first, second, _ = crew
    assert "joined first" in second.remote.pace.set_speed(8)
    second.feed.orders.append(Batch(0, speed=8.0, pause=True))
    rig.run(0.5)
    assert (rig.room.speed, rig.room.is_paused) == (1, False)
    first.remote.pace.set_speed(4)
    rig.run(0.5)
    before_s = second.remote.snapshot().clock_s
    rig.run(1.0)
    assert second.remote.pace.speed == 4 and second.remote.snapshot().clock_s - before_s == approx(4, rel=0.03)
    first.remote.pace.set_speed(1)
    rig.run(0.5)


@pytest.mark.parametrize("how", ["drops", "stalls"])
def test_a_lost_driver_leaves_the_train_to_the_autopilot_and_has_it_back(survey, how):
    rig = Rig(survey)
    lost, other = rig.join(working=EXPRESS), rig.join(Role.WATCHER)
    lost.remote.apply(commands.MoveControl(Control.THROTTLE, 1))
    rig.run(0.3)
    assert not rig.simulator.snapshot(lost.member.seat).cab.autopilot
    lost.drop() if how == "drops" else setattr(lost, "is_stalled", True)
    frames, others = len(lost.down.sent), len(other.down.sent)
    rig.run(6.0)
    assert rig.simulator.snapshot(lost.member.seat).cab.autopilot and "has dropped" in other.told()
    assert len(lost.down.sent) - frames <= 30 and len(other.down.sent) - others == 120
    thief = rig.join(working=EXPRESS)
    assert thief.remote.snapshot().is_guest
    lost.dial()
    rig.run(0.5)
    assert not rig.seat_row(lost).is_away and not lost.remote.snapshot().is_guest
    lost.drop()
    restarted = rig.join(player=lost.hello.player)
    assert rig.seat_row(restarted).working == EXPRESS
    restarted.drop()
    rig.now_s += KEPT_S
    rig.run(0.1)
    assert rig.seat_row(restarted) is None


def test_motion_is_smooth_through_100_ms_of_delay_and_100_of_jitter(survey):
    rig, chance, seen = Rig(survey), random.Random(1), []
    guest = rig.join(working=EXPRESS, delay_s=lambda: 0.1 + chance.uniform(0, 0.1))
    guest.remote.apply(commands.SetAutopilot(True))
    rig.run(0.5)
    rig.recorder.update(240)
    rig.run(2.0)

    def note():
        snapshot = guest.remote.snapshot()
        seen.append((snapshot.trains[0].bogie_position_m[0, 0], snapshot.cab.speed_mps, snapshot.pending_s))

    guest.each_frame = note
    rig.run(10.0)
    places_m, speeds_mps, pending_s = map(np.array, zip(*seen, strict=True))
    assert speeds_mps.min() > 15 and not pending_s.any()
    assert np.linalg.norm(np.diff(places_m, axis=0), axis=1) / FRAME_S == approx(speeds_mps[1:], rel=0.06)
    assert 0.1 < guest.remote.playout.delay_s < 0.2
    chance.uniform = lambda *_: 0.0
    guest.each_frame = lambda: None
    rig.run(22.0)
    assert guest.remote.playout.delay_s < 0.09


def test_a_full_room_and_another_version_are_told_so(survey):
    rig = Rig(survey)
    guests = [Guest(rig, Hello(VERSION, Role.WATCHER), lambda: 0.0) for _ in range(MOST_MEMBERS + 1)]
    guests.append(Guest(rig, Hello(0, Role.WATCHER), lambda: 0.0))
    for guest in guests:
        guest.dial()
    assert all(guest.member for guest in guests[:-2])
    assert "full" in guests[-2].down.closed[0] and "another version" in guests[-1].down.closed[0]


@pytest.mark.parametrize(
    "batch",
    [
        Batch(0, (SetCustom({}),)),
        Batch(0, (commands.Board(0),)),
        Batch(0, (commands.SetControl(Control.THROTTLE, math.nan),)),
        Batch(0, (commands.ThrowJunction(2**40),)),
        Batch(0, (commands.EmergencyBrake(),) * 17),
        Batch(0, watches={1: Watch(queries.LineAhead(math.inf, 1.0), 1.0)}),
        Batch(0, watches={1: Watch(queries.TakeStock(), 1.0)}),
        Batch(0, speed=0.0),
    ],
)
def test_what_is_not_in_the_table_or_out_of_bounds_is_rubbish(batch):
    with pytest.raises(Rubbish):
        read_batch(encode(batch))
    assert commands.Board not in MAY_GIVE


def test_costly_queries_get_only_their_share_of_the_processor():
    used_s = [0.0]

    def ask(_query):
        used_s[0] += 0.02

    watches = Watches(ask, lambda: used_s[0], Allowance())
    for beat in range(1200):
        watches.change({number: Watch(queries.ExplainSignal(beat), 0.0) for number in range(MOST_WATCHES)})
        before_s = used_s[0]
        watches.answers(beat / 20)
        assert used_s[0] - before_s < 0.03  # One at a beat, as the others' frames are waiting.
    assert used_s[0] == approx(60 * CPU_SHARE, rel=0.15)
    with pytest.raises(Rubbish):
        watches.change({MOST_WATCHES: Watch(queries.ListTrains(), 0.0)})


@pytest.mark.parametrize("is_another_player", [False, True])
def test_joining_again_and_again_does_not_renew_the_share(survey, monkeypatch, is_another_player):
    rig, used_s, query = Rig(survey), [0.0], Recorder.query

    def costly(recorder, asked, seat=0):
        used_s[0] += 0.05 * isinstance(asked, queries.ExplainSignal)
        return query(recorder, asked, seat)

    monkeypatch.setattr(Recorder, "query", costly)
    room, seated = Room(rig.recorder, survey, 0.0, say=len, cpu_s=lambda: used_s[0]), 0
    batch = encode(Batch(0, watches={0: Watch(queries.ExplainSignal(0), 0.0)}))
    for beat in range(1, 1201):
        name, outlet, now_s = b"%d" % (beat * is_another_player), Pipe(rig, float), beat / 20
        if member := room.greet(outlet, encode(Hello(VERSION, Role.SIGNALLER, None, name, name)), now_s):
            seated += 1
            room.hear(member, outlet, batch, now_s)
            room.advance(now_s)
            room.send_frames()
            if is_another_player:
                room.lose(member, outlet, now_s)
        else:
            assert "too often" in outlet.closed[0] and not outlet.closed[1]
    assert used_s[0] == approx(60 * CPU_SHARE, rel=0.15) and 120 <= seated < 150


def test_the_viewers_name_no_query_that_the_network_would_refuse():
    source = " ".join(file.read_text(encoding="utf-8") for file in Path(viewer3d.__file__).parent.rglob("*.py"))
    named = {kind for kind in queries.Query.__subclasses__() if f"{kind.__name__}(" in source}
    assert ReadTower in named and named <= {*MAY_ASK}
