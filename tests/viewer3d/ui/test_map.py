"""The shared map, drawn with no window."""

import itertools

import numpy as np
import pytest
from imgui_bundle import imgui
from pytest import approx

from viewer3d.gpu.opengl import offscreen_context
from viewer3d.ui.backend import Ui
from viewer3d.ui.map import Lines, MapView, Marks, Stroke

BOX = (0, 0, 400, 200)
FAR_M = np.array([-2.2e7, 3e7])
"""Real routes lie so far out that single precision would be metres wrong."""
RED, BLUE = 0xFF0000FF, 0xFFFF0000
CROSS = Lines([FAR_M + np.linspace((-1000, 0), (1000, 0), 5000), FAR_M + np.array([(500.0, 0), (500, 400)])])


@pytest.fixture(scope="module")
def draw():
    ctx = offscreen_context()
    ui, target = Ui(ctx), ctx.simple_framebuffer(BOX[2:])

    def frame(view, strokes, marks=()):
        target.clear()
        with ui.frame(target, scale=1, elapsed_s=0.01):
            view.draw(BOX, strokes, marks, imgui.get_background_draw_list())
        return np.frombuffer(target.read(), np.uint8).reshape(200, 400, 3)[::-1]

    yield frame
    ui.release()
    ctx.release()


def test_each_line_has_its_own_colour_and_width_with_north_at_the_top(draw):
    pixels = draw(MapView(), [Stroke(CROSS, np.array([RED, BLUE], np.uint32), np.array([6.0, 2.0]))])
    assert pixels[:, 100, 0].sum() / 255 == approx(6, abs=0.7)
    assert pixels[90, :, 2].sum() / 255 == approx(2, abs=0.3)
    assert pixels[90, :, 2].argmax() > 250
    assert pixels[:, 100, 0].argmax() > 120


def test_a_line_is_drawn_with_no_more_segments_than_can_be_seen():
    assert 30 < len(CROSS.segments(0.1)[1]) < 150  # It is 200 points long.


def test_zooming_keeps_the_point_under_the_mouse_and_picking_finds_it(draw):
    view, stroke, marks = MapView(), Stroke(CROSS, (1, 1, 1, 1)), Marks(FAR_M + np.array([(-500.0, 0), (500, 400)]))
    draw(view, [stroke], [marks])
    on_branch = view.to_screen(FAR_M + np.array([500, 200]))
    assert view.pick(*view.to_screen(marks.points_m[1]) + 3)[:2] == (marks, 1)
    assert view.pick(10, 10) is None
    view.zoom(12, *on_branch)
    view.pan(20, 0)
    x, y = on_branch.astype(int)
    assert draw(view, [stroke], [marks])[y, x + 20].min() > 200
    picked = view.pick(x + 24, y)
    assert (picked.layer is stroke, picked.item) == (True, 1)
    assert picked.point_m - FAR_M == approx([500, 200], abs=0.5)


def test_labels_in_a_crowd_never_overlap_and_the_first_always_has_one(draw):
    view, points_m = MapView(), FAR_M + np.random.default_rng(1).uniform(-300, 300, (300, 2))
    draw(view, [Stroke(CROSS, (1, 1, 1, 1))], [Marks(points_m, [f"Halt {number}" for number in range(300)])])
    assert view.labelled[0][0] == "Halt 0"
    assert 5 < len(view.labelled) < 300
    for (_, one), (_, other) in itertools.combinations(view.labelled, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]


def test_an_empty_map_draws_and_picks_nothing(draw):
    view = MapView()
    assert not draw(view, [Stroke(Lines([]), (1, 1, 1, 1))], [Marks(np.empty((0, 2)))]).any()
    assert view.pick(200, 100) is None
