"""Each train on the route, whatever drives it: where it is, for `TakeOverview`, and how it fares, for `ListTrains`."""

import numpy as np

from simulator.commands import NOBODY
from simulator.crews import Crews
from simulator.dispatch.lumps import FIRST_ID, Lumps
from simulator.dispatch.reasons import status
from simulator.dispatch.traffic import Traffic
from simulator.queries import TrainPlace, TrainRow
from simulator.track.graph import NONE
from simulator.track.stretch import Stretch
from simulator.trains.train import Train


def list_trains(crews: Crews, seat: int) -> tuple[TrainRow, ...]:
    traffic, own, rows = crews.traffic, crews.player_of(seat), []
    driven = {player.duty.working: player.crew for player in crews.on_track() if player is not own and player.duty.run}
    for number in sorted([*traffic.on_track(), *driven]):
        speed_mps, driver = crews.duties[0].speed_of_mps(number), crews.seats.seat_of(driven.get(number, NOBODY))
        is_free = driver == NOBODY and (number in driven or number in traffic.dispatcher.holdings)
        text = "Has a driver. " * (driver != NOBODY) + status(traffic, number, speed_mps)
        rows.append(TrainRow(number, traffic.workings[number].name, speed_mps, text, is_free, driver))
    return tuple(rows)


def place_of_cars(crews: Crews, train: Train) -> TrainPlace:
    player = crews.players.get(train.crew)
    heading, working = (player.pilot.heading, player.duty.working) if player else (1, NONE)
    name = "" if working == NONE else crews.traffic.workings[working].name
    under = _under(train.stretch.facing(heading), *train.span(heading))
    return TrainPlace(train.id, working, name, crews.seats.seat_of(train.crew), *under, abs(train.speed_mps))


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
