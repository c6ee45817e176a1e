"""The names of a driver's handles and switches, and the records in which a cab shows them."""

from enum import StrEnum

import msgspec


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
    HANDBRAKES = "handbrakes"
    """On every car that has one."""
    RETAINERS = "retainers"
    BREAKER = "breaker"
    DIESEL_ENGINE = "diesel_engine"
    """Starts and stops the leading unit's engine."""
    HELPER_ENGINES = "helper_engines"
    GEAR = "gear"
    ALERTER = "alerter"
    """The button that answers the alerter."""
    SAFETY_DEVICES = "safety_devices"
    """Switches the alerter and the overspeed device in."""
    MANUAL_FIRING = "manual_firing"
    FIRING_RATE = "firing_rate"
    BLOWER = "blower"
    DAMPERS = "dampers"
    FIRE_DOOR = "fire_door"
    INJECTOR_1 = "injector_1"
    INJECTOR_2 = "injector_2"
    CYLINDER_COCKS = "cylinder_cocks"
    HORN = "horn"
    """Or whistle. This and those after it are switches, which do not travel while their key is held."""
    BELL = "bell"
    HEADLIGHTS = "headlights"
    """0 off, 1 dim, 2 bright."""
    WIPERS = "wipers"
    MIRRORS = "mirrors"
    CAB_LIGHT = "cab_light"
    DOORS_LEFT = "doors_left"
    DOORS_RIGHT = "doors_right"
    SHOVEL = "shovel"
    """Each press throws one shovelful on the fire."""


TRAVELLING = list(Control)[: list(Control).index(Control.HORN)]
"""Saves count them, so their number and order are fixed."""
FIRING = (
    Control.FIRING_RATE,
    Control.BLOWER,
    Control.DAMPERS,
    Control.FIRE_DOOR,
    Control.INJECTOR_1,
    Control.INJECTOR_2,
)
"""The fireman's handles."""


class Handle(msgspec.Struct, frozen=True):
    control: Control
    label: str
    """"Throttle", "Regulator", "Train brake"."""
    value: float
    """0 to 1, or -1 to 1 for a reverser."""
    text: str
    """"Notch 3", "Forward", "Service 40%"."""


class Quantity(StrEnum):
    PRESSURE = "pressure"
    """Pa above the atmosphere."""
    VACUUM = "vacuum"
    """Pa below the atmosphere."""
    FORCE = "force"
    FRACTION = "fraction"
    RPM = "rpm"


class Gauge(msgspec.Struct, frozen=True):
    label: str
    quantity: Quantity
    value: float
