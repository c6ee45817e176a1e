"""Loads cabs through the workers, and keeps the last few. Nothing here waits: each method gives a future."""

import functools
from concurrent.futures import Future
from pathlib import Path

from demo.standins import VEHICLES
from simulator.snapshot import CarLook
from viewer3d.cabs.panel import Panel, load_panel
from viewer3d.cabs.sources import FlatSource, Light, Sources, cab_sources
from viewer3d.scenery.land import Setting
from viewer3d.streaming import Submit

_PANELS_KEPT = 9
_ENGINES = ("diesel", "electric", "steam")


class CabLibrary:
    def __init__(self, setting: Setting, submit: Submit) -> None:
        """Made behind the loading screen, before any kernel is loaded."""
        self._demo, self._submit = setting.content.demo, submit
        self._sources = functools.cache(self._start_sources)
        self._panels: dict[tuple[Path, int, Light], Future[Panel | None]] = {}

    def want(self, look: CarLook) -> None:
        """Starts loading this engine's cab, and does not wait."""
        self.sources(look).add_done_callback(self._want_front)

    def sources(self, look: CarLook) -> Future[Sources | None]:
        stand_in = self._stand_in(look)
        return self._sources(Path(look.file) if look.file else stand_in, stand_in)

    def demo_sources(self, look: CarLook) -> Future[Sources | None]:
        return self._sources(self._stand_in(look), self._stand_in(look))

    def panel(self, source: FlatSource, view: int, light: Light) -> Future[Panel | None]:
        key = source.file, view, light
        if not (coming := self._panels.get(key)):
            controls = {index: each for index, each in enumerate(source.cab.controls) if each.view == view}
            coming = self._submit(str(source.file), load_panel, source.file, source.cab.views[view], controls, light)
            self._panels = dict([*self._panels.items(), (key, coming)][-_PANELS_KEPT:])
        return coming

    def _stand_in(self, look: CarLook) -> Path:
        return self._demo / VEHICLES[look.kind if look.kind in _ENGINES else _ENGINES[0]]

    def _start_sources(self, file: Path, stand_in: Path) -> Future[Sources | None]:
        return self._submit(str(file), cab_sources, file, stand_in)

    def _want_front(self, coming: Future[Sources | None]) -> None:
        if not coming.exception() and (sources := coming.result()) and sources.flat:
            self.panel(sources.flat, 0, Light.DAY)
