"""`footplate-run airline`, and breeding that is stopped and resumed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from typer.testing import CliRunner

from common.careers import LIVERIES
from run.airlines import breeding
from run.main import app
from simulator.airline.core.weights import Weights


def run(*arguments, status=0):
    result = CliRunner().invoke(app, ["airline", *map(str, arguments)])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def test_a_made_up_region_is_flown_told_and_drawn(tmp_path):
    answer = run("--region", 2, "--years", 5, "--airlines", 2, "--json", "--picture", tmp_path / "air.png")
    assert [answer["actions"][0][name] for name in ("month", "step")] == [0, 14]
    assert {plane["company"] for plane in answer["planes"]} == {0, 1}
    assert {town for plane in answer["planes"] for town in plane["orders"]} <= {
        each["name"] for each in answer["airports"]
    }
    assert set(LIVERIES[:2]) <= {colour for _, colour in Image.open(tmp_path / "air.png").getcolors(100_000)}


def test_weights_from_a_file_are_used_and_wrong_ones_named(tmp_path):
    file = tmp_path / "weights.json"
    file.write_text('{"least_weighting": 1e9}', "utf-16")
    assert run("--region", 2, "--weights", file, "--json")["airports"] == []
    for text, message in (('{"reserve": -1}', "reserve must be"), ('{"reserv": 1}', "reserv"), ("{", "weights.json:1")):
        file.write_text(text)
        assert message in run("--region", 2, "--weights", file, status=1)


def test_breeding_climbs_and_resumes_with_no_work_done_twice(tmp_path, monkeypatch):
    calls = []

    def values(seed, entrants, years):
        calls.append(seed)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return [1e9 - abs(weights.least_route_m - 250e3) for weights, _ in entrants]

    monkeypatch.setattr(breeding, "final_values", values)
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "unbroken"))
        stop_at = 0
        unbroken = breeding.breed(pool, 20, 1, 0)
        monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "stopped"))
        stop_at = 32 * breeding.REGIONS
        with pytest.raises(KeyboardInterrupt):
            breeding.breed(pool, 20, 1, 0)
        assert breeding.breed(pool, 20, 1, 0) == unbroken
    assert len(calls) == 41 * breeding.REGIONS
    assert Weights().least_route_m < 200e3 < unbroken.least_route_m < 300e3
