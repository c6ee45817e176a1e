"""The game with no 3D view: a flat viewer fills the window, and the keys of time and saving work as ever."""

from common.folders import screenshots_folder
from simulator.snapshot import Snapshot
from viewer3d.flat.host import FlatHost
from viewer3d.flat.seam import Desk
from viewer3d.frame import Hud, RenderFrame
from viewer3d.inputs import Inputs
from viewer3d.pace import Pace
from viewer3d.panels.notes import Notes
from viewer3d.roles.bindings import Overrides, Situation
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import Action
from viewer3d.timeline import Saves, Timeline


class FlatGame:
    def __init__(self, desk: Desk, view: str, pace: Pace, saves: Saves | None, keys: Overrides) -> None:
        self._pace, self._notes, self._keyboard, self._keys = pace, Notes(), Keyboard(keys), desk.keys
        self._timeline = Timeline(pace, saves, self._notes)
        self.host = FlatHost(desk._replace(say=self._notes.say), keys, self._act, alone=view)
        self._metric = desk.metric
        self._requests: list[str] = []

    @property
    def paused(self) -> bool:
        return self._pace.is_paused

    @property
    def time_speed(self) -> float:
        return self._pace.speed

    def handle_user_input(self, inputs: Inputs) -> Inputs:
        if inputs.caps is not None:
            self._keys.caps = inputs.caps
        inputs = self.host.hear(inputs)
        for event in inputs.keys:
            if isinstance(meant := self._keyboard.hear(event, Situation(view=self.host.view)), Action):
                self._act(meant)
        return inputs

    def prepare_frame(self, snapshot: Snapshot, inputs: Inputs, real_s: float) -> RenderFrame:
        self._notes.pass_time(real_s)
        self._notes.listen(snapshot, self._metric)
        self._timeline.listen()
        time_speed, messages = 0.0 if self.paused else self.time_speed, self._notes.latest()
        main, others = self.host.frames(snapshot, inputs, real_s, time_speed, messages)
        requests, self._requests = tuple(self._requests), []
        if Action.SCREENSHOT.value in requests:
            self._notes.say(f"The screenshot goes to {screenshots_folder()}")
        return RenderFrame(None, Hud(flat=main), 0, requests=requests, others=others)

    def _act(self, action: Action) -> None:
        if isinstance(action.value, str):
            self._requests.append(action.value)
        elif action == Action.PAUSE:
            self._pace.pause(not self._pace.is_paused)
        elif action in Timeline.ACTIONS:
            self._timeline.act(action)
