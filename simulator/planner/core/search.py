"""The second phase: the best runs for a company's trains on a coarse graph.

    plan = best_runs(graph, Company(stops, trains), seconds=2)

A greedy plan comes first, and most real positions are settled by combining the few runs that could improve on it.
The rest are solved as a `Case`, or as the cases that it splits into, the one of highest bound first.
"""

import contextlib

import numpy as np

from simulator.planner.core.budget import Budget, SpentError
from simulator.planner.core.case import Case
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Company, Plan
from simulator.planner.core.fleet import Fleet
from simulator.planner.core.network import Network
from simulator.planner.core.runs import RunFinder

_GREEDY_STEPS = 100_000_000
_MOST_CASES = 1000
"""With more waiting, the newest goes first, which keeps their number down."""


def best_runs(graph: CoarseGraph, company: Company, *, seconds: float | None = None, steps: int | None = None) -> Plan:
    """Exact unless a limit ends it, when it gives the best legal plan so far and a true bound.

    A limit in `steps`, of which some 200 million take a second, does not depend on the computer's speed.
    Raises `FatalError` if the graph is too large to search.
    """
    budget, network = Budget(seconds, steps), Network(graph, company)
    if not (company.trains and network.homes):
        return Plan((), 0)
    fleet, finder = Fleet(network, company.trains), RunFinder(network, Budget(None, _GREEDY_STEPS))
    with contextlib.suppress(SpentError):
        fleet.take_in_turn(fleet.offers, finder)
    finder.budget = budget
    bound = _search(fleet, finder)
    finder.budget = Budget(None, None)
    runs = tuple(
        finder.trace(train, kind, fleet.track[train], fleet.revenue[train])
        for train, kind in enumerate(fleet.kinds)
        if fleet.revenue[train] > 0
    )
    return Plan(runs, max(bound if graph.complete else fleet.ceiling, sum(run.revenue for run in runs)))


def _search(fleet: Fleet, finder: RunFinder) -> int:
    """Improves the fleet's plan. Returns the most that a better one could earn."""
    cases, unsplit = [Case(fleet, finder, np.zeros_like(fleet.track), fleet.ceiling)], 0
    with contextlib.suppress(SpentError):
        cases[0].try_without_prices()
        while cases := [case for case in cases if case.open]:
            case = max(reversed(cases), key=lambda case: case.bound) if len(cases) < _MOST_CASES else cases[-1]
            halves = case.solve()
            cases.remove(case)
            cases += halves
            unsplit = unsplit if halves else max(unsplit, case.bound)
    return max([unsplit, *(case.bound for case in cases)])
