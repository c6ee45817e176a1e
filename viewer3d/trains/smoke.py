"""Smoke and steam: a ring of puffs that every train adds to, and that stay where the air takes them.

A puff never changes once it is made: its place, size and thickness follow from its age. So a long frame costs no more
than a short one, and an engine that comes into sight has its whole plume at once.
"""

import numpy as np
from numba import types

from common.arrays import F64, Records
from common.kernels import array_type, entry_kernel, kernel
from physics.doings import DOING
from physics.records import Row
from viewer3d.graphics import Graphics
from viewer3d.things import SPRITE
from viewer3d.trains.posing import CAR_POSE, in_world
from viewer3d.trains.surroundings import SURROUNDINGS
from viewer3d.trains.vents import VENT, Fume

PUFF = np.dtype(
    [
        ("born_s", "f8"),
        ("life_s", "f8"),
        ("position", "f8", 3),
        ("thrown_m", "f8", 3),  # How far its first speed carries it through the air.
        ("drift_mps", "f8", 3),
        ("slows_in_s", "f8"),
        ("first_radius_m", "f8"),
        ("last_radius_m", "f8"),
        ("grey", "f8"),
        ("opacity", "f8"),
        ("pattern", "f8"),
    ]
)
RING = np.dtype([("made", "i8"), ("clear_at_s", "f8"), ("density", "f8"), ("screens", "f8")])
"""`density` is the share of the full number of puffs, and `screens` how many times they may cover the picture."""

_STYLES = np.array(
    [  # At full strength, by `Fume`: puffs a second, speed, time to slow, life, last radius, rise.
        (32.0, 8.0, 0.32, 4.5, 3.0, 0.55),
        (30.0, 15.0, 0.36, 7.5, 5.0, 0.75),
        (30.0, 13.0, 0.26, 1.9, 1.7, 0.35),
        (70.0, 17.0, 0.3, 2.2, 2.2, 1.20),
        (60.0, 9.0, 0.22, 1.1, 1.0, 0.80),
        (12.0, 2.5, 0.35, 1.4, 0.7, 0.45),
    ]
)
_LONGEST_LIFE_S = 10.0
_PUFFS_PM = 1.1
"""More for each metre that the train moves, so that the plume has no gaps."""
_HALVED_AT_M = 400.0
_MOST_PUFFS = 2000
_WIND_FROM = (0.92, 0.0, 0.38)


@kernel
def _noise(seed: float) -> float:
    """From 0 to 1."""
    return float(np.sin(seed * 12.9898) * 43758.5453 % 1.0)


@kernel
def _flow(fume: int, doing: Row, beat: float) -> tuple[float, float, float]:
    """Strength, grey and opacity. `beat` falls from 1 to 0 after each stroke of a piston."""
    running, strength = doing["running"] > 0, 0.0
    if fume == Fume.EXHAUST.value:
        # Fuel runs ahead of the air while the engine gathers speed, and again when it labours.
        clag = min(2.5 * max(doing["throttle"] - doing["rpm"], 0.0) + 0.7 * doing["effort"] * doing["throttle"], 1.0)
        strength = 0.25 + 0.75 * min(max(doing["rpm"], clag), 1.0)
        return strength * running, 0.6 - 0.42 * np.sqrt(clag), 0.08 + 0.06 * doing["rpm"] + 0.2 * clag
    if fume == Fume.CHIMNEY.value:
        work = min(np.sqrt(max(doing["exhaust"], 0.0)) * 1.25, 1.0) * (0.25 + 0.75 * beat)
        idle = (0.16 + 0.25 * doing["blower"]) * running
        soot = min(0.25 * doing["fire"] + 0.5 * doing["shovel"], 0.7)
        steamy = min(work * 4, 1.0)
        return max(work, idle), (0.5 + 0.47 * steamy) * (1 - 0.6 * soot), 0.16 + 0.15 * soot + 0.75 * work
    if fume == Fume.COCKS.value:
        strength = doing["cylinder_cocks"] * min(np.sqrt(max(doing["chest"], 0.0)) * 1.5, 1.0) * (0.5 + 0.5 * beat)
    elif fume == Fume.SAFETY_VALVE.value:
        strength = doing["safety_valve"]
    elif fume == Fume.WHISTLE.value:
        strength = doing["horn"]
    else:
        strength = min(doing["feed"] * 3, 1.0)
    return strength, 0.97, (0.25 if fume == Fume.INJECTOR.value else 0.6) * strength


