"""Cut-outs keep their coverage and their colour down their mipmaps."""

import numpy as np
import pytest
from pytest import approx

from viewer3d.scenery.mipmaps import cut_out_levels


def test_sparse_leaves_cover_as_much_from_afar_and_keep_their_colour():
    pixels = np.full((128, 128, 4), (40, 90, 30, 0), np.uint8)
    pixels[..., 3] = 255 * (np.random.default_rng(1).random((128, 128)) < 0.25)
    for level in cut_out_levels(pixels)[2:5]:
        assert (level[..., 3] > 0.4 * 255).mean() == approx(0.25, abs=0.12)
        assert (level[..., :3] == (40, 90, 30)).all()


@pytest.mark.parametrize("size", [(64, 64), (100, 7), (1, 9), (1, 1)])
@pytest.mark.parametrize("alpha", [0, 255])
def test_levels_are_the_sizes_that_opengl_asks_for_and_solid_or_clear_stays_so(size, alpha):
    levels = cut_out_levels(np.full((*size, 4), alpha, np.uint8))
    sizes = [(max(size[0] >> k, 1), max(size[1] >> k, 1), 4) for k in range(max(size).bit_length())]
    assert [level.shape for level in levels] == sizes
    assert all((level == alpha).all() for level in levels)
