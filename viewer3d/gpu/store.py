"""Models and textures on the graphics card, and the queue by which the loader gets them there.

The loader calls `add_model`, `add_texture` and `retire` from its own thread, and they only queue work. The render
thread calls `serve` once a frame with a time budget. Nothing is given up until the frames that name it have been drawn,
and then its storage is kept for the next of its size: allocating is where drivers stall and fragment.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from typing import Any, NamedTuple

import moderngl

from common.arrays import Records
from msts.pixels import Encoding, Texture
from viewer3d.gpu.opengl import fill, gl
from viewer3d.model import Model

_S3TC_FORMATS = {Encoding.DXT1: 0x83F1, Encoding.DXT3: 0x83F2, Encoding.DXT5: 0x83F3}
_MOST_SPARE_BYTES = 64e6
_SIZES_PER_DOUBLING = 2
_SMALLEST_BUFFER_BYTES = 4096


class _Storage(NamedTuple):
    kind: Hashable
    """Storage of one kind is interchangeable."""
    size_bytes: int
    resource: Any


class Stored(NamedTuple):
    name: int
    """OpenGL's name of the vertex array or texture."""
    storage: tuple[_Storage, ...] = ()
    vertex_array: moderngl.VertexArray | None = None


class _Spares:
    def __init__(self) -> None:
        self._by_kind: dict[Hashable, list[_Storage]] = {}
        self._bytes = 0

    def take(self, kind: Hashable, size_bytes: int, make: Callable[[], Any]) -> _Storage:
        if spares := self._by_kind.get(kind):
            self._bytes -= size_bytes
            return spares.pop()
        return _Storage(kind, size_bytes, make())

    def give(self, storage: _Storage) -> None:
        """Over the limit, the kinds that have gone longest without being given back are freed."""
        self._by_kind[storage.kind] = [*self._by_kind.pop(storage.kind, ()), storage]
        self._bytes += storage.size_bytes
        while self._bytes > _MOST_SPARE_BYTES:
            for spare in self._by_kind.pop(next(iter(self._by_kind))):
                self._bytes -= spare.size_bytes
                spare.resource.release()


class Store:
    def __init__(self, ctx: moderngl.Context, program: moderngl.Program, instances: moderngl.Buffer) -> None:
        """Any program with all the attributes will do, as their locations are the same in each."""
        self._ctx, self._program, self._instances = ctx, program, instances
        self._uploads: deque[tuple[Callable[[], Stored], Future[Stored]]] = deque()
        self._retired: deque[tuple[int, Stored]] = deque()
        self._spares = _Spares()

    def add_model(self, model: Model) -> Future[Stored]:
        return self._queue(lambda: self._upload_model(model))

    def add_texture(self, image: Texture) -> Future[Stored]:
        return self._queue(lambda: self._upload_texture(image))

    def retire(self, stored: Iterable[Stored], scene_version: int) -> None:
        """`scene_version` is the first that does without them."""
        self._retired.extend([(scene_version, each) for each in stored])

    def serve(self, budget_s: float, scene_version: int) -> None:
        """Does at least one upload, if any waits. `scene_version` is the oldest that may yet be drawn."""
        deadline_s = time.perf_counter() + budget_s
        while self._retired and self._retired[0][0] <= scene_version and time.perf_counter() < deadline_s:
            _, storage, vertex_array = self._retired.popleft()[1]
            if vertex_array:
                vertex_array.release()
            for each in storage:
                self._spares.give(each)
        while self._uploads:
            upload, future = self._uploads.popleft()
            future.set_result(upload())
            if time.perf_counter() > deadline_s:
                return

    def _queue(self, upload: Callable[[], Stored]) -> Future[Stored]:
        future: Future[Stored] = Future()
        self._uploads.append((upload, future))
        return future

    def _upload_model(self, model: Model) -> Stored:
        vertices, indices = self._buffer_with(model.vertices), self._buffer_with(model.indices)
        layout = [
            (vertices.resource, "3f 2f 4u1", "in_position", "in_uv", "in_normal"),
            (self._instances, "4f 4f 4f 1f/i", "in_row_x", "in_row_y", "in_row_z", "in_presence"),
        ]
        array = self._ctx.vertex_array(self._program, layout, index_buffer=indices.resource, index_element_size=4)
        return Stored(array.glo, (vertices, indices), array)

    def _buffer_with(self, data: Records) -> _Storage:
        step = math.ceil(_SIZES_PER_DOUBLING * math.log2(max(data.nbytes, _SMALLEST_BUFFER_BYTES)))
        size_bytes = math.ceil(2 ** (step / _SIZES_PER_DOUBLING))
        storage = self._spares.take((data.dtype, step), size_bytes, lambda: self._ctx.buffer(reserve=size_bytes))
        fill(storage.resource, data.ctypes.data, data.nbytes)
        return storage

    def _upload_texture(self, image: Texture) -> Stored:
        size, is_plain = (image.width, image.height), image.encoding == Encoding.RGBA
        storage = self._spares.take(
            (size, image.encoding, len(image.levels)),
            image.levels[0].nbytes * 4 // 3,
            lambda: self._ctx.texture(size if is_plain else (1, 1), 4),
        )
        texture: moderngl.Texture = storage.resource
        if is_plain and len(image.levels) == 1:
            texture.write(image.levels[0])
            texture.build_mipmaps()
        else:
            _write_levels(texture, image)
        return Stored(texture.glo, (storage,))


def _write_levels(texture: moderngl.Texture, image: Texture) -> None:
    """moderngl takes neither compressed data nor mipmaps, so its texture only lends the name."""
    texture.use(0)
    for level, blocks in enumerate(image.levels):
        width, height = max(image.width >> level, 1), max(image.height >> level, 1)
        if kind := _S3TC_FORMATS.get(image.encoding):
            gl.glCompressedTexImage2D(gl.GL_TEXTURE_2D, level, kind, width, height, 0, blocks.size, blocks.ctypes.data)
        else:
            layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
            gl.glTexImage2D(gl.GL_TEXTURE_2D, level, gl.GL_RGBA8, width, height, 0, *layout, blocks.ctypes.data)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_LEVEL, len(image.levels) - 1)
