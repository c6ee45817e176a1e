"""The names of terrain files, which are paths down a quadtree of the world's tiles.

At zoom 15 a file covers one tile, and at each zoom below, twice as many each way. `terrain_files` lists a route's.
"""

import re
from pathlib import Path
from typing import NamedTuple

from common.coordinates import Tile
from msts.lookup import files_in

TILE_ZOOM = 15
_HALF_WORLD = 1 << (TILE_ZOOM - 1)
_QUADRANTS = ((0, 1), (1, 1), (1, 0), (0, 0))  # (east, north) of each base-4 digit
_NAME = re.compile(r"-[0-9a-f]{0,7}[048c]|_[0-9a-f]{1,7}")


class Square(NamedTuple):
    """The ground that one terrain file covers: `size` tiles each way, east and north from `south_west`."""

    south_west: Tile
    size: int = 1

    def tiles(self) -> list[Tile]:
        x, z = self.south_west
        return [(x + east, z + north) for east in range(self.size) for north in range(self.size)]


def tile_name(tile: Tile, zoom: int = TILE_ZOOM) -> str:
    """The name, without `.t`, of the file that covers `tile`."""
    east, north = tile[0] + _HALF_WORLD, tile[1] + _HALF_WORLD
    path = 0
    for bit in reversed(range(TILE_ZOOM - zoom, TILE_ZOOM)):
        path = 4 * path + _QUADRANTS.index((east >> bit & 1, north >> bit & 1))
    return f"-{4 * path:0{(zoom + 1) // 2}x}" if zoom % 2 else f"_{path:0{zoom // 2}x}"


def named_square(name: str) -> Square | None:
    """What a file name without its `.t` stands for. None if it is not a terrain name."""
    if not _NAME.fullmatch(name.lower()):
        return None
    padded = name[0] == "-"
    zoom, path = 2 * len(name[1:]) - padded, int(name[1:], 16) >> 2 * padded
    east = north = 0
    for digit in reversed(range(zoom)):
        east_bit, north_bit = _QUADRANTS[path >> 2 * digit & 3]
        east, north = 2 * east + east_bit, 2 * north + north_bit
    size = 1 << (TILE_ZOOM - zoom)
    return Square((east * size - _HALF_WORLD, north * size - _HALF_WORLD), size)


def terrain_files(route: Path, folder: str = "TILES") -> dict[Square, Path]:
    """The `.t` files of a route. Distant mountains are in the folder `LO_TILES`."""
    return {square: file for file in files_in(route, folder, ".t") if (square := named_square(file.stem))}


def square_covering(tile: Tile, squares: dict[Square, Path]) -> Square | None:
    """The smallest of `squares` that holds `tile`."""
    sizes = (1 << power for power in range(TILE_ZOOM))
    candidates = (Square((tile[0] - tile[0] % size, tile[1] - tile[1] % size), size) for size in sizes)
    return next((square for square in candidates if square in squares), None)
