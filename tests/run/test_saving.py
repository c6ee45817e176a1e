"""Save files: through the command line, when they or their content have changed, and as the game writes them."""

import errno
import json
import os
import queue
import shutil
import sys
import zipfile
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from common.errors import FatalError, UsageError
from common.folders import screenshots_folder, warnings_file
from common.save_files import Kind, list_saves, read_save_file, saves_folder, write_save_file
from run.driving.options import DriveOptions
from run.driving.screenshots import keep_screenshot
from run.driving.session import Session
from run.main import app
from run.saving import AUTOSAVE_S, MOST_KEPT, Saver, open_start, start_recording
from run.simulation import build_simulator, simulate
from run.start import StartOptions
from simulator.keeping import pack
from simulator.queries import ListSeats
from simulator.recorder import Recorder
from simulator.saves import read_save
from simulator.tower.views import ReadTower
from tests.display import private_display, wait_for

VERSION_1 = Path(__file__).with_name("version_1.zip")
"""A small route with an activity, and a save made on it by the first version. Never make it again."""
VERSION_2 = VERSION_1.with_name("version_2.fpsave")
"""A save on that route, with passengers. Never make it again either."""
VERSION_3 = VERSION_1.with_name("version_3.fpsave")
"""The same run later, with a second driver and a signaller. Never make it again either."""


@pytest.fixture
def old(tmp_path, demo_content):
    """The options that resume the save in `VERSION_1`."""
    with zipfile.ZipFile(VERSION_1) as archive:
        archive.extractall(tmp_path)
    return StartOptions(str(tmp_path / "ROUTES" / "COPY"), resume=tmp_path / "version_1.fpsave")


@pytest.fixture(scope="module")
def tutorial(demo_content):
    return open_start(StartOptions())


@pytest.fixture
def saver(tutorial):
    shutil.rmtree(saves_folder(), ignore_errors=True)
    yield Saver(tutorial, start_recording(tutorial, build_simulator(tutorial)))
    shutil.rmtree(saves_folder(), ignore_errors=True)


def run(tmp_path, *arguments):
    result = CliRunner().invoke(app, ["simulate", *map(str, arguments), "--report", str(tmp_path / "report.json")])
    assert result.exit_code == 0, result.output
    return json.loads((tmp_path / "report.json").read_text())


@pytest.mark.parametrize(
    "start",
    [
        ["--activity", "4_goods", "--time", "23:58", "--weather", "rain"],
        ["--from", "Kirkfell", "--to", "Aldermere", "--seed", "7"],
        ["Lakes Line", "--season", "winter"],
    ],
)
def test_a_run_resumed_twice_or_replayed_is_the_unbroken_run(demo_content, tmp_path, start):
    file = tmp_path / "a.fpsave"
    run(tmp_path, *start, "--seconds", 77.7, "--save", file)
    run(tmp_path, "--resume", file, "--seconds", 100, "--save", file)
    resumed = run(tmp_path, "--resume", file, "--seconds", 122.3, "--save", file)
    assert resumed["player"]["distance_m"] > 100
    assert resumed["state_hash"] == run(tmp_path, *start, "--seconds", 300)["state_hash"]
    assert run(tmp_path, "--replay", file)["state_hash"] == resumed["state_hash"]
    part = run(tmp_path, "--replay", file, "--seconds", 250)
    assert part["state_hash"] == run(tmp_path, *start, "--seconds", 250)["state_hash"]


def within(old, new):
    """Whether every value in one tree is in the other, under the same names."""
    if isinstance(old, dict) and "columns" in old:
        return set(old["columns"].split()) <= set(new["columns"].split())
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) <= len(new) and all(map(within, old, new))
    return old == pytest.approx(new) if isinstance(old, float) else old == new


@pytest.mark.parametrize("how", ["resume", "replay"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_save_from_each_version_opens_whole_and_runs_to_success(old, tmp_path, how, version):
    old = old if version == 1 else StartOptions(old.route, resume=VERSION_2)
    start = open_start(old)
    simulator = start_recording(start, build_simulator(start)).simulator
    saved = msgspec.msgpack.decode(start.save.history.keyframes[-1].state())
    assert within(saved, msgspec.msgpack.decode(pack(simulator)))
    report = run(tmp_path, old.route, f"--{how}", old.resume, "--seconds", 2400)
    assert report["activity"]["outcome"] == "success"
    assert [report["trains"][count] for count in ("started", "finished", "collisions")] == [2, 2, 0]
    assert (report["passengers"]["arrived"] > 0) == (version == 2)


def test_a_save_with_a_second_driver_and_a_signaller_opens_whole_and_runs_to_success(old, tmp_path):
    start = open_start(StartOptions(old.route, resume=VERSION_3))
    recorder = Recorder(simulator := build_simulator(start))
    recorder.open(start.save.history, VERSION_3, replay=False)
    saved = msgspec.msgpack.decode(start.save.history.keyframes[-1].state())
    assert within(saved, msgspec.msgpack.decode(pack(simulator)))
    assert [seat.name for seat in simulator.query(ListSeats())] == ["a", "up"]
    assert simulator.query(ReadTower()).manual == (0,)
    assert run(tmp_path, old.route, "--resume", VERSION_3, "--seconds", 2400)["activity"]["outcome"] == "success"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "damaged: it has been cut short"),
        (lambda data: data[:20], "damaged: it has been cut short"),
        (lambda data: data[:-1], "damaged: it has been cut short or altered"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "damaged: it has been cut short or altered"),
        (lambda data: data[:16] + b"\xff" + data[17:], "from a newer version"),
        (lambda data: b"SIMISA@@@@@@@@@@JINX0a0t______", "not a Footplate save"),
    ],
)
def test_a_spoilt_file_is_refused_with_the_reason(old, spoil, message):
    old.resume.write_bytes(spoil(old.resume.read_bytes()))
    with pytest.raises(FatalError, match=message):
        open_start(old)


