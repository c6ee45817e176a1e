"""The options of `footplate-run plan`. What it does is in `run.plan_boards`, which is slow to import."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from run.ending import reporting


def _a_number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise BadParameter("must be a number")
    return value


def plan(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="BOARD.json...", help="18xx positions. With none, the example.", show_default=False),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(metavar="N", min=0, callback=_a_number, help="Give the best so far after N seconds; 60 on a board."),
    ] = None,
    picture: Annotated[Path | None, Option(metavar="F.png", help="Draw the map with the runs in colour.")] = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON for scripts.")] = False,
) -> None:
    """Find the runs that earn a company's trains the most."""
    with reporting(message_box=False):
        from run.plan_boards import plan_boards

        plan_boards([Path(source) for source in sources or ()], seconds, picture, as_json)
