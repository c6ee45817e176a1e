"""Builds each station from its platforms: canopies, name boards, the building and its forecourt, and so on."""

from functools import partial

import numpy as np

from demo.art import surfaces
from demo.art.noise import seeded
from demo.route import buildings, plan, station_works
from demo.route.land import Land
from demo.route.placings import Scenery
from demo.route.small_things import ROAD_VEHICLES
from demo.route.station_works import BACK_M, BAY_M, BUILDING_M
from demo.route.survey import PLATFORM_M, TRACK_SPACING_M, Berth, Survey

_BUSY = 20
"""With this many passengers, a station has long canopies and a taller building."""
_CANOPY_M = (-60.0, 10.0)
"""Outward from the platform's middle."""
_FOOTBRIDGE_M, _BUILDING_M = 19.5, -25.5


def build_stations(scenery: Scenery, survey: Survey, land: Land) -> None:
    for station, berths in survey.stations.items():
        is_junction = isinstance(station, plan.Junction)
        for berth in berths[:2]:  # A junction's third shares the first.
            _platform(scenery, berth, station, is_island=is_junction and berth is berths[0])
        _building(scenery, next(berth for berth in berths if berth.side == station.side), station, land)
        first = berths[0]
        if len(berths) > 1 and not isinstance(station, plan.CityTerminus):
            between = first.middle.moved(right_m=-first.side * TRACK_SPACING_M / 2, ahead_m=_FOOTBRIDGE_M)
            scenery.add("footbridge", station_works.footbridge, between)
        if not isinstance(station, plan.Halt):
            _signal_box(scenery, berths, land)
    for yard in (berth for berth in survey.berths if berth.name.endswith(" headshunt")):
        _yard(scenery, [berth for berth in survey.berths if berth.name.startswith(yard.name.removesuffix("headshunt"))])


def _platform(scenery: Scenery, berth: Berth, station: plan.Station, *, is_island: bool) -> None:
    kind = "island" if is_island else "platform"
    for ahead_m in np.arange((BAY_M - PLATFORM_M) / 2, PLATFORM_M / 2, BAY_M).tolist():
        has_canopy = station.passengers >= _BUSY and _CANOPY_M[0] < ahead_m < _CANOPY_M[1]
        bay = partial(station_works.platform, is_island=is_island, has_canopy=has_canopy)
        scenery.add(kind + "_canopy" * has_canopy, bay, berth.middle.moved(ahead_m=ahead_m).with_right_to(berth.side))
    ramp = partial(station_works.platform_ramp, is_island=is_island)
    board, board_x = f"board_{station.name.lower().replace(' ', '_')}", TRACK_SPACING_M if is_island else BACK_M - 0.4
    for end in (-1, 1):
        scenery.add(f"{kind}_ramp", ramp, berth.middle.moved(ahead_m=end * PLATFORM_M / 2).with_right_to(berth.side))
        place = berth.middle.moved(right_m=berth.side * board_x, ahead_m=end * 68)
        scenery.add(board, partial(station_works.name_board, station.name), place)


def _building(scenery: Scenery, berth: Berth, station: plan.Station, land: Land) -> None:
    is_busy = station.passengers >= _BUSY
    pose = berth.middle.moved(ahead_m=_BUILDING_M).with_right_to(berth.side).moved(right_m=BACK_M + 3.15)
    maker = partial(station_works.station_building, 1 + is_busy, has_awning=not is_busy)
    scenery.add_building("town_station" if is_busy else "country_station", maker, pose, BUILDING_M)
    scenery.pave(pose, (3, 24), (-24, 24), surfaces.ASPHALT)
    scenery.pave(pose, (3, 70), (-3, 3), surfaces.ASPHALT)
    scenery.kept_open += [pose.moved(right_m=right_m) for right_m in range(10, 70, 8)]
    random, cars = seeded(station.name), list(ROAD_VEHICLES.items())[:-1]
    for ahead_m in random.choice([-21, -18, -15, -12, 12, 15, 18, 21], 3 + 3 * is_busy, replace=False):
        name, (car, length_m) = cars[random.integers(len(cars))]
        parked = land.grounded(pose.moved(right_m=19, ahead_m=ahead_m).turned(np.pi / 2))
        scenery.add_building(name, car, parked, (2, length_m))


def _signal_box(scenery: Scenery, berths: list[Berth], land: Land) -> None:
    """Past the platform's end that has points, outside all the tracks."""
    berth = berths[min(1, len(berths) - 1)]
    end = 1 if berth.edge.pins[1][0].hand else -1
    place = berth.middle.moved(right_m=berth.side * 6.4, ahead_m=end * (PLATFORM_M / 2 + 24)).with_right_to(berth.side)
    scenery.add_building("signal_box", station_works.signal_box, land.grounded(place), (4, 8))


def _yard(scenery: Scenery, sidings: list[Berth]) -> None:
    """A goods shed and a warehouse beside the last siding, and lamps on its left and the headshunt's."""
    last = sidings[-1].middle
    scenery.pave(last, (-34, 0), (-110, 100), surfaces.CINDERS)
    shed = partial(buildings.barn, buildings.BRICK, buildings.SLATE)
    scenery.add_building("goods_shed", shed, last.moved(right_m=-8, ahead_m=-40).turned(np.pi), (10, 20))
    warehouse = partial(buildings.mill, buildings.BRICK, "GOODS WAREHOUSE", 2)
    scenery.add_building("warehouse", warehouse, last.moved(right_m=-9, ahead_m=35).turned(np.pi), (12, 30))
    for siding in (sidings[0], sidings[-1]):
        lamps = (siding.middle.moved(right_m=-3, ahead_m=ahead_m) for ahead_m in (-80, 0, 80))
        scenery.add("yard_lamp", station_works.yard_lamp, *lamps)