@kernel
def _throw(puff: Records, vent: Records, pose: Records, speed_mps: float, jet_mps: float, around: Records) -> None:
    """From where the vent was when the puff was born."""
    seed, ago_s = puff["pattern"], around["clock_s"] - puff["born_s"]
    at, aim = vent["position_m"], vent["direction"]
    start = in_world(pose, at[0], at[1], at[2] - speed_mps * ago_s, 1.0)
    velocity = in_world(pose, aim[0] * jet_mps, aim[1] * jet_mps, aim[2] * jet_mps + speed_mps, 0.0)
    eddies_mps = 0.35 + 0.05 * jet_mps + 0.015 * abs(speed_mps)
    for i in range(3):
        puff["position"][i] = start[i]
        puff["drift_mps"][i] = _WIND_FROM[i] * around["wind_mps"] + (_noise(seed + i + 1) - 0.5) * eddies_mps
        spread_mps = (_noise(seed + i + 4) - 0.5) * 0.22 * jet_mps
        puff["thrown_m"][i] = (velocity[i] + spread_mps - puff["drift_mps"][i]) * puff["slows_in_s"]


_F64 = np.dtype("f8")
_AIR = (array_type(SURROUNDINGS, readonly=True), array_type(RING), array_type(PUFF))
_TRAIN = tuple(array_type(kind, readonly=True) for kind in (CAR_POSE, DOING, _F64, _F64))


@entry_kernel(types.void(*_AIR, array_type(VENT), *_TRAIN))
def emit(
    surroundings: Records,
    rings: Records,
    puffs: Records,
    vents: Records,
    poses: Records,
    doings: Records,
    speeds_mps: F64,
    rolled_m: F64,
) -> None:
    """Makes the puffs that have fallen due."""
    around, ring = surroundings[0], rings[0]
    now_s = around["clock_s"]
    for vent in vents:
        car, fume = vent["car"], vent["fume"]
        style, pose, speed_mps = _STYLES[fume], poses[car], speeds_mps[car]
        x, z = pose["origin"][0] - around["eye"][0], pose["origin"][2] - around["eye"][2]
        density = ring["density"] / (1 + np.sqrt(x * x + z * z) / _HALVED_AT_M)
        if not now_s - style[3] < vent["due_s"] < now_s + _LONGEST_LIFE_S:
            vent["due_s"] = now_s - style[3]
        while vent["due_s"] <= now_s:
            born_s = vent["due_s"]
            stroke = abs(rolled_m[car] - speed_mps * (now_s - born_s)) * vent["beats_pm"] % 1.0
            blurred = min(abs(speed_mps) * vent["beats_pm"] / 9, 0.8)
            strength, grey, opacity = _flow(fume, doings[car], max(np.exp(-3.5 * stroke), blurred))
            per_s = style[0] * (0.3 + 0.7 * max(strength, doings[car]["throttle"])) + _PUFFS_PM * min(
                abs(speed_mps), 50.0
            )
            vent["due_s"] += 1 / (per_s * density * vent["share"])
            if not strength > 0.01:
                continue
            puff = puffs[ring["made"] % len(puffs)]
            ring["made"] += 1
            seed = 1 + 99 * _noise(ring["made"] % 9973 + 0.5)
            size = (0.3 + 0.7 * strength) * (0.7 + 0.6 * _noise(seed + 7))
            puff["born_s"], puff["pattern"], puff["life_s"] = born_s, seed, style[3] * (0.55 + 0.45 * size)
            puff["slows_in_s"] = style[2] / (1 + abs(speed_mps) / 18)
            puff["first_radius_m"], puff["last_radius_m"] = 2 * vent["radius_m"], style[4] * size
            puff["grey"] = grey * (0.92 + 0.08 * _noise(seed + 8))
            opacity *= vent["smokiness"] if fume == Fume.EXHAUST.value else around["chill"]
            puff["opacity"] = 1 - (1 - min(opacity, 0.95)) ** (1 / np.sqrt(density))  # Fewer must be thicker.
            _throw(puff, vent, pose, speed_mps, style[1] * strength, around)
            puff["drift_mps"][1] += style[5] * (1 - doings[car]["in_tunnel"])
            ring["clear_at_s"] = max(ring["clear_at_s"], born_s + puff["life_s"])


