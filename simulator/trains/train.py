"""A train on the track: its dynamics, and the stretch of line that they run along.

It is the same `Train` whether the player drives it, the autopilot does, or it is loose stock with no driver.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from common.arrays import F64, U8, frozen
from physics.cars import Locomotive, TrainCar, is_freight
from physics.controls import Control
from physics.doings import doings_of
from physics.driving import brake_delay_s, overturning_mps2
from physics.line import Line
from physics.records import STANDING_MPS
from physics.train import TrainDynamics
from simulator.commands import NOBODY
from simulator.keeping import Kept
from simulator.signals.restrictions import lowered, spans_along
from simulator.snapshot import CarLook, TrainSnapshot
from simulator.track.graph import Place
from simulator.track.limits import Limits, limits_along
from simulator.track.stretch import Crossing, Stretch
from simulator.track.track import Track
from simulator.trains.outlook import Outlook
from simulator.trains.poses import bogie_poses

_OVER_POINTS_M = 0.5
"""Points count as under a train from this far off, so they cannot move beneath its first wheels."""
_FURTHEST_IN_ALL_M = 1e12


def bogie_offsets_m(cars: Sequence[TrainCar]) -> F64:
    """From each car's middle. None is 0, since its sign is to say which way the car faces."""
    return np.array([max(car.bogie_spacing_m, 0.1) / 2 for car in cars])


