"""Careers through the command line: their files, their saves, the months between drives, and their flights in play."""

import dataclasses
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from common.careers import career_file, careers_folder, list_careers, read_career
from run.main import app
from run.saving import end_career_drive, open_start, start_recording
from run.simulation import build_simulator
from run.start import StartOptions, named_route
from simulator.airline.career import Career, after_drive
from simulator.airline.core.catalogue import AIRCRAFT
from simulator.airline.core.market import Railway
from simulator.airline.core.weights import Weights
from simulator.commands import SetAutopilot
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import Kind
from simulator.passengers.core.rules import Rules
from simulator.passengers.queries import ReadOutlook, TakeCustom
from viewer3d.airline.air_tabs import air_tabs

VERSION_1 = Path(__file__).with_name("career_1.json")
"""A career on the Lakes Line, begun by the first version that had careers. Never make it again."""
LAKES = "--career", "Sample", "--activity", "1_morning"


@pytest.fixture(autouse=True)
def sample(demo_content):
    shutil.rmtree(careers_folder(), ignore_errors=True)
    careers_folder().mkdir(parents=True)
    return Path(shutil.copy(VERSION_1, career_file("Sample")))


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else " ".join(result.output.split())


def end_drive(start):
    """As if it had lasted long enough to count."""
    end_career_drive(dataclasses.replace(start, clock_s=start.clock_s - 600), build_simulator(start))


