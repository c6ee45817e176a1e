"""The game in a real window, worked with xdotool. It prints what it tells the player, and what it is given."""

import contextlib
import json
import sys

from tests.display import private_display, wait_for

TELLING = """
import json, sys
from run.main import main
from viewer3d.viewer import Viewer

prepare = Viewer.prepare_frame

def telling(self, snapshot, scene, inputs, elapsed):
    frame = prepare(self, snapshot, scene, inputs, elapsed)
    camera, hud = self.cast.camera, frame.hud
    print(json.dumps({
        "role": camera.name, "where": camera.stance.where.name, "afoot": camera.afoot, "said": hud.messages,
        "eye": self.view.eye.tolist(), "heading_r": self.view.heading_r, "pointer": inputs.pointer,
        "horn": int(snapshot.trains[0].doings["horn"].max()), "speed_mps": snapshot.cab.speed_mps,
        "keys": {row.label: row.text for _, rows in hud.help + hud.prompt for row in rows},
        "handles": {each.label: each.value for each in snapshot.cab.handles}, "advice": snapshot.cab.advice,
        "cars": [len(train.cars) for train in snapshot.trains],
    }), flush=True)
    return frame

Viewer.prepare_frame = telling
sys.exit(main())
"""


class Game:
    def __init__(self, display, told, options):
        self.display, self._told, self._frames = display, told, []
        with told.open("w") as out:
            self.process = display.start([sys.executable, "-c", TELLING, "drive", *options], stdout=out)
        self.window = display.find_window("^Footplate", self.process)
        self.until(lambda now: True)

    @property
    def frames(self):
        assert self.process.poll() is None, "the game has ended"
        lines = [line for line in self._told.read_text().splitlines(keepends=True) if line.endswith("}\n")]
        self._frames += map(json.loads, lines[len(self._frames) :])
        return self._frames

    def until(self, condition, since=None):
        """The first frame from now on, or from that number on, of which it is true."""
        since = len(self.frames) if since is None else since
        return wait_for(lambda: next(filter(condition, self.frames[since:]), None), "the game to answer", 60)

    def press(self, keys, condition):
        since = len(self.frames)
        self.display.keys(self.window, *keys.split())
        return self.until(condition, since)

    def says(self, keys, words):
        return self.press(keys, lambda now: any(words in said for said in now["said"]))


@contextlib.contextmanager
def playing(folder, *options, size=(640, 400)):
    with private_display() as display:
        yield Game(display, folder / "told.jsonl", ["--size={}x{}".format(*size), *options])
