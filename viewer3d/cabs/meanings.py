"""What each `Type` of cab control means: its name, the reading that it shows, and the handle that it works.

Readings are those of `simulator.cab_readings`, and the few that `derived` works out from them.
"""

from enum import Enum, auto
from typing import NamedTuple

from common.units import BAR, GRAVITY_MPS2, INHG, KMH, LITRE, MILE, MPH, POUND_FORCE, PSI, US_GALLON
from msts.stock import Engine
from physics.controls import Control


class Measure(Enum):
    STATE = auto()
    """A whole number, which is also the frame to show."""
    SHARE = auto()
    NUMBER = auto()
    SPEED = auto()
    ACCELERATION = auto()
    PRESSURE = auto()
    FORCE = auto()
    CURRENT = auto()
    VOLTAGE = auto()
    VOLUME = auto()
    DISTANCE = auto()
    TIME = auto()
    SWEEP = auto()
    """Something that swings to and fro while its reading is on."""


class Manner(Enum):
    """What the mouse does."""

    NONE = auto()
    SLIDE = auto()
    STEP = auto()
    TOGGLE = auto()
    HOLD = auto()
    COMBINED = auto()
    EMERGENCY = auto()


class Meaning(NamedTuple):
    name: str
    reading: str
    measure: Measure = Measure.STATE
    words: tuple[str, ...] = ("Off", "On")
    """For each state."""
    control: Control | None = None
    manner: Manner = Manner.NONE


class Unit(NamedTuple):
    measure: Measure
    size: float
    """In SI."""
    symbol: str


UNITS = {
    "MILES_PER_HOUR": Unit(Measure.SPEED, MPH, "mph"),
    "KM_PER_HOUR": Unit(Measure.SPEED, KMH, "km/h"),
    "METRES_PER_SEC": Unit(Measure.SPEED, 1, "m/s"),
    "METRES_SEC_SEC": Unit(Measure.ACCELERATION, 1, "m/s²"),
    "METRES_SEC_HOUR": Unit(Measure.ACCELERATION, 1 / 3600, "m/s an hour"),
    "KM_HOUR_SEC": Unit(Measure.ACCELERATION, KMH, "km/h a second"),
    "KM_HOUR_HOUR": Unit(Measure.ACCELERATION, KMH / 3600, "km/h an hour"),
    "MILES_HOUR_MIN": Unit(Measure.ACCELERATION, MPH / 60, "mph a minute"),
    "MILES_HOUR_HOUR": Unit(Measure.ACCELERATION, MPH / 3600, "mph an hour"),
    "PSI": Unit(Measure.PRESSURE, PSI, "psi"),
    "BAR": Unit(Measure.PRESSURE, BAR, "bar"),
    "KILOPASCALS": Unit(Measure.PRESSURE, 1000, "kPa"),
    "KGS_PER_SQUARE_CM": Unit(Measure.PRESSURE, GRAVITY_MPS2 * 10_000, "kg/cm²"),
    "INCHES_OF_MERCURY": Unit(Measure.PRESSURE, INHG, "inHg"),
    "AMPS": Unit(Measure.CURRENT, 1, "A"),
    "MILI_AMPS": Unit(Measure.CURRENT, 0.001, "mA"),
    "VOLTS": Unit(Measure.VOLTAGE, 1, "V"),
    "KILOVOLTS": Unit(Measure.VOLTAGE, 1000, "kV"),
    "NEWTONS": Unit(Measure.FORCE, 1, "N"),
    "KILO_NEWTONS": Unit(Measure.FORCE, 1000, "kN"),
    "KILO_LBS": Unit(Measure.FORCE, 1000 * POUND_FORCE, "klbf"),
    "LBS": Unit(Measure.FORCE, POUND_FORCE, "lbf"),
    "LITRES": Unit(Measure.VOLUME, LITRE, "l"),
    "GALLONS": Unit(Measure.VOLUME, US_GALLON, "gal"),
    "METRES": Unit(Measure.DISTANCE, 1, "m"),
    "KILOMETRES": Unit(Measure.DISTANCE, 1000, "km"),
    "MILES": Unit(Measure.DISTANCE, MILE, "miles"),
    "RPM": Unit(Measure.NUMBER, 1, "rpm"),
}
"""The first of each measure is the one for a control that names none."""

