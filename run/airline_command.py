"""The options of `footplate-run airline`. What it does is in `run.airline` and `run.breeding`, which import slowly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from run.ending import reporting


def airline(
    route: Annotated[
        str | None, Argument(help="A route's folder, or its name. With none, the demo.", show_default=False)
    ] = None,
    region: Annotated[int | None, Option(metavar="N", min=0, help="Use that made-up region instead.")] = None,
    years: Annotated[int, Option(metavar="N", min=1, max=200, help="How long to run.")] = 20,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**31, help="Varies the airlines' choices.")] = 0,
    airlines: Annotated[int, Option(metavar="N", min=1, max=6, help="How many compete.")] = 1,
    weights: Annotated[Path | None, Option(metavar="F.json", help="Use these weights, or write the bred ones.")] = None,
    evolve: Annotated[
        bool, Option("--evolve", help="Breed weights on made-up regions. It resumes if stopped.")
    ] = False,
    generations: Annotated[int, Option(metavar="N", min=1, max=10_000, help="How many to breed.")] = 24,
    trial: Annotated[
        int | None, Option(metavar="N", min=2, max=10_000, help="Compare with simpler rivals on N unseen regions.")
    ] = None,
    picture: Annotated[Path | None, Option(metavar="F.png", help="Draw the airports and air routes.")] = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON for scripts.")] = False,
) -> None:
    """Run the rival airline for some years, or breed its weights."""
    with reporting(message_box=False):
        if evolve or trial:
            from run.breeding import run_breeding

            run_breeding(generations if evolve else 0, trial or 0, years, seed, weights, as_json)
        else:
            from run.airline import Request, run_airline

            run_airline(Request(route, region, years, seed, airlines, weights), picture, as_json)
