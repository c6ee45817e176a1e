"""Plans on 18xx boards, against known optima and exhaustive search. `FOOTPLATE_TEST_SEEDS` tries more boards."""

import json
import os
from pathlib import Path

import pytest

from common.errors import FatalError
from simulator.planner.boards.board import EXAMPLE
from simulator.planner.core import case
from simulator.planner.core.market import Market
from tests.simulator.planner.made_boards import crowded_board, maze, random_board, refereed_plan
from tests.simulator.planner.referee import IllegalError, Referee

SEEDS = range(int(os.environ.get("FOOTPLATE_TEST_SEEDS", "100")))


@pytest.fixture(scope="module")
def known_boards():
    if not (folder := os.environ.get("FOOTPLATE_TEST_BOARDS")):
        pytest.skip("FOOTPLATE_TEST_BOARDS is not set")
    boards = {file.stem: json.loads(file.read_bytes()) for file in sorted(Path(folder).glob("*.json"))}
    assert boards
    return boards


@pytest.fixture(scope="module")
def solved_boards():
    return [(board, Referee(board).exhaustive_best()) for board in map(random_board, SEEDS)]


@pytest.fixture(scope="module")
def crowded_boards():
    return [(board, Referee(board).exhaustive_best()) for board in map(crowded_board, SEEDS[: len(SEEDS) // 3])]


def test_every_known_board_gives_its_proven_optimum_by_legal_runs(known_boards):
    for name, board in known_boards.items():
        plan = refereed_plan(board)
        assert (plan.revenue, plan.proven) == (board["best"]["revenue"], True), name


def test_stopped_early_it_gives_legal_runs_and_a_true_bound(known_boards):
    unproven = 0
    for name, board in known_boards.items():
        for limit in ({"seconds": 0}, {"steps": 4_000_000}) if name.startswith("whatif") else ():
            plan = refereed_plan(board, **limit)
            assert 0 < plan.revenue <= board["best"]["revenue"] <= plan.bound, name
            unproven += not plan.proven
    assert unproven > 8


def test_the_referee_passes_the_known_answers_and_refuses_them_spoilt(known_boards):
    for board in known_boards.values():
        runs = board["best"]["runs"]
        first = max(runs, key=lambda run: len(run["paths"]))
        assert Referee(board).revenue_of(runs) == board["best"]["revenue"]
        spoilt = {
            "revenue": (board, [first | {"revenue": first["revenue"] + 10}]),
            "continuous": (board, [first | {"paths": first["paths"][:1] + first["paths"][2:]}]),
            "token": (board | {"company": "nobody"}, runs),
            "limit": (board | {"trains": [{"stops": 0}] * 9}, runs),
            "track twice": (board | {"trains": [board["trains"][first["train"]]] * 9}, [first, first | {"train": 8}]),
        }
        for rule, (other, bad) in spoilt.items():
            with pytest.raises(IllegalError, match=rule):
                Referee(other).revenue_of(bad)


def test_generated_boards_agree_with_exhaustive_search(solved_boards):
    assert sum(best > 0 for _, best in solved_boards) > len(SEEDS) / 2
    for seed, (board, best) in enumerate(solved_boards):
        plan = refereed_plan(board)
        assert (plan.revenue, plan.proven) == (best, True), seed


@pytest.mark.parametrize(
    ("settings", "way"),
    [
        ({"_MOST_ROUNDS": 1}, (case.Case, "_settle")),
        ({"_THOROUGH_STEPS": 1}, (Market, "tightened")),
        ({"_THOROUGH_STEPS": 1, "_MOST_ROUNDS": 1}, (case.Case, "_halves")),
    ],
    ids=["by listing", "by triples", "by splitting"],
)
def test_each_way_of_settling_hard_boards_agrees_too(crowded_boards, monkeypatch, settings, way):
    """Small boards need none of them, so the other ways are given no time."""
    results, method = [], getattr(*way)
    monkeypatch.setattr(*way, lambda *arguments: results.append(method(*arguments)) or results[-1])
    for name, value in ({"_QUICK_STEPS": 1} | settings).items():
        monkeypatch.setattr(case, name, value)
    for seed, (board, best) in enumerate(crowded_boards):
        plan = refereed_plan(board)
        assert (plan.revenue, plan.proven) == (best, True), seed
    assert any(results)


def test_a_limit_in_steps_gives_a_true_bound_and_the_same_plan_each_time(crowded_boards):
    for board, best in crowded_boards:
        plan = refereed_plan(board, steps=100_000)
        assert plan.revenue <= best <= plan.bound
        assert plan == refereed_plan(board, steps=100_000)


def test_the_example_earns_what_exhaustive_search_finds():
    board = json.loads(EXAMPLE.read_bytes())
    assert refereed_plan(board).revenue == Referee(board).exhaustive_best() == 600


def test_a_maze_with_too_many_ways_to_list_gets_legal_runs_and_a_true_bound():
    plan = refereed_plan(maze(6, 5), steps=3_000_000)
    assert 300 <= plan.revenue <= plan.bound == (70 + 60 + 50) + (70 + 60 + 50 + 40)


def test_hundreds_of_tokens_still_leave_time_for_a_first_plan():
    plan = refereed_plan(maze(20, 1), seconds=0)
    assert len(plan.runs) == 2


def test_a_maze_past_all_reason_is_refused(monkeypatch):
    monkeypatch.setattr("simulator.planner.core.coarse._MOST_TRACING", 100_000)
    with pytest.raises(FatalError, match="too many ways"):
        refereed_plan(maze(12, 5))
