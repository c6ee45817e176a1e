"""Sound management files, `.sms`: which waves a vehicle or a place plays, when, how loud and at what pitch.

    Tr_SMS ( ScalabiltyGroup ( level  Activation ( cameras Distance ( m ) )  Deactivation ( … )  Volume ( v )
        Streams ( n  Stream ( Priority ( p ) Volume ( v ) Triggers ( n trigger* ) VolumeCurve* FrequencyCurve )* ) )* )

`read_sound_group` gives the one group that is played: the most detailed. Counts are not trusted, except that of files.
"""

from bisect import bisect_right
from enum import IntEnum, StrEnum
from pathlib import Path

import msgspec

from msts.block_writer import Written, block, write_blocks
from msts.blocks import Block, read_root

MAX_STREAMS = 256
MAX_TRIGGERS = 512
"""In one stream."""
FARTHEST_M = 2000.0
_USUAL_REACH_M = 1000.0
_DETAIL = 5
_LOUDEST = 10.0


class Camera(StrEnum):
    OUTSIDE = "ExternalCam"
    CAB = "CabCam"
    PASSENGER = "PassengerCam"


class Variable(IntEnum):
    """What curves and triggers follow. Each is its place in a sequence of their values."""

    SPEED = 0
    DISTANCE = 1
    VARIABLE1 = 2
    VARIABLE2 = 3
    VARIABLE3 = 4
    BRAKE_CYL = 5
    CURVE_FORCE = 6

    @property
    def spelling(self) -> str:
        return self.name.title().replace("_", "")


class When(StrEnum):
    INITIAL = "Initial_Trigger"
    DISCRETE = "Discrete_Trigger"
    RISING = "_Inc_Past"
    FALLING = "_Dec_Past"
    RANDOM = "Random_Trigger"
    TRAVELLED = "Dist_Travelled_Trigger"


class Do(StrEnum):
    ONE_SHOT = "PlayOneShot"
    LOOP = "StartLoop"
    LOOP_BETWEEN_CUES = "StartLoopRelease"
    RELEASE = "ReleaseLoopRelease"
    RELEASE_WITH_JUMP = "ReleaseLoopReleaseWithJump"
    ENABLE = "EnableTrigger"
    DISABLE = "DisableTrigger"
    SET_VOLUME = "SetStreamVolume"
    NOTHING = ""


class Command(msgspec.Struct, frozen=True):
    do: Do
    files: tuple[str, ...] = ()
    """An empty name is silence."""
    at_random: bool = False
    value: float = 0.0
    """A volume, or the number of one of the stream's triggers, from 1."""


class Trigger(msgspec.Struct, frozen=True):
    when: When
    command: Command
    value: float = 0.0
    """The number of an event, or the threshold of `variable`."""
    variable: Variable = Variable.SPEED
    interval: tuple[float, float] = (80.0, 100.0)
    """The least and the most seconds or metres from one firing to the next."""
    volumes: tuple[float, float] = (1.0, 1.0)


class Curve(msgspec.Struct, frozen=True):
    variable: Variable
    inputs: tuple[float, ...]
    """In rising order."""
    outputs: tuple[float, ...]

    def at(self, value: float) -> float:
        inputs, outputs = self.inputs, self.outputs
        above = bisect_right(inputs, value)
        if above == 0 or above == len(inputs):
            return outputs[-1 if above else 0]
        low, first = inputs[above - 1], outputs[above - 1]
        return first + (outputs[above] - first) * (value - low) / (inputs[above] - low)


class Stream(msgspec.Struct, frozen=True):
    """One voice, which plays one wave at a time."""

    triggers: tuple[Trigger, ...]
    volume: float = 1.0
    volume_curves: tuple[Curve, ...] = ()
    frequency_curve: Curve | None = None
    """In samples of the wave per second."""
    priority: int = 5

    @property
    def files(self) -> set[str]:
        return {name for trigger in self.triggers for name in trigger.command.files if name}


class SoundGroup(msgspec.Struct, frozen=True):
    streams: tuple[Stream, ...] = ()
    cameras: frozenset[Camera] = frozenset({Camera.OUTSIDE})
    start_m: float = _USUAL_REACH_M
    """It starts when the listener comes nearer than this, and stops beyond `stop_m`."""
    stop_m: float = _USUAL_REACH_M
    volume: float = 1.0
    stereo: bool = False
    placed: bool = True
    """It comes from where its source is. Otherwise it is all round the listener."""


_VARIABLES = {variable.spelling.lower(): variable for variable in Variable}
_CROSSINGS = {
    f"{name}{when.lower()}": (when, variable)
    for name, variable in _VARIABLES.items()
    for when in (When.RISING, When.FALLING)
}
_COMMANDS = {do.lower(): do for do in Do if do}
_INTERVALS = {When.RANDOM: "Delay_Min_Max", When.TRAVELLED: "Dist_Min_Max"}
_TRIGGERS = {when.lower(): when for when in (When.INITIAL, When.DISCRETE, *_INTERVALS)}
_PLAYS = (Do.ONE_SHOT, Do.LOOP, Do.LOOP_BETWEEN_CUES)


def read_sound_group(file: Path) -> SoundGroup:
    groups = [child for child in read_root(file, "Tr_SMS").children if child.name.startswith("scalabil")]
    group = next((group for group in groups if group.number() <= _DETAIL), groups[0] if groups else None)
    if group is None:
        return SoundGroup()
    streams = group["Streams"].all("Stream")
    if len(streams) > MAX_STREAMS:
        raise group.error(f"it has more than the limit of {MAX_STREAMS} streams")
    starts, stops = group["Activation"], group["Deactivation"]
    named = [camera for camera in Camera if camera in starts] or [camera for camera in Camera if camera not in stops]
    start_m, stop_m = (_reach_m(each["Distance"]) for each in (starts, stops))
    return SoundGroup(
        tuple(map(_stream, streams)),
        frozenset(named),
        start_m,
        max(stop_m, start_m),
        _volume(group["Volume"]),
        stereo="Stereo" in group,
        placed="Stereo" not in group and "Ignore3D" not in group,
    )


