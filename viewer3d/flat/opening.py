"""Stands in for a flat viewer for the few frames in which it is made aside and the simulator surveys its areas."""

from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple

from common.arrays import F64
from simulator.queries import NotYet
from simulator.snapshot import Snapshot
from simulator.tower.views import SurveyAreas
from viewer3d.flat.seam import Doors, FlatViewer, Hands
from viewer3d.ui import theme
from viewer3d.ui.box import Box

if TYPE_CHECKING:
    from viewer3d.panels.drawing import Canvas

READING = "Reading the track..."


class Notice(NamedTuple):
    box: Box
    text: str

    def paint(self, canvas: "Canvas") -> None:
        canvas.text(*self.box.middle, self.text, theme.DIM, 18, align=0.5)


class Opening:
    is_typing = False

    def __init__(self, simulator: Doors, coming: Future[FlatViewer], *, needs_lines: bool) -> None:
        self._simulator, self._coming, self._asked = simulator, coming, SurveyAreas(needs_lines)
        self._point_m: F64 | None = None

    def opened(self) -> FlatViewer | None:
        """Call it once a frame, until it gives the viewer."""
        if not (self._coming.done() and self._survey()):
            return None
        viewer = self._coming.result()
        if self._point_m is not None:
            viewer.go_to(self._point_m)
        return viewer

    def step(self, hands: Hands, snapshot: Snapshot, real_s: float) -> Notice:
        return Notice(hands.box, READING)

    def back(self) -> bool:
        return False

    def go_to(self, point_m: F64) -> None:
        self._point_m = point_m

    def _survey(self) -> bool:
        try:
            return self._simulator.query(self._asked)
        except NotYet:  # A far simulator holds up no frame here.
            return True
