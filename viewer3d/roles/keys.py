"""What each key does: the one table behind the keyboard, the F1 help and the keys in `docs/playing.md`.

Driving keys are those of MSTS and Open Rails. A chord must match exactly, so Ctrl+A does not also step the throttle.
"""

from enum import Enum, auto
from typing import NamedTuple

from physics.controls import Control
from simulator import commands as to
from viewer3d.frame import Groups, Row


class Action(Enum):
    """What a key asks of the viewer rather than of the simulator."""

    AUTOPILOT = auto()
    MANUAL = auto()
    EXPLAIN_SIGNAL = auto()
    SAVE = auto()
    REWIND = auto()
    MONITOR = auto()
    SCHEDULE = auto()
    BRIEFING = auto()
    RESULT = auto()
    TRAINS = auto()
    PAUSE = auto()
    FASTER = auto()
    SLOWER = auto()
    NORMAL_SPEED = auto()
    HELP = auto()
    HUD = auto()
    NEXT_PAGE = auto()
    THREADS = auto()
    SCREENSHOT = "screenshot"
    FULL_SCREEN = "full screen"
    QUIT = "quit"


class Stroke(NamedTuple):
    chord: str
    down: to.Command | Action | None = None
    up: to.Command | None = None


class Binding(NamedTuple):
    does: str
    strokes: tuple[Stroke, ...]


def _handle(does: str, control: Control, more: str, less: str) -> Binding:
    release = to.ReleaseControl(control)
    return Binding(
        does, tuple(Stroke(key, to.MoveControl(control, way), release) for key, way in ((more, 1), (less, -1)))
    )


def _held(does: str, control: Control, chord: str) -> Binding:
    return Binding(does, (Stroke(chord, to.MoveControl(control, 1), to.ReleaseControl(control)),))


def _switch(does: str, control: Control, chord: str) -> Binding:
    return _keys(does, {chord: to.ToggleControl(control)})


def _on_off(does: str, control: Control, on: str, off: str) -> Binding:
    return _keys(does, {on: to.SetControl(control, 1), off: to.SetControl(control, 0)})


def _keys(does: str, effects: dict[str, to.Command | Action]) -> Binding:
    return Binding(does, tuple(Stroke(*effect) for effect in effects.items()))


def _camera(does: str, *keys: str) -> Binding:
    """Listed only: cameras read these keys themselves."""
    return Binding(does, tuple(map(Stroke, keys)))


