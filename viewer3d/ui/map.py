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
from viewer3d.ui.map_lines import Lines, Packed, add_segments, nearest_segment
from viewer3d.ui.theme import Colour, font, packed

__all__ = ["Lines"]

MOST_MARKS = 150
"""Of each layer, in view at once."""

_Box = tuple[float, float, float, float]
_ZOOM_STEP = 1.3
_SCALES_PT_PER_M = (1e-5, 20.0)
_SMALLEST_FIT_M = 400.0
_REACH_PT = 8.0
_MOST_LABELS_TRIED = 48
_CELL_PT = 6.0
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.9, -0.8), (-0.9, 0.8), (0.9, 0.8), (-0.9, -0.8))
"""Where a label may go, in order of liking."""


class Stroke(NamedTuple):
    """The colour and the width are for all of the lines, or are arrays with a value for each polyline."""

    lines: Lines
    colour: Colour | Packed
    width_pt: float | F64 = 2.0


class Marks(NamedTuple):
    """Earlier marks, and earlier layers of them, lie on top and get their labels first."""

    points_m: F64
    labels: Sequence[str] = ()
    colour: Colour | Packed = theme.TEXT
    radius_pt: float = 3.5
    label_colour: Colour = theme.TEXT
    bold: bool = False


class Picked(NamedTuple):
    layer: Stroke | Marks
    item: int
    """Which of the layer's polylines or marks."""
    point_m: F64


