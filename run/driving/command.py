"""The options of `footplate-run drive`. What it does is in `run.driving.drive`, which is slow to import."""

import contextlib
import gc
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from common.errors import UsageError
from common.settings import LARGEST_WINDOW, SMALLEST_WINDOW, Preset
from run.ending import reporting, suspecting
from run.options import Log, Report, SaveFile, Seconds, StartArguments, TimeSpeed, finite, with_start_options

if TYPE_CHECKING:
    from run.remote.address import Address

_FARTHEST = 1e5


class _View(StrEnum):
    IN_3D = "3d"
    MAP = "map"
    TOWER = "tower"


@with_start_options
def drive(
    start: StartArguments,
    context: typer.Context,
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
        Option(min=0, max=10_000, metavar="KM_PER_H", callback=finite, help="Fly along the player's track."),
    ] = None,
    screenshot: Annotated[Path | None, Option(metavar="F.png", help="Save the last frame.")] = None,
    trace: Annotated[Path | None, Option(metavar="F.json", help="Write a Perfetto trace of all threads.")] = None,
) -> None:
    """Drive a train in 3D. F1 lists the keys."""
    size_px, viewpoint = _size(size) if size else None, _viewpoint(camera) if camera else None
    with reporting(message_box=not offscreen), suspecting(start.resume or start.replay):
        server = None if connect is None else _server(connect, save=save, log=log, fly=fly, time_speed=time_speed != 1)
        from run.driving.workers import Workers

        # A game that has stood by brings the workers that it has started.
        hired = context.obj or (Workers() if view == _View.IN_3D else contextlib.nullcontext())
        with hired as workers:  # First, to start up while this process does.
            gc.disable()  # Importing makes a great many objects and no garbage.
            from run.driving.drive import run_drive
            from run.driving.options import DriveOptions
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


def _server(url: str, **servers_own: object) -> "Address":
    """An address that is read from the input shows in no list of processes, and in no shell's history."""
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
