"""Puts a shortcut to the menu, with Footplate's icon, on the desktop. It is called only when the player agrees."""

import io
import os
import plistlib
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

from common.atomic import write_whole
from common.folders import data_folder
from viewer3d.ui.icon import icon

_ARGUMENTS = ("-P", "-m", "menu")
_ABOUT = "Drive trains on Train Simulator and Open Rails routes"
_PATIENCE_S = 30
_NO_CONSOLE = 0x08000000
_MAKE_LINK = (
    "$ErrorActionPreference = 'Stop'; $link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_FILE); "
    "$link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; "
    "$link.IconLocation = $env:LINK_ICON; $link.Description = $env:LINK_ABOUT; $link.Save()"
)
"""Paths reach PowerShell in the environment, where no sign in them has a meaning."""


def add_shortcut(system: str = sys.platform) -> Path:
    """Gives the file that it made. Raises `OSError` if it cannot."""
    return _MAKERS.get(system, _desktop_entry)(platformdirs.user_desktop_path(), Path(sys.executable))


def _desktop_entry(desktop: Path, python: Path) -> Path:
    """In the list of applications too, since some desktops show no icons."""
    picture = _icon_file(data_folder() / "footplate.png")
    lines = {
        "Type": "Application",
        "Name": "Footplate",
        "Comment": _ABOUT,
        "Exec": " ".join(map(_entry_word, _command(python))),
        "Icon": str(picture),
        "Terminal": "false",
        "Categories": "Game;Simulation;",
    }
    escaped = [f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in lines.items()]
    files = [platformdirs.user_data_path("applications") / "footplate.desktop"]
    files += [desktop / "footplate.desktop"] if desktop.is_dir() else []
    for file in files:
        _write_program(file, "\n".join(["[Desktop Entry]", *escaped, ""]))
    return files[-1]


def _application_bundle(desktop: Path, python: Path) -> Path:
    bundle = desktop / "Footplate.app"
    facts = {"Executable": "Footplate", "IconFile": "Footplate", "Name": "Footplate", "PackageType": "APPL"}
    _write_program(bundle / "Contents/MacOS/Footplate", f"#!/bin/sh\nexec {shlex.join(_command(python))}\n")
    _icon_file(bundle / "Contents/Resources/Footplate.icns")
    # macOS takes a script for an Intel program, and Python would then refuse its own packages.
    native = {"LSArchitecturePriority": ["arm64"], "LSRequiresNativeExecution": True}
    write_whole(bundle / "Contents/Info.plist", plistlib.dumps({f"CFBundle{k}": facts[k] for k in facts} | native))
    return bundle


def _windows_link(desktop: Path, python: Path) -> Path:
    file, without_console = desktop / "Footplate.lnk", python.with_name("pythonw.exe")
    values = {
        "LINK_FILE": str(file),
        "LINK_TARGET": str(without_console if without_console.exists() else python),
        "LINK_ARGUMENTS": " ".join(_ARGUMENTS),
        "LINK_ICON": f"{_icon_file(data_folder() / 'footplate.ico')},0",
        "LINK_ABOUT": _ABOUT,
    }
    command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK]
    flags = _NO_CONSOLE if sys.platform == "win32" else 0
    try:
        subprocess.run(
            command, env=os.environ | values, capture_output=True, timeout=_PATIENCE_S, check=True, creationflags=flags
        )
    except subprocess.SubprocessError as error:
        raise OSError("PowerShell could not make it") from error
    return file


def _command(python: Path) -> list[str]:
    """A portable install keeps its home."""
    home = ["env", f"FOOTPLATE_HOME={data_folder()}"] if os.environ.get("FOOTPLATE_HOME") else []
    return [*home, str(python), *_ARGUMENTS]


def _entry_word(word: str) -> str:
    """Quoted as the Desktop Entry Specification asks."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _icon_file(file: Path) -> Path:
    data = io.BytesIO()
    icon(256).save(data, file.suffix[1:])
    write_whole(file, data.getvalue())
    return file


def _write_program(file: Path, text: str) -> None:
    write_whole(file, os.fsencode(text))
    file.chmod(0o755)


_MAKERS: dict[str, Callable[[Path, Path], Path]] = {"win32": _windows_link, "darwin": _application_bundle}
