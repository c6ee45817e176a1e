"""Turns what a car is doing into what sound files wait for: numbered events, and the variables of their curves.

The simulator raises no events. They are found here, from the changes in a car's row of `DOING` between two ticks.
"""

from collections.abc import Sequence
from operator import itemgetter

from msts.sound_events import Event
from physics.doings import DOING
from viewer3d.sound.emitters import Cue

Doing = Sequence[float]
"""A row of `DOING`."""

AT = {name: index for index, name in enumerate(DOING.names or ())}

_SWITCHES = {
    "running": (0.5, Event.POWER_ON, Event.POWER_OFF),
    "pantograph": (0.5, Event.PANTOGRAPH_UP, Event.PANTOGRAPH_DOWN),
    "dynamic": (0.01, Event.DYNAMIC_BRAKE_ON, Event.DYNAMIC_BRAKE_OFF),
    "sander": (0.5, Event.SANDER_ON, Event.SANDER_OFF),
    "wipers": (0.5, Event.WIPERS_ON, Event.WIPERS_OFF),
    "horn": (0.5, Event.HORN_ON, Event.HORN_OFF),
    "bell": (0.5, Event.BELL_ON, Event.BELL_OFF),
    "compressor": (0.5, Event.COMPRESSOR_ON, Event.COMPRESSOR_OFF),
    "feed": (0.05, Event.INJECTOR_1_ON, Event.INJECTOR_1_OFF),
    "injector_2": (0.01, Event.INJECTOR_2_ON, Event.INJECTOR_2_OFF),
    "blower": (0.05, Event.BLOWER_ON, Event.BLOWER_OFF),
    "fire_door": (0.05, Event.FIRE_DOOR_OPENED, Event.FIRE_DOOR_SHUT),
    "safety_valve": (0.0, Event.SAFETY_VALVE_ON, Event.SAFETY_VALVE_OFF),
    "cylinder_cocks": (0.5, Event.COCKS_OPENED, Event.COCKS_SHUT),
    "alarm": (0.5, Event.ALERTER_ON, Event.ALERTER_OFF),
    "mirrors": (0.5, Event.MIRRORS_OUT, Event.MIRRORS_IN),
    "doors_left": (0.5, Event.DOORS_OPENED, Event.DOORS_SHUT),
    "doors_right": (0.5, Event.DOORS_OPENED, Event.DOORS_SHUT),
}
"""The level above which each is on, and the events of its going on and off."""
_HANDLES = {
    "reverser": Event.REVERSER_MOVED,
    "throttle": Event.THROTTLE_MOVED,
    "train_brake": Event.TRAIN_BRAKE_MOVED,
    "engine_brake": Event.ENGINE_BRAKE_MOVED,
    "dynamic_brake": Event.DYNAMIC_BRAKE_MOVED,
    "dampers": Event.DAMPER_MOVED,
    "blower": Event.BLOWER_MOVED,
    "cylinder_cocks": Event.COCKS_MOVED,
    "fire_door": Event.FIRE_DOOR_MOVED,
    "headlights": Event.LIGHT_SWITCHED,
    "pantograph": Event.PANTOGRAPH_SWITCHED,
    "cab_light": Event.CAB_LIGHT_SWITCHED,
}
_WATCHED = itemgetter(*(AT[name] for name in {**_SWITCHES, **_HANDLES, "shovel": None}))
_CYLINDER, _PIPE, _CURVATURE, _COUPLER = AT["cylinder"], AT["pipe_pa"], AT["curvature_pm"], AT["coupler_n"]
_HANDLE_REST_S = 0.3
"""A handle that keeps moving sounds this often."""
_TREND_S = 0.4
_CYLINDER_PER_S, _PIPE_PAPS = 0.02, 2500.0
_TIGHT_CURVE_PM = 1 / 400
_SNATCH_N = 25_000.0
_EMPTY_CHEST = 0.03
_FULL_CYLINDER_PSI = 64.0


class _Trend:
    """Whether a pressure is rising, falling or steady. It must slow to half the rate before it counts as steady."""

    def __init__(self, value: float, least_per_s: float, events: tuple[Event, Event, Event]) -> None:
        self._value, self._least_per_s, self._events, self.way = value, least_per_s, events, 0

    def event(self, value: float, elapsed_s: float) -> Event | None:
        per_s, self._value = (value - self._value) / elapsed_s, value
        least_per_s = self._least_per_s / (2 if per_s * self.way > 0 else 1)
        before, self.way = self.way, (per_s > least_per_s) - (per_s < -least_per_s)
        return None if self.way == before else self._events[self.way]


