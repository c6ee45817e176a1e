"""The fatal error box waits for the player, and never appears where nobody could close it."""

import subprocess
import sys

import pytest

from tests.display import private_display

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs X11")

SHOW = [sys.executable, "-c", "from common.message_box import show_fatal; show_fatal('Footplate stopped', 'Zamość')"]


@pytest.mark.parametrize(("has_tkinter", "key"), [(True, "Escape"), (False, "Escape"), (False, "Return")])
def test_the_box_waits_until_it_is_closed(tmp_path, has_tkinter, key):
    if not has_tkinter:
        (tmp_path / "tkinter.py").write_text("raise ImportError")
    only_python = {"FOOTPLATE_NO_DIALOGS": "", "PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    with private_display() as display:
        process = display.start(SHOW, env=only_python)
        window = display.find_window("^Footplate stopped", process)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        display.keys(window, key)
        assert process.wait(60) == 0


@pytest.mark.parametrize("environment", [{"FOOTPLATE_NO_DIALOGS": "1"}, {"FOOTPLATE_NO_DIALOGS": "", "DISPLAY": ""}])
def test_there_is_no_box_when_switched_off_or_with_no_display(environment):
    with private_display() as display:
        assert display.start(SHOW, env=environment).wait(60) == 0
