"""What is loaded: flat tables of every model on the graphics card and of where they stand.

The loader builds a new `Scene` whenever that changes and hands it to the updater whole. It is never altered, so the
updater culls it without a lock.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from common.arrays import Records, frozen
from common.coordinates import Tile, tile_of
from viewer3d.model import MESH, PART_POSE, PLACEMENT
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.land import Dress
from viewer3d.signals.workings import LAMP, MOVER, Workings

if TYPE_CHECKING:
    from simulator.airline.airways import Airways

MODEL = np.dtype([("radius_m", "f4"), ("first_mesh", "i4"), ("meshes", "i4"), ("first_part", "i4")])
DRAW = np.dtype(
    [
        ("surface", "i4"),
        ("wrap", "i4"),
        ("texture", "u4"),
        ("detail", "u4"),
        ("vertex_array", "u4"),
        ("first_index", "i4"),
        ("indices", "i4"),
        ("first_instance", "i4"),
        ("instances", "i4"),
        ("variant", "i4"),
    ]
)
"""One draw call, with the graphics card's own names for things. In a scene, a part: the instances are yet to come."""


@dataclass(frozen=True, eq=False)
class Drawable:
    """A model whose buffers and textures are on the graphics card."""

    radius_m: float
    meshes: Records
    parts: Records
    """Of `DRAW`."""


@dataclass(frozen=True)
class Scene:
    version: int = 0
    models: Records = field(default_factory=lambda: np.empty(0, MODEL))
    meshes: Records = field(default_factory=lambda: np.empty(0, MESH))
    parts: Records = field(default_factory=lambda: np.empty(0, DRAW))
    placements: Records = field(default_factory=lambda: np.empty(0, PLACEMENT))
    grounds: Mapping[Tile, Ground | None] = field(default_factory=dict)
    rigged: Mapping[str, tuple[int, Any]] = field(default_factory=dict)
    """By the file of what was `Wanted`: its row in `models`, and its moving parts. Later scenes only add to these."""
    workings: Workings = field(default_factory=Workings)
    tried: frozenset[str] = frozenset()
    """The files in `rigged`, and those that proved to be broken."""
    distant: Records = field(default_factory=lambda: np.empty(0, PLACEMENT))
    """The mountains beyond the tiles."""
    dress: Dress | None = None
    """None while it is being changed."""
    airways: "Airways | None" = None

    def is_yet_to_load(self, x_m: float, z_m: float) -> bool:
        """Whether all that is loaded lies elsewhere, as after a jump to a far train."""
        return bool(self.grounds) and tile_of(x_m, z_m) not in self.grounds

    def ground_height_m(self, x_m: float, z_m: float) -> float:
        """Minus infinity where nothing is loaded."""
        ground = self.grounds.get(tile_of(x_m, z_m))
        return float(ground.height_m(x_m, z_m)) if ground else -np.inf


def build_scene(
    version: int,
    stands: Iterable[tuple[Sequence[Drawable], Records]],
    grounds: Mapping[Tile, Ground | None],
    rigged: Mapping[str, tuple[Drawable, Any] | None],
    working: Iterable[tuple[Sequence[Drawable], Sequence[Drawable], Workings]] = (),
    distant: tuple[Sequence[Drawable], Records] = ((), np.empty(0, PLACEMENT)),
    dress: Dress | None = None,
    airways: "Airways | None" = None,
) -> Scene:
    """Each of `stands` is some models, and placements that index them.

    Each of `working` is the models that a tile's movers index, those that its lamps index, and its workings.
    """
    rows: dict[Drawable, int] = {}
    rigs = {file: (rows.setdefault(each[0], len(rows)), each[1]) for file, each in rigged.items() if each}
    placed = []
    for models, placements in (*stands, distant):
        row_of = np.array([rows.setdefault(model, len(rows)) for model in models], np.int32)
        placed.append(placements.copy())
        placed[-1]["model"] = row_of[placements["model"]]
    table = np.empty(len(rows), MODEL)
    table["radius_m"] = [model.radius_m for model in rows]
    table["meshes"] = [len(model.meshes) for model in rows]
    table["first_mesh"] = np.cumsum(table["meshes"]) - table["meshes"]
    part_counts = np.array([len(model.parts) for model in rows], np.int32)
    table["first_part"] = np.cumsum(part_counts) - part_counts
    meshes = joined([model.meshes for model in rows], MESH)
    parts = joined([model.parts for model in rows], DRAW)
    return Scene(
        version,
        frozen(table),
        meshes,
        parts,
        joined(placed[:-1], PLACEMENT),
        dict(grounds),
        rigs,
        _joined_workings(working, rows),
        frozenset(rigged),
        frozen(placed[-1]),
        dress,
        airways,
    )


def _joined_workings(
    working: Iterable[tuple[Sequence[Drawable], Sequence[Drawable], Workings]], rows: Mapping[Drawable, int]
) -> Workings:
    lamps, movers, cycles = [], [], [Workings().cycles]
    lanes = []
    for shapes, lenses, workings in working:
        for lane in workings.lanes:
            lanes.append(lane._replace(models=np.array([rows[shapes[model]] for model in lane.models], np.int32)))
        lamps.append(workings.lamps.copy())
        movers.append(workings.movers.copy())
        movers[-1]["cycle"] += sum(map(len, cycles))
        cycles.append(workings.cycles)
        for models, placed in ((lenses, lamps[-1]["placement"]), (shapes, movers[-1]["placement"])):
            placed["model"] = np.array([*(rows[model] for model in models), PART_POSE])[placed["model"]]
    return Workings(joined(lamps, LAMP), joined(movers, MOVER), np.concatenate(cycles), tuple(lanes))


def joined(arrays: Iterable[Records], dtype: np.dtype[np.void]) -> Records:
    """A read-only concatenation. numpy's own compares record types in Python, which is thirty times slower."""
    return np.frombuffer(b"".join([array.tobytes() for array in arrays]), dtype)
