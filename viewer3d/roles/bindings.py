"""The one table of keys, as plain data: behind the keyboard, the gamepad, F1, the menu's page and `docs/playing.md`.

A chord is a key's place, named as on a US keyboard, after its modifiers: "Ctrl+Alt+Shift+Page Up". Ids are kept in the
player's settings, so they never change. What each id does is in `keys.py`. The menu imports this, so it stays light.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

MODIFIERS = ("Ctrl", "Alt", "Shift")
"""In the order in which a chord names them."""
ENGINES = ("diesel", "electric", "steam")
VIEWS = ("3d", "map", "tower")

Overrides = Mapping[str, Sequence[str]]
"""The player's own chords, by id. An empty list leaves that binding with no key."""


class Role(StrEnum):
    ENGINEER = "Engineer"
    FIREMAN = "Fireman"
    RAILFAN = "Railfan"
    PASSENGER = "Passenger"
    BRAKEMAN = "Brakeman"
    FREE = "Free camera"


class Situation(NamedTuple):
    """All that decides what a key means."""

    role: Role = Role.ENGINEER
    engine: str = "diesel"
    """The class of the car that is driven. One that is not in `ENGINES` gets the diesel and electric keys."""
    afoot: bool = False
    view: str = "3d"


class Binding(NamedTuple):
    id: str
    does: str
    chords: tuple[str, ...]


class Line(NamedTuple):
    """Bindings that are listed together: "Throttle up, down"."""

    does: str
    bindings: tuple[Binding, ...]


class Group(NamedTuple):
    name: str
    lines: tuple[Line, ...]
    roles: tuple[Role, ...] = tuple(Role)
    engines: tuple[str, ...] = ENGINES
    afoot: tuple[bool, ...] = (False, True)
    views: tuple[str, ...] = ("3d",)

    @property
    def bindings(self) -> tuple[Binding, ...]:
        return tuple(binding for line in self.lines for binding in line.bindings)

    def applies(self, situation: Situation) -> bool:
        engines = {situation.engine} if situation.engine in ENGINES else {"diesel", "electric"}
        is_for_role = situation.role in self.roles and situation.afoot in self.afoot
        return situation.view in self.views and is_for_role and not engines.isdisjoint(self.engines)


def _one(id_: str, does: str, *chords: str) -> Line:
    return Line(does, (Binding(id_, does, chords),))


def _ways(stem: str, what: str, **chords: str) -> Line:
    """`_ways("throttle", "Throttle", up="D")` has the id "throttle.up". Several chords are parted by "|"."""
    words = {way: way.replace("_", " ") for way in chords}
    bindings = (Binding(f"{stem}.{way}", f"{what} {words[way]}", tuple(chords[way].split("|"))) for way in chords)
    return Line(f"{what} {', '.join(words.values())}", tuple(bindings))


