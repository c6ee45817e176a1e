"""A fixed pool of OpenAL sources, lent at each tick to the sounds that are heard best.

A `Play` keeps its own place in its wave, so it can lose its voice and get one back. OpenAL ramps a change of gain but
not a start or a stop: so a voice that starts in mid-wave starts silent, and one that is let go is faded first. Together
those make a cross-fade wherever a sound jumps.
"""

import math

from viewer3d.sound import device as al
from viewer3d.sound.clips import Clip, Loop

MOST_VOICES = 28
LOWEST_PITCH, HIGHEST_PITCH = 0.02, 8.0
"""Below the lowest is silence."""
TREBLES = (1.0, 0.5, 0.2, 0.07, 0.015)
"""The share of high notes that is heard at each dullness."""

_SOURCES = 64
_FAINTEST = 3e-4
_LOUDEST_MIX = 0.2
"""As a root mean square. A louder mix is turned down, so that its peaks do not clip."""
_RECOVERY = 0.04

Direction = tuple[float, float, float]
"""In OpenAL's frame: right, up and backward from the listener. All zeros is all round."""
AROUND: Direction = (0.0, 0.0, 0.0)


class Play:
    """One playing of a clip. `cursor` is in frames, and is negative until it starts."""

    __slots__ = ("clip", "cursor", "direction", "dullness", "gain", "loop", "pitch", "rank", "volume")

    def __init__(self, clip: Clip, loop: Loop | None, volume: float, cursor: float = 0.0) -> None:
        self.clip, self.loop, self.volume, self.cursor = clip, loop, volume, cursor
        self.gain, self.pitch, self.rank, self.direction, self.dullness = 0.0, 1.0, 1.0, AROUND, 0


class _Voice:
    __slots__ = ("direction", "dullness", "gain", "in_attack", "pitch", "source")

    def __init__(self, source: int) -> None:
        self.source, self.in_attack = source, False
        self.gain, self.pitch, self.direction, self.dullness = 1.0, 1.0, AROUND, 0


class Voices:
    def __init__(self, device: al.Device, volume: float) -> None:
        self._device, self._volume, self._level = device, volume, 1.0
        self._free = [_Voice(source) for source in device.new_sources(_SOURCES)]
        for voice in self._free:
            device.set_int(voice.source, al.SOURCE_RELATIVE, 1)
        self._filters = [0, *map(device.new_filter, TREBLES[1:])]
        self._lent: dict[Play, _Voice] = {}
        self._held: list[_Voice] = []
        self._fading: list[_Voice] = []
        device.set_listener(al.GAIN, volume)

    def __len__(self) -> int:
        return len(self._lent)

    def sound(self, plays: list[Play]) -> None:
        """Whatever was playing and is not among `plays` is faded out."""
        self._retire()
        heard = [play for play in plays if play.gain * play.clip.level > _FAINTEST]
        if len(heard) > MOST_VOICES:
            heard.sort(key=self._claim, reverse=True)
            del heard[MOST_VOICES:]
        before, self._lent, power = self._lent, {}, 0.0
        for play in heard:
            power += (play.gain * play.clip.level) ** 2
            if voice := before.pop(play, None):
                self._adjust(voice, play, play.gain)
                if voice.in_attack:
                    self._pass_attack(voice, play)
            elif self._free:
                voice = self._free.pop()
                self._start(voice, play)
            else:
                continue
            self._lent[play] = voice
        self._held = list(before.values())
        self._hold_level(math.sqrt(power))

    def _claim(self, play: Play) -> float:
        """One that has a voice is favoured, so that two near the limit do not take turns."""
        return play.gain * play.clip.level * play.rank * (1.5 if play in self._lent else 1.0)

    def _retire(self) -> None:
        """A voice that is let go sounds on for one tick, fades in the next, and is then free."""
        for voice in self._fading:
            self._device.stop(voice.source)
        for voice in self._held:
            voice.gain = 0.0
            self._device.set_float(voice.source, al.GAIN, 0.0)
        self._free += self._fading
        self._fading = self._held

    def _start(self, voice: _Voice, play: Play) -> None:
        device, source, clip, loop = self._device, voice.source, play.clip, play.loop
        offset, from_silence = max(int(play.cursor) + clip.lead, 0), play.cursor <= 0
        attack, looped = clip.attack_and_loop(loop) if loop else (0, 0)
        voice.in_attack = bool(loop and attack and play.cursor < loop[0])
        device.set_int(source, al.LOOPING, bool(loop) and not voice.in_attack)
        if voice.in_attack:
            device.set_int(source, al.BUFFER, 0)
            device.queue(source, attack, looped)
        elif loop:
            device.set_int(source, al.BUFFER, looped)
            offset, from_silence = int(play.cursor - loop[0]) % (loop[1] - loop[0]), False
        else:
            device.set_int(source, al.BUFFER, clip.whole)
        self._adjust(voice, play, play.gain if from_silence else 0.0)
        device.set_int(source, al.SAMPLE_OFFSET, offset)
        device.play(source)

    def _pass_attack(self, voice: _Voice, play: Play) -> None:
        """Once the attack has been played it is taken off the queue, and what is left loops."""
        done = self._device.get_int(voice.source, al.BUFFERS_PROCESSED)
        if done == 1:
            self._device.unqueue(voice.source)
            self._device.set_int(voice.source, al.LOOPING, 1)
            voice.in_attack = False
        elif done:  # This thread was held up for the whole length of the loop.
            self._start(voice, play)

    def _adjust(self, voice: _Voice, play: Play, gain: float) -> None:
        device, source, pitch = self._device, voice.source, play.pitch
        if abs(gain - voice.gain) > 0.01 * gain:
            voice.gain = gain
            device.set_float(source, al.GAIN, gain)
        if abs(pitch - voice.pitch) > 0.0005:
            voice.pitch = pitch
            device.set_float(source, al.PITCH, pitch)
        if math.dist(play.direction, voice.direction) > 0.02:
            voice.direction = play.direction
            device.set_vector(source, al.POSITION, *play.direction)
        if play.dullness != voice.dullness and self._filters[-1]:
            voice.dullness = play.dullness
            device.set_int(source, al.DIRECT_FILTER, self._filters[play.dullness])

    def _hold_level(self, loudness: float) -> None:
        wanted = _LOUDEST_MIX / max(loudness, _LOUDEST_MIX)
        if abs(wanted - self._level) > 0.005:
            self._level += (wanted - self._level) * (1.0 if wanted < self._level else _RECOVERY)
            self._device.set_listener(al.GAIN, self._volume * self._level)
