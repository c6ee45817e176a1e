"""imgui drawn with no window: places, scale, clipping, letters and pictures."""

import numpy as np
import pytest
from imgui_bundle import imgui

from viewer3d.gpu.opengl import offscreen_context
from viewer3d.ui.backend import Ui
from viewer3d.ui.theme import font

WHITE = 0xFFFFFFFF


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Gives the picture, top row first, that a function of a draw list and the `Ui` paints."""
    ctx = offscreen_context()
    monkeypatch.chdir(tmp_path)
    ui, target = Ui(ctx), ctx.simple_framebuffer((200, 100))

    def picture(paint, scale=1.0):
        target.clear(0, 0, 0, 1)
        with ui.frame(target, scale=scale, elapsed_s=0):
            paint(imgui.get_foreground_draw_list(), ui)
        return np.frombuffer(target.read(components=4), np.uint8).reshape(100, 200, 4)[::-1]

    yield picture
    ui.release()
    ctx.release()
    assert list(tmp_path.iterdir()) == []


def lit_box(picture):
    rows, columns = np.nonzero(picture[..., 0])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_points_are_scaled_to_pixels_and_clipped(draw, scale):
    def paint(pen, ui):
        pen.push_clip_rect((0, 0), (30, 20))
        pen.add_rect_filled((10, 4), (90, 40), WHITE)
        pen.pop_clip_rect()

    assert lit_box(draw(paint, scale)) == (10 * scale, 4 * scale, 30 * scale, 20 * scale)


def test_a_translucent_panel_leaves_the_picture_opaque_and_the_next_frame_clean(draw):
    picture = draw(lambda pen, ui: pen.add_rect_filled((0, 0), (50, 50), 0x80FFFFFF))
    assert picture[10, 10].tolist() == [128, 128, 128, 255]
    assert not draw(lambda pen, ui: None)[..., :3].any()


def test_polish_letters_each_have_their_own_shape_at_any_size(draw):
    def letter(sign, size_pt):
        def paint(pen, ui):
            with font(size_pt):
                pen.add_text((5, 5), WHITE, sign)

        return draw(paint).tobytes()

    signs = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻacelnosz? "
    for size_pt in (17, 80):
        assert len({letter(sign, size_pt) for sign in signs}) == len(signs)


def test_a_picture_is_drawn_the_right_way_up(draw):
    rgba = np.full((8, 8, 4), (0, 0, 255, 255), np.uint8)
    rgba[:4, :4] = 255, 0, 0, 255
    picture = draw(lambda pen, ui: pen.add_image(ui.add_picture(rgba), (0, 0), (80, 80)))
    assert [picture[y, x, 0] for y, x in [(10, 10), (10, 70), (70, 10)]] == [255, 0, 0]
