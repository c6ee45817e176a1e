"""The window that is open, if any, on the updater: it takes the input that is meant for it, and works its tab.

    inputs = windows.hear(inputs)    # the mouse
    is_taken = windows.press(event)  # each key; the rest are the game's, so the train can be driven meanwhile
    hud = hud._replace(window=windows.shown(real_s))

Pages are made again twice a second, and after any input.
"""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from common.arrays import F64
from simulator.queries import NotYet
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.ui.box import Box
from viewer3d.windows import layout
from viewer3d.windows.tab import Chart, Page, Tab, Window

_LIVE_S = 0.5
_ASKING = Page("Asking the server...", ())
_PAD = {"Pad up": "Up", "Pad down": "Down", "Pad left": "Left", "Pad right": "Right", "Pad A": "Enter", "Pad B": "Esc"}
_PAD |= {"Pad Y": "Tab", "Pad X": "Page Down"}
_WHEEL_LINES, _ZOOM_STEP, _PAN_PT = 3, 1.3, 60.0
_SCALES_PT_PER_M, _SMALLEST_FIT_M, _REACH_PT = (1e-5, 20.0), 400.0, 14.0

_Point = tuple[float, float]


class Windows:
    def __init__(self) -> None:
        self._kind, self._tabs, self._tab = "", list[Tab](), 0
        self._page: Page | None = None
        self._last_page = _ASKING
        self._age_s, self._firsts = 0.0, [0, 0]
        self._map: tuple[F64, float] | None = None
        """None while the chart is fitted to its box."""
        self._pointer: _Point | None = None
        self._was_down = self._holds_pointer = False
        self._keys: dict[str, Callable[[], object]] = {
            "Esc": self.close,
            "Enter": lambda: self.tab.enter(),
            "Home": lambda: self._turn_to(self._tab),
        }
        for way, across, down in ((-1, "Left", "Up"), (1, "Right", "Down")):
            self._keys[down], self._keys[across] = partial(self._move, way), partial(self._step, way)
            self._keys[f"Page {down}"] = partial(self._turn_page, way)
            self._keys["Tab" if way > 0 else "Shift+Tab"] = partial(self._next_tab, way)
            self._keys[f"Shift+{across}"] = partial(self._pan, -way * _PAN_PT, 0.0)
            self._keys[f"Shift+{down}"] = partial(self._pan, 0.0, -way * _PAN_PT)

    @property
    def kind(self) -> str:
        """Of the one that is open, or empty."""
        return self._kind

    @property
    def tab(self) -> Tab:
        return self._tabs[self._tab]

    def open(self, kind: str, tabs: Sequence[Tab], tab: int = 0) -> None:
        self._kind, self._tabs = kind, list(tabs)
        self._turn_to(tab)

    def close(self) -> None:
        self._kind = ""

    def hear(self, inputs: Inputs) -> Inputs:
        """Of the mouse. Returns the inputs without what it has used."""
        was_down, before = self._was_down, self._pointer
        self._was_down, self._pointer = bool(inputs.pointer and inputs.pointer.is_down), _within(inputs)
        if not was_down:
            self._holds_pointer = bool(self._kind) and layout.WHOLE.holds(self._pointer)
        if self._kind and self._holds_pointer and self._pointer:
            if self._was_down and not was_down:
                self._click(self._pointer)
            elif self._was_down and before and layout.chart_box(self._made()).holds(before):
                self._pan(self._pointer[0] - before[0], self._pointer[1] - before[1])
            if inputs.scroll:
                self._wheel(self._pointer, inputs.scroll)
        return inputs._replace(pointer=None, scroll=0.0, left_drag=(0.0, 0.0)) if self._holds_pointer else inputs

    def press(self, event: KeyEvent) -> bool:
        """True if it has taken the key."""
        if not (self._kind and (work := self._keys.get(_PAD.get(event.chord, event.chord)))):
            return False
        self._made()
        with contextlib.suppress(NotYet):
            work()
        self._page = None
        return True

    def shown(self, real_s: float) -> Window | None:
        if not self._kind:
            return None
        self._age_s += real_s
        if self._age_s > _LIVE_S:
            self._page = None
        page, names = self._made(), tuple(tab.name for tab in self._tabs)
        for index, (table, box) in enumerate(zip(page.tables, layout.table_boxes(page), strict=True)):
            self._firsts[index] = max(min(self._firsts[index], len(table.lines) - layout.lines_in(box)), 0)
        view = self._map_view(page.chart) if page.chart else (np.zeros(2), 1.0)
        return Window(self._kind, names, self._tab, page, tuple(self._firsts), view, self._pointer)

    def _made(self) -> Page:
        if not self._page:
            with contextlib.suppress(NotYet):
                self._page = self._last_page = self.tab.page()
                self._age_s = 0.0
        return self._last_page

    def _turn_to(self, tab: int) -> None:
        self._tab, self._page, self._firsts, self._map = tab, None, [0, 0], None
        self._last_page = _ASKING
        self._move(0)

    def _next_tab(self, by: int) -> None:
        self._turn_to((self._tab + by) % len(self._tabs))

    def _step(self, by: int) -> None:
        self.tab.step(by)

    def _move(self, by: int) -> None:
        """The choice, which is kept in view; or with nothing to choose, the lines."""
        page = self._made()
        if not page.tables or self.tab.chosen not in (keys := page.tables[0].keys):
            self._firsts[0] += by
            return
        index = min(max(keys.index(self.tab.chosen) + by, 0), len(keys) - 1)
        first = min(max(self._firsts[0], index + 1 - layout.lines_in(layout.table_boxes(page)[0])), index)
        self.tab.chosen, self._firsts = keys[index], [first, 0]

    def _turn_page(self, by: int) -> None:
        page = self._made()
        if page.chart:
            self._zoom(layout.chart_box(page).middle, -by)
        elif len(page.tables) > 1:
            self._firsts[1] += by * layout.lines_in(layout.table_boxes(page)[1])
        elif page.tables:
            self._move(by * layout.lines_in(layout.table_boxes(page)[0]))

    def _wheel(self, point: _Point, turns: float) -> None:
        page = self._made()
        if page.chart and layout.chart_box(page).holds(point):
            self._zoom(point, turns)
        for index, box in enumerate(layout.table_boxes(page)):
            self._firsts[index] -= round(_WHEEL_LINES * turns) * box.holds(point)

    def _click(self, point: _Point) -> None:
        page = self._made()
        buttons: dict[Box, Callable[[], object]] = {layout.CLOSE: self.close}
        buttons |= {layout.tab_box(tab): partial(self._turn_to, tab) for tab in range(len(self._tabs))}
        buttons |= {box: partial(self._step, by) for by, box in layout.TITLE_STEPPERS.items() if page.has_steppers}
        for table, box in zip(page.tables[:1], layout.table_boxes(page), strict=False):
            for shown in range(min(layout.lines_in(box), len(table.keys) - self._firsts[0])):
                line = layout.line_box(box, shown)
                steppers = layout.line_steppers(line).items() if table.has_steppers else ()
                by = next((by for by, arrow in steppers if arrow.holds(point)), 0)
                buttons[line] = partial(self._choose, self._firsts[0] + shown, by)
        if page.chart and page.tables and len(page.chart.choices_m):
            away_pt = np.hypot(*(page.chart.choices_m - self._on_map(point)).T) * self._map_view(page.chart)[1]
            if away_pt.min() < _REACH_PT:
                buttons[layout.chart_box(page)] = partial(self._choose, int(away_pt.argmin()), 0)
        if work := next((work for box, work in buttons.items() if box.holds(point)), None):
            with contextlib.suppress(NotYet):
                work()
            self._page = None

    def _choose(self, line: int, step_by: int) -> None:
        table, tab = self._made().tables[0], self.tab
        was_chosen, tab.chosen = tab.chosen == table.keys[line], table.keys[line]
        self._move(0)
        if step_by:
            tab.step(step_by)
        elif was_chosen and not table.has_steppers:
            tab.enter()

    def _map_view(self, chart: Chart) -> tuple[F64, float]:
        if self._map:
            return self._map
        low_m, high_m = chart.fit_m.min(axis=0), chart.fit_m.max(axis=0)
        scales = 0.8 * np.array(layout.chart_box(self._made())[2:]) / np.maximum(high_m - low_m, _SMALLEST_FIT_M)
        return (low_m + high_m) / 2, float(scales.min())

    def _on_map(self, point: _Point) -> F64:
        page = self._made()
        assert page.chart
        centre_m, pt_per_m = self._map_view(page.chart)
        return np.asarray(centre_m + np.subtract(point, layout.chart_box(page).middle) / (pt_per_m, -pt_per_m))

    def _pan(self, right_pt: float, down_pt: float) -> None:
        if (chart := self._made().chart) and (right_pt or down_pt):
            centre_m, pt_per_m = self._map_view(chart)
            self._map = centre_m - np.array([right_pt, -down_pt]) / pt_per_m, pt_per_m

    def _zoom(self, point: _Point, steps: float) -> None:
        """What is under the point stays there."""
        if chart := self._made().chart:
            (centre_m, before), fixed_m = self._map_view(chart), self._on_map(point)
            after = min(max(before * _ZOOM_STEP ** min(steps, 20), _SCALES_PT_PER_M[0]), _SCALES_PT_PER_M[1])
            self._map = fixed_m + (centre_m - fixed_m) * before / after, after


def _within(inputs: Inputs) -> _Point | None:
    """The pointer, in the window's points."""
    if not inputs.pointer:
        return None
    height, left, top = layout.on_screen(inputs.aspect)
    return inputs.pointer.at[0] * height * inputs.aspect - left, inputs.pointer.at[1] * height - top
