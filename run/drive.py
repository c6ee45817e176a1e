"""`footplate-run drive`: opens the screen, loads behind the loading screen, runs the threads and writes the results."""

import contextlib
import gc
import io
import math
import sys
import threading
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import Image

from common import tracing
from common.atomic import write_whole
from common.coordinates import TILE_M
from common.errors import FatalError
from common.folders import screenshots_folder
from common.pools import usable_cpus
from common.settings import Preset, Settings, load_settings
from common.units import KMH
from common.warnings_log import warn
from run.ending import write_warnings
from run.loader import Loader
from run.measures import FrameTimes, MemoryWatch
from run.painter import Painter
from run.report import check_writable, explaining, process_age_s, run_log, write_report
from run.saving import Saver, end_career_drive, start_recording
from run.screens import Offscreen, Screen, Window
from run.simulation import summary
from run.start import StartOptions
from run.startup import Ready, Startup
from run.workers import Workers
from simulator.commands import SetAutopilot
from simulator.passengers.commands import SetCustom
from simulator.passengers.custom import read_custom, write_custom
from simulator.passengers.queries import TakeCustom
from viewer3d.gpu.renderer import Renderer
from viewer3d.graphics import Graphics, choose_graphics
from viewer3d.view import View

_USUAL_FPS = 60
_MOST_FPS = 250
"""With vsync, in case the driver ignores it."""
_LOADING_SCREEN_S = 0.1
_SWITCH_INTERVAL_S = 0.001
"""How long a thread may keep the GIL from another. Python's own 5 ms is a third of a frame."""


@dataclass(frozen=True, kw_only=True)
class DriveOptions:
    """As on the command line. None leaves a thing to the settings."""

    autopilot: bool = False
    seconds: float | None = None
    save: Path | None = None
    log: Path | None = None
    report: Path | None = None
    offscreen: bool = False
    size_px: tuple[int, int] | None = None
    preset: Preset | None = None
    hud: bool = True
    role: int = 1
    viewpoint: tuple[float, ...] | None = None
    fps: int | None = None
    time_speed: float = 1.0
    fly_kmh: float | None = None
    screenshot: Path | None = None
    trace: Path | None = None

    @property
    def camera(self) -> View | None:
        if not self.viewpoint:
            return None
        tile_x, tile_z, x_m, y_m, z_m, heading_deg, pitch_deg = self.viewpoint
        eye = np.array([tile_x * TILE_M + x_m, y_m, tile_z * TILE_M + z_m])
        return View(eye, math.radians(heading_deg), math.radians(pitch_deg))

    @property
    def is_attended(self) -> bool:
        """A run that a script has timed waits for nobody, and leaves no saves of its own accord."""
        return not self.offscreen and self.seconds is None

    @property
    def interval_s(self) -> float:
        fps = self.fps if self.fps is not None else _USUAL_FPS if self.offscreen else _MOST_FPS
        return 1 / fps if fps else 0.0


def run_drive(start: StartOptions, options: DriveOptions, workers: Workers) -> None:
    for file in (options.save, options.report, options.screenshot, options.trace):
        check_writable(file)
    if options.trace:
        tracing.keep_all()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    gc.disable()  # Loading makes a great many objects and almost no garbage.
    settings = load_settings()
    size_px = options.size_px or settings.window_size
    camera = (options.camera.eye[0], options.camera.eye[2]) if options.camera else None
    startup = Startup(start, camera, workers.submit)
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
            graphics = choose_graphics(options.preset or settings.preset, screen.ctx.info["GL_RENDERER"])
            renderer = Renderer(screen.ctx, graphics)
        startup.load_into(renderer.store, graphics)
        painter = Painter(screen, renderer)
        if _show_loading(screen, painter, renderer, startup):
            _Drive(options, startup.ready.result(), screen, painter, workers).play(renderer, graphics, settings, memory)
    if options.trace:
        with explaining(options.trace):
            tracing.write_trace(options.trace)


def _show_loading(screen: Screen, painter: Painter, renderer: Renderer, startup: Startup) -> bool:
    """False if the player closed the window first."""
    due_s = 0.0
    while not screen.closed:
        renderer.store.serve(_LOADING_SCREEN_S, 0)
        if startup.wait(0.01):
            return True
        if time.perf_counter() > due_s and isinstance(screen, Window):
            due_s = time.perf_counter() + _LOADING_SCREEN_S
            if any(event.chord == "Ctrl+Q" for event in screen.poll().keys):
                break
            painter.loading(startup.progress())
            screen.present()
    return False


