"""Whether a viewer's content is the server's, and if not, which files differ.

The server names its start. The viewer finds that in its own folders, builds the same scenario, and both take digests:
of what snapshots count by, which must agree, and of each file that was read, which only need be told. Scenery, cabs
and sounds are each viewer's own affair.
"""

import dataclasses
import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from common.errors import ContentError, FatalError, UsageError
from common.folders import plans_folder, typed_path
from common.settings import load_settings
from common.sources import noting_sources
from common.warnings_log import warn
from demo.install import Progress, demo_folder
from msts import catalog
from msts.container import decode, read_body
from msts.names import find_name, plain
from msts.route import route_file
from run.remote.greeting import Digests, Names, as_text
from run.start import Start, StartOptions, resolve_start
from simulator.saves import fingerprint_of

_SCENERY = (".w", ".s", ".sd", ".t", ".raw", ".ace")
_STOCK = ("the trains", "where the trains start")
"""A stand-in may take a vehicle's place, as long as there is one for each."""
_MOST_NAMED = 6


class Survey(NamedTuple):
    start: Start
    title: str
    names: Names
    digests: Digests


def survey_of(start: Start) -> Survey:
    start = dataclasses.replace(start)  # Without its scenario, which must be seen being read.
    with noting_sources() as sources:
        scenario = start.scenario
    chosen = route_file(start.content.route), start.activity, start.timetable, start.path, start.consist
    copies = defaultdict[str, set[int]](set)
    for file in {*filter(None, chosen), *map(Path, sources)}:
        if file.suffix.lower() not in _SCENERY and os.path.isfile(file):  # noqa: PTH113 (never raises)
            copies[plain(_name(file))].add(_digest(file))
    files = {name: sum(copies[name]) for name in sorted(copies)}
    shape = {name: digest for name, digest in fingerprint_of(scenario, ()).shape.items() if name not in _STOCK}
    shape["the make-up of the trains"] = zlib.crc32(
        msgspec.msgpack.encode([len(each.cars) for each in scenario.formations])
    )
    task = scenario.task.title.removesuffix(f": {start.train}")
    title = task if start.route.name in task else ": ".join(filter(None, (start.route.name, task)))
    return Survey(start, as_text(title), _names_of(start), Digests(shape, files))


def own_start(
    names: Names, theirs: Digests, given: StartOptions, progress: Progress | None = None
) -> tuple[Start, str]:
    """Also returns what to tell the player of differences that can be lived with. Others raise `FatalError`.

    `given` may say where the route is, or a timetable that is in no folder of the route's.
    """
    try:
        options = _options_for(names, _route_folder(names.route, given.route, progress), given.timetable)
        start = dataclasses.replace(resolve_start(options, progress), clock_s=names.clock_s)
        survey = survey_of(start)
    except UsageError as error:
        raise FatalError(f"The server runs {names.route}, with content that this computer lacks. {error}") from error
    ours = survey.digests
    files = list(_differences(theirs.files, ours.files))
    named = "; ".join(files[:_MOST_NAMED]) + f"; and {len(files) - _MOST_NAMED} more" * (len(files) > _MOST_NAMED)
    for each in files:
        warn(start.content.route, f"compared with the server's content, {each}; using what is here")
    if unlike := [name for name in ours.shape | theirs.shape if ours.shape.get(name) != theirs.shape.get(name)]:
        raise FatalError(
            f"This computer's content is not the server's, in {', '.join(unlike)}. "
            f"{named + '. ' if named else ''}Both need the same version of {names.route} and of its trains."
        )
    return survey.start, named and f"Your content is not quite the server's: {named}"


def _differences(theirs: dict[str, int], ours: dict[str, int]) -> Iterator[str]:
    yield from (f"{name} is different" for name in theirs if ours.get(name, theirs[name]) != theirs[name])
    yield from (f"{name} is missing" for name in theirs if name not in ours)


def _digest(file: Path) -> int:
    """Of its words, whatever their case, encoding, spacing or line ends."""
    try:
        return zlib.crc32(b" ".join(decode(read_body(file)).encode().lower().split()))
    except ContentError:
        return 0


def _name(file: Path) -> str:
    return as_text(file.name.replace("\\", " "))


def _names_of(start: Start) -> Names:
    files = {"activity": start.activity, "timetable": start.timetable, "consist": start.consist, "path": start.path}
    if start.activity:  # It names its own, unless the host has chosen others.
        files |= {"path": None, "consist": start.consist if start.options.consist else None}
    named = {kind: _name(file) if file else None for kind, file in files.items()}
    origin, destination = map(as_text, start.places) if start.places else (None, None)
    return Names(
        route=_name(start.content.route),
        train=as_text(start.train) or None,
        origin=origin,
        destination=destination,
        clock_s=max(float(start.clock_s), 0.0),
        season=start.season,
        weather=start.weather,
        seed=start.seed,
        living_world=start.living_world,
        **named,
    )


def _route_folder(name: str, given: str | None, progress: Progress | None) -> Path:
    """The server's word is only ever compared with the names in the content folders: it is never opened."""
    roots = (*load_settings().content_roots, demo_folder(progress))
    inside = catalog.route_folders(typed_path(given)) if given else []
    if given and len(inside) < 2:
        return inside[0] if inside else catalog.find_route(given, roots)
    folders = inside or [folder for root in roots for folder in catalog.route_folders(root)]
    return folders[find_name(name, "route", list(map(_name, folders)))]


def _options_for(names: Names, route: Path, timetable: str | None) -> StartOptions:
    if names.timetable and not timetable:
        files = [*catalog.timetable_files(route), *catalog.timetable_files(plans_folder(route))]
        timetable = str(files[find_name(names.timetable, "timetable", list(map(_name, files)))])
    same = "activity", "path", "consist", "train", "origin", "destination", "season", "weather", "seed", "living_world"
    chosen = {name: getattr(names, name) for name in same}
    return StartOptions(str(route), timetable=names.timetable and timetable, **chosen)
