"""The menu's two figures: from Drive to the cab on a second run, and listing a large install.

The game is started ahead, as the menu does it, and with `GALLIUM_NOOP=1`. The install is made up, with nothing cached.
"""

import contextlib
import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks.game import NO_DRAWING, coal_train, home_in
from benchmarks.unit import Result
from menu.children import Children, Notice
from menu.choices import Choices
from menu.listings import forget_content
from msts.consist import Consist, ConsistCar, write_consist
from msts.route import Route, write_route

_ROUTES, _CONSISTS = 50, 5000
_TRIES = 3


def measure(content: Path, unit_s: float) -> list[Result]:
    with tempfile.TemporaryDirectory() as home:
        # With no output, as from a shortcut, the games print no summaries between the tables.
        with mock.patch.dict(os.environ, home_in(home) | NO_DRAWING), contextlib.redirect_stdout(None):
            tutorial_s, yard_s = _drive_to_cab_s([]), _drive_to_cab_s(coal_train(content))
            listing_s = _listing_s(_large_install(Path(home, "install")))
        return [
            Result("Drive to the cab, the tutorial", tutorial_s, "s", 1.7, 3.4),
            Result("Drive to the cab, St. Johnsbury with 53 cars", yard_s, "s", 1.7, 3.4),
            Result(f"Listing {_ROUTES} routes and {_CONSISTS:,} consists", listing_s, "s", 1.0),
        ]


def _large_install(folder: Path) -> Path:
    """Its trains have from 1 to 40 vehicles, of 3,000 kinds."""
    for number in range(_ROUTES):
        route = Route(route_id="r", name=f"Route {number}", database_name="r", description="A long line. " * 40)
        write_route(folder / "ROUTES" / f"route{number}" / "r.trk", route)
    for number in range(_CONSISTS):
        kinds = [(number + 7 * place) % 3000 for place in range(1 + number % 40)]
        cars = tuple(ConsistCar(f"car{kind}", f"stock{kind // 4}", not uid, uid=uid) for uid, kind in enumerate(kinds))
        write_consist(folder / "TRAINS" / "CONSISTS" / f"train{number}.con", Consist(f"Train {number}", cars))
    return folder


def _drive_to_cab_s(start: list[str]) -> float:
    """The first drive builds the demo, compiles the kernels and fills the cache. With a display, there is a window."""
    screen = ["--seconds=0"] if os.environ.get("DISPLAY") else ["--offscreen"]
    children, times_s = Children(), []
    try:
        for _ in range(1 + _TRIES):
            children.stand_by()
            while children.readiness < 1:
                time.sleep(0.1)
            ending = children.drive([*start, *screen, "--size=1280x720"], lambda: time.sleep(0.1))
            if isinstance(ending, Notice):
                raise RuntimeError(ending.text)
            times_s.append(ending.timing["load_s"])
    finally:
        children.close()
    return statistics.median(times_s[1:])


def _listing_s(install: Path) -> float:
    """From adding the folder until its routes, and the first one's starts and trains, are all listed."""
    times_s = []
    for _ in range(_TRIES):
        choices = _settled(Choices())
        forget_content()
        began_s = time.perf_counter()
        choices.add_folder(str(install))
        trains = _settled(choices).trains.listing
        times_s.append(time.perf_counter() - began_s)
        assert trains and len(trains.rows) >= _CONSISTS
        choices.remove_folder(install)
    return statistics.median(times_s)


def _settled(choices: Choices) -> Choices:
    choices.update()
    while choices.is_reading:
        time.sleep(1 / 60)
        choices.update()
    return choices
