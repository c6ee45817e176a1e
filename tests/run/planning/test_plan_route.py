"""`footplate-run plan ROUTE`, and running the day that it exports."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from common.folders import plans_folder
from run.main import app

DIESEL = "footplate_stopper"


@pytest.fixture
def run(demo_content, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "home"))

    def command(*words, status=0, **more):
        result = CliRunner().invoke(app, list(map(str, words)), **more)
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return command


def planned(run, *words, route="LAKES"):
    return json.loads(run("plan", route, "--json", *words))


def simulated(run, tmp_path, *words):
    run("simulate", *words, "--report", tmp_path / "report.json")
    return json.loads((tmp_path / "report.json").read_text())


def test_lists_may_be_given_in_a_row_or_one_by_one(run):
    plans = [
        planned(run, "--trains", DIESEL, "footplate_goods", "--home", "Aldermere", "kirkfell"),
        planned(run, f"--trains={DIESEL}", "--home", "Aldermere", "--trains", "footplate_goods", "--home=Kirkfell"),
    ]
    for plan in plans:
        assert plan["order"]["trains"] == [DIESEL, "footplate_goods"]
        assert plan["order"]["homes"] == ["Aldermere", "Kirkfell"]
    assert "named before them" in run("plan", "--trains", DIESEL, "LAKES", status=2)
    assert "or one route" in run("plan", "LAKES", "VALE", status=2)


def test_it_prints_and_draws_each_service(run, tmp_path):
    plan, text = planned(run), run("plan", "LAKES", "--picture", tmp_path / "day.png")
    assert len(plan["services"]) == 2
    for service in plan["services"]:
        assert f"{service['stops'][0]} - {service['stops'][-1]}: {service['earnings'] / 100:,.0f}" in text
    pixels = np.array(Image.open(tmp_path / "day.png"))
    for part in (pixels[:600, :1200], pixels[-700:]):  # The map, and the graph.
        assert all((part == colour).all(axis=-1).sum() > 200 for colour in ((255, 184, 48), (76, 190, 255)))


def test_the_day_runs_from_the_players_folder_and_earns_about_what_was_planned(run, tmp_path):
    plan = planned(run, "--trains", DIESEL, "footplate_shunt", "--slot", 120, "--export", tmp_path / "mine")
    report = simulated(run, tmp_path, "LAKES", "--timetable", plan["timetable"], "--seed", 5)
    trains = sum(len(service["trains"]) for service in plan["services"])
    assert report["warnings"] == [] and report["trains"]["finished"] == trains == len(report["plan"]["trains"])
    assert report["plan"]["planned"] == plan["earnings"]
    assert report["plan"]["earned"] == pytest.approx(plan["earnings"], rel=0.15)
    marks = {mark["subject"]: mark["text"] for mark in report["activity"]["marks"]}
    assert f"{report['plan']['earned'] / 100:,.2f} earned, {plan['earnings'] / 100:,.2f} planned" in marks["The day"]


def test_a_save_opens_after_a_new_plan_and_after_the_home_has_moved(run, tmp_path, demo_content, monkeypatch):
    folder = plans_folder(demo_content / "ROUTES/LAKES")
    plan, save = planned(run, "--export", folder), tmp_path / "a.save"
    start = "LAKES", "--timetable", plan["timetable"], "--train", plan["services"][1]["trains"][2]["name"]
    whole = simulated(run, tmp_path, *start, "--seconds", 120)
    run("simulate", *start, "--seconds", 90, "--save", save)
    assert planned(run, "--export", folder, "--close", "High Rigg - Aldermere")["timetable"] != plan["timetable"]
    assert simulated(run, tmp_path, "--resume", save, "--seconds", 30)["state_hash"] == whole["state_hash"]
    monkeypatch.setenv("FOOTPLATE_HOME", str((tmp_path / "home").rename(tmp_path / "moved")))
    assert simulated(run, tmp_path, "--resume", save, "--seconds", 30)["state_hash"] == whole["state_hash"]


def test_the_files_also_run_side_by_side_or_copied_into_the_route(run, tmp_path, demo_content):
    planned(run, "--export", tmp_path / "mine")
    (flat := tmp_path / "flat").mkdir()
    for file in (tmp_path / "mine").rglob("*.*"):
        shutil.copy(file, flat)
    (timetable,) = flat.glob("*.timetable-or")
    route = shutil.copytree(demo_content / "ROUTES/LAKES", tmp_path / "msts/ROUTES/LAKES")
    shutil.copytree(tmp_path / "mine", route, dirs_exist_ok=True)
    for start in (("LAKES", "--timetable", timetable), (route, "--timetable", timetable.stem)):
        report = simulated(run, tmp_path, *start, "--seconds", 1)
        assert report["plan"]["planned_all_day"] > 0 and not [each for each in report["warnings"] if "Plan" in each]
    timetable.with_suffix(".footplate-plan").write_text('{"version": 1, "demand": [1e30]}')
    report = simulated(run, tmp_path, "LAKES", "--timetable", timetable, "--seconds", 1)
    assert report["plan"] is None and any("not a plan's file" in each for each in report["warnings"])


def test_a_folder_of_an_unknown_user_is_only_a_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no route" in run("plan", "nowhere", "--export", "~nobody here/plans", status=2)


def test_it_never_exports_into_content(run, tmp_path, demo_content):
    route = tmp_path / "msts/ROUTES/LAKES"
    shutil.copytree(demo_content / "ROUTES/LAKES", route, ignore=shutil.ignore_patterns("TILES", "WORLD"))
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/PATHS").symlink_to(route / "PATHS")
    before = sorted((tmp_path / "msts").rglob("*"))
    for source, folder in [
        (route, "msts/plans"),
        (route, "linked"),
        ("LAKES", "msts"),
        ("LAKES", "msts/ROUTES/LAKES/x"),
    ]:
        assert "content folder" in run("plan", source, "--export", tmp_path / folder, status=2)
    assert sorted((tmp_path / "msts").rglob("*")) == before


def test_following_answers_each_order_and_outlives_a_wrong_one(run):
    orders = '{"homes": ["Nowhere"]}\nnonsense\n{"homes": ["Kirkfell"]}\n'
    wrong, unreadable, plan = map(json.loads, run("plan", "LAKES", "--follow", input=orders).splitlines())
    assert "Nowhere" in wrong["error"] and unreadable["error"]
    assert "Kirkfell" in plan["services"][0]["stops"]


def test_a_route_with_no_stations_gets_goods_trains_that_call_at_its_sidings(run, tmp_path, real_content):
    route = real_content / "ROUTES/stjlc"
    plan = planned(run, "--export", tmp_path / "mine", route=route)
    report = simulated(run, tmp_path, route, "--timetable", plan["timetable"], "--seconds", 3600)
    stops = report["activity"]["stops"]
    assert [stop["station"] for stop in stops] == plan["services"][0]["stops"]
    assert all(stop["arrived_s"] < stop["booked_arrival_s"] + 120 for stop in stops)
    assert report["plan"]["earned"] > 0 and not report["trains"]["stuck"]
