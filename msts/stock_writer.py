"""Writes the records of `msts.stock` as a `.wag` or `.eng`. Fields at their defaults are left out."""

from pathlib import Path
from typing import Any

from msts.block_writer import Written, block, hex32, write_blocks
from msts.quantities import Measure, spell
from msts.stock import Curve, Engine, Lever, Vehicle
from msts.stock_keys import Key, Record, keyed_fields
from msts.stock_looks import Argb, Emitter

_STATES = (
    "Release FullQuickRelease Overcharge Running SelfLap Hold EPHold HoldLapped NeutralHandleOff MinimalReduction "
    "Apply SlowService FullService GraduatedSelfLapLimited GraduatedSelfLapLimitedHolding Suppression Emergency "
    "ContinuousService EPApply EPOnly EPFullService VacuumContinuousService VacuumApplyContinuousService"
)
_COUNTED = ("ORTSDieselEngines", "Lights", "States")
_STATE_NAMES = {name.lower(): name for name in _STATES.split()}


def write_vehicle(file: Path, vehicle: Vehicle) -> None:
    vacuum = "vacuum" in vehicle.wagon.brakes.system.lower()
    blocks = [block("Wagon", file.stem, _keys(vehicle.wagon, vacuum))]
    if vehicle.engine:
        blocks.append(block("Engine", file.stem, block("Wagon", file.stem), _keys(vehicle.engine, vacuum)))
    write_blocks(file, "D0", *blocks)


def _keys(record: Record, vacuum: bool) -> list[object]:
    defaults = type(record)()
    entries: list[tuple[list[str], object]] = []
    for name, hint, key in keyed_fields(type(record)):
        value = getattr(record, name)
        if not key.paths:
            entries.append(([], _keys(value, vacuum)))
        elif key.paths == ["."]:
            entries.append(([], _contents(value, key, vacuum)))
        elif isinstance(record, Engine) and key.paths[0].endswith("Combined_Control"):
            if name == "combined" and (value or record.combined_split != 0.5):
                entries.append((key.paths[0].split("/"), [0, 1, record.combined_split, 0.5, "throttle", value or None]))
        elif value != getattr(defaults, name):
            value = hex32(value) if hint is Argb else value
            first = value[0] if isinstance(value, tuple) else None
            repeats = isinstance(first, Record) and not isinstance(first, Curve | Emitter)
            path = key.paths[0].split("/")
            entries += [(path, _contents(each, key, vacuum)) for each in (value if repeats else [value])]
    return _nest(entries)


def _nest(entries: list[tuple[list[str], object]]) -> list[object]:
    """Keys whose paths start alike share the outer block."""
    items: list[object] = []
    inner: dict[str, list[tuple[list[str], object]]] = {}
    for path, contents in entries:
        if len(path) > 1:
            inner.setdefault(path[0], []).append((path[1:], contents))
        else:
            items.append(block(path[0], contents) if path else contents)
    counts = {name: len(inner.get(name, ())) for name in _COUNTED}
    return items + [block(name, counts.get(name), _nest(nested)) for name, nested in inner.items()]


def _contents(value: Any, key: Key, vacuum: bool) -> object:
    if isinstance(value, str | int):
        return value
    if isinstance(value, Lever):
        return _lever(value, "Engine" if key.paths[0].endswith("Brake_Engine") else "Train")
    if isinstance(value, Record):
        return _keys(value, vacuum)
    if isinstance(value, tuple) and isinstance(value[0], Curve):
        return [[each.setting, block("", list(zip(each.speeds_mps, each.forces_n, strict=True)))] for each in value]
    if isinstance(value, tuple) and isinstance(value[0], Emitter):
        return [block(each.name, each.position_m, each.direction, each.width_m) for each in value]
    return _spelt(value if isinstance(value, tuple) else (value,), key.units(vacuum))


def _spelt(numbers: tuple[float, ...], measures: tuple[Measure, ...]) -> list[Written]:
    return [Written(spell(number, measures[place % len(measures)])) for place, number in enumerate(numbers)]


def _lever(lever: Lever, brake: str) -> list[object]:
    def token(state: str) -> str:
        return f"{brake}BrakesController{_STATE_NAMES.get(state, state)}Start" if state else "Dummy"

    notches = [block("Notch", notch.value, notch.smooth, token(notch.state)) for notch in lever.notches]
    return [lever.minimum, lever.maximum, lever.step, lever.start, block("NumNotches", len(notches), notches)]
