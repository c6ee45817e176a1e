"""The list of road vehicles, `carspawn.dat`, and the named lists that Open Rails adds in `OpenRails/carspawn.dat`.

count  CarSpawnerItem ( "shape.s" length )*        CarSpawnerList ( ListName ( name ) count CarSpawnerItem ... )*
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_blocks

FILE_NAME = "carspawn.dat"
_SHORTEST_M, _LONGEST_M = 2.0, 60.0


class RoadCar(NamedTuple):
    shape: str
    length_m: float


def read_road_cars(file: Path) -> dict[str, tuple[RoadCar, ...]]:
    """By the list's name in lower case. The usual list's is empty."""
    top = read_blocks(file)
    return {"": _cars(top)} | {each["ListName"].phrase().lower(): _cars(each) for each in top.all("CarSpawnerList")}


def write_road_cars(file: Path, cars: Sequence[RoadCar]) -> None:
    write_blocks(file, "v1", Written(len(cars)), *(block("CarSpawnerItem", *car) for car in cars))


def _cars(holder: Block) -> tuple[RoadCar, ...]:
    items = (item for item in holder.all("CarSpawnerItem") if item.values)
    return tuple(RoadCar(item.text(), min(max(item.number(1, 5.0), _SHORTEST_M), _LONGEST_M)) for item in items)
