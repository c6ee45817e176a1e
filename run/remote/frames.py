"""Snapshots as what has changed since the last frame, and back again with every size and index checked.

Both sides make the same `Catalogue` from their own content. Cars and sounds travel as their numbers in it, so no file
is ever named. Any field that is added to `Snapshot` travels by its declared type.
"""

import math
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from msts.activity_events import EventSound
from run.remote.greeting import Rubbish
from run.remote.packed_trains import Packed, pack_train, unpack_train
from run.remote.wire import Frame, TrainPart, decode, encode
from simulator.activity.views import ActivityView
from simulator.scenario import Scenario
from simulator.snapshot import CarLook, Snapshot, TrainSnapshot

_FIELDS = {
    field.name: field.type
    for field in msgspec.structs.fields(Snapshot)
    if field.name not in ("trains", "clock_s", "pending_s")
}
_MOST_LISTED = 64
_FARTHEST_M = 1e9


class Catalogue:
    def __init__(self, scenario: Scenario) -> None:
        self.looks = [look for formation in scenario.formations for look in formation.looks]
        self.look_numbers = {id(look): number for number, look in enumerate(self.looks)}
        self.sounds = [sound for watch in scenario.task.watches if (sound := watch.event.outcomes.sound)]
        self.junctions, self.heads = len(scenario.points), len(scenario.signals.heads)


class Packer:
    """For one beat of the server: what several viewers see is packed once."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._now: dict[int, tuple[TrainSnapshot, Packed]] = {}
        self._before = self._now

    def next_beat(self) -> None:
        self._before, self._now = self._now, {}

    def packed(self, train: TrainSnapshot, pending_s: float) -> Packed:
        if train.id not in self._now:
            before = self._before.get(train.id)
            is_asleep = before and before[0] is train and not train.speed_mps.any()
            self._now[train.id] = before if before and is_asleep else (train, pack_train(train, pending_s))
        return self._now[train.id][1]


class FrameWriter:
    """For one connection."""

    def __init__(self, packer: Packer) -> None:
        self._packer, self._catalogue = packer, packer.catalogue
        self._trains: dict[int, tuple[tuple[CarLook, ...], Packed]] = {}
        self._fields: dict[str, bytes] = {}

    def trains(self, snapshot: Snapshot) -> tuple[TrainPart, ...]:
        known, self._trains, parts = self._trains, {}, []
        for train in snapshot.trains:
            cars, packed = known.get(train.id, (None, None))
            now = self._trains[train.id] = train.cars, self._packer.packed(train, snapshot.pending_s)
            looks = None if cars is train.cars else tuple(self._catalogue.look_numbers[id(car)] for car in train.cars)
            parts.append(TrainPart(train.id, looks, now[1] if looks or now[1] != packed else None))
        return tuple(parts)

    def fields(self, snapshot: Snapshot) -> dict[str, bytes]:
        sounds = self._catalogue.sounds
        numbered = _with_sounds(snapshot.activity, lambda sound: EventSound(str(sounds.index(sound))))
        snapshot, known = replace(snapshot, activity=numbered), self._fields
        self._fields = {name: encode(getattr(snapshot, name)) for name in _FIELDS}
        return {name: data for name, data in self._fields.items() if data != known.get(name)}


class FrameReader:
    """For one connection. What has not changed stays the same object."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._sounds = {str(number): sound for number, sound in enumerate(catalogue.sounds)}
        self._trains: dict[int, TrainSnapshot] = {}
        self._fields: dict[str, Any] = {}

    def snapshot(self, frame: Frame) -> Snapshot:
        """Raises `Rubbish`."""
        try:
            trains = self._read_trains(frame.trains)
            fields = {name: decode(_FIELDS[name], data) for name, data in frame.fields.items()}
            if "activity" in fields:
                fields["activity"] = _with_sounds(fields["activity"], lambda sound: self._sounds[sound.file])
            self._fields |= fields
            snapshot = Snapshot(frame.clock_s, 0.0, trains, **{name: self._fields[name] for name in _FIELDS})
        except LookupError as error:
            raise Rubbish("it tells of something that is not there") from error
        self._check(snapshot)
        return snapshot

    def _read_trains(self, parts: tuple[TrainPart, ...]) -> tuple[TrainSnapshot, ...]:
        known, self._trains, looks = self._trains, {}, self._catalogue.looks
        spare = 2 * len(looks)  # A train that is formed from another may be seen beside it.
        for part in parts:
            cars = known[part.id].cars if part.looks is None else tuple(looks[number] for number in part.looks)
            spare -= len(cars)
            if not cars or spare < 0 or part.id in self._trains or (part.looks and not part.motion):
                raise Rubbish("its trains are impossible")
            self._trains[part.id] = unpack_train(part.id, cars, part.motion) if part.motion else known[part.id]
        return tuple(self._trains.values())

    def _check(self, snapshot: Snapshot) -> None:
        cab, trains, catalogue, activity = snapshot.cab, snapshot.trains, self._catalogue, snapshot.activity
        lists = cab.handles, cab.gauges, snapshot.messages, activity.sounds
        figures = cab.speed_mps, cab.gradient, cab.distance_m, activity.sky.overcast, activity.sky.visibility_m
        faults = {
            "the cab is in no train": not (0 <= cab.train < len(trains) and 0 <= cab.car < len(trains[cab.train].cars)),
            "its points are not this route's": snapshot.points.shape != (catalogue.junctions,)
            or snapshot.points.max(initial=0) > 1,
            "its signals are not this route's": snapshot.signals.draw_states.shape != (catalogue.heads,),
            "a list is too long": max(map(len, lists)) > _MOST_LISTED,
            "a figure is too large": math.hypot(*filter(None, figures)) > _FARTHEST_M,
        }
        for fault in filter(faults.get, faults):
            raise Rubbish(fault)


def _with_sounds(activity: ActivityView, swap: Callable[[EventSound], EventSound]) -> ActivityView:
    if not activity.sounds:
        return activity
    return replace(activity, sounds=tuple(replace(each, sound=swap(each.sound)) for each in activity.sounds))
