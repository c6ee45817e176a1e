"""A cab, as its `.cvf` file describes it: the views out of it and the controls drawn over them.

`msts.cab_file` has `read_cab` and `write_cab`. Places are on a canvas of 640 by 480, from the top left, which is
stretched over the view's picture whatever that picture's size and shape. Values are in each control's own `units`.
"""

from enum import StrEnum

import msgspec

CANVAS = (640, 480)

Box = tuple[float, float, float, float]
"""Left, top, width and height."""
Colour = tuple[int, int, int]
Triple = tuple[float, float, float]
WHITE: Colour = (255, 255, 255)


class CabView(msgspec.Struct, frozen=True):
    picture: str
    eye_m: Triple
    """In the vehicle's frame."""
    direction_deg: Triple = (0.0, 0.0, 0.0)
    """Pitch downwards, yaw to the right, and roll."""


class _Control(msgspec.Struct, frozen=True, kw_only=True, tag=True):
    shows: str
    """The first word of its `Type`, in capitals: SPEEDOMETER, THROTTLE."""
    box: Box
    graphic: str = ""
    scale: tuple[float, float] = (0.0, 1.0)
    units: str = ""
    """In capitals, with underscores between the words."""
    style: str = ""
    vertical: bool = False
    backwards: bool = False
    """It increases anticlockwise, or towards the left or the top."""
    view: int = 0


class Dial(_Control, frozen=True, kw_only=True):
    """The graphic is a needle that points up. An analogue clock is three: ORTS_HOURDIAL, ORTS_MINUTEDIAL and so on."""

    sweep_deg: tuple[float, float] = (0.0, 360.0)
    """Clockwise from twelve o'clock, at the two ends of the scale."""
    pivot: float | None = None
    """Down from the top of the box; half its height if None."""


class Colours(msgspec.Struct, frozen=True):
    first: Colour = WHITE
    beyond: float | None = None
    """The value past which `second` takes over."""
    second: Colour = WHITE


class Gauge(_Control, frozen=True, kw_only=True):
    """A bar (SOLID, LIQUID) cut from `area` of the graphic, or a POINTER of that size which slides along the box."""

    area: Box = (0.0, 0.0, 0.0, 0.0)
    angle_deg: float = 0.0
    positive: Colours | None = None
    negative: Colours | None = None


class Firebox(_Control, frozen=True, kw_only=True):
    """The graphic is the fire. The coal rises in front of it."""

    coal: str = ""


class Action(StrEnum):
    LEVER = "Lever"
    TWO_STATE = "TwoState"
    TRI_STATE = "TriState"
    MULTI_STATE = "MultiState"
    COMBINED = "CombinedControl"
    DISPLAY = "MultiStateDisplay"
    SIGNAL = "CabSignalDisplay"
    ANIMATED = "ORTSAnimatedDisplay"


class Frames(_Control, frozen=True, kw_only=True):
    """A lever, switch or lamp. The graphic is a grid of pictures of it, numbered along each row in turn."""

    action: Action
    grid: tuple[int, int, int]
    """Frames, columns and rows."""
    positions: tuple[int, ...] = ()
    values: tuple[float, ...] = ()
    """Frame `positions[k]` shows from `values[k]`. A display has a value for each frame, and no positions."""
    flashing: tuple[int, ...] = ()
    """The frames of a display that flash."""
    mouse: bool = False
    cycle_s: float = 2.0
    """An animated display runs through its frames and back in this time."""


class Digital(_Control, frozen=True, kw_only=True):
    """A number, or the time if it shows CLOCK: then its style is 12HOUR or 24HOUR, and any decimals add the seconds."""

    decimals: int = 0
    finer_below: float = 0.0
    """Smaller values get one more decimal."""
    leading_zeros: int = 0
    justification: int = 0
    """1 is centred, 2 left and 3 right."""
    positive: Colours | None = None
    negative: Colours | None = None
    font_size: float = 8.0
    """In points, on the canvas."""
    angle_deg: float = 0.0


CabControl = Dial | Gauge | Firebox | Frames | Digital


class Cab(msgspec.Struct, frozen=True):
    views: tuple[CabView, ...]
    """Ahead, and then as a rule to the left and to the right. A 3D cab needs none."""
    controls: tuple[CabControl, ...]
    """In the order in which they are drawn."""
