"""The options of `footplate-run plan`. What it does is in `boards` and `route`, which are slow to import."""

import gc
import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from common.errors import UsageError
from common.folders import typed_path
from run.ending import reporting
from run.options import AsJson, finite

_LISTS = ("--trains", "--home", "--close")


class PlanCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option that takes a list goes on until the next option: `--trains a b` is `--trains a --trains b`."""
        spelt, option = list[str](), ""
        for word in args:
            if word.startswith("-") and not (spelt and spelt[-1] in _LISTS):
                option = word.partition("=")[0]
            elif option in _LISTS and spelt[-1] != option:
                spelt.append(option)
            spelt.append(word)
        return super().parse_args(ctx, spelt)


def plan(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="BOARD.json...|ROUTE",
            help="18xx positions, or a route's folder or name. With none, the example board.",
            show_default=False,
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(metavar="N", min=0, callback=finite, help="Give the best so far after N seconds; 60 on a board."),
    ] = None,
    picture: Annotated[Path | None, Option(metavar="F.png", help="Draw the map with the runs in colour.")] = None,
    as_json: AsJson = False,
    trains: Annotated[
        list[str] | None, Option(metavar="CONSIST...", help="On a route: the trains. Name one twice for two of it.")
    ] = None,
    home: Annotated[
        list[str] | None, Option(metavar="STATION...", help="On a route: each service calls at one of these.")
    ] = None,
    close: Annotated[
        list[str] | None, Option(metavar='"A - B"...', help="On a route: close the line between two neighbours.")
    ] = None,
    slot: Annotated[int | None, Option(metavar="MINUTES", help="On a route: the time for a run one way.")] = None,
    export: Annotated[
        Path | None, Option(metavar="FOLDER", help="On a route: write an Open Rails timetable and its paths.")
    ] = None,
    follow: Annotated[bool, Option("--follow", hidden=True)] = False,
) -> None:
    """Find the runs that earn a company's trains the most."""
    with reporting(message_box=False):
        if sources and len(sources) == 1 and not _is_board(sources[0]):
            gc.disable()  # Importing makes a great many objects and no garbage.
            from common.service_plans import Order
            from run.planning.surveying import surveying

            with surveying(sources[0]) as content:
                from run.planning.route import plan_route

            gc.freeze()  # Else every sweep would go through them.
            gc.enable()
            folder = str(typed_path(export)) if export else None
            order = Order(tuple(trains or ()), tuple(home or ()), tuple(close or ()), slot, folder)
            plan_route(content, order, seconds=seconds, picture=picture, as_json=as_json, follow=follow)
        elif trains or home or close or export or slot is not None:
            raise UsageError("--trains, --home, --close, --slot and --export are for one route, named before them.")
        elif sources and not all(map(_is_board, sources)):
            odd = next(source for source in sources if not _is_board(source))
            raise UsageError(f'"{odd}" is not a board\'s file. Name any number of boards, or one route.')
        else:
            from run.planning.boards import plan_boards

            plan_boards([Path(source) for source in sources or ()], seconds, picture, as_json)


def _is_board(source: str) -> bool:
    name = source.lower()
    return name.endswith(".json") or (os.path.isfile(source) and not name.endswith(".trk"))  # noqa: PTH113 (never raises)
