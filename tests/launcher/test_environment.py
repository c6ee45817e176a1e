"""When the launcher makes its environment. A script on the PATH plays uv, so nothing is downloaded."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from launcher import environment, system_packages
from launcher.environment import compile_sources, python_for
from launcher.errors import SetupError
from launcher.lock import Platform
from tests.display import PROJECT

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="uses shell scripts and Linux's needs")


def program(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    project = tmp_path / "my clone"
    (project / "launcher").mkdir(parents=True)
    shutil.copy(PROJECT / "uv.lock", project)
    program(tmp_path, "uv", 'echo "$*" >> installs.txt')
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(environment, "this_platform", lambda: Platform("cp311", "linux", "x86_64"))
    return project


def installs(clone):
    return (clone / "installs.txt").read_text().count("--require-hashes")


def test_a_clone_gets_an_environment_of_its_own_once(clone):
    python = python_for(clone, for_tests=False)
    prefix = subprocess.check_output([python, "-c", "import sys; print(sys.prefix)"], text=True)
    assert Path(prefix.strip()) == clone / ".environment"
    assert python_for(clone, for_tests=False) == python
    assert installs(clone) == 1


def test_a_changed_lock_makes_it_afresh(clone):
    python_for(clone, for_tests=False)
    (clone / ".environment" / "left-over").touch()
    lock = (clone / "uv.lock").read_text(encoding="utf-8")
    (clone / "uv.lock").write_text(lock.replace('name = "msgspec"\nversion = "', 'name = "msgspec"\nversion = "9'))
    python_for(clone, for_tests=False)
    assert "msgspec==9" in (clone / ".environment" / "requirements.txt").read_text()
    assert not (clone / ".environment" / "left-over").exists()


def test_test_tools_are_added_to_a_players_environment(clone):
    python_for(clone, for_tests=False)
    (clone / ".environment" / "kept").touch()
    for for_tests in (True, False, True):
        python_for(clone, for_tests=for_tests)
    assert installs(clone) == 2
    assert "pytest==" in (clone / ".environment" / "requirements.txt").read_text()
    assert (clone / ".environment" / "kept").exists()


def test_an_interrupted_set_up_is_done_again(clone, monkeypatch):
    def interrupt(project, what):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(environment, "_install", interrupt)
        python_for(clone, for_tests=False)
    python_for(clone, for_tests=False)
    assert installs(clone) == 1


def test_two_copies_started_together_set_up_once(clone):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: python_for(clone, for_tests=False), range(2))
    assert first == second
    assert installs(clone) == 1


def test_an_installed_footplate_runs_where_it_is(tmp_path):
    assert python_for(tmp_path, for_tests=False) == Path(sys.executable)
    assert list(tmp_path.iterdir()) == []


def test_a_clone_gets_bytecode_even_where_python_writes_none(clone, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (clone / "launcher" / "__init__.py").touch()
    compile_sources(clone)
    assert len(list(clone.glob("launcher/__pycache__/*.pyc"))) == 1


def test_an_intel_mac_is_told_before_anything_is_downloaded(clone, monkeypatch):
    monkeypatch.setattr(environment, "this_platform", lambda: Platform("cp312", "macosx", "x86_64"))
    with pytest.raises(SetupError, match=r"no build of numba.*Apple silicon"):
        python_for(clone, for_tests=False)
    assert not (clone / ".environment").exists()


@pytest.mark.parametrize(
    ("manager", "command"), [("apt-get", r"apt-get install .* g\+\+"), ("dnf", r"dnf .*gcc-c\+\+")]
)
def test_a_player_on_linux_arm_is_told_how_to_get_a_compiler(clone, tmp_path, monkeypatch, manager, command):
    program(tmp_path, manager, f'echo ran > "{tmp_path}/ran"')
    monkeypatch.setattr(environment, "this_platform", lambda: Platform("cp311", "linux", "aarch64"))
    with pytest.raises(SetupError, match=command):
        python_for(clone, for_tests=False)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_root", [True, False])
def test_system_packages_are_installed_only_where_that_is_allowed(tmp_path, monkeypatch, is_root):
    (tmp_path / "env").symlink_to(shutil.which("env"))
    (tmp_path / "ran").touch()
    program(tmp_path, "apt-get", f'echo "$*" >> "{tmp_path}/ran"')
    program(tmp_path, "Xvfb", "")
    program(tmp_path, "sudo", "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("os.geteuid", lambda: 0 if is_root else 1000)
    system_packages.install([system_packages.XVFB, system_packages.XDOTOOL])
    expected = ["update", "install -y --no-install-recommends xdotool"] if is_root else []
    assert (tmp_path / "ran").read_text().splitlines() == expected
    assert ("sudo apt-get install" in system_packages.advice([system_packages.XDOTOOL])) != is_root


def test_bytecode_that_a_full_disk_cut_short_is_made_again(clone):
    (clone / "launcher" / "__init__.py").write_text(f"WORDS = {'word ' * 2000!r}\nprint(len(WORDS))")
    compile_sources(clone)
    (file,) = clone.glob("launcher/__pycache__/*.pyc")
    os.truncate(file, 4096)
    compile_sources(clone)
    assert subprocess.check_output([sys.executable, "-c", "import launcher"], cwd=clone) == b"10000\n"


def test_a_clone_with_accents_in_its_path_is_found_whatever_the_code_page(clone, tmp_path):
    project = clone.rename(tmp_path / "Łódź")
    (project / "only_in_the_clone.py").touch()
    python = python_for(project, for_tests=False)
    file = next(project.glob(".environment/lib/*/site-packages")) / "_editable_impl_footplate.pth"
    file.write_text(str(project), encoding="utf-8")
    environment.name_sources_plainly(project)
    assert file.read_bytes().isascii()
    subprocess.run([python, "-I", "-c", "import only_in_the_clone"], check=True)
