"""The demo's diesel, worked with a real mouse in a real window."""

import numpy as np

from demo.standins import VEHICLES
from tests.display import wait_for
from tests.viewer3d.cabs.bench import Bench
from tests.viewer3d.roles.window import playing

SIZE = (480, 300)


def test_the_mouse_drags_the_throttle_and_holds_the_horn(tmp_path, demo_content):
    spots = {
        spot.indicator.control.shows: spot
        for spot in Bench(demo_content / VEHICLES["diesel"], demo_content, SIZE).spots()
    }
    horn, throttle = (np.reshape(spots[name].area, (2, 2)).mean(axis=0) * SIZE[1] for name in ("HORN", "THROTTLE"))
    with playing(
        tmp_path,
        str(demo_content / "ROUTES" / "LAKES"),
        "--consist=footplate_light",
        "--fps=10",
        "--seconds=3000",
        size=SIZE,
    ) as game:

        def mouse(place, *more):
            game.display.xdotool("mousemove", "--window", game.window, *place.round().astype(int), *more)

        def horn_answers():
            mouse(horn, "mousedown", 1)
            game.until(lambda now: now["pointer"] and now["pointer"][1])
            sounds = game.until(lambda now: True)["horn"]
            mouse(horn, "mouseup", 1)
            game.until(lambda now: not now["pointer"][1] and not now["horn"])
            return sounds

        game.display.focus(game.window)
        wait_for(horn_answers, "the cab to load", 30)
        mouse(throttle, "mousedown", 1)
        game.until(lambda now: now["pointer"][1])
        mouse(throttle + np.multiply(spots["THROTTLE"].travel, SIZE[1] / 2))
        assert game.until(lambda now: now["handles"]["Throttle"])["handles"]["Throttle"] == 0.5
        mouse(throttle, "mouseup", 1, "sleep", 0.5, "click", 4)
        assert game.until(lambda now: now["handles"]["Throttle"] == 0.125)
