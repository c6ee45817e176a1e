"""`footplate-run`: the command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import contextlib
import functools
import gc
import inspect
import math
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from common.conditions import Season, Weather
from common.settings import LARGEST_WINDOW, SMALLEST_WINDOW, Preset
from run.airline_command import airline, career
from run.check_command import check
from run.ending import reporting
from run.journeys_command import journeys
from run.plan_command import PlanCommand, plan

if TYPE_CHECKING:
    from run.remote.address import Address
    from run.workers import Workers

app = typer.Typer(
    help="Runs Microsoft Train Simulator and Open Rails content.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)

_FARTHEST = 1e5
_waiting: list["Workers"] = []
"""Those that `standby` has started."""


class _View(StrEnum):
    IN_3D = "3d"
    MAP = "map"
    TOWER = "tower"


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("must be a finite number")
    return value


def _savable(value: int | None) -> int | None:
    if value is not None and abs(value) >= 10**18:
        raise typer.BadParameter("must have at most 18 digits")
    return value


def _name(help_text: str, *flags: str) -> Any:
    return Option(*flags, metavar="NAME", help=help_text)


@dataclass(frozen=True)
class _Start:
    """The options that say where a run starts. Their names are those of `StartOptions`, which is slow to import."""

    route: Annotated[
        str | None, Argument(help="A route's folder, or its name. With none, the demo.", show_default=False)
    ] = None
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


def _with_start_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of `_Start` in place of the command's first parameter."""
    shared, own = inspect.signature(_Start).parameters, list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        command(_Start(**{name: values.pop(name) for name in shared}), **values)

    parameters = [*shared.values(), *own]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


Seconds = Annotated[
    float | None, Option(metavar="N", min=0, callback=_finite, help="End after N seconds of clock time.")
]
SaveFile = Annotated[Path | None, Option(metavar="FILE", help="Save the run at its end.")]
Log = Annotated[Path | None, Option(metavar="F.csv", help="Write a row of readings for each second.")]
Report = Annotated[Path | None, Option(metavar="F.json", help="Write the run's results and timings at its end.")]
TimeSpeed = Annotated[float, Option(min=0.01, max=1000, metavar="N", callback=_finite, help="Clock seconds a second.")]


@app.command()
@_with_start_options
def drive(
    start: _Start,
    autopilot: Annotated[bool, Option("--autopilot", help="Let the autopilot drive.")] = False,
    seconds: Seconds = None,
    save: SaveFile = None,
    log: Log = None,
    report: Report = None,
    offscreen: Annotated[bool, Option("--offscreen", help="Draw with no window, for --seconds or one frame.")] = False,
    size: Annotated[str | None, Option(metavar="WxH", help="The picture's size in pixels.")] = None,
    preset: Annotated[Preset | None, Option(case_sensitive=False, help="Graphics quality.")] = None,
    no_hud: Annotated[bool, Option("--no-hud", help="Start with the HUD hidden.")] = False,
    role: Annotated[int, Option(min=1, max=9, metavar="1..9", help="The camera to start with, by its key.")] = 1,
    camera: Annotated[
        str | None, Option(metavar="TILE_X,TILE_Z,X,Y,Z,HEADING_DEG,PITCH_DEG", help="Start the free camera here.")
    ] = None,
    view: Annotated[
        _View, Option(case_sensitive=False, help="The map or the tower panel runs with no 3D view, on autopilot.")
    ] = _View.IN_3D,
    connect: Annotated[
        str | None, Option(metavar="URL", help="Join a server, by the address that it printed. - reads it from input.")
    ] = None,
    fps: Annotated[
        int | None, Option(min=0, metavar="N", help="Cap the frame rate instead of vsync; 0 is none.")
    ] = None,
    time_speed: TimeSpeed = 1,
    fly: Annotated[
        float | None,
        Option(min=0, max=10_000, metavar="KM_PER_H", callback=_finite, help="Fly along the player's track."),
    ] = None,
    screenshot: Annotated[Path | None, Option(metavar="F.png", help="Save the last frame.")] = None,
    trace: Annotated[Path | None, Option(metavar="F.json", help="Write a Perfetto trace of all threads.")] = None,
) -> None:
    """Drive a train in 3D. F1 lists the keys."""
    size_px, viewpoint = _size(size) if size else None, _viewpoint(camera) if camera else None
    with reporting(message_box=not offscreen):
        server = None if connect is None else _server(connect, save=save, log=log, fly=fly, time_speed=time_speed != 1)
        from run.workers import Workers

        hired = _waiting.pop() if _waiting else Workers() if view == _View.IN_3D else contextlib.nullcontext()
        with hired as workers:  # First, to start up while this process does.
            gc.disable()  # Importing makes a great many objects and no garbage.
            from run.drive import run_drive
            from run.drive_options import DriveOptions
            from run.start import StartOptions

            options = DriveOptions(
                view=view.value,
                connect=server,
                autopilot=autopilot,
                seconds=0 if offscreen and seconds is None else seconds,
                save=save,
                log=log,
                report=report,
                offscreen=offscreen,
                size_px=size_px,
                preset=preset,
                hud=not no_hud,
                role=role,
                viewpoint=viewpoint,
                fps=fps,
                time_speed=time_speed,
                fly_kmh=fly,
                screenshot=screenshot,
                trace=trace,
            )
            run_drive(StartOptions(**vars(start)), options, workers)


