"""What viewers see of the simulator: small frozen records and fresh read-only arrays, from `Simulator.snapshot`.

The simulator moves in whole ticks. A viewer carries each car on by `speed_mps * pending_s`, so that motion is smooth
at any frame rate. Quantities are SI; viewers choose the units to show.
"""

import msgspec

from common.arrays import F64, U8, Records
from msts.stock import Vehicle
from msts.stock_looks import Seat
from physics.controls import Gauge as Gauge
from physics.controls import Handle as Handle
from physics.controls import Quantity as Quantity
from simulator.activity.views import ActivityView
from simulator.messages import Message as Message
from simulator.signals.crossings import CrossingApproach
from simulator.signals.state import SignalsSnapshot


class Load(msgspec.Struct, frozen=True):
    """A second shape drawn with a car: its freight, crew or details."""

    shape: str
    offset_m: tuple[float, float, float] = (0.0, 0.0, 0.0)
    flipped: bool = False
    sinks_m: float = 0.0
    """How far it goes down as the coal is burnt."""


class Interior(msgspec.Struct, frozen=True):
    """What a passenger sees: the car's own, or the demo coach's stretched to its length."""

    shape: str
    stand_in_shape: str
    stretch: float
    seats: tuple[Seat, ...]
    """At least one, where it is after stretching."""


class CarLook(msgspec.Struct, frozen=True):
    """What a viewer needs to draw a car. It does not change."""

    car_class: str
    """Chooses the viewer: "wagon", "diesel", "electric", "steam", or a plug-in's name."""
    name: str
    shape: str
    """The path of an existing shape file, with its textures beside it; a stand-in's if the car's own is missing."""
    stand_in_shape: str
    """The demo's nearest kind, for when `shape` turns out to be broken."""
    size_m: tuple[float, float, float]
    """Width, height and length."""
    wheel_radius_m: float
    driver_radius_m: float
    loads: tuple[Load, ...] = ()
    eye_m: tuple[float, float, float] | None = None
    """The driver's eye in the car's own frame; None if it has no cab."""
    file: str = ""
    """Its `.wag` or `.eng`, beside which its cab and sounds are found; empty if it was made in code."""
    vehicle: Vehicle | None = None
    """What that file says."""
    kind: str = "van"
    """The demo's nearest kind: a key of `demo.standins.VEHICLES`."""
    interior: Interior | None = None
    """None if it carries no passengers."""


class TrainSnapshot(msgspec.Struct, frozen=True):
    """Arrays have a row per car, front to rear. Each is in the car's own sense, so a flipped car needs no flag."""

    id: int
    cars: tuple[CarLook, ...]
    """The same tuple object from one snapshot to the next, until the train's make-up changes."""
    bogie_position_m: F64
    """(cars, 2, 3): the track's line under the car's own front (+Z) and rear bogie, in world coordinates."""
    bogie_forward: F64
    """(cars, 2, 3): the track's unit tangent there, towards the car's own front."""
    speed_mps: F64
    """Positive towards the car's own front."""
    rolled_m: F64
    """How far the wheels' treads have turned since the start, slip included, positive likewise."""
    roll_r: F64
    """Lean about the car's own length, positive lifting its right side: 0 unless it has overturned."""
    doings: Records
    """Of `physics.doings.DOING`."""


class PointsAhead(msgspec.Struct, frozen=True):
    distance_m: float
    facing: bool
    set_right: bool
    """Facing: the train will take the right-hand road. Trailing: they are set for the train."""


class Cab(msgspec.Struct, frozen=True):
    """What the player's driver sees. Ahead is the way the cab faces."""

    train: int
    """Index into `Snapshot.trains`."""
    car: int
    speed_mps: float
    limit_mps: float
    gradient: float
    """Rise per metre, ahead."""
    distance_m: float
    """Travelled since the start."""
    line_end_m: float
    """To the buffer stop ahead, as the points now lie; infinite if none is near."""
    points: PointsAhead | None
    handles: tuple[Handle, ...]
    """The handles worth a line on the HUD, for this kind of engine."""
    gauges: tuple[Gauge, ...]
    autopilot: bool
    advice: str
    """Why the train will not move, or what needs attention now; empty if nothing."""
    turned: bool = False
    """The driver faces the car's own rear (-Z), as from a cab at its other end."""
    manual: bool = False
    """The dispatcher has been told to set no route for the train."""


class Snapshot(msgspec.Struct, frozen=True):
    clock_s: float
    """Seconds since midnight of the first day, at the last tick."""
    pending_s: float
    """Clock time that has been given to `update` but is less than a tick."""
    trains: tuple[TrainSnapshot, ...]
    """The seat's own comes first. Those that others drive are left out while they are far from it."""
    cab: Cab
    points: U8
    """The exit each junction is set to, in the order of `Layout.junctions`."""
    messages: tuple[Message, ...]
    """The latest few confirmations and refusals."""
    finished: bool
    """The autopilot has brought the train to a stand at the end of its run."""
    signals: SignalsSnapshot = msgspec.field(default_factory=SignalsSnapshot)
    crossings: dict[int, CrossingApproach] = {}
    """By item id, the level crossings that have a train near."""
    activity: ActivityView = msgspec.field(default_factory=ActivityView)
    is_guest: bool = False
    """The seat has no train, and rides in this cab with no hand on its controls."""
