"""Fires an activity's events and applies their outcomes: levels, messages, sounds, the weather, and success or failure.

Events are tested in the file's order while their level is above 0. A plain event fires once. A reversible one fires
again after its condition has lapsed, but only to show its message and to count as done again.
"""

from collections.abc import Sequence

import msgspec

from common.conditions import Weather
from common.results import Outcome
from msts.activity_events import EventKind, Point
from simulator.activity.conditions import Scene, is_met
from simulator.activity.task import Watch
from simulator.activity.views import Notice, Sky, Sounding
from simulator.dispatch.working import Release

_KEPT_NOTICES = 200
_KEPT_SOUNDS = 8
_RAIN_FROM_LIQUIDITY = 0.3
_DRIZZLE = 1e-4
"""Less precipitation than this wets no rail."""
_USUAL = {"overcast": 0.1, "visibility_m": 20_000.0, "precipitation": 0.0, "liquidity": 1.0}


class _Ramp(msgspec.Struct, frozen=True):
    start_s: float
    end_s: float
    first: float
    last: float

    def at(self, clock_s: float) -> float:
        if clock_s >= self.end_s:
            return self.last
        return self.first + (self.last - self.first) * (clock_s - self.start_s) / (self.end_s - self.start_s)


class EventState(msgspec.Struct):
    """The lists have an entry for each event."""

    levels: list[int] = []
    fired: list[bool] = []
    holding: list[bool] = []
    """Whether it has fired and, if it is reversible, its condition still holds."""
    fronts_m: dict[int, Point] = {}
    notices: list[Notice] = []
    weather: dict[str, _Ramp] = {}
    ignores_limits: bool = False
    outcome: Outcome = Outcome.RUNNING
    reason: str = ""
    sounds: tuple[Sounding, ...] = ()

    @classmethod
    def at_start(cls, watches: Sequence[Watch]) -> "EventState":
        return cls([watch.event.level for watch in watches], [False] * len(watches), [False] * len(watches))

    def sky(self, clock_s: float) -> Sky:
        now = {quantity: ramp.at(clock_s) for quantity, ramp in self.weather.items()}
        falling = Weather.RAIN if now.get("liquidity", 1.0) > _RAIN_FROM_LIQUIDITY else Weather.SNOW
        weather = None if "precipitation" not in now else falling if now["precipitation"] > _DRIZZLE else Weather.CLEAR
        return Sky(weather, now.get("overcast"), now.get("visibility_m"))


def fire_events(watches: Sequence[Watch], state: EventState, scene: Scene, clock_s: float) -> list[Release]:
    releases = []
    for index, watch in enumerate(watches):
        event = watch.event
        if state.levels[index] <= 0 or (state.fired[index] and not event.reversible):
            continue
        if event.kind is EventKind.TIME and scene.elapsed_s < event.time_s:  # The commonest case, spared a call.
            continue
        was_holding, state.holding[index] = state.holding[index], is_met(watch, scene)
        if was_holding or not state.holding[index]:
            continue
        if not state.fired[index]:
            state.fired[index] = True
            state.levels[index] *= event.reversible
            _apply(watch, watches, state, clock_s)
            delay_s = event.outcomes.restart.delay_s if event.outcomes.restart else 0.0
            releases += [Release(working, stop, clock_s + delay_s) for working, stop in watch.restarts]
        _show(watch, state, clock_s)
        if state.outcome != Outcome.RUNNING:
            break
    state.fronts_m = scene.fronts_m
    return releases


def _apply(watch: Watch, watches: Sequence[Watch], state: EventState, clock_s: float) -> None:
    outcomes, levels = watch.event.outcomes, state.levels
    for index, other in enumerate(watches):
        number = other.event.id
        level = other.event.level if number in outcomes.restore else 1 if number in outcomes.activate else levels[index]
        levels[index] = level - outcomes.decrease.count(number) + outcomes.increase.count(number)
    for change in outcomes.weather:
        ramp = state.weather.get(change.quantity)
        first = ramp.at(clock_s) if ramp else _USUAL[change.quantity]
        state.weather[change.quantity] = _Ramp(clock_s, clock_s + change.over_s, first, change.target)
    if outcomes.sound:
        state.sounds = (*state.sounds[1 - _KEPT_SOUNDS :], Sounding(outcomes.sound, clock_s))
    if outcomes.ignores_limits is not None:
        state.ignores_limits = outcomes.ignores_limits
    if outcomes.failure is not None:
        state.outcome, state.reason = Outcome.FAILURE, outcomes.failure or watch.event.name
    elif outcomes.success:
        state.outcome = Outcome.SUCCESS


def _show(watch: Watch, state: EventState, clock_s: float) -> None:
    event, ends = watch.event, state.outcome != Outcome.RUNNING
    if event.outcomes.message and (ends or event.show_s != 0):
        number = state.notices[-1].number + 1 if state.notices else 1
        notice = Notice(number, event.name, event.outcomes.message, clock_s, None if ends else event.show_s)
        state.notices = [*state.notices[1 - _KEPT_NOTICES :], notice]
