"""Reads `uv.lock`, so that pip can install exactly the versions that uv locked.

`Lock.requirements` gives a requirements file with every package pinned, hashed and marked with the platforms that need
it. `Lock.has_wheel` says whether a package comes ready built for a platform.
"""

import platform
import sys
import sysconfig
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from launcher.errors import SetupError

_PROJECT_NAME = "footplate"
_SYSTEM_TAGS = {"win32": "win", "darwin": "macosx"}
_ONLY_ON_LINUX = {"glcontext": frozenset(["sys_platform == 'linux'"])}
"""moderngl asks for it everywhere, but it is used only for EGL, and its wheels lag behind new versions of Python."""

_Entry = dict[str, Any]


class Platform(NamedTuple):
    """As wheels' file names spell them."""

    python: str
    system: str
    machine: str


def this_platform() -> Platform:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    # On Windows for ARM, `platform` names the processor even to an x64 build of Python.
    machine = sysconfig.get_platform().removeprefix("win-") if sys.platform == "win32" else platform.machine().lower()
    return Platform(python, _SYSTEM_TAGS.get(sys.platform, sys.platform), machine if sys.maxsize > 2**32 else "32-bit")


class Lock:
    def __init__(self, file: Path) -> None:
        try:
            self._packages: list[_Entry] = tomllib.loads(file.read_text(encoding="utf-8"))["package"]
        except (ValueError, KeyError) as error:
            raise SetupError(f"{file} is damaged ({error}). `git checkout uv.lock` restores it.") from error

    def requirements(self, groups: Sequence[str] = ()) -> str:
        """What Footplate needs to run, and what the named dependency groups add."""
        project = self._package({"name": _PROJECT_NAME})
        edges = project["dependencies"] + [edge for group in groups for edge in project["dev-dependencies"][group]]
        conditions: dict[tuple[str, str], set[frozenset[str]]] = {}
        for package, markers in self._reachable(edges, frozenset(), ()):
            conditions.setdefault((package["name"], package["version"]), set()).add(
                markers.union(_ONLY_ON_LINUX.get(package["name"], ()))
            )
        lines = []
        for (name, version), alternatives in sorted(conditions.items()):
            package = self._package({"name": name, "version": version})
            hashes = "".join(f" --hash={file['hash']}" for file in _files(package))
            lines.append(f"{name}=={version}{_marker(alternatives)}{hashes}\n")
        return "".join(lines)

    def has_wheel(self, name: str, on: Platform) -> bool:
        versions = (package for package in self._packages if package["name"] == name)
        return any(_fits(wheel["url"], on) for package in versions for wheel in package.get("wheels", ()))

    def _package(self, edge: _Entry) -> _Entry:
        """An edge names a version only where the lock holds several."""
        return next(
            package
            for package in self._packages
            if package["name"] == edge["name"] and edge.get("version") in (None, package.get("version"))
        )

    def _reachable(
        self, edges: list[_Entry], markers: frozenset[str], lineage: tuple[str, ...]
    ) -> Iterator[tuple[_Entry, frozenset[str]]]:
        """Each package, once for each way to it, with the markers that must all hold on that way."""
        for edge in edges:
            if edge["name"] in lineage:
                continue
            package = self._package(edge)
            needed = markers | {edge["marker"]} if "marker" in edge else markers
            yield package, needed
            extras = [each for extra in edge.get("extra", ()) for each in package["optional-dependencies"][extra]]
            yield from self._reachable(package.get("dependencies", []) + extras, needed, (*lineage, edge["name"]))


def _files(package: _Entry) -> list[_Entry]:
    return [*package.get("wheels", ()), *filter(None, [package.get("sdist")])]


def _marker(alternatives: set[frozenset[str]]) -> str:
    if frozenset() in alternatives:
        return ""
    ways = (" and ".join(f"({marker})" for marker in sorted(markers)) for markers in alternatives)
    return " ; " + " or ".join(sorted(ways))


def _fits(wheel_url: str, on: Platform) -> bool:
    *_, python, abi, platforms = wheel_url.removesuffix(".whl").split("-")
    right_python = python == on.python or abi in ("abi3", "none")
    return right_python and (platforms == "any" or (on.system in platforms and on.machine in platforms))
