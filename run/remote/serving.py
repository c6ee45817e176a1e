"""`footplate-run serve`: the simulator alone, in real time, for viewers to join. It saves as a drive does.

One thread does it all. At each beat the simulator moves on and the frames go out; in between, messages are read.
"""

import asyncio
import contextlib
import gc
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from common.clock import clock_text
from common.errors import UsageError
from common.thread_clock import thread_time_s
from run.background import in_background
from run.ending import write_warnings
from run.outputs import check_writable
from run.process_age import process_age_s
from run.remote.address import LOOPBACK, Address
from run.remote.contents import Survey, survey_of
from run.remote.listening import Listener
from run.remote.room import Room
from run.report import write_report
from run.saving import Saver, open_start, start_recording
from run.simulation import build_simulator
from run.start import StartOptions

BEAT_S = 0.05

_SENDING_SHARE = 0.4
"""Of the processor. With more viewers than that serves at every beat, beats grow longer."""
_LONGEST_BEAT_S, _LEASE_S = 0.25, 0.3
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    host: str = LOOPBACK
    port: int = 0
    encrypted: bool = False
    time_speed: float = 1.0
    seconds: float | None = None
    save: Path | None = None
    report: Path | None = None
    lease: Path | None = None
    """For the menu: a file with its process id. The server ends when either is gone."""


class Server:
    def __init__(self, survey: Survey, options: ServeOptions, say: Callable[[str], None]) -> None:
        self.simulator, self._options = build_simulator(survey.start), options
        recorder = start_recording(survey.start, self.simulator)
        recorder.let_go()
        self.room = Room(recorder, survey, time.perf_counter(), say=say)
        self.room.speed = options.time_speed
        if options.seconds is not None:  # A run that a script has timed waits for nobody.
            self.room.clock_left_s, self.room.has_started = options.seconds, True
        self.saver, self.stop = Saver(survey.start, recorder), threading.Event()
        self.simulate_cpu_s, self._say = 0.0, say

    def run(self, opened: Callable[[Address], None]) -> None:
        """Until `stop` is set, or its seconds are up."""
        # Windows's own kind of loop stops listening for good when one connection fails while it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._run(opened))

    async def _run(self, opened: Callable[[Address], None]) -> None:
        options, room = self._options, self.room
        async with Listener(room).listening(options.host, options.port, encrypted=options.encrypted) as address:
            opened(address)
            room.advance(now_s := time.perf_counter())
            beat_s = BEAT_S
            while not self.stop.is_set() and room.clock_left_s > 0:
                await asyncio.sleep(max(now_s + beat_s - time.perf_counter(), 0.002))
                before_s, now_s = now_s, time.perf_counter()
                beat_s += 0.1 * (min(max(self._beat(now_s) / _SENDING_SHARE, BEAT_S), _LONGEST_BEAT_S) - beat_s)
                if options.seconds is None and room.has_started and not room.is_paused:
                    self.saver.autosave(now_s - before_s)
                for text in self.saver.news():
                    self._say(text)

    def _beat(self, now_s: float) -> float:
        """Returns the processor time that the frames took."""
        began_s = thread_time_s()
        self.room.advance(now_s)
        moved_s = thread_time_s()
        self.room.send_frames()
        self.simulate_cpu_s += moved_s - began_s
        return thread_time_s() - moved_s


def serve(start_options: StartOptions, options: ServeOptions) -> None:
    if start_options.replay:
        raise UsageError("A replay cannot be served. To go on from a save, use --resume.")
    start = None if start_options.career is not None else open_start(start_options)
    if not start or start.career:
        raise UsageError("A career is one player's own, and cannot be served.")
    check_writable(options.save, options.report)
    survey = survey_of(start)
    server = Server(survey, options, lambda text: _print(f"{clock_text(server.simulator.clock_s)}  {text}"))
    load_s = process_age_s()
    write_warnings()
    gc.freeze()

    def opened(address: Address) -> None:
        reach = "" if address.fingerprint else " Only this computer can join; for others, add --host 0.0.0.0."
        _print(f"Serving {survey.title}.{reach} Ctrl+C saves and ends. Anyone who has this line can join:")
        _print(f"footplate-run drive --connect {address.url}")

    if lease := options.lease:
        in_background("lease", lambda: _stop_with(lease, server.stop))
    with _stopped_by_signals(server.stop), contextlib.closing(server.saver):
        server.run(opened)
        if options.save:
            server.saver.write(options.save)
        elif options.seconds is None and (trouble := server.saver.save_on_quitting()):
            _print(trouble)
    for text in server.saver.news():
        _print(text)
    if options.report:
        write_report(options.report, server.simulator, load_s=load_s, simulate_cpu_s=server.simulate_cpu_s)
    _print(f"Ended at {clock_text(server.simulator.clock_s)}, with state hash {server.simulator.state_hash}.")


@contextlib.contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """Between beats, and never in the middle of a tick or a save."""
    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _stop_with(lease: Path, stop: threading.Event) -> None:
    """Windows has no gentle signal for the menu to send."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        while psutil.Process(int(lease.read_bytes())).status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LEASE_S)
    stop.set()


def _print(text: str) -> None:
    """The game goes on if nobody is reading any more."""
    with contextlib.suppress(OSError):
        print(text, flush=True)
