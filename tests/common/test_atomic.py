"""Writing a file whole."""

import os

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
