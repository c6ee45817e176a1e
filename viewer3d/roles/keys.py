"""What the ids of `bindings.py` do, and how their keys are named to the player.

An id that is not in `EFFECTS` is for the roles, which know it by name.
"""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from physics.controls import Control
from simulator import commands as to
from viewer3d.frame import Groups, Row
from viewer3d.roles.bindings import BINDINGS, GROUPS, PAD, Group, Overrides, Situation, chords_of, shown


class Action(Enum):
    """What a key asks of the viewer rather than of the simulator."""

    AUTOPILOT = auto()
    MANUAL = auto()
    EXPLAIN_SIGNAL = auto()
    INSPECT = auto()
    RELOAD = auto()
    SAVE = auto()
    REWIND = auto()
    MONITOR = auto()
    SCHEDULE = auto()
    BRIEFING = auto()
    RESULT = auto()
    TRAINS = auto()
    STATION = auto()
    NETWORK = auto()
    MAP = auto()
    TOWER = auto()
    OWN_WINDOW = auto()
    PAUSE = auto()
    FASTER = auto()
    SLOWER = auto()
    NORMAL_SPEED = auto()
    HELP = auto()
    HUD = auto()
    FORCES = auto()
    THREADS = auto()
    GAUGES = auto()
    CAB_KIND = auto()
    CAB_PANEL = auto()
    LATER = auto()
    EARLIER = auto()
    MORE_CLOUD = auto()
    LESS_CLOUD = auto()
    MORE_FOG = auto()
    LESS_FOG = auto()
    MORE_RAIN = auto()
    LESS_RAIN = auto()
    NEXT_WEATHER = auto()
    NEXT_SEASON = auto()
    SCREENSHOT = "screenshot"
    FULL_SCREEN = "full screen"
    QUIT = "quit"


class Stroke(NamedTuple):
    down: to.Command | Action
    up: to.Command | None = None


