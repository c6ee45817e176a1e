"""The table of limits in the manual is the code's, and a file past any of them is refused at once, and in words."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytest.importorskip("resource", reason="the caps on memory and time need Unix")

from common.errors import ContentError
from simulator.passengers.gtfs_tables import Feed
from tests.fuzz.limits import LIMITS

PROJECT = Path(__file__).parents[2]
UNITS = {"": 1, "MB": 10**6, "MiB": 2**20, "megapixels": 2**20}


def amounts(text):
    found = re.findall(r"(\d[\d,]*\d|\d) ?(MB|MiB|megapixels)?", text)
    return [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in found]


def test_the_manual_states_each_limit_as_the_code_has_it():
    section = (PROJECT / "docs/content.md").read_text("utf-8").partition("## Limits")[2].partition("\n## ")[0]
    stated = {name: amounts(amount) for name, amount in re.findall(r"\| ([^|\n]+) \| (\d[^|]*) (?=\|)", section)}
    assert stated == {name: [limit.value] for name, limit in LIMITS.items()}


def test_a_file_past_a_limit_is_refused_within_the_caps_and_the_limit_is_named(tmp_path):
    command = [sys.executable, "-m", "tests.fuzz.limits", str(tmp_path)]
    child = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=600, check=False)
    assert child.returncode == 0, child.stderr
    refusals = json.loads(child.stdout)
    assert not {name: refusals[name] for name, limit in LIMITS.items() if limit.value not in amounts(refusals[name])}


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_that_could_inflate_without_bound_is_refused(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "feed.zip", "w", method) as archive:
        archive.writestr("stops.txt", "stop_id\na\n")
    with pytest.raises(ContentError, match="not zipped with deflate"):
        list(Feed(tmp_path / "feed.zip").rows("stops.txt", ["stop_id"]))
