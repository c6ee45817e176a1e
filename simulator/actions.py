"""What each command does. An action returns its confirmation or its refusal, as a sentence for the player."""

from collections.abc import Callable
from typing import Any

from physics.controls import TRAVELLING, Control
from simulator import commands
from simulator.dispatch.reasons import ask_to_pass
from simulator.player import Player
from simulator.trains.refuelling import fill

_NO_SUCH_CAR = "There is no such car"


def act(player: Player, command: commands.Command) -> list[str]:
    """Working any handle takes the train over from the autopilot."""
    if player.railway.is_withdrawn:
        return ["Your train has finished, and is off the line. Take over another"] * _is_driving(command)
    told = [player.set_autopilot(False)] if _is_driving(command) else []
    return [*told, _ACTIONS[type(command)](player, command)]


def _is_driving(command: commands.Command) -> bool:
    if isinstance(command, commands.MoveControl | commands.SetControl | commands.ToggleControl):
        return command.control in TRAVELLING and command.control not in (Control.ALERTER, Control.SAFETY_DEVICES)
    if isinstance(command, commands.SetManual):
        return command.on
    return isinstance(command, commands.EmergencyBrake | commands.ChangeCab)


def _throw_points(player: Player, command: commands.ThrowPoints) -> str:
    side, railway = "ahead" if command.ahead else "behind", player.railway
    crossing = player.train.next_crossing(player.dynamics.facing * (1 if command.ahead else -1))
    if not crossing:
        return f"There are no points {side}"
    exit_ = 1 - int(railway.track.points[crossing.junction])
    if locker := player.duty.locker_of(crossing.junction):
        return f"The points {side} are locked for {locker}"
    if not railway.set_points({crossing.junction: exit_}):
        return f"The points {side} cannot be thrown: a train is standing on them"
    player.pilot.note_thrown(crossing.junction)
    if not crossing.facing:
        return f"Points {side} set {'for' if exit_ == crossing.exit else 'against'} this track"
    is_right = (exit_ == player.view.right_hand_exit(crossing)) == command.ahead
    return f"Points {side} set to the {'right' if is_right else 'left'}"


def _change_cab(player: Player, _: commands.ChangeCab) -> str:
    if not player.train.is_standing:
        return "The train must be standing to change cabs"
    was_in = player.dynamics.lead
    player.face(-player.dynamics.facing)
    player.pilot.note_turned(player.dynamics.facing)
    return "Now facing the other way" if player.dynamics.lead == was_in else "Now in the cab at the other end"


def _uncouple(player: Player, command: commands.Uncouple) -> str:
    car = player.train.last_before_load() if command.car is None else command.car
    if not 0 <= car < len(player.dynamics.cars) - 1:
        return "There is nothing to uncouple there"
    if not player.train.is_standing:
        return "The train must be standing to uncouple"
    player.railway.part(player.train, car + 1, close_cocks=True)
    return f"Uncoupled behind car {car + 1}"


def _connect_hoses(player: Player, command: commands.ConnectHoses) -> str:
    player.dynamics.connect_hoses(command.on)
    return "Brake hoses connected" if command.on else "Brake hoses parted"


def _set_angle_cock(player: Player, command: commands.SetAngleCock) -> str:
    if not 0 <= command.car < len(player.dynamics.cars):
        return _NO_SUCH_CAR
    player.dynamics.set_angle_cock(command.car, command.front, command.open)
    end = "Front" if command.front else "Rear"
    return f"{end} angle cock of car {command.car + 1} {'open' if command.open else 'shut'}"


def _set_handbrake(player: Player, command: commands.SetHandbrake) -> str:
    if not 0 <= command.car < len(player.dynamics.cars):
        return _NO_SUCH_CAR
    player.dynamics.set_handbrake(command.car, command.on)
    return f"Handbrake of car {command.car + 1} {'on' if command.on else 'off'}"


def _refuel(player: Player, _: commands.Refuel) -> str:
    refusal = "Refuelling stopped" if player.refuelling else fill(player.train, player.fuel_points, 0.0)
    player.refuelling = not refusal
    return refusal or "Refuelling"


_ACTIONS: dict[type[commands.Command], Callable[[Player, Any], str]] = {
    commands.MoveControl: lambda player, command: player.dynamics.move(command.control, command.direction),
    commands.ReleaseControl: lambda player, command: player.dynamics.release(command.control),
    commands.SetControl: lambda player, command: player.dynamics.set(command.control, command.value),
    commands.ToggleControl: lambda player, command: player.dynamics.toggle(command.control),
    commands.EmergencyBrake: lambda player, _: player.dynamics.emergency(),
    commands.RechargeBrakes: lambda player, _: player.dynamics.recharge_brakes(),
    commands.SetAutopilot: lambda player, command: player.set_autopilot(command.on),
    commands.SetManual: lambda player, command: player.duty.set_manual(command.on),
    commands.AskToPass: lambda player, _: ask_to_pass(player.duty),
    commands.ThrowPoints: _throw_points,
    commands.ChangeCab: _change_cab,
    commands.Uncouple: _uncouple,
    commands.ConnectHoses: _connect_hoses,
    commands.SetAngleCock: _set_angle_cock,
    commands.SetHandbrake: _set_handbrake,
    commands.Refuel: _refuel,
}
