"""`footplate-run check` on a small install with one fault of each kind, whose lines the test knows."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from common.errors import UsageError
from common.warnings_log import Problem
from msts.activity_events import Event, EventKind, Outcomes
from msts.container import decode, read_body
from msts.content import Content
from msts.lines import lines_naming
from msts.route import load_route
from msts.track_database import NodeKind, read_track_database, write_track_database
from run.checking.causes import sorted_out
from run.checking.jobs import Found, Job, run_jobs
from run.checking.listing import as_text
from run.checking.running import dead_events
from run.checking.stock import check_figures
from run.checking.survey import Survey, first_jobs
from run.checking.track import check_joints, check_signals
from simulator.track.layout import load_layout

BOTH_ARMS = "if (!route_set()) state = SIGASP_STOP; if (block_state() ==# BLOCK_CLEAR) state = SIGASP_CLEAR_2;"
WAGON = """Wagon ( van
  Type ( Freight )
  WagonShape ( van.s )
  Size ( 3m 4m 12m )
  Mass ( 20t )
  BrakeSystemType ( Air_single_pipe )
  MaxBrakeForce ( 9000kN )
  Sound ( rumble.sms )
)"""
CONSIST = """Train ( TrainCfg ( goods
  Wagon ( WagonData ( van mine ) )
  Wagon ( WagonData ( van2 mine ) )
) )"""
SERVICE = """Service_Definition (
  Name ( lost )
  Train_Config ( lost )
  PathID ( lost )
)"""
ACTIVITY = """Tr_Activity ( Tr_Activity_File (
  Player_Service_Definition ( nobody )
  Events (
    EventCategoryTime ( EventTypeTime ( ) ID ( 1 ) Activation_Level ( 1 ) Outcomes ( ActivateEvent ( 9 ) ) )
    EventCategoryTime ( EventTypeTime ( ) ID ( 2 ) Activation_Level ( 0 )
      ORTSActSoundFile ( bell.wav Everywhere ) )
) ) )"""
WORLD = """Tr_Worldfile (
  Static ( UiD ( 1 ) FileName ( barn.s ) Position ( 0 0 0 ) )
  Static ( UiD ( 2 ) FileName ( barn.s ) Position ( 9 0 0 ) )
  Static ( UiD ( 3 ) FileName ( ruin.s ) Position ( 0 0 9 ) )
  Transfer ( UiD ( 4 ) FileName ( mud.ace ) Position ( 0 0 0 ) )
  Transfer ( UiD ( 5 ) FileName ( torn.ace ) Position ( 0 0 0 ) )
)"""
PATH = """TrackPDPs ( TrackPDP ( 900 900 0 0 0 1 1 ) )
TrackPath ( TrPathNodes ( 1
  TrPathNode ( 00000000 4294967295 4294967295 0 ) ) )"""
ROUTE = "ROUTES/mine"
FILES = {
    "TRAINS/TRAINSET/mine/van.wag": WAGON,
    "TRAINS/TRAINSET/mine/loco.eng": "Wagon ( Type ( Engine ) )\nEngine ( Type ( Diesel )\n CabView ( gone.cvf ) )",
    "TRAINS/CONSISTS/goods.con": CONSIST,
    f"{ROUTE}/SERVICES/lost.srv": SERVICE,
    f"{ROUTE}/ACTIVITIES/day.act": ACTIVITY,
    f"{ROUTE}/ACTIVITIES/day.timetable-or": ";;early\n#path;;nowhere\n#consist;;goods\n#start;;08:00\n",
    f"{ROUTE}/PATHS/adrift.pat": PATH,
    f"{ROUTE}/WORLD/w+000000+000000.w": WORLD,
    f"{ROUTE}/SHAPES/ruin.s": "rubbish",
    f"{ROUTE}/TEXTURES/torn.ace": "rubbish",
    f"{ROUTE}/TILES/-80000000.t": "rubbish",
}


def bare_route(demo_content, name, folder):
    """A demo route's track and signals, without its scenery."""
    folder.mkdir(parents=True)
    for file in (demo_content / "ROUTES" / name).iterdir():
        if file.suffix in (".trk", ".tdb", ".dat") and file.name != "carspawn.dat":
            shutil.copy(file, folder)
    return Content(folder, demo_content)


