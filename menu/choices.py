"""Everything that the player has chosen so far, and the `run drive` arguments that follow from it. No drawing.

Call `update` every frame: it asks in the background for the lists that the choices call for, and fills them in as they
arrive. Choosing an activity or a timetable's train sets the train and conditions, which the player may then change.
"""

import os
from pathlib import Path
from typing import Any

import msgspec

from common.clock import DAY_S, hour_and_minute
from common.conditions import Season, Weather
from common.results import Outcome
from common.save_files import Header
from common.settings import Choice, change_settings, load_settings, root_named, settings_file
from common.warnings_log import collecting
from common.wording import journey_text
from demo.install import demo_folder
from menu.careers import Careers
from menu.children import Notice, Report
from menu.installs import folder_named, install_of, installs_on_this_computer
from menu.kinds.kind import Start
from menu.latest import Latest
from menu.listings import (
    BUILT_IN,
    forget_content,
    list_folders,
    list_routes,
    list_saved_games,
    list_starts,
    list_trains,
)
from menu.picker import Picker
from menu.planning import Planning, title_of
from menu.readiness import Verdicts
from menu.rows import Row
from msts import catalog
from msts.content import Content
from msts.lookup import forget_listings
from msts.route import Route, route_file
from run.demo_routes import EASIEST_TRAIN

_AS_SIGNALLER = "--view=tower", "--autopilot"
_NO_START = Start(description="This route has no activities or paths, so the game will choose a place.")


