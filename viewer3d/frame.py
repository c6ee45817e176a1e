"""The RenderFrame: all that the render thread needs to draw one frame, and all that it may look at.

The updater makes a new one each frame from fresh, read-only arrays and small records, so it can go on to the next
while this one is drawn.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from common.arrays import F32
from viewer3d.cabs.cab_frame import CabFrame
from viewer3d.world import World

if TYPE_CHECKING:
    from viewer3d.flat.surround import FlatFrame
    from viewer3d.windows.tab import Window


class Row(NamedTuple):
    label: str
    text: str
    fill: float | None = None
    """0 to 1, for a bar."""


Groups = tuple[tuple[str, tuple[Row, ...]], ...]
"""Rows under their headings."""


class Driving(NamedTuple):
    speed: str
    speed_unit: str
    limit: str
    speeding: bool
    handles: tuple[Row, ...]
    gauges: tuple[Row, ...]
    clock: str
    badges: tuple[str, ...]
    line: tuple[Row, ...]
    advice: str
    advice_keys: str = ""
    """What puts it right. Here and in rows of keys, chords are parted by tabs."""
    strip: tuple[Row, ...] = ()
    """If there are any, they are shown in one line in place of the panel, which would hide the cab's desk."""


class Graph(NamedTuple):
    """Values along the train, front first."""

    title: str
    unit: str
    series: tuple[tuple[str, F32], ...]


class Tone(Enum):
    PLAIN = auto()
    DIM = auto()
    ACCENT = auto()
    GOOD = auto()
    CAUTION = auto()
    DANGER = auto()


class Sign(NamedTuple):
    at: float
    """From 0 at the train to 1 at the top of the monitor."""
    label_at: float
    distance: str
    label: str
    tone: Tone
    speed: str = ""
    is_lamp: bool = False


class Monitor(NamedTuple):
    height: float
    signs: tuple[Sign, ...]
    clear_to: float
    brake_at: float | None = None
    brake: str = ""
    brake_tone: Tone = Tone.DIM


class NextStop(NamedTuple):
    station: str
    booked: str
    status: str
    tone: Tone


class Line(NamedTuple):
    cells: tuple[str, ...]
    tone: Tone = Tone.PLAIN
    is_chosen: bool = False
    fill: float | None = None
    """0 to 1, for a bar at the end of the first cell."""


class Card(NamedTuple):
    kind: str
    title: str
    lines: tuple[Line, ...]
    columns: tuple[float, ...] = (0.0,)
    """Where each cell starts, as a share of the width."""
    heading: tuple[str, ...] = ()
    keys: str = ""
    tone: Tone = Tone.ACCENT
    in_view: tuple[float, float] | None = None
    """The share of all its lines at which these begin and end, if there are more."""


class Label(NamedTuple):
    text: str
    at: tuple[float, float]
    """As `Pointer.at`."""


class Hud(NamedTuple):
    driving: Driving | None = None
    monitor: Monitor | None = None
    next_stop: NextStop | None = None
    card: Card | None = None
    graphs: tuple[Graph, ...] = ()
    messages: tuple[str, ...] = ()
    help: Groups = ()
    paused: bool = False
    paused_keys: tuple[Row, ...] = ()
    show_threads: bool = False
    label: Label | None = None
    prompt: Groups = ()
    """What can be done where the player is."""
    load: tuple[Line, ...] = ()
    """Who and what is aboard."""
    window: "Window | None" = None
    at_desk: bool = False
    """A cab is drawn round the player, and its controls must stay in view."""
    flat: "FlatFrame | None" = None
    """The map or the tower panel."""


class RenderFrame(NamedTuple):
    world: World | None
    """None while the window is minimised, and with no 3D view."""
    hud: Hud
    scene_version: int
    settled: bool = True
    """All the scenery in view is loaded."""
    requests: tuple[str, ...] = ()
    """What the player has asked of the window: "quit", "screenshot" or "full screen"."""
    cab: CabFrame | None = None
    others: "tuple[FlatFrame | None, ...]" = ()
    """For each of the further windows. None closes it."""
