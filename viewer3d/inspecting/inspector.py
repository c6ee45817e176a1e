"""The route builder's two keys, on the updater: inspecting what is clicked, and loading the scenery again.

A click is sent to a worker, and its answer opens a window some frames later. Reloading only counts up the `edition` of
the scenery's `Dress`, and the loader does as it would for a change of season.
"""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

from common.arrays import F64
from common.sources import Stamp, stamp_of
from msts.route import database_file
from msts.signal_config import Aspect, signal_config_file
from simulator.queries import Ask, ExplainSignal, NotYet
from simulator.signals.reports import SignalReport
from viewer3d.frame import Line, Tone
from viewer3d.inputs import Clicks, Inputs
from viewer3d.inspecting.picking import REACH_M, Picked, clearest, pick
from viewer3d.scenery.land import Dress, Setting
from viewer3d.streaming import Submit
from viewer3d.view import View
from viewer3d.windows.tab import Column, Page, Tab, Table
from viewer3d.windows.windows import Windows

INSPECTING = "Inspecting"

_COLUMNS = (Column("", 1.0), Column("", 2.2))
_ASPECTS = {aspect.value: f"SIGASP_{aspect.name}" for aspect in Aspect}


class Inspector:
    def __init__(self, setting: Setting, submit: Submit, ask: Ask) -> None:
        self._setting, self._submit, self._ask = setting, submit, ask
        self._is_on, self._clicks, self._edition = False, Clicks(), 0
        self._coming: Future[Picked | None] | None = None
        route = setting.content.route
        self._fixed = [file for file in (database_file(route, setting.route), signal_config_file(route)) if file]
        """Scenery refers by number to what these hold, and the simulator keeps them as they were at the start."""
        self._stamps = self._stamps_now()

    def toggle(self) -> str:
        self._is_on, self._coming = not self._is_on, None
        return f"{INSPECTING}: {'click an object or a signal' if self._is_on else 'off'}"

    def reload(self) -> str:
        if self._stamps_now() != self._stamps:
            return "Scenery: not reloaded, as the track or the signals have changed too. Start again to see them"
        self._edition += 1
        return "Scenery: loading what has changed"

    def dress(self, dress: Dress | None) -> Dress | None:
        """What the loader is to be asked for."""
        return dress and dress._replace(edition=self._edition)

    def clearest(self, eyes: F64, sights: F64) -> Future[int | None]:
        """For the railfans, by the same rays."""
        return self._submit("the railfan's view", clearest, self._setting, eyes, sights)

    def hear(self, inputs: Inputs, view: View, dress: Dress | None, windows: Windows, *, is_free: bool) -> str:
        """Returns anything that is to be said. The pointer `is_free` if nothing else is using it."""
        if self._is_on and (at := self._clicks.hear(inputs.pointer if is_free else None)) and not self._coming:
            dress = self.dress(dress)
            setting = self._setting.dressed(dress) if dress and dress != self._setting.dress else self._setting
            self._coming = self._submit("what was clicked", pick, setting, view.eye, view.ray(at, inputs.aspect))
            if not self._coming.done():
                return f"{INSPECTING}: looking"
        if not (self._coming and self._coming.done()):
            return ""
        picked, self._coming = self._coming.result(), None
        if not picked:
            return f"{INSPECTING}: nothing is there within {REACH_M:,.0f} m"
        signals = [_SignalTab(signal, self._ask, len(picked.signals) > 1) for signal in picked.signals]
        has_files = picked.file or not signals
        windows.open(INSPECTING, [*signals, *([_FilesTab(picked, self._setting)] if has_files else [])])
        return ""

    def _stamps_now(self) -> list[Stamp]:
        return [stamp_of(file) for file in self._fixed]


class _FilesTab(Tab):
    name = "Files"

    def __init__(self, picked: Picked, setting: Setting) -> None:
        self._picked, self._route, self._roots = picked, setting.content.route, setting.content.roots

    def page(self) -> Page:
        picked = self._picked
        rows = [("Shape" if picked.world else "File", self._short(picked.file))] * bool(picked.file)
        if picked.world:
            rows += [("World file", f"{self._short(picked.world)}, line {picked.line}"), ("UiD", str(picked.uid))]
        rows += [("Texture", self._short(texture)) for texture in picked.textures]
        rows.append(("Distance", f"{picked.distance_m:,.0f} m"))
        title = f"{picked.kind}: {Path(picked.file).name}" if picked.file else picked.kind
        return Page(title, (Table(_COLUMNS, tuple(map(Line, rows))),), note=f"The route is in {self._route}")

    def _short(self, file: str) -> str:
        path = Path(file)
        base = next((folder for folder in (self._route, self._roots[0]) if folder in path.parents), None)
        return str(path.relative_to(base)) if base else file


class _SignalTab(Tab):
    def __init__(self, signal: int, ask: Ask, is_one_of_several: bool) -> None:
        self._signal, self._ask, self.name = signal, ask, "Signal"
        with contextlib.suppress(NotYet):  # Its page's title tells which it is anyway.
            self.name += f" {self._report().heads[0].item}" * is_one_of_several

    def page(self) -> Page:
        report = self._report()
        table = Table(_COLUMNS, tuple(_lines_of(report)))
        return Page(f"Signal {report.heads[0].item}", (table,), note=report.text.partition(" (")[0].rstrip(".") + ".")

    def _report(self) -> SignalReport:
        return self._ask(ExplainSignal(self._signal))


def _lines_of(report: SignalReport) -> Iterator[Line]:
    for head in report.heads:
        shown = ", ".join(filter(None, (_ASPECTS.get(head.aspect, str(head.aspect)), head.draw_state)))
        yield Line((f"Head {head.item}: {head.type}", shown), Tone.ACCENT)
        yield Line(("    Set by", f"{Path(head.file).name}, line {head.line}"))
        yield from (Line((f"    {question}", str(answer))) for question, answer in head.answers.items())
