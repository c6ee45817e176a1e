"""Textures, against bytes put together by hand and Pillow's own files, and the choice of seasonal copies."""

import struct
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from common.conditions import Season, Weather
from common.errors import ContentError
from msts.ace import write_ace
from msts.container import write_body
from msts.content import find_texture
from msts.pixels import Alpha, Encoding
from msts.texture import read_texture
from msts.texture_variants import variant_folders
from tests.msts.damage import damage_bytes, survivors

RED, GREEN, BLUE, MASK, ALPHA = (8, 3), (8, 4), (8, 5), (1, 2), (8, 6)
RED_BLOCK = struct.pack("<HHI", 0xF800, 0, 0)


def ace(folder, flags, size, surface, channels, offsets, data, compressed=False):
    head = struct.pack("<6I128x", 1, flags, *size, surface, len(channels))
    head += b"".join(struct.pack("<QQ", *channel) for channel in channels)
    write_body(folder / "x.ace", head + bytes(4 * offsets) + data, compressed=compressed)
    return folder / "x.ace"


def packed(folder, surface, *levels, side=4):
    data = b"".join(struct.pack("<I", len(level)) + level for level in levels)
    return ace(folder, 0x11, (side, side), surface, [RED, GREEN, BLUE, ALPHA], side.bit_length(), data + bytes(15))


def dds(folder, size, data, *, mips=0, flags=0x4, four_cc=b"", bits=0, masks=(0, 0, 0, 0)):
    head = struct.pack("<4s4I8xI44x", b"DDS ", 124, 0, size[1], size[0], mips)
    (folder / "x.dds").write_bytes(head + struct.pack("<II4s5I20x", 32, flags, four_cc, bits, *masks) + data)
    return folder / "x.dds"


@pytest.mark.parametrize("compressed", [False, True])
def test_planar_rows_hold_their_channels_in_turn_with_the_mask_before_alpha(tmp_path, compressed):
    rows = bytes([1, 2, 3, 4, 5, 6, 0xC0, 7, 8, 11, 12, 13, 14, 15, 16, 0xC0, 17, 18]) + bytes(5)
    texture = read_texture(ace(tmp_path, 1, (2, 2), 0x0E, [RED, GREEN, BLUE, MASK, ALPHA], 3, rows, compressed))
    assert texture.rgba().tolist() == [[[1, 3, 5, 7], [2, 4, 6, 8]], [[11, 13, 15, 17], [12, 14, 16, 18]]]
    assert (texture.alpha, texture.encoding, len(texture.levels)) == (Alpha.EIGHT_BIT, Encoding.RGBA, 1)


def test_the_highest_bit_of_a_mask_is_the_leftmost_pixel(tmp_path):
    texture = read_texture(ace(tmp_path, 0, (9, 1), 0x10, [RED, GREEN, BLUE, MASK], 1, bytes(27) + b"\xa0\x80"))
    assert texture.rgba()[0, :, 3].tolist() == [255, 0, 255, 0, 0, 0, 0, 0, 255]
    assert texture.alpha == Alpha.ONE_BIT


@pytest.mark.parametrize(("alphas", "held"), [((255, 255), Alpha.NONE), ((0, 255), 1), ((254, 255), 8), ((0, 1), 8)])
def test_the_alpha_class_is_what_the_pixels_hold(tmp_path, alphas, held):
    file = ace(tmp_path, 0, (2, 1), 0x11, [RED, GREEN, BLUE, ALPHA], 1, bytes(6) + bytes(alphas))
    assert read_texture(file).alpha == held


def test_dxt_stays_compressed_down_to_four_by_four(tmp_path):
    texture = read_texture(packed(tmp_path, 0x12, RED_BLOCK * 4, RED_BLOCK, side=8))
    assert [level.tobytes() for level in texture.levels] == [RED_BLOCK * 4, RED_BLOCK]
    assert (texture.encoding, texture.alpha) == (Encoding.DXT1, Alpha.NONE)
    assert (texture.rgba() == (255, 0, 0, 255)).all()


