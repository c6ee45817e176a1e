"""Decides, in a worker, which files make an engine's cab: its own, or the demo's for that kind of engine.

A flat cab needs its `.cvf`, its front picture and most of its controls' pictures. Without them the demo's takes its
place whole, unless the engine has a solid cab of its own.
"""

from enum import StrEnum
from pathlib import Path

import msgspec

from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn, warn_missing, warn_unusable
from msts.cab import Cab, CabControl, Firebox, Triple
from msts.cab_file import read_cab
from msts.content import find_texture
from msts.lookup import find, find_file
from msts.stock import Vehicle
from msts.stock_reader import read_vehicle
from msts.texture import read_texture
from viewer3d.cabs.meanings import MEANINGS

_USING_THE_DEMOS = "using the demo's cab"


class Light(StrEnum):
    """The folder that holds the pictures for it."""

    DAY = "."
    NIGHT = "NIGHT"
    CAB_LIGHT = "CABLIGHT"


class FlatSource(msgspec.Struct, frozen=True):
    file: Path
    cab: Cab
    views: tuple[int, ...]
    """Those that have a picture."""
    lights: tuple[Light, ...]


class SolidSource(msgspec.Struct, frozen=True):
    shape: Path
    controls: tuple[CabControl, ...]
    eye_m: Triple
    start_deg: tuple[float, ...]
    limit_deg: tuple[float, ...]
    lights: tuple[Light, ...]


class Sources(msgspec.Struct, frozen=True):
    flat: FlatSource | None = None
    rear: FlatSource | None = None
    solid: SolidSource | None = None
    is_stand_in: bool = False


def find_picture(folder: Path, name: str, light: Light = Light.DAY) -> Path | None:
    """The copy for that light lies in a folder beside the day's."""
    day = find_texture(name, [folder]) if name else None
    return find_texture(f"{light}/{day.name}", [day.parent]) if day and light != Light.DAY else day


def find_view_picture(folder: Path, name: str, light: Light = Light.DAY) -> Path | None:
    """MSTS keeps a finer copy beside it."""
    stem, _, extension = name.rpartition(".")
    return find_picture(folder, f"{stem}1024.{extension}", light) or find_picture(folder, name, light)


@cached
def cab_sources(file: Path, stand_in: Path) -> Sources:
    """Both are vehicles' files."""
    try:
        return _own_sources(file, read_vehicle(file))
    except ContentError as error:
        warn_unusable(error, _USING_THE_DEMOS if file != stand_in else "showing no cab")
    return msgspec.structs.replace(cab_sources(stand_in, stand_in), is_stand_in=True) if file != stand_in else Sources()


def _own_sources(file: Path, vehicle: Vehicle) -> Sources:
    name = vehicle.engine.cab_view if vehicle.engine else ""
    front = find_file(file.parent, f"CABVIEW/{name}") if name else None
    solid = _solid_source(file, vehicle, front)
    try:
        if not front:
            raise ContentError(file, f"its cab {name} is missing" if name else "the engine has no cab view", lacks=name)
        flat = _flat_source(front)
    except ContentError as error:
        if not solid:
            raise
        if name:
            warn_unusable(error, "using the 3D cab")
        return Sources(solid=solid)
    return Sources(flat, _rear_source(front), solid)


def _rear_source(front: Path) -> FlatSource | None:
    file = find_file(front.parent, f"{front.stem}_rv.cvf")
    try:
        return _flat_source(file) if file else None
    except ContentError as error:
        warn_unusable(error, "using the front cab at both ends")
        return None


def _flat_source(file: Path) -> FlatSource:
    cab, folder = read_cab(file), file.parent
    if not cab.views:
        raise ContentError(file, "the cab has no view")
    pictures = [find_view_picture(folder, view.picture) for view in cab.views]
    if not pictures[0]:
        raise ContentError(file, f"the cab's picture {cab.views[0].picture} is missing", lacks=cab.views[0].picture)
    read_texture(pictures[0])
    names = dict.fromkeys(name for control in cab.controls for name in _picture_names(control))
    missing = [name for name in names if not find_picture(folder, name)]
    if len(missing) > max(len(names) / 2, 2):
        raise ContentError(file, f"{len(missing)} of the cab's {len(names)} small pictures are missing")
    for name in missing:
        warn_missing(name, "leaving that control out of the cab", used_by=file)
    for view, picture in zip(cab.views, pictures, strict=True):
        if not picture:
            warn_missing(view.picture, "leaving that view out of the cab", used_by=file)
    _report_unknown(file, cab)
    lights = tuple(light for light in Light if find_view_picture(folder, cab.views[0].picture, light))
    return FlatSource(file, cab, tuple(view for view, picture in enumerate(pictures) if picture), lights)


def _picture_names(control: CabControl) -> list[str]:
    return [name for name in (control.graphic, control.coal if isinstance(control, Firebox) else "") if name]


def _report_unknown(file: Path, cab: Cab) -> None:
    if unknown := sorted({control.shows for control in cab.controls} - MEANINGS.keys()):
        warn(file, f"these cab controls are not simulated, and stay at rest: {', '.join(unknown):.300}")


def _solid_source(file: Path, vehicle: Vehicle, flat: Path | None) -> SolidSource | None:
    wagon = vehicle.wagon
    if not wagon.cab_3d.shape:
        return None
    shape = find_file(file.parent, f"CABVIEW3D/{wagon.cab_3d.shape}")
    if not shape:
        warn_missing(wagon.cab_3d.shape, "leaving the 3D cab out", used_by=file)
        return None
    controls: tuple[CabControl, ...] = ()
    try:
        if described := find_file(shape.parent, f"{shape.stem}.cvf") or flat:
            controls = read_cab(described).controls
    except ContentError as error:
        warn_unusable(error, "the 3D cab's controls will not move")
    x_m, y_m, z_m = (*wagon.cab_eye_m, 0.0, 0.0, 0.0)[:3]
    lights = tuple(light for light in Light if find(shape.parent, light))
    return SolidSource(shape, controls, (x_m, y_m, z_m), wagon.cab_3d.start_deg, wagon.cab_3d.limit_deg, lights)
