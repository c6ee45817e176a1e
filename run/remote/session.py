"""The session of `drive --connect`: the server records and saves, so a viewer only leaves and reports."""

import contextlib
import traceback
from collections.abc import Callable, Iterator, Mapping

import msgspec

from common.clock import clock_text
from common.errors import OF_WRONG_VALUES, FatalError
from common.results import Result
from common.warnings_log import current_log, warn
from run.driving.options import DriveOptions
from run.outputs import write_json
from run.remote.remote_simulator import RemoteSimulator
from run.start import Start
from simulator.activity.views import TakeResult
from simulator.commands import SetAutopilot
from simulator.queries import NotYet


@contextlib.contextmanager
def blaming_the_server() -> Iterator[None]:
    """Panels trust an answer's numbers, and Python checks each as it is used. This puts its objection into words."""
    try:
        yield
    except OF_WRONG_VALUES as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        warn(where.filename, f"{error!r}; leaving the server", where.lineno or 0)
        raise FatalError(
            "The server has sent an answer that makes no sense to this viewer. "
            "Join again, and if it happens again, ask the host to restart the server."
        ) from error


class RemoteSession:
    def __init__(self, start: Start, remote: RemoteSimulator, options: DriveOptions) -> None:
        self.start, self._options, self.pace = start, options, remote.pace
        self.simulator = self.doors = self.saves = remote
        remote.stays_after_the_end = options.is_attended
        if options.autopilot and options.view == "3d":
            remote.apply(SetAutopilot(True))

    @contextlib.contextmanager
    def running(self) -> Iterator[Callable[[float], None]]:
        """After a fault there is no goodbye, so that the server keeps the train."""
        with blaming_the_server():
            yield self.simulator.update
        self.simulator.close()

    def save_at_the_end(self, take_picture: object) -> str:
        """The server does."""
        return ""

    def report(self, *, load_s: float, simulate_cpu_s: float, more: Mapping[str, object]) -> None:
        """Of what this viewer can know."""
        snapshot = self.simulator.snapshot()
        result = Result(self.start.scenario.task.title, snapshot.activity.outcome)
        with contextlib.suppress(NotYet):
            result = self.simulator.query(TakeResult())
        if file := self._options.report:
            report = {
                "clock_s": snapshot.clock_s,
                "warnings": current_log().lines(),
                "player": {"distance_m": snapshot.cab.distance_m, "speed_mps": snapshot.cab.speed_mps},
                "activity": msgspec.to_builtins(result),
                "timing": {"load_s": load_s, "delay_s": self.simulator.playout.delay_s},
                **more,
            }
            write_json(file, report)
        print(f"Left {self.start.route.name} at {clock_text(snapshot.clock_s)}.")