class _Drive:
    def __init__(self, options: DriveOptions, ready: Ready, screen: Screen, painter: Painter, workers: Workers) -> None:
        self._workers = workers
        self._options, self._ready, self._screen, self._painter = options, ready, screen, painter
        self._load_s = self._simulate_cpu_s = 0.0

    def play(self, renderer: Renderer, graphics: Graphics, settings: Settings, memory: MemoryWatch) -> None:
        from run.render import RenderLoop  # These hold kernels, which the loading screen does not wait for.
        from run.updater import InStep, Updater
        from viewer3d.inspecting.inspector import Inspector
        from viewer3d.sound.sound_viewer import SoundViewer
        from viewer3d.viewer import Viewer, ViewerOptions

        options, (start, simulator, streaming, setting, cabs) = self._options, self._ready
        recorder = start_recording(start, simulator)
        if not recorder.is_replaying:
            recorder.let_go()
            if options.is_attended and start.scenario.world and not (start.save or start.career):
                recorder.apply(SetCustom(read_custom(start.content.route)))
            if options.autopilot:
                recorder.apply(SetAutopilot(True))
        viewer_options = ViewerOptions(
            graphics,
            start.season,
            start.weather,
            metric=settings.is_metric(start.route.metric),
            hud=options.hud,
            hint=not options.offscreen,
            role=options.role,
            camera=options.camera,
            fly_mps=None if options.fly_kmh is None else options.fly_kmh * KMH,
            time_speed=options.time_speed,
            attended=options.is_attended,
            resumed=bool(start.save),
            keys=settings.keys,
        )
        saver = Saver(start, recorder, self._painter.thumbnails.ask)
        times = FrameTimes(1 / (options.fps or _USUAL_FPS))
        sound = None if options.offscreen else SoundViewer(setting, volume=settings.volume)
        inspector = Inspector(setting, self._workers.submit, recorder.query)
        viewer = Viewer(recorder, simulator.snapshot(), viewer_options, saver, cabs, sound, inspector)

        def advance(clock_s: float) -> None:
            log.update(clock_s)
            if options.is_attended:
                saver.autosave(clock_s / viewer.time_speed)

        with (
            run_log(recorder, options.log) as log,
            contextlib.closing(Loader(streaming)) as loader,
            contextlib.closing(saver),
            contextlib.closing(viewer),
        ):
            updater = Updater(simulator, viewer, loader, advance=advance, seconds=options.seconds)
            with contextlib.closing(InStep(updater.step, usable_cpus())) as in_step:
                gc.freeze()
                gc.enable()
                loop = RenderLoop(
                    self._screen,
                    self._painter,
                    renderer.store,
                    in_step,
                    loader,
                    times,
                    options.interval_s,
                    self._loaded,
                    self._snap,
                )
                last = loop.run()
            if options.save or options.is_attended:
                saver.keep_picture(self._painter.last_thumbnail(last, times))
            if options.save:
                saver.write(options.save)
            elif options.is_attended:
                saver.save_on_quitting()
        if options.is_attended and not (start.options.replay or start.career):
            custom = simulator.query(TakeCustom())
            write_custom(start.content.route, custom or {})
        if options.screenshot:
            self._painter.frame(last, times)
            _save(self._painter.picture(), options.screenshot)
        if options.report:
            memory.close()
            more = {"peak_memory_mb": round(memory.peak_mb), "memory_mb": memory.history_mb, "frames": times.report()}
            write_report(
                options.report, simulator, load_s=self._load_s, simulate_cpu_s=updater.simulate_cpu_s, more=more
            )
        print(summary(start, simulator))
        end_career_drive(start, simulator)

    def _loaded(self) -> None:
        self._load_s = process_age_s()
        write_warnings()

    def _snap(self) -> None:
        """Compressed on another thread, which the program waits for if it is ending."""
        name = f"Footplate {datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3] + ".png"
        threading.Thread(target=_save_or_warn, args=(self._painter.picture(), screenshots_folder() / name)).start()


def _save(picture: Image.Image, file: Path) -> None:
    data = io.BytesIO()
    picture.save(data, "JPEG" if file.suffix.lower() in (".jpg", ".jpeg") else "PNG", compress_level=3, quality=90)
    with explaining(file):
        write_whole(file, data.getvalue())


def _save_or_warn(picture: Image.Image, file: Path) -> None:
    try:
        _save(picture, file)
    except FatalError as error:
        warn(file.parent, f"{error} The screenshot is lost.")
