"""The track of an 18xx board as a coarse graph, kept up to date as tiles are laid, and the best runs on it.

    plan = HexMap(board.hexes).best_runs(board.company, board.trains)

A tile has a vertex at each of its six sides and one at its centre, or one for each stop if it has more. Its paths are
starred at the sides and the edges across borders are not, so a train that reaches a side must cross it.
"""

from collections.abc import Iterable, Sequence

from simulator.planner.boards.board import NEUTRAL, Bonus, Hex, Stop, Train
from simulator.planner.core import company as core
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Plan, Run
from simulator.planner.core.primary import Edge
from simulator.planner.core.search import best_runs

_SIDES, _BORDERS = ([f"{kind}\n{side}\n" for side in range(6)] for kind in ("side", "border"))
"""How their names begin. That of the hex follows."""


class HexMap:
    def __init__(self, hexes: Iterable[Hex] = (), graph: CoarseGraph | None = None) -> None:
        """A saved `graph` spares the tracing of whatever has not changed since."""
        self.hexes = {tile.id: tile for tile in hexes}
        self.graph = graph or CoarseGraph()
        edges: dict[str, Edge] = {}
        for tile in self.hexes.values():
            edges |= _edges(tile)
        stops = [stop.id for stop in _paying(*self.hexes.values())]
        self.graph.update(remove=list(self.graph.edges), add=edges, remove_stops=self.graph.stops, add_stops=stops)

    def lay(self, tile: Hex) -> None:
        """Lays a tile, upgrades one, or changes its tokens or values.

        Its `neighbours` open the borders from both sides, so the hexes around it need not be laid again.
        """
        old = self.hexes.get(tile.id)
        self.hexes[tile.id] = tile
        new = _edges(tile)
        gone = _edges(old).keys() - new.keys() if old else set()
        if old and any(name.startswith("border") for name in gone):
            around = [self.hexes[name] for name in old.neighbours if name in self.hexes]
            gone.difference_update(*map(_edges, around))
        self.graph.update(
            remove=gone,
            add=new,
            remove_stops=[stop.id for stop in _paying(old)] if old else (),
            add_stops=[stop.id for stop in _paying(tile)],
        )

    def best_runs(
        self,
        company: str,
        trains: Sequence[Train],
        bonuses: Sequence[Bonus] = (),
        *,
        seconds: float | None = None,
        steps: int | None = None,
    ) -> Plan:
        stops = _paying(*self.hexes.values())
        view = core.Company(
            {stop.id: _seen_by(company, stop) for stop in stops},
            [_train(train, stops) for train in trains],
            [core.Bonus(bonus.revenue, bonus.stops) for bonus in bonuses],
        )
        return best_runs(self.graph, view, seconds=seconds, steps=steps)


def paths_of(run: Run) -> list[tuple[str, int]]:
    """Each as its hex and its index there, in the order of travel."""
    parts = (edge.split("\n", 2) for edge in run.edges)
    return [(tile, int(index)) for kind, index, tile in parts if kind == "path"]


def _edges(tile: Hex) -> dict[str, Edge]:
    edges, name, sides = {}, tile.id, {}
    for index, path in enumerate(tile.paths):
        a, b = path.a, path.b
        starred = isinstance(a, int), isinstance(b, int)
        if isinstance(a, int):
            a = sides[path.a] = _SIDES[a] + name
        if isinstance(b, int):
            b = sides[path.b] = _SIDES[b] + name
        edges[f"path\n{index}\n{name}"] = Edge(a, b, starred, path.terminal)
    for side, other in enumerate(tile.neighbours):
        if other and side in sides:
            if side < 3:
                edges[_BORDERS[side] + name] = Edge(sides[side], _SIDES[side + 3] + other)
            else:
                edges[_BORDERS[side - 3] + other] = Edge(_SIDES[side - 3] + other, sides[side])
    return edges


def _paying(*tiles: Hex) -> list[Stop]:
    return [stop for tile in tiles for stop in tile.stops if stop.kind != "junction"]


def _seen_by(company: str, stop: Stop) -> core.Stop:
    home = stop.kind == "city" and company in stop.tokens
    full = stop.kind == "city" and len(stop.tokens) >= stop.slots and not home and NEUTRAL not in stop.tokens
    return core.Stop(stop.revenue or 0, home, full or stop.kind == "offboard", stop.groups)


def _train(train: Train, stops: Sequence[Stop]) -> core.Train:
    values = {stop.id: stop.diesel_revenue for stop in stops if train.diesel and stop.diesel_revenue is not None}
    free = [stop.id for stop in stops if stop.free or (train.free_towns and stop.kind == "town")]
    return core.Train(train.stops, values, free)
