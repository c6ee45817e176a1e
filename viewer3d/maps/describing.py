"""Words for the things on the map: what each is, and for a train, what it is doing or why it waits."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from common.clock import hour_and_minute
from common.wording import counted, speed_with_unit
from simulator.queries import ExplainSignal, NotYet
from simulator.tower.views import ExplainTrain, ReadTower, Span, TrainState
from viewer3d.flat.seam import Desk
from viewer3d.flat.search import Entry
from viewer3d.frame import Row
from viewer3d.maps import colours
from viewer3d.maps.atlas import LEG_M, Atlas, Kind, Thing
from viewer3d.maps.layers import Layers
from viewer3d.maps.traffic import Traffic
from viewer3d.maps.trains import name_of
from viewer3d.panels.readouts import distance_text

_MOST_DUE = 4


class Account(NamedTuple):
    kind: str
    title: str
    brief: str
    """One line, for under the pointer."""
    rows: tuple[Row, ...] = ()
    prose: str = ""


def entries(atlas: Atlas, traffic: Traffic | None) -> Iterator[Entry]:
    """All that can be searched for."""
    trains = ((Kind.TRAIN, train.train, name_of(train)) for train in (traffic.trains if traffic else ()))
    stations = ((Kind.STATION, *each) for each in enumerate(atlas.station_names))
    sidings = ((Kind.SIDING, *each) for each in enumerate(atlas.sidings.names))
    signals = ((Kind.SIGNAL, number, atlas.plan.signals[number].name.capitalize()) for number in atlas.signals)
    return (Entry(name, kind, Thing(kind, number)) for kind, number, name in (*stations, *trains, *sidings, *signals))


class Describer:
    def __init__(self, desk: Desk, atlas: Atlas, layers: Layers) -> None:
        self._desk, self._atlas, self._layers = desk, atlas, layers

    def account(self, thing: Thing, traffic: Traffic) -> Account:
        tellers: dict[Kind, Callable[[Thing, Traffic], Account]] = {
            Kind.TRAIN: self._train,
            Kind.STATION: self._station,
            Kind.PLATFORM: self._berth,
            Kind.SIDING: self._berth,
            Kind.SIGNAL: self._signal,
            Kind.POINTS: self._points,
        }
        account = tellers[thing.kind](thing, traffic)
        return account._replace(rows=tuple(row for row in account.rows if row.text))

    def _train(self, thing: Thing, traffic: Traffic) -> Account:
        train = traffic.trains[index := traffic.index[thing.number]]
        with contextlib.suppress(NotYet):
            train = self._desk.simulator.query(ExplainTrain(thing.number)) or train
        speed, reserved_m = (
            speed_with_unit(train.speed_mps, self._desk.metric),
            sum(b - a for _, a, b in train.reserved),
        )
        rows = (
            Row("Speed", speed),
            Row("Timekeeping", "" if train.late_s is None else _lateness(train.late_s)),
            Row("Bound for", train.bound_for),
            Row("Nearest station", self._atlas.near_station(traffic.fronts[index])),
            Row("Length", self._distance(traffic.length_m[index])),
            Row("Reserved ahead", self._distance(reserved_m) if reserved_m >= 1 else ""),
        )
        status = train.status[:1].upper() + train.status[1:]
        return Account(
            "Train",
            name_of(train),
            speed if train.speed_mps else status or "Standing",
            rows,
            status * (status != "Running"),
        )

    def _station(self, thing: Thing, traffic: Traffic) -> Account:
        station, workings = self._atlas.stations[thing.number], self._desk.scenario.workings
        calls = ((stop, each) for each in workings for stop in each.stops if stop.station == station.name)
        times = ((stop.departure_s or stop.arrival_s or 0.0, each.name) for stop, each in calls)
        due = sorted(each for each in times if each[0] >= traffic.clock_s)[:_MOST_DUE]
        rows = (
            Row("Platforms", str(len(station.platforms))),
            Row("Longest", self._distance(self._atlas.platforms.length_m[station.platforms].max())),
            Row("Here now", self._on(thing, traffic, lambda train: train.occupied)),
            *(Row(f"Booked at {hour_and_minute(time_s)}", name) for time_s, name in due),
        )
        return Account("Station", station.name, counted(len(station.platforms), "platform"), rows)

    def _berth(self, thing: Thing, traffic: Traffic) -> Account:
        berths = self._atlas.platforms if thing.kind == Kind.PLATFORM else self._atlas.sidings
        length = self._distance(berths.length_m[thing.number])
        rows = (
            Row("Length", length),
            Row("Occupied by", self._on(thing, traffic, lambda train: train.occupied) or "Nothing"),
            Row("Reserved for", self._on(thing, traffic, lambda train: train.reserved)),
        )
        label = self._atlas.platform_labels[thing.number] if thing.kind == Kind.PLATFORM else ""
        return Account(thing.kind, label or berths.names[thing.number], f"{thing.kind}, {length}", rows)

    def _signal(self, thing: Thing, traffic: Traffic) -> Account:
        atlas, why = self._atlas, ""
        signal, aspect = atlas.plan.signals[thing.number], self._layers.aspects[atlas.signals.index(thing.number)]
        with contextlib.suppress(NotYet):
            why = self._desk.simulator.query(ExplainSignal(thing.number)).text
        shows = colours.aspect_name(aspect)
        rows = Row("Shows", shows), Row("Nearest station", atlas.near_station(atlas.point_of(thing)))
        return Account("Signal" if signal.stops else "Distant signal", signal.name.capitalize(), shows, rows, why)

    def _points(self, thing: Thing, traffic: Traffic) -> Account:
        atlas, is_reversed = self._atlas, bool(self._layers.points[thing.number])
        toe, exits = atlas.point_of(thing), np.maximum(atlas.exits[thing.number], 0)
        taken, other = np.roll(atlas.rails.at(atlas.rails.chainage_m(exits, LEG_M)) - toe, is_reversed)
        lie = f"Set to the {'left' if (taken * other.conjugate()).imag > 0 else 'right'}"
        locked = ""
        with contextlib.suppress(NotYet):
            locked = "Yes" if self._desk.simulator.query(ReadTower(brief=True, junction=thing.number)).locked else "No"
        rows = Row("From the toe", lie), Row("Locked", locked), Row("Nearest station", atlas.near_station(toe))
        return Account("Points", f"Points {thing.number}", lie, rows)

    def _on(self, thing: Thing, traffic: Traffic, spans_of: Callable[[TrainState], tuple[Span, ...]]) -> str:
        """The trains whose spans overlap a thing's track."""
        trains = [train for train in traffic.trains for _ in spans_of(train)]
        theirs = np.sort(self._atlas.rails.runs(span for train in traffic.trains for span in spans_of(train)), axis=0)
        low_m, high_m = np.sort(self._atlas.runs_of(thing), axis=0)[:, :, None]
        overlapping = np.flatnonzero(((theirs[0] < high_m) & (theirs[1] > low_m)).any(axis=0))
        return ", ".join(dict.fromkeys(name_of(trains[index]) for index in overlapping))

    def _distance(self, distance_m: float) -> str:
        return distance_text(distance_m, self._desk.metric)


def _lateness(late_s: float) -> str:
    minutes = round(late_s / 60)
    return f"{abs(minutes)} min {'late' if minutes > 0 else 'early'}" if minutes else "On time"
