"""The manual's script drives a train through the Python API."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"


def test_the_manual_s_script_drives_a_kilometre_and_stops(capsys):
    script = re.search(r"## Driving from Python.*?```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    exec(script[1], {"__name__": "__main__"})
    assert 1000 < int(re.fullmatch(r"Stopped after (\d+) m\n", capsys.readouterr().out)[1]) < 1600
