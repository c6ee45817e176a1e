"""Both files called `tsection.dat`: the length and curvature of each kind of section, and the paths of track shapes.

    global:  TrackSections ( limit TrackSection* ( id SectionSize ( gauge length ) [SectionCurve ( radius degrees )] ) )
             TrackShapes ( limit TrackShape* ( id FileName ( x.s ) SectionIdx* ( k x y z degrees k ids ) ... ) )
    route:   TrackSections ( n TrackSection* ( SectionCurve ( curved ) id length|radians radius ) )  SectionIdx ( ... )

`load_track_sections(track_section_files(content))` gives one table of both.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64, I64, Records, ranges
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.block_columns import Blocks, as_integers
from msts.block_writer import Written, block, write_blocks
from msts.blocks import read_blocks
from msts.content import Content

MAX_SECTION_M = 10_000.0

SECTION_KIND = np.dtype([("id", "i8"), ("length_m", "f8"), ("curvature_pm", "f8")])
_MARKERS = {
    "is_tunnel": "TunnelShape",
    "is_road": "RoadShape",
    "is_crossover": "CrossoverShape",
    "is_manual": "ManualJunctionShape",
}
SHAPE = np.dtype(
    [("id", "i8"), ("name", "i4"), ("main_route", "i4"), ("clearance_m", "f8"), ("first_path", "i4"), ("paths", "i4")]
    + [(marker, "?") for marker in _MARKERS]
)
PATH = np.dtype([("start_m", "f8", 3), ("heading_r", "f8"), ("first_section", "i4"), ("sections", "i4")])
_PATH_HEAD = 5
_SMALLEST_RADIUS_M = 0.01


class Arc(msgspec.Struct, frozen=True, array_like=True):
    """A piece of track in plan. Curvature is 1 / radius, positive to the right, and 0 on a straight."""

    length_m: float
    curvature_pm: float = 0.0


class ShapePath(msgspec.Struct, frozen=True):
    """One way through a shape: sections chained from a start in the shape's own frame."""

    section_ids: tuple[int, ...]
    start_m: tuple[float, float, float] = (0.0, 0.0, 0.0)
    heading_r: float = 0.0


class TrackShape(msgspec.Struct, frozen=True):
    file_name: str
    paths: tuple[ShapePath, ...]
    main_route: int = 0
    """The exit that points take by default."""
    clearance_m: float = 0.0
    """From the toe to the fouling point; 0 where not given."""
    is_tunnel: bool = False
    is_road: bool = False
    is_crossover: bool = False
    is_manual: bool = False


class TrackSections(msgspec.Struct, frozen=True):
    """`sections` (`SECTION_KIND`) and `shapes` (`SHAPE`) are sorted by id; shapes index the other fields."""

    sections: Records
    shapes: Records
    shape_names: list[str]
    paths: Records
    path_sections: I64

    def arcs(self, section_ids: ArrayLike) -> tuple[F64, F64]:
        """The length and curvature of each section. An unknown one has the length NaN."""
        rows = _rows_of(self.sections, section_ids)
        return np.append(self.sections["length_m"], np.nan)[rows], np.append(self.sections["curvature_pm"], 0.0)[rows]

    def shapes_of(self, shape_ids: ArrayLike) -> Records:
        """The `SHAPE` row of each id, such as `["is_road"]`. An unknown one has a row of zeros."""
        return np.append(self.shapes, np.zeros(1, SHAPE))[_rows_of(self.shapes, shape_ids)]

    def shape(self, shape_id: int) -> TrackShape | None:
        row = int(_rows_of(self.shapes, shape_id))
        if row < 0:
            return None
        _, name, main_route, clearance_m, first_path, count, *markers = self.shapes[row].tolist()
        paths = tuple(
            ShapePath(tuple(self.path_sections[first : first + length].tolist()), tuple(start_m.tolist()), heading_r)
            for start_m, heading_r, first, length in self.paths[first_path : first_path + count].tolist()
        )
        return TrackShape(self.shape_names[name], paths, main_route, clearance_m, *markers)


