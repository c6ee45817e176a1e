"""Replaying and rewinding, and what is made of a state that is old or impossible."""

import functools
import random
from pathlib import Path

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.errors import FatalError
from physics.controls import Control
from simulator.commands import EmergencyBrake, MoveControl, ReleaseControl, SetControl, Uncouple
from simulator.keeping import Kept, pack, unpack
from simulator.queries import TakeReadings
from simulator.recorder import MOST_KEYFRAMES, Recorder
from simulator.saves import History, Keyframe
from tests.simulator.runs import set_off, simulator_on
from tests.simulator.tracks import line

FILE = Path("a.fpsave")


def recording(**options):
    return Recorder(simulator_on(line(50_000), **options))


def driven(seconds=100):
    """With a command between most seconds. Also returns the hash at the end of each."""
    recorder, chance, hashes = recording(), random.Random(1), {}
    set_off(recorder)
    for second in range(1, seconds + 1):
        recorder.update(0.34)
        recorder.apply(SetControl(Control.THROTTLE, chance.random()))
        recorder.update(0.66)
        hashes[second] = recorder.simulator.state_hash
    return recorder, hashes


@functools.cache
def history_and_hashes(seconds=100):
    recorder, hashes = driven(seconds)
    return recorder.history(), hashes


def replaying(history, **options):
    recorder = recording(**options)
    recorder.open(history, FILE, replay=True)
    return recorder


@pytest.mark.parametrize("fps", [1, 7, 60])
def test_a_replay_passes_through_the_same_states_at_any_frame_rate(fps):
    history, hashes = history_and_hashes(70)
    replay = replaying(history)
    for second in range(1, 71):
        assert replay.is_replaying
        for _ in range(fps):
            replay.update(1 / fps)
        assert replay.simulator.state_hash == hashes[second]
    assert not replay.is_replaying


def test_a_replay_on_changed_physics_strays_and_comes_back_at_each_keyframe():
    history, hashes = history_and_hashes()
    replay = Recorder(simulator_on(line(50_000, rise=0.01)))
    replay.open(history, FILE, replay=True)
    for second, is_on_course in ((29, False), (30, True), (59, False), (60, True), (100, True)):
        replay.update(second - replay.simulator.clock_s)
        assert (replay.simulator.state_hash == hashes[second]) == is_on_course


def test_a_command_takes_over_a_replay_but_letting_go_of_a_key_does_not():
    replay = replaying(history_and_hashes()[0])
    replay.update(40)
    replay.apply(ReleaseControl(Control.THROTTLE))
    assert replay.is_replaying
    replay.apply(EmergencyBrake())
    replay.update(60)
    assert replay.query(TakeReadings()).speed_mps == approx(0, abs=0.05)
    assert replay.history().journal[-1].command == EmergencyBrake()


def test_rewinding_goes_back_thirty_seconds_each_time_until_the_start():
    recorder, hashes = driven()
    for second in (70, 40, 10):
        assert recorder.rewind(30) == approx(30)
        assert recorder.simulator.state_hash == hashes[second]
    assert (recorder.rewind(30), recorder.rewind(30), recorder.simulator.tick) == (approx(10), 0, 0)


def test_what_was_rewound_is_gone_from_the_run_and_from_its_replay():
    recorder, _ = driven()
    recorder.apply(EmergencyBrake())
    recorder.update(29)
    recorder.apply(Uncouple(0))
    assert len(recorder.simulator.snapshot().trains) == 2
    recorder.rewind(30)
    recorder.update(10)
    expected = recorder.simulator.state_hash
    recorder.update(5)
    assert len(recorder.simulator.snapshot().trains) == 1
    replay = replaying(recorder.history())
    replay.update(109)
    assert replay.simulator.state_hash == expected


def test_rewinding_a_replay_leaves_it_playing():
    history, hashes = history_and_hashes()
    replay = replaying(history)
    replay.update(50)
    replay.rewind(30)
    replay.update(65)
    assert replay.simulator.state_hash == hashes[85]


def test_a_key_that_was_down_thirty_seconds_ago_is_not_held_for_ever():
    recorder = recording()
    recorder.apply(MoveControl(Control.SANDER, 1))
    recorder.update(20)
    recorder.apply(ReleaseControl(Control.SANDER))
    recorder.update(20)
    recorder.rewind(30)
    assert recorder.simulator._railway.player.dynamics.value(Control.SANDER) == 0


