"""The content cache gives what the function would, notices every change, and fails harmlessly."""

import os
from pathlib import Path

import msgspec
import numpy as np
import pytest

from common import cache
from common.arrays import F32, Records
from common.cache import cached
from common.errors import ContentError
from common.sources import remembered
from common.warnings_log import collecting, warn
from msts.blocks import read_blocks
from msts.content import find_texture
from msts.lookup import forget_listings
from msts.world import read_world
from tests.msts.texts import WORLD, WORLD_NAME, saved

calls = []


class Parsed(msgspec.Struct, frozen=True):
    file: Path
    numbers: F32
    rows: Records
    by_tile: dict[tuple[int, int], F32]


@cached
def parsed(file: Path, scale: float = 1.0) -> Parsed:
    calls.append(file)
    warn(file, "odd; carrying on", 3)
    numbers = (read_blocks(file).all_numbers() * scale).astype(np.float32)
    rows = np.array([(1, (2.0, 3.0))], [("kind", "u1"), ("at", "f8", 2)])
    return Parsed(file, numbers, rows, {(1, -2): numbers[::-2], (0, 0): numbers[:0].reshape(0, 3)})


@cached
def total(file: Path) -> float:
    return float(parsed(file).numbers.sum())


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    calls.clear()
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "home"))
    return tmp_path / "home/cache/content"


@pytest.fixture
def source(tmp_path):
    saved(tmp_path / "content/more.inc", "3")
    return saved(tmp_path / "content/a.dat", "1 2 include ( more.inc )")


def test_a_second_call_gives_the_same_result_and_warnings_without_the_work(source):
    for _ in range(2):
        with collecting() as log:
            result = parsed(source)
        assert (result.file, result.numbers.tolist(), result.numbers.dtype) == (source, [1, 2, 3], np.float32)
        assert (result.rows["at"].tolist(), result.by_tile[1, -2].tolist()) == ([[2, 3]], [3, 1])
        assert result.by_tile[0, 0].shape == (0, 3)
        assert result.numbers.flags.aligned
        assert not result.numbers.flags.writeable
        assert log.lines() == [f"{source}:3: odd; carrying on"]
    assert len(calls) == 1


def test_other_arguments_or_other_code_make_another_entry(source, monkeypatch):
    parsed(source)
    assert parsed(source, scale=2.0).numbers.tolist() == [2, 4, 6]
    monkeypatch.setattr(cache, "_code_version", lambda package: "next")
    parsed(source)
    assert len(calls) == 3


def test_a_change_to_an_included_file_is_noticed_even_through_another_entry(source):
    parsed(source)
    assert total(source) == 6
    included = saved(source.with_name("more.inc"), "4")
    os.utime(included, (1, 1))
    assert total(source) == 7


def test_a_file_that_appears_later_is_noticed(tmp_path):
    file = saved(tmp_path / "route/WORLD" / WORLD_NAME, WORLD)
    os.utime(file.parent, (1, 1))
    assert cached(read_world)(file).forests[3].population == 40
    saved(file.parent / "OpenRails" / WORLD_NAME, "Tr_Worldfile ( Forest ( UiD ( 4 ) Population ( 9 ) ) )")
    assert cached(read_world)(file).forests[3].population == 9


@pytest.mark.parametrize(
    "damage", [lambda entry: b"", lambda entry: entry[:-20], lambda entry: entry[:-60] + bytes(60)]
)
def test_a_damaged_entry_is_made_again(source, entries, damage):
    parsed(source)
    (entry,) = entries.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert parsed(source).numbers.tolist() == parsed(source).numbers.tolist() == [1, 2, 3]
    assert len(calls) == 2


def test_a_failure_is_not_kept_and_its_warnings_are_not_lost(tmp_path, log):
    with pytest.raises(ContentError):
        parsed(tmp_path / "a.dat")
    assert len(log.lines()) == 1
    assert parsed(saved(tmp_path / "a.dat", "5")).numbers.tolist() == [5]


def test_a_name_that_is_not_valid_text_costs_only_the_cache(source, log):
    @cached
    def named(file: Path) -> str:
        warn(file, "odd")
        return "Z\udcfcrich"

    assert (named(source), len(log.lines())) == ("Z\udcfcrich", 1)


def test_a_cache_folder_that_cannot_be_made_costs_only_the_cache(source, entries):
    entries.parent.parent.write_text("a file in the way")
    assert parsed(source).numbers.tolist() == [1, 2, 3]


def test_a_full_disk_leaves_nothing_behind(source, entries, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    assert parsed(source).numbers.tolist() == [1, 2, 3]
    assert not list(entries.iterdir())


def test_the_cache_keeps_within_its_bound_by_dropping_what_was_used_longest_ago(source, entries, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 4000)
    monkeypatch.setattr(cache, "_ROOM", cache._Room())
    for scale in range(40):
        for entry in entries.glob("*"):
            os.utime(entry, (0, entry.stat().st_mtime - 10))
        parsed(source, scale=-1)
        parsed(source, scale=scale)
        assert sum(entry.stat().st_size for entry in entries.iterdir()) <= 4000
    assert len(calls) == 41


def test_what_is_remembered_in_memory_passes_its_sources_to_every_entry_that_uses_it(source):
    numbers = remembered(lambda: read_blocks(source).all_numbers())

    @cached
    def number(index: int) -> float:
        return float(numbers()[index])

    assert (number(0), number(2)) == (1, 3)
    os.utime(saved(source.with_name("more.inc"), "4"), (1, 1))
    assert number(2) == 3  # Made again from what is in memory, so it must not pass for the new file's.
    numbers = remembered(lambda: read_blocks(source).all_numbers())
    assert number(2) == 4


def test_a_name_that_was_found_is_looked_up_again_once_its_file_has_gone(tmp_path):
    @cached
    def chosen(folders: dict[int, Path]) -> str:
        return find_texture("wall.ace", list(folders.values())).name

    first, _ = (saved(tmp_path / "route/TEXTURES" / name, "") for name in ("wall.dds", "wall.ace"))
    os.utime(first.parent, (1, 1))
    assert chosen({1: first.parent}) == "wall.dds"
    first.unlink()
    forget_listings()
    assert chosen({1: first.parent}) == "wall.ace"
