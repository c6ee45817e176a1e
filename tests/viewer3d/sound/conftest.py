"""The demo's sounds, an empty route, and a listener."""

import contextlib

import pytest

from demo.sounds.build import write_sounds
from tests.viewer3d.sound.listening import Listener, setting_of, write
from viewer3d.sound.device import Device, NoSoundError


@pytest.fixture(scope="session")
def sounds(tmp_path_factory):
    """A content folder with the demo's sounds and nothing else."""
    try:
        Device(loopback=True).close()
    except (NoSoundError, AttributeError):
        pytest.skip("OpenAL Soft is not installed")
    root = tmp_path_factory.mktemp("sounds")
    write_sounds(root)
    return root


@pytest.fixture
def route(tmp_path):
    """An empty route, with no wind or birds to be heard."""
    folder = tmp_path / "ROUTES" / "test"
    write(folder, "clear_ex.sms")
    return folder


@pytest.fixture
def listen(route, sounds):
    """Makes the listener, once the test has written its files. An earlier one is closed."""
    with contextlib.ExitStack() as stack:

        def listener(volume=1.0, where=route):
            stack.close()
            return stack.enter_context(Listener(setting_of(where, sounds), volume))

        yield listener
