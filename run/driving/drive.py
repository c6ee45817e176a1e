"""`footplate-run drive`: opens the screen, loads behind the loading screen, runs the threads and writes the results."""

import contextlib
import gc
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from common import tracing
from common.pools import usable_cpus
from common.settings import Settings, load_settings
from common.units import KMH
from run.driving.heap import give_back_large_blocks
from run.driving.loader import Loader
from run.driving.measures import FrameTimes, MemoryWatch
from run.driving.options import USUAL_FPS, DriveOptions
from run.driving.painter import Painter
from run.driving.render import Hooks, RenderLoop
from run.driving.screens import Offscreen, Screen, Window
from run.driving.screenshots import keep_screenshot
from run.driving.session import Session
from run.driving.startup import Ready, SceneryStartup, Startup
from run.driving.updater import BaseUpdater, FlatUpdater, InStep, Updater
from run.driving.workers import Workers
from run.ending import write_warnings
from run.outputs import check_writable, explaining, write_picture
from run.process_age import process_age_s
from run.start import StartOptions
from simulator.activity.places import load_places
from simulator.track.layout import load_layout
from viewer3d.flat.aside import on_a_thread
from viewer3d.flat.seam import Desk
from viewer3d.frame import RenderFrame
from viewer3d.gpu.renderer import Renderer
from viewer3d.graphics import Graphics, choose_graphics
from viewer3d.roles.keys import KeyNames

if TYPE_CHECKING:
    from run.remote.session import RemoteSession

    AnySession = Session | RemoteSession

_LOADING_SCREEN_S = 0.1
_TIME_TO_MAKE_ROOM_S = 60.0
_SWITCH_INTERVAL_S = 0.001
"""How long a thread may keep the GIL from another. Python's own 5 ms is a third of a frame."""

_Advance = Callable[[float], None]


def run_drive(start: StartOptions, options: DriveOptions, workers: Workers | None) -> None:
    """Only the 3D view needs `workers`."""
    check_writable(options.save, options.report, options.screenshot, options.trace)
    if options.trace:
        tracing.keep_all()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    give_back_large_blocks()
    gc.disable()  # Loading makes a great many objects and almost no garbage.
    settings = load_settings()
    view = (
        _In3d(start, options, settings, workers)
        if workers and options.view == "3d"
        else _Flat(start, options, settings)
    )
    size_px = options.size_px or settings.window_size
    with contextlib.ExitStack() as stack:
        memory = stack.enter_context(contextlib.closing(MemoryWatch()))
        with tracing.span("open screen"):
            full_screen = settings.fullscreen and not options.size_px
            screen = (
                Offscreen(size_px)
                if options.offscreen
                else Window(size_px, full_screen=full_screen, vsync=options.fps is None)
            )
            stack.callback(screen.close)
            painter = view.painter(screen)
        if _show_loading(screen, painter, view):
            _play(view, options, screen, painter, memory)
    if options.trace:
        with explaining(options.trace):
            tracing.write_trace(options.trace)


def _show_loading(screen: Screen, painter: Painter, view: "_Flat | _In3d") -> bool:
    """False if the player closed the window first."""
    due_s = 0.0
    while not screen.closed:
        view.upload(_LOADING_SCREEN_S, 0)
        if view.startup.wait(0.01):
            return True
        if time.perf_counter() > due_s and isinstance(screen, Window):
            due_s = time.perf_counter() + _LOADING_SCREEN_S
            if any(event.chord == "Ctrl+Q" for event in screen.poll().keys):
                break
            painter.loading(view.startup.progress())
            screen.present()
    return False


def _play(view: "_Flat | _In3d", options: DriveOptions, screen: Screen, painter: Painter, memory: MemoryWatch) -> None:
    session = _session(view.startup.ready.result(), options, painter)
    times, load_s = FrameTimes(1 / (options.fps or USUAL_FPS)), 0.0

    def loaded() -> None:
        nonlocal load_s
        load_s = process_age_s()
        write_warnings()

    def may_leave(frame: RenderFrame) -> bool:
        if trouble := session.save_at_the_end(partial(painter.last_thumbnail, frame, times)):
            painter.alert(trouble, _TIME_TO_MAKE_ROOM_S)
        return not trouble

    hooks = Hooks(loaded, lambda: keep_screenshot(painter.picture(), painter.alert), may_leave)
    with (
        session.running() as advance,
        view.updater(session, advance) as updater,
        contextlib.closing(InStep(updater.step, usable_cpus())) as in_step,
    ):
        gc.freeze()
        gc.enable()
        loop = RenderLoop(
            screen, painter, view.upload, in_step, updater.loader_busy_s, times, options.interval_s, hooks
        )
        last = loop.run()
    if options.screenshot:
        painter.frame(last, times)
        write_picture(options.screenshot, painter.picture())
    memory.close()
    more = {"peak_memory_mb": round(memory.peak_mb), "memory_mb": memory.history_mb, "frames": times.report()}
    session.report(load_s=load_s, simulate_cpu_s=updater.simulate_cpu_s, more=more)