class Train:
    crew: Kept[int]
    left_by: Kept[int]
    is_withdrawn: Kept[bool]
    car_ids: Kept[list[int]]
    imposed: Kept[tuple[int, list[tuple[float, float, float]]]]
    max_speed_mps: Kept[float]
    resting_ticks: Kept[int]
    brake_delay_s: Kept[float]
    rear_m: Kept[float]
    front_m: Kept[float]
    speed_mps: Kept[float]

    def __init__(
        self,
        number: int,
        dynamics: TrainDynamics,
        stretch: Stretch,
        track: Track,
        looks: Mapping[int, CarLook],
        car_ids: Sequence[int] = (),
    ) -> None:
        """`looks` is keyed by the `id` of each car."""
        self.id, self.dynamics, self.stretch = number, dynamics, stretch
        self.crew = NOBODY
        """Who drives it, unless it is loose stock."""
        self.left_by = 0
        """Of loose stock, the crew that let it go."""
        self.is_withdrawn = False
        """It has been taken off the line, and is seen only from its own cab."""
        self.car_ids = list(car_ids) or [-1] * len(dynamics.cars)
        """Front to rear, the numbers by which an activity knows them."""
        self.imposed = 0, []
        """A heading, and limits that signals set on `stretch.facing` it."""
        self.max_speed_mps = np.inf
        """What its consist allows. Its cars may allow less."""
        self.resting_ticks = 0
        self._track, self._looks_by_car = track, looks
        self.note_make_up()

    def note_make_up(self) -> None:
        """To be called whenever cars join or leave."""
        cars = self.dynamics.cars
        self._looks = tuple(self._looks_by_car[id(car)] for car in cars)
        self._sense = np.where(self.dynamics.flipped, -1.0, 1.0)
        self._to_front_bogie_m = self._sense * bogie_offsets_m(cars)
        self._is_freight = is_freight(cars)
        self.brake_delay_s = brake_delay_s(self.dynamics)
        self.resting_ticks = 0
        self.measure()
        self.relay()

    def measure(self) -> None:
        """Takes down where the ends are, and the speed, for the many checks that follow a move."""
        dynamics = self.dynamics
        self.rear_m, self.front_m, self.speed_mps = dynamics.rear_m, dynamics.front_m, dynamics.mean_speed_mps

    def relay(self) -> None:
        """Follows the points afresh, from the train's ends outwards."""
        points = self._track.points.copy()  # Limits are worked out on demand, and must not depend on when.
        self.lay(self.stretch.relaid(self.rear_m, self.front_m, points), points)

    def lay(self, stretch: Stretch, points: U8) -> None:
        """`points` are as they lay when the stretch was followed."""
        self.stretch, self.points = stretch, points
        profile = stretch.profile
        self.line = Line.make(
            profile.distance_m,
            profile.height_m,
            profile.curvature_pm,
            stretch.layout.sections.tunnel[profile.section],
            self._track.wired[profile.section],
            stretch.rear_buffer_m,
            stretch.front_buffer_m,
        )
        self._limits: dict[int, Limits] = {}
        self._outlooks: dict[int, Outlook] = {}

    @property
    def answerable(self) -> int:
        """The crew whose fault it is if the train runs into something."""
        return self.left_by if self.crew == NOBODY else self.crew

    @property
    def has_second_end(self) -> bool:
        """A footplate has none, so its driver does not change ends."""
        return self.dynamics.cars[self.dynamics.lead].car_class != "steam"

    def face(self, facing: int) -> None:
        """Moves the driver to the cab nearest that end of the train, looking out of it."""
        engines = {index: car for index, car in enumerate(self.dynamics.cars) if isinstance(car, Locomotive)}
        cabs = [index for index, engine in engines.items() if engine.has_cab] or list(engines)
        self.dynamics.take_cab(cabs[0 if facing > 0 else -1], facing)
        self.note_make_up()

    def last_before_load(self) -> int:
        """The car behind which the driver's engines part from their load, whichever end that is on; -1 with no load."""
        dynamics = self.dynamics
        load = [index for index, car in enumerate(dynamics.cars) if car.kind not in ("engine", "tender")]
        behind = [index - 1 for index in load if index > dynamics.lead][:1]
        ahead = [index for index in load if index < dynamics.lead][-1:]
        return next(iter(behind + ahead if dynamics.facing > 0 else ahead + behind), -1)

    def follow_points(self) -> None:
        """Relays the train's line if any points on it have moved."""
        points = self._track.points
        if any(points[crossing.junction] != self.points[crossing.junction] for crossing in self.stretch.crossings):
            self.relay()

    def impose(self, heading: int, limits: list[tuple[float, float, float]]) -> None:
        """Each is two distances and a speed."""
        if (heading, limits) != self.imposed:
            self.imposed, self._limits, self._outlooks = (heading, limits), {}, {}

    def advance(self, ticks: int) -> None:
        while ticks > 0:
            ticks -= self.dynamics.advance(self.line, ticks)

    @property
    def length_m(self) -> float:
        return self.front_m - self.rear_m

    @property
    def is_standing(self) -> bool:
        return abs(self.speed_mps) < STANDING_MPS

    def heading(self, *, by_reverser: bool = False) -> int:
        """The way that it is going along its axis, or at a stand the way that its cab faces or it is set to go."""
        if not self.is_standing:
            return 1 if self.speed_mps > 0 else -1
        return self.dynamics.facing * (-1 if by_reverser and self.dynamics.value(Control.REVERSER) < 0 else 1)

    def span(self, heading: int) -> tuple[float, float]:
        """The trailing and the leading end, as distances on `stretch.facing(heading)`."""
        return (self.rear_m, self.front_m) if heading > 0 else (-self.front_m, -self.rear_m)

    def nodes_within(self, margin_m: float) -> list[int]:
        first, last = self.stretch.index_at(self.rear_m - margin_m), self.stretch.index_at(self.front_m + margin_m)
        return [way >> 1 for way in self.stretch.ways[first : last + 1]]

    def end_place(self, end: int) -> Place:
        """The front (+1) or the rear (-1), looking away from the train."""
        return self.stretch.facing(end).place_at(self.span(end)[1])

    def limits(self, heading: int) -> Limits:
        if heading not in self._limits:
            top_mps = min(self._track.line_speed_mps, self.max_speed_mps, self.dynamics.max_speed_mps)
            ahead = self.stretch.facing(heading)
            posted = limits_along(ahead, self.points, top_mps=top_mps, freight=self._is_freight)
            imposed = self.imposed[1] if heading == self.imposed[0] else []
            zones = spans_along(self._track.zones, ahead.ways, ahead.bounds_m)
            self._limits[heading] = lowered(posted, (*zones, *imposed))
        return self._limits[heading]

    def outlook(self, heading: int) -> Outlook:
        if heading not in self._outlooks:
            profile = self.stretch.facing(heading).profile
            self._outlooks[heading] = Outlook(self.limits(heading), profile, overturning_mps2(self.dynamics))
        return self._outlooks[heading]

    def limit_mps(self, heading: int) -> float:
        return self.limits(heading).over(*self.span(heading))

    def crossings_under(self) -> list[Crossing]:
        before = self.stretch.crossings_before
        return self.stretch.crossings[before(self.rear_m) : before(self.front_m)]

    def is_over(self, junction: int) -> bool:
        before = self.stretch.crossings_before
        near = self.stretch.crossings[before(self.rear_m - _OVER_POINTS_M) : before(self.front_m + _OVER_POINTS_M)]
        return any(crossing.junction == junction for crossing in near)

    def next_crossing(self, heading: int) -> Crossing | None:
        """The first junction beyond the leading end. Its distance is on `stretch.facing(heading)`."""
        ahead = self.stretch.facing(heading)
        index = ahead.crossings_before(self.span(heading)[1])
        return ahead.crossings[index] if index < len(ahead.crossings) else None

    def points_against_m(self, heading: int) -> float:
        """Where the first trailing points ahead that lie for the other track are, on `stretch.facing(heading)`."""
        ahead, points = self.stretch.facing(heading), self._track.points
        crossings = ahead.crossings[ahead.crossings_before(self.span(heading)[1]) :]
        return next((each.distance_m for each in crossings if points[each.junction] != each.exit), np.inf)

    def car_at(self, distance_m: float) -> int:
        return int(np.argmin(np.abs(self.dynamics.position_m - distance_m)))

    def snapshot(self) -> TrainSnapshot:
        """Raises `ArithmeticError` if the physics has run wild, so that neither a viewer nor a save is given that."""
        dynamics, sense = self.dynamics, self._sense
        if not abs(dynamics.position_m.sum()) < _FURTHEST_IN_ALL_M:
            raise ArithmeticError("a train is nowhere")
        return TrainSnapshot(
            self.id,
            self._looks,
            *bogie_poses(self.stretch, dynamics.position_m, self._to_front_bogie_m),
            frozen(dynamics.speed_mps * sense),
            frozen(dynamics.rolled_m * sense),
            frozen(dynamics.roll_r * sense),
            doings_of(dynamics),
        )
