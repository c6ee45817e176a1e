"""Draws lamps' glows and smoke, after all else."""

from collections.abc import Callable, Sequence

import moderngl

from common.arrays import F32, F64, Records


def sprite_instances(sprites: Sequence[Records], eye: F64) -> F32 | None:
    """On the updater."""
    return None


class Sprites:
    def __init__(self, ctx: moderngl.Context, program: Callable[[str, str], moderngl.Program]) -> None:
        """`program` compiles a pair of shaders by name and variant, with `frame.glsl`."""

    def draw(self, instances: F32 | None) -> None:
        """With the frame's uniforms bound and its depth in place."""
