"""Boards for tests, as JSON: random ones with every rule in play, and mazes of junctions."""

import itertools
import random

from simulator.planner.boards.board import board_from
from simulator.planner.boards.hex_map import HexMap, paths_of
from tests.simulator.planner.referee import Referee

STEPS = (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)


def bare_hexes(width, height):
    names = {(x, y): f"{x},{y}" for x in range(width) for y in range(height)}
    return [
        {"id": name, "at": [x, y], "neighbours": [names.get((x + dx, y + dy)) for dx, dy in STEPS], "paths": []}
        for (x, y), name in names.items()
    ]


def random_tile(chance, bare):
    sides = [side for side in range(6) if chance.random() < (0.8 if bare["neighbours"][side] else 0.1)]
    stops = [_random_stop(chance, f"{bare['id']}.{index}") for index in range(chance.choice([0, 1, 1, 1, 1, 2]))]
    ends = [(side, chance.choice(stops)["id"]) for side in sides if stops]
    plain = list(itertools.combinations(sides, 2))
    ends += chance.sample(plain, min(len(plain), chance.choice([0, 0, 0, 1]) if stops else 3))
    ends += [(stops[0]["id"], stops[1]["id"])] if len(stops) == 2 and chance.random() < 0.5 else []
    return bare | {"stops": stops, "paths": [{"a": a, "b": b, "terminal": chance.random() < 0.06} for a, b in ends]}


def _random_stop(chance, name):
    kind = chance.choice(["city"] * 5 + ["town", "town", "offboard", "junction", "junction"])
    stop = {"id": name, "kind": kind, "revenue": 0 if kind == "junction" else 10 * chance.randint(0, 7)}
    if kind == "city":
        slots = chance.choice([1, 2, 2])
        stop |= {"slots": slots, "tokens": chance.sample(["A", "A", "B", "C", "neutral"], chance.randint(0, slots))}
    extras = {"groups": [chance.choice("GH")], "free": True, "diesel_revenue": chance.choice([0, 95])}
    return stop | {key: value for key, value in extras.items() if kind != "junction" and chance.random() < 0.12}


def random_board(seed, width=3, height=3):
    chance = random.Random(seed)
    hexes = [random_tile(chance, bare) for bare in bare_hexes(width, height)]
    stops = [stop for tile in hexes for stop in tile["stops"] if stop["kind"] != "junction"]
    places = [name for stop in stops for name in (stop["id"], *stop.get("groups", []))]
    trains = [
        {
            "stops": chance.choice([1, 2, 3, 4, 5, None]),
            "diesel": chance.random() < 0.3,
            "free_towns": chance.random() < 0.3,
        }
        for _ in range(chance.randint(1, 3))
    ]
    bonuses = [
        {"revenue": chance.choice([15, 40]), "stops": chance.choices(places, k=chance.randint(1, 3))}
        for _ in range(chance.choice([0, 0, 1, 4]) if places else 0)
    ]
    twin = trains[:1] if chance.random() < 0.4 else []
    return {"format": 1, "company": "A", "trains": trains + twin, "hexes": hexes, "bonuses": bonuses}


def crowded_board(seed):
    """Several trains contend for cities that are all open, so that the best fractions of runs beat any whole ones."""
    chance, board = random.Random(seed), maze(3, 1)
    for tile in board["hexes"]:
        tile["stops"][0] |= {"revenue": 10 * chance.randint(1, 9), "free": chance.random() < 0.1}
        tile["paths"] = [path for path in tile["paths"] if chance.random() < 0.85]
    bonuses = [{"revenue": 20, "stops": [tile["id"] for tile in chance.sample(board["hexes"], 2)]}]
    return board | {"trains": [{"stops": chance.choice([4, 5, None])} for _ in range(3)], "bonuses": bonuses}


def maze(size, city_every):
    """Every hex joins all its six sides, at a junction or at one of the company's cities."""
    hexes = bare_hexes(size, size)
    for index, tile in enumerate(hexes):
        city = {"kind": "city", "revenue": 10 + 10 * (index % 7), "slots": 1, "tokens": ["A"]}
        tile["stops"] = [{"id": tile["id"], **(city if index % city_every == 0 else {"kind": "junction"})}]
        tile["paths"] = [{"a": side, "b": tile["id"]} for side in range(6)]
    return {"format": 1, "company": "A", "trains": [{"stops": 3}, {"stops": 4}], "hexes": hexes}


def refereed_plan(fields, **limits):
    """The planner is not shown the file's answers."""
    board = board_from({key: value for key, value in fields.items() if key not in ("best", "played")})
    plan = HexMap(board.hexes).best_runs(board.company, board.trains, board.bonuses, **limits)
    runs = [{"train": run.train, "revenue": run.revenue, "paths": paths_of(run)} for run in plan.runs]
    assert Referee(fields).revenue_of(runs) == plan.revenue
    return plan
