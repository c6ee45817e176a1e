"""`serve` and `drive --connect` as a whole: the address, the saves, the replay, and the menu's server."""

import signal
import threading

import pytest
from typer.testing import CliRunner

from common.save_files import saves_folder
from menu.hosting import Hosting
from menu.invitation import Invitation
from physics.controls import Control
from run import saving
from run.background import in_background
from run.main import app
from run.remote import serving
from run.remote.address import read_address
from run.remote.joining import Visit
from run.start import StartOptions
from simulator.commands import SetControl
from simulator.saves import read_save
from simulator.tower.commands import TakeControl
from simulator.tower.views import ReadTower
from tests.display import wait_for
from tests.run.remote.rig import Rig, replayed
from tests.run.remote.test_sockets import play_until


@pytest.fixture(autouse=True)
def home(demo_content, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))


@pytest.mark.skipif(threading.current_thread() is not threading.main_thread(), reason="signals need the main thread")
def test_ctrl_c_saves_a_run_whose_commands_alone_replay_to_the_same_state(survey, monkeypatch):
    printed = []
    monkeypatch.setattr(serving, "_print", printed.append)
    monkeypatch.setattr(serving.gc, "freeze", lambda: None)
    monkeypatch.setattr(saving, "AUTOSAVE_S", 0.2)

    def play():
        address = read_address(wait_for(lambda: printed[1:], "the address")[0].split()[-1])
        try:
            signaller = Visit(address, "tower", StartOptions()).join()
            driver = Visit(address, "3d", StartOptions()).join()
            signaller.apply(TakeControl())
            driver.apply(SetControl(Control.THROTTLE, 0.5))
            play_until(driver, lambda _: not driver.snapshot().cab.autopilot, "the handle")
            wait_for(lambda: list(saves_folder().glob("Autosave*")), "an autosave")
        finally:
            signal.raise_signal(signal.SIGINT)

    playing = in_background("players", play)
    serving.serve(survey.start.options, serving.ServeOptions(time_speed=20))
    playing.result()
    file = next(saves_folder().glob("On quitting*"))
    again = replayed(survey.start, history := read_save(file).history)
    assert {TakeControl, SetControl} <= {type(entry.command) for entry in history.journal}
    assert again.tick > 100 and again.state_hash in printed[-1]

    resumed = Rig(survey._replace(start=saving.open_start(StartOptions(resume=file))))
    assert resumed.simulator.tick == again.tick and not resumed.simulator.query(ReadTower()).manual
    assert not resumed.join(working=0).remote.snapshot().is_guest


def test_the_menu_hosts_lists_the_places_and_stops():
    hosting, invitation = Hosting(["VALE", "--timetable=all_day"], is_open=False), Invitation()
    try:
        invitation.change(f"footplate-run drive --connect {wait_for(lambda: hosting.url, 'the address')}")
        wait_for(lambda: invitation.update() or invitation.welcome, "the list")
        invitation.places.search("06:14")
        assert invitation.drive_arguments() == [f"--connect={hosting.url}", "--train=06:14 Branch to Highmoor"]
        assert hosting.url.startswith("ws://127.0.0.1:") and not hosting.ending()
        hosting.stop()
        assert not wait_for(hosting.ending, "the end").is_trouble
    finally:
        hosting.close()


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["serve", "--career", "Mine"], "cannot be served"),
        (["drive", "--offscreen", "--connect", "-"], "not a whole Footplate address"),
        (["drive", "--offscreen", "--connect", "-", "--time-speed", "2"], "--time-speed needs a simulator"),
    ],
)
def test_what_cannot_go_together_is_wrong_usage(words, told):
    result = CliRunner().invoke(app, words, input="nonsense\n")
    assert result.exit_code == 2 and told in result.output