@entry_kernel(_AIR)
def billow(surroundings: Records, rings: Records, puffs: Records) -> Records:
    """A sprite for each puff in sight. When they would cover too much of the picture, the oldest fade away."""
    around, ring = surroundings[0], rings[0]
    sprites, count, screens = np.empty(min(ring["made"], len(puffs)), SPRITE), 0, 0.0
    half_diagonal = np.sqrt(around["half_height"] ** 2 + around["half_width"] ** 2)
    for back in range(len(sprites)):
        puff, sprite = puffs[(ring["made"] - 1 - back) % len(puffs)], sprites[count]
        age_s = around["clock_s"] - puff["born_s"]
        if not 0 <= age_s < puff["life_s"]:
            continue
        aged, slowed = age_s / puff["life_s"], 1 - np.exp(-age_s / puff["slows_in_s"])
        radius_m = puff["first_radius_m"] + puff["last_radius_m"] * (0.25 * np.sqrt(slowed) * slowed + 0.75 * aged**0.8)
        ahead_m = squared_m2 = 0.0
        for i in range(3):
            sprite["position"][i] = puff["position"][i] + puff["thrown_m"][i] * slowed + puff["drift_mps"][i] * age_s
            away_m = sprite["position"][i] - around["eye"][i]
            ahead_m += away_m * around["forward"][i]
            squared_m2 += away_m * away_m
            sprite["colour"][i] = puff["grey"]
        aside_m = np.sqrt(max(squared_m2 - ahead_m * ahead_m, 0.0))
        clear_of_eye = min((ahead_m - 0.8) / radius_m - 1, 1.0)
        if clear_of_eye <= 0 or aside_m - 2 * radius_m > ahead_m * half_diagonal:
            continue
        screens += min((radius_m / ahead_m) ** 2 / (around["half_height"] * around["half_width"]), 1.0)
        if screens >= ring["screens"]:
            break
        afforded = min(2.5 * (1 - screens / ring["screens"]), 1.0)
        sprite["colour"][3] = puff["opacity"] * (1 - aged) ** 2 * clear_of_eye * afforded
        sprite["radius_m"], sprite["pattern"] = radius_m, puff["pattern"] + 0.012 * np.sqrt(age_s)
        count += sprite["colour"][3] > 0.004
    return sprites[:count]


class Smoke:
    """All that is in the air. A software renderer gets fewer puffs, over less of the picture."""

    def __init__(self, graphics: Graphics) -> None:
        density, screens = (1.0, 30.0) if graphics.samples else (0.35, 0.9)
        self.ring = np.array([(0, -np.inf, density, screens)], RING)
        self.puffs = np.zeros(int(_MOST_PUFFS * density), PUFF)
        self._clear_at_s = self.ring["clear_at_s"]

    def clear(self) -> None:
        self.ring["made"], self.ring["clear_at_s"] = 0, -np.inf

    def sprites(self, surroundings: Records, clock_s: float) -> Records | None:
        return billow(surroundings, self.ring, self.puffs) if clock_s < self._clear_at_s[0] else None
