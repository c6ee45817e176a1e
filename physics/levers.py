"""The handles of an engine: their notches, how a key moves them, and what each brake notch means.

A detent holds the handle at its own value. A smooth notch is a range, up to the next notch. A `Band` is the effect of
a brake notch, in levels from 0 (released) to 1 (full service).
"""

import bisect
import math
from collections.abc import Callable
from typing import NamedTuple

from msts.stock import Engine, Lever, Notch
from physics.controls import Control
from physics.records import Motive
from physics.repairs import Repairs

Levers = dict[Control, "Quadrant"]

_NEAR = 1e-6
_SLOWEST_PER_S = 0.125
_ALIASES = {
    alias: state
    for state, aliases in {
        "lap": "selflap hold ephold lap straightbrakinglap",
        "release": "straightbrakingrelease straightbrakingreleaseon straightbrakingreleaseoff",
        "apply": "straightbrakingapply straightbrakingapplyall",
        "emergency": "straightbrakingemergency",
        "eponly": "smeonly",
        "epfullservice": "smefullservice",
        "epapply": "smeselflap",
        "graduatedselflaplimited": "graduatedselflap graduatedselflaplimitedkeeppsi",
    }.items()
    for alias in aliases.split()
}


class Band(NamedTuple):
    """The brake is moved to between `least` and `most`, and left alone there."""

    text: str
    least: float = 0.0
    most: float = math.inf
    speed: float = 1.0
    wire: float | None = None
    """The electro-pneumatic demand; None leaves it as it is."""


def _service(along: float) -> str:
    """The start of a self-lapping notch already makes the minimum reduction."""
    return f"Service {along:.0%}" if along >= 0.005 else "First service"


TRAIN_BANDS: dict[str, Callable[[float, float], Band]] = {
    # x is how far along its notch the handle is; t is the level between minimum reduction and full service for that.
    "release": lambda x, t: Band("Release", 0, 0, max(x, 0.2), wire=0),
    "fullquickrelease": lambda x, t: Band("Quick release", 0, 0, wire=0),
    "overcharge": lambda x, t: Band("Overcharge", 0, 0, wire=0),
    "running": lambda x, t: Band("Running", 0, 0, 0.4, wire=0),
    "lap": lambda x, t: Band("Lap"),
    "holdlapped": lambda x, t: Band("Lap", t),
    "neutralhandleoff": lambda x, t: Band("Neutral"),
    "minimalreduction": lambda x, t: Band("Minimum reduction", t),
    "apply": lambda x, t: Band("Apply", math.inf, speed=max(x, 0.1)),
    "slowservice": lambda x, t: Band("Slow service", 1),
    "fullservice": lambda x, t: Band("Full service", 1),
    "graduatedselflaplimited": lambda x, t: Band(_service(x), t, t, wire=0),
    "graduatedselflaplimitedholding": lambda x, t: Band(_service(x), t, wire=0),
    "suppression": lambda x, t: Band("Suppression", t),
    "continuousservice": lambda x, t: Band("Continuous service", t, wire=x),
    "epapply": lambda x, t: Band(f"EP service {x:.0%}", t, t, wire=x),
    "eponly": lambda x, t: Band(f"EP service {x:.0%}", x, x, wire=x),
    "epfullservice": lambda x, t: Band(f"EP service {x:.0%}", x, x, wire=x),
    "vacuumcontinuousservice": lambda x, t: Band(f"Service {x:.0%}", x, x),
    "vacuumapplycontinuousservice": lambda x, t: Band(f"Service {x:.0%}", x),
    "emergency": lambda x, t: Band("Emergency", math.inf, wire=1),
    "": lambda x, t: Band(f"Service {x:.0%}", t, t, wire=0) if x > 0 else Band("Release", 0, 0, wire=0),
}
_AT_MINIMUM = ("holdlapped", "minimalreduction")
_RELEASES = ("release", "fullquickrelease", "overcharge")
_HOLDS = ("lap", "holdlapped", "neutralhandleoff")
_GRADED = ("graduatedselflaplimited", "graduatedselflaplimitedholding", "vacuumcontinuousservice")


