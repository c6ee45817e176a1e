"""The order that the dispatcher keeps: moves that, made one at a time, would take every train to the end of its run.

`ordering` finds one. This keeps it true as track is granted and given back, which is far cheaper than finding another.
"""

from collections.abc import Iterable, Iterator

from simulator.dispatch.corridor import Block
from simulator.dispatch.holding import Holding
from simulator.dispatch.ordering import Move, move_along, route_to_end


class Order:
    def __init__(self, moves: Iterable[Move] = ()) -> None:
        self.moves = list(moves)

    def planned(self, train: int) -> Iterator[Block]:
        return (block for move in self.moves if move.train == train for block in move.blocks)

    def trains_over(self, mask: int) -> list[int]:
        return list(dict.fromkeys(move.train for move in self.moves if move.mask & mask))

    def put_first(self, train: int, blocks: list[Block]) -> None:
        self.moves.insert(0, move_along(train, blocks))

    def put_last(self, holding: Holding) -> None:
        """For a train that stands in nobody's way."""
        self.moves.append(move_along(holding.train, route_to_end(holding.halt, holding.avoids) or []))

    def remove(self, train: int) -> None:
        self.moves = [move for move in self.moves if move.train != train]

    def goes_before(self, holding: Holding, blocks: list[Block]) -> list[int] | None:
        """None if the order still works with the blocks granted. Otherwise the trains that they would get ahead of."""
        footprint, left = holding.footprint_after(blocks), len(blocks)
        planned: list[Block] = []
        earlier = []
        for move in self.moves:
            if move.train == holding.train:
                planned += move.blocks[: left - len(planned)]
                if len(planned) == left:
                    break
            elif move.mask & footprint and move.train not in earlier:
                earlier.append(move.train)
        return None if planned == blocks and not earlier else earlier

    def follow(self, train: int, count: int) -> None:
        """Takes that many blocks off the train's moves."""
        order, index = self.moves, 0
        while count:
            move = order[index]
            if move.train != train:
                index += 1
            elif len(move.blocks) <= count:
                count -= len(order.pop(index).blocks)
            else:
                order[index], count = move_along(train, move.blocks[count:]), 0
