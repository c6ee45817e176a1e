"""Chooses the path and the train of a start: those that were named, else the activity's, else the best there are.

A wrong name from the player raises `UsageError`. One in an activity gets a warning, and the start goes on without it.
"""

from collections.abc import Callable
from pathlib import Path

from common.errors import ContentError, UsageError
from common.warnings_log import collecting, warn_missing, warn_unusable
from msts import catalog
from msts.activity import Activity, Service, read_activity, read_service, service_file
from msts.consist import Consist
from msts.content import Content
from run.demo_routes import EASIEST_TRAIN

_NO_ACTIVITY = Activity(name="", service="")
"""Its conditions are the defaults: ten o'clock on a clear summer morning."""
_GOODS = "footplate_mixed"
_NO_SERVICE = Service(name="", consist="", path="")


def activity_and_service(file: Path | None, route: Path) -> tuple[Activity, Service]:
    activity, instead = _NO_ACTIVITY, "choosing a path and a train"
    try:
        if file:
            activity = read_activity(file)
            if found := service_file(route, activity):
                return activity, read_service(found)
            warn_missing(f"{activity.service}.srv", instead, used_by=file)
    except ContentError as error:
        warn_unusable(error, instead)
    return activity, _NO_SERVICE


def path_file(name: str | None, service: Service, route: Path, activity: Path | None) -> Path | None:
    if name is not None:
        return catalog.find_path(route, name)
    if activity and service.path:
        wanted = f"{service.path}.pat"
        if found := _named(wanted, lambda: catalog.find_path(route, wanted), "using the route's first path", activity):
            return found
    with collecting():
        paths = catalog.paths(route)
    return next((entry.file for entry in sorted(paths, key=lambda entry: not entry.record.for_player)), None)


def consist_file(
    name: str | None, service: Service, content: Content, activity: Path | None, loaded: bool
) -> Path | None:
    """With `loaded`, the demo's goods train takes the place of a light engine, which could carry nothing."""
    if name is not None:
        return catalog.find_consist(content, name)
    if activity and service.consist:
        wanted = f"{service.consist}.con"
        return _named(wanted, lambda: catalog.find_consist(content, wanted), "using a train of the demo's", activity)
    with collecting():
        consists = catalog.consists(content)

    def rank(file: Path) -> tuple[bool, bool]:
        is_harder_demo = file.is_relative_to(content.demo) and file.stem != EASIEST_TRAIN
        return not file.is_relative_to(content.roots[0]), is_harder_demo

    best_first = sorted(consists, key=lambda entry: rank(entry.file))
    best = next((entry for entry in best_first if _is_ready(entry.record, content)), None)
    if best and loaded and len(best.record.cars) == 1:
        return catalog.consist_named(content, _GOODS)
    return best.file if best else None


def _named(name: str, find: Callable[[], Path], instead: str, activity: Path) -> Path | None:
    try:
        return find()
    except UsageError:
        warn_missing(name, instead, used_by=activity)
        return None


def _is_ready(consist: Consist, content: Content) -> bool:
    return any(car.is_engine for car in consist.cars) and all(content.in_roots(car.reference) for car in consist.cars)
