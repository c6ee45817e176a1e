"""A viewer's own content against the server's."""

import shutil

import msgspec
import pytest

from common.errors import FatalError
from msts.container import decode, read_body
from msts.lookup import forget_listings
from run.remote.contents import own_start, survey_of
from run.remote.greeting import Names, Rubbish, decoded
from run.start import StartOptions, resolve_start


@pytest.fixture
def copy(tmp_path, demo_content):
    """Of an install, less what only viewers read."""
    looks = shutil.ignore_patterns("*.ace", "*.dds", "*.raw", "*.wav", "LAKES")
    return shutil.copytree(demo_content, tmp_path / "elsewhere", ignore=looks)


def visit(survey, folder):
    forget_listings()
    return own_start(survey.names, survey.digests, StartOptions(str(folder)))


def rewrite(file, change, encoding="utf-16"):
    file.write_bytes(("SIMISA@@@@@@@@@@JINX0D0t______\r\n" + change(decode(read_body(file)))).encode(encoding))


def test_place_letter_case_and_line_ends_are_no_difference(survey, copy):
    route = (copy / "ROUTES/VALE").rename(copy / "ROUTES/vale")
    rewrite(route / "PATHS/down.pat", lambda text: text.replace("\r\n", "\n").replace("TrackPDP", "trackpdp"), "utf-8")
    (route / "PATHS/down.pat").rename(route / "PATHS/Down.PAT")
    start, differences = visit(survey, copy)
    assert start.content.route == route and not differences and start.clock_s == survey.start.clock_s


def test_a_file_that_differs_is_named_and_play_goes_on_if_it_can(survey, copy, log):
    rewrite(next(copy.rglob("van.wag")), lambda text: text + "\nComment ( repainted )")
    assert visit(survey, copy)[1].endswith(": van.wag is different")
    assert any("van.wag is different" in line for line in log.lines())


def test_what_cannot_be_lived_with_is_named(survey, copy):
    (copy / "ROUTES/VALE/PATHS/branch_up.pat").unlink()
    with pytest.raises(FatalError, match=r"not the server's, in .*the schedule.*branch_up\.pat is missing"):
        visit(survey, copy)
    next(copy.rglob("all_day.timetable-or")).unlink()
    with pytest.raises(FatalError, match=r'lacks\. There is no timetable called "all_day\.timetable-or"'):
        visit(survey, copy)


@pytest.mark.parametrize(
    "options",
    [
        StartOptions(),
        StartOptions("LAKES", time="12:34"),
        StartOptions(origin="Highmoor", destination="Thornleigh", seed=3),
    ],
)
def test_every_kind_of_start_is_found_again_by_its_names(options):
    theirs = survey_of(resolve_start(options))
    start, differences = own_start(theirs.names, theirs.digests, StartOptions())
    assert (
        not differences and start.scenario.trains[0].formation.looks == theirs.start.scenario.trains[0].formation.looks
    )


def test_a_server_cannot_name_a_place_on_this_computer(survey, copy, monkeypatch):
    for path in (str(copy / "ROUTES/VALE"), "..\\VALE"):
        sent = msgspec.msgpack.encode(msgspec.structs.replace(survey.names, route=path))
        with pytest.raises(Rubbish):
            decoded(msgspec.msgpack.Decoder(Names), sent)
    monkeypatch.chdir(copy / "ROUTES/VALE")
    with pytest.raises(FatalError, match="no route called"):
        own_start(msgspec.structs.replace(survey.names, route="."), survey.digests, StartOptions())
