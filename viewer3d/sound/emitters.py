"""One playing of a sound file: it fires the triggers of its streams, and says how each is to be heard.

An `Emitter` lives only while its source is in earshot. When it starts, it catches up with what it has missed, so that
a train that comes near is already running.
"""

import random
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msts.sound import Variable, When
from viewer3d.sound.clips import Clips
from viewer3d.sound.ears import Reception
from viewer3d.sound.scores import Score
from viewer3d.sound.streams import PlayingStream
from viewer3d.sound.voices import AROUND, Play

Cue = tuple[int, float | None]
"""An event, and if it is part of a rhythm, the seconds until it is due."""

_FADE_IN_S = 0.1
_SHORTEST_INTERVAL = 0.05


class Bandstand:
    """What all emitters share. Each adds what it is playing to `plays` at every tick."""

    def __init__(self, clips: Clips) -> None:
        self.clips, self.chance = clips, random.Random(0)
        self.plays: list[Play] = []
        self.elapsed_s = 0.0


class Emitter:
    def __init__(self, score: Score, stand: Bandstand, history: Iterable[int] | None, *, placed: bool = True) -> None:
        """`history` is the events that would have brought its source to its present state; None if it starts now."""
        self.score, self._stand, self._history = score, stand, history
        self._placed = placed and score.group.placed
        self._streams = [PlayingStream(part, stand.clips, stand.chance, placed=self._placed) for part in score.parts]
        self._before: Sequence[float] = ()
        self._zones = [0] * len(score.thresholds)
        self._fade = 1.0 if history is None else 0.0
        self._timers = [
            [self._interval(part, number) * stand.chance.random(), when is When.TRAVELLED, part, number]
            for when in (When.RANDOM, When.TRAVELLED)
            for part, number in score.places[when]
        ]

    def sound(self, variables: Sequence[float], cues: Iterable[Cue], reception: Reception) -> None:
        """`variables` are in the order of `Variable`, and are kept."""
        stand, streams = self._stand, self._streams
        for stream in streams:
            if stream.play:
                stream.advance(stream.play, stand.elapsed_s)
        if not self._before:
            self._start(variables)
        self._watch(variables)
        for event, delay_s in cues:
            for part, number in self.score.by_event.get(event, ()):
                streams[part].fire(number, delay_s)
        if self._timers:
            self._count_down(variables[Variable.SPEED])
        self._fade = min(self._fade + stand.elapsed_s / _FADE_IN_S, 1.0)
        _, gain, doppler, direction, dullness = reception
        for stream in streams:
            if play := stream.play:
                stream.tune(play, variables, gain * self._fade, doppler)
                play.direction, play.dullness = direction if self._placed else AROUND, dullness
                stand.plays.append(play)

    def _start(self, variables: Sequence[float]) -> None:
        at_rest = [0.0] * len(Variable)
        places = [*self.score.places[When.INITIAL], *self._crossed(at_rest, variables)]
        from_afar = [float("inf") if each == Variable.DISTANCE else variables[each] for each in Variable]
        places += self._crossed(from_afar, variables)
        places += [place for event in self._history or () for place in self.score.by_event.get(event, ())]
        phase = self._stand.chance.random()
        for part, number in places:
            if self._history is None:
                self._streams[part].fire(number)
            else:
                self._streams[part].catch_up(number, phase)
        self._before = variables

    def _watch(self, variables: Sequence[float]) -> None:
        """Triggers are looked at only when a variable has passed the threshold of one."""
        zones = [bisect_left(values, variables[variable]) for variable, values in self.score.thresholds]
        if zones != self._zones:
            for part, number in self._crossed(self._before, variables):
                self._streams[part].fire(number)
        self._zones, self._before = zones, variables

    def _crossed(self, before: Sequence[float], now: Sequence[float]) -> list[tuple[int, int]]:
        """In the order in which they were passed. At one threshold, a release comes before a new sound."""
        crossed = []
        for when, sign in ((When.RISING, 1), (When.FALLING, -1)):
            for part, number in self.score.places[when]:
                trigger = self._streams[part].triggers[number]
                low, high = (before[trigger.variable], now[trigger.variable])[::sign]
                if low <= trigger.value < high:
                    crossed.append((sign * trigger.value, bool(trigger.command.files), part, number))
        return [(part, number) for _, _, part, number in sorted(crossed)]

    def _count_down(self, speed_mps: float) -> None:
        elapsed_s = self._stand.elapsed_s
        for timer in self._timers:
            timer[0] -= elapsed_s * speed_mps if timer[1] else elapsed_s
            if timer[0] <= 0:
                part, number = int(timer[2]), int(timer[3])
                timer[0] = self._interval(part, number)
                self._streams[part].fire(number)

    def _interval(self, part: int, number: int) -> float:
        return max(self._stand.chance.uniform(*self._streams[part].triggers[number].interval), _SHORTEST_INTERVAL)


def variables_at(distance_m: float, first: float = 0.0) -> tuple[float, ...]:
    """For what is no vehicle. `first` is its `Variable1`."""
    return 0.0, distance_m, first, 0.0, 0.0, 0.0, 0.0
