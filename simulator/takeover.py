"""Turns a lumped train into a car-by-car one, and back: when the player changes trains, or is about to run into one."""

from simulator.dispatch.duty import Duty, DutyState
from simulator.dispatch.lumps import Lumps
from simulator.dispatch.presence import train_key
from simulator.dispatch.running import Phase
from simulator.player import Player
from simulator.scenario import Placed
from simulator.shift import Shift
from simulator.trains.autopilot import Autopilot
from simulator.trains.lump import Lump
from simulator.trains.train import STANDING_MPS, Train

_NEAR_M, _NEAR_S = 1.0, 0.75
"""A lumped train becomes cars, which can collide, when another is this near on its track or this soon will be."""


def take_over(player: Player, lumps: Lumps, number: int | None) -> str:
    """None is the next running train after the player's."""
    duty, traffic, railway = player.duty, player.duty.traffic, player.railway
    others = sorted(other for other in traffic.dispatcher.holdings if other != traffic.driven)
    if number is None:
        number = next((other for other in others if other > traffic.driven), min(others, default=None))
    if number is None or not isinstance(player.pilot, Shift):
        return "No other train is running"
    if number not in others:
        return "You are in that train already" if number == traffic.driven else "That train is not running"
    if not traffic.formation(number).has_engine:
        return "That train has no engine"
    if refusal := _why_not_leave(duty):
        return refusal
    _hand_back(duty, player.pilot)
    placed, ai = lumps.placed(number), traffic.trains[number]
    train = railway.replace_player(placed)
    autopilot = Autopilot.under_way(train, ai.heading, ai.lump.acceleration_mps2 if placed.speed_mps else 0.0)
    train.dynamics.rolled_m[:] = lumps.rolled_m(number)
    traffic.hand_over(number)
    traffic.driven, duty.state = number, DutyState(ai.heading, cars=len(placed.formation.cars))
    player.board(autopilot)
    return f"You are in {traffic.workings[number].name}. The autopilot drives until you touch a handle"


def _why_not_leave(duty: Duty) -> str:
    train, traffic = duty.train, duty.traffic
    if not duty.is_running:
        return "" if train.is_standing else "Stop this train before you leave it"
    if train.dynamics.cars != traffic.formation(traffic.driven).cars or train.dynamics.derailed.any():
        return "Nobody else can drive this train as it is now made up"
    if not duty.holding or duty.state.heading * train.speed_mps < -STANDING_MPS:
        return "This train must be on its path, and out of manual mode, before you leave it"
    return ""


def _hand_back(duty: Duty, shift: Shift) -> None:
    train, traffic, state = duty.train, duty.traffic, duty.state
    number = traffic.driven
    traffic.dispatcher.remove_obstacle(train_key(train.id))
    if not duty.holding:
        return shift.withdraw()
    train.measure()
    lump = Lump(traffic.clock_s, train.span(state.heading)[1] + state.offset_m, max(state.heading * train.speed_mps, 0))
    return traffic.take_back(number, lump, state.heading, float(train.dynamics.rolled_m[0]))


def meet_strays(player: Player, lumps: Lumps, moving: list[Train]) -> None:
    """A lumped train stops for cars that have strayed onto its track. If it is too late for that, it becomes cars."""
    traffic, dispatcher = player.duty.traffic, player.duty.traffic.dispatcher
    for train in moving:
        key = train_key(train.id)
        mask = dispatcher.obstacles[key][0] if key in dispatcher.obstacles else 0
        for number in traffic.on_track():
            if not mask & traffic.mask_of(number):
                continue
            traffic.wake(number, traffic.clock_s)
            if _are_about_to_touch(train, lumps.placed(number)):
                player.railway.add(lumps.placed(number))
                if traffic.running.runs[number].phase == Phase.RUNNING:
                    traffic.give_up(number, "another train has run onto its track")
                traffic.vanish(number)


def _are_about_to_touch(train: Train, other: Placed) -> bool:
    near_m = _NEAR_M + _NEAR_S * (abs(train.speed_mps) + abs(other.speed_mps))
    own = train.stretch, train.rear_m, train.front_m
    lumped = other.stretch, other.front_m - other.formation.length_m, other.front_m
    return any(
        rear_m - near_m < at_m < front_m + near_m
        for (stretch, rear_m, front_m), (ends_on, *ends_m) in ((own, lumped), (lumped, own))
        for end_m in ends_m
        for at_m, _ in stretch.find(ends_on.place_at(end_m))
    )