def track_section_files(content: Content) -> tuple[Path, ...]:
    """Those of the global file and the route's own that exist."""
    return tuple(filter(None, (content.global_track_sections(), content.in_route("tsection.dat"))))


def load_track_sections(files: Sequence[Path]) -> TrackSections:
    """One table from several files, the later ones winning. A file that cannot be used costs only a warning."""
    tables = []
    for file in files:
        try:
            tables.append(read_track_sections(file))
        except ContentError as error:
            warn_unusable(error, "working out its sections from the track database")
    return _merged(tables)


def read_track_sections(file: Path) -> TrackSections:
    """Either kind of file. Of two entries with one id the later holds. A section of absurd length stays unknown."""
    top = read_blocks(file)
    if "TrackSections" not in top and "TrackShapes" not in top:
        raise ContentError(file, "the file has no TrackSections block")
    sections = _read_sections(Blocks.anywhere(top.document, "TrackSection"))
    shapes = Blocks.anywhere(top.document, "TrackShape")
    ways = shapes.all("SectionIdx")
    rows = _read_shapes(shapes, np.bincount(ways.owners, minlength=len(shapes)))
    sections = sections[sections["length_m"] <= MAX_SECTION_M]
    return TrackSections(_by_id(sections), _by_id(rows), shapes["FileName"].phrases(), *_read_paths(ways))


def write_global_sections(file: Path, sections: Mapping[int, Arc], shapes: Mapping[int, TrackShape]) -> None:
    kinds = [_global_section(section_id, arc) for section_id, arc in sections.items()]
    pieces = [_shape_block(shape_id, shape) for shape_id, shape in shapes.items()]
    write_blocks(
        file,
        "F0",
        block("TrackSections", max(sections, default=0) + 1, kinds),
        block("TrackShapes", max(shapes, default=0) + 1, pieces),
    )


def write_route_sections(file: Path, sections: Mapping[int, Arc], paths: Mapping[int, Sequence[int]]) -> None:
    """`paths` has the section ids of each piece of dynamic track, by the id that stands for its shape."""
    kinds = [dynamic_section_block(section_id, arc) for section_id, arc in sections.items()]
    ways = [block("TrackPath", path_id, len(ids), list(ids)) for path_id, ids in paths.items()]
    write_blocks(file, "T0", block("TrackSections", len(kinds), kinds), block("SectionIdx", len(ways), ways))


def read_dynamic_sections(sections: Blocks) -> Records:
    """`TrackSection` blocks as a route's file and dynamic track write them, to `SECTION_KIND` rows."""
    ids, amounts, radii_m = sections.numbers(3, after_child=True).T
    curved = sections["SectionCurve"].number() != 0
    return _section_kinds(ids, np.where(curved, 0.0, amounts), radii_m * curved, amounts)


def dynamic_section_block(section_id: int, arc: Arc) -> Written:
    curvature_pm = arc.curvature_pm
    sizes = (arc.length_m * curvature_pm, 1 / abs(curvature_pm)) if curvature_pm else (arc.length_m, 0)
    return block("TrackSection", block("SectionCurve", curvature_pm != 0), section_id, sizes)


def _read_sections(sections: Blocks) -> Records:
    """A section of the global kind starts with its id. One with no size and no curve is a reserved slot."""
    ids = sections.number(np.nan)
    size, curve = sections["SectionSize"], sections["SectionCurve"]
    is_global = ~np.isnan(ids) & (size.present | curve.present)
    radii_m, angles_deg = curve.take(is_global).numbers(2).T
    kinds = _section_kinds(ids[is_global], size.take(is_global).numbers(2)[:, 1], radii_m, np.radians(angles_deg))
    return np.concatenate((kinds, read_dynamic_sections(sections.take(np.isnan(ids) & curve.present))))


