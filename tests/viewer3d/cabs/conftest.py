"""Fixtures for the cabs' tests."""

import pytest

from tests.viewer3d.cabs.bench import Bench, close_canvas, made_engine


@pytest.fixture(scope="module", autouse=True)
def closed_canvas():
    yield
    close_canvas()


@pytest.fixture
def cab(tmp_path, demo_content):
    """Makes an engine with these controls and pictures, and seats the player in it."""

    def seat(controls="", pictures=None, size=(640, 480), **more):
        return Bench(made_engine(tmp_path, controls, pictures, **more), demo_content, size)

    return seat
