"""Keeps the flat viewers, and knows where each is shown: in the main window, or in one of its own.

    inputs = host.hear(inputs)       # what is left is the game's, so the train can be driven from any window
    main, others = host.frames(snapshot, inputs, real_s, time_speed, messages)

A viewer is made when it is first opened, and keeps its place while it is closed. Closed, none costs anything.
"""

import functools
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from common.arrays import F64
from common.clock import clock_text
from simulator.snapshot import Snapshot
from viewer3d.flat.aside import at_once
from viewer3d.flat.kinds import KINDS
from viewer3d.flat.opening import Opening
from viewer3d.flat.pane import Pane
from viewer3d.flat.seam import Desk, FlatViewer
from viewer3d.flat.surround import BUTTONS, FlatFrame, Setting
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.roles.bindings import BINDINGS, Overrides, Situation, meanings
from viewer3d.roles.keys import EFFECTS, Action

_Made = TypeVar("_Made")

Frames = tuple[FlatFrame | None, ...]
"""For each of the further windows. None closes it."""


class FlatHost:
    def __init__(self, desk: Desk, overrides: Overrides, act: Callable[[Action], None], alone: str = "") -> None:
        """`act` is told of the game's buttons. With `alone`, that view fills the main window and there is no 3D."""
        self._desk, self._act = desk._replace(turn_to=self._turn_to, aside=self._aside), act
        self._in_play, self._is_loading = desk.aside, bool(alone)
        self._ids = functools.cache(lambda view: meanings(overrides, Situation(view=view)))
        self._viewers: dict[str, FlatViewer] = {}
        self._main = self._latest = Pane(Setting.ALONE if alone else Setting.OVER_3D)
        self._others = [Pane(Setting.OWN_WINDOW) for _ in KINDS]
        self._likes_own_window = dict.fromkeys(KINDS, False)
        self._main.show(alone)

    @property
    def view(self) -> str:
        """The one in the main window, if any."""
        return self._main.view

    @property
    def is_open(self) -> bool:
        return bool(self._main.view) or any(pane.view for pane in self._others)

    def viewer(self, view: str) -> FlatViewer:
        if view not in self._viewers:
            coming = self._aside(functools.partial(KINDS[view].make, self._desk))
            opening = Opening(self._desk.simulator, coming, needs_lines=KINDS[view].needs_lines)
            self._viewers[view] = coming.result() if self._is_at_once else opening
        return self._viewers[view]

    def toggle(self, view: str) -> None:
        if pane := self._showing(view):
            self._close(pane)
        else:
            (self._free() if self._likes_own_window[view] else self._main).show(view)

    def close(self) -> None:
        """Uncovers the 3D view."""
        self._close(self._main)

    def change_window(self, pane: Pane | None = None) -> None:
        """Between the main window and one of its own. With nothing open, it opens the map in its own."""
        pane = pane or next((each for each in (self._main, *self._others) if each.view), self._main)
        view = pane.view or next(iter(KINDS))
        if pane.setting == Setting.ALONE:
            other = _after(view)
            if shown := self._showing(other):
                self._close(shown)
            else:
                self._free().show(other)
        else:
            self._likes_own_window[view] = pane is self._main
            pane.show("")
            (self._free() if pane is self._main else self._main).show(view)

    def hear(self, inputs: Inputs, *, is_covered: bool = False) -> Inputs:
        """Returns what is left for the game. The main window's is not heard while a card `is_covered` over it."""
        if self._main.view and not is_covered:
            keys = self._hear(self._main, inputs)
            inputs = inputs._replace(keys=keys, pointer=None, scroll=0.0, drag=(0.0, 0.0), left_drag=(0.0, 0.0))
        for pane, theirs in zip(self._others, inputs.others, strict=False):
            if theirs and theirs.is_closed:
                pane.show("")
            if theirs:
                inputs = inputs._replace(keys=inputs.keys + (self._hear(pane, theirs) if pane.view else theirs.keys))
        return inputs

    def frames(
        self, snapshot: Snapshot, inputs: Inputs, real_s: float, time_speed: float, messages: tuple[str, ...]
    ) -> tuple[FlatFrame | None, Frames]:
        """The main window's, and the others'."""

        def frame(pane: Pane) -> FlatFrame:
            self._latest, keys, hovered = pane, self._desk.keys, pane.hovered
            return FlatFrame(
                pane.view,
                pane.setting,
                pane.whole,
                pane.picture(self._opened(pane.view), snapshot, real_s),
                self._desk.route_name,
                clock_text(snapshot.clock_s),
                time_speed,
                pane.pointer,
                (self._does(pane, hovered), keys.of(hovered) if hovered in BINDINGS else "")
                if hovered in BUTTONS
                else None,
                messages,
                keys.help(Situation(view=pane.view)) if pane.shows_help else (),
            )

        def shown(pane: Pane) -> FlatFrame | None:
            """A viewer may close itself, or turn to the other, as it steps."""
            made = frame(pane) if (view := pane.view) else None
            return made if pane.view == view else shown(pane)

        if self._main.view and not inputs.minimised:
            self._main.fit(inputs.size_pt)
        main = None if inputs.minimised else shown(self._main)
        self._is_loading &= main is None
        return main, tuple(map(shown, self._others)) if any(pane.view for pane in self._others) else ()

    @property
    def _is_at_once(self) -> bool:
        """A viewer that runs alone is whole in its first frame."""
        return self._is_loading or self._in_play is at_once

    def _aside(self, work: Callable[[], _Made]) -> Future[_Made]:
        return at_once(work) if self._is_at_once else self._in_play(work)

    def _opened(self, view: str) -> FlatViewer:
        if isinstance(waiting := self.viewer(view), Opening):
            self._viewers[view] = waiting.opened() or waiting
        return self._viewers[view]

    def _hear(self, pane: Pane, inputs: Inputs) -> tuple[KeyEvent, ...]:
        obey = functools.partial(self._obey, pane)
        if button := pane.hear_mouse(inputs):
            self._press(pane, button)
        return tuple(
            event
            for event in inputs.keys
            if not (pane.view and pane.hear_key(event, self._ids(pane.view), self.viewer(pane.view), obey))
        )

    def _press(self, pane: Pane, button: str) -> None:
        if button in KINDS:
            self._bring(button, pane)
        elif button == "close":
            self._close(pane)
        elif button in ("help", "view.window"):
            self._obey(pane, button)
        elif isinstance(action := EFFECTS[button].down, Action):
            self._act(action)

    def _obey(self, pane: Pane, id_: str) -> None:
        view = id_.removeprefix("view.")
        if id_ == "flat.switch":
            self._bring(_after(pane.view), pane)
        elif id_ == "view.window":
            self.change_window(pane)
        elif view == pane.view:
            self._close(pane)
        elif view in KINDS:
            self._bring(view, pane)
        elif id_ == "help" or pane.shows_help:
            pane.shows_help = not pane.shows_help
        elif not self.viewer(pane.view).back():
            if pane.setting == Setting.OVER_3D:
                self._close(pane)
            else:
                self._act(Action.PAUSE)

    def _bring(self, view: str, pane: Pane) -> None:
        """If another window has it, the two change over."""
        if other := self._showing(view):
            other.show(pane.view)
        pane.show(view)

    def _turn_to(self, view: str, point_m: F64) -> None:
        if not self._showing(view):
            self._latest.show(view)
        self.viewer(view).go_to(point_m)

    def _close(self, pane: Pane) -> None:
        if pane.setting != Setting.ALONE:
            pane.show("")

    def _showing(self, view: str) -> Pane | None:
        return next((pane for pane in (self._main, *self._others) if pane.view == view), None)

    def _free(self) -> Pane:
        return next(pane for pane in self._others if not pane.view)

    def _does(self, pane: Pane, button: str) -> str:
        if button != "view.window" or pane.setting == Setting.OVER_3D:
            return BUTTONS[button].does
        is_alone = pane.setting == Setting.ALONE
        return f"{KINDS[_after(pane.view)].title} in a second window" if is_alone else "Back to the main window"


def _after(view: str) -> str:
    views = list(KINDS)
    return views[(views.index(view) + 1) % len(views)]
