"""The sound thread, and the updater's door to it. `hear` only leaves the frame's frozen `Moment` for it to find.

The thread opens the device, reads every sound file and makes every OpenAL call, so the updater never waits for any.
"""

import contextlib
import contextvars
import threading
import time

from common.tracing import span
from common.warnings_log import warn
from viewer3d.moment import Moment
from viewer3d.scenery.land import Setting

_STALE_S = 0.5
_CLOSING_S = 2.0


class SoundViewer:
    def __init__(self, setting: Setting, volume: float) -> None:
        self._setting, self._volume = setting, volume
        self._latest: tuple[Moment, float] | None = None
        self._failure: Exception | None = None
        self._closing = threading.Event()
        run = contextvars.copy_context().run
        self._thread = threading.Thread(target=run, args=(self._run,), name="sound", daemon=True)

    def hear(self, moment: Moment) -> None:
        """Every frame, minimised too."""
        if self._failure:
            raise self._failure
        is_first, self._latest = self._latest is None, (moment, time.perf_counter())
        if is_first and self._volume > 0:
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(_CLOSING_S)

    def _run(self) -> None:
        try:
            self._play()
        except Exception as error:
            self._failure = error

    def _play(self) -> None:
        from viewer3d.sound.device import Device, NoSoundError  # The first frame does not wait for these.

        try:
            device = Device()
        except NoSoundError as lack:
            warn("Sound", f"{lack}; running silent")
            return
        from viewer3d.sound.soundscape import Soundscape
        from viewer3d.sound.streams import TICK_S

        with contextlib.closing(device):
            soundscape, last_s = Soundscape(device, self._setting, self._volume), time.perf_counter()
            while self._latest and not self._closing.wait(max(last_s + TICK_S - time.perf_counter(), TICK_S / 2)):
                (moment, heard_s), now_s = self._latest, time.perf_counter()
                with span("sound"):
                    soundscape.tick(moment, now_s - last_s, min(now_s - heard_s, _STALE_S))
                last_s = now_s
