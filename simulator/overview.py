"""Where each train on the route is, whatever drives it, for the `TakeOverview` query."""

import numpy as np

from simulator.commands import NOBODY
from simulator.dispatch.lumps import FIRST_ID, Lumps
from simulator.dispatch.traffic import Traffic
from simulator.queries import TrainPlace
from simulator.track.graph import NONE
from simulator.track.stretch import Stretch
from simulator.trains.train import Train


def place_of_cars(train: Train, heading: int, working: int, name: str, seat: int) -> TrainPlace:
    under = _under(train.stretch.facing(heading), *train.span(heading))
    return TrainPlace(train.id, working, name, seat, *under, abs(train.speed_mps))


def place_of_loose(train: Train) -> TrainPlace:
    return place_of_cars(train, 1, NONE, "", NOBODY)


def place_of_lump(traffic: Traffic, lumps: Lumps, number: int) -> TrainPlace:
    front_m, speed_mps = traffic.trains[number].lump.at(traffic.clock_s)
    under = _under(lumps.stretch(number), front_m - traffic.formation(number).length_m, front_m)
    return TrainPlace(FIRST_ID + number, number, traffic.workings[number].name, NOBODY, *under, speed_mps)


def _under(
    ahead: Stretch, rear_m: float, front_m: float
) -> tuple[tuple[int, ...], float, float, tuple[float, float], tuple[float, float]]:
    first, last = ahead.index_at(rear_m), ahead.index_at(front_m)
    rear, front = ahead.points_at(np.array([rear_m, front_m]))[0].tolist()
    ends = (rear[0], rear[2]), (front[0], front[2])
    return tuple(ahead.ways[first : last + 1]), float(rear_m - ahead.bounds_m[first]), float(front_m - rear_m), *ends
