"""A copy of the demo's track, with no scenery and no activities, on which tests write their own."""

import shutil

import pytest

from tests.simulator.activity.lines import Line


@pytest.fixture
def line(tmp_path, demo_content):
    source, route = demo_content / "ROUTES" / "LAKES", tmp_path / "ROUTES" / "COPY"
    shutil.copytree(source / "PATHS", route / "PATHS")
    (tmp_path / "GLOBAL").mkdir()
    shutil.copy(demo_content / "GLOBAL" / "tsection.dat", tmp_path / "GLOBAL")
    for name in ("LAKES.trk", "LAKES.tdb", "tsection.dat"):
        shutil.copy(source / name, route)
    return Line(route)
