"""Finds sound files and their waves, and makes up what is missing from the demo's. The result is a `Score`.

A missing file is replaced whole. A file that lacks waves keeps its complete streams, and borrows those of the stand-in
that do the job of the others: much real content names waves that only MSTS itself came with.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from common.errors import ContentError
from common.warnings_log import warn, warn_missing, warn_unusable
from msts.content import Content
from msts.lookup import bare_name, find_file
from msts.sound import Command, Do, SoundGroup, Stream, Trigger, Variable, When, read_sound_group
from msts.sound_events import Event

_OWN_PREFIX = "footplate_"
_NAMES_SHOWN = 3


class Part(NamedTuple):
    """A stream, with its waves found, and what it takes from its group."""

    stream: Stream
    waves: Mapping[str, Path]
    volume: float
    stereo: bool

    @property
    def is_complete(self) -> bool:
        return 2 * len(self.waves) >= len(self.stream.files)

    @property
    def events(self) -> set[int]:
        """Those that start a sound, except the engine's own."""
        starts = (each for each in self.stream.triggers if each.when is When.DISCRETE and each.command.files)
        return {int(each.value) for each in starts} - {Event.POWER_ON}

    @property
    def drones(self) -> bool:
        """It loops by itself, or whenever the engine runs."""
        loops = (each for each in self.stream.triggers if each.command.do in (Do.LOOP, Do.LOOP_BETWEEN_CUES))
        return any(each.when is not When.DISCRETE or each.value == Event.POWER_ON for each in loops)


class Score:
    """A sound file, indexed for playing. A place is the number of a part and that of one of its triggers."""

    def __init__(self, group: SoundGroup, parts: Sequence[Part], *, stands_in: bool) -> None:
        """`stands_in` if it is the demo's, or has the demo's in place of its engine or its horn."""
        self.group, self.parts, self.stands_in = group, parts, stands_in
        self.places: dict[When, list[tuple[int, int]]] = defaultdict(list)
        self.by_event: dict[int, list[tuple[int, int]]] = {}
        thresholds: dict[Variable, set[float]] = defaultdict(set)
        for part, each in enumerate(parts):
            for number, trigger in enumerate(each.stream.triggers):
                self.places[trigger.when].append((part, number))
                if trigger.when is When.DISCRETE:
                    self.by_event.setdefault(int(trigger.value), []).append((part, number))
                elif trigger.when in (When.RISING, When.FALLING):
                    thresholds[trigger.variable].add(trigger.value)
        self.thresholds = [(int(variable), sorted(values)) for variable, values in thresholds.items()]


SILENCE = Score(SoundGroup(), (), stands_in=False)


class Scores:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._shared = [content.route / "SOUND", *(root / "SOUND" for root in content.roots)]
        self._named: dict[tuple[str, str, str], Score] = {}
        self._read: dict[tuple[Path, str], Score] = {}

    def named(self, name: str, stand_in: str, used_by: str) -> Score:
        """`used_by` is the file that names it. `stand_in` is the demo's, as in `diesel_eng`, or is empty."""
        key = name, stand_in, used_by
        if key not in self._named:
            file = self._find(name, [Path(used_by).parent / "SOUND"]) if name else None
            if name and not file and not name.startswith(_OWN_PREFIX):
                warn_missing(bare_name(name), _instead(stand_in), used_by=used_by)
            self._named[key] = self._from_file(file, stand_in) if file else self.own(stand_in)
        return self._named[key]

    def optional(self, name: str, stand_in: str) -> Score:
        """One that MSTS came with and that nothing names, so it is no fault if it is missing."""
        key = name, stand_in, ""
        if key not in self._named:
            file = self._find(name, [])
            self._named[key] = self._from_file(file, stand_in) if file else self.own(stand_in)
        return self._named[key]

    def own(self, stand_in: str) -> Score:
        key = "", stand_in, ""
        if key not in self._named:
            file = find_file(self._content.demo / "SOUND", f"{_OWN_PREFIX}{stand_in}.sms") if stand_in else None
            self._named[key] = self._from_file(file, "") if file else SILENCE
        return self._named[key]

    def of_activity(self, name: str) -> Score:
        """A sound file, or a wave to be played once."""
        if name.lower().endswith(".sms"):
            return self.named(name, "", str(self._content.route / "ACTIVITIES"))
        if not (wave := self._find(name, [])):
            warn_missing(name, _instead(""), used_by=self._content.route / "ACTIVITIES")
            return SILENCE
        stream = Stream((Trigger(When.INITIAL, Command(Do.ONE_SHOT, (name,))),), priority=9)
        return Score(SoundGroup((stream,)), [Part(stream, {name: wave}, 1.0, False)], stands_in=False)

    def _find(self, name: str, first: list[Path]) -> Path | None:
        folders = [*first, *self._shared]
        places = [*((folder, name) for folder in folders), *((folder, bare_name(name)) for folder in folders)]
        return next(filter(None, (find_file(*place) for place in places)), None)

    def _from_file(self, file: Path, stand_in: str) -> Score:
        if (file, stand_in) not in self._read:
            try:
                self._read[file, stand_in] = self._made_whole(file, read_sound_group(file), stand_in)
            except ContentError as error:
                warn_unusable(error, _instead(stand_in))
                self._read[file, stand_in] = self.own(stand_in)
        return self._read[file, stand_in]

    def _made_whole(self, file: Path, group: SoundGroup, stand_in: str) -> Score:
        names = sorted({name for stream in group.streams for name in stream.files})
        found = {name: self._find(name, [file.parent]) or self._find(f"{name}.wav", [file.parent]) for name in names}
        waves = {name: wave for name, wave in found.items() if wave}
        parts = [
            Part(each, {name: waves[name] for name in each.files & waves.keys()}, group.volume, group.stereo)
            for each in group.streams
        ]
        if len(waves) == len(names):
            return Score(group, parts, stands_in=file.name.startswith(_OWN_PREFIX))
        _warn_of_waves(file, [name for name in names if name not in waves], stand_in)
        spare = self.own(stand_in)
        if not waves or not spare.parts:
            return spare if spare.parts else Score(group, parts, stands_in=False)
        kept = [part for part in parts if part.is_complete]
        lost = [part for part in parts if not part.is_complete]
        mostly = 2 * len(waves) < len(names)
        needs_drone = any(part.drones for part in lost) and (mostly or not any(part.drones for part in kept))
        wanted = (_events(spare.parts) if mostly else _events(lost)) - _events(kept)
        borrowed = [part for part in spare.parts if (part.events & wanted if part.events else needs_drone)]
        return Score(group, kept + borrowed, stands_in=needs_drone or Event.HORN_ON in wanted)


def _events(parts: Iterable[Part]) -> set[int]:
    return {event for part in parts for event in part.events}


def _instead(stand_in: str) -> str:
    return "playing the demo's sound" if stand_in else "leaving it silent"


def _warn_of_waves(file: Path, names: list[str], stand_in: str) -> None:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    instead = "playing the demo's sounds where it has the like" if stand_in else "leaving them silent"
    warn(file, f"waves are missing ({', '.join(names[:_NAMES_SHOWN])}{more}); {instead}", lacks=names[0])
