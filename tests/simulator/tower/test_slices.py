"""What a panel asks a little at a time adds up to what it would be told at once."""

import pytest

from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.tower import time_distance, tower
from simulator.tower.commands import TakeControl
from simulator.tower.views import LocateTrains, ReadTimeDistance, ReadTower, SurveyAreas, TryRoutes


@pytest.fixture(scope="module")
def query(demo_content):
    options = StartOptions(str(demo_content / "ROUTES/VALE"), timetable="all_day", living_world=False)
    simulator = build_simulator(resolve_start(options))
    simulator.apply(SetAutopilot(True))
    simulator.update(600)
    simulator.apply(TakeControl())
    return simulator.query


def test_the_shares_of_the_trains_hold_each_once(query):
    shared = [train.train for share in range(3) for train in query(LocateTrains(share, 3)).trains]
    assert len(shared) > 1 and sorted(shared) == sorted(train.train for train in query(ReadTower()).trains)


def test_routes_tried_in_slices_have_the_same_reasons(query, monkeypatch):
    monkeypatch.setattr(tower, "_ORDERED_IN_A_SLICE", 1)
    slices = []
    for entrance in (train.want.entrance for train in query(ReadTower()).trains if train.want):
        reasons = {}
        while found := query(TryRoutes(entrance, through=True, after=len(reasons))):
            reasons |= found
            slices.append(entrance)
        assert reasons == query(TryRoutes(entrance, through=True))
    assert len(slices) > len(set(slices))


def test_a_hurried_graph_fills_in_until_it_is_whole(query, monkeypatch):
    monkeypatch.setattr(time_distance, "_LAID_IN_A_HURRY", 1)
    assert any(query(SurveyAreas(and_lines=True)) for _ in range(1000))
    hurried = [query(ReadTimeDistance(0, 86400, is_hurried=True))]
    while not hurried[-1].is_whole:
        hurried.append(query(ReadTimeDistance(0, 86400, is_hurried=True)))
    assert len(hurried[0].threads) < len(hurried[-1].threads)
    assert hurried[-1] == query(ReadTimeDistance(0, 86400))
