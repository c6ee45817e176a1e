"""Models and textures on the graphics card, and the queue by which the loader gets them there.

The loader calls `add_model`, `add_texture` and `retire` from its own thread, and they only queue work. The render
thread calls `serve` once a frame with a time budget. Nothing is freed until the frames that name it have been drawn.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, NamedTuple

import moderngl

from msts.pixels import Encoding, Texture
from viewer3d.gpu.opengl import gl
from viewer3d.model import Model

_S3TC_FORMATS = {Encoding.DXT1: 0x83F1, Encoding.DXT3: 0x83F2, Encoding.DXT5: 0x83F3}


class Stored(NamedTuple):
    name: int
    """OpenGL's name of the vertex array or texture."""
    objects: tuple[Any, ...]


class Store:
    def __init__(self, ctx: moderngl.Context, program: moderngl.Program, instances: moderngl.Buffer) -> None:
        """Any program with all the attributes will do, as their locations are the same in each."""
        self._ctx, self._program, self._instances = ctx, program, instances
        self._uploads: deque[tuple[Callable[[], Stored], Future[Stored]]] = deque()
        self._retired: deque[tuple[int, Stored]] = deque()

    def add_model(self, model: Model) -> Future[Stored]:
        return self._queue(lambda: self._upload_model(model))

    def add_texture(self, image: Texture) -> Future[Stored]:
        return self._queue(lambda: self._upload_texture(image))

    def retire(self, stored: Iterable[Stored], scene_version: int) -> None:
        """`scene_version` is the first that does without them."""
        self._retired.extend((scene_version, each) for each in stored)

    def serve(self, budget_s: float, scene_version: int) -> None:
        """Does at least one upload, if any waits. `scene_version` is the oldest that may yet be drawn."""
        deadline_s = time.perf_counter() + budget_s
        while self._uploads:
            upload, future = self._uploads.popleft()
            future.set_result(upload())
            if time.perf_counter() > deadline_s:
                return
        while self._retired and self._retired[0][0] <= scene_version and time.perf_counter() < deadline_s:
            for each in self._retired.popleft()[1].objects:
                each.release()

    def _queue(self, upload: Callable[[], Stored]) -> Future[Stored]:
        future: Future[Stored] = Future()
        self._uploads.append((upload, future))
        return future

    def _upload_model(self, model: Model) -> Stored:
        vertices, indices = self._ctx.buffer(model.vertices), self._ctx.buffer(model.indices)
        layout = [
            (vertices, "3f 2f 4u1", "in_position", "in_uv", "in_normal"),
            (self._instances, "4f 4f 4f/i", "in_row_x", "in_row_y", "in_row_z"),
        ]
        array = self._ctx.vertex_array(self._program, layout, index_buffer=indices, index_element_size=4)
        return Stored(array.glo, (array, vertices, indices))

    def _upload_texture(self, image: Texture) -> Stored:
        if image.encoding == Encoding.RGBA:
            texture = self._ctx.texture((image.width, image.height), 4, image.levels[0])
            texture.build_mipmaps()
            return Stored(texture.glo, (texture,))
        texture = self._ctx.texture((1, 1), 4)  # moderngl cannot take compressed data, so it only lends the name.
        texture.use(0)
        for level, blocks in enumerate(image.levels):
            width, height = max(image.width >> level, 1), max(image.height >> level, 1)
            kind = _S3TC_FORMATS[image.encoding]
            gl.glCompressedTexImage2D(gl.GL_TEXTURE_2D, level, kind, width, height, 0, blocks.size, blocks.ctypes.data)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_LEVEL, len(image.levels) - 1)
        return Stored(texture.glo, (texture,))
