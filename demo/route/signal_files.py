"""A route's own signals: colour lights, and semaphores for a branch. Their types, scripts and models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour
from demo.models.mesh import Mesh, Point, bar, box, joined, lathe, upright
from demo.models.model import Model, Part, turn_keys
from demo.models.sheet import Sheet
from demo.route.survey import Signal
from demo.route.works import Work
from demo.stock.fittings import BLACK, RED, WHITE
from msts.block_writer import Written, block, write_blocks

_HEAD = "HEAD1"
_STANDARD = {False: "footplate_stop", True: "footplate_distant"}
"""By whether it is a distant: the types that the simulator knows without a `sigcfg.dat`."""
_COLOURS = {"red": (255, 16, 10), "yellow": (255, 158, 10), "green": (12, 255, 128)}
_ASPECTS = {"red": "STOP", "yellow": "APPROACH_1", "green": "CLEAR_2"}
_LAMP_PITCH_M, _LOWEST_LAMP_M, _LENS_Z = 0.34, 3.75, -0.19
_ARM_PIVOT: Point = (0.0, 6.3, -0.16)
_SPECTACLE_X = 0.38
_GREY: Colour = (150, 154, 156)
_YELLOW: Colour = (236, 184, 30)

_AT_DANGER = "if (!enabled || block_state() !=# BLOCK_CLEAR) state = SIGASP_STOP;"
_BY_THE_NEXT = "if (next_sig_lr (SIGFN_NORMAL) ==# SIGASP_STOP) state = SIGASP_APPROACH_1; else state = SIGASP_CLEAR_2;"


class _Type(NamedTuple):
    shows: tuple[str, ...]
    """Its colours, from the lowest lamp up."""
    rule: str
    is_semaphore: bool = False


_TYPES = {
    "light_stop": _Type(("red", "yellow", "green"), f"{_AT_DANGER}\n\telse {_BY_THE_NEXT}"),
    "light_distant": _Type(("yellow", "green"), _BY_THE_NEXT),
    "arm_stop": _Type(("red", "green"), f"{_AT_DANGER}\n\telse state = SIGASP_CLEAR_2;", is_semaphore=True),
    "arm_distant": _Type(("yellow", "green"), _BY_THE_NEXT, is_semaphore=True),
}


def signal_type(signal: Signal, *, is_own: bool = True) -> str:
    """An own type's shape has the same name."""
    if not is_own:
        return _STANDARD[signal.is_distant]
    return f"{'arm' if signal.is_semaphore else 'light'}_{'distant' if signal.is_distant else 'stop'}"


def signal_model(name: str) -> Callable[[], Work]:
    return partial(_semaphore if _TYPES[name].is_semaphore else _colour_light, _TYPES[name])


def write_signal_files(route: Path) -> None:
    colours = [block("LightsTabEntry", name, block("colour", 255, colour)) for name, colour in _COLOURS.items()]
    write_blocks(
        route / "sigcfg.dat",
        "G0",
        _counted("LightsTab", colours),
        _counted("SignalTypes", [_type_block(name, kind) for name, kind in _TYPES.items()]),
        _counted("SignalShapes", [_shape_block(name) for name in _TYPES]),
        block("ScriptFiles", block("ScriptFile", "sigscr.dat")),
    )
    declarations = "extern float state;\n\textern float draw_state;\n\textern float enabled;"
    scripts = (
        f"SCRIPT {name}\n\t{declarations}\n\t{kind.rule}\n\tdraw_state = def_draw_state (state);\n"
        for name, kind in _TYPES.items()
    )
    (route / "sigscr.dat").write_text("\n".join(scripts), encoding="utf-16", newline="\r\n")


def _counted(name: str, entries: list[Written]) -> Written:
    return block(name, len(entries), entries)


def _type_block(name: str, kind: _Type) -> Written:
    lamps, states = [], []
    for number, colour in enumerate(kind.shows):
        # The file gives a lamp's place turned half round.
        place = (-_SPECTACLE_X, 0, 0.06) if kind.is_semaphore else (0, _LAMP_PITCH_M * number, -_LENS_Z)
        changes = block("SignalFlags", "SEMAPHORE_CHANGE") if kind.is_semaphore else None
        lamps.append(block("SignalLight", number, colour, block("Position", place), block("Radius", 0.12), changes))
        arm = block("SemaphorePos", number) if kind.is_semaphore else None
        states.append(
            block("SignalDrawState", number, colour, _counted("DrawLights", [block("DrawLight", number)]), arm)
        )
    return block(
        "SignalType",
        name,
        block("SignalFnType", "NORMAL" if "red" in kind.shows else "DISTANCE"),
        [block("SignalFlags", "SEMAPHORE"), block("SemaphoreInfo", 0.9)] if kind.is_semaphore else None,
        _counted("SignalLights", lamps),
        _counted("SignalDrawStates", states),
        _counted("SignalAspects", [block("SignalAspect", _ASPECTS[colour], colour) for colour in kind.shows]),
        block("SignalNumClearAhead", 3),
    )


