"""Kills, full disks, two copies at once and awkward folders, done to real processes. Nothing is lost by any of them."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import unicodedata

import psutil
import pytest

from common.careers import list_careers
from common.save_files import read_save_file
from tests.display import PROJECT, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")

KILL_AT_RENAMING = "import os, signal\nos.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
FULL_DISK = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))\n"
SAVE = """
from common.save_files import Header, saves_folder, write_save_file
write_save_file(saves_folder() / "a.fpsave", Header("Vale", "", 0, 0), b"{}" * 100)
"""
CACHED = """
from common.cache import cached
@cached
def doubled(number: int) -> int:
    print("made", end=" ")
    return 2 * number
print(doubled(21))
"""
KERNEL = """
import numba
from common.kernels import entry_kernel
@entry_kernel((numba.int64,))
def doubled(number):
    return 2 * number
print("loaded" if doubled.stats.cache_hits else "made", doubled(21))
"""
AUDIT = """
import os, sys
def note(event, values, notes=open(os.environ["WRITES"], "a", buffering=1)):
    opens_to_write = event == "open" and values[2] & (os.O_WRONLY | os.O_RDWR)
    if opens_to_write or event in ("os.mkdir", "os.rename", "os.remove", "os.utime", "os.chmod", "os.rmdir"):
        print(ascii(values), file=notes)
sys.addaudithook(note)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Python itself writes nothing, as a full disk would spoil its bytecode."""
    monkeypatch.setenv("FOOTPLATE_HOME", str(folder := tmp_path / "Zoë's hôme"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(PROJECT)]))
    return folder


def start(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def ending(process):
    said = process.communicate(timeout=300)[0]
    return process.returncode, said.strip()


def python(code, *arguments):
    return ending(start(code, *arguments))


def command(*arguments, first=""):
    return start(f"{first}from run.main import main; main()", *arguments)


def drafts(folder):
    return [file for file in folder.rglob("*") if ".tmp" in file.name]


def test_a_kill_during_a_save_leaves_the_last_one_and_a_later_save_clears_up(home):
    assert python(SAVE.format("old")) == (0, "")
    assert python(KILL_AT_RENAMING + SAVE.format("new"))[0] == -9
    assert read_save_file(home / "Saves" / "a.fpsave") == b"old" * 100
    (draft,) = drafts(home)
    os.utime(draft, (0, 0))
    assert python(SAVE.format("new")) == (0, "")
    assert (read_save_file(home / "Saves" / "a.fpsave"), drafts(home)) == (b"new" * 100, [])


def test_a_kill_or_a_full_disk_costs_only_the_cache_entry(home):
    assert python(FULL_DISK + CACHED) == (0, "made 42")
    assert not drafts(home)
    assert python(KILL_AT_RENAMING + CACHED)[0] == -9
    assert [python(CACHED), python(CACHED)] == [(0, "made 42"), (0, "42")]


def test_a_full_disk_a_kill_or_a_power_cut_costs_only_compiling_a_kernel_again(home, tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    (tmp_path / "doubling.py").write_text(KERNEL)
    assert python(FULL_DISK + "import doubling") == (0, "made 42")
    assert python(KILL_AT_RENAMING + "import doubling")[0] == -9
    (index,) = drafts(home)
    index.with_name(index.name.partition(".tmp")[0]).touch()  # Empty, as a power cut leaves it.
    assert [python("import doubling") for _ in range(2)] == [(0, "made 42"), (0, "loaded 42")]


def test_two_copies_that_change_the_settings_never_see_half_a_file(home):
    code = """
import sys
from common.settings import change_settings, load_settings
from common.warnings_log import current_log
for count in range(40):
    change_settings(content_folders=[sys.argv[1]] * count)
    assert len(set(load_settings().content_folders)) <= 1 and not current_log().lines()
"""
    copies = [start(code, name) for name in ("one", "another")]
    assert [ending(copy) for copy in copies] == [(0, "")] * 2
    assert [file.name for file in home.iterdir()] == ["settings.json"]


def test_on_a_full_disk_commands_say_what_they_cannot_write_and_leave_nothing_half_made(
    home, tmp_path, demo_content, monkeypatch
):
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    status, said = ending(command("career", "--new", "Mine", "LAKES", first=FULL_DISK))
    assert (status, list_careers()) == (1, [])
    assert "Career mine.json cannot be written: File too large" in said
    status, said = ending(command("simulate", "LAKES", "--seconds=1", f"--log={tmp_path / 'log.csv'}", first=FULL_DISK))
    assert status == 1
    assert "log.csv cannot be written: File too large" in said
    assert "Traceback" not in said
    assert [file for file in home.rglob("*") if file.is_file()] == []


def test_a_drive_in_folders_with_accents_outlives_its_workers_and_writes_nothing_in_the_content(
    home, tmp_path, demo_content, monkeypatch
):
    """The folder is spelt as macOS spells it. Every process notes what it writes."""
    content = tmp_path / unicodedata.normalize("NFD", "Kolej żelazna [é] & co")
    shutil.copytree(demo_content, content, ignore=shutil.ignore_patterns("LAKES"), copy_function=shutil.copyfile)
    (tmp_path / "sitecustomize.py").write_text(AUDIT)
    monkeypatch.setenv("WRITES", str(tmp_path / "writes.txt"))
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    files = [f"--report={home / 'r.json'}", f"--save={home / 's.fpsave'}", f"--screenshot={home / 'é.png'}"]
    game = command("drive", content / "ROUTES" / "VALE", "--offscreen", "--size=160x90", "--preset=low", *files)
    wait_for(lambda: any(home.glob("cache/content/*")) or game.poll() is not None, "loading to begin")
    workers = wait_for(
        lambda: [each for each in game.children() if "spawn_main" in " ".join(each.cmdline())], "the workers"
    )
    for worker in workers:
        with contextlib.suppress(psutil.NoSuchProcess):
            worker.kill()
    status, said = ending(game)
    assert status == 0, said
    report = json.loads((home / "r.json").read_text())
    assert (report["warnings"], report["frames"]["triangles"] > 5000) == ([], True)
    writes = (tmp_path / "writes.txt").read_text()
    assert "s.fpsave" in writes
    assert "Kolej" not in writes
