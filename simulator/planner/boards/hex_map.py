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


class HexMap:
    def __init__(self, hexes: Iterable[Hex] = (), graph: CoarseGraph | None = None) -> None:
        """A saved `graph` spares the tracing of whatever has not changed since."""
        self.hexes = {tile.id: tile for tile in hexes}
        self.graph = graph or CoarseGraph()
        edges = {name: edge for tile in self.hexes.values() for name, edge in _edges(tile).items()}
        stops = [stop.id for tile in self.hexes.values() for stop in _paying(tile)]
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
        stops = [stop for tile in self.hexes.values() for stop in _paying(tile)]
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
    def vertex(end: int | str, name: str = tile.id) -> str:
        return end if isinstance(end, str) else f"side\n{end}\n{name}"

    edges = {
        f"path\n{index}\n{tile.id}": Edge(
            vertex(path.a), vertex(path.b), (isinstance(path.a, int), isinstance(path.b, int)), path.terminal
        )
        for index, path in enumerate(tile.paths)
    }
    for side in {end for path in tile.paths for end in (path.a, path.b) if isinstance(end, int)}:
        if other := tile.neighbours[side]:
            near, far = (tile.id, other) if side < 3 else (other, tile.id)
            edges[f"border\n{side % 3}\n{near}"] = Edge(vertex(side % 3, near), vertex(side % 3 + 3, far))
    return edges


def _paying(tile: Hex) -> list[Stop]:
    return [stop for stop in tile.stops if stop.kind != "junction"]


def _seen_by(company: str, stop: Stop) -> core.Stop:
    home = stop.kind == "city" and company in stop.tokens
    full = stop.kind == "city" and len(stop.tokens) >= stop.slots and not home and NEUTRAL not in stop.tokens
    return core.Stop(stop.revenue or 0, home, full or stop.kind == "offboard", stop.groups)


def _train(train: Train, stops: Sequence[Stop]) -> core.Train:
    values = {stop.id: stop.diesel_revenue for stop in stops if train.diesel and stop.diesel_revenue is not None}
    free = [stop.id for stop in stops if stop.free or (train.free_towns and stop.kind == "town")]
    return core.Train(train.stops, values, free)
