"""`sigcfg.dat`: what each type of signal head can show, and the parts of each signal's shape.

    LightTextures ( n LightTex* )   LightsTab ( n LightsTabEntry* )   SignalTypes ( n SignalType* )
    SignalShapes ( n SignalShape* )   ScriptFiles ( ScriptFile* )

Counts are ignored, names are folded to lower case, and of two entries with one name the first is used. A copy in the
route's `OpenRails` folder is read instead of the route's own.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import TypeVar

import msgspec

from common.units import FOOT, KMH, MILE, MPH
from msts.blocks import Block, read_blocks
from msts.lookup import bare_name, find_file
from msts.signal_script import MAX_NUMBER

_Entry = TypeVar("_Entry")
Colour = tuple[float, float, float]


class Aspect(IntEnum):
    """Most restrictive first. Beyond `STOP` the names promise little: routes use them as codes."""

    STOP = 0
    STOP_AND_PROCEED = 1
    RESTRICTING = 2
    APPROACH_1 = 3
    APPROACH_2 = 4
    APPROACH_3 = 5
    CLEAR_1 = 6
    CLEAR_2 = 7


FUNCTIONS = ("normal", "distance", "repeater", "shunting", "info", "speed", "alert")
"""By number. A route may add more, which act as `info` does."""
NORMAL, DISTANCE, INFO, SPEED = map(FUNCTIONS.index, ("normal", "distance", "info", "speed"))

_SPEEDS = {"SpeedKPH": KMH, "SpeedMPH": MPH}
_POSITIONS = {"PositionM": 1.0, "PositionKm": 1000.0, "PositionMiles": MILE, "PositionYd": 3 * FOOT}


class Lens(msgspec.Struct, frozen=True, array_like=True):
    """The part of a texture that a type's lamps show."""

    texture: str = ""
    uvs: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)


class Lamp(msgspec.Struct, frozen=True, array_like=True):
    colour: Colour
    """Red, green and blue from 0 to 1."""
    position_m: tuple[float, float, float]
    """In the frame of the head's matrix, where the lamp shines along -Z. The file gives it turned half round."""
    radius_m: float
    dark_while_moving: bool = False


class DrawState(msgspec.Struct, frozen=True, array_like=True):
    name: str
    steady: tuple[int, ...] = ()
    """Keys of `SignalType.lamps`."""
    flashing: tuple[int, ...] = ()
    arm_frame: float = 0.0


class Indication(msgspec.Struct, frozen=True, array_like=True):
    """How a type shows one aspect."""

    draw_state: int
    speed_mps: float = math.inf


