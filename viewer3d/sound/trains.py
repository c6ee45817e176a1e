"""Chooses the cars that sound: the nearest few, and the nearest few engines. The rest cost nothing.

The choice is made a few times a second, on whole arrays, so a long train costs little more than a short one.
"""

import numpy as np

from common.arrays import F64, Bools
from msts.sound import FARTHEST_M
from msts.sound_events import Event
from simulator.snapshot import CarLook, TrainSnapshot
from viewer3d.almanac import Vector
from viewer3d.moment import Moment
from viewer3d.sound.cars import MOTIVES, CarSound, Timing
from viewer3d.sound.ears import STILL, Ears
from viewer3d.sound.emitters import Bandstand
from viewer3d.sound.route_sounds import RouteSounds
from viewer3d.sound.scores import SILENCE, Scores

MOST_CARS, MOST_ENGINES = 8, 4
_CHOOSING_S = 0.25
_REAL_TRACK_CARS = 3
"""A route's own track sound is of a whole train, so few cars play it."""
_FASTEST_RHYTHMS = 2.0


class TrainSounds:
    def __init__(self, scores: Scores, route: RouteSounds, stand: Bandstand) -> None:
        self._scores, self._route, self._stand = scores, route, stand
        self._cars: dict[tuple[int, int], CarSound] = {}
        """By train id and place in it, nearest first."""
        self._make_ups: dict[int, tuple[tuple[CarLook, ...], Bools]] = {}
        self._aboard: tuple[int, int] | None = None
        self._due_s = 0.0

    def __len__(self) -> int:
        return len(self._cars)

    def sound(self, moment: Moment, age_s: float, ears: Ears) -> None:
        """Moves the ears too, which may be riding with a car."""
        snapshot, player = moment.snapshot, moment.train
        trains = {train.id: train for train in snapshot.trains}
        ears.follow(moment, self._riding_mps(player.id))
        car = moment.stance.car if 0 <= moment.stance.car < len(player.cars) else snapshot.cab.car
        aboard = (player.id, car) if ears.is_inside else None
        grown = len(player.cars) - len(self._make_ups.get(player.id, (player.cars,))[0])
        self._due_s -= self._stand.elapsed_s
        if self._take_in(trains) or aboard != self._aboard or self._due_s <= 0:
            self._aboard, self._due_s = aboard, _CHOOSING_S
            self._choose(trains, moment, ears)
        if grown and (nearest := self._nearest_of(player.id)):
            nearest.extra_cues.append((Event.COUPLED if grown > 0 else Event.UNCOUPLED, None))
        pace = moment.time_speed if moment.time_speed <= _FASTEST_RHYTHMS else 0.0
        timing = Timing(snapshot.clock_s, snapshot.pending_s + age_s * moment.time_speed, pace)
        for key, sounding in self._cars.items():
            sounding.move(trains[key[0]], snapshot.pending_s)
        ears.ride(self._riding_mps(player.id))
        for key, sounding in self._cars.items():
            sounding.sound(trains[key[0]], ears, timing, aboard=key == aboard)

    def _nearest_of(self, train: int) -> CarSound | None:
        return next((car for key, car in self._cars.items() if key[0] == train), None)

    def _riding_mps(self, train: int) -> Vector:
        nearest = self._nearest_of(train)
        return nearest.velocity_mps if nearest else STILL

    def _take_in(self, trains: dict[int, TrainSnapshot]) -> bool:
        """Forgets the cars of trains that have gone or been re-formed. False if nothing has changed."""
        known = self._make_ups
        same = {key for key, train in trains.items() if key in known and known[key][0] is train.cars}
        if len(same) == len(trains) == len(known):
            return False
        self._cars = {key: car for key, car in self._cars.items() if key[0] in same}
        self._make_ups = {
            key: known[key] if key in same else (train.cars, np.array([car.kind in MOTIVES for car in train.cars]))
            for key, train in trains.items()
        }
        return True

    def _choose(self, trains: dict[int, TrainSnapshot], moment: Moment, ears: Ears) -> None:
        keys = dict.fromkeys([*filter(None, [self._aboard]), *self._nearest(trains, moment.view.eye)])
        before, self._cars, hears_track_inside = self._cars, {}, False
        for rank, key in enumerate(keys):
            train = trains[key[0]]
            car = before.get(key) or CarSound(train, key[1], moment.snapshot.clock_s, self._scores, self._stand)
            car.move(train, moment.snapshot.pending_s)
            in_tunnel = bool(train.doings["in_tunnel"][key[1]])
            inside, outside = self._route.track_under(car.position_m, car.forward, in_tunnel=in_tunnel)
            hears_track_inside |= key == self._aboard and ears.camera in inside.group.cameras and bool(inside.parts)
            is_spared = hears_track_inside or (rank >= _REAL_TRACK_CARS and not outside.stands_in)
            car.track = inside, SILENCE if is_spared else outside
            self._cars[key] = car

    def _nearest(self, trains: dict[int, TrainSnapshot], eye: F64) -> list[tuple[int, int]]:
        cars, engines = [], []
        for key, train in trains.items():
            away_m = np.linalg.norm(train.bogie_position_m.mean(axis=1) - eye, axis=1)
            order = np.argsort(away_m)
            order = order[away_m[order] < FARTHEST_M]
            cars += [(away_m[car], key, car) for car in order[:MOST_CARS].tolist()]
            powered = order[self._make_ups[key][1][order]]
            engines += [(away_m[car], key, car) for car in powered[:MOST_ENGINES].tolist()]
        return [(key, car) for _, key, car in sorted({*sorted(cars)[:MOST_CARS], *sorted(engines)[:MOST_ENGINES]})]
