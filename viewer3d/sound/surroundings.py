"""The sounds that come from no train: the lineside, level crossings, the weather, and an activity's events."""

import math
from typing import NamedTuple

import numpy as np

from msts.activity_events import Audience
from msts.sound import FARTHEST_M, Camera
from msts.sound_events import CROSSING_CLOSES, CROSSING_OPENS
from simulator.activity.views import Sounding
from viewer3d.almanac import Vector
from viewer3d.moment import Moment
from viewer3d.signals.workings import NOBODY
from viewer3d.sound.ears import AT_HAND, STILL, THROUGH_THE_FLOOR, Ears, Reception
from viewer3d.sound.emitters import Bandstand, Cue, Emitter, variables_at
from viewer3d.sound.route_sounds import RouteSounds
from viewer3d.sound.scores import Score, Scores

_MOST_SOURCES, _MOST_CROSSINGS = 6, 2
_CHOOSING_S = 0.4
_CROSSING_M = 500.0
_ONE_CROSSING_M = 40.0
"""Barriers nearer together than this share a bell."""
_STAND_INS = {
    "birds": ("forest", "wood", "bird", "field", "meadow", "farm"),
    "river": ("river", "stream", "water", "creek"),
    "shore": ("sea", "beach", "lake", "shore", "harbo"),
    "town": ("town", "city", "village", "urban", "station", "church"),
}
"""By words in the name of a missing lineside sound."""
_AUDIENCES = {Audience.CAB: Camera.CAB, Audience.PASSENGER: Camera.PASSENGER}
_UNHEARD = Reception(0.0, 0.0)
_FRESH_S = 2.0
"""An event's sound that is older than this when first seen belongs to the past, as after resuming."""


class _Placed(NamedTuple):
    emitter: Emitter
    position_m: Vector | None
    cues: list[Cue]


