"""`footplate-run plan` on the example board, whole and spoilt, and the calls that the manual shows."""

import json
import re

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from run.chart import COLOURS
from run.main import app
from simulator.planner import core
from simulator.planner.boards.board import EXAMPLE
from tests.conftest import PROJECT
from tests.simulator.planner.referee import Referee

FIELDS = json.loads(EXAMPLE.read_bytes())


def plan(*arguments):
    return CliRunner().invoke(app, ["plan", *map(str, arguments)])


def changed(folder, field, value):
    """`field` is such as hexes[0].id, and a value of ... takes it out."""
    board = inner = json.loads(EXAMPLE.read_bytes())
    *way, last = (int(key) if key.isdigit() else key for key in re.findall(r"\w+", field))
    for key in way:
        inner = inner[key]
    inner[last] = value
    if value is ...:
        del inner[last]
    (folder / "board.json").write_text(json.dumps(board))
    return folder / "board.json"


def test_it_prints_each_run_and_draws_it_in_its_colour(tmp_path):
    result = plan("--picture", tmp_path / "map.png")
    assert "FR earns 600, proven the best" in result.stdout
    assert len(re.findall(r"^[34D] +\d+  \w.* - ", result.stdout, re.MULTILINE)) == 3
    pixels = np.array(Image.open(tmp_path / "map.png"))[:, :900]
    assert [(pixels == colour).all(axis=2).sum() > 2000 for colour in COLOURS[:4]] == [True, True, True, False]


def test_json_has_an_entry_for_each_board_and_ignores_the_answers_in_a_file(tmp_path):
    lying = changed(tmp_path, "best", {"revenue": 9000, "proven": True, "runs": []})
    entries = json.loads(plan(EXAMPLE, lying, "--json").stdout)
    assert [(e["revenue"], e["proven"], Referee(FIELDS).revenue_of(e["runs"])) for e in entries] == [
        (600, True, 600)
    ] * 2
    assert all(entry["search_cpu_s"] >= 0 for entry in entries)


def test_stopped_early_it_says_so():
    assert re.search(r"not proven; no runs earn more than \d+", " ".join(plan("--seconds", 0).stdout.split()))


@pytest.mark.parametrize(("field", "value"), [("trains", []), ("company", "nobody")])
def test_a_company_that_cannot_run_earns_nothing(tmp_path, field, value):
    result = plan(changed(tmp_path, field, value), "--picture", tmp_path / "map.png")
    assert result.exit_code == 0 and "earns 0, proven the best" in " ".join(result.stdout.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_board_saved_by_other_programs_reads_the_same(tmp_path, encoding):
    (tmp_path / "board.json").write_text(EXAMPLE.read_text().replace("60", "60.0"), encoding, newline="\r\n")
    assert "earns 600" in plan(tmp_path / "board.json").stdout


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("format", 2),
        ("company", ...),
        ("trains[1].stops", -1),
        ("trains[1].stops", "4"),
        ("trains", [{"stops": 2}] * 25),
        ("hexes", FIELDS["hexes"] * 200),
        ("hexes[1].id", "A4"),
        ("hexes[0].at", [0]),
        ("hexes[0].neighbours", [None] * 5),
        ("hexes[0].neighbours[0]", "Z9"),
        ("hexes[0].neighbours[0]", "G2"),
        ("hexes[0].paths[0].a", 6),
        ("hexes[0].paths[0].b", "G2.0"),
        ("hexes[0].stops[0].kind", "port"),
        ("hexes[0].stops[0].revenue", 10**30),
        ("hexes[0].stops[0].revenue", ...),
        ("hexes[0].stops[0].tokens", ["FR"]),
        ("bonuses[0].stops", ["nowhere"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_board_gets_a_message_naming_the_field(tmp_path, field, value):
    result = plan(changed(tmp_path, field, value), "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "board.json" in result.stderr and f"{field.rpartition('.')[2] if value is ... else field}`" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ('{\n"a": 1,\n}', "not JSON"),
        ("[" * 10**5, "nested"),
        (" " * 9_000_000, "8 MB"),
        ("[]", "object"),
    ],
    ids=lambda value: value[:8],
)
def test_a_file_that_is_no_board_gets_a_message(tmp_path, text, message):
    (tmp_path / "board.json").write_text(text)
    result = plan(tmp_path / "board.json")
    assert result.exit_code == 1 and message in result.stderr


def test_the_calls_in_the_manual_print_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    section = (PROJECT / "docs" / "extending.md").read_text("utf-8").partition("## The planner from Python")[2]
    code = "".join(re.findall(r"```python\n(.*?)```", section + core.__doc__, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []
