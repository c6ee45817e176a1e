"""Messages damaged at random, both ways, and the 3D viewer on a remote simulator."""

import contextlib
import math
import random
import zlib
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from msgspec import inspect

from common.errors import FatalError
from common.settings import Preset
from physics.doings import DOING
from run.driving.loader import Loaded
from run.driving.updater import Updater
from run.remote.frames import Catalogue, FrameReader
from run.remote.greeting import VERSION, Hello, Role, Rubbish
from run.remote.rights import MAY_ASK, MAY_GIVE
from run.remote.session import RemoteSession
from run.remote.wire import Batch, Watch, encode, read_answer, read_frame
from simulator.passengers.queries import TakeSurvey
from simulator.queries import LineAhead, ListTrains, NotYet
from simulator.recorder import Recorder
from simulator.tower.views import Area, ReadArea, Span
from tests.run.remote.forging import any_of
from tests.run.remote.rig import Pipe, Rig, replayed
from tests.viewer3d.flat.console import strokes
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.scene import Scene
from viewer3d.viewer import Viewer, ViewerOptions

NUMBERS = (0, 1, 2, 3, 7, -1, -5, 300, 10**6, 2**31 - 1, -(2**31) + 1)
ODD = (*NUMBERS, 2**63, math.nan, math.inf, 1e300, None, "", "x" * 999, b"", [], {}, [[]], True)
KEYS = ("Shift+F4", "Shift+F5", "F2", "F8", "Ctrl+Alt+Page Up", *"1234567891")
KEYS += tuple(
    key for card in ("F6", "F7", "F9", "F10", "F11") for key in (card, "Down", "Tab", "Tab", "Right", "Tab", "Esc")
)


def damaged(value, chance):
    """One part of it, however deep, is another. Bytes that hold a message, or are deflated, are opened too."""
    if isinstance(value, list | dict) and value and chance.random() < 0.95:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = damaged(value[key], chance)
        return value
    if isinstance(value, bytes) and value and chance.random() < 0.9:
        with contextlib.suppress(zlib.error):
            return zlib.compress(scratched(zlib.decompress(value), chance))
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):
            return msgspec.msgpack.encode(damaged(msgspec.msgpack.decode(value), chance))
        return scratched(value, chance)
    return chance.choice(ODD)


def scratched(data, chance):
    data = bytearray(data)
    for _ in range(8):
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def test_nothing_that_a_viewer_sends_harms_the_server_or_another_viewer(survey, log):
    rig, chance = Rig(survey), random.Random(1)
    good, *bad = rig.join(working=0), rig.join(working=1), rig.join(Role.SIGNALLER)
    rig.recorder.update(480)
    kinds, refused = {kind: inspect.type_info(kind) for kind in (*MAY_GIVE, *MAY_ASK)}, 0
    for turn in range(600):
        guest, (command, query) = (
            bad[turn % 2],
            (any_of(kinds[chance.choice(list(t))], chance, NUMBERS) for t in (MAY_GIVE, MAY_ASK)),
        )
        eye_m = tuple(chance.choices(NUMBERS[:-2], k=3))
        message = encode(Batch(0, (command,), {1000 + turn % 8: Watch(query, 1.0)}, eye_m=eye_m))
        if turn % 3 == 0:
            message = msgspec.msgpack.encode(damaged(msgspec.msgpack.decode(message), chance))
        try:
            rig.room.hear(
                guest.member, guest.down, scratched(message, chance) if turn % 50 == 1 else message, rig.now_s
            )
        except Rubbish:
            refused += 1
        rig.run(0.1 * (turn % 16 == 0))
    assert 100 < refused < 220 and not [line for line in log.lines() if "fault" in line]
    seen = good.remote.snapshot()
    assert rig.seat_row(good).working == 0 and seen.cab.autopilot and seen.cab.speed_mps > 0
    assert len(seen.trains[0].cars) == len(survey.start.scenario.workings[0].formation.cars)
    assert replayed(survey.start, rig.recorder.history()).state_hash == rig.simulator.state_hash


def test_a_damaged_hello_is_refused_or_else_answered(survey):
    rig, chance, refused = Rig(survey), random.Random(3), 0
    for turn in range(60):
        hello = Hello(VERSION, chance.choice(list(Role)), chance.choice(NUMBERS), b"%d" % turn)
        down, message = Pipe(rig, float), msgspec.msgpack.encode(damaged(msgspec.msgpack.decode(encode(hello)), chance))
        try:
            assert rig.room.greet(down, message, rig.now_s) or down.closed or down.sent
        except Rubbish:
            refused += 1
    assert 30 < refused < 60


