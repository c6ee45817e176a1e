"""Terrain tiles and their names: round trips, repairs, damage and real files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace
from pytest import approx

from common.errors import ContentError
from msts.terrain import Terrain, TerrainShader, read_terrain, upright_uvs
from msts.terrain_writer import write_terrain
from msts.tile_names import Square, named_square, square_covering, terrain_files, tile_name
from tests.msts.damage import damage_bytes, survivors

SLOPE = Terrain(
    512.0,
    np.arange(16, dtype=np.float32).reshape(4, 4),
    (TerrainShader("grass.ace"), TerrainShader("rock.ace", "grit.ace", 128.0)),
    np.array([[0, 1], [0x010000C0, 0]], np.uint32),
    np.array([[0, 1], [1, 0]], np.uint32),
    np.tile(upright_uvs(2), (2, 2, 1)),
)


def written(folder, **changes):
    write_terrain(folder / "-11c6ad00.t", replace(SLOPE, **changes))
    return folder / "-11c6ad00.t"


@pytest.mark.parametrize(
    ("tile", "zoom", "name"),
    [
        ((-5656, 15119), 15, "-11c6ad00"),
        ((-5656, 15119), 14, "_11c6ad0"),
        ((-5656, 15119), 12, "_11c6ad"),
        ((-5656, 15119), 11, "-11c6ac"),
        ((-5384, 15072), 15, "-11dd5afc"),
        ((-10979, 14586), 15, "-04b80588"),
    ],
)
def test_tiles_have_the_names_that_msts_gives_them(tile, zoom, name):
    assert tile_name(tile, zoom) == name


@given(st.tuples(*[st.integers(-16384, 16383)] * 2), st.integers(11, 15))
def test_a_name_stands_for_the_square_that_holds_the_tile(tile, zoom):
    square = named_square(tile_name(tile, zoom).upper())
    assert square.size == 2 ** (15 - zoom) and tile in square.tiles()


def test_a_folder_listing_gives_the_tiles_and_the_finest_file_wins(tmp_path):
    (tmp_path / "Tiles").mkdir()
    for name in ("-11C6AD00.T", "_11c6ad0.t", "-11c6ad00_y.raw", "-11c6ad00 - Copy.t", "-11c6ad01.t", "notes.t"):
        (tmp_path / "Tiles" / name).touch()
    files = terrain_files(tmp_path)
    assert sorted(file.name for file in files.values()) == ["-11C6AD00.T", "_11c6ad0.t"]
    assert square_covering((-5656, 15119), files) == Square((-5656, 15119), 1)
    assert square_covering((-5655, 15118), files) == Square((-5656, 15118), 2)
    assert square_covering((-5654, 15118), files) is None


@given(
    arrays(np.float32, (4, 4), elements=st.floats(-400, 5000, width=32)),
    arrays(np.float32, (2, 2, 6), elements=st.floats(-4, 4, width=32)),
    st.none() | arrays(bool, (4, 4)).filter(np.any),
    st.none() | st.tuples(*[st.floats(1, 900, width=32)] * 4),
)
def test_written_terrain_reads_back_within_a_step(tmp_path_factory, heights_m, uvs, hidden, water_m):
    file = written(tmp_path_factory.mktemp("tile"), heights_m=heights_m, patch_uvs=uvs, hidden=hidden, water_m=water_m)
    read = read_terrain(file)
    assert read.heights_m.dtype == np.float32
    assert read.heights_m == approx(heights_m, abs=float(np.ptp(heights_m)) / 65535 + 1e-3)
    assert (read.spacing_m, read.shaders, read.water_m) == (512, SLOPE.shaders, water_m)
    assert (read.patch_flags == SLOPE.patch_flags).all() and (read.patch_shaders == SLOPE.patch_shaders).all()
    assert (read.patch_uvs == uvs).all() and np.array_equal(read.hidden, hidden)


def test_a_water_corner_of_zero_is_level_with_the_first(tmp_path):
    assert read_terrain(written(tmp_path, water_m=(5, 0, 6, 0))).water_m == (5, 5, 6, 5)


def test_a_shader_without_detail_gets_the_usual_one(tmp_path):
    (shader, _) = read_terrain(written(tmp_path, shaders=(TerrainShader("a.ace", "", 0),) * 2)).shaders
    assert shader == TerrainShader("a.ace", "microtex.ace", 32)


def test_a_patch_with_no_such_shader_gets_the_first(tmp_path, log):
    assert read_terrain(written(tmp_path, shaders=SLOPE.shaders[:1])).patch_shaders.max() == 0
    assert len(log.lines()) == 1


def test_broken_holes_cost_only_the_holes(tmp_path, log):
    file = written(tmp_path)
    (tmp_path / "-11C6AD00_F.RAW").write_bytes(b"\4")
    assert read_terrain(file).hidden is None
    assert "holds 1 bytes where the tile needs 16" in log.lines()[0]


@pytest.mark.parametrize(("size", "reason"), [(None, "_y.raw, are missing"), (31, "needs 32"), (128, "needs 32")])
def test_a_tile_needs_heights_of_the_right_size(tmp_path, size, reason):
    file, raw = written(tmp_path), tmp_path / "-11c6ad00_y.raw"
    raw.unlink() if size is None else raw.write_bytes(bytes(size))
    with pytest.raises(ContentError, match=reason):
        read_terrain(file)


def test_a_damaged_tile_is_safe_to_draw_or_refused(tmp_path):
    for terrain in survivors(written(tmp_path, water_m=(1, 2, 3, 4)), read_terrain, damage_bytes, 600):
        assert np.isfinite([*terrain.heights_m.flat, *terrain.patch_uvs.flat, *(terrain.water_m or ())]).all()
        assert terrain.patch_shaders.max() < len(terrain.shaders) and terrain.spacing_m > 0
        assert len(terrain.heights_m) % len(terrain.patch_flags) == 0


def test_real_tiles_meet_their_neighbours_to_the_south_and_east(real_content, log):
    files = terrain_files(real_content / "ROUTES" / "stjlc")
    heights = {square.south_west: read_terrain(file).heights_m for square, file in files.items()}
    south = [tile[-1] - heights[x, z - 1][0] for (x, z), tile in heights.items() if (x, z - 1) in heights]
    east = [tile[:, -1] - heights[x + 1, z][:, 0] for (x, z), tile in heights.items() if (x + 1, z) in heights]
    assert np.median(np.abs(south)) < 1 and np.median(np.abs(east)) < 1
    tiles = [(s, read_terrain(f)) for route in real_content.glob("ROUTES/*") for s, f in terrain_files(route).items()]
    assert len(tiles) == 83 and not log.lines()
    assert all(len(tile.heights_m) * tile.spacing_m == 2048 * square.size for square, tile in tiles)
