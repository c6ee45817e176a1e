"""The options of `footplate-run serve`. What it does is in `run.remote.serving`, which is slow to import."""

from pathlib import Path
from typing import Annotated

from typer import Option

from run.ending import reporting, suspecting
from run.options import Report, SaveFile, Seconds, StartArguments, TimeSpeed, with_start_options


@with_start_options
def serve(
    start: StartArguments,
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
    with reporting(message_box=False), suspecting(start.resume or start.replay):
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
