"""All the trains on the track, and what they do to the points and to one another.

`advance` only moves trains along the lines that they already have. Everything else happens in `check`, which the
simulator calls at fixed ticks, so the result does not depend on how time is divided into frames.
"""

import math
from collections.abc import Callable, Iterable, Mapping

from common.conditions import Weather
from common.units import KMH
from physics.events import Event, EventKind
from physics.records import STANDING_MPS, TICK_S
from physics.train import TrainDynamics
from simulator.commands import NOBODY
from simulator.keeping import Kept
from simulator.messages import Voice
from simulator.scenario import Placed
from simulator.snapshot import CarLook
from simulator.track.track import Track
from simulator.trains.contacts import Meeting, bump, couple, meetings
from simulator.trains.train import Train

CHECK_TICKS = 5

_SLEEP_AFTER_TICKS = round(60 / TICK_S)
"""Loose stock that has stood this long is no longer stepped, until something touches it."""
_AT_REST_MPS = 1e-3
_COUPLES_FROM_MPS = 0.05
"""Cars that have just been parted still touch, and must not couple again unless they are pushed together."""
_COUPLES_ANYWAY_M = 0.4
_END_ON_M = 1.0
"""An end that turns up deeper than this inside another train, after allowing for speed, came in from the side."""
_WATCHED_M = 50.0
"""Further than any two trains close between two checks."""
_COLLISION_MPS = 8 * KMH
_DERAILS_MPS = 25 * KMH


