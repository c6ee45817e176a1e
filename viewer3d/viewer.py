"""The 3D viewer, as the updater sees it: `handle_user_input`, `prepare_frame` and `load_prep`.

It knows the simulator only by its snapshots, queries and commands, and the graphics card not at all.
"""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from common.arrays import frozen
from common.clock import ElapsedTime
from common.conditions import Season, Weather
from common.coordinates import latitude_r
from common.folders import screenshots_folder
from simulator.commands import Command, SetAutopilot, SetManual
from simulator.queries import ExplainSignal, LineAhead, LookAhead, MarkKind, Query
from simulator.snapshot import Snapshot
from viewer3d.culling import cull
from viewer3d.frame import RenderFrame, World
from viewer3d.graphics import Graphics
from viewer3d.inputs import Inputs
from viewer3d.model import PLACEMENT
from viewer3d.panels import card_stack
from viewer3d.panels.dashboard import Dashboard
from viewer3d.panels.monitor import REACH_M
from viewer3d.roles.cameras import FREE_ROLE, LINE_STEP_M, ROLES, FlyingCamera, Subject
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import Action
from viewer3d.scene import Scene, joined
from viewer3d.signals.signal_viewer import SignalViewer
from viewer3d.sky import Sky, sky_at
from viewer3d.streaming import Focus
from viewer3d.trains.train_viewer import TrainViewer
from viewer3d.view import View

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


class Viewer:
    def __init__(
        self, simulator: Doors, snapshot: Snapshot, options: ViewerOptions, saves: Saves | None = None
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
        self._trains: dict[int, TrainViewer] = {}
        self._signals = SignalViewer()
        self._requests: list[str] = []
        self._sky: tuple[int, Sky] | None = None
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

    def handle_user_input(self, inputs: Inputs) -> None:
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
        world = None if inputs.minimised else self._world(scene, inputs.aspect)
        return RenderFrame(world, hud, scene.version, requests=requests)

    def load_prep(self) -> Focus:
        """A copy of what the loader needs to know."""
        cab = self._snapshot.cab
        x_m, _, z_m = self._snapshot.trains[cab.train].bogie_position_m[cab.car, 0].tolist()
        vehicles = frozenset().union(*(train.vehicles for train in self._trains.values()))
        return Focus((float(self.view.eye[0]), float(self.view.eye[2])), (x_m, z_m), vehicles)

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
        snapshot, known = self._snapshot, self._trains
        self._trains = {}
        for train in snapshot.trains:
            same = train.id in known and known[train.id].cars is train.cars
            self._trains[train.id] = known[train.id] if same else TrainViewer(train.cars)
            self._trains[train.id].stand(train, snapshot.pending_s)
        player = self._trains[snapshot.trains[snapshot.cab.train].id]
        subject = Subject(
            player.cars,
            player.poses,
            snapshot.cab.car,
            snapshot.cab.turned,
            scene.ground_height_m,
            lambda length_m: self._simulator.query(LineAhead(length_m, LINE_STEP_M)),
        )
        return self._camera.view(self._keyboard.steering(inputs, real_s), subject)

    def _world(self, scene: Scene, aspect: float) -> World:
        snapshot, graphics = self._snapshot, self._options.graphics
        hidden = {snapshot.trains[snapshot.cab.train].id: self._camera.hidden_car}
        clock_s, sky = snapshot.clock_s + snapshot.pending_s, self._sky_now()
        cars = [train.placements(scene, hidden.get(key, -1)) for key, train in self._trains.items()]
        lineside = self._signals.placements(
            scene.workings, snapshot.signals.draw_states, snapshot.crossings, clock_s, is_day=bool(sky.to_sun[1] > 0)
        )
        moving = joined([*cars, *lineside], PLACEMENT)
        sight = self.view.sight(aspect, graphics)
        draws, opaque, instances, triangles = cull(
            sight, scene.models, scene.meshes, scene.parts, scene.placements, moving
        )
        uniforms = self.view.uniforms(aspect, graphics, sky, clock_s)
        return World(uniforms, frozen(instances), frozen(draws)[:opaque], draws[opaque:], triangles)

    def _sky_now(self) -> Sky:
        second = int(self._snapshot.clock_s)
        if not self._sky or self._sky[0] != second:
            changed, season, place_r = self._snapshot.activity.sky, self._options.season, latitude_r(self.view.eye[2])
            weather = changed.weather or self._options.weather
            self._sky = second, sky_at(second, place_r, season, weather, changed.overcast, changed.visibility_m)
        return self._sky[1]
