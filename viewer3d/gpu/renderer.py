"""Draws the world of a RenderFrame: shadow maps, then what is opaque from near to far, then the rest from far to near.

It is made early, so that its `store` can take uploads behind the loading screen.
"""

from collections.abc import Callable

import moderngl

from viewer3d import cascades, roofs
from viewer3d.gpu.backdrop import Backdrop
from viewer3d.gpu.depth import Depth, Layer
from viewer3d.gpu.multisampling import Multisampling
from viewer3d.gpu.programs import Programs
from viewer3d.gpu.rehearsal import Rehearsal
from viewer3d.gpu.shadow_map import ShadowMap
from viewer3d.gpu.sprites import Sprites
from viewer3d.gpu.store import Store
from viewer3d.gpu.surfaces import Loaded, Surfaces, shaders_for
from viewer3d.graphics import Graphics
from viewer3d.model import Surface
from viewer3d.uniforms import copied
from viewer3d.world import Pass, Shading, World


class Renderer:
    def __init__(self, ctx: moderngl.Context, graphics: Graphics) -> None:
        self._ctx, programs = ctx, Programs(ctx, graphics)
        self._surfaces = Surfaces(ctx, graphics, programs)
        self._shadow_map = None
        if graphics.shadow_radii_m:
            self._shadow_map = ShadowMap(ctx, programs, self._surfaces, "shadow_map", cascades.SIDE, 2)
            self._surfaces.states(Shading.SHADOW)
        self._roof_map = ShadowMap(ctx, programs, self._surfaces, "roof_map", roofs.SIDE, 1)
        self._shading = Shading.PER_PIXEL if self._shadow_map else Shading.PER_VERTEX
        self._surfaces.states(self._shading)
        self._backdrop, self._sprites = Backdrop(ctx, graphics, programs), Sprites(ctx, programs)
        self._rehearsal = Rehearsal(ctx, programs, self._surfaces, self._shading)
        samples = min(graphics.samples, ctx.max_samples)
        self._multisampling = Multisampling(ctx, samples) if samples > 1 else None
        self._depth = Depth(ctx, holds_floats=samples > 1)
        solid = programs(*shaders_for(Surface.SOLID, self._shading))
        self.store = Store(ctx, solid, next(self._surfaces.buffers).instances)
        ctx.front_face = "cw"

    def draw(
        self,
        world: World,
        target: moderngl.Framebuffer,
        cover: Callable[[], None] | None = None,
        *,
        settled: bool = False,
    ) -> None:
        """`cover` draws the outline of what will be put over the world, so that nothing is shaded behind it.

        Only a frame that is `settled`, with nothing still loading, has time to spare for compiling ahead.
        """
        if self._shadow_map:
            self._shadow_map.draw(world.shadows)
        if world.roofs:
            self._roof_map.draw([world.roofs])
        (self._multisampling.canvas(target.viewport[2:]) if self._multisampling else target).use()
        self._backdrop.use_tables(world)
        if settled:
            self._rehearsal.step(world.scenery)
        self._depth.begin()  # Colour needs no clearing: the sky covers whatever nothing else does.
        if cover:
            self._depth.use(Layer.COVER)
            cover()
        self._draw_layers(world, target.viewport[3])
        self._depth.end()
        if self._multisampling:
            self._multisampling.resolve_into(target)

    def _load(self, drawn: Pass, height_px: int) -> Loaded:
        uniforms = copied(drawn.uniforms)
        uniforms["height_px"] = height_px
        self._depth.fit(uniforms)
        return self._surfaces.load(drawn._replace(uniforms=uniforms))

    def _draw_layers(self, world: World, height_px: int) -> None:
        surfaces, depth = self._surfaces, self._depth
        passes = {Layer.INTERIOR: world.interior, Layer.SCENERY: world.scenery, Layer.DISTANT: world.distant}
        loaded = {layer: self._load(each, height_px) for layer, each in passes.items() if each}
        shadings = dict.fromkeys(loaded, max(self._shading, world.least_shading)) | {Layer.INTERIOR: self._shading}

        def draw(layer: Layer, *, blended: bool = False) -> None:
            if each := passes[layer]:
                depth.use(layer)
                self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
                surfaces.draw(loaded[layer], each.blended if blended else each.opaque, shadings[layer])

        for layer in passes:
            draw(layer)
        loaded[Layer.SCENERY].use()
        depth.use(Layer.SKY)
        self._backdrop.draw_sky(world)
        draw(Layer.SCENERY, blended=True)
        self._sprites.draw(world.sprites)
        if world.drops:
            self._ctx.enable_only(moderngl.DEPTH_TEST)
            self._backdrop.draw_drops(world.drops)
        draw(Layer.INTERIOR, blended=True)
