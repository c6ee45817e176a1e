"""Turns snapshots into the placements of lit lamps, semaphore arms, barriers, point blades and animated scenery.

It works on whole arrays, so Python's share of a frame is the same for any number of signals. Which lamps may be lit is
worked out only when a signal changes, and only the parts that are on the move are posed.
"""

from collections.abc import Mapping

import numpy as np

from common.arrays import I32, U8, Bools, Records
from simulator.signals.crossings import CrossingApproach
from viewer3d.signals.workings import NOBODY, PHASES, SHOWINGS, Workings

_NO_POINTS = np.zeros(1, np.uint8)


class SignalViewer:
    def __init__(self) -> None:
        self._workings, self._draw_states, self._clock_s = Workings(), np.empty(0, np.int32), 0.0
        self._crossings: Mapping[int, CrossingApproach] = {}
        self._points = _NO_POINTS
        self._adopt(self._workings, {})

    def placements(
        self,
        workings: Workings,
        draw_states: I32,
        crossings: Mapping[int, CrossingApproach],
        clock_s: float,
        *,
        is_day: bool,
        points: U8 = _NO_POINTS,
    ) -> tuple[Records, Records]:
        """Those of moving objects and those of lamps. The first is changed by the next call."""
        elapsed_s, self._clock_s = clock_s - self._clock_s, clock_s
        if workings is not self._workings:
            on_the_way = self._phases != self._targets
            keys = self._workings.movers["key"][on_the_way].tolist()
            self._draw_states, self._crossings, self._points = draw_states, crossings, points
            self._adopt(workings, dict(zip(keys, self._phases[on_the_way].tolist(), strict=True)))
        if draw_states is not self._draw_states:
            self._draw_states = draw_states
            self._aim_signals()
        if crossings or self._crossings:
            self._crossings = crossings
            self._aim_barriers()
        if points.tobytes() != self._points.tobytes():
            self._points = points
            self._aim_blades()
        moving = self._move(elapsed_s if elapsed_s >= 0 else 1e9)
        lamps = self._lamps
        lit = clock_s % lamps["period_s"].astype(np.float64) < lamps["on_s"]
        if len(moving):
            lit &= ~(lamps["dark_while_moving"] & np.isin(lamps["head"], workings.movers["head"][moving]))
        return self._posed, lamps["placement"].compress(lit & ~lamps["dark_by_day"] if is_day else lit)

    def _adopt(self, workings: Workings, under_way: dict[int, float]) -> None:
        """Parts stand where they should be, except those that were on the move in the last scene."""
        self._workings, movers = workings, workings.movers
        self._posed = movers["placement"].copy()
        self._arms = np.flatnonzero(movers["head"] != NOBODY)
        self._barriers = np.flatnonzero(movers["items"][:, 0] != NOBODY)
        self._blades = np.flatnonzero(movers["junction"] != NOBODY)
        self._loops = movers["loops"].copy()
        self._targets = np.where(self._loops, float(PHASES), 0.0)
        self._aim_blades()
        self._aim_signals()
        self._aim_barriers()
        self._phases = self._targets.copy()
        for row in np.flatnonzero(np.isin(movers["key"], list(under_way))).tolist():
            self._phases[row] = under_way[int(movers["key"][row])]
        self._pose(np.flatnonzero(self._phases))

    def _aim_signals(self) -> None:
        lamps, movers = self._workings.lamps, self._workings.movers
        self._lamps = lamps[self._shown_by(lamps["head"]) == lamps["draw_state"]]
        shown = self._shown_by(movers["head"][self._arms])
        self._targets[self._arms] = movers["phases"][
            self._arms, np.where(shown >= 0, shown.clip(0, SHOWINGS), SHOWINGS)
        ]

    def _aim_blades(self) -> None:
        if len(blades := self._blades):
            movers = self._workings.movers
            self._targets[blades] = movers["phases"][blades, self._points.take(movers["junction"][blades], mode="clip")]

    def _shown_by(self, heads: Records) -> Records:
        """A head that the simulator does not have shows nothing."""
        return np.append(self._draw_states, NOBODY).take(heads, mode="clip")

    def _aim_barriers(self) -> None:
        barriers = self._workings.movers[self._barriers]
        distance_m, time_s = np.array(list(self._crossings.values())).reshape(-1, 2).T
        is_own = (barriers["items"][:, :, None] == list(self._crossings)).any(axis=1)
        is_near: Bools = (time_s <= barriers["warning_s"][:, None]) | (distance_m <= barriers["minimum_m"][:, None])
        self._targets[self._barriers] = PHASES * (is_own & is_near).any(axis=1)

    def _move(self, elapsed_s: float) -> Records:
        """Returns the rows that have yet to arrive."""
        movers = self._workings.movers
        rows: Records = ((self._phases != self._targets) | (self._loops & (self._targets > 0))).nonzero()[0]
        if not len(rows):
            return rows
        phases, targets, step = self._phases[rows], self._targets[rows], movers["phases_per_s"][rows] * elapsed_s
        towards = np.where(np.abs(targets - phases) <= step, targets, phases + np.sign(targets - phases) * step)
        self._phases[rows] = np.where(self._loops[rows], (phases + step) % PHASES * (targets > 0), towards)
        self._pose(rows)
        return rows.compress(self._phases[rows] != targets)

    def _pose(self, rows: Records) -> None:
        movers, cycles = self._workings.movers, self._workings.cycles
        before = np.minimum(self._phases[rows].astype(np.intp), PHASES - 1)
        fraction, cycle = (self._phases[rows] - before)[:, None, None], movers["cycle"][rows]
        whole = movers["placement"][rows]
        poses = whole["rotation"] @ (cycles[cycle, before] * (1 - fraction) + cycles[cycle, before + 1] * fraction)
        self._posed["rotation"][rows], self._posed["position"][rows] = poses[..., :3], whole["position"] + poses[..., 3]
