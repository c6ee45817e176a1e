"""What becomes of the game's large blocks of memory once they are freed."""

import platform
import subprocess
import sys

import pytest

from tests.display import PROJECT

CODE = """
import psutil
from run.driving.heap import give_back_large_blocks

give_back_large_blocks()
before = psutil.Process().memory_info().rss
for _ in range(3):
    block = b"x" * 20_000_000
    del block
print(psutil.Process().memory_info().rss - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told to")
def test_freed_blocks_go_back_to_the_system():
    assert int(subprocess.check_output([sys.executable, "-c", CODE], cwd=PROJECT)) < 5_000_000
