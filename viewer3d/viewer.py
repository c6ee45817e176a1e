"""The 3D viewer, as the updater sees it: `handle_user_input`, `prepare_frame` and `load_prep`.

It knows the simulator only by its snapshots, queries and commands, and the graphics card not at all.
"""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from common.arrays import F64
from common.clock import ElapsedTime
from common.conditions import Season, Weather
from common.folders import screenshots_folder
from simulator.commands import Command, SetAutopilot, SetManual
from simulator.queries import ExplainSignal, LookAhead, MarkKind, NotYet
from simulator.saves import Outlook
from simulator.snapshot import Snapshot
from viewer3d.cabs.cab_viewer import CabViewer
from viewer3d.cabs.library import CabLibrary
from viewer3d.conditions import Conditions
from viewer3d.flat.host import FlatHost
from viewer3d.flat.seam import Desk, Doors
from viewer3d.frame import RenderFrame
from viewer3d.graphics import Graphics
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.inspecting.inspector import Inspector
from viewer3d.lineside.lineside import Lineside
from viewer3d.moment import Moment, Where
from viewer3d.pace import Pace
from viewer3d.panels import card_stack, readouts
from viewer3d.panels.dashboard import Dashboard
from viewer3d.panels.monitor import REACH_M
from viewer3d.passengers.passengers_viewer import NETWORK, STATION, PassengersViewer
from viewer3d.roles.cast import FREE_ROLE, Cast
from viewer3d.roles.flying import FlyingCamera
from viewer3d.roles.keyboard import Elsewhere, Keyboard
from viewer3d.roles.keys import Action, KeyNames
from viewer3d.roles.subject import Subject
from viewer3d.scene import Scene
from viewer3d.sound.sound_viewer import SoundViewer
from viewer3d.streaming import Focus
from viewer3d.timeline import Saves, Timeline
from viewer3d.trains.trains_viewer import TrainsViewer
from viewer3d.tunnels import Tunnels
from viewer3d.view import View
from viewer3d.weather import Air
from viewer3d.windows.windows import Windows
from viewer3d.world_viewer import WorldViewer

_PAD_ON_A_CARD = {"Pad A": "Enter", "Pad up": "Up", "Pad down": "Down"}
_WINDOWS = {Action.STATION: STATION, Action.NETWORK: NETWORK}
_FLATS = {Action.MAP: "map", Action.TOWER: "tower"}
_SKY: dict[Action, Callable[[Conditions], str]] = {
    Action.LATER: lambda conditions: conditions.shift_time(0.5),
    Action.EARLIER: lambda conditions: conditions.shift_time(-0.5),
    Action.MORE_CLOUD: lambda conditions: conditions.change_cloud(1),
    Action.LESS_CLOUD: lambda conditions: conditions.change_cloud(-1),
    Action.MORE_FOG: lambda conditions: conditions.change_fog(1),
    Action.LESS_FOG: lambda conditions: conditions.change_fog(-1),
    Action.MORE_RAIN: lambda conditions: conditions.change_precipitation(1),
    Action.LESS_RAIN: lambda conditions: conditions.change_precipitation(-1),
    Action.NEXT_WEATHER: lambda conditions: conditions.next_weather(),
    Action.NEXT_SEASON: lambda conditions: conditions.next_season(),
}


@dataclass(frozen=True)
class ViewerOptions:
    graphics: Graphics
    season: Season = Season.SUMMER
    weather: Weather = Weather.CLEAR
    metric: bool = True
    hud: bool = True
    hint: bool = False
    """Show the keys that get a train moving, until it moves."""
    role: int = 1
    camera: View | None = None
    """Where to start the free camera, instead of in `role`."""
    fly_mps: float | None = None
    time_speed: float = 1.0
    attended: bool = False
    """Somebody is there to read a briefing, so the game may wait for them."""
    resumed: bool = False
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """As in the settings."""
    outlook: Outlook | None = None
    """From a save. A `role` or a `camera` that is asked for comes before its own."""


def _first_role(options: ViewerOptions) -> tuple[int, View | None]:
    if not (kept := options.outlook) or options.role != 1 or options.camera:
        return options.role, options.camera
    return kept.role, View(np.array(kept.eye_m), kept.heading_r, kept.pitch_r) if kept.role == FREE_ROLE else None


