"""A map with north at the top: coloured lines, and labelled marks that keep clear of each other. It takes plain arrays.

    track, view = Lines(polylines), MapView()                        # once
    view.steer("map", box)                                           # each frame, for the mouse to pan and zoom it
    view.draw(box, [Stroke(track, theme.DIM)], [Marks(points_m, names)])
    picked = view.pick(x, y)

Positions are (n, 2) metres east and north, which is `[:, ::2]` of world positions. A box is left, top, width and height
in points. The view fits itself to what is drawn until it is panned or zoomed, or given something else to `fit`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from common.arrays import F64, I64
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.map_labels import Edges, LabelRoom
from viewer3d.ui.map_lines import Dashes, Lines, Packed, Window, add_discs, add_segments, crossing, nearest_segment
from viewer3d.ui.theme import Colour, packed

__all__ = ["Lines"]

MOST_MARKS = 150
"""Of each layer, in view at once."""

_Box = tuple[float, float, float, float]
_ZOOM_STEP = 1.3
_SCALES_PT_PER_M = (1e-5, 20.0)
_SMALLEST_FIT_M = 400.0
_REACH_PT = 8.0
_RELABEL = 1.6
"""Once the scale has changed by this much, each label looks for its best side again."""
_MOST_LABELS_TRIED = 72


class Stroke(NamedTuple):
    """The colour and the width are for all of the lines, or are arrays with a value for each polyline."""

    lines: Lines
    colour: Colour | Packed
    width_pt: float | F64 = 2.0

    def dashes(self, window: Window, pt_per_m: float) -> Dashes:
        segments, owners = self.lines.segments(pt_per_m)
        seen = crossing(segments, window)
        widths_pt = self.width_pt[owners[seen]] if isinstance(self.width_pt, np.ndarray) else self.width_pt
        return Dashes.of(segments.take(seen, axis=1), _colours(self.colour, owners[seen]), widths_pt)


class Marks(NamedTuple):
    """Earlier marks, and earlier layers of them, lie on top and get their labels first."""

    points_m: F64
    labels: Sequence[str] = ()
    colour: Colour | Packed = theme.TEXT
    radius_pt: float = 3.5
    label_colour: Colour = theme.TEXT
    bold: bool = False
    label_pt: float = theme.SMALL_PT
    plate: Colour = (*theme.BACKGROUND[:3], 0.7)
    """Behind each label."""
    gap_pt: float = 3.0
    """From the mark to its label. Minus infinity puts the label on the mark."""
    nudge_pt: F64 | float = 0.0
    """(n, 2): right and down from the points."""
    most: int = MOST_MARKS


class Picked(NamedTuple):
    layer: Stroke | Marks
    item: int
    """Which of the layer's polylines or marks."""
    point_m: F64