_ROLES = (
    _ways("role", "Crew:", engineer="1", fireman="9"),
    _ways("role", "Railfan:", front="2", rear="3", lineside="4"),
    _one("role.passenger", "Passenger", "5"),
    _ways("role.brakeman", "Brakeman:", front="6", rear="7"),
    _one("role.free", "Free camera", "8"),
    _one("role.next", "Next role", "`"),
    _ways("watch", "Watch train:", next="Alt+9", your_own="Shift+9"),
    _ways("look", "Look", left="Alt+Left", right="Alt+Right"),
    _ways("look", "Look", up="Alt+Up", down="Alt+Down"),
)
_CREW = (
    _ways("crew", "To the train's", front="Home", rear="End"),
    _ways("crew", "Climb", down="Page Down", aboard="Page Up"),
)
_IN_THE_CAB = (
    _ways("head", "Head", out="Right", back_in="Left"),
    _ways("pan", "Look", higher="Up", lower="Down"),
    _one("cab.kind", "2D or 3D cab", "Alt+1"),
    _one("cab.panel", "Hide or show the cab", "Shift+1"),
)
_RAILFAN = (
    _ways("railfan", "To the train's", front="Home|Alt+Home", rear="End|Alt+End"),
    _one("railfan.ride", "Ride with the train", "Page Up"),
    _one("railfan.down", "Stand on the ground", "Page Down"),
)
_RIDING = (
    _ways("railfan", "One car", forward="Up|Alt+Page Up", back="Down|Alt+Page Down"),
    _ways("circle", "Circle", left="Left", right="Right"),
)
_PASSENGER = (
    _ways("passenger", "One coach", forward="Up", back="Down"),
    _ways("passenger", "To the train's", front="Home", rear="End"),
    _one("passenger.seat", "Next seat", "Shift+5"),
    _ways("passenger.turn", "Turn", left="Left", right="Right"),
)
_BRAKEMAN = (
    _ways("brakeman", "One car", forward="Ctrl+Left", back="Ctrl+Right"),
    _ways("brakeman", "To the train's", front="Home", rear="End"),
    _ways("brakeman", "Climb", down="Page Down", aboard="Page Up"),
    _one("work.points", "Throw the points at hand", "Enter"),
    _one("work.coupling", "Uncouple here", "U"),
    _one("work.hose", "Join or part this hose", "J"),
    _ways("work.cock", "Angle cock", ahead="Ctrl+[", behind="Ctrl+]"),
    _one("work.handbrake", "This car's handbrake", "Y"),
    _one("work.handbrake.across", "The next car's handbrake", "Alt+Y"),
)
_ON_THE_STEP = (_ways("brakeman.turn", "Turn", left="Left", right="Right"),)
_ON_FOOT = (
    _ways("walk", "Walk (Shift runs)", forward="Up", back="Down"),
    _ways("walk", "Step", left="Left", right="Right"),
)
_FREE = (
    _ways("fly", "Fly (Shift is fast)", forward="Up", back="Down"),
    _ways("fly", "Fly", left="Left", right="Right"),
    _ways("fly", "Fly", higher="Page Up", lower="Page Down"),
)
_DRIVING = (
    _ways("reverser", "Reverser", forward="W", back="S"),
    _ways("throttle", "Throttle", up="D", down="A", shut="Ctrl+A"),
    _ways("train_brake", "Train brake", apply="'", release=";", off="Ctrl+;"),
    _ways("engine_brake", "Engine brake", apply="]", release="["),
    _ways("dynamic_brake", "Dynamic brake", more=".", less=","),
    _one("bail_off", "Bail off (hold)", "/"),
    _one("emergency", "Emergency brake", "Backspace"),
    _one("horn", "Horn or whistle (hold)", "Space"),
    _ways("bell", "Bell:", hold="B", switch="Shift+B"),
    _ways("sand", "Sand:", hold="X", switch="Shift+X"),
    _ways("alerter", "Alerter:", answer="Z", switch="Ctrl+Z"),
    _ways("headlights", "Headlights", up="H", down="Shift+H"),
    _ways("switch", "Switch", wipers="V", mirrors="Shift+V"),
    _one("autopilot", "Autopilot on or off", "Alt+A"),
)
_DIESEL = (
    _ways("diesel", "Start or stop", engine="Shift+Y", helpers="Ctrl+Y"),
    _ways("gear", "Gear", up="E", down="Shift+E"),
)
_ELECTRIC = (
    _one("pantograph", "Pantograph up or down", "P"),
    _ways("breaker", "Breaker", close="O", open="I"),
)
_STEAM = (
    _one("firing.by_hand", "Fire by hand or automatically", "Ctrl+F"),
    _one("shovel", "One shovelful", "Ctrl+R"),
    _ways("firing", "Firing", faster="R", slower="Shift+R"),
    _ways("blower", "Blower", more="N", less="Shift+N"),
    _ways("dampers", "Dampers", open="M", shut="Shift+M"),
    _ways("fire_door", "Fire door", open="F", shut="Shift+F"),
    _ways("injector_1", "Injector 1", more="K", less="Shift+K", on_or_off="I"),
    _ways("injector_2", "Injector 2", more="L", less="Shift+L", on_or_off="O"),
    _one("cylinder_cocks", "Cylinder cocks", "C"),
)
_TRAIN = (
    _ways("doors", "Doors", left="Q", right="Shift+Q"),
    _ways("points", "Throw points", ahead="G", behind="Shift+G"),
    _one("uncouple", "Uncouple the engines", "Shift+U"),
    _ways("hoses", "All brake hoses:", join="\\", part="Shift+\\"),
    _ways("handbrakes", "All handbrakes", on="Shift+'", off="Shift+;"),
    _ways("retainers", "Retainers", more="Shift+]", less="Shift+["),
    _one("recharge", "Recharge the brakes at once", "Shift+/"),
    _one("refuel", "Take fuel or water", "T"),
    _one("change_cab", "Change cab", "Ctrl+E"),
)
_RAILWAY = (
    _one("ask_to_pass", "Ask to pass the signal ahead", "Tab"),
    _one("explain_signal", "Explain the signal ahead", "Shift+F4"),
    _one("manual", "Manual or automatic routing", "Ctrl+M"),
    _one("monitor", "Track monitor", "F4"),
    _ways("card", "Show", schedule="F10", marks="Shift+F10"),
    _one("card.briefing", "Briefing and messages", "F11"),
    _one("card.trains", "Take over another train", "F9"),
    _ways("window", "Passengers", station="F6", network="F7"),
)
_SKY = (
    _ways("daylight", "Time of day", later="=", earlier="-"),
    _ways("cloud", "Cloud", more="Ctrl+=", less="Ctrl+-"),
    _ways("fog", "Fog", more="Shift+=", less="Shift+-"),
    _ways("rain", "Rain or snow", more="Alt+=", less="Alt+-"),
    _ways("next", "Next", weather="Alt+P", season="Alt+S"),
)
_GAME = (
    _one("help", "Keys", "F1"),
    _one("save", "Save", "F2"),
    _one("rewind", "Back 30 seconds", "F8"),
    _one("pause", "Pause", "Esc", "Pause"),
    _one("time.faster", "Time faster", "Ctrl+Alt+Page Up"),
    _one("time.slower", "Time slower", "Ctrl+Alt+Page Down"),
    _one("time.normal", "Time at normal speed", "Ctrl+Alt+Home"),
    _one("screenshot", "Screenshot", "Print Screen", "F12"),
    _one("full_screen", "Full screen", "Alt+Enter"),
    _one("quit", "Quit", "Ctrl+Q"),
)
_VIEWS = (
    _ways("view", "Open or close the", map="0|Ctrl+9", tower="Shift+0"),
    _one("view.window", "In a window of its own", "Ctrl+0"),
)
_FLAT = (
    _one("flat.switch", "Map or tower", "Tab"),
    _ways("flat", "Move", left="Left", right="Right"),
    _ways("flat", "Move", up="Up", down="Down"),
    _ways("flat.zoom", "Zoom", closer="Page Up|=", further="Page Down|-"),
    _one("flat.fit", "Show it all", "Home"),
    _one("flat.search", "Search", "Ctrl+F"),
    _one("flat.enter", "Choose", "Enter"),
)
_MAP = (
    _ways("map.train", "Train:", next="N", previous="Shift+N", your_own="End"),
    _one("map.follow", "Follow the chosen train", "F"),
    _one("map.camera", "Send the 3D camera there", "C"),
    _one("map.tower", "Show it in the tower", "T"),
    _one("map.legend", "Legend", "L"),
)
_TOWER = (
    _one("tower.control", "Take control, or hand it back", "T"),
    _one("tower.everywhere", "The same for every area", "Shift+T"),
    _one("tower.train", "Next train that needs a route", "N"),
    _one("tower.cancel", "Cancel the signal's route", "C", "Delete"),
    _one("tower.hold", "Hold the signal, or release it", "H"),
    _ways("tower.area", "Area:", previous="[", next="]"),
    _ways("tower", "Show the", graph="G", result="R", map="M"),
)
_DISPLAY = (
    _one("show.hud", "HUD on or off", "F5"),
    _ways("show", "Show", forces="Shift+F5", threads="F3"),
    _one("show.gauges", "All the gauges, or a strip", "Ctrl+F5"),
    _one("inspect", "Inspect what is clicked", "Ctrl+I"),
    _one("reload", "Reload the scenery", "Ctrl+F8"),
)

