"""Which of the demo's routes and trains come first, for the menu and the command line alike."""

from pathlib import Path

from msts import catalog

EASIEST_TRAIN = "footplate_passenger"
"""To drive by hand: a diesel."""

_WITH_THE_TUTORIAL = "VALE"


def demo_routes(demo: Path) -> list[Path]:
    """The first activity of the first of them is the tutorial."""
    return sorted(catalog.route_folders(demo), key=lambda folder: folder.name != _WITH_THE_TUTORIAL)