IN_OTHER_UNITS = {
    "effort": ("effort_n", Measure.FORCE),
    "effort_size": ("effort_size_n", Measure.FORCE),
    "braking_effort": ("braking_effort_n", Measure.FORCE),
    "fuel": ("fuel_m3", Measure.VOLUME),
    "water": ("water_m3", Measure.VOLUME),
}
"""The reading that takes the place of each of these on an instrument that is marked in that measure."""


def _lever(name: str, control: Control) -> Meaning:
    return Meaning(name, control.value, Measure.SHARE, (), control, Manner.SLIDE)


def _switch(name: str, control: Control, manner: Manner = Manner.TOGGLE, words: str = "Off On") -> Meaning:
    return Meaning(name, control.value, Measure.STATE, tuple(words.split()), control, manner)


_OPENING = "Shut Open"
_ASPECTS = ("Stop", "Stop and proceed", "Restricting", *["Approach"] * 3, *["Clear"] * 2)
_TYPES = {
    "SPEEDOMETER": Meaning("Speed", "wheel_speed_mps", Measure.SPEED),
    "SPEED_PROJECTED": Meaning("Speed in a minute", "projected_speed_mps", Measure.SPEED),
    "SPEEDLIMIT": Meaning("Speed limit", "limit_mps", Measure.SPEED),
    "SPEEDLIM_DISPLAY": Meaning("Limit at the next signal", "signal_limit_mps", Measure.SPEED),
    "ACCELEROMETER": Meaning("Acceleration", "acceleration_mps2", Measure.ACCELERATION),
    "ORTS_ODOMETER": Meaning("Distance", "distance_m", Measure.DISTANCE),
    "MAIN_RES MAIN_RES_PIPE": Meaning("Main reservoir", "main_pa", Measure.PRESSURE),
    "EQ_RES": Meaning("Equalising reservoir", "equalising_pa", Measure.PRESSURE),
    "BRAKE_PIPE": Meaning("Brake pipe", "pipe_pa", Measure.PRESSURE),
    "BRAKE_CYL": Meaning("Brake cylinder", "cylinder_pa", Measure.PRESSURE),
    "VACUUM_RESERVOIR_PRESSURE": Meaning("Vacuum reservoir", "auxiliary_pa", Measure.PRESSURE),
    "STEAM_PR": Meaning("Boiler", "boiler_pa", Measure.PRESSURE),
    "STEAMCHEST_PR": Meaning("Steam chest", "chest_pa", Measure.PRESSURE),
    "AMMETER LOAD_METER": Meaning("Motor current", "effort", Measure.CURRENT),
    "AMMETER_ABS": Meaning("Motor current", "effort_size", Measure.CURRENT),
    "TRACTION_BRAKING ORTS_SIGNED_TRACTION_BRAKING": Meaning("Tractive effort", "effort", Measure.CURRENT),
    "DYNAMIC_BRAKE_FORCE": Meaning("Dynamic brake effort", "braking_effort", Measure.CURRENT),
    "LINE_VOLTAGE": Meaning("Line voltage", "line_live", Measure.VOLTAGE),
    "RPM": Meaning("Engine speed", "rpm", Measure.NUMBER),
    "FUEL_GAUGE": Meaning("Fuel", "fuel", Measure.SHARE),
    "TENDER_WATER": Meaning("Water", "water", Measure.SHARE),
    "BOILER_WATER": Meaning("Water glass", "glass", Measure.SHARE),
    "FIREBOX": Meaning("Fire", "fire", Measure.SHARE, (), Control.SHOVEL, Manner.HOLD),
    "CLOCK": Meaning("Time", "clock_s", Measure.TIME),
    "ORTS_HOURDIAL": Meaning("Time", "hours", Measure.TIME),
    "ORTS_MINUTEDIAL": Meaning("Time", "minutes", Measure.TIME),
    "ORTS_SECONDDIAL": Meaning("Time", "seconds", Measure.TIME),
    "THROTTLE THROTTLE_DISPLAY": _lever("Throttle", Control.THROTTLE),
    "REGULATOR": _lever("Regulator", Control.THROTTLE),
    "CUTOFF REVERSER_PLATE": _lever("Cut-off", Control.REVERSER),
    "TRAIN_BRAKE": _lever("Train brake", Control.TRAIN_BRAKE),
    "ENGINE_BRAKE BRAKEMAN_BRAKE": _lever("Engine brake", Control.ENGINE_BRAKE),
    "DYNAMIC_BRAKE DYNAMIC_BRAKE_DISPLAY": _lever("Dynamic brake", Control.DYNAMIC_BRAKE),
    "BLOWER": _lever("Blower", Control.BLOWER),
    "DAMPERS_FRONT DAMPERS_BACK": _lever("Dampers", Control.DAMPERS),
    "FIREHOLE": _lever("Fire door", Control.FIRE_DOOR),
    "WATER_INJECTOR1": _lever("Injector 1", Control.INJECTOR_1),
    "WATER_INJECTOR2": _lever("Injector 2", Control.INJECTOR_2),
    "CP_HANDLE CPH_DISPLAY": Meaning(
        "Power and brake", "combined", Measure.SHARE, (), Control.THROTTLE, Manner.COMBINED
    ),
    "DIRECTION DIRECTION_DISPLAY": Meaning(
        "Reverser", "direction", Measure.STATE, ("Reverse", "Neutral", "Forward"), Control.REVERSER, Manner.STEP
    ),
    "GEARS GEARS_DISPLAY": _switch("Gear", Control.GEAR, Manner.STEP, "Neutral 1 2 3 4 5 6 7 8 9 10"),
    "FRONT_HLIGHT": _switch("Headlights", Control.HEADLIGHTS, Manner.STEP, "Off Dim Bright"),
    "HORN": _switch("Horn", Control.HORN, Manner.HOLD),
    "WHISTLE": _switch("Whistle", Control.HORN, Manner.HOLD),
    "BELL": _switch("Bell", Control.BELL, Manner.HOLD),
    "SANDERS SANDING": _switch("Sander", Control.SANDER, Manner.HOLD),
    "RESET": _switch("Alerter button", Control.ALERTER, Manner.HOLD, "Up Pressed"),
    "ORTS_BAILOFF": _switch("Bail-off", Control.BAIL_OFF, Manner.HOLD),
    "WIPERS": _switch("Wipers", Control.WIPERS),
    "EXTERNALWIPERS ORTS_2DEXTERNALWIPERS": Meaning("Wipers", Control.WIPERS.value, Measure.SWEEP),
    "PANTOGRAPH PANTOGRAPH2 PANTOGRAPHS_4 PANTOGRAPHS_4C PANTOGRAPHS_5": _switch(
        "Pantograph", Control.PANTOGRAPH, words="Down Up"
    ),
    "PANTO_DISPLAY": Meaning("Pantograph", "pantograph_raised", words=("Down", "Up")),
    "ORTS_CABLIGHT": _switch("Cab light", Control.CAB_LIGHT),
    "ORTS_MIRRORS MIRRORS": _switch("Mirrors", Control.MIRRORS, words="Folded Out"),
    "ORTS_LEFTDOOR LEFTDOOR": _switch("Left doors", Control.DOORS_LEFT, words=_OPENING),
    "ORTS_RIGHTDOOR RIGHTDOOR": _switch("Right doors", Control.DOORS_RIGHT, words=_OPENING),
    "DOORS_DISPLAY": Meaning("Doors", "doors", words=("Shut", "Open")),
    "CYL_COCKS": _switch("Cylinder cocks", Control.CYLINDER_COCKS, words=_OPENING),
    "STEAM_INJ1": _switch("Injector 1", Control.INJECTOR_1),
    "STEAM_INJ2": _switch("Injector 2", Control.INJECTOR_2),
    "ORTS_PLAYER_DIESEL_ENGINE": _switch("Diesel engine", Control.DIESEL_ENGINE),
    "ORTS_HELPERS_DIESEL_ENGINES": _switch("Helper engines", Control.HELPER_ENGINES),
    "ORTS_CIRCUIT_BREAKER_DRIVER_CLOSING_ORDER ORTS_CIRCUIT_BREAKER_DRIVER_CLOSING_AUTHORIZATION": _switch(
        "Breaker", Control.BREAKER, words="Open Closed"
    ),
    "ORTS_CIRCUIT_BREAKER_CLOSED": Meaning("Breaker", "powered", words=("Open", "Closed")),
    "ORTS_CIRCUIT_BREAKER_OPEN": Meaning("Breaker", "unpowered", words=("Closed", "Open")),
    "EMERGENCY_BRAKE": Meaning("Emergency brake", "emergency", manner=Manner.EMERGENCY),
    "ALERTER_DISPLAY": Meaning("Alerter", "alarm", words=("Quiet", "Alarm", "Penalty")),
    "OVERSPEED": Meaning("Overspeed lamp", "overspeed"),
    "PENALTY_APP": Meaning("Penalty brake", "penalty"),
    "WHEELSLIP": Meaning("Wheel slip lamp", "slipping"),
    "FRICTION_BRAKING": Meaning("Friction brake", "braking"),
    "ASPECT_DISPLAY": Meaning("Next signal", "aspect", words=_ASPECTS),
}
MEANINGS = {shows: meaning for types, meaning in _TYPES.items() for shows in types.split()}


