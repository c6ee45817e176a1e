"""The Career page, worked by keys and clicks."""

import shutil
import sys

import pytest

from common.careers import career_file, careers_folder
from common.settings import load_settings
from menu.desk import Page
from tests.menu.installs import add_path, add_route
from tests.run.test_career import VERSION_1
from viewer3d.airline.air_map import colour_of
from viewer3d.ui import theme


@pytest.fixture
def player(open_menu, tmp_path):
    add_path(add_route(tmp_path / "demo" / "ROUTES" / "LAKES", "Lakes Line"), "main.pat", "Main line")
    careers_folder().mkdir(parents=True)
    return open_menu((1280, 720))


def test_a_career_is_continued_shown_driven_and_left(player):
    shutil.copy(VERSION_1, career_file("Sample"))
    career_file("Damaged").write_text("{")
    player.choices.careers.read_again()
    player.press("mod_ctrl+k")
    assert "is damaged" in player.choices.careers.picker.listing.left_out[0]
    assert all(len(player.places_coloured(colour_of(owner))) > 200 for owner in (0, 1)), "each has its lines"
    assert not len(player.places_coloured(theme.GOOD))
    player.click(1180, 665)
    assert len(player.places_coloured(theme.GOOD)) > 100, "the fit sites"
    player.press("mod_ctrl+k", "enter")
    assert player.screen.desk.page == Page.HOME and player.choices.routes.chosen.title == "Lakes Line"
    player.press("f5")
    player.choices.remember()
    assert player.drives[-1][-1] == "--career=Sample" and load_settings().last.career == "Sample"

    career_file("Sample").write_text(VERSION_1.read_text().replace('"outlook":{"month":24', '"outlook":{"month":27'))
    player.choices.careers.read_again()
    player.settle()
    assert player.choices.notice.text.startswith("It is now April, year 3.")
    player.press("mod_ctrl+_1", "up_arrow", "f5")
    assert player.drives[-1][0].endswith("demo") and "--career=Sample" not in player.drives[-1]


def test_a_new_career_is_asked_of_another_process_and_its_refusal_is_shown(player, monkeypatch):
    monkeypatch.setattr("menu.careers.RUN", (sys.executable, "-c", "import sys; sys.exit(' '.join(sys.argv[1:]))"))
    player.press("mod_ctrl+k")
    player.click(220, 598)
    player.click(150, 530)
    player.type("Mine")
    player.press("enter")
    assert "not begun. career --new --json --airlines=4 -- Mine " in player.choices.notice.text
