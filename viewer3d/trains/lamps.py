"""Switches, fades and flashes a train's lamps, in one kernel: glows become sprites, and cones become beams."""

import numpy as np
from numba import types

from common.arrays import F64, Records
from common.kernels import array_type, entry_kernel, kernel
from physics.doings import DOING
from viewer3d.things import BEAM, SPRITE
from viewer3d.trains.lamp_tables import FIRST, FIRST_REVERSED, LAMP, LAST, LAST_REVERSED, STATE
from viewer3d.trains.posing import CAR_POSE, eased, in_world
from viewer3d.trains.surroundings import SURROUNDINGS

_MIDDLE = 1
_DIM_BEAM = 0.3
_BEAMS_WITHIN_M = 1500.0


@kernel
def _unit_mask(doing: Records) -> int:
    """A lone engine is both first and last."""
    first, last = (FIRST, LAST) if doing["facing"] > 0 else (FIRST_REVERSED, LAST_REVERSED)
    end = doing["end"]
    return (int(end > 0) << first) | (int(end < 0 or end > 1) << last) | (int(end == 0) << _MIDDLE)


@kernel
def _is_lit(lamp: Records, doings: Records, around: Records, is_players: bool, emergency: bool) -> bool:
    car = lamp["car"]
    doing = doings[car]
    ahead, behind = int(car > 0), int(car < len(doings) - 1)
    coupling = ahead + 2 * behind if doing["facing"] * doings[0]["end"] > 0 else behind + 2 * ahead
    now = (
        2 << int(doing["headlights"]),
        _unit_mask(doing),
        2 << int(emergency),
        2 << int(is_players),
        2 << int(doing["manned"]),
        2 << int(around["is_night"]),
        1 << int(around["weather"]),
        1 << coupling,
    )
    lit = True
    for condition in range(8):
        lit = lit and lamp["masks"][condition] & now[condition] != 0
    return lit


@kernel
def _blend_states(look: F64, lamp: Records, states: Records, clock_s: float) -> None:
    index, share = 0, 0.0
    if lamp["cycle_s"] > 0:
        into_s = clock_s % lamp["cycle_s"]
        while index < lamp["states"] - 1 and into_s >= states[lamp["first_state"] + index]["duration_s"]:
            into_s -= states[lamp["first_state"] + index]["duration_s"]
            index += 1
        if states[lamp["first_state"] + index]["blends"]:
            share = min(into_s / max(states[lamp["first_state"] + index]["duration_s"], 1e-6), 1.0)
    now, coming = states[lamp["first_state"] + index], states[lamp["first_state"] + (index + 1) % lamp["states"]]
    for i in range(12):
        look[i] = now["look"][i] + (coming["look"][i] - now["look"][i]) * share


_TABLES = tuple(array_type(kind, readonly=True) for kind in (SURROUNDINGS, CAR_POSE, DOING, LAMP, STATE))


@entry_kernel((*_TABLES, array_type(np.dtype("f8")), types.float64, types.int64, types.boolean))
def shine(
    surroundings: Records,
    poses: Records,
    doings: Records,
    lamps: Records,
    states: Records,
    levels: F64,
    elapsed_s: float,
    hidden_car: int,
    is_players: bool,
) -> tuple[Records, Records]:
    """Returns the sprites and the beams. In `levels` each lamp remembers how far it has faded in."""
    around, look = surroundings[0], np.empty(12)
    sprites, beams, glows, cones = np.empty(len(lamps), SPRITE), np.empty(len(lamps), BEAM), 0, 0
    emergency = False
    for doing in doings:
        emergency = emergency or doing["emergency"] > 0
    for index in range(len(lamps)):
        lamp = lamps[index]
        car, lit = lamp["car"], _is_lit(lamp, doings, around, is_players, emergency)
        fade_s = lamp["fade_in_s"] if lit else lamp["fade_out_s"]
        levels[index] = eased(levels[index], 1.0 if lit else 0.0, elapsed_s / fade_s)
        if levels[index] == 0:
            continue
        _blend_states(look, lamp, states, around["clock_s"])
        position = in_world(poses[car], look[0], look[1], look[2], 1.0)
        direction = in_world(poses[car], look[3], look[4], look[5], 0.0)
        x, y, z = around["eye"][0] - position[0], around["eye"][1] - position[1], around["eye"][2] - position[2]
        distance_m, strength = np.sqrt(x * x + y * y + z * z) + 1e-6, levels[index] * look[9]
        if lamp["is_cone"]:
            beam = beams[cones]
            strength *= _DIM_BEAM if doings[car]["headlights"] == 1 else 1.0
            for i in range(3):
                beam["position"][i], beam["direction"][i] = position[i], direction[i]
                beam["colour"][i] = look[6 + i] * strength
            beam["reach_m"], beam["half_angle_r"] = look[10], look[11]
            cones += distance_m < _BEAMS_WITHIN_M and strength * look[10] > 0
        else:
            sprite = sprites[glows]
            facing = (x * direction[0] + y * direction[1] + z * direction[2]) / distance_m
            strength *= min(max(facing, 0.0) * 4, 1.0) * (0.55 + 0.45 * facing**4)
            for i in range(3):
                sprite["position"][i], sprite["colour"][i] = position[i], look[6 + i]
            sprite["colour"][3], sprite["radius_m"], sprite["pattern"] = strength, look[10], 0.0
            glows += strength * look[10] > 0 and car != hidden_car
    return sprites[:glows], beams[:cones]
