"""What each command does. An action returns its confirmation or its refusal, as a sentence for the player."""

from collections.abc import Callable
from typing import Any

from physics.controls import FIRING, TRAVELLING, Control
from simulator import commands, shunting
from simulator.dispatch.reasons import ask_to_pass
from simulator.player import Player
from simulator.trains.refuelling import fill

_DRIVING = frozenset(TRAVELLING) - {Control.ALERTER, Control.SAFETY_DEVICES, Control.MANUAL_FIRING, *FIRING}


def act(player: Player, command: commands.Command) -> list[str]:
    """Working a driver's handle takes the train over from the autopilot. The fireman can work beside it."""
    if player.train.is_withdrawn:
        return ["Your train has finished, and is off the line. Take over another"] * _is_driving(command)
    told = [player.set_autopilot(False)] if _is_driving(command) else []
    return [*told, _ACTIONS[type(command)](player, command)]


def _is_driving(command: commands.Command) -> bool:
    if isinstance(command, commands.MoveControl | commands.SetControl | commands.ToggleControl):
        return command.control in _DRIVING
    if isinstance(command, commands.SetManual):
        return command.on
    return isinstance(command, commands.EmergencyBrake | commands.ChangeCab)


def _set_autopilot(player: Player, command: commands.SetAutopilot) -> str:
    """It takes the shovel too, until the player takes that back."""
    if command.on and not player.autopilot:
        player.take_shovel()
    return player.set_autopilot(command.on)


def _change_cab(player: Player, _: commands.ChangeCab) -> str:
    if not player.train.is_standing:
        return "The train must be standing to change cabs"
    was_in = player.dynamics.lead
    player.face(-player.dynamics.facing)
    player.pilot.note_turned(player.dynamics.facing)
    return "Now facing the other way" if player.dynamics.lead == was_in else "Now in the cab at the other end"


def _connect_hoses(player: Player, command: commands.ConnectHoses) -> str:
    player.dynamics.connect_hoses(command.on)
    return "Brake hoses connected" if command.on else "Brake hoses parted"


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
    commands.SetAutopilot: _set_autopilot,
    commands.SetManual: lambda player, command: player.duty.set_manual(command.on),
    commands.AskToPass: lambda player, _: ask_to_pass(player.duty),
    commands.ThrowPoints: shunting.throw_points,
    commands.ThrowJunction: shunting.throw_junction,
    commands.SetHose: shunting.set_hose,
    commands.ChangeCab: _change_cab,
    commands.Uncouple: shunting.uncouple,
    commands.ConnectHoses: _connect_hoses,
    commands.SetAngleCock: shunting.set_angle_cock,
    commands.SetHandbrake: shunting.set_handbrake,
    commands.Refuel: _refuel,
}
