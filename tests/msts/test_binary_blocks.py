"""Binary blocks, against bytes put together by hand."""

import struct
from pathlib import Path

import numpy as np
import pytest

from common.errors import ContentError
from msts import binary_blocks
from msts.binary_blocks import Grammar, Node, Run

FILE = Path("x.w")
WORLD = Grammar({"static": ".*", "uid": "u", "filename": "s", "position": "fff", "hierarchy": "ni*"})
POINTS = Grammar({"points": Run("point", "<f4", (0, 4, 8))})
VERTICES = Grammar({"vertices": Run("vertex", "<u4", (4, 8, 33))})


def stored(token, payload, space=0, label=""):
    rest = bytes([len(label)]) + label.encode("utf-16-le") + payload
    return struct.pack("<HHI", token, space, len(rest)) + rest


HOUSE = stored(3, stored(108, b"\7\0\0\0", 4) + stored(95, b"\3\0a\0.\0s\0", 4), 4, "hé")


def test_world_blocks_are_read_and_written_byte_for_byte():
    (house,) = WORLD.read(HOUSE, FILE).children
    assert (house.name, house.label, house["uid"].values, house["filename"].values) == ("static", "hé", (7,), ("a.s",))
    assert WORLD.write(house) == HOUSE


def test_unknown_blocks_and_padding_are_skipped(log):
    assert len(WORLD.read(stored(999, b"junk", 4) + stored(3, b"core") + HOUSE + bytes(40), FILE).children) == 1
    assert not log.lines()


def test_a_count_is_worked_out_on_writing_and_not_trusted_on_reading():
    assert WORLD.write(Node("hierarchy", (-1, 0))) == stored(67, struct.pack("<Iii", 2, -1, 0))
    assert WORLD.read(stored(67, struct.pack("<Iii", 2**31, -1, 0)), FILE)["hierarchy"].values == (-1, 0)


def test_a_block_cut_short_gives_the_fields_it_has(log):
    assert WORLD.read(stored(97, struct.pack("<3f", 1, 2, 3), 4)[:-2], FILE)["position"].values == (1, 2)
    assert "cut short" in log.lines()[0]


@pytest.mark.parametrize("labels", [("", "", ""), ("a", "b", "c"), ("", "long", "")])
def test_a_run_reads_alike_with_or_without_labels(labels):
    rows = np.arange(9.0).reshape(3, 3)
    items = b"".join(stored(2, struct.pack("<3f", *row), label=label) for row, label in zip(rows, labels, strict=True))
    assert POINTS.read(stored(7, b"\3\0\0\0" + items), FILE)["points"].rows.tolist() == rows.tolist()


@pytest.mark.parametrize("uv_lists", [[[5], [6]], [[], []], [[5], [], [6, 7]], [[5, 1], [6, 1]]])
def test_vertices_may_have_any_number_of_texture_coordinates(uv_lists):
    children = [stored(49, struct.pack(f"<{len(uvs) + 1}I", len(uvs), *uvs)) for uvs in uv_lists]
    items = b"".join(stored(48, struct.pack("<5I", 0, 1, 2, 0, 0) + child) for child in children)
    rows = VERTICES.read(stored(50, bytes(4) + items), FILE)["vertices"].rows
    assert rows.tolist() == [[1, 2, uvs[0] if uvs else 0xFFFFFFFF] for uvs in uv_lists]


def test_deep_nesting_is_refused():
    data = b""
    for _ in range(2000):
        data = stored(3, data, 4)
    with pytest.raises(ContentError, match="nested more than 32 deep"):
        WORLD.read(data, FILE)


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(binary_blocks, "MAX_BLOCKS", 30)
    assert len(WORLD.read(HOUSE * 10, FILE).children) == 10
    with pytest.raises(ContentError, match="more than 30 blocks"):
        WORLD.read(HOUSE * 11, FILE)
