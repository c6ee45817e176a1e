"""How a plan on a board is put into words, in a table and in a picture alike."""

from collections.abc import Iterable

from simulator.planner.boards.board import Board, Train
from simulator.planner.core.company import Plan


def summary(board: Board, plan: Plan) -> str:
    proof = "proven the best" if plan.proven else f"not proven; no runs earn more than {plan.bound:,}"
    return f"{board.company} earns {plan.revenue:,}, {proof}"


def train_name(train: Train) -> str:
    return train.name or ("D" if train.stops is None else str(train.stops))


def stop_names(board: Board, stops: Iterable[str]) -> list[str]:
    """A stop with no name goes by its hex, if it is alone there."""
    names = {
        stop.id: stop.name or (tile.id if len(tile.stops) == 1 else stop.id)
        for tile in board.hexes
        for stop in tile.stops
    }
    return [names.get(stop, stop) for stop in stops]
