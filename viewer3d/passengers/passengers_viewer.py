"""All that is seen of the living world, as the updater knows it: its crowds, its lines on the HUD, and its windows."""

import math
from collections.abc import Callable

import numpy as np

from common.arrays import F64
from simulator.commands import Command
from simulator.passengers.queries import ReadAboard, ReadOutlook, TakeSurvey, TraceTrack
from simulator.queries import Ask
from simulator.snapshot import Snapshot
from viewer3d.frame import Line
from viewer3d.inputs import Clicks, Inputs
from viewer3d.passengers.crowds import Crowds
from viewer3d.passengers.load_panel import load_lines
from viewer3d.passengers.network_tabs import MapTab, RefusalsTab
from viewer3d.passengers.settings_tab import SettingsTab
from viewer3d.passengers.station_tabs import CargoTab, DestinationsTab, NextStationTab, RoutesTab, Station
from viewer3d.view import View
from viewer3d.windows.tab import Tab
from viewer3d.windows.windows import Windows

STATION, NETWORK = "Station", "Network"

_LOAD_EVERY_S = 0.25


class PassengersViewer:
    def __init__(
        self,
        ask: Ask,
        apply: Callable[[Command], None],
        windows: Windows,
        snapshot: Snapshot,
        *,
        metric: bool,
    ) -> None:
        self.crowds = Crowds(ask)
        self._ask, self._windows, self._snapshot = ask, windows, snapshot
        self._station = station = Station(ask, metric=metric)
        self._cargo, self._map = CargoTab(station), MapTab(ask, self._show_station, self._trains_m)
        self._tabs: dict[str, list[Tab]] = {
            STATION: [NextStationTab(station), RoutesTab(station), self._cargo, DestinationsTab(station)],
            NETWORK: [self._map, RefusalsTab(ask), *_career_tabs(ask), SettingsTab(ask, apply)],
        }
        self._load: tuple[Line, ...] = ()
        self._load_second, self._load_age_s = -1, math.inf
        self._clicks = Clicks()

    def toggle(self, kind: str, view: View) -> str:
        """It opens at the station nearest the eye. Returns why not, if it cannot."""
        if self._windows.kind == kind:
            self._windows.close()
        elif survey := self._ask(TakeSurvey()):
            away_m = np.where(survey.is_served, np.hypot(*(survey.position_m - view.eye[::2]).T), np.inf)
            self._station.number = self._map.chosen = int(away_m.argmin())
            self._windows.open(kind, self._tabs[kind])
        else:
            return "Nobody travels in this run: the living world is off, or no train has anywhere to carry them"
        return ""

    def hear(self, inputs: Inputs, view: View, *, is_free: bool) -> None:
        """A click on someone who waits picks his group. The pointer `is_free` if nothing else is using it."""
        at = self._clicks.hear(inputs.pointer if is_free else None)
        if at and (found := self.crowds.clicked(view, at, inputs.aspect)):
            self._cargo.pick(*found)
            self._windows.open(STATION, self._tabs[STATION], self._tabs[STATION].index(self._cargo))

    def load(self, snapshot: Snapshot, real_s: float) -> tuple[Line, ...]:
        """For the HUD. It changes only at whole seconds of the clock."""
        self._snapshot, self._load_age_s = snapshot, self._load_age_s + real_s
        if int(snapshot.clock_s) != self._load_second and (self._load_age_s > _LOAD_EVERY_S or not real_s):
            aboard = self._ask(ReadAboard())
            self._load = load_lines(aboard) if aboard else ()
            self._load_second, self._load_age_s = int(snapshot.clock_s), 0.0
        return self._load

    def _show_station(self, station: int) -> None:
        self._station.number = station
        self._windows.open(STATION, self._tabs[STATION])

    def _trains_m(self) -> F64:
        """The player's first."""
        trains, own = self._snapshot.trains, self._snapshot.cab.train
        driven = (train for train in trains[:own] + trains[own + 1 :] if train.doings["manned"].any())
        return np.array([train.bogie_position_m[0, 0, ::2] for train in (trains[own], *driven)])


def _career_tabs(ask: Ask) -> list[Tab]:
    if not (outlook := ask(ReadOutlook())):
        return []
    from viewer3d.airline.air_tabs import air_tabs  # No other drive loads the airline.

    return air_tabs(outlook, lambda: ask(TraceTrack()) or [])
