"""The four tabs of the station window: next station, routes, cargo and destinations."""

import numpy as np

from common.clock import clock_text
from common.wording import journey_text
from simulator.passengers.core.loading import Why
from simulator.passengers.core.network import Cargo
from simulator.passengers.ledger import amount_text, load_text, money_text
from simulator.passengers.queries import Board, Departure, ExplainTraveller, ReadBoard, ReadWays, Survey
from simulator.queries import Ask
from viewer3d.frame import Line, Tone
from viewer3d.passengers.survey import survey_of
from viewer3d.ui.theme import icons
from viewer3d.windows.tab import Column, Page, Tab, Table

_NO_TRAINS = "No train leaves from here."
_WHYS = {
    Why.NO_TRAIN_YET: ("None yet", Tone.PLAIN),
    Why.WRONG_WAY: ("Not their way", Tone.PLAIN),
    Why.BETTER_DUE: ("A better one is due", Tone.CAUTION),
    Why.FULL: ("It was full", Tone.DANGER),
    Why.RAN_THROUGH: ("It did not stop", Tone.DANGER),
}


class Station:
    """The one that all four tabs are about."""

    def __init__(self, ask: Ask, *, metric: bool) -> None:
        self.ask, self.metric, self.number = ask, metric, 0


class _StationTab(Tab):
    def __init__(self, station: Station) -> None:
        self._station = station

    def page(self) -> Page:
        station = self._station
        survey, board = survey_of(station.ask), station.ask(ReadBoard(station.number))
        assert board
        tables, note = self._contents(survey, board)
        keys = "Up Down  choose      " * bool(tables[0].keys) + "Left Right  station"
        return Page(survey.names[station.number], tables, note, keys, has_steppers=True)

    def step(self, by: int) -> None:
        """To the next that any train serves."""
        is_served, station = survey_of(self._station.ask).is_served, self._station
        order = (station.number + by * np.arange(1, len(is_served) + 1)) % len(is_served)
        station.number, self.chosen = int(order[is_served[order].argmax()]), None

    def _contents(self, survey: Survey, board: Board) -> tuple[tuple[Table, ...], str]:
        raise NotImplementedError


class NextStationTab(_StationTab):
    name = "Next station"

    def _contents(self, survey: Survey, board: Board) -> tuple[tuple[Table, ...], str]:
        widths = {
            "Next": 0.8,
            "Loading": 0.95,
            "Cargo": 0.8,
            "Wait": 0.95,
            "Drive": 0.95,
            "Distance": 1.2,
            "Vacancy": 1,
        }
        numbers = (Column(heading, width, True) for heading, width in widths.items())
        columns = Column("Next station", 2.45), Column("Line", 4.2), *numbers
        lines = tuple(
            Line(
                (
                    f"{_icon(each)}  {survey.names[each.next_station]}",
                    each.line,
                    "-" if each.leaves_s is None else clock_text(each.leaves_s)[:5],
                    str(each.loading),
                    f"{each.wanting:,}",
                    minutes_text(each.wait_s),
                    minutes_text(each.drive_s),
                    journey_text(each.length_m, self._station.metric),
                    f"{each.vacancy:,}" + " t" * (each.cargo != Cargo.PASSENGERS),
                ),
                Tone.DIM if each.leaves_s is None else Tone.PLAIN if each.vacancy else Tone.DANGER,
            )
            for each in board.departures
        )
        waiting = load_text(survey.waiting[self._station.number].tolist()) or "nobody"
        note = f"Waiting here: {waiting}. The station has {board.custom:.0%} of its custom."
        note += "\nCargo: how many want its next train.  Wait: the usual one.  Vacancy: the room its trains leave with."
        return (Table(columns, lines, empty=_NO_TRAINS),), note


class RoutesTab(_StationTab):
    name = "Routes"

    def _contents(self, survey: Survey, board: Board) -> tuple[tuple[Table, ...], str]:
        chosen, station = self.choice(board.reachable), self._station
        places = tuple(Line((survey.names[each],), is_chosen=each == chosen) for each in board.reachable)
        numbers = (Column(each, 1, True) for each in ("Drive", "Wait", "Fare"))
        ways = tuple(
            Line((way.preference, way.text, minutes_text(way.drive_s), minutes_text(way.wait_s), money_text(way.fare)))
            for way in (station.ask(ReadWays(station.number, chosen)) if chosen is not None else None) or ()
        )
        return (
            Table((Column("Destination", 1),), places, board.reachable, _NO_TRAINS),
            Table((Column("Best for", 1.1), Column("Route", 6.5), *numbers), ways),
        ), ""


class CargoTab(_StationTab):
    name = "Cargo"
    _picked: int | None = None

    def pick(self, station: int, number: int) -> None:
        """The group of one who waits there."""
        self._station.number, self._picked = station, number

    def _contents(self, survey: Survey, board: Board) -> tuple[tuple[Table, ...], str]:
        groups = {group[:3]: group for group in board.groups}
        if self._picked is not None:
            self.chosen, self._picked = next((key for key in groups if self._picked in groups[key].numbers), None), None
        chosen, station = self.choice(tuple(groups)), self._station
        columns = (
            Column("Destination", 3),
            Column("Waiting", 2.5),
            Column("The last train", 2.5),
            Column("For", 1, True),
        )
        lines = []
        for key, group in groups.items():
            verdict, tone = _WHYS[Why(group.why)]
            cells = survey.names[group.destination], amount_text(group.cargo, group.size), verdict
            lines.append(Line((*cells, minutes_text(group.waited_s)), tone, key == chosen))
        note = station.ask(ExplainTraveller(station.number, min(groups[chosen].numbers))) if chosen else ""
        return (Table(columns, tuple(lines), tuple(groups), "Nothing is waiting here."),), note or ""


class DestinationsTab(_StationTab):
    name = "Destinations"

    def _contents(self, survey: Survey, board: Board) -> tuple[tuple[Table, ...], str]:
        departures = {(each.next_station, each.line): each for each in board.departures}
        chosen = self.choice(tuple(departures))
        taken = departures[chosen].boarded_for if chosen else frozenset()
        adjacent = tuple(
            Line((f"{_icon(each)}  {survey.names[each.next_station]}", each.line), is_chosen=key == chosen)
            for key, each in departures.items()
        )
        reachable = tuple(
            Line((survey.names[each], "Yes" if each in taken else "No"), Tone.GOOD if each in taken else Tone.DIM)
            for each in sorted(board.reachable, key=lambda each: each not in taken)
        )
        return (
            Table((Column("Adjacent station", 1), Column("Line", 2)), adjacent, tuple(departures), _NO_TRAINS),
            Table((Column("Destination", 1), Column("Would they board that line's train?", 2)), reachable),
        ), ""


def minutes_text(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60:02}"


def _icon(departure: Departure) -> str:
    if departure.is_aircraft:
        return icons.ICON_FA_PLANE
    return icons.ICON_FA_TRAIN if departure.cargo == Cargo.PASSENGERS else icons.ICON_FA_CUBES
