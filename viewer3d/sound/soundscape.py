"""Everything that is heard, moved on by one tick at a time. It knows nothing of threads or of real time.

Sounds keep their pitch when time runs fast. They wait while the game is paused, and start afresh when it goes back.
"""

from viewer3d.moment import Moment
from viewer3d.scenery.land import Setting
from viewer3d.sound.clips import Clips
from viewer3d.sound.device import Device
from viewer3d.sound.ears import Ears
from viewer3d.sound.emitters import Bandstand
from viewer3d.sound.route_sounds import RouteSounds
from viewer3d.sound.scores import Scores
from viewer3d.sound.surroundings import Surroundings
from viewer3d.sound.trains import TrainSounds
from viewer3d.sound.voices import Voices


class Soundscape:
    def __init__(self, device: Device, setting: Setting, volume: float) -> None:
        self.voices, self._stand = Voices(device, volume), Bandstand(Clips(device))
        self._scores = Scores(setting.content)
        self._route = RouteSounds(setting.content, self._scores)
        self._crossing_sound = setting.route.crossing_sound
        self._clock_s, self._engines = 0.0, None
        if setting.airways:
            from viewer3d.airline.engine_sounds import EngineSounds

            self._engines = EngineSounds(setting.airways, self._scores, self._stand)
        self._start_afresh()

    def tick(self, moment: Moment, elapsed_s: float, age_s: float = 0.0) -> None:
        """In real seconds: `elapsed_s` since the last tick, and `age_s` since the moment."""
        if moment.snapshot.clock_s < self._clock_s:
            self._start_afresh()
        self._clock_s = moment.snapshot.clock_s
        self._stand.plays, self._stand.elapsed_s = [], elapsed_s
        if moment.time_speed:
            x_m, y_m, z_m = moment.view.eye.tolist()
            self._route.centre_on((x_m, y_m, z_m))
            self.trains.sound(moment, age_s, self._ears)
            self._surroundings.sound(moment, self._ears)
            if self._engines:
                self._engines.sound(moment, self._ears)
        self.voices.sound(self._stand.plays)

    def _start_afresh(self) -> None:
        self._ears = Ears()
        self.trains = TrainSounds(self._scores, self._route, self._stand)
        self._surroundings = Surroundings(self._scores, self._route, self._stand, self._crossing_sound)
