"""Two tabs of the network window: the map with its flows, and the log of refusals."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from common.arrays import F64, Bools
from common.clock import clock_text
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.rules import Measure
from simulator.passengers.ledger import load_text
from simulator.passengers.queries import Survey, TraceTrack
from simulator.queries import Ask
from viewer3d.frame import Line
from viewer3d.passengers.survey import survey_of
from viewer3d.ui import theme
from viewer3d.ui.map import Lines, Marks, Stroke
from viewer3d.windows.tab import Chart, Column, Page, Tab, Table

_THINNEST_PT, _THICKEST_PT = 1.5, 9.0
_MARGIN_M = 5000.0
_FLOW = theme.ACCENT
_BOW = np.linspace(0, 1, 25) - 0.16j * np.sin(np.linspace(0, np.pi, 25))
_NOT_YET = (*theme.DIM[:3], 0.55)


class MapTab(Tab):
    name = "Map"

    def __init__(self, ask: Ask, show_station: Callable[[int], None], trains_m: Callable[[], F64]) -> None:
        """`trains_m` gives where the trains in sight are, the player's first."""
        self._ask, self._show_station, self._trains_m = ask, show_station, trains_m

    def page(self) -> Page:
        survey = survey_of(self._ask)
        order = sorted(range(len(survey.names)), key=lambda station: not survey.is_served[station])
        chosen = self.choice(order) or 0
        waiting = survey.waiting[:, Cargo.PASSENGERS], survey.waiting[:, Cargo.BULK :].sum(axis=1)
        lines = tuple(
            Line((survey.names[each], *(f"{counts[each] or '-'}" for counts in waiting)), is_chosen=each == chosen)
            for each in order
        )
        table = Table(
            (Column("Station", 2.6), Column("People", 1.1, True), Column("Tonnes", 1.15, True)), lines, tuple(order)
        )
        keys = "Enter  station      Page Up Down, wheel  zoom      Shift+arrows, drag  pan"
        return Page("Flows", (table,), _note(survey, chosen), keys, self._chart(survey, order, chosen))

    def enter(self) -> None:
        if isinstance(self.chosen, int):
            self._show_station(self.chosen)

    @cached_property
    def _track(self) -> Lines:
        track = self._ask(TraceTrack())
        return Lines(track or [])

    @cached_property
    def _track_bounds_m(self) -> tuple[F64, F64]:
        """Cities beyond these are not in view until one is chosen, or the railway would be a dot."""
        return self._track.points_m.min(axis=0) - _MARGIN_M, self._track.points_m.max(axis=0) + _MARGIN_M

    def _chart(self, survey: Survey, order: list[int], chosen: int) -> Chart:
        position_m, is_used, trains_m = survey.position_m, survey.carried > 0, self._trains_m()
        shares = np.sqrt(survey.carried[is_used] / max(survey.carried.max(initial=0), 1))
        strokes = (
            Stroke(self._track, theme.SELECTED, 1.5),
            Stroke(_links(survey, ~is_used), _NOT_YET, 1.0),
            Stroke(_links(survey, is_used), _FLOW, np.maximum(_THICKEST_PT * shares, _THINNEST_PT)),
        )
        served, others = (
            [each for each in order if survey.is_served[each] == way and each != chosen] for way in (1, 0)
        )
        marks = (
            Marks(position_m[[chosen]], [survey.names[chosen]], theme.TEXT, 7, theme.ACCENT_BRIGHT, bold=True),
            Marks(trains_m[:1], ["You"], theme.GOOD, 5, theme.GOOD),
            Marks(position_m[served], [survey.names[each] for each in served], theme.TEXT, 4.5),
            Marks(trains_m[1:], (), theme.GOOD, 3),
            Marks(position_m[others], (), theme.DIM, 2.5),
        )
        low_m, high_m = self._track_bounds_m
        on_route = [each for each in served if ((low_m <= position_m[each]) & (position_m[each] <= high_m)).all()]
        return Chart(strokes, marks, position_m[[*on_route, chosen]], position_m[order])


def _links(survey: Survey, which: Bools) -> Lines:
    """One that passes a station without calling is bowed, so that it does not hide those that call."""
    places, links = survey.position_m[survey.is_served] @ (1, 1j), []
    for start, end in survey.position_m[survey.pairs[which]] @ (1, 1j):
        seen = (places - start) / ((end - start) or 1)
        is_express = ((np.abs(seen.real - 0.5) < 0.45) & (np.abs(seen.imag) < 0.15)).any()
        points = start + (end - start) * (_BOW if is_express else _BOW[[0, -1]])
        links.append(np.column_stack([points.real, points.imag]))
    return Lines(links)


def _note(survey: Survey, station: int) -> str:
    own = np.flatnonzero((survey.pairs == station).any(axis=1) & (survey.carried > 0)).tolist()
    flows = (f"{survey.names[survey.pairs[pair].sum() - station]} {survey.carried[pair]:,}" for pair in own[:4])
    carried = f" Carried so far, to and from: {', '.join(flows)}." * bool(own)
    return f"Waiting at {survey.names[station]}: {load_text(survey.waiting[station].tolist()) or 'nobody'}.{carried}"


class RefusalsTab(Tab):
    name = "Refusals"

    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def page(self) -> Page:
        survey = survey_of(self._ask)
        places = Column("Time", 0.8), Column("Train", 3), Column("At", 2.2), Column("Bound for", 2.2)
        numbers = (Column(each, 1, True) for each in ("People", "Its cost", "Best", "Margin"))
        lines = tuple(
            Line(
                (
                    clock_text(each.clock_s)[:5],
                    each.train,
                    survey.names[each.station],
                    survey.names[each.next_station],
                    *(f"{figure:,.0f}" for figure in (each.people, each.cost, each.best, each.margin)),
                )
            )
            for each in survey.refusals
        )
        note = (
            "A train is let go if it costs more than the best that is still to come, by more than the margin. "
            "A point is a minute, or a stop if the settings count stops."
        )
        hint = " That needs a later train that overtakes, or Settings to measure cost in stops."
        empty = "No train has been let go for a better one." + hint * (survey.rules.measure == Measure.TIME)
        table = Table((*places, *numbers), lines, empty=empty)
        return Page("Trains that were let go", (table,), note, "Up Down  scroll")