class Surroundings:
    def __init__(self, scores: Scores, route: RouteSounds, stand: Bandstand, crossing_sound: str) -> None:
        self._scores, self._route, self._stand, self._crossing_sound = scores, route, stand, crossing_sound
        self._sources: dict[object, _Placed] = {}
        self._crossings: dict[int, _Placed] = {}
        self._closed: set[int] = set()
        self._weather: Emitter | None = None
        self._events: dict[Sounding, _Placed] = {}
        self._events_until_s: float | None = None
        self._due_s = 0.0

    def sound(self, moment: Moment, ears: Ears) -> None:
        self._due_s -= self._stand.elapsed_s
        if self._due_s <= 0:
            self._due_s = _CHOOSING_S
            self._choose_sources(ears)
            self._choose_crossings(moment)
        self._take_events(moment)
        daylight, in_the_open = moment.ambience.daylight, 1 - moment.cover.underground
        for placed in (*self._sources.values(), *self._crossings.values()):
            self._sound_placed(placed, ears, daylight, in_the_open)
        self._sound_weather(moment, ears, in_the_open)
        for sounding, placed in self._events.items():
            if placed.position_m:
                self._sound_placed(placed, ears, daylight)
            else:
                heard = _AUDIENCES.get(sounding.sound.audience, ears.camera) is ears.camera
                placed.emitter.sound(variables_at(0.0), (), AT_HAND if heard else _UNHEARD)

    def _sound_placed(self, placed: _Placed, ears: Ears, daylight: float, gain: float = 1.0) -> None:
        group = placed.emitter.score.group
        reception = ears.receive(placed.position_m or STILL, STILL, group.stop_m)
        if not group.placed:  # Its own curves say how it fades.
            reception = (THROUGH_THE_FLOOR if ears.is_inside else AT_HAND)._replace(distance_m=reception.distance_m)
        reception = reception._replace(gain=reception.gain * gain)
        placed.emitter.sound(variables_at(reception.distance_m, daylight), placed.cues, reception)
        placed.cues.clear()

    def _sound_weather(self, moment: Moment, ears: Ears, gain: float) -> None:
        name = f"{moment.ambience.weather}_{'in' if ears.is_inside else 'ex'}"
        score = self._scores.optional(f"{name}.sms", name)
        if not self._weather or self._weather.score is not score:
            self._weather = Emitter(score, self._stand, (), placed=False)
        self._weather.sound(variables_at(0.0, moment.ambience.daylight), (), Reception(0.0, gain))

    def _choose_sources(self, ears: Ears) -> None:
        sources = [(math.dist(each[0].position_m, ears.position_m), each) for each in self._route.sources]
        before, self._sources = self._sources, {}
        for distance_m, (source, named_in) in sorted(sources, key=lambda each: each[0]):
            if distance_m > FARTHEST_M or len(self._sources) == _MOST_SOURCES:
                break
            placed = before.get(source)
            score = placed.emitter.score if placed else self._lineside_score(source.file, named_in)
            if score.parts and distance_m < (score.group.stop_m if placed else score.group.start_m):
                self._sources[source] = placed or _Placed(Emitter(score, self._stand, ()), source.position_m, [])

    def _lineside_score(self, name: str, named_in: str) -> Score:
        kinds = (kind for kind, words in _STAND_INS.items() if any(word in name.lower() for word in words))
        return self._scores.named(name, next(kinds, ""), named_in)

    def _choose_crossings(self, moment: Moment) -> None:
        approaches, movers = moment.snapshot.crossings, moment.scene.workings.movers
        if not approaches and not self._crossings:
            return
        barriers = movers[movers["items"][:, 0] != NOBODY]
        away_m = np.linalg.norm(barriers["placement"]["position"] - moment.view.eye, axis=1)
        before, self._crossings, was_closed, self._closed = self._crossings, {}, self._closed, set()
        for barrier in barriers[away_m < _CROSSING_M][np.argsort(away_m[away_m < _CROSSING_M])]:
            x_m, y_m, z_m = barrier["placement"]["position"].tolist()
            others = (each.position_m or STILL for each in self._crossings.values())
            if any(math.dist(other, (x_m, y_m, z_m)) < _ONE_CROSSING_M for other in others):
                continue
            key = min(item for item in barrier["items"].tolist() if item != NOBODY)
            near = (approaches[item] for item in barrier["items"].tolist() if item in approaches)
            closed = any(
                each.time_s <= barrier["warning_s"] or each.distance_m <= barrier["minimum_m"] for each in near
            )
            score = self._scores.optional(self._crossing_sound, "crossing")
            placed = before.get(key) or _Placed(Emitter(score, self._stand, ()), (x_m, y_m, z_m), [])
            if closed != (key in was_closed):
                placed.cues.append((CROSSING_CLOSES if closed else CROSSING_OPENS, None))
            self._crossings[key] = placed
            self._closed |= {key} if closed else set()
            if len(self._crossings) == _MOST_CROSSINGS:
                break

    def _take_events(self, moment: Moment) -> None:
        sounds = moment.snapshot.activity.sounds
        since_s = moment.clock_s - _FRESH_S if self._events_until_s is None else self._events_until_s
        self._events_until_s = max(since_s, sounds[-1].clock_s) if sounds else since_s
        self._events = {each: self._events[each] for each in sounds if each in self._events}
        for sounding in sounds:
            if sounding.clock_s > since_s:
                sound, position_m = sounding.sound, None
                if sound.audience in (Audience.GROUND, Audience.LOCATION):
                    x_m, y_m, z_m = moment.train.bogie_position_m[moment.snapshot.cab.car, 0].tolist()
                    position_m = (sound.position_m if sound.audience is Audience.LOCATION else None) or (x_m, y_m, z_m)
                score = self._scores.of_activity(sound.file)
                emitter = Emitter(score, self._stand, None, placed=bool(position_m))
                self._events[sounding] = _Placed(emitter, position_m, [])
