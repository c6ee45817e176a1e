"""Careers as the commands use them: starting a drive in one, moving it on afterwards, and `footplate-run career`.

A drive moves its career on only from the state in which it found it. So finishing a save twice counts once.
"""

import dataclasses
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec

from common import careers
from common.careers import USUAL_AIRLINES, Standing, career_file, date_text, decode_career, read_career, tidy_name
from common.errors import FatalError, UsageError
from common.warnings_log import warn
from common.wording import counted
from demo.install import Progress
from msts.content import Content
from msts.route import Route
from run.outputs import write_output
from run.saving import route_name, where_now
from run.start import Start, StartOptions, named_route, resolve_start
from run.tables import print_table
from simulator.activity.views import TakeTally
from simulator.airline.career import Career, after_drive, begin_career
from simulator.airline.core.market import Railway
from simulator.passengers.queries import TakeCustom, TakePerformance

if TYPE_CHECKING:
    from simulator.simulator import Simulator

SHORTEST_DRIVE_S = 300.0
"""One that is left sooner, unfinished, does not count."""
_MOST_NEWS = 12


def start_in_career(options: StartOptions, progress: Progress | None) -> Start:
    """A career that does not exist yet begins on the route that is named."""
    if options.living_world is False:
        raise UsageError("A career needs the living world, so it does not go with --no-living-world.")
    file = career_file(name := options.career or "")
    career = read_career(file, Career) if os.path.lexists(file) else None
    route = options.route or (where_now(career.folder, os.path.isdir) if career else None)
    try:
        start = resolve_start(dataclasses.replace(options, route=route, living_world=True), progress)
    except UsageError as error:
        if options.route or not career or route == career.folder:
            raise
        moved = f'The route of the career "{career.name}" is no longer at {career.folder}. Name its new folder.'
        raise UsageError(f"{error}\n{moved}") from error
    if not career:
        _begin(name, start.content, start.route, USUAL_AIRLINES, start.seed)
        career = read_career(file, Career)
    if not career.is_on(start.content.route, start.route.name):
        raise UsageError(
            f'The career "{career.name}" is on {career.route_name}. Name no route, or begin another career.'
        )
    return dataclasses.replace(start, career=career)


def with_saved_career(start: Start, data: bytes, file: Path) -> Start:
    return dataclasses.replace(start, career=decode_career(data, Career, file))


def finish_drive(start: Start, career: Career, simulator: "Simulator") -> str:
    """Returns what to tell the player."""
    if simulator.clock_s - start.clock_s < SHORTEST_DRIVE_S and not (
        start.scenario.workings and simulator.query(TakeTally()).is_over
    ):
        return f"{career.name}: no time passes after a drive of under {SHORTEST_DRIVE_S / 60:.0f} minutes"
    try:
        performance, file = simulator.query(TakePerformance()), career_file(career.name)
        railway, custom = Railway(*performance) if performance else None, simulator.query(TakeCustom()) or {}
        later = after_drive(career, start.content, start.route, railway, custom)
        now = read_career(file, Career)
        if (now.mark, now.drives) != (career.mark, career.drives):
            return f"{career.name} has moved on since this drive began, so it stays as it is"
        _write(msgspec.structs.replace(later, route=_where(start.content)))
    except FatalError as error:
        warn(careers.careers_folder(), f"{error} The career stays as it was.")
        return f"{career.name} stays as it was. {error}"
    news = [story.text for story in later.outlook.news if story.month >= career.industry.month][::-1]
    return "\n".join([f"{career.name}: it is now {date_text(later.industry.month)}", *news[:_MOST_NEWS]])


def run_career(name: str | None, route: str | None, is_new: bool, airlines: int, seed: int, as_json: bool) -> None:
    if name is None:
        if is_new:
            raise UsageError("Give the new career a name.")
        rows = list(map(_row, careers.list_careers()))
        return print(json.dumps(rows, indent=2)) if as_json else print_table(counted(len(rows), "career"), rows)
    is_there = os.path.lexists(file := career_file(name))
    if is_new and (is_there or not _begin(name, *named_route(route), airlines, seed)):
        raise UsageError(f'There is already a career "{name}".')
    if not (is_new or is_there):
        raise UsageError(f'There is no career "{name}". --new begins it.')
    if route is not None and not is_new:
        raise UsageError("A career keeps to its route, so a route goes only with --new.")
    career = read_career(file, Career)
    return print(json.dumps(_row(career) | msgspec.to_builtins(career.outlook))) if as_json else _tell(career)


def _begin(name: str, content: Content, route: Route, airlines: int, seed: int) -> bool:
    """False if another copy of the game began one of that name during the survey. That one is kept."""
    career = begin_career(tidy_name(name), os.urandom(8).hex(), _where(content), content, route, airlines, seed)
    if is_free := not os.path.lexists(career_file(name)):
        _write(career)
    return is_free


def _where(content: Content) -> str:
    return quote(route_name(content), safe="/\\: ", errors="surrogatepass")


def _write(career: Career) -> None:
    """Never with what could not be read back."""
    decode_career(data := msgspec.json.encode(career), Career, file := career_file(career.name))
    write_output(file, data, durable=True)


def _row(career: Standing) -> dict[str, object]:
    date = date_text(career.outlook.month)
    return {"name": career.name, "route": career.route_name, "date": date, "drives": career.drives}


def _tell(career: Career) -> None:
    outlook = career.outlook
    rows = [
        {"carrier": each.name, "has": each.remark, "passengers_a_day": round(sum(each.per_day[-1:]))}
        for each in (*outlook.airlines, *outlook.others)
    ]
    print_table(f"{career.name}, on {career.route_name}: {date_text(outlook.month)}", rows)
    print()
    print_table("The latest news", [{"when": date_text(n.month), "news": n.text} for n in outlook.news[:_MOST_NEWS]])
