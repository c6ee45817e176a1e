"""Compiles shaders, each once and only when first asked for.

Every shader starts with `frame.glsl` and `light.glsl`, and a line `#include name` stands for `name.glsl`.
"""

import functools
import re

import moderngl

from viewer3d import atmosphere, cascades
from viewer3d.gpu.layouts import VARIANT_BINDING
from viewer3d.graphics import Graphics
from viewer3d.uniforms import SHADERS

UNITS = {"image": 0, "detail_image": 1, "sky_table": 2, "noise": 3, "shadow_map": 4, "ground_map": 5, "roof_map": 6}
"""The texture unit of each sampler."""
DOME_SIDES, DOME_RINGS = 48, 22

_INCLUDE = re.compile(r"^#include (\w+)$", re.MULTILINE)


class Programs:
    def __init__(self, ctx: moderngl.Context, graphics: Graphics) -> None:
        self._ctx, self._graphics = ctx, graphics
        self._compiled: dict[tuple[str, ...], moderngl.Program] = {}

    def __call__(self, name: str, *variants: str) -> moderngl.Program:
        """`name.vert` and `name.frag`, with each variant defined."""
        if (name, *variants) not in self._compiled:
            vertex, fragment = (source(f"{name}.{stage}", self._graphics, *variants) for stage in ("vert", "frag"))
            program = self._compiled[name, *variants] = self._ctx.program(vertex, fragment)
            for sampler in UNITS.keys() & set(program):
                program[sampler] = UNITS[sampler]
            if isinstance(block := program.get("Painted", None), moderngl.UniformBlock):
                block.binding = VARIANT_BINDING
        return self._compiled[name, *variants]


def source(file: str, graphics: Graphics, *variants: str) -> str:
    constants = {
        "SKY_TABLE": f"vec2({atmosphere.COLUMNS}, {atmosphere.ROWS})",
        "SHADOW_SIDE": float(cascades.SIDE),
        "CLOUD_SLICES": graphics.cloud_slices,
        "DOME_SIDES": DOME_SIDES,
        "DOME_RINGS": DOME_RINGS,
    }
    defines = "".join(f"#define {name} {value}\n" for name, value in (dict.fromkeys(variants, "") | constants).items())
    body = _INCLUDE.sub(lambda match: _text(f"{match[1]}.glsl"), _text(file))
    return f"#version 330 core\n{defines}{_text('frame.glsl')}{_text('light.glsl')}{body}"


@functools.cache
def _text(file: str) -> str:
    return (SHADERS / file).read_text(encoding="utf-8")
