"""The sound thread. OpenAL chooses its driver once in a process, so each case has a process of its own."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys, threading, time
from pathlib import Path
from common.warnings_log import current_log
from tests.viewer3d.sound.listening import Staged, car, setting_of
from viewer3d.sound import device, voices
from viewer3d.sound.sound_viewer import SoundViewer

if sys.argv[2] == "no library":
    device._SYSTEM_LIBRARIES[sys.platform] = "no_such_library"
heard_on, sound = set(), voices.Voices.sound
def watched(self, plays):
    sound(self, plays)
    if len(self):
        heard_on.add(threading.current_thread().name)
voices.Voices.sound = watched
viewer = SoundViewer(setting_of(Path(sys.argv[1]), Path(sys.argv[1])), volume=0.8)
train = Staged(car("diesel"), running=1)
for _ in range(3000):
    viewer.hear(train(0.01))
    time.sleep(0.01)
    if heard_on or current_log().lines():
        break
viewer.hear(train(0.01))
viewer.close()
print(*heard_on, *current_log().lines(), threading.active_count())
"""


@pytest.mark.parametrize(
    ("driver", "library", "said"),
    [
        ("null", "", "sound 1"),
        ("wave", "", "Sound: there is no sound device; running silent 1"),
        ("null", "no library", "Sound: the OpenAL library, no_such_library, is not installed; running silent 1"),
    ],
)
def test_it_plays_on_its_own_thread_or_runs_silent_with_one_warning(sounds, driver, library, said):
    command = [sys.executable, "-c", SCRIPT, str(sounds), library]
    done = subprocess.run(
        command, env=os.environ | {"ALSOFT_DRIVERS": driver}, capture_output=True, text=True, timeout=120
    )
    assert (done.stdout.strip(), done.stderr) == (said, "")
