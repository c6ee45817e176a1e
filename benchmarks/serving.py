"""What sixteen viewers cost a server: bytes each, and the processor, with the clock at 1x, at 10x and flat out.

The server has a process of its own, and runs in real time. Each viewer is a real one less its window, and has an
encrypted line through a proxy of its own, which adds 100 ms and up to 100 of jitter, and counts the bytes both ways.
"""

import contextlib
import multiprocessing
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.railway import generated
from benchmarks.unit import Result
from run.background import in_background
from run.remote.contents import Survey, survey_of
from run.remote.greeting import VERSION, Hello, Role
from run.remote.joining import take_seat
from run.remote.playout import Arrival
from run.remote.serving import BEAT_S, ServeOptions, Server
from run.remote.wire import FASTEST_TIME
from run.start import StartOptions, resolve_start
from simulator.passengers.queries import ReadAboard
from simulator.queries import LookAhead, NotYet, ReadInstruments
from simulator.scenario import Scenario
from simulator.tower.views import ReadTower
from tests.run.remote.proxy import Proxy

_VIEWERS, _TRAINS, _SECONDS = 16, 50, 8.0
_FRAME_S, _SETTLING_S = 1 / 30, 1.0
_TCP_IP_BYTES = 52
_LOOKS_AT = {
    Role.DRIVER: (ReadInstruments(0), LookAhead(), ReadAboard()),
    Role.SIGNALLER: (ReadTower(),),
    Role.WATCHER: (ReadTower(),),
}
_Surveyor = Callable[[Path], Survey]


def measure(content: Path, _unit_s: float) -> list[Result]:
    return [
        *_measure("50 trains in an hour", _busy, content, after_s=2400.0),
        *_measure("A train of 53 cars", _coal, content, after_s=120.0),
    ]


def _busy(content: Path) -> Survey:
    start = resolve_start(StartOptions(str(content / "ROUTES" / "Roztocze"), activity="test Rejowiec - Zamosc"))
    survey = survey_of(start)
    vars(survey.start)["scenario"] = generated(start, _TRAINS, 1 / 24, stations=3)
    return survey


def _coal(content: Path) -> Survey:
    return survey_of(resolve_start(StartOptions(str(content / "ROUTES" / "stjlc"), path="path51", consist="Coal 50")))


def _host(pipe: Any, surveyor: _Surveyor, content: Path, after_s: float) -> None:
    """Sends its address. It then answers each speed with its clock and the processor time used."""
    server = Server(surveyor(content), ServeOptions(encrypted=True), lambda _: None)
    server.saver.recorder.update(after_s)

    def obey() -> None:
        with contextlib.suppress(EOFError):
            while True:
                server.room.speed = pipe.recv()
                pipe.send((server.simulator.clock_s, time.process_time()))
        server.stop.set()

    in_background("speeds", obey)
    server.run(pipe.send)


class _Viewer:
    def __init__(self, proxy: Any, role: Role, scenario: Scenario) -> None:
        self.remote, self._proxy, self._role = take_seat(proxy.address, Hello(VERSION, role), scenario), proxy, role
        self._frames, self._add = 0, self.remote.playout.add
        vars(self.remote.playout)["add"] = self._count

    def _count(self, arrival: Arrival) -> None:
        self._frames += 1
        self._add(arrival)

    def step(self) -> None:
        self.remote.update(0.0)
        for query in _LOOKS_AT[self._role]:
            with contextlib.suppress(NotYet):
                self.remote.query(query)

    def take_counts(self) -> tuple[int, int]:
        """Bytes and frames since the last time."""
        counts = len(self._proxy.passed) + _TCP_IP_BYTES * self._proxy.packets, self._frames
        self._proxy.passed.clear()
        self._proxy.packets = self._frames = 0
        return counts


def _measure(name: str, surveyor: _Surveyor, content: Path, after_s: float) -> list[Result]:
    spawning = multiprocessing.get_context("spawn")
    pipe, far_end = spawning.Pipe()
    host = spawning.Process(target=_host, args=(far_end, surveyor, content, after_s))
    host.start()
    far_end.close()
    with contextlib.ExitStack() as stack:
        stack.callback(host.join)
        stack.callback(pipe.close)
        scenario, address = surveyor(content).start.scenario, pipe.recv()
        roles = [Role.DRIVER] * (_VIEWERS - 2) + [Role.SIGNALLER, Role.WATCHER]
        proxies = [stack.enter_context(contextlib.closing(Proxy(address))) for _ in roles]
        joining = [
            in_background("join", partial(_Viewer, proxy, role, scenario))
            for proxy, role in zip(proxies, roles, strict=True)
        ]
        viewers = [each.result() for each in joining]
        for viewer in viewers:
            stack.callback(viewer.remote.close)
        _play(viewers, _SETTLING_S)
        name += f", {sum(not viewer.remote.snapshot().is_guest for viewer in viewers)} driven"
        return [result for speed in (1, 10, FASTEST_TIME) for result in _at_speed(name, speed, pipe, viewers)]


def _at_speed(name: str, speed: float, pipe: Any, viewers: list[_Viewer]) -> list[Result]:
    def read() -> tuple[float, float, float]:
        pipe.send(speed)
        return (*pipe.recv(), time.perf_counter())

    before = read()
    for viewer in viewers:
        viewer.take_counts()
    _play(viewers, _SECONDS)
    sizes, frames = zip(*(viewer.take_counts() for viewer in viewers), strict=True)
    clock_s, cpu_s, real_s = (now - then for now, then in zip(read(), before, strict=True))
    frame_bytes = max(size / max(count, 1) for size, count in zip(sizes, frames, strict=True))
    is_flat_out = speed == FASTEST_TIME
    name += ", flat out" if is_flat_out else f", at {speed}x"
    return [
        Result(f"{name}: the most for a viewer", max(sizes) / real_s / 1000, "kB/s", target=100),
        Result("    with a frame at every beat, which a busy computer misses", frame_bytes / BEAT_S / 1000, "kB/s"),
        Result("    between frames, for the worst served", 1000 * real_s / max(min(frames), 1), "ms"),
        Result("    10 s of the clock take", 10 * real_s / clock_s, "s", target=1)
        if is_flat_out
        else Result("    of one core", cpu_s * speed / clock_s, "x", target=1),
    ]


def _play(viewers: list[_Viewer], seconds: float) -> None:
    until_s = time.perf_counter() + seconds
    while (began_s := time.perf_counter()) < until_s:
        for viewer in viewers:
            viewer.step()
        time.sleep(max(began_s + _FRAME_S - time.perf_counter(), 0))
