"""Every form of header, encoding and compression."""

import struct
import zlib

import pytest

from common.errors import ContentError
from msts import container
from msts.container import decode, is_binary, read_body, write_binary

BODY = "JINX0t1t______\r\nname ( Zamość )"
HEADER = "SIMISA@@@@@@@@@@"


def compressed(body):
    return b"SIMISA@F" + struct.pack("<I", len(body)) + b"@@@@" + zlib.compress(body)


def stored(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return tmp_path / "file"


FORMS = {
    "UTF-8": (HEADER + BODY).encode(),
    "UTF-8 with a mark": (HEADER + BODY).encode("utf-8-sig"),
    "UTF-16": f"\ufeff{HEADER}{BODY}".encode("utf-16-le"),
    "UTF-16 big-endian": f"\ufeff{HEADER}{BODY}".encode("utf-16-be"),
    "an odd byte at the end": f"\ufeff{HEADER}{BODY} ".encode("utf-16-le") + b"\0",
    "a blank line first": f"\r\n{HEADER}{BODY}".encode(),
    "blanks after the header": (HEADER + BODY.replace("\r", "  ")).encode(),
    "all on one line": (HEADER + BODY.replace("\r\n", " ")).encode(),
    "no header": "name ( Zamość )".encode(),
    "compressed": compressed(BODY.encode()),
    "a wrong checksum and a tail": compressed(BODY.encode())[:-4] + b"nonsense",
    "compressed UTF-16": "\ufeffSIMISA@F..@@@@@@".encode("utf-16-le") + zlib.compress(BODY.encode("utf-16-le")),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_text(tmp_path, form):
    assert decode(read_body(stored(tmp_path, FORMS[form]))).rstrip("\ufffd").strip() == "name ( Zamość )"


def test_a_byte_of_another_code_page_costs_one_letter(tmp_path):
    assert decode(read_body(stored(tmp_path, "name ( Köln )".encode("cp1252")))) == "name ( K\ufffdln )"


@pytest.mark.parametrize("packed", [False, True])
def test_binary_data_comes_back_whole(tmp_path, packed):
    data = bytes(range(256)) * 100
    write_binary(tmp_path / "a.s", "s1", data, compressed=packed)
    body = read_body(tmp_path / "a.s")
    assert is_binary(body)
    assert body == b"JINX0s1b______\r\n" + data


@pytest.mark.parametrize("stated_bytes", [0, 10, 5000, 6000, 2**32 - 1])
def test_the_size_that_a_header_states_is_not_trusted(tmp_path, stated_bytes):
    body = bytes(range(250)) * 20
    head = b"SIMISA@F" + stated_bytes.to_bytes(4, "little") + b"@@@@"
    assert read_body(stored(tmp_path, head + zlib.compress(body))) == body


def test_what_is_written_compressed_is_an_ordinary_zlib_stream(tmp_path):
    write_binary(tmp_path / "a.s", "s1", b"data", compressed=True)
    assert zlib.decompress((tmp_path / "a.s").read_bytes()[16:]) == b"JINX0s1b______\r\ndata"


@pytest.mark.parametrize("data", [bytes(2**20 + 1), compressed(bytes(2**20 + 1))], ids=["stored", "inflated"])
def test_a_file_past_the_limit_of_size_is_refused(tmp_path, monkeypatch, data):
    monkeypatch.setattr(container, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(ContentError, match="limit of 1 MiB"):
        read_body(stored(tmp_path, data))


def test_unusable_files_are_named_with_the_cause(tmp_path):
    with pytest.raises(ContentError, match="damaged"):
        read_body(stored(tmp_path, b"SIMISA@F1234@@@@x\x9c\xff\xff\xff\xff"))
    with pytest.raises(ContentError, match="no such file"):
        read_body(tmp_path / "absent")
    with pytest.raises(ContentError, match="not a file"):
        read_body(tmp_path)