@app.command()
@_with_start_options
def simulate(
    start: _Start,
    autopilot: Annotated[bool, Option("--autopilot", help="Always on here.")] = True,
    seconds: Seconds = None,
    save: SaveFile = None,
    log: Log = None,
    report: Report = None,
) -> None:
    """Run on autopilot with no graphics, as fast as possible, and print a summary."""
    with reporting(message_box=False):
        from run import simulation
        from run.saving import open_start
        from run.start import StartOptions

        opened = open_start(StartOptions(**vars(start)))
        simulation.simulate(opened, seconds=seconds, log=log, report=report, save=save)


@app.command()
@_with_start_options
def serve(
    start: _Start,
    host: Annotated[
        str, Option(metavar="H", help="The address to listen at. 0.0.0.0 lets other computers join, encrypted.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="With 0, the system picks a free one.")] = 0,
    encrypt: Annotated[bool, Option("--encrypt", help="Encrypt on this computer too, as for a tunnel.")] = False,
    time_speed: TimeSpeed = 1,
    seconds: Seconds = None,
    save: SaveFile = None,
    report: Report = None,
    lease: Annotated[Path | None, Option(hidden=True)] = None,
) -> None:
    """Run the simulator alone, and print the address by which viewers join it."""
    with reporting(message_box=False):
        from run.remote import serving
        from run.start import StartOptions

        options = serving.ServeOptions(
            host=host,
            port=port,
            encrypted=encrypt,
            time_speed=time_speed,
            seconds=seconds,
            save=save,
            report=report,
            lease=lease,
        )
        serving.serve(StartOptions(**vars(start)), options)


# The names of terrain files begin with a minus.
@app.command("inspect", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def inspect_content(
    files: Annotated[list[Path], Argument(metavar="FILE...")],
    as_json: Annotated[bool, Option("--json", help="Write JSON for scripts.")] = False,
) -> None:
    """Show what content files hold."""
    from run.inspection import inspect_files

    raise typer.Exit(inspect_files(files, as_json))


app.command()(check)
app.command()(journeys)
app.command(cls=PlanCommand)(plan)
app.command()(airline)
app.command()(career)


@app.command()
def prepare() -> None:
    """Build the demo and compile the kernels now, so that the first drive need not wait for them."""
    from common.errors import FatalError
    from demo.install import demo_folder
    from run.kernels import begin_compiling, load_kernels

    begin_compiling()
    try:
        demo_folder()
    except FatalError as error:
        sys.exit(str(error))
    load_kernels()


@app.command(hidden=True)
def standby(menu_id: int, progress: Path) -> None:
    """For the menu: get ready, and wait for a command line."""
    from run.workers import Workers

    with Workers(spare_cpus=0) as workers:  # This process will have little to do while they load.
        from run.standby import await_arguments

        if arguments := await_arguments(menu_id, progress):
            from run.process_age import restart_clock

            restart_clock()
            _waiting.append(workers)
            app(arguments, prog_name="footplate-run")


def _server(url: str, **servers_own: object) -> "Address":
    """An address that is read from the input shows in no list of processes, and in no shell's history."""
    from common.errors import UsageError
    from run.remote.address import read_address

    for name in filter(servers_own.get, servers_own):
        raise UsageError(
            f"--{name.replace('_', '-')} needs a simulator on this computer, so it cannot go with --connect."
        )
    if url == "-" and sys.stdin.isatty():
        print("The host's address: ", end="", flush=True)
    return read_address(sys.stdin.readline(1000) if url == "-" else url)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,5})\s*[xX*]\s*(\d{1,5})\s*", text)
    if not found or not all(
        least // 4 <= int(side) <= most
        for least, side, most in zip(SMALLEST_WINDOW, found.groups(), LARGEST_WINDOW, strict=True)
    ):
        raise typer.BadParameter(
            "give a width and height such as 1280x720, from 80x50 to 16384x16384", param_hint="--size"
        )
    return int(found[1]), int(found[2])


def _viewpoint(text: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        numbers = ()
    if len(numbers) != 7 or not all(abs(number) < _FARTHEST for number in numbers):
        raise typer.BadParameter("give seven numbers, TILE_X,TILE_Z,X,Y,Z,HEADING_DEG,PITCH_DEG", param_hint="--camera")
    return numbers


def main() -> None:
    encoding = "utf-8" if sys.platform == "win32" else None  # There a pipe or a file would get the old code page.
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(encoding=encoding, errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and no matrix here is large.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # Else numba imports it, for nothing that we use.
    atexit.register(gc.freeze)  # Spares a last sweep of numba's objects.
    app(prog_name="footplate-run")