class Choices:
    def __init__(self) -> None:
        with collecting() as log:
            self.settings = load_settings()
        self.notice = Notice("\n".join(log.lines()), True, settings_file()) if log.lines() else None
        self.report: Report | None = None
        """Of the last drive."""
        last = self.settings.last
        self.folders: Picker[Path | None] = Picker("")
        self.routes: Picker[Route] = Picker(last.route)
        self.starts: Picker[Start] = Picker(last.activity or last.path, is_in_groups=True)
        easiest = f"{EASIEST_TRAIN}.con"
        self.trains: Picker[Path] = Picker(last.consist or easiest, usual=easiest)
        self.saves: Picker[Header] = Picker("")
        self.verdicts, self.careers = Verdicts(), Careers(last.career)
        self.start_minute, self.season, self.weather = last.start_minute, last.season, last.weather
        self.origin, self.destination = last.origin, last.destination
        self.is_signaller = False
        self.demo: Path | None = None
        self.demo_progress = (0.0, "")
        self.content: Content | None = None
        self._planning: Planning | None = None
        self._planned_train: object = None
        self._roots = self.settings.content_roots
        self._followed = (last.route, self.starts.key)
        self._own: tuple[str, int, Season, Weather] | None = None
        self._offered: Row[Start] | None = None
        self._demo = Latest(lambda: demo_folder(self._hear_progress))
        self._found: Latest[[], list[str]] | None = Latest(installs_on_this_computer)
        self._folders, self._routes, self._saves = Latest(list_folders), Latest(list_routes), Latest(list_saved_games)
        self._starts, self._trains = Latest(list_starts), Latest(list_trains)
        self.routes.choose(last.route, or_none=True)  # Until the demo is there to be the first.

    @property
    def is_ready(self) -> bool:
        return bool(self.routes.chosen and self.starts.listing and self.trains.listing)

    @property
    def is_reading(self) -> bool:
        lists = self.demo, self.routes.listing, self.folders.listing, self.saves.listing
        is_busy = bool(self._found) or self.careers.is_reading
        return not all(lists) or is_busy or (self.routes.chosen is not None and not self.is_ready)

    @property
    def planning(self) -> Planning | None:
        """While the planner is the chosen start."""
        return self._planning if self.starts.chosen and self.starts.chosen.item.is_planned else None

    @property
    def start(self) -> Start:
        listed = self.starts.chosen.item if self.starts.chosen else _NO_START
        return (self.planning and self.planning.start) or listed

    @property
    def start_title(self) -> str:
        if self.planning and self.planning.chosen:
            return title_of(self.planning.chosen[1])
        if self.start.places:
            return f"{self.origin} \N{EN DASH} {self.destination}"
        return self.starts.chosen.title if self.starts.chosen else "Anywhere"

    @property
    def time_text(self) -> str:
        return hour_and_minute(self.start_minute * 60)

    @property
    def is_tutorial(self) -> bool:
        firsts = (picker.rows[:1] == (picker.chosen,) for picker in (self.routes, self.starts))
        return all(firsts) and self.routes.chosen is not None and self.routes.chosen.group == BUILT_IN

    @property
    def can_signal(self) -> bool:
        """Only an activity or a timetable has trains to be signalled."""
        return bool(self.start.options.keys() & {"activity", "timetable"} or self.planning) and not self.is_tutorial

    @property
    def next_job(self) -> Row[Start] | None:
        """The start after the chosen one, among those of its kind that have a time of their own."""
        rows, chosen = self.starts.rows, self.starts.chosen
        later = rows[rows.index(chosen) + 1 :] if chosen else ()
        return next(
            (row for row in later if chosen and row.group == chosen.group and row.item.time_s is not None), None
        )

    @property
    def is_next_job(self) -> bool:
        """Whether the chosen start is the one that followed the last drive."""
        return self._offered is not None and self._offered is self.starts.chosen

    @property
    def is_metric(self) -> bool:
        return self.settings.is_metric(self.routes.chosen.item.metric if self.routes.chosen else True)

    def journey_text(self, distance_m: float) -> str:
        return journey_text(distance_m, self.is_metric)

    def update(self) -> None:
        self.verdicts.update()
        self.notice = self.careers.update() or self.notice
        self.saves.fill(self._saves.get())
        if self._found and (found := self._found.get()) is not None:
            self._found = None
            self._add_found(found)
        if not self.demo and (demo := self._demo.get()):
            self.demo = demo
            self.routes.fill(None)
            self.routes.choose(self.routes.key, query=self.routes.query)
        self.routes.fill(self._routes.get(self._roots, self.demo))
        self.folders.fill(self._folders.get(self._roots, self.routes.listing) if self.routes.listing else None)
        self.routes.show_group(self.folders.key)
        self._update_route()
        self._update_planning()

    def close(self) -> None:
        if self._planning:
            self._planning.close()
        self._planning = None

    def is_written(self) -> bool:
        """Whether the start's files are there. A planned day's are written when this is first asked."""
        if not self.planning:
            return True
        if self.planning.get_ready() and not self.planning.timetable:
            self.notice = Notice(self.planning.error, is_trouble=True)
        return bool(self.planning.timetable)

    def drive_arguments(self) -> list[str]:
        career = [f"--career={self.careers.played}"] if self.careers.playing(self.routes.chosen) else []
        return [*self.start_arguments(), *career, *(_AS_SIGNALLER if self.is_signaller else ())]

    def start_arguments(self) -> list[str]:
        """`serve` takes these too. Values are joined to their options, so that none is taken for an option."""
        start = self.start
        options = {
            **start.options,
            **({"from": self.origin, "to": self.destination} if start.places else {}),
            "consist": self.trains.key if self.trains.chosen else "",
            "time": self.time_text,
            "season": self.season.value,
            "weather": self.weather.value,
        }
        if start.time_s is not None and self.start_minute == start.time_s % DAY_S // 60:
            options["time"] = ""  # Its own has seconds too.
        return [self.routes.key, *(f"--{name}={value}" for name, value in options.items() if value)]

    def came_back(self, ending: Report | Notice) -> None:
        """From a drive. After the chosen job has been done, the next is chosen."""
        self.report, self.notice = (ending, None) if isinstance(ending, Report) else (None, ending)
        self._saves.forget()
        self.careers.read_again()
        self.saves.begin_afresh("")
        result, done = self.report.activity if self.report else None, self.starts.chosen
        self._offered = None
        if result and done and result.outcome == Outcome.SUCCESS and done.title in " ".join(result.title.split()):
            self.take_next_job()

    def take_next_job(self) -> None:
        if job := self.next_job:
            self._offered = job
            self.starts.choose(job.key)

    def remember(self) -> None:
        if not self.is_ready:
            return
        activity, path = ("", self.starts.key) if "path" in self.start.options else (self.starts.key, "")
        conditions = self.start_minute, self.season, self.weather
        last = Choice(
            self.routes.key,
            activity,
            path,
            self.trains.key,
            *conditions,
            self.origin,
            self.destination,
            self.careers.played,
        )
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
        if not (root := install_of(given)):
            return f"{given} has no ROUTES or TRAINS folder in it, and is not a route."
        self._add_roots([root] if root != self.demo else [])
        routes = [given] if route_file(given) else [entry.file for entry in catalog.routes([root])]
        self.show_route(str(routes[0]) if routes else self.routes.key)
        return ""

    def show_route(self, key: str) -> None:
        """Whichever content folder it is in."""
        self.folders.choose("")
        self.routes.show_group("")
        self.routes.choose(key)

    def remove_folder(self, root: Path) -> None:
        self.change(content_folders=tuple(name for name in self._named_folders() if root_named(name) != root))
        self.read_again()

    def read_again(self) -> None:
        forget_content()
        self._roots = self.settings.content_roots
        for latest in (self._routes, self._starts, self._trains):
            latest.forget()
        self.routes.fill(None)

    def _add_roots(self, roots: list[Path]) -> None:
        if new := [str(root) for root in roots if root not in self._roots]:
            self.change(content_folders=tuple(dict.fromkeys((*self._named_folders(), *new))))
        self.read_again()

    def _named_folders(self) -> list[str]:
        """With any that another copy of the menu has added."""
        with collecting():
            return list(dict.fromkeys((*self.settings.content_folders, *load_settings().content_folders)))

    def _add_found(self, folders: list[str]) -> None:
        if new := [folder for folder in folders if folder not in self.settings.found_folders]:
            if unknown := [folder for folder in new if Path(folder) not in self._roots]:
                self.notice = self.notice or Notice(f"Found your routes and trains in {', '.join(unknown)}.")
            self.change(found_folders=(*self.settings.found_folders, *new))
            self._add_roots(list(map(Path, new)))

    def _update_route(self) -> None:
        route = self.routes.chosen
        self.content = Content(Path(route.key), self.demo, self._roots) if route and self.demo else None
        if route and route.key != self._followed[0]:
            self._followed = (route.key, "")
            self.starts.begin_afresh("")
            self.trains.begin_afresh(self.trains.key)
        self.starts.fill(self._starts.get(self.content, route.item) if route and self.content else None)
        self.trains.fill(self._trains.get(self.content) if self.content else None)
        if self.starts.chosen and self.starts.key != self._followed[1]:
            self._followed = (self.routes.key, self.starts.key)
            self._follow(self.starts.chosen.item)
        if places := self.start.places:
            self.origin = self.origin if self.origin in places else places[0]
            if self.destination not in places or self.destination == self.origin:
                self.destination = next(place for place in reversed(places) if place != self.origin)

    def _update_planning(self) -> None:
        if self._planning and self._planning.content != self.content:
            self.close()
        if self.content and self.start.is_planned:
            self._planning = self._planning or Planning(self.content)
            self._planning.update()
        start = self.planning.start if self.planning else None
        if (train := start and start.path) != self._planned_train:
            self._planned_train = train
            if start:
                self._follow(start)

    def _follow(self, start: Start) -> None:
        """The player's own train and conditions come back when an activity is left for a free drive."""
        if start.time_s is None and self._own:
            (train, self.start_minute, self.season, self.weather), self._own = self._own, None
            self.trains.choose(train or self.trains.key, query=self.trains.query)
        if start.time_s is not None:
            self._own = self._own or (self.trains.key, self.start_minute, self.season, self.weather)
            self.start_minute = start.time_s % DAY_S // 60
        self.season, self.weather = start.season or self.season, start.weather or self.weather
        if start.consist is not None:
            self.trains.choose(start.consist, or_none=True)
        elif not self.trains.chosen:
            self.trains.choose(self.trains.key, query=self.trains.query)

    def _hear_progress(self, fraction: float, step: str) -> None:
        self.demo_progress = (fraction, step)