_HANDLES = {
    Control.REVERSER: ("reverser.forward", "reverser.back"),
    Control.THROTTLE: ("throttle.up", "throttle.down"),
    Control.TRAIN_BRAKE: ("train_brake.apply", "train_brake.release"),
    Control.ENGINE_BRAKE: ("engine_brake.apply", "engine_brake.release"),
    Control.DYNAMIC_BRAKE: ("dynamic_brake.more", "dynamic_brake.less"),
    Control.HEADLIGHTS: ("headlights.up", "headlights.down"),
    Control.RETAINERS: ("retainers.more", "retainers.less"),
    Control.GEAR: ("gear.up", "gear.down"),
    Control.FIRING_RATE: ("firing.faster", "firing.slower"),
    Control.BLOWER: ("blower.more", "blower.less"),
    Control.DAMPERS: ("dampers.open", "dampers.shut"),
    Control.FIRE_DOOR: ("fire_door.open", "fire_door.shut"),
    Control.INJECTOR_1: ("injector_1.more", "injector_1.less"),
    Control.INJECTOR_2: ("injector_2.more", "injector_2.less"),
    Control.BAIL_OFF: ("bail_off",),
    Control.HORN: ("horn",),
    Control.BELL: ("bell.hold",),
    Control.SANDER: ("sand.hold",),
    Control.ALERTER: ("alerter.answer",),
    Control.SHOVEL: ("shovel",),
}
"""The id that moves each one up while its key is held, and the one that moves it down."""
_SWITCHES = {
    "bell.switch": Control.BELL,
    "sand.switch": Control.SANDER,
    "alerter.switch": Control.SAFETY_DEVICES,
    "switch.wipers": Control.WIPERS,
    "switch.mirrors": Control.MIRRORS,
    "cab_light": Control.CAB_LIGHT,
    "doors.left": Control.DOORS_LEFT,
    "doors.right": Control.DOORS_RIGHT,
    "diesel.engine": Control.DIESEL_ENGINE,
    "diesel.helpers": Control.HELPER_ENGINES,
    "pantograph": Control.PANTOGRAPH,
    "firing.by_hand": Control.MANUAL_FIRING,
    "injector_1.on_or_off": Control.INJECTOR_1,
    "injector_2.on_or_off": Control.INJECTOR_2,
    "cylinder_cocks": Control.CYLINDER_COCKS,
}
_PRESSES: dict[str, to.Command | Action] = {
    "throttle.shut": to.SetControl(Control.THROTTLE, 0),
    "train_brake.off": to.SetControl(Control.TRAIN_BRAKE, 0),
    "breaker.close": to.SetControl(Control.BREAKER, 1),
    "breaker.open": to.SetControl(Control.BREAKER, 0),
    "handbrakes.on": to.SetControl(Control.HANDBRAKES, 1),
    "handbrakes.off": to.SetControl(Control.HANDBRAKES, 0),
    "emergency": to.EmergencyBrake(),
    "points.ahead": to.ThrowPoints(ahead=True),
    "points.behind": to.ThrowPoints(ahead=False),
    "uncouple": to.Uncouple(),
    "hoses.join": to.ConnectHoses(on=True),
    "hoses.part": to.ConnectHoses(on=False),
    "recharge": to.RechargeBrakes(),
    "refuel": to.Refuel(),
    "change_cab": to.ChangeCab(),
    "ask_to_pass": to.AskToPass(),
    "autopilot": Action.AUTOPILOT,
    "manual": Action.MANUAL,
    "explain_signal": Action.EXPLAIN_SIGNAL,
    "inspect": Action.INSPECT,
    "reload": Action.RELOAD,
    "monitor": Action.MONITOR,
    "card.schedule": Action.SCHEDULE,
    "card.marks": Action.RESULT,
    "card.briefing": Action.BRIEFING,
    "card.trains": Action.TRAINS,
    "window.station": Action.STATION,
    "window.network": Action.NETWORK,
    "view.map": Action.MAP,
    "view.tower": Action.TOWER,
    "view.window": Action.OWN_WINDOW,
    "cab.kind": Action.CAB_KIND,
    "cab.panel": Action.CAB_PANEL,
    "daylight.later": Action.LATER,
    "daylight.earlier": Action.EARLIER,
    "cloud.more": Action.MORE_CLOUD,
    "cloud.less": Action.LESS_CLOUD,
    "fog.more": Action.MORE_FOG,
    "fog.less": Action.LESS_FOG,
    "rain.more": Action.MORE_RAIN,
    "rain.less": Action.LESS_RAIN,
    "next.weather": Action.NEXT_WEATHER,
    "next.season": Action.NEXT_SEASON,
    "help": Action.HELP,
    "save": Action.SAVE,
    "rewind": Action.REWIND,
    "pause": Action.PAUSE,
    "time.faster": Action.FASTER,
    "time.slower": Action.SLOWER,
    "time.normal": Action.NORMAL_SPEED,
    "show.hud": Action.HUD,
    "show.forces": Action.FORCES,
    "show.threads": Action.THREADS,
    "show.gauges": Action.GAUGES,
    "screenshot": Action.SCREENSHOT,
    "full_screen": Action.FULL_SCREEN,
    "quit": Action.QUIT,
}
EFFECTS = {
    **{
        id_: Stroke(to.MoveControl(control, way), to.ReleaseControl(control))
        for control, ids in _HANDLES.items()
        for id_, way in zip(ids, (1, -1), strict=False)
    },
    **{id_: Stroke(to.ToggleControl(control)) for id_, control in _SWITCHES.items()},
    **{id_: Stroke(effect) for id_, effect in _PRESSES.items()},
}
_NO_KEY = "no key"
_STICKS = (Row("Move, circle or fly", "Left stick"), Row("Look round", "Right stick"))
_MOUSE = (Row("Look round; zoom", "Right drag\tWheel"), Row("Work a cab control", "Left button"))
_FLAT_MOUSE = (Row("Move; zoom", "Drag\tWheel"), Row("Choose", "Left button"))
_MICE = {"3d": _MOUSE, "map": (*_FLAT_MOUSE, Row("Send the 3D camera there", "Right button")), "tower": _FLAT_MOUSE}


def ids_of(control: Control) -> tuple[str, ...]:
    """Of the keys that move a handle, or else of those that switch it."""
    return _HANDLES.get(control) or tuple(
        id_ for id_, stroke in EFFECTS.items() if getattr(stroke.down, "control", None) == control
    )


class KeyNames:
    """The keys in force, as the player's own keyboard names them."""

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = overrides
        self.caps: Mapping[str, str] = {}
        self.has_pad = False

    def of(self, *ids: str) -> str:
        """The first chord of each, parted by tabs."""
        return "\t".join(shown(next(iter(chords_of(id_, self._overrides)), _NO_KEY), self.caps) for id_ in ids)

    def with_pad(self, *ids: str) -> str:
        """The key of the first, and with a gamepad, the button of any."""
        return "\t".join([self.of(ids[0]), *(button for button, id_ in PAD.items() if self.has_pad and id_ in ids)])

    def help(self, situation: Situation) -> Groups:
        """For F1: only the keys that work in this role and on this engine, the role's own first."""
        groups = [(group.name, self._rows(group)) for group in GROUPS if group.applies(situation)]
        pad = tuple(Row(BINDINGS[id_].does, button) for button, id_ in PAD.items())
        return (
            *groups,
            ("Mouse", _MICE[situation.view]),
            *[("Gamepad", pad + _STICKS)] * (self.has_pad and situation.view == "3d"),
        )

    def _rows(self, group: Group) -> tuple[Row, ...]:
        return tuple(Row(line.does, self.of(*(binding.id for binding in line.bindings))) for line in group.lines)
