"""A route's sounds: the `.ws` file beside each tile's world file, and the kinds of track in `ttype.dat`.

Tr_Worldsoundfile ( Soundsource ( Position ( x y z ) FileName ( sms ) )*
                    Soundregion ( SoundregionRoty ( radians ) SoundregionTrackType ( n ) Position ( x y z ) … )* )
count TrackType ( label inside.sms outside.sms )*
"""

from pathlib import Path

import msgspec

from common.coordinates import Tile
from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_blocks, read_root
from msts.positions import local_position, world_positions

MAX_ENTRIES = 10_000

Position = tuple[float, float, float]
"""In the world's frame."""


class SoundSource(msgspec.Struct, frozen=True):
    position_m: Position
    file: str


class SoundRegion(msgspec.Struct, frozen=True):
    """Stands on the track at one end of a stretch, and faces into it."""

    position_m: Position
    heading_r: float
    track_type: int


class TileSounds(msgspec.Struct, frozen=True):
    sources: tuple[SoundSource, ...] = ()
    regions: tuple[SoundRegion, ...] = ()


class TrackType(msgspec.Struct, frozen=True):
    label: str
    inside: str
    outside: str


def tile_sounds_name(tile: Tile) -> str:
    """From the route's folder."""
    return f"WORLD/w{tile[0]:+07d}{tile[1]:+07d}.ws"


def read_tile_sounds(file: Path, tile: Tile) -> TileSounds:
    root = read_root(file, "Tr_Worldsoundfile")
    sources = [SoundSource(_position(each, tile), each["FileName"].phrase()) for each in _placed(root, "Soundsource")]
    regions = [
        SoundRegion(_position(each, tile), each["SoundregionRoty"].number(), each["SoundregionTrackType"].integer())
        for each in _placed(root, "Soundregion")
    ]
    return TileSounds(tuple(sources), tuple(regions))


def write_tile_sounds(route: Path, tile: Tile, sounds: TileSounds) -> None:
    def position(position_m: Position) -> Written:
        return block("Position", local_position(position_m, tile))

    entries = [("Soundsource", [position(each.position_m), block("FileName", each.file)]) for each in sounds.sources]
    for region in sounds.regions:
        own = block("SoundregionRoty", region.heading_r), block("SoundregionTrackType", region.track_type)
        entries.append(("Soundregion", [position(region.position_m), *own]))
    blocks = [block(*entry, block("UiD", number)) for number, entry in enumerate(entries, 100_000)]
    write_blocks(route / tile_sounds_name(tile), "W0", block("Tr_Worldsoundfile", blocks))


def read_track_types(file: Path) -> tuple[TrackType, ...]:
    return tuple(TrackType(each.text(0), each.text(1), each.text(2)) for each in _all(read_blocks(file), "TrackType"))


def _all(parent: Block, name: str) -> list[Block]:
    if len(parent.children) > MAX_ENTRIES:
        raise parent.error(f"it has more than the limit of {MAX_ENTRIES:,} entries")
    return parent.all(name)


def _placed(root: Block, name: str) -> list[Block]:
    entries = _all(root, name)
    for entry in entries:
        if "Position" not in entry:
            entry.warn(f"a {name} has no Position; leaving it out")
    return [entry for entry in entries if "Position" in entry]


def _position(entry: Block, tile: Tile) -> Position:
    x_m, y_m, z_m = world_positions(tile, [entry["Position"].number(axis) for axis in range(3)]).tolist()
    return x_m, y_m, z_m