def problems_of(check, file, *given):
    [(found, _)] = run_jobs([Job(check, file, given)])
    return [each.problem for each in found]


def text_of(file):
    return decode(read_body(file))


@pytest.fixture(scope="module")
def checked(tmp_path_factory, demo_content):
    root = tmp_path_factory.mktemp("install")
    bare_route(demo_content, "LAKES", root / ROUTE)
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    before = {file: file.stat().st_mtime_ns for file in root.rglob("*")}
    done = subprocess.run([sys.executable, "-m", "run", "check", root, "--json"], capture_output=True, check=True)
    assert {file: file.stat().st_mtime_ns for file in root.rglob("*")} == before
    return json.loads(done.stdout)["problems"]


@pytest.mark.parametrize(
    ("cause", "file", "line", "words"),
    [
        ("Missing shapes", "w+000000+000000.w", 2, "barn.s"),
        ("Missing shapes", "van.wag", 3, "van.s"),
        ("Faulty shapes", "ruin.s", None, ""),
        ("Missing textures", "w+000000+000000.w", 5, "mud.ace"),
        ("Faulty textures", "torn.ace", None, ""),
        ("Faulty terrain", "-80000000.t", None, ""),
        ("Missing sounds", "van.wag", 8, "rumble.sms"),
        ("Missing sounds", "day.act", 6, "bell.wav"),
        ("Missing cabs", "loco.eng", 3, "gone.cvf"),
        ("Missing vehicles", "goods.con", 3, "van2.wag"),
        ("Missing consists", "lost.srv", 3, "lost.con"),
        ("Missing paths", "lost.srv", 4, "lost.pat"),
        ("Missing paths", "day.timetable-or", 2, "nowhere.pat"),
        ("Faulty paths", "adrift.pat", 3, "nowhere near the track"),
        ("Missing services", "day.act", 2, "nobody.srv"),
        ("Faulty activities", "day.act", 4, "event 9"),
        ("Events that can never fire", "day.act", 5, "event 2"),
        ("Repaired physics values", "van.wag", 7, "MaxBrakeForce"),
    ],
)
def test_each_fault_is_listed_once_under_its_cause_with_its_line(checked, cause, file, line, words):
    [found] = [each for each in checked if each["file"].endswith(file) and words in each["message"]]
    assert found["cause"] == cause
    assert line in (None, found["line"])


def test_tiles_that_the_track_crosses_are_missed_and_no_check_fails(checked):
    assert {"Missing terrain", "Missing world files"} <= {each["cause"] for each in checked}
    assert not [each for each in checked if "fault of its own" in each["message"]]


def test_a_folder_that_is_no_content_is_refused(tmp_path):
    with pytest.raises(UsageError, match="neither a route nor an install"):
        first_jobs(str(tmp_path))


def test_a_repair_cites_the_included_file_and_the_right_block(tmp_path):
    (tmp_path / "power.inc").write_text("Type ( Diesel )\nWheelRadius ( 1.1m )")
    (tmp_path / "a.eng").write_text('Wagon (\nWheelRadius ( 0.9m ) )\nEngine ( include ( "power.inc" ) )')
    radii = [each for each in problems_of(check_figures, tmp_path / "a.eng") if "WheelRadius" in each.message]
    assert [(each.file, each.line) for each in radii] == [
        (str(tmp_path / "a.eng"), 2),
        (str(tmp_path / "power.inc"), 2),
    ]


