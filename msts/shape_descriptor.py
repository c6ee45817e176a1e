"""The descriptor (`.sd`) beside a shape: which copies of its textures exist, and whether it has a night part.

    shape ( name.s  ESD_Alternative_Texture ( bits )  ESD_Bounding_Box ( min max )  ESD_SubObj ( ) ... )

The file and every block in it are optional. `descriptor_of` finds and reads it, and never fails.
"""

from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.block_writer import block, write_blocks
from msts.blocks import read_root
from msts.lookup import find_file


class ShapeDescriptor(msgspec.Struct, frozen=True):
    texture_variants: int = 0
    """The bits of `msts.texture_variants`."""
    night_sub_object: bool = False
    """Sub-object 1 is drawn only at night."""
    bounds_m: tuple[float, ...] | None = None
    """The least x, y and z, then the greatest."""
    sound: str | None = None
    bell_frames_per_s: float = 8.0


def read_shape_descriptor(file: Path) -> ShapeDescriptor:
    root = read_root(file, "shape")
    box = root["ESD_Bounding_Box"]
    return ShapeDescriptor(
        root["ESD_Alternative_Texture"].integer() & 0xFFFFFFFF,
        "ESD_SubObj" in root,
        tuple(box.number(index) for index in range(6)) if len(box.values) >= 6 else None,
        root["ESD_ORTSSoundFileName"].phrase() or None,
        root["ESD_ORTSBellAnimationFPS"].number(default=ShapeDescriptor().bell_frames_per_s),
    )


def descriptor_of(shape: Path) -> ShapeDescriptor:
    """The descriptor beside a shape file, or the defaults."""
    file = find_file(shape.absolute().parent, f"{shape.name}d")
    try:
        return read_shape_descriptor(file) if file else ShapeDescriptor()
    except ContentError as error:
        warn_unusable(error, "drawing the shape without seasonal or night textures")
        return ShapeDescriptor()


def write_shape_descriptor(file: Path, descriptor: ShapeDescriptor) -> None:
    fields = (
        block("ESD_Detail_Level", 0),
        block("ESD_Alternative_Texture", descriptor.texture_variants),
        block("ESD_Bounding_Box", descriptor.bounds_m) if descriptor.bounds_m else None,
        block("ESD_SubObj") if descriptor.night_sub_object else None,
        block("ESD_ORTSSoundFileName", descriptor.sound) if descriptor.sound else None,
        block("ESD_ORTSBellAnimationFPS", descriptor.bell_frames_per_s),
    )
    write_blocks(file, "t1", block("shape", file.with_suffix(".s").name, fields))
