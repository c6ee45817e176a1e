"""The folders that Windows has recorded, from a fake registry, and the shortcut for each system."""

import configparser
import contextlib
import os
import plistlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from common.settings import load_settings
from menu.choices import Choices
from menu.installs import recorded_folders
from menu.shortcut import add_shortcut
from tests.menu.installs import add_route
from tests.menu.test_choices import settled

USER, MACHINE, READ, VIEW_64, VIEW_32 = 0x80000001, 0x80000002, 0x20019, 0x100, 0x200


def fake_winreg(keys):
    def open_key(hive, path, reserved, access):
        if (hive, path, access) not in keys:
            raise FileNotFoundError(2, "The system cannot find the file specified")
        return contextlib.nullcontext(list(keys[hive, path, access].items()))

    return SimpleNamespace(
        HKEY_CURRENT_USER=USER, HKEY_LOCAL_MACHINE=MACHINE, KEY_READ=READ, KEY_WOW64_64KEY=VIEW_64,
        KEY_WOW64_32KEY=VIEW_32, OpenKey=open_key, QueryInfoKey=lambda key: (0, len(key), 0),
        EnumValue=lambda key, index: (*key[index], 1),
    )  # fmt: skip


def test_recorded_installs_are_added_once_and_stay_forgotten(install, tmp_path, monkeypatch):
    add_route(tmp_path / "MSTS/ROUTES/usa1", "Northeast Corridor")
    registry = fake_winreg(
        {
            (USER, r"SOFTWARE\OpenRails\ORTS\Folders", READ): {"Mine": f"{install}/", "Gone": "Q:/gone", "Count": 2},
            (MACHINE, r"SOFTWARE\Microsoft\Microsoft Games\Train Simulator\1.0", READ | VIEW_32): {
                "CDPath": str(tmp_path / "demo"),
                "Path": str(tmp_path / "MSTS"),
            },
        }
    )
    monkeypatch.setattr("menu.installs.recorded_folders", lambda: recorded_folders(registry))
    choices = settled(Choices())
    assert [row.title for row in choices.routes.shown] == ["Demo", "Northeast Corridor", "Vale"]
    assert str(install) in choices.notice.text
    choices.remove_folder(install)
    assert settled(Choices()).notice is None
    assert load_settings().content_roots == (tmp_path / "MSTS",)
    assert recorded_folders(fake_winreg({})) == []


def test_the_linux_shortcut_is_quoted_as_the_specification_asks(desktop, monkeypatch):
    monkeypatch.delenv("FOOTPLATE_HOME")
    monkeypatch.setattr("menu.shortcut.data_folder", lambda: desktop.parent)
    monkeypatch.setattr(sys, "executable", "/My $5 100% games/python")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(file := add_shortcut("linux"))
    assert entry["Desktop Entry"]["Exec"] == r'"/My \\$5 100%% games/python" "-P" "-m" "menu"'
    assert Image.open(entry["Desktop Entry"]["Icon"]).size == (256, 256)
    assert (file.parent, os.access(file, os.X_OK)) == (desktop, True)
    assert (desktop.parent / "applications/footplate.desktop").read_text() == file.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the menu would open")
def test_the_macos_shortcut_is_an_application_that_starts_the_menu(desktop):
    contents = add_shortcut("darwin") / "Contents"
    facts = plistlib.loads((contents / "Info.plist").read_bytes())
    assert Image.open(contents / "Resources" / f"{facts['CFBundleIconFile']}.icns").format == "ICNS"
    assert facts["LSArchitecturePriority"] == ["arm64"]
    done = subprocess.run(
        [contents / "MacOS" / facts["CFBundleExecutable"]], env=os.environ | {"DISPLAY": ""}, capture_output=True
    )
    assert b"There is no display" in done.stderr


def test_the_windows_shortcut_is_asked_of_powershell_with_no_path_in_the_command(desktop, monkeypatch):
    asked = []
    (desktop / "pythonw.exe").touch()
    monkeypatch.setattr(sys, "executable", str(desktop / "python.exe"))
    monkeypatch.setattr(subprocess, "run", lambda command, env, **_: asked.extend([command, env]))
    file = add_shortcut("win32")
    command, values = asked
    assert str(desktop) not in " ".join(command)
    assert (Path(values["LINK_FILE"]), Path(values["LINK_TARGET"])) == (file, desktop / "pythonw.exe")
    assert Image.open(values["LINK_ICON"].removesuffix(",0")).format == "ICO"
