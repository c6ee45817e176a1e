"""`footplate-run`: the command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from common.errors import FatalError
from run.airlines.command import airline, career
from run.checking.command import check
from run.driving.command import drive
from run.ending import reporting, suspecting
from run.options import AsJson, Log, Report, SaveFile, Seconds, StartArguments, with_start_options
from run.planning.command import PlanCommand, plan
from run.remote.command import serve
from run.travel.command import journeys


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Wraps each one's first sentence, which would otherwise be cut short."""
        shown = [(name, each.get_short_help_str(200)) for name, each in self.commands.items() if not each.hidden]
        with formatter.section("Commands"):
            formatter.write_dl(shown)


app = typer.Typer(
    help="Runs Microsoft Train Simulator and Open Rails content.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)

app.command()(drive)


@app.command()
@with_start_options
def simulate(
    start: StartArguments,
    autopilot: Annotated[bool, Option("--autopilot", help="Always on here.")] = True,
    seconds: Seconds = None,
    save: SaveFile = None,
    log: Log = None,
    report: Report = None,
) -> None:
    """Run on autopilot with no graphics, as fast as possible, and print a summary."""
    with reporting(message_box=False), suspecting(start.resume or start.replay):
        from run import simulation
        from run.saving import open_start
        from run.start import StartOptions

        opened = open_start(StartOptions(**vars(start)))
        simulation.simulate(opened, seconds=seconds, log=log, report=report, save=save)


app.command()(serve)


# The names of terrain files begin with a minus.
@app.command("inspect", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def inspect_content(
    files: Annotated[list[Path], Argument(metavar="FILE...")],
    as_json: AsJson = False,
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
    from run.driving.workers import Workers

    with Workers(spare_cpus=0) as workers:  # This process will have little to do while they load.
        from run.driving.standby import await_arguments

        if arguments := await_arguments(menu_id, progress):
            from run.process_age import restart_clock

            restart_clock()
            app(arguments, prog_name="footplate-run", obj=workers)


def main() -> None:
    encoding = "utf-8" if sys.platform == "win32" else None  # There a pipe or a file would get the old code page.
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(encoding=encoding, errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and no matrix here is large.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # Else numba imports it, for nothing that we use.
    atexit.register(gc.freeze)  # Spares a last sweep of numba's objects.
    app(prog_name="footplate-run")