def _reach_m(field: Block) -> float:
    reach_m = field.number(0, _USUAL_REACH_M)
    return min(reach_m, FARTHEST_M) if reach_m > 0 else FARTHEST_M


def _volume(field: Block, index: int = 0, default: float = 1.0) -> float:
    return min(max(field.number(index, default), 0.0), _LOUDEST)


def _stream(stream: Block) -> Stream:
    triggers = [child for child in stream["Triggers"].children if child.name.endswith("_trigger")]
    if len(triggers) > MAX_TRIGGERS:
        raise stream.error(f"a stream has more than the limit of {MAX_TRIGGERS} triggers")
    return Stream(
        tuple(map(_trigger, triggers)),
        _volume(stream["Volume"]),
        tuple(filter(None, map(_curve, stream.all("VolumeCurve")))),
        _curve(stream["FrequencyCurve"]) if "FrequencyCurve" in stream else None,
        stream["Priority"].integer(0, 5),
    )


def _trigger(trigger: Block) -> Trigger:
    """One that is not understood keeps its place, because others are enabled by number."""
    commands = [child for child in trigger.children if child.name in _COMMANDS]
    command = _command(commands[-1]) if commands else Command(Do.NOTHING)
    if not commands:
        trigger.warn("a trigger has no command that is known; it does nothing")
    if crossing := _CROSSINGS.get(trigger.text().lower()):
        return Trigger(crossing[0], command, trigger.number(1), crossing[1])
    when = _TRIGGERS.get(trigger.name)
    if when is None:
        trigger.warn(f"a trigger on {trigger.text()[:40] or trigger.name} is not supported; leaving it out")
        return Trigger(When.INITIAL, Command(Do.NOTHING))
    if when not in _INTERVALS:
        return Trigger(when, command, trigger.number() if when is When.DISCRETE else 0.0)
    interval, volumes = trigger[_INTERVALS[when]], trigger["Volume_Min_Max"]
    return Trigger(
        when,
        command,
        interval=(interval.number(0, 80.0), interval.number(1, 100.0)),
        volumes=(_volume(volumes, 0, 0.9), _volume(volumes, 1)),
    )


def _command(command: Block) -> Command:
    do = _COMMANDS[command.name]
    if do not in _PLAYS:
        return Command(do, value=_volume(command) if do is Do.SET_VOLUME else command.number())
    files = [file.text().strip() for file in command.all("File")]
    at_random = command["SelectionMethod"].text().lower() == "randomselection"
    return Command(do, tuple(files[: max(command.integer(0, len(files)), 1)]), at_random)


def _curve(curve: Block) -> Curve | None:
    variable = _VARIABLES.get(curve.text().lower().removesuffix("controlled"))
    numbers = curve["CurvePoints"].all_numbers()[1:].tolist()
    points = sorted(zip(numbers[::2], numbers[1::2], strict=False), key=lambda point: point[0])
    if variable is None or not points:
        curve.warn(f"a curve on {curve.text()[:40] or 'nothing'} is empty or not supported; leaving it out")
        return None
    return Curve(variable, *zip(*points, strict=True))


def write_sound_group(file: Path, group: SoundGroup) -> None:
    fields = [
        block(
            "Activation", [block(each) for each in Camera if each in group.cameras], block("Distance", group.start_m)
        ),
        block(
            "Deactivation",
            [block(each) for each in Camera if each not in group.cameras],
            block("Distance", group.stop_m),
        ),
        None if group.placed else block("Stereo" if group.stereo else "Ignore3D"),
        block("Volume", group.volume),
        block("Streams", len(group.streams), [_stream_block(stream) for stream in group.streams]),
    ]
    write_blocks(file, "x1", block("Tr_SMS", block("ScalabiltyGroup", _DETAIL, fields)))


def _stream_block(stream: Stream) -> Written:
    return block(
        "Stream",
        [block("Priority", stream.priority), block("Volume", stream.volume)],
        block("Triggers", len(stream.triggers), [_trigger_block(trigger) for trigger in stream.triggers]),
        [_curve_block("VolumeCurve", curve) for curve in stream.volume_curves],
        _curve_block("FrequencyCurve", stream.frequency_curve) if stream.frequency_curve else None,
    )


def _trigger_block(trigger: Trigger) -> Written:
    when, command = trigger.when, _command_block(trigger.command)
    if when in (When.RISING, When.FALLING):
        return block("Variable_Trigger", trigger.variable.spelling + when, trigger.value, command)
    if when in _INTERVALS:
        return block(when, block(_INTERVALS[when], trigger.interval), block("Volume_Min_Max", trigger.volumes), command)
    return block(when, trigger.value if when is When.DISCRETE else None, command)


def _command_block(command: Command) -> Written:
    if command.do not in _PLAYS:
        return block(command.do, None if command.do in (Do.RELEASE, Do.RELEASE_WITH_JUMP) else command.value)
    method = block("SelectionMethod", "RandomSelection" if command.at_random else "SequentialSelection")
    return block(command.do, len(command.files), [block("File", name, -1) for name in command.files], method)


def _curve_block(name: str, curve: Curve) -> Written:
    points = block("CurvePoints", len(curve.inputs), list(zip(curve.inputs, curve.outputs, strict=True)))
    return block(name, f"{curve.variable.spelling}Controlled", points, block("Granularity", 0.001))
