"""An activity as the player meets it: keys go in, and cards and messages come out."""

import pytest
from pytest import approx

from common.clock import ElapsedTime
from common.settings import Preset
from run.saving import Saver, start_recording
from run.simulation import build_simulator
from simulator.activity.views import ReadSchedule
from tests.msts.texts import saved
from tests.simulator.activity.conftest import line  # noqa: F401
from tests.simulator.activity.lines import BIRCHGARTH, HIGH_RIGG, TEN, event, says, stop
from viewer3d.graphics import PRESETS
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.scene import Scene
from viewer3d.viewer import Viewer, ViewerOptions

EVENTS = event(1, "Time", "Time ( 40 )", says("Mind the sheep")) + event(0, "AllStops", outcomes="ActivitySuccess ( )")


class Game:
    def __init__(self, start, **options):
        self.simulator = build_simulator(start)
        self.recorder = start_recording(start, self.simulator)
        options = ViewerOptions(PRESETS[Preset.LOW], **{"attended": True} | options)
        self.viewer = Viewer(self.recorder, self.simulator.snapshot(), options, Saver(start, self.recorder))

    def play(self, *keys, seconds=0):
        """Returns the HUD."""
        inputs = Inputs(minimised=True, keys=tuple(KeyEvent(key.rpartition("+")[2], True, key) for key in keys))
        inputs = self.viewer.handle_user_input(inputs)
        for step_s in [1] * seconds or [0]:
            self.recorder.update(0 if self.viewer.paused else step_s)
            hud = self.viewer.prepare_frame(self.simulator.snapshot(), Scene(), inputs, ElapsedTime(0.2, step_s)).hud
        return hud

    @property
    def run_s(self):
        return self.simulator.clock_s - TEN


@pytest.fixture
def start(line):  # noqa: F811
    line.service("up", "footplate_passenger", "homeward")
    trains = f"Service_Definition ( up {TEN} {stop(BIRCHGARTH, TEN + 400)})"
    saved(line.route / "TRAFFIC/t.trf", f"Traffic_Definition ( t {trains} )")
    briefing = r"\n".join(f"Rule {number}" for number in range(1, 41))
    header = f'Name ( Morning ) StartTime ( 10 0 0 ) Briefing ( "{briefing}" )'
    return line.activity(
        stop(HIGH_RIGG, TEN + 60), EVENTS, f"Traffic_Definition ( t Service_Definition ( up {TEN} ) )", header
    )


def texts(hud):
    return [" ".join(each.cells) for each in hud.card.lines]


def test_the_game_waits_for_the_briefing_and_for_each_message_and_ends_with_the_result(start):
    game = Game(start)
    assert (texts(game.play(seconds=5))[0], game.run_s) == ("Rule 1", 0)
    assert texts(game.play("Page Down", "Page Down", "Page Down"))[-1] == "Rule 40"
    assert texts(game.play("Up"))[-1] == "Rule 39"
    hud = game.play("Enter", "Alt+A", seconds=20)
    assert (hud.card, hud.next_stop.station, hud.next_stop.status) == (None, "High Rigg", "Due in 0:40")
    assert (texts(game.play(seconds=60)), game.run_s) == (["Mind the sheep"], approx(40, abs=1))
    hud = game.play("Esc", seconds=400)
    assert (hud.card.kind, hud.card.title) == ("Completed", "Morning")
    assert "Punctuality" in [each.cells[0] for each in hud.card.lines if each.fill is not None]
    assert "min late" in texts(game.play("F10"))[0]
    assert texts(game.play("F11"))[1:5] == ["Mind the sheep", "", "Briefing", "Rule 1"]


@pytest.mark.parametrize("resumed", [False, True])
def test_a_driving_key_starts_the_game_but_does_not_dismiss_a_later_message(start, resumed):
    game = Game(start, resumed=resumed)
    assert (game.play(seconds=3).paused, game.run_s) == (True, 0)
    game.play("W", seconds=60)
    assert (texts(game.play("D", seconds=3)), game.run_s) == (["Mind the sheep"], approx(40, abs=1))


def test_a_key_says_why_the_next_signal_shows_what_it_does(start):
    game = Game(start, attended=False)
    game.play(seconds=2)
    [said] = [text for text in game.play("Shift+F4").messages if text.startswith("Signal ")]
    assert " shows " in said or "at danger:" in said


def test_with_nobody_there_nothing_waits(start):
    game = Game(start, attended=False)
    assert "Mind the sheep" in game.play(seconds=42).messages
    assert game.run_s == approx(42)


def test_going_back_shows_a_message_again_only_if_it_is_now_still_to_come(start):
    game = Game(start)
    game.play("Enter", seconds=45)
    game.play("Enter", seconds=35)
    hud = game.play("F8")
    assert (hud.card, hud.messages[-1], game.run_s) == (None, "Back 30 seconds", approx(45, abs=1))
    assert texts(game.play("F8", seconds=60)) == ["Mind the sheep"]


@pytest.mark.parametrize("role", [1, 3, 4, 7])
def test_another_train_is_chosen_from_the_list_and_going_back_undoes_that(start, role):
    game = Game(start, attended=False, role=role)
    hud = game.play("F9", "Down", seconds=20)
    assert [each.is_chosen for each in hud.card.lines] == [True]
    first_eye = game.viewer.view.eye
    hud = game.play("Enter", seconds=5)
    assert (hud.card, hud.next_stop.station) == (None, "Birchgarth")
    assert abs(game.viewer.view.eye - first_eye).max() > 2000
    game.play("F8", seconds=2)
    assert game.simulator.query(ReadSchedule())[0].station == "High Rigg"
    assert abs(game.viewer.view.eye - first_eye).max() < 500


def test_manual_mode_shows_and_the_monitor_can_be_hidden(start):
    game = Game(start, attended=False)
    hud = game.play("Ctrl+M", seconds=1)
    assert (hud.driving.badges, bool(hud.monitor.signs)) == (("Manual",), True)
    hud = game.play("Ctrl+M", "F4", seconds=1)
    assert (hud.driving.badges, hud.monitor) == ((), None)