@pytest.mark.parametrize(
    "change",
    [
        lambda body: body["history"].update(keyframes=[]),
        lambda body: body["history"]["keyframes"].reverse(),
        lambda body: body["history"]["journal"][0]["command"].update(type="Explode"),
        lambda body: body["choices"].update(weather="frogs"),
    ],
)
def test_a_whole_file_with_nonsense_in_it_is_damaged(old, change):
    change(body := msgspec.msgpack.decode(read_save_file(old.resume)))
    write_save_file(old.resume, {}, msgspec.msgpack.encode(body))
    with pytest.raises(FatalError, match="is damaged"):
        open_start(old)


def test_damage_that_shows_only_in_play_names_the_save_and_harms_no_file(old):
    body = msgspec.msgpack.decode(read_save_file(old.resume))
    last = body["history"]["keyframes"][-1]
    state = msgspec.msgpack.decode(zlib.decompress(last["deflated"]))
    state["traffic"]["runs"][0]["calls"]["stop"] = -99
    last["deflated"] = zlib.compress(msgspec.msgpack.encode(state))
    write_save_file(old.resume, {}, msgspec.msgpack.encode(body))
    before = old.resume.read_bytes()
    result = CliRunner().invoke(app, ["simulate", old.route, "--resume", str(old.resume), "--save", str(old.resume)])
    assert result.exit_code == 1 and f"The save {old.resume} is damaged, or else" in result.output
    assert "Traceback" not in result.output and "IndexError" in warnings_file().read_text()
    assert old.resume.read_bytes() == before


def test_content_that_the_state_no_longer_fits_is_named(old):
    consists = old.resume.parent / "TRAINS" / "CONSISTS"
    shutil.copy(consists / "footplate_goods.con", consists / "footplate_unit.con")
    with pytest.raises(FatalError, match="content has changed since it was made: the trains"):
        open_start(old)


def test_another_edit_is_only_a_warning(old, log):
    file = Path(old.route) / "ACTIVITIES" / "a.act"
    file.write_text(file.read_text(encoding="utf-16").replace("Good morning", "Good day"), encoding="utf-16")
    assert open_start(old).save
    assert [line for line in log.lines() if "a.act has changed" in line]


@pytest.mark.parametrize("gone", ["ACTIVITIES/a.act", "LAKES.trk"])
def test_content_that_has_gone_is_not_the_command_line_s_fault(old, gone):
    (Path(old.route) / gone).unlink()
    with pytest.raises(FatalError, match="needs content that is no longer there") as raised:
        open_start(old)
    assert not isinstance(raised.value, UsageError)


def test_a_save_finds_its_own_route_and_goes_with_no_other_start_option(old, tmp_path):
    simulate(open_start(old), seconds=1, log=None, report=None, save=tmp_path / "new.fpsave")
    assert open_start(StartOptions(resume=tmp_path / "new.fpsave")).content.route == Path(old.route)
    for more in ({"time": "10:00"}, {"replay": old.resume}):
        with pytest.raises(UsageError, match="no other start option"):
            open_start(StartOptions(resume=old.resume, **more))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_unicode_are_saved(old, tmp_path):
    route = Path(old.route).rename(Path(old.route).with_name(os.fsdecode(b"\xa3\xf3d\x9f 100%25")))
    (route / "ACTIVITIES" / "a.act").rename(route / "ACTIVITIES" / (name := os.fsdecode(b"\xa3.act")))
    start = open_start(StartOptions(str(route), activity=name))
    recorder = start_recording(start, build_simulator(start))
    recorder.simulator._traffic.give_up(1, f"{name} says so")
    Saver(start, recorder).write(tmp_path / "new.fpsave")
    again = open_start(StartOptions(resume=tmp_path / "new.fpsave"))
    assert again.activity == start.activity
    assert start_recording(again, build_simulator(again)).simulator.state_hash == recorder.simulator.state_hash


def is_alerting(display):
    red, green, _ = np.asarray(display.screenshot(), int)[45:60, 100:220].transpose(2, 0, 1)
    return (red > green + 70).mean() > 0.4


