"""Draws the sky, the sun, moon and stars, and what falls from it. Holds the tables that shaders share."""

from functools import cached_property

import moderngl
import numpy as np

from common.arrays import F32
from viewer3d import atmosphere, tunnels
from viewer3d.gpu.noise import noise_texture
from viewer3d.gpu.opengl import gl
from viewer3d.gpu.programs import DOME_RINGS, DOME_SIDES, UNITS, Programs
from viewer3d.gpu.stars import star_table
from viewer3d.graphics import Graphics
from viewer3d.world import World

_SUN_AND_MOON = 2


class _Table:
    """A small texture of floats that is written again whenever it is given another array."""

    def __init__(self, ctx: moderngl.Context, sampler: str, size: tuple[int, int], components: int) -> None:
        self._texture, self._unit = ctx.texture(size, components, dtype="f4"), UNITS[sampler]
        self._texture.repeat_x = self._texture.repeat_y = False
        self._holds: F32 | None = None

    def use(self, values: F32) -> None:
        if values is not self._holds:
            self._texture.write(values)
            self._holds = values
        self._texture.use(self._unit)


class Backdrop:
    def __init__(self, ctx: moderngl.Context, graphics: Graphics, programs: Programs) -> None:
        self._ctx, self._programs = ctx, programs
        self._sky_table = _Table(ctx, "sky_table", (atmosphere.COLUMNS, atmosphere.ROWS), 3)
        self._ground_map = _Table(ctx, "ground_map", (tunnels.CELLS, tunnels.CELLS), 1)
        noise = noise_texture()
        self._noise = ctx.texture(noise.shape[:2], 4, noise)
        self._flat_clouds = ctx.texture(noise.shape[:2], 4, noise)
        self._noise.use(0)
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)  # Not moderngl's, which would hold the GIL while the driver compiles.
        minify = moderngl.LINEAR_MIPMAP_LINEAR if graphics.blend_mipmaps else moderngl.LINEAR_MIPMAP_NEAREST
        self._noise.filter = minify, moderngl.LINEAR
        self._dome = ctx.vertex_array(programs("sky"), [])
        bodies = np.pad(star_table(), ((_SUN_AND_MOON, 0), (0, 0)))
        self._bodies = ctx.vertex_array(programs("bodies"), [(ctx.buffer(bodies), "4f/i", "in_star")])
        self._body_count = len(bodies)

    def use_tables(self, world: World) -> None:
        self._sky_table.use(world.sky_table)
        self._ground_map.use(world.ground_map)
        self._noise.use(UNITS["noise"])

    def draw_sky(self, world: World) -> None:
        self._flat_clouds.use(UNITS["image"])
        self._dome.render(moderngl.TRIANGLES, 6 * DOME_SIDES * DOME_RINGS)
        _blend(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_COLOR)
        self._bodies.render(moderngl.TRIANGLE_STRIP, 4, instances=self._body_count if world.stars else _SUN_AND_MOON)

    def draw_drops(self, count: int) -> None:
        _blend(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        self._drops.render(moderngl.TRIANGLES, 6 * count)
        gl.glDepthMask(True)

    @cached_property
    def _drops(self) -> moderngl.VertexArray:
        return self._ctx.vertex_array(self._programs("drops"), [])


def _blend(source: int, target: int) -> None:
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(source, target)
    gl.glDepthMask(False)
