"""Draws a flat cab over the world."""

import moderngl

from viewer3d.cabs.cab_frame import CabFrame


class CabPainter:
    def __init__(self, ctx: moderngl.Context) -> None:
        pass

    def draw(self, cab: CabFrame, target: moderngl.Framebuffer) -> None:
        pass
