"""The primary and coarse graphs, and the search on graphs that are not hexes."""

import itertools
import os
import random

import msgspec
import pytest

from common.errors import ContentError
from simulator.planner.boards.board import Hex, board_from
from simulator.planner.boards.hex_map import HexMap
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Bonus, Company, Stop, Train
from simulator.planner.core.primary import Edge, links
from simulator.planner.core.search import best_runs
from tests.simulator.planner.made_boards import random_board, random_tile
from tests.simulator.planner.referee import best_disjoint

SEEDS = int(os.environ.get("FOOTPLATE_TEST_SEEDS", "100"))
BRANCH = True, False
"""Starred at its first end."""


def ends(segments):
    return sorted(segment.a + segment.b for segment in segments)


def excluded_by_first(graph):
    """The segments that the first forbids to every run, and those that it forbids only to its own."""
    first, *others = graph.segments
    to_all = [other for other in others if {*first.track} & {*other.track}]
    to_own = [other for other in others if other not in to_all and {*first.crossings} & {*other.crossings}]
    return [ends(to_all), ends(to_own)]


def test_transient_vertices_and_dead_ends_are_eliminated():
    edges = {pair: Edge(*pair) for pair in ("Ap", "pq", "qr", "rB", "qx", "xy", "Bz")}
    left = [link for leaving in links(edges, edges, {"A", "B"}).values() for link in leaving.values()]
    assert {(link.start, link.end) for link in left} == {("A", "B"), ("B", "A")}
    assert {link.edges for link in left} == {("Ap", "pq", "qr", "rB"), ("rB", "qr", "pq", "Ap")}


def test_a_train_cannot_reverse_at_points_and_the_trunk_takes_one_run():
    graph = CoarseGraph(
        "ABC", {"trunk": Edge("A", "p"), "left": Edge("p", "B", BRANCH), "right": Edge("p", "C", BRANCH)}
    )
    assert ends(graph.segments) == ["AB", "AC"]
    assert excluded_by_first(graph) == [["AC"], []]


def test_a_shared_edge_excludes_every_run_but_a_shared_vertex_only_its_own():
    graph = CoarseGraph("ABCD", {stop: Edge(stop, "x") for stop in "ABCD"})
    assert excluded_by_first(graph) == [["AC", "AD", "BC", "BD"], ["CD"]]


def test_forty_passing_loops_in_a_row_make_one_segment_by_the_shorter_roads():
    edges = {"start": Edge("A", "west 0"), "end": Edge("east 39", "B")}
    for loop in range(40):
        edges |= {
            f"road {loop} {n}": Edge(f"west {loop}", f"east {loop}", (True, True), length=3 - n) for n in range(3)
        }
        edges[f"line {loop}"] = Edge(f"east {loop}", f"west {loop + 1}")
    graph = CoarseGraph("AB", edges)
    assert graph.complete
    assert [segment.length for segment in graph.segments] == [2 + 40 + 39]


