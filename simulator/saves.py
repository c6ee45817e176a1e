"""What a save holds: how the run was started, what content it ran on, and its history, which ends with its state.

Nothing here needs numba. `simulator.recorder` makes and plays a `History`, and `common.save_files` wraps a `Save`.
"""

import functools
import operator
import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from zlib_ng import zlib_ng

from common.conditions import Season, Weather
from common.errors import FatalError
from common.save_files import Header, damaged, read_save_file, write_save_file
from common.warnings_log import warn
from common.wording import legible
from simulator.commands import MOST_SEATS, Command
from simulator.passengers import commands as _more_commands  # noqa: F401 (they join `Command`'s subclasses)
from simulator.scenario import Scenario
from simulator.tower import commands as _tower_commands  # noqa: F401
from simulator.track.itinerary import Leg
from simulator.trains.formation import Formation

if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = functools.reduce(operator.or_, Command.__subclasses__())

LARGEST_STATE_BYTES = 64 * 2**20

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    tick: _Count
    command: AnyCommand
    seat: Annotated[int, msgspec.Meta(ge=0, lt=MOST_SEATS)] = 0


class Keyframe(msgspec.Struct, frozen=True):
    tick: _Count
    entries: _Count
    """How many of the journal's had been applied."""
    deflated: bytes

    @classmethod
    def of(cls, tick: int, entries: int, state: bytes) -> "Keyframe":
        return cls(tick, entries, zlib_ng.compress(state, 1))

    def state(self) -> bytes:
        inflater = zlib_ng.decompressobj()
        state = inflater.decompress(self.deflated, LARGEST_STATE_BYTES)
        if not inflater.eof:
            raise ValueError(f"a state is cut short, or larger than any real one ({LARGEST_STATE_BYTES // 2**20} MiB)")
        return state


class History(msgspec.Struct, frozen=True):
    journal: tuple[Entry, ...]
    keyframes: Annotated[tuple[Keyframe, ...], msgspec.Meta(min_length=1, max_length=10_000)]
    """The first is the run's start, and the last is now."""

    def __post_init__(self) -> None:
        marks = [(keyframe.tick, keyframe.entries) for keyframe in self.keyframes]
        if any(a[0] > b[0] or a[1] > b[1] for a, b in pairwise(marks)) or marks[-1][1] != len(self.journal):
            raise ValueError("its keyframes are out of order")


class Fingerprint(msgspec.Struct, frozen=True):
    """Checksums of the content, by the name that a player is told."""

    shape: dict[str, int] = {}
    """Of what the state counts by: track, signals, trains and events. If these change, it means nothing."""
    files: dict[str, int] = {}
    """Of the bytes of the files that were chosen. A run can go on after other edits to them."""

    def check(self, now: "Fingerprint", file: Path) -> None:
        if changed := _differing(self.shape, now.shape):
            raise FatalError(
                f"The save {file} cannot be used, because its content has changed since it was made: "
                f"{', '.join(changed)}. Put the content back as it was, or start afresh."
            )
        for name in _differing(self.files, now.files):
            warn(file, f"{name} has changed since this was saved; going on from the saved state")


class Outlook(msgspec.Struct, frozen=True):
    """What the player had chosen in the 3D view. The railway does not depend on it."""

    role: Annotated[int, msgspec.Meta(ge=1, le=9)]
    eye_m: tuple[_Coordinate, _Coordinate, _Coordinate]
    heading_r: _Coordinate
    pitch_r: Annotated[float, msgspec.Meta(ge=-2, le=2)]
    season: Season
    weather: Weather
    light_shift_s: Annotated[int, msgspec.Meta(ge=0, lt=86_400)]
    air: tuple[_Share, Annotated[float, msgspec.Meta(ge=1, le=1e6)], _Share, _Share, _Share, _Share]
    """As `viewer3d.weather.Air`."""


class Save(msgspec.Struct, frozen=True):
    choices: dict[str, str | int | bool | None]
    """The start's options, by name. Texts are percent-encoded, so that any file name survives."""
    fingerprint: Fingerprint
    history: History
    place_m: tuple[_Coordinate, _Coordinate] = (0.0, 0.0)
    """East and north of the player's cab, so that the scenery can load while the simulator does."""
    career: bytes = b""
    """As it stood at the start, if the run is in one."""
    outlook: Outlook | None = None


def write_save(file: Path, header: Header, save: Save) -> None:
    write_save_file(file, header, msgspec.msgpack.encode(save))


def read_save(file: Path) -> Save:
    try:
        return msgspec.msgpack.decode(read_save_file(file), type=Save)
    except (ValueError, RecursionError) as error:
        raise damaged(file, str(error)) from error


def fingerprint_of(scenario: Scenario, files: Iterable[Path]) -> Fingerprint:
    graph, plan, workings = scenario.layout.graph, scenario.signals, scenario.workings
    starts = (each.stretch.place_at(each.front_m) for each in scenario.trains)
    shape = {
        "the track": (graph.onward.tolist(), graph.length_m.round().astype(int).tolist()),
        "the path": _ways(scenario.legs),
        "the signals": (
            [(head.item, head.type) for head in plan.heads],
            [(each.way, round(each.offset_m)) for each in plan.signals],
        ),
        "the trains": [_make_up(formation) for formation in scenario.formations],
        "where the trains start": [(int(way), round(at_m)) for way, at_m in starts],
        "the schedule": [(_ways(each.legs), [stop.station for stop in each.stops]) for each in workings],
        "the events": [watch.event.id for watch in scenario.task.watches],
    }
    if world := scenario.world:
        trips = [(trip.stations, list(map(bool, trip.capacity))) for trip in world.network.trips]
        shape["the stations"] = len(world.gazetteer.halts), len(world.gazetteer.platforms), trips
    return Fingerprint(
        {name: zlib.crc32(msgspec.msgpack.encode(facts)) for name, facts in shape.items()},
        {legible(file.name): zlib.crc32(file.read_bytes()) for file in dict.fromkeys(files) if file.is_file()},
    )


def _ways(legs: Iterable[Leg]) -> list[list[int]]:
    return [[*map(int, leg.ways), round(leg.start_m), round(leg.end_m)] for leg in legs]


def _make_up(formation: Formation) -> list[tuple[str, int]]:
    return [(car.car_class, round(car.length_m * 10)) for car in formation.cars]


def _differing(saved: dict[str, int], now: dict[str, int]) -> list[str]:
    return [name for name, checksum in saved.items() if now.get(name, checksum) != checksum]
