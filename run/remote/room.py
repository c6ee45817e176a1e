"""The server without its sockets: it seats viewers, obeys what they may ask, keeps the clock and sends the frames.

Its caller supplies real time, and calls `advance` and `send_frames` at each beat. The clock starts when the first
viewer has loaded. Of those present, the one who came first may pause it and set its speed.
"""

from collections.abc import Callable

import msgspec
import numpy as np

from common.thread_clock import thread_time_s
from common.warnings_log import warn
from run.remote.contents import Survey
from run.remote.frames import Catalogue, Packer
from run.remote.greeting import HOST_ENDED, SILENCE_S, VERSION, Hello, Role, Welcome, as_text, decoded
from run.remote.rights import MAY_GIVE, REFUSALS
from run.remote.seating import Member, Refused, Seating, TooSoon
from run.remote.sending import Outlet, Sending
from run.remote.watches import CPU_SHARE, Watches
from run.remote.wire import Batch, Clock, read_batch
from simulator.recorder import Recorder

_LONGEST_STEP_S = 0.5
_SLICE_S, _MOST_CPU_S = 0.5, 0.06
"""Of the clock, and of the processor in a beat. A speed that cannot be kept up slows the clock, and not the frames."""
_LEAST_COMMAND_S = CPU_SHARE / 60
"""What a command is charged however cheap it is, since the journal keeps every one. It allows 60 a second."""
_LEAST_JOINING_S = CPU_SHARE / 2
_HELLO = msgspec.msgpack.Decoder(Hello)