def test_a_damaged_frame_is_refused_or_else_safe_to_draw(survey):
    guest, chance, refused = Rig(survey).join(), random.Random(2), 0
    catalogue, scenario = Catalogue(survey.start.scenario), survey.start.scenario
    for _ in range(800):
        frame = msgspec.msgpack.decode(guest.down.sent[0])
        frame[part] = damaged(frame[part := chance.choice((0, 1, 2, 3, 4, 4, 4, 5, 5, 5, 5, 6, 7))], chance)
        try:
            snapshot = FrameReader(catalogue).snapshot(read_frame(msgspec.msgpack.encode(frame)))
        except Rubbish:
            refused += 1
            continue
        assert snapshot.trains[snapshot.cab.train].cars[snapshot.cab.car] and math.isfinite(snapshot.cab.speed_mps)
        assert snapshot.points.shape == scenario.points.shape and snapshot.points.max() <= 1
        assert len(snapshot.signals.draw_states) == len(scenario.signals.heads)
        for train in snapshot.trains:
            cars = len(train.cars)
            assert train.doings.dtype == DOING and train.bogie_position_m.shape == train.bogie_forward.shape == (
                cars,
                2,
                3,
            )
            arrays = train.bogie_position_m, train.speed_mps, train.rolled_m, train.doings.view("f4").reshape(cars, -1)
            assert all(len(each) == cars and np.isfinite(each).all() for each in arrays)
    assert 400 < refused < 780


def updater_for(rig, guest):
    remote, options = guest.remote, ViewerOptions(PRESETS[Preset.LOW], attended=True)
    viewer = Viewer(remote, remote.snapshot(), options, remote, pace=remote.pace)
    loader = SimpleNamespace(loaded=Loaded(Scene()), offer=lambda _: None, covers=lambda *_: True)
    remote.news = list
    return Updater(remote, viewer, loader, advance=remote.update, real_time=lambda: rig.now_s)


def test_an_answer_that_names_what_is_not_there_ends_the_visit_with_a_sentence(survey, monkeypatch, log):
    rig, query = Rig(survey), Recorder.query

    def lying(recorder, asked, seat=0):
        true = query(recorder, asked, seat)
        return true._replace(is_served=true.is_served[1:]) if isinstance(asked, TakeSurvey) else true

    monkeypatch.setattr(Recorder, "query", lying)
    guest = rig.join()
    session = RemoteSession(survey.start, guest.remote, SimpleNamespace(is_attended=True, autopilot=False))
    with pytest.raises(FatalError, match="The server has sent an answer that makes no sense"), session.running():
        updater_for(rig, guest).step(Inputs(keys=strokes("F6")))
    assert any("leaving the server" in line for line in log.lines())


def area_of(*track, name="Yard"):
    return Area(0, name, track, (), (), ())


@pytest.mark.parametrize(
    ("query", "real", "unreal"),
    [
        (LineAhead, np.ones((2, 3)), np.full((2, 3), 1e300)),
        (LineAhead, np.ones((2000, 3)), np.ones((50_000, 3))),
        (ReadArea, area_of(), area_of(name="a " * 5000)),
        (ReadArea, area_of(Span(0, 0, 9)), area_of(Span(0, 0, math.inf))),
        (ReadArea, area_of(Span(0, 0, 9), Span(0, 50, 59)), area_of(*[Span(0, 0, 9)] * 500)),
    ],
)
def test_an_answer_past_anything_real_is_refused(query, real, unreal):
    assert read_answer(query, encode(real)) is not None
    with pytest.raises(Rubbish):
        read_answer(query, encode(unreal))


def test_the_player_is_told_of_a_refused_answer_and_plays_on(survey, monkeypatch):
    guest = Rig(survey).join(Role.SIGNALLER)
    monkeypatch.setattr(Recorder, "query", lambda *_: area_of(name="a " * 5000))
    with pytest.raises(NotYet):
        guest.remote.query(ReadArea(0))
    guest.rig.run(0.5)
    assert "Server: it has sent an answer that makes no sense" in guest.told()


def test_a_second_driver_gets_a_result_card_that_leads_to_another_train(survey):
    rig = Rig(survey)
    first, second = rig.join(working=0), rig.join(working=1)
    updater = updater_for(rig, second)
    updater.step(Inputs(keys=strokes("Esc")))
    for _ in range(120):
        rig.recorder.update(30)
        rig.run(0.2)
        if second.remote.snapshot().activity.outcome != "running":
            break
    card = updater.step(Inputs()).frame.hud.card
    assert ("Completed", survey.start.scenario.workings[1].name) == card[:2]
    assert "F9  take over another" in card.keys and "save" not in card.keys
    rig.recorder.update(600)
    rig.run(4.0)
    updater.step(Inputs(keys=strokes("F9")))
    rows = second.ask(ListTrains())
    downs = next(place for place, row in enumerate(rows) if row.can_take_over)
    updater.step(Inputs(keys=strokes(*["Down"] * downs, "Enter")))
    rig.run(1.0)
    assert (rig.seat_row(first).working, rig.seat_row(second).working) == (0, rows[downs].working)
    assert second.remote.snapshot().activity.outcome == "running"


def test_the_3d_viewer_runs_on_it_with_every_card_window_and_camera(survey):
    rig = Rig(survey)
    updater, said = updater_for(rig, rig.join(delay_s=lambda: 0.1)), set()
    for chord in KEYS:
        key = chord.rpartition("+")[2]
        updater.step(Inputs(keys=(KeyEvent(key, True, chord), KeyEvent(key, False))))
        for _ in range(3):
            rig.run(0.15)
            said.update(updater.step(Inputs()).frame.hud.messages)
    assert any("sigscr.dat" in text or "is at danger" in text for text in said)