def test_in_a_window_f2_saves_and_a_quitting_save_that_fails_is_told_and_tried_again(saver, tmp_path):
    with private_display() as display:
        command = [
            sys.executable,
            "-m",
            "run",
            "drive",
            "--size=320x180",
            "--preset=low",
            "--time-speed=20",
            "--fps=20",
        ]
        game = display.start([*command, "--autopilot", f"--report={tmp_path / 'quit.json'}"])
        window = display.find_window("^Footplate", game)

        def saved_on_the_way():
            display.keys(window, "Return", "F2")
            return any(header.clock_s > saver.recorder.simulator.clock_s + 40 for _, header in list_saves())

        wait_for(saved_on_the_way, "a save")
        aside = saves_folder().rename(saves_folder().with_name("Saves set aside"))
        saves_folder().touch()
        assert not is_alerting(display)
        display.keys(window, "F8", "ctrl+q")
        wait_for(lambda: is_alerting(display), "the player to be told")
        saves_folder().unlink()
        aside.rename(saves_folder())
        display.keys(window, "ctrl+q")
        assert game.wait(60) == 0
    file, header = list_saves()[0]
    assert header.kind == Kind.ON_QUITTING
    expected = json.loads((tmp_path / "quit.json").read_text())["state_hash"]
    assert run(tmp_path, "--resume", file, "--seconds", 0)["state_hash"] == expected


def test_a_player_who_has_been_told_that_the_drive_is_not_saved_may_leave(tutorial, tmp_path, monkeypatch, capsys):
    session = Session(tutorial, build_simulator(tutorial), DriveOptions(), lambda: bytes)
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    saves_folder().touch()
    with session.running() as advance:
        for _ in range(2):
            advance(1)
            assert session.save_at_the_end(lambda: bytes).startswith("Not saved: ") and session.pace.is_paused
        assert session.save_at_the_end(lambda: bytes) == ""
    assert "Not saved" in capsys.readouterr().err


def test_a_screenshot_that_cannot_be_written_is_told(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    screenshots_folder().touch()
    keep_screenshot(Image.new("RGB", (4, 4)), (told := queue.SimpleQueue()).put)
    assert told.get(timeout=60).startswith("The screenshot is not saved: ")


def test_only_the_oldest_automatic_saves_are_deleted(saver):
    saver.save()
    for _ in range(8 * 3):
        saver.recorder.update(1)
        saver.autosave(AUTOSAVE_S / 3)
    saver.save_on_quitting()
    saver.close()
    from_s = saver.recorder.simulator.clock_s - 24
    assert saver.news() == ["Saved"]
    assert sorted((header.kind, round(header.clock_s - from_s)) for _, header in list_saves()) == [
        *((Kind.AUTOSAVE, second) for second in (12, 15, 18, 21, 24)),
        (Kind.ON_QUITTING, 24),
        (Kind.BY_HAND, 0),
    ]


def test_the_autosave_that_a_run_was_opened_from_outlasts_it(saver, monkeypatch):
    monkeypatch.setitem(MOST_KEPT, Kind.AUTOSAVE, 2)
    saver.autosave(AUTOSAVE_S)
    saver.close()
    ((opened, _),) = list_saves()
    start = open_start(StartOptions(resume=opened))
    later = Saver(start, start_recording(start, saver.recorder.simulator))
    for _ in range(3):
        later.autosave(AUTOSAVE_S)
    later.close()
    assert opened.exists() and len(list_saves()) == 3


def test_quitting_before_anything_has_happened_saves_nothing(saver):
    saver.save_on_quitting()
    saver.close()
    assert list_saves() == []


def test_a_full_disk_is_reported_and_harms_no_earlier_save(saver, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    saver.write(file := saves_folder() / "Autosave 2020-01-01 00.00.00.000.fpsave")
    saver.recorder.update(5)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FatalError, match="No space left"):
        saver.write(file)
    for _ in range(6):
        saver.save(Kind.AUTOSAVE)
    saver.close()
    assert "No space left" in saver.news()[0]
    assert list(saves_folder().iterdir()) == [file]
    assert read_save(file).history.keyframes[-1].tick == 0


def test_the_list_of_saves_leaves_out_what_is_not_one(saver):
    saver.write(saves_folder() / "good.fpsave")
    (saves_folder() / "empty.fpsave").touch()
    (saves_folder() / "folder.fpsave").mkdir()
    write_save_file(saves_folder() / "odd.fpsave", {"route": 1}, b"")
    assert [(file.stem, header.route) for file, header in list_saves()] == [("good", "Vale of Wendle")]


def test_a_save_keeps_whether_the_world_lives_and_one_from_before_it_did_has_it_off(old, tmp_path):
    assert not open_start(old).scenario.world
    for flag, is_living in (("--living-world", True), ("--no-living-world", False)):
        saved = run(tmp_path, "--activity", "1_morning", flag, "--seconds", 5, "--save", tmp_path / "a.fpsave")
        assert (saved["passengers"]["travelling"] > 0) == is_living
        assert bool(open_start(StartOptions(resume=tmp_path / "a.fpsave")).scenario.world) == is_living
