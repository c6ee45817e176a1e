"""The whole menu, drawn with no window and worked by keys and clicks as a player would."""

import time

import moderngl
import numpy as np
import pytest
from imgui_bundle import imgui

from common.save_files import SUFFIX, Header, saves_folder, write_save_file
from common.settings import Preset, change_settings, load_settings
from menu.choices import Choices
from menu.screen import Screen, screen_scale
from tests.menu.installs import add_consist
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui


class Player:
    def __init__(self, ctx, size):
        self.size, self.scale, self.drives = size, screen_scale(size, 1.0), 0
        self.ui, self.target = Ui(ctx), ctx.simple_framebuffer(size)
        self.choices = Choices()
        self.screen = Screen(self.ui, self.choices)
        self.settle()

    def settle(self):
        calm = 0
        for _ in range(1000):
            self.drives += self.screen.draw(self.target, system_scale=1.0, elapsed_s=0.01)
            calm = 0 if self.screen.is_busy else calm + 1
            if calm == 3:
                return
            time.sleep(0.002)
        pytest.fail("the menu never came to rest")

    def queue(self, *keys):
        """Names of imgui's keys, joined by + to be held together."""
        for chord in keys:
            for down in (True, False):
                for name in chord.split("+"):
                    self.ui.io.add_key_event(imgui.Key[name], down)

    def press(self, *keys):
        for chord in keys:
            self.queue(chord)
            self.settle()

    def type(self, text):
        self.ui.io.add_input_characters_utf8(text)
        self.settle()

    def click(self, x_px, y_px):
        self.ui.io.add_mouse_pos_event(x_px / self.scale, y_px / self.scale)
        for down in (True, False):
            self.ui.io.add_mouse_button_event(0, down)
        self.settle()

    def places_coloured(self, colour):
        pixels = np.frombuffer(self.target.read(), np.uint8).reshape(*self.size[::-1], 3)[::-1]
        return np.argwhere((abs(pixels - np.multiply(colour[:3], 255)) < 1).all(axis=-1))[:, ::-1]


@pytest.fixture
def open_menu(install):
    try:
        ctx = moderngl.create_context(standalone=True, backend="egl")
    except Exception as error:
        pytest.skip(f"no EGL: {error}")
    players = []
    yield lambda size=(1000, 640): players.append(Player(ctx, size)) or players[-1]
    for player in players:
        player.ui.release()
    ctx.release()


@pytest.mark.parametrize("size", [(1000, 640), (560, 600)])
def test_a_drive_is_chosen_by_keyboard_alone(open_menu, install, size):
    player = open_menu(size)
    player.press("mod_ctrl+o")
    player.type(str(install))
    player.press("enter")
    player.type("zamosc")
    player.press("enter", "down_arrow", "down_arrow", "enter")
    player.type("mail")
    player.press("enter", "mod_shift+tab", "space", "tab")
    assert player.drives == 0
    player.press("enter")
    assert player.drives == 1
    route, *options = player.choices.drive_arguments()
    assert route == str(install / "ROUTES" / "vale")
    assert options == ["--path=up.pat", "--consist=mail.con", "--time=10:00", "--season=summer", "--weather=snow"]


def test_no_letter_is_lost_when_typing_runs_ahead_of_the_screen(open_menu, install):
    player = open_menu()
    player.queue("mod_ctrl+o")
    for word in (str(install), "vale", "alder up", "mail"):
        for letter in word:
            player.queue(letter if letter in "abcdefghijklmnopqrstuvwxyz" else "minus")
            player.ui.io.add_input_characters_utf8(letter)
        player.queue("enter")
    player.queue("mod_ctrl+_2", "enter", "enter", "enter")
    player.settle()
    assert player.drives == 1
    pickers = player.choices.routes, player.choices.starts, player.choices.trains
    assert [picker.key for picker in pickers[1:]] == ["up.pat", "mail.con"]
    assert [picker.query for picker in pickers] == ["vale", "alder up", "mail"]


def test_escape_clears_a_search_and_typing_starts_another_from_anywhere(open_menu, install):
    change_settings(content_folders=[str(install)])
    player = open_menu()
    player.type("nothing like it")
    player.press("escape", "escape", "down_arrow")
    assert player.choices.routes.chosen.title == "Vale"
    player.press("mod_ctrl+_3", "enter")
    for letter in "mail":
        player.type(letter)
    assert (player.choices.trains.query, player.choices.trains.key, player.drives) == ("mail", "mail.con", 0)


@pytest.mark.parametrize("size", [(1000, 640), (330, 240), (400, 900), (1700, 300)])
def test_the_drive_button_is_in_view_and_clickable_at_any_size(open_menu, size):
    player = open_menu(size)
    brass = player.places_coloured(theme.ACCENT)
    player.click(*np.median(brass[brass[:, 1] > size[1] - 90 * player.scale], axis=0))
    assert player.drives == 1


def test_a_row_is_chosen_by_a_click_and_the_arrows_go_on_from_it(open_menu, install):
    for number in range(40):
        add_consist(install / "TRAINS/CONSISTS", f"z{number}.con", f"Z %s ## {number}")
    change_settings(content_folders=[str(install)])
    player = open_menu()

    def lit_row():
        lit = player.places_coloured(theme.LIT)
        return np.median(lit[(lit[:, 0] > 700) & (lit[:, 1] < 500)], axis=0)

    player.click(*lit_row() + np.array([0, 48]))
    assert player.choices.trains.index == 1
    player.press(*["page_down"] * 8, "up_arrow")
    assert player.choices.trains.key == "z38.con"
    player.click(*lit_row() - np.array([0, 48]))
    assert player.choices.trains.key == "z37.con"


def test_the_time_is_set_by_keyboard(open_menu):
    player = open_menu()
    player.press("mod_ctrl+_3", "tab", "space", "right_arrow", "right_arrow", "f5")
    assert ("--time=10:30" in player.choices.drive_arguments(), player.drives) == (True, 1)


def test_a_folder_is_browsed_to_after_a_refusal(open_menu, install):
    player = open_menu()
    player.press("mod_ctrl+o")
    player.type(f"{install.parent}/moje")
    player.press("enter")
    assert load_settings().content_roots == ()
    player.press("down_arrow", "down_arrow", "space")
    player.click(*np.median(player.places_coloured(theme.ACCENT), axis=0))
    assert load_settings().content_roots == (install,)


def test_settings_are_changed_by_keyboard_and_saved_at_once(open_menu):
    player = open_menu()
    player.press("mod_ctrl+comma", "tab", "tab", "space", "escape")
    assert load_settings().preset == Preset.LOW
    player.press("f5")
    assert player.drives == 1


def test_a_saved_game_is_resumed_from_its_list(open_menu):
    saves_folder().mkdir(parents=True)
    for number, title in enumerate(("Oldest", "Middle", "Newest")):
        write_save_file(saves_folder() / f"{title}{SUFFIX}", Header("Vale", title, 600, 1e9 + number), b"")
    player, asked = open_menu(), []
    draw = player.screen.draw
    player.screen.draw = lambda *a, **k: draw(*a, **k) and not asked.append(player.screen.drive_arguments)
    player.press("mod_ctrl+r", "down_arrow", "enter", "f5")
    assert asked == [[f"--resume={saves_folder() / 'Middle'}{SUFFIX}"], player.choices.drive_arguments()]
