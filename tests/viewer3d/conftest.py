"""A studio on the low preset and one on the high, each made once for a module's tests."""

import pytest

from common.errors import FatalError
from common.settings import Preset


@pytest.fixture(scope="module", params=[Preset.LOW, Preset.HIGH])
def empty_studio(request, demo_content):
    from tests.viewer3d.studio import Studio

    try:
        made = Studio(demo_content, request.param)
    except FatalError as error:
        pytest.skip(str(error))
    yield made
    made.screen.close()


@pytest.fixture
def studio(empty_studio, tmp_path):
    empty_studio.clear(tmp_path)
    return empty_studio
