"""The people on the platforms near the eye: asks who is there, gives what is to be drawn, and finds who is clicked.

The simulator is asked once a clock second, and those who stand still are posed only when they change.
"""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from common.arrays import F64
from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_unusable
from demo.standins import LIMBS, PEOPLE
from msts.shape import read_shape
from simulator.passengers.queries import Crowd, ReadCrowds
from simulator.queries import Ask
from viewer3d.model import Model
from viewer3d.moment import Moment
from viewer3d.passengers.platform_crowd import PlatformCrowd
from viewer3d.passengers.standing_room import room_wanted
from viewer3d.scenery.land import Setting
from viewer3d.scenery.shape_model import shape_model
from viewer3d.things import Things
from viewer3d.view import View
from viewer3d.wanted import Rigged, Wanted, dressed

_SEEN_WITHIN_M = 800.0
_LEAST_REAL_S, _MOST_REAL_S = 0.1, 1.0
_RIGID_FROM_M = 55.0
_DOOR_FROM_END_M = 1.2
_CHEST_M, _CLICKED_WITHIN_M, _CLICKED_WITHIN_R = 1.1, 0.8, 0.008


class Crowds:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._near: tuple[Crowd, ...] = ()
        self._platforms: dict[int, PlatformCrowd] = {}
        self._models = np.empty(0, np.int64)
        self._asked: tuple[int, int] = (0, -1)
        """At which clock second, and with which scene."""
        self._real_s = math.inf

    def wanted(self) -> Iterable[Wanted]:
        platforms = [room_wanted(platform) for crowd in self._near for platform in _in_use(crowd)]
        return [*platforms, *(Wanted(name, "", _load_figure) for name in PEOPLE if platforms)]

    def things(self, moment: Moment) -> Things:
        self._real_s += moment.elapsed.real_s
        now = int(moment.snapshot.clock_s), moment.scene.version
        if now[0] < self._asked[0]:  # The player has gone back in time.
            self._platforms, self._real_s = {}, math.inf
        if now[1] != self._asked[1] or self._real_s > (_MOST_REAL_S if now == self._asked else _LEAST_REAL_S):
            self._asked, self._real_s = now, 0.0
            self._update(moment)
        return Things(
            [rows for each in self._platforms.values() for rows in each.placements(self._models, moment.clock_s)]
        )

    def clicked(self, view: View, at: tuple[float, float], aspect: float) -> tuple[int, int] | None:
        """The station and the number of the nearest who waits under the pointer."""
        ray, found = view.ray(at, aspect), []
        for crowd in self._near:
            for platform in self._platforms.keys() & crowd.platforms:
                numbers, points_m = self._platforms[platform].waiting()
                off_m = points_m + np.array([0, _CHEST_M, 0]) - view.eye
                ahead_m = off_m @ ray
                aside_m = np.linalg.norm(off_m - ahead_m[:, None] * ray, axis=1)
                hits = np.flatnonzero((ahead_m > 0) & (aside_m < _CLICKED_WITHIN_M + _CLICKED_WITHIN_R * ahead_m))
                found += [(aside_m[hit] + 0.01 * ahead_m[hit], crowd.station, int(numbers[hit])) for hit in hits]
        return min(found)[1:] if found else None

    def _update(self, moment: Moment) -> None:
        rigged, (east_m, _, north_m) = moment.scene.rigged, moment.view.eye.tolist()
        near = self._ask(ReadCrowds(east_m, north_m, _SEEN_WITHIN_M))
        self._near = near or ()
        self._models = np.array([rigged[name][0] for name in PEOPLE if name in rigged], np.int64)
        known, self._platforms = self._platforms, {}
        for crowd in self._near if len(self._models) else ():
            for platform in (each for each in crowd.platforms if room_wanted(each).file in rigged):
                own = known.get(platform) or PlatformCrowd(rigged[room_wanted(platform).file][1])
                for calling in crowd.callings:
                    if calling.platform == platform and not own.has_seen(calling):
                        own.exchange(calling, _doors_m(moment, calling.train))
                own.update(crowd, platform, self._models, moment.clock_s)
                self._platforms[platform] = own


def _in_use(crowd: Crowd) -> set[int]:
    return {*crowd.platform.tolist(), *crowd.served}


def _doors_m(moment: Moment, train_id: int) -> F64:
    """On the centre line, near each end of each car that takes passengers."""
    train = next((each for each in moment.snapshot.trains if each.id == train_id), None)
    doors_m, has_coaches = [], train and any(look.interior for look in train.cars)
    for look, (front_m, rear_m) in zip(train.cars, train.bogie_position_m, strict=True) if train else ():
        half_m = (front_m - rear_m) / math.dist(front_m, rear_m) * (look.size_m[2] / 2 - _DOOR_FROM_END_M)
        doors_m += [(front_m + rear_m) / 2 + end * half_m for end in (1, -1) if look.interior or not has_coaches]
    return np.array(doors_m).reshape(-1, 3)


def _load_figure(setting: Setting, name: str, _: str) -> Rigged | None:
    file = setting.content.demo / name
    try:
        return Rigged(dressed(_figure(file), setting, file), None)
    except ContentError as error:
        warn_unusable(error, "leaving out this figure")
        return None


@cached
def _figure(file: Path) -> Model:
    return shape_model(read_shape(file), node_of=range(1 + len(LIMBS)), rigid_from_m=_RIGID_FROM_M)
