"""A room and its viewers with no sockets, on a clock that the test turns. Messages keep their order, as over TCP."""

import contextlib
from collections import deque

import msgspec

from physics.records import TICK_S
from run.remote.asking import Asking
from run.remote.feed import Feed
from run.remote.frames import Catalogue
from run.remote.greeting import VERSION, Hello, Role
from run.remote.remote_simulator import RemoteSimulator
from run.remote.room import Room
from run.saving import start_recording
from run.simulation import build_simulator
from simulator.queries import ListSeats, NotYet

FRAME_S, FRAMES_PER_BEAT = 1 / 60, 3


def replayed(start, history):
    """A new simulator that has been given only the commands."""
    simulator = build_simulator(start)
    for entry in history.journal:
        simulator.update((entry.tick - simulator.tick) * TICK_S)
        simulator.apply(entry.command, entry.seat)
    simulator.update((history.keyframes[-1].tick - simulator.tick) * TICK_S)
    return simulator


class Rig:
    def __init__(self, survey):
        self.survey, self.now_s, self.frames, self.guests, self.said = survey, 100.0, 0, [], []
        self.simulator = build_simulator(survey.start)
        self.recorder = start_recording(survey.start, self.simulator)
        self.room = Room(self.recorder, survey, self.now_s, say=self.said.append, cpu_s=lambda: 0.0)

    def join(self, role=Role.DRIVER, working=None, *, player=None, delay_s=lambda: 0.0):
        name = b"%d" % len(self.guests)
        guest = Guest(self, Hello(VERSION, role, working, player or name, name), delay_s)
        self.guests.append(guest)
        guest.dial()
        self.run(2.0, until=lambda: guest.remote)
        return guest

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds / FRAME_S)):
            if until():
                break
            self.now_s, self.frames = self.now_s + FRAME_S, self.frames + 1
            if self.frames % FRAMES_PER_BEAT == 0:
                self.room.advance(self.now_s)
                self.room.send_frames()
            for guest in self.guests:
                guest.step()

    def seat_row(self, guest):
        return next((row for row in self.simulator.query(ListSeats()) if row.seat == guest.member.seat), None)


class Pipe:
    def __init__(self, rig, delay_s):
        self._rig, self._delay_s, self._waiting, self.sent, self.closed = rig, delay_s, deque(), [], None

    def send(self, message):
        self.sent.append(message)
        self._waiting.append((self._rig.now_s + self._delay_s(), message))

    def close(self, reason, *, is_final):
        self.closed = reason, is_final

    def arrived(self):
        while self._waiting and self._waiting[0][0] <= self._rig.now_s:
            yield self._waiting.popleft()[1]


class Guest:
    is_down, failure = False, None

    def __init__(self, rig, hello, delay_s):
        self.rig, self.hello, self._delay_s = rig, hello, delay_s
        self.asking = Asking(is_3d=hello.role == Role.DRIVER)
        self.feed, self.remote = Feed(Catalogue(rig.survey.start.scenario), self.asking), None
        self.is_stalled, self.heard, self.each_frame = False, [], lambda: None

    def dial(self):
        self.down, self.up = Pipe(self.rig, self._delay_s), Pipe(self.rig, self._delay_s)
        self.feed.begin()
        self.is_stalled = False
        self.member = self.rig.room.greet(self.down, msgspec.msgpack.encode(self.hello), self.rig.now_s)

    def drop(self):
        self.is_stalled = True
        self.rig.room.lose(self.member, self.down, self.rig.now_s)

    def close(self):
        self.is_stalled = True
        self.rig.room.hear(self.member, self.down, self.feed.farewell(), self.rig.now_s)

    def step(self):
        now_s, feed = self.rig.now_s, self.feed
        if self.is_stalled or not self.member:
            return
        if batch := feed.speak(now_s):
            self.up.send(batch)
        for message in self.up.arrived():
            self.rig.room.hear(self.member, self.down, message, now_s)
        for message in self.down.arrived():
            feed.hear(message, now_s)
        while not self.remote and feed.arrivals:
            if self.asking.has_enough((first := feed.arrivals.popleft()).answers):
                self.remote = RemoteSimulator(feed, self.asking, self, first, lambda: self.rig.now_s)
        if self.remote:
            self.remote.update(0.0)
            self.heard += self.remote.news()
            self.each_frame()

    def ask(self, query):
        """Again and again, as a viewer does."""
        for _ in range(120):
            with contextlib.suppress(NotYet):
                return self.remote.query(query)
            self.rig.run(FRAME_S)
        raise AssertionError(f"{query} was never answered")

    def told(self):
        return " ".join([*self.heard, *(message.text for message in self.remote.snapshot().messages)])
