"""The demo is built once, whole or not at all, and the same every time."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import demo.build
from common.errors import FatalError
from demo.install import demo_folder

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache, with a quick build in place of the real one. Returns the folder that holds the builds."""
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    monkeypatch.delenv("FOOTPLATE_DEMO", raising=False)
    monkeypatch.setattr(demo.build, "build", lambda root, progress: (root / "whole").touch())
    return tmp_path / "cache" / "demo"


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=PROJECT, env=os.environ | environment, capture_output=True, text=True)


def contents(folder):
    return {file.relative_to(folder): hash(file.read_bytes()) for file in folder.rglob("*") if file.is_file()}


def test_another_process_builds_the_same_bytes_and_reports_rising_progress(demo_content, tmp_path):
    code = "from demo.install import demo_folder; print(demo_folder(lambda done, step: print(done)))"
    *progress, folder = python(
        code, FOOTPLATE_HOME=str(tmp_path), PYTHONHASHSEED="7", FOOTPLATE_DEMO=""
    ).stdout.splitlines()
    assert Path(folder) != demo_content
    assert contents(Path(folder)) == contents(demo_content)
    assert progress == sorted(progress, key=float)
    assert (progress[0], progress[-1]) == ("0.0", "1.0")


def test_every_name_in_the_demo_and_the_sources_can_be_made_on_windows(demo_content):
    """Windows ignores case, and allows 260 letters in a path, of which the cache's own folder may take half."""
    sources = [file for marker in PROJECT.glob("*/__init__.py") for file in marker.parent.rglob("*")]
    names = [str(file.relative_to(demo_content)) for file in demo_content.rglob("*")]
    names += [str(file.relative_to(PROJECT)) for file in sources if "__pycache__" not in file.parts]
    forbidden = re.compile(r'[<>:"|?*]|[. ]$|(^|[/\\])(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
    assert [name for name in names if forbidden.search(name) or len(name) > 130] == []
    assert len(set(map(str.casefold, names))) == len(names)


def test_a_built_demo_is_found_without_importing_the_tools(demo_content):
    code = "import sys; from demo.install import demo_folder; print(demo_folder(), 'numpy' in sys.modules)"
    assert python(code).stdout.strip() == f"{demo_content} False"


def test_a_killed_build_is_not_used_and_is_cleared_away_by_the_next(builds):
    """Its workers hold the pipe that is read here, so this also shows that they end."""
    kill = f"lambda *_: any(pathlib.Path({str(builds)!r}).glob('*/*')) and os._exit(9)"
    killed = python(f"import os, pathlib; from demo.install import demo_folder; demo_folder({kill})")
    (left,) = builds.iterdir()
    assert killed.returncode == 9
    assert any(left.iterdir())
    folder = demo_folder()
    assert [file.name for file in folder.iterdir()] == ["whole"]
    assert list(builds.iterdir()) == [folder]


def test_of_two_copies_building_at_once_both_get_the_first_to_finish(builds, monkeypatch):
    def overtaken(root, progress):
        (root / "slow").touch()
        monkeypatch.setattr(demo.build, "build", lambda root, progress: (root / "quick").touch())
        demo_folder()
        assert (root / "slow").exists()

    monkeypatch.setattr(demo.build, "build", overtaken)
    folder = demo_folder()
    assert [file.name for file in folder.iterdir()] == ["quick"]
    assert list(builds.iterdir()) == [folder]


def test_builds_of_other_versions_are_removed(builds):
    (builds / "0123456789ab" / "ROUTES").mkdir(parents=True)
    folder = demo_folder()
    assert list(builds.iterdir()) == [folder]


def test_a_full_disk_is_explained_and_leaves_nothing(builds, monkeypatch):
    def full(root, progress):
        (root / "half").touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(demo.build, "build", full)
    with pytest.raises(FatalError, match="No space left on device"):
        demo_folder()
    assert not list(builds.iterdir())


def test_asking_the_builder_for_help_builds_no_folder_of_that_name(tmp_path):
    command, env = [sys.executable, "-m", "demo", "--help"], os.environ | {"PYTHONPATH": str(PROJECT)}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
    assert result.stderr.startswith("Usage") and not (tmp_path / "--help").exists()