class Quadrant:
    """One handle. Positions are scaled to run from 0 to 1, except those of reversers, gears and retainers."""

    def __init__(self, notches: list[Notch], step: float = 0.05, top: float = 1.0) -> None:
        self.notches, self.step = notches, step
        self._values = [notch.value for notch in notches]
        self.bottom, self.top = notches[0].value, top if notches[-1].smooth else notches[-1].value
        self.per_s = max(5 * step, _SLOWEST_PER_S)

    def index(self, position: float) -> int:
        return max(bisect.bisect_right(self._values, position + _NEAR) - 1, 0)

    def end(self, index: int) -> float:
        """The last position that is still in a notch."""
        if not self.notches[index].smooth:
            return self._values[index]
        return self._values[index + 1] - 10 * _NEAR if index + 1 < len(self._values) else self.top

    def snap(self, position: float) -> float:
        """The nearest position at which the handle can rest."""
        position = min(max(position, self.bottom), self.top)
        index = self.index(position)
        near = [min(position, self.end(index)), *self._values[index + 1 : index + 2]]
        return min(near, key=lambda rest: abs(rest - position))

    def moved(self, position: float, travel: float) -> tuple[float, bool]:
        """Along a smooth notch by `travel`, or else to the next notch. Also whether a held key would move it on."""
        index = self.index(position)
        start, end = self._values[index], self.end(index)
        if (position < end - _NEAR) if travel > 0 else (position > start + _NEAR):
            return min(max(position + travel, start), end), True
        index += 1 if travel > 0 else -1
        if not 0 <= index < len(self.notches):
            return position, False
        return self._values[index] if travel > 0 else self.end(index), self.notches[index].smooth

    def state(self, position: float) -> tuple[str, float]:
        """The notch's state, and how far it is applied. Detents that share a graded state are steps of it."""
        index = self.index(position)
        notch = self.notches[index]
        if notch.state == "" or (not notch.smooth and notch.state.startswith("ep")):
            return notch.state, position
        if not notch.smooth:
            alike = [other.value for other in self.notches if other.state == notch.state and not other.smooth]
            return notch.state, (alike.index(notch.value) + 1) / len(alike) if notch.state in _GRADED else 1.0
        along = min(max((position - notch.value) / max(self.end(index) - notch.value, _NEAR), 0.0), 1.0)
        return notch.state, 1 - along if notch.state == "release" else along

    def positions(self) -> list[float]:
        """Every detent, and each smooth notch in forty steps."""
        return [
            notch.value + (self.end(index) - notch.value) * step / 40
            for index, notch in enumerate(self.notches)
            for step in range(41 if notch.smooth else 1)
        ]


def train_band(state: str, x: float, minimum: float) -> Band:
    """`minimum` is the level of a minimum reduction."""
    return TRAIN_BANDS[state](x, minimum if state in _AT_MINIMUM else minimum + (1 - minimum) * x)


def engine_band(state: str, x: float) -> Band:
    if state in _RELEASES:
        return Band("Release", 0, 0, max(x, 0.2))
    if state in (*_HOLDS, "running"):
        return Band("Lap")
    if state == "emergency":
        return Band("Emergency", 1, 1, 2)
    text = f"Applied {x:.0%}" if x > 0 else "Release"
    return Band(text, x) if state in ("apply", "fullservice") and x > 0 else Band(text, x, x)


def _detents(*values: float) -> Quadrant:
    return Quadrant([Notch(value) for value in values])


_SWITCH = _detents(0, 1)
_SMOOTH = Quadrant([Notch(0, True)])
_EIGHT_NOTCHES = _detents(*(notch / 8 for notch in range(9)))
_SELF_LAPPING = Quadrant(
    [Notch(0, False, "release"), Notch(0.1, True, "graduatedselflaplimited"), Notch(1, False, "emergency")]
)
_COMMON = {
    **dict.fromkeys((Control.BAIL_OFF, Control.SANDER, Control.HANDBRAKES), _SWITCH),
    **dict.fromkeys((Control.ALERTER, Control.SAFETY_DEVICES, Control.HELPER_ENGINES), _SWITCH),
    **dict.fromkeys((Control.HORN, Control.BELL, Control.WIPERS, Control.MIRRORS, Control.CAB_LIGHT), _SWITCH),
    **dict.fromkeys((Control.DOORS_LEFT, Control.DOORS_RIGHT), _SWITCH),
    Control.HEADLIGHTS: _detents(0, 1, 2),
    Control.RETAINERS: _detents(0, 1, 2, 3),
    Control.REVERSER: _detents(-1, 0, 1),
}
_BY_MOTIVE = {
    Motive.DIESEL: {Control.DIESEL_ENGINE: _SWITCH},
    Motive.STEAM: {
        **dict.fromkeys((Control.MANUAL_FIRING, Control.CYLINDER_COCKS, Control.SHOVEL), _SWITCH),
        **dict.fromkeys((Control.FIRING_RATE, Control.BLOWER, Control.DAMPERS, Control.FIRE_DOOR), _SMOOTH),
        **dict.fromkeys((Control.INJECTOR_1, Control.INJECTOR_2), _SMOOTH),
    },
}
ELECTRIC_SWITCHES = dict.fromkeys((Control.PANTOGRAPH, Control.BREAKER), _SWITCH)
"""Any cab has these if its train has an electric engine."""


