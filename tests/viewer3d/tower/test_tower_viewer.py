"""The panel, worked by clicks and keys against the demo's timetable, with the simulator near by or far away."""

import numpy as np
import pytest

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.queries import NotYet
from simulator.tower.views import GateKind, ReadTower, TakeSignallerResult
from viewer3d.flat.seam import Desk, Hands
from viewer3d.gpu.opengl import offscreen_context
from viewer3d.panels.drawing import Canvas
from viewer3d.tower.bars import Page, parts_of
from viewer3d.tower.board import Target
from viewer3d.tower.board_sketch import FREE, OCCUPIED, SET
from viewer3d.tower.line_strip import runs_up
from viewer3d.tower.sketch import shortened, width_pt, wrapped
from viewer3d.tower.tower_viewer import TowerViewer
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui
from viewer3d.ui.box import Box

SIZE = (1280, 680)
WHOLE = Box(0, 0, *SIZE)


class Distant:
    """As over a network: no answer the first time, and after that the one to the time before."""

    def __init__(self, simulator):
        self.apply, self._simulator, self._answers = simulator.apply, simulator, {}

    def query(self, request):
        is_new, before = request not in self._answers, self._answers.get(request)
        self._answers[request] = self._simulator.query(request)
        if is_new:
            raise NotYet
        return before


class Player:
    def __init__(self, start, doors=lambda simulator: simulator):
        self.simulator = build_simulator(start)
        self.simulator.apply(SetAutopilot(True))
        self.viewer = TowerViewer(Desk(doors(self.simulator), start.scenario, start.scenario.places))
        self.pointer, self.box, self.snapshot = None, WHOLE, self.simulator.snapshot()
        self.do()

    @property
    def board(self):
        return self.viewer.post.signaller.board

    @property
    def state(self):
        return self.simulator.query(ReadTower(self.board.area.number))

    def do(self, **hands):
        for frame in range(4):
            self.picture = self.viewer.step(
                Hands(self.box, self.pointer, **({} if frame else hands)), self.snapshot, 0.25
            )

    def press(self, *keys):
        for key in keys:
            self.do(keys=(key,))

    def at(self, number, is_gate=True):
        return self.board.at(*self.board.places[Target(is_gate, number)])

    def click(self, point, button="click"):
        self.pointer = point
        self.do(**{button: point})

    def routes(self):
        return [(route.entrance, route.exit) for route in self.state.routes]


@pytest.fixture(scope="module")
def start(demo_content):
    return resolve_start(StartOptions(str(demo_content / "ROUTES/VALE"), timetable="all_day", living_world=False))


@pytest.fixture(scope="module")
def look():
    """Paints a player's picture, and gives the pixels."""
    ctx = offscreen_context()
    ui, target = Ui(ctx), ctx.simple_framebuffer(SIZE)

    def painted(player):
        with ui.frame(target, scale=1.0, elapsed_s=0.02):
            player.picture.paint(Canvas())
        return np.frombuffer(target.read(), np.uint8).reshape(*SIZE[::-1], 3)[::-1]

    yield painted
    ui.release()
    ctx.release()


def count(pixels, colour, box):
    inside = pixels[round(box.y) : round(box.bottom), round(box.x) : round(box.right)]
    return int((abs(inside - np.multiply(colour[:3], 255)) < 2).all(axis=-1).sum())


@pytest.mark.parametrize("doors", [lambda simulator: simulator, Distant], ids=["near", "distant"])
def test_a_route_is_set_by_two_clicks_refused_with_a_reason_and_cancelled_by_the_right_button(start, doors):
    player = Player(start, doors)
    assert player.board.area.name == "Elmstead Junction"
    want = player.state.trains[0].want
    for is_in_control in (False, True):
        player.click(player.at(want.entrance))
        player.click(player.at(want.exits[0]))
        assert player.routes() == [(want.entrance, want.exits[0])] * is_in_control
        assert player.viewer.post.refusal == ("" if is_in_control else player.state.remarks[-1].text)
        player.press(*["tower.control"] * (not is_in_control))
    player.click(player.at(player.state.locked[0], is_gate=False))
    assert "route" in player.viewer.post.refusal
    player.click(player.at(want.entrance), "right_click")
    assert (player.routes(), player.viewer.post.refusal) == ([], "")


def test_points_are_thrown_and_a_signal_is_held_and_released(start):
    player = Player(start)
    player.press("tower.control")
    junction = player.board.area.junctions[0]
    signal = next(gate for gate in player.board.area.gates if gate.kind is GateKind.SIGNAL)
    before = set(player.state.reversed)
    player.click(player.at(junction, is_gate=False))
    assert set(player.state.reversed) ^ before == {junction}
    player.click(player.at(signal.number), "right_click")
    assert player.state.held == (signal.signal,)
    player.press("tower.hold", "tower.control")
    assert (player.state.held, player.state.manual) == ((), ())


