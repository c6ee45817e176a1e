"""Saves as the commands use them: starting from one, and writing one by hand, on quitting and every few minutes.

The state is taken on the thread that owns the simulator. In play, another thread writes it, so no frame waits for the
disk. Only saves that nobody asked for are ever deleted.
"""

import contextlib
import dataclasses
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import count, filterfalse
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

import msgspec

from common.errors import FatalError, UsageError
from common.save_files import SUFFIX, Header, Kind, damaged, saves_folder
from common.tracing import span
from common.warnings_log import warn
from common.wording import legible
from demo.install import Progress
from msts.content import Content
from run.outputs import WritingError, explaining
from run.start import Start, StartOptions, resolve_start
from simulator.activity.views import ReadBriefing
from simulator.passengers.commands import SetCustom
from simulator.recorder import KEYFRAME_S, Recorder
from simulator.saves import Fingerprint, Outlook, Save, fingerprint_of, read_save, write_save

if TYPE_CHECKING:
    from simulator.simulator import Simulator

AUTOSAVE_S = 180.0
"""Of real time, not counting pauses."""
MOST_KEPT = {Kind.AUTOSAVE: 5, Kind.ON_QUITTING: 20}

_FROM_A_SAVE = ("resume", "replay")
_BEFORE_THEY_WERE_CHOICES = {"living_world": False}
Picture = Callable[[], bytes]
"""Gives a JPEG, or nothing. It may wait for a frame."""


def open_start(options: StartOptions, progress: Progress | None = None) -> Start:
    """As `resolve_start`, but a save supplies the choices. A route beside it says where the route is now."""
    file = options.resume or options.replay
    if not file and options.career is not None:
        from run.airlines.career import start_in_career  # No other run loads the airline.

        return start_in_career(options, progress)
    if not file:
        return resolve_start(options, progress)
    if sum(value is not None for name, value in vars(options).items() if name != "route") > 1:
        raise UsageError("A save holds its own start, so --resume and --replay go with no other start option.")
    save = read_save(file)
    try:
        choices = _BEFORE_THEY_WERE_CHOICES | _recoded(save.choices, unquote)
        saved = msgspec.convert(choices | dict.fromkeys(_FROM_A_SAVE), StartOptions)
    except ValueError as error:
        raise damaged(file, str(error)) from error
    try:
        route = options.route or where_now(saved.route, os.path.isdir)
        saved = dataclasses.replace(saved, route=route, timetable=where_now(saved.timetable, os.path.isfile))
        start = resolve_start(saved, progress)
        saved = dataclasses.replace(start.options, resume=options.resume, replay=options.replay)
        start = dataclasses.replace(start, options=saved, save=save)
        if save.career:
            from run.airlines.career import with_saved_career

            start = with_saved_career(start, save.career, file)
        save.fingerprint.check(_fingerprint(start), file)
    except UsageError as error:
        raise FatalError(f"The save {file} needs content that is no longer there. {error}") from error
    return start


def start_recording(start: Start, simulator: "Simulator", keyframe_s: float = KEYFRAME_S) -> Recorder:
    """Takes the simulator to the end of the start's save, if it has one, or for a replay to its beginning."""
    recorder = Recorder(simulator, keyframe_s)
    if start.save and (file := start.options.resume or start.options.replay):
        recorder.open(start.save.history, file, replay=bool(start.options.replay))
    elif start.career:
        recorder.apply(SetCustom(start.career.custom))
    return recorder


def end_career_drive(start: Start, simulator: "Simulator") -> None:
    """Months pass, and the news is printed."""
    if start.career and not start.options.replay:
        from run.airlines.career import finish_drive

        print(finish_drive(start, start.career, simulator))


