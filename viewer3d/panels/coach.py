"""Which key answers the driver's advice, and the three lessons that get a newcomer's train moving.

The simulator gives one reason at a time why the train will not go, in the order in which a driver deals with them. So
the coach only has to know each by its opening words.
"""

from typing import NamedTuple

from physics.controls import Control


class Step(NamedTuple):
    control: Control
    """The lever that lights up."""
    ids: tuple[str, ...]
    """The key to show, and others that do as well, for the sake of their gamepad buttons."""
    lesson: str = ""


_REVERSER = Step(Control.REVERSER, ("reverser.forward",), "1 of 3:  put the reverser forward")
_STEPS = {
    "The reverser is in neutral": _REVERSER,
    "The cut-off is in mid gear": _REVERSER,
    "The path lies behind you": Step(Control.REVERSER, ("reverser.back",)),
    "The cut-off is too short": Step(Control.REVERSER, ("reverser.forward",)),
    "The train brake is on": Step(
        Control.TRAIN_BRAKE, ("train_brake.off", "train_brake.release"), "2 of 3:  release the train brake"
    ),
    "Open the throttle": Step(Control.THROTTLE, ("throttle.up",), "3 of 3:  open the throttle"),
    "Open the regulator": Step(Control.THROTTLE, ("throttle.up",), "3 of 3:  open the regulator"),
    "The train needs more power": Step(Control.THROTTLE, ("throttle.up",)),
    "The engine brake is on": Step(Control.ENGINE_BRAKE, ("engine_brake.release",)),
    "The dynamic brake is on": Step(Control.DYNAMIC_BRAKE, ("dynamic_brake.less",)),
    "The gearbox is in neutral": Step(Control.GEAR, ("gear.up",)),
    "The pantograph is down": Step(Control.PANTOGRAPH, ("pantograph",)),
    "The circuit breaker is open": Step(Control.BREAKER, ("breaker.close",)),
    "The diesel engine is stopped": Step(Control.DIESEL_ENGINE, ("diesel.engine",)),
    "Handbrakes are on": Step(Control.HANDBRAKES, ("handbrakes.off",)),
    "The brake pipe ": Step(Control.TRAIN_BRAKE, ("hoses.join",)),
    "The brakes are overcharged": Step(Control.TRAIN_BRAKE, ("recharge",)),
    "The retainers are holding": Step(Control.RETAINERS, ("retainers.less",)),
    "Open the left doors": Step(Control.DOORS_LEFT, ("doors.left",)),
    "Open the right doors": Step(Control.DOORS_RIGHT, ("doors.right",)),
    "The left doors are open": Step(Control.DOORS_LEFT, ("doors.left",)),
    "The right doors are open": Step(Control.DOORS_RIGHT, ("doors.right",)),
    "Alerter:": Step(Control.ALERTER, ("alerter.answer",)),
    "Wheel slip": Step(Control.SANDER, ("sand.hold",)),
    "The boiler is low on water: use": Step(Control.INJECTOR_1, ("injector_1.on_or_off",)),
}


def step_for(advice: str) -> Step | None:
    return next((step for opening, step in _STEPS.items() if advice.startswith(opening)), None)