class Viewer:
    def __init__(
        self,
        simulator: Doors,
        snapshot: Snapshot,
        options: ViewerOptions,
        saves: Saves | None = None,
        cabs: CabLibrary | None = None,
        sound: SoundViewer | None = None,
        inspector: Inspector | None = None,
        pace: Pace | None = None,
        desk: Desk | None = None,
    ) -> None:
        """With no `desk` it has no map and no tower panel."""
        self._pace = pace or Pace(options.time_speed)
        self._simulator, self._snapshot, self._options = simulator, snapshot, options
        self._keyboard, self._keys = Keyboard(options.keys), KeyNames(options.keys)
        self._conditions, self._tunnels = Conditions(options.season, options.weather), Tunnels()
        self._world = WorldViewer(options.graphics)
        self._trains, self._lineside = TrainsViewer(options.graphics), Lineside()
        self._cab, self._sound = CabViewer(cabs, simulator.query), sound
        self._cab.keys, self._inspector = self._keys, inspector
        self.windows = Windows()
        self._people = PassengersViewer(simulator.query, simulator.apply, self.windows, snapshot, metric=options.metric)
        self._requests: list[str] = []
        self.cast = Cast(self._subject(Scene(), Inputs().aspect), self._cab.aim, *_first_role(options))
        if kept := options.outlook:
            sky = kept.season, kept.weather, kept.light_shift_s, Air(*kept.air)
            self._conditions.restore(*sky, snapshot.activity.sky)
        if options.fly_mps is not None:
            self.cast.camera = FlyingCamera(options.fly_mps)
        self.dashboard = Dashboard(
            simulator.query,
            snapshot,
            self.cast,
            self._keys,
            shown=options.hud,
            metric=options.metric,
            hint=options.hint,
            attended=options.attended,
            shared=self._pace.is_shared,
        )
        self._timeline = Timeline(self._pace, saves, self.dashboard.notes)
        lent = desk and desk._replace(
            keys=self._keys, say=self.dashboard.say, look_at=self._visit, camera=lambda: self.view
        )
        self.flats = FlatHost(lent, options.keys, self._act) if lent else None
        if options.resumed and options.attended and options.hud and not self._timeline.is_replaying:
            self._pace.pause(True)
        if options.hud and not options.resumed:
            self.dashboard.cards.brief()
        self._is_starting = self.paused or self.dashboard.cards.holds_the_game
        """It waits at the briefing, or after resuming, and any driving key sets it going."""
        self._is_at_desk = self._owes_explanation = False

    @property
    def view(self) -> View:
        return self.cast.seen

    @property
    def paused(self) -> bool:
        return self._pace.is_paused or (self.dashboard.cards.holds_the_game and not self._pace.is_shared)

    @property
    def time_speed(self) -> float:
        return self._pace.speed

    @property
    def is_ready(self) -> bool:
        """It waits for nothing but scenery."""
        return self._cab.is_ready and self.cast.is_ready

    def handle_user_input(self, inputs: Inputs) -> Inputs:
        """Returns what the map, the tower panel and the windows have left of them, for `prepare_frame`."""
        self._note_devices(inputs)
        if self.flats:
            inputs = self.flats.hear(inputs, is_covered=self.dashboard.cards.is_open)
        if not self.dashboard.cards.is_open:
            inputs = self.windows.hear(inputs)
        for worked in self._cab.work(inputs):
            self._command(worked)
            self.dashboard.refresh()
        is_free = not (self._cab.has_pointer or self.dashboard.cards.is_open)
        view, dress = self.view, self._lineside.dress
        self._people.hear(inputs, view, is_free=is_free)
        if self._inspector and (said := self._inspector.hear(inputs, view, dress, self.windows, is_free=is_free)):
            self.dashboard.say(said)
        for event in inputs.keys:
            if not (self._work_card(event) if self.dashboard.cards.is_open else self.windows.press(event)):
                self._obey(self._keyboard.hear(event, self.cast.situation))
            self.dashboard.refresh()
        if self._owes_explanation:
            with contextlib.suppress(NotYet):
                self._explain_signal()
                self._owes_explanation = False
        return inputs

    def prepare_frame(self, snapshot: Snapshot, scene: Scene, inputs: Inputs, elapsed: ElapsedTime) -> RenderFrame:
        self._snapshot = snapshot
        steering = self._keyboard.steering(inputs, elapsed.real_s, in_cab=self._is_at_desk)
        clearest = self._inspector.clearest if self._inspector else None
        self.cast.view(steering, self._subject(scene, inputs.aspect), clearest)
        self._is_starting &= self.paused or self.dashboard.cards.holds_the_game
        time_speed = 0.0 if self.paused else self.time_speed
        self._timeline.listen()
        moment = self._moment(scene, inputs, elapsed, time_speed)
        if self._sound:
            self._sound.hear(moment)
        world = cab = None
        if not inputs.minimised:
            cab, in_cab = self._cab.show(moment)
            parts = self._trains, self._lineside, self._people.crowds
            world = self._world.world(moment, [*(part.things(moment) for part in parts), in_cab])
            if self._is_at_desk != (moment.stance.where == Where.CAB and bool(cab is not None or in_cab.interior)):
                self._is_at_desk = not self._is_at_desk
                self.dashboard.refresh()
        hud = self.dashboard.hud(
            snapshot, elapsed.real_s, time_speed, replaying=self._timeline.is_replaying, at_desk=self._is_at_desk
        )
        if hud.driving and scene.is_yet_to_load(*self.view.eye[::2].tolist()):
            hud = hud._replace(messages=(*hud.messages, "Loading the scenery"))
        if Action.SCREENSHOT.value in self._requests:  # Said after the HUD is made, so that the picture is without it.
            self.dashboard.say(f"The screenshot goes to {screenshots_folder()}")
        requests, self._requests = tuple(self._requests), []
        load = self._people.load(snapshot, elapsed.real_s) if hud.driving else ()
        hud = hud._replace(label=self._cab.label, load=load, window=self.windows.shown(elapsed.real_s))
        if not (self.flats and self.flats.is_open):
            return RenderFrame(world, hud, scene.version, requests=requests, cab=cab)
        messages = self.dashboard.notes.latest()
        if self.flats.view and (driving := hud.driving):  # The train can still be driven, by the strip and its advice.
            hud = hud._replace(driving=driving._replace(strip=driving.strip or readouts.strip(driving, firing=False)))
            messages = (driving.advice,) * bool(driving.advice and not snapshot.cab.autopilot) + messages
        flat, others = self.flats.frames(snapshot, inputs, elapsed.real_s, time_speed, messages)
        return RenderFrame(world, hud._replace(flat=flat), scene.version, requests=requests, cab=cab, others=others)

    def load_prep(self) -> Focus:
        """A copy of what the loader needs to know."""
        cab = self._snapshot.cab
        x_m, _, z_m = self._snapshot.trains[cab.train].bogie_position_m[cab.car, 0].tolist()
        parts = self._trains, self._cab, self._people.crowds
        wanted = frozenset(each for part in parts for each in part.wanted())
        dress = self._inspector.dress(self._lineside.dress) if self._inspector else self._lineside.dress
        return Focus((float(self.view.eye[0]), float(self.view.eye[2])), (x_m, z_m), wanted, dress)

    def outlook(self) -> Outlook:
        (x_m, y_m, z_m), view = self.view.eye.tolist(), self.view
        heading_r, pitch_r, sky = float(view.heading_r), float(view.pitch_r), self._conditions.chosen
        return Outlook(self.cast.number, (x_m, y_m, z_m), heading_r, pitch_r, *sky)

    def close(self) -> None:
        if self._sound:
            self._sound.close()

    def _note_devices(self, inputs: Inputs) -> None:
        if inputs.caps is not None:
            self._keys.caps = inputs.caps
        if self._keys.has_pad != (inputs.sticks is not None):
            self._keys.has_pad = not self._keys.has_pad
            self.dashboard.say(f"Gamepad: {'connected' if self._keys.has_pad else 'disconnected'}")

    def _obey(self, meant: Command | Action | Elsewhere | str | None) -> None:
        if isinstance(meant, str):
            meant = self.cast.press(meant)
        if isinstance(meant, Command):
            self._command(meant)
        elif isinstance(meant, Action):
            self._act(meant)
        elif isinstance(meant, Elsewhere) and meant.is_brakemans:
            self.dashboard.say(f"{meant.does}: be a brakeman first, with {self._keys.of('role.brakeman.front')}")
        elif meant:
            self.dashboard.say(meant if isinstance(meant, str) else f"{meant.does}: not on this engine")

    def _command(self, command: Command) -> None:
        if refusal := self.cast.refusal(command):
            self.dashboard.say(refusal)
            return
        if self._is_starting:
            self._is_starting = False
            self._pace.pause(False)
            self.dashboard.cards.close()
        self._simulator.apply(command)

    def _act(self, action: Action) -> None:
        if isinstance(action.value, str):
            self._requests.append(action.value)
        elif action == Action.AUTOPILOT:
            self._command(SetAutopilot(not self._snapshot.cab.autopilot))
        elif action == Action.MANUAL:
            self._simulator.apply(SetManual(not self._snapshot.cab.manual))
        elif action in _WINDOWS:
            self._toggle_window(_WINDOWS[action])
        elif action in (*_FLATS, Action.OWN_WINDOW):
            self._toggle_flat(action)
        elif action in _SKY:
            self.dashboard.say(_SKY[action](self._conditions))
        elif action in (Action.CAB_KIND, Action.CAB_PANEL):
            self.dashboard.say(self._cab.switch_kind() if action == Action.CAB_KIND else self._cab.toggle_panel())
        elif action == Action.EXPLAIN_SIGNAL:
            self._owes_explanation = True
        elif action in (Action.INSPECT, Action.RELOAD):
            if self._inspector:
                self.dashboard.say(self._inspector.toggle() if action == Action.INSPECT else self._inspector.reload())
        elif action in Timeline.ACTIONS:
            self._timeline.act(action)
            self.dashboard.refresh()
        elif action == Action.PAUSE:
            if not self.dashboard.close_top():
                self._pace.pause(not self._pace.is_paused)
        else:
            self.dashboard.toggle(action)

    def _toggle_window(self, kind: str) -> None:
        if refusal := self._people.toggle(kind, self.view):
            self.dashboard.say(refusal)
            return
        if self.flats:
            self.flats.close()
        self._uncover()

    def _toggle_flat(self, action: Action) -> None:
        if not self.flats:
            return
        if action in _FLATS:
            self.flats.toggle(_FLATS[action])
        else:
            self.flats.change_window()
        if self.flats.view:
            self.windows.close()
            self._uncover()

    def _uncover(self) -> None:
        """A card that holds the game stays in front until it has been read."""
        if not self.dashboard.cards.holds_the_game:
            self.dashboard.close_top()

    def _visit(self, point_m: F64, working: int | None) -> None:
        if self.flats:
            self.flats.close()
        self.cast.visit(point_m, working)
        self.dashboard.say(f"Back to your cab: {self._keys.of('role.engineer')}")

    def _explain_signal(self) -> None:
        marks = self._simulator.query(LookAhead(REACH_M)).marks
        mark = next((mark for mark in marks if mark.kind == MarkKind.SIGNAL), None)
        self.dashboard.say(self._simulator.query(ExplainSignal(mark.signal)).text if mark else "No signal is in sight")

    def _work_card(self, event: KeyEvent) -> bool:
        """True if the card has taken the key."""
        key = _PAD_ON_A_CARD.get(event.chord, event.chord)
        if key == "Pad B":
            return self.dashboard.close_top()
        if key in card_stack.KEYS and (command := self.dashboard.cards.press(key)):
            self._simulator.apply(command)
        return key in card_stack.KEYS

    def _subject(self, scene: Scene, aspect: float) -> Subject:
        """Stands the trains where they now are."""
        self._poses = self._trains.stand(self._snapshot)
        return Subject(self._snapshot, self._poses, scene.ground_height_m, self._simulator.query, aspect)

    def _moment(self, scene: Scene, inputs: Inputs, elapsed: ElapsedTime, time_speed: float) -> Moment:
        snapshot = self._snapshot
        return Moment(
            snapshot,
            scene,
            self.view,
            self.cast.camera.stance,
            self._poses,
            self._conditions.at(snapshot, self.view.eye, elapsed.real_s),
            elapsed,
            time_speed,
            inputs.aspect,
            self._options.metric,
            self.dashboard.hint,
            self._tunnels.cover(scene, self.view, elapsed.real_s),
        )
