"""`footplate-run journeys` on a small feed, as agencies publish them and as spreadsheets save them."""

import csv
import json
import zipfile

import pytest
from PIL import Image
from typer.testing import CliRunner

from run.main import app

FEED = {
    "routes.txt": "route_id,route_short_name,route_type\nr,=Rail,2\nb,Bus,3\n",
    "trips.txt": "route_id,service_id,trip_id\nr,week,1\nr,week,2\nb,week,3\nr,gala,4\n",
    "calendar.txt": "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
    "week,1,1,1,1,1,0,0,20240101,20240131\n",
    "calendar_dates.txt": "service_id,date,exception_type\nweek,20240102,2\ngala,20240110,1\n",
    "stops.txt": "stop_id,stop_name,stop_lat,stop_lon,parent_station\n"
    "a,Aš,50.0,12.0,\nb,Bor,50.1,12.0,\nb1,Bor 1,50.1,12.0,b\nc,Cheb,50.2,12.0,\nd,Dub,50.3,12.0,\n",
    "stop_times.txt": "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
    "1,8:10:00,8:10:00,a,1\n1,8:20:00,8:21:00,b1,2\n2,23:50:00,23:50:00,b,1\n2,24:10:00,24:10:00,d,9\n2,,,c,5\n"
    "3,9:00:00,9:00:00,d,1\n3,9:30:00,9:30:00,a,2\n4,9:00:00,9:00:00,d,1\n4,9:30:00,9:30:00,a,2\n",
}
AS_SAVED = {
    "plain": lambda text: text.encode(),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "quoted": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()).encode(),
    "reordered": lambda text: "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines()).encode(),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "spaces and empty rows": lambda text: ("\n" + text.replace(",", ", ").replace("\n", " \n,,\n\n")).encode(),
}


def written(folder, files=FEED, save=AS_SAVED["plain"]):
    for name, text in files.items():
        (folder / name).write_bytes(save(text))
    return folder


def run(*arguments, status=0):
    result = CliRunner().invoke(app, ["journeys", *map(str, arguments)])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("saved", AS_SAVED)
def test_a_feed_reads_the_same_however_it_was_saved(tmp_path, saved, zipped):
    feed = written(tmp_path, save=AS_SAVED[saved])
    if zipped:
        with zipfile.ZipFile(feed := tmp_path / "feed.zip", "w") as archive:
            for name in FEED:
                archive.write(tmp_path / name, f"gtfs/{name.title()}")
    answer = run(feed, "--date", "2024-01-03", "--from", "as", "--to", "CHEB", "--json")
    assert [answer[name] for name in ("stations", "pairs_with_route", "total_cost")] == [4, 6, 9 + 27 + 28 + 9 + 10 + 9]
    (journey,) = answer["journeys"]
    assert journey["cost"] == 27
    assert [list(leg.values()) for leg in journey["legs"]] == [
        ["Aš", "Bor", "=Rail", "08:10", "08:20"],
        ["Bor", "Cheb", "=Rail", "23:50", "23:56"],
    ]


def test_the_calendar_decides_what_runs_and_the_busiest_day_is_the_default(tmp_path):
    assert "2024-01-10: 4 stations, 3 trains" in " ".join(run(written(tmp_path)).split())
    for day in ("2024-01-02", "2024-01-06"):
        assert "runs from 2024-01-01 to 2024-01-31" in run(tmp_path, "--date", day, status=2)


def test_the_busiest_day_is_found_years_after_the_calendar_begins(tmp_path):
    calendar = FEED["calendar.txt"] + "gala,0,0,1,0,0,0,0,20190101,20190131\n"
    changes = "service_id,date,exception_type\nweek,20240101,2\n"
    assert "2024-01-02: " in run(written(tmp_path, FEED | {"calendar.txt": calendar, "calendar_dates.txt": changes}))


def test_having_no_route_is_said_and_a_circle_line_is_changed_at_its_end(tmp_path):
    assert "Dub to Aš has no route" in run(written(tmp_path), "--date", "2024-01-03", "--from", "dub", "--to", "as")
    circle = "".join(f"1,8:{place}0,8:{place}0,{stop},{place}\n" for place, stop in enumerate("abca"))
    written(tmp_path, {"stop_times.txt": "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n" + circle})
    (journey,) = run(tmp_path, "--from", "cheb", "--to", "bor", "--json")["journeys"]
    assert [leg["to"] for leg in journey["legs"]] == ["Aš", "Bor"] and journey["cost"] == 9 + 9 + 9


def test_stations_of_one_name_are_told_apart(tmp_path):
    written(tmp_path, FEED | {"stops.txt": FEED["stops.txt"].replace("Dub", "BOR")})
    assert '"BOR (d)"' in run(tmp_path, "--from", "as", "--to", "bor", status=2)
    assert run(tmp_path, "--from", "as", "--to", "bor (d)", "--json")["journeys"][0]["cost"] == 28


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("stop_times.txt", "2,,,c", "22,,,c", 'stop_times.txt:6: trip "22" is not in trips.txt'),
        ("stop_times.txt", "1,8:20:00,8:21:00,b1,2\n", "", 'trips.txt:2: trip "1" has under two stops'),
        ("trips.txt", "r,week,2", "r,wek,2", 'trips.txt:3: service "wek" is in no calendar'),
        ("stops.txt", "12.0,b\n", "12.0,z\n", 'stops.txt:4: parent_station "z" is not in it'),
    ],
)
def test_what_a_feed_names_but_lacks_is_reported(tmp_path, log, name, old, new, message):
    run(written(tmp_path, FEED | {name: FEED[name].replace(old, new)}))
    (line,) = log.lines()
    assert message in line