def levers_of(engine: Engine, motive: Motive, repairs: Repairs) -> Levers:
    levers = {**_COMMON, **_BY_MOTIVE.get(motive, {})}
    throttle = _from_file(engine.throttle, with_states=False)
    levers[Control.THROTTLE] = throttle or (_EIGHT_NOTCHES if motive == Motive.DIESEL else _SMOOTH)
    levers[Control.TRAIN_BRAKE] = _train_brake(engine.train_brake, repairs)
    straight = _from_file(engine.engine_brake) or _SMOOTH
    bands = [engine_band(*straight.state(position)) for position in straight.positions()]
    works = any(band.most == 0 for band in bands) and any(band.least > 0.5 for band in bands)
    levers[Control.ENGINE_BRAKE] = straight if works else _SMOOTH
    if motive == Motive.STEAM:
        full = min(max(engine.cutoff.maximum, 0.5), 0.9) if engine.cutoff and engine.cutoff.maximum < 1 else 0.75
        levers[Control.REVERSER] = Quadrant([Notch(-full, True)], 0.05, full)
    elif engine.dynamic_brake.max_force_n or engine.dynamic_brake.curves or engine.dynamic_lever:
        levers[Control.DYNAMIC_BRAKE] = _from_file(engine.dynamic_lever, with_states=False) or _SMOOTH
    if motive == Motive.DIESEL and engine.diesel.gear_operation.lower() == "manual" and engine.diesel.gear_speeds_mps:
        levers[Control.GEAR] = _detents(*range(len(engine.diesel.gear_speeds_mps) + 1))
    return levers


def _from_file(lever: Lever | None, with_states: bool = True) -> Quadrant | None:
    if lever is None or not _NEAR < lever.maximum - lever.minimum < 1e6:
        return None
    span = lever.maximum - lever.minimum
    by_value: dict[float, Notch] = {}
    for notch in lever.notches:
        state = _ALIASES.get(notch.state, notch.state)
        value = round(min(max((notch.value - lever.minimum) / span, 0.0), 1.0), 4)
        by_value[value] = Notch(value, notch.smooth, state if with_states and state in TRAIN_BANDS else "")
    notches = [by_value[value] for value in sorted(by_value)]
    if len(notches) < 2 or not (with_states or notches[-1].smooth or notches[-1].value >= 0.5):
        notches = [Notch(0.0, True)]
    elif notches[0].value > 0 and notches[0].state == "":
        notches.insert(0, Notch(0.0))
    return Quadrant(notches, min(max(lever.step / span, 0.005), 0.25))


def _train_brake(lever: Lever | None, repairs: Repairs) -> Quadrant:
    handle = _from_file(lever)
    if handle is None:
        return _SELF_LAPPING
    states = {notch.state for notch in handle.notches}
    if states & set(_RELEASES) and not states & {*_HOLDS, *_GRADED}:
        # With no other way to hold an application, Running is this valve's lap.
        notches = [Notch(n.value, n.smooth, "lap" if n.state == "running" else n.state) for n in handle.notches]
        handle = Quadrant(notches, handle.step)
    settings = [handle.state(position) for position in handle.positions()]
    bands = [train_band(state, x, 0.2) for state, x in settings if state != "emergency"]
    if any(band.most == 0 for band in bands) and any(band.least > 0.5 for band in bands):
        return handle
    message = "Brake_Train cannot both apply and release the brakes; using a self-lapping valve"
    repairs.note(message, "EngineControllers", "engine")
    return _SELF_LAPPING
