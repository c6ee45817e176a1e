"""What a flat viewer, such as the map or the tower panel, is given and must give.

    viewer = MapViewer(desk)                          # once, aside, when it is first opened: it asks nothing yet
    picture = viewer.step(hands, snapshot, real_s)    # each frame while it is open, on the updater
    picture.paint(canvas)                             # on the render thread, clipped to `hands.box`

It never knows whether it lies over the 3D view, has a window of its own, or runs alone. `FlatHost` draws the tabs, the
clock, messages and help round it. Positions are points from the window's top left, as on a `Canvas`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from common.arrays import F64
from simulator.activity.places import Places
from simulator.commands import Command
from simulator.queries import Answer, Query
from simulator.scenario import Scenario
from simulator.snapshot import Snapshot
from simulator.track.layout import Layout
from viewer3d.flat.aside import Aside, at_once
from viewer3d.roles.keys import KeyNames
from viewer3d.ui.box import Box, Point
from viewer3d.view import View

if TYPE_CHECKING:
    from viewer3d.panels.drawing import Canvas


class Doors(Protocol):
    def apply(self, command: Command) -> None: ...
    def query(self, request: Query[Answer]) -> Answer: ...


class Desk(NamedTuple):
    """All that a flat viewer may reach."""

    simulator: Doors
    scenario: Scenario
    """For what never changes: the track, the signals and the workings."""
    places: Places
    """Platforms and sidings."""
    route_name: str = ""
    metric: bool = True
    keys: KeyNames = KeyNames({})
    say: Callable[[str], None] = lambda text: None
    """Shows a line for a few seconds. The simulator's own messages are shown anyway."""
    turn_to: Callable[[str, F64], None] = lambda view, point_m: None
    """Changes to "map" or "tower", at a world point."""
    look_at: Callable[[F64, int | None], None] | None = None
    """Sends the 3D camera to a world point, and to the train of that working if one is given. None with no 3D view."""
    camera: Callable[[], View] | None = None
    roads: Callable[[], Layout | None] = lambda: None
    """Reads them."""
    aside: Aside = at_once


class Hands(NamedTuple):
    """What the player has done to the viewer since the last frame."""

    box: Box
    """Where it is to be drawn."""
    pointer: Point | None = None
    """None while it is outside the box."""
    click: Point | None = None
    """The left button has come up, without a drag."""
    right_click: Point | None = None
    drag: Point = (0.0, 0.0)
    """Right and down, with any button."""
    scroll: float = 0.0
    keys: tuple[str, ...] = ()
    """Ids from `roles/bindings.py` that were pressed, in order."""
    held: frozenset[str] = frozenset()
    """Ids whose keys are down, or were in this frame."""
    typed: str = ""
    """While `is_typing`: text, with "\\b" for Backspace. Then only "flat.up", ".down" and ".enter" come in `keys`."""


class Picture(Protocol):
    """Frozen, since the updater goes on to the next while it is painted."""

    def paint(self, canvas: "Canvas") -> None: ...


class FlatViewer(Protocol):
    @property
    def is_typing(self) -> bool:
        """A search box is open, so letters are text."""

    def step(self, hands: Hands, snapshot: Snapshot, real_s: float) -> Picture: ...

    def back(self) -> bool:
        """Esc: gives up what is half done or chosen. False if there was nothing, and then the host closes or pauses."""

    def go_to(self, point_m: F64) -> None:
        """Shows the place of a world point."""
