"""`python docs/pictures/remake.py [NAME...]` remakes the manual's pictures of the demo, and the menu's backdrop.

Each run is simulated up to its moment with no graphics, and then one frame is drawn from the save.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PROJECT = Path(__file__).parents[2]
PICTURES = {
    "docs/pictures/day.jpg": ("--seconds=118.4", "--no-hud --camera=-6120,15011,272.3,47.9,-550,222,-6"),
    "docs/pictures/dusk.jpg": (
        "--activity=2_express --time=19:15 --seconds=1525",
        "--no-hud --camera=-6121,15023,-354.0,30.7,-694.8,212,-4",
    ),
    "docs/pictures/rain.jpg": (
        "--activity=3_stopping --seconds=1236",
        "--no-hud --camera=-6120,15014,-114.8,37.4,-648.8,4,1",
    ),
    "docs/pictures/cab.jpg": ("--seconds=12", "--role=1"),
    "docs/pictures/map.jpg": (
        "--activity=3_stopping --seconds=1236",
        "--view=map --camera=-6120,15014,-110,37,-560,0,0",
    ),
    "docs/pictures/tower.jpg": ("--timetable=all_day --seconds=2235", "--view=tower"),
}
"""The options that start each run, and those that draw it."""
BACKDROP = "docs/pictures/day.jpg", "menu/backdrop.jpg"


def remake(name: str, scratch: Path) -> None:
    start, view = (options.split() for options in PICTURES[name])
    run, save, frame = [sys.executable, "-m", "run"], scratch / "run.fpsave", scratch / "frame.png"
    draw = ["drive", "--offscreen", "--preset=high", "--size=1920x1080", f"--resume={save}", f"--screenshot={frame}"]
    environment = os.environ | {"FOOTPLATE_HOME": os.environ.get("FOOTPLATE_HOME") or str(scratch)}
    for command in (["simulate", *start, f"--save={save}"], [*draw, *view]):
        subprocess.run([*run, *command], cwd=PROJECT, env=environment, check=True, stdout=subprocess.DEVNULL)
    with Image.open(frame) as picture:
        picture.resize((1280, 720), Image.Resampling.LANCZOS).save(PROJECT / name, quality=86)
        if name == BACKDROP[0]:
            picture.save(PROJECT / BACKDROP[1], quality=84)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for each in PICTURES:
            if Path(each).stem in sys.argv[1:] or not sys.argv[1:]:
                remake(each, Path(folder))