def test_a_name_is_not_found_inside_a_longer_one(tmp_path):
    (tmp_path / "a.w").write_text('FileName ( oldbarn.s )\nFileName ( "..\\\\Barn.S" )')
    assert lines_naming(tmp_path / "a.w", ["barn.s", "shed.s"]) == {"barn.s": 2, "shed.s": 0}


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_gap_or_a_lost_joint_is_cited_at_its_node(tmp_path, demo_content, is_cut):
    content = bare_route(demo_content, "LAKES", tmp_path / "mine")
    file = content.route / "LAKES.tdb"
    database = read_track_database(file)
    nodes, sections = database.nodes, database.sections
    if is_cut:
        junction = int(np.flatnonzero(nodes["kind"] == NodeKind.JUNCTION)[0])
        node = int(nodes["pins"][junction, :3].min())
        nodes["pins"][junction] = 0
    else:
        node = int(np.bincount(sections["node"]).argmax())
        sections["position_m"][np.flatnonzero(sections["node"] == node)[2], 1] += 3.0
    write_track_database(file, database)
    faults = [each for each in problems_of(check_joints, file, content) if not each.lacks]
    assert faults
    assert all(("not joined" if is_cut else "gap of 3.0 m") in each.message for each in faults)
    assert any(re.search(rf"TrackNode \( {node}\b", text_of(file).split("\n")[each.line - 1]) for each in faults)


def test_a_junction_signal_whose_arms_both_clear_is_flagged(tmp_path, demo_content):
    content = bare_route(demo_content, "VALE", tmp_path / "mine")
    scripts, file = content.route / "sigscr.dat", content.route / "VALE.tdb"
    database = read_track_database(file)
    heads, places, nodes = database.items.signals, database.items.places, database.nodes
    beyond = {item: int(nodes["pins"][places["node"][item], int(head.faces_forward)]) for item, head in heads.items()}
    stops = [item for item, head in heads.items() if head.signal_type.lower() == "light_stop"]
    facing = next(item for item in stops if nodes["pins"][beyond[item], 0] == places["node"][item])
    other = next(item for item in stops if item != facing)
    places[other] = places[facing]
    for leg, item in enumerate((facing, other)):
        heads[item] = replace(heads[facing], links=((beyond[facing], leg),))
    write_track_database(file, database)

    def flagged(script):
        scripts.write_text(f"\nSCRIPT light_stop\n{script}\n")
        problems = problems_of(check_signals, file, content)
        return [(each.file, each.line) for each in problems if "two routes" in each.message]

    assert flagged(BOTH_ARMS) == [(str(scripts), 2)]
    assert flagged(BOTH_ARMS.replace("; if", "; else if")) == []


def test_an_event_is_dead_if_only_dead_ones_turn_it_on(demo_content):
    content = Content(demo_content / "ROUTES" / "LAKES", demo_content)
    layout = load_layout(content, load_route(content.route))
    x_m, _, z_m = layout.sections.start_m[0]

    def event(number, level, *activate, **fields):
        return Event(id=number, level=level, outcomes=Outcomes(activate=activate), **{"kind": EventKind.TIME} | fields)

    events = [
        event(1, 0),
        event(2, 0, 1),
        event(3, 1, 2, kind=EventKind.LOCATION, point_m=(x_m, z_m), radius_m=5),
        event(4, 1, 5, kind=EventKind.LOCATION, point_m=(x_m + 1e6, z_m), radius_m=5),
        event(5, 0),
        event(6, 0, 7),
        event(7, 0, 6),
        event(8, 1, kind=EventKind.ALL_STOPS),
    ]
    assert sorted(each.id for each, _ in dead_events(events, layout, has_stops=False)) == [4, 5, 6, 7, 8]


def test_the_text_is_short_and_still_shows_a_rare_fault(tmp_path):
    problems = [
        Problem(str(tmp_path / f"{n}.w"), 1, f"s{n % 50}.s is missing; left out", f"s{n % 50}.s") for n in range(500)
    ]
    problems.append(Problem(str(tmp_path / "z.w"), 7, "sem.s is missing; drawing a plain \x1bsignal", "sem.s"))
    result = Survey(tmp_path, 501, sorted_out(Found(each, "") for each in problems))
    short, whole = (as_text(result, whole=whole).splitlines() for whole in (False, True))
    assert short[0] == "Missing shapes (51)"
    assert len(short) < 10 < 51 < len(whole)
    assert "  z.w:7: sem.s is missing; drawing a plain  signal" in short
    assert short[1].endswith("(10 times)")