def _shape_block(name: str) -> Written:
    head = block("SignalSubObj", 0, _HEAD, "Head", block("SigSubType", "SIGNAL_HEAD"), block("SigSubSType", name))
    return block("SignalShape", f"{name}.s", name.replace("_", " "), _counted("SignalSubObjs", [head]))


def _ladder(top_m: float) -> Mesh:
    stile = bar((0.17, -0.3, 0.95), (0.17, top_m, 0.3), 0.018, BLACK, 3)
    places = np.linspace((0.1, 0.91), (top_m - 0.2, 0.33), round(top_m / 0.4))
    return stile.both_sides() + joined([box((-0.17, 0.17), (y, y + 0.025), (z, z + 0.025), BLACK) for y, z in places])


def _colour_light(kind: _Type) -> Work:
    """Read by a train going along +Z."""
    top_m = _LAMP_PITCH_M * (len(kind.shows) - 1)
    board = box((-0.32, 0.32), (-0.33, top_m + 0.33), (_LENS_Z + 0.02, _LENS_Z + 0.04), BLACK)
    case = box((-0.17, 0.17), (-0.2, top_m + 0.2), (_LENS_Z + 0.04, 0.14), _GREY)
    hood = box((-0.14, 0.14), (0.14, 0.16), (_LENS_Z - 0.2, _LENS_Z + 0.02), BLACK)
    hoods = [hood.moved(y=_LAMP_PITCH_M * number) for number in range(len(kind.shows))]
    post = upright([(-1.5, 0.13), (0.9, 0.13), (1, 0.075), (_LOWEST_LAMP_M, 0.075)], _GREY, 6)
    fittings = [
        _ladder(3.4),
        box((-0.15, 0.15), (2.5, 2.9), (-0.11, -0.09), WHITE),
        box((-0.3, 0.3), (3, 3.04), (0, 0.6), _GREY),
    ]
    parts = [
        Part("MAIN", [joined([post, *fittings]), post]),
        Part(_HEAD, [joined([board, case, *hoods]), board], (0, _LOWEST_LAMP_M, 0)),
    ]
    return Work(Model(Sheet(64, (-1, 1), (-0.5, 4), (-1, 1), BLACK), parts, (200, 1500)))


def _semaphore(kind: _Type) -> Work:
    """Upper quadrant: the arm points away from the track, and rises to clear."""
    is_stop = "red" in kind.shows
    sheet = Sheet(128, (-1.5, 0.1), (-0.2, 0.2), (-0.3, 0.3), WHITE)
    sheet.back.band((-1, 1), RED if is_stop else _YELLOW)
    sheet.back.fill((-1.17, -0.95), (-1, 1), WHITE if is_stop else BLACK)
    sheet.front.fill((-1.17, -0.95), (-1, 1), BLACK)
    spectacle = lathe([(0, 0.19), (0.03, 0.19)], BLACK, 8).moved(x=_SPECTACLE_X)
    arm = joined([box((-1.45, 0.05), (-0.16, 0.16), (0, 0.03)), spectacle, spectacle.turned(roll_deg=45)])
    foot, finial = upright([(-1.5, 0.14), (1.3, 0.13)], BLACK, 6), upright([(6.9, 0.14), (7.05, 0.1), (7.5, 0)], RED, 6)
    lamp = box((0.1, 0.52), (6.14, 6.46), (-0.1, 0.14), BLACK)
    post = joined([foot, upright([(1.3, 0.11), (6.9, 0.085)], WHITE, 6), finial, lamp])
    raised = turn_keys((0, 1), np.radians([0, -45]), (0, 0, 1))
    parts = [Part("MAIN", [post + _ladder(5.8), post]), Part(_HEAD, [arm, arm], _ARM_PIVOT, rotation=raised)]
    return Work(Model(sheet, parts, (200, 1500)), frames=1)
