"""The time-distance graph: time runs to the right and the line down, with each train's plan and what it really did."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from common.arrays import F64
from common.clock import hour_and_minute
from simulator.tower.views import AreaRow, ReadTimeDistance, Thread, TimeDistance
from viewer3d.tower.board_sketch import GROUND
from viewer3d.tower.link import Link
from viewer3d.tower.sketch import Sketch, shortened, width_pt
from viewer3d.tower.widgets import Form
from viewer3d.tower.wording import description, lateness
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.map_lines import nearest_segment
from viewer3d.ui.theme import Colour, icons

_USUAL_S, _SHORTEST_S, _LONGEST_S = 5400.0, 600.0, 43200.0
_NOW_AT = 0.55
_TICKS_S = (60, 120, 300, 600, 900, 1800, 3600, 7200, 14400)
_TICK_PT, _NAMES_PT, _REACH_PT = 64.0, 150.0, 8.0
_FRESH_S = 1.0
_BOOKED: Colour = (0.42, 0.52, 0.66, 1.0)

_Lines = Sequence[Sequence[tuple[int, int]]]


class TimeGraph:
    def __init__(self, link: Link, start_s: float) -> None:
        self._link, self._start_s = link, start_s
        self._along: int | None = None
        self._span_s, self._shift_s = _USUAL_S, 0.0
        self._answer: TimeDistance | None = None
        self._plot, self._from_s = Box(0, 0, 1, 1), 0.0
        self._points: dict[int, tuple[F64, F64]] = {}
        """By train, the booked and actual segments in seconds and metres."""

    def pan(self, right_pt: float, down_pt: float) -> None:
        self._shift_s -= right_pt * self._span_s / self._plot.width

    def zoom(self, about: Point, steps: float) -> None:
        span_s = min(max(self._span_s * 0.8 ** min(max(steps, -20), 20), _SHORTEST_S), _LONGEST_S)
        if self._shift_s:
            self._shift_s += ((about[0] - self._plot.x) / self._plot.width - _NOW_AT) * (self._span_s - span_s)
        self._span_s = span_s

    def fit(self) -> None:
        self._span_s, self._shift_s = _USUAL_S, 0.0

    def step_line(self, by: int) -> None:
        if self._answer and (lines := [line for line, _ in self._answer.lines]):
            now = lines.index(self._answer.along) if self._answer.along in lines else 0
            self._along = lines[(now + by) % len(lines)]

    def train_at(self, point: Point | None) -> Thread | None:
        if not (self._answer and point and self._plot.holds(point) and self._points):
            return None
        drawn = [np.hstack(both) for both in self._points.values()]
        if not (segments := self._on_screen(np.hstack(drawn))).size:
            return None
        nearest, _, away_pt = nearest_segment(segments, *point)
        owner = np.searchsorted(np.cumsum([each.shape[1] for each in drawn]), nearest, "right")
        return self._answer.threads[owner] if away_pt < _REACH_PT else None

    def sketch(
        self, form: Form, box: Box, areas: Sequence[AreaRow], area: int, clock_s: float, pointed: Thread | None
    ) -> Sketch:
        """The axes go on the form. The trains' lines are returned, to be clipped to them."""
        self._from_s = max(clock_s - _NOW_AT * self._span_s, self._start_s - self._span_s / 20) + self._shift_s
        self._plot = Box(box.x + _NAMES_PT, box.y + 48, max(box.width - _NAMES_PT - 16, 1), max(box.height - 82, 1))
        self._refresh(area)
        lines = Sketch(self._plot.inset(0, -8))
        if not (self._answer and self._answer.length_m):
            form.text(box.middle, "No train has a path to draw." if self._answer else "", theme.DIM, 17, align=0.5)
            return lines
        self._heading(form, box, self._answer)
        self._axes(form, self._answer, area, {row.number for row in areas if not row.is_station})
        self._threads(lines, self._answer, pointed)
        if self._plot.x <= (now_x := self._x(clock_s)) <= self._plot.right:
            lines.line((now_x, self._plot.y - 8), (now_x, self._plot.bottom + 8), theme.ACCENT, 1.5)
            form.fill(Box(now_x - 22, self._plot.bottom + 9, 44, 19), theme.ACCENT, 4)
            form.text((now_x, self._plot.bottom + 19), "Now", theme.BACKGROUND, 14, align=0.5, bold=True)
        return lines

    def _refresh(self, area: int) -> None:
        """It asks for round times, so that the question stays the same from one second to the next."""
        step_s = next((tick_s for tick_s in _TICKS_S if tick_s >= self._span_s / 8), _TICKS_S[-1])
        from_s, to_s = (step_s * (at_s // step_s) for at_s in (self._from_s, self._from_s + self._span_s + step_s))
        answer = self._link.ask(ReadTimeDistance(from_s, to_s, self._along, area, self._link.is_hurried), _FRESH_S)
        if answer and answer is not self._answer:
            self._answer = answer
            self._points = {each.train: (_segments(each.booked), _segments(each.actual)) for each in answer.threads}

    def _x(self, clock_s: float) -> float:
        return self._plot.x + (clock_s - self._from_s) / self._span_s * self._plot.width

    def _on_screen(self, segments: F64) -> F64:
        plot, length_m = self._plot, self._answer.length_m if self._answer else 1.0
        scale, origin = (plot.width / self._span_s, plot.height / max(length_m, 1.0)), (self._x(0), plot.y)
        return np.asarray(segments * np.array(scale * 2)[:, None] + np.array(origin * 2)[:, None])

    def _heading(self, form: Form, box: Box, answer: TimeDistance) -> None:
        x, y = box.x + 12, box.y + 22
        if len(answer.lines) > 1:
            for by, sign in ((-1, icons.ICON_FA_CHEVRON_UP), (1, icons.ICON_FA_CHEVRON_DOWN)):
                form.button(Box(x, y - 13, 28, 26), sign, partial(self.step_line, by), "Another line")
                x += 32
        title = dict(answer.lines).get(answer.along, "")
        form.text((x + 4, y), shortened(title, box.width - 520, 16), theme.TEXT, 16, bold=True)
        x = box.right - 16
        for name, colour in (
            ("Very late", theme.DANGER),
            ("Late", theme.CAUTION),
            ("As run", theme.GOOD),
            ("Plan", _BOOKED),
        ):
            x -= width_pt(name, 14) + 46
            form.line((x + 14, y), (x + 38, y), colour, 1.2 if colour == _BOOKED else 2.5)
            form.text((x + 44, y), name, theme.DIM, 14)

    def _axes(self, form: Form, answer: TimeDistance, area: int, junctions: set[int]) -> None:
        """Where names would overlap, this area's comes first, and then stations'."""
        plot = self._plot
        tick_s = next((each for each in _TICKS_S if each * plot.width / self._span_s >= _TICK_PT), _TICKS_S[-1])
        for at_s in range(int(self._from_s // tick_s + 1) * tick_s, int(self._from_s + self._span_s), tick_s):
            x = round(self._x(at_s))
            form.line((x, plot.y), (x, plot.bottom), theme.PANEL if at_s % 3600 else theme.CONTROL)
            form.text((x, plot.bottom + 19), hour_and_minute(at_s), theme.DIM, 14, align=0.5)
        named: list[float] = []
        for distance_m, name, own in sorted(answer.places, key=lambda place: (place[2] != area, place[2] in junctions)):
            y = round(plot.y + plot.height * distance_m / answer.length_m)
            form.line((plot.x - 4, y), (plot.right, y), theme.LIT if own == area else theme.CONTROL)
            if all(abs(y - other) >= 14 for other in named):
                named.append(y)
                colour = theme.ACCENT if own == area else theme.TEXT
                form.text((plot.x - 10, y), shortened(name, _NAMES_PT - 18, 14), colour, 14, align=1)

    def _threads(self, sketch: Sketch, answer: TimeDistance, pointed: Thread | None) -> None:
        labels = []
        for thread in answer.threads:
            booked, actual = map(self._on_screen, self._points[thread.train])
            is_pointed = pointed is not None and pointed.train == thread.train
            colour = theme.TEXT if is_pointed else lateness(thread.late_s or 0)[1]
            sketch.lines(booked, theme.TEXT if is_pointed else _BOOKED, 1.1)
            sketch.lines(actual, colour, 2.4)
            for segments, ink in ((actual, colour), (booked, _BOOKED)):
                if places := self._label_places(segments):
                    labels.append((ink == _BOOKED, description(thread.name), places, ink))
                    break
        written: list[Box] = []
        for _, name, places, ink in sorted(labels, key=lambda label: label[0]):
            name = shortened(name, 110, 13)
            boxes = (Box(x + 6, y - 8, width_pt(name, 13) + 4, 16) for x, y in places)
            if box := next((box for box in boxes if not any(_overlap(box, other) for other in written)), None):
                written.append(box)
                sketch.fill(box, (*GROUND[:3], 0.75), 3)
                sketch.text((box.x + 2, box.middle[1]), name, ink, 13, bold=ink != _BOOKED)

    def _label_places(self, segments: F64) -> list[Point]:
        """The middles of its steepest stretches that are in view, the longest first."""
        x, y = (segments[:2] + segments[2:]) / 2
        seen = np.flatnonzero((x > self._plot.x) & (x < self._plot.right - 40))
        best = seen[np.argsort(-np.abs(segments[3] - segments[1])[seen])[:4]]
        return list(zip(x[best].tolist(), y[best].tolist(), strict=True))


def _segments(lines: _Lines) -> F64:
    rows = [(*start, *end) for line in lines for start, end in pairwise(line)]
    return np.array(rows, float).reshape(-1, 4).T


def _overlap(first: Box, second: Box) -> bool:
    return first.x < second.right and second.x < first.right and first.y < second.bottom and second.y < first.bottom
