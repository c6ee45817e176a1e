"""A flat cab in use: which view shows, how it sits in the window, and its quads, remade only for what has moved."""

import math
from collections.abc import Iterator
from concurrent.futures import Future

from msts.cab import Triple
from viewer3d.cabs.aim import Aim, faces_the_rear
from viewer3d.cabs.atlas import part_of
from viewer3d.cabs.cab_frame import PLAIN, CabFrame, Edges, upright
from viewer3d.cabs.faces import area_of, face_of
from viewer3d.cabs.framing import framing
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.instruments import Instruments
from viewer3d.cabs.library import CabLibrary
from viewer3d.cabs.lighting import CabLighting
from viewer3d.cabs.meanings import Measure
from viewer3d.cabs.panel import WIDTH, Art, Panel
from viewer3d.cabs.sources import FlatSource
from viewer3d.cabs.spots import Spot, halos, is_hinted
from viewer3d.moment import Moment
from viewer3d.things import Things

_SWING_R = 0.05
"""Looking aside by this much, which a tap of a key does, brings the next view."""
_REST_S = 0.2
_BACKLIGHT_GLOW = 0.75
_SMALLEST_HALO, _SHORTEST_TRAVEL, _SHORTEST_FADE = 20.0, 50.0, 160.0
"""In panel units."""


class FlatCab:
    def __init__(
        self,
        source: FlatSource,
        library: CabLibrary,
        instruments: Instruments,
        lighting: CabLighting,
        eye_m: Triple | None,
        turned: bool,
    ) -> None:
        """`eye_m` is for a cab that was made for another engine."""
        self.instruments, self.is_ready = instruments, False
        self._source, self._library, self._lighting, self._eye_m = source, library, lighting, eye_m
        views = source.cab.views
        self._ahead_deg = views[0].direction_deg[1]
        self._turned = turned != faces_the_rear(self._ahead_deg)
        self._order = sorted(
            source.views, key=lambda view: (views[view].direction_deg[1] - self._ahead_deg + 180) % 360
        )
        self._view = self._shown_view = 0
        self._panel: Panel | None = None
        self._arts: dict[Indicator, Art] = {}
        self._faces: dict[Indicator, bytes] = {}
        self._framed_for: object = None
        self._framing = framing(WIDTH * 0.75, 0.0, (), 1.0)
        self._backdrop = self._cover = b""
        self._spots: list[Spot] = []
        self._pan = self._swing_r = self._now_s = self._turned_at_s = 0.0
        self._has_swung = False

    def aim(self, turn_r: tuple[float, float], zoom: float, aspect: float, fireman: bool) -> Aim:
        """A picture cannot be zoomed, and is the same for both of the crew."""
        self._look_aside(turn_r[0])
        self._take_panel()
        view = self._source.cab.views[self._shown_view]
        pitch_deg, yaw_deg, _ = view.direction_deg
        if self._panel:
            self._frame(self._panel, math.radians(pitch_deg), aspect, self._pan + turn_r[1] * self._panel.height)
        framed = self._framing
        aim = Aim(
            self._eye_m or view.eye_m, math.radians(yaw_deg) + framed.yaw_r, framed.pitch_r, framed.field_of_view_r
        )
        return aim.turned_round() if self._turned else aim

    def show(self, moment: Moment) -> tuple[CabFrame | None, Things]:
        self._now_s += moment.elapsed.real_s
        panel, coming = self._panel, self._wanted_panel()
        self.is_ready = coming.done() and (coming.result() is None or coming.result() is panel)
        for indicator in self.instruments.update(moment):
            if art := self._arts.get(indicator):
                self._faces[indicator] = face_of(indicator, art)
        if not panel:
            return None, Things()
        quads = [self._backdrop, *self._faces.values()]
        if moment.hint:
            brake = self.instruments.combination.brake
            areas = [art.place for each, art in self._arts.items() if is_hinted(each, moment.hint, brake)]
            quads.append(halos(areas, panel.halo, _SMALLEST_HALO, self._now_s))
        subject = self, self._shown_view
        return CabFrame(
            panel.atlas, b"".join(quads), self._framing.window, self._lighting.colour, self._cover, subject
        ), Things()

    def spots(self) -> list[Spot]:
        return self._spots

    def _look_aside(self, turn_r: float) -> None:
        """One view for each movement of the head, however long."""
        if self._now_s - self._turned_at_s > _REST_S:
            self._swing_r, self._has_swung = self._swing_r * (not self._has_swung), False
        if turn_r:
            self._turned_at_s = self._now_s
            self._swing_r = turn_r + self._swing_r * (self._swing_r * turn_r > 0)
        if abs(self._swing_r) > _SWING_R and not self._has_swung:
            place = self._order.index(self._view) + (1 if self._swing_r > 0 else -1)
            self._view, self._has_swung, self._pan = self._order[min(max(place, 0), len(self._order) - 1)], True, 0.0

    def _wanted_panel(self) -> Future[Panel | None]:
        return self._library.panel(self._source, self._view, self._lighting.best_of(self._source.lights))

    def _take_panel(self) -> None:
        """The last one stays until the one that is wanted has loaded."""
        coming = self._wanted_panel()
        if not coming.done() or (panel := coming.result()) is self._panel:
            return
        if not panel:
            self._order = [view for view in self._order if view != self._view or view == self._shown_view]
            self._view = self._shown_view
            return
        self._panel, self._shown_view = panel, self._view
        self._arts = {self.instruments.indicators[index]: art for index, art in panel.arts.items()}
        self._faces = {indicator: face_of(indicator, art) for indicator, art in self._arts.items()}
        self._framed_for = None

    def _frame(self, panel: Panel, pitch_down_r: float, aspect: float, pan: float) -> None:
        if self._framed_for == (aspect, pan):
            return
        areas = {indicator: area_of(indicator, art) for indicator, art in self._arts.items()}
        needed = [area for indicator, area in areas.items() if indicator.measure != Measure.SWEEP]
        self._framing = framing(panel.height, pitch_down_r, needed, aspect, pan)
        self._pan, window = self._framing.pan, self._framing.window
        self._framed_for = aspect, self._pan
        self._backdrop = _backdrop(panel, window)
        self._cover = b"".join(upright(part_of(panel.picture.place, shares), shares) for shares in panel.opaque)
        self._spots = [_spot(indicator, area, window) for indicator, area in areas.items()]


