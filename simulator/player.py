"""The player's train, its journey and whoever is driving it: what each command does, and what the driver is advised."""

import math
from collections.abc import Callable
from typing import Any

from physics import instruments
from physics.controls import Control
from physics.train import TICK_S, TrainDynamics
from simulator import commands
from simulator.cab import CabView, heading_of
from simulator.messages import Messages
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.trains.autopilot import Autopilot
from simulator.trains.contacts import meetings
from simulator.trains.journey import Journey
from simulator.trains.refuelling import fill

DRIVE_TICKS = 25

_SHORT_OF_OBSTACLE_M = 15.0
_AT_OBSTACLE_M = 60.0
_OVER_LIMIT_MPS = 1.0
_NOT_DRIVING = (Control.ALERTER,)
"""Controls that can be worked without taking over from the autopilot."""


class Player:
    def __init__(self, scenario: Scenario, railway: Railway, messages: Messages) -> None:
        self.train = railway.player
        self.view = CabView(self.train, railway.track)
        self.journey = Journey(scenario.layout.graph, scenario.legs, runs_on=scenario.runs_on)
        self.autopilot: Autopilot | None = None
        self.finished = False
        self.refuelling = False
        self.distance_m = 0.0
        self._railway, self._messages, self._fuel_points = railway, messages, scenario.fuel_points
        self._cab_m = self._cab_position_m()
        self.journey.begin(self.train.stretch, self.train.front_m)

    @property
    def _dynamics(self) -> TrainDynamics:
        return self.train.dynamics

    def state(self) -> tuple[object, ...]:
        return self.journey.state(), self.autopilot, self.finished, self.refuelling, self.distance_m

    def count_distance(self) -> None:
        cab_m = self._cab_position_m()
        self.distance_m, self._cab_m = self.distance_m + abs(cab_m - self._cab_m), cab_m

    def drive(self) -> None:
        """Called every `DRIVE_TICKS`, whoever is driving."""
        train, journey = self.train, self.journey
        front_m = train.span(journey.heading)[1]
        journey.follow(train.stretch.facing(journey.heading), front_m)
        self._dynamics.speed_limit_mps = train.limit_mps(heading_of(train))
        if self.refuelling and (stopped_because := fill(train, self._fuel_points, DRIVE_TICKS * TICK_S)):
            self.refuelling = False
            self._messages.say(stopped_because)
        if train.is_standing:
            self._arrive(front_m)
        self._railway.set_points(journey.points_wanted())
        if self.autopilot:
            stop_m = min(journey.stop_m(train.length_m), self._obstacle_m() - _SHORT_OF_OBSTACLE_M)
            held = self.finished or (train.is_standing and self._is_at_obstacle())
            self.autopilot.drive(train, journey.heading, -math.inf if held else stop_m, DRIVE_TICKS * TICK_S)

    def stuck(self) -> str:
        """Why the autopilot cannot go on, if it cannot."""
        if not self.autopilot or self.finished or not self.train.is_standing:
            return ""
        if self._dynamics.derailed.any():
            return "The train is derailed"
        if self._is_at_obstacle():
            return "Another train is in the way"
        return (self.autopilot.has_given_up and (instruments.advice(self._dynamics) or "The train will not move")) or ""

    def advice(self) -> str:
        if self.autopilot:
            return self.stuck() or (instruments.advice(self._dynamics) if self.autopilot.is_held_up else "")
        train = self.train
        if not train.is_standing and not self._dynamics.derailed.any():
            heading = heading_of(train)
            if warning := train.outlook(heading).warning(*train.span(heading), abs(train.speed_mps)):
                return warning
            if abs(train.speed_mps) > train.limit_mps(heading) + _OVER_LIMIT_MPS:
                return instruments.advice(self._dynamics) or "Over the speed limit"
        return self._against_buffers() or instruments.advice(self._dynamics) or self._reversal_advice()

    def obey(self, command: commands.Command) -> None:
        if self.autopilot and _takes_over(command):
            self._messages.say(self._set_autopilot(commands.SetAutopilot(False)))
        self._messages.say(_ACTIONS[type(command)](self, command))
        self._cab_m = self._cab_position_m()

    def _cab_position_m(self) -> float:
        return float(self._dynamics.position_m[self._dynamics.lead])

    def _arrive(self, front_m: float) -> None:
        train, journey = self.train, self.journey
        at_buffers = train.stretch.facing(journey.heading).front_buffer_m - front_m < _AT_OBSTACLE_M
        if not (at_buffers or journey.has_arrived(front_m, train.length_m)) or self._dynamics.derailed.any():
            return
        if journey.reverses_next and journey.on_path:
            if journey.is_clear(front_m, train.length_m) or (self.autopilot and self._is_at_obstacle()):
                journey.reverse()
                self._messages.say("The path reverses here")
        elif self.autopilot and not self.finished:
            self.finished = True
            self._messages.say("The end of the line" if at_buffers else "The end of the path")

    def _obstacle_m(self) -> float:
        """The buffer stop or the other train that is next in the journey's way."""
        train, heading = self.train, self.journey.heading
        front_m = train.span(heading)[1]
        trains_m = (front_m + met.gap_m for met in meetings(train, self._railway.trains) if met.own_end == heading)
        return min(train.stretch.facing(heading).front_buffer_m, min(trains_m, default=math.inf))

    def _is_at_obstacle(self) -> bool:
        train, journey = self.train, self.journey
        front_m = train.span(journey.heading)[1]
        near_m = _AT_OBSTACLE_M if journey.is_clear(front_m, train.length_m) else _SHORT_OF_OBSTACLE_M + 5
        return self._obstacle_m() - front_m < near_m

    def _against_buffers(self) -> str:
        train, dynamics = self.train, self._dynamics
        reverser = dynamics.value(Control.REVERSER)
        heading = dynamics.facing if reverser > 0 else -dynamics.facing
        touching = train.stretch.facing(heading).front_buffer_m - train.span(heading)[1] < 0.5
        pushing = reverser and dynamics.value(Control.THROTTLE) and not dynamics.derailed.any()
        return "The train is against the buffer stop" if touching and pushing else ""

    def _reversal_advice(self) -> str:
        train, journey = self.train, self.journey
        front_m = train.span(journey.heading)[1]
        due = journey.reverses_next and journey.has_arrived(front_m, train.length_m)
        return "Stop here and reverse, to follow the path" if due else ""

    def _set_autopilot(self, command: commands.SetAutopilot) -> str:
        if command.on == bool(self.autopilot):
            return ""
        self.autopilot = Autopilot.taking_over(self.train, self.journey.heading) if command.on else None
        self.finished = False
        if command.on:
            self.journey.thrown_by_hand.clear()
        return "Autopilot on" if command.on else "Autopilot off: you are driving"

    def _throw_points(self, command: commands.ThrowPoints) -> str:
        side = "ahead" if command.ahead else "behind"
        crossing = self.train.next_crossing(self._dynamics.facing * (1 if command.ahead else -1))
        if not crossing:
            return f"There are no points {side}"
        exit_ = 1 - int(self._railway.track.points[crossing.junction])
        if not self._railway.set_points({crossing.junction: exit_}):
            return f"The points {side} cannot be thrown: a train is standing on them"
        self.journey.thrown_by_hand.add(crossing.junction)
        if not crossing.facing:
            return f"Points {side} set {'for' if exit_ == crossing.exit else 'against'} this track"
        is_right = (exit_ == self.view.right_hand_exit(crossing)) == command.ahead
        return f"Points {side} set to the {'right' if is_right else 'left'}"

    def _change_cab(self, _: commands.ChangeCab) -> str:
        if not self.train.is_standing:
            return "The train must be standing to change cabs"
        dynamics = self._dynamics
        facing = -dynamics.facing
        cabs = [index for index, car in enumerate(dynamics.cars) if car.has_cab]
        dynamics.take_cab(cabs[0 if facing > 0 else -1], facing)
        self.train.note_make_up()
        if not self.journey.reverses_next and facing != self.journey.heading:
            self.journey.abandon(facing)
        return "Now facing the other way" if len(cabs) == 1 else "Now in the cab at the other end"

    def _uncouple(self, command: commands.Uncouple) -> str:
        cars = self._dynamics.cars
        car = self._last_engine() if command.car is None else command.car
        if not 0 <= car < len(cars) - 1:
            return "There is nothing to uncouple there"
        if not self.train.is_standing:
            return "The train must be standing to uncouple"
        self._railway.part(self.train, car + 1, close_cocks=True)
        return f"Uncoupled behind car {car + 1}"

    def _last_engine(self) -> int:
        """The car behind which the driver's engines part from their load, whichever end that is on."""
        dynamics = self._dynamics
        load = [index for index, car in enumerate(dynamics.cars) if car.kind not in ("engine", "tender")]
        behind = [index - 1 for index in load if index > dynamics.lead][:1]
        ahead = [index for index in load if index < dynamics.lead][-1:]
        return next(iter(behind + ahead if dynamics.facing > 0 else ahead + behind), -1)

    def _connect_hoses(self, command: commands.ConnectHoses) -> str:
        self._dynamics.connect_hoses(command.on)
        return "Brake hoses connected" if command.on else "Brake hoses parted"

    def _set_angle_cock(self, command: commands.SetAngleCock) -> str:
        if not 0 <= command.car < len(self._dynamics.cars):
            return "There is no such car"
        self._dynamics.set_angle_cock(command.car, command.front, command.open)
        end = "Front" if command.front else "Rear"
        return f"{end} angle cock of car {command.car + 1} {'open' if command.open else 'shut'}"

    def _set_handbrake(self, command: commands.SetHandbrake) -> str:
        if not 0 <= command.car < len(self._dynamics.cars):
            return "There is no such car"
        self._dynamics.set_handbrake(command.car, command.on)
        return f"Handbrake of car {command.car + 1} {'on' if command.on else 'off'}"

    def _refuel(self, _: commands.Refuel) -> str:
        refusal = "Refuelling stopped" if self.refuelling else fill(self.train, self._fuel_points, 0.0)
        self.refuelling = not refusal
        return refusal or "Refuelling"


