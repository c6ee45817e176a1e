"""The searches whose plans compete for a day. The values leave out who changes trains, so the fares decide."""

import copy
import dataclasses
import functools
from collections.abc import Callable

from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Company, Plan
from simulator.planner.core.search import best_runs

Search = Callable[[CoarseGraph, Company], Plan]

_USUAL_STEPS, _STEPS_A_TRAIN = 300_000_000, 10_000_000


def usual_searches(seconds: float | None = None) -> tuple[Search, ...]:
    """The exact one comes first."""
    return functools.partial(best_runs, seconds=seconds, steps=_USUAL_STEPS if seconds is None else None), greedy_search


def greedy_search(graph: CoarseGraph, company: Company) -> Plan:
    """Each train in turn takes the best run that the others have left it. Its bound proves nothing."""
    graph, runs = copy.deepcopy(graph), []
    for number, train in enumerate(company.trains):
        for run in best_runs(graph, Company(company.stops, [train], company.bonuses), steps=_STEPS_A_TRAIN).runs:
            runs.append(dataclasses.replace(run, train=number))
            taken = {resource for name in run.edges for resource in graph.edges[name].resources}
            alike = [name for name, edge in graph.edges.items() if taken.intersection(edge.resources)]
            graph.update(remove=[*run.edges, *alike])
    return Plan(tuple(runs), sum(run.revenue for run in runs))
