"""The tower panel as a flat viewer: which page is shown, and where clicks and keys go.

It draws itself again when the simulator's answer is new, five times a second, and after any input. Other frames only
paint the last drawing.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.snapshot import Snapshot
from simulator.tower.views import AreaRow, SignallerResult, TakeSignallerResult
from viewer3d.flat.opening import READING, Notice
from viewer3d.flat.seam import Desk, Hands, Picture
from viewer3d.flat.search import Entry, Search
from viewer3d.panels.drawing import Canvas
from viewer3d.tower import bars, wording
from viewer3d.tower.bars import Page
from viewer3d.tower.board import Board, Target
from viewer3d.tower.board_sketch import GROUND, sketch_board
from viewer3d.tower.line_strip import LineStrip
from viewer3d.tower.link import Link
from viewer3d.tower.post import Post
from viewer3d.tower.result_page import sketch_result
from viewer3d.tower.signaller import Signaller
from viewer3d.tower.sketch import Sheet, Sketch
from viewer3d.tower.time_graph import TimeGraph
from viewer3d.tower.train_list import sketch_trains
from viewer3d.tower.widgets import Form
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point

_RESULT_FRESH_S, _FLASH_S = 2.0, 0.4
_ARROWS = {"flat.left": (-1, 0), "flat.right": (1, 0), "flat.up": (0, -1), "flat.down": (0, 1)}
_NOTICE_AFTER_S, _MOST_KEPT_KEYS = 0.4, 8
_PAN_PT = 90.0
_NO_POINTS = "This route has no points, so there is nothing to signal."


class _Both(NamedTuple):
    under: Picture
    over: Picture

    def paint(self, canvas: Canvas) -> None:
        self.under.paint(canvas)
        self.over.paint(canvas)


class TowerViewer:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._link = desk, Link(desk.simulator, is_hurried=desk.look_at is not None)
        self.post, self.page = Post(self._link, desk.scenario.layout, desk.scenario.position_m, desk.aside), Page.PANEL
        self._graph, self._search = TimeGraph(self._link, desk.scenario.clock_s), Search("Station or junction")
        self._strip = LineStrip(self._link, self.post)
        self._form, self._sheet = Form(Box(0, 0, 0, 0), None), Sheet(())
        self._drawn_for: object = None
        self._pointer: Point | None = None
        self._kept_keys: tuple[str, ...] = ()
        """Those pressed on the way to another area, which are meant for that one."""
        self._arrived_s = 0.0
        self._result: SignallerResult | None = None
        self._first_line, self._finds_train = 0, desk.look_at is not None
        self._keys: dict[str, Callable[[], object]] = {
            "tower.control": self.post.change_control,
            "tower.everywhere": self.post.change_all,
            "tower.train": self._attend_next,
            "tower.area.previous": partial(self.post.step_area, -1),
            "tower.area.next": partial(self.post.step_area, 1),
            "tower.graph": partial(self._toggle, Page.GRAPH),
            "tower.result": partial(self._toggle, Page.RESULT),
            "tower.map": self._show_on_map,
        }

    @property
    def is_typing(self) -> bool:
        return self._search.is_open

    def back(self) -> bool:
        self._drawn_for, signaller = None, self.post.signaller
        if self._search.close():
            return True
        if self.page is not Page.PANEL:
            self.page = Page.PANEL
        elif signaller and signaller.entrance is not None:
            signaller.give_up()
        else:
            return False
        return True

    def go_to(self, point_m: F64) -> None:
        self.post.near_m, self.page, self._finds_train = point_m, Page.PANEL, False

    def step(self, hands: Hands, snapshot: Snapshot, real_s: float) -> Picture:
        self._link.begin_frame(real_s)
        if self._finds_train and snapshot.trains:
            self.go_to(snapshot.trains[snapshot.cab.train].bogie_position_m[0, 0])
        parts = bars.parts_of(hands.box)
        hands, self._kept_keys = hands._replace(keys=self._kept_keys + hands.keys), ()
        is_active = any((hands.click, hands.right_click, *hands.drag, hands.scroll, hands.keys))
        if self.post.signaller and not self.post.is_on_the_way:
            self._arrived_s = self._link.now_s
            self._hear(hands, parts, self.post.signaller)
        else:
            self._kept_keys = hands.keys[:_MOST_KEPT_KEYS]
        self.post.follow(parts.main)
        is_slow = self.post.is_on_the_way and self._link.now_s - self._arrived_s > _NOTICE_AFTER_S
        if is_slow or not (signaller := self.post.signaller):
            return Notice(hands.box, _NO_POINTS if self.post.areas == () else READING)
        self._watch_result()
        signaller.try_on()
        button, is_lit = self._form.button_at(hands.pointer), self._link.now_s % (2 * _FLASH_S) < _FLASH_S
        pointed = self._graph.train_at(hands.pointer) if self.page is Page.GRAPH else self._target(signaller)
        drawn_for = hands.box, signaller.state, signaller.exits(), pointed, button and button.box, is_lit, self.page
        if is_active or drawn_for != self._drawn_for:
            self._sheet = self._drawn(hands, parts, signaller, is_lit)
            self._drawn_for, self._link.is_hurried = None if self._link.has_put_off else drawn_for, True
        return _Both(self._sheet, self._search.shown(hands, self._desk.keys)) if self.is_typing else self._sheet

    def _watch_result(self) -> None:
        was_over = self._result is not None and self._result.is_over
        self._result = self._link.ask(TakeSignallerResult(), _RESULT_FRESH_S)
        if self._result and self._result.is_over and self._result.routes_set and not was_over:
            self.page = Page.RESULT

    def _hear(self, hands: Hands, parts: bars.Parts, signaller: Signaller) -> None:
        was_typing = self.is_typing
        if hands.pointer != self._pointer or hands.click:
            self._pointer, signaller.cursor = hands.pointer, None
        if not self.post.refusal and self._link.is_answered and self._target(signaller) != signaller.worked:
            signaller.worked = None
        if chosen := self._search.hear(hands, self._entries):
            assert isinstance(chosen.key, AreaRow)
            self.post.show(chosen.key.number)
        if was_typing or self.is_typing:
            return
        if hands.click or hands.right_click or hands.keys:
            self.post.forget_refusal()
        if button := self._form.button_at(hands.click):
            button.work()
        elif self.page is Page.PANEL and parts.main.holds(hands.click):
            signaller.press(signaller.board.target_at(hands.click))
        if self.page is Page.PANEL and hands.right_click:
            signaller.pull(signaller.board.target_at(hands.right_click))
        view = self._graph if self.page is Page.GRAPH else signaller.board
        if any(hands.drag):
            view.pan(*hands.drag)
        if hands.scroll and parts.trains.holds(hands.pointer):
            self._first_line -= round(hands.scroll)
        elif hands.scroll:
            view.zoom(hands.pointer or parts.main.middle, hands.scroll)
        for key in hands.keys:
            self._press(key, signaller, view)

    def _press(self, key: str, signaller: Signaller, view: Board | TimeGraph) -> None:
        board = signaller.board
        on_targets = {"flat.enter": signaller.press, "tower.cancel": signaller.cancel, "tower.hold": signaller.hold}
        if key in self._keys:
            self._keys[key]()
        elif key == "flat.fit":
            view.fit()
        elif key.startswith("flat.zoom"):
            about = board.at(*board.places[signaller.cursor]) if signaller.cursor else board.box.middle
            view.zoom(about, 1 if key.endswith("closer") else -1)
        elif key in _ARROWS and self.page is Page.GRAPH:
            self._graph.pan(-_PAN_PT * _ARROWS[key][0], 0)
            self._graph.step_line(_ARROWS[key][1])
        elif key in _ARROWS and self.page is Page.PANEL:
            signaller.move_cursor(_ARROWS[key])
        elif key in on_targets and self.page is Page.PANEL:
            on_targets[key](self._target(signaller))

    def _target(self, signaller: Signaller) -> Target | None:
        return signaller.cursor or signaller.board.target_at(self._pointer)

    def _turn_to(self, page: Page) -> None:
        self.page = page

    def _toggle(self, page: Page) -> None:
        self.page = Page.PANEL if self.page is page else page

    def _attend_next(self) -> None:
        self.page = Page.PANEL
        self.post.attend_next()

    def _show_on_map(self) -> None:
        if self.post.areas and self.post.signaller:
            self._desk.turn_to("map", np.array(self.post.areas[self.post.signaller.board.area.number].middle_m))

    def _entries(self) -> list[Entry]:
        manual, calling = self.post.signaller.state.manual if self.post.signaller else (), self.post.calling()
        rows = sorted(
            self.post.areas or (), key=lambda row: (row not in calling, not row.calls, not row.is_station, row.name)
        )
        return [Entry(row.name, wording.standing(row, row in calling, row.number in manual), row) for row in rows]

    def _drawn(self, hands: Hands, parts: bars.Parts, signaller: Signaller, is_lit: bool) -> Sheet:
        main, keys = Sketch(parts.main), self._desk.keys
        self._form = form = Form(hands.box, None if self.is_typing else hands.pointer)
        form.fill(hands.box, theme.BACKGROUND)
        form.fill(parts.page, GROUND)
        bars.sketch_top(form, parts.top, self.post, self.page, self._turn_to, keys)
        bars.sketch_guide(form, parts.guide, signaller, self.post, bool(self._result and self._result.is_over), keys)
        self._first_line = sketch_trains(form, parts.trains.inset(8, 4), signaller, self._first_line, self.post.attend)
        if self.page is Page.PANEL:
            if parts.strip.height:
                self._strip.sketch(form, parts.strip, signaller, is_lit)
            sketch_board(main, signaller, self._target(signaller), is_lit)
        elif self.page is Page.GRAPH:
            area, pointed = signaller.board.area.number, self._graph.train_at(hands.pointer)
            main = self._graph.sketch(form, parts.page, self.post.areas or (), area, signaller.state.clock_s, pointed)
        elif self._result:
            sketch_result(form, parts.page, self._result)
        over = form.overlay()
        if self.page is Page.PANEL:
            bars.sketch_alerts(over, parts.main, self.post, is_lit, keys)
        if not self.is_typing:
            self._explain(over, hands.pointer, signaller)
        return Sheet((form.finished(), main.finished(), over.finished()))

    def _explain(self, form: Form, pointer: Point | None, signaller: Signaller) -> None:
        """One note, beside what it is about."""
        board, target = signaller.board, self._target(signaller)
        if self.post.refusal:
            at = board.at(*board.places[signaller.worked]) if signaller.worked else (board.box.middle[0], board.box.y)
            form.note(at, "Refused", self.post.refusal, theme.DANGER, theme.DANGER)
        elif (button := form.button_at(pointer)) and button.help:
            form.note((button.box.x + 24, button.box.bottom - 24), "", button.help, theme.TEXT)
        elif self.page is Page.PANEL and target and target != signaller.worked:
            help_ = wording.help_for(signaller, target, self._desk.keys, by_keys=signaller.cursor is not None)
            form.note(board.at(*board.places[target]), *help_)
        elif self.page is Page.GRAPH and pointer and (thread := self._graph.train_at(pointer)):
            late, colour = wording.lateness(thread.late_s)
            form.note(pointer, thread.name, late if thread.actual else "Not started", colour)