_CREW_ROLES = (Role.ENGINEER, Role.FIREMAN)
GROUPS = (
    Group("Engineer and fireman", _CREW, _CREW_ROLES),
    Group("In the cab", _IN_THE_CAB, _CREW_ROLES, afoot=(False,)),
    Group("Railfan", _RAILFAN, (Role.RAILFAN,)),
    Group("Railfan, riding", _RIDING, (Role.RAILFAN,), afoot=(False,)),
    Group("Passenger", _PASSENGER, (Role.PASSENGER,)),
    Group("Brakeman", _BRAKEMAN, (Role.BRAKEMAN,)),
    Group("Brakeman, riding", _ON_THE_STEP, (Role.BRAKEMAN,), afoot=(False,)),
    Group("On foot", _ON_FOOT, (*_CREW_ROLES, Role.RAILFAN, Role.BRAKEMAN), afoot=(True,)),
    Group("Free camera", _FREE, (Role.FREE,)),
    Group("Roles", _ROLES),
    Group("Driving", _DRIVING),
    Group("Diesel", _DIESEL, engines=("diesel",)),
    Group("Electric", _ELECTRIC, engines=("electric",)),
    Group("Diesel and electric", (_one("cab_light", "Cab light", "L"),), engines=("diesel", "electric")),
    Group("Steam", _STEAM, engines=("steam",)),
    Group("The train", _TRAIN),
    Group("The railway", _RAILWAY),
    Group("Sky", _SKY),
    Group("Display", _DISPLAY),
    Group("Map", _MAP, views=("map",)),
    Group("Tower", _TOWER, views=("tower",)),
    Group("Map and tower", _FLAT, views=("map", "tower")),
    Group("Views", _VIEWS, views=VIEWS),
    Group("Game", _GAME, views=VIEWS),
)
BINDINGS = {binding.id: binding for group in GROUPS for binding in group.bindings}
PAD = {
    "RT": "throttle.up",
    "RB": "throttle.down",
    "LT": "train_brake.apply",
    "LB": "train_brake.release",
    "Pad up": "reverser.forward",
    "Pad down": "reverser.back",
    "Pad right": "engine_brake.apply",
    "Pad left": "engine_brake.release",
    "Pad A": "horn",
    "Pad B": "alerter.answer",
    "Pad X": "sand.hold",
    "Pad Y": "role.next",
    "Back": "emergency",
    "Start": "pause",
    "Left stick press": "autopilot",
    "Right stick press": "help",
}
"""A gamepad's buttons, named as on an Xbox one."""


