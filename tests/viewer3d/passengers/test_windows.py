"""The station and network windows, worked by keys and mouse through the viewer, and drawn."""

import itertools

import numpy as np
import pytest

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.keeping import pack, unpack
from simulator.passengers.commands import SetRules
from simulator.passengers.core.rules import LineRules, Measure, Rules
from simulator.passengers.queries import ReadBoard, TakeSurvey
from tests.viewer3d.roles.stage import Stage
from viewer3d.frame import Tone
from viewer3d.gpu.opengl import offscreen_context
from viewer3d.inputs import Pointer
from viewer3d.panels.drawing import MARGIN, Canvas
from viewer3d.panels.hud import draw_hud
from viewer3d.passengers.crowds import Crowds
from viewer3d.ui.backend import Ui
from viewer3d.windows import layout


@pytest.fixture(scope="module")
def morning(demo_content):
    """The Vale's timetable, just after the 08:30 local has left Kingsminster, with stops counted."""
    start = resolve_start(StartOptions("VALE", timetable="all_day", train="08:30 Local to Wendlemouth"))
    simulator = build_simulator(start)
    for command in (SetRules(Rules(measure=Measure.STOPS)), SetAutopilot(True)):
        simulator.apply(command)
    simulator.update(1200)
    return start, pack(simulator)


@pytest.fixture
def stage(morning):
    unpack(simulator := build_simulator(morning[0]), morning[1])
    return Stage(simulator=simulator)


def pointer(x, y, is_down=False):
    height, left, top = layout.on_screen(16 / 9)
    return Pointer(((x + left) / height * 9 / 16, (y + top) / height), is_down)


def click(stage, x, y):
    return stage.frame(pointer=pointer(x, y, True)).frame(pointer=pointer(x, y))


def rows(stage, table=0):
    return [line.cells for line in stage.hud.window.page.tables[table].lines]


def at_station(stage, name):
    stage.tap("F6")
    while stage.hud.window.page.title != name:
        stage.tap("Right")
    return stage


def rules(stage):
    return stage.simulator.query(TakeSurvey()).rules


def test_the_station_window_has_the_four_tabs_and_their_figures(stage):
    at_station(stage, "Kingsminster")
    assert stage.hud.window.tabs == ("Next station", "Routes", "Cargo", "Destinations")
    (local,) = (cells for cells in rows(stage) if "Ashby Mill" in cells[0])
    assert local[2] == "09:30" and 3.5 < float(local[7].split()[0]) < 4 and int(local[5].split()[0]) in range(25, 36)
    stage.tap("Tab")
    while next(line for line in stage.hud.window.page.tables[0].lines if line.is_chosen).cells != ("Highmoor",):
        stage.tap("Down")
    ways = rows(stage, 1)
    assert {"Time", "Fare", "Balance"} <= {cells[0] for cells in ways} and "Elmstead Junction" in ways[0][1]
    stage.tap("Tab", "Tab")
    stage.tap(*["Down"] * next(i for i, cells in enumerate(rows(stage)) if "3 stops" in cells[1]))
    assert dict(rows(stage, 1))["Ashby Mill"] == "No" and dict(rows(stage, 1))["Thornleigh"] == "Yes"


def test_a_group_says_where_it_is_going_and_why_it_let_the_train_go(stage):
    click(at_station(stage, "Elmstead Junction"), *layout.tab_box(2).middle)
    line = next(index for index, cells in enumerate(rows(stage)) if cells[2] == "A better one is due")
    destination, waiting = rows(stage)[line][:2]
    page = stage.hud.window.page
    note = click(stage, *layout.line_box(layout.table_boxes(page)[0], line).middle).hud.window.page.note
    assert note.startswith(f"{waiting} for {destination}. They will take the 09:") and "08:30 Local" in note
    stage.tap("F7", "Tab")
    assert ("08:30 Local to Wendlemouth", "Elmstead Junction", destination) in [cells[1:4] for cells in rows(stage)]


def test_every_setting_can_be_changed_and_put_back(stage):
    stage.tap("F7", "Shift+Tab")
    usual = Rules()
    for name in (name for name in Rules.__struct_fields__ if name != "lines"):
        stage.tap("Down", "Enter", "Right")
        assert getattr(rules(stage), name) != getattr(usual, name)
        stage.tap("Enter")
    assert rules(stage) == usual