class MapView:
    def __init__(self) -> None:
        self.centre_m: F64 = np.zeros(2)
        self.pt_per_m = 1.0
        self.labelled: list[tuple[str, Edges]] = []
        """The labels that the last `draw` found room for, each with its edges."""
        self._is_fitted = True
        self._extent_m: F64 | None = None
        self.box: _Box = (0, 0, 1, 1)
        """As last drawn. A view that is only steered, on another thread than draws it, is told by `lay_in`."""
        self._strokes: Sequence[Stroke] = ()
        self._marks: Sequence[Marks] = ()
        self._room, self._labelled_at = LabelRoom(), 0.0

    def fit(self, points_m: F64) -> None:
        """Keeps these points in view, whatever the size of the box, until the next pan or zoom."""
        self._is_fitted = True
        self._extent_m = np.array([points_m.min(axis=0), points_m.max(axis=0)]) if len(points_m) else None

    def lay_in(self, box: _Box) -> None:
        self.box = box
        if self._is_fitted:
            self._refit()

    def window(self, margin_pt: float = 0.0) -> Window:
        east, north = self.centre_m.tolist()
        across_m, up_m = ((side / 2 + margin_pt) / self.pt_per_m for side in self.box[2:])
        return east - across_m, north - up_m, east + across_m, north + up_m

    def look_at(self, point_m: F64, pt_per_m: float | None = None) -> None:
        self.centre_m, self._is_fitted = point_m, False
        self.pt_per_m = min(max(pt_per_m or self.pt_per_m, _SCALES_PT_PER_M[0]), _SCALES_PT_PER_M[1])

    def pan(self, right_pt: float, down_pt: float) -> None:
        """Moves the map as a hand would."""
        self.look_at(self.centre_m - np.array([right_pt, -down_pt]) / self.pt_per_m)

    def zoom(self, steps: float, x: float, y: float, least_pt_per_m: float = 0.0) -> None:
        """What is under the point stays there."""
        before_m = self.to_world(x, y)
        self.look_at(self.centre_m, max(self.pt_per_m * _ZOOM_STEP**steps, min(least_pt_per_m, self.pt_per_m)))
        self.centre_m = self.centre_m + before_m - self.to_world(x, y)

    def to_screen(self, points_m: F64) -> F64:
        places: F64 = (points_m - self.centre_m) * (self.pt_per_m, -self.pt_per_m) + self.box_middle
        return places

    def to_world(self, x: float, y: float) -> F64:
        point_m: F64 = (np.array([x, y]) - self.box_middle) / (self.pt_per_m, -self.pt_per_m) + self.centre_m
        return point_m

    def steer(self, name: str, box: _Box) -> Picked | None:
        """Makes the box a widget: a drag pans, the wheel zooms, a double click fits again. Gives what is clicked."""
        io = imgui.get_io()
        imgui.set_cursor_screen_pos(box[:2])
        clicked = imgui.invisible_button(name, (max(box[2], 1), max(box[3], 1)))
        imgui.set_item_key_owner(imgui.Key.mouse_wheel_y)
        is_hovered = imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
        if imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
            self.pan(io.mouse_delta.x, io.mouse_delta.y)
        if is_hovered and io.mouse_wheel:
            self.zoom(io.mouse_wheel, io.mouse_pos.x, io.mouse_pos.y)
        if is_hovered and imgui.is_mouse_double_clicked(0):
            self._is_fitted = True
        is_still = imgui.get_mouse_drag_delta(0) == imgui.ImVec2(0, 0)
        return self.pick(io.mouse_pos.x, io.mouse_pos.y) if clicked and is_still else None

    def draw(
        self,
        box: _Box,
        strokes: Sequence[Stroke | Dashes],
        marks: Sequence[Marks] = (),
        pen: imgui.ImDrawList | None = None,
        covered: Sequence[Box] = (),
    ) -> None:
        """Into the current window, unless given another draw list. Later strokes lie on top. No label is `covered`."""
        pen, (x, y, width, height) = pen or imgui.get_window_draw_list(), box
        self._strokes, self._marks = [each for each in strokes if isinstance(each, Stroke)], marks
        self.lay_in(box)
        pen.push_clip_rect((x, y), (x + width, y + height), True)
        if afresh := not 1 / _RELABEL < self._labelled_at / self.pt_per_m < _RELABEL:
            self._labelled_at = self.pt_per_m
        self._room.begin(Box(*box), self._draw_lines(pen, strokes), covered, afresh=afresh)
        self._draw_marks(pen, marks)
        pen.pop_clip_rect()

    def pick(self, x: float, y: float) -> Picked | None:
        """Of what was last drawn: a mark within reach of the point, or else a line."""
        for marks in self._marks:
            off_pt = np.hypot(*(self.to_screen(marks.points_m) - (x, y)).T)
            if len(off_pt) and off_pt.min() <= marks.radius_pt + _REACH_PT:
                return Picked(marks, int(off_pt.argmin()), marks.points_m[off_pt.argmin()])
        for stroke in reversed(self._strokes):
            segments, owners = stroke.lines.segments(self.pt_per_m)
            if len(owners):
                index, share, off_m = nearest_segment(segments, *self.to_world(x, y))
                if off_m * self.pt_per_m <= _REACH_PT:
                    start_m, end_m = segments[:, index].reshape(2, 2)
                    return Picked(stroke, int(owners[index]), start_m + share * (end_m - start_m))
        return None

    @property
    def box_middle(self) -> tuple[float, float]:
        return self.box[0] + self.box[2] / 2, self.box[1] + self.box[3] / 2

    def _refit(self) -> None:
        if self._extent_m is None:
            self.fit(np.concatenate([np.empty((0, 2)), *(stroke.lines.points_m for stroke in self._strokes)]))
        if self._extent_m is not None:
            low_m, high_m = self._extent_m
            scales = 0.82 * np.maximum(self.box[2:], 1) / np.maximum(high_m - low_m, _SMALLEST_FIT_M)
            self.look_at((low_m + high_m) / 2, float(scales.min()))
            self._is_fitted = True

    def _draw_lines(self, pen: imgui.ImDrawList, strokes: Sequence[Stroke | Dashes]) -> F64:
        """Gives where they are, as (4, n)."""
        window = self.window(_REACH_PT)
        dashes = Dashes.joined(
            [each if isinstance(each, Dashes) else each.dashes(window, self.pt_per_m) for each in strokes]
        )
        (east, north), (x, y), scale = self.centre_m.tolist(), self.box_middle, self.pt_per_m
        places = dashes.ends_m * np.array([[scale], [-scale]] * 2) + dashes.nudge_pt
        places += np.array([[x - east * scale], [y + north * scale]] * 2)
        left, top, width, height = self.box
        seen = crossing(places, (left - _REACH_PT, top - _REACH_PT, left + width + _REACH_PT, top + height + _REACH_PT))
        shown: F64 = places.take(seen, axis=1)
        add_segments(pen, shown, dashes.colour[seen], dashes.width_pt[seen])
        return shown

    def _draw_marks(self, pen: imgui.ImDrawList, layers: Sequence[Marks]) -> None:
        left, top, width, height = self.box
        discs: list[tuple[F64, Packed, float]] = []
        named: list[tuple[int, int, list[float]]] = []
        for layer, marks in enumerate(layers):
            if not len(marks.points_m):
                continue
            places = self.to_screen(marks.points_m) + marks.nudge_pt
            xs, ys = places.T
            seen = np.flatnonzero((xs > left) & (xs < left + width) & (ys > top) & (ys < top + height))[: marks.most]
            if len(seen) and marks.radius_pt:
                discs.append((places[seen], _colours(marks.colour, seen), marks.radius_pt))
            if marks.labels and len(named) < _MOST_LABELS_TRIED:
                in_view = zip(seen.tolist(), places[seen].tolist(), strict=True)
                named += [(layer, index, at) for index, at in in_view if marks.labels[index]]
        if discs:
            self._room.avoid(_add_dots(pen, discs))
        self._draw_labels(pen, layers, named[:_MOST_LABELS_TRIED])

    def _draw_labels(
        self, pen: imgui.ImDrawList, layers: Sequence[Marks], named: list[tuple[int, int, list[float]]]
    ) -> None:
        io, self.labelled = imgui.get_io(), []
        fonts, px_per_pt = list(io.fonts.fonts), io.display_framebuffer_scale.x
        colours = [(packed(marks.plate), packed(marks.label_colour)) for marks in layers]
        for layer, index, (x, y) in named:
            marks = layers[layer]
            text = marks.labels[index]
            width, height = theme.text_size(text, marks.label_pt, marks.bold, 0, px_per_pt)
            if room := self._room.take(
                (layer, index, text), x, y, (width + 8, height + 2), marks.radius_pt + marks.gap_pt
            ):
                self.labelled.append((text, room))
                (plate, ink), (left, top, right, bottom) = colours[layer], room
                pen.add_rect_filled((left, top), (right, bottom), plate, 4)
                pen.add_text(fonts[marks.bold], marks.label_pt, (left + 4, top + 1), ink, text)


def _add_dots(pen: imgui.ImDrawList, layers: list[tuple[F64, Packed, float]]) -> F64:
    """Each on a dark rim. The first lies on top. Gives where they are."""
    counts = [len(places) for places, _, _ in layers]
    centres = np.concatenate([places for places, _, _ in layers]).repeat(2, axis=0)
    colours = np.concatenate([colours for _, colours, _ in layers]).repeat(2)
    radii = np.repeat([radius_pt for _, _, radius_pt in layers], 2 * np.array(counts)).astype(float)
    colours[1::2] = packed(theme.BACKGROUND)
    radii[1::2] += 1.5
    add_discs(pen, centres[::-1], colours[::-1], radii[::-1])
    return centres[::2]


def _colours(colour: Colour | Packed, which: I64) -> Packed:
    return colour[which] if isinstance(colour, np.ndarray) else np.full(len(which), packed(colour), np.uint32)
