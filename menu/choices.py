"""Everything that the player has chosen so far, and the `run drive` arguments that follow from it. No drawing.

Call `update` every frame: it asks in the background for the lists that the choices call for, and fills them in as they
arrive. Choosing an activity or a timetable's train sets the train and conditions, which the player may then change.
"""

import os
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from common.clock import DAY_S, clock_text
from common.conditions import Season, Weather
from common.settings import Choice, change_settings, load_settings, root_named, settings_file
from common.warnings_log import collecting
from demo.install import demo_folder
from menu.latest import Latest
from menu.listings import Start, forget_content, list_routes, list_starts, list_trains
from menu.picker import Picker
from msts import catalog
from msts.consist import Consist
from msts.content import Content
from msts.lookup import content_root, find, forget_listings
from msts.route import Route, route_file


class Notice(NamedTuple):
    """A message above the lists, and a file that the player may open from it."""

    text: str
    is_trouble: bool = False
    file: Path | None = None


class Choices:
    def __init__(self) -> None:
        with collecting() as log:
            self.settings = load_settings()
        self.notice = Notice("\n".join(log.lines()), True, settings_file()) if log.lines() else None
        last = self.settings.last
        self.routes: Picker[Route] = Picker(last.route)
        self.starts: Picker[Start] = Picker(last.activity or last.path)
        self.trains: Picker[Consist] = Picker(last.consist)
        self.start_minute, self.season, self.weather = last.start_minute, last.season, last.weather
        self.origin, self.destination = last.origin, last.destination
        self.demo: Path | None = None
        self.demo_progress = (0.0, "")
        self.content: Content | None = None
        self._roots = self.settings.content_roots
        self._followed = (last.route, self.starts.key)
        self._own: tuple[str, int, Season, Weather] | None = None
        self._demo = Latest(lambda: demo_folder(self._hear_progress))
        self._routes, self._starts, self._trains = Latest(list_routes), Latest(list_starts), Latest(list_trains)

    @property
    def is_ready(self) -> bool:
        return bool(self.routes.chosen and self.starts.listing and self.trains.listing)

    @property
    def is_reading(self) -> bool:
        return not self.routes.listing or (self.routes.chosen is not None and not self.is_ready)

    @property
    def start(self) -> Start:
        return self.starts.chosen.item if self.starts.chosen else Start(None)

    def update(self) -> None:
        self.demo = self._demo.get()
        if not self.demo:
            return
        self.routes.fill(self._routes.get(self._roots, self.demo))
        route = self.routes.chosen
        self.content = Content(Path(route.key), self.demo, self._roots) if route else None
        if route and route.key != self._followed[0]:
            self._followed = (route.key, "")
            self.starts.begin_afresh("")
            self.trains.begin_afresh(self.trains.key)
        self.starts.fill(self._starts.get(Path(route.key), route.item) if route else None)
        self.trains.fill(self._trains.get(self.content) if self.content else None)
        if self.starts.chosen and self.starts.key != self._followed[1]:
            self._followed = (self.routes.key, self.starts.key)
            self._follow(self.starts.chosen.item)
        if places := self.start.places:
            self.origin = self.origin if self.origin in places else places[0]
            if self.destination not in places or self.destination == self.origin:
                self.destination = next(place for place in reversed(places) if place != self.origin)

    def drive_arguments(self) -> list[str]:
        """Values are joined to their options, so that none is taken for an option itself."""
        start = self.start
        options = {
            **self._start_options(),
            "consist": self.trains.key if self.trains.chosen else "",
            "time": clock_text(self.start_minute * 60)[:5],
            "season": self.season.value,
            "weather": self.weather.value,
        }
        if start.own_time_s is not None and self.start_minute == start.own_time_s % DAY_S // 60:
            options["time"] = ""  # Its own has seconds too.
        return [self.routes.key, *(f"--{name}={value}" for name, value in options.items() if value)]

    def remember(self) -> None:
        if not self.is_ready:
            return
        activity, path = ("", self.starts.key) if "path" in self._start_options() else (self.starts.key, "")
        conditions = self.start_minute, self.season, self.weather
        last = Choice(self.routes.key, activity, path, self.trains.key, *conditions, self.origin, self.destination)
        if last != self.settings.last:
            self.change(last=last)

    def change(self, **changes: Any) -> None:
        """Changes settings. If they cannot be saved, they hold until the menu closes."""
        self.settings = msgspec.structs.replace(self.settings, **changes)
        try:
            change_settings(**changes)
        except OSError as error:
            self.notice = Notice(f"The settings cannot be saved in {settings_file()}: {error.strerror}.", True)

    def add_folder(self, typed: str) -> str:
        """Takes an install, a folder of routes, a route, or anything in them. Returns why not, or nothing."""
        forget_listings()
        given = folder_named(typed)
        if not os.path.exists(given):  # noqa: PTH110 (never raises)
            return f"There is no folder {given}"
        root = given if _holds_content(given) and not _is_in_install(given) else content_root(given)
        if not _holds_content(root):
            return f"{given} has no ROUTES or TRAINS folder in it, and is not a route."
        if root not in self._roots and root != self.demo:
            with collecting():  # Another copy of the menu may have added some.
                folders = (*self.settings.content_folders, *load_settings().content_folders, str(root))
            self.change(content_folders=tuple(dict.fromkeys(folders)))
        self.read_again()
        routes = [given] if route_file(given) else catalog.route_folders(root)
        self.routes.choose(str(routes[0]) if routes else self.routes.key)
        return ""

    def remove_folder(self, root: Path) -> None:
        self.change(content_folders=tuple(name for name in self.settings.content_folders if root_named(name) != root))
        self.read_again()

    def read_again(self) -> None:
        forget_content()
        self._roots = self.settings.content_roots
        for latest in (self._routes, self._starts, self._trains):
            latest.forget()
        self.routes.fill(None)

    def _start_options(self) -> dict[str, str]:
        start = self.start
        if start.places:
            return {"from": self.origin, "to": self.destination}
        if start.train:
            return {"timetable": start.timetable, "train": start.train.name}
        return {"activity" if start.activity else "path": self.starts.key if self.starts.chosen else ""}

    def _follow(self, start: Start) -> None:
        """The player's own train and conditions come back when an activity is left for a free drive."""
        if start.own_time_s is None and self._own:
            (train, self.start_minute, self.season, self.weather), self._own = self._own, None
            self.trains.choose(train, query=self.trains.query)
        if start.own_time_s is not None:
            self._own = self._own or (self.trains.key, self.start_minute, self.season, self.weather)
            self.start_minute = start.own_time_s % DAY_S // 60
        if start.activity:
            self.season, self.weather = start.activity.season, start.activity.weather
        if start.service or start.train:
            self.trains.choose(start.own_consist, or_none=True)
        elif not self.trains.chosen:
            self.trains.choose(self.trains.key, query=self.trains.query)

    def _hear_progress(self, fraction: float, step: str) -> None:
        self.demo_progress = (fraction, step)


def folder_named(typed: str) -> Path:
    """A path as people paste it, perhaps in quotes. A file stands for its folder."""
    path = os.path.abspath(os.path.expanduser(typed.strip().strip("\"'")))  # noqa: PTH100, PTH111 (keeps links)
    return Path(path).parent if os.path.isfile(path) else Path(path)  # noqa: PTH113


def _holds_content(folder: Path) -> bool:
    return bool(catalog.route_folders(folder) or find(folder, "TRAINS") or find(folder, "GLOBAL"))


def _is_in_install(folder: Path) -> bool:
    """Not so for a whole install that happens to be kept under a folder called Trains."""
    return not any(find(folder, name) for name in ("ROUTES", "TRAINS")) and _holds_content(content_root(folder))
