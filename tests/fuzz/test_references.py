"""No name in content opens anything outside its content folder, and the links that players make still work.

Decoys lie outside the install, each a good file of its kind. An audit hook sees every file that is opened.
"""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import pytest

from common.errors import FatalError
from common.save_files import Header
from common.warnings_log import collecting
from msts import catalog
from msts.blocks import read_blocks
from msts.container import write_text
from msts.content import Content
from msts.document import read_text
from msts.lookup import files_in, find_file, forget_listings
from run.checking.jobs import run_jobs
from run.checking.survey import first_jobs
from run.saving import open_start, where_now
from run.start import StartOptions
from simulator.passengers.gtfs_tables import Feed
from simulator.planner.route.terms import read_terms
from simulator.saves import Fingerprint, History, Keyframe, Save, write_save

links = pytest.mark.skipif(sys.platform == "win32", reason="making links and pipes there takes special rights")

_opened = []
sys.addaudithook(lambda event, given: _opened[-1].append(given[0]) if _opened and event == "open" else None)

REFERRING = {
    "ROUTES/r/r.trk": 'include ( "@.inc" ) Tr_RouteFile ( RouteID ( r ) Name ( r ) FileName ( LAKES ) )',
    "ROUTES/q/q.trk": 'Tr_RouteFile ( RouteID ( q ) FileName ( "@" ) )',
    "ROUTES/r/WORLD/w+000000+000000.w": """Tr_Worldfile (
        Static ( UiD ( 1 ) FileName ( "@.s" ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) )
        Forest ( UiD ( 2 ) TreeTexture ( "@.ace" ) Population ( 1 ) Position ( 0 0 0 ) QDirection ( 0 0 0 1 ) ) )""",
    "ROUTES/r/WORLD/w+000000+000000.ws": """Tr_Worldsoundfile (
        Soundsource ( Position ( 0 0 0 ) FileName ( "@.sms" ) ) )""",
    "ROUTES/r/ttype.dat": 'TrackType ( a "@.sms" "own.sms" )',
    "ROUTES/r/SOUND/own.sms": """Tr_SMS ( ScalabiltyGroup ( 5 Streams ( 1 Stream ( Triggers ( 1
        Initial_Trigger ( PlayOneShot ( 1 File ( "@.wav" -1 ) ) ) ) ) ) ) )""",
    "ROUTES/r/carspawn.dat": '1 CarSpawnerItem ( "@.s" 4 )',
    "ROUTES/r/sigcfg.dat": 'ScriptFiles ( ScriptFile ( "@.dat" ) )',
    "ROUTES/r/SERVICES/a.srv": 'Service_Definition ( Train_Config ( "@" ) PathID ( "@" ) )',
    "ROUTES/r/ACTIVITIES/a.act": 'Tr_Activity ( Tr_Activity_File ( Player_Service_Definition ( "@" ) ) )',
    "ROUTES/r/ACTIVITIES/a.timetablelist-or": "@.timetable-or",
    "TRAINS/CONSISTS/a.con": 'Train ( TrainCfg ( a Engine ( EngineData ( "@" "." ) ) ) )',
    "TRAINS/TRAINSET/a/a.eng": """Wagon ( a Type ( Engine ) WagonShape ( "@.s" ) Sound ( "@.sms" ) )
        Engine ( a Type ( Diesel ) CabView ( "@.cvf" ) )""",
    "TRAINS/TRAINSET/a/b.eng": "Wagon ( b Type ( Engine ) ) Engine ( b Type ( Diesel ) CabView ( own.cvf ) )",
    "TRAINS/TRAINSET/a/CABVIEW/own.cvf": 'Tr_CabViewFile ( CabViewFile ( "@.ace" ) Position ( 0 3 0 ) )',
}
"""Each `@` stands for the way to a decoy."""
KINDS = ".inc .tdb .s .ace .sms .wav .dat .con .pat .srv .timetable-or .eng .cvf".split()  # noqa: SIM905
NAMED_FROM = [
    *("ROUTES/q", "ROUTES/r", "TRAINS/CONSISTS", "TRAINS/TRAINSET", "TRAINS/TRAINSET/a"),
    *(f"ROUTES/r/{name}" for name in ("SHAPES", "TEXTURES", "SOUND", "SERVICES", "PATHS", "ACTIVITIES")),
    *(f"TRAINS/TRAINSET/a/{name}" for name in ("SOUND", "CABVIEW")),
]


@contextlib.contextmanager
def watching():
    """Gives a list, which afterwards holds the real path of all that was opened."""
    _opened.append(opened := [])
    try:
        yield opened
    finally:
        _opened.pop()
        opened[:] = [Path(os.path.realpath(os.fsdecode(each))) for each in opened if not isinstance(each, int)]


