"""Writing a file whole."""

import contextlib
import itertools
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from common.atomic import write_whole


def test_a_file_is_replaced_and_no_draft_is_left(tmp_path):
    file = tmp_path / "new folder" / "settings.json"
    write_whole(file, b"first")
    write_whole(file, b"second")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"second"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"picture")
        assert reader.read() == b"picture"
    assert pipe.is_fifo()


def test_a_draft_that_a_killed_game_left_is_cleared_away_but_not_one_being_written(tmp_path):
    left, in_use, theirs = (tmp_path / f".footplate-{name}.tmp" for name in ("0123456789ab", "ba9876543210", "notes"))
    for file in (left, in_use, theirs):
        file.touch()
    for file in (left, theirs):
        os.utime(file, (0, 0))
    write_whole(tmp_path / "save", b"")
    assert set(tmp_path.iterdir()) == {in_use, theirs, tmp_path / "save"}


@pytest.mark.parametrize(("refusals", "kept"), [(3, b"new"), (100, b"old")])
def test_on_windows_a_file_that_is_open_elsewhere_is_waited_for_but_not_for_ever(tmp_path, monkeypatch, refusals, kept):
    file, replace, tries = tmp_path / "settings.json", Path.replace, itertools.count()

    def refusing(source, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    file.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("common.atomic.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(PermissionError) if kept == b"old" else contextlib.nullcontext():
        write_whole(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [kept]
