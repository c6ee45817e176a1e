"""What `inspect` prints."""

import json
import subprocess
import sys

import numpy as np
from PIL import Image
from pytest import approx

from run.inspection import inspect_files
from tests.conftest import PROJECT
from tests.msts import texts
from tests.msts.texts import saved


def inspected(capsys, *files):
    status = inspect_files(list(files), True)
    return status, json.loads(capsys.readouterr().out)


def test_json_has_an_entry_for_each_file_in_order(tmp_path, capsys):
    saved(tmp_path / "GLOBAL/tsection.dat", texts.GLOBAL_SECTIONS)
    Image.fromarray(np.full((4, 8, 4), (10, 20, 30, 40), np.uint8)).save(tmp_path / "a.dds")
    files = [
        saved(tmp_path / "ROUTES/a/a.TDB", texts.DATABASE),
        saved(tmp_path / "ROUTES/a/WORLD" / texts.WORLD_NAME, texts.WORLD),
        tmp_path / "a.dds",
        saved(tmp_path / "broken.s", "nonsense"),
        tmp_path / "notes.txt",
    ]
    status, entries = inspected(capsys, *files)
    track, world, texture, broken, unknown = entries
    assert (status, [entry["file"] for entry in entries]) == (0, list(map(str, files)))
    assert (track["nodes"], track["items"], track["length_m"]) == (3, 6, approx(70.94395))
    assert world["objects"] == 11
    assert (texture["width"], texture["height"], texture["mean_rgba"]) == (8, 4, [10, 20, 30, 40])
    assert "no shape block" in broken["error"]
    assert ".tdb" in unknown["error"]


def test_cabs_sounds_road_cars_and_signal_types_are_shown(demo_content, tmp_path, capsys):
    expected = {"*.cvf": "controls", "*.sms": "waves", "*.wav": "seconds", "sigcfg.dat": "types"}
    expected |= {"carspawn.dat": "lists", "*.ws": "regions"}
    for pattern, fact in expected.items():
        entries = inspected(capsys, *sorted(demo_content.rglob(pattern))[:20])[1]
        assert any(entry[fact] for entry in entries), pattern
    types = saved(tmp_path / "TTYPE.dat", '1 TrackType ( "Wood" "in.sms" "out.sms" )')
    assert inspected(capsys, types)[1][0]["types"] == [{"label": "Wood", "inside": "in.sms", "outside": "out.sms"}]
    assert "it is a folder" in inspected(capsys, demo_content)[1][0]["error"]


def test_the_status_is_1_when_nothing_could_be_read(tmp_path, capsys):
    status, (entry,) = inspected(capsys, tmp_path / "absent.w")
    assert (status, "no such file" in entry["error"]) == (1, True)


def test_the_summary_is_lines_of_plain_text(tmp_path, capsys):
    file = saved(tmp_path / "ACTIVITIES/a.act", texts.ACTIVITY.replace("Morning", "\x1b[2JMorning"))
    saved(tmp_path / "SERVICES/local.srv", texts.SERVICE)
    inspect_files([file], False)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == str(file)
    assert {"  name:  [2JMorning local", "  consist: goods 12", "  season: winter"} <= set(lines)


def test_every_kind_of_real_file_is_shown_without_numba(real_content):
    suffixes = [".trk", ".dat", ".tdb", ".rdb", ".pat", ".w", ".t", ".s", ".sd", ".ace", ".con", ".wag", ".eng", ".act"]
    found = [file for file in sorted(real_content.rglob("*")) if "lalek" not in str(file)]
    files = [str(next(file for file in found if file.suffix == suffix)) for suffix in suffixes]
    program = (
        "import sys; from pathlib import Path; from run.inspection import inspect_files;"
        "inspect_files(list(map(Path, sys.argv[1:])), True); sys.exit('numba' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, *files], cwd=PROJECT, capture_output=True, check=True)
    entries = json.loads(done.stdout)
    assert [entry.get("error") for entry in entries] == [None] * len(files)
    assert entries[6]["min_m"] <= entries[6]["max_m"]
    assert entries[7]["triangles"] > 0


def test_a_timetable_shows_its_calls_and_names_the_cell_of_an_unsupported_command(tmp_path, capsys):
    (file := tmp_path / "day.timetable-or").write_text(";1A\n#path;up\n#start;8:00\nAlder;8:05-8:06 $callon\n")
    traffic = saved(tmp_path / "t.trf", "Traffic_Definition ( t Service_Definition ( goods 600 ) )")
    _, (timetable, pattern) = inspected(capsys, file, traffic)
    assert timetable["trains"][0]["calls"] == [{"station": "Alder", "arrival_s": 29_100, "departure_s": 29_160}]
    assert "cell B4: $callon is not supported" in timetable["warnings"][0]
    assert pattern["trains"][0]["start_s"] == 600