def test_a_career_is_begun_two_years_in_and_listed():
    begun = run("career", "--new", " CON/../Żółw?  1", "lakes", "--airlines", 3, "--json")
    assert (begun["month"], len(begun["airlines"]), begun["route"]) == (24, 3, "Lakes Line")
    assert begun["airports"] and begun["routes"] and begun["news"][-1][2].startswith("Kestrel Air builds")
    assert {"", "the ground cannot be made level"} <= {reason for _, reason, _ in begun["ratings"]}
    assert {each["name"] for each in run("career", "--json")} == {"CON/../Żółw? 1", "Sample"}
    assert {file.parent for file in careers_folder().rglob("*")} == {careers_folder()}
    assert "January, year 3" in run("career", "con/../żółw? 1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("career", "--new", "SAMPLE"), "already a career"),
        (("career", "Other"), "--new begins it"),
        (("career", "--new", " "), "1 to 24"),
        (("simulate", "VALE", "--career", "Sample"), "is on Lakes Line"),
        (("simulate", "--career", "Sample", "--no-living-world"), "needs the living world"),
        (("airline", "VALE", "--region", 1), "not both"),
        (("airline", "VALE", "--evolve"), "regions of their own"),
        (("airline", "--trial", 2, "--picture", "air.png"), "regions of their own"),
    ],
)
def test_wrong_usage_is_explained(arguments, message):
    assert message in run(*arguments, status=2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "newer version"),
        ('"orders":[', '"orders":[77,', "airlines are impossible"),
        ('"hops":[[', '"hops":[[99', "flights are impossible"),
        ('"mode":1,"squares":[', f'"mode":1,"squares":[{2**63}', "airlines are impossible"),
        ('"industry"', "", "damaged"),
        ('"bought_month":', '"bought_month":99999', "airlines are impossible"),
        ('"route":"', '"route":"%FF', "damaged"),
        ('"outlook":{"month":24,"airlines"', '"outlook":{"month":24,"lost"', "airports are impossible"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(sample, old, new, message):
    sample.write_text(text := sample.read_text().replace(old, new, 1))
    assert message in run("simulate", *LAKES, status=1)
    assert sample.read_text() == text


def test_a_career_with_an_airport_twice_over_is_refused(sample):
    career = json.loads(sample.read_text())
    career["airways"]["fields"] *= 2
    sample.write_text(json.dumps(career))
    assert "an airport is in it twice" in run("simulate", *LAKES, status=1)


def test_files_that_cannot_be_played_are_warned_of_and_any_name_fits_a_file(sample, log):
    career_file("Newer").write_text(sample.read_text().replace('"version":1', '"version":2'))
    shutil.copy(sample, careers_folder() / "Career sample (2).json")
    career_file("🚂" * 24).write_bytes(sample.read_bytes().replace(b'"Sample"', f'"{"🚂" * 24}"'.encode()))
    assert {each.name for each in list_careers()} == {"Sample", "🚂" * 24}
    newer, misnamed = sorted(log.lines())
    assert "newer version" in newer and "must be named" in misnamed


def test_a_copy_is_a_career_of_its_own_and_follows_a_renamed_route(sample, demo_content, tmp_path):
    shutil.copy(sample, career_file("Backup"))
    route = shutil.copytree(demo_content / "ROUTES" / "LAKES", tmp_path / "ROUTES" / "Renamed")
    end_drive(open_start(StartOptions(str(route), career="Backup", activity="1_morning")))
    assert {each.name: each.drives for each in list_careers()} == {"backup": 1, "Sample": 0}
    assert read_career(career_file("Backup"), Career).folder == str(route)
    route.rename(route.with_name("Moved"))
    assert "no longer at" in run("simulate", "--career", "Backup", status=2)


def test_months_that_could_not_be_read_back_are_not_written(sample, capsys):
    sample.write_text(text := re.sub(r'"cash":[^,]*', '"cash":1e300', sample.read_text()))
    end_drive(open_start(StartOptions(career="Sample", activity="1_morning")))
    assert "stays as it was" in capsys.readouterr().out and sample.read_text() == text


def test_of_two_copies_that_begin_one_career_the_first_is_kept(monkeypatch):
    def overtaken(*_):
        return read_career(Path(shutil.copy(VERSION_1, career_file("Twin"))), Career)

    monkeypatch.setattr("run.airlines.career.begin_career", overtaken)
    assert "already a career" in run("career", "--new", "Twin", "LAKES", status=2)
    assert career_file("Twin").read_bytes() == VERSION_1.read_bytes()


def test_a_save_resumes_and_replays_exactly_and_moves_its_career_on_once(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("run.airlines.career.SHORTEST_DRIVE_S", 120)

    def state(*arguments):
        said = run("simulate", *arguments, "--report", tmp_path / "report.json")
        return json.loads((tmp_path / "report.json").read_text())["state_hash"], said

    half, whole = tmp_path / "half.fpsave", tmp_path / "whole.fpsave"
    assert "no time passes" in state(*LAKES, "--seconds", 60, "--save", half)[1]
    assert sample.read_bytes() == VERSION_1.read_bytes()
    unbroken, said = state(*LAKES, "--seconds", 150, "--save", whole)
    assert "it is now April, year 3" in said and list_careers()[0].drives == 1
    moved_on = sample.read_bytes()
    resumed, said = state("--resume", half, "--seconds", 90)
    assert resumed == unbroken and "has moved on" in said and sample.read_bytes() == moved_on
    sample.unlink()
    assert state("--replay", whole)[0] == unbroken and not sample.exists()


def test_a_late_drive_costs_the_career_custom_and_gives_passengers_to_other_ways(sample):
    ends = []
    for delay_s in (0, 900):
        shutil.copy(VERSION_1, sample)
        simulator = build_simulator(start := open_start(StartOptions(career="Sample", activity="1_morning")))
        simulator.update(delay_s)
        simulator.apply(SetAutopilot(True))
        simulator.update(1000)
        end_career_drive(start, simulator)
        ends.append(read_career(sample, Career))
    prompt, late = ends
    assert prompt.time_factor == 1 and late.time_factor > 1.3
    assert min(late.custom.values()) < min([1, *prompt.custom.values()]) - 0.05
    assert late.industry.months[-1].by_rail < 0.95 * prompt.industry.months[-1].by_rail
    simulator = build_simulator(start := open_start(StartOptions(career="Sample", activity="1_morning")))
    start_recording(start, simulator)
    assert simulator.query(TakeCustom()).keys() == {name for name, share in late.custom.items() if share < 1}


def test_more_want_to_fly_when_the_railway_is_slow_or_full(sample):
    career, route = read_career(sample, Career), named_route("LAKES")

    def flying(railway):
        industry = after_drive(career, *route, railway, {}).industry
        waiting = sum(airport.waiting for company in industry.companies for airport in company.airports.values())
        return sum(industry.months[-1].by_air) + waiting

    assert min(flying(Railway(1.5, 0)), flying(Railway(1, 0.5))) > 1.05 * flying(Railway())


def test_people_go_by_train_to_the_airport_and_fly_under_the_aircraft_modifier(monkeypatch):
    """The planes are given room for all, or those who live by the airport fill them for hours."""
    monkeypatch.setattr("simulator.airline.in_play.AIRCRAFT", [each._replace(seats=400) for each in AIRCRAFT])
    monkeypatch.setattr("simulator.airline.career.read_weights", Weights)
    start = open_start(StartOptions("VALE", career="Vale", origin="Thornleigh", destination="Kingsminster"))
    simulator, rode, flew = build_simulator(start), set(), set()
    simulator.apply(SetAutopilot(True))
    travellers, network = simulator._world.travellers, start.scenario.world.network
    for _ in range(180):
        simulator.update(60)
        rode.update(travellers.aboard[0]["number"].tolist())
        flights = (aboard for trip, aboard in travellers.aboard.items() if network.trips[trip].is_aircraft)
        flew.update(number for aboard in flights for number in aboard["number"].tolist())
        if len(rode & flew) >= 3:
            break
    assert len(rode & flew) >= 3

    flight = next(trip for trip in network.trips if trip.is_aircraft)
    usual, doubled = (Atlas(network, Rules(aircraft_percent=each), 0).table(Kind.TIME).costs for each in (100, 200))
    assert (doubled.ride - usual.ride)[network.first_call[network.lines.index(flight)] + 1] == pytest.approx(
        flight.arrival_s[1] - flight.departure_s[0], abs=600
    )


def test_a_full_plane_is_not_the_railways_fault(monkeypatch):
    monkeypatch.setattr("simulator.airline.in_play.AIRCRAFT", [each._replace(seats=1) for each in AIRCRAFT])
    simulator = build_simulator(start := open_start(StartOptions(career="Sample", activity="1_morning")))
    simulator.apply(SetAutopilot(True))
    simulator.update(1500)
    aboard, trips = simulator._world.travellers.aboard, start.scenario.world.network.trips
    assert any(trips[trip].is_aircraft and len(people) == 1 for trip, people in aboard.items())
    assert min(simulator.query(TakeCustom()).values(), default=1) > 0.98


def test_a_drive_in_a_career_surveys_and_sites_nothing(monkeypatch):
    for name in ("load_squares", "Boardroom"):
        monkeypatch.setattr(f"simulator.airline.career.{name}", None)
    simulator = build_simulator(open_start(StartOptions(career="Sample", activity="1_morning")))
    simulator.update(5)
    routes, sites, news = (tab.page() for tab in air_tabs(simulator.query(ReadOutlook()), list))
    assert sum(len(stroke.lines.points_m) > 0 for stroke in routes.chart.strokes) == 2, "one for each airline"
    assert "The ground cannot be made level" in sites.tables[0].keys
    assert news.tables[0].lines[-1].cells[0] == "January, year 1"


def test_a_drive_without_a_career_loads_no_airline():
    code = (
        "import sys, run.driving.drive, viewer3d.sound.soundscape; from run.main import app\n"
        "app(['simulate', 'LAKES', '--seconds=1'], standalone_mode=False)\n"
        "print([name for name in sys.modules if '.airline.' in name or name == 'run.airlines.career'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "[]"


def test_the_airline_command_runs_on_the_demo():
    answer = run("airline", "--years", 3, "--json")
    assert {"Kingsminster", "Ashby Mill", "Elmstead Junction"} & {each["name"] for each in answer["airports"]}
    assert answer["planes"] and answer["company_value"] > 0
