"""Finds or makes the Python environment that Footplate runs in.

An installed Footplate runs where it is. A clone gets an environment of its own in `.environment`, with the versions in
`uv.lock`, installed by uv if that is on the PATH and else by pip. A stamp, written last, names what it was made from,
so it is made again after an interruption, a new lock, another Python or a move.
"""

import compileall
import contextlib
import hashlib
import importlib.metadata
import importlib.util
import json
import marshal
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path

from launcher import system_packages
from launcher.errors import SetupError
from launcher.lock import Lock, Platform, this_platform

PROJECT = Path(__file__).resolve().parent.parent
FOLDER_NAME = ".environment"

_TURN_FILE = "setting-up.lock"
_DISK_BLOCK_BYTES, _BYTECODE_HEADER_BYTES = 512, 16
_TOO_BIG_TO_BUILD = ("numba", "llvmlite", "imgui-bundle")


def is_clone(project: Path) -> bool:
    return (project / "uv.lock").is_file() and (project / "launcher").is_dir()


def python_for(project: Path, *, for_tests: bool) -> Path:
    """The interpreter of an environment that is ready. Only `for_tests` may system packages be installed."""
    folder = project / FOLDER_NAME
    is_inside = Path(sys.prefix).resolve() == folder.resolve()  # It must not be made afresh under its own feet.
    lacks_tools = for_tests and not importlib.util.find_spec("pytest")
    if not is_clone(project) or is_inside or (_is_developed_here(project) and not lacks_tools):
        return Path(sys.executable)
    lock = Lock(project / "uv.lock")
    made_from = _fingerprint(project, lock)
    groups = ("dev",) if for_tests else ()
    stamps = [folder / f"{part}-{made_from}.ready" for part in ("game", *groups)]
    if not all(stamp.exists() for stamp in stamps) or not _python_in(folder).exists():
        _check_system(lock, this_platform(), may_install=for_tests)
        try:
            with _turn(folder):
                _bring_up_to_date(project, lock.requirements(groups), stamps)
        except OSError as error:
            raise SetupError(f"Footplate cannot make its environment in {folder}: {error}") from error
    return _python_in(folder)


def compile_sources(project: Path) -> None:
    """An installer does this for an installed Footplate. Where Python writes no bytecode, it halves each start."""
    if is_clone(project):
        for marker in project.glob("*/__init__.py"):
            if marker.parent.name != "tests":
                _remove_cut_bytecode(marker.parent)
                compileall.compile_dir(marker.parent, quiet=2)


def _remove_cut_bytecode(package: Path) -> None:
    """When the disk fills, older Pythons keep the blocks that fitted, and can never import that module again."""
    for file in package.rglob(f"*.{sys.implementation.cache_tag}.pyc"):
        with contextlib.suppress(OSError):
            try:
                if file.stat().st_size % _DISK_BLOCK_BYTES == 0:
                    marshal.loads(file.read_bytes()[_BYTECODE_HEADER_BYTES:])
            except (EOFError, ValueError):
                file.unlink()


def _is_developed_here(project: Path) -> bool:
    """Whether the running Python has this clone installed for editing, as after `uv sync`."""
    try:
        origin = json.loads(importlib.metadata.distribution("footplate").read_text("direct_url.json") or "{}")
    except importlib.metadata.PackageNotFoundError:
        return False
    source = Path(urllib.request.url2pathname(urllib.parse.urlparse(origin.get("url", "")).path))
    return bool(origin.get("dir_info", {}).get("editable")) and source.resolve() == project


def _fingerprint(project: Path, lock: Lock) -> str:
    facts = (str(project), sys.base_prefix, this_platform(), lock.requirements(["dev"]))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _check_system(lock: Lock, on: Platform, *, may_install: bool) -> None:
    if lacking := [name for name in _TOO_BIG_TO_BUILD if not lock.has_wheel(name, on)]:
        raise SetupError(
            f"Footplate cannot run here: there is no build of {', '.join(lacking)} for {' '.join(on)}. It runs with "
            "64-bit Python on Windows x64, on Linux x64 and ARM, and on Apple silicon with macOS 14 or later."
        )
    needs = [] if shutil.which("uv") else [system_packages.VENV]
    if not all(lock.has_wheel(name, on) for name in ("moderngl", "glcontext")):
        needs += [system_packages.COMPILER, system_packages.HEADERS]
    if may_install:
        system_packages.install(needs)
    if missing := system_packages.unmet(needs):
        raise SetupError(f"Footplate cannot install its packages yet. {system_packages.advice(missing)}")


def _bring_up_to_date(project: Path, requirements: str, stamps: Sequence[Path]) -> None:
    folder = project / FOLDER_NAME
    python = _python_in(folder)
    is_sound = stamps[0].exists() and python.exists()
    if is_sound and stamps[-1].exists():  # Another copy made it while this one waited.
        return
    print(f"Setting up Footplate's packages in {folder}. This happens once, and needs the internet.", flush=True)
    if not is_sound:
        _empty(folder)
        _run([sys.executable, "-I", "-m", "venv", "--without-pip", folder], "make its environment")
    (folder / "requirements.txt").write_text(requirements, encoding="utf-8")
    _install(project, ["--require-hashes", "--requirement", f"{FOLDER_NAME}/requirements.txt"])
    if not is_sound:
        _install(project, ["--editable", "."])
        name_sources_plainly(project)
    for stamp in stamps:
        stamp.touch()


def name_sources_plainly(project: Path) -> None:
    """The clone's path is written in UTF-8, but Python before 3.13 may read it in Windows' code page."""
    folder = str(project / FOLDER_NAME)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for file in packages.glob("*footplate*.pth"):
        file.write_text(f"{os.path.relpath(project, packages)}\n", encoding="ascii")


def _empty(folder: Path) -> None:
    """Stamps go first, so that half an environment never passes for a whole one."""
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.suffix != ".ready"):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry.name != _TURN_FILE:
            entry.unlink()
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def _install(project: Path, what: list[str]) -> None:
    """uv is quicker, but does not read pip's configuration, so on some networks only pip reaches an index."""
    python = _python_in(project / FOLDER_NAME)
    if uv := shutil.which("uv"):
        command = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", str(python), "--no-deps", *what]
        if subprocess.run(command, cwd=project, check=False).returncode == 0:
            return
        print("uv failed. Trying pip.", flush=True)
    _run([python, "-I", "-m", "ensurepip"], "install pip", quiet=True)
    pip = ["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    _run([python, *pip, *what], "install its packages", cwd=project)


def _run(command: Sequence[str | Path], purpose: str, *, cwd: Path | None = None, quiet: bool = False) -> None:
    if subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL if quiet else None, check=False).returncode != 0:
        raise SetupError(
            f"Footplate could not {purpose}; the lines above say why. Check the internet connection and the free "
            "disk space (it takes 400 MB), then run the same command again."
        )


@contextlib.contextmanager
def _turn(folder: Path) -> Iterator[None]:
    """Waits until no other copy is setting up. The system lets go of the lock however a process ends."""
    folder.mkdir(exist_ok=True)
    handle = os.open(folder / _TURN_FILE, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        if not _try_lock(handle):
            print("Waiting for another copy of Footplate to finish setting up.", flush=True)
            while not _try_lock(handle):
                time.sleep(0.5)
        yield
    finally:
        os.close(handle)


def _try_lock(handle: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
