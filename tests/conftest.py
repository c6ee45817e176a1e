"""Fixtures for all tests: a private Footplate home, the real content if it is there, and a fresh warnings log."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

PROJECT = Path(__file__).parent.parent

# Set before anything is imported, since kernels find their cache at import. Child processes inherit both.
HOME = os.environ["FOOTPLATE_HOME"] = tempfile.mkdtemp(prefix="footplate-tests-")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, and the tests have a use for every core.
os.environ.setdefault("NUMBA_CACHE_DIR", str(PROJECT / ".pytest_cache" / "kernels"))

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


def pytest_sessionstart(session):
    """Before the tests are shared out among the cores, builds and compiles what each would otherwise do for itself."""
    if session.config.pluginmanager.has_plugin("dsession"):
        from demo.install import demo_folder

        code = "from run.kernels import load_kernels; load_kernels(); import simulator.planner.core.search"
        with subprocess.Popen([sys.executable, "-c", code], cwd=PROJECT):
            os.environ["FOOTPLATE_DEMO"] = str(demo_folder())


def pytest_collection_finish():
    """Else every sweep for garbage would go through all that has been imported."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def real_content():
    """An MSTS install with the three real routes and the real trains, named by `FOOTPLATE_TEST_CONTENT`."""
    folder = os.environ.get("FOOTPLATE_TEST_CONTENT")
    if not folder:
        pytest.skip("FOOTPLATE_TEST_CONTENT is not set")
    return Path(folder).absolute()


@pytest.fixture(scope="session")
def demo_content():
    """The demo's content folder, built once."""
    from demo.install import demo_folder

    return demo_folder()


@pytest.fixture(autouse=True)
def log():
    """The warnings of this test. Folder listings are forgotten too, as tests make files as they go."""
    from common.warnings_log import collecting
    from msts.lookup import forget_listings

    forget_listings()
    with collecting() as collected:
        yield collected


@pytest.fixture(autouse=True)
def tidy_home():
    """Tests come in any order, so none may leave its warnings, settings or saves for the next. The cache stays."""
    yield
    for left in Path(HOME).glob("*"):
        if left.is_file():
            left.unlink()
        elif left.name != "cache":
            shutil.rmtree(left)
