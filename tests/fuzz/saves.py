"""Saves that are damaged under a true checksum, played as the commands play them, with one of the panels open.

One may be refused on opening. It may be stopped in play by `run.ending.suspecting`, or play on after an arithmetic
warning, and each of those is printed. The faults are too much time or memory, an index that only a checking kernel
would notice, a refusal that does not name the save, and any failure of the honest save, which is played first.
"""

import dataclasses
import functools
import random
import traceback
import warnings
import zlib
from unittest import mock

from common.errors import FatalError
from common.folders import data_folder
from common.save_files import list_saves, saves_folder
from run.ending import SuspectSave, suspecting
from run.saving import Saver, start_recording
from run.simulation import build_simulator
from run.start import Start, StartOptions, resolve_start
from simulator.commands import Board, SetAutopilot, SetManual, Uncouple
from simulator.tower.commands import TakeControl
from tests.fuzz import mutations
from tests.fuzz.answers import WORKINGS
from tests.fuzz.harness import Target
from tests.fuzz.playing import play

_RUNS = (
    (StartOptions("LAKES", "1_morning", living_world=True), 100, ()),
    (StartOptions("VALE", timetable="all_day", living_world=True), 400, ((TakeControl(0), 0), (Board(), 1))),
    (StartOptions("LAKES", "2_steam"), 60, ()),
    (StartOptions("LAKES", consist="footplate_mixed"), 0, ((Uncouple(2), 0), (SetManual(True), 0))),
)
"""Each has its start, how long it is driven, and the commands that seats then give."""

_scenarios, _read_scenario = {}, Start._on_the_railway


def _scenario(start):
    """Reading it is a third of a case's cost."""
    key = dataclasses.replace(start.options, resume=None, replay=None)
    if key not in _scenarios:
        _scenarios[key] = _read_scenario(start)
    return _scenarios[key]


@functools.cache
def _saved(options, seconds, commands):
    start, file = resolve_start(options), data_folder() / "played.fpsave"
    recorder = start_recording(start, build_simulator(start))
    recorder.apply(SetAutopilot(True))
    recorder.update(seconds)
    for command, seat in commands:
        recorder.apply(command, seat)
    recorder.update(15)
    Saver(start, recorder).write(file)
    return file.read_bytes()


def _damaged(_, chance):
    return mutations.save_file(_saved(*chance.choice(_RUNS)), chance)


def _play(file, how, seconds):
    """Arithmetic warnings do not stop the game, so they must not hide what their numbers go on to do."""
    chords = random.Random(zlib.crc32(file.read_bytes())).choice((None, *WORKINGS.values()))
    with warnings.catch_warnings(record=True) as warned, mock.patch.object(Start, "_on_the_railway", _scenario):
        warnings.simplefilter("always", RuntimeWarning)
        play(StartOptions(**{how: file}), seconds=seconds, chords=chords)
    for each in warned[:1]:
        print(f"Played on after {each.filename}:{each.lineno} {each.message}", flush=True)


def _use(file, how, seconds):
    list_saves()
    try:
        with suspecting(file):
            _play(file, how, seconds)
    except FatalError as error:
        assert file.name in str(error), error
        if isinstance(error, SuspectSave):
            where = traceback.extract_tb(error.__cause__.__traceback__)[-1]
            print(f"Stopped in play at {where.filename}:{where.lineno} {error.__cause__!r:.80}", flush=True)
        raise


def targets():
    file, intact = saves_folder() / "a.fpsave", functools.partial(_saved, *_RUNS[0])
    return {
        "save": Target(file, functools.partial(_use, file, "resume", 40), intact, _damaged),
        "save.replay": Target(file, functools.partial(_use, file, "replay", 120), intact, _damaged),
    }
