"""Sets up the signals and the dispatcher for a scenario, with the trains that are due earlier out on the line."""

import math
from typing import NamedTuple

from msts.activity_events import car_name
from simulator.dispatch.duty import Duty
from simulator.dispatch.network import Network
from simulator.dispatch.presence import Presence, train_key
from simulator.dispatch.traffic import Traffic
from simulator.keeping import Parts
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.seats import Seats
from simulator.signals.restrictions import Zone, restricted_zones
from simulator.signals.system import Signals
from simulator.track.graph import NONE, Place

_HEAD_STARTS_S = (0.0, 900.0, math.inf)
"""How long before the start the player's train is put on the track. Each is tried if the last found it taken."""


class Signalling(NamedTuple):
    signals: Signals
    traffic: Traffic
    presence: Presence
    duties: Parts[Duty]


def zones_of(scenario: Scenario) -> dict[int, list[Zone]]:
    zones: dict[int, list[Zone]] = {}
    for zone in scenario.task.zones:
        first_m, second_m = ((x_m, 0.0, z_m) for x_m, z_m in zone.ends_m)
        limit_mps = zone.limit_mps or scenario.temporary_limit_mps
        for way, found in restricted_zones(
            scenario.layout, [(first_m, second_m)], limit_mps, scenario.task.file
        ).items():
            zones.setdefault(way, []).extend(found)
    return zones


def start_signalling(scenario: Scenario, railway: Railway, seats: Seats) -> Signalling:
    network = Network(scenario.layout, scenario.signals, _cuts(scenario, railway), scenario.wired)
    points = railway.track.points.copy()
    for head_start_s in _HEAD_STARTS_S:
        railway.track.points[:] = points
        signalling = _connect(scenario, railway, network, seats)
        traffic = signalling.traffic
        signalling.presence.update(railway.trains[1:])
        traffic.advance(max(scenario.clock_s - head_start_s, traffic.clock_s - 1.0))
        if not scenario.workings or signalling.duties[0].sign_on():
            break
    signalling.presence.update(railway.trains)
    traffic.advance(scenario.clock_s)
    traffic.running.settle(scenario.clock_s)
    railway.follow_points()
    return signalling


def _connect(scenario: Scenario, railway: Railway, network: Network, seats: Seats) -> Signalling:
    def approach(train: int, signal: int) -> tuple[float, float] | None:
        if duty := duties[0].fellow(train):
            passage, heading, offset_m = duty.signalling()
            front_m, speed_mps = duty.train.span(heading)[1] + offset_m, abs(duty.train.speed_mps)
        else:
            passage = traffic.running.runs[train].passage
            front_m, speed_mps = traffic.trains[train].lump.at(traffic.clock_s)
        return next(((at_m - front_m, speed_mps) for at_m, other in passage.ahead if other == signal), None)

    def name_obstacle(key: int) -> str:
        if duty := duties[0].fellow(key):
            is_alone = len(duties) == 1 and seats.crew_of(0) == 0
            return "the player's train" if is_alone or not duty.run else traffic.name_of(duty.working)
        car = next((train.car_ids[0] for train in railway.trains if train_key(train.id) == key), NONE)
        return f"standing wagons {car_name(car)}" if car >= 0 else "standing wagons"

    def working_of(key: int) -> int:
        return duty.working if (duty := duties[0].fellow(key)) else key

    track = railway.track
    signals = Signals(scenario.signals, track.layout.graph, track.points, scenario.task.failed_signals, approach)
    railway.on_points_moved = signals.points_moved
    driven = 0 if scenario.workings else NONE
    traffic = Traffic(scenario.workings, track, network, signals, railway.throw, scenario.clock_s, driven)
    traffic.name_obstacle, traffic.working_of = name_obstacle, working_of
    duties: Parts[Duty] = Parts(
        lambda crew: Duty(crew, railway, traffic, signals, seats.voice(crew), lambda: duties.values())
    )
    return Signalling(signals, traffic, Presence(railway, traffic.dispatcher, signals), duties)


def _cuts(scenario: Scenario, railway: Railway) -> list[Place]:
    """Where trains stand or will stop, so that each takes no more track than it needs."""
    cuts = [train.end_place(end) for train in railway.trains[1:] for end in (1, -1)]
    length_m = scenario.layout.graph.length_m
    for leg in {leg for working in scenario.workings for leg in working.legs}:
        last_m = float(length_m[list(leg.ways[:-1])].sum())
        cuts += Place(leg.ways[0], leg.start_m), Place(leg.ways[-1], leg.end_m - last_m)
    return cuts