def test_a_broken_mip_level_costs_only_itself(tmp_path):
    assert len(read_texture(packed(tmp_path, 0x12, RED_BLOCK * 4, b"ab", side=8)).levels) == 1


@pytest.mark.parametrize(
    ("surface", "level", "alpha", "first_pixel"),
    [
        (0x12, struct.pack("<HHI", 0, 0xF800, 3), Alpha.ONE_BIT, [0, 0, 0, 0]),
        (0x12, struct.pack("<HHI", 0, 0xF800, 0b1001), Alpha.NONE, [255, 0, 0, 255]),
        (0x12, struct.pack("<HHI", 0xF800, 0, 3), Alpha.NONE, [85, 0, 0, 255]),
        (0x14, b"\xf8" + b"\xff" * 7 + RED_BLOCK, Alpha.EIGHT_BIT, [255, 0, 0, 136]),
        (0x14, b"\xf0" + b"\xff" * 7 + RED_BLOCK, Alpha.ONE_BIT, [255, 0, 0, 0]),
        (0x16, b"\xff\xff" + bytes(6) + RED_BLOCK, Alpha.NONE, [255, 0, 0, 255]),
        (0x16, b"\xff\xff\6" + bytes(5) + RED_BLOCK, Alpha.ONE_BIT, [255, 0, 0, 0]),
        (0x16, b"\x80\0" + bytes(6) + RED_BLOCK, Alpha.EIGHT_BIT, [255, 0, 0, 128]),
        (0x0E, b"\xe0\x07" * 16, Alpha.NONE, [0, 255, 0, 255]),
        (0x10, b"\x00\x7c" * 16, Alpha.ONE_BIT, [255, 0, 0, 0]),
        (0x11, b"\x23\x81" * 16, Alpha.EIGHT_BIT, [17, 34, 51, 136]),
    ],
)
def test_packed_formats(tmp_path, surface, level, alpha, first_pixel):
    texture = read_texture(packed(tmp_path, surface, level))
    assert (texture.alpha, texture.rgba()[0, 0].tolist()) == (alpha, first_pixel)


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 19), st.integers(3, 4))), st.booleans(), st.booleans()
)
def test_a_written_ace_reads_back(tmp_path_factory, pixels, cut_out, compressed):
    if cut_out:
        pixels[..., -1] = (pixels[..., -1] & 1) * 255
    file = tmp_path_factory.getbasetemp() / "round trip.ace"
    write_ace(file, pixels, compressed=compressed)
    assert (read_texture(file).rgba() == np.asarray(Image.fromarray(pixels).convert("RGBA"))).all()


@pytest.mark.parametrize(
    ("mode", "pixel_format", "encoding"),
    [
        *(("RGBA", name, name.lower()) for name in ("DXT1", "DXT3", "DXT5")),
        ("RGBA", "BC3", "dxt5"),
        *((mode, None, "rgba") for mode in ("RGBA", "RGB", "L")),
    ],
)
def test_a_dds_under_any_name_reads_as_pillow_reads_it(tmp_path, mode, pixel_format, encoding):
    noise = np.random.default_rng(1).integers(0, 256, (10, 14, 4), np.uint8)
    Image.fromarray(noise).convert(mode).save(tmp_path / "x.ace", "DDS", pixel_format=pixel_format)
    texture = read_texture(tmp_path / "x.ace")
    with Image.open(tmp_path / "x.ace") as image:
        assert (texture.rgba() == np.asarray(image.convert("RGBA"))).all()
    assert (texture.width, texture.height, texture.encoding) == (14, 10, encoding)


@pytest.mark.parametrize(("blocks", "sizes"), [(13, [64, 16, 8, 8, 8]), (10, [64, 16]), (99, [64, 16, 8, 8, 8])])
def test_a_dds_keeps_the_mip_levels_that_are_whole(tmp_path, blocks, sizes):
    texture = read_texture(dds(tmp_path, (16, 8), RED_BLOCK * blocks, mips=40, four_cc=b"DXT1"))
    assert [len(level) for level in texture.levels] == sizes


