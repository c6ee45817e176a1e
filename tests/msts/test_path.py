"""Paths, and their links."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import ContentError
from msts.path import PathNode, TrainPath, read_path, write_path
from tests.msts.texts import PATH, names, saved


def test_nodes_are_followed_by_their_links_not_their_order(tmp_path):
    path = read_path(saved(tmp_path / "a.pat", PATH))
    assert (path.name, path.start_name, path.end_name, path.for_player) == ("Down main", "A", "B", False)
    assert [(node.position_m, node.is_junction, node.is_reversal, node.wait) for node in path.main_line()] == [
        ((2058, 3, 4076), False, False, None),
        ((2058, 3, 4176), True, False, None),
        ((2058, 3, 4296), False, True, None),
        ((2058, 3, 4076), False, False, 60),
    ]


@pytest.mark.parametrize(("link", "warnings"), [("0", 0), ("77", 1)])
def test_a_link_that_loops_or_leads_nowhere_ends_the_path(tmp_path, log, link, warnings):
    path = read_path(saved(tmp_path / "a.pat", PATH.replace("00000003 3", f"00000003 {link}")))
    assert (len(path.main_line()), len(log.lines())) == (3, warnings)


def test_a_node_with_no_point_makes_the_path_unusable(tmp_path):
    with pytest.raises(ContentError, match=r"a\.pat:8: a path node names a point"):
        read_path(saved(tmp_path / "a.pat", PATH.replace("4294967295 2 )", "4294967295 9 )")))


_metres = st.integers(-(10**8), 10**8).map(lambda quarters: quarters / 4)
_links = st.none() | st.integers(0, 1)
_nodes = st.builds(PathNode, st.tuples(_metres, _metres, _metres), st.booleans(), _links, _links, st.booleans())
_waits = st.builds(PathNode, st.tuples(_metres, _metres, _metres), wait=st.integers(0, 65535))


@given(st.builds(TrainPath, names, names, names, st.lists(_nodes | _waits, min_size=2).map(tuple), st.booleans()))
def test_a_path_survives_writing(tmp_path_factory, path):
    file = tmp_path_factory.mktemp("path") / "a.pat"
    write_path(file, path)
    assert read_path(file) == path