def test_a_damaged_zip_is_refused(tmp_path):
    with zipfile.ZipFile(feed := tmp_path / "feed.zip", "w", zipfile.ZIP_LZMA) as archive:
        for name, text in FEED.items():
            archive.writestr(name, text)
    whole = feed.read_bytes()
    for data, message in ((whole[:-40], "not a GTFS feed"), (whole[:44] + b"\xff" + whole[45:], "cannot be read")):
        feed.write_bytes(data)
        assert message in run(feed, status=1)


def test_a_trip_with_a_headway_is_repeated(tmp_path):
    repeats = {"frequencies.txt": "trip_id,start_time,end_time,headway_secs\n1,06:00:00,08:00:00,1800\n"}
    answer = run(written(tmp_path, FEED | repeats), "--date", "2024-01-03", "--day", "--json")
    assert [train["leaves"] for train in answer["trains"]] == ["06:00", "06:30", "07:00", "07:30", "23:50"]


def test_a_day_is_written_as_a_table_with_no_formulas_and_as_a_picture(tmp_path):
    table, picture = tmp_path / "day.csv", tmp_path / "day.png"
    answer = run(
        written(tmp_path), "--day", "--travellers", 9000, "--seats", 20, "--csv", table, "--picture", picture, "--json"
    )
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert {row["train"] for row in rows} == {"'=Rail"}
    assert max(int(row["peak_load"]) for row in rows) == 20
    assert 0 < answer["passengers"]["arrived"] < answer["passengers"]["born"]
    assert (255, 184, 48) in {colour for _, colour in Image.open(picture).getcolors(100_000)}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("stop_times.txt", "8:20:00", "8.20", 'stop_times.txt:3: "8.20" is not a time'),
        ("stop_times.txt", "24:10:00,24:10:00", "0:10:00,0:10:00", "stop_times.txt:5: this time is before"),
        ("stop_times.txt", ",b1,", ",x,", 'stop_times.txt:3: stop "x" is not in stops.txt'),
        ("stop_times.txt", "1,8:10:00,8:10:00", "1,,", "stop_times.txt:2: a trip's first and last stops need times"),
        ("stops.txt", "50.2", "nan", 'stops.txt:5: stop_lat is "nan"'),
        ("stops.txt", "Cheb,", "Cheb, main,,", "stops.txt:5: the row has more cells"),
        ("trips.txt", "service_id", "service", "trips.txt:1: it has no column service_id"),
        ("trips.txt", "r,week,2", "q,week,2", 'trips.txt:3: route "q" is not in routes.txt'),
        ("stop_times.txt", "2,24:10", '"2,24:10', "stop_times.txt:5: a quotation mark is not closed"),
        ("stop_times.txt", ",c,5", ",c,9", "stop_times.txt:6: the trip already has this stop_sequence in row 5"),
        ("stops.txt", "d,Dub", "c,Dub", 'stops.txt:6: stop_id "c" is already used in row 5'),
        ("trips.txt", "gala,4", "gala,1", 'trips.txt:5: trip_id "1" is already used in row 2'),
        ("calendar_dates.txt", "20240110,1", "20240110,0", 'calendar_dates.txt:3: exception_type is "0"'),
        ("calendar.txt", "20240131", "31/01/2024", 'calendar.txt:2: "31/01/2024" is not a date'),
    ],
)
def test_a_broken_feed_is_refused_with_its_file_and_row(tmp_path, name, old, new, message):
    assert message in run(written(tmp_path, FEED | {name: FEED[name].replace(old, new)}), status=1)


def test_a_missing_table_and_a_wrong_setting_are_named(tmp_path):
    assert "initial" in run(written(tmp_path), "--initial", -1, status=2)
    assert run(tmp_path, "--set", "from_schedule=Off", "--json")["pairs_with_route"] == 0
    assert 'no setting "speed"' in run(tmp_path, "--set", "speed=3", status=2)
    (tmp_path / "stops.txt").unlink()
    assert "stops.txt: the feed lacks this file" in run(tmp_path, status=1)


def test_a_route_has_journeys_and_a_day_whose_peak_fills_some_trains(demo_content):
    (journey, *_) = run("Vale of Wendle", "--from", "heronsgate", "--to", "highmoor", "--json")["journeys"]
    assert [leg["to"] for leg in journey["legs"]] == ["Elmstead Junction", "Highmoor"]
    trains = [each for each in run(demo_content / "ROUTES" / "VALE", "--day", "--json")["trains"] if each["seats"]]
    shares = [each["peak_load"] / each["seats"] for each in trains]
    full = {each["leaves"][:2] for each in trains if each["peak_load"] == each["seats"]}
    assert 0.25 < sum(shares) / len(shares) < 0.6 and full and full <= {"07", "08", "09", "16", "17", "18"}
    assert "There is no route called" in run("nowhere", status=2)
    assert "for a feed" in run("VALE", "--seats", 5, status=2)