class Railway:
    collisions: Kept[int]
    _others_collisions: Kept[int]
    """Those of them that crew 0 did not cause."""
    trains_made: Kept[int]
    _is_withdrawn: Kept[bool]
    """Set only by an older save, which had it here for the one train that was driven."""
    points_have_moved: Kept[bool]

    def __init__(self, track: Track, weather: Weather, news: Callable[[int], Voice], placed: Iterable[Placed]) -> None:
        """The first train is crew 0's, and stays first. `news` gives a crew's voice, or for `NOBODY` everyone's."""
        self.track, self.trains = track, list[Train]()
        self.collisions = self._others_collisions = 0
        self.trains_made = 0
        self._is_withdrawn = False
        self.crewed: dict[int, Train] = {}
        self.points_have_moved = False
        """Since the trains' lines were last made to follow them."""
        self.on_points_moved: Callable[[int], None] = lambda junction: None
        self._news, self._weather = news, weather
        self.looks: dict[int, CarLook] = {}
        for each in placed:
            self.add(each)
        self.find_crews()
        for train in self.trains:
            self._run_through_points(train)

    @property
    def player(self) -> Train:
        return self.trains[0]

    @property
    def players_collisions(self) -> int:
        return self.collisions - self._others_collisions

    @property
    def on_track(self) -> list[Train]:
        return [train for train in self.trains if not train.is_withdrawn]

    @property
    def awake(self) -> list[Train]:
        return [train for train in self.trains if train.resting_ticks < _SLEEP_AFTER_TICKS]

    def resumed(self) -> None:
        self.player.is_withdrawn |= self._is_withdrawn
        self._is_withdrawn = False

    def find_crews(self) -> None:
        """To be called when `trains` has been replaced."""
        self.player.crew = 0
        self.crewed = {train.crew: train for train in self.trains if train.crew != NOBODY}

    def add(self, placed: Placed, *, driven: bool = False) -> Train:
        formation, stretch, front_m, speed_mps = placed
        self.looks |= zip(map(id, formation.cars), formation.looks, strict=True)
        dynamics = TrainDynamics(
            formation.cars,
            formation.flipped,
            front_m=front_m,
            speed_mps=speed_mps,
            driven=driven or not self.trains,
            weather=self.player.dynamics.weather if self.trains else self._weather,
        )
        train = self._add(Train(self.trains_made, dynamics, stretch, self.track, self.looks, formation.car_ids))
        train.max_speed_mps = formation.max_speed_mps
        dynamics.settle(train.line)
        train.measure()
        return train

    def add_for(self, crew: int, placed: Placed) -> Train:
        """In place of the train that the crew has, if it has one."""
        train = self.add(placed, driven=True)
        if crew in self.crewed:
            self.trains[self.trains.index(self.crewed[crew])] = self.trains.pop()
        train.crew, self.crewed[crew] = crew, train
        return train

    def remove(self, train: Train) -> None:
        self.trains.remove(train)
        self.crewed.pop(train.crew, None)

    def withdraw(self, train: Train) -> None:
        train.is_withdrawn, train.resting_ticks = True, _SLEEP_AFTER_TICKS
        train.dynamics.speed_mps[:] = 0.0
        train.measure()

    def train_ahead_m(self, train: Train, heading: int, *, crewed: bool = False) -> float:
        """Where the next train is, or the next that has a driver, on `train.stretch.facing(heading)`."""
        others = (other for other in self.on_track if other.crew != NOBODY or not crewed)
        ahead = (met.gap_m for met in meetings(train, others) if met.own_end == heading)
        return train.span(heading)[1] + min(ahead, default=math.inf)

    def is_asleep(self, train: Train) -> bool:
        return train.resting_ticks >= _SLEEP_AFTER_TICKS

    def advance(self, ticks: int) -> None:
        for train in self.trains:
            if not self.is_asleep(train):
                train.advance(ticks)

    def check(self, ticks_since: int) -> bool:
        """Acts on what has happened since the last check. True if two trains are so near that every tick counts."""
        awake = self.awake
        for train in awake:
            train.measure()
            if train.crew == NOBODY:
                train.resting_ticks = train.resting_ticks + ticks_since if abs(train.speed_mps) < _AT_REST_MPS else 0
            if train.stretch.is_running_out(train.rear_m, train.front_m):
                train.relay()
            self._run_through_points(train)
            if events := train.dynamics.take_events():
                self._act_on(train, events)
        self.follow_points()
        return len(self.trains) > 1 and bool(awake) and self._check_contacts()

    def set_points(self, settings: Mapping[int, int]) -> bool:
        """Sets junctions to exits, except those under a train. False if there was any such."""
        changes = {junction: exit_ for junction, exit_ in settings.items() if self.track.points[junction] != exit_}
        free = [junction for junction in changes if not any(train.is_over(junction) for train in self.on_track)]
        if free:
            self._move_points({junction: changes[junction] for junction in free})
        return len(free) == len(changes)

    def throw(self, junction: int, exit_: int) -> None:
        """For the dispatcher, which knows that no train is on them. Trains' lines follow at the next check."""
        if self.track.points[junction] != exit_:
            self.track.points[junction], self.points_have_moved = exit_, True
            self.on_points_moved(junction)

    def follow_points(self) -> None:
        """Sleeping stock is left until it is woken."""
        if self.points_have_moved:
            self.points_have_moved = False
            for train in self.awake:
                train.follow_points()

    def part(self, train: Train, first_behind: int, *, close_cocks: bool) -> None:
        """The part with the driver stays the same `Train`."""
        loose = train.dynamics.split(first_behind, close_cocks=close_cocks)
        train.car_ids, car_ids = train.car_ids[:first_behind], train.car_ids[first_behind:]
        if loose.lead >= 0:
            train.dynamics, train.car_ids, loose, car_ids = loose, car_ids, train.dynamics, train.car_ids
        left = self._add(Train(self.trains_made, loose, train.stretch, self.track, self.looks, car_ids))
        left.left_by = train.answerable
        train.note_make_up()

    def _add(self, train: Train) -> Train:
        self.trains.append(train)
        self.trains_made += 1
        return train

    def _move_points(self, settings: Mapping[int, int]) -> None:
        for junction, exit_ in settings.items():
            self.throw(junction, exit_)
        self.follow_points()

    def _run_through_points(self, train: Train) -> None:
        """Wheels push trailing points over, as they do sprung ones, unless another train is standing on them."""
        for crossing in train.crossings_under():
            if self.track.points[crossing.junction] != crossing.exit:
                others = (other for other in self.on_track if other is not train)
                if not any(other.is_over(crossing.junction) for other in others):
                    self._move_points({crossing.junction: crossing.exit})

    def _act_on(self, train: Train, events: list[Event]) -> None:
        for event in events:
            self._say(event.text, train)
            if event.kind == EventKind.HIT_BUFFERS:
                self._count_collision(train)
        broken = sorted({event.car for event in events if event.kind == EventKind.COUPLER_BROKE})
        for car in reversed(broken):  # From the rear, so that the numbers of the cars ahead still hold.
            lead = train.dynamics.lead
            self.part(train, car + 1, close_cocks=False)
            if lead > car:
                train = self.trains[-1]

    def _say(self, text: str, *trains: Train) -> None:
        """To their drivers, or to everybody if they have none."""
        for crew in [train.crew for train in trains if train.crew != NOBODY] or [NOBODY]:
            self._news(crew).say(text)

    def _check_contacts(self) -> bool:
        close = False
        for train, others in self._neighbours().items():
            for meeting in meetings(train, others):
                travel_m = max(meeting.closing_mps, 0.0) * 2 * CHECK_TICKS * TICK_S
                if meeting.gap_m > 0:
                    close |= meeting.gap_m < travel_m
                elif meeting.gap_m < -_END_ON_M - travel_m:
                    self._sideswipe(train, meeting)
                elif NOBODY not in (train.crew, meeting.other.crew):
                    close |= meeting.closing_mps > _AT_REST_MPS
                    self._bump(train, meeting)
                elif meeting.closing_mps > _COUPLES_FROM_MPS or meeting.gap_m < -_COUPLES_ANYWAY_M:
                    self._couple(train, meeting)
                    return True
        return close

    def _neighbours(self) -> dict[Train, list[Train]]:
        """For each train that has any, those near enough to touch it, unless both are asleep."""
        on_track, watchers = self.on_track, dict[int, list[Train]]()
        for train in self.awake:
            for node in train.nodes_within(_WATCHED_M):
                watchers.setdefault(node, []).append(train)
        near: dict[Train, set[Train]] = {}
        for train in on_track:
            for other in (other for node in train.nodes_within(0.0) for other in watchers.get(node, ())):
                if other is not train:
                    near.setdefault(train, set()).add(other)
                    near.setdefault(other, set()).add(train)
        return {train: [other for other in on_track if other in near[train]] for train in on_track if train in near}

    def _couple(self, train: Train, meeting: Meeting) -> None:
        if meeting.other.crew != NOBODY:
            turned = meeting._replace(other=train, own_end=meeting.other_end, other_end=meeting.own_end)
            train, meeting = meeting.other, turned
        couple(train, meeting)
        self.trains.remove(meeting.other)
        if meeting.closing_mps > _COLLISION_MPS:
            self._note_collision(train, meeting, [train, meeting.other])
        elif train.crew != NOBODY:
            self._say("Coupled. The brake hoses are not connected yet", train)

    def _bump(self, train: Train, meeting: Meeting) -> None:
        """Two trains that each have a driver never couple, and one that runs into the other is braked."""
        strikers = []
        for each, end in (train, meeting.own_end), (meeting.other, meeting.other_end):
            if end * each.speed_mps > STANDING_MPS:
                strikers.append(each)
                each.dynamics.emergency()
            if meeting.closing_mps > _DERAILS_MPS:
                each.dynamics.derail(0 if end > 0 else len(each.dynamics.cars) - 1)
        bump(train, meeting)
        if meeting.closing_mps > _COLLISION_MPS:
            self._note_collision(train, meeting, strikers)
        elif meeting.closing_mps > _COUPLES_FROM_MPS:
            self._say("Buffered up. Trains that each have a driver cannot be coupled", train, meeting.other)

    def _count_collision(self, *suspects: Train) -> None:
        """A train with a driver is to blame before loose stock is, and of those, one that is moving."""
        blamed = [train for train in suspects if train.crew != NOBODY] or suspects
        blamed = [train for train in blamed if not train.is_standing] or blamed
        self.collisions += 1
        self._others_collisions += all(train.answerable != 0 for train in blamed)

    def _note_collision(self, train: Train, meeting: Meeting, suspects: list[Train]) -> None:
        self._count_collision(*suspects)
        self._say(f"Collision at {meeting.closing_mps / KMH:.0f} km/h", train, meeting.other)

    def _sideswipe(self, train: Train, meeting: Meeting) -> None:
        other = meeting.other
        struck = train.car_at(meeting.own_end * (train.span(meeting.own_end)[1] + meeting.gap_m))
        striking = 0 if meeting.other_end > 0 else len(other.dynamics.cars) - 1
        if not other.dynamics.derailed[striking]:
            self._count_collision(train, other)
            self._say("Collision: one train has run into the side of another", train, other)
            other.dynamics.derail(striking)
        if not train.dynamics.derailed[struck]:
            train.dynamics.derail(struck)
            train.resting_ticks = 0