class Room:
    def __init__(
        self,
        recorder: Recorder,
        survey: Survey,
        now_s: float,
        *,
        say: Callable[[str], None],
        cpu_s: Callable[[], float] = thread_time_s,
    ) -> None:
        """`say` is told who comes and goes."""
        self._recorder, self._survey, self._say, self._cpu_s = recorder, survey, say, cpu_s
        self._seating, self._packer = Seating(recorder, survey.start.scenario), Packer(Catalogue(survey.start.scenario))
        self._opened_s = self._beat_s = now_s
        self._awake_s = 0.0
        """Real time, less any stall of the server's own, for which no viewer is to blame."""
        self.speed, self.is_paused, self.has_started = 1.0, False, False
        self.clock_left_s = float("inf")

    def greet(self, outlet: Outlet, message: bytes, now_s: float) -> Member | None:
        """None if that is the end of the conversation. Like `hear`, it raises `Rubbish`."""
        hello = decoded(_HELLO, message)
        try:
            if hello.version != VERSION:
                raise Refused("The server is of another version of Footplate. Both need the same.")
            if hello.role:
                return self._seat(outlet, hello, hello.role, now_s)
        except Refused as refusal:
            outlet.close(str(refusal), is_final=not isinstance(refusal, TooSoon))
            return None
        survey, seating, clock_s = self._survey, self._seating, self._recorder.simulator.clock_s
        welcome = Welcome(survey.title, clock_s, len(seating.present), seating.offers(), survey.names, survey.digests)
        outlet.send(msgspec.msgpack.encode(welcome))
        return None

    def hear(self, member: Member, outlet: Outlet, message: bytes, now_s: float) -> float:
        """Returns how long to leave it before its next message."""
        if not (sending := member.sending) or sending.outlet is not outlet:
            return 0.0
        batch = read_batch(message)
        sending.has_seen(batch.seen, self._awake_s)
        sending.watches.change(batch.watches)
        sending.eye_m = None if batch.eye_m is None else np.array(batch.eye_m)
        self.has_started |= batch.is_ready
        member.has_played |= batch.is_ready
        self._set_clock(member, batch)
        if batch.commands:
            began_s = self._cpu_s()
            self._obey(member, sending, batch)
            member.allowance.commands_cpu.spend(
                max(self._cpu_s() - began_s, _LEAST_COMMAND_S * len(batch.commands)), now_s
            )
        if batch.is_leaving:
            self._see_off(member)
            outlet.close("You have left.", is_final=True)
        return member.allowance.commands_cpu.wait_s(now_s)

    def lose(self, member: Member, outlet: Outlet, now_s: float) -> None:
        if not member.sending or member.sending.outlet is not outlet:
            return
        if member.has_played:
            self._seating.drop(member, now_s)
            self._announce(member, "has dropped" + ": the autopilot drives" * (member.role == Role.DRIVER))
        else:
            self._see_off(member)

    def advance(self, now_s: float) -> None:
        real_s, self._beat_s = min(now_s - self._beat_s, _LONGEST_STEP_S), now_s
        self._awake_s += real_s
        left_s = min(real_s * self.speed, self.clock_left_s) * (self.has_started and not self.is_paused)
        until_s = self._cpu_s() + _MOST_CPU_S
        while left_s > 0 and self._cpu_s() < until_s:
            self._recorder.update(step_s := min(left_s, _SLICE_S))
            left_s, self.clock_left_s = left_s - step_s, self.clock_left_s - step_s

    def send_frames(self) -> None:
        """Of the moment to which it has advanced."""
        now_s = self._beat_s
        self._seating.forget_the_gone(now_s)
        self._packer.next_beat()
        for place, member in enumerate(self._seating.present):
            sending = member.sending
            assert sending
            if self._awake_s - sending.kept_up_s > SILENCE_S:
                sending.outlet.close("The server heard nothing from this viewer for too long.", is_final=False)
                self.lose(member, sending.outlet, now_s)
            else:
                clock = Clock(self.speed, self.is_paused or not self.has_started, place == 0)
                sending.send(clock, now_s - self._opened_s, now_s)

    def close(self) -> None:
        for member in self._seating.members:
            if sending := member.sending:
                member.sending = None
                sending.outlet.close(HOST_ENDED, is_final=True)

    def _seat(self, outlet: Outlet, hello: Hello, role: Role, now_s: float) -> Member:
        began_s, member = self._cpu_s(), self._seating.member_for(hello, role, now_s)
        if member.sending:  # Its old line is dead, though that has not been noticed yet.
            member.sending.outlet.close("This viewer has connected again.", is_final=True)
            self._seating.drop(member, now_s)
        is_back = member.dropped_s <= now_s
        watches = Watches(lambda query: self._recorder.query(query, member.seat), self._cpu_s, member.allowance)
        member.sending = Sending(outlet, self._recorder, member.seat, self._packer, self._awake_s, watches)
        self._seating.board(member, hello.working)
        self._announce(member, "is back" if is_back else "has joined")
        member.allowance.commands_cpu.spend(max(self._cpu_s() - began_s, _LEAST_JOINING_S), now_s)
        return member

    def _see_off(self, member: Member) -> None:
        self._announce(member, "has left")
        self._seating.remove(member)

    def _obey(self, member: Member, sending: Sending, batch: Batch) -> None:
        for command in batch.commands:
            if (needed := MAY_GIVE[type(command)]) != member.role:
                sending.tell(REFUSALS[needed])
                continue
            try:
                self._recorder.apply(command, member.seat)
            except Exception as error:  # A fault of ours, which must not end the game for everyone.
                warn(self._survey.start.content.route, f"{command} met a fault ({error!r}); going on without it")
        sending.watches.stir()

    def _set_clock(self, member: Member, batch: Batch) -> None:
        if (batch.speed, batch.pause) != (None, None) and member is self._seating.present[0]:
            self.speed = batch.speed or self.speed
            self.is_paused = self.is_paused if batch.pause is None else batch.pause

    def _announce(self, member: Member, what: str) -> None:
        text = as_text(f"{self._seating.title_of(member)} {what}")
        self._say(text)
        for other in self._seating.members:
            if other.sending and other is not member:
                other.sending.tell(text)