def _session(ready: Ready, options: DriveOptions, painter: Painter) -> "AnySession":
    from simulator.simulator import Simulator  # It is loaded by now.

    if isinstance(ready.simulator, Simulator):
        return Session(ready.start, ready.simulator, options, painter.thumbnails.ask)
    from run.remote.session import RemoteSession

    return RemoteSession(ready.start, ready.simulator, options)


def _desk(session: "AnySession", settings: Settings) -> Desk:
    start = session.start
    places, metric = load_places(start.content, start.route), settings.is_metric(start.route.metric)
    return Desk(
        session.doors,
        start.scenario,
        places,
        start.route.name,
        metric,
        KeyNames(settings.keys),
        roads=partial(load_layout, start.content, start.route, roads=True),
        aside=on_a_thread,
    )


class _Flat:
    """The map or the tower panel alone: no scenery, no renderer and no sound."""

    def __init__(self, start: StartOptions, options: DriveOptions, settings: Settings) -> None:
        self.startup, self._options, self._settings = Startup(start, options.connect, options.view), options, settings

    def painter(self, screen: Screen) -> Painter:
        return Painter(screen)

    def upload(self, budget_s: float, scene_version: int) -> None:
        """There is nothing to."""

    @contextlib.contextmanager
    def updater(self, session: "AnySession", advance: _Advance) -> Iterator[BaseUpdater]:
        from viewer3d.flat.alone import FlatGame

        options, settings = self._options, self._settings
        game = FlatGame(_desk(session, settings), options.view, session.pace, session.saves, settings.keys)
        if session.start.save and options.is_attended and not session.saves.is_replaying:
            session.pace.pause(True)
        if options.camera:
            game.host.viewer(options.view).go_to(options.camera.eye)
        yield FlatUpdater(session.simulator, game, advance=advance, seconds=options.seconds)


class _In3d:
    _graphics: Graphics
    _renderer: Renderer

    def __init__(self, start: StartOptions, options: DriveOptions, settings: Settings, workers: Workers) -> None:
        self._options, self._settings, self._workers = options, settings, workers
        camera = (options.camera.eye[0], options.camera.eye[2]) if options.camera else None
        self.startup = SceneryStartup(start, camera, workers, options.connect)

    def painter(self, screen: Screen) -> Painter:
        self._graphics = choose_graphics(self._options.preset or self._settings.preset, screen.ctx.info["GL_RENDERER"])
        self._renderer = Renderer(screen.ctx, self._graphics)
        self.startup.load_into(self._renderer.store, self._graphics)
        return Painter(screen, self._renderer)

    def upload(self, budget_s: float, scene_version: int) -> None:
        self._renderer.store.serve(budget_s, scene_version)

    @contextlib.contextmanager
    def updater(self, session: "AnySession", advance: _Advance) -> Iterator[BaseUpdater]:
        # These hold kernels, which the loading screen does not wait for.
        from viewer3d.inspecting.inspector import Inspector
        from viewer3d.sound.sound_viewer import SoundViewer
        from viewer3d.viewer import Viewer, ViewerOptions

        options, settings, start = self._options, self._settings, session.start
        streaming, setting, cabs = self.startup.scenery
        viewer_options = ViewerOptions(
            self._graphics,
            start.season,
            start.weather,
            metric=settings.is_metric(start.route.metric),
            hud=options.hud,
            hint=not options.offscreen,
            role=options.role,
            camera=options.camera,
            fly_mps=None if options.fly_kmh is None else options.fly_kmh * KMH,
            attended=options.is_attended,
            resumed=bool(start.save),
            keys=settings.keys,
            outlook=start.save.outlook if start.save and not start.options.replay else None,
        )
        sound = None if options.offscreen else SoundViewer(setting, volume=settings.volume)
        inspector = Inspector(setting, self._workers.submit, session.doors.query)
        snapshot = session.simulator.snapshot()
        viewer = Viewer(
            session.doors,
            snapshot,
            viewer_options,
            session.saves,
            cabs,
            sound,
            inspector,
            session.pace,
            _desk(session, settings),
        )
        if isinstance(session, Session):
            session.saves.outlook = viewer.outlook
        with contextlib.closing(Loader(streaming)) as loader, contextlib.closing(viewer):
            yield Updater(session.simulator, viewer, loader, advance=advance, seconds=options.seconds)
