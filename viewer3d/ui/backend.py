"""Draws imgui with moderngl, into a window or into any framebuffer.

    ui = Ui(ctx)
    with ui.frame(framebuffer, scale=1.0, elapsed_s=0.016):
        imgui.text("Zamość")

Widgets are laid out in points, and `scale` is the pixels per point, so no caller deals with DPI. Text is rasterised at
the final size. Use it only on the thread that owns the context. `viewer3d.ui.window_input` feeds it a window's input.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import moderngl
from imgui_bundle import imgui

from common.arrays import U8
from viewer3d.gpu.constants import Constants
from viewer3d.gpu.opengl import fill
from viewer3d.ui.theme import apply_theme, load_fonts

_HERE = Path(__file__).parent
_OVER: Any = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
"""Blending for colour, and then for alpha, that leaves an opaque picture opaque."""
_MESHES = 12
"""They take turns, so that none is written while the card still reads it."""
_SHORTEST_FRAME_S = 1e-5
"""imgui refuses a frame in which no time passes."""


class Ui:
    """One imgui context in Footplate's theme, and what it needs on the graphics card."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self.io = imgui.get_io()
        self.io.set_ini_filename(None)
        self.io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        load_fonts(self.io)
        apply_theme(imgui.get_style())

        self._program = ctx.program(
            vertex_shader=(_HERE / "imgui.vert").read_text(encoding="utf-8"),
            fragment_shader=(_HERE / "imgui.frag").read_text(encoding="utf-8"),
        )
        self._constants = Constants(ctx, 4)
        self._meshes = deque(self._new_mesh() for _ in range(_MESHES))
        self._textures: dict[int, moderngl.Texture] = {}

    @contextmanager
    def frame(
        self,
        target: moderngl.Framebuffer,
        *,
        scale: float,
        elapsed_s: float,
        takes_input: bool = True,
        paints: bool = True,
    ) -> Iterator[None]:
        """Call imgui inside the block. At its end the widgets are drawn over what `target` holds, filling its viewport.

        Leaves `target` bound, with blending on and with depth testing and culling off. Without `takes_input`, keys
        and clicks wait for a later frame. Unless it `paints`, the drawing is left to `paint`.
        """
        imgui.set_current_context(self._context)
        _, _, width_px, height_px = target.viewport
        self.io.display_size = imgui.ImVec2(max(width_px, 1) / scale, max(height_px, 1) / scale)
        self.io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        self.io.delta_time = max(elapsed_s, _SHORTEST_FRAME_S)
        self._begin(takes_input)
        yield
        imgui.render()
        for texture in imgui.get_platform_io().textures:
            if texture.status != imgui.ImTextureStatus.ok:
                self._serve(texture)
        if paints:
            self.paint(target)

    def paint(self, target: moderngl.Framebuffer) -> None:
        """Draws the last frame's widgets."""
        self._draw(imgui.get_draw_data(), target, self.io.display_framebuffer_scale.x)

    @property
    def has_input_waiting(self) -> bool:
        """imgui takes events that came together over several frames, to keep their order."""
        return len(self._context.input_events_queue) > 0

    def add_picture(self, rgba: U8) -> imgui.ImTextureRef:
        """Uploads a (height, width, 4) picture, top row first, for `imgui.image`. It stays until `remove_picture`."""
        texture = self._add_texture(rgba.shape[1], rgba.shape[0], rgba.tobytes())
        texture.build_mipmaps()
        return imgui.ImTextureRef(texture.glo)

    def remove_picture(self, picture: imgui.ImTextureRef) -> None:
        """Not for a picture that the frame being built shows."""
        self._textures.pop(picture.get_tex_id()).release()

    def release(self) -> None:
        while self._textures:
            self._textures.popitem()[1].release()
        for resource in (*(each for mesh in self._meshes for each in mesh), self._program, self._constants):
            resource.release()
        imgui.destroy_context(self._context)

    def _begin(self, takes_input: bool) -> None:
        if takes_input:
            imgui.new_frame()
            return
        waiting = imgui.ImVector_InputEvent(self._context.input_events_queue)
        self.io.clear_events_queue()
        imgui.new_frame()
        self._context.input_events_queue = waiting

    def _new_mesh(self) -> tuple[moderngl.VertexArray, moderngl.Buffer, moderngl.Buffer]:
        vertices, indices = (self._ctx.buffer(reserve=1024, dynamic=True) for _ in range(2))
        layout = [(vertices, "2f 2f 4f1", "position", "uv", "colour")]
        array = self._ctx.vertex_array(self._program, layout, index_buffer=indices, index_element_size=imgui.INDEX_SIZE)
        return array, vertices, indices

    def _add_texture(self, width: int, height: int, pixels: Any) -> moderngl.Texture:
        texture = self._ctx.texture((width, height), 4, pixels)
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return texture

    def _serve(self, request: imgui.ImTextureData) -> None:
        """Keeps the font atlas up to date, as it grows with each new letter and size."""
        if request.status == imgui.ImTextureStatus.want_create:
            request.set_tex_id(self._add_texture(request.width, request.height, request.get_pixels_array()).glo)
            request.set_status(imgui.ImTextureStatus.ok)
        elif request.status == imgui.ImTextureStatus.want_updates:
            top, rows, pitch = request.update_rect.y, request.update_rect.h, request.get_pitch()
            band = request.get_pixels_array()[top * pitch : (top + rows) * pitch]
            self._textures[request.tex_id].write(band, viewport=(0, top, request.width, rows))
            request.set_status(imgui.ImTextureStatus.ok)
        elif request.status == imgui.ImTextureStatus.want_destroy and request.unused_frames > 0:
            self._textures.pop(request.tex_id).release()
            request.set_tex_id(0)
            request.set_status(imgui.ImTextureStatus.destroyed)

    def _draw(self, data: imgui.ImDrawData, target: moderngl.Framebuffer, scale: float) -> None:
        ctx = self._ctx
        target.use()
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_func = _OVER
        self._constants.use(data.display_size.x, data.display_size.y)
        origin_x, origin_y, _, height_px = target.viewport
        for draw_list in data.cmd_lists:
            self._meshes.rotate()
            mesh, vertices, indices = self._meshes[0]
            fill(vertices, draw_list.vtx_buffer.data_address(), draw_list.vtx_buffer.size() * imgui.VERTEX_SIZE)
            fill(indices, draw_list.idx_buffer.data_address(), draw_list.idx_buffer.size() * imgui.INDEX_SIZE)
            for command in draw_list.cmd_buffer:
                clip = command.clip_rect
                left, top, right, bottom = (round(edge * scale) for edge in (clip.x, clip.y, clip.z, clip.w))
                if command.elem_count and right > left and bottom > top:
                    target.scissor = origin_x + left, origin_y + height_px - bottom, right - left, bottom - top
                    self._textures[command.get_tex_id()].use(0)
                    mesh.render(moderngl.TRIANGLES, command.elem_count, first=command.idx_offset)
        target.scissor = None  # type: ignore[assignment]
