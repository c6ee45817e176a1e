"""The words shown beside the pointer: what a control is, how it stands, and the keys that also work it."""

from collections.abc import Mapping, Sequence

from common.clock import clock_text
from physics.controls import Control, Handle
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.meanings import Manner, Measure
from viewer3d.roles.keys import KeyNames, ids_of

_HOW = {
    Manner.SLIDE: "Drag",
    Manner.COMBINED: "Drag",
    Manner.STEP: "Click or drag",
    Manner.TOGGLE: "Click",
    Manner.HOLD: "Hold",
    Manner.EMERGENCY: "Click",
}


def binding_ids(control: Control | None) -> tuple[str, ...]:
    """The emergency brake is the only thing to work that is no `Control`."""
    return ids_of(control) if control else ("emergency",)


def label_text(
    indicators: Sequence[Indicator],
    handles: Sequence[Handle],
    shared_brake: Control,
    clock_s: float,
    key_names: KeyNames,
) -> str:
    by_control = {handle.control: handle for handle in handles}
    lines = dict.fromkeys(_state(each, by_control, shared_brake, clock_s) for each in indicators)
    first = indicators[0]
    if first.manner == Manner.NONE:
        return "\n".join(lines)
    keys = key_names.of(*binding_ids(first.meaning.control)).replace("\t", "  and  ")
    how = "Click to shovel" if first.meaning.control == Control.SHOVEL else _HOW[first.manner]
    return "\n".join([*lines, f"{how}, or use  {keys}"])


def _state(indicator: Indicator, handles: Mapping[Control, Handle], shared_brake: Control, clock_s: float) -> str:
    meaning = indicator.meaning
    handle = handles.get(meaning.control) if meaning.control else None
    if meaning.manner == Manner.COMBINED and (brake := handles.get(shared_brake)) and brake.value:
        handle = brake
    if handle:
        return f"{handle.label}: {handle.text}"
    return f"{meaning.name}: {clock_text(clock_s) if indicator.measure == Measure.TIME else indicator.words()}"
