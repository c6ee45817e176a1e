"""Fills in the block of uniforms that every shader reads.

Its layout is read from `frame.glsl`, which explains each member, so a block here is a record with the same names.
"""

import math
import re
from pathlib import Path

import numpy as np

from common.arrays import F64, Records
from viewer3d.conditions import Ambience
from viewer3d.view import View

SHADERS = Path(__file__).parent / "gpu" / "shaders"
MOST_BEAMS = 4

_SHAPES = {"mat4": (4, 4), "vec4": (4,), "float": ()}
_MEMBER = re.compile(r"^    (mat4|vec4|float) (\w+)(?:\[(\d+)\])?;", re.MULTILINE)
_BLANK = np.zeros(
    1,
    [
        (name, "f4", (int(count), *_SHAPES[kind]) if count else _SHAPES[kind])
        for kind, name, count in _MEMBER.findall((SHADERS / "frame.glsl").read_text(encoding="utf-8"))
    ],
)
_CLOUD_REPEAT_M, _GROUND_REPEAT_M = 16_000.0, 4096.0
"""As in `clouds.glsl` and `materials.glsl`."""
_WIND_ALOFT_MPS = 9.0, 4.0
_RIPPLE_REPEAT_S = 1000.0
_INSIDE_SHARE = 0.8
"""Of the light from all round, that which is as if it got into a cab. The eye makes up for most of what does not."""
_CAB_LAMP = np.array([0.62, 0.50, 0.32], np.float32)


def copied(block: Records) -> Records:
    """numpy's own copy goes member by member."""
    return np.frombuffer(bytearray(block.tobytes()), block.dtype)


def lit_block(ambience: Ambience) -> Records:
    """A block with all that follows from the sky and the weather."""
    block, sky, air = copied(_BLANK), ambience.sky, ambience.air
    vectors = {
        "to_light": sky.to_light,
        "key_light": sky.key_light,
        "from_above": sky.from_above,
        "from_below": sky.from_below,
        "from_sunward": sky.from_sunward,
        "to_sun": sky.to_sun,
        "to_moon": sky.heavens.to_moon,
        "sun_disc": sky.sun_disc,
        "cloud_lit": sky.cloud_lit,
        "cloud_shade": sky.cloud_shade,
        "haze_tint": sky.haze_tint,
        "star_axes": sky.heavens.axes,
    }
    for name, vector in vectors.items():
        block[name][0, ..., :3] = vector
    bearing_r = math.atan2(sky.to_sun[0], sky.to_sun[2])
    block["sun_bearing"] = math.sin(bearing_r), 0.0, math.cos(bearing_r), 0.0
    block["haze_pm"], block["darkness"], block["cloud"] = sky.haze_pm, sky.darkness, air.cloud
    block["wet"], block["lying_snow"] = air.wet, air.lying
    return block


def set_view(block: Records, view: View, aspect: float, near_m: float, clock_s: float) -> None:
    (right, up, _), (x_m, _, z_m) = view.axes(), view.eye.tolist()
    half_height = math.tan(view.field_of_view_r / 2)
    block["view_projection"] = view.projection(aspect, near_m)
    block["eye_right"], block["eye_up"] = (*right, half_height * aspect), (*up, half_height)
    block["eye_place"] = (
        x_m % _GROUND_REPEAT_M,
        z_m % _GROUND_REPEAT_M,
        (x_m - _WIND_ALOFT_MPS[0] * clock_s) % _CLOUD_REPEAT_M,
        (z_m - _WIND_ALOFT_MPS[1] * clock_s) % _CLOUD_REPEAT_M,
    )
    block["ripple"] = clock_s / _RIPPLE_REPEAT_S % 1


def set_beams(block: Records, beams: Records, eye: F64) -> None:
    """The nearest few, of `BEAM`."""
    offsets_m = beams["position"] - eye
    chosen = np.argsort(np.einsum("ij,ij->i", offsets_m, offsets_m))[:MOST_BEAMS]
    rows = [
        ((*offset_m, 1 / max(beam[4], 1.0)), (*beam[1], math.tan(min(max(beam[3], 0.02), 1.2))), (*beam[2], 0.0))
        for offset_m, beam in zip(offsets_m[chosen].tolist(), beams[chosen].tolist(), strict=True)
    ]
    block["beams"][0, : 3 * len(rows)] = np.reshape(rows, (-1, 4))
    block["beam_count"] = len(rows)


def indoors(block: Records, lamp: float, underground: float, *, has_shadows: bool) -> Records:
    """Without shadows, a roof cannot keep the sun out, so only a little of it is let in."""
    inside, outside = copied(block), 1 - 0.98 * underground
    light = (block["from_above"][0, :3] + 0.22 * block["key_light"][0, :3]) * (_INSIDE_SHARE * outside)
    light = light + _CAB_LAMP * (lamp * max(0.25, 1 - float(light[1])))
    inside["from_above"][0, :3], inside["from_below"][0, :3] = light, 0.5 * light
    inside["from_sunward"] *= outside
    inside["key_light"] *= outside * (0.8 if has_shadows else 0.25) * (1 - lamp * block["darkness"][0])
    for name in ("haze_pm", "wet", "lying_snow", "beam_count", "tunnels"):
        inside[name] = 0.0
    inside["indoors"] = 1.0
    return inside