def test_a_line_has_settings_of_its_own_by_mouse(stage):
    stage.tap("F7", "Shift+Tab")
    table = layout.table_boxes(stage.hud.window.page)[0]
    for line, by in ((0, 1), (2, 1), (2, 1), (2, 1), (2, -1)):
        click(stage, *layout.line_steppers(layout.line_box(table, line))[by].middle)
    assert rules(stage).lines == {rows(stage)[0][1]: LineRules(load_margin=1)}


def test_the_map_zooms_about_the_pointer_pans_and_opens_a_station(stage):
    window, eye = stage.tap("F7").hud.window, stage.viewer.cast.camera
    middle, (centre_m, scale) = np.array(layout.chart_box(window.page).middle), window.map_view
    place = middle + (window.page.chart.choices_m[0] - centre_m) * (scale, -scale)
    stage.frame(pointer=pointer(*place), scroll=2.0)
    assert stage.hud.window.map_view[1] == pytest.approx(1.3**2 * scale) and stage.viewer.cast.camera is eye
    for at, is_down in (((40, -60), True), ((70, -90), True), ((70, -90), False)):
        stage.frame(pointer=pointer(*(place + at), is_down))
    x, y = place[0] + 30, place[1] - 30
    click(click(stage, x, y), x, y)
    assert (stage.hud.window.kind, stage.hud.window.page.title) == ("Station", "Kingsminster")


def test_the_train_can_be_driven_meanwhile_and_escape_only_closes_the_window(stage):
    stage.tap("F6", "A")
    assert not stage.snapshot.cab.autopilot and stage.hud.window
    assert not stage.tap("Esc").hud.window and not stage.viewer.paused


def test_with_nobody_travelling_the_key_says_so():
    stage = Stage().tap("F6")
    assert not stage.hud.window and not stage.hud.load and "Nobody travels" in stage.hud.messages[-1]


def test_the_hud_counts_who_is_aboard_and_warns_as_a_connection_slips(demo_content):
    stage = Stage(simulator=build_simulator(resolve_start(StartOptions(activity="1_tutorial"))))
    assert stage.hud.load[0].cells[1] == "of 320" and "change at Elmstead Junction" in stage.hud.load[-2].cells[0]
    verdicts = [stage.frame(seconds).hud.load[-1] for seconds in (1, 100, 100)]
    assert [line.tone for line in verdicts] == [Tone.GOOD, Tone.CAUTION, Tone.DANGER]


def test_every_tab_is_drawn(stage):
    context = offscreen_context()
    target, ui, pictures = context.simple_framebuffer((480, 270)), Ui(context), set()
    for key in ("F6", "Tab", "Tab", "Tab", "F7", "Tab", "Tab", "Esc"):
        target.clear(0, 0, 0, 1)
        with ui.frame(target, scale=0.5, elapsed_s=0.1):
            draw_hud(Canvas(), stage.tap(key).hud)
        pictures.add(target.read((100, 40, 280, 190)))
    ui.release()
    context.release()
    assert len(pictures) == 8


@pytest.mark.parametrize("size", [(320, 200), (480, 270), (640, 360)])
def test_the_panels_at_the_left_keep_clear_of_each_other_in_a_small_window(demo_content, monkeypatch, size):
    hud = Stage(simulator=build_simulator(resolve_start(StartOptions(activity="1_tutorial"))), role=2).hud
    context, panels = offscreen_context(), []
    target, ui = context.simple_framebuffer(size), Ui(context)
    monkeypatch.setattr(Canvas, "panel", lambda _, x, y, width, height, *opacity: panels.append((x, y, y + height)))
    with ui.frame(target, scale=0.5, elapsed_s=0.1):
        draw_hud(Canvas(), hud)
    ui.release()
    context.release()
    left = sorted((top, bottom) for x, top, bottom in panels if x == MARGIN)
    assert len(left) == (1 if size[1] == 200 else 3)
    assert all(upper[1] < lower[0] for upper, lower in itertools.pairwise(left))


def test_clicking_someone_on_a_platform_opens_his_group(stage, monkeypatch):
    group = stage.simulator.query(ReadBoard(2)).groups[3]
    monkeypatch.setattr(Crowds, "clicked", lambda *_: (2, max(group.numbers)))
    page = click(stage, 300, 300).hud.window.page
    assert page.title == "Elmstead Junction" and page.tables[0].lines[3].is_chosen