def _backdrop(panel: Panel, window: Edges) -> bytes:
    whole, cell, glow = panel.picture.place, panel.picture.cells[0], panel.picture.is_lit
    parts = [(part_of(whole, shares), part_of(cell, shares)) for shares in panel.solid]
    quads = [upright(place, each, PLAIN, glow) for place, each in (*parts, *_surround(panel, window))]
    quads += [upright(each.place, each.cells[0], PLAIN, _BACKLIGHT_GLOW) for each in panel.backlights]
    return b"".join(quads)


def _surround(panel: Panel, window: Edges) -> Iterator[tuple[Edges, Edges]]:
    """Places and cells. What falls outside the window costs nothing."""
    height, (left_cell, top_cell, right_cell, bottom_cell) = panel.height, panel.surround
    left, top = (min(each, -_SHORTEST_FADE) for each in window[:2])
    right, bottom = max(window[2], WIDTH + _SHORTEST_FADE), max(window[3], height + _SHORTEST_FADE)
    yield (0.0, top, WIDTH, 0.0), top_cell
    yield (0.0, height, WIDTH, bottom), bottom_cell
    for start, end, cell in ((left, 0.0, left_cell), (WIDTH, right, right_cell)):
        yield (start, top, end, 0.0), part_of(cell, (0, 0, 1, 0))
        yield (start, 0.0, end, height), cell
        yield (start, height, end, bottom), part_of(cell, (0, 1, 1, 1))


def _spot(indicator: Indicator, area: Edges, window: Edges) -> Spot:
    """MSTS turns a reverser that moves sideways the other way from what its file says."""
    control, (x, y, _, bottom) = indicator.control, window
    scale = 1 / (bottom - y)
    backwards = control.backwards != (control.shows == "DIRECTION" and not control.vertical)
    length = max(control.box[2 + control.vertical], _SHORTEST_TRAVEL) * scale * (-1 if backwards else 1)
    shown = ((area[0] - x) * scale, (area[1] - y) * scale, (area[2] - x) * scale, (area[3] - y) * scale)
    return Spot(indicator, shown, (0.0, length) if control.vertical else (length, 0.0))