def test_the_spare_byte_of_a_dds_without_alpha_is_ignored(tmp_path):
    file = dds(tmp_path, (1, 1), b"\1\2\3\0", flags=0x40, bits=32, masks=(0xFF0000, 0xFF00, 0xFF, 0xFF000000))
    assert read_texture(file).rgba().tolist() == [[[3, 2, 1, 255]]]


@pytest.mark.parametrize(
    ("size", "reason"),
    [((0, 4), "limits"), ((16_385, 1), "limits"), ((16_384, 16_384), "limits"), ((8192, 8192), "ends before")],
)
def test_a_size_that_cannot_be_true_is_refused(tmp_path, size, reason):
    for file in ace(tmp_path, 0, size, 0, [RED, GREEN, BLUE], 1, b""), dds(tmp_path, size, b"", four_cc=b"DXT5"):
        with pytest.raises(ContentError, match=reason):
            read_texture(file)


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: ace(folder, 1, (2, 2), 0, [RED, GREEN, BLUE, MASK, ALPHA], 3, bytes(range(30))),
        lambda folder: ace(folder, 0, (8, 8), 0, [RED, GREEN, BLUE], 8, bytes(range(192)), compressed=True),
        lambda folder: packed(folder, 0x16, RED_BLOCK * 8, RED_BLOCK * 2, side=8),
        lambda folder: dds(folder, (8, 8), RED_BLOCK * 7, mips=4, four_cc=b"DXT1"),
        lambda folder: dds(folder, (2, 2), bytes(8), flags=0x41, bits=16, masks=(0xF00, 0xF0, 0xF, 0xF000)),
        lambda folder: dds(folder, (4, 4), struct.pack("<I16x", 98) + bytes(range(1, 17)), four_cc=b"DX10"),
    ],
)
def test_a_damaged_texture_is_whole_or_refused(tmp_path, make):
    for texture in survivors(make(tmp_path), read_texture, damage_bytes):
        assert texture.rgba().shape == (texture.height, texture.width, 4)


def test_real_textures_hold_the_alpha_that_they_claim(real_content):
    encodings, unreadable = Counter(), []
    for file in real_content.rglob("*.[aA][cC][eE]"):
        try:
            texture = read_texture(file)
        except ContentError:
            unreadable.append(file.name)
            continue
        encodings[texture.encoding] += 1
        alphas = texture.rgba()[..., 3]
        assert texture.alpha == (8 if ((alphas > 0) & (alphas < 255)).any() else (alphas == 0).any())
        assert texture.encoding == Encoding.RGBA or len(texture.levels[-1]) == 8
    assert (encodings, unreadable) == ({"rgba": 293, "dxt1": 316}, ["jp1signals.ace"])


@pytest.mark.parametrize(
    ("bits", "season", "weather", "folders"),
    [
        (0, "winter", "snow", ()),
        (1, "winter", "clear", ("Snow",)),
        (2, "spring", "snow", ("Snow",)),
        (1, "autumn", "rain", ()),
        (253, "summer", "snow", ()),
        (252, "autumn", "rain", ("Autumn",)),
        (252, "spring", "snow", ("SpringSnow",)),
        (253, "winter", "snow", ("Snow", "WinterSnow")),
        (256, "summer", "clear", ()),
    ],
)
def test_seasonal_folders(bits, season, weather, folders):
    assert variant_folders(bits, Season(season), Weather(weather)) == folders


def test_a_lit_window_beats_a_snowy_roof(tmp_path):
    for name in ("house.ace", "SNOW/house.ace", "night/house.ace"):
        write_body(tmp_path / name, b"")
    for bits, folder in ((257, "night"), (1, "SNOW")):
        variants = variant_folders(bits, Season.WINTER, Weather.CLEAR, night=True)
        assert find_texture("house.ace", [tmp_path], variants) == tmp_path / folder / "house.ace"
