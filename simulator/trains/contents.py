"""The shapes that go with a car's own: its loads, and the interior that a passenger sees."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from common.warnings_log import warn_missing
from msts.stock_looks import Seat
from physics.cars import TrainCar
from simulator.snapshot import Interior, Load

_FURTHEST_M = 100.0
_MODERN_FROM_M = 23.5
"""A coach this long is taken to be too recent for wood panelling."""


def loads_of(car: TrainCar) -> Iterator[Load]:
    """None goes on a stand-in's shape, which they would not fit."""
    wagon, loads = car.wagon, []
    for load in wagon.freight_anims[-1:]:
        is_coal = (car.kind == "tender" or car.car_class == "steam") and load.sinks > 0
        if is_coal and -_FURTHEST_M < load.empty_m < load.full_m < _FURTHEST_M:
            loads.append(Load(load.shape, (0.0, load.full_m, 0.0), sinks_m=load.full_m - load.empty_m))
        else:
            loads.append(Load(load.shape))
    for each in (*wagon.fixed_loads, *(bulk for bulk in wagon.bulk_loads if bulk.full_at_start)):
        x_m, y_m, z_m = (*each.offset_m, 0.0, 0.0, 0.0)[:3]
        loads.append(Load(each.shape, (x_m, y_m + each.full_height_m, z_m), each.flipped))
    for named in loads if car.shape_file else ():
        if file := car.beside(named.shape):
            yield replace(named, shape=str(file))


def interior_of(car: TrainCar, stand_in_for: Callable[[str], TrainCar]) -> Interior | None:
    seats = car.wagon.seats
    if not (seats or car.kind == "carriage" or car.wagon.passengers > 0):
        return None
    coach = stand_in_for("unit_trailer" if car.size_m[2] > _MODERN_FROM_M or car.kind == "engine" else "coach")
    stand_in = str(coach.beside(coach.wagon.seats[0].shape)) if coach.wagon.seats else ""
    named = car.wagon.inside.shape if car.wagon.inside else ""
    if seats and (own := car.beside(named)):
        return Interior(str(own), stand_in, 1.0, seats)
    if named and car.source:
        warn_missing(named, "using the interior of the demo's coach", used_by=car.source)
    stretch = car.size_m[2] / coach.size_m[2]
    moved = tuple(_stretched(seat, stretch) for seat in coach.wagon.seats)
    return Interior(stand_in, stand_in, stretch, moved) if moved else None


def _stretched(seat: Seat, stretch: float) -> Seat:
    return replace(seat, head_m=(*seat.head_m[:2], seat.head_m[2] * stretch))
