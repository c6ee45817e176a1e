"""The page for hosting and joining, worked by keys, with a stand-in for the server."""

from types import SimpleNamespace

import typer

from run.main import app
from run.remote.greeting import Offer
from viewer3d.ui import theme

URL = "ws://127.0.0.1:1/" + "t" * 22


def test_hosting_after_a_turn_as_signaller_gives_the_server_only_options_that_it_takes(open_menu, install, monkeypatch):
    def refuse(start, is_open):
        asked.extend(start)
        raise OSError("This is only a test")

    asked, player = [], open_menu((1280, 720))
    monkeypatch.setattr("menu.pages.together.Hosting", refuse)
    player.screen.drop([str(install)])
    player.settle()
    player.press("f6", "mod_ctrl+j")
    player.click(*next(place for place in player.places_coloured(theme.ACCENT)[::50] if place[1] > 620))
    serve = typer.main.get_command(app).commands["serve"]
    assert "--view=tower" in player.drives[0]
    assert serve.make_context("serve", asked).params["activity"] == "morning.act"


def test_an_address_is_typed_and_a_free_train_is_joined(open_menu, monkeypatch):
    offers = Offer(0, "Down mail", 0, True, False), Offer(1, "Up mail", 0, False, False)
    welcome = SimpleNamespace(title="Vale", clock_s=0.0, players=1, offers=offers)
    monkeypatch.setattr("run.remote.dialing.look", lambda address: welcome)
    player = open_menu((1280, 720))
    player.press("mod_ctrl+j")
    player.type(URL[:-1])
    assert "not a whole Footplate address" in player.screen.together.invitation.trouble
    player.type(URL[-1])
    player.type("mail")
    player.press("enter")
    assert player.drives == [[f"--connect={URL}", "--train=Up mail"]]
