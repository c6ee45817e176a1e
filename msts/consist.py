"""Consists (`.con`): which vehicles make up a train, from front to rear.

Train ( TrainCfg ( "id" Name ( "…" ) MaxVelocity ( m/s 1 ) Durability ( 1 )
    Engine ( UiD ( 0 ) EngineData ( file folder ) )  Wagon ( WagonData ( file folder ) Flip ( ) UiD ( 1 ) ) ) )
"""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_root
from msts.container import decode, read_body

MAX_CARS = 2000

_ODD = ("comment", "skip", "include")
_PHRASE = r""""[^"\\]+"|[^\s()"]+"""
_CONSIST_HEAD = re.compile(
    rf"\s*train\s*\(\s*traincfg\s*\(\s*(?P<id>{_PHRASE})\s+(?=\w+\s*\()(?:name\s*\(\s*(?P<name>{_PHRASE})\s*\))?"
)


class ConsistCar(msgspec.Struct, frozen=True):
    file: str
    folder: str
    is_engine: bool = False
    flipped: bool = False
    uid: int = 0

    @property
    def reference(self) -> str:
        """The vehicle's file, from the top of an install."""
        return f"TRAINS/TRAINSET/{self.folder}/{self.file}.{'eng' if self.is_engine else 'wag'}"


class Consist(msgspec.Struct, frozen=True):
    name: str
    cars: tuple[ConsistCar, ...]
    max_speed_mps: float = 0.0
    """0 where the file sets no limit."""
    durability: float = 1.0


class Skimmed(NamedTuple):
    name: str
    engines: int
    wagons: int


def read_consist(file: Path) -> Consist:
    train = read_root(file, "Train")
    consist = consist_of(train["TrainCfg"], file.stem)
    if not consist.cars:
        raise train.error("the consist has no vehicles")
    return consist


def skim_consist(file: Path) -> Skimmed:
    """All that a list shows, in a tenth of the time of reading it. A file with anything unusual in it is read whole."""
    text = decode(read_body(file))
    lower = text.lower()
    engines, wagons = lower.count("enginedata"), lower.count("wagondata")
    is_plain = 0 < engines + wagons <= MAX_CARS and len(lower) == len(text) and not any(map(lower.__contains__, _ODD))
    if is_plain and (head := _CONSIST_HEAD.match(lower)) and (head["name"] or "name" not in lower):
        return Skimmed(text[slice(*head.span("name" if head["name"] else "id"))].strip().strip('"'), engines, wagons)
    consist = read_consist(file)
    engines = sum(car.is_engine for car in consist.cars)
    return Skimmed(consist.name, engines, len(consist.cars) - engines)


def consist_of(config: Block, fallback_name: str = "") -> Consist:
    """From a `TrainCfg` block, which activities also use for their loose stock."""
    entries = [child for child in config.children if child.name in ("engine", "wagon")]
    if len(entries) > MAX_CARS:
        raise config.error(f"the consist has more than {MAX_CARS} vehicles")
    return Consist(
        name=config["Name"].phrase() or " ".join(config.values) or fallback_name,
        cars=tuple(filter(None, map(_car, entries))),
        max_speed_mps=max(config["MaxVelocity"].number(), 0.0),
        durability=config["Durability"].number(default=1.0),
    )


def write_consist(file: Path, consist: Consist) -> None:
    write_blocks(file, "D0", block("Train", consist_block(consist, file.stem)))


def consist_block(consist: Consist, key: str) -> Written:
    return block(
        "TrainCfg",
        key,
        block("Name", consist.name),
        block("Serial", 1),
        block("MaxVelocity", consist.max_speed_mps, 1),
        block("NextWagonUID", max((car.uid for car in consist.cars), default=0) + 1),
        block("Durability", consist.durability),
        list(map(_entry, consist.cars)),
    )


def _car(entry: Block) -> ConsistCar | None:
    data = entry["EngineData"] or entry["WagonData"]
    if len(data.values) < 2:
        entry.warn("a vehicle lacks its file or folder name; leaving it out")
        return None
    file, *folder = data.values
    return ConsistCar(
        file, " ".join(folder), data.name == "enginedata", entry["Flip"].boolean(), entry["UiD"].integer()
    )


def _entry(car: ConsistCar) -> Written:
    kind = "Engine" if car.is_engine else "Wagon"
    flip = block("Flip") if car.flipped else None
    return block(kind, block(f"{kind}Data", car.file, car.folder), flip, block("UiD", car.uid))