def test_the_arrow_keys_reach_every_entrance_and_set_of_points_and_escape_gives_up_a_route(start):
    player = Player(start)
    player.press("flat.right")
    signaller = player.viewer.post.signaller
    reached = [signaller.cursor]
    for target in reached:
        for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            signaller.cursor = target
            signaller.move_cursor(way)
            reached += [signaller.cursor] * (signaller.cursor not in reached)
    entrances = {Target(True, gate.number) for gate in player.board.area.gates if gate.exits}
    assert set(reached) == entrances | {Target(False, junction) for junction in player.board.area.junctions}
    signaller.cursor = entrance = min(entrances)
    player.press("flat.enter")
    assert signaller.cursor.number in player.board.gates[entrance.number].exits
    assert [player.viewer.back(), signaller.cursor, player.viewer.back()] == [True, entrance, False]


def test_zoom_keeps_what_is_under_the_pointer_and_an_area_is_found_by_name_or_by_place(start):
    player = Player(start)
    signal = next(gate.number for gate in player.board.area.gates if gate.kind is GateKind.SIGNAL)
    player.pointer, fitted = player.at(signal), player.board.scale
    player.do(scroll=2)
    assert player.board.scale[0] == pytest.approx(fitted[0] * 1.25**2)
    assert player.at(signal)[0] == pytest.approx(player.pointer[0], abs=1)
    player.press("flat.fit", "flat.search")
    assert player.board.scale == fitted
    player.do(typed="HERON")
    player.press("flat.enter")
    assert player.board.area.name == "Heronsgate"
    player.press("tower.area.next")
    assert player.board.area.name == "Wendlemouth"
    player.viewer.go_to(start.scenario.position_m)
    player.do()
    assert player.board.area.name == "Kingsminster"
    strip = parts_of(WHOLE).strip
    player.click((strip.right - 100, strip.middle[1]))
    assert player.board.area.name == "Wendlemouth"


def test_two_keys_work_the_whole_line_on_time_and_the_pages_show_it(start, look):
    player, main = Player(start), parts_of(WHOLE).main
    assert count(look(player), FREE, main) > 5000 > 50 > count(look(player), SET, main)
    player.press("tower.everywhere", "tower.train", "flat.enter")
    assert count(look(player), SET, main) > 1000
    visited, most_red = set(), 0
    for step in range(100):
        player.simulator.update(20.0)
        player.press("tower.train", "flat.enter")
        visited.add(player.board.area.name)
        most_red = max(most_red, count(look(player), OCCUPIED, main) if step % 10 == 0 else 0)
    result = player.simulator.query(TakeSignallerResult())
    assert result.on_time == result.timed >= 4
    assert visited >= {"Elmstead Junction", "Thornleigh", "Heronsgate", "Wendlemouth"}
    assert most_red > 100
    player.press("tower.graph")
    pixels = look(player)
    now_x = int((abs(pixels - np.multiply(theme.ACCENT[:3], 255)) < 70).all(axis=-1)[150:400].sum(axis=0).argmax())
    past, future = main.inset(0, 50).cut_left(now_x, 120)
    assert count(pixels, theme.GOOD, past) > 300
    assert count(pixels, theme.GOOD, future) == 0
    player.press("tower.result")
    assert player.viewer.page is Page.RESULT


@pytest.mark.parametrize("size", [(1, 1), (320, 200), (4000, 300)])
def test_any_size_of_window_can_be_drawn_and_worked(start, look, size):
    player = Player(start)
    player.box = Box(0, 0, *size)
    for page in ("tower.graph", "tower.result", "tower.train"):
        player.press(page, "flat.zoom.closer", "flat.left")
        assert np.isfinite(player.board.scale).all()
        look(player)
    assert player.viewer.page is Page.PANEL


def test_on_the_strip_a_train_that_has_not_left_its_terminus_faces_the_line():
    lines = [(0, 120)], [(0, 8900), (15, 8900)], [(0, 300), (15, 120), (30, 120)]
    assert [runs_up(line, 9000) for line in lines] == [True, False, False]


def test_text_is_cut_or_wrapped_to_its_room():
    text = "Zwierzyniec Towarowy to Józefów Roztoczański"
    assert shortened(text, 1000, 16) == text
    assert 100 < width_pt(shortened(text, 120, 16), 16) <= 120
    assert wrapped(text, 170, 16) == ["Zwierzyniec Towarowy to", "Józefów Roztoczański"]
