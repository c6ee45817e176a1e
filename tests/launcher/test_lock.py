"""The lock, and the requirements that the launcher makes of it."""

import importlib.metadata
import re
import tomllib
from urllib.parse import urlparse

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from launcher.errors import SetupError
from launcher.lock import Lock, Platform
from tests.display import PROJECT

LOCK = PROJECT / "uv.lock"

SMALL_LOCK = """
[[package]]
name = "footplate"
dependencies = [
    { name = "paint", extra = ["gloss"], marker = "os_name == 'nt' or os_name == 'java'" },
    { name = "wheels", version = "1", marker = "python_full_version < '3.12'" },
    { name = "wheels", version = "2", marker = "python_full_version >= '3.12'" },
]
dev-dependencies = { dev = [{ name = "brush" }] }
[[package]]
name = "paint"
version = "3"
dependencies = [{ name = "brush", marker = "python_full_version < '3.12'" }]
optional-dependencies = { gloss = [{ name = "varnish" }] }
[[package]]
name = "brush"
version = "4"
[[package]]
name = "varnish"
version = "5"
dependencies = [{ name = "paint" }]
[[package]]
name = "wheels"
version = "1"
[[package]]
name = "wheels"
version = "2"
"""


def pins(requirements, **environment):
    parsed = (Requirement(line.partition(" --hash")[0]) for line in requirements.splitlines())
    wanted = [each for each in parsed if not each.marker or each.marker.evaluate(environment)]
    return sorted(f"{each.name}{each.specifier}" for each in wanted)


def test_the_lock_names_only_the_public_index():
    text = LOCK.read_text(encoding="utf-8")
    assert {urlparse(url).netloc for url in re.findall(r'"(\w+://[^"]+)"', text)} == {
        "pypi.org",
        "files.pythonhosted.org",
    }
    sources = {tuple(package["source"].items()) for package in tomllib.loads(text)["package"]}
    assert sources == {(("registry", "https://pypi.org/simple"),), (("editable", "."),)}


def test_the_lock_satisfies_the_project_and_what_its_packages_ask_for():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    locked = dict(pin.split("==") for pin in pins(Lock(LOCK).requirements(["dev"])))
    asked = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    asked += [need for name in locked for need in importlib.metadata.requires(name) or ()]
    for need in map(Requirement, asked):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            assert need.specifier.contains(locked[canonicalize_name(need.name)], prereleases=True), need


def test_every_requirement_is_hashed_and_players_get_no_test_tools():
    lines = Lock(LOCK).requirements().splitlines()
    assert all("--hash=sha256:" in line for line in lines)
    names = {line.partition("==")[0] for line in lines}
    assert "llvmlite" in names
    assert not names & {"pytest", "matplotlib"}


@pytest.mark.parametrize(
    ("os_name", "python", "groups", "expected"),
    [
        ("posix", "3.11.4", [], ["wheels==1"]),
        ("posix", "3.13.0", ["dev"], ["brush==4", "wheels==2"]),
        ("nt", "3.11.4", [], ["brush==4", "paint==3", "varnish==5", "wheels==1"]),
        ("nt", "3.12.0", [], ["paint==3", "varnish==5", "wheels==2"]),
    ],
)
def test_markers_hold_along_the_whole_way_to_a_package(tmp_path, os_name, python, groups, expected):
    (tmp_path / "uv.lock").write_text(SMALL_LOCK)
    requirements = Lock(tmp_path / "uv.lock").requirements(groups)
    assert pins(requirements, os_name=os_name, python_full_version=python) == expected


SYSTEMS = {
    "Windows": ("win32", "nt", "AMD64", ["win_amd64"], 15),
    "Darwin": ("darwin", "posix", "arm64", list(tags.mac_platforms((14, 0), "arm64")), 15),
    "Linux": ("linux", "posix", "x86_64", [f"manylinux_2_{glibc}_x86_64" for glibc in range(5, 35)], 14),
}
"""What markers and wheels call each, and the newest Python 3 for which it needs no compiler."""


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_locked_version_has_a_wheel_for_the_main_systems(system):
    sys_platform, os_name, machine, platforms, newest = SYSTEMS[system]
    requirements = Lock(LOCK).requirements(["dev"])
    offered = {
        f"{package['name']}=={package['version']}": {
            tag for wheel in package.get("wheels", ()) for tag in parse_wheel_filename(wheel["url"].split("/")[-1])[3]
        }
        for package in tomllib.loads(LOCK.read_text(encoding="utf-8"))["package"]
    }
    where = {"sys_platform": sys_platform, "os_name": os_name, "platform_system": system, "platform_machine": machine}
    for minor in range(11, newest + 1):
        usable = {*tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms)}
        usable |= {*tags.compatible_tags((3, minor), f"cp3{minor}", platforms)}
        needed = pins(requirements, python_version=f"3.{minor}", python_full_version=f"3.{minor}.0", **where)
        assert any(pin.startswith("pyopenal") for pin in needed) == (system == "Windows")
        assert [pin for pin in needed if not offered[pin] & usable] == [], minor


def test_the_launcher_knows_which_systems_have_a_wheel():
    lock = Lock(LOCK)
    assert lock.has_wheel("numba", Platform("cp311", "win", "amd64"))
    assert not lock.has_wheel("numba", Platform("cp311", "win", "32-bit"))
    assert not lock.has_wheel("imgui-bundle", Platform("cp311", "macosx", "x86_64"))


def test_a_lock_with_a_merge_conflict_is_named(tmp_path):
    (tmp_path / "uv.lock").write_text("<<<<<<< HEAD\n")
    with pytest.raises(SetupError, match=r"uv\.lock is damaged"):
        Lock(tmp_path / "uv.lock")
