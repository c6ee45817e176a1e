"""Listing content, and finding it by the names that players type."""

import pytest

from common.errors import UsageError
from msts import catalog
from msts.content import Content
from tests.menu.installs import add_activity, add_consist, add_path, add_route


@pytest.fixture
def route(tmp_path):
    folder = add_route(tmp_path / "msts" / "Routes" / "vale.v2", "Łódź Valley", "Down to St. Johnsbury")
    for file, name in [("up.PAT", "Line 10"), ("down.pat", "Line 9"), ("a.pat", "Twin"), ("b.pat", "twin")]:
        add_path(folder, file, name)
    return folder


def test_routes_are_found_in_an_install_a_folder_of_routes_or_on_their_own(route):
    (route.parent / "not a route").mkdir()
    (route.parent / "readme.txt").touch()
    for root in (route.parent.parent, route.parent, route):
        assert [(entry.file, entry.name) for entry in catalog.routes([root, route])] == [(route, "Łódź Valley")]
    assert catalog.routes([route / "gone"]) == []


def test_lists_are_in_natural_order_and_a_broken_file_costs_only_itself(route, log):
    (route / "paths" / "broken.pat").write_bytes(b"\x00\x01")
    assert [entry.name for entry in catalog.paths(route)] == ["Line 9", "Line 10", "Twin", "twin"]
    assert ["broken.pat" in line for line in log.lines()] == [True]


@pytest.mark.parametrize("name", ["up", "UP.pat", "up.PAT", "line 10", " Line  10 "])
def test_a_name_is_a_file_name_or_the_shown_name_in_any_case(route, log, name):
    (route / "paths" / "broken.pat").write_bytes(b"\x00\x01")
    assert catalog.find_path(route, name) == route / "paths" / "up.PAT"
    assert log.lines() == []


def test_a_route_is_found_by_name_folder_or_file(route, monkeypatch):
    monkeypatch.chdir(route.parent)
    for name in ("VALE.V2", "łódź valley", "lodz valley"):
        assert catalog.find_route(name, [route.parent.parent]) == route
    for name in (str(route), "vale.v2/", "../Routes/vale.v2/r.trk"):
        assert catalog.find_route(name, []) == route


@pytest.mark.parametrize(
    ("name", "message"),
    [("dwon", 'Did you mean "down"'), ("twin", 'one of "a.pat", "b.pat"'), ("zzz" * 9999, 'Choose from "Line 9"')],
    ids=["near", "ambiguous", "far"],
)
def test_a_wrong_name_says_what_there_is(route, name, message):
    with pytest.raises(UsageError, match=message):
        catalog.find_path(route, name)


def test_a_wrong_route_is_helped_by_descriptions_and_by_what_a_folder_holds(route):
    with pytest.raises(UsageError, match='Did you mean "Łódź Valley"'):
        catalog.find_route("Johnsbury", [route])
    with pytest.raises(UsageError, match=r"holds routes.*vale\.v2"):
        catalog.find_route(str(route.parent.parent), [])


def test_trains_come_from_the_route_then_each_folder_in_search_order(route, tmp_path):
    add_consist(route / "consists", "own.con", "Own")
    add_consist(tmp_path / "msts/Trains/Consists", "goods.con", "Goods")
    add_consist(tmp_path / "other/TRAINS/CONSISTS", "GOODS.con", "Hidden")
    add_consist(tmp_path / "other/TRAINS/CONSISTS", "mail.con", "Mail")
    add_consist(tmp_path / "demo/TRAINS/CONSISTS", "demo.con", "Demo")
    content = Content(route, tmp_path / "demo", (tmp_path / "other",))
    assert [entry.name for entry in catalog.consists(content)] == ["Demo", "Goods", "Mail", "Own"]
    assert catalog.find_consist(content, "Goods.con") == tmp_path / "msts/Trains/Consists/goods.con"


def test_an_activity_is_found_by_its_shown_name(route):
    add_activity(route, "a1.act", "Morning local", "goods", "up")
    assert catalog.find_activity(route, "MORNING LOCAL") == route / "Activities" / "a1.act"


def test_the_real_install(real_content, tmp_path):
    assert [entry.name for entry in catalog.routes([real_content])] == ["lalek TD", "Roztocze", "stjlc"]
    stjlc, roztocze = (catalog.find_route(name, [real_content]) for name in ("STJLC", "roztocze"))
    assert len(catalog.paths(stjlc)) == 52
    assert len(catalog.activities(roztocze)) == 13
    content = Content(stjlc, tmp_path)
    assert [len(entry.record.cars) for entry in catalog.consists(content) if entry.file.stem == "Coal 50"] == [53]