class Saver:
    def __init__(
        self, start: Start, recorder: Recorder, ask_for_picture: Callable[[], Picture] = lambda: bytes
    ) -> None:
        self.recorder, self._start, self._ask_for_picture = recorder, start, ask_for_picture
        self._fingerprint = _fingerprint(start)
        self._career = msgspec.json.encode(start.career) if start.career else b""
        self._writer = ThreadPoolExecutor(1, "saver")
        self._writing: list[Future[str]] = []
        self.outlook: Callable[[], Outlook | None] = lambda: start.save.outlook if start.save else None
        """A 3D view puts its own here."""
        self._played_s = 0.0
        self._first_tick = recorder.simulator.tick

    def write(self, file: Path, picture: Picture = bytes) -> None:
        """At once. Raises `FatalError` if it cannot."""
        _write(file, *self._take(Kind.BY_HAND), picture)

    def save(self, kind: Kind = Kind.BY_HAND) -> None:
        """Into the saves folder, in the background. `news` tells how it went."""
        self._writing.append(self._file_away(kind, self._ask_for_picture()))

    def rewind(self, seconds: float) -> float:
        with span("rewind"):
            return self.recorder.rewind(seconds)

    @property
    def is_replaying(self) -> bool:
        return self.recorder.is_replaying

    def news(self) -> list[str]:
        told = []
        while self._writing and self._writing[0].done():
            told.append(self._writing.pop(0).result())
        return list(filter(None, told))

    def autosave(self, played_s: float) -> None:
        self._played_s += played_s
        if self._played_s >= AUTOSAVE_S and not self.is_replaying:
            self._played_s = 0.0
            self.save(Kind.AUTOSAVE)

    def save_on_quitting(self, picture: Picture = bytes) -> str:
        """Waits for the disk. Returns why it is not saved, or nothing."""
        if self.recorder.simulator.tick == self._first_tick or self.is_replaying:
            return ""
        return self._file_away(Kind.ON_QUITTING, picture).result()

    def close(self) -> None:
        """Waits for what is being written."""
        self._writer.shutdown()

    def _file_away(self, kind: Kind, picture: Picture) -> Future[str]:
        opened = self._start.options.resume or self._start.options.replay
        return self._writer.submit(_file_away, *self._take(kind), picture, opened.name if opened else "")

    def _take(self, kind: Kind) -> tuple[Header, Callable[[], Save]]:
        start = self._start
        title = self.recorder.query(ReadBriefing()).title or (start.path.stem if start.path else "Exploring")
        snapshot = self.recorder.simulator.snapshot()
        east_m, _, north_m = snapshot.trains[snapshot.cab.train].bogie_position_m[snapshot.cab.car, 0].tolist()
        header = Header(legible(start.route.name[:200]), legible(title[:200]), snapshot.clock_s, time.time(), kind)
        with span("take a save"):
            choices, history = _recoded(_choices(start), quote), self.recorder.take_history()
        outlook = self.outlook()
        return header, lambda: Save(choices, self._fingerprint, history(), (east_m, north_m), self._career, outlook)


def _choices(start: Start) -> dict[str, str | int | None]:
    """With what was left to a default now named, since the first path or train of a folder may not stay the first."""
    files = {"activity": start.activity, "timetable": start.timetable, "consist": start.consist}
    files["path"] = None if start.activity else start.path
    is_outside = start.timetable and not start.timetable.is_relative_to(start.content.route)
    typed = {name: value for name, value in vars(start.options).items() if name not in _FROM_A_SAVE}
    return typed | {
        "route": route_name(start.content),
        "train": start.train or None,
        "living_world": start.living_world,
        **{name: file.name for name, file in files.items() if file},
        **({"timetable": os.fsdecode(start.timetable)} if start.timetable and is_outside else {}),
    }


def route_name(content: Content) -> str:
    """The demo's folder changes with each version."""
    return content.route.name if content.route.is_relative_to(content.demo) else os.fsdecode(content.route)


def _recoded(choices: dict[str, str | int | None], code: Callable[..., str]) -> dict[str, str | int | None]:
    return {
        name: code(str(each), errors="surrogatepass") if isinstance(each, str) else each
        for name, each in choices.items()
    }


def where_now(path: str | None, is_there: Callable[[str], bool]) -> str | None:
    """What has moved is looked for by name. So is anything on a network, which a stranger's save must not call."""
    if path is None or (not path.replace("\\", "/").startswith(("//", "/??/")) and is_there(path)):
        return path
    return path.replace("\\", "/").rpartition("/")[2]


def _fingerprint(start: Start) -> Fingerprint:
    cars = (car.source for car in start.scenario.trains[0].formation.cars)
    files = (Path(file) for file in (start.activity, start.timetable, start.path, start.consist, *cars) if file)
    return fingerprint_of(start.scenario, (file for file in files if not file.is_relative_to(start.content.demo)))


def _write(file: Path, header: Header, save: Callable[[], Save], picture: Picture) -> None:
    with explaining(file), span("write a save"):
        write_save(file, msgspec.structs.replace(header, thumbnail=picture()), save())


def _file_away(header: Header, save: Callable[[], Save], picture: Picture, opened: str) -> str:
    """Returns what to tell the player. Old saves go only once the new one is safely written, and never `opened`."""
    folder, when = saves_folder(), datetime.now()
    names = (f"{header.kind} {when + timedelta(milliseconds=later):%Y-%m-%d %H.%M.%S.%f}"[:-3] for later in count())
    file = next(filterfalse(os.path.lexists, (folder / f"{name}{SUFFIX}" for name in names)))
    try:
        _write(file, header, save, picture)
    except FatalError as error:
        warn(folder, f"{error} The game was not saved.")
        return f"Not saved: {error.reason if isinstance(error, WritingError) else error}"
    if most := MOST_KEPT.get(header.kind):
        with contextlib.suppress(OSError):  # Another copy of the game may be doing the same.
            alike = folder.glob(f"{header.kind} ????-??-?? ??.??.??.???{SUFFIX}")
            others = (other for other in alike if other.name not in (file.name, opened))
            for old in sorted(others, key=lambda other: (other.stat().st_mtime_ns, other.name))[: 1 - most]:
                old.unlink()
    return "Saved" if header.kind == Kind.BY_HAND else ""
