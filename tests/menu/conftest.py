"""A private home, a token demo, a small install and an open menu for the menu's tests."""

import pytest

from menu.listings import forget_content
from tests.menu.installs import add_activity, add_consist, add_path, add_route
from tests.menu.player import Player
from viewer3d.gpu.opengl import offscreen_context


@pytest.fixture
def install(tmp_path, monkeypatch):
    demo, folder = tmp_path / "demo", tmp_path / "Moje trasy ż"
    add_path(add_route(demo / "ROUTES" / "demo", "Demo"), "main.pat", "Main line")
    add_consist(demo / "TRAINS/CONSISTS", "demo.con", "Demo train")
    vale = add_route(folder / "ROUTES" / "vale", "Vale", "The line to Zamość")
    add_path(vale, "down.pat", "Down", "Alder", "Birch")
    add_path(vale, "up.pat", "Up", "Birch", "Alder")
    add_activity(vale, "morning.act", "Morning goods", "GOODS", "down")
    add_consist(folder / "TRAINS/CONSISTS", "goods.con", "Goods")
    add_consist(folder / "TRAINS/CONSISTS", "mail.con", "Mail")
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("menu.choices.demo_folder", lambda progress: demo)
    monkeypatch.setattr("menu.installs.recorded_folders", list)
    forget_content()
    return folder


@pytest.fixture
def desktop(install, tmp_path, monkeypatch):
    """In place of the real one, with the list of applications beside it."""
    (folder := tmp_path / "user" / "Desktop").mkdir(parents=True)
    monkeypatch.setattr("platformdirs.user_desktop_path", lambda: folder)
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: folder.parent / name)
    return folder


@pytest.fixture(scope="module")
def ctx():
    """A software renderer compiles its shaders again for each context."""
    yield (context := offscreen_context())
    context.release()


@pytest.fixture
def open_menu(ctx, desktop):
    players = []
    yield lambda size=(1000, 640), **more: players.append(Player(ctx, size, **more)) or players[-1]
    for player in players:
        player.ui.release()
