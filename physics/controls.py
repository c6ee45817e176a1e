"""The names of a driver's handles and switches."""

from enum import StrEnum


class Control(StrEnum):
    THROTTLE = "throttle"
    """Also a steam engine's regulator."""
    REVERSER = "reverser"
    """Also a steam engine's cut-off. Negative is backward."""
    TRAIN_BRAKE = "train_brake"
    ENGINE_BRAKE = "engine_brake"
    DYNAMIC_BRAKE = "dynamic_brake"
    BAIL_OFF = "bail_off"
    SANDER = "sander"
    PANTOGRAPH = "pantograph"