def meaning_of(shows: str) -> Meaning:
    """What is not simulated stays at rest."""
    name = shows.removeprefix("ORTS_").replace("_", " ").capitalize()
    return MEANINGS.get(shows) or Meaning(name, "", words=("Not in use",))


class Combination(NamedTuple):
    """A handle that gives power on one side of `split`, and works a brake on the other."""

    brake: Control = Control.DYNAMIC_BRAKE
    split: float = 0.5

    def position(self, throttle: float, brake: float) -> float:
        return self.split * (1 - throttle) if throttle else self.split + (1 - self.split) * brake

    def settings(self, position: float) -> tuple[float, float]:
        """Of the throttle and the brake."""
        return max(1 - position / self.split, 0.0), max((position - self.split) / (1 - self.split), 0.0)


def combination_of(engine: Engine) -> Combination:
    brake = Control.TRAIN_BRAKE if engine.combined.lower() == "train" else Control.DYNAMIC_BRAKE
    return Combination(brake, min(max(engine.combined_split, 0.05), 0.95))


def derived(readings: dict[str, float], combination: Combination) -> dict[str, float]:
    reverser, effort, effort_n = readings[Control.REVERSER], readings["effort"], readings["effort_n"]
    clock_s = readings["clock_s"]
    return {
        "direction": 1 + (reverser > 0) - (reverser < 0),
        "combined": combination.position(readings[Control.THROTTLE], readings[combination.brake]),
        "doors": max(readings[Control.DOORS_LEFT], readings[Control.DOORS_RIGHT]),
        "unpowered": 1 - readings["powered"],
        "effort_size": abs(effort),
        "effort_size_n": abs(effort_n),
        "braking_effort": max(-effort, 0.0),
        "braking_effort_n": max(-effort_n, 0.0),
        "hours": clock_s / 3600 % 12,
        "minutes": clock_s / 60 % 60,
        "seconds": int(clock_s % 60),
    }