def chords_of(id_: str, overrides: Overrides) -> tuple[str, ...]:
    return tuple(map(tidied, overrides[id_])) if id_ in overrides else BINDINGS[id_].chords


def chords_by_id(overrides: Overrides) -> dict[str, tuple[str, ...]]:
    """The chords in force. An override of an unknown id is ignored."""
    return {id_: chords_of(id_, overrides) for id_ in BINDINGS}


def tidied(chord: str) -> str:
    """A chord as it may be typed, "shift + ctrl+page up", as the keyboard gives it."""
    parts = [" ".join(part.split()).title() for part in chord.split("+")]
    return "+".join([*(each for each in MODIFIERS if each in parts), *(p for p in parts if p not in MODIFIERS)])


def meanings(overrides: Overrides, situation: Situation) -> dict[str, str]:
    """The id that each chord stands for. Where two share a chord, the one that the player has rebound has it."""
    chords = chords_by_id(overrides)
    ids = sorted(_ids_in(situation), key=overrides.__contains__)
    return PAD | {chord: id_ for id_ in ids for chord in chords[id_]}


def conflicts(overrides: Overrides) -> dict[str, tuple[str, ...]]:
    """For each id that shares a chord with others that can apply at the same time, those others."""
    chords, found = chords_by_id(overrides), dict[str, dict[str, None]]()
    for situation in itertools.starmap(Situation, itertools.product(Role, ENGINES, (False, True), VIEWS)):
        users: dict[str, list[str]] = {}
        for id_ in _ids_in(situation):
            for chord in set(chords[id_]):
                users.setdefault(chord, []).append(id_)
        for id_, other in (pair for ids in users.values() for pair in itertools.permutations(ids, 2)):
            found.setdefault(id_, {})[other] = None
    return {id_: tuple(others) for id_, others in found.items()}


def shown(chord: str, caps: Mapping[str, str]) -> str:
    """With its key named as on the player's keyboard. `caps` is `KeyReader.caps()`."""
    modifiers, plus, key = chord.rpartition("+")
    return modifiers + plus + caps.get(key, key)


def _ids_in(situation: Situation) -> Iterable[str]:
    return (binding.id for group in GROUPS if group.applies(situation) for binding in group.bindings)