def _section_kinds(ids: F64, straights_m: F64, radii_m: F64, angles_r: F64) -> Records:
    curved = radii_m >= _SMALLEST_RADIUS_M
    kinds = np.zeros(len(ids), SECTION_KIND)
    kinds["id"] = as_integers(ids)
    kinds["length_m"] = np.abs(np.where(curved, radii_m * angles_r, straights_m))
    np.divide(np.sign(angles_r), radii_m, out=kinds["curvature_pm"], where=curved)
    return kinds


def _read_shapes(shapes: Blocks, path_counts: I64) -> Records:
    rows = np.zeros(len(shapes), SHAPE)
    rows["id"], rows["name"] = shapes.integer(-1), np.arange(len(shapes))
    rows["main_route"], rows["clearance_m"] = shapes["MainRoute"].integer(), shapes["ClearanceDist"].number()
    rows["first_path"], rows["paths"] = path_counts.cumsum() - path_counts, path_counts
    for field, name in _MARKERS.items():
        rows[field] = shapes[name].present
    return rows


def _read_paths(ways: Blocks) -> tuple[Records, I64]:
    numbers, lengths = ways.lists()
    numbers = np.nan_to_num(numbers, copy=False)
    starts = lengths.cumsum() - lengths
    heads = np.append(numbers, np.zeros(_PATH_HEAD))[starts[:, None] + np.arange(_PATH_HEAD)]
    heads *= np.arange(_PATH_HEAD) < lengths[:, None]
    counts = np.maximum(np.minimum(lengths - _PATH_HEAD, as_integers(heads[:, 0])), 0)
    paths = np.zeros(len(ways), PATH)
    paths["start_m"], paths["heading_r"] = heads[:, 1:4], np.radians(heads[:, 4])
    paths["first_section"], paths["sections"] = counts.cumsum() - counts, counts
    return paths, as_integers(numbers[ranges(starts + _PATH_HEAD, counts)])


def _by_id(rows: Records) -> Records:
    """Sorted, keeping the last of each id."""
    return rows[::-1][np.unique(rows["id"][::-1], return_index=True)[1]]


def _rows_of(table: Records, ids: ArrayLike) -> I64:
    """-1 for an id that is not there."""
    if not len(table):
        return np.full(np.shape(ids), -1)
    rows = np.minimum(np.searchsorted(table["id"], np.asarray(ids)), len(table) - 1)
    return np.where(table["id"][rows] == ids, rows, -1)


def _merged(tables: list[TrackSections]) -> TrackSections:
    """Only the global file has shapes."""
    nothing = TrackSections(np.zeros(0, SECTION_KIND), np.zeros(0, SHAPE), [], np.zeros(0, PATH), np.zeros(0, np.int64))
    sections = np.concatenate([table.sections for table in (nothing, *tables)])
    with_shapes = next((table for table in tables if len(table.shapes)), nothing)
    return msgspec.structs.replace(with_shapes, sections=_by_id(sections))


def _global_section(section_id: int, arc: Arc) -> Written:
    if not arc.curvature_pm:
        return block("TrackSection", section_id, block("SectionSize", 1.5, arc.length_m))
    curve = block("SectionCurve", 1 / abs(arc.curvature_pm), np.degrees(arc.length_m * arc.curvature_pm))
    return block("TrackSection", section_id, block("SectionSize", 1.5, 0), curve)


def _shape_block(shape_id: int, shape: TrackShape) -> Written:
    ways = [
        block("SectionIdx", len(path.section_ids), path.start_m, np.degrees(path.heading_r), path.section_ids)
        for path in shape.paths
    ]
    return block(
        "TrackShape",
        shape_id,
        block("FileName", shape.file_name),
        block("NumPaths", len(ways)),
        block("MainRoute", shape.main_route) if len(ways) > 1 or shape.main_route else None,
        block("ClearanceDist", shape.clearance_m) if shape.clearance_m else None,
        ways,
        [block(name) for field, name in _MARKERS.items() if getattr(shape, field)],
    )
