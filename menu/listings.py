"""The rows of the menu's lists of folders, routes, starts, trains and saves.

The functions here read content, so they run in the background.
"""

import functools
import os
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from common.clock import hour_and_minute
from common.save_files import Header, list_saves
from common.warnings_log import collecting
from common.wording import counted
from menu.kinds import KINDS
from menu.kinds.kind import Shelf, Start
from menu.readiness import lacking_in_file
from menu.rows import Listing, Row, dotted, listing_of, one_line
from msts import catalog
from msts.catalog import Entry
from msts.consist import Skimmed, skim_consist
from msts.content import Content
from msts.lookup import forget_listings
from msts.route import Route
from run.demo_routes import demo_routes

BUILT_IN = "Built in"

_remembered_consist = functools.cache(skim_consist)


def forget_content() -> None:
    forget_listings()
    _remembered_consist.cache_clear()


def list_routes(roots: tuple[Path, ...], demo: Path | None) -> Listing[Route]:
    """The demo's come first, once it is built. A route's group is its content folder."""
    with collecting() as log:
        rows = [_route_row(entry, BUILT_IN, BUILT_IN) for entry in catalog.routes(demo_routes(demo))] if demo else []
        rows.sort(key=lambda row: demo_routes(demo).index(Path(row.key)) if demo else 0)
        homes = {folder: root for root in reversed(roots) if root != demo for folder in catalog.route_folders(root)}
        are_several = len(set(homes.values())) > 1
        for entry in catalog.routes(homes):
            rows.append(_route_row(entry, str(homes[entry.file]), homes[entry.file].name * are_several))
    return listing_of(rows, log)


def list_folders(roots: tuple[Path, ...], routes: Listing[Route]) -> Listing[Path | None]:
    """A folder's key is the group of its routes."""
    counts = Counter(row.group for row in routes.rows)
    rows: list[Row[Path | None]] = [
        Row("", "All content", counted(len(routes.rows), "route"), None),
        Row(BUILT_IN, BUILT_IN, counted(counts[BUILT_IN], "route"), None),
    ]
    for root in roots:
        holds = counted(counts[str(root)], "route") if os.path.isdir(root) else "Not found"  # noqa: PTH112 (never raises)
        rows.append(Row(str(root), root.name or str(root), dotted(holds, str(root)), root))
    return Listing(rows)


def list_starts(content: Content, route: Route) -> Listing[Start]:
    with collecting() as log:
        shelf = Shelf(content, route, catalog.paths(content.route))
        rows = [row for kind in KINDS for row in kind.rows(shelf)]
    return listing_of(rows, log)


def list_trains(content: Content) -> Listing[Path]:
    with collecting() as log:
        entries = catalog.skimmed_consists(content, _remembered_consist)
    names = Counter(entry.name for entry in entries)
    return listing_of((_train_row(content, entry, has_namesake=names[entry.name] > 1) for entry in entries), log)


def list_saved_games() -> Listing[Header]:
    rows = []
    for file, header in list_saves():
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(header.saved_at))
        subtitle = dotted(f"{header.route}, {hour_and_minute(header.clock_s)}", saved)
        rows.append(Row(str(file), header.title, subtitle, header, tag=header.kind))
    return Listing(rows)


def _route_row(entry: Entry[Route], group: str, tag: str) -> Row[Route]:
    description = entry.record.description
    subtitle = one_line(description) or entry.file.name
    return Row(str(entry.file), entry.name, subtitle, entry.record, group, f"{entry.file.name} {description}", tag)


def _train_row(content: Content, entry: Entry[Skimmed], *, has_namesake: bool) -> Row[Path]:
    def lacking() -> Sequence[str]:
        return lacking_in_file(content, entry.file)

    name = entry.file.name
    subtitle = dotted(_make_up(entry.record.engines, entry.record.wagons), name * has_namesake)
    return Row(name, entry.name, subtitle, entry.file, keywords=name[:-4], lacking=lacking)


@functools.cache
def _make_up(engines: int, wagons: int) -> str:
    return (counted(engines, "engine") if engines else "No engine") + f", {counted(wagons, 'car')}" * bool(wagons)
