"""What Footplate needs from a Linux distribution, and the command that installs it.

Each `Need` knows whether it is met and what each package manager calls it. Playing only ever names the command; the
tests run it too, as root or where `sudo` asks for no password. Windows and macOS bring all of it with them.
"""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

_INSTALL = {
    "apt-get": "apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
}
_PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"


class Need(NamedTuple):
    name: str
    is_met: Callable[[], bool]
    packages: tuple[str, str, str]
    """For apt-get, dnf and pacman."""


def _libraries(*names: str) -> Callable[[], bool]:
    def load() -> bool:
        try:
            for name in names:
                ctypes.CDLL(name)
        except OSError:
            return False
        return True

    return load


def _program(name: str) -> Callable[[], bool]:
    return lambda: shutil.which(name) is not None


def _has_python_headers() -> bool:
    return Path(sysconfig.get_path("include"), "Python.h").is_file()


def _has_pip_installer() -> bool:
    return importlib.util.find_spec("ensurepip") is not None


VENV = Need("Python's venv module", _has_pip_installer, (f"{_PYTHON}-venv", "python3-pip", "python-pip"))
COMPILER = Need("a C++ compiler", _program("g++"), ("g++", "gcc-c++", "gcc"))
HEADERS = Need("Python's headers", _has_python_headers, (f"{_PYTHON}-dev", "python3-devel", "python"))
OPENGL = Need(
    "Mesa's OpenGL",
    _libraries("libGL.so.1", "libGLX_mesa.so.0"),
    ("libgl1 libglx-mesa0 libgl1-mesa-dri", "mesa-libGL mesa-dri-drivers", "mesa"),
)
EGL = Need("Mesa's EGL", _libraries("libEGL.so.1", "libEGL_mesa.so.0"), ("libegl1 libegl-mesa0", "mesa-libEGL", "mesa"))
OPENAL = Need("OpenAL", _libraries("libopenal.so.1"), ("libopenal1", "openal-soft", "openal"))
XVFB = Need("Xvfb", _program("Xvfb"), ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"))
XDOTOOL = Need("xdotool", _program("xdotool"), ("xdotool", "xdotool", "xdotool"))

FOR_TESTS = (OPENGL, EGL, OPENAL, XVFB, XDOTOOL)


def unmet(needs: Iterable[Need]) -> list[Need]:
    return [need for need in needs if not need.is_met()] if sys.platform.startswith("linux") else []


def advice(needs: Sequence[Need]) -> str:
    """A sentence that names what is missing and how to install it. Empty if nothing is."""
    if not needs:
        return ""
    missing = f"Missing: {', '.join(need.name for need in needs)}."
    commands = _commands(needs)
    if not commands:
        return f"{missing} Install with your system's package manager."
    sudo = "" if _is_root() else "sudo "
    return f"{missing} To install:\n    " + " && ".join(sudo + " ".join(command) for command in commands)


def install(needs: Iterable[Need]) -> None:
    """Installs those not met, if that takes no password. The caller looks again to see what is left."""
    missing = unmet(needs)
    if not missing or not (_is_root() or _has_free_sudo()):
        return
    print(f"Installing {', '.join(need.name for need in missing)}.", flush=True)
    prefix = [*([] if _is_root() else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"]
    for command in _commands(missing):
        subprocess.run([*prefix, *command], stdin=subprocess.DEVNULL, check=False)
    importlib.invalidate_caches()


def _commands(needs: Sequence[Need]) -> list[list[str]]:
    for column, (manager, command) in enumerate(_INSTALL.items()):
        if shutil.which(manager):
            packages = dict.fromkeys(name for need in needs for name in need.packages[column].split())
            refresh = [["apt-get", "update"]] if manager == "apt-get" else []
            return [*refresh, [*command.split(), *packages]]
    return []


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _has_free_sudo() -> bool:
    if not shutil.which("sudo"):
        return False
    return subprocess.run(["sudo", "-n", "true"], capture_output=True, check=False).returncode == 0