def put(file, text=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    forget_listings()
    return file


def link(place, target):
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)
    forget_listings()


def decoys_in(folder):
    for kind in KINDS:
        put(folder / f"decoy{kind}", "Secret ( 1 )")
    return folder


def opened_by_checking(install, way, demo):
    """Of the decoys, by kind. `check` follows every name in every file, with the game's own code."""
    for name, text in REFERRING.items():
        put(install / name, text.replace("@", way if name.endswith("-or") else way.replace("\\", "\\\\")))
    shutil.copyfile(demo / "ROUTES/LAKES/LAKES.tdb", install / "ROUTES/r/LAKES.tdb")
    forget_listings()
    waiting, known = first_jobs(str(install))[1], set()
    with watching() as opened:
        while waiting:
            ((found, further),) = run_jobs([waiting.pop()])
            assert not [each for each in found if "fault of its own" in each.problem.message]
            waiting += [job for job in further if job not in known and demo not in job.file.parents]
            known.update(further)
    return {file.name.removeprefix("decoy") for file in opened if file.name.startswith("decoy")}


def test_every_kind_of_name_is_followed_inside_the_install(tmp_path, demo_content):
    """Or else the tests below would prove nothing."""
    for folder in NAMED_FROM:
        decoys_in(tmp_path / "MSTS" / folder / "way")
    assert opened_by_checking(tmp_path / "MSTS", "way/decoy", demo_content) == set(KINDS)


@pytest.mark.parametrize("home", ["Games", "Trains", "Routes"])
def test_no_name_leads_out_of_it(tmp_path, demo_content, home):
    install = tmp_path / home / "MSTS"
    for folder in (tmp_path / home, tmp_path):
        decoys_in(folder / "way")
    ways = ["../" * depth + "way/decoy" for depth in (3, 4, 5)] + ["x\\..\\" + "..\\" * 4 + "way\\decoy"]
    for way in (*ways, f"{tmp_path}/way/decoy", "../" * 30 + f"{tmp_path}/way/decoy"):
        assert not opened_by_checking(install, way, demo_content), way


@links
@pytest.mark.parametrize("of_files", [False, True])
def test_no_link_in_a_download_leads_out_of_it(tmp_path, demo_content, of_files):
    private, install = decoys_in(tmp_path / "private"), tmp_path / "MSTS"
    # There a link to a folder with a vehicle in it is just what a player would make.
    for folder in (folder for folder in NAMED_FROM if of_files or folder != "TRAINS/TRAINSET"):
        for name in [f"decoy{kind}" for kind in KINDS] if of_files else [""]:
            link(install / folder / "way" / name, private / name)
    assert not opened_by_checking(install, "way/decoy", demo_content)


@links
@pytest.mark.parametrize("place", ["SOUND", "GLOBAL", "ROUTES/x", "TRAINS/TRAINSET/x", "TRAINS/TRAINSET/a/x"])
def test_a_link_to_what_is_not_content_is_missing_wherever_it_is(tmp_path, log, place):
    vehicle = put(tmp_path / "MSTS/TRAINS/TRAINSET/a/a.eng", f'include ( "../../../{place}/diary.txt" )')
    link(tmp_path / "MSTS" / place, put(tmp_path / "private/diary.txt", "Secret ( 1 )").parent)
    assert "Secret" not in read_blocks(vehicle)
    assert "this link leads to no install" in log.lines()[0]


@pytest.mark.parametrize(
    "name",
    [r"C:\a.inc", "C:a.inc", r"\\host\share\a.inc", r"\\?\C:\a.inc", r"\\.\pipe\a", "CON", "nul.inc", "a.inc:stream"],
)
def test_what_is_special_on_windows_is_missing_without_being_opened(tmp_path, log, name):
    put(tmp_path / "a.inc", "Secret ( 1 )")
    write_text(vehicle := tmp_path / "a.eng", "D0", f"include ( {name} )")
    with watching() as opened:
        assert "Secret" not in read_blocks(vehicle)
    assert [file for file in opened if file.suffix != ".pyc"] == [vehicle.resolve()]
    assert "is missing" in log.lines()[0]