def test_a_long_run_keeps_few_keyframes_spread_over_all_of_it():
    recorder = Recorder(simulator_on(line(1000)), keyframe_s=1)
    for _ in range(240):
        recorder.update(1)
    gaps_s = np.diff([0, *(keyframe.tick for keyframe in recorder.history().keyframes)]) / 50
    assert len(gaps_s) <= MOST_KEYFRAMES + 1
    assert gaps_s.max() <= 10
    assert gaps_s[-15:].max() == 1


def test_what_an_older_save_lacks_keeps_its_default_and_what_is_unknown_is_ignored():
    class Older:
        kept: Kept[int]
        dropped: Kept[str]
        kept, dropped = 5, "x"

    class Newer:
        _kept: Kept[int]
        added: Kept[list[int]]
        _kept, added = 0, (1, 2)

    unpack(newer := Newer(), pack(Older()))
    assert (newer._kept, newer.added) == (5, (1, 2))


def altered(change):
    """A recorder opened on a state whose first train has been changed."""
    state = msgspec.msgpack.decode(history_and_hashes(10)[0].keyframes[-1].state())
    change(state["trains_stored"]["trains"][0])
    recorder = recording()
    recorder.open(History((), (Keyframe.of(500, 0, msgspec.msgpack.encode(state)),)), FILE, replay=False)
    return recorder


def cell(table, name, value):
    def change(train):
        columns = [column.split(":") for column in train["tables"][table]["columns"].split()]
        index = [column[0] for column in columns].index(name)
        cells = np.frombuffer(train["tables"][table]["cells"], "<f8" if isinstance(value, float) else "<i8").copy()
        cells[sum(int(form[1:]) for _, form in columns[:index])] = value
        train["tables"][table]["cells"] = cells.tobytes()

    return change


def test_columns_are_found_by_name_and_a_missing_one_is_as_on_a_new_train():
    def older(train):
        table = train["tables"]["cars"]
        first, second, _rolled, *rest = table["columns"].split()
        cells = np.frombuffer(table["cells"], "<i8").reshape(3, -1)
        table["columns"] = " ".join([second, first, "retired:f1", *rest])
        table["cells"] = np.hstack([cells[:, [1, 0]], cells[:, 2:]]).tobytes()

    train, expected = altered(older).simulator.snapshot().trains[0], driven(10)[0].simulator.snapshot().trains[0]
    assert train.bogie_position_m.tolist() == expected.bogie_position_m.tolist()
    assert train.speed_mps.tolist() == expected.speed_mps.tolist()
    assert expected.rolled_m.all()
    assert not train.rolled_m.any()


@pytest.mark.parametrize(
    "change",
    [
        cell("cab", "lead", 3),
        cell("cab", "lead", 1),
        cell("cab", "lead", -1),
        cell("cab", "weather", 99),
        cell("cab", "throttle", -1e9),
        cell("cab", "steps", 2**40),
        cell("cab", "horn", 1e30),
        cell("engines", "gear", 11),
        cell("cars", "speed_mps", np.inf),
        cell("cars", "pipe_pa", np.nan),
        lambda train: train.update(cars=[0, 1, 99]),
        lambda train: train.update(cars=[0, 1]),
        lambda train: train.update(ways=[99]),
        lambda train: train.update(ways=[2, 2]),
        lambda train: train.update(points=b"\2"),
        lambda train: train.update(id="first"),
    ],
)
def test_an_impossible_train_is_refused_before_the_physics_sees_it(change):
    with pytest.raises(FatalError, match=r"a\.fpsave is damaged"):
        altered(change)


def test_a_train_whose_physics_has_run_wild_is_not_shown():
    recorder = altered(cell("cars", "extra_force_n", 1e30))
    recorder.update(0.02)
    with pytest.raises(ArithmeticError, match="nowhere"):
        recorder.simulator.snapshot()


def test_a_state_that_inflates_without_end_is_refused():
    with pytest.raises(FatalError, match="larger than any real one"):
        recording().open(History((), (Keyframe.of(0, 0, bytes(65 * 2**20)),)), FILE, replay=False)
