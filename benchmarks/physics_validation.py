"""Rewrites the validation table in docs/physics.md and draws its plots: `python -m benchmarks.physics_validation`.

The experiments are the tests' own, so the page cannot say anything that the tests do not check. It needs matplotlib.
"""

import re
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.conditions import Weather
from common.units import HORSEPOWER, KMH, MPH, PSI
from physics import driving
from physics.records import TICK_S
from tests.physics import brake_references, motion_references, rigs, traction_references
from tests.physics.reference import REFERENCES, Reference

DOCS = Path(__file__).parent.parent / "docs"
_TABLE = re.compile(r"^\| Case \|.*?\n\n", re.MULTILINE | re.DOTALL)
_MARKS = {"marker": "o", "color": "black", "linestyle": "", "fillstyle": "none", "label": "reference"}


def table_row(case: Reference) -> str:
    def listed(values: object) -> str:
        return ", ".join(f"{value:.0f}" if value >= 1e4 else f"{value:.4g}" for value in np.atleast_1d(values))

    within = f"{case.tolerance * 100:g}%" if case.tolerance else f"{case.margin:g}"
    standing = case.standing + (", fitted" if case.fitted else "")
    return f"| {case.title} | {listed(case.values)} | {listed(case.measure())} | {case.unit} | {within} | {standing} |"


def draft_gear(axes: Axes) -> None:
    for speed_mps in (3.0, 2.0, 1.0):
        travel_m, force_n = motion_references.impact(speed_mps)
        axes.plot(travel_m[travel_m >= 0] * 1e3, force_n[travel_m >= 0] / 1e3, label=f"{speed_mps:g} m/s")
    axes.set(title="Draft gear: 130 t strikes 130 t", xlabel="Closed (mm)", ylabel="Force (kN)")


def heavy_start(axes: Axes) -> None:
    forces_n = motion_references.heavy_start()[1][:2000]
    for car in (1, 50, 90):
        axes.plot(np.arange(len(forces_n)) * TICK_S, forces_n[:, car + 1] / 1e3, label=f"ahead of car {car}")
    axes.axhline(1206, color="black", linestyle=":", label="reference peak")
    axes.set(title="Starting 100 cars", xlabel="Time (s)", ylabel="Coupler force (kN)")


def plain_pipe(axes: Axes) -> None:
    for cars in (50, 100, 150):
        times_s, tail_pa = rigs.record(brake_references.plain_pipe(cars), 130, lambda t: t.pipe_pa[-1], every_s=0.2)
        axes.plot(times_s, tail_pa / PSI, label=f"{cars} cars")
    axes.plot([4.1, 9.2, 15.3, 25.6, 63.6, 113.6], [88.5] * 3 + [66.6] * 3, **_MARKS)
    axes.set(title="Plain pipe: the tail in a 26 psi reduction", xlabel="Time (s)", ylabel="Pipe (psi)")


def emergency(axes: Axes) -> None:
    train, cars = rigs.freight_train(150), [1, 75, 150]
    train.emergency()
    times_s, found_pa = rigs.record(train, 25, lambda train: (train.pipe_pa[cars], train.cylinder_pa[cars]))
    for place, car in enumerate(cars):
        axes.plot(times_s, found_pa[:, 0, place] / PSI, color=f"C{place}", label=f"car {car}")
        axes.plot(times_s, found_pa[:, 1, place] / PSI, color=f"C{place}", linestyle="--")
    axes.set(title="Emergency: pipe, and cylinder (dashed)", xlabel="Time (s)", ylabel="Pressure (psi)")


def adhesion(axes: Axes) -> None:
    speeds_kmh = np.arange(0, 201, 10)
    for weather in Weather:
        limits = [motion_references.adhesion_limit(kmh * KMH, weather=weather) for kmh in speeds_kmh]
        axes.plot(speeds_kmh, limits, label=weather)
    axes.plot([0, 20, 50, 100, 160, 200], [0.3315, 0.2782, 0.2408, 0.2131, 0.1978, 0.1917], **_MARKS)
    axes.set(title="Where the wheels break away", xlabel="Speed (km/h)", ylabel="Force over weight", ylim=0)


def steam_power(axes: Axes) -> None:
    speeds_mph = np.arange(0, 91, 2.5)
    for name, engine in (("Britannia", rigs.steam()), ("N&W class J", traction_references.CLASS_J)):
        train = rigs.released([engine])
        power_w = np.array([driving.tractive_force_n(train, mph * MPH) * mph * MPH for mph in speeds_mph])
        axes.plot(speeds_mph, power_w / HORSEPOWER, label=name)
    axes.plot([60, 40], [2200, 5100], **_MARKS)
    axes.set(title="Steam: the power that the boiler sustains", xlabel="Speed (mph)", ylabel="Power (hp)")


def main() -> None:
    figure = Figure(figsize=(11, 11), layout="constrained")
    plots = (draft_gear, heavy_start, plain_pipe, emergency, adhesion, steam_power)
    for plot, axes in zip(plots, figure.subplots(3, 2).flat, strict=True):
        plot(axes)
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(DOCS / "pictures" / "physics.png", dpi=90)
    rows = [
        "| Case | Reference | Footplate | Unit | Within | Standing |",
        "|---" * 6 + "|",
        *map(table_row, REFERENCES),
    ]
    page = DOCS / "physics.md"
    text = _TABLE.sub(lambda _: "\n".join(rows) + "\n\n", page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
