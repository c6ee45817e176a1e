"""Signal types that need no files, for generated routes, and the rule for a type that has no usable script.

A track database may name `footplate_stop` and `footplate_distant` as it would any type of its own `sigcfg.dat`.
"""

from msts.signal_config import DISTANCE, NORMAL, Aspect, DrawState, Indication, Lamp, SignalType
from msts.signal_script import Script, parse_scripts

STOP_TYPE, DISTANT_TYPE = "footplate_stop", "footplate_distant"

_SCRIPTS = f"""
SCRIPT {STOP_TYPE}
    if (!enabled || block_state() == BLOCK_JN_OBSTRUCTED) state = SIGASP_STOP;
    else if (block_state() == BLOCK_OCCUPIED) state = SIGASP_RESTRICTING;
    else if (next_sig_lr(SIGFN_NORMAL) <= SIGASP_RESTRICTING) state = SIGASP_APPROACH_1;
    else state = SIGASP_CLEAR_2;
    draw_state = def_draw_state(state);
SCRIPT {DISTANT_TYPE}
    if (next_sig_lr(SIGFN_NORMAL) <= SIGASP_RESTRICTING) state = SIGASP_APPROACH_1; else state = SIGASP_CLEAR_2;
    draw_state = def_draw_state(state);
"""
_ON_SIGHT_MPS = 7.0
_RED, _YELLOW, _GREEN = (1.0, 0.06, 0.04), (1.0, 0.62, 0.04), (0.05, 1.0, 0.5)
_DRAW_STATES = {
    0: DrawState("Danger", (0,)),
    1: DrawState("Caution", (1,)),
    2: DrawState("Clear", (2,)),
    3: DrawState("On sight", (0,), (1,)),
}
_PROCEED: dict[int, Indication] = {Aspect.APPROACH_1.value: Indication(1), Aspect.CLEAR_2.value: Indication(2)}
_LAMPS = {index: Lamp(colour, (0.0, 0.34 * index, 0.0), 0.13) for index, colour in enumerate((_RED, _YELLOW, _GREEN))}

TYPES = {
    STOP_TYPE: SignalType(
        name=STOP_TYPE,
        function=NORMAL,
        script=STOP_TYPE,
        lamps=_LAMPS,
        draw_states=_DRAW_STATES,
        aspects={Aspect.STOP.value: Indication(0), Aspect.RESTRICTING.value: Indication(3, _ON_SIGHT_MPS), **_PROCEED},
        clear_ahead=2,
    ),
    DISTANT_TYPE: SignalType(
        name=DISTANT_TYPE,
        function=DISTANCE,
        script=DISTANT_TYPE,
        lamps={index: _LAMPS[index] for index in (1, 2)},
        draw_states=_DRAW_STATES,
        aspects=_PROCEED,
    ),
}


def standard_scripts() -> dict[str, Script]:
    return parse_scripts(_SCRIPTS, __name__)


def default_script(signal_type: SignalType, file: str) -> Script:
    """The least restrictive aspect when the block is clear, and otherwise the most. It is cited as the type itself."""
    worst, best = min(signal_type.aspects, default=Aspect.STOP), max(signal_type.aspects, default=Aspect.CLEAR_2)
    rule = f"if (block_state() == BLOCK_CLEAR) state = {best:d}; else state = {worst:d};"
    text = f"SCRIPT rule\n{rule} draw_state = def_draw_state(state);"
    return Script(signal_type.name, file, signal_type.line, parse_scripts(text, file)["rule"].body)
