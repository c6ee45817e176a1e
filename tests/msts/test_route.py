"""Route files, and finding a route's database."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import ContentError
from msts.route import Route, database_file, load_route, read_route, write_route
from tests.msts.texts import ROUTE, names, saved


def test_a_route_file(tmp_path, log):
    route = read_route(saved(tmp_path / "a.trk", ROUTE))
    assert (route.name, route.description, route.start) == ("Alder Valley", "One.\nTwo.", (-10, 20, 1.5, -2))
    assert (route.electrified, route.wire_height_m, route.line_voltage_v, route.metric) == (True, 5.5, 25_000, True)
    assert route.speed_limit_mps == pytest.approx(15.6464)
    assert route.environments["WinterSnow"] == "snow.env"
    assert not log.lines()


def test_a_bare_route_gets_its_names_from_the_file_and_a_limit_with_a_warning(tmp_path, log):
    route = read_route(saved(tmp_path / "Moor.trk", "Tr_RouteFile ( SpeedLimit ( 0 ) )"))
    assert (route.name, route.database_name, route.speed_limit_mps * 3.6) == ("Moor", "Moor", pytest.approx(160))
    assert len(log.lines()) == 1


def test_the_open_rails_copy_replaces_the_file(tmp_path):
    saved(tmp_path / "other name.TRK", ROUTE)
    saved(tmp_path / "OPENRAILS/Other Name.trk", ROUTE.replace("Alder", "Birch"))
    assert load_route(tmp_path).name == "Birch Valley"


def test_the_database_is_the_one_named_or_else_the_only_one(tmp_path):
    route = read_route(saved(tmp_path / "a.trk", ROUTE))
    assert database_file(tmp_path, route) is None
    renamed = saved(tmp_path / "renamed.tdb", "")
    assert database_file(tmp_path, route) == renamed
    named = saved(tmp_path / "VALLEY.TDB", "")
    assert database_file(tmp_path, route) == named


def test_a_folder_with_no_route_file_is_no_route(tmp_path):
    with pytest.raises(ContentError, match="not a route"):
        load_route(tmp_path)


_sizes = st.floats(0.1, 1000)


@given(
    st.builds(
        Route,
        route_id=names,
        name=names,
        database_name=names,
        description=names,
        speed_limit_mps=_sizes,
        wire_height_m=_sizes,
        electrified=st.booleans(),
        metric=st.booleans(),
        clears_roads_of_trees=st.booleans(),
        environments=st.dictionaries(st.sampled_from(["SpringRain", "AutumnClear"]), names),
    )
)
def test_a_route_survives_writing(tmp_path_factory, route):
    file = tmp_path_factory.mktemp("route") / "a.trk"
    write_route(file, route)
    assert read_route(file) == route
