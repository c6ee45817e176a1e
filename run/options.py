"""The options that several commands share, as typer wants them."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from common.conditions import Season, Weather


def finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("must be a finite number")
    return value


def _savable(value: int | None) -> int | None:
    if value is not None and abs(value) >= 10**18:
        raise typer.BadParameter("must have at most 18 digits")
    return value


def _name(help_text: str, *flags: str) -> Any:
    return Option(*flags, metavar="NAME", help=help_text)


Seconds = Annotated[
    float | None, Option(metavar="N", min=0, callback=finite, help="End after N seconds of clock time.")
]
SaveFile = Annotated[Path | None, Option(metavar="FILE", help="Save the run at its end.")]
Log = Annotated[Path | None, Option(metavar="F.csv", help="Write a row of readings for each second.")]
Report = Annotated[Path | None, Option(metavar="F.json", help="Write the run's results and timings at its end.")]
TimeSpeed = Annotated[float, Option(min=0.01, max=1000, metavar="N", callback=finite, help="Clock seconds a second.")]


AsJson = Annotated[bool, Option("--json", help="Write JSON for scripts.")]
RouteName = Annotated[
    str | None, Argument(help="A route's folder, or its name. With none, the demo.", show_default=False)
]


@dataclass(frozen=True)
class StartArguments:
    """The options that say where a run starts. Their names are those of `StartOptions`, which is slow to import."""

    route: RouteName = None
    activity: Annotated[str | None, _name("Play this activity.")] = None
    timetable: Annotated[str | None, _name("Run this Open Rails timetable: the route's, or a file.")] = None
    train: Annotated[str | None, _name("The timetable's train to drive.")] = None
    path: Annotated[str | None, _name("Start at the beginning of this path.", "--path")] = None
    origin: Annotated[str | None, _name("Start a quick drive at this station or siding.", "--from")] = None
    destination: Annotated[str | None, _name("End the quick drive here.", "--to")] = None
    consist: Annotated[str | None, _name("The train to drive.")] = None
    time: Annotated[str | None, Option(metavar="HH:MM", help="The time of day at the start.")] = None
    season: Annotated[Season | None, Option(case_sensitive=False)] = None
    weather: Annotated[Weather | None, Option(case_sensitive=False)] = None
    seed: Annotated[int | None, Option(metavar="N", callback=_savable, help="Varies the traffic of a quick drive.")] = (
        None
    )
    living_world: Annotated[
        bool | None,
        Option(
            "--living-world/--no-living-world", help="Passengers and goods travel. With neither, as in the settings."
        ),
    ] = None
    career: Annotated[str | None, _name("Drive in this career, against its airlines. A new name begins one.")] = None
    resume: Annotated[Path | None, Option(metavar="SAVE", help="Go on from a save.")] = None
    replay: Annotated[Path | None, Option(metavar="SAVE", help="Play a saved run again from its start.")] = None


def with_start_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of `StartArguments` in place of the command's first parameter."""
    shared, own = inspect.signature(StartArguments).parameters, list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        command(StartArguments(**{name: values.pop(name) for name in shared}), **values)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*shared.values(), *own)]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
