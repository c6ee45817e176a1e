"""Puts the cab's quantities into words, in the player's units. It runs on the updater; `hud` draws the result."""

import math
import re

import numpy as np

from common import units
from common.clock import clock_text
from common.wording import SPEED_UNITS, speed_with_unit
from physics.controls import Gauge, Quantity
from simulator.queries import TrainForces
from simulator.snapshot import Cab
from viewer3d.frame import Driving, Graph, Row

_METRIC_FIGURE = re.compile(r"\b(\d+) (km/h|m)\b")
_GAUGES = {  # Metric, then imperial: the factor, the unit and the decimals.
    Quantity.PRESSURE: ((units.BAR, "bar", 2), (units.PSI, "psi", 0)),
    Quantity.VACUUM: ((1000.0, "kPa", 0), (units.INHG, "inHg", 0)),
    Quantity.FORCE: ((1000.0, "kN", 0), (1000 * units.POUND_FORCE, "klbf", 0)),
    Quantity.FRACTION: ((0.01, "%", 0),) * 2,
    Quantity.RPM: ((1.0, "rpm", 0),) * 2,
}
_LOOK_AHEAD_M = 5000.0
_DRIVER_S = ("Boiler", "Brake pipe", "Brake cylinder", "Water glass", "Tractive effort")
_FIREMAN_S = (
    "Boiler", "Water glass", "Fire", "Firing rate", "Injector 1", "Injector 2", "Dampers", "Blower", "Fire door",
    "Regulator", "Coal", "Water",
)  # fmt: skip


def driving(cab: Cab, clock_s: float, badges: tuple[str, ...], *, metric: bool) -> Driving:
    factor, unit = SPEED_UNITS[metric]
    return Driving(
        speed=f"{abs(cab.speed_mps) / factor:.1f}",
        speed_unit=("back\n" if cab.speed_mps < -0.02 else "\n") + unit,
        limit=speed_text(cab.limit_mps, metric),
        speeding=abs(cab.speed_mps) > cab.limit_mps + factor,
        handles=tuple(Row(handle.label, handle.text, abs(handle.value)) for handle in cab.handles),
        gauges=tuple(Row(gauge.label, _gauge_text(gauge, metric)) for gauge in cab.gauges),
        clock=clock_text(clock_s),
        badges=badges,
        line=_line(cab, metric),
        advice=in_units(cab.advice, metric),
    )


def strip(whole: Driving, *, firing: bool) -> tuple[Row, ...]:
    """What matters most to the driver, or to a steam engine's fireman, first. The end may not fit."""
    by_label = {row.label: row for row in (*whole.handles, *whole.gauges)}
    if firing and _FIREMAN_S[0] in by_label:
        return tuple(by_label[label] for label in _FIREMAN_S if label in by_label)
    handles = (row for row in whole.handles if row.label not in _FIREMAN_S)
    return (*handles, *(by_label[label] for label in _DRIVER_S if label in by_label))


def graphs(forces: TrainForces, *, metric: bool) -> tuple[Graph, ...]:
    force_n, force_unit, _ = _GAUGES[Quantity.FORCE][not metric]
    pressure_pa, pressure_unit, _ = _GAUGES[Quantity.PRESSURE][not metric]
    couplers = (("Pull is above the line, push below", (forces.coupler_force_n[:-1] / force_n).astype(np.float32)),)
    pressures = {"Brake pipe": forces.pipe_pa, "Cylinders": forces.cylinder_pa}
    brakes = tuple((name, (values / pressure_pa).astype(np.float32)) for name, values in pressures.items())
    breaking = (
        f", breaking at {forces.breaking_force_n / force_n:,.0f}" if math.isfinite(forces.breaking_force_n) else ""
    )
    return Graph("Coupler force", force_unit + breaking, couplers), Graph("Brake pressure", pressure_unit, brakes)


def speed_text(speed_mps: float, metric: bool) -> str:
    return f"{abs(speed_mps) / SPEED_UNITS[metric][0]:.0f}"


def distance_text(distance_m: float, metric: bool) -> str:
    if metric:
        return f"{distance_m:.0f} m" if distance_m < 999.5 else f"{distance_m / 1000:.1f} km"
    return f"{distance_m / units.FOOT:,.0f} ft" if distance_m < units.MILE / 4 else f"{distance_m / units.MILE:.1f} mi"


def in_units(text: str, metric: bool) -> str:
    """The simulator speaks in whole metres and km/h, as each of its viewers may want other units."""

    def imperial(figure: re.Match[str]) -> str:
        amount = float(figure[1])
        return distance_text(amount, False) if figure[2] == "m" else speed_with_unit(amount * units.KMH, False)

    return text if metric else _METRIC_FIGURE.sub(imperial, text)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 2].rstrip()}..."


def _gauge_text(gauge: Gauge, metric: bool) -> str:
    factor, unit, decimals = _GAUGES[gauge.quantity][not metric]
    return f"{gauge.value / factor:z.{decimals}f} {unit}".replace(" %", "%")


def _line(cab: Cab, metric: bool) -> tuple[Row, ...]:
    slope = "Level" if abs(cab.gradient) < 0.0005 else f"{abs(cab.gradient):.1%} {'up' if cab.gradient > 0 else 'down'}"
    rows = [Row("Gradient", slope), Row("Travelled", distance_text(cab.distance_m, metric))]
    if (points := cab.points) and points.distance_m < _LOOK_AHEAD_M:
        lie = (("against you", "set for you"), ("to the left", "to the right"))[points.facing][points.set_right]
        rows.append(Row(f"Points {lie}", distance_text(points.distance_m, metric)))
    return tuple(rows)
