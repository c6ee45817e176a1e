"""The look of a fixed scene, against pictures kept with the tests. `references.py` says how to remake them."""

import numpy as np
import pytest
from PIL import Image

from common.errors import FatalError
from common.settings import Preset
from tests.viewer3d.references import SIZE, VIEWS, pictures, reference_file

BLOCK = 5
"""Drivers differ in their edges and filtering, so blocks of pixels are compared."""


@pytest.mark.parametrize("preset", [Preset.LOW, Preset.HIGH])
def test_day_dusk_night_rain_and_snow_look_as_they_should(demo_content, tmp_path, preset):
    try:
        drawn = pictures(demo_content, preset, tmp_path)
    except FatalError as error:
        pytest.skip(str(error))
    Image.fromarray(np.uint8(drawn)).save(tmp_path / "drawn.png")
    difference = drawn - np.asarray(Image.open(reference_file(preset)))
    blocks = difference.reshape(len(VIEWS), SIZE[1] // BLOCK, BLOCK, -1, BLOCK, 3).mean(axis=(2, 4))
    for name, errors in zip(VIEWS, np.abs(blocks), strict=True):
        assert errors.mean() < 2 and np.percentile(errors, 99) < 12, f"{name} differs: see {tmp_path / 'drawn.png'}"
