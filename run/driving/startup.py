"""Everything between the command line and the first frame, done on other threads behind the loading screen.

The route's track and the train are read first, as they say where to load. Then workers build the scenery while this
process loads its kernels.
"""

import math
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from common.arrays import F64
from common.tracing import span
from run.background import in_background
from run.driving.workers import Workers
from run.kernels import begin_compiling, load_kernels
from run.remote.address import Address
from run.saving import open_start
from run.simulation import build_simulator
from run.start import Start, StartOptions
from simulator.snapshot import CarLook
from viewer3d.cabs.library import CabLibrary
from viewer3d.gpu.store import Store
from viewer3d.graphics import Graphics
from viewer3d.panels.loading import Progress
from viewer3d.scenery.land import Setting
from viewer3d.streaming import Focus, Spot, Streaming
from viewer3d.trains.loading import wanted_for

if TYPE_CHECKING:
    from run.remote.remote_simulator import RemoteSimulator
    from simulator.simulator import Simulator

_SLOW_KERNELS_S = 4.0
_LOOK_EVERY_S = 0.05
_MAKING_UP = "Making up the train"
_JOBS_PER_TILE = 40
"""A guess, until tiles have named their shapes and shapes their textures."""


class Ready(NamedTuple):
    start: Start
    simulator: "Simulator | RemoteSimulator"


class Scenery(NamedTuple):
    streaming: Streaming
    setting: Setting
    cabs: CabLibrary


class Startup:
    """Of the simulator alone. It begins at once, and reads the route while the window opens."""

    def __init__(self, options: StartOptions, server: Address | None = None, view: str = "3d") -> None:
        self._shown = Progress(0.0, f"Calling the server at {server.place}" if server else "Reading the route")
        self._kernels, self._kernels_since_s = 0.0, math.inf
        self.ready: Future[Ready] = in_background(
            "startup", lambda: self._join(options, server, view) if server else self._run(options)
        )

    def wait(self, timeout_s: float) -> bool:
        return bool(wait([self.ready], timeout_s).done)

    def progress(self) -> Progress:
        """From the counts of finished jobs and loaded kernels. It never goes back, though more jobs turn up."""
        if self._kernels_since_s < math.inf:
            scenery, step = self._scenery_progress()
            compiling = self._kernels < 1 and time.perf_counter() - self._kernels_since_s > _SLOW_KERNELS_S
            self._shown = self._shown._replace(
                fraction=max(self._shown.fraction, 0.15 + 0.55 * scenery + 0.3 * self._kernels),
                step="Compiling the physics for this computer. This happens only once." if compiling else step,
            )
        return self._shown

    def _run(self, options: StartOptions) -> Ready:
        begin_compiling()
        with span("read route and train"):
            start = open_start(options, self._building_demo)
            self._shown = Progress(0.1, "Reading the track", start.route.name, _first_line(start.route.description))
            scenario = start.scenario
        is_resumed = start.save and not options.replay
        train = start.save.place_m if start.save and is_resumed else _spot(scenario.position_m)
        looks = [look for placed in scenario.trains for look in placed.formation.looks]
        with self._loading_scenery(start, train, looks), span("load kernels"):
            self._kernels_since_s = time.perf_counter()
            self._load_kernels()
            return Ready(start, build_simulator(start))

    def _join(self, options: StartOptions, server: Address, view: str) -> Ready:
        """Only the server knows where the train is, so the scenery comes last."""
        from run.remote.joining import Visit

        begin_compiling()
        visit = Visit(server, view, options, self._building_demo)
        start = visit.start
        self._shown = Progress(0.1, "Joining", start.route.name, _first_line(start.route.description))
        self._load_kernels()
        remote = visit.join()
        trains = remote.snapshot().trains
        looks = [look for train in trains for look in train.cars]
        with self._loading_scenery(start, _spot(trains[0].bogie_position_m[0, 0]), looks):
            self._kernels_since_s = time.perf_counter()
            return Ready(start, remote)

    def _loading_scenery(self, start: Start, train: Spot, looks: list[CarLook]) -> AbstractContextManager[None]:
        """The player's cars come first."""
        return nullcontext()

    def _scenery_progress(self) -> tuple[float, str]:
        return 1.0, _MAKING_UP

    def _load_kernels(self) -> None:
        load_kernels(self._loaded_kernels, drawing=False)

    def _building_demo(self, fraction: float, step: str) -> None:
        self._shown = Progress(0.1 * fraction, f"Building the demo, once only: {step}")

    def _loaded_kernels(self, fraction: float) -> None:
        self._kernels = fraction


class SceneryStartup(Startup):
    """For the 3D view. The scenery waits for `load_into`."""

    scenery: Scenery
    """Once it is ready."""

    def __init__(self, options: StartOptions, camera: Spot | None, workers: Workers, server: Address | None) -> None:
        self._camera, self._workers = camera, workers
        self._streaming: Streaming | None = None
        self._card: Future[tuple[Store, Graphics]] = Future()
        super().__init__(options, server)

    def load_into(self, store: Store, graphics: Graphics) -> None:
        self._card.set_result((store, graphics))

    @contextmanager
    def _loading_scenery(self, start: Start, train: Spot, looks: list[CarLook]) -> Iterator[None]:
        camera, submit = self._camera, self._workers.submit
        airways = start.career.airways if start.career else None
        setting = Setting(start.content, start.route, start.season, start.weather, airways=airways)
        cabs = CabLibrary(setting, submit)
        for look in [look for look in looks if look.eye_m][:1]:
            cabs.want(look)
        focus = Focus(camera or train, train, wanted_for(looks))

        def fill() -> Streaming:
            store, graphics = self._card.result()
            self._streaming = Streaming(setting, graphics.view_distance_m, submit, store, graphics.horizon_m)
            self._streaming.fill(focus)
            return self._streaming

        filling = in_background("loader", fill)
        yield
        while not wait([filling], _LOOK_EVERY_S).done:  # This process has little more to do, so its CPU is free.
            self._workers.reinforce()
        self._workers.stand_down()
        self.scenery = Scenery(filling.result(), setting, cabs)

    def _scenery_progress(self) -> tuple[float, str]:
        if not (streaming := self._streaming):
            return 0.0, "Loading scenery"
        share = streaming.finished / max(streaming.started, _JOBS_PER_TILE)
        return share, f"Loading scenery: {streaming.finished} of {streaming.started}" if share < 1 else _MAKING_UP

    def _load_kernels(self) -> None:
        load_kernels(self._loaded_kernels)


def _spot(point_m: F64) -> Spot:
    return float(point_m[0]), float(point_m[2])


def _first_line(text: str) -> str:
    line = text.strip().partition("\n")[0]
    return line if len(line) <= 90 else line[:87].rstrip() + "..."