_DRIVING = (
    _handle("Reverser forward, back", Control.REVERSER, "W", "S"),
    _handle("Throttle up, down", Control.THROTTLE, "D", "A"),
    _keys("Throttle shut", {"Ctrl+A": to.SetControl(Control.THROTTLE, 0)}),
    _handle("Train brake apply, release", Control.TRAIN_BRAKE, "'", ";"),
    _keys("Train brake fully off", {"Ctrl+;": to.SetControl(Control.TRAIN_BRAKE, 0)}),
    _handle("Engine brake apply, release", Control.ENGINE_BRAKE, "]", "["),
    _handle("Dynamic brake more, less", Control.DYNAMIC_BRAKE, ".", ","),
    _held("Bail off (hold)", Control.BAIL_OFF, "/"),
    _keys("Emergency brake", {"Backspace": to.EmergencyBrake()}),
    _held("Sand (hold)", Control.SANDER, "X"),
    _switch("Sand on or off", Control.SANDER, "Shift+X"),
    _held("Answer the alerter", Control.ALERTER, "Z"),
    _switch("Alerter and overspeed device", Control.SAFETY_DEVICES, "Ctrl+Z"),
    _keys("Autopilot on or off", {"Alt+A": Action.AUTOPILOT}),
)
_TRAIN = (
    _keys("Throw points ahead, behind", {"G": to.ThrowPoints(ahead=True), "Shift+G": to.ThrowPoints(ahead=False)}),
    _keys("Uncouple the engines", {"Shift+U": to.Uncouple()}),
    _keys("Connect, part brake hoses", {"\\": to.ConnectHoses(on=True), "Shift+\\": to.ConnectHoses(on=False)}),
    _on_off("Handbrakes on, off", Control.HANDBRAKES, "Shift+'", "Shift+;"),
    _handle("Retainers more, less", Control.RETAINERS, "Shift+]", "Shift+["),
    _keys("Recharge the brakes at once", {"Shift+/": to.RechargeBrakes()}),
    _keys("Take fuel or water", {"T": to.Refuel()}),
    _keys("Change cab", {"Ctrl+E": to.ChangeCab()}),
)
_RAILWAY = (
    _keys("Ask to pass the signal ahead", {"Tab": to.AskToPass()}),
    _keys("Explain the signal ahead", {"Shift+F4": Action.EXPLAIN_SIGNAL}),
    _keys("Manual or automatic routing", {"Ctrl+M": Action.MANUAL}),
    _keys("Track monitor", {"F4": Action.MONITOR}),
    _keys("Schedule, marks so far", {"F10": Action.SCHEDULE, "Shift+F10": Action.RESULT}),
    _keys("Briefing and messages", {"F11": Action.BRIEFING}),
    _keys("Take over another train", {"F9": Action.TRAINS}),
)
_DIESEL = (
    _switch("Start or stop the engine", Control.DIESEL_ENGINE, "Shift+Y"),
    _switch("Start or stop the other engines", Control.HELPER_ENGINES, "Ctrl+Y"),
    _handle("Gear up, down", Control.GEAR, "E", "Shift+E"),
)
_ELECTRIC = (
    _switch("Pantograph up or down", Control.PANTOGRAPH, "P"),
    _on_off("Close, open the breaker", Control.BREAKER, "O", "I"),
)
_STEAM = (
    _switch("Fire by hand or automatically", Control.MANUAL_FIRING, "Ctrl+F"),
    _handle("Firing faster, slower", Control.FIRING_RATE, "R", "Shift+R"),
    _handle("Blower more, less", Control.BLOWER, "N", "Shift+N"),
    _handle("Dampers open, shut", Control.DAMPERS, "M", "Shift+M"),
    _handle("Fire door open, shut", Control.FIRE_DOOR, "F", "Shift+F"),
    _handle("Injector 1 more, less", Control.INJECTOR_1, "K", "Shift+K"),
    _handle("Injector 2 more, less", Control.INJECTOR_2, "L", "Shift+L"),
    _switch("Cylinder cocks", Control.CYLINDER_COCKS, "C"),
)
_CAMERAS = (
    _camera("Driver, fireman", "1", "9"),
    _camera("Outside: front, rear", "2", "3"),
    _camera("Lineside", "4"),
    _camera("Passenger, brakemen", "5", "6", "7"),
    _camera("Free camera", "8"),
    _camera("Look round; zoom", "Drag", "Wheel"),
    _camera("Look round by keys", "Alt+arrows"),
    _camera("Cab: lean out, in", "Right", "Left"),
    _camera("Outside: circle", "Left", "Right"),
    _camera("Outside: along the train", "Up", "Down", "Home", "End"),
    _camera("Free: move (Shift is fast)", "Arrows"),
    _camera("Free: rise, sink", "Page Up", "Page Down"),
)
_GAME = (
    _keys("Keys", {"F1": Action.HELP}),
    _keys("Save", {"F2": Action.SAVE}),
    _keys("Back 30 seconds", {"F8": Action.REWIND}),
    _keys("Pause", {"Esc": Action.PAUSE, "Pause": Action.PAUSE}),
    _keys("Time faster, slower", {"Ctrl+Alt+Page Up": Action.FASTER, "Ctrl+Alt+Page Down": Action.SLOWER}),
    _keys("Time at normal speed", {"Ctrl+Alt+Home": Action.NORMAL_SPEED}),
    _keys("HUD on or off", {"F5": Action.HUD}),
    _keys("Forces along the train", {"Shift+F5": Action.NEXT_PAGE}),
    _keys("Threads overlay", {"F3": Action.THREADS}),
    _keys("Screenshot", {"Print Screen": Action.SCREENSHOT, "F12": Action.SCREENSHOT}),
    _keys("Full screen", {"Alt+Enter": Action.FULL_SCREEN}),
    _keys("Quit", {"Ctrl+Q": Action.QUIT}),
)

GROUPS = {
    "Driving": _DRIVING,
    "The railway": _RAILWAY,
    "Diesel": _DIESEL,
    "Electric": _ELECTRIC,
    "Steam": _STEAM,
    "The train": _TRAIN,
    "Game": _GAME,
    "Cameras": _CAMERAS,
}
_ENGINE_GROUPS = ("Diesel", "Electric", "Steam")


def groups_for(car_class: str) -> dict[str, tuple[Binding, ...]]:
    """Some letters mean different things on different engines. Any other class gets the diesel and electric keys."""
    engines = [car_class.title()] if car_class.title() in _ENGINE_GROUPS else _ENGINE_GROUPS[:2]
    return {name: group for name, group in GROUPS.items() if name not in _ENGINE_GROUPS or name in engines}


def strokes_for(car_class: str) -> dict[str, Stroke]:
    bindings = (binding for group in groups_for(car_class).values() for binding in group)
    return {stroke.chord: stroke for binding in bindings for stroke in binding.strokes if stroke.down}


def help_for(car_class: str) -> Groups:
    return tuple(
        (name, tuple(Row(binding.does, "\t".join(stroke.chord for stroke in binding.strokes)) for binding in group))
        for name, group in groups_for(car_class).items()
    )
