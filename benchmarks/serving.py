"""What sixteen viewers cost a server: bytes each, and the processor, while the clock runs at 1x and at 10x.

The room and the viewers are the real ones, joined without sockets and on a turned clock, so that every beat is counted
whatever the machine's load. Each message is deflated as it is on the wire.
"""

import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.railway import generated
from benchmarks.unit import Result
from run.remote.contents import Survey, survey_of
from run.remote.greeting import Role
from run.start import StartOptions, resolve_start
from simulator.commands import SetAutopilot
from simulator.passengers.queries import ReadAboard
from simulator.queries import ListBoardable, ListSeats, LookAhead, NotYet, ReadInstruments
from simulator.tower.views import ReadTower
from tests.run.remote.rig import Guest, Rig

_VIEWERS, _TRAINS, _SECONDS = 16, 50, 10
_HEADER_BYTES = 4 + 22 + 52
"""Of WebSocket, TLS and TCP/IP, for each message."""
_LOOKS_AT = {
    Role.DRIVER: (ReadInstruments(0), LookAhead(), ReadAboard()),
    Role.SIGNALLER: (ReadTower(),),
    Role.WATCHER: (ReadTower(),),
}


def measure(content: Path, _unit_s: float) -> list[Result]:
    start = resolve_start(StartOptions(str(content / "ROUTES" / "Roztocze"), activity="test Rejowiec - Zamosc"))
    busy = survey_of(start)
    vars(busy.start)["scenario"] = generated(start, _TRAINS, 1 / 24, stations=3)
    coal = survey_of(resolve_start(StartOptions(str(content / "ROUTES" / "stjlc"), path="path51", consist="Coal 50")))
    return [
        *_serve("50 trains in an hour", busy, 2400.0, drivers=14),
        *_serve("A train of 53 cars", coal, 120.0, drivers=_VIEWERS),
    ]


def _serve(name: str, survey: Survey, after_s: float, drivers: int) -> list[Result]:
    rig = Rig(survey, time.thread_time)
    rig.recorder.update(after_s)
    roles = [Role.DRIVER] * drivers + [Role.SIGNALLER, Role.WATCHER][: _VIEWERS - drivers]
    for role in roles:
        guest = rig.join(role, next(iter(rig.simulator.query(ListBoardable())), None))
        guest.each_frame = _looking(guest, role)
        guest.remote.apply(SetAutopilot(True)) if role == Role.DRIVER else None
    name += f", {sum(not row.is_waiting for row in rig.simulator.query(ListSeats()))} driven"
    used_s = [0.0]
    for door in ("hear", "advance", "send_frames"):
        setattr(rig.room, door, _counted(getattr(rig.room, door), used_s))
    results = []
    for speed in (1, 10):
        rig.room.speed, used_s[0], from_s = speed, 0.0, rig.simulator.clock_s
        for guest in rig.guests:
            guest.down.sent.clear()
        rig.run(_SECONDS)
        most_bytes = max(_counted(_on_the_wire, used_s)(guest.down.sent) for guest in rig.guests)
        frames = min(len(guest.down.sent) for guest in rig.guests)
        results += [
            Result(f"{name}, at {speed}x: the most for a viewer", most_bytes / _SECONDS / 1000, "kB/s", target=100),
            Result("    between frames, for the worst served", 1000 * _SECONDS / frames, "ms"),
            Result("    of one core", used_s[0] * speed / (rig.simulator.clock_s - from_s), "x", target=1),
        ]
    return results


def _looking(guest: Guest, role: Role) -> Callable[[], None]:
    def look() -> None:
        for query in _LOOKS_AT[role]:
            try:
                guest.remote.query(query)
            except NotYet:
                continue

    return look


def _counted(function: Callable[..., Any], used_s: list[float]) -> Callable[..., Any]:
    def counting(*arguments: object) -> Any:
        began_s = time.thread_time()
        result = function(*arguments)
        used_s[0] += time.thread_time() - began_s
        return result

    return counting


def _on_the_wire(messages: list[bytes]) -> int:
    deflater = zlib.compressobj(1, wbits=-15)
    return sum(len(deflater.compress(each) + deflater.flush(zlib.Z_SYNC_FLUSH)) + _HEADER_BYTES for each in messages)
