"""`footplate-run plan` on 18xx boards: each train's run and revenue, as a table or JSON, and the map as a picture."""

import gc
import json
import time
from collections.abc import Sequence
from pathlib import Path

from common.errors import ContentError, FatalError
from run.outputs import check_writable
from run.planning.board_picture import draw_board
from run.tables import Row, print_table
from simulator.planner.boards.board import EXAMPLE, Board, read_board
from simulator.planner.boards.wording import stop_names, summary, train_name
from simulator.planner.core.company import Plan

_USUAL_SECONDS = 60


def plan_boards(files: Sequence[Path], seconds: float | None, picture: Path | None, as_json: bool) -> None:
    """Every file is read before any is planned, so that a fault is told at once."""
    files = files or [EXAMPLE]
    boards, pictures = [read_board(file) for file in files], _picture_files(picture, len(files))
    check_writable(pictures[0])
    from simulator.planner.boards.hex_map import HexMap, paths_of  # Loads the kernels.

    gc.freeze()  # A sweep of numba's objects takes longer than most searches.
    entries = []
    for file, board, picture_file in zip(files, boards, pictures, strict=True):
        started_s, name = time.process_time(), board.name or file.stem
        try:
            limit_s = _USUAL_SECONDS if seconds is None else seconds
            plan = HexMap(board.hexes).best_runs(board.company, board.trains, board.bonuses, seconds=limit_s)
        except FatalError as error:
            raise ContentError(file, f"{str(error).rstrip('.')}, at `hexes`") from None
        search_cpu_s = round(time.process_time() - started_s, 5)
        runs = [{"train": r.train, "revenue": r.revenue, "stops": r.stops, "paths": paths_of(r)} for r in plan.runs]
        totals = {"revenue": plan.revenue, "bound": plan.bound, "proven": plan.proven}
        entries.append({"file": str(file), "name": name, **totals, "runs": runs, "search_cpu_s": search_cpu_s})
        if not as_json:
            print_table(f"{name}: {summary(board, plan)}", _rows(board, plan))
        if picture_file:
            draw_board(name, board, plan, [paths_of(run) for run in plan.runs]).save(picture_file)
    if as_json:
        print(json.dumps(entries))


def _picture_files(picture: Path | None, count: int) -> list[Path | None]:
    if picture is None or count == 1 or not picture.name:
        return [picture] * count
    return [picture.with_stem(f"{picture.stem}-{number}") for number in range(1, count + 1)]


def _rows(board: Board, plan: Plan) -> list[Row]:
    runs = {run.train: run for run in plan.runs}
    return [
        {
            "train": train_name(train),
            "revenue": runs[index].revenue if index in runs else 0,
            "run": " - ".join(stop_names(board, runs[index].stops)) if index in runs else "none",
        }
        for index, train in enumerate(board.trains)
    ] or [{"train": "none", "revenue": 0, "run": "none"}]