class MapView:
    def __init__(self) -> None:
        self.centre_m: F64 = np.zeros(2)
        self.pt_per_m = 1.0
        self.labelled: list[tuple[str, _Box]] = []
        """The labels that the last `draw` found room for, each with its left, top, right and bottom."""
        self._is_fitted = True
        self._extent_m: F64 | None = None
        self._box: _Box = (0, 0, 1, 1)
        self._strokes: Sequence[Stroke] = ()
        self._marks: Sequence[Marks] = ()
        self._inked = np.zeros((1, 1), bool)
        """Which cells of the box have a line in them."""

    def fit(self, points_m: F64) -> None:
        """Keeps these points in view, whatever the size of the box, until the next pan or zoom."""
        self._is_fitted = True
        self._extent_m = np.array([points_m.min(axis=0), points_m.max(axis=0)]) if len(points_m) else None

    def look_at(self, point_m: F64, pt_per_m: float | None = None) -> None:
        self.centre_m, self._is_fitted = point_m, False
        self.pt_per_m = min(max(pt_per_m or self.pt_per_m, _SCALES_PT_PER_M[0]), _SCALES_PT_PER_M[1])

    def pan(self, right_pt: float, down_pt: float) -> None:
        """Moves the map as a hand would."""
        self.look_at(self.centre_m - np.array([right_pt, -down_pt]) / self.pt_per_m)

    def zoom(self, steps: float, x: float, y: float) -> None:
        """What is under the point stays there."""
        before_m = self.to_world(x, y)
        self.look_at(self.centre_m, self.pt_per_m * _ZOOM_STEP**steps)
        self.centre_m = self.centre_m + before_m - self.to_world(x, y)

    def to_screen(self, points_m: F64) -> F64:
        places: F64 = (points_m - self.centre_m) * (self.pt_per_m, -self.pt_per_m) + self._middle
        return places

    def to_world(self, x: float, y: float) -> F64:
        point_m: F64 = (np.array([x, y]) - self._middle) / (self.pt_per_m, -self.pt_per_m) + self.centre_m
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
        self, box: _Box, strokes: Sequence[Stroke], marks: Sequence[Marks] = (), pen: imgui.ImDrawList | None = None
    ) -> None:
        """Into the current window, unless given another draw list. Later strokes lie on top."""
        pen, (x, y, width, height) = pen or imgui.get_window_draw_list(), box
        self._box, self._strokes, self._marks = box, strokes, marks
        if self._is_fitted:
            self._refit()
        self._inked = np.zeros((int(max(height, 0) / _CELL_PT) + 1, int(max(width, 0) / _CELL_PT) + 1), bool)
        pen.push_clip_rect((x, y), (x + width, y + height), True)
        for stroke in strokes:
            self._stroke(pen, stroke)
        self._mark(pen, marks)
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
    def _middle(self) -> tuple[float, float]:
        return self._box[0] + self._box[2] / 2, self._box[1] + self._box[3] / 2

    def _refit(self) -> None:
        if self._extent_m is None:
            self.fit(np.concatenate([np.empty((0, 2)), *(stroke.lines.points_m for stroke in self._strokes)]))
        if self._extent_m is not None:
            low_m, high_m = self._extent_m
            scales = 0.82 * np.maximum(self._box[2:], 1) / np.maximum(high_m - low_m, _SMALLEST_FIT_M)
            self.look_at((low_m + high_m) / 2, float(scales.min()))
            self._is_fitted = True

    def _stroke(self, pen: imgui.ImDrawList, stroke: Stroke) -> None:
        segments, owners = stroke.lines.segments(self.pt_per_m)
        x, y, width, height = self._box
        west, north = self.to_world(x - _REACH_PT, y - _REACH_PT)
        east, south = self.to_world(x + width + _REACH_PT, y + height + _REACH_PT)
        x0, y0, x1, y1 = segments
        is_across = ((x0 > west) | (x1 > west)) & ((x0 < east) | (x1 < east))
        seen = np.flatnonzero(is_across & ((y0 > south) | (y1 > south)) & ((y0 < north) | (y1 < north)))
        scale = np.array([[self.pt_per_m], [-self.pt_per_m]] * 2)
        places = (segments.take(seen, axis=1) - np.tile(self.centre_m, 2)[:, None]) * scale
        places += np.array(self._middle * 2)[:, None]
        cells = ((places[1::-1] - [[y], [x]]) / _CELL_PT).astype(int)
        self._inked.flat[np.ravel_multi_index(tuple(cells), self._inked.shape, mode="clip")] = True
        widths, owners = np.asarray(stroke.width_pt, float), owners[seen]
        add_segments(pen, places, _colours(stroke.colour, owners), widths[owners] if widths.ndim else widths)

    def _mark(self, pen: imgui.ImDrawList, layers: Sequence[Marks]) -> None:
        x, y, width, height = self._box
        dots: list[tuple[Marks, int, float, float, int]] = []
        for marks in layers:
            places = self.to_screen(marks.points_m)
            seen = np.flatnonzero(((places > (x, y)) & (places < (x + width, y + height))).all(axis=1))[:MOST_MARKS]
            colours = np.broadcast_to(_colours(marks.colour, seen), seen.shape).tolist()
            xs, ys = places[seen].T.tolist()
            dots += zip([marks] * len(seen), seen.tolist(), xs, ys, colours, strict=True)
        rim = packed(theme.BACKGROUND)
        for marks, _, at_x, at_y, colour in reversed(dots):
            pen.add_circle_filled((at_x, at_y), marks.radius_pt + 1.5, rim)
            pen.add_circle_filled((at_x, at_y), marks.radius_pt, colour)
        self.labelled = []
        named = [dot for dot in dots if dot[0].labels and dot[0].labels[dot[1]]][:_MOST_LABELS_TRIED]
        for marks, index, at_x, at_y, _ in named:
            self._label(pen, marks, marks.labels[index], at_x, at_y)

    def _label(self, pen: imgui.ImDrawList, marks: Marks, text: str, x: float, y: float) -> None:
        with font(theme.SMALL_PT, bold=marks.bold):
            if room := self._room(x, y, imgui.calc_text_size(text), marks.radius_pt + 3):
                self.labelled.append((text, room))
                pen.add_rect_filled(room[:2], room[2:], packed(theme.BACKGROUND, 0.7), 4)
                pen.add_text((room[0] + 4, room[1] + 1), packed(marks.label_colour), text)

    def _room(self, x: float, y: float, size: imgui.ImVec2, gap: float) -> _Box | None:
        """Beside the point, in the box, clear of other labels, and if it can be, of the lines."""
        (west, north, width, height), half_x, half_y, second_best = self._box, size.x / 2 + 4, size.y / 2 + 1, None
        near = [edges for _, edges in self.labelled if edges[1] < y + 40 and edges[3] > y - 40]
        for across, down in _SIDES:
            left, top = x + across * (half_x + gap) - half_x, y + down * (half_y + gap) - half_y
            room = left, top, left + 2 * half_x, top + 2 * half_y
            if left < west or top < north or room[2] > west + width or room[3] > north + height:
                continue
            if any(left < each[2] and room[2] > each[0] and top < each[3] and room[3] > each[1] for each in near):
                continue
            column, row = int((left - west) / _CELL_PT) + 1, int((top - north) / _CELL_PT) + 1
            cells = self._inked[row : row + int(size.y / _CELL_PT), column : column + int(size.x / _CELL_PT)]
            if not np.count_nonzero(cells):
                return room
            second_best = second_best or room
        return second_best


def _colours(colour: Colour | Packed, which: I64) -> Packed:
    return colour[which] if isinstance(colour, np.ndarray) else np.array([packed(colour)], np.uint32)
