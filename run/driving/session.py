"""The simulator's side of `drive`, whatever the view: recording, saving, the log, and what is written at the end."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from run.driving.options import DriveOptions
from run.report import run_log, write_report
from run.saving import Picture, Saver, end_career_drive, start_recording
from run.simulation import summary
from run.start import Start
from simulator.commands import SetAutopilot
from simulator.passengers.commands import SetCustom
from simulator.passengers.custom import read_custom, write_custom
from simulator.passengers.queries import TakeCustom
from viewer3d.pace import Pace

if TYPE_CHECKING:
    from simulator.simulator import Simulator


class Session:
    def __init__(
        self, start: Start, simulator: "Simulator", options: DriveOptions, ask_for_picture: Callable[[], Picture]
    ) -> None:
        self.start, self.simulator, self._options = start, simulator, options
        self.doors = recorder = start_recording(start, simulator)
        recorder.go_on_alone()
        if not recorder.is_replaying:
            if options.is_attended and start.scenario.world and not (start.save or start.career):
                recorder.apply(SetCustom(read_custom(start.content.route)))
            if options.autopilot or options.view != "3d":
                recorder.apply(SetAutopilot(True))
        self.saves, self.pace = Saver(start, recorder, ask_for_picture), Pace(options.time_speed)
        self._unsaved_tick: int | None = None

    @contextlib.contextmanager
    def running(self) -> Iterator[Callable[[float], None]]:
        """Gives what moves the simulator on by clock seconds."""

        def advance(clock_s: float) -> None:
            log.update(clock_s)
            if self._options.is_attended:
                self.saves.autosave(clock_s / self.pace.speed)

        with run_log(self.doors, self._options.log) as log, contextlib.closing(self.saves):
            yield advance

    def save_at_the_end(self, take_picture: Callable[[], Picture]) -> str:
        """While still `running`. If the drive would be lost it pauses, and returns why the game should stay open.

        A player who has been told, and quits again with no more played, may leave.
        """
        options, start = self._options, self.start
        if options.save:
            self.saves.write(options.save, take_picture())
        elif options.is_attended and (trouble := self.saves.save_on_quitting(take_picture())):
            if self._unsaved_tick != self.simulator.tick:
                self._unsaved_tick = self.simulator.tick
                self.pace.pause(True)
                return f"{trouble}. Put that right and quit again, or quit now and lose this drive."
            print(f"{trouble}.", file=sys.stderr)
        if options.is_attended and not (start.options.replay or start.career):
            custom = self.simulator.query(TakeCustom())
            write_custom(start.content.route, custom or {})
        return ""

    def report(self, *, load_s: float, simulate_cpu_s: float, more: Mapping[str, object]) -> None:
        if self._options.report:
            write_report(self._options.report, self.simulator, load_s=load_s, simulate_cpu_s=simulate_cpu_s, more=more)
        print(summary(self.start, self.simulator))
        end_career_drive(self.start, self.simulator)
