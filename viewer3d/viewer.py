"""The 3D viewer, as the updater sees it: `handle_user_input`, `prepare_frame` and `load_prep`.

It knows the simulator only by its snapshots, queries and commands, and the graphics card not at all.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from common.clock import ElapsedTime
from common.conditions import Season, Weather
from common.folders import screenshots_folder
from simulator.commands import Command, SetAutopilot, SetManual
from simulator.queries import ExplainSignal, LineAhead, LookAhead, MarkKind, Query
from simulator.snapshot import Snapshot
from viewer3d.cabs.cab_viewer import CabViewer
from viewer3d.cabs.library import CabLibrary
from viewer3d.frame import RenderFrame
from viewer3d.graphics import Graphics
from viewer3d.inputs import Inputs
from viewer3d.lineside.lineside import Lineside
from viewer3d.moment import Moment, Stance, Where
from viewer3d.panels import card_stack
from viewer3d.panels.dashboard import Dashboard
from viewer3d.panels.monitor import REACH_M
from viewer3d.roles.cameras import FREE_ROLE, LINE_STEP_M, ROLES, FlyingCamera, Subject
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import Action
from viewer3d.scene import Scene
from viewer3d.sound.sound_viewer import SoundViewer
from viewer3d.streaming import Focus
from viewer3d.trains.trains_viewer import TrainsViewer
from viewer3d.view import View
from viewer3d.world_viewer import WorldViewer

FASTEST_TIME = 64.0
REWIND_S = 30.0

_Answer = TypeVar("_Answer")


class Doors(Protocol):
    def apply(self, command: Command) -> None: ...
    def query(self, request: Query[_Answer]) -> _Answer: ...


class Saves(Protocol):
    @property
    def is_replaying(self) -> bool: ...
    def save(self) -> None: ...
    def rewind(self, seconds: float) -> float: ...
    def news(self) -> list[str]: ...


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


class Viewer:
    def __init__(
        self,
        simulator: Doors,
        snapshot: Snapshot,
        options: ViewerOptions,
        saves: Saves | None = None,
        cabs: CabLibrary | None = None,
        sound: SoundViewer | None = None,
    ) -> None:
        self.time_speed = options.time_speed
        self.dashboard = Dashboard(
            simulator.query,
            snapshot,
            shown=options.hud,
            metric=options.metric,
            hint=options.hint,
            attended=options.attended,
        )
        self._saves, self._replaying = saves, bool(saves and saves.is_replaying)
        self._paused = options.resumed and options.attended and options.hud and not self._replaying
        if options.hud and not options.resumed:
            self.dashboard.cards.brief()
        self._is_starting = self.paused
        """It waits at the briefing, or after resuming, and any driving key sets it going."""
        self._simulator, self._snapshot, self._options = simulator, snapshot, options
        self._keyboard = Keyboard()
        self._world = WorldViewer(options.graphics, options.season, options.weather)
        self._trains, self._lineside = TrainsViewer(options.graphics), Lineside()
        self._cab, self._sound = CabViewer(cabs, simulator.query), sound
        self._requests: list[str] = []
        self._cameras = {role: make() for role, make in ROLES.items()}
        self._camera = self._cameras[2 if options.role == FREE_ROLE else options.role]
        self.view = options.camera or self._look(Inputs(), 0.0, Scene())
        if options.fly_mps is not None:
            self._camera = FlyingCamera(options.fly_mps)
        elif options.camera or options.role == FREE_ROLE:
            self._change_role(FREE_ROLE)

    @property
    def paused(self) -> bool:
        return self._paused or self.dashboard.cards.holds_the_game

    @property
    def is_ready(self) -> bool:
        """It waits for nothing but scenery."""
        return self._cab.is_ready

    def handle_user_input(self, inputs: Inputs) -> None:
        for worked in self._cab.work(inputs):
            self._simulator.apply(worked)
        cab = self._snapshot.cab
        if inputs.keys and self.dashboard.cards.is_open:
            inputs = self._work_card(inputs)
        for meant in self._keyboard.read(inputs, self._snapshot.trains[cab.train].cars[cab.car].car_class):
            if self._is_starting and (meant == Action.AUTOPILOT or isinstance(meant, Command)):
                self._paused = self._is_starting = False
                self.dashboard.cards.close()
            if isinstance(meant, Command):
                self._simulator.apply(meant)
            elif isinstance(meant, Action):
                self._act(meant)
            else:
                self._change_role(meant)
                self.dashboard.say(self._camera.name)
            self.dashboard.refresh()

    def prepare_frame(self, snapshot: Snapshot, scene: Scene, inputs: Inputs, elapsed: ElapsedTime) -> RenderFrame:
        self._snapshot = snapshot
        self.view = self._look(inputs, elapsed.real_s, scene)
        self._is_starting &= self.paused
        time_speed = 0.0 if self.paused else self.time_speed
        if self._saves:
            self._hear_from(self._saves)
        hud = self.dashboard.hud(snapshot, elapsed.real_s, time_speed, replaying=self._replaying)
        if Action.SCREENSHOT.value in self._requests:  # Said after the HUD is made, so that the picture is without it.
            self.dashboard.say(f"The screenshot goes to {screenshots_folder()}")
        requests, self._requests = tuple(self._requests), []
        moment = self._moment(scene, inputs, elapsed, time_speed)
        if self._sound:
            self._sound.hear(moment)
        if inputs.minimised:
            return RenderFrame(None, hud, scene.version, requests=requests)
        cab, in_cab = self._cab.show(moment)
        world = self._world.world(moment, [self._trains.things(moment), self._lineside.things(moment), in_cab])
        return RenderFrame(world, hud._replace(label=self._cab.label), scene.version, requests=requests, cab=cab)

    def load_prep(self) -> Focus:
        """A copy of what the loader needs to know."""
        cab = self._snapshot.cab
        x_m, _, z_m = self._snapshot.trains[cab.train].bogie_position_m[cab.car, 0].tolist()
        wanted = frozenset((*self._trains.wanted(), *self._cab.wanted(), *self._lineside.wanted()))
        return Focus((float(self.view.eye[0]), float(self.view.eye[2])), (x_m, z_m), wanted, self._lineside.dress)

    def close(self) -> None:
        if self._sound:
            self._sound.close()

    def _act(self, action: Action) -> None:
        if isinstance(action.value, str):
            self._requests.append(action.value)
        elif action == Action.AUTOPILOT:
            self._simulator.apply(SetAutopilot(not self._snapshot.cab.autopilot))
        elif action == Action.MANUAL:
            self._simulator.apply(SetManual(not self._snapshot.cab.manual))
        elif action == Action.EXPLAIN_SIGNAL:
            self._explain_signal()
        elif action in (Action.SAVE, Action.REWIND):
            if self._saves:
                self._saves.save() if action == Action.SAVE else self._rewind(self._saves)
        elif action == Action.PAUSE:
            self._paused = self._paused if self.dashboard.close_top() else not self._paused
        elif action in (Action.FASTER, Action.SLOWER, Action.NORMAL_SPEED):
            speed = {Action.FASTER: self.time_speed * 2, Action.SLOWER: self.time_speed / 2}.get(action, 1.0)
            self.time_speed = min(max(speed, 0.25), FASTEST_TIME)
            self.dashboard.say(f"Time runs at {self.time_speed:g}x")
        else:
            self.dashboard.toggle(action)

    def _explain_signal(self) -> None:
        marks = self._simulator.query(LookAhead(REACH_M)).marks
        mark = next((mark for mark in marks if mark.kind == MarkKind.SIGNAL), None)
        self.dashboard.say(self._simulator.query(ExplainSignal(mark.signal)).text if mark else "No signal is in sight")

    def _rewind(self, saves: Saves) -> None:
        back_s = saves.rewind(REWIND_S)
        self.dashboard.went_back()
        self.dashboard.say(f"Back {back_s:.0f} seconds" if back_s >= REWIND_S - 0.5 else "Back at the start")

    def _hear_from(self, saves: Saves) -> None:
        for text in saves.news():
            self.dashboard.say(text)
        if self._replaying and not saves.is_replaying:
            self._replaying = False
            self.dashboard.say("The replay is over: the train is yours")

    def _work_card(self, inputs: Inputs) -> Inputs:
        """Returns the inputs without the keys that the card has taken."""
        for event in inputs.keys:
            if event.chord in card_stack.KEYS:
                if command := self.dashboard.cards.press(event.chord):
                    self._simulator.apply(command)
                self.dashboard.refresh()
        return inputs._replace(keys=tuple(event for event in inputs.keys if event.chord not in card_stack.KEYS))

    def _change_role(self, role: int) -> None:
        self._camera = self._cameras[role]
        self._camera.take_over(self.view)

    def _look(self, inputs: Inputs, real_s: float, scene: Scene) -> View:
        """Stands the trains where they now are, and the camera with them."""
        snapshot = self._snapshot
        self._poses = self._trains.stand(snapshot)
        player = snapshot.trains[snapshot.cab.train]
        subject = Subject(
            player.cars,
            self._poses[player.id],
            snapshot.cab.car,
            snapshot.cab.turned,
            scene.ground_height_m,
            lambda length_m: self._simulator.query(LineAhead(length_m, LINE_STEP_M)),
        )
        return self._camera.view(self._keyboard.steering(inputs, real_s), subject)

    def _moment(self, scene: Scene, inputs: Inputs, elapsed: ElapsedTime, time_speed: float) -> Moment:
        snapshot, car = self._snapshot, self._camera.hidden_car
        return Moment(
            snapshot,
            scene,
            self.view,
            Stance(Where.CAB, car, snapshot.cab.turned) if car >= 0 else Stance(),
            self._poses,
            self._world.conditions.at(snapshot, self.view.eye, elapsed.real_s),
            elapsed,
            time_speed,
            inputs.aspect,
            self._options.metric,
            self.dashboard.hint,
        )