@links
def test_a_named_pipe_is_never_waited_for(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.con")
    assert find_file(tmp_path, "a.con") is None
    with watching() as opened, pytest.raises(FatalError, match="not a file"):
        read_text(*files_in(tmp_path, ".", ".con"))
    assert pipe.resolve() not in opened


def test_what_macos_leaves_beside_a_file_is_not_listed(tmp_path):
    _, real = put(tmp_path / "._a.con"), put(tmp_path / "a.con")
    assert files_in(tmp_path, ".", ".con") == [real]


def test_an_install_in_the_home_folder_does_not_make_all_of_it_content(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    route, shared = put(tmp_path / "ROUTES/r/r.trk").parent, put(tmp_path / "GLOBAL/a.inc")
    put(tmp_path / "Documents/diary.txt")
    assert find_file(route, "../../GLOBAL/a.inc") == shared
    assert find_file(route, "../../Documents/diary.txt") is None


def test_a_route_kept_under_a_folder_called_trains_is_on_its_own(tmp_path):
    route = put(tmp_path / "Trains/r/r.trk").parent
    put(tmp_path / "diary.txt")
    assert find_file(route / "SHAPES", "../r.trk")
    assert find_file(route, "../../diary.txt") is None


@links
def test_the_files_beside_a_timetable_and_in_a_feed_are_held_to_the_same(tmp_path):
    private = put(tmp_path / "private/diary.txt", "Secret")
    for name in ("a.footplate-plan", "stops.txt"):
        link(tmp_path / "download" / name, private)
    with watching() as opened:
        assert read_terms(tmp_path / "download/a.timetable-or") is None
        assert not Feed(tmp_path / "download").has("stops.txt")
    assert private.resolve() not in opened


@pytest.mark.parametrize("choice", ["activity", "path", "consist", "timetable", "route"])
def test_a_save_opens_no_file_by_its_path(tmp_path, choice):
    """But for a route or a timetable, which a player may keep anywhere."""
    history = History((), (Keyframe.of(0, 0, b""),))
    for kind in (".act", ".pat", ".con", ".txt"):
        decoy = put(tmp_path / "private" / f"decoy{kind}")
        save = Save({"route": "LAKES", choice: str(decoy)}, Fingerprint(), history)
        write_save(tmp_path / "a.fpsave", Header("", "", 0, 0), save)
        with watching() as opened, collecting(), pytest.raises(FatalError, match="no longer there"):
            open_start(StartOptions(resume=tmp_path / "a.fpsave"))
        assert decoy.resolve() not in opened


@pytest.mark.parametrize("path", [r"\\host\share\r", "//host/share/r", r"\\?\UNC\host\r", r"\??\UNC\host\share\r"])
def test_a_save_never_calls_a_network(path):
    assert where_now(path, lambda _: pytest.fail("it was looked for")) == "r"


PLAYERS_LINKS = [
    "TRAINS",
    "GLOBAL",
    "ROUTES",
    "SOUND",
    "ROUTES/r",
    "TRAINS/TRAINSET",
    "TRAINS/CONSISTS",
    "TRAINS/TRAINSET/a",
    "GLOBAL/SHAPES",
]
AN_INSTALL = [
    "ROUTES/r/r.trk",
    "ROUTES/r/TEXTURES/a.ace",
    "GLOBAL/SHAPES/a.s",
    "SOUND/a.sms",
    "TRAINS/CONSISTS/a.con",
    "TRAINS/TRAINSET/a/a.eng",
    "TRAINS/TRAINSET/a/CABVIEW/a.cvf",
]


@links
@pytest.mark.parametrize(
    ("place", "kept_in"),
    [
        *((place, kept_in) for place in PLAYERS_LINKS for kept_in in ("another install", "any folder")),
        *((place, "another install") for place in ("ROUTES/r/TEXTURES", "TRAINS/TRAINSET/a/CABVIEW/a.cvf")),
    ],
)
def test_the_links_that_players_make_work(tmp_path, log, place, kept_in):
    install, other = tmp_path / "MSTS", tmp_path / "other"
    for name in AN_INSTALL:
        put(install / name), put(other / name)
    target = other / place if kept_in == "another install" else (other / place).rename(tmp_path / "my things")
    (install / place).rename(tmp_path / "old")
    link(install / place, target)
    (route,) = catalog.route_folders(install)
    assert all(find_file(route, f"../../{name.lower()}") == install / name for name in AN_INSTALL)
    assert catalog.consist_files(Content(route, tmp_path / "demo")) == [install / "TRAINS/CONSISTS/a.con"]
    assert not log.lines()


@links
def test_an_install_that_is_all_links_to_another_s_files_works(tmp_path, log):
    """As `cp -rs` makes."""
    names = [*AN_INSTALL, "TRAINS/TRAINSET/common/a/b/c/d/e.ace", "ROUTES/r/TEXTURES/a/b/c/d.ace"]
    for name in names:
        link(tmp_path / "MSTS" / name, put(tmp_path / "other" / name))
    assert all(find_file(tmp_path / "MSTS", name) for name in names)
    assert not log.lines()
