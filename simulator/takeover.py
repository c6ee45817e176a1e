"""Turns a lumped train into a car-by-car one, and back: when a driver changes trains, or is about to run into one."""

from physics.records import STANDING_MPS
from simulator.dispatch.duty import Duty, DutyState
from simulator.dispatch.lumps import Lumps
from simulator.dispatch.presence import train_key
from simulator.dispatch.running import Phase
from simulator.dispatch.traffic import Traffic
from simulator.player import Player
from simulator.railway import Railway
from simulator.scenario import Placed
from simulator.shift import Shift
from simulator.track.stretch import Extent, overlap
from simulator.trains.autopilot import Autopilot
from simulator.trains.lump import Lump
from simulator.trains.train import Train

_NEAR_M, _NEAR_S = 1.0, 0.75
"""A lumped train becomes cars, which can collide, when another is this near on its track or this soon will be."""


def take_from_computer(
    railway: Railway, traffic: Traffic, lumps: Lumps, number: int, crew: int
) -> tuple[DutyState, Autopilot]:
    placed, ai = lumps.placed(number), traffic.trains[number]
    train = railway.add_for(crew, placed)
    autopilot = Autopilot.under_way(train, ai.heading, ai.lump.acceleration_mps2 if placed.speed_mps else 0.0)
    train.dynamics.rolled_m[:] = lumps.rolled_m(number)
    traffic.hand_over(number)
    traffic.driven[crew] = number
    return DutyState(ai.heading, cars=len(placed.formation.cars)), autopilot


def why_not_leave(duty: Duty) -> str:
    """Why the computer cannot take the train back now; empty if it can."""
    train, traffic = duty.train, duty.traffic
    if not duty.is_running:
        return "" if train.is_standing else "Stop this train before you leave it"
    if train.dynamics.cars != traffic.formation(duty.working).cars or train.dynamics.derailed.any():
        return "Nobody else can drive this train as it is now made up"
    if not duty.holding or duty.state.heading * train.speed_mps < -STANDING_MPS:
        return "This train must be on its path, and out of manual mode, before you leave it"
    return ""


def hand_back(player: Player) -> None:
    """A train that has finished leaves the line instead."""
    duty, train, traffic, state = player.duty, player.train, player.duty.traffic, player.duty.state
    assert isinstance(player.pilot, Shift)
    traffic.dispatcher.remove_obstacle(train_key(train.id))
    if not duty.holding:
        player.pilot.withdraw()
        del traffic.driven[duty.crew]
        return
    duty.stop_roaming()
    train.measure()
    lump = Lump(traffic.clock_s, train.span(state.heading)[1] + state.offset_m, max(state.heading * train.speed_mps, 0))
    traffic.take_back(traffic.driven.pop(duty.crew), lump, state.heading, float(train.dynamics.rolled_m[0]))


def meet_strays(railway: Railway, traffic: Traffic, lumps: Lumps, moving: list[Train]) -> None:
    """A lumped train stops for cars that have strayed onto its track. If it is too late for that, it becomes cars."""
    held = {number: traffic.mask_of(number) for number in traffic.on_track()}
    for train in moving:
        mask = traffic.dispatcher.obstacles.mask_of(train_key(train.id))
        for number in [number for number, its in held.items() if mask & its]:
            traffic.wake(number, traffic.clock_s)
            if _are_about_to_touch(train, placed := lumps.placed(number)):
                railway.add(placed).left_by = train.answerable
                if traffic.running.runs[number].phase == Phase.RUNNING:
                    traffic.give_up(number, "another train has run onto its track")
                traffic.vanish(number)
                del held[number]


def _are_about_to_touch(train: Train, other: Placed) -> bool:
    near_m = _NEAR_M + _NEAR_S * (abs(train.speed_mps) + abs(other.speed_mps))
    own = (train.stretch, train.rear_m, train.front_m)
    return _runs_at(own, train.speed_mps, other.extent, near_m) or _runs_at(other.extent, other.speed_mps, own, near_m)


def _runs_at(one: Extent, speed_mps: float, other: Extent, near_m: float) -> bool:
    """Only a leading end counts, so an engine may stand against wagons that it has set off, and draw away from them."""
    stretch, rear_m, front_m = one
    leading_m = front_m if speed_mps > 0 else rear_m
    return abs(speed_mps) > STANDING_MPS and overlap((stretch, leading_m, leading_m), other, near_m)
