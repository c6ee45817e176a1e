"""The loader thread, which owns what is loaded.

Ten times a second the updater hands it a copy of where the camera and the train are (`offer`), and picks up the latest
`Loaded`. Both hand-overs replace one frozen record with another, so neither thread ever waits for the other.
"""

import queue
from typing import NamedTuple

from common.tracing import span
from run.background import in_background
from run.ending import write_warnings
from viewer3d.scene import Scene
from viewer3d.streaming import Focus, Streaming, tiles_within


class Loaded(NamedTuple):
    scene: Scene
    busy_s: float = 0.0
    """The CPU time that the loader thread has used so far."""


class Loader:
    def __init__(self, streaming: Streaming) -> None:
        self.loaded = Loaded(streaming.scene)
        self._streaming = streaming
        self._offers: queue.SimpleQueue[Focus | None] = queue.SimpleQueue()
        self._thread = in_background("loader", self._run)

    def offer(self, focus: Focus) -> None:
        """Raises what the thread raised, if it has failed."""
        if self._thread.done():
            self._thread.result()
        self._offers.put(focus)

    def covers(self, scene: Scene, focus: Focus) -> bool:
        """Whether a scene holds all that can be seen from there."""
        tiles = tiles_within(focus.camera, self._streaming.view_distance_m)
        has_shapes = focus.dress in (None, scene.dress) and all(each.file in scene.tried for each in focus.wanted)
        return has_shapes and all(tile in scene.grounds for tile in tiles)

    def close(self) -> None:
        self._offers.put(None)

    def _run(self) -> None:
        edition = 0
        while focus := self._latest_offer():
            with span("load") as timed:
                self._streaming.follow(focus)
            self.loaded = Loaded(self._streaming.scene, self.loaded.busy_s + timed.finished.cpu_s)
            if (dress := self.loaded.scene.dress) and dress.edition != edition:
                edition = dress.edition
                write_warnings()  # A route builder who has reloaded wants to know now what is wrong.

    def _latest_offer(self) -> Focus | None:
        focus = self._offers.get()
        while focus and not self._offers.empty():
            focus = self._offers.get()
        return focus
