"""The options of `footplate-run airline` and `career`. The modules that do their work import slowly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from common.careers import MOST_AIRLINES, USUAL_AIRLINES
from common.errors import UsageError
from run.ending import reporting
from run.options import AsJson, RouteName


def airline(
    route: RouteName = None,
    region: Annotated[int | None, Option(metavar="N", min=0, help="Use that made-up region instead.")] = None,
    years: Annotated[int, Option(metavar="N", min=1, max=200, help="How long to run.")] = 20,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**31, help="Varies the airlines' choices.")] = 0,
    airlines: Annotated[int, Option(metavar="N", min=1, max=MOST_AIRLINES, help="How many compete.")] = 1,
    weights: Annotated[Path | None, Option(metavar="F.json", help="Use these weights, or write the bred ones.")] = None,
    evolve: Annotated[
        bool, Option("--evolve", help="Breed weights on made-up regions. It resumes if stopped.")
    ] = False,
    generations: Annotated[int, Option(metavar="N", min=1, max=10_000, help="How many to breed.")] = 24,
    trial: Annotated[
        int | None, Option(metavar="N", min=2, max=10_000, help="Compare with simpler rivals on N unseen regions.")
    ] = None,
    picture: Annotated[Path | None, Option(metavar="F.png", help="Draw the airports and air routes.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run the rival airline for some years, or breed its weights."""
    with reporting(message_box=False):
        if evolve or trial:
            if route is not None or region is not None or picture or airlines > 1:
                raise UsageError(
                    "--evolve and --trial fly one airline on regions of their own, "
                    "so they go with no route, --region, --airlines or --picture."
                )
            from run.airlines.breeding import run_breeding

            run_breeding(generations if evolve else 0, trial or 0, years, seed, weights, as_json)
        else:
            from run.airlines.years import Request, run_airline

            run_airline(Request(route, region, years, seed, airlines, weights), picture, as_json)


def career(
    name: Annotated[str | None, Argument(help="A career. With none, they are listed.", show_default=False)] = None,
    route: Annotated[str | None, Argument(help="For a new one. With none, the demo.", show_default=False)] = None,
    new: Annotated[bool, Option("--new", help="Begin it.")] = False,
    airlines: Annotated[int, Option(metavar="N", min=1, max=MOST_AIRLINES, help="For a new one.")] = USUAL_AIRLINES,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**31, help="Varies a new one's airlines.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Begin a career against rival airlines, or see how one stands."""
    with reporting(message_box=False):
        from run.airlines.career import run_career

        run_career(name, route, new, airlines, seed, as_json)
