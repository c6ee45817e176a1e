"""The page for hosting and joining, worked by keys, with a stand-in for the server."""

from types import SimpleNamespace

from run.remote.greeting import Offer
from tests.menu.test_screen import open_menu  # noqa: F401 (a fixture)

URL = "ws://127.0.0.1:1/" + "t" * 22


def test_an_address_is_typed_and_a_free_train_is_joined(open_menu, monkeypatch):  # noqa: F811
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
