"""`footplate-run airline --evolve` and `--trial`: breeds an airline's weights on all cores, and tests them.

CMA-ES proposes each generation, which is scored on regions that no other generation sees. Only the scores are kept on
disk: a run that is started again feeds them to the same seeded search, and so goes on from where it was.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from itertools import repeat
from pathlib import Path

import msgspec
import numpy as np
from cmaes import CMA
from rich.console import Console
from rich.progress import track

from common.arrays import F64
from common.folders import data_folder
from common.pools import process_pool, usable_cpus
from common.warnings_log import warn
from run.outputs import check_writable, write_output
from run.tables import Row, print_table
from simulator.airline import core as airline_core
from simulator.airline.core.records import Strategy
from simulator.airline.core.trials import FIRST_UNSEEN, compare, final_values
from simulator.airline.core.weights import RANGES, Weights, genes_of, read_weights, weights_of
from simulator.passengers import core as passengers_core

POPULATION, REGIONS = 12, 6
_FIRST_STEP = 0.2
_PROGRESS = Console(stderr=True)


def run_breeding(generations: int, regions: int, years: int, seed: int, file: Path | None, as_json: bool) -> None:
    fields: dict[str, object] = {}
    with process_pool(usable_cpus()) as pool:
        if generations:
            check_writable(file)
            weights, file = breed(pool, generations, years, seed), file or data_folder() / "Airline" / "weights.json"
            write_output(file, msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
            _PROGRESS.print(f"The weights are in {file}", markup=False, soft_wrap=True)
            fields["weights"] = msgspec.to_builtins(weights)
        fields["trial"] = rows = list(_trial(pool, read_weights(file), regions, years)) if regions else []
    if as_json:
        print(json.dumps(fields, indent=2))
    elif rows:
        print_table(f"Company values after {years} years, on {regions} regions", rows)


def breed(pool: Executor, generations: int, years: int, seed: int) -> Weights:
    file = data_folder() / "Airline" / f"breeding {_rules_digest()}, seed {seed}, {years} years.json"
    scores, bounds = _scores_so_far(file), np.tile([0.0, 1.0], (len(RANGES), 1))
    search = CMA(np.array(genes_of(Weights())), _FIRST_STEP, bounds, seed=seed, population_size=POPULATION)
    for generation in track(range(generations), "Breeding", console=_PROGRESS):
        brood = [search.ask() for _ in range(POPULATION)]
        if generation == len(scores):
            first = (seed * 1009 + generation) * REGIONS
            seeds = [(first + each) % FIRST_UNSEEN for each in range(REGIONS)]
            values = _values(pool, seeds, [(weights_of(genes.tolist()), Strategy.WEIGHTED) for genes in brood], years)
            scores.append((values / np.maximum(values.mean(axis=1, keepdims=True), 1)).mean(axis=0).tolist())
            write_output(file, msgspec.json.encode(scores))
        search.tell([(genes, -score) for genes, score in zip(brood, scores[generation], strict=True)])
    return weights_of(search.mean.clip(0, 1).tolist())


def _rules_digest() -> str:
    """Scores that were earned under other rules are no use."""
    packages = (Path(each.__path__[0]) for each in (airline_core, passengers_core))
    sources = b"".join(file.read_bytes() for folder in packages for file in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]


def _scores_so_far(file: Path) -> list[list[float]]:
    try:
        scores = msgspec.json.decode(file.read_bytes(), type=list[list[float]]) if file.exists() else []
        if all(len(each) == POPULATION for each in scores):
            return scores
    except (OSError, ValueError):
        pass
    warn(file, "this record of an earlier breeding cannot be used; starting afresh")
    return []


def _values(
    pool: Executor, seeds: Sequence[int], entrants: Sequence[tuple[Weights, Strategy]], years: int, step: str = ""
) -> F64:
    """(regions, entrants)."""
    results = pool.map(final_values, seeds, repeat(entrants), repeat(years))
    return np.array(list(track(results, step, len(seeds), console=_PROGRESS) if step else results))


def _trial(pool: Executor, weights: Weights, regions: int, years: int) -> Iterator[Row]:
    """Each simpler rival is tried with these weights, for all but its choice of sites, and with the first guess."""
    entrants = [(own, strategy) for strategy in Strategy for own in (weights, Weights())]
    values = _values(pool, range(FIRST_UNSEEN, FIRST_UNSEEN + regions), entrants, years, "Comparing").T
    for number, ((_, strategy), own) in enumerate(zip(entrants, values, strict=True)):
        ratio, low, high, wins = compare(values[0].tolist(), own.tolist())
        yield {
            "sites": strategy.value,
            "weights": "first guess" if number % 2 else "bred",
            "mean_millions": round(own.mean() / 1e6),
            "failed": int((own == 0).sum()),
            "bred_over_this": round(ratio, 2),
            "low": round(low, 2),
            "high": round(high, 2),
            "bred_wins": wins,
        }
