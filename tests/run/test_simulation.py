"""`simulate`, and the log and report that it shares with `drive`."""

import csv
import dataclasses
import json
import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

from common.errors import FatalError
from common.warnings_log import warn
from run.main import app
from run.process_age import process_age_s
from run.report import run_log
from run.simulation import build_simulator, simulate
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.scenario import Scenario
from simulator.track.itinerary import Leg
from tests.simulator.runs import ENGINE, WAGON, standing
from tests.simulator.tracks import Plan, forward


@pytest.fixture(scope="module")
def start(demo_content):
    return resolve_start(StartOptions(activity="1_morning", time="23:59"))


def report_of(start, tmp_path, seconds=None):
    simulate(start, seconds=seconds, log=None, report=tmp_path / "new" / "report.json")
    return json.loads((tmp_path / "new" / "report.json").read_text())


def test_a_run_goes_to_its_end_and_is_reported(start, tmp_path, capsys):
    warn("somewhere.w", "something is amiss")
    report = report_of(start, tmp_path)
    leg = start.scenario.legs[0]
    assert report["player"]["distance_m"] == approx(leg.end_m - start.scenario.trains[0].front_m, abs=60)
    assert report["player"]["speed_mps"] == approx(0, abs=0.1)
    assert report["player"]["cars"] == len(start.scenario.trains[0].formation.cars)
    assert report["trains"] == {"started": 2, "finished": 2, "stuck": 0, "passed_at_danger": 0, "collisions": 0}
    stops = report["activity"]["stops"]
    assert (report["activity"]["outcome"], stops[0]["station"], len(stops)) == ("success", "High Rigg", 3)
    assert 86_400 < stops[0]["arrived_s"] < stops[0]["departed_s"] < stops[1]["arrived_s"]
    assert report["warnings"] == ["somewhere.w: something is amiss"]
    assert 0 < report["timing"]["load_s"] < process_age_s()
    assert "Success" in capsys.readouterr().out


@pytest.mark.parametrize("seconds", [0, 12.5, 2000])
def test_seconds_are_clock_seconds_whatever_the_train_does(start, tmp_path, seconds):
    assert report_of(start, tmp_path, seconds)["clock_s"] == approx(86_340 + seconds, abs=1e-6)


def test_frames_and_simulate_write_the_same_log_and_reach_the_same_state(start, tmp_path):
    simulate(start, seconds=70, log=tmp_path / "simulated.csv", report=tmp_path / "report.json")
    simulator = build_simulator(start)
    simulator.apply(SetAutopilot(True))
    with run_log(simulator, tmp_path / "driven.csv") as log:
        for frame_s in [0.007] * 5000 + [3.5] * 10:
            log.update(frame_s)
    assert (tmp_path / "driven.csv").read_text() == (tmp_path / "simulated.csv").read_text()
    assert simulator.state_hash == json.loads((tmp_path / "report.json").read_text())["state_hash"]
    rows = list(csv.DictReader((tmp_path / "driven.csv").read_text().splitlines()))
    assert [float(row["clock_s"]) for row in rows] == list(range(86_340, 86_411))
    assert sum(float(row["speed_mps"]) for row in rows) == approx(float(rows[-1]["distance_m"]), rel=0.03)


def moved_to(start, plan, *cars):
    start, layout = dataclasses.replace(start), plan.layout()
    vars(start)["scenario"] = Scenario(
        line_speed_mps=20.0,
        wired=np.ones(len(layout.sections.node), bool),
        layout=layout,
        points=layout.junctions.default_exit,
        trains=(standing(layout, forward(1), 20 * len(cars) + 100, *cars),),
        legs=(Leg((forward(1),), 0, 0),),
    )
    return start


def test_a_stuck_run_ends_and_says_why(start, tmp_path, capsys):
    plan = Plan()
    plan.track(3000, rise=0.04)
    assert report_of(moved_to(start, plan, ENGINE, *[WAGON] * 30), tmp_path)["trains"]["stuck"] == 1
    assert "Stuck: The train is too heavy for this 4.0% gradient" in capsys.readouterr().out


def test_a_run_round_a_circle_ends(start, tmp_path, capsys):
    plan = Plan()
    plan.join(plan.track((600 * math.pi, 1 / 300)), 1)
    assert report_of(moved_to(start, plan, ENGINE), tmp_path)["trains"]["finished"] == 0
    assert "loop" in capsys.readouterr().out


@pytest.mark.parametrize("seconds", ["-1", "nan", "inf"])
def test_impossible_seconds_are_wrong_usage(seconds):
    result = CliRunner().invoke(app, ["simulate", f"--seconds={seconds}"])
    assert (result.exit_code, "--seconds" in result.stderr) == (2, True)


@pytest.mark.parametrize("option", ["log", "report"])
@pytest.mark.parametrize("name", [".", "file/below"])
def test_a_file_that_cannot_be_written_is_found_out_before_the_run(start, tmp_path, capsys, option, name):
    (tmp_path / "file").touch()
    with pytest.raises(FatalError, match="cannot be written"):
        simulate(start, seconds=1e9, **{"log": None, "report": None, option: tmp_path / name})


@pytest.mark.parametrize(
    ("route", "options", "trains"),
    [
        ("Roztocze", {"activity": "bydgoszczanin"}, 6),
        ("Roztocze", {"timetable": "Roztocze 2001"}, 10),
        ("lalek TD", {"activity": "Test A - B"}, 1),
        ("stjlc", {"origin": "Smith", "destination": "Granite Jct", "consist": "footplate_goods"}, 2),
    ],
)
def test_real_content_runs_to_its_end(real_content, tmp_path, route, options, trains):
    report = report_of(resolve_start(StartOptions(str(real_content / "ROUTES" / route), **options)), tmp_path)
    assert report["activity"]["outcome"] == "success"
    assert report["trains"] == {
        "started": trains,
        "finished": trains,
        "stuck": 0,
        "passed_at_danger": 0,
        "collisions": 0,
    }


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_save_goes_into_a_pipe_and_does_not_replace_it(start, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        held = os.open(pipe, os.O_RDWR)  # Closing it ends the reading, whatever has been written.
        with pipe.open("rb") as stream:
            data = reader.submit(stream.read)
            try:
                simulate(start, seconds=1, log=None, report=None, save=pipe)
            finally:
                os.close(held)
            assert data.result().startswith(b"Footplate save")
    assert pipe.is_fifo()
