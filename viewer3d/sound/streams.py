"""One stream of a sound file as it plays: it obeys its triggers' commands, and moves through its waves.

It needs no voice to do so. A new sound waits for the present one to end or be released. Wherever the place in the wave
jumps, or a loop is let go, a new `Play` takes the old one's place, and the voices cross-fade from one to the other.
"""

import random
from bisect import bisect_left
from collections.abc import Sequence

from msts.sound import Do, Trigger
from viewer3d.sound.clips import Clip, Clips
from viewer3d.sound.scores import Part
from viewer3d.sound.voices import HIGHEST_PITCH, LOWEST_PITCH, Play

TICK_S = 0.04
_MOST_WAITING = 3


class PlayingStream:
    def __init__(self, part: Part, clips: Clips, chance: random.Random, *, placed: bool) -> None:
        self._part, self._clips, self._chance, self._placed = part, clips, chance, placed
        self.triggers, self._volume = part.stream.triggers, part.stream.volume
        self._volume_curves = [(int(curve.variable), curve.at) for curve in part.stream.volume_curves]
        self._rank = 1.3 ** min(max(part.stream.priority, 0), 10)
        self.play: Play | None = None
        self._waiting: list[Play] = []
        self._disabled: set[int] = set()
        self._turns: dict[int, int] = {}
        self._jump_at: int | None = None
        self._released: Clip | None = None

    def fire(self, number: int, delay_s: float | None = None) -> None:
        """A sound with a `delay_s` is part of a rhythm, so it cuts short what is playing instead of waiting."""
        if play := self._obey(number):
            self._begin(play, delay_s)

    def catch_up(self, number: int, phase: float) -> None:
        """As if the trigger had fired long ago: all that is left is a loop, at that share of its length."""
        play = self._obey(number)
        if play and play.loop:
            play.cursor = play.loop[0] + phase * (play.loop[1] - play.loop[0])
            self.play = play
        elif self.play and not self.play.loop:
            self.play = self._jump_at = self._released = None

    def advance(self, play: Play, elapsed_s: float) -> None:
        per_s = play.pitch * play.clip.rate_hz
        play.cursor += elapsed_s * per_s
        if play.loop:
            first, end = play.loop
            if play.cursor >= end:
                play.cursor = first + (play.cursor - first) % (end - first)
            return
        if self._jump_at is not None and play.cursor >= self._jump_at:
            play = self._instead(play, play.clip.markers[-1] + play.cursor - self._jump_at)
            self._jump_at = None
        left = play.clip.frames - play.cursor
        if left <= (per_s * TICK_S if self._waiting else 0):
            self.play = self._jump_at = self._released = None
            if self._waiting:
                self._begin(self._waiting.pop(0), max(left, 0.0) / max(per_s, 1.0))

    def tune(self, play: Play, variables: Sequence[float], gain: float, doppler: float) -> None:
        gain *= self._part.volume * self._volume * play.volume
        for variable, at in self._volume_curves:
            gain *= at(variables[variable])
        pitch = doppler
        if curve := self._part.stream.frequency_curve:
            # MSTS plays a mono wave at double speed in a stereo group, and authors allowed for that.
            doubling = 2 if self._part.stereo and play.clip.was_mono else 1
            pitch *= max(curve.at(variables[curve.variable]), 0.0) * doubling / play.clip.rate_hz
        pitch = min(HIGHEST_PITCH, pitch)
        if play.cursor < 0 < play.pitch:
            play.cursor *= pitch / play.pitch
        play.pitch, play.gain = pitch, min(gain, 1.0) if pitch > LOWEST_PITCH else 0.0

    def _obey(self, number: int) -> Play | None:
        """Returns the sound to begin, if the command is to play one."""
        trigger = self.triggers[number]
        do, value = trigger.command.do, trigger.command.value
        if number in self._disabled:
            return None
        if trigger.command.files:
            return self._chosen(number, trigger)
        if do in (Do.RELEASE, Do.RELEASE_WITH_JUMP):
            self._release(with_jump=do is Do.RELEASE_WITH_JUMP)
        elif do is Do.ENABLE:
            self._disabled.discard(int(value) - 1)
        elif do is Do.DISABLE:
            self._disabled.add(int(value) - 1)
        elif do is Do.SET_VOLUME:
            self._volume = value
        return None

    def _chosen(self, number: int, trigger: Trigger) -> Play | None:
        command = trigger.command
        turn = self._turns[number] = self._turns.get(number, -1) + 1
        name = self._chance.choice(command.files) if command.at_random else command.files[turn % len(command.files)]
        file = self._part.waves.get(name)
        if not file or not (clip := self._clips.get(file, mono=self._placed)):
            return None
        loop = None if command.do is Do.ONE_SHOT else clip.loop(between_cues=command.do is Do.LOOP_BETWEEN_CUES)
        play = Play(clip, loop, self._chance.uniform(*trigger.volumes))
        play.rank = self._rank
        return play

    def _begin(self, play: Play, delay_s: float | None) -> None:
        present = self.play
        # A horn that is blown again does not wait for its own echo.
        if present is None or (not present.loop and (delay_s is not None or self._released is play.clip)):
            play.cursor = -(delay_s or 0.0) * play.clip.rate_hz
            self.play, self._jump_at, self._released = play, None, None
        elif not (present.loop and present.clip is play.clip):
            others = [each for each in self._waiting if each.clip is not play.clip]
            self._waiting = [*others, play][-_MOST_WAITING:]

    def _release(self, *, with_jump: bool) -> None:
        self._waiting = [each for each in self._waiting if not each.loop]
        if (play := self.play) and play.loop:
            self._instead(play, play.cursor)
            self._released, markers = play.clip, play.clip.markers
            cue = bisect_left(markers, play.cursor)
            self._jump_at = markers[cue] if with_jump and cue < len(markers) - 1 else None

    def _instead(self, old: Play, cursor: float) -> Play:
        play = self.play = Play(old.clip, None, old.volume, cursor)
        play.pitch, play.rank = old.pitch, old.rank
        return play