def test_laying_and_upgrading_tiles_gives_the_graph_that_a_rebuild_does():
    for seed in range(SEEDS // 10):
        chance, fields = random.Random(seed), random_board(seed, 4, 4)
        laid = HexMap(board_from(fields).hexes[:8])
        for _ in range(15):
            laid.lay(msgspec.convert(random_tile(chance, chance.choice(fields["hexes"])), Hex))
            rebuilt = HexMap(laid.hexes.values())
            assert laid.graph == rebuilt.graph and laid.graph.segments == rebuilt.graph.segments, seed
        assert laid.graph.segments


def test_a_saved_graph_opens_whole_and_can_be_updated(tmp_path):
    before, after = (board_from(random_board(seed, 4, 4)).hexes for seed in (1, 2))
    HexMap(before).graph.save(tmp_path / "graph.json")
    loaded, mixed = CoarseGraph.load(tmp_path / "graph.json"), before[:12] + after[12:]
    assert loaded == HexMap(before).graph != HexMap(mixed).graph
    assert HexMap(mixed, loaded).graph == HexMap(mixed).graph


@pytest.mark.parametrize("spoil", [lambda text: text[:200], lambda text: text.replace('"format":1', '"format":2')])
def test_a_damaged_graph_is_refused(tmp_path, spoil):
    file = tmp_path / "graph.json"
    HexMap(board_from(random_board(1)).hexes).graph.save(file)
    file.write_text(spoil(file.read_text()))
    with pytest.raises(ContentError, match="coarse graph"):
        CoarseGraph.load(file)


def random_edge(chance):
    starred = chance.random() < 0.3, chance.random() < 0.3
    resources = ("diamond",) if chance.random() < 0.1 else ()
    return Edge(*chance.sample("ABCDEFpqrs", 2), starred, chance.random() < 0.05, resources, chance.randint(1, 3))


def random_company(chance):
    def bonuses():
        return [Bonus(chance.randint(0, 9), tuple(chance.sample("ABCDEFg", 2))) for _ in range(chance.choice([0, 5]))]

    stops = {
        name: Stop(
            chance.randint(0, 9), chance.random() < 0.5, chance.random() < 0.15, ("g",) * (chance.random() < 0.2)
        )
        for name in "ABCDEF"
    }

    def train():
        counts = {name: chance.randint(0, 5) for name in "CDE"}
        barred = [tuple(chance.sample("ABCDEF", 2)) for _ in range(chance.choice([0, 3]))]
        return Train(chance.choice([4, 7, 10, None]), {"A": 12}, "B", counts, bonuses(), barred)

    return Company(stops, [train() for _ in range(chance.randint(1, 3))], bonuses())


def every_run(edges, company):
    """Its stops, its edges, and all that it takes."""
    waiting = [(name, False, [name], [], [set()]) for name in company.stops]
    while waiting:
        here, starred, passed, used, resources = waiting.pop()
        for (name, edge), end in itertools.product(edges.items(), (0, 1)):
            near, far = (edge.a, edge.b)[:: 1 - 2 * end]
            if near == here and far not in passed and not (starred and edge.starred[end]):
                taken = [*resources[:-1], resources[-1] | {*edge.resources}] + [set()] * (far in company.stops)
                waiting.append((far, edge.starred[1 - end], [*passed, far], [*used, name], taken))
        stops = [name for name in passed if name in company.stops]
        groups = [group for name in stops for group in company.stops[name].groups]
        legal = used and here in company.stops and len(groups) < 2 and sum(map(len, resources)) < 2
        legal = legal and any(company.stops[name].home for name in stops)
        legal = legal and not any(company.stops[name].blocked for name in stops[1:-1])
        if legal and not any(edges[name].terminal for name in used[1:-1]):
            yield tuple(stops), tuple(used), frozenset(used).union(*resources)


def earned(company, train, stops):
    if train.stops is not None and sum(train.counts.get(s, 1) for s in stops if s not in train.free) > train.stops:
        return 0
    if {*map(frozenset, itertools.pairwise(stops))} & {*map(frozenset, train.barred)}:
        return 0
    places = {*stops, *(group for name in stops for group in company.stops[name].groups)}
    bonuses = sum(bonus.value for bonus in (*company.bonuses, *train.bonuses) if places.issuperset(bonus.places))
    return bonuses + sum(train.values.get(name, company.stops[name].value) for name in stops)


def test_any_graph_after_any_updates_agrees_with_a_rebuild_and_with_exhaustive_search():
    for seed in range(SEEDS):
        chance = random.Random(seed)
        graph = CoarseGraph("ABCDp", {f"e{number}": random_edge(chance) for number in range(13)})
        graph.update(remove=["e0", "e1"], add={"e1": random_edge(chance), "e2": random_edge(chance)}, add_stops="E")
        graph.update(add={"new": random_edge(chance)}, remove_stops="p", add_stops="F")
        assert graph == CoarseGraph("ABCDEF", graph.edges), seed
        company = random_company(chance)
        runs = {(stops, used): taken for stops, used, taken in every_run(graph.edges, company)}
        options = [[(earned(company, t, stops), taken) for (stops, _), taken in runs.items()] for t in company.trains]
        plan = best_runs(graph, company)
        assert (plan.revenue, plan.proven) == (best_disjoint(options), True), seed
        assert all(run.revenue == earned(company, company.trains[run.train], run.stops) for run in plan.runs), seed
        taken = [each for run in plan.runs for each in runs[run.stops, run.edges]]
        assert len(taken) == len(set(taken)), seed