class SignalType(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    function: int = NORMAL
    script: str
    lens: Lens = Lens()
    lamps: dict[int, Lamp] = {}
    draw_states: dict[int, DrawState] = {}
    aspects: dict[int, Indication] = {}
    flash_s: tuple[float, float] = (1.0, 1.0)
    """On, then off."""
    is_semaphore: bool = False
    arm_s_per_frame: float = 1.0
    lit_by_day: bool = True
    clear_ahead: int = 1
    counts_heads: bool = False
    """Whether `clear_ahead` counts stop heads, as in MSTS, rather than signals."""
    subtype: int = -1
    approach_m: float = -1.0
    approach_mps: float = -1.0
    line: int = 0

    def draw_state_of(self, aspect: int) -> int:
        return self.aspects[aspect].draw_state if aspect in self.aspects else -1


class SubObject(msgspec.Struct, frozen=True, array_like=True):
    matrix: str
    """Empty for a mere option."""
    signal_type: str
    """Empty unless it is a head."""


class SignalConfig(msgspec.Struct, frozen=True, kw_only=True):
    file: str = ""
    types: dict[str, SignalType] = {}
    shapes: dict[str, dict[int, SubObject]] = {}
    """By the shape's `shape_key`, then by the sub-object's bit in a world file's mask."""
    functions: tuple[str, ...] = FUNCTIONS
    subtypes: tuple[str, ...] = ()
    script_files: tuple[str, ...] = ()
    """As named, from the folder of `file`."""


def shape_key(reference: str) -> str:
    return bare_name(reference).lower()


def signal_config_file(route: Path) -> Path | None:
    return find_file(route, "OpenRails/sigcfg.dat") or find_file(route, "sigcfg.dat")


def read_signal_config(file: Path) -> SignalConfig:
    top = read_blocks(file)
    added = [entry.text().lower() for entry in _entries(top, "ORTSSignalFunctions", "ORTSSignalFunctionType")]
    config = SignalConfig(
        file=str(file),
        functions=tuple(dict.fromkeys((*FUNCTIONS, *added))),
        subtypes=tuple(entry.text().lower() for entry in _entries(top, "ORTSNormalSubtypes", "ORTSNormalSubtype")),
        script_files=tuple(entry.phrase() for entry in _entries(top, "ScriptFiles", "ScriptFile")),
    )
    colours = _by_name(_entries(top, "LightsTab", "LightsTabEntry"), _read_colour)
    lenses = _by_name(_entries(top, "LightTextures", "LightTex"), _read_lens)
    listed = _entries(top, "SignalTypes", "SignalType")
    types = _by_name(listed, lambda entry: _read_type(entry, config, colours, lenses))
    shapes = _by_name(_entries(top, "SignalShapes", "SignalShape"), _read_shape)
    return msgspec.structs.replace(config, types=types, shapes={shape_key(name): shapes[name] for name in shapes})


def _entries(parent: Block, list_name: str, entry_name: str) -> list[Block]:
    return [entry for listing in parent.all(list_name) for entry in listing.all(entry_name)]


def _by_name(entries: list[Block], read: Callable[[Block], _Entry]) -> dict[str, _Entry]:
    return {entry.text().lower(): read(entry) for entry in reversed(entries)}


def _by_index(entries: list[Block], read: Callable[[Block], _Entry]) -> dict[int, _Entry]:
    return dict(sorted({min(entry.integer(), MAX_NUMBER): read(entry) for entry in reversed(entries)}.items()))


def _has_flag(entry: Block, flag: str) -> bool:
    return flag in map(str.upper, entry["SignalFlags"].values)


def _measure(entry: Block, units: dict[str, float], default: float) -> float:
    value = next((entry[name].number() * unit for name, unit in units.items() if name in entry), default)
    return min(max(value, -1.0), MAX_NUMBER)


def _read_colour(entry: Block) -> Colour:
    red, green, blue = (min(max(entry["colour"].number(index, 255) / 255, 0.0), 1.0) for index in (1, 2, 3))
    return red, green, blue


def _read_lens(entry: Block) -> Lens:
    return Lens(entry.text(1), (entry.number(2), entry.number(3), entry.number(4, 1.0), entry.number(5, 1.0)))


def _read_type(entry: Block, config: SignalConfig, colours: dict[str, Colour], lenses: dict[str, Lens]) -> SignalType:
    function = entry["SignalFnType"].text(0, "normal").lower()
    if function not in config.functions:
        entry["SignalFnType"].warn(f"there is no signal function {function.upper()}; using INFO")
    subtype, counts = entry["ORTSNormalSubtype"].text().lower(), entry.all("SignalNumClearAhead")
    lamps = _by_index(_entries(entry, "SignalLights", "SignalLight"), lambda light: _read_lamp(light, colours))
    draw_states = _by_index(_entries(entry, "SignalDrawStates", "SignalDrawState"), _read_draw_state)
    return SignalType(
        name=entry.text(),
        function=config.functions.index(function) if function in config.functions else INFO,
        script=entry["ORTSScript"].text(0, entry.text()).lower(),
        lens=lenses.get(entry["SignalLightTex"].text().lower(), Lens()),
        lamps={index: lamp for index, lamp in lamps.items() if lamp},
        draw_states=draw_states,
        aspects=_read_aspects(entry, draw_states),
        flash_s=(
            max(entry["SigFlashDuration"].number(0, 1.0), 0.0),
            max(entry["SigFlashDuration"].number(1, 1.0), 0.0),
        ),
        is_semaphore=_has_flag(entry, "SEMAPHORE"),
        arm_s_per_frame=max(entry["SemaphoreInfo"].number(0, 1.0), 0.0),
        lit_by_day=entry["ORTSDayLight"].boolean(0, True),
        clear_ahead=counts[0].integer() if counts else 1,
        counts_heads=len(counts) == 1 and Path(config.file).parent.name.lower() != "openrails",
        subtype=config.subtypes.index(subtype) if subtype in config.subtypes else -1,
        approach_m=_measure(entry["ApproachControlSettings"], _POSITIONS, -1.0),
        approach_mps=_measure(entry["ApproachControlSettings"], _SPEEDS, -1.0),
        line=entry.line,
    )


def _read_lamp(entry: Block, colours: dict[str, Colour]) -> Lamp | None:
    colour, position = colours.get(entry.text(1).lower()), entry["Position"]
    if not colour:
        entry.warn(f'there is no colour "{entry.text(1)}" in LightsTab; leaving the lamp dark')
        return None
    position_m = -position.number(0), position.number(1), -position.number(2)
    return Lamp(colour, position_m, abs(entry["Radius"].number(0, 0.15)), _has_flag(entry, "SEMAPHORE_CHANGE"))


def _read_draw_state(entry: Block) -> DrawState:
    lights = _entries(entry, "DrawLights", "DrawLight")
    steady = tuple(light.integer() for light in lights if not _has_flag(light, "FLASHING"))
    flashing = tuple(light.integer() for light in lights if _has_flag(light, "FLASHING"))
    return DrawState(entry.text(1), steady, flashing, entry["SemaphorePos"].number())


def _read_aspects(entry: Block, draw_states: dict[int, DrawState]) -> dict[int, Indication]:
    indices = {state.name.lower(): index for index, state in reversed(draw_states.items())}
    aspects: dict[int, Indication] = {}
    for listed in _entries(entry, "SignalAspects", "SignalAspect"):
        aspect, speed_mps = Aspect.__members__.get(listed.text().upper()), _measure(listed, _SPEEDS, 0.0)
        if aspect is None:
            listed.warn(f"there is no aspect {listed.text()}; leaving it out")
        else:
            draw_state = indices.get(listed.text(1).lower(), -1)
            aspects.setdefault(int(aspect), Indication(draw_state, speed_mps if speed_mps > 0 else math.inf))
    return aspects


def _read_shape(entry: Block) -> dict[int, SubObject]:
    parts = _entries(entry, "SignalSubObjs", "SignalSubObj")
    return _by_index(parts, lambda part: SubObject(part.text(1).upper(), part["SigSubSType"].text().lower()))