def _takes_over(command: commands.Command) -> bool:
    if isinstance(command, commands.MoveControl | commands.SetControl | commands.ToggleControl):
        return command.control not in _NOT_DRIVING
    return isinstance(command, commands.EmergencyBrake | commands.ChangeCab)


_ACTIONS: dict[type[commands.Command], Callable[[Player, Any], str]] = {
    commands.MoveControl: lambda player, command: player.train.dynamics.move(command.control, command.direction),
    commands.ReleaseControl: lambda player, command: player.train.dynamics.release(command.control),
    commands.SetControl: lambda player, command: player.train.dynamics.set(command.control, command.value),
    commands.ToggleControl: lambda player, command: player.train.dynamics.toggle(command.control),
    commands.EmergencyBrake: lambda player, _: player.train.dynamics.emergency(),
    commands.RechargeBrakes: lambda player, _: player.train.dynamics.recharge_brakes(),
    commands.SetAutopilot: Player._set_autopilot,
    commands.ThrowPoints: Player._throw_points,
    commands.ChangeCab: Player._change_cab,
    commands.Uncouple: Player._uncouple,
    commands.ConnectHoses: Player._connect_hoses,
    commands.SetAngleCock: Player._set_angle_cock,
    commands.SetHandbrake: Player._set_handbrake,
    commands.Refuel: Player._refuel,
}
"""Each returns its confirmation or refusal."""