class CarEvents:
    def __init__(self, doing: Doing, clock_s: float) -> None:
        self._doing, self._watched, self._trend_s = doing, _WATCHED(doing), clock_s
        self._moved_s: dict[Event, float] = {}
        self._cylinder = _Trend(
            doing[_CYLINDER], _CYLINDER_PER_S, (Event.BRAKE_STEADY, Event.BRAKE_APPLYING, Event.BRAKE_RELEASING)
        )
        self._pipe = _Trend(doing[_PIPE], _PIPE_PAPS, (Event.PIPE_STEADY, Event.PIPE_RISING, Event.PIPE_FALLING))
        self._taut = (doing[_COUPLER] > 0) - (doing[_COUPLER] < 0)

    def history(self) -> list[int]:
        """The events that would have brought a car at rest to this state."""
        events: list[int] = [on for name, (level, on, _) in _SWITCHES.items() if self._doing[AT[name]] > level]
        return events + [Event.TIGHT_CURVE_ENTERED] * (abs(self._doing[_CURVATURE]) > _TIGHT_CURVE_PM)

    def since(self, doing: Doing, clock_s: float) -> list[Cue]:
        before, self._doing = self._doing, doing
        watched = _WATCHED(doing)
        events = [] if watched == self._watched else self._worked(before, doing, clock_s)
        self._watched = watched
        if (tight := abs(doing[_CURVATURE]) > _TIGHT_CURVE_PM) != (abs(before[_CURVATURE]) > _TIGHT_CURVE_PM):
            events.append(Event.TIGHT_CURVE_ENTERED if tight else Event.TIGHT_CURVE_LEFT)
        if abs(doing[_COUPLER]) > _SNATCH_N and doing[_COUPLER] * self._taut <= 0:
            self._taut = 1 if doing[_COUPLER] > 0 else -1
            events.append(Event.SLACK_TAKEN_UP)
        if (elapsed_s := clock_s - self._trend_s) >= _TREND_S:
            self._trend_s = clock_s
            trends = self._cylinder.event(doing[_CYLINDER], elapsed_s), self._pipe.event(doing[_PIPE], elapsed_s)
            events += filter(None, trends)
        return [(event, None) for event in events]

    def _worked(self, before: Doing, doing: Doing, clock_s: float) -> list[Event]:
        events = []
        for name, (level, on, off) in _SWITCHES.items():
            if (is_on := doing[AT[name]] > level) != (before[AT[name]] > level):
                events.append(on if is_on else off)
        for name, event in _HANDLES.items():
            if doing[AT[name]] != before[AT[name]] and clock_s - self._moved_s.get(event, -1.0) > _HANDLE_REST_S:
                self._moved_s[event] = clock_s
                events.append(event)
        if Event.ENGINE_BRAKE_MOVED in events:
            applying = doing[AT["engine_brake"]] > before[AT["engine_brake"]]
            events.append(Event.ENGINE_BRAKE_APPLYING if applying else Event.ENGINE_BRAKE_RELEASING)
        if Event.ALERTER_OFF in events:
            events.append(Event.ALERTER_RESET)
        if doing[AT["shovel"]] > before[AT["shovel"]]:
            events.append(Event.SHOVELLED)
        return list(dict.fromkeys(events))


def engine_variables(motive: str, doing: Doing, turns_per_s: float) -> tuple[float, float, float]:
    """`Variable1` to `Variable3`, whose meanings and ranges differ with the kind of engine."""
    if motive == "diesel":
        return doing[AT["throttle"]], doing[AT["rpm"]], doing[AT["dynamic"]]
    if motive == "electric":
        throttle = doing[AT["throttle"]]
        return 100 * throttle, 100 * doing[AT["effort"]] * (throttle > 0), doing[AT["dynamic"]]
    has_steam = doing[AT["throttle"]] > 0 or doing[AT["chest"]] > _EMPTY_CHEST
    return 10 * turns_per_s * has_steam, 100 * doing[AT["chest"]], 100 * doing[AT["fire"]]


def brake_and_curve(doing: Doing, mass_kg: float, speed_mps: float) -> tuple[float, float]:
    """`BrakeCyl` in pounds per square inch, and `CurveForce` in newtons."""
    return doing[_CYLINDER] * _FULL_CYLINDER_PSI, mass_kg * speed_mps * speed_mps * abs(doing[_CURVATURE])
