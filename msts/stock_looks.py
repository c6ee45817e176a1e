"""The records of a `.wag` or `.eng` that only the viewer needs: seats, the 3D cab, lights, loads and smoke.

Positions are in the vehicle's own frame: x right, y up, z forward, from rail level at mid-length.
"""

from typing import Annotated, NewType

from msts.quantities import LENGTH, TIME
from msts.stock_keys import Key, Numbers, Record

Argb = NewType("Argb", int)
"""A colour as 0xAARRGGBB."""


class Seat(Record, frozen=True):
    """A passenger's viewpoint."""

    shape: Annotated[str, Key("PassengerCabinFile")] = ""
    """The interior, beside the vehicle's file."""
    head_m: Annotated[Numbers, Key("PassengerCabinHeadPos", LENGTH)] = ()
    start_deg: Annotated[Numbers, Key("StartDirection")] = ()
    """Pitch, which is positive downwards, and yaw, which is positive to the right."""
    limit_deg: Annotated[Numbers, Key("RotationLimit")] = ()
    sound: Annotated[str, Key("Sound")] = ""


class Cab3D(Record, frozen=True):
    """The driver's eye is `Wagon.cab_eye_m`. Angles are as a `Seat`'s."""

    shape: Annotated[str, Key("ORTS3DCab/ORTS3DCabFile")] = ""
    """In the vehicle's `CABVIEW3D` folder."""
    start_deg: Annotated[Numbers, Key("ORTS3DCab/StartDirection")] = ()
    limit_deg: Annotated[Numbers, Key("ORTS3DCab/RotationLimit")] = ()


class FreightAnim(Record, frozen=True):
    """A second shape. As coal in a bunker, it sinks from `full_m` to `empty_m` as that is burnt."""

    shape: Annotated[str, Key(".")] = ""
    full_m: Annotated[float, Key(".", LENGTH, item=1)] = 0.0
    empty_m: Annotated[float, Key(".", LENGTH, item=2)] = 0.0
    sinks: Annotated[float, Key(".", item=3)] = 1.0


class LightState(Record, frozen=True):
    duration_s: Annotated[float, Key("Duration", TIME)] = 0.0
    colour: Annotated[Argb, Key("LightColour")] = Argb(0)
    position_m: Annotated[Numbers, Key("Position", LENGTH)] = ()
    azimuth_deg: Annotated[Numbers, Key("Azimuth")] = ()
    """Three angles that bound where it is seen from. 0 is ahead and 180 behind."""
    elevation_deg: Annotated[Numbers, Key("Elevation")] = ()
    blends: Annotated[float, Key("Transition")] = 0.0
    """Into the next state, if not 0."""
    radius_m: Annotated[float, Key("Radius", LENGTH)] = 0.0
    """The width of a glow, or of a cone at its far end."""
    angle_deg: Annotated[float, Key("Angle")] = 0.0


class Conditions(Record, frozen=True):
    """When a light is on. 0 means always."""

    headlight: Annotated[int, Key("Headlight")] = 0
    """1 off, 2 dim, 3 bright, 4 dim or bright, 5 off or bright, 6 off or dim."""
    unit: Annotated[int, Key("Unit")] = 0
    """1 in the middle, 2 first, 3 last, 4 last and reversed, 5 first and reversed."""
    penalty: Annotated[int, Key("Penalty")] = 0
    """1 without the emergency brake, 2 with it."""
    control: Annotated[int, Key("Control")] = 0
    """1 AI, 2 the player."""
    service: Annotated[int, Key("Service")] = 0
    """1 loose stock, 2 in service."""
    time_of_day: Annotated[int, Key("TimeOfDay")] = 0
    """1 day, 2 night."""
    weather: Annotated[int, Key("Weather")] = 0
    """1 clear, 2 rain, 3 snow."""
    coupling: Annotated[int, Key("Coupling")] = 0
    """Coupled at 1 the front only, 2 the rear only, 3 both."""


class Light(Record, frozen=True):
    kind: Annotated[int, Key("Type")] = 0
    """0 a glow, 1 a cone that lights the scene."""
    conditions: Annotated[Conditions | None, Key("Conditions")] = None
    fade_in_s: Annotated[float, Key("FadeIn", TIME)] = 0.0
    fade_out_s: Annotated[float, Key("FadeOut", TIME)] = 0.0
    bounces: Annotated[int, Key("Cycle")] = 0
    """If not 0, the states run forwards and then back."""
    states: Annotated[tuple[LightState, ...], Key("States/State")] = ()


class Emitter(Record, frozen=True):
    """Where smoke or steam comes out."""

    name: str
    """In lower case: "exhaust1", "stackfx", "cylindersfx"."""
    position_m: Numbers
    direction: Numbers
    width_m: float


def steady_light(
    when: Conditions, position_m: Numbers, colour: Argb, width_m: float = 0.3, angle_deg: float = 0.0
) -> Light:
    """One that faces out of the end where it is. With an angle, it is a cone."""
    azimuth_deg = (0.0 if position_m[2] > 0 else 180.0,) * 3
    state = LightState(0.0, colour, position_m, azimuth_deg, radius_m=width_m, angle_deg=angle_deg)
    return Light(int(angle_deg > 0), when, 0.2, 0.3, states=(state,))
